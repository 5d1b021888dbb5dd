"""The work that one claim needs, in a form that can travel to another process."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from l1proofs.trusted.kernel.judgements import Judgement


@dataclass
class Sources:
    """A `using` list, after the claims in it have been checked."""

    facts: list[Any] | None
    """Names of facts, instances of axioms and lemmas; None for the model's standard facts."""
    unusable: dict[str, str] = field(default_factory=dict)
    """The verdict of each cited claim that contributes nothing."""
    earlier_steps: list[int] = field(default_factory=list)


@dataclass
class StepJob:
    label: str
    judgement: Judgement
    note: str
    sources: Sources


@dataclass
class Job:
    id: str
    judgement: Judgement
    sources: Sources
    printed: list[StepJob]
    witness: Mapping[Any, Any] | None
    is_cited: bool
    is_assumed: bool
    trials: int
    effort: float
    seed: int
