"""Reaching a verdict on one claim."""

from __future__ import annotations

import math
import time

from l1proofs.audit.jobs import Job
from l1proofs.audit.printed import audit_printed_proof
from l1proofs.audit.results import BY_Z3, Findings
from l1proofs.falsify.search.counterexamples import SECONDS as SEARCH_SECONDS
from l1proofs.falsify.search.counterexamples import find_counterexample
from l1proofs.falsify.search.scores import CounterexampleFound
from l1proofs.falsify.search.trials import run_trials
from l1proofs.falsify.search.witness import recheck
from l1proofs.language.operands import worded
from l1proofs.language.typed import folds
from l1proofs.prover.budget import interlude
from l1proofs.prover.proofs import Attempt, assume, find_contradiction, find_proof
from l1proofs.trusted.errors import StatementError, Unsupported
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.term import FALSE, TRUE
from l1proofs.trusted.terms.traversal import averages, find
from l1proofs.trusted.theories.chance import Statistic

PROOF_SECONDS = 8.5
GLANCE_AFTER, GLANCE_EFFORT, GLANCE_SECONDS = 2.5, 0.3, 2.0
"""A proof with no hints that takes this long pauses for a short search for a counterexample."""
UNDECIDED_SECONDS, LEAST_SEARCH_SECONDS = 12.0, 2.0
"""At an effort of 1, the last search gets what the steps after the trials have left of these."""
CONTRADICTION_SECONDS = 2.0
CROSS_CHECK_SECONDS = 1.0
DIAGNOSED_WITHIN = 5.0
"""After a slower failure there is no time left to look into it."""


class InternalError(RuntimeError):
    """Two trusted parts disagree."""


def examine(job: Job) -> Findings:
    try:
        return _Examination(job).run()
    except StatementError as error:
        return Findings(reason=worded(error))
    except Exception as error:  # one claim's failure must not cost the others their verdicts
        return Findings(error=f"{type(error).__name__}: {error}")


