"""Meeting an inequality by moving one leaf until the inequality is at, or near, its edge."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.evaluate.intervals import ends
from l1proofs.language.statements import ordered
from l1proofs.trusted.terms.signatures import SCALAR, SET
from l1proofs.trusted.terms.symbols import Symbol, signs_of, words
from l1proofs.trusted.terms.term import POSITIVE, Term
from l1proofs.trusted.theories.chance import Noise
from l1proofs.trusted.theories.laws import may_be_any_vector
from l1proofs.trusted.theories.matrices import FREE, Design, columns_of
from l1proofs.trusted.theories.vectors import VectorSymbol

STEPS = 9
EDGE = 1e-12
"""The margin of a hypothesis that is pinned to its edge."""


@lru_cache(maxsize=4096)
def is_integer(leaf: Term) -> bool:
    return leaf.op is Symbol and not {"integer", "even", "odd", "prime", "composite"}.isdisjoint(words(leaf))


@lru_cache(maxsize=4096)
def possible_signs(leaf: Term) -> set[int]:
    """Of a scalar leaf."""
    return signs_of(leaf) if leaf.op is Symbol else {1} if leaf.op.sign == POSITIVE else {-1, 0, 1}


def can_scale(leaf: Term) -> bool:
    """Whether a multiple of a value of the leaf is one too."""
    if leaf.op is Noise:
        return may_be_any_vector(leaf)
    return leaf.op is VectorSymbol or (leaf.op is Design and columns_of(leaf) == FREE)


@dataclass(frozen=True)
class Knob:
    """A scalar leaf to be set, or another leaf to be scaled, perhaps only on a set of its entries."""

    leaf: Term
    part: Term | None = None

    def turned(self, value: FloatInstance, position: float) -> FloatInstance:
        if self.leaf.sort == SCALAR:
            return value.changed({self.leaf: position})
        moved = value(self.leaf) * position
        if self.part is not None:
            moved = np.where(value(self.part), moved, value(self.leaf))
        return value.changed({self.leaf: moved})


@lru_cache(maxsize=65536)
def smooth_inputs(term: Term) -> frozenset[Term]:
    """The leaves that a term depends on by more than their supports."""
    if term.sort == SET:
        return frozenset()
    return frozenset([term]) if term.is_leaf else frozenset().union(*map(smooth_inputs, term.args))


def _sides(value: FloatInstance, relation: Term) -> tuple[float, float]:
    small, large = ordered(relation)
    return float(ends(value(small))[1]), float(ends(value(large))[0])


def moved(value: FloatInstance, relation: Term, knob: Knob, margin: float) -> FloatInstance | None:
    """An instance at which the relation holds, by about `margin` of its size if the knob gets that far."""
    try:
        return _secant(value, relation, knob, margin)
    except ArithmeticError:
        return None


def _secant(value: FloatInstance, relation: Term, knob: Knob, margin: float) -> FloatInstance | None:
    is_scalar, is_whole = knob.leaf.sort == SCALAR, is_integer(knob.leaf)
    position, sides = float(value(knob.leaf)) if is_scalar else 1.0, _sides(value, relation)
    # On logarithmic axes a power law, the usual case, takes one step.
    is_logarithmic = min(sides) > 0 and position > 0 and not (is_scalar and -1 in possible_signs(knob.leaf))
    size = 1.0 if is_logarithmic else value.size(relation) or 1.0

    def miss(small: float, large: float) -> float:
        if is_logarithmic and min(small, large) > 0:
            return math.log(large / small) - margin
        return (large - small) / (abs(large) + abs(small) or 1.0 if is_logarithmic else size) - margin

    best = None
    before, missed_before = position, miss(*sides)
    position = position + 1 if is_whole else position * 0.75 or 1.0
    if is_logarithmic and not is_whole and 1e-9 < abs(missed_before) < 20:  # guess: a side is proportional
        is_on_small_side = knob.leaf in smooth_inputs(ordered(relation)[0])
        position = before * math.exp(missed_before if is_on_small_side else -missed_before)
    for _ in range(STEPS):
        try:
            probe = knob.turned(value, position)
            missed, holds = miss(*_sides(probe, relation)), probe.holds(relation)
        except ArithmeticError:  # out of the leaf's range, so go part of the way
            if is_whole:
                break
            position = (position + 3 * before) / 4
            continue
        best = probe if holds else best
        if (holds and abs(missed) <= max(margin * 1e-3, EDGE)) or abs(missed - missed_before) < 1e-15:
            break
        share = missed / (missed_before - missed)
        if is_logarithmic:
            target = position * math.exp(max(-20.0, min(20.0, share * math.log(position / before))))
        else:
            target = position + share * (position - before)
        if is_whole:
            is_rising = (missed - missed_before) * (position - before) > 0
            target = float(math.ceil(target - 1e-6) if is_rising else math.floor(target + 1e-6))
        if target == position:
            break
        before, missed_before, position = position, missed, target
    return best
