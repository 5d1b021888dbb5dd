"""From an instance in floats to exact data with simple numbers, for the recheck to decide."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from l1proofs.falsify.draw.draw import Draw
from l1proofs.falsify.draw.requirements import Requirement
from l1proofs.falsify.draw.rounding import rounded
from l1proofs.falsify.draw.tightening import can_scale, is_integer, moved
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.search.estimates import inexact_means
from l1proofs.falsify.search.found import Counterexample, confirmed
from l1proofs.falsify.search.shrinking import shrunk
from l1proofs.falsify.search.simple_numbers import simplified
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.terms.instance import inputs
from l1proofs.trusted.terms.term import Ge, Le, Term
from l1proofs.trusted.theories.chance import Noise

TOLERANCES = (0.35, 0.1, 0.02, 3e-3, 3e-4, 1e-5, 1e-7, 1e-10, 1e-13)
EXACT_ATTEMPTS = 4
CLEAR_FAILURE = 1e-3
"""Shrinking keeps the goal false by this share of its terms, which leaves room for rounding."""
CLEARLY_BEYOND_ESTIMATE = 0.2
Data = dict[Term, Any]


def _rounded(draw: Draw, leaf: Term, value: FloatInstance, tolerance: float) -> Any:
    if leaf in draw.maker.fixed or isinstance(value.data[leaf], Term):
        return value.data[leaf]
    if leaf.op is Noise and not can_scale(leaf):  # its law's support moves with its scale
        return [entry * leaf.scale for entry in rounded(value(leaf) / value(leaf.scale), tolerance)]
    rule = draw.maker.rules.rounds.get(leaf.op)
    return rule(leaf, value(leaf), tolerance) if rule else rounded(value(leaf), tolerance)


def _edges_as_equalities(draw: Draw) -> Data:
    """Definitions that keep the hypotheses on scalars exactly at their edges, where the draw put them."""
    statements, defined = (each.statement for each in draw.plan.stages[0]), draw.plan.definitions
    tight = [each for each in statements if each.op in (Le, Ge) and abs(draw.value.slack(each)) < 1e-10]
    return {
        leaf: roots[0]
        for leaf, roots in draw.plan.defining(tight, defined).items()
        if len(roots) == 1 and not is_integer(leaf) and leaf not in defined
    }


def _repaired(draw: Draw, data: Data, requirements: list[Requirement], tolerance: float) -> Data | None:
    """Rounding may cross an edge, so move back inside by as much as a second rounding can undo."""
    for _ in range(len(requirements) + 1):
        value = FloatInstance(data, draw.value.seed)
        broken = next((each for each in requirements if not value.holds(each.statement)), None)
        if broken is None:
            return data
        for move in sorted(broken.moves, key=lambda move: -move.weight):
            leaf = move.knob.leaf
            if leaf not in data or is_integer(leaf) or (isinstance(data[leaf], Term) and inputs(data[leaf])):
                continue
            if inside := moved(value, move.relation, move.knob, tolerance):
                data = data | {leaf: _rounded(draw, leaf, inside, tolerance / 3)}
                break
        else:
            return None
    return None


def candidates(draw: Draw, tolerances: tuple[float, ...] = TOLERANCES) -> Iterator[Data]:
    """Exact data near the draw, simplest first, whose hypotheses hold in floats.

    Under a probability, only the data and the hypotheses that come before the noise.
    """
    requirements = [each for stage in draw.plan.stages[:2] for each in stage if not each.is_optional]
    chosen = [leaf for leaf in draw.maker.leaves if leaf not in draw.maker.chance]
    edges = _edges_as_equalities(draw)
    previous: list[Data] = []
    for tolerance in tolerances:
        plain = draw.maker.fixed | {leaf: _rounded(draw, leaf, draw.value, tolerance) for leaf in chosen}
        for data in [plain | edges, plain] if edges else [plain]:
            try:
                with np.errstate(all="ignore"):
                    repaired = _repaired(draw, data, requirements, tolerance)
            except ArithmeticError:
                continue
            if repaired is not None and repaired not in previous:
                previous.append(repaired)
                yield repaired


def is_suspect(goal: Term, value: FloatInstance) -> bool:
    try:
        with np.errstate(all="ignore"):
            return not value.holds(goal)
    except ArithmeticError:
        return False


def confirmed_nearby(draw: Draw) -> Counterexample | None:
    judgement, seed = draw.judgement, draw.value.seed
    attempts, last = 0, None
    for last in candidates(draw):
        if attempts < EXACT_ATTEMPTS and is_suspect(judgement.goal, FloatInstance(last, seed)):
            attempts += 1
            with suppress(Undecided):
                if found := confirmed(judgement, last, seed):
                    return found
    if last is None:
        raise Undecided("no exact instance nearby meets the hypotheses")
    return confirmed(judgement, last, seed)


def _smaller(draw: Draw, share: float) -> Draw:
    goal = draw.judgement.goal
    clearly = min(0.0, max(draw.value.slack(goal, kindly=True) / 2, -share) + 1e-12)
    return shrunk(draw, lambda other: is_suspect(goal, other.value) and other.value.slack(goal) <= clearly)


def exact_violation(draw: Draw) -> Counterexample | None:
    """The exact verdict on a draw whose goal failed in floats. None clears it; Undecided leaves it open."""
    if inexact_means(draw):
        # Only a mean in few entries can be rechecked, and its enclosure is wide.
        small = _smaller(draw, CLEARLY_BEYOND_ESTIMATE)
        goal, seed = small.judgement.goal, small.value.seed
        clearly = small.value.slack(goal) / 2
        for data in candidates(small):
            if is_suspect(goal, value := FloatInstance(data, seed)) and value.slack(goal) <= clearly:
                return confirmed(small.judgement, data, seed)
        raise Undecided("no exact instance nearby seems to fail")
    # A narrow failure may be only rounding. A clear one is shrunk first, as a large draw is slow to recheck.
    is_clear = draw.value.slack(draw.judgement.goal, kindly=True) < -CLEAR_FAILURE
    found = None if is_clear else confirmed_nearby(draw)
    if not (is_clear or found):
        return None
    small = _smaller(draw, CLEAR_FAILURE)
    with suppress(Undecided):
        found = (small is not draw and confirmed_nearby(small)) or found
    if is_clear and not found:
        found = confirmed_nearby(draw)
    return found and simplified(found)
