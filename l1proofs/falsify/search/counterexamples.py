"""Searching for a counterexample, or for the largest value of a ratio, with no hint but the claim."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

import numpy as np

from l1proofs.falsify.draw import focused
from l1proofs.falsify.draw.draw import Draw, DrawRules, InstanceMaker, Operators
from l1proofs.falsify.draw.table import RULES
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.evaluate.intervals import ends
from l1proofs.falsify.evaluate.proposals import exact_instance
from l1proofs.falsify.search.climbing import Climb
from l1proofs.falsify.search.estimates import pointwise, simulation
from l1proofs.falsify.search.found import Counterexample, confirmed
from l1proofs.falsify.search.frequencies import (
    MAX_FAILURES,
    NEEDED,
    Pilot,
    divergence,
    small_frequent_violation,
    too_frequent,
)
from l1proofs.falsify.search.growing import Seeds, by_copying
from l1proofs.falsify.search.rationals import candidates
from l1proofs.falsify.search.scores import Closeness, CounterexampleFound, Excess, MeanCloseness
from l1proofs.falsify.search.shrinking import shrunk
from l1proofs.falsify.search.simple_numbers import is_about_scalars, on_a_grid
from l1proofs.trusted.errors import Unsupported
from l1proofs.trusted.exact.numbers import rational_ends
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.recheck.outcomes import has_law, tied_statistic
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import averages, find
from l1proofs.trusted.theories.chance import Limit, Noise
from l1proofs.trusted.theories.design import ON_CONES
from l1proofs.trusted.theories.estimators import ESTIMATORS
from l1proofs.trusted.theories.matrices import Design

EVALUATIONS = 2400
"""At an effort of 1. Claims on scalars alone, which are cheap, get four times as many."""
AVERAGE_SHARE = 1 / 16
"""Of the evaluations, where each computes an average."""
FOCUSES: list[tuple[Operators, DrawRules, float]] = [
    (ESTIMATORS, focused.EVENTFUL_PATH, 1 / 5),
    (ON_CONES, focused.COLLAPSING, 1 / 40),
]
"""For claims that mention these operators: special instances, and their share of the work."""
SECONDS, RATIO_SECONDS = 4.5, 30.0
"""They grow with the effort."""
LAST_SHARE = 0.15
"""Of those seconds, and on top of them, for a search's last resort."""
MAX_DRAWS = 20_000
FINALISTS = 8
RATIO_LOSS = 2e-4
"""The share of a ratio that may be given up for a simpler instance."""


def find_counterexample(
    judgement: Judgement, *, seed: int = 0, effort: float = 1.0, seconds: float | None = None
) -> Counterexample | None:
    """A small counterexample, rechecked exactly, or None. The work is proportional to `effort`."""
    if not 0 <= effort < math.inf:
        raise ValueError(f"effort must be a number >= 0, not {effort}")
    if find(Limit, *judgement.terms) or tied_statistic(judgement) or not effort:
        return None
    seconds = SECONDS * max(effort, 1) if seconds is None else seconds
    deadline = time.thread_time() + seconds
    maker, is_scalar = InstanceMaker(judgement, RULES), is_about_scalars(judgement)
    evaluations = math.ceil(effort * EVALUATIONS * (4 if is_scalar else 1)) if maker.leaves else 1
    try:
        with np.errstate(all="ignore"):
            if averages(*judgement.terms):
                maker = InstanceMaker(pointwise(judgement), RULES)
                score = MeanCloseness(maker.judgement.goal)
                Climb(maker, score, math.ceil(evaluations * AVERAGE_SHARE), deadline, seed).run()
                return None
            if judgement.probability is None:
                found = on_a_grid(judgement) if is_scalar else None
                return found or _pointwise(maker, evaluations, seconds, seed)
            # An outcome costs about a third of an evaluation. Half of the work goes to the finalists' pilots.
            excess = Excess(judgement.probability, outcomes=24 if is_scalar else 6)
            climb = Climb(maker, excess, math.ceil(evaluations / (2 + excess.outcomes / 3)), deadline, seed)
            finalists = [draw for _, draw in climb.run()[:FINALISTS]]
            found = _among_finalists(finalists, 2 * evaluations, abs(seed))
            if found or not maker.find(Noise):
                return found
            deadline = time.thread_time() + LAST_SHARE * seconds
            return _by_computed_rates(judgement, math.ceil(evaluations * AVERAGE_SHARE), deadline, seed)
    except CounterexampleFound as end:
        return end.found
    except Unsupported:
        return None


