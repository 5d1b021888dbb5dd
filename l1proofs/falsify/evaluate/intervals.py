"""Intervals of floats: the value of a term that can only be enclosed, such as a supremum."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Enclosure:
    low: float
    high: float

    def __add__(self, other: Any) -> Enclosure:
        low, high = ends(other)
        return Enclosure(self.low + low, self.high + high)

    def __mul__(self, other: Any) -> Enclosure:
        products = [mine * theirs for mine in (self.low, self.high) for theirs in ends(other)]
        return Enclosure(min(products), max(products))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Enclosure:
        return Enclosure(-self.high, -self.low)

    def __sub__(self, other: Any) -> Enclosure:
        return self + -other

    def __rsub__(self, other: Any) -> Enclosure:
        return -self + other

    def __truediv__(self, other: Any) -> Enclosure:
        low, high = ends(other)
        if low <= 0 <= high:
            raise ZeroDivisionError("the divisor may be zero")
        return self * Enclosure(1 / high, 1 / low)

    def __rtruediv__(self, other: Any) -> Enclosure:
        return Enclosure(*ends(other)) / self

    def __abs__(self) -> Enclosure:
        return Enclosure(max(self.low, -self.high, 0.0), max(-self.low, self.high))

    def __float__(self) -> float:
        return float(self.low + self.high) / 2

    def image(self, monotone: Callable[[float], float]) -> Enclosure:
        return Enclosure(*sorted((monotone(self.low), monotone(self.high))))


def ends(number: Any) -> tuple[float, float]:
    return (number.low, number.high) if isinstance(number, Enclosure) else (number, number)
