"""Limits on a search: counts keep it deterministic, and its own thread's CPU time is the backstop."""

from __future__ import annotations

import math
import time
from contextlib import AbstractContextManager

from l1proofs.trusted.limits import metered


class OutOfTime(Exception):
    """The search has used up its CPU time."""


class Budget:
    def __init__(self, seconds: float) -> None:
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
            raise ValueError(f"seconds must be a positive number, not {seconds!r}")
        self._deadline = time.thread_time() + seconds

    def remaining(self) -> float:
        """Raises OutOfTime if nothing remains."""
        left = self._deadline - time.thread_time()
        if left <= 0:
            raise OutOfTime
        return left

    def normalising(self) -> AbstractContextManager[None]:
        """Inside, a huge power stops on time, or at the kernel's limit on work."""
        return metered(pulse=self.remaining)
