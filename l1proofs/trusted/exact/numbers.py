"""Exact real numbers.

A rational is a flint `fmpq`. Any other number is a `Real`: a sum of rational multiples of products of
powers of atoms, none of which is negative. A number is zero if its terms cancel, and has a sign if a ball
around it excludes zero. Otherwise the sign stays open: there is no tolerance.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.limits import spend

PRECISIONS = (128, 1024)
MAX_TERMS = 20_000
MAX_EXPONENT = 10_000
MAX_BITS = 200_000
ZERO, ONE = fmpq(0), fmpq(1)


def paid(number: Any) -> Any:
    """The number, once the work of making it is counted. A `Real` has paid as it was made."""
    bits = number.height_bits() if type(number) is fmpq else 0
    if bits > MAX_BITS:
        raise Undecided("an exact number has too many digits")
    spend(0.5 + (bits / 800) ** 1.5)
    return number


def total(addends: Iterable[Any]) -> Any:
    result = ZERO
    for addend in addends:
        result = paid(result + addend)
    return result


def dot(left: Iterable[Any], right: Iterable[Any]) -> Any:
    """A zero costs little, so that a large design of small blocks stays within the limit on work."""
    pairs = list(zip(left, right, strict=True))
    spend(len(pairs) / 16)
    return total(paid(x * y) for x, y in pairs if x and y)


@dataclass(frozen=True)
class _Atom:
    """`base` stands for its argument, `log`, `exp` and `abs` for its image, `between` for an unknown."""

    kind: str
    argument: Any = ZERO

    def __eq__(self, other: Any) -> bool:
        spend(0.75)  # arguments can be chosen so that all their hashes collide
        return bool(self.kind == other.kind and self.argument == other.argument)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """The same in every run, and with it the order of a product."""
        return hash((ord(self.kind[0]), self.argument[1] if self.kind == "between" else self.argument))

    def ball(self, exponent: _Exponent) -> arb:
        """Each function here is monotone, so it is applied to the two ends, which keeps wide balls tight."""
        spend(3 + ctx.prec / 32)
        if self.kind == "between":
            low, high = ball(self.argument[0]).lower(), ball(self.argument[1]).upper()
        else:
            around = arb.pi() if self.kind == "pi" else ball(self.argument)
            around = abs(around) if self.kind == "abs" else around
            low, high = around.lower(), around.upper()
        if self.kind in ("log", "exp"):
            low, high = getattr(low, self.kind)().lower(), getattr(high, self.kind)().upper()
        if not (low.is_finite() and high.is_finite() and (low > 0 or exponent > 0)):
            return arb.nan()
        if exponent == 1:
            return low.max(0).union(high.max(0))
        power = arb(fmpq(exponent.numerator, exponent.denominator))
        return (low**power if low > 0 else arb(0)).union(high**power if high > 0 else arb(0))


_Exponent = Fraction | int
_Product = frozenset[tuple[_Atom, _Exponent]]


class Real:
    def __init__(self, terms: dict[_Product, fmpq]) -> None:
        self.terms = terms

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, _NUMBERS):
            return NotImplemented
        terms = dict(self.terms)
        for product, factor in _terms(other).items():
            terms[product] = paid(terms.get(product, ZERO) + factor)
        return _number(terms)

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, _NUMBERS):
            return NotImplemented
        if not isinstance(other, Real):
            return _number({product: paid(factor * other) for product, factor in self.terms.items()})
        if len(self.terms) * len(other.terms) > MAX_TERMS:
            raise Undecided("an exact number has too many terms")
        terms: dict[_Product, fmpq] = {}
        for first, a in self.terms.items():
            for second, b in other.terms.items():
                for product, factor in _terms(_product([*first, *second])).items():
                    terms[product] = paid(terms.get(product, ZERO) + a * b * factor)
        return _number(terms)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * power(ONE * other, Fraction(-1))

    def __rtruediv__(self, other: Any) -> Any:
        return power(self, Fraction(-1)) * other

    def __eq__(self, other: object) -> bool:
        """Equality of form, which lets equal atoms merge. Compare values with `sign`."""
        spend(len(self.terms))
        return isinstance(other, Real) and self.terms == other.terms

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __float__(self) -> float:
        return rounded(self)


_NUMBERS = (Real, fmpq, fmpz, int)


def _terms(number: Any) -> dict[_Product, fmpq]:
    return number.terms if isinstance(number, Real) else {frozenset(): fmpq(number)}


def _number(terms: dict[_Product, fmpq]) -> Any:
    spend(0.5 + len(terms) / 8)
    if len(terms) > 16:  # products that share a hash make each look-up slow, and a product of sums far slower
        spend(max(Counter(map(hash, terms)).values()) ** 3)
    terms = {product: factor for product, factor in terms.items() if factor != 0}
    return Real(terms) if any(terms) else sum(terms.values(), ZERO)


def _product(powers: list[tuple[_Atom, _Exponent]]) -> Any:
    """Whole powers of a base are multiplied out, so that a root times itself gives the base back."""
    exponents: dict[_Atom, _Exponent] = {}
    for atom, exponent in powers:
        exponents[atom] = exponents.get(atom, 0) + exponent
        if type(exponents[atom]) is not int:
            spend(2 + (sum(map(int.bit_length, exponents[atom].as_integer_ratio())) / 500) ** 2)
    spend(1 + len(powers) / 2)
    outside = ONE
    for atom, exponent in exponents.items():
        if atom.kind == "base" and (exponent >= 1 or isinstance(atom.argument, fmpq)):
            outside = outside * power(atom.argument, Fraction(math.floor(exponent)))
            exponents[atom] = exponent % 1
    product = frozenset((atom, e) for atom, e in exponents.items() if e)
    inside = Real({product: ONE}) if product else ONE
    return inside if outside is ONE else inside * outside


def _atom(kind: str, argument: Any = ZERO) -> Real:
    return Real({frozenset([(_Atom(kind, argument), 1)]): ONE})


PI = _atom("pi")


def ball(number: Any) -> arb:
    """A ball that contains the number, at flint's working precision."""
    around = arb(0)
    for product, factor in _terms(number).items():
        around += math.prod((atom.ball(exponent) for atom, exponent in product), start=arb(paid(factor)))
    return around


