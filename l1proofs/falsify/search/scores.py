"""How near a draw comes to refuting a judgement. A score rechecks the draws that seem to do so."""

from __future__ import annotations

import math
from contextlib import suppress

import numpy as np

from l1proofs.falsify.draw.draw import Draw
from l1proofs.falsify.evaluate.laws import sampled
from l1proofs.falsify.search.estimates import can_enclose_means, simulation
from l1proofs.falsify.search.found import Counterexample
from l1proofs.falsify.search.frequencies import small_frequent_violation
from l1proofs.falsify.search.rationals import exact_violation, is_suspect
from l1proofs.language.statements import addends, is_relation
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.recheck.averages import SIMULATION
from l1proofs.trusted.terms.term import Term

TIE = 1e-8
RECHECKS = 12
CLEAR_OF_ESTIMATE = 0.01
NEGLIGIBLE = 0.05
RAREST = 1e-4
"""Failures much rarer than this would take too many draws to show."""
PLAIN = 1.0
"""An excess at which a draw is tested at once."""
EARLY_TESTS = 4


class CounterexampleFound(Exception):
    """It ends the climb."""

    def __init__(self, found: Counterexample) -> None:
        self.found = found


class Closeness:
    """How nearly a draw breaks the goal."""

    def __init__(self, goal: Term) -> None:
        self.goal = goal
        self.addends = [term for side in goal.args for term in addends(side)] if is_relation(goal) else []
        self.rechecks = {True: RECHECKS // 3, False: RECHECKS}

    def __call__(self, draw: Draw) -> float:
        slack = draw.value.slack(self.goal, kindly=True)
        is_tie = abs(slack) <= TIE
        if (slack == 0 or slack < -TIE) and self.rechecks[is_tie] and is_suspect(self.goal, draw.value):
            self.rechecks[is_tie] -= 1
            if found := exact_violation(draw):
                raise CounterexampleFound(found)
        # A tie, such as 0 <= 0, and a failure that is only rounding both lead nowhere.
        if slack <= TIE:
            return -2.0
        # Where two large addends nearly cancel, the room that counts is that beside the small ones.
        sizes = [size for term in self.addends if (size := abs(float(draw.value(term))))]
        least = min(sizes) / sum(sizes) if len(sizes) > 2 else 1.0
        draw.niche.append(least < NEGLIGIBLE)
        return max(-slack * max(1.0, NEGLIGIBLE / least), -1.0 - slack)


class MeanCloseness:
    """How nearly a draw breaks a goal about averages. Only draws that the recheck could settle count."""

    def __init__(self, goal: Term) -> None:
        self.goal, self.rechecks = goal, RECHECKS // 4

    def __call__(self, draw: Draw) -> float:
        draw.value = value = simulation(draw)
        if not can_enclose_means(draw):
            raise Undecided("the recheck could not compute a mean")
        slack = value.slack(self.goal, kindly=True)
        is_estimate = SIMULATION in value.methods
        if slack < -(CLEAR_OF_ESTIMATE if is_estimate else TIE) and self.rechecks:
            self.rechecks -= 1
            if found := exact_violation(draw):
                raise CounterexampleFound(found)
        draw.niche.append(is_estimate)
        return -2.0 if abs(slack) <= TIE else -slack


class Excess:
    """How far a draw's rate of failure, guessed from a few outcomes, exceeds that allowed."""

    def __init__(self, probability: Term, outcomes: int) -> None:
        self.probability, self.outcomes, self.tests = probability, outcomes, EARLY_TESTS

    def _rate(self, draw: Draw) -> float:
        goal, rng = draw.judgement.goal, np.random.default_rng(draw.value.seed)
        gaps, value = [], draw.value
        for _ in range(self.outcomes):
            with suppress(ArithmeticError):
                value = sampled(value, draw.maker.chance, rng)
                if all(map(value.holds, draw.judgement.given)):
                    gaps.append(value.slack(goal) * (value.size(goal) if is_relation(goal) else 1.0))
        if len(gaps) < 2 or not any(gaps):
            raise Undecided("the outcomes say nothing of the rate")
        deviations = float(np.mean(gaps) / (np.std(gaps, ddof=1) + 1e-300))
        # Far out, a Gaussian tail is too flat to climb.
        tail = math.erfc(deviations / math.sqrt(2)) / 2 if deviations < 5 else 1e-6 / deviations
        return tail * len(gaps) / self.outcomes

    def __call__(self, draw: Draw) -> float:
        allowed = max(1 - float(draw.value(self.probability)), RAREST)
        rate = max(self._rate(draw), 1e-300)
        if rate <= allowed:
            return math.log(rate / allowed)
        score = rate * math.log(rate / allowed) - rate + allowed
        if score > PLAIN and self.tests:
            self.tests -= 1
            if found := small_frequent_violation(draw, 64):
                raise CounterexampleFound(found)
        return score
