"""Checked arguments of the design constants, and the interval that each of them returns."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from l1proofs.solvers.compiled import clock
from l1proofs.solvers.masks import refuse_masked

if TYPE_CHECKING:
    from flint import fmpq, fmpq_mat

Number = float | Fraction

# With these limits no square of a product overflows.
MAX_ENTRY = 1e100
MAX_CONE = 1e30
# Arrays up to this many entries get exact arithmetic if they hold integers, or if floats fall short.
MAX_EXACT_ENTRIES = 4096
DEFAULT_TIME_LIMIT = 120.0


@dataclass(frozen=True)
class Interval:
    """Two numbers that enclose a constant."""

    lower: Number
    upper: Number


@dataclass(frozen=True, eq=False)
class WitnessedInterval:
    """An enclosure of a minimum over the cone, and a vector in the cone whose ratio is at most `upper`."""

    lower: Number
    upper: Number
    witness: np.ndarray


@dataclass(frozen=True, eq=False)
class DesignColumns:
    """A design matrix, stored by columns: `columns[j]` is X_j."""

    columns: np.ndarray  # float64, each entry the nearest to the true one
    entries: np.ndarray  # the true entries
    is_exact: bool  # whether they call for exact arithmetic
    wants_fractions: bool

    def take(self, order: list[int]) -> DesignColumns:
        indices = np.array(order)
        columns = self.columns.take(indices, axis=0)
        entries = columns if self.entries.dtype == np.float64 else self.entries.take(indices, axis=0)
        return DesignColumns(columns, entries, self.is_exact, self.wants_fractions)

    def rational_columns(self) -> fmpq_mat:
        return rational_matrix(self.entries)

    def interval(self, lower: Number, upper: Number) -> Interval:
        """The two ends in the number type that this input is owed."""
        if self.wants_fractions:
            return Interval(Fraction(lower), Fraction(upper))
        return Interval(round_down(lower), round_up(upper))


def read_design(X: Any) -> DesignColumns:
    refuse_masked(X, "X")
    try:
        array = X if type(X) is np.ndarray else np.array(X, dtype=_dtype_of(X))
    except ValueError as error:
        raise ValueError(f"X must be a matrix of real numbers: {error}") from None
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"X must be a matrix with at least one row and one column, not shape {array.shape}")
    if array.dtype.kind not in "fiubO":
        raise ValueError(f"X must hold real numbers, not {array.dtype}")
    entries, wants_fractions = _read_objects(array.T) if array.dtype.kind == "O" else (array.T, False)
    is_exact = wants_fractions or (array.dtype.kind in "iub" and array.size <= MAX_EXACT_ENTRIES)
    too_large = f"X must be finite, with no entry above {MAX_ENTRY:g} in size"
    try:
        columns = np.array(entries, dtype=np.float64, order="C")
    except OverflowError:
        raise ValueError(too_large) from None
    if not np.abs(columns).max() <= MAX_ENTRY:
        raise ValueError(too_large)
    return DesignColumns(columns, entries, is_exact, wants_fractions)


def _dtype_of(X: Any) -> type | None:
    # numpy would turn a list's integers into int64 or, next to a float, round them.
    return object if isinstance(X, list | tuple) else None


def _read_objects(array: np.ndarray) -> tuple[np.ndarray, bool]:
    """The entries as Fractions, and whether the caller wrote rationals rather than floats."""
    values = array.ravel().tolist()
    fractions = [_read_number(value, "each entry of X") for value in values]
    has_floats = any(isinstance(value, float | np.floating) for value in values)
    is_plain = has_floats and all(isinstance(value, float | int | np.number) for value in values)
    return np.array(fractions, dtype=object).reshape(array.shape), not is_plain


def _read_number(value: Any, name: str) -> Fraction:
    if isinstance(value, float | np.floating) and math.isfinite(value):
        return Fraction(*value.as_integer_ratio())
    if hasattr(value, "denominator"):
        return Fraction(int(value.numerator), int(value.denominator))
    raise ValueError(f"{name} must be a finite float or a rational number, not {value!r}")


def read_support(S: Iterable[int], p: int) -> list[int]:
    try:
        given = list(S)
        if any(isinstance(index, bool | np.bool_) for index in given):
            raise ValueError("S must hold column indices, not a Boolean mask: use numpy.flatnonzero")
        support = [operator.index(index) for index in given]
    except TypeError:
        raise ValueError(f"S must be a collection of integer column indices, not {S!r}") from None
    if not support:
        raise ValueError("S must not be empty")
    for index in support:
        if not 0 <= index < p:
            raise ValueError(f"S holds {index}, out of range for columns 0 to {p - 1}")
    if len(set(support)) < len(support):
        repeated = next(index for index in support if support.count(index) > 1)
        raise ValueError(f"S holds the repeated index {repeated}")
    return support


def support_first(support: list[int], p: int) -> list[int]:
    """All column indices, those of the support first."""
    inside = set(support)
    return support + [index for index in range(p) if index not in inside]


def read_cone(L: Any) -> Fraction:
    cone = _read_number(L, "L")
    if not 0 <= cone.numerator <= cone.denominator * int(MAX_CONE):
        raise ValueError(f"L must lie between 0 and {MAX_CONE:g}, not {L}")
    return cone


def read_deadline(time_limit: float | None) -> float:
    """The reading of `clock` at which to stop."""
    if time_limit is None:
        return clock() + DEFAULT_TIME_LIMIT
    if time_limit == math.inf:
        return math.inf
    seconds = _read_number(time_limit, "time_limit")
    if seconds < 0:
        raise ValueError(f"time_limit must not be negative, but is {time_limit}")
    return clock() + float(seconds)


def round_down(value: Number) -> float:
    nearest = float(value)
    return nearest if nearest <= value else math.nextafter(nearest, -math.inf)


def round_up(value: Number) -> float:
    nearest = float(value)
    return nearest if nearest >= value else math.nextafter(nearest, math.inf)


def rational(value: Number) -> fmpq:
    from flint import fmpq

    return fmpq(*value.as_integer_ratio())


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def rational_matrix(array: np.ndarray) -> fmpq_mat:
    from flint import fmpq, fmpq_mat

    rows, width = array.shape
    return fmpq_mat(rows, width, [fmpq(*value.as_integer_ratio()) for value in array.ravel().tolist()])
