"""The limits on a statement and on a certificate. They count work, so they are the same on every machine."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction

from l1proofs.trusted.errors import Unsupported

MAX_BYTES = 20_000_000
MAX_DEPTH = 150
MAX_SIZE = 50_000
"""Operators in a term that is written out, with a name counting as one."""
MAX_EXPONENT = 200
MAX_DEGREE = 2000
MAX_DIGITS = 4000
MAX_WORK = 1_000_000
"""In products of two small terms of polynomials, each about 5 µs. The catalogue's proofs take up to 30,000."""

_MAX_BITS = MAX_DIGITS * 10 // 3


class PastLimit(Unsupported):
    def __init__(self, what: str, limit: int | None = None) -> None:
        super().__init__(what if limit is None else f"{what} is past the limit of {limit:,}")


class Meter:
    def __init__(self, limit: int, pulse: Callable[[], object]) -> None:
        self.limit, self.pulse, self.spent, self._next_pulse = limit, pulse, 0.0, 0.0

    def spend(self, units: float) -> None:
        self.spent += units
        if self.spent > self._next_pulse:
            if self.spent > self.limit:
                raise PastLimit("the work, in steps of arithmetic,", self.limit)
            self._next_pulse = min(self.spent + 5000, self.limit)
            self.pulse()

    def spend_on_term(self, monomial: tuple[tuple[int, int], ...], coefficient: Fraction) -> None:
        bits = max(coefficient.numerator.bit_length(), coefficient.denominator.bit_length())
        if bits > _MAX_BITS:
            raise PastLimit("the number of digits of a coefficient", MAX_DIGITS)
        if sum([abs(exponent) for _, exponent in monomial]) > MAX_DEGREE:
            raise PastLimit("the degree of a polynomial", MAX_DEGREE)
        self.spend(0.6 + len(monomial) / 8 + bits / 500 + (bits / 1000) ** 2)


METER: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def metered(limit: int = MAX_WORK, pulse: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Counts the work done inside, unless it is counted already. `pulse` lets a search watch its clock."""
    token = METER.set(METER.get() or Meter(limit, pulse))
    try:
        yield
    finally:
        METER.reset(token)


def spend(units: float) -> None:
    if meter := METER.get():
        meter.spend(units)
