"""The result of a simulation study."""

from dataclasses import dataclass, fields
from typing import Any

from l1proofs.data.plain import plain

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Study:
    """Each row is one setting. What was simulated is a `Mean`, and the rest a plain value."""

    study: str
    draws: int
    seed: int
    settings: dict[str, Any]
    rows: list[dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        """What `l1proofs simulate --json` prints."""
        return plain({"version": FORMAT_VERSION, **{f.name: getattr(self, f.name) for f in fields(self)}})
