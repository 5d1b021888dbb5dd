"""Two kinds of instance that break claims about the lasso, but need too much at once to be met by chance.

On an eventful path, variables enter late, leave again and change sign. That takes a few nearly dependent
columns and a response that leans on their weak direction, so it is drawn through its correlations with them.

In a collapsing design, a constant such as φ is large on one cone and next to nothing on a slightly wider one.
"""

from __future__ import annotations

import numpy as np

from l1proofs.falsify.draw import vectors
from l1proofs.falsify.draw.designs import nearly_dependent
from l1proofs.falsify.draw.draw import Draw, DrawRules, Family
from l1proofs.falsify.draw.scalars import length_of
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.theories.chance import Noise
from l1proofs.trusted.theories.laws import may_be_any_vector
from l1proofs.trusted.theories.matrices import Design
from l1proofs.trusted.theories.vectors import SetSymbol, VectorSymbol


def _square(draw: Draw) -> None:
    draw.is_extreme, draw.place_weights = False, (1, 12, 1)  # at an edge, the path has hardly begun
    for X in draw.find(Design):
        draw[X.n] = draw[X.p] = float(draw.choice((X.p, "square"), (2, 3, 4, 5), (1, 5, 3, 1)))


def _design(design: Term, draw: Draw) -> np.ndarray:
    n, p = map(draw.value.whole, design.shape)
    X = draw.rng((design, "entries")).standard_normal((n, p)) + draw.nudge(design, (n, p))
    X[-1] *= draw.log_uniform((design, "weak direction"), 0.05, 1)
    return X * np.sqrt(n / (X * X).sum(axis=0))


def _noise(noise: Term, draw: Draw) -> np.ndarray:
    designs = [design for design in draw.find(Design) if design.n is noise.length]
    if not designs or not may_be_any_vector(noise):
        return draw.from_its_law(noise)
    X = draw.value(designs[0])
    shares = draw.rng((noise, "correlations")).uniform(0.6, 1, X.shape[1])  # the columns' signs are random
    shares[0] = draw.uniform((noise, "first"), -1, 1) ** 3  # this one mostly starts far behind
    shares += draw.nudge(noise, shares.shape)
    level = vectors.unit(draw) * draw.log_uniform((noise, "level"), 1.1, 3) / np.abs(shares).max()
    return np.linalg.lstsq(X.T, shares * (len(X) * level), rcond=1e-9)[0]


def _vector(leaf: Term, draw: Draw) -> np.ndarray:
    if draw.choice((leaf, "vanishes"), (True, False), (3, 1)):
        return np.zeros(length_of(leaf, draw))
    return vectors.RULES.draws[VectorSymbol](leaf, draw)


def _one_index(leaf: Term, draw: Draw) -> np.ndarray:
    length = length_of(leaf, draw)
    mask = np.arange(length) == draw.choice((leaf, "index"), range(length), [3 * length] + [1] * (length - 1))
    return mask ^ draw.choice((leaf, "is all but one"), (False, True), (6, 1))


def _three_columns(draw: Draw) -> None:
    draw.is_extreme = True
    for X in draw.find(Design):
        draw[X.n], draw[X.p] = 4.0, 3.0
        draw.shared[X.p, "planted"] = np.arange(3) == 0, np.ones(3)


def _collapsing(design: Term, draw: Draw) -> np.ndarray:
    X = nearly_dependent(design, draw.value.whole(design.n), draw.value.whole(design.p), draw)
    return X * np.sqrt(len(X) / (X * X).sum(axis=0))


COLLAPSING = DrawRules(draws={Design: _collapsing}, families=[Family(_three_columns, Design, weight=1000)])
EVENTFUL_PATH = DrawRules(
    draws={Design: _design, Noise: _noise, VectorSymbol: _vector, SetSymbol: _one_index},
    families=[Family(_square, Design, weight=1000)],
)
