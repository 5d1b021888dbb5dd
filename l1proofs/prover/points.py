"""Counterexamples to statements over plain symbols. z3 and floats nominate, and the recheck decides."""

from __future__ import annotations

from contextlib import suppress

import sympy as sp

from l1proofs.language.translation import as_scalar, to_term
from l1proofs.language.typed import Typed
from l1proofs.prover.arithmetic.z3_models import simple_model
from l1proofs.prover.budget import Budget
from l1proofs.prover.scalars import is_whole
from l1proofs.trusted.errors import Undecided, Unsupported
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.recheck.refutations import Refutation
from l1proofs.trusted.terms.traversal import leaves

GLANCE, EFFORT = 0.02, 0.25
"""Of the search for a counterexample: before a proof is sought, and after none was found."""


def solved_point(judgement: Judgement, budget: Budget) -> Refutation | None:
    """From a model of the normal form, in which exp and log are unknown functions."""
    normaliser = Normaliser()
    with budget.normalising():
        formulas = [*map(normaliser.not_false, judgement.given), normaliser.not_false(judgement.goal, True)]
    formulas += [condition for statement in judgement.terms for condition in normaliser.conditions(statement)]
    atoms = {normaliser.normal(symbol, {}).as_atom: symbol for symbol in leaves(*judgement.terms)}
    whole = {atom for atom, symbol in atoms.items() if is_whole(symbol)}
    values = simple_model([*formulas, *normaliser.atoms.facts], list(atoms), whole, budget)
    if values is not None:
        from l1proofs.falsify.evaluate.proposals import confirm  # it loads the solvers, which takes long

        with suppress(Undecided, Unsupported):
            return confirm(judgement, {leaf: to_term(values.get(atom, 1)) for atom, leaf in atoms.items()})
    return None


def sampled_point(judgement: Judgement, budget: Budget, effort: float = EFFORT) -> Refutation | None:
    from l1proofs.falsify.search.counterexamples import find_counterexample

    found = find_counterexample(judgement, effort=effort, seconds=budget.remaining() / 2)
    return found.refutation if found else None


def point_of(refutation: Refutation, statement: Typed) -> dict[sp.Symbol, sp.Expr]:
    symbols = sorted(leaves(*refutation.judgement.terms), key=repr)
    return {
        x: as_scalar(value) for x, value in statement.values({s: refutation.data[s] for s in symbols}).items()
    }
