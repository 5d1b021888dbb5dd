"""Maximising a score over the instances of a claim: random draws, changes of single choices, then scipy."""

from __future__ import annotations

import math
import random
import time
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from l1proofs.falsify.draw.draw import Draw, InstanceMaker

ROUND = 600
"""Evaluations in one round, of which these shares go to random draws and to scipy."""
RANDOM_SHARE, POLISH_SHARE = 0.3, 0.15
PROGRESS = 1e-4
PATIENCE = 15
MAX_COORDINATES = 40
Scored = tuple[float, Draw]


class _Spent(Exception):
    """The evaluations or the seconds have run out."""


class Climb:
    """`score` may raise ArithmeticError where it has no value. Any other error ends the search."""

    def __init__(
        self,
        maker: InstanceMaker,
        score: Callable[[Draw], float],
        evaluations: int,
        deadline: float,
        seed: int,
        random_share: float = RANDOM_SHARE,
    ) -> None:
        self.maker, self.score, self.left, self.deadline = maker, score, evaluations, deadline
        self.random_share = random_share
        self.random = random.Random(f"climb {seed}")
        self.best: dict[Hashable, Scored] = {}
        self.failures: Counter[Hashable] = Counter()

    def run(self) -> list[Scored]:
        """The best draw of each niche, best first."""
        with suppress(_Spent), np.errstate(all="ignore"):
            while self.left > 0:
                self._round(ROUND if self.left >= 1.5 * ROUND else self.left)
        return sorted(self.best.values(), key=lambda scored: -scored[0])

    def _evaluate(self, seed: int | None, preset: Mapping[Hashable, Any] | None = None) -> float | None:
        if self.left <= 0 or time.thread_time() > self.deadline:
            raise _Spent
        self.left -= 1
        try:
            draw = self.maker.draw(seed, preset)
            score = self.score(draw)
        except ArithmeticError:
            return None
        if not math.isfinite(score):
            return None
        niche = tuple(draw.niche)
        record = self.best[niche][0] if niche in self.best else -math.inf
        if score > record + PROGRESS * abs(score):
            self.failures[niche] //= 4
        if score >= record - 1e-9 * abs(score):  # drifting along a plateau finds ways off it
            self.best[niche] = score, draw
        return score

    def _parent(self) -> Draw:
        """One of the best niches, passing over those that have long stopped improving."""
        ranked = sorted(self.best, key=lambda niche: -self.best[niche][0])
        weights, rank, above = [], 0, math.inf
        for niche in ranked:
            score = self.best[niche][0]
            rank, above = rank + (score < above - PROGRESS * abs(score)), score  # a plateau has one rank
            weights.append(1 / (rank * (1 + self.failures[niche] / PATIENCE)) ** 2)
        (niche,) = self.random.choices(ranked, weights)
        self.failures[niche] += 1
        return self.best[niche][1]

    def _round(self, evaluations: int) -> None:
        drawn = math.ceil(evaluations * self.random_share)
        polish = int(evaluations * POLISH_SHARE) if evaluations >= ROUND / 2 else 0
        for step in range(evaluations - polish):
            preset: dict[Hashable, Any] = {}
            if step >= drawn and self.best:
                parent = self._parent()
                preset |= parent.made
                for _ in range(self.random.choice((1, 1, 2, 3))):
                    preset |= self._mutation(parent)
            self._evaluate(self.random.getrandbits(60), preset)
        if polish and self.best:
            self._polish(self._parent(), polish)

    def _mutation(self, draw: Draw) -> dict[Hashable, Any]:
        kind = self.random.random()
        reach = 10 ** self.random.uniform(-2.2, -0.3)
        if kind < 0.35 and draw.continuous:
            name = self.random.choice(list(draw.continuous))
            return {name: min(max(draw.made[name] + self.random.gauss(0, reach), 0.0), 1 - 1e-12)}
        if kind < 0.45 and draw.nudges:
            name = self.random.choice(list(draw.nudges))
            rng = np.random.default_rng(self.random.getrandbits(60))
            return {name: draw.made.get(name, 0.0) + rng.normal(0, 2 * reach, draw.nudges[name])}
        name = self.random.choice(list(draw.made))
        if name in draw.nudges:
            return {name: None}
        others = sum(draw.alternatives(name), []) if name in draw.weights else []
        return {name: self.random.choice(others) if others else self.random.random()}

    def _polish(self, draw: Draw, evaluations: int) -> None:
        """Nelder–Mead over continuous choices and entries. Each point is moved to meet the hypotheses."""
        from scipy.optimize import minimize

        shapes: dict[Hashable, tuple[int, ...]] = dict.fromkeys(draw.continuous, ())
        for name, shape in sorted(draw.nudges.items(), key=lambda item: math.prod(item[1])):
            if sum(map(math.prod, shapes.values())) + math.prod(shape) <= MAX_COORDINATES:
                shapes[name] = shape
        if not shapes:
            return
        cuts = np.cumsum([math.prod(shape) for shape in shapes.values()])

        def loss(offsets: np.ndarray) -> float:
            preset = dict(draw.made)
            for (name, shape), offset in zip(shapes.items(), np.split(offsets, cuts[:-1]), strict=True):
                moved = draw.made.get(name, 0.0) + offset.reshape(shape)
                preset[name] = moved if name in draw.nudges else min(max(float(moved), 0.0), 1 - 1e-12)
            score = self._evaluate(None, preset)
            return 1e9 if score is None else -score

        simplex = np.eye(cuts[-1] + 1, cuts[-1], k=-1) * self.random.choice((0.2, 0.05, -0.05, -0.2))
        options = {"maxfev": evaluations, "initial_simplex": simplex, "adaptive": cuts[-1] > 2}
        minimize(loss, simplex[0], method="Nelder-Mead", options=options | {"xatol": 1e-9, "fatol": 1e-12})
