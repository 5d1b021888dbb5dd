"""Instances for limits: of moderate size, so that a sequence settles while floats can follow it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from l1proofs.falsify.draw.draw import Draw, DrawRules, Family
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.language.statements import is_strict, ordered
from l1proofs.trusted.terms.symbols import Symbol, kinds_of, signs_of
from l1proofs.trusted.terms.term import Pow, Term
from l1proofs.trusted.terms.traversal import find, leaves
from l1proofs.trusted.theories.chance import Limit
from l1proofs.trusted.theories.matrices import Design, TwoLevelDesign, two_level_gram
from l1proofs.trusted.theories.vectors import VectorSymbol

TRIES_PER_LEAF = 40
RESTARTS = 30
MAX_CONDITION = 2.5
EXPONENT_ROOM = Fraction(1, 4)


def _with_gram(X: Term, value: Any) -> np.ndarray:
    n, p = value.whole(X.n), value.whole(X.p)
    if n < p:
        raise np.linalg.LinAlgError("too few rows")
    return np.eye(n, p) @ np.linalg.cholesky(two_level_gram(X, value)).T * math.sqrt(n)


def _any_two_level_design(X: Term, draw: Draw) -> np.ndarray:
    value = FloatInstance({leaf: draw.value(leaf) for leaf in leaves(*X.args[1:])})
    try:
        return _with_gram(X, value)
    except np.linalg.LinAlgError:
        return np.empty((0, 0))  # not admitted, so the draw is dropped


def _well_conditioned(n: int, p: int, rng: np.random.Generator) -> np.ndarray:
    """Of the largest rank. A tiny eigenvalue would delay a sequence beyond the reach of floats."""
    left, sizes, right = np.linalg.svd(rng.standard_normal((n, p)), full_matrices=False)
    X = left * np.maximum(sizes, sizes[0] / MAX_CONDITION) @ right
    return X / np.sqrt((X * X).mean(axis=0))


def _options(leaf: Term, value: FloatInstance, rng: np.random.Generator, rows: set[Term]) -> Iterator[Any]:
    """The values to try for a leaf, in random order."""
    if leaf.op is TwoLevelDesign:
        with suppress(np.linalg.LinAlgError):
            yield _with_gram(leaf, value)
    elif leaf.op is Design:
        yield _well_conditioned(value.whole(leaf.n), value.whole(leaf.p), rng)
    elif leaf.op is VectorSymbol:
        yield from rng.choice([-2.0, -1.0, 0.0, 0.0, 1.0, 2.0], (TRIES_PER_LEAF, value.whole(leaf.length)))
    else:
        if "integer" in kinds_of(leaf):
            grid = np.arange(3.0, 9) if leaf in rows else np.array([1.0, 2, 2, 3, 3, 4, 4, 4, 5, 6])
        else:
            grid = np.arange(1, 13) / 4 if -1 not in signs_of(leaf) else np.arange(-99, 100) / 100
        yield from dict.fromkeys(rng.permutation(grid)[:TRIES_PER_LEAF].tolist())


def _attempt(
    order: list[Term], checks: dict[Term, list[Term]], rng: np.random.Generator
) -> dict[Term, Any] | None:
    """Draw each leaf in turn until the hypotheses that it completes hold."""
    rows = {leaf.n for leaf in order if leaf.op in (Design, TwoLevelDesign)}
    value = FloatInstance({})
    for leaf in order:
        for option in _options(leaf, value, rng, rows):
            tried = value.changed({leaf: option})
            with suppress(ArithmeticError):
                tried(leaf)  # its own assumptions, such as a sign
                if all(map(tried.holds, checks[leaf])):
                    value = tried
                    break
        else:
            return None
    return value.data


def _with_room(hypothesis: Term, exponents: set[Term]) -> Term:
    """If two exponents of n are close, the larger power does not prevail at any n within reach."""
    if is_strict(hypothesis) and exponents.intersection(leaves(hypothesis)):
        small, large = ordered(hypothesis)
        return small + EXPONENT_ROOM <= large
    return hypothesis


def _moderate_instance(draw: Draw) -> None:
    judgement = draw.judgement
    order = find((Symbol, Design, TwoLevelDesign, VectorSymbol), *judgement.given, judgement.goal)
    checks: dict[Term, list[Term]] = {leaf: [] for leaf in order}
    indices = {limit.index for limit in draw.find(Limit)}
    exponents = set(leaves(*(power.exponent for power in draw.find(Pow) if power.base in indices)))
    for hypothesis in judgement.given:
        needed = leaves(hypothesis)
        if needed and set(needed) <= set(order) and not find(Limit, hypothesis):
            checks[max(needed, key=order.index)].append(_with_room(hypothesis, exponents))
    rng = draw.rng("moderate instance")
    for _ in range(RESTARTS):
        if data := _attempt(order, checks, rng):
            for leaf, entries in data.items():
                draw[leaf] = entries
            return


RULES = DrawRules(
    draws={TwoLevelDesign: _any_two_level_design}, families=[Family(_moderate_instance, Limit, 1e9)]
)
