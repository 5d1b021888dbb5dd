"""Results as JSON. Later releases only add fields to this format."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from l1proofs.audit.results import Result
from l1proofs.report.formulas import as_text
from l1proofs.trusted.printing.sentences import meanings

FORMAT, VERSION = "l1proofs-results", 1


def results_as_json(rows: Sequence[Result], steps: Sequence[Result], trials: int | None, seed: int) -> str:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "seed": seed,
        "requested_trials": trials,
        "as_expected": all(result.as_expected for result in rows),
        "unproved": [result.id for result in (*rows, *steps) if result.is_unproved],
        "claims": list(map(_claim, rows)),
        "steps": list(map(_claim, steps)),
    }
    return json.dumps(document, indent=1, allow_nan=False)


def _values(values: Mapping[Any, Any]) -> dict[str, str]:
    return {as_text(term): str(value) for term, value in values.items()}


def _claim(result: Result) -> dict[str, Any]:
    claim, gap, tightness = result.claim, result.gap, result.tightness
    judgement = claim.judgement
    return {
        "id": result.id,
        "verdict": result.verdict,
        "label": result.label,
        "certified": result.certified,
        "assumptions": result.assumptions,
        "folds": result.folds,
        "axioms": result.axioms,
        "printed_proof": result.printed_proof,
        "gap": gap and {"step": gap.label, "reason": gap.reason, "values": _values(gap.values)},
        "trials": result.trials,
        "method": result.method,
        "tightness": tightness if tightness is not None and math.isfinite(tightness) else None,
        "counterexample": result.counterexample and result.counterexample.to_json(),
        "expect": claim.expect,
        "as_expected": result.as_expected,
        "statement": as_text(judgement.goal) if judgement else claim.words,
        "given": list(map(as_text, judgement.given if judgement else ())),
        "probability": judgement and judgement.probability and as_text(judgement.probability),
        "model": meanings(*judgement.terms) if judgement else [],
        "title": claim.title,
        "source": claim.source,
        "cited": claim.cited,
        "note": claim.note,
        "repair": claim.repair,
        "cites": [cited.id for cited in result.cites],
        "reason": result.reason,
        "tried": result.tried,
        "not_excluded": _values(result.not_excluded),
        "warnings": result.warnings,
        "error": result.error or None,
    }
