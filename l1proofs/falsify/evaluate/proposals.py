"""The exact recheck, with the solvers to propose solutions and witnesses."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import Context
from functools import partial
from typing import Any

from l1proofs.falsify.evaluate import convex, design, minimisers
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.recheck.exact import ExactInstance, Proposer
from l1proofs.trusted.recheck.refutations import Data, Refutation, refute
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.theories.regressions import lasso_of

PROPOSALS = design.PROPOSALS | convex.PROPOSALS | minimisers.PROPOSALS


def propose(term: Term, value: ExactInstance, points: Data | None = None) -> Any:
    rule = (
        partial(minimisers.proposal, point=points[term]) if points and term in points else PROPOSALS[term.op]
    )
    try:  # in a context of its own, as a search must not use up the work that is allowed for the check
        return Context().run(rule, term, value)
    except (ValueError, OverflowError) as error:  # out of a solver's range
        raise Undecided(term) from error


def _with_proposer(data: Data) -> tuple[Data, Proposer]:
    """A vector that is given for an estimator goes to the proposer for its multipliers. A lasso needs none."""
    points = {
        term: x
        for term, x in data.items()
        if term.op in minimisers.PROPOSALS and isinstance(x, list) and not lasso_of(term)
    }
    return {term: x for term, x in data.items() if term not in points}, partial(propose, points=points)


def exact_instance(data: Data, seed: int = 0) -> ExactInstance:
    data, proposer = _with_proposer(data)
    return ExactInstance(data, seed, proposer)


def confirm(
    judgement: Judgement,
    data: Data,
    seed: int = 0,
    draws: int | None = None,
    is_suspect: Callable[[dict[Term, Any]], bool] | None = None,
) -> Refutation | None:
    """None if the data are no counterexample. May raise Undecided."""
    data, proposer = _with_proposer(data)
    return refute(judgement, data, seed, proposer, draws, is_suspect)
