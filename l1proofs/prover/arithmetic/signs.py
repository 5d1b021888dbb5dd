"""What the signs of the atoms say of a polynomial, with proof."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction

from l1proofs.prover.arithmetic.algebra import coefficients, power
from l1proofs.prover.arithmetic.rows import Row, multiple, product, square, total
from l1proofs.trusted.normal_form.polynomial import ZERO, Atom, Monomial, Poly


class AtomSigns:
    """For some atoms x, a row that says x > 0, x >= 0, -x > 0 or -x >= 0."""

    def __init__(self, rows: Mapping[Atom, Row]) -> None:
        self.rows = rows
        self.strict = {atom for atom, row in rows.items() if row.is_strict}
        self._direction = {atom: 1 if row.poly.leading > 0 else -1 for atom, row in rows.items()}
        self._tidied: dict[Row, Row | None] = {}
        self._monomials: dict[Monomial, Row] = {}
        self._uninformative: set[Row] = set()

    def is_positive(self, atom: Atom) -> bool:
        return atom in self.strict and self._direction[atom] > 0

    def direction(self, poly: Poly) -> tuple[int, bool]:
        """1 or -1 if all terms have that sign, else 0; and whether the polynomial is then non-zero."""
        return self.common_direction(poly.terms.items())

    def common_direction(self, terms: Iterable[tuple[Monomial, Fraction]]) -> tuple[int, bool]:
        common, strict = 0, False
        for monomial, coefficient in terms:
            sign, nonzero = 1 if coefficient.numerator > 0 else -1, True
            for atom, exponent in monomial:
                if atom not in self.strict:
                    nonzero = False
                    if exponent < 0:
                        return 0, False
                if exponent % 2:
                    sign *= self._direction.get(atom, 0)
            if not sign or sign == -common:
                return 0, False
            common, strict = sign, strict or nonzero
        return common, strict

    def magnitude(self, poly: Poly) -> Row:
        """The row for whichever of `poly` and `-poly` is evidently non-negative."""
        if not poly:
            return square(ZERO)
        return total([(abs(c), self.of_monomial(monomial)) for monomial, c in poly.terms.items()])

    def of_monomial(self, monomial: Monomial) -> Row:
        if monomial not in self._monomials:
            self._monomials[monomial] = product(
                self.rows[a] ** e if a in self.rows else square(power(a, e // 2)) for a, e in monomial
            )
        return self._monomials[monomial]

    def tidy(self, row: Row) -> Row | None:
        """Without non-zero common atoms, and scaled. None if evidently true; a constant if evidently false."""
        if row not in self._tidied:
            result = self._tidied[row] = self._tidy(row)
            if result is not None:
                self._tidied[result] = result
        return self._tidied[row]

    def _tidy(self, row: Row) -> Row | None:
        if not row.poly:
            return row if row.is_strict else None
        direction, strict = self.direction(row.poly)
        if direction > 0 and not row.is_equation and (strict or not row.is_strict):
            return None
        if direction and (strict or (row.is_strict and direction < 0)):
            return (multiple(Poly.constant(-1), row) if direction > 0 else row) + self.magnitude(row.poly)
        terms = [dict(monomial) for monomial in row.poly.terms]
        common = (
            (a, min(term.get(a, 0) for term in terms)) for a in sorted(self.strict & row.exponents.keys())
        )
        return (row * self.of_monomial(tuple((a, -e) for a, e in common if e))).normalised()

    def learnt(self, row: Row) -> dict[Atom, Row]:
        """The stronger signs that follow from a tidy row, as x > 0 does from x - y**2 - 1 >= 0."""
        if row in self._uninformative:
            return {}
        for monomial, coefficient in row.poly.terms.items():
            if len(monomial) != 1 or monomial[0][1] != 1 or monomial[0][0] in self.strict:
                continue
            atom = monomial[0][0]
            rest = [term for term in row.poly.terms.items() if term[0] is not monomial]
            direction, strict = self.common_direction(rest)
            if not (atom not in self.rows or strict or row.is_strict):
                continue
            if row.is_equation and direction:
                oriented = row.scaled(Fraction(-direction))
            elif not row.is_equation and (direction < 0 or not rest):
                oriented = row
            else:
                continue
            sign = (oriented + self.magnitude(Poly(rest)) if rest else oriented).scaled(1 / abs(coefficient))
            if atom not in self.rows or self.rows[atom].poly == sign.poly:
                return {atom: sign}
        self._uninformative.add(row)
        return {}


def reduced(row: Row, equation: Row, atom: Atom, leading: Row) -> Row:
    """The pseudo-remainder of a row by an equation, whose leading coefficient in the atom is `leading` > 0."""
    if atom not in row.exponents:
        return row
    order = max(equation.exponents[atom])
    while max(row.exponents.get(atom, [0])) >= order and not row.divides:
        top = max(row.exponents[atom])
        row = leading * row + multiple(
            -coefficients(row.poly, atom)[top] * power(atom, top - order), equation
        )
    return row
