"""The random choices behind an instance, kept by name so that a search can change one and keep the rest."""

from __future__ import annotations

import math
import random
from collections.abc import Hashable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np


class Choices:
    """Each choice is a share in [0, 1), where 0 stands for the simplest option."""

    def __init__(self, seed: int | None, preset: Mapping[Hashable, Any] | None = None) -> None:
        """With no seed, whatever is not preset is simplest."""
        self._random = None if seed is None else random.Random(seed)
        self._preset = preset or {}
        self.made: dict[Hashable, Any] = {}
        """As a preset, these give the same instance again."""
        self.continuous: dict[Hashable, None] = {}
        self.weights: dict[Hashable, Sequence[float]] = {}
        self.nudges: dict[Hashable, tuple[int, ...]] = {}

    def _share(self, name: Hashable) -> float:
        share = self._preset.get(name) if self._preset else None
        if share is None:
            share = self._random.random() if self._random else 0.0
        return self.made.setdefault(name, share)

    def choice(self, name: Hashable, options: Sequence[Any], weights: Sequence[float] | None = None) -> Any:
        """List the simplest option first."""
        weights = self.weights[name] = weights or [1] * len(options)
        left = self._share(name) * sum(weights)
        for position, weight in enumerate(weights):
            left -= weight
            if left < 0:
                return options[position]
        return options[-1]

    def alternatives(self, name: Hashable) -> tuple[list[float], list[float]]:
        """A share for each option before the one that was chosen, and for each after it."""
        weights = [weight / sum(self.weights[name]) for weight in self.weights[name] if weight]
        spans = [(end - weight, end) for weight, end in zip(weights, accumulate(weights), strict=True)]
        return (
            [(start + end) / 2 for start, end in spans if end <= self.made[name]],
            [(start + end) / 2 for start, end in spans if start > self.made[name]],
        )

    def uniform(self, name: Hashable, low: float = 0.0, high: float = 1.0) -> float:
        self.continuous[name] = None
        return low + (high - low) * self._share(name)

    def log_uniform(self, name: Hashable, low: float, high: float) -> float:
        return math.exp(self.uniform(name, math.log(low), math.log(high)))

    def nudge(self, name: Hashable, shape: tuple[int, ...]) -> Any:
        """0, unless an optimiser has set an array of this shape, which the rule adds to entries of size 1."""
        name = (name, "nudge")
        self.nudges[name] = shape
        offsets = self._preset.get(name) if self._preset else None
        if offsets is None or np.shape(offsets) != shape:
            return 0.0
        return self.made.setdefault(name, offsets)

    def seed_for(self, name: Hashable) -> int:
        return int(self._share(name) * 2**32)

    def rng(self, name: Hashable) -> np.random.Generator:
        return np.random.default_rng(self.seed_for(name))
