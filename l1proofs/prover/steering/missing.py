"""What a failed proof lacks: facts that `using` leaves out, or an inequality that seems to be true."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations
from typing import Any

from l1proofs.language.statements import conjuncts, is_inequality, is_relation, ordered
from l1proofs.prover.arithmetic.refuter import Refuter
from l1proofs.prover.arithmetic.violations import Models
from l1proofs.prover.budget import Budget, OutOfTime
from l1proofs.prover.facts.sources import without_guards
from l1proofs.prover.obligations import Obligation
from l1proofs.prover.scalars import unknowns
from l1proofs.prover.steering.search import Steering
from l1proofs.trusted.errors import StatementError, Undecided, Undefined, Unsupported
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.term import ONE, ZERO, Implies, Term
from l1proofs.trusted.terms.traversal import averages, find

SECONDS = 2.0
INSTANCES, DRAWS, MAX_PIECES = 20, 60, 16


def what_is_missing(failed: Obligation) -> str:
    """A sentence, or nothing. What it names has been refuted together with the goal's negation."""
    budget = Budget(SECONDS)
    with suppress(OutOfTime, StatementError, Unsupported):
        return _unnamed_facts(failed, budget) or _unproved_inequality(failed, budget)
    return ""


def _unnamed_facts(failed: Obligation, budget: Budget) -> str:
    if failed.names is None:
        return ""
    freed = Obligation(failed.judgement, None, failed.cited, budget)
    solution = Steering(freed, Refuter(budget)).solve()
    lacking = [source for source in solution.sources if source not in failed.tried] if solution else []
    shown = [f"{as_text(without_guards(freed.statements[source]))} ({source.name})" for source in lacking]
    return f"it follows with facts that `using` leaves out: {'; '.join(shown)}" if shown else ""


def _guesses(failed: Obligation) -> Iterator[Term]:
    """The premises of the facts, then comparisons of the sides and the norms of what is stated."""
    judgement = failed.judgement
    facts = [without_guards(source.statement()) for source in failed.tried]
    for implication in find(Implies, *facts):
        yield from filter(is_inequality, conjuncts(implication.premise))
    stated = [judgement.goal, *judgement.given, *(without_guards(s.statement()) for s in failed.cited)]
    relations = [part for statement in stated for part in conjuncts(statement) if is_relation(part)]
    pieces = [*(side for relation in relations for side in relation.args), *unknowns(*relations), ZERO, ONE]
    pairs = permutations(list(dict.fromkeys(pieces))[:MAX_PIECES], 2)
    asked = [ordered(part) for part in conjuncts(judgement.goal) if is_inequality(part)]
    yield from sorted((low <= high for low, high in pairs if (low, high) not in asked), key=lambda t: t.size)


def _instances(judgement: Judgement) -> list[Any]:
    from l1proofs.falsify.draw.draw import InstanceMaker  # it loads the solvers
    from l1proofs.falsify.draw.table import RULES
    from l1proofs.falsify.search.trials import trial_seed

    maker = InstanceMaker(judgement, RULES)
    return list(islice(filter(None, (maker.instance(trial_seed(0, i)) for i in range(DRAWS))), INSTANCES))


def _seems_true(guess: Term, instances: Sequence[Any], budget: Budget) -> bool:
    try:
        return all(budget.remaining() and value.slack(guess, kindly=True) > -1e-9 for value in instances)
    except (Undefined, Undecided, ArithmeticError, KeyError):
        return False


def _unproved_inequality(failed: Obligation, budget: Budget) -> str:
    judgement = failed.judgement
    if averages(*judgement.terms):
        return ""
    obligation, refuter = Obligation(judgement, [], failed.tried, budget), Refuter(budget)
    normaliser, instances = obligation.normaliser, _instances(judgement)
    models = Models(normaliser.atoms.signs, refuter.adviser)
    _, point = models.model(obligation.formulas(failed.tried), {}, quickly=True)
    goal = normaliser.not_false(judgement.goal)
    for guess in dict.fromkeys(_guesses(failed)) if len(instances) == INSTANCES else ():
        formula = normaliser.not_false(guess)
        if (
            formula == goal
            or models.text(formula, point) == "true"
            or not _seems_true(guess, instances, budget)
        ):
            continue
        if refuter.refute([*obligation.formulas(failed.tried), formula]):
            return f"it would follow from {as_text(guess)}, which held on {INSTANCES} instances"
    return ""
