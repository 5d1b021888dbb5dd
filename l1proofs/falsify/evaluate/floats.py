"""Arithmetic in floats, with numpy arrays for vectors, sets and matrices."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from operator import truediv
from typing import Any

import numpy as np

from l1proofs.falsify.evaluate.intervals import Enclosure, ends
from l1proofs.trusted.errors import StatementError, Undecided
from l1proofs.trusted.terms.instance import Instance
from l1proofs.trusted.terms.signatures import SET
from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, Term

ROUNDING = 1e-13
"""A float sum that cancels to this share of its terms is taken for zero."""
NARROW = 1e-9
"""An enclosure of this relative width is taken for a number."""


def snapped(total: Any, size: Any) -> Any:
    is_kept = abs(total) > ROUNDING * size
    return (total if is_kept else total * 0.0) if isinstance(total, float) else total * is_kept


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

    def all_of(self, terms: Sequence[Term]) -> list[Any]:
        """Most parts are known already, and a look-up is several times quicker than a call."""
        known, values = self.known, []
        for term in terms:
            values.append(known[term] if term in known else self(term))
        return values

    def read(self, leaf: Term, data: Any) -> Any:
        if leaf.sort != SET:
            return super().read(leaf, data) if leaf.op.read else self.array(data)
        is_mask = isinstance(data, np.ndarray) and data.dtype == bool
        return data if is_mask else np.array(super().read(leaf, data), dtype=bool)

    def holds(self, statement: Term, negated: bool = False) -> bool:
        if accepted := ACCEPTED_SIGNS.get(statement.op):
            left, right = self.all_of(statement.args)
            if isinstance(left, float) and isinstance(right, float) and math.isfinite(gap := left - right):
                sign = 0 if abs(gap) <= ROUNDING * (abs(left) + abs(right)) else 1 if gap > 0 else -1
                return (sign in accepted) != negated
        return super().holds(statement, negated)

    def whole(self, term: Term) -> int:
        number = self.known.get(term)
        return int(number) if type(number) is float and number.is_integer() else super().whole(term)

    def fits(self, term: Term, entries: Any) -> bool:
        is_plain = type(entries) is np.ndarray and entries.shape == tuple(map(self.known.get, term.shape))
        return is_plain or super().fits(term, entries)

    def has_shape(self, entries: Any, shape: tuple[int, ...]) -> bool:
        return (() if isinstance(entries, float) else np.asarray(entries).shape) == shape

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
        left, right = np.asarray(left), np.asarray(right)
        total = left.dot(right)
        return total if isinstance(total, Enclosure) else snapped(total, np.abs(left).dot(np.abs(right)))

    def magnitude(self, number: Any) -> Any:
        return abs(number)

    def maximum(self, numbers: Any) -> Any:
        if isinstance(numbers, np.ndarray) and numbers.dtype != object:
            return float(numbers.max())
        if Enclosure not in map(type, numbers):
            return (
                float(largest) if math.isfinite(largest := max(numbers)) else self.enclosure(largest, largest)
            )
        return self.enclosure(*map(max, zip(*map(ends, numbers), strict=True)))

    def raised(self, base: Any, exponent: Fraction) -> Any:
        if isinstance(base, Enclosure):
            return (base if exponent.numerator % 2 else abs(base)).image(lambda x: self.raised(x, exponent))
        try:
            return math.pow(base, truediv(*exponent.as_integer_ratio()))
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
