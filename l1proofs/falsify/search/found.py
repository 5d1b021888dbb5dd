"""A confirmed counterexample, and the forms in which it is shown."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import sympy as sp

from l1proofs.falsify.evaluate.proposals import confirm
from l1proofs.falsify.search.script import script
from l1proofs.language.certificates import CounterexampleCertificate
from l1proofs.language.translation import MODEL_LENGTHS, to_term
from l1proofs.language.typed import Typed
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.recheck.frequency import Frequency
from l1proofs.trusted.recheck.listing import assignments
from l1proofs.trusted.recheck.refutations import Refutation
from l1proofs.trusted.terms.term import Term


def _as_strings(data: Any) -> Any:
    if isinstance(data, list):
        return [_as_strings(entry) for entry in data]
    return as_text(to_term(data)) if isinstance(data, sp.Basic) and not data.is_number else str(data)


@dataclass(frozen=True)
class Counterexample:
    refutation: Refutation
    lengths: tuple[str, ...] = MODEL_LENGTHS

    @property
    def judgement(self) -> Judgement:
        return self.refutation.judgement

    @property
    def seed(self) -> int:
        return self.refutation.seed

    @property
    def sides(self) -> tuple[float, float] | None:
        """The left and right side of the relation that fails, rounded."""
        return self.refutation.sides

    @property
    def frequency(self) -> Frequency | None:
        return self.refutation.frequency

    @property
    def certificate(self) -> CounterexampleCertificate:
        return CounterexampleCertificate(self.refutation, self.lengths)

    @property
    def values(self) -> dict[Any, Any]:
        """Sympy numbers in nested lists. Under a probability, a statistic may be a formula in the noise."""
        return Typed(self.judgement, self.lengths).values(self.refutation.data)

    def lines(self) -> list[str]:
        return self.refutation.lines()

    def python(self) -> str:
        """A script that states the claim, rechecks these values and prints the result."""
        return script(
            self.judgement, self.refutation.data, self.seed, self.frequency.draws if self.frequency else None
        )

    def to_json(self) -> dict[str, Any]:
        """`values` maps names to strings and nested lists of strings. `shown` is for print: it counts from 1."""
        counts = self.frequency and asdict(self.frequency) | {"allowed": float(self.frequency.allowed)}
        return {
            "values": {to_term(key).name: _as_strings(data) for key, data in self.values.items()},
            "shown": [list(each) for each in assignments(self.refutation.data)],
            "left": self.sides and f"{self.sides[0]:.12g}",
            "right": self.sides and f"{self.sides[1]:.12g}",
            "frequency": counts and {key: str(number) for key, number in counts.items()},
            "seed": str(self.seed),
            **({"laws": list(self.refutation.laws)} if self.refutation.laws else {}),
        }


def confirmed(
    judgement: Judgement,
    data: Mapping[Term, Any],
    seed: int = 0,
    draws: int | None = None,
    is_suspect: Callable[[dict[Term, Any]], bool] | None = None,
) -> Counterexample | None:
    """None if the exact recheck finds that the data do not refute the judgement. May raise Undecided."""
    refutation = confirm(judgement, data, seed, draws, is_suspect)
    return None if refutation is None else Counterexample(refutation)
