"""A job's findings as plain data. Reading them back rechecks each proof and counterexample against the job."""

from __future__ import annotations

import json
from dataclasses import fields
from typing import Any

import sympy as sp

from l1proofs.audit.jobs import Job
from l1proofs.audit.results import BY_Z3, Findings, StepFinding
from l1proofs.falsify.search.found import Counterexample
from l1proofs.language.translation import evaluated, to_term
from l1proofs.prover.facts.sources import Lemma
from l1proofs.trusted.errors import refusing, require
from l1proofs.trusted.kernel.encoding import Decoder, Encoder, position
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem, check
from l1proofs.trusted.recheck.refutations import check_record
from l1proofs.trusted.terms.term import FALSE, Term

_RECORDS: dict[str, Any] = {kind.__name__: kind for kind in (Findings, StepFinding, Judgement)}


def _cited(job: Job) -> list[Theorem]:
    """These were checked earlier in this run, so an entry holds only their positions."""
    return [fact.theorem for fact in job.sources.facts or [] if isinstance(fact, Lemma)]


def as_data(found: Findings, job: Job) -> dict[str, Any]:
    """Raises ValueError if some part has no faithful form."""
    encode, theorems, records = Encoder(), _cited(job), []

    def place(theorem: Theorem) -> int:
        if theorem not in theorems:
            records.append(json.loads(theorem.record) | {"lemmas": list(map(place, theorem.lemmas))})
            theorems.append(theorem)
        return theorems.index(theorem)

    def write(value: Any) -> Any:
        if value is None or isinstance(value, str | int | float):
            return value
        if type(value) in (list, tuple, dict):
            return [type(value).__name__, list(map(write, value.items() if type(value) is dict else value))]
        if type(value) in _RECORDS.values():
            return [type(value).__name__, [write(getattr(value, field.name)) for field in fields(value)]]
        if isinstance(value, Term):
            return ["term", encode.shared(value)]
        if isinstance(value, Theorem):
            return ["theorem", place(value)]
        if isinstance(value, Counterexample):
            return ["counterexample", json.loads(value.refutation.record)]
        if isinstance(value, sp.Expr) and value.is_number and evaluated(to_term(value), ()) == value:
            return ["number", encode.shared(to_term(value))]
        raise ValueError(f"a {type(value).__name__} cannot be stored")

    return {"findings": write(found), "theorems": records, "symbols": encode.symbols, "terms": encode.terms}


def from_data(data: dict[str, Any], job: Job) -> Findings:
    """Raises InvalidCertificate unless the checkers confirm any proof or refutation of the job's own statement."""

    def read(value: Any) -> Any:
        match value:
            case ["list" | "tuple" | "dict" as kind, parts]:
                return {"list": list, "tuple": tuple, "dict": dict}[kind](map(read, parts))
            case ["term", tree]:
                return decode(tree)
            case ["number", tree]:
                return evaluated(decode(tree), ())
            case ["theorem", index]:
                return position(index, theorems, "a theorem")
            case ["counterexample", record]:
                return Counterexample(check_record(record))
            case [kind, parts]:
                return _RECORDS[kind](*map(read, parts))
        return value

    with refusing():
        decode, theorems = Decoder(data["symbols"], data["terms"]), _cited(job)
        for record in data["theorems"]:
            theorems.append(check(record, [position(at, theorems, "a lemma") for at in record["lemmas"]]))
        found = read(data["findings"])
        _require_grounds(found, job, theorems[len(_cited(job)) :])
        return found


def _require_grounds(found: Findings, job: Job, own: list[Theorem]) -> None:
    claim, verdict = job.judgement, found.verdict
    established = {"proved": claim, "vacuous": Judgement(FALSE, claim.given)}.get(verdict)
    require((found.theorem and found.theorem.judgement) == established, "it proves another statement")
    refuted = found.counterexample and found.counterexample.judgement
    require(refuted == (claim if verdict == "refuted" else None), "it refutes another statement")
    is_trusted = job.is_cited or job.is_assumed
    require(verdict != "cited" or job.is_cited, "the claim is not cited")
    if found.lemma is not None:
        require(found.lemma.judgement == claim, "its lemma is another statement")
        require(found.lemma is found.theorem or is_trusted and not established, "its lemma has no proof")
    # What rests on z3's word alone cannot be rechecked, so it is searched for again.
    trusted = [theorem for theorem in own if "assumed" in json.loads(theorem.record)]
    may_trust = is_trusted and found.theorem is None
    require(all(may_trust and t is found.lemma and BY_Z3 not in t.assumptions for t in trusted), "it assumes")
