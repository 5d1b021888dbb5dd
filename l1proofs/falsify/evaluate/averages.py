"""Averages in floats: the exact formulas on many outcomes at once, and Monte Carlo where none applies."""

from __future__ import annotations

import math
from fractions import Fraction
from statistics import NormalDist
from typing import Any

import numpy as np

from l1proofs.falsify.evaluate.batch import can_batch, in_one_pass
from l1proofs.falsify.evaluate.intervals import ends
from l1proofs.falsify.evaluate.laws import samples
from l1proofs.falsify.evaluate.rules import RuledInstance
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.recheck.averages import SIMULATION, Averager, Outcomes
from l1proofs.trusted.recheck.outcomes import sources
from l1proofs.trusted.terms.term import Term

ONE_BY_ONE_SHARE = 10
MAX_SHARE_OF_VARIANCE = 1 / 2


class SamplingInstance(RuledInstance):
    draws = 1000
    level = 1e-3
    """The chance that the truth lies beyond one end of an estimate's enclosure."""

    def average(self, term: Term) -> Any:
        return _FloatAverager(self).average(term)


class _FloatAverager(Averager):
    value: SamplingInstance

    def products(self, first: Any, second: Any) -> Any:
        return np.outer(first, second).ravel()

    def combined(self, entries: Outcomes) -> Outcomes:
        places = np.indices([len(each) for each in entries.values()])
        return {leaf: np.array(entries[leaf])[at.ravel()] for leaf, at in zip(entries, places, strict=True)}

    def numbers(self, term: Term, outcomes: Outcomes) -> Any:
        results = in_one_pass(term, outcomes, self.value)
        return np.array(super().numbers(term, outcomes)) if results is None else results

    def truths(self, event: Term, outcomes: Outcomes) -> tuple[Any, Any]:
        results = in_one_pass(event, outcomes, self.value)
        return super().truths(event, outcomes) if results is None else (results, results)

    def normal_below(self, point: Any) -> Any:
        low, high = (math.erfc(-end / math.sqrt(2)) / 2 for end in ends(point))
        if low == 0:
            raise Undecided("underflow")
        return self.value.enclosure(low, high)

    def _sample(self, average: Term) -> tuple[Outcomes, int]:
        """Each average has a stream of its own."""
        (term,), value = average.args, self.value
        rng = np.random.default_rng([value.seed, int(average.key[:8], 16)])
        count = value.draws if can_batch(term) else value.draws // ONE_BY_ONE_SHARE
        return {leaf: samples(leaf, count, value, rng) for leaf in sources(term)}, count

    def sampled_hits(self, chance: Term) -> tuple[int, int, int, Fraction]:
        outcomes, count = self._sample(chance)
        sure, possible = self.truths(chance.event, outcomes)
        return int(np.sum(sure)), int(np.sum(possible)), count, Fraction(self.value.level)

    def enclosed_mean(self, mean: Term) -> Any:
        self.value.methods.add(SIMULATION)
        outcomes, count = self._sample(mean)
        results = self.numbers(mean.x, outcomes)
        if results.dtype == object:
            raise Undecided(f"{mean.x} is only enclosed")
        centre = results.mean()
        squares = (results - centre) ** 2
        if not squares.max() <= MAX_SHARE_OF_VARIANCE * squares.sum():
            raise Undecided(f"one draw outweighs all others, so {mean} may not exist")
        margin = -NormalDist().inv_cdf(self.value.level) * math.sqrt(squares.sum()) / count
        return self.value.enclosure(centre - margin, centre + margin)
