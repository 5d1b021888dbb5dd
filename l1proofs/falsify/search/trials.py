"""Testing a judgement on random instances that meet its hypotheses."""

from __future__ import annotations

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from l1proofs.falsify.draw.draw import Draw, InstanceMaker, Unmet
from l1proofs.falsify.draw.table import RULES
from l1proofs.falsify.draw.tightening import Knob, can_scale, is_integer
from l1proofs.falsify.evaluate.batch import can_batch
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.search.estimates import disagreements, inexact_means, pointwise, simulation
from l1proofs.falsify.search.found import Counterexample, confirmed
from l1proofs.falsify.search.frequencies import Pilot, small_frequent_violation
from l1proofs.falsify.search.rationals import TOLERANCES, candidates, exact_violation
from l1proofs.falsify.search.shrinking import entry_count
from l1proofs.language.operands import worded
from l1proofs.trusted.errors import Inadmissible, Undecided, Undefined, Unsupported
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.recheck.outcomes import tied_statistic
from l1proofs.trusted.terms.signatures import SCALAR
from l1proofs.trusted.terms.term import Term, both
from l1proofs.trusted.terms.traversal import averages, find
from l1proofs.trusted.theories.chance import Limit
from l1proofs.trusted.theories.estimators import Minimiser

ATTEMPTS_PER_TRIAL = 15
HOPELESS_AFTER = 600
"""With no trial after this many attempts, more are unlikely to give one."""
SECONDS_PER_TRIAL = 0.25
SOLVING_COST = 10
"""An average that solves a problem for each outcome gets a tenth of the trials, and no fewer than ten."""
ROUNDING_SLACK = 1e-7
"""A goal that fails by less than this share of its terms is probably tight, not false."""
SMALL = 120
"""Such a near miss is rechecked only on an instance of so few numbers, as a large one can take minutes."""
RECHECKS = 10
PILOTS, PILOT_DRAWS = 5, 256
MAX_UNRESOLVED_ESTIMATES = 4
MIN_SETTLED_SHARE = 1 / 3


@dataclass
class Trials:
    count: int = 0
    """The instances on which the hypotheses held and the statement had a truth value."""
    attempts: int = 0
    points: list[tuple[float, float]] = field(default_factory=list)
    """The side that should be smaller, and the other."""
    counterexample: Counterexample | None = None
    unresolved: int = 0
    """Violations in floats that the exact recheck neither confirmed nor cleared."""
    method: str = "random instances"
    reason: str = ""
    """Why there are fewer trials than were asked for."""
    tightness: float | None = None
    """The largest left side over right side, where the right side is positive."""

    def record(self, sides: tuple[float, float] | None) -> None:
        self.count += 1
        if sides:
            self.points.append(sides)
            if sides[1] > 0:
                self.tightness = max(sides[0] / sides[1], self.tightness or 0.0)


def trial_seed(seed: int, attempt: int) -> int:
    """The argument of `InstanceMaker.instance` for an attempt of the run with this seed."""
    return abs(seed) * 2**32 + attempt


def _in_words(kind: type, subject: object = "a term") -> str:
    words = "not met" if kind is Unmet else "not settled" if issubclass(kind, Undecided) else "undefined"
    return f"{words}: {as_text(subject) if isinstance(subject, Term) else subject}"


