"""From statements to formulas over polynomials.

A relation is true, false or undefined, and "and", "or" and "not" follow Kleene's three-valued logic.
`not_false(s)` holds exactly where `s` is true or undefined. To prove `s`, the kernel refutes
`not_false(s, negated=True)`, and so shows that `s` is defined as well as true.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from l1proofs.trusted.limits import spend
from l1proofs.trusted.normal_form.atoms import Atoms, Definition
from l1proofs.trusted.normal_form.formula import (
    FALSE,
    TRUE,
    Formula,
    Literal,
    Some,
    compare,
    every,
    negation,
    some,
)
from l1proofs.trusted.normal_form.linear_form import ADJOINT, MAP, MASK, NOTHING, Action, LinearForm, Word
from l1proofs.trusted.normal_form.polynomial import ONE, Atom, Poly, total
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.signatures import SCALAR, STATEMENT, TEXT, VECTOR
from l1proofs.trusted.terms.symbols import Symbol, kinds_of, signs_of
from l1proofs.trusted.terms.term import AVERAGE, NONNEGATIVE, POSITIVE, REAL, And, Implies, Not, Or, Term
from l1proofs.trusted.terms.traversal import closed_parts, require_closed
from l1proofs.trusted.theories.chance import Probability
from l1proofs.trusted.theories.norms import ALL_NORMS
from l1proofs.trusted.theories.scalars import Level, Named
from l1proofs.trusted.theories.selections import COMBINED, Intersection, Projected, Union, spanned
from l1proofs.trusted.theories.sparsity import Support
from l1proofs.trusted.theories.vectors import Coordinate, Inner, NamedVector, Size, UnitVector

Conditions = dict[Formula, Term]
"""What must hold for a term to be defined, each with the subterm that needs it."""

DIFFERENCES = {
    core.Ge: (1, ">="),
    core.Gt: (1, ">"),
    core.Le: (-1, ">="),
    core.Lt: (-1, ">"),
    core.Eq: (1, "="),
    core.Ne: (1, "!="),
}
PI_BOUNDS = Fraction(3141592653, 10**9), Fraction(3141592654, 10**9)


class Normaliser:
    def __init__(self) -> None:
        self.atoms = Atoms()
        self.opaque: dict[Atom, Term] = {}
        """A term for each atom that only axioms can look into."""
        self._cache: dict[Term, tuple[Any, Conditions]] = {}

    def not_false(self, statement: Term, negated: bool = False) -> Formula:
        spend(3)
        if statement.op is Not:
            return self.not_false(statement.args[0], not negated)
        if statement.op is Implies:
            parts = [
                self.not_false(statement.premise, not negated),
                self.not_false(statement.conclusion, negated),
            ]
            return every(parts) if negated else some(parts)
        if statement.op in (And, Or):
            parts = [self.not_false(part, negated) for part in statement.args]
            return every(parts) if (statement.op is And) != negated else some(parts)
        conditions: Conditions = {}
        relation = self._relation(statement, conditions)
        defined = every(conditions)
        return some([negation(defined), every([defined, negation(relation) if negated else relation])])

    def conditions(self, statement: Term) -> Conditions:
        """What makes every relation of a statement defined."""
        spend(1)
        found: Conditions = {}
        if statement.op not in (Not, Implies, And, Or):
            self._relation(statement, found)
        for part in statement.args:
            found |= self.conditions(part) if part.sort == STATEMENT else {}
        return found

    def _relation(self, relation: Term, conditions: Conditions) -> Formula:
        sides = [self.normal(part, conditions) for part in relation.args]
        if relation.op not in DIFFERENCES:  # true, false, or that a term is defined
            return FALSE if relation is core.FALSE else TRUE
        direction, kind = DIFFERENCES[relation.op]
        return compare((sides[0] - sides[1]).scaled(direction), kind)

    def normal(self, term: Term, conditions: Conditions) -> Any:
        """A Poly for a scalar, a LinearForm for a vector, an atom for anything else."""
        if term.sort == TEXT:
            return term
        if term not in self._cache:
            require_closed(term)
            own: Conditions = {}
            if term.sort == SCALAR:
                result: Any = self._scalar(term, own)
            else:
                result = self._vector(term, own) if term.sort == VECTOR else self._atom(term, own)
            for condition in term.domain:
                self._require(self._relation(condition, own), term, own)
            self._cache[term] = result, own
        result, own = self._cache[term]
        spend(0.5 + len(own) / 6)
        conditions.update(own)
        return result

    def _require(self, condition: Formula, term: Term, conditions: Conditions) -> None:
        evident = {">": [POSITIVE], ">=": [POSITIVE, NONNEGATIVE], "=": []}
        options = condition.parts if isinstance(condition, Some) else [condition]
        literals = [option for option in options if isinstance(option, Literal)]
        if condition != TRUE and not any(self.atoms.sign(o.poly) in evident[o.relation] for o in literals):
            conditions.setdefault(condition, term)

    def _opaque(self, term: Term, conditions: Conditions) -> Definition:
        """Terms with equal definitions have equal values, where both are defined."""
        if term.op is Probability:
            definition: Definition = (term.op, self.not_false(term.event, negated=True))
        elif term.op.chance == AVERAGE:
            # Its argument need not be defined at this outcome, but where it is defined matters.
            inside: Conditions = {}
            definition = (term.op, *[self.normal(part, inside) for part in term.args], every(inside))
        else:
            parts = [self.normal(part, conditions) for part in closed_parts(term)]
            definition = (term.op, term) if term.name else (term.op, *parts)
        self.opaque.setdefault(self.atoms.number(definition), term)
        return definition

    def _atom(self, term: Term, conditions: Conditions) -> Atom:
        return self.atoms.number(self._opaque(term, conditions))

    def _vector(self, vector: Term, conditions: Conditions) -> LinearForm:
        op = vector.op
        if op is core.Masked:
            return self._masked(self.normal(vector.v, conditions), vector.S, conditions)
        if op is Projected:
            return self.normal(spanned(vector), conditions)
        if op not in core.LINEAR and op is not NamedVector:
            return LinearForm([(Word(self._atom(vector, conditions)), ONE)])
        first, second = (self.normal(part, conditions) for part in vector.args)
        if op is NamedVector:
            return second
        if op is core.Sum:
            return first + second
        if op is core.Scaled:
            return second.times(first)
        return second.then(Action(MAP if op is core.Image else ADJOINT, first))

    def _masked(self, vector: LinearForm, indices: Term, conditions: Conditions) -> LinearForm:
        if indices.op is core.Complement:
            return vector + self._masked(vector, indices.S, conditions).times(-ONE)
        if indices.op in COMBINED:
            first = self._masked(vector, indices.S, conditions)
            if indices.op is Union:
                return first + self._masked(vector + first.times(-ONE), indices.other, conditions)
            shared = self._masked(first, indices.other, conditions)
            return shared if indices.op is Intersection else first + shared.times(-ONE)
        fixes = self._atom(UnitVector(indices), conditions) if indices.op is Coordinate else NOTHING
        if indices.op is Support:
            words = list(self.normal(indices.v, conditions).terms.items())
            if len(words) == 1 and not words[0][0].actions and words[0][1] == ONE:
                fixes = words[0][0].base
        return vector.then(Action(MASK, self.normal(indices, conditions), fixes))

    def _scalar(self, term: Term, conditions: Conditions) -> Poly:
        op, atoms = term.op, self.atoms
        if op is core.Number:
            return Poly.constant(term.value)
        if op is Size:
            return self._size(term, conditions)
        if op is Named:
            body = self.normal(term.body, conditions)
            is_atom = len(body.terms) == 1 and len(body.atoms) <= 1
            return body if is_atom else atoms.abbreviation(self._opaque(term, conditions), body)
        if term is core.PI or not (op in core.ARITHMETIC or op in ALL_NORMS or op is Inner):
            return self._unknown(term, self._opaque(term, conditions))
        parts = [self.normal(part, conditions) for part in term.args]
        if op is core.Add:
            return total(parts)
        if op is core.Mul:
            return math.prod(parts[1:], start=parts[0])
        if op is core.Pow:
            return self._power(term, parts[0], parts[1], conditions)
        if op is core.Max:
            return atoms.maximum(parts)
        if op is core.Min:
            return -atoms.maximum([-part for part in parts])
        if op is core.Log:
            self._require(compare(parts[0], ">"), term, conditions)
            return atoms.logarithm(parts[0])
        if op is Inner:
            return atoms.inner(*parts)
        if op in ALL_NORMS:
            return atoms.norm(op, *parts)
        unary = {
            core.Abs: atoms.absolute,
            core.Sign: atoms.signum,
            core.Exp: atoms.exponential,
            core.Whole: atoms.whole,
        }
        return atoms.exponential(ONE) if term is core.E else unary[op](*parts)

    def _power(self, term: Term, base: Poly, exponent: Poly, conditions: Conditions) -> Poly:
        if term.exponent.op is not core.Number:
            self._require(compare(base, ">"), term, conditions)
            return self.atoms.exponential(exponent * self.atoms.logarithm(base))
        top, bottom = term.exponent.value.as_integer_ratio()
        if bottom != 1:
            self._require(compare(base, ">="), term, conditions)
            base = self.atoms.root(base, bottom)
        if top < 0:
            base = self.atoms.whole(base)
            for atom in base.atoms:
                self._require(compare(Poly.atom(atom), "!="), term, conditions)
        return base**top

    def _unknown(self, term: Term, definition: Definition) -> Poly:
        """An atom of which only the range is known."""
        atoms, op = self.atoms, term.op
        if term is core.PI:
            low, high = map(Poly.constant, PI_BOUNDS)
            return atoms.declare(
                definition, POSITIVE, lambda a: every([compare(a - low, ">"), compare(high - a, ">")])
            )
        if op is Probability:
            return atoms.declare(definition, op.sign, lambda atom: compare(ONE - atom, ">="))
        if op is Level:
            atoms.below_one.add(atoms.number(definition))
            return atoms.declare(definition, op.sign, lambda atom: compare(ONE - atom, ">"))
        signs = (
            signs_of(term)
            if op is Symbol
            else {POSITIVE: {1}, NONNEGATIVE: {0, 1}, REAL: {-1, 0, 1}}[op.sign]
        )
        is_whole = "integer" in kinds_of(term) if op is Symbol else op.is_whole
        if is_whole and signs == {1}:
            atoms.at_least_one.add(atoms.number(definition))
        sign = POSITIVE if signs == {1} else REAL if -1 in signs else NONNEGATIVE
        return atoms.declare(definition, sign, lambda atom: _in_range(atom, signs, is_whole))

    def _size(self, size: Term, conditions: Conditions) -> Poly:
        length, definition = self.normal(size.S.length, conditions), self._opaque(size, conditions)
        if size.S.op is Coordinate:
            return ONE
        if size.S.op is core.Complement:
            return length - self.normal(Size(size.S.S), conditions)
        return self.atoms.declare(
            definition, NONNEGATIVE, lambda a: every([compare(length - a, ">="), _in_range(a, {0, 1}, True)])
        )


def _in_range(atom: Poly, signs: set[int], is_whole: bool) -> Formula:
    """No integer lies strictly between 0 and 1, or between -1 and 0."""
    if is_whole:
        return some(
            compare(atom.scaled(s) - ONE, ">=") if s else compare(atom, "=") for s in (1, 0, -1) if s in signs
        )
    sides = [compare(atom.scaled(-s), ">=" if 0 in signs else ">") for s in (1, -1) if s not in signs]
    return every(sides) if sides or 0 in signs else compare(atom, "!=")


def evident_sign(term: Term) -> str:
    """The sign of a term that is defined everywhere, as far as the signs of its atoms show it."""
    normaliser = Normaliser()
    conditions: Conditions = {}
    poly = normaliser.normal(term, conditions)
    return REAL if conditions else normaliser.atoms.sign(poly)
