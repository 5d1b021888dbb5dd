"""How norms and their weights are drawn, and the scale on which an estimator's penalty or constraints act."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from l1proofs.falsify.draw.designs import planted
from l1proofs.falsify.draw.draw import Draw, DrawRules
from l1proofs.falsify.draw.rounding import simple_fraction
from l1proofs.falsify.draw.scalars import length_of, magnitude
from l1proofs.trusted.terms.term import Correlations, Image, Scaled, Term
from l1proofs.trusted.theories.estimators import Minimiser, problem_of
from l1proofs.trusted.theories.norms import (
    INFINITY,
    AnyNorm,
    Decomposes,
    DualNormOf,
    GroupNorm,
    SortedNorm,
    WeightedNorm,
)
from l1proofs.trusted.theories.objectives import NormBound, Summand
from l1proofs.trusted.theories.vectors import VectorSymbol


def _groups(norm: Term, draw: Draw) -> list[list[int]]:
    """If the claim speaks of decomposing, few straddle the planted set, on which the norm then decomposes."""
    straddling = 2 if draw.find(Decomposes) else 7
    length, inside = length_of(norm, draw), planted(norm.n, draw)[0]
    kind = draw.choice(
        (norm, "groups"),
        ("sides", "one", "pairs", "single", "within", "any"),
        (5, straddling, 3, 1, 4, straddling),
    )
    labels = draw.rng((norm, "labels")).integers(0, max(2, length // 2), length)
    keys = {
        "sides": inside,
        "one": np.zeros(length),
        "pairs": np.where(inside, inside.cumsum() + 1, -(~inside).cumsum()) // 2,
        "single": np.arange(length),
        "within": 2 * labels + inside,
        "any": labels,
    }[kind]
    return [np.flatnonzero(keys == key).tolist() for key in dict.fromkeys(keys.tolist())]


def _blocks(norm: Term, draw: Draw) -> list[list[Any]]:
    is_even = draw.choice((norm, "is even"), (True, False))
    return [
        [
            1.0 if is_even else draw.log_uniform((norm, "weight", k), 1 / 4, 4),
            draw.choice((norm, "order", k), (2, 1, INFINITY), (2, 1, 1)),
            group,
        ]
        for k, group in enumerate(_groups(norm, draw))
    ]


def is_weights(leaf: Term, draw: Draw) -> bool:
    return leaf.op is VectorSymbol and any(norm.w is leaf for norm in draw.find((WeightedNorm, SortedNorm)))


def weights(leaf: Term, draw: Draw) -> np.ndarray:
    """Mostly positive, as only then is there a dual norm."""
    length, inside = length_of(leaf, draw), planted(leaf.n, draw)[0]
    kinds = ("equal", "two levels", "falling", "uneven", "any")
    kind = draw.choice((leaf, "weights"), kinds, (3, 4, 3, 4, 1))
    normal = draw.rng((leaf, "values")).standard_normal(length)
    entries = {
        "equal": np.ones(length),
        "two levels": np.where(inside, 1.0, draw.choice((leaf, "level"), (2, 1 / 2, 4, 1 / 4, 10, 1 / 10))),
        "falling": np.arange(length, 0.0, -1),
        "uneven": np.exp(normal),
        "any": np.round(normal),
    }[kind]
    return entries * magnitude(leaf, draw) * (1 + draw.nudge(leaf, entries.shape))


def _gain(affine: Term, draw: Draw) -> float:
    """About how much the map stretches a vector, as far as that is known before the vectors are."""
    own = math.sqrt(draw.value(affine.X.n)) if affine.op in (Image, Correlations) else 1.0
    if affine.op is Scaled and not affine.factor.is_open and draw.plan.rests_on_scalars(affine.factor):
        own = abs(float(draw.value(affine.factor)))
    return own * max((_gain(part, draw) for part in affine.args if part.is_open), default=1.0)


def _strength(summand: Summand, draw: Draw) -> float:
    """About its value at a unit vector, or 0 if that is not known yet."""
    if not draw.plan.rests_on_scalars(summand.coefficient):
        return 0.0
    gain, first = _gain(summand.norm.v, draw), summand.norm.args[0]
    if first.op in (WeightedNorm, SortedNorm) and is_weights(first.w, draw):
        gain *= (float(np.abs(draw.value(first.w)).max()) or 1.0) ** (
            -1 if summand.norm.op is DualNormOf else 1
        )
    return abs(float(draw.value(summand.coefficient))) * gain ** (2 if summand.is_squared else 1)


def _scales(estimator: Term, draw: Draw) -> Iterator[float]:
    problem = problem_of(estimator)
    assert problem is not None
    square = max((_strength(each, draw) for each in problem.summands if each.is_squared), default=0.0)
    if square:
        yield from (_strength(each, draw) / (2 * square) for each in problem.summands if not each.is_squared)
    for budget in problem.constraints:
        if isinstance(budget, NormBound) and draw.plan.rests_on_scalars(budget.limit):
            for each in budget.summands:
                if strength := _strength(each, draw):
                    yield (abs(float(draw.value(budget.limit))) / strength) ** (0.5 if each.is_squared else 1)


def declared_scale(draw: Draw) -> float | None:
    """A size of coefficients at which a norm balances a square, or at which a constraint starts to bind."""
    scales = [scale for each in draw.find(Minimiser) for scale in _scales(each, draw) if scale > 0]
    return draw.choice("declared scale", scales) if scales else None


def _rounded_blocks(norm: Term, blocks: Any, tolerance: float) -> list[Any]:
    if norm.op is GroupNorm:
        return [list(group) for _, _, group in blocks]
    return [[simple_fraction(weight, tolerance), q, list(group)] for weight, q, group in blocks]


def _length(norm: Term, data: Any) -> dict[Term, int]:
    try:
        return {norm.n: sum(len(each if norm.op is GroupNorm else each[2]) for each in data)}
    except (TypeError, LookupError):  # reading the data will say what is wrong
        return {}


RULES = DrawRules(
    draws={GroupNorm: _groups, AnyNorm: _blocks},
    rounds=dict.fromkeys((GroupNorm, AnyNorm), _rounded_blocks),
    measures=dict.fromkeys((GroupNorm, AnyNorm), _length),
)
