"""Inequalities in one variable with exp and log: by the sign of the derivative, or by tangents.

Floats choose the pieces and the points. Each step is then an ordinary proof, from the mean value theorem.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise

import sympy as sp

from l1proofs.language.statements import is_inequality, is_strict, ordered
from l1proofs.language.translation import evaluated, to_term
from l1proofs.prover.facts.exponentials import exponents, near_a_fraction
from l1proofs.prover.facts.scope import Scope
from l1proofs.prover.facts.sources import AxiomUse, Lemma, Source
from l1proofs.prover.scalars import has_only_symbols, unknowns
from l1proofs.trusted.errors import Undecided, Undefined, Unsupported
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.terms.symbols import signs_of, symbol
from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, Le, Lt, Operator, Term
from l1proofs.trusted.terms.traversal import find, leaves, substitute
from l1proofs.trusted.theories.scalars import MeanPoint, derivative

Prover = Callable[[Judgement, Sequence[Source]], Theorem | None]
MAX_DERIVATIVES, MAX_PIECES, MAX_TANGENTS = 4, 6, 3
GRID = sorted(side * 1.17**k for side in (1, -1) for k in range(-40, 31))
VARIABLE = symbol("any point", "real")


def _applies(judgement: Judgement) -> bool:
    return (
        judgement.probability is None
        and is_inequality(judgement.goal)
        and len(leaves(*judgement.terms)) == 1
        and has_only_symbols(*judgement.terms)
        and bool(unknowns(*exponents(Scope([judgement.goal], Normaliser()))))
    )


def by_calculus(judgement: Judgement, prove: Prover, depth: int = MAX_DERIVATIVES) -> list[Source] | None:
    """What the judgement should follow from."""
    if not _applies(judgement):
        return None
    curve = _Curve(judgement)
    try:
        pieces = list(curve.monotone_pieces()) if depth else []
    except Unsupported:
        pieces = []
    lemmas: list[Source] = []
    for piece in pieces if len(pieces) <= MAX_PIECES else []:
        theorem = curve.on_piece(*piece, prove, depth)
        if theorem is None:
            break
        lemmas.append(Lemma("monotone piece", theorem))
    return lemmas if lemmas and len(lemmas) == len(pieces) else curve.tangents() or None


def _recognised(number: float) -> sp.Expr | None:
    """The number as a simple fraction, or as the logarithm, exponential or root of one."""
    forms = [(number, sp.Add), (math.exp(min(number, 700)), sp.log)]
    forms += [(math.log(number), sp.exp), (number**2, sp.sqrt)] if number > 0 else []
    for value, form in forms:
        simple = Fraction(value).limit_denominator(100)
        if abs(simple - value) < 1e-7 and (simple or form is sp.Add or form is sp.exp):
            return form(sp.Rational(simple))
    return None


class _Curve:
    """f, the goal's larger side less its smaller, where the hypotheses hold."""

    def __init__(self, judgement: Judgement) -> None:
        from l1proofs.falsify.evaluate.instance import FloatInstance  # it loads the solvers

        self._at = lambda x: FloatInstance({VARIABLE: x})
        self.judgement, (self.x,) = judgement, leaves(*judgement.terms)
        smaller, larger = ordered(judgement.goal)
        self.f, self.signs = larger - smaller, signs_of(self.x)
        # Floats are also taken where the symbol's own assumptions fail, as at an end of its range.
        self._freed = cache(lambda term: substitute(term, {self.x: VARIABLE}))

    def value(self, term: Term, x: float) -> float:
        try:
            return float(self._at(x)(self._freed(term)))
        except (Undefined, Undecided, OverflowError):
            return math.nan

    def admits(self, x: float) -> bool:
        if x and (1 if x > 0 else -1) not in self.signs:
            return False
        try:
            return all(map(self._at(x).holds, map(self._freed, self.judgement.given)))
        except (Undefined, Undecided, OverflowError):
            return False

    def _ends(self) -> list[sp.Expr]:
        """Where a hypothesis may change its truth value."""
        ends, x = [] if self.signs >= {-1, 1} else [sp.S.Zero], evaluated(VARIABLE)
        for gap in (each.lhs - each.rhs for each in find(ACCEPTED_SIGNS, *self.judgement.given)):
            line = evaluated(self._freed(gap))
            if line.diff(x) != 0 and not line.diff(x).free_symbols:
                ends.append(sp.expand(-line.subs(x, 0) / line.diff(x)))
            else:
                ends += filter(lambda end: end is not None, map(_recognised, self._crossings(gap, GRID)))
        return ends

    def _crossings(self, term: Term, points: Sequence[float]) -> Iterator[float]:
        values = [(x, value) for x in points if abs(value := self.value(term, x)) > 0]
        for (low, first), (high, second) in pairwise(values):
            if first * second < 0 and low < 0 < high and self.value(term, 0.0) == 0:
                yield 0.0
            elif first * second < 0:
                for _ in range(60):
                    middle = (low + high) / 2
                    low, high = (middle, high) if self.value(term, middle) * first > 0 else (low, middle)
                yield low

    def _samples(self) -> list[float]:
        ends = sorted({float(end) for end in self._ends()})
        inner = [low + (high - low) * k / 16 for low, high in pairwise(ends) for k in range(1, 16)]
        near = [end + side * 10.0**k for end in ends for side in (1, -1) for k in (-3, -1, 0)]
        return sorted(filter(self.admits, {*GRID, *inner, *near}))

    def monotone_pieces(self) -> Iterator[tuple[sp.Expr | None, sp.Expr | None, bool]]:
        """The two ends of each, and whether f rises. Nothing if a turning point has no formula."""
        slope, samples = derivative(self.f, self.x), self._samples()
        turns = [_recognised(x) for x in self._crossings(slope, samples) if self.admits(x)]
        if any(turn is None for turn in turns):
            return
        cuts = sorted({round(float(cut), 9): cut for cut in [*turns, *self._ends()]}.items())  # type: ignore[arg-type]
        for (start, low), (stop, high) in pairwise([(-math.inf, None), *cuts, (math.inf, None)]):
            slopes = [self.value(slope, x) for x in samples if start < x < stop]
            if slopes:
                yield low, high, not any(value < 0 for value in slopes)

    def on_piece(
        self, low: sp.Expr | None, high: sp.Expr | None, rises: bool, prove: Prover, depth: int
    ) -> Theorem | None:
        """f is at least its value at the piece's lower end."""

        def inside(x: Term, relation: Operator) -> tuple[Term, ...]:
            return tuple(relation(*map(to_term, pair)) for pair in ((low, x), (x, high)) if None not in pair)

        piece = Judgement(self.judgement.goal, self.judgement.given + inside(self.x, Le))
        anchor = low if rises else high
        if anchor is None or math.isnan(height := self.value(self.f, float(anchor))):
            return prove(piece, _Curve(piece).tangents())
        must_move = is_strict(piece.goal) and height < 1e-12
        slope = (1 if rises else -1) * evaluated(self._freed(self.f)).diff(evaluated(VARIABLE))
        monotone = Judgement((Lt if must_move else Le)(0, to_term(slope)), inside(VARIABLE, Lt))
        theorem = prove(monotone, [])
        if theorem is None and (cited := by_calculus(monotone, prove, depth - 1)):
            theorem = prove(monotone, cited)
        if theorem is None:
            return None
        point = MeanPoint("xi" if self.x.name != "xi" else "eta", self.f, self.x, to_term(anchor))
        return prove(piece, [AxiomUse("mean_value", (point,)), Lemma("slope", theorem, {VARIABLE: point})])

    def tangents(self) -> list[Source]:
        """Each exponential's tangents, at fractions near the points where f is least."""
        samples = [x for x in self._samples() if abs(x) < 30]
        try:
            turns = list(self._crossings(derivative(self.f, self.x), samples))
        except Unsupported:
            turns = []
        points = [x for x in [*turns, *map(float, self._ends())] if math.isfinite(self.value(self.f, x))]
        facts: dict[Source, None] = {}
        for x in sorted(points or samples, key=lambda x: self.value(self.f, x))[:MAX_TANGENTS]:
            for exponent in exponents(Scope([self.f], Normaliser())):
                if unknowns(exponent) and abs(level := self.value(exponent, x)) < 30:
                    facts |= dict.fromkeys(near_a_fraction(exponent, Fraction(level).limit_denominator(200)))
        return list(facts)