class _Examination:
    def __init__(self, job: Job) -> None:
        self.job, self.judgement, self.found = job, job.judgement, Findings()
        self.is_trusted = job.is_cited or job.is_assumed
        self.unresolved, self.reasons, self.may_be_undefined = 0, list[str](), False
        self.failed: Attempt | None = None

    def run(self) -> Findings:
        found, job = self.found, self.job
        self._test()
        start, contradiction = time.thread_time(), None
        if not found.trials and not found.counterexample:
            contradiction = find_contradiction(
                self.judgement, job.sources.facts, seconds=CONTRADICTION_SECONDS
            )
        theorem = None if contradiction or self.is_trusted else self._prove()
        settled = contradiction or theorem
        rests_on_trust = settled is not None and bool(set(settled.assumptions) - {BY_Z3})
        if not found.counterexample and (settled is None or rests_on_trust):
            self._search(UNDECIDED_SECONDS - (time.thread_time() - start))

        if found.counterexample:
            if settled and not rests_on_trust:
                raise InternalError("the claim is both proved and refuted, so neither can be trusted")
            if settled:
                found.warnings.append(
                    f"it follows from {', '.join(settled.assumptions)}, so one of those is false"
                )
            found.verdict, found.used, found.not_excluded = "refuted", (), {}
            if found.tightness is not None and found.tightness < 1:  # the trials missed what refutes it
                found.tightness = None
        elif contradiction:
            found.verdict, found.theorem = "vacuous", contradiction
        elif theorem:
            found.verdict, found.theorem, found.lemma = "proved", theorem, theorem
        else:
            self._without_proof()
        found.printed_steps = audit_printed_proof(self.judgement, job.printed)
        found.folds = folds(self.judgement, found.verdict)
        self._warn()
        return found

    def _test(self) -> None:
        found, job = self.found, self.job
        trials = run_trials(self.judgement, trials=job.trials, seed=job.seed)
        found.trials, found.method, found.tightness = trials.count, trials.method, trials.tightness
        found.points, found.counterexample, self.unresolved = (
            trials.points,
            trials.counterexample,
            trials.unresolved,
        )
        self.reasons.append(trials.reason)
        if job.witness is not None:
            try:
                confirmed, complaint = recheck(self.judgement, job.witness, seed=job.seed), ""
            except ValueError as error:
                confirmed, complaint = (
                    None,
                    f": {worded(error) if isinstance(error, StatementError) else error}",
                )
            found.counterexample = confirmed or found.counterexample
            if not confirmed:
                found.warnings.append(f"the recorded witness does not refute the claim{complaint}")

    def _prove(self) -> Theorem | None:
        found = self.found
        start = time.thread_time()
        seconds = CROSS_CHECK_SECONDS if found.counterexample else PROOF_SECONDS
        facts, is_open = self.job.sources.facts, not found.counterexample
        try:
            with interlude(self._glance, GLANCE_AFTER if facts is None and is_open else math.inf):
                attempt = find_proof(self.judgement, facts, seconds=seconds, steer=is_open)
        except CounterexampleFound as end:
            found.counterexample = end.found
            return None
        found.used, found.tried, self.may_be_undefined = attempt.used, attempt.tried, attempt.may_be_undefined
        if attempt.theorem is None:
            self.failed = attempt if time.thread_time() - start < DIAGNOSED_WITHIN else None
            self.reasons.insert(0, attempt.reason)
        elif attempt.theorem.judgement != self.judgement:
            raise InternalError("the certificate proves another statement than the claim's")
        return attempt.theorem

    def _glance(self) -> None:
        """With a seed of its own, so that the full search does not repeat it."""
        seed, effort = abs(self.job.seed) + 1, GLANCE_EFFORT * min(self.job.effort, 1)
        if found := find_counterexample(self.judgement, seed=seed, effort=effort, seconds=GLANCE_SECONDS):
            raise CounterexampleFound(found)

    def _search(self, left: float) -> None:
        job = self.job
        seconds = None if job.effort > 1 else min(max(left, LEAST_SEARCH_SECONDS), SEARCH_SECONDS)
        self.found.counterexample = find_counterexample(
            self.judgement, seed=job.seed, effort=job.effort, seconds=seconds
        )

    def _without_proof(self) -> None:
        found = self.found
        if self.failed is not None:
            found.not_excluded = self.failed.counter_model or {}
            if self.job.sources.facts != []:  # an empty `using` asks for no proof
                self.reasons.insert(1, self.failed.missing)
        if self.unresolved:
            self.reasons.append(
                f"{self.unresolved} trials seem to break it, but could not be rechecked exactly"
            )
        elif self.job.is_cited:
            found.verdict = "cited"
        elif not found.trials:
            self.reasons.append("no trial met its hypotheses")
        elif not self.may_be_undefined:  # trials skip undefined points, so they say nothing of those
            found.verdict = "tested"
        found.reason = "; ".join(dict.fromkeys(filter(None, self.reasons)))
        if self.job.is_assumed or found.verdict == "cited":
            # A claim that is itself named z3 must not pass for the solver's verdict.
            name = repr(BY_Z3) if self.job.id == BY_Z3 else self.job.id
            try:
                found.lemma = assume(self.judgement, name)
            except Unsupported as error:
                found.warnings.append(f"no proof can use it: {worded(error)}")

    def _warn(self) -> None:
        found, judgement = self.found, self.judgement
        for role, statement in [
            ("the statement", judgement.goal),
            *(("a hypothesis", h) for h in judgement.given),
        ]:
            if statement is TRUE or statement is FALSE:
                found.warnings.append(f"sympy had already folded {role} to {statement.op.tag}")
        if found.verdict == "proved" and not found.trials:
            found.warnings.append("no trial met its hypotheses, so the proof has no numeric check")
        if found.verdict == "proved" and self.unresolved:
            found.warnings.append(f"{self.unresolved} trials could not be settled in floats or exactly")
        for statistic in find(Statistic, *averages(*judgement.terms)) if found.verdict == "tested" else ():
            found.warnings.append(
                f"{as_text(statistic)} may depend on the noise inside an average too, but the trials tried only"
                " constants: write a symbol for a fixed number"
            )
        for cited, verdict in self.job.sources.unusable.items():
            found.warnings.append(f"it cites {cited}, which is {verdict} and so contributes nothing")
