"""Turns a witness in rationals into one in floats that still lies in the cone."""

import math
from fractions import Fraction

from l1proofs.solvers.design.arguments import round_down, round_up


def representable(beta: list[Fraction], s: int) -> list[Fraction]:
    """A multiple of β that floats hold exactly or, failing that, β rounded into the cone."""
    common = math.lcm(*(value.denominator for value in beta))
    if common * max(map(abs, beta)) < 2**53 and common < 2**500:
        return [value * Fraction(common, 2 ** (common.bit_length() - 1)) for value in beta]
    sizes = [round_up(abs(value)) for value in beta[:s]] + [round_down(abs(value)) for value in beta[s:]]
    return [Fraction(-size if value < 0 else size) for size, value in zip(sizes, beta, strict=True)]
