"""Looking for a fixed instance that fails more often than a probability allows."""

from __future__ import annotations

import math
from contextlib import suppress

import numpy as np

from l1proofs.falsify.draw.draw import Draw
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.evaluate.laws import sampled
from l1proofs.falsify.search.found import Counterexample, confirmed
from l1proofs.falsify.search.rationals import Data, candidates
from l1proofs.falsify.search.shrinking import entry_count, shrunk
from l1proofs.falsify.search.simple_numbers import fails
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.recheck.outcomes import has_law
from l1proofs.trusted.terms.term import ONE
from l1proofs.trusted.terms.traversal import leaves

FIRST_BATCH = 8
PERSUASIVE = 7.0
"""The log-likelihood ratio at which a pilot run is worth a confirming one."""
NEEDED = 55.0
"""The ratio that the confirming run is sized for. Level 1e-9 needs about 19; the rest allows for luck."""
PLAIN_DRAWS = 32
MAX_FAILURES = 3000
MAX_EXACT_ENTRIES = 100_000
"""Each failure is confirmed exactly, at a cost that grows with the numbers in the instance."""


def divergence(rate: float, allowed: float) -> float:
    """Of a rate of failure from the allowed one, per draw; 0 unless it is higher."""
    if rate <= allowed:
        return 0.0
    return rate * math.log(rate / allowed) + (1 - rate) * math.log((1 - rate) / (1 - allowed))


class Pilot:
    """Draws in floats from one fixed instance. They decide whether to confirm, and with how many draws."""

    def __init__(self, judgement: Judgement, value: FloatInstance, seed: int) -> None:
        self.judgement, self.value, self.draws, self.failures = judgement, value, 0, 0
        self.chance = list(filter(has_law, leaves(*judgement.terms)))
        self.allowed = max(1 - float(value(judgement.probability or ONE)), 1e-300)
        self.rng = np.random.default_rng([seed, 2**40])

    def run(self, draws: int) -> None:
        with np.errstate(all="ignore"):
            for _ in range(draws):
                self.draws += 1
                with suppress(ArithmeticError):
                    self.value = sampled(self.value, self.chance, self.rng)  # φ, say, is kept for the next
                    self.failures += fails(self.judgement, self.value)

    @property
    def divergence(self) -> float:
        return divergence(self.failures / (self.draws + 0.5), self.allowed)

    def persuades(self, budget: int) -> bool:
        """Doubles the draws while the rate stays too high."""
        self.run(FIRST_BATCH if not self.draws else 0)
        while 0 < self.divergence * self.draws < PERSUASIVE and 2 * self.draws <= budget:
            self.run(self.draws)
        return self.divergence * self.draws >= PERSUASIVE


def too_frequent(judgement: Judgement, data: Data, seed: int, draws: int) -> Counterexample | None:
    """The exact test on `draws` fresh draws, with floats picking out those to confirm."""
    value = FloatInstance(data, seed)

    def is_suspect(outcome: Data) -> bool:
        nonlocal value
        value = value.changed(outcome)
        return fails(judgement, value)

    with suppress(ArithmeticError), np.errstate(all="ignore"):
        return confirmed(judgement, data, seed, draws, is_suspect)
    return None


def frequent_violation(
    draw: Draw, budget: int, hint: int = 0, max_entries: float = math.inf
) -> Counterexample | None:
    """Rounds a draw's fixed leaves and tests them. `hint` is a number of draws likely to show a failure."""
    judgement, seed = draw.judgement, draw.value.seed
    for data in candidates(draw, (0.1, 3e-3, 1e-7)):
        try:
            pilot = Pilot(judgement, FloatInstance(data, seed), seed + 1)
        except ArithmeticError:
            continue
        pilot.run(max(FIRST_BATCH, min(hint, budget)))
        if pilot.persuades(budget):
            draws = math.ceil(NEEDED / pilot.divergence)
            affordable = min(MAX_FAILURES, max_entries / entry_count(draw))
            is_affordable = draws <= 8 * budget and draws * pilot.failures / pilot.draws <= affordable
            if is_affordable and (found := too_frequent(judgement, data, seed, draws)):
                return found
    return None


def small_frequent_violation(draw: Draw, budget: int, hint: int = 0) -> Counterexample | None:
    """As `frequent_violation`, but a draw that fails plainly is shrunk first."""

    def fails_plainly(other: Draw) -> bool:
        return Pilot(other.judgement, other.value, 0).persuades(PLAIN_DRAWS)

    small = shrunk(draw, fails_plainly, budget=80) if fails_plainly(draw) else draw
    found = frequent_violation(small, max(budget, 4 * PLAIN_DRAWS), hint, MAX_EXACT_ENTRIES)
    return found or (None if small is draw else frequent_violation(draw, budget, hint, MAX_EXACT_ENTRIES))
