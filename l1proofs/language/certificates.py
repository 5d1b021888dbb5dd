"""Checked certificates as users hold them. Sympy is imported only when a statement is asked for."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.terms.term import Term

if TYPE_CHECKING:
    from l1proofs.trusted.recheck.refutations import Refutation


class _Certificate:
    def __init__(self, checked: Theorem | Refutation, lengths: Sequence[str]) -> None:
        self.checked, self.judgement, self._lengths = checked, checked.judgement, tuple(lengths)

    def _sympy(self, term: Term) -> Any:
        from l1proofs.language.translation import to_sympy

        return to_sympy(term, self._lengths)

    @property
    def given(self) -> list[Any]:
        return [self._sympy(hypothesis) for hypothesis in self.judgement.given]

    @property
    def probability(self) -> Any:
        return None if self.judgement.probability is None else self._sympy(self.judgement.probability)

    def to_json(self) -> str:
        """`lengths` tells a model's n from a user's, for sympy's sake. The checkers do not read it."""
        return json.dumps(self.checked.document() | {"lengths": self._lengths})


class ProofCertificate(_Certificate):
    """A statement that the kernel accepted, with all that it rests on."""

    verdict = "proved"

    def __init__(self, theorem: Theorem, lengths: Sequence[str]) -> None:
        super().__init__(theorem, lengths)
        self.theorem, self.axioms, self.assumptions = theorem, theorem.axioms, theorem.assumptions

    @property
    def goal(self) -> Any:
        return self._sympy(self.judgement.goal)


class CounterexampleCertificate(_Certificate):
    """A statement that the recheck refuted. It has no `goal`, so that no program takes it for a proof."""

    verdict = "refuted"

    @property
    def refuted_goal(self) -> Any:
        return self._sympy(self.judgement.goal)
