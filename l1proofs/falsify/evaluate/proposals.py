"""The exact recheck, with the solvers to propose solutions and witnesses."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import Context
from typing import Any

from l1proofs.falsify.evaluate import convex, design, lasso, minimisers
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.recheck.exact import ExactInstance
from l1proofs.trusted.recheck.refutations import Data, Refutation, refute
from l1proofs.trusted.terms.term import Term

PROPOSALS = design.PROPOSALS | lasso.PROPOSALS | convex.PROPOSALS | minimisers.PROPOSALS


def propose(term: Term, value: ExactInstance) -> Any:
    try:  # in a context of its own, as a search must not use up the work that is allowed for the check
        return Context().run(PROPOSALS[term.op], term, value)
    except (ValueError, OverflowError) as error:  # out of a solver's range
        raise Undecided(term) from error


def exact_instance(data: Data, seed: int = 0) -> ExactInstance:
    return ExactInstance(data, seed, propose)


def confirm(
    judgement: Judgement,
    data: Data,
    seed: int = 0,
    draws: int | None = None,
    is_suspect: Callable[[dict[Term, Any]], bool] | None = None,
) -> Refutation | None:
    """None if the data are no counterexample. May raise Undecided."""
    return refute(judgement, data, seed, propose, draws, is_suspect)
