"""What checking a claim found."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from l1proofs.audit.declarations import Declaration
from l1proofs.audit.parallel import run_jobs
from l1proofs.falsify.search.found import Counterexample
from l1proofs.language.certificates import ProofCertificate
from l1proofs.language.notebooks import claim_as_latex
from l1proofs.prover.explain.chains import ProofChain
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.terms.term import Term

BY_Z3 = "z3"
"""The assumption that marks a goal which only z3 decided."""
WORTH_WORKERS = 30
Explained = tuple[Theorem, dict[Judgement, str], tuple[tuple[str, Term], ...], tuple[str, ...]]


@dataclass
class StepFinding:
    """One step of a printed proof. `follows` is None where that could not be decided."""

    label: str
    judgement: Judgement
    note: str
    follows: bool | None = None
    reason: str = ""
    values: dict[Any, Any] = field(default_factory=dict)


@dataclass
class Findings:
    """The part of a result that a worker computes."""

    verdict: str = "unknown"
    theorem: Theorem | None = None
    """Of the claim if it is proved, and of a contradiction if it is vacuous."""
    lemma: Theorem | None = None
    """What other claims may cite."""
    used: tuple[tuple[str, Term], ...] = ()
    tried: tuple[str, ...] = ()
    reason: str = ""
    not_excluded: dict[Any, Any] = field(default_factory=dict)
    trials: int = 0
    method: str = ""
    tightness: float | None = None
    points: list[tuple[float, float]] = field(default_factory=list)
    counterexample: Counterexample | None = None
    printed_steps: list[StepFinding] = field(default_factory=list)
    folds: list[str] = field(default_factory=list)
    """What sympy decided as the claim was typed, where a mistake of its could change the verdict."""
    warnings: list[str] = field(default_factory=list)
    error: str = ""


@dataclass(repr=False, eq=False, kw_only=True)
class Result(Findings):
    claim: Declaration
    cites: list[Result]

    __hash__ = object.__hash__
    __eq__ = object.__eq__

    @property
    def id(self) -> str:
        return self.claim.id

    @cached_property
    def certificate(self) -> ProofCertificate | None:
        typed = self.claim.typed
        return ProofCertificate(self.theorem, typed.lengths) if self.theorem and typed else None

    @cached_property
    def proof(self) -> ProofChain | None:
        """Worked out from the certificate on first use."""
        return chain_of(self.explained) if self.explained else None

    @property
    def explained(self) -> Explained | None:
        if self.theorem is None or self.claim.typed is None:
            return None
        ids = {cited.lemma.judgement: cited.id for cited in self.cites if cited.lemma}
        return self.theorem, ids, self.used, self.claim.typed.lengths

    @property
    def is_unproved(self) -> bool:
        """Neither refuted nor certified."""
        return self.verdict != "refuted" and not self.certified

    @property
    def assumptions(self) -> tuple[str, ...]:
        return self.certificate.assumptions if self.certificate else ()

    @property
    def certified(self) -> bool:
        return self.theorem is not None and not self.assumptions and not self.folds

    @property
    def axioms(self) -> tuple[str, ...]:
        return self.certificate.axioms if self.certificate else ()

    @property
    def label(self) -> str:
        """The verdict as people should quote it."""
        if self.claim.assumed and self.verdict in ("tested", "unknown"):
            return f"{self.verdict} (assumed)"
        assumed = [name for name in self.assumptions if name != BY_Z3]
        marks = ["by z3"] * (BY_Z3 in self.assumptions) + [f"assuming {', '.join(assumed)}"] * bool(assumed)
        marks += [f"uncertified: sympy folded {' and '.join(self.folds)}"] * bool(self.folds)
        return f"{self.verdict} ({', '.join(marks)})" if marks else self.verdict

    @property
    def gap(self) -> StepFinding | None:
        return next((step for step in self.printed_steps if step.follows is False), None)

    @property
    def printed_proof(self) -> str | None:
        if self.gap:
            return "gap"
        return "valid" if self.printed_steps and all(step.follows for step in self.printed_steps) else None

    @property
    def as_expected(self) -> bool:
        expect = self.claim.expect
        accepted = ("proved", "cited", "tested") if expect is None else (expect,)
        meets = self.verdict in accepted or (self.verdict == "proved" and expect in ("cited", "tested"))
        return meets and not self.error and self.claim.expect_printed in (None, self.printed_proof)

    @property
    def is_step(self) -> bool:
        return self.claim.is_step

    def chain(self) -> list[Result]:
        """All that it cites, each after what that cites, and itself last."""
        ordered: dict[Result, None] = {}

        def visit(result: Result) -> None:
            if result not in ordered:
                for cited in result.cites:
                    visit(cited)
                ordered[result] = None

        visit(self)
        return list(ordered)

    def __repr__(self) -> str:
        return f"<{self.id}: {self.label}>"

    def _repr_latex_(self) -> str:
        proof = self.proof.rows() if self.proof else []
        return claim_as_latex(f"{self.id}: {self.label}", self.claim.judgement, self.claim.words, proof)


def chain_of(explained: Explained) -> ProofChain:
    from l1proofs.prover.explain.explanation import explain  # only `show` and the report print proofs

    return explain(*explained)


def explain_all(results: Iterable[Result], jobs: int | None) -> None:
    """Works out many proofs at once, on several cores."""
    waiting = {
        result: result.explained for result in results if result.explained and "proof" not in vars(result)
    }
    jobs = 1 if len(waiting) < WORTH_WORKERS else jobs
    chains = run_jobs(chain_of, waiting.values(), jobs=jobs, description="Writing out proofs")
    for result, chain in zip(waiting, chains, strict=True):
        result.proof = chain
