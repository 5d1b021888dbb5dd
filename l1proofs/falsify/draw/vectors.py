"""How coefficients, sets and noise are drawn, on the scale at which the lasso's penalty acts."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from l1proofs.falsify.draw import norms
from l1proofs.falsify.draw.designs import planted
from l1proofs.falsify.draw.draw import Draw, DrawRules, Family
from l1proofs.falsify.draw.scalars import DESIGNS, length_of, magnitude
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.theories.chance import Expectation, Noise, Probability
from l1proofs.trusted.theories.estimators import ESTIMATORS, Minimiser
from l1proofs.trusted.theories.laws import may_be_any_vector
from l1proofs.trusted.theories.regressions import lasso_of
from l1proofs.trusted.theories.sparsity import Support
from l1proofs.trusted.theories.vectors import Coordinate, MinimumEntry, SetSymbol, VectorSymbol


def unit(draw: Draw) -> float:
    """The estimator's threshold for Xᵀ(y - Xb)/n if that is known before the vectors are, else the noise's."""
    is_early = draw.plan.rests_on_scalars
    for lasso in filter(None, map(lasso_of, draw.find(ESTIMATORS))):
        if is_early(lasso.l1) and is_early(lasso.scale):
            return float(draw.value(lasso.l1) / (2 * draw.value(lasso.scale)))
    if scale := norms.declared_scale(draw):
        return scale
    for noise in draw.find(Noise):
        if is_early(noise.scale):
            return float(draw.value(noise.scale)) * 4 / math.sqrt(draw.value(noise.length))
    return 1.0


def _size(name: Any, draw: Draw) -> float:
    if not draw.find(ESTIMATORS):
        return magnitude(name, draw)
    if draw.is_extreme:
        return draw.choice((name, "extreme"), (4, 20, 200, 1e5), (1, 1, 1, 12))
    kind = draw.choice((name, "size"), ("simple", "moderate", "large", "small"), (4, 4, 3, 1))
    if kind == "simple":
        return draw.choice((name, "simple"), (2, 4, 1, 3 / 2, 5 / 4, 3, 1 / 2, 20))
    low, high = {"moderate": (0.3, 6), "large": (6, 1e5), "small": (1e-3, 0.3)}[kind]
    return draw.log_uniform((name, kind), low, high)


def _pattern(name: Any, length: Term, draw: Draw, weights: tuple[float, ...]) -> np.ndarray:
    inside = planted(length, draw)[0]
    kind = draw.choice((name, "pattern"), ("planted", "all", "random", "rest", "larger", "none"), weights)
    if kind in ("random", "larger"):
        return (draw.rng((name, "subset")).random(len(inside)) < 0.5) | (inside & (kind == "larger"))
    if kind in ("all", "none"):
        return np.full(len(inside), kind == "all")
    return inside.copy() if kind == "planted" else ~inside


def _has_support(leaf: Term, draw: Draw) -> bool:
    return any(support.v is leaf for support in draw.find(Support))


def _entries(name: Any, leaf: Term, length: Term, draw: Draw) -> np.ndarray:
    has_support = _has_support(leaf, draw)
    mask = _pattern(name, length, draw, (20, 0, 1, 0, 0, 0) if has_support else (8, 7, 3, 1, 1, 0.5))
    if has_support and np.count_nonzero(mask) > 8:
        mask &= planted(length, draw)[0]
    kind = draw.choice((name, "entries"), ("equal", "gaussian", "signs", "uneven"), (10, 5, 2, 3))
    if kind == "equal" or draw.is_extreme:
        return mask * planted(length, draw)[1]
    entries = draw.rng((name, "values")).standard_normal(len(mask))
    return mask * (entries if kind == "gaussian" else np.sign(entries) if kind == "signs" else entries**5)


def _vector(leaf: Term, draw: Draw) -> np.ndarray:
    if norms.is_weights(leaf, draw):
        return norms.weights(leaf, draw)
    length_of(leaf, draw)
    entries = _entries(leaf, leaf, leaf.length, draw) * (unit(draw) * _size(leaf, draw))
    entries *= 1 + draw.nudge(leaf, entries.shape)
    entries = _nearly_cancelled(leaf, entries, draw)
    if any(
        least.v is leaf for least in draw.find(MinimumEntry)
    ):  # its signs matter, and seldom agree by chance
        entries = (
            np.abs(entries) if draw.choice((leaf, "is non-negative"), (True, False), (3, 1)) else entries
        )
    relatives = _relatives(leaf, draw)
    if not relatives:
        return entries
    # A mean near the columns' span, or one vector near another, is where comparisons between them are close.
    is_mean = relatives[0][0] is not None
    if draw.choice((leaf, "is related"), (True, False), (7, 3) if is_mean else (3, 7)):
        design, other = draw.choice((leaf, "relative"), relatives)
        near = draw.value(design) @ draw.value(other) if design else draw.value(other)
        kind = draw.choice((leaf, "relation"), ("equal", "multiple", "shifted", "apart"), (3, 2, 3, 2))
        if kind == "multiple":
            return near * draw.uniform((leaf, "multiple"), -1, 3)
        if kind == "equal":
            return near.copy()
        if kind == "shifted" and design:
            entries = draw.value(design) @ _entries((leaf, "shift"), leaf, design.p, draw)
        return near + entries * unit(draw) * draw.uniform((leaf, "distance"), -3, 3) / (
            np.abs(entries).max() or 1
        )
    return entries


def _nearly_cancelled(leaf: Term, entries: np.ndarray, draw: Draw) -> np.ndarray:
    """Sometimes fill the zeros so that Xv is shortest, which is where design constants are tight."""
    designs = [design for design in draw.find(DESIGNS) if design.p is leaf.length]
    is_direction = designs and not draw.find(ESTIMATORS) and not _has_support(leaf, draw)
    if not is_direction or not draw.choice((leaf, "is cancelled"), (False, True), (3, 1)):
        return entries
    X, is_free = draw.value(designs[0]), entries == 0
    entries[is_free] = -np.linalg.lstsq(X[:, is_free], X @ entries, rcond=1e-9)[0]
    return entries


def _relatives(leaf: Term, draw: Draw) -> list[tuple[Term | None, Term]]:
    """Vectors that may be drawn before this one: coefficients for a mean, or earlier ones of its length."""
    vectors, designs = draw.find(VectorSymbol), draw.find(DESIGNS)
    columns = {design.p for design in designs}
    means = [(X, b) for X in designs for b in vectors if (X.n, X.p) == (leaf.length, b.length)]
    earlier = [(None, other) for other in vectors[: vectors.index(leaf)] if other.length is leaf.length]
    return [*([] if leaf.length in columns else means), *earlier]


def _set(leaf: Term, draw: Draw) -> np.ndarray:
    length_of(leaf, draw)
    mask = _pattern(leaf, leaf.length, draw, (14, 1, 3, 0.5, 2, 0.5))
    return mask if np.count_nonzero(mask) <= 8 else planted(leaf.length, draw)[0]


def _coordinate(leaf: Term, draw: Draw) -> np.ndarray:
    length = length_of(leaf, draw)
    return np.arange(length) == draw.choice((leaf, "index"), range(length))


def _noise(noise: Term, draw: Draw) -> np.ndarray:
    """Mostly the shortest noise whose correlations with the columns lie at a corner of a cube."""
    n = length_of(noise, draw)
    if not may_be_any_vector(noise):
        return draw.from_its_law(noise)
    designs = [design for design in draw.find(DESIGNS) if design.n is noise.length]
    kind = draw.choice((noise, "kind"), ("corner", "cube", "gaussian", "zero"), (9, 4, 6, 1))
    kind = "corner" if draw.is_extreme else kind
    if kind == "zero":
        return np.zeros(n)
    if kind == "gaussian" or not designs:
        return draw.rng((noise, "entries")).standard_normal(n) * float(draw.value(noise.scale))
    X, (inside, signs) = draw.value(designs[0]), planted(designs[0].p, draw)
    if draw.is_extreme:  # against the coefficients, and drawing in the other columns
        target = np.where(inside, -signs, signs)
    elif kind == "corner":
        within = draw.choice((noise, "on the support"), (-1, 1, 0), (5, 4, 1))
        target = signs * np.where(
            inside, within, draw.choice((noise, "off the support"), (1, -1, 0), (5, 3, 2))
        )
    else:
        target = np.clip(draw.rng((noise, "cube")).uniform(-2, 2, len(signs)), -1, 1)
    target = np.maximum(np.minimum(target + draw.nudge(noise, target.shape), 1), -1)
    share = draw.choice((noise, "share"), (1 / 2, 1, 1 / 4, None), (3, 1, 1, 5))
    level = unit(draw) * (share or draw.log_uniform((noise, "level"), 0.03, 30))
    shortest = np.linalg.lstsq(X.T, target * (n * level), rcond=1e-9)[0]
    return shortest + level * _unseen(noise, X, draw) if draw.find(Minimiser) else shortest


def _unseen(noise: Term, X: np.ndarray, draw: Draw) -> Any:
    """Often a part that is orthogonal to the columns. Only a squared loss is blind to it."""
    if not draw.choice((noise, "has an unseen part"), (False, True)):
        return 0.0
    entries = draw.rng((noise, "unseen")).standard_normal(len(X))
    entries -= X @ np.linalg.lstsq(X, entries, rcond=1e-9)[0]
    largest = np.abs(entries).max()
    return entries / largest * draw.log_uniform((noise, "unseen size"), 0.5, 200) if largest > 1e-6 else 0.0


def _few_rows(draw: Draw) -> None:
    """So that a finite law's outcomes can be listed."""
    for noise in draw.find(Noise):
        draw[noise.length] = float(draw.choice((noise.length, "few"), (1, 2, 3, 4, 5), (1, 2, 2, 5, 1)))
    for X in draw.find(DESIGNS):
        draw[X.p] = float(draw.choice((X.p, "few"), (1, 2, 3, 4), (3, 4, 2, 2)))


RULES = DrawRules(
    draws={VectorSymbol: _vector, SetSymbol: _set, Coordinate: _coordinate, Noise: _noise},
    families=[Family(_few_rows, (Expectation, Probability), weight=9)],
)
