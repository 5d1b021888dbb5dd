"""The laws of the random leaves on an instance."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from l1proofs.trusted.exact.numbers import rounded
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.instance import Instance
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import averages, find
from l1proofs.trusted.theories.chance import Noise, StandardNormal
from l1proofs.trusted.theories.convex import Labels, label_law
from l1proofs.trusted.theories.laws import GAUSSIAN, Law, is_family, member
from l1proofs.trusted.theories.random_matrices import RandomMatrix, has_independent_rows, row_chances

Choice = tuple[Sequence[Any], Sequence[Any]]
"""Some options, and their chances."""


def entry_law(leaf: Term, value: Instance) -> tuple[Law, list[Any]]:
    """Of a noise or a standard normal: the law of the standardised entries, and their deviations."""
    return member(leaf, value) if leaf.op is Noise else (GAUSSIAN, [value.array(1)])


def binomials(labels: Term, value: Instance) -> list[tuple[int, Any]]:
    """For each row, the number of labels, and the chance that one of them is 1."""
    return list(zip(*label_law(labels, value), strict=True))


def outcome_count(leaf: Term, value: Instance) -> int | None:
    """None for a continuous law. It stops counting far beyond what can be listed."""
    if leaf.op is Labels:
        return math.prod(count + 1 for count, _ in binomials(leaf, value)[:64])
    if leaf.op is RandomMatrix:
        rows = value.whole(leaf.n) if has_independent_rows(leaf.weights) else 1
        return len(value(leaf.weights.values)) ** min(rows, 64)
    law, deviations = entry_law(leaf, value)
    return len(law.values) ** min(len(deviations), 64) or None


def _binomial_choice(count: int, chance: Any, value: Instance) -> Choice:
    ones = range(count + 1)
    hits, misses = [value.array(1)], [value.array(1)]
    for k in range(count):
        hits.append(value.multiply([hits[-1], chance, value.array(Fraction(count - k, k + 1))]))
        misses.append(value.multiply([misses[-1], 1 - chance]))
    return [value.array(k) for k in ones], [hits[k] * misses[count - k] for k in ones]


def choices(leaf: Term, value: Instance) -> list[Choice]:
    """The independent choices that make up an outcome of a finite law."""
    if leaf.op is Labels:
        return [_binomial_choice(count, chance, value) for count, chance in binomials(leaf, value)]
    if leaf.op is RandomMatrix:
        matrices, chances = value(leaf.weights.values), row_chances(leaf.weights, value)
        rows = zip(zip(*matrices, strict=True), chances, strict=True)
        return list(rows) if has_independent_rows(leaf.weights) else [(matrices, chances[0])]
    law, deviations = member(leaf, value)
    points, chances = ([value.array(x) for x in numbers] for numbers in (law.values, law.chances))
    return [([deviation * point for point in points], chances) for deviation in deviations]


def assembled(leaf: Term, parts: Sequence[Any]) -> Any:
    """A leaf's value from its independent parts."""
    is_one = leaf.op is StandardNormal or (leaf.op is RandomMatrix and not has_independent_rows(leaf.weights))
    return parts[0] if is_one else list(parts)


def describe(judgement: Judgement, value: Instance, is_frequency: bool) -> list[str]:
    """For each family of laws that a verdict depends on, the member that the seed picked."""
    lines = []
    for noise in filter(
        is_family, find(Noise, *(judgement.terms if is_frequency else averages(*judgement.terms)))
    ):
        law, deviations = member(noise, value)
        shown = ", ".join(f"{rounded(deviation):.6g}" for deviation in deviations)
        lines.append(
            f"the entries of {as_text(noise)}, divided by their standard deviations {shown}, are {law.name}"
        )
    return lines
