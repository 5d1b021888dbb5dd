"""A cheaper way to the same two checkers, with no trials, no z3 and no search for counterexamples.

The recheck is handed the benchmark's own points, good and bad. The prover tries every claim, true or false.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from generated.evaluation import Point, standing
from generated.judging import Answer, Judge, points
from generated.trees import Case
from l1proofs.audit.declarations import Citation
from l1proofs.falsify.evaluate.proposals import confirm
from l1proofs.falsify.search.found import Counterexample
from l1proofs.language.certificates import ProofCertificate
from l1proofs.language.typed import Typed, typed
from l1proofs.prover.facts.sources import Lemma
from l1proofs.prover.proofs import find_contradiction, find_proof
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.terms.traversal import leaves

POINTS = 12
SHARE_IF_REFUTED = 0.4
"""Of its time, for the prover."""
_THEOREMS: dict[str, Any] = {}


def _fact(entry: Any) -> Any:
    if not isinstance(entry, Citation):
        return entry
    if entry.claim.id not in _THEOREMS:
        judgement, using = entry.claim.judgement, entry.claim.using
        _THEOREMS[entry.claim.id] = find_proof(judgement, using, use_z3=False).theorem
    return Lemma(entry.claim.id, _THEOREMS[entry.claim.id], entry.replacements)


class DirectJudge(Judge):
    def answers(self, cases: Sequence[Case]) -> list[Answer]:
        return list(map(self._answer, cases))

    def _answer(self, case: Case) -> Answer:
        try:
            statement = typed(*self.spell.statements(case))
            sources = [self.spell.source(entry) for entry in case.using or ()]
        except (TypeError, ValueError):
            return Answer("refused")
        try:
            return self._decided(case, statement, None if case.using is None else list(map(_fact, sources)))
        except Exception as error:
            return Answer("unknown", error=repr(error))

    def _decided(self, case: Case, statement: Typed, facts: list[Any] | None) -> Answer:
        kinds = {standing(case, point): point for point in islice(points(case), POINTS)}
        # Those that should refute nothing go first.
        ordered = sorted(kinds, key=lambda kind: kind == "false")
        values = next(filter(None, (self._rechecked(statement, kinds[kind]) for kind in ordered)), None)
        seconds, theorem = self.seconds * (SHARE_IF_REFUTED if values else 1), None
        if set(kinds) == {"excluded"}:
            theorem = find_contradiction(statement.judgement, facts, seconds=seconds)
        status = "vacuous" if theorem else "proved"
        theorem = theorem or find_proof(statement.judgement, facts, seconds=seconds, use_z3=False).theorem
        if theorem and values:
            return Answer("unknown", error="it is both proved and refuted")
        if theorem:
            return Answer(status, ProofCertificate(theorem, statement.lengths))
        return Answer("refuted", values=values) if values else Answer("unknown")

    def _rechecked(self, statement: Typed, point: Point) -> dict[Any, Any] | None:
        point = point | {"S": [j for j, inside in enumerate(point["S"]) if inside], "sigma": 1, "Z": 0}
        names = {"lambda": "lam", "beta^0": "beta0", "epsilon": "eps"}
        data = {each: point[names.get(each.name, each.name)] for each in leaves(*statement.judgement.terms)}
        with suppress(Undecided):
            if refutation := confirm(statement.judgement, data):
                return Counterexample(refutation, statement.lengths).values
        return None
