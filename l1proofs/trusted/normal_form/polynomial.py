"""Laurent polynomials with rational coefficients, over numbered atoms."""

from __future__ import annotations

import hashlib
import marshal
from collections.abc import Iterable
from fractions import Fraction

from l1proofs.trusted.limits import MAX_EXPONENT, METER, PastLimit

Atom = int
Monomial = tuple[tuple[Atom, int], ...]

MAX_TERM_PRODUCTS = 400_000
_NOUGHT, _UNIT = Fraction(0), Fraction(1)


def monomial_product(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    exponents = dict(first)
    for atom, exponent in second:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return tuple(sorted(item for item in exponents.items() if item[1]))


class Poly:
    """Immutable. `terms` maps each monomial, sorted by atom, to a non-zero coefficient."""

    __slots__ = ("terms", "_hash")

    def __init__(self, terms: Iterable[tuple[Monomial, Fraction]] = ()) -> None:
        total: dict[Monomial, Fraction] = {}
        if meter := METER.get():
            meter.spend(1.2)
        for monomial, coefficient in terms:
            coefficient = total[monomial] = (
                total[monomial] + coefficient if monomial in total else coefficient
            )
            if meter:
                meter.spend_on_term(monomial, coefficient)
        self.terms: dict[Monomial, Fraction] = {m: total[m] for m in sorted(total) if total[m]}
        self._hash: int | None = None

    @staticmethod
    def constant(value: int | Fraction) -> Poly:
        return Poly([((), Fraction(value))])

    @staticmethod
    def atom(atom: Atom) -> Poly:
        return Poly.of(((atom, 1),))

    @staticmethod
    def of(monomial: Monomial) -> Poly:
        return Poly([(monomial, _UNIT)])

    def __add__(self, other: Poly) -> Poly:
        return Poly([*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Poly:
        return Poly([(monomial, -coefficient) for monomial, coefficient in self.terms.items()])

    def __sub__(self, other: Poly) -> Poly:
        return self + -other

    def __mul__(self, other: Poly) -> Poly:
        if len(self.terms) * len(other.terms) > MAX_TERM_PRODUCTS:
            raise PastLimit("the number of terms that a product expands to", MAX_TERM_PRODUCTS)
        return Poly(
            (monomial_product(m, k), d if c is _UNIT else c if d is _UNIT else c * d)
            for m, c in self.terms.items()
            for k, d in other.terms.items()
        )

    def __pow__(self, exponent: int) -> Poly:
        """A negative power needs a single term, which the caller knows to be non-zero."""
        if abs(exponent) > MAX_EXPONENT:
            raise PastLimit("an exponent", MAX_EXPONENT)
        if exponent < 0:
            ((monomial, coefficient),) = self.terms.items()
            return Poly([(tuple((a, e * exponent) for a, e in monomial), coefficient**exponent)])
        result = ONE
        for _ in range(exponent):
            result = result * self
        return result

    def scaled(self, factor: int | Fraction) -> Poly:
        if factor == 1:
            return self
        return Poly((monomial, coefficient * factor) for monomial, coefficient in self.terms.items())

    @property
    def leading(self) -> Fraction:
        return next(reversed(self.terms.values()), _NOUGHT)

    @property
    def value(self) -> Fraction | None:
        """The polynomial's value, if it is constant."""
        return None if any(self.terms) else self.leading

    @property
    def atoms(self) -> list[Atom]:
        return sorted({atom for monomial in self.terms for atom, _ in monomial})

    @property
    def denominators(self) -> list[Atom]:
        return sorted({atom for monomial in self.terms for atom, exponent in monomial if exponent < 0})

    @property
    def as_atom(self) -> Atom | None:
        """The atom that the polynomial is, if it is one."""
        return self.atoms[0] if self.atoms and self == Poly.atom(self.atoms[0]) else None

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        if self._hash is None:  # a digest, as a certificate could make Python's hashes of numbers collide
            written = marshal.dumps([(m, c.as_integer_ratio()) for m, c in self.terms.items()], 2)
            self._hash = int.from_bytes(hashlib.blake2s(written, digest_size=7).digest())
        return self._hash

    def __repr__(self) -> str:
        shown = []
        for monomial, coefficient in self.terms.items():
            factors = [f"x{atom}" if exponent == 1 else f"x{atom}^{exponent}" for atom, exponent in monomial]
            shown.append("*".join(factors if coefficient == 1 and factors else [str(coefficient), *factors]))
        return " + ".join(shown) or "0"


def total(polys: Iterable[Poly]) -> Poly:
    return Poly(term for poly in polys for term in poly.terms.items())


ZERO = Poly()
ONE = Poly.of(())
