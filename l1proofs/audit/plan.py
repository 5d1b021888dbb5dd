"""What each claim cites, and an order in which claims can be checked."""

from __future__ import annotations

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from l1proofs.audit.declarations import Citation, Declaration, PrintedStep
from l1proofs.audit.loading import DerivationError, bundled_near, nearest
from l1proofs.prover.facts.sources import AxiomUse
from l1proofs.trusted.theories.table import AXIOMS


class CitationOrder:
    def __init__(self, claims: Sequence[Declaration], neighbours: Sequence[Declaration] = ()) -> None:
        """`neighbours` can be cited by id, but are checked only if they are."""
        self._by_id = {claim.id: claim for claim in (*neighbours, *claims)}
        self.cited: dict[Declaration, list[Declaration]] = {}
        pending = list(reversed(claims))
        while pending:
            claim = pending.pop()
            if claim not in self.cited:
                entries = [*(claim.using or []), *(e for step in claim.printed_proof for e in step.using)]
                resolved = [self.resolve(entry, claim) for entry in entries]
                self.cited[claim] = list(dict.fromkeys(e.claim for e in resolved if isinstance(e, Citation)))
                pending += self.cited[claim]
                _require_earlier_steps(claim)

    def resolve(self, entry: Any, owner: Declaration) -> str | AxiomUse | Citation | PrintedStep:
        if isinstance(entry, Declaration):
            return Citation(entry, {})
        if isinstance(entry, AxiomUse | Citation | PrintedStep):
            return entry
        if not isinstance(entry, str):
            raise DerivationError(
                f"{owner.location}: `using` takes claims and names of facts, not {entry!r};"
                " a hypothesis belongs in `given`"
            )
        if entry in AXIOMS:
            return entry
        known = self._by_id if entry in self._by_id else {c.id: c for c in bundled_near(entry)} | self._by_id
        if entry not in known:
            close = nearest(entry, [*AXIOMS, *known])
            raise DerivationError(
                f"{owner.location}: {entry!r} is neither a fact nor a claim; nearest: {close}"
            )
        return Citation(known[entry], {})

    def waves(self) -> list[list[Declaration]]:
        """Groups that cite only earlier groups. What nothing cites goes last, to keep the workers busy."""
        sorter = TopologicalSorter(self.cited)
        try:
            sorter.prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            shown = " → ".join(claim.id for claim in cycle)
            raise DerivationError(
                f"{cycle[0].location}: claims cite each other in a cycle: {shown}"
            ) from None
        needed = {lemma for lemmas in self.cited.values() for lemma in lemmas}
        waves = []
        while ready := sorter.get_ready():
            waves.append([claim for claim in ready if claim in needed])
            sorter.done(*ready)
        return [wave for wave in (*waves, [claim for claim in self.cited if claim not in needed]) if wave]


def _require_earlier_steps(claim: Declaration) -> None:
    """A printed step is taken on trust by the steps after it, and by nothing else."""
    citers = [(claim.using or [], 0), *((step.using, i) for i, step in enumerate(claim.printed_proof))]
    for entries, position in citers:
        for entry in entries:
            if isinstance(entry, PrintedStep) and entry not in claim.printed_proof[:position]:
                raise DerivationError(
                    f"{claim.location}: only later printed steps can cite the printed step {entry.label!r}"
                )
