"""Draws that nobody chooses: they derive from a SHA-256 of the instance.

A uniform number has infinitely many binary digits. The hash gives the first 512, and all that follows is done
in balls. So a draw from a continuous law is a small box that holds a draw from the true law, and not a point
of a grid. What is true throughout the box is true of that draw. A comparison that the digits leave open
raises Undecided.
"""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from flint import arb, ctx

from l1proofs.trusted.errors import Undecided, Undefined
from l1proofs.trusted.exact import numbers
from l1proofs.trusted.exact.clopper_pearson import log_binomial_chance
from l1proofs.trusted.limits import spend
from l1proofs.trusted.recheck import laws
from l1proofs.trusted.recheck.outcomes import Outcome, has_law
from l1proofs.trusted.terms.instance import BUILT_IN, Instance
from l1proofs.trusted.terms.signatures import SET, VECTOR
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories.chance import Noise
from l1proofs.trusted.theories.convex import Labels
from l1proofs.trusted.theories.laws import GAUSSIAN, HEAVY, UNIFORM

PRECISION, ROUGH_PRECISION = 384, 128
"""A box must be much finer than the cells by which proposals are looked up."""
MAX_COUNT = 2**53
Uniforms = Iterator[arb]

CONTINUOUS: dict[str, Callable[[Uniforms], arb]] = {
    UNIFORM.name: lambda u: (2 * next(u) - 1) * arb(3).sqrt(),
    # Box and Muller's method, and Bailey's for Student's law.
    GAUSSIAN.name: lambda u: (-2 * next(u).log()).sqrt() * next(u).cos_pi(),
    HEAVY.name: lambda u: (next(u).root(3) ** -2 - 1).sqrt() * next(u).cos_pi(),
}


def uniforms(key: bytes) -> Uniforms:
    for position in itertools.count():
        spend(2)
        first, second = (hashlib.sha256(b"%b %d %d" % (key, position, half)).digest() for half in (0, 1))
        yield arb((2 * int.from_bytes(first + second) + 1, -513), (1, -513))


def _is_below(left: arb, right: arb) -> bool:
    if not (left < right or left > right):
        raise Undecided("a draw lies on a boundary")
    return bool(left < right)


def _floor(number: arb) -> int:
    if (whole := number.floor().unique_fmpz()) is None:
        raise Undecided("a draw lies on a boundary")
    return int(whole)


def _chooser(options: Sequence[Any], chances: Sequence[Any]) -> Callable[[Uniforms], Any]:
    steps = list(itertools.accumulate(map(numbers.ball, chances[:-1])))

    def choose(u: Uniforms) -> Any:
        spend(len(steps) / 8)
        point = next(u)
        return options[sum(_is_below(step, point) for step in steps)]

    return choose


def binomial(count: int, chance: Any) -> Callable[[Uniforms], int]:
    """By rejection. If the mode has chance c, a step k from it has at most c·min(1, exp(1 − c|k|)).

    That holds for every log-concave law on the integers (Devroye 1987, Computing 39).
    """
    if count > MAX_COUNT:
        raise Undecided(f"labels are drawn for at most {MAX_COUNT} observations of a row")
    rate, centre = numbers.ball(chance), (count + 1) * chance
    mode = _floor(numbers.ball(centre)) if isinstance(centre, numbers.Real) else int(centre.floor())
    log_peak = log_binomial_chance(mode, count, rate)
    peak = log_peak.exp()
    flat = 1 + peak / 2

    def draw(u: Uniforms) -> int:
        while True:
            point = next(u) * (1 + flat)
            log_hat = arb(0) if _is_below(point, flat) else (point - flat).log()
            step = _floor((point.min(flat) - log_hat) / peak + arb(1) / 2)
            hits = mode + (step if _is_below(2 * next(u), arb(1)) else -step)
            if 0 <= hits <= count:
                spend(4)
                if _is_below(next(u).log() + log_hat + log_peak, log_binomial_chance(hits, count, rate)):
                    return hits

    return draw


def _box(around: arb) -> Any:
    """The sign stands apart, so that the number is one product and its square has a plain root."""
    side = -1 if _is_below(around, arb(0)) else 1
    return side * numbers.enclosure((side * around).lower().fmpq(), (side * around).upper().fmpq())


def _spelling(data: Any) -> str:
    if isinstance(data, list | tuple):
        return f"({','.join(map(_spelling, data))})"
    return numbers.spelling(data) if isinstance(data, numbers.Real) else str(data)


def _fixed_value(term: Term, value: Instance, varying: Sequence[Term]) -> Any:
    """What an instance may have chosen of a term: its value, or a noise's member of a family of laws."""
    if term in varying:
        return value.data[term].key
    if has_law(term):
        return laws.entry_law(term, value) if term.op is Noise else ""
    # A fixed vector, such as a lasso solution, may be one of many.
    is_chosen = term.sort in (VECTOR, SET) and not term.is_random and term.op not in BUILT_IN
    try:
        return value(term) if term.is_leaf or is_chosen else ""
    except Undefined:
        return "undefined"


class HashedDraws:
    """`count` outcomes of some leaves, for a statement on an instance. `varying` statistics are formulas."""

    def __init__(
        self,
        statement: Sequence[Term],
        leaves: Sequence[Term],
        count: int,
        value: Instance,
        varying: Sequence[Term] = (),
    ) -> None:
        parts = walk(*statement, *(value.data[statistic] for statistic in varying))
        fixed = [_fixed_value(part, value, varying) for part in parts]
        self.key = hashlib.sha256(
            _spelling([[term.key for term in statement], fixed, count]).encode()
        ).digest()
        with ctx.workprec(PRECISION):
            self._parts = {leaf: self._drawers(leaf, value) for leaf in leaves}

    @staticmethod
    def _drawers(leaf: Term, value: Instance) -> list[tuple[Callable[[Uniforms], Any], Any, Any]]:
        """For each independent part: how it is drawn, and any factor, exact and then rounded."""
        if leaf.op is Labels:
            return [(binomial(*row), None, None) for row in laws.binomials(leaf, value)]
        if laws.outcome_count(leaf, value):
            return [(_chooser(*choice), None, None) for choice in laws.choices(leaf, value)]
        law, deviations = laws.entry_law(leaf, value)
        return [(CONTINUOUS[law.name], exact, numbers.rational_ends(exact)[0]) for exact in deviations]

    def outcome(self, index: int, rounded: bool = False) -> Outcome:
        """If `rounded`, each box is replaced by a rational point, which may only serve to skip the draw."""

        def part(draw: Callable[[Uniforms], Any], factor: Any, near: Any) -> Any:
            if factor is None:
                return draw(u)
            if not (around := draw(u)).is_finite():
                raise Undecided("a draw lies on a boundary")
            return around.mid().fmpq() * near if rounded else _box(around) * factor

        u = uniforms(b"%b %d" % (self.key, index))
        with ctx.workprec(ROUGH_PRECISION if rounded else PRECISION):
            return {
                leaf: laws.assembled(leaf, [part(*each) for each in parts])
                for leaf, parts in self._parts.items()
            }
