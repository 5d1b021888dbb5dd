"""The atoms of the normal form, and the facts that hold of each by its definition.

Every atom has a value at every point: where its term is undefined, any value of the recorded sign will do.
A fact that needs the term to be defined is guarded, so it holds everywhere too. Atoms are numbered as they
are met, so each comes after those in its definition. Vectors, sets and matrices are numbered with them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from l1proofs.trusted.normal_form.formula import Formula, compare, every, negation, some
from l1proofs.trusted.normal_form.linear_form import LinearForm, inner_key
from l1proofs.trusted.normal_form.polynomial import ONE, ZERO, Atom, Poly, total
from l1proofs.trusted.terms.term import (
    NONNEGATIVE,
    POSITIVE,
    REAL,
    Abs,
    Exp,
    Log,
    Max,
    Operator,
    Pow,
    Sign,
    Whole,
)
from l1proofs.trusted.theories.vectors import Inner, Norm2

Definition = tuple[Any, ...]
"""An operator, then the normal forms of its parts. For Pow they are a base and the degree of its root."""


class Atoms:
    def __init__(self) -> None:
        self.definitions: list[Definition] = []
        self.signs: dict[Atom, str] = {}
        self.facts: list[Formula] = []
        self.at_least_one: set[Atom] = set()
        self.below_one: set[Atom] = set()
        self._numbers: dict[Definition, Atom] = {}

    def number(self, definition: Definition) -> Atom:
        if definition not in self._numbers:
            self._numbers[definition] = len(self.definitions)
            self.definitions.append(definition)
        return self._numbers[definition]

    def declare(
        self,
        definition: Definition,
        sign: str = REAL,
        fact: Callable[[Poly], Formula] | None = None,
        built_from: Iterable[Poly] = (),
    ) -> Poly:
        number = self.number(definition)
        atom = Poly.atom(number)
        if number not in self.signs:
            self.signs[number] = sign
            if sign != REAL:
                self.facts.append(compare(atom, ">" if sign == POSITIVE else ">="))
            if fact:
                divisors = [a for poly in built_from for a in poly.denominators if self.signs[a] != POSITIVE]
                nonzero = every(compare(Poly.atom(a), "!=") for a in divisors)
                self.facts.append(some([negation(nonzero), every([nonzero, fact(atom)])]))
        return atom

    def sign(self, poly: Poly) -> str:
        """What the signs of the atoms alone say of a polynomial, where it is defined."""
        result = NONNEGATIVE
        for monomial, coefficient in poly.terms.items():
            if coefficient < 0 or any(self.signs[a] == REAL and e % 2 for a, e in monomial):
                return REAL
            if all(self.signs[a] == POSITIVE for a, _ in monomial):
                result = POSITIVE
        return result

    def sign_of_logarithm(self, poly: Poly) -> str:
        if self.sign(poly) != POSITIVE:
            return REAL
        result = REAL
        for monomial, coefficient in poly.terms.items():
            if coefficient >= 1 and all(
                a in (self.at_least_one if e > 0 else self.below_one) for a, e in monomial
            ):
                if coefficient > 1 or any(e < 0 for _, e in monomial):
                    return POSITIVE
                result = NONNEGATIVE
        return result

    def whole(self, poly: Poly) -> Poly:
        """A single term equal to `poly`, so that it can take a negative exponent."""
        if len(poly.terms) == 1:
            return poly
        scale = abs(poly.leading) or Fraction(1)
        return self.abbreviation((Whole, poly.scaled(1 / scale)), poly.scaled(1 / scale)).scaled(scale)

    def abbreviation(self, definition: Definition, poly: Poly) -> Poly:
        return self.declare(definition, self.sign(poly), lambda atom: compare(atom - poly, "="), [poly])

    def root(self, poly: Poly, degree: int) -> Poly:
        if poly in (ZERO, ONE):
            return poly
        sign = self.sign(poly)
        outside = [compare(-poly, ">")] if sign == REAL else []
        return self.declare(
            (Pow, poly, degree),
            POSITIVE if sign == POSITIVE else NONNEGATIVE,
            lambda atom: some([*outside, compare(atom**degree - poly, "=")]),
            [poly],
        )

    def exponential(self, poly: Poly) -> Poly:
        return self.declare((Exp, poly), POSITIVE) if poly else ONE

    def logarithm(self, poly: Poly) -> Poly:
        return ZERO if poly == ONE else self.declare((Log, poly), self.sign_of_logarithm(poly))

    def _piecewise(self, definition: Definition, sign: str, pieces: list[tuple[Formula, Poly]]) -> Poly:
        def cases(atom: Poly) -> Formula:
            return some(every([when, compare(atom - piece, "=")]) for when, piece in pieces)

        return self.declare(definition, sign, cases, definition[1:])

    def absolute(self, poly: Poly) -> Poly:
        for candidate in (poly, -poly):
            if self.sign(candidate) != REAL:
                return candidate
        unit = poly.scaled(1 / poly.leading)
        pieces = [(compare(unit, ">="), unit), (compare(-unit, ">"), -unit)]
        return self._piecewise((Abs, unit), NONNEGATIVE, pieces).scaled(abs(poly.leading))

    def signum(self, poly: Poly) -> Poly:
        pieces = [(compare(poly, ">"), ONE), (compare(poly, "="), ZERO), (compare(-poly, ">"), -ONE)]
        return self._piecewise((Sign, poly), REAL, pieces)

    def maximum(self, polys: list[Poly]) -> Poly:
        polys = sorted(set(polys), key=lambda poly: list(poly.terms.items()))
        signs = [self.sign(poly) for poly in polys]
        sign = next(s for s in (POSITIVE, NONNEGATIVE, REAL) if s in signs)
        pieces = [(every(compare(poly - other, ">=") for other in polys), poly) for poly in polys]
        return self._piecewise((Max, *polys), sign, pieces)

    def inner(self, first: LinearForm, second: LinearForm) -> Poly:
        pairs = ((u, v, c * d) for u, c in first.terms.items() for v, d in second.terms.items())
        return total(factor * self.declare((Inner, *inner_key(u, v))) for u, v, factor in pairs)

    def norm(self, op: Operator, *parts: Any) -> Poly:
        """The last part is the vector. Any before it says which norm."""
        *which, vector = parts
        if not vector.terms:
            return ZERO
        factor, unit = vector.factored()
        size = self.absolute(factor)
        if op is not Norm2:
            return size * self.declare((op, *which, unit), NONNEGATIVE)
        square = self.inner(unit, unit)
        return size * self.declare(
            (op, unit), NONNEGATIVE, lambda atom: compare(atom * atom - square, "="), unit.terms.values()
        )
