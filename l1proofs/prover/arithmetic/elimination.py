"""Removing an atom from a system of rows: Fourier–Motzkin, and its counterpart for a quadratic."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import gcd, prod

from l1proofs.prover.arithmetic.algebra import coefficients, degree, factors, power
from l1proofs.prover.arithmetic.rows import UNIT, Row, cancelled, multiple, product, square
from l1proofs.prover.arithmetic.systems import System
from l1proofs.trusted.normal_form.polynomial import ONE, ZERO, Atom, Poly

MINUS = Fraction(-1)


class NeedsSplit(Exception):
    """The step can go on once the sign of `poly` is known."""

    def __init__(self, poly: Poly) -> None:
        self.poly = poly


def _factor_sign(system: System, factor: Poly) -> Row | None:
    """The strongest row at hand for `factor` or `-factor`."""
    found = [row for row in system.rows if factor in (row.poly, row.opposite)]
    if system.signs.direction(factor)[0]:
        found.append(system.signs.magnitude(factor))
    return min(found, key=lambda row: row.relation == ">=", default=None)


def sign_row(system: System, poly: Poly, strict: bool) -> Row:
    """A row for `poly` or `-poly`. If `strict`, it says that the polynomial is positive or is zero."""
    if system.signs.direction(poly)[1] or not poly:
        return system.signs.magnitude(poly)
    constant, pairs = factors(poly)
    signs = [_factor_sign(system, factor) for factor, _ in pairs]
    for index, sign in enumerate(signs):
        if sign is not None and sign.is_equation:
            rest = prod((f ** (count - (i == index)) for i, (f, count) in enumerate(pairs)), start=ONE)
            return multiple(rest.scaled(abs(constant)), sign)
    parts = [UNIT.scaled(abs(constant))]
    for (factor, count), sign in zip(pairs, signs, strict=True):
        if sign is not None and (sign.is_strict or not strict):
            parts.append(sign**count)
        elif count % 2 == 0 and not strict:
            parts.append(square(factor ** (count // 2)))
        else:
            # Splitting on the opposite of a weak sign separates zero from non-zero.
            raise NeedsSplit(factor if sign is None else sign.opposite)
    return product(parts)


def without_known_factors(system: System) -> System | None:
    """Cancels the factors whose sign is known. None if there are none."""
    for row in system.rows:
        constant, pairs = factors(row.poly)
        if sum(count for _, count in pairs) < 2:
            continue
        others = system.holding(other for other in system.rows if other is not row)
        for index, (factor, count) in enumerate(pairs):
            sign = _factor_sign(others, factor)
            if sign is None or sign.relation == ">=":
                continue
            if sign.is_equation:
                zero = sign_row(others, row.poly, strict=True)
                return others.adding(row + (zero.scaled(MINUS) if zero.poly == row.poly else zero))
            count -= len(pairs) == 1
            rest = prod((f ** (c - count * (i == index)) for i, (f, c) in enumerate(pairs)), start=ONE)
            rest = rest.scaled(constant * (1 if sign.poly == factor else -1) ** count)
            return others.adding(cancelled(row, sign**count, rest))
    return None


def evidently_false(system: System) -> Row | None:
    """A contradiction between a strict row and the signs of its factors."""
    for row in system.rows:
        if row.is_strict:
            try:
                sign = sign_row(
                    system.holding(r for r in system.rows if r is not row), row.poly, strict=False
                )
            except NeedsSplit:
                continue
            if sign.poly == row.opposite:
                return row + sign
    return None


def unsigned_factor(system: System) -> Poly | None:
    """A polynomial to split on, so that a row that is a product can lose a factor."""
    options = []
    for row in system.rows:
        pairs = factors(row.poly)[1]
        if sum(count for _, count in pairs) > 1:
            options += [factor for factor, _ in pairs]
        options += map(Poly.atom, row.poly.denominators)
    for factor in sorted(options, key=lambda factor: (degree(factor), len(factor.terms))):
        try:
            sign_row(system, factor, strict=True)
        except NeedsSplit as split:
            return split.poly
    return None


@dataclass(frozen=True)
class RowInAtom:
    """A row as a polynomial in y, a power of the atom, with a row for the size of its top coefficient."""

    row: Row
    parts: list[Poly]
    size: Row

    @property
    def rises(self) -> bool:
        return self.size.poly == self.parts[-1]


class Elimination:
    """The removal of one atom, which the rows hold as a polynomial in y = atom**step."""

    def __init__(self, system: System, atom: Atom) -> None:
        self.system, self.atom = system, atom
        self.rows = [row for row in system.rows if atom in row.exponents]
        exponents = {e for row in self.rows for e in row.exponents[atom]}
        self.step = gcd(*exponents)
        self.y = power(atom, self.step)
        self.degree = max(exponents) // self.step
        self.equation = next(
            (r for r in self.rows if r.is_equation and r.exponents[atom] == {self.step}), None
        )

    def _parts(self, row: Row) -> list[Poly]:
        found = coefficients(row.poly, self.atom)
        return [found.get(exponent, ZERO) for exponent in range(0, max(found) + 1, self.step)]

    def cost(self) -> tuple[int, float] | None:
        """Level 0 has constant coefficients, 1 and 2 known signs, 3 unknown signs, and 4 is quadratic."""
        if self.degree > 2 and not (self.equation and self.step == 1):
            return None
        rows = [self.equation] if self.equation else self.rows
        tops = [self._parts(row)[-1] for row in rows]
        signs = [self.system.signs.direction(top) for top in tops]
        unknown = sum(not direction for direction, _ in signs)
        size = sum(len(top.terms) * (1 + degree(top)) for top in tops)
        if self.degree == 2 and not (self.equation and self.step == 1):
            return 4, 20 * sum(len(self._parts(row)) == 3 for row in rows) + 10 * unknown + size
        if unknown:
            return 3, 10 * unknown + size
        rising = sum(direction > 0 for direction, _ in signs) + (self.atom in self.system.signs.rows)
        falling = sum(direction < 0 for direction, _ in signs)
        level = 0 if all(top.value for top in tops) else 1 if all(strict for _, strict in signs) else 2
        return level, rising * falling - rising - falling + size / 10

    def result(self, strict: bool) -> tuple[System, bool]:
        """The next system, and whether it has a model only if this one has. May raise NeedsSplit."""
        others = [row for row in self.system.rows if row not in self.rows]
        sides = [self.equation] if self.equation and (self.step == 1 or self.degree == 1) else self.rows
        bounds = []
        for row in sides:
            parts = self._parts(row)
            size = sign_row(self.system, parts[-1], strict or row is self.equation)
            if size.is_equation:
                zero = multiple(
                    self.y ** (len(parts) - 1), size.scaled(MINUS) if size.poly == parts[-1] else size
                )
                return self.system.holding([*(r for r in self.system.rows if r is not row), row + zero]), True
            if sides is not self.rows:
                return self.system.solved(row, self.atom, size), True
            bounds.append(RowInAtom(row, parts, size))
            if row.is_equation:
                bounds.append(RowInAtom(row.scaled(MINUS), [-part for part in parts], size))
        exact = all(bound.size.is_strict for bound in bounds)
        bounds += [
            RowInAtom(row, self._parts(row), UNIT) for row in self.system.sign_of_power(self.atom, self.step)
        ]
        lines = [bound for bound in bounds if len(bound.parts) == 2]
        caps = [bound for bound in bounds if len(bound.parts) == 3 and not bound.rises]
        cups = [bound for bound in bounds if len(bound.parts) == 3 and bound.rises]
        if cups:
            # Over an interval, a convex function is at most its secant.
            spans = [
                (a.row * b.row, a.size * b.size) for a, b in combinations(lines, 2) if a.rises != b.rises
            ]
            spans += [(cap.row, cap.size) for cap in caps]
            secants = [size * cup.row + cup.size * span for cup in cups for span, size in spans]
            kept = [bound.row for bound in lines + caps]
            return self.system.holding([*others, *map(_weakened, kept + secants)]), False
        if len(caps) > 1:
            return self._without_higher_cap(*caps[:2]), exact
        derived = _crossed(lines) + [row for cap in caps for row in self._under_cap(cap, lines)]
        return self.system.holding([*others, *derived]), exact and not caps

    def _without_higher_cap(self, first: RowInAtom, second: RowInAtom) -> System:
        """Of two concave rows, the lower one and their linear difference imply the other."""
        difference = second.size.poly * first.row.poly - first.size.poly * second.row.poly
        higher = first if sign_row(self.system, difference, strict=True).poly == difference else second
        return self.system.holding(row for row in self.system.rows if row is not higher.row)

    def _under_cap(self, cap: RowInAtom, lines: list[RowInAtom]) -> list[Row]:
        """A concave quadratic is at most its value at the vertex, or at a bound that cuts the vertex off."""
        _, b, a = cap.parts
        derived = [(cap.size * cap.row).scaled(Fraction(4)) + square((a * self.y).scaled(2) + b)]
        for line in lines:
            d, c = line.parts
            slope = b * c - (a * d).scaled(2)
            sign = sign_row(self.system, slope, strict=False)
            if sign.poly != -slope and not sign.is_equation:
                continue
            sign = sign if sign.poly == -slope else sign.scaled(MINUS)
            derived.append(line.size**2 * cap.row + cap.size * line.row**2 + sign * line.row)
        return derived


def _weakened(row: Row) -> Row:
    return row + square(ZERO) if row.is_equation else row


def _crossed(lines: list[RowInAtom]) -> list[Row]:
    return [b.size * a.row + a.size * b.row for a, b in combinations(lines, 2) if a.rises != b.rises]