def rounded(number: Any) -> float:
    """For display only."""
    with ctx.workprec(PRECISIONS[0]):
        return float(ball(number).mid())


def cell(number: Any) -> fmpz | None:
    """Its place on a fine logarithmic grid, the same for every form of one number, or None if that is open."""
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            place = (ball(number) * 2**400).asinh() * 2**60 + fmpq(1, 3)
            spend(2)
            if abs(place) < 2**100 and (whole := place.floor().unique_fmpz()) is not None:
                return whole
    return None


def spelling(number: Real) -> str:
    """Its exact form, in an order that does not depend on how it was computed."""

    def spelled(argument: Any) -> str:
        if isinstance(argument, tuple):  # the two ends of an unknown
            return f"{spelled(argument[0])}..{spelled(argument[1])}"
        return spelling(argument) if isinstance(argument, Real) else str(paid(argument))

    addends = (
        "*".join(
            [spelled(factor), *sorted(f"{atom.kind}({spelled(atom.argument)})^{e}" for atom, e in product)]
        )
        for product, factor in number.terms.items()
    )
    return "+".join(sorted(addends))


def rational_ends(number: Any) -> tuple[fmpq, fmpq]:
    """Rationals that the number lies between."""
    if not isinstance(number, Real):
        return number, number
    with ctx.workprec(PRECISIONS[0]):
        return ends_of_ball(ball(number))


