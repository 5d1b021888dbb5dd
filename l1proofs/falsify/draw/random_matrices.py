"""How the laws of random matrices, and contractions, are drawn."""

from __future__ import annotations

from typing import Any

import numpy as np

from l1proofs.falsify.draw.draw import Draw, DrawRules, Family
from l1proofs.trusted.terms.symbols import Symbol
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.theories.matrices import FREE, Contracts, Design, columns_of
from l1proofs.trusted.theories.random_matrices import (
    LawValues,
    LawWeights,
    RandomMatrix,
    has_independent_rows,
)


def _any_outcome(matrix: Term, draw: Draw) -> Any:
    return draw.choice((matrix, "outcome"), range(len(draw.value(matrix.weights.values))))


def _first_outcome(matrix: Term, entries: Any, tolerance: float) -> int:
    return 0


def _shape(leaf: Term, data: Any) -> dict[Term, int]:
    return dict(zip((leaf.n, leaf.p), np.shape(data)[1:], strict=False))


def _small_law(draw: Draw) -> None:
    """Few enough outcomes to list."""
    for values in draw.find(LawValues):
        draw[values.n] = draw.choice(values.n, [1.0, 2.0, 3.0, 4.0, 5.0])
        draw[values.p] = draw.choice(values.p, [1.0, 2.0, 3.0, 4.0, 8.0, 12.0])


def _any_matrices(values: Term, draw: Draw) -> np.ndarray:
    """Copies of one row, and plain signs, strain the bounds most."""
    n, p, rng = draw.value.whole(values.n), draw.value.whole(values.p), draw.rng((values, "entries"))
    count = draw.choice((values, "outcomes"), [2, 3] if n <= 3 else [2])
    rows = draw.choice((values, "distinct rows"), [1, n])
    if draw.choice((values, "signs"), [True, False]):
        entries = rng.choice([-1.0, 1.0], (1, rows, p)) * np.array([1, -1, 0])[:count, None, None]
    else:
        entries = rng.integers(-8, 9, (count, rows, p)) / 4
    return np.broadcast_to(entries, (count, n, p)).copy()


def _any_odds(weights: Term, draw: Draw) -> np.ndarray:
    options = draw.choice((weights, "odds"), [(1.0,), (1.0, 2.0, 3.0), (1.0, 50.0)])
    shape = draw.value(weights.values).shape[: 2 if has_independent_rows(weights) else 1]
    return draw.rng((weights, "entries")).choice(options, shape)


def _contraction(draw: Draw) -> None:
    """Each row passes through a function of its own, with slopes ±L or 0. Chance alone would give none."""
    for term in draw.find(Contracts):
        if not all(matrix.op is Design and columns_of(matrix) == FREE for matrix in (term.F, term.G)):
            continue
        rng = draw.rng(term)
        draw[term.F.n] = n = draw.choice(term.F.n, [1, 2, 3, 4, 5])
        draw[term.F.p] = p = draw.choice(term.F.p, [1, 2, 3, 4, 8])
        draw[term.F] = before = rng.integers(-4, 5, (n, p)).astype(float)
        slopes = rng.choice([-1.0, 1.0, 0.0], (n, 8), p=[0.45, 0.45, 0.1])
        heights = np.column_stack([np.zeros(n), slopes.cumsum(axis=1)])  # at -4, ..., 4
        after = np.take_along_axis(heights, before.astype(int) + 4, axis=1) - heights[:, [4]]
        if term.L.op is Symbol:
            draw[term.L] = draw.choice(term.L, [1.0, 2.0, 0.5])
        draw[term.G] = after * draw.value(term.L)


RULES = DrawRules(
    draws={RandomMatrix: _any_outcome, LawValues: _any_matrices, LawWeights: _any_odds},
    rounds={RandomMatrix: _first_outcome},
    measures={LawValues: _shape, LawWeights: lambda leaf, data: {}},
    families=[Family(_small_law, LawWeights, 1e6), Family(_contraction, Contracts, 1e6)],
)
