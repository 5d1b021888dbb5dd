"""What must be refuted to establish a statement, pointwise or with a probability."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.normal_form.formula import Formula, negation, some
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.terms.axioms import where_defined
from l1proofs.trusted.terms.signatures import SCALAR, STATEMENT
from l1proofs.trusted.terms.symbols import Symbol, kinds_of, signs_of
from l1proofs.trusted.terms.term import (
    ACCEPTED_SIGNS,
    TRUE,
    ZERO,
    Add,
    Eq,
    Ge,
    Gt,
    Implies,
    Le,
    Lt,
    Not,
    Term,
    both,
)
from l1proofs.trusted.terms.traversal import averages, find, require_closed, require_fixed, substitute, walk
from l1proofs.trusted.theories.chance import Converges, Limit, Probability
from l1proofs.trusted.theories.entries import sum_over
from l1proofs.trusted.theories.margins import MarginSymbol
from l1proofs.trusted.theories.matrices import STRICTEST_FIRST, Design, columns_of
from l1proofs.trusted.theories.norms import AnyNorm, is_definite
from l1proofs.trusted.theories.random_matrices import Centred, RandomMatrix, may_stand_for
from l1proofs.trusted.theories.vectors import Coordinate, SetSymbol, VectorSymbol


@dataclass(frozen=True)
class Judgement:
    """With no probability: at every point where no hypothesis is false, they and the goal are all true.

    With one: for all fixed symbols, Pr(every hypothesis holds and the goal fails) ≤ 1 − probability.
    """

    goal: Term
    given: tuple[Term, ...] = ()
    probability: Term | None = None

    def __post_init__(self) -> None:
        for term, sort in zip(self.terms, [STATEMENT] * (1 + len(self.given)) + [SCALAR], strict=False):
            if term.sort != sort:
                raise StatementError(f"expected a {sort}, not {{}}", term)
            require_closed(term)
        if self.probability is not None:
            require_fixed("a probability", self.probability)

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.goal, *self.given, *([] if self.probability is None else [self.probability]))

    @property
    def fixed_given(self) -> Term:
        return both(*(hypothesis for hypothesis in self.given if not hypothesis.is_random))

    @property
    def failure(self) -> Term:
        """The event that a probability judgement bounds, when the fixed hypotheses hold."""
        return both(*(hypothesis for hypothesis in self.given if hypothesis.is_random), Not(self.goal))

    def as_fact(self) -> Term:
        """What a citation contributes. A probability yields a bound on a number, never its event."""
        if self.probability is None:
            return Implies(both(*self.given), self.goal)
        return Implies(self.fixed_given, Probability(self.failure) <= 1 - self.probability)

    def lifted(self) -> Judgement:
        """What is true at every outcome has probability 1. A random hypothesis stays inside the event."""
        if self.probability is not None:
            raise StatementError("only a pointwise statement holds at every outcome")
        random = [hypothesis for hypothesis in self.given if hypothesis.is_random]
        event = Implies(both(*random), self.goal) if random else self.goal
        return Judgement(Probability(event) >= 1, tuple(h for h in self.given if not h.is_random))

    def summed(self, index: Term) -> Judgement:
        """A relation that holds at every value of an index holds between the sums over it."""
        is_relation = self.probability is None and self.goal.op in (Le, Lt, Ge, Gt, Eq)
        if not is_relation or index.op is not Coordinate or index in walk(*self.given):
            raise StatementError("{} cannot be summed over {}", self.goal, index)
        return Judgement(self.goal.op(*(sum_over(index, side) for side in self.goal.args)), self.given)

    def on_events(self, failures: Sequence[Term]) -> tuple[Judgement, Judgement]:
        """Monotonicity and the union bound: the goal holds outside some events, whose chances add up."""
        if self.probability is None:
            raise StatementError("a pointwise statement cannot set events aside")
        allowance, spent = 1 - self.probability, Add(ZERO, *map(Probability, failures))
        budget = both(allowance >= 0, Implies(self.fixed_given, spent <= allowance))
        return Judgement(self.goal, (*self.given, *map(Not, failures))), Judgement(budget)

    def counter_case(self, normaliser: Normaliser) -> list[Formula]:
        """Formulas that hold at any point where this pointwise judgement is wrong."""
        undefined = [negation(c) for hypothesis in self.given for c in normaliser.conditions(hypothesis)]
        failing = some([normaliser.not_false(self.goal, negated=True), *undefined])
        return [*map(normaliser.not_false, self.given), failing]


def specialised(statement: Term, replacements: Mapping[Term, Term]) -> Term:
    """A statement that is never false, with terms put for some of its symbols. It is still never false."""
    if not replacements:
        return statement
    embedded = set(walk(*(part for term in walk(statement) if term.name for part in term.args)))
    averaged = averages(statement)
    premises, centred = [], {}
    for symbol, term in replacements.items():
        if may_stand_for(term, symbol, [statement, *(t for s, t in replacements.items() if s is not symbol)]):
            centred[Centred(symbol)] = term
        else:
            premises.append(_admissible(symbol, term))
        if symbol in embedded:
            raise StatementError(
                "{} is part of the definition of another term, so it cannot be replaced", symbol
            )
        if averaged and symbol.op is not RandomMatrix:
            require_fixed("a term that is put into a statement about chances", term)
        for limit in find((Limit, Converges), *averaged):
            if symbol in walk(limit) and limit.index in walk(term):
                raise StatementError(
                    "{} varies with {}, but {} holds {} fixed", term, limit.index, limit, symbol
                )
    return where_defined(
        list(replacements.values()),
        Implies(both(*premises), substitute(statement, {**replacements, **centred})),
    )


def _admissible(symbol: Term, term: Term) -> Term:
    """The condition under which `term`, where it is defined, is one of the values that `symbol` ranges over."""
    if (symbol.sort, symbol.shape) == (term.sort, term.shape):
        if symbol.op in (VectorSymbol, SetSymbol, MarginSymbol):
            return TRUE
        if symbol.op is AnyNorm:
            return both(*is_definite(term))
        if symbol.op is Design and STRICTEST_FIRST.index(columns_of(term)) <= STRICTEST_FIRST.index(
            columns_of(symbol)
        ):
            return TRUE
        if symbol.op is Symbol and not kinds_of(symbol):
            relations = [op(term, 0) for op, signs in ACCEPTED_SIGNS.items() if signs == signs_of(symbol)]
            return both(*relations)
    raise StatementError("{} cannot be put for {}", term, symbol)
