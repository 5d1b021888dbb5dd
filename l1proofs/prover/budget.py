"""Limits on a search: counts keep it deterministic, and its own thread's CPU time is the backstop."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import Context, ContextVar
from dataclasses import dataclass

from l1proofs.trusted.limits import metered


class OutOfTime(Exception):
    """The search has used up its CPU time."""


@dataclass
class _Interlude:
    """Other work, which runs once in the middle of a search and is charged to none of its budgets."""

    task: Callable[[], object]
    due: float
    seconds: float = 0.0


_INTERLUDE: ContextVar[_Interlude | None] = ContextVar("interlude", default=None)


@contextmanager
def interlude(task: Callable[[], object], after: float) -> Iterator[None]:
    """A search that starts inside pauses for the task after so many seconds. An error of the task ends it."""
    token = _INTERLUDE.set(_Interlude(task, time.thread_time() + after))
    try:
        yield
    finally:
        _INTERLUDE.reset(token)


def _clock() -> float:
    now, pause = time.thread_time(), _INTERLUDE.get()
    if pause is None:
        return now
    if now >= pause.due:
        pause.due = math.inf
        Context().run(pause.task)  # outside the search's meter of work
        pause.seconds = time.thread_time() - now
        return now
    return now - pause.seconds


class Budget:
    def __init__(self, seconds: float) -> None:
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
            raise ValueError(f"seconds must be a positive number, not {seconds!r}")
        self._deadline = _clock() + seconds

    def remaining(self) -> float:
        """Raises OutOfTime if nothing remains."""
        left = self._deadline - _clock()
        if left <= 0:
            raise OutOfTime
        return left

    def normalising(self) -> AbstractContextManager[None]:
        """Inside, a huge power stops on time, or at the kernel's limit on work."""
        return metered(pulse=self.remaining)