def _pointwise(maker: InstanceMaker, evaluations: int, seconds: float, seed: int) -> Counterexample | None:
    """Climbs over all instances, then over special ones, and at last grows the best small ones."""
    judgement, seeds = maker.judgement, Seeds(maker)
    closeness = Closeness(judgement.goal)

    def score(draw: Draw) -> float:
        seeds.offer(draw, found := closeness(draw))
        return found

    def budget(share: float) -> tuple[int, float]:
        return math.ceil(share * evaluations), time.thread_time() + max(share, LAST_SHARE) * seconds

    focuses = [(rules, share) for ops, rules, share in FOCUSES if maker.find(Design) and maker.find(ops)]
    Climb(maker, score, *budget(1 - sum(share for _, share in focuses)), seed).run()
    for rules, share in focuses:
        special = InstanceMaker(judgement, RULES | rules)
        Climb(special, Closeness(judgement.goal), *budget(share), seed, random_share=0.85).run()
    return by_copying(seeds, time.thread_time() + LAST_SHARE * seconds)


def _by_computed_rates(
    judgement: Judgement, evaluations: int, deadline: float, seed: int
) -> Counterexample | None:
    """With few rows a rate of failure can be computed, where a guess from some outcomes would miss an atom."""
    maker = InstanceMaker(pointwise(judgement), RULES)
    rate, allowed = maker.judgement.goal.args

    def rates(value: FloatInstance) -> tuple[float, float]:
        return min(ends(value(rate))[0], 0.999), max(float(value(allowed)), 1e-300)

    def score(draw: Draw) -> float:
        found, bound = rates(value := simulation(draw))
        draw.niche.append(frozenset(value.methods))
        return divergence(found, bound) if found > bound else found / bound - 1

    for peak, draw in Climb(maker, score, evaluations, deadline, seed, random_share=0.5).run()[:2]:
        for data in candidates(draw, (0.1, 3e-3, 1e-7)) if peak > 0 else ():
            with suppress(ArithmeticError):
                failing, bound = rates(FloatInstance(data, draw.value.seed))
                draws = math.ceil(NEEDED / max(divergence(failing, bound), 1e-9))
                if draws <= MAX_DRAWS and draws * failing <= MAX_FAILURES:
                    fixed = {leaf: entry for leaf, entry in data.items() if not has_law(leaf)}
                    if found := too_frequent(judgement, fixed, draw.value.seed, draws):
                        return found
                    break
    return None


def _among_finalists(draws: list[Draw], budget: int, seed: int) -> Counterexample | None:
    pilots = [(Pilot(draw.judgement, draw.value, seed), draw) for draw in draws]
    while pilots:  # each round doubles the draws of the better half
        for pilot, _ in pilots:
            pilot.run(budget // 4 // len(pilots))
        pilots.sort(key=lambda pair: (-pair[0].divergence, -pair[0].failures / pair[0].allowed))
        best, draw = pilots[0]
        if best.persuades(2 * budget if len(pilots) == 1 else 0):
            if found := small_frequent_violation(draw, 2 * budget, hint=best.draws):
                return found
            pilots.pop(0)
        pilots = pilots[: len(pilots) // 2]
    return None


def largest_ratio(
    numerator: Term,
    denominator: Term,
    given: Iterable[Term],
    *,
    seed: int = 0,
    effort: float = 1.0,
    enough: float = math.inf,
) -> tuple[float, Counterexample | None]:
    """The largest numerator/denominator found where the hypotheses hold and the denominator is positive.

    The instance attains at least that value exactly, and is a counterexample to a constant just below it.
    If no instance is found, the result is (-inf, None). The search stops early at a ratio of `enough`.
    """
    hypotheses, quotient = (*given, denominator > 0), numerator / denominator

    def ratio(value: FloatInstance) -> float:
        return float(ends(value(quotient))[0])

    def score(draw: Draw) -> float:
        found = ratio(draw.value)
        if found - 2 * RATIO_LOSS * abs(found) >= enough:
            climb.left = 0
        return found

    maker = InstanceMaker(Judgement(numerator <= denominator, hypotheses), RULES)
    deadline = time.thread_time() + RATIO_SECONDS * (1 + effort)
    climb = Climb(maker, score, math.ceil(effort * EVALUATIONS), deadline, seed)
    best: tuple[float, Counterexample | None] = (-math.inf, None)
    for peak, draw in climb.run():
        floor = peak - RATIO_LOSS * abs(peak)
        if floor - RATIO_LOSS * abs(peak) <= best[0]:
            break
        small = shrunk(draw, lambda other: ratio(other.value) >= floor, budget=120)  # noqa: B023
        for data in candidates(small):
            with suppress(ArithmeticError), np.errstate(all="ignore"):
                if ratio(FloatInstance(data, small.value.seed)) < floor - RATIO_LOSS * abs(peak):
                    continue
                low = rational_ends(exact_instance(data, small.value.seed)(quotient))[0]
                attained = Fraction(int(low.p), int(low.q))
                below = Fraction(f"{float(attained - Fraction(abs(attained) or 1, 10**6)):.8g}")
                too_low = Judgement(numerator <= below * denominator, hypotheses)
                if found := confirmed(too_low, data, small.value.seed):
                    nearest = float(attained)
                    rounded_down = nearest if nearest <= attained else math.nextafter(nearest, -math.inf)
                    best = max(best, (rounded_down, found), key=lambda pair: pair[0])
                    break
    return best
