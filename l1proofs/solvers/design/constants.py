"""Certified intervals for the constants of Σ = XᵀX/n that need no search."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from l1proofs.solvers.design.arguments import (
    DesignColumns,
    Interval,
    Number,
    fraction,
    read_design,
    read_support,
    support_first,
)
from l1proofs.solvers.design.certify import UNDERFLOW, norms_above, rounding_slack
from l1proofs.solvers.design.rational import (
    MAX_CHARPOLY,
    MAX_GRAM,
    exact_gram,
    largest_entry_off_diagonal,
)
from l1proofs.solvers.design.spectrum import MAX_ORDER, gram_with_errors, least_eigenvalue
from l1proofs.trusted.exact import matrices

MAX_COHERENCE_COLUMNS = 20_000
# The largest Σ_SS that is inverted in rationals.
MAX_EXACT_SUPPORT = 60
_BLOCK = 256


class ExtremeEigenvalues(NamedTuple):
    least: Interval
    largest: Interval


def extreme_eigenvalues(X: Any, S: Iterable[int] | None = None) -> ExtremeEigenvalues:
    """Enclose the least and the largest eigenvalue of Σ or, given S, of Σ_SS.

    >>> extreme_eigenvalues([[2, 1], [1, 2]]).largest
    Interval(lower=Fraction(9, 2), upper=Fraction(9, 2))
    """
    design = read_design(X)
    if S is not None:
        design = design.take(read_support(S, len(design.columns)))
    p, n = design.columns.shape
    if min(n, p) > MAX_ORDER:
        raise ValueError(f"X is too large: eigenvalues need at most {MAX_ORDER} rows or columns")
    # With p > n, XXᵀ/n is the smaller matrix, and Σ has its eigenvalues and 0.
    if design.is_exact and min(n, p) <= MAX_CHARPOLY:
        columns = design.rational_columns()
        exact = exact_gram(columns) if p <= n else (columns.transpose() * columns / n).tolist()
        least: tuple[Number, ...] = tuple(map(fraction, matrices.least_eigenvalue(exact)))
        largest: tuple[Number, ...] = tuple(map(fraction, matrices.largest_eigenvalue(exact)))
    else:
        vectors = design.columns if p <= n else np.ascontiguousarray(design.columns.T)
        gram, errors = gram_with_errors(vectors, vectors, n)
        low, high, _ = least_eigenvalue(-gram, errors)
        least, largest = least_eigenvalue(gram, errors)[:2], (-high, -low)
    return ExtremeEigenvalues(
        design.interval(max(least[0], 0), least[1]) if p <= n else design.interval(0, 0),
        design.interval(max(largest[0], 0), largest[1]),
    )


def coherence(X: Any) -> Interval:
    """Enclose the largest |Σ_jk| with j ≠ k, which is 0 for one column. X is not normalised first.

    >>> coherence([[1, 1], [1, -1], [1, 1]]).upper
    Fraction(1, 3)
    """
    design = read_design(X)
    p, n = design.columns.shape
    if p > MAX_COHERENCE_COLUMNS:
        raise ValueError(f"X is too large: coherence needs at most {MAX_COHERENCE_COLUMNS} columns")
    if design.is_exact and p <= MAX_GRAM:
        value = largest_entry_off_diagonal(exact_gram(design.rational_columns()))
        return design.interval(value, value)
    lower = upper = 0.0
    for first in range(0, p, _BLOCK):
        gram, errors = gram_with_errors(design.columns[first : first + _BLOCK], design.columns[first:], n)
        lower = max(lower, float(np.triu(np.abs(gram) - errors, 1).max()))
        upper = max(upper, float(np.triu(np.abs(gram) + errors, 1).max()))
    return design.interval(lower, upper)


def irrepresentable(X: Any, S: Iterable[int], signs: Iterable[int] | None = None) -> Interval:
    """Enclose ‖Σ_{Sᶜ S} Σ_SS⁻¹ signs‖∞ or, with no `signs`, its maximum over all signs.

    `signs` holds −1, 0 or 1 for each index of S, in the order of S. The value is 0 if S has every column.

    >>> irrepresentable([[1, 0, 1], [0, 2, 1]], [0, 1], signs=[1, -1]).upper
    Fraction(1, 2)
    """
    design = read_design(X)
    p, n = design.columns.shape
    support = read_support(S, p)
    s = len(support)
    pattern = None if signs is None else _read_signs(signs, s)
    if s > n:
        raise ValueError(f"Σ_SS is singular: S has {s} columns, but X has only {n} rows")
    if s > MAX_ORDER:
        raise ValueError(f"S is too large: the irrepresentable value needs at most {MAX_ORDER} indices")
    design = design.take(support_first(support, p))
    if not design.is_exact or s > MAX_EXACT_SUPPORT:
        ends = _float_irrepresentable(design.columns, s, pattern)
        if ends and (ends[1] - ends[0] <= 1e-6 * max(ends[0], 1e-3) or s > MAX_EXACT_SUPPORT):
            return design.interval(*ends)
        if s > MAX_EXACT_SUPPORT:
            raise ValueError("Σ_SS is singular, or too close to singular for floats to tell")
    value = _exact_irrepresentable(design, s, pattern)
    return design.interval(value, value)


def _read_signs(signs: Iterable[int], s: int) -> list[int]:
    given = list(signs) if np.iterable(signs) else []
    if len(given) != s or any(np.ndim(sign) or sign not in (-1, 0, 1) for sign in given):
        raise ValueError(f"signs must hold -1, 0 or 1 for each of the {s} indices of S, not {signs!r}")
    return [int(sign) for sign in given]


def _float_irrepresentable(
    columns: np.ndarray, s: int, signs: list[int] | None
) -> tuple[float, float] | None:
    """The two ends, or None unless Σ_SS is certainly invertible."""
    p, n = columns.shape
    gram, errors = gram_with_errors(columns, columns[:s], n)
    least = least_eigenvalue(gram[:s], errors[:s])[0]
    if not least > UNDERFLOW:
        return None
    if s == p:
        return 0.0, 0.0
    slack = rounding_slack(s)
    with np.errstate(all="ignore"):
        rows = np.linalg.solve(gram[:s].T, gram[s:].T).T
        sizes = np.abs(rows)
        residuals = np.abs(gram[s:] - rows @ gram[:s]) + errors[s:]
        residuals += sizes @ (errors[:s] + slack * np.abs(gram[:s]))
        # A row errs by at most ‖its residual‖₂/least in ℓ2, and so by √s times that in ℓ1.
        radii = norms_above(np.ascontiguousarray(residuals)) * (math.sqrt(s) / least * (1 + 2 * slack))
        radii += slack * sizes.sum(axis=1) + UNDERFLOW
        values = sizes.sum(axis=1) if signs is None else np.abs(rows @ np.array(signs, dtype=float))
        lower, upper = float((values - radii).max()), float((values + radii).max())
    return (max(lower, 0.0), upper) if math.isfinite(upper) else None


def _exact_irrepresentable(design: DesignColumns, s: int, signs: list[int] | None) -> Fraction:
    inside = design.take(list(range(s))).rational_columns()
    try:
        solved = (inside * inside.transpose()).solve(inside * design.rational_columns().transpose())
    except ZeroDivisionError:
        raise ValueError("Σ_SS is singular: the columns of S are linearly dependent") from None
    rows: list[list[Any]] = solved.transpose().tolist()[s:]
    if signs is None:
        values: list[Any] = [sum(map(abs, row)) for row in rows]
    else:
        values = [abs(sum(entry * sign for entry, sign in zip(row, signs, strict=True))) for row in rows]
    return fraction(max(values)) if values else Fraction(0)
