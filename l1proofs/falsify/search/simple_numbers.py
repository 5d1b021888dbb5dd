"""Counterexamples in the numbers that a reader would try first, for statements about scalars alone."""

from __future__ import annotations

import random
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import Any

from l1proofs.falsify.draw.tightening import is_integer, possible_signs
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.search.found import Counterexample, confirmed
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.terms.signatures import SCALAR
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import averages, leaves

GRID = [Fraction(x) for x in "1 0 2 -1 1/2 -2 3 -1/2 1/10 -1/10 10 -10 1/1000 -1/1000 100 -100".split()]  # noqa: SIM905
DECADES = (-20, -8, -3, -1, -1, 0, 0, 0, 1, 3, 8, 20)
GRID_POINTS, FAR_POINTS, RECHECKS = 260, 200, 30


def is_about_scalars(judgement: Judgement) -> bool:
    return all(leaf.sort == SCALAR for leaf in leaves(*judgement.terms)) and not averages(*judgement.terms)


def fails(judgement: Judgement, value: FloatInstance) -> bool:
    """Whether the hypotheses hold and the goal is false, as far as floats can tell."""
    try:
        return all(map(value.holds, judgement.given)) and not value.holds(judgement.goal)
    except ArithmeticError:
        return False


def _first_confirmed(judgement: Judgement, points: list[dict[Term, Any]]) -> Counterexample | None:
    for data in islice((data for data in points if fails(judgement, FloatInstance(data))), RECHECKS):
        with suppress(ArithmeticError):
            if found := confirmed(judgement, data):
                return found
    return None


def _options(leaf: Term) -> list[Fraction]:
    signs = possible_signs(leaf)
    return [x for x in GRID if (x > 0) - (x < 0) in signs and (x.denominator == 1 or not is_integer(leaf))]


def on_a_grid(judgement: Judgement) -> Counterexample | None:
    """From the simplest points, and then from some that are far larger or smaller than a draw would be."""
    symbols, rng = leaves(*judgement.terms), random.Random(0)
    options = [_options(symbol) for symbol in symbols]
    width = max(2, int(GRID_POINTS ** (1 / max(1, len(symbols)))))
    near = islice(product(*(each[:width] for each in options)), GRID_POINTS)
    far = (
        tuple(rng.choice(each) * rng.randint(1, 9) * Fraction(10) ** rng.choice(DECADES) for each in options)
        for _ in range(FAR_POINTS)
    )
    points = [dict(zip(symbols, point, strict=True)) for point in dict.fromkeys([*near, *far])]
    found = _first_confirmed(judgement, points)
    return found and simplified(found)


def simplified(found: Counterexample) -> Counterexample:
    """With one scalar after another moved to the simplest number at which the statement still fails."""
    judgement = found.judgement
    for leaf in 2 * leaves(*judgement.terms) if is_about_scalars(judgement) else ():
        data, options = found.refutation.data, _options(leaf)
        now = FloatInstance(data)(leaf)
        simpler = options[: next((i for i, x in enumerate(options) if float(x) == now), None)]
        found = _first_confirmed(judgement, [data | {leaf: x} for x in simpler]) or found
    return found
