"""Steps for systems with algebraic numbers, which factoring over the rationals cannot see through."""

from __future__ import annotations

from fractions import Fraction
from math import lcm, prod

from l1proofs.prover.arithmetic.algebra import coefficients, factors, power
from l1proofs.prover.arithmetic.rows import UNIT, Row, by_contradiction, known, square, total
from l1proofs.prover.arithmetic.signs import reduced
from l1proofs.prover.arithmetic.systems import System
from l1proofs.prover.budget import Budget
from l1proofs.trusted.normal_form.formula import Literal
from l1proofs.trusted.normal_form.polynomial import ONE, ZERO, Atom, Poly

MAX_TERMS, MAX_POWER = 300, 60
MAX_PRODUCT = 1000
"""Pairs of terms in one multiplication. Pseudo-division swells its polynomials quickly."""


class Radicals:
    """The equations that give a power of their outermost atom, such as r**3 = 2."""

    def __init__(self, system: System, budget: Budget) -> None:
        self.system, self.budget = system, budget
        self.equations: dict[Atom, Row] = {}
        for row in system.rows:
            atom = max(row.exponents)
            top = coefficients(row.poly, atom)[max(row.exponents[atom])]
            if row.is_equation and max(row.exponents[atom]) > 1 and top.value:
                self.equations[atom] = row.scaled(1 / top.value)

    def _reduced(self, row: Row) -> Row:
        for atom in sorted(self.equations, reverse=True):
            row = reduced(row, self.equations[atom], atom, UNIT)
        return row

    def _remainder(self, poly: Poly) -> Poly:
        return self._reduced(known(Literal(poly, "="))).poly

    def _divided(self, poly: Poly, divisor: Poly, atom: Atom) -> tuple[int, Poly, Poly]:
        """(k, q, r) with cᵏ·poly = q·divisor + r modulo the equations, where c leads the divisor."""
        order, leading = max(coefficients(divisor, atom).items())
        count, quotient = 0, ZERO
        while (
            poly
            and len(poly.terms) < MAX_TERMS
            and len(leading.terms) * max(len(poly.terms), len(quotient.terms)) < MAX_PRODUCT
            and (top := max(coefficients(poly, atom).items()))[0] >= order
        ):
            self.budget.remaining()
            term = top[1] * power(atom, top[0] - order)
            count, quotient = count + 1, self._remainder(leading * quotient + term)
            poly = self._remainder(leading * poly - term * divisor)
        return count, quotient, poly

    def _repeated_factor(self, poly: Poly, atom: Atom) -> Poly | None:
        """The greatest common divisor of the polynomial and its derivative."""
        parts = coefficients(poly, atom)
        following = sum(((part * power(atom, e - 1)).scaled(e) for e, part in parts.items() if e), ZERO)
        while following and atom in following.atoms and len(following.terms) < MAX_TERMS:
            following = prod((f**count for f, count in factors(following)[1] if atom in f.atoms), start=ONE)
            poly, following = following, self._divided(poly, following, atom)[2]
            if following and max(coefficients(following, atom)) >= max(coefficients(poly, atom)):
                return None  # the division gave up
        return None if following else poly

    def without_square(self) -> System | None:
        """From d²·g > 0 to g > 0, which leaves room for rounding."""
        for row in self.system.rows if self.equations else []:
            for atom in sorted(row.exponents.keys() - self.equations) if row.is_strict else ():
                result = self._cofactor(row, atom) if max(row.exponents[atom]) > 1 else None
                if result is not None:
                    return self.system.holding(
                        result if other is row else other for other in self.system.rows
                    )
        return None

    def _cofactor(self, row: Row, atom: Atom) -> Row | None:
        factor = self._repeated_factor(row.poly, atom)
        if factor is None:
            return None
        count, rest, remainder = self._divided(row.poly, factor * factor, atom)
        leading = max(coefficients(factor, atom).items())[1]
        if (
            remainder
            or not self.system.signs.direction(leading)[1]
            or rest.value is not None
            and rest.value > 0
        ):
            return None
        scaled = self.system.signs.magnitude(leading) ** (2 * count) * row
        if rest.value is not None:
            return self._reduced(scaled + square(factor).scaled(-rest.value))
        result = by_contradiction(rest, ">", lambda negated: self._reduced(scaled + negated * square(factor)))
        return result if result.parts[0].literal.is_false else None

    def raised(self) -> System | None:
        """From a > b to aᵏ > bᵏ, for two positive terms and a power k that clears their roots."""
        for row in self.system.rows:
            orders = [
                max(self.equations[atom].exponents[atom]) for atom in row.exponents if atom in self.equations
            ]
            if len(row.poly.terms) != 2 or row.is_equation or not orders or lcm(*orders) > MAX_POWER:
                continue
            if any(len(self.equations[a].exponents[a]) > 1 for a in row.exponents if a in self.equations):
                continue  # no power clears such a root, and the coefficients would swell without end
            first, second = (Poly([term]) for term in row.poly.terms.items())
            signs = self.system.signs
            if {signs.direction(first), signs.direction(second)} == {(1, True), (-1, True)}:
                a, b, k = signs.magnitude(first), signs.magnitude(second), lcm(*orders)
                stronger = self._reduced(
                    row * total([(Fraction(1), a**i * b ** (k - 1 - i)) for i in range(k)])
                )
                return self.system.holding(stronger if other is row else other for other in self.system.rows)
        return None
