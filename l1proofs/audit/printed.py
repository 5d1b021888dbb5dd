"""Whether each step of a source's own proof follows from what it cites."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from l1proofs.audit.jobs import Sources, StepJob
from l1proofs.audit.results import StepFinding
from l1proofs.prover.facts.sources import Lemma
from l1proofs.prover.proofs import assume, find_proof
from l1proofs.trusted.kernel.judgements import Judgement

STEP_SECONDS = 10.0
CONCLUSION = "the conclusion"


def audit_printed_proof(claim: Judgement, steps: Sequence[StepJob]) -> list[StepFinding]:
    """The steps up to the first gap. A last step of its own asks whether they yield the claim."""
    if not steps:
        return []
    steps = [replace(s, judgement=replace(s.judgement, given=claim.given + s.judgement.given)) for s in steps]
    lemmas = [fact for step in steps for fact in step.sources.facts or [] if isinstance(fact, Lemma)]
    conclusion = StepJob(CONCLUSION, claim, "", Sources(lemmas, earlier_steps=list(range(len(steps)))))
    findings = []
    for step in (*steps, conclusion):
        findings.append(_audit_step(step, [steps[index] for index in step.sources.earlier_steps]))
        if findings[-1].follows is False:
            break
    return findings


def _audit_step(step: StepJob, earlier: Sequence[StepJob]) -> StepFinding:
    finding = StepFinding(step.label, step.judgement, step.note)
    refuted = [cited for cited, verdict in step.sources.unusable.items() if verdict == "refuted"]
    if refuted:
        return replace(finding, follows=False, reason=f"it cites {', '.join(refuted)}, which is refuted")
    granted = [Lemma(other.label, assume(other.judgement, other.label)) for other in earlier]
    attempt = find_proof(step.judgement, [*(step.sources.facts or []), *granted], seconds=STEP_SECONDS)
    if attempt.theorem is not None:
        return replace(finding, follows=True)
    if step.sources.unusable:
        return replace(finding, reason=f"it cites {', '.join(step.sources.unusable)}, which is not proved")
    if attempt.counter_model is None:
        return replace(finding, reason=attempt.reason)
    reason = "these values satisfy all that it cites, and break it"
    return replace(finding, follows=False, reason=reason, values=attempt.counter_model)
