"""The kernel reasons about the normal form, and the recheck evaluates the term as typed. The two must agree."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from types import SimpleNamespace

import pytest
from generated_terms import Trees

from l1proofs.trusted.errors import Undecided, Undefined
from l1proofs.trusted.normal_form.atoms import Atoms
from l1proofs.trusted.normal_form.formula import All, Literal
from l1proofs.trusted.normal_form.linear_form import MAP, MASK, Word
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.recheck.exact import ExactInstance
from l1proofs.trusted.terms.instance import BUILT_IN
from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, Abs, Exp, Log, Max, Pow, Sign, Term, Whole
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories.scalars import Named
from l1proofs.trusted.theories.sparsity import NonZeroCount, Signs, Support
from l1proofs.trusted.theories.vectors import NORMS, Inner


class Valuation:
    """Gives each atom the value that its definition implies, or 1 where that is undefined."""

    def __init__(self, normaliser, value):
        self.normaliser, self.value, self.known = normaliser, value, {}

    def atom(self, atom):
        if atom not in self.known:
            try:
                self.known[atom] = self.defined(atom, *self.normaliser.atoms.definitions[atom])
            except Undefined:
                term = self.normaliser.opaque.get(atom)
                is_scalar = term is None or not term.shape
                self.known[atom] = self.value.array(1 if is_scalar else [1] * self.value.whole(term.length))
        return self.known[atom]

    def defined(self, atom, op, *parts):
        value, term = self.value, self.normaliser.opaque.get(atom)
        if op is Named:
            return self.number(self.normaliser.normal(term.body, {}))
        if op is Inner:
            return value.dot(*map(self.word, parts))
        if op is Pow:
            return value.power(self.number(parts[0]), Fraction(1, parts[1]))
        if op in (Abs, Sign, Exp, Log, Whole, Max):
            return self.applied(op, map(self.number, parts))
        if op in (*NORMS, NonZeroCount, Signs, Support):
            form = self.normaliser.normal(term.v, {}) if op is Support else parts[0]
            columns = [
                [self.number(c) * entry for entry in self.word(word)] for word, c in form.terms.items()
            ]
            entries = [value.add(row) for row in zip(*columns, strict=True)]
            return self.applied(op, [entries or value.array([0] * value.whole(term.v.length))])
        if term.shape or term.is_leaf or term.args[0].sort != "set":
            return value(term)
        return value.array(sum(map(bool, self.atom(parts[0]))))  # a size

    def applied(self, op, parts):
        """The operator's own rule, on values that no term need have."""
        parts = list(parts)
        stand_in = SimpleNamespace(op=op, args=range(len(parts)), v=0)
        lookup = type("Lookup", (ExactInstance,), {"__call__": lambda _, position: parts[position]})
        return (BUILT_IN.get(op) or op.value)(stand_in, lookup({}))

    def number(self, poly):
        total = self.value.array(0)
        for monomial, coefficient in poly.terms.items():
            product = self.value.array(coefficient)
            for atom, exponent in monomial:
                product = product * self.value.power(self.atom(atom), Fraction(exponent))
            total = total + product
        return total

    def word(self, word):
        entries = self.atom(word.base)
        for action in word.actions:
            by = self.atom(action.atom)
            if action.kind == MASK:
                entries = [entry * int(bool(inside)) for entry, inside in zip(entries, by, strict=True)]
            else:
                rows = by if action.kind == MAP else zip(*by, strict=True)
                entries = [self.value.dot(row, entries) for row in rows]
        return entries

    def holds(self, formula):
        if not isinstance(formula, Literal):
            return (all if isinstance(formula, All) else any)(map(self.holds, formula.parts))
        try:
            sign = self.value.sign(self.number(formula.poly))
        except Undefined:
            return False
        return sign in {">": (1,), ">=": (0, 1), "=": (0,)}[formula.relation]


def truth(statement: Term, value):
    with suppress(Undefined):
        return value.holds(statement)
    return None


def compared(seed):
    """The truth value of a random statement, after checking all that the normal form says of it."""
    trees, normaliser = Trees(seed), Normaliser()
    statement, value = trees.statement(), ExactInstance(trees.data())
    atoms = Valuation(normaliser, value)
    try:
        typed = truth(statement, value)
        assert atoms.holds(normaliser.not_false(statement)) == (typed is not False)
        assert atoms.holds(normaliser.not_false(statement, negated=True)) == (typed is not True)
        for relation in find(ACCEPTED_SIGNS, statement):
            is_defined = all(map(atoms.holds, normaliser.conditions(relation)))
            assert is_defined == (truth(relation, value) is not None)
            for side in relation.args if is_defined else ():
                assert 0 in value.possible_signs(atoms.number(normaliser.normal(side, {})) - value(side))
        for fact in normaliser.atoms.facts:
            with suppress(Undecided):
                assert atoms.holds(fact)
    except Undecided:
        return "undecided"
    return typed


@pytest.mark.parametrize("batch", range(10))
def test_the_normal_form_has_the_value_of_the_typed_term(batch):
    outcomes = Counter(map(compared, range(50 * batch, 50 * batch + 50)))
    assert min(outcomes[True], outcomes[False], outcomes[None]) >= 2 and outcomes["undecided"] <= 10


@pytest.mark.parametrize(
    "owner, name, wrong",
    [
        (Atoms, "absolute", lambda self, poly: poly),
        (Atoms, "sign_of_logarithm", lambda self, poly: "nonnegative"),
        (Normaliser, "_require", lambda *_: None),
        (Word, "moved_onto", lambda self, other: other),
    ],
)
def test_a_wrong_rule_is_caught(monkeypatch, owner, name, wrong):
    monkeypatch.setattr(owner, name, wrong)
    with pytest.raises((AssertionError, ValueError)):
        list(map(compared, range(500)))
