"""Clopper–Pearson bounds on a chance, in ball arithmetic."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from flint import arb, ctx, fmpq

from l1proofs.trusted.limits import spend

HALVINGS = 22


def log_binomial_chance(hits: int, count: int, chance: arb) -> arb:
    ways = arb(count + 1).lgamma() - arb(hits + 1).lgamma() - arb(count - hits + 1).lgamma()
    return ways + hits * chance.log() + (count - hits) * (1 - chance).log()


def is_too_frequent(hits: int, count: int, chance: fmpq, level: Fraction) -> bool:
    """Whether, at this chance or a lower one, so many hits or more in `count` draws are rarer than `level`."""
    if hits == 0 or hits <= chance * count:
        return False
    if chance <= 0:
        return True
    with ctx.workprec(128):
        room, odds = arb(level.numerator) / level.denominator, arb(chance / (1 - chance))
        term = log_binomial_chance(hits, count, arb(chance)).exp()
        for more in range(hits, count + 1):
            spend(1)
            ratio = odds * (count - more) / (more + 1)
            if term < room * (1 - ratio):  # the ratios fall, so a geometric series bounds the rest
                return True
            room, term = room - term, term * ratio
            if not room > 0:
                break
    return False


@lru_cache(maxsize=16384)
def _lower_bound(hits: int, count: int, level: Fraction) -> fmpq:
    low, step = fmpq(0), fmpq(hits, count)
    for _ in range(HALVINGS):
        step /= 2
        if is_too_frequent(hits, count, low + step, level):
            low += step
    return low


def clopper_pearson(least: int, most: int, count: int, level: Fraction) -> tuple[fmpq, fmpq]:
    """Bounds on a chance that came up between `least` and `most` times. Each errs with chance `level`."""
    return _lower_bound(least, count, level), 1 - _lower_bound(count - most, count, level)
