"""How a trial reads a statement about expectations, probabilities or limits.

An estimate cannot show that an equality holds, only agree with it. So a trial passes unless the statement is
false throughout the estimates' enclosures. One that is false throughout them, on a much larger sample too,
is refuted if exact arithmetic confirms it, and otherwise stays unresolved, which bars the verdict `tested`.
"""

from __future__ import annotations

import math

from l1proofs.falsify.draw.draw import Draw
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.language.statements import conjuncts, is_relation
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.recheck.averages import MAX_OUTCOMES, SIMULATION, normal_count
from l1proofs.trusted.recheck.degrees import degree, is_normal
from l1proofs.trusted.recheck.laws import outcome_count
from l1proofs.trusted.recheck.outcomes import sources
from l1proofs.trusted.recheck.quadrature import BOXES
from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, And, Exp, Implies, Not, Term, both
from l1proofs.trusted.terms.traversal import averages
from l1proofs.trusted.theories.chance import Expectation, Probability

SECOND_DRAWS, SECOND_LEVEL = 32_000, 1e-9


def pointwise(judgement: Judgement) -> Judgement:
    """A probability as a bound on a number. An instance's statistics are constants."""
    if judgement.probability is None:
        return judgement
    failure = both(*filter(sources, judgement.given), Not(judgement.goal))
    fixed = tuple(hypothesis for hypothesis in judgement.given if not sources(hypothesis))
    return Judgement(Probability(failure) <= 1 - judgement.probability, fixed)


def _agrees(statement: Term, value: FloatInstance, negated: bool = False) -> bool:
    """Whether the enclosures allow the statement. A strict relation must hold throughout them."""
    if statement.op is Not:
        return _agrees(statement.args[0], value, not negated)
    try:
        return value.holds(statement, negated)
    except Undecided:
        if is_relation(statement):
            value(statement.lhs), value(statement.rhs)  # an estimate that failed is no agreement
            if (0 in ACCEPTED_SIGNS[statement.op]) == negated:
                raise
            return True
    flips = [statement.op is Implies and not position for position in range(len(statement.args))]
    parts = (_agrees(part, value, negated != flip) for part, flip in zip(statement.args, flips, strict=True))
    return all(parts) if (statement.op is And) != negated else any(parts)


def inexact_means(draw: Draw) -> list[Term]:
    """The averaged terms whose means have no closed form, and too many outcomes to list."""
    return [
        term
        for term in (mean.x for mean in draw.find(Expectation))
        if degree(term) > 2
        and not (term.op is Exp and is_normal(term.x))
        and math.prod(outcome_count(leaf, draw.value) or math.inf for leaf in sources(term)) > MAX_OUTCOMES
    ]


def can_enclose_means(draw: Draw) -> bool:
    return all(normal_count(term, draw.value) in BOXES for term in inexact_means(draw))


def simulation(draw: Draw) -> FloatInstance:
    value = FloatInstance(draw.value.data, draw.value.seed)
    # An average that was found while the draw was still moving may be out of date.
    value.known = {
        term: known for term, known in draw.value.known.items() if term.is_leaf or not averages(term)
    }
    return value


def disagreements(draw: Draw, value: FloatInstance) -> tuple[list[Term], FloatInstance]:
    """The parts of the goal that fail. An estimate that disagrees gets a second, larger sample."""
    failing = [part for part in conjuncts(draw.judgement.goal) if not _agrees(part, value)]
    if failing and SIMULATION in value.methods:
        value = simulation(draw)
        value.draws, value.level = SECOND_DRAWS, SECOND_LEVEL
        failing = [part for part in failing if not _agrees(part, value)]
    return failing, value
