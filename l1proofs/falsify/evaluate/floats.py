"""Arithmetic in floats, with numpy arrays for vectors, sets and matrices."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from l1proofs.falsify.evaluate.intervals import Enclosure, ends
from l1proofs.trusted.errors import StatementError, Undecided
from l1proofs.trusted.terms.instance import Instance
from l1proofs.trusted.terms.signatures import SET
from l1proofs.trusted.terms.term import Term

ROUNDING = 1e-13
"""A float sum that cancels to this share of its terms is taken for zero."""
NARROW = 1e-9
"""An enclosure of this relative width is taken for a number."""


def snapped(total: Any, size: Any) -> Any:
    return total * (abs(total) > ROUNDING * size)


class FloatArithmetic(Instance):
    pi = math.pi

    def array(self, data: Any) -> Any:
        if isinstance(data, float) or (isinstance(data, np.ndarray) and data.dtype == float):
            return data
        if isinstance(data, list | tuple | np.ndarray):
            return np.array([self.array(entry) for entry in data], dtype=float)
        if isinstance(data, str):
            raise StatementError("expected a number or a list of numbers, not '{}'", data)
        return float(self(data) if isinstance(data, Term) else data)

    def read(self, leaf: Term, data: Any) -> Any:
        if leaf.sort != SET:
            return super().read(leaf, data)
        is_mask = isinstance(data, np.ndarray) and data.dtype == bool
        return data if is_mask else np.array(super().read(leaf, data), dtype=bool)

    def has_shape(self, entries: Any, shape: tuple[int, ...]) -> bool:
        return (() if isinstance(entries, float) else np.shape(entries)) == shape

    def ratio(self, number: Any) -> tuple[int, int]:
        if isinstance(number, Enclosure) or not math.isfinite(number):
            raise Undecided("a number is only enclosed")
        return float(number).as_integer_ratio()

    def possible_signs(self, number: Any) -> set[int]:
        if isinstance(number, Enclosure):
            return set(range(self.sign(number.low), self.sign(number.high) + 1))
        if not math.isfinite(number):
            raise Undecided("overflow")
        return {1 if number > 0 else -1 if number < 0 else 0}

    def enclosure(self, low: Any, high: Any) -> Any:
        low, high = float(ends(low)[0]), float(ends(high)[1])
        return (low + high) / 2 if high - low <= NARROW * abs(low) else Enclosure(low, high)

    def add(self, addends: Sequence[Any]) -> Any:
        total = sum(addends[1:], addends[0])
        if isinstance(total, Enclosure):
            return Enclosure(*(self.add(side) for side in zip(*map(ends, addends), strict=True)))
        return snapped(total, sum(map(abs, addends[1:]), abs(addends[0])))

    def dot(self, left: Any, right: Any) -> Any:
        """Also a matrix times a vector."""
        if left is right and isinstance(left, np.ndarray) and left.ndim == 1 and left.dtype == float:
            return float(left.dot(left))
        total = np.dot(left, right)
        return total if isinstance(total, Enclosure) else snapped(total, np.dot(np.abs(left), np.abs(right)))

    def magnitude(self, number: Any) -> Any:
        return abs(number)

    def maximum(self, numbers: Any) -> Any:
        if isinstance(numbers, np.ndarray) and numbers.dtype != object:
            return float(numbers.max())
        return self.enclosure(*map(max, zip(*map(ends, numbers), strict=True)))

    def raised(self, base: Any, exponent: Fraction) -> Any:
        if isinstance(base, Enclosure):
            return (base if exponent.numerator % 2 else abs(base)).image(lambda x: self.raised(x, exponent))
        try:
            return math.pow(base, exponent.numerator / exponent.denominator)
        except OverflowError as error:
            raise Undecided("overflow") from error

    def exp(self, number: Any) -> Any:
        if isinstance(number, Enclosure):
            return number.image(self.exp)
        if number > 700:
            raise Undecided("overflow")
        return math.exp(max(number, -700))

    def log_of_positive(self, number: Any) -> Any:
        return number.image(math.log) if isinstance(number, Enclosure) else math.log(number)
