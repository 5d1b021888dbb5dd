"""An instance at many outcomes at once. It only speeds up what an instance does one by one."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from l1proofs.falsify.evaluate import linear
from l1proofs.falsify.evaluate.intervals import Enclosure
from l1proofs.falsify.evaluate.rules import RuledInstance
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.recheck.averages import Outcomes
from l1proofs.trusted.recheck.outcomes import sources
from l1proofs.trusted.terms.instance import Instance, Rule
from l1proofs.trusted.terms.signatures import STATEMENT
from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, ARITHMETIC, LOGIC, And, Implies, Not, Operator, Term
from l1proofs.trusted.terms.traversal import closed_parts
from l1proofs.trusted.theories.design import GramSolution
from l1proofs.trusted.theories.lasso import OnPath
from l1proofs.trusted.theories.random_matrices import Centred, means
from l1proofs.trusted.theories.regressions import regression_of
from l1proofs.trusted.theories.scalars import AbsolutePower, Named
from l1proofs.trusted.theories.vectors import NamedVector

_OWN_RULES: dict[Operator, Rule] = {
    AbsolutePower: lambda term, value: np.abs(value(term.x)) ** value(term.order),
    Centred: lambda term, value: value.add([value(term.Z), -np.array(means(term.Z.weights, value.single))]),
}
_ANY_PART = {*ARITHMETIC, *LOGIC, *linear.RULES, *_OWN_RULES, Named, NamedVector}
_SOME_PARTS = {GramSolution: ["target"], OnPath: ["y"]}


@lru_cache(maxsize=4096)
def can_batch(term: Term) -> bool:
    """Whether each rule takes many values of those of its parts that are random."""
    if term.is_leaf or not sources(term):
        return True
    if regression := regression_of(term):
        is_fixed = not any(map(sources, (regression.X, regression.scale, regression.l2)))
        return is_fixed and all(map(can_batch, closed_parts(term)))
    places = {place for place, part in enumerate(term.args) if sources(part)}
    allowed = {term.op.signature.positions[name] for name in _SOME_PARTS.get(term.op, ())}
    return (term.op in _ANY_PART or places <= allowed) and all(map(can_batch, term.args))


class Batch(RuledInstance):
    """A random term's values run along a first axis, and a fixed term has its value on `single`."""

    def __init__(self, outcomes: Outcomes, single: Instance) -> None:
        super().__init__({}, single.seed)
        self.single = single
        self.known = {leaf: np.asarray(entries, dtype=float) for leaf, entries in outcomes.items()}

    def __call__(self, term: Term) -> Any:
        if sources(term):
            return super().__call__(term)
        result = self.single(term)
        if isinstance(result, Enclosure) or (isinstance(result, np.ndarray) and result.dtype.hasobject):
            raise Undecided(term)
        return result

    def compute(self, term: Term) -> Any:
        return _OWN_RULES[term.op](term, self) if term.op in _OWN_RULES else super().compute(term)

    def holds(self, statement: Term, negated: bool = False) -> bool:
        """At every outcome."""
        return bool(np.all(self.where(statement) != negated))

    def where(self, statement: Term) -> Any:
        if not sources(statement):
            return self.single.holds(statement)
        if statement.op in ACCEPTED_SIGNS:
            signs = self.sign(self.add([self(statement.lhs), -self(statement.rhs)]))
            return reduce(np.logical_or, (signs == sign for sign in ACCEPTED_SIGNS[statement.op]))
        parts = [self.where(part) for part in statement.args]
        if statement.op in (Not, Implies):
            parts[0] = np.logical_not(parts[0])
        return reduce(np.logical_and if statement.op is And else np.logical_or, parts)

    def maximum(self, numbers: Sequence[Any]) -> Any:
        return reduce(np.maximum, numbers)

    def power(self, base: Any, exponent: Fraction) -> Any:
        return np.power(base, float(exponent))

    sign: Any = staticmethod(np.sign)
    exp: Any = staticmethod(np.exp)
    log: Any = staticmethod(np.log)


def in_one_pass(term: Term, outcomes: Outcomes, value: Instance) -> np.ndarray | None:
    """None if the outcomes must be taken one by one, as when the term is undefined at one of them."""
    if not sources(term) or not can_batch(term):
        return None
    batch = Batch(outcomes, value)
    try:
        with np.errstate(all="raise", under="ignore"):
            return batch.where(term) if term.sort == STATEMENT else batch(term)
    except ArithmeticError:
        return None
