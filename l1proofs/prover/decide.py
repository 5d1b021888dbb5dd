"""`prove`: a verdict on an inequality between sympy expressions."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from l1proofs.language.certificates import CounterexampleCertificate, ProofCertificate
from l1proofs.language.typed import Typed, folds, typed
from l1proofs.prover.budget import Budget, OutOfTime
from l1proofs.prover.points import GLANCE, point_of, sampled_point, solved_point
from l1proofs.prover.proofs import find_proof
from l1proofs.prover.scalars import has_only_symbols, is_algebraic
from l1proofs.trusted.errors import Unsupported
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.recheck.refutations import Refutation
from l1proofs.trusted.terms.term import FALSE

PROOF_SHARE = 0.9


@dataclass(frozen=True)
class Verdict:
    status: str
    """proved, refuted, vacuous or unknown."""
    certificate: ProofCertificate | None = None
    """Of the goal if it is proved, and of the contradiction if it is vacuous. None if only z3 decides."""
    counterexample: dict[sp.Symbol, sp.Expr] | None = None
    reason: str = ""
    counterexample_certificate: CounterexampleCertificate | None = None
    folds: tuple[str, ...] = ()
    """What sympy had visibly decided as the statement was typed, where a mistake could change the verdict."""

    @property
    def certified(self) -> bool:
        return self.certificate is not None and not self.folds

    def __bool__(self) -> bool:
        raise TypeError('a verdict is not true or false: write `.status == "proved"`')

    def __str__(self) -> str:
        point = ", ".join(f"{symbol} = {value}" for symbol, value in (self.counterexample or {}).items())
        by_z3 = self.status in ("proved", "vacuous") and self.certificate is None
        label = self.status + (f" at {point}" if point else " (by z3)" if by_z3 else "")
        return f"{label}: {self.reason}" if self.reason and (self.folds or not by_z3) else label


def prove(goal: Any, given: Any = (), *, use_z3: bool = True, seconds: float = 20.0) -> Verdict:
    """Decide whether the hypotheses, and the symbols' own assumptions, imply the goal.

    With `use_z3`, a goal for which no certificate is found may be proved on z3's word; it is then not
    `.certified`. `seconds` limits the CPU time.

    >>> x, y = sp.symbols("x y")
    >>> prove(2 * x * y <= x**2 + y**2).status
    'proved'
    >>> prove(x**2 >= x, given=[x > 0]).counterexample
    {x: 1/2}
    """
    budget = Budget(seconds)
    try:
        return _decide(typed(goal, given, role="the goal"), use_z3, budget)
    except OutOfTime:
        return Verdict("unknown", reason=f"the search ran out of its {seconds:g} s")
    except Unsupported as error:
        return Verdict("unknown", reason=str(error))


def _decide(statement: Typed, use_z3: bool, budget: Budget) -> Verdict:
    judgement = statement.judgement
    is_scalar = has_only_symbols(*judgement.terms)
    found = solved_point(judgement, budget) if is_scalar else None
    if found is None and is_scalar and not is_algebraic(*judgement.terms):
        found = sampled_point(judgement, budget, GLANCE)
    if found is not None:
        return _refuted(statement, found)

    attempt = find_proof(judgement, None, seconds=budget.remaining() * PROOF_SHARE, use_z3=use_z3)
    if attempt.theorem is None and is_scalar and (found := sampled_point(judgement, budget)):
        return _refuted(statement, found)
    if judgement.given:
        with suppress(OutOfTime):
            absurd = Judgement(FALSE, judgement.given)
            if theorem := find_proof(
                absurd, None, seconds=budget.remaining(), use_z3=use_z3, steer=attempt.is_steered
            ).theorem:
                return _established(statement, "vacuous", theorem, "the hypotheses contradict each other")
    if attempt.theorem is not None:
        return _established(statement, "proved", attempt.theorem)
    hint = "" if is_scalar else "; to search for a counterexample among instances, state it as a Claim"
    return Verdict("unknown", reason=attempt.reason + hint)


def _established(statement: Typed, status: str, theorem: Theorem, reason: str = "") -> Verdict:
    certificate = None if theorem.assumptions else ProofCertificate(theorem, statement.lengths)
    return _with_folds(Verdict(status, certificate, reason=reason), statement.judgement)


def _refuted(statement: Typed, found: Refutation) -> Verdict:
    certificate = CounterexampleCertificate(found, statement.lengths)
    return _with_folds(Verdict("refuted", None, point_of(found, statement), "", certificate), found.judgement)


def _with_folds(verdict: Verdict, judgement: Judgement) -> Verdict:
    folded = tuple(folds(judgement, verdict.status))
    reasons = [verdict.reason, f"uncertified, as sympy folded {' and '.join(folded)}" if folded else ""]
    return replace(verdict, folds=folded, reason="; ".join(filter(None, reasons)))
