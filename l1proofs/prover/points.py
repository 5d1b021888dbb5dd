"""Counterexamples to statements over plain symbols. z3 and floats nominate, and the recheck decides."""

from __future__ import annotations

from contextlib import suppress

from l1proofs.falsify.evaluate.proposals import confirm
from l1proofs.falsify.search.counterexamples import find_counterexample
from l1proofs.falsify.search.found import Counterexample
from l1proofs.language.translation import to_term
from l1proofs.prover.arithmetic.z3_models import simple_model
from l1proofs.prover.budget import Budget
from l1proofs.prover.scalars import is_whole
from l1proofs.trusted.errors import Undecided, Unsupported
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.terms.traversal import leaves

EFFORT = 0.25


def solved_point(judgement: Judgement, budget: Budget) -> Counterexample | None:
    """From a model of the normal form, in which exp and log are unknown functions."""
    normaliser = Normaliser()
    with budget.normalising():
        formulas = [*map(normaliser.not_false, judgement.given), normaliser.not_false(judgement.goal, True)]
    formulas += [condition for statement in judgement.terms for condition in normaliser.conditions(statement)]
    atoms = {normaliser.normal(symbol, {}).as_atom: symbol for symbol in leaves(*judgement.terms)}
    whole = {atom for atom, symbol in atoms.items() if is_whole(symbol)}
    values = simple_model([*formulas, *normaliser.atoms.facts], list(atoms), whole, budget)
    if values is not None:
        with suppress(Undecided, Unsupported):
            point = {symbol: to_term(values.get(atom, 1)) for atom, symbol in atoms.items()}
            if refutation := confirm(judgement, point):
                return Counterexample(refutation)
    return None


def sampled_point(judgement: Judgement, budget: Budget) -> Counterexample | None:
    return find_counterexample(judgement, effort=EFFORT, seconds=budget.remaining() / 2)
