"""Means over fair signs in floats, with all outcomes at once."""

from __future__ import annotations

from typing import Any

import numpy as np

from l1proofs.falsify.evaluate.floats import snapped
from l1proofs.trusted.terms.instance import Rule
from l1proofs.trusted.terms.term import Operator, Term
from l1proofs.trusted.theories import convex, row_risks


def _outcomes(laws: list[Any]) -> tuple[np.ndarray, np.ndarray]:
    """Of independent rows, whose laws list sums and then a chance: each outcome's sums, and its chance."""
    tables = [np.array(law, dtype=float) for law in laws]
    places = np.indices([len(table) for table in tables]).reshape(len(tables), -1)
    chosen = np.stack([table[at] for table, at in zip(tables, places, strict=True)], axis=-1)
    return chosen[:, :-1].reshape(len(chosen), -1), chosen[:, -1].prod(axis=1)


def _largest(weightings: np.ndarray, matrix: Any) -> np.ndarray:
    """‖matrixᵀ·weights‖∞ for each weighting."""
    return np.abs(snapped(weightings @ matrix, np.abs(weightings) @ np.abs(matrix))).max(axis=1)


def _signed_columns(term: Term, value: Any) -> Any:
    rows = value(term.sample)
    counts = row_risks.few_counts(rows, 1)
    sums, chances = _outcomes([row_risks.sign_sums(count) for count in counts])
    return float(chances @ _largest(sums / sum(counts), rows.X))


def _signed_supremum(term: Term, value: Any) -> Any:
    rows, ball = value(term.sample), convex.ball_of(term, value)
    if not all(isinstance(number, float) for number in (rows.L, ball.radius, *ball.middle)):
        return row_risks.signed_supremum(term, value)
    counts = row_risks.few_counts(rows, 2)
    laws = [row_risks.sums_by_label(*row, value) for row in zip(counts, rows.chances, strict=True)]
    (sums, chances), (moves, slopes, doubts) = _outcomes(laws), map(np.array, ball.signed_parts())
    weightings, design = sums / sum(counts), np.vstack([rows.X, -rows.X])
    pulls = _largest(weightings * slopes, design) + _largest(np.abs(weightings) * doubts, np.abs(design))
    lower, upper = (
        rows.L * (chances @ _largest(weightings, moves.T)),
        rows.L * ball.radius * (chances @ pulls),
    )
    return value.enclosure(min(lower, upper), upper)


RULES: dict[Operator, Rule] = {
    row_risks.SignedColumns: _signed_columns,
    row_risks.SignedSupremum: _signed_supremum,
}
