"""The linear program behind a combination, solved in floats and then again exactly on its support."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from scipy import sparse

from l1proofs.prover.arithmetic.algebra import echelon
from l1proofs.trusted.normal_form.polynomial import Monomial, Poly

Column = dict[int, Fraction]


def as_columns(polys: Sequence[Poly], strict: Sequence[bool]) -> tuple[list[Column], int]:
    """Row 0 adds up the strict weights, which must come to 1. Each other row is a monomial, and must vanish."""
    index: dict[Monomial, int] = {}
    columns = [{index.setdefault(m, len(index) + 1): c for m, c in poly.terms.items()} for poly in polys]
    for column, counts in zip(columns, strict, strict=False):
        if counts:
            column[0] = Fraction(1)
    return columns, len(index) + 1


def as_matrix(columns: Sequence[Column], height: int) -> sparse.csc_matrix:
    entries = [(float(c), i, j) for j, column in enumerate(columns) for i, c in column.items()]
    values, rows, places = zip(*entries, strict=True)
    return sparse.csc_matrix((values, (rows, places)), shape=(height, len(columns)))


def fits_floats(columns: Sequence[Column]) -> bool:
    return all(1e-100 < abs(c) < 1e100 for column in columns for c in column.values())


def vanishing_combination(
    nonnegative: Sequence[Poly], strict: Sequence[bool], free: Sequence[Poly]
) -> list[Fraction] | None:
    """Weights under which the polynomials add up to 0, with some strict one among them."""
    from scipy.optimize import linprog

    columns, height = as_columns([*nonnegative, *free], strict)
    if not fits_floats(columns):
        return None
    result = linprog(
        np.r_[np.ones(len(nonnegative)), np.zeros(len(free))],
        A_eq=as_matrix(columns, height),
        b_eq=np.eye(1, height)[0],
        bounds=[(0, None)] * len(nonnegative) + [(None, None)] * len(free),
        method="highs-ds",
        options={"maxiter": 5000},
    )
    if result.status != 0:
        return None
    support = [int(j) for j in np.flatnonzero(result.x)]
    rows = sorted({0}.union(*(columns[j] for j in support)))
    pivots = echelon([[*(columns[j].get(i, 0) for j in support), int(i == 0)] for i in rows])
    if len(support) in pivots:
        return None
    weights = [Fraction(0)] * len(columns)
    for position, row in pivots.items():
        weights[support[position]] = row[-1]
    return weights if min(weights[: len(nonnegative)]) >= 0 else None
