"""Intervals that may grow with a radius, so that one arithmetic bounds a function on a box and far out."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.limits import MAX_EXPONENT, spend

RADIUS = 8
_ZERO, _ONE = arb(0), arb(1)


class Span:
    """A number between low·R^degree and high·R^degree, for one unknown R ≥ RADIUS that all spans share."""

    __slots__ = ("low", "high", "degree")

    def __init__(self, low: arb, high: arb, degree: Fraction | int = 0) -> None:
        spend(1)
        if not (low.is_finite() and high.is_finite()):
            raise Undecided("a function has no finite bound")
        self.low, self.high, self.degree = low.lower(), high.upper(), degree

    def at(self, degree: Fraction | int) -> Span:
        """Written with a degree that is no lower."""
        if degree == self.degree:
            return self
        return self * Span(_ZERO, arb(RADIUS) ** as_ball(self.degree - degree), degree - self.degree)

    def __add__(self, other: Span) -> Span:
        degree = max(self.degree, other.degree)
        first, second = self.at(degree), other.at(degree)
        return Span(first.low + second.low, first.high + second.high, degree)

    def __neg__(self) -> Span:
        return Span(-self.high, -self.low, self.degree)

    def __mul__(self, other: Any) -> Span:
        other = other if isinstance(other, Span) else Span(arb(other), arb(other))
        corners = [x * y for x in (self.low, self.high) for y in (other.low, other.high)]
        return _hull(corners, self.degree + other.degree)

    __rmul__ = __mul__

    def __abs__(self) -> Span:
        return Span(
            max(self.low, (-self.high).lower(), _ZERO), max((-self.low).upper(), self.high), self.degree
        )

    def signs(self) -> set[int]:
        low, high = ((end > 0) - (end < 0) for end in (self.low, self.high))
        return set(range(low, high + 1))

    def power(self, exponent: Fraction) -> Span:
        """Where the power is defined throughout, which makes it monotone in the number or in its size."""
        if (
            max(*map(abs, exponent.as_integer_ratio()), *map(abs, self.degree.as_integer_ratio()))
            > MAX_EXPONENT
        ):
            raise Undecided("an exponent is too large")
        base = self if exponent.numerator % 2 else abs(self)
        order = exponent.numerator if exponent.denominator == 1 else as_ball(exponent)
        ends = [_ZERO if end == 0 and exponent > 0 else end**order for end in (base.low, base.high)]
        return _hull(ends, self.degree and self.degree * exponent)

    def exp(self) -> Span:
        if self.degree <= 0:
            return Span(self.at(0).low.exp(), self.at(0).high.exp())
        if self.high > 0:
            raise Undecided("a function may grow faster than any power")
        return Span(_ZERO, _ONE)

    def log(self) -> Span:
        """Of a positive number. log R lies between 0 and R."""
        plain = Span(self.low.log(), self.high.log())
        return plain + Span(_ZERO, _ONE, 1) * as_ball(self.degree) if self.degree else plain


def as_ball(number: Fraction | int) -> arb:
    return arb(fmpq(number.numerator, number.denominator))


def _hull(balls: Sequence[arb], degree: Fraction | int) -> Span:
    if not all(ball.is_finite() for ball in balls):
        raise Undecided("a function has no finite bound")
    return Span(min([ball.lower() for ball in balls]), max([ball.upper() for ball in balls]), degree)


def largest(spans: Sequence[Span]) -> Span:
    degree = max(span.degree for span in spans)
    spans = [span.at(degree) for span in spans]
    return Span(max(span.low for span in spans), max(span.high for span in spans), degree)
