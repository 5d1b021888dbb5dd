"""Checks that a set of formulas has no model, in exact arithmetic.

A refutation is a JSON tree:

    {"cases": [[formula, refutation], ...]}       one branch for each part of a known disjunction
    {"split": poly, "then": ..., "else": ...}     poly >= 0, or poly < 0
    {"steps": [step, ...]}                        derives literals, the last of which is false

A poly is [[coefficient, [[atom, exponent], ...]], ...], with each atom a position in the proof's table.
Invariant: at the supposed model, every known literal is defined and true.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from l1proofs.trusted.errors import InvalidCertificate, require
from l1proofs.trusted.kernel.encoding import position, rational
from l1proofs.trusted.limits import MAX_DEPTH, PastLimit, spend
from l1proofs.trusted.normal_form.formula import All, Formula, Literal, Some, compare, conjuncts
from l1proofs.trusted.normal_form.polynomial import ONE, Atom, Monomial, Poly, monomial_product, total


class Reader:
    def __init__(self, atoms: Sequence[Atom | None]) -> None:
        """None stands where the table has a vector, a set or a matrix."""
        self._atoms = atoms

    def _power(self, power: Any) -> Monomial:
        index, exponent = power
        atom = position(index, self._atoms, "an atom")
        require(atom is not None and type(exponent) is int and exponent != 0, "bad atom or exponent")
        spend(0.5)
        return ((atom, exponent),)

    def poly(self, terms: Any) -> Poly:
        if any(len(powers) > MAX_DEPTH for _, powers in terms):
            raise PastLimit("the number of atoms in a monomial", MAX_DEPTH)
        return Poly(
            (reduce(monomial_product, map(self._power, powers), ()), rational(c)) for c, powers in terms
        )

    def total_poly(self, terms: Any) -> Poly:
        """A polynomial that the certificate brings in must be defined everywhere."""
        poly = self.poly(terms)
        require(not poly.denominators, "a multiplier or a case split divides by an atom")
        return poly

    def formula(self, tree: Any) -> Formula:
        kind, content = tree
        if kind in ("all", "some"):
            return (All if kind == "all" else Some)(map(self.formula, content))
        return Literal(self.poly(content), kind)


def check_refutation(known: frozenset[Formula], tree: Any, read: Reader, depth: int = 0) -> None:
    if depth > 4 * MAX_DEPTH:
        raise PastLimit("the depth of a refutation", 4 * MAX_DEPTH)
    if "cases" in tree:
        cases = [(read.formula(formula), branch) for formula, branch in tree["cases"]]
        require(Some(f for f, _ in cases) in known, "the cases are not those of a known disjunction")
    elif "split" in tree:
        poly = read.total_poly(tree["split"])
        cases = [(compare(poly, ">="), tree["then"]), (compare(-poly, ">"), tree["else"])]
    else:
        derived: list[Literal] = []
        for step in tree["steps"]:
            spend(1)
            derived.append(_derive(step, derived, known, read))
        require(derived and derived[-1].is_false, "the steps do not end in a contradiction")
        return
    for formula, branch in cases:
        spend(1 + len(known) / 200)
        check_refutation(known.union(conjuncts(formula)), branch, read, depth + 1)


def _derive(step: Any, derived: list[Literal], known: frozenset[Formula], read: Reader) -> Literal:
    def earlier(index: Any) -> Literal:
        return position(index, derived, "a step")

    match step:
        case ["known", formula]:
            literal = read.formula(formula)
            if not isinstance(literal, Literal) or literal not in known:
                raise InvalidCertificate("a step uses something that is not a hypothesis")
            return literal
        case ["one"]:
            return Literal(ONE, ">")
        case ["square", poly]:
            return Literal(read.total_poly(poly) ** 2, ">=")
        case ["sum", addends]:
            return weighted_sum([(rational(weight), earlier(index)) for weight, index in addends])
        case ["product", first, second]:
            return product(earlier(first), earlier(second))
        case ["multiple", poly, index]:
            require(earlier(index).relation == "=", "only an equation can be multiplied by any polynomial")
            return Literal(read.total_poly(poly) * earlier(index).poly, "=")
        case ["reciprocal", index]:
            literal = earlier(index)
            require(
                literal.relation == ">" and len(literal.poly.terms) == 1,
                "only a positive term has a reciprocal",
            )
            return Literal(literal.poly**-1, ">")
        case ["squeeze", first, second]:
            require(not earlier(first).poly + earlier(second).poly, "the two bounds are not opposite")
            return Literal(earlier(first).poly, "=")
    raise InvalidCertificate("unknown kind of step")


def weighted_sum(addends: list[tuple[Fraction, Literal]]) -> Literal:
    require(all(weight > 0 for weight, _ in addends), "a weight is not positive")
    relations = {literal.relation for _, literal in addends}
    poly = total(literal.poly.scaled(weight) for weight, literal in addends)
    return Literal(poly, ">" if ">" in relations else ">=" if ">=" in relations else "=")


def product(first: Literal, second: Literal) -> Literal:
    relations = {first.relation, second.relation}
    return Literal(first.poly * second.poly, "=" if "=" in relations else ">=" if ">=" in relations else ">")