class _Run:
    def __init__(self, judgement: Judgement, trials: int, seed: int) -> None:
        self.is_estimated = bool(averages(*judgement.terms))
        self.judgement = pointwise(judgement) if self.is_estimated else judgement
        self.maker, self.result, self.seed = InstanceMaker(self.judgement, RULES), Trials(), abs(seed)
        self.wanted = trials if self.maker.leaves else min(trials, 1)
        if any(find(Minimiser, each) and not can_batch(each.args[0]) for each in averages(*judgement.terms)):
            self.wanted = min(self.wanted, max(trials // SOLVING_COST, SOLVING_COST))
        self.deadline = time.thread_time() + 60 + SECONDS_PER_TRIAL * trials
        self.has_limit = bool(self.maker.find(Limit))
        self.methods: set[str] = set()
        self.rechecks = self.unsettled = 0
        self.suspects: list[tuple[float, Draw, list[Term]]] = []
        """Looked at in the end, lowest number first."""

    def run(self) -> Trials:
        result, obstacles = self.result, Counter[tuple]()
        while not self._is_over():
            result.attempts += 1
            try:
                self._judge(self.maker.draw(trial_seed(self.seed, result.attempts)))
            except ArithmeticError as error:
                obstacles[type(error), *error.args[:1]] += 1
        self._settle()
        if (result.count < self.wanted or result.unresolved) and obstacles and not result.counterexample:
            ((obstacle, count),) = obstacles.most_common(1)
            result.reason = f"in {count} of {result.attempts} attempts, {_in_words(*obstacle)}"
            if result.count < MIN_SETTLED_SHARE * (result.count + self.unsettled):
                # The few that settled are no fair sample: they may be just those on which the claim is trivial.
                return Trials(attempts=result.attempts, unresolved=result.unresolved, reason=result.reason)
        result.method = ", ".join(sorted(self.methods, key=str.lower)) or result.method
        return result

    def _is_over(self) -> bool:
        result, wanted = self.result, self.wanted
        if result.count >= wanted or result.counterexample or time.thread_time() > self.deadline:
            return True
        if self.is_estimated and result.unresolved >= (1 if self.has_limit else MAX_UNRESOLVED_ESTIMATES):
            return True
        limit = ATTEMPTS_PER_TRIAL * wanted if result.count else min(HOPELESS_AFTER, 100 * wanted)
        return result.attempts >= max(limit, 100) or self.unsettled > wanted / MIN_SETTLED_SHARE - wanted

    def _judge(self, draw: Draw) -> None:
        goal, probability = self.judgement.goal, self.judgement.probability
        estimates = simulation(draw) if self.is_estimated else None
        value = estimates or draw.value
        failing, slack = self._estimated(draw, estimates) if estimates else _computed(goal, value)
        if probability is not None:
            if (allowed := 1 - float(value(probability))) >= 1:  # such a trial could not have failed
                raise Unmet(probability > 0)
            self.suspects += [(allowed, draw, failing)] if failing else []
        elif failing and slack > -ROUNDING_SLACK and not self.has_limit:
            self.suspects.append((slack, draw, failing))
        elif failing:
            self.rechecks += 1
            try:
                if self.has_limit or self.rechecks > RECHECKS:  # no finite instance settles a limit
                    raise Undecided(goal)
                self._recheck(draw, failing)
                # Floats seldom meet an equality of vectors, and a small instance is quickly cleared.
                self.rechecks -= not self.is_estimated and entry_count(draw) <= SMALL
            except Undecided:
                self.result.unresolved += self.is_estimated or not _is_a_tie(draw)
            if not self.result.counterexample:  # the floats were wrong, so their sides say nothing
                return
        self.methods |= value.methods
        self.result.record(value.sides(goal, kindly=self.is_estimated))  # sampling error is not tightness

    def _estimated(self, draw: Draw, value: FloatInstance) -> tuple[list[Term], float]:
        for hypothesis in self.judgement.given:
            if not value.holds(hypothesis):
                raise Unmet(hypothesis)
        try:
            failing, value = disagreements(draw, value)
        except Undecided:
            self.unsettled += 1
            raise
        except Undefined as error:
            # A claim also says that its terms are defined, and inside an average no proof has checked that.
            self.result.unresolved += not isinstance(error, Inadmissible)
            raise
        return failing, min(map(value.slack, failing), default=0.0)

    def _recheck(self, draw: Draw, failing: list[Term]) -> None:
        is_inexact = self.is_estimated and inexact_means(draw)
        if self.is_estimated and not is_inexact:
            # Only the parts that failed can clear a draw: the others may have no exact value.
            nearest = next(candidates(draw, TOLERANCES[-1:]), None)
            parts = Judgement(both(*failing), self.judgement.given)
            if nearest is not None and not confirmed(parts, nearest, draw.value.seed):
                return
        self.result.counterexample = exact_violation(draw)
        if (
            is_inexact and not self.result.counterexample
        ):  # a smaller draw was rechecked, which clears nothing
            raise Undecided(self.judgement.goal)

    def _settle(self) -> None:
        self.suspects.sort(key=lambda suspect: suspect[0])
        if self.judgement.probability is not None:
            for _, draw, _ in self.suspects[:PILOTS]:
                pilot = Pilot(self.judgement, draw.value, self.seed)
                if not self.result.counterexample and pilot.persuades(PILOT_DRAWS):
                    self.result.counterexample = small_frequent_violation(draw, PILOT_DRAWS)
            return
        # A failure with no slack at all is a tie that a strict relation forbids, and rounds well.
        ties = [suspect for suspect in self.suspects if suspect[0] == 0]
        near = [each for each in self.suspects if each[0] < -1e-11 and entry_count(each[1]) <= SMALL]
        for _, draw, failing in ties[:3] + near[:1]:
            if not self.result.counterexample:
                with suppress(Undecided):  # what is tight in floats may well be tight exactly
                    self._recheck(draw, failing)


def _is_a_tie(draw: Draw) -> bool:
    """Whether the goal holds once a number moves by a hair, as when a coefficient is non-zero only by rounding."""
    value, judgement = draw.value, draw.judgement
    knobs = [Knob(leaf) for leaf in draw.maker.leaves if leaf.sort == SCALAR or can_scale(leaf)]
    for knob, factor in product(knobs, (1 + ROUNDING_SLACK, 1 - ROUNDING_SLACK)):
        with suppress(ArithmeticError):
            start = float(value(knob.leaf)) if knob.leaf.sort == SCALAR else 1.0
            if not is_integer(knob.leaf) and knob.turned(value, start * factor).holds(judgement.goal):
                return True
    return False


def _computed(goal: Term, value: FloatInstance) -> tuple[list[Term], float]:
    """The goal if it fails, and by how much."""
    try:
        return ([], 0.0) if value.holds(goal) else ([goal], value.slack(goal))
    except Undecided:
        if value.slack(goal) < -ROUNDING_SLACK or not value.slack(goal, kindly=True) > value.slack(goal):
            raise
        return [], 0.0  # the two ends of an enclosure differ by no more than rounding


def run_trials(judgement: Judgement, *, trials: int = 200, seed: int = 0) -> Trials:
    """Stops at `trials` counted trials, or at the first counterexample."""
    run = _Run(judgement, trials, seed)
    if statistic := tied_statistic(Judgement(run.judgement.goal, judgement.given)):
        return Trials(
            reason=f"a hypothesis involves the noise, so the law of {as_text(statistic)} is not known: inside an"
            " expectation or a probability, write its formula, as in m.lasso(name, formula)"
        )
    try:
        with np.errstate(all="ignore"):
            return run.run()
    except Unsupported as error:
        return Trials(reason=worded(error))
