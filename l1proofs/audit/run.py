"""Checking a list of claims, with all that they cite."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from l1proofs.audit.cache import Cache
from l1proofs.audit.declarations import Citation, Declaration, PrintedStep, require_trials
from l1proofs.audit.jobs import Job, Sources, StepJob
from l1proofs.audit.parallel import run_jobs
from l1proofs.audit.plan import CitationOrder
from l1proofs.audit.results import Findings, Result
from l1proofs.prover.facts.sources import Lemma
from l1proofs.trusted.kernel.judgements import Judgement

WORTH_WORKERS = 12
"""Fewer claims than this finish before a worker has started."""


def check(
    claims: Sequence[Declaration],
    *,
    trials: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    neighbours: Sequence[Declaration] = (),
    cache: Cache | None = None,
) -> list[Result]:
    """One result for each claim, in order. The results depend on `seed`, but not on `jobs` or `scheduler`."""
    require_trials(trials)
    plan = CitationOrder(claims, neighbours)
    results: dict[Declaration, Result] = {}
    hits = misses = 0
    for wave in plan.waves():
        stated = {c: _job(c, c.judgement, plan, results, trials, seed) for c in wave if c.judgement}
        findings = {c: kept for c, job in stated.items() if cache and (kept := cache.get(job))}
        missing = {c: job for c, job in stated.items() if c not in findings}
        hits, misses = hits + len(findings), misses + len(missing)
        if missing:
            from l1proofs.audit.examine import examine  # a run that finds all in the cache needs no search

            is_short = jobs is None and len(plan.cited) * misses < WORTH_WORKERS * (hits + misses)
            answers = run_jobs(
                examine,
                missing.values(),
                jobs=1 if is_short and scheduler is None else jobs,
                scheduler=scheduler,
                description=f"Checking claims {len(results) + 1}–{len(results) + len(wave)} of {len(plan.cited)}",
            )
            for claim, found in zip(missing, answers, strict=True):
                findings[claim] = found
                if cache:
                    cache.put(missing[claim], found)
        for claim in wave:
            found = _in_users_terms(findings[claim], claim) if claim in findings else _unstated(claim)
            results[claim] = Result(**vars(found), claim=claim, cites=[results[c] for c in plan.cited[claim]])
    if cache and misses:
        cache.prune()
    return [results[claim] for claim in claims]


def _unstated(claim: Declaration) -> Findings:
    reason = claim.unsupported or "it is stated in words, so it is neither tested nor usable in a proof"
    return Findings("cited" if claim.cited else "unknown", reason=reason)


def _in_users_terms(found: Findings, claim: Declaration) -> Findings:
    assert claim.typed is not None
    return replace(
        found,
        not_excluded=claim.typed.values(found.not_excluded),
        counterexample=found.counterexample and replace(found.counterexample, lengths=claim.typed.lengths),
        printed_steps=[replace(step, values=claim.typed.values(step.values)) for step in found.printed_steps],
    )


def _trials(claim: Declaration, requested: int | None) -> int:
    if requested is None:
        return claim.trials
    return min(requested, claim.trials) if claim.witness and claim.expect == "refuted" else requested


def _job(
    claim: Declaration,
    judgement: Judgement,
    plan: CitationOrder,
    results: dict[Declaration, Result],
    trials: int | None,
    seed: int,
) -> Job:
    def sources(using: list[Any] | None) -> Sources:
        if using is None:
            return Sources(None)
        facts: list[Any] = []
        gathered = Sources(facts)
        for entry in (plan.resolve(entry, claim) for entry in using):
            if isinstance(entry, PrintedStep):
                gathered.earlier_steps.append(claim.printed_proof.index(entry))
            elif not isinstance(entry, Citation):
                facts.append(entry)
            elif (result := results[entry.claim]).lemma is None:
                gathered.unusable[result.id] = result.verdict
            else:
                facts.append(Lemma(result.id, result.lemma, entry.replacements))
        return gathered

    # A claim's own seed keeps its result the same whatever is checked beside it.
    own_seed = int.from_bytes(hashlib.sha256(f"{seed} {claim.id}".encode()).digest()[:4])
    return Job(
        id=claim.id,
        judgement=judgement,
        sources=sources(claim.using),
        printed=[StepJob(s.label, s.judgement, s.note, sources(s.using)) for s in claim.printed_proof],
        witness=claim.witness,
        is_cited=bool(claim.cited),
        is_assumed=claim.assumed,
        trials=_trials(claim, trials),
        effort=claim.effort,
        seed=own_seed,
    )
