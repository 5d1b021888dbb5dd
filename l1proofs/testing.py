"""For test suites: claims as pytest cases, and their instances as hypothesis strategies."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st

from l1proofs.audit.claims import Claim
from l1proofs.audit.loading import load
from l1proofs.audit.run import check
from l1proofs.falsify.draw.draw import Draw, InstanceMaker
from l1proofs.falsify.draw.table import RULES
from l1proofs.falsify.search.found import confirmed
from l1proofs.falsify.search.rationals import TOLERANCES, candidates
from l1proofs.falsify.search.shrinking import entry_count
from l1proofs.falsify.search.trials import ROUNDING_SLACK, SMALL, trial_seed
from l1proofs.language.functions import norm1
from l1proofs.language.linear import LinearModel
from l1proofs.language.translation import to_term
from l1proofs.language.typed import as_statement
from l1proofs.report.terminal import print_claim
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import leaves

__all__ = ["claim_tests", "instances", "lasso_problems"]

DRAWS_PER_EXAMPLE = 50


class Example:
    """One instance in floats. Hypothesis discards it if it is asked for something undefined."""

    def __init__(self, draw: Draw) -> None:
        self._draw, self._value = draw, draw.value

    def __call__(self, term: Any) -> Any:
        """A float or an array; for a constant such as φ, possibly an interval with `low` and `high`."""
        try:
            with np.errstate(all="ignore"):
                value = self._value(to_term(term))
        except ArithmeticError:
            reject()
        return value.copy() if isinstance(value, np.ndarray) else value

    def holds(self, statement: Any) -> bool:
        """Many instances are tight on purpose, so a failure within rounding does not count as one."""
        statement = as_statement(statement)
        try:
            with np.errstate(all="ignore"):
                if self._value.holds(statement) or -ROUNDING_SLACK < self._value.slack(statement) < 0:
                    return True
        except ArithmeticError:
            reject()
        return self._holds_exactly(statement)

    def _holds_exactly(self, statement: Term) -> bool:
        """Cancellation inside a term, as in exp(x) − 1 − x, can cost more than rounding."""
        with suppress(ArithmeticError):
            if entry_count(self._draw) <= SMALL:
                for data in candidates(self._draw, TOLERANCES[-1:]):
                    if data.keys() >= set(leaves(statement)):
                        return not confirmed(Judgement(statement), data, self._value.seed)
        return False

    def __repr__(self) -> str:
        values = (f"{as_text(leaf)}={self._value.known.get(leaf)!r}" for leaf in self._value.data)
        return f"Example({', '.join(values)})"


def instances(claim: Claim) -> st.SearchStrategy[Example]:
    """Instances that meet the claim's hypotheses, drawn as for `l1proofs check`."""
    if not isinstance(claim, Claim) or claim.judgement is None:
        raise ValueError(f"instances needs a Claim that is stated in sympy, not {claim!r}")
    return _examples(claim.judgement)


def lasso_problems() -> st.SearchStrategy[tuple[np.ndarray, np.ndarray, float]]:
    """(X, y, lam), with orthogonal, duplicate and nearly collinear columns among them."""
    m = LinearModel()
    about_the_lasso = Judgement(to_term(norm1(m.beta_hat)) >= 0)
    return _examples(about_the_lasso).map(lambda value: (value(m.X), value(m.y), value(m.lam)))


def _examples(judgement: Judgement) -> st.SearchStrategy[Example]:
    maker = InstanceMaker(judgement, RULES)

    def first_that_fits(seed: int) -> Example:
        for attempt in range(DRAWS_PER_EXAMPLE):
            with suppress(ArithmeticError):
                return Example(maker.draw(trial_seed(seed, attempt)))
        return reject()

    return st.integers(0, 2**31).map(first_that_fits)


def claim_tests(
    source: str | PathLike[str] | Iterable[Claim], *, trials: int | None = None, seed: int = 0
) -> Callable[[Claim], None]:
    """A test with one case for each claim of a file or list: `test_claims = claim_tests("my_bound.py")`."""
    import pytest

    claims = load(Path(source)) if isinstance(source, str | PathLike) else list(source)
    if not claims:
        raise ValueError("claim_tests was given no claims")

    @pytest.mark.parametrize("claim", claims, ids=[claim.id for claim in claims])
    def test_claim(claim: Claim) -> None:
        (result,) = check([claim], trials=trials, seed=seed, jobs=1, neighbours=claims)
        if not result.as_expected:
            print_claim(result)
            pytest.fail(f"{claim.id} is {result.label}, which is not as expected", pytrace=False)

    return test_claim
