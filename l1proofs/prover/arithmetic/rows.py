"""Derived sign conditions. Each row remembers the kernel's steps that produce it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

from l1proofs.trusted.kernel import refutation
from l1proofs.trusted.normal_form.formula import Literal
from l1proofs.trusted.normal_form.polynomial import ONE, Atom, Poly


class Row:
    """`poly relation 0`, by a rule from its parts. Rows compare by identity."""

    def __init__(self, literal: Literal, rule: str, *parts: Any) -> None:
        self.literal, self.rule, self.parts = literal, rule, parts
        self.poly, self.relation = literal.poly, literal.relation

    @cached_property
    def exponents(self) -> dict[Atom, set[int]]:
        """The non-zero exponents that each atom has."""
        found: dict[Atom, set[int]] = {}
        for monomial in self.poly.terms:
            for atom, exponent in monomial:
                found.setdefault(atom, set()).add(exponent)
        return found

    @cached_property
    def divides(self) -> bool:
        return any(min(exponents) < 0 for exponents in self.exponents.values())

    @cached_property
    def opposite(self) -> Poly:
        return -self.poly

    @property
    def is_strict(self) -> bool:
        return self.relation == ">"

    @property
    def is_equation(self) -> bool:
        return self.relation == "="

    def __add__(self, other: Row) -> Row:
        return total([(Fraction(1), self), (Fraction(1), other)])

    def __mul__(self, other: Row) -> Row:
        if self is UNIT or other is UNIT:
            return other if self is UNIT else self
        return Row(refutation.product(self.literal, other.literal), "product", self, other)

    def __pow__(self, exponent: int) -> Row:
        if exponent < 0:
            return Row(Literal(self.poly**-1, ">"), "reciprocal", self) ** -exponent
        return product([self] * exponent)

    def scaled(self, weight: Fraction) -> Row:
        """A negative weight needs an equation."""
        if weight < 0:
            return multiple(Poly.constant(weight), self)
        return self if weight == 1 else total([(weight, self)])

    def normalised(self) -> Row:
        leading = self.poly.leading
        return self.scaled(1 / (leading if self.is_equation else abs(leading))) if leading else self

    def __repr__(self) -> str:
        return repr(self.literal)


UNIT = Row(Literal(ONE, ">"), "one")


def known(literal: Literal) -> Row:
    return Row(literal, "known")


def square(poly: Poly) -> Row:
    return Row(Literal(poly * poly, ">="), "square", poly)


def total(addends: list[tuple[Fraction, Row]]) -> Row:
    return Row(refutation.weighted_sum([(weight, row.literal) for weight, row in addends]), "sum", *addends)


def product(rows: Iterable[Row]) -> Row:
    return reduce(Row.__mul__, rows, UNIT)


def multiple(poly: Poly, equation: Row) -> Row:
    return Row(Literal(poly * equation.poly, "="), "multiple", poly, equation)


def squeeze(first: Row, second: Row) -> Row:
    return Row(Literal(first.poly, "="), "squeeze", first, second)


def assumption(poly: Poly, relation: str) -> Row:
    """What a branch of a case split knows."""
    return known(Literal(poly.scaled(1 / abs(poly.leading)), relation)).scaled(abs(poly.leading))


def by_contradiction(poly: Poly, relation: str, refute: Callable[[Row], Row]) -> Row:
    """`poly > 0` or `poly >= 0`, given a way to derive a false row from its negation."""
    negated = assumption(-poly, ">=" if relation == ">" else ">")
    return Row(Literal(poly, relation), "lemma", refute(negated))


def cancelled(row: Row, positive: Row, rest: Poly) -> Row:
    """From `positive * rest` to `rest`, with the same relation."""
    if not row.is_equation:
        return by_contradiction(rest, row.relation, lambda negated: negated * positive + row)
    above = by_contradiction(rest, ">=", lambda negated: negated * positive + row)
    below = by_contradiction(-rest, ">=", lambda negated: negated * positive + row.scaled(Fraction(-1)))
    return squeeze(above, below)