def ends_of_ball(around: arb) -> tuple[fmpq, fmpq]:
    if not around.is_finite() or not abs(around) < arb(2) ** MAX_EXPONENT:
        raise Undecided("a number has no finite enclosure")
    pairs = [end.man_exp() for end in (around.lower(), around.upper())]
    if any(exponent < -MAX_EXPONENT for _, exponent in pairs):
        raise Undecided("a number is too small")
    low, high = (mantissa * fmpq(2) ** int(exponent) for mantissa, exponent in pairs)
    return low, high


def possible_signs(number: Any) -> set[int]:
    if not isinstance(number, Real):
        return {(number > 0) - (number < 0)}
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            around = ball(number)
            if around > 0 or around < 0:
                return {1 if around > 0 else -1}
    # Multiplying by a denominator, which is positive, may let the terms cancel.
    for product in number.terms:
        for atom, exponent in product:
            if atom.kind == "base" and exponent < 0:
                return possible_signs(number * Real({frozenset([(atom, -exponent)]): ONE}))
    return {0} | {1 if factor > 0 else -1 for factor in number.terms.values()}


def sign(number: Any) -> int:
    possible = possible_signs(number)
    if len(possible) > 1:
        raise Undecided("a sign is not settled")
    return min(possible)


def power(base: Any, exponent: Fraction) -> Any:
    if abs(exponent) > MAX_EXPONENT:
        raise Undecided("an exponent is too large")
    if exponent.denominator == 1 and not isinstance(base, Real):
        if (fmpq(base).height_bits() - 1) * abs(exponent) > MAX_BITS:
            raise Undecided("an exact number has too many digits")
        return paid(fmpq(base) ** exponent.numerator)
    if exponent.denominator == 1 and exponent >= 0:
        return math.prod([base] * exponent.numerator, start=ONE)
    possible = possible_signs(base)
    if possible == {-1} and exponent.denominator == 1:
        return power(-base, exponent) * (-1) ** (exponent.numerator % 2)
    if -1 in possible or (0 in possible and exponent < 0):
        raise Undecided("a root or a quotient may be undefined")
    if possible == {0}:
        return ZERO
    if len(_terms(base)) > 1:
        return _product([(_Atom("base", base), exponent)])
    ((product, factor),) = _terms(base).items()
    spend(5 + (factor.height_bits() / 100) ** 2)
    whole_factors = [*factor.p.factor_smooth(12), *((k, -count) for k, count in factor.q.factor_smooth(12))]
    powers = [*product, *((_Atom("base", fmpq(k)), Fraction(int(count))) for k, count in whole_factors)]
    return _product([(atom, own * exponent) for atom, own in powers])


def _only_atom(number: Any, kind: str) -> tuple[Any, fmpq] | None:
    """x and c, if the number is c times the function `kind` of x."""
    if isinstance(number, Real) and len(number.terms) == 1:
        ((product, factor),) = number.terms.items()
        for atom, exponent in product:
            if len(product) == 1 and atom.kind == kind and exponent == 1:
                return atom.argument, factor
    return None


def log(number: Any) -> Any:
    """Of a positive number."""
    if found := _only_atom(number, "exp"):
        return found[0] + log(found[1])
    side = sign(number - 1)
    return side * _atom("log", number if side > 0 else ONE / number) if side else ZERO


def exp(number: Any) -> Any:
    if (found := _only_atom(number, "log")) and found[1].height_bits() < 12:
        return power(found[0], Fraction(int(found[1].p), int(found[1].q)))
    return ONE if number == 0 else _atom("exp", number)


def enclosure(low: Any, high: Any) -> Any:
    """A new unknown between two numbers. The `object` keeps it from cancelling against any other."""
    if low == high:
        return low
    if -1 in possible_signs(low):
        return low + _atom("between", (ZERO, high - low, object()))
    return _atom("between", (low, high, object()))


def magnitude(number: Any) -> Any:
    """The absolute value of a number whose sign is open."""
    return _atom("abs", number)
