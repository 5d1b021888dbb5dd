"""Counterexamples that need size: a small extreme instance is copied until the claim fails."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from l1proofs.falsify.draw.draw import Draw, InstanceMaker
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.search.found import Counterexample
from l1proofs.falsify.search.rationals import Data, candidates, confirmed_nearby, is_suspect
from l1proofs.trusted.terms.signatures import MATRIX, SCALAR, SET, VECTOR
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.theories.matrices import Design
from l1proofs.trusted.theories.vectors import Coordinate

MAX_ENTRIES, MAX_LENGTH = 45_000, 12_000
"""What the recheck can take within its limit on work."""
SEEDS, PURSUED, STEPS = 6, 4, 5
SMALL_LENGTH = 4
FIRST_ROOT = 2
REPAIR_SEEDS = 3


@dataclass(frozen=True)
class Way:
    """Which lengths grow: those of a design's rows, of its columns, or both, in orthogonal blocks.

    A vector or a set is repeated if its kind of length is in `repeated`, and is otherwise padded with zeros.
    """

    grows: tuple[str, ...]
    repeated: tuple[str, ...]


ROWS, COLUMNS = ("rows",), ("columns",)
WAYS = (
    Way(ROWS + COLUMNS, ROWS + COLUMNS),  # s and p grow together
    Way(COLUMNS, ()),  # equal columns, which may share a coefficient
    Way(COLUMNS, COLUMNS),
    Way(ROWS, ROWS),
    Way(ROWS + COLUMNS, ROWS),  # s stays, and each block has the noise
    Way(ROWS + COLUMNS, ()),  # only the first block has anything
)


class Seeds:
    """The best small draw of each size that a climb has met."""

    def __init__(self, maker: InstanceMaker) -> None:
        self.lengths = list(dict.fromkeys(length for leaf in maker.leaves for length in leaf.shape))
        self.best: dict[tuple[int, ...], tuple[float, Draw]] = {}

    def offer(self, draw: Draw, score: float) -> None:
        sizes = tuple(map(draw.value.whole, self.lengths))
        if 0 < max(sizes, default=0) <= SMALL_LENGTH and score > self.best.get(sizes, (-math.inf,))[0]:
            self.best[sizes] = score, draw

    def chosen(self) -> list[Draw]:
        """The smallest, which can grow furthest, and the closest."""
        smallest = sorted(self.best, key=math.prod)[: SEEDS // 2]
        closest = sorted(self.best, key=lambda sizes: (-round(self.best[sizes][0], 3), math.prod(sizes)))
        return [self.best[sizes][1] for sizes in list(dict.fromkeys(smallest + closest))[:SEEDS]]


def _ratio(goal: Term, value: FloatInstance) -> float:
    """For an inequality between positive numbers, the smaller side over the larger."""
    slack = value.slack(goal, kindly=True)
    return (1 - slack) / max(1 + slack, 1e-12)


class _Growth:
    """One exact instance, copied root² times, so that the blocks of a design are scaled by a whole number."""

    def __init__(self, draw: Draw, data: Data, way: Way) -> None:
        self.draw, self.data, self.way = draw, data, way
        self.value = FloatInstance(data, draw.value.seed)
        self.arrays = [leaf for leaf in data if leaf.sort != SCALAR]
        rows = {leaf.n for leaf in self.arrays if leaf.sort == MATRIX}
        self.kinds = {n: "rows" if n in rows else "columns" for leaf in self.arrays for n in leaf.shape}
        self.growing = [length for length, kind in self.kinds.items() if kind in way.grows]

    def entries(self, root: int) -> float:
        sizes = {n: self.value.whole(n) * (root**2 if n in self.growing else 1) for n in self.kinds}
        entries = max(math.prod(sizes[n] for n in leaf.shape) for leaf in self.arrays)
        return entries if max(sizes.values()) <= MAX_LENGTH else math.inf

    def _copied(self, leaf: Term, root: int) -> Any:
        data, copies, is_blocks = self.data[leaf], root**2, len(self.way.grows) == 2
        if leaf.sort == MATRIX:
            down, across = (copies if length in self.growing else 1 for length in leaf.shape)
            if not is_blocks:
                return [row * across for row in data] * down
            zeros, block = [0] * len(data[0]), [[root * x for x in row] for row in data]
            return [zeros * i + row + zeros * (copies - 1 - i) for i in range(copies) for row in block]
        if leaf.length not in self.growing:
            return data
        length, kind = self.value.whole(leaf.length), self.kinds[leaf.length]
        repeats = copies if kind in self.way.repeated and leaf.op is not Coordinate else 1
        if leaf.sort == SET:
            return [i * length + j for i in range(repeats) for j in data]
        factor = root if is_blocks and kind == "rows" else 1  # which keeps Xᵀv/n as it was
        return [factor * x for x in data] * repeats + [0] * (length * (copies - repeats))

    def at(self, root: int) -> Draw:
        """Its scalars are moved where a hypothesis depends on the size. May raise ArithmeticError."""
        fixed = {leaf: self._copied(leaf, root) for leaf in self.arrays}
        fixed |= {n: self.value.whole(n) * (root**2 if n in self.growing else 1) for n in self.kinds}
        maker = InstanceMaker(self.draw.judgement, self.draw.maker.rules, fixed)
        start = FloatInstance(self.data | fixed)  # at seed 0, equal columns share equally
        for leaf in self.arrays:
            start(leaf)
        for seed in range(REPAIR_SEEDS):
            draw = Draw(maker, seed, {"is extreme": 0.99})
            draw.value = start
            with suppress(ArithmeticError):
                draw.repair()
                return draw
        raise ArithmeticError("the copies do not meet the hypotheses")


def _growths(draw: Draw) -> Iterator[_Growth]:
    goal, leaves = draw.judgement.goal, draw.maker.leaves
    if any(leaf.op is not Design and leaf.sort not in (SCALAR, VECTOR, SET) for leaf in leaves):
        return
    wanted = 0.9 * _ratio(goal, draw.value)
    for data in candidates(draw, (0.1, 3e-3, 1e-5)):
        if _ratio(goal, FloatInstance(data, draw.value.seed)) >= wanted:
            ways = WAYS if draw.find(Design) else [way for way in WAYS if way.grows == COLUMNS]
            yield from (_Growth(draw, data, way) for way in ways)
            return


def _next_root(before: tuple[int, float], now: tuple[int, float]) -> int | None:
    """Where a power law through two roots and their ratios passes 1, if the ratio is rising."""
    if now[1] >= 1:
        return now[0] + 1
    if not now[1] > 1.02 * before[1] > 0:
        return None
    power = math.log(now[1] / before[1]) / math.log(now[0] / before[0])
    return math.floor(now[0] * math.exp(min(-math.log(now[1]) / power, 10)) + 1e-6) + 1


def _pursued(growth: _Growth, last: tuple[int, float], root: int, deadline: float) -> Counterexample | None:
    goal = growth.draw.judgement.goal
    for _ in range(STEPS):
        while growth.entries(root) > MAX_ENTRIES:
            root -= 1 + root // 200
        if root < last[0] or time.thread_time() > deadline:
            break
        draw = growth.at(root)
        if is_suspect(goal, draw.value) and (found := confirmed_nearby(draw)):
            return found
        now = root, _ratio(goal, draw.value)
        if root == last[0] or (further := _next_root(last, now)) is None:
            break
        last, root = now, further
    return None


def by_copying(seeds: Seeds, deadline: float) -> Counterexample | None:
    """Tries four copies of each seed in each way, and follows those that promise to fail soonest."""
    promising = []
    with np.errstate(all="ignore"):
        for draw in seeds.chosen():
            goal, growths = draw.judgement.goal, []
            with suppress(ArithmeticError):
                growths = list(_growths(draw))
            for growth in growths:
                if time.thread_time() > deadline:
                    break
                with suppress(ArithmeticError):
                    first = FIRST_ROOT, _ratio(goal, growth.at(FIRST_ROOT).value)
                    root = FIRST_ROOT if first[1] > 1 else _next_root((1, _ratio(goal, growth.value)), first)
                    if root and growth.entries(max(root // 2, 1)) <= MAX_ENTRIES:
                        promising.append((growth.entries(root), growth, first, root))
        for _, growth, first, root in sorted(promising, key=lambda each: each[0])[:PURSUED]:
            with suppress(ArithmeticError):
                if found := _pursued(growth, first, root, deadline + 1):
                    return found
    return None
