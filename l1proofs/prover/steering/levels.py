"""Bounds on the noise in the statement's own terms, which a tail bound at the allowed chance may give."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

import sympy as sp

from l1proofs.language.translation import to_term
from l1proofs.prover.scalars import ELEMENTARY
from l1proofs.trusted.errors import Undecided, Undefined
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.terms.signatures import SCALAR
from l1proofs.trusted.terms.symbols import Symbol, kinds_of, signs_of
from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, ONE, Term, sqrt
from l1proofs.trusted.terms.traversal import find, leaves, walk
from l1proofs.trusted.theories.scalars import Level, Named

DRAWS, MAX_FACTORS = 250, 3
_SMALL = (1, 2, 3, 4, 6, 8, 9, 12, 16, 18, 25, 32, 36, 64, 128, 256)
SQUARES = sorted({Fraction(top, bottom) for top in (1, 2, 4, 8, 9, 16) for bottom in _SMALL})
"""The squares of the factors that are tried."""


def is_numeric(term: Term) -> bool:
    """Whether it is made of numbers and fixed symbols alone."""
    return all(part.op in (*ELEMENTARY, Symbol, Level, Named) for part in walk(term))


def _value(leaf: Term, draw: random.Random) -> float:
    if leaf.op is Level:
        return draw.choice((1e-100, 1e-6, 0.05, 0.5, 1 - 1e-6))
    sizes: Sequence[float] = (1, 2, 3, 4, 8, 100, 1e6, 1e30)
    if "integer" not in kinds_of(leaf):
        sizes = (*sizes[:-1], 1e-6, 0.5, 1.001, 1.415, 2.001, 2.829)
    return draw.choice(sizes) * draw.choice(sorted(signs_of(leaf)))


def _largest_ratio(low: Term, high: Term, given: Sequence[Term]) -> float:
    from l1proofs.falsify.evaluate.instance import FloatInstance  # it loads the solvers

    draw, symbols, ratios = random.Random(0), leaves(low, high, *given), []
    for _ in range(DRAWS):
        value = FloatInstance({leaf: _value(leaf, draw) for leaf in symbols})
        with suppress(Undefined, Undecided, ArithmeticError):
            if all(map(value.holds, given)):
                ratios.append(abs(float(value(low)) / float(value(high))))
        if ratios and ratios[-1] > SQUARES[-1]:
            break
    return max(ratios, default=math.inf)


def multiple(square: Fraction, level: Term) -> Term:
    return to_term(sp.sqrt(sp.Rational(square))) * level


def stated_levels(judgement: Judgement, bound: Term, noise: Term) -> Iterator[tuple[Term, list[Fraction]]]:
    """Each stated number, with the squares of the least factors that seem to lift it above `bound`."""
    given = [hypothesis for hypothesis in judgement.given if is_numeric(hypothesis)]
    relations = find(ACCEPTED_SIGNS, *judgement.given, judgement.goal)
    numbers = [*(side for relation in relations for side in relation.args), *find(Named, *relations)]
    for level in dict.fromkeys(numbers) if is_numeric(bound) else ():
        if level.sort == SCALAR and is_numeric(level):
            for unit in (noise.length, ONE, sqrt(noise.length)):
                least = _largest_ratio(bound, unit * level, given) ** 2 * (1 - 1e-9)
                if SQUARES[0] / 4 < least <= SQUARES[-1]:
                    yield unit * level, [square for square in SQUARES if square >= least][:MAX_FACTORS]
                    break
