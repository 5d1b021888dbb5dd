"""Shrinking a draw to a small one with simple numbers, by taking simpler choices one at a time."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np

from l1proofs.falsify.draw.draw import Draw

PASSES = 3
OPTIONS_TRIED = 4
REFILLS = 2
SECONDS = 4.0
"""A backstop in CPU time, for draws that each need a slow solve."""


def _simpler(draw: Draw, name: Hashable) -> Iterator[tuple[Any, int | None]]:
    """A share, and a seed for any choices that it brings up."""
    if name in draw.nudges:
        yield None, None
    elif name in draw.weights:
        earlier = draw.alternatives(name)[0]
        for share in dict.fromkeys(earlier[:OPTIONS_TRIED] + earlier[-1:]):
            yield share, None
        if earlier:
            yield from ((earlier[0], seed) for seed in range(REFILLS))
    elif draw.made[name]:
        yield 0.0, None
        if name in draw.continuous:
            yield draw.made[name] / 2, None


def _count(data: Any) -> int:
    """A norm's groups may differ in length."""
    return sum(map(_count, data)) if isinstance(data, list | tuple) else np.size(data)


def entry_count(draw: Draw) -> int:
    return _count(list(draw.value.data.values()))


def shrunk(draw: Draw, is_kept: Callable[[Draw], bool], budget: int = 250) -> Draw:
    """The simplest draw found in `budget` tries for which `is_kept` is still true."""
    deadline = time.thread_time() + SECONDS
    for _ in range(PASSES):
        start = draw
        for name in list(draw.made):
            for share, seed in _simpler(draw, name) if name in draw.made else ():
                if (budget := budget - 1) < 0 or time.thread_time() > deadline:
                    return draw
                try:
                    other = draw.maker.draw(seed, draw.made | {name: share})
                    if entry_count(other) <= entry_count(draw) and is_kept(other):
                        draw = other
                        break
                except ArithmeticError:
                    continue
                if seed is not None and other.made.keys() <= draw.made.keys():
                    break  # nothing new was chosen, so another seed gives the same
        if draw is start:
            break
    return draw
