"""Random leaves drawn from their laws, in floats."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

from l1proofs.trusted.errors import Undecided, Unsupported
from l1proofs.trusted.recheck.draws import MAX_COUNT
from l1proofs.trusted.recheck.laws import binomials, entry_law
from l1proofs.trusted.recheck.outcomes import has_law
from l1proofs.trusted.terms.instance import Instance
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.theories.chance import StandardNormal
from l1proofs.trusted.theories.convex import Labels
from l1proofs.trusted.theories.laws import GAUSSIAN, MEMBERS, UNIFORM, Law
from l1proofs.trusted.theories.random_matrices import RandomMatrix, has_independent_rows, row_chances

Value = TypeVar("Value", bound=Instance)


def standard_draws(law: Law | str, rng: np.random.Generator, shape: Any) -> np.ndarray:
    """Of mean 0 and variance 1. A name must be that of one law, not of a family."""
    if isinstance(law, str):
        (law,) = MEMBERS[law]
    if law.values:
        return np.where(rng.random(shape) < float(law.chances[0]), *map(float, law.values))
    if law is UNIFORM:
        return rng.uniform(-math.sqrt(3), math.sqrt(3), shape)
    return rng.standard_normal(shape) if law is GAUSSIAN else rng.standard_t(3, shape) / math.sqrt(3)


def samples(leaf: Term, count: int, value: Instance, rng: np.random.Generator) -> np.ndarray:
    """So many draws, along a first axis."""
    if not has_law(leaf):
        raise Unsupported("{} has no law to draw from", leaf)
    if leaf.op is Labels:
        counts, chances = zip(*binomials(leaf, value), strict=True)
        if max(counts) > MAX_COUNT:
            raise Undecided(f"labels are drawn for at most {MAX_COUNT} observations of a row")
        return rng.binomial(counts, chances, (count, len(counts))).astype(float)
    if leaf.op is RandomMatrix:
        steps = np.cumsum(row_chances(leaf.weights, value), axis=1)[:, :-1]
        points = rng.random((count, len(steps) if has_independent_rows(leaf.weights) else 1, 1))
        return value(leaf.weights.values)[(points >= steps).sum(axis=2), np.arange(len(steps))]
    law, deviations = entry_law(leaf, value)
    entries = standard_draws(law, rng, (count, len(deviations))) * deviations
    return entries[:, 0] if leaf.op is StandardNormal else entries


def sample(leaf: Term, value: Instance, rng: np.random.Generator) -> Any:
    return samples(leaf, 1, value, rng)[0]


def sampled(value: Value, leaves: Iterable[Term], rng: np.random.Generator) -> Value:
    """The instance with some leaves drawn afresh."""
    return value.changed({leaf: sample(leaf, value, rng) for leaf in leaves})
