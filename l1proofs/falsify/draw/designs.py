"""How designs are drawn: the shapes on which bounds about the lasso come close, and plain random ones."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from l1proofs.falsify.draw.draw import Draw, DrawRules, Unmet
from l1proofs.falsify.draw.scalars import MAX_ENTRIES
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.theories.estimators import Minimiser
from l1proofs.trusted.theories.matrices import BOUNDED, NORMALISED, Design, columns_of

MAX_CORRELATED_SUPPORT = 8
"""The compatibility constant costs 2**s unless the design is orthogonal."""


def planted(length: Term, draw: Draw) -> tuple[np.ndarray, np.ndarray]:
    """A set and a sign for each index, around which design, coefficients and noise are arranged."""
    if (length, "planted") not in draw.shared:
        p = draw.value.whole(length)
        kind = draw.choice((length, "support"), ("one", "any", "all but one", "all", "none"), (5, 8, 4, 2, 1))
        sizes = {"one": 1, "all but one": max(p - 1, 1), "all": p, "none": 0}
        s = sizes[kind] if kind in sizes else draw.choice((length, "support size"), range(1, p + 1))
        mask, signs = np.arange(p) < s, np.ones(p)
        if draw.choice((length, "is shuffled"), (False, True)):
            shuffle = draw.rng((length, "shuffle")).random((2, p))
            mask, signs = mask[shuffle[0].argsort()], np.where(shuffle[1] < 0.5, -1.0, 1.0)
        draw.shared[length, "planted"] = mask, signs
    return draw.shared[length, "planted"]


@cache
def _hadamard(n: int) -> np.ndarray:
    return np.kron(_hadamard(n // 2), [[1.0, 1.0], [1.0, -1.0]]) if n > 1 else np.ones((1, 1))


def _gaussian(design: Term, n: int, p: int, draw: Draw) -> np.ndarray:
    return draw.rng((design, "entries")).standard_normal((n, p))


def _orthogonal(design: Term, n: int, p: int, draw: Draw) -> np.ndarray:
    """Columns of norm √n, as far as there are enough rows."""
    block = min(n & -n, 64)
    if p <= block:
        return np.concatenate([_hadamard(block)[:, :p]] * (n // block))
    entries = _gaussian(design, n, p, draw)
    entries[:, :n] = np.linalg.qr(entries[:, :n])[0] * math.sqrt(n)
    return entries


def _correlation(name: tuple, draw: Draw, weights: tuple[float, ...] = (3, 1.5, 1)) -> float:
    kind = draw.choice((name, "range"), ("any", "high", "low"), weights)
    if kind == "any":
        return draw.uniform((name, "any"), 0.0, 0.99)
    return (
        1 - draw.log_uniform((name, "high"), 1e-4, 0.3)
        if kind == "high"
        else draw.log_uniform((name, "low"), 1e-3, 0.3)
    )


def _equicorrelated(columns: np.ndarray, name: tuple, draw: Draw) -> np.ndarray:
    """Orthogonal columns, mixed to one correlation between -1/(s - 1) and 1."""
    s = columns.shape[1]
    direction = draw.choice((name, "direction"), (0, -1, 1), (2, 3, 2)) if s > 1 else 0
    if not direction:
        return columns
    rho = _correlation(name, draw) * (1 if direction > 0 else -1 / (s - 1))
    apart, along = math.sqrt(1 - rho), math.sqrt(1 + (s - 1) * rho)
    return apart * columns + (along - apart) / s * columns.sum(axis=1, keepdims=True)


def _blocks(design: Term, n: int, p: int, draw: Draw) -> np.ndarray:
    """One correlation within the planted set, and another between it and some columns outside."""
    X, inside = _orthogonal(design, n, p, draw), planted(design.p, draw)[0]
    outside = np.flatnonzero(~inside)[: draw.choice((design, "leaning"), (1, p), (2, 1))]
    centre = X[:, inside].sum(axis=1, keepdims=True) / math.sqrt(max(inside.sum(), 1))
    X[:, inside] = _equicorrelated(X[:, inside], (design, "inside"), draw)
    if outside.size:
        lean = _correlation((design, "across"), draw, (2, 4, 0.5))
        draw.niche.append((min(inside.sum(), 2), lean > 0.8))
        own = _equicorrelated(X[:, outside], (design, "outside"), draw)
        X[:, outside] = lean * centre + math.sqrt(1 - lean**2) * own
    return X


def _uniform_correlation(design: Term, n: int, p: int, draw: Draw) -> np.ndarray:
    return _equicorrelated(_orthogonal(design, n, p, draw), (design, "all"), draw)


def _signs(design: Term, n: int, p: int, draw: Draw) -> np.ndarray:
    return np.sign(_gaussian(design, n, p, draw))


def _perturbed(design: Term, n: int, p: int, draw: Draw) -> np.ndarray:
    size = draw.log_uniform((design, "perturbation"), 1e-3, 1)
    return _orthogonal(design, n, p, draw) + size * _gaussian(design, n, p, draw)


def _copies(design: Term, n: int, p: int, draw: Draw) -> np.ndarray:
    """Some columns repeat others, exactly or nearly."""
    X = _orthogonal(design, n, p, draw)
    distinct = draw.choice((design, "distinct"), range(1, max(p, 2)))
    rng = draw.rng((design, "copies"))
    order = rng.permutation(p)
    copies, originals = order[distinct:], order[rng.integers(distinct, size=p - distinct)]
    rho = (
        1.0
        if draw.choice((design, "is exact"), (True, False))
        else 1 - draw.log_uniform((design, "gap"), 1e-5, 0.3)
    )
    X[:, copies] = rho * X[:, originals] + math.sqrt(1 - rho**2) * X[:, copies]
    return X


def nearly_dependent(design: Term, n: int, p: int, draw: Draw) -> np.ndarray:
    """Two columns outside the planted set nearly add up to one inside, so φ collapses past some cone."""
    X, inside = _orthogonal(design, n, p, draw), planted(design.p, draw)[0]
    if inside.any() and (~inside).sum() >= 2:
        target, (first, second) = X[:, inside.argmax()], np.flatnonzero(~inside)[:2]
        cone = draw.log_uniform((design, "cone"), 1.01, 8)
        stray = draw.log_uniform((design, "stray"), 1e-4, 0.3) * X[:, second]
        own = math.sqrt(cone**2 - 1) * X[:, first]
        X[:, first], X[:, second] = target + own + stray, target - own + stray
    return X


SHAPES: dict[Callable[[Term, int, int, Draw], np.ndarray], float] = {
    _orthogonal: 5,
    _signs: 1.5,
    _copies: 3,
    _blocks: 6,
    nearly_dependent: 1.5,
    _uniform_correlation: 1.5,
    _perturbed: 2,
    _gaussian: 2,
}


def _design(design: Term, draw: Draw) -> np.ndarray:
    n, p = draw.value.whole(design.n), draw.value.whole(design.p)
    if n * p > MAX_ENTRIES:
        raise Unmet(f"{design} would be too large")
    inside, signs = planted(design.p, draw)
    shape = draw.choice((design, "shape"), list(SHAPES), list(SHAPES.values()))
    if (s := np.count_nonzero(inside)) > MAX_CORRELATED_SUPPORT:
        if n < p:
            raise Unmet(f"{design} would be too costly")
        shape = _orthogonal
    draw.niche.append((shape, p > 1, n < p, s > 4))
    X = shape(design, n, p, draw)
    if s <= MAX_CORRELATED_SUPPORT:
        X = X + draw.nudge(design, X.shape)
    X *= signs * np.sqrt(n / (X * X).sum(axis=0))
    if columns_of(design) == NORMALISED:
        return X
    kinds = ("full", "common", "own", "a zero", "weak outside")
    kind = draw.choice((design, "norms"), kinds, (6, 2, 3, 0.5, 5 if draw.find(Minimiser) else 0))
    largest = 1 if columns_of(design) == BOUNDED else 30
    if kind == "common":
        X *= draw.log_uniform((design, "norm"), 0.01, largest)
    elif kind == "own":
        X *= np.exp(draw.rng((design, "own norms")).uniform(-3, math.log(largest), p))
    elif kind == "a zero":
        X[:, -1] = 0
    elif kind == "weak outside":  # a penalty that couples entries can move these far at little cost
        X[:, ~inside] *= draw.log_uniform((design, "weakness"), 1e-3, 0.5)
    return X


RULES = DrawRules(draws={Design: _design})
