"""How scalars, lengths and margins are drawn."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from l1proofs.falsify.draw.draw import Draw, DrawRules, Unmet
from l1proofs.falsify.draw.tightening import is_integer, possible_signs
from l1proofs.trusted.terms.symbols import Symbol, words
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.theories.chance import StandardNormal, Statistic
from l1proofs.trusted.theories.margins import MarginSymbol
from l1proofs.trusted.theories.matrices import Design, TwoLevelDesign
from l1proofs.trusted.theories.scalars import Level

LENGTHS = {1: 10, 2: 18, 3: 16, 4: 18, 5: 10, 6: 9, 7: 5, 8: 7, 12: 3, 16: 3, 32: 1}
SIMPLE = (1, 2, 1 / 2, 3, 1 / 3, 4, 1 / 4, 3 / 2, 2 / 3, 3 / 4, 5, 10, 1 / 10)
EXPONENTS = [Fraction(2), Fraction(3, 2), Fraction(3), Fraction(4), Fraction(4, 3)]
MAX_ENTRIES = 20_000
DESIGNS = (Design, TwoLevelDesign)


def length_of(leaf: Term, draw: Draw) -> int:
    length = draw.value.whole(leaf.length)
    if length > MAX_ENTRIES:
        raise Unmet(f"{leaf} would be too long")
    return length


def magnitude(name: Any, draw: Draw) -> float:
    return _rough_magnitude(name, draw) * math.exp(min(float(draw.nudge((name, "magnitude"), ())), 50))


def _rough_magnitude(name: Any, draw: Draw) -> float:
    kind = draw.choice((name, "kind"), ("simple", "moderate", "wide", "near 1"), (6, 8, 5, 1))
    if kind == "simple":
        return float(draw.choice((name, "simple"), SIMPLE))
    if kind == "near 1":
        return 1 + draw.choice((name, "side"), (1, -1)) * draw.log_uniform((name, "distance"), 1e-4, 0.5)
    spread = 6 if kind == "moderate" else 1e4
    return draw.log_uniform((name, kind), 1 / spread, spread)


def _rows(n: Term, design: Term, draw: Draw) -> int:
    """Mostly a power of 2 that leaves room for orthogonal columns of signs."""
    p = draw.value.whole(design.p)
    enough = 1 << (p - 1).bit_length()
    kind = draw.choice((n, "rows"), ("enough", "more", "any", "fewer"), (10, 4, 4, 2))
    if kind == "enough":
        return enough
    if kind == "more":
        return enough * draw.choice((n, "more"), (2, 4, 16), (6, 3, 1) if p <= 8 else (1, 0, 0))
    return draw.choice((n, kind), range(p, 2 * p + 4) if kind == "any" else range(1, max(p, 2)))


def _symbol(symbol: Term, draw: Draw) -> float:
    signs = possible_signs(symbol)
    if is_integer(symbol) and signs == {1} and draw.maker.holders[symbol]:
        for design in draw.find(DESIGNS):
            if symbol is design.n and all(symbol is not other.p for other in draw.find(DESIGNS)):
                return float(_rows(symbol, design, draw))
        return float(draw.choice((symbol, "length"), list(LENGTHS), list(LENGTHS.values())))
    sign = draw.choice((symbol, "sign"), (1, -1, 0), (7 * (1 in signs), 6 * (-1 in signs), 0 in signs))
    draw.niche.append(sign)
    if is_integer(symbol):
        reach = draw.choice((symbol, "range"), (4, 12, 300), (5, 4, 1))
        size = int(draw.log_uniform((symbol, "size"), 1, reach + 1))
        kinds = words(symbol)
        return float(sign * (2 * size - 1 if "odd" in kinds else 2 * size if "even" in kinds else size))
    twins = [x for x in draw.value.data.values() if isinstance(x, float) and x * sign > 0]
    if twins and draw.choice((symbol, "is a copy"), (False, True), (11, 1)):
        return draw.choice((symbol, "copy"), twins)
    return sign * magnitude(symbol, draw)


def _level(leaf: Term, draw: Draw) -> float:
    kind = draw.choice((leaf, "kind"), ("simple", "any", "small", "large"), (3, 3, 3, 1))
    if kind == "simple":
        return draw.choice((leaf, "simple"), (1 / 2, 1 / 4, 1 / 10, 1 / 20, 1 / 100))
    if kind == "any":
        return draw.uniform((leaf, "any"), 0.01, 0.99)
    distance = draw.log_uniform((leaf, "distance"), 1e-6, 0.2)
    return distance if kind == "small" else 1 - distance


def _any_outcome(leaf: Term, draw: Draw) -> float:
    return draw.choice((leaf, "sign"), (1, -1, 0), (7, 6, 1)) * magnitude(leaf, draw)


def _margin(leaf: Term, draw: Draw) -> tuple[float, Fraction]:
    return magnitude(leaf, draw), draw.choice((leaf, "exponent"), EXPONENTS, (4, 1, 1, 1, 1))


RULES = DrawRules(
    {
        Symbol: _symbol,
        Statistic: magnitude,
        Level: _level,
        StandardNormal: _any_outcome,
        MarginSymbol: _margin,
    }
)
