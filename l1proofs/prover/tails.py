"""Sub-Gaussian tail bounds for the noise's largest correlation, its linear forms and its largest entries."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from l1proofs.prover.facts.sources import Lemma, Source, fact
from l1proofs.prover.records import lifted
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.terms.symbols import symbol
from l1proofs.trusted.terms.term import (
    ONE,
    ZERO,
    Abs,
    And,
    Correlations,
    Eq,
    Exp,
    Le,
    Log,
    Lt,
    Masked,
    Not,
    Term,
    literal,
    sqrt,
)
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories.chance import Expectation, Noise, Probability, StandardNormal, law_of
from l1proofs.trusted.theories.matrices import FREE, Design, columns_of
from l1proofs.trusted.theories.means import Likeliest, between, forces, integrable
from l1proofs.trusted.theories.selections import Union
from l1proofs.trusted.theories.vectors import (
    Coordinate,
    Inner,
    Norm2,
    NormInf,
    Ones,
    SetSymbol,
    Size,
    UnitVector,
)

Prover = Callable[[Judgement, Sequence[Source]], Theorem | None]
LEVEL = symbol("tail level", "real")
NORMAL = StandardNormal("Z")
_HALVES = fact("exp_sum", -(LEVEL**2) / 2, LEVEL**2)


@dataclass(frozen=True)
class Tail:
    """Pr(number > spread·t) ≤ count·exp(−t²/2) for every t ≥ 0."""

    noise: Term
    number: Term
    spread: Term
    count: Term
    facts: tuple[Source, ...] = ()
    """Those that show it, if it needs no lemma."""
    is_strict: bool = True
    """If not, the event includes equality, and the spread is taken to be positive."""

    @property
    def event(self) -> Term:
        return (Lt if self.is_strict else Le)(self.spread * LEVEL, self.number)

    def judgement(self, *given: Term) -> Judgement:
        return Judgement(Probability(self.event) <= self.count * Exp(-(LEVEL**2) / 2), (LEVEL >= 0, *given))


def of_correlations(design: Term, noise: Term) -> list[Tail]:
    t, spread, largest = LEVEL, noise.scale * sqrt(design.n), NormInf(design.T @ noise)

    def tail(factor: int, *facts: Source) -> Tail:
        return Tail(noise, largest, spread, factor * design.p, facts)

    try:
        if law_of(noise) != "gaussian":
            moment = fact("subgaussian_maximum", design, noise, t / spread)
            return [tail(2, moment, fact("markov", largest, spread * t, t / spread), _HALVES)]
        union = fact("union_bound", design, noise, NORMAL, t)
    except StatementError:
        return []
    chernoff = (fact("markov", NORMAL, t, t), fact("gaussian_integral", NORMAL, t, t**2 / 2), _HALVES)
    shifted = (fact("gaussian_shift", NORMAL, 0, t), fact("gaussian_mirror", NORMAL, 0))
    return [tail(2, union, *chernoff), tail(1, union, *shifted)]


def of_stated_numbers(*terms: Term) -> Iterator[Tail]:
    """Of each ⟨f, ε⟩, ‖ε‖∞ and ‖(Xᵀε)[S]‖∞ in the terms."""
    in_absolute_value = {term.x for term in find(Abs, *terms)}
    for product in find(Inner, *terms):
        if form := _as_a_form(product):
            f, noise = form
            spread = noise.scale * Norm2(f)
            if product not in in_absolute_value:
                yield Tail(noise, Inner(f, noise), spread, ONE)
            yield Tail(noise, Abs(Inner(f, noise)), spread, literal(2))
    for norm in find(NormInf, *terms):
        v, count = (norm.v.v, Size(norm.v.S)) if norm.v.op is Masked else (norm.v, norm.v.length)
        is_bounded = v.op is Correlations and v.X.op is Design and columns_of(v.X) != FREE
        if v.op is Noise and not count.is_random:
            yield Tail(v, norm, v.scale, 2 * count)
        elif is_bounded and v is not norm.v and v.v.op is Noise and not count.is_random:
            yield Tail(v.v, norm, v.v.scale * sqrt(v.X.n), 2 * count)


def with_equality(tails: Iterable[Tail]) -> Iterator[Tail]:
    """Those that can also be shown for Pr(number ≥ spread·t)."""
    for tail in tails:
        if tail.number.op is not NormInf or (tail.facts and tail.count is 2 * tail.number.v.length):
            yield replace(tail, is_strict=False)


def _as_a_form(product: Term) -> tuple[Term, Term] | None:
    """The fixed f and the noise of ⟨f, ε⟩."""
    for f, other in (product.args, product.args[::-1]):
        if other.op is Correlations:
            f, other = other.X @ f, other.v
        if other.op is Noise and not f.is_random:
            return f, other
    return None


@cache
def tail_theorem(tail: Tail, prove: Prover) -> Theorem | None:
    try:
        if tail.facts and not tail.is_strict:
            X, slope = tail.number.v.X, LEVEL / tail.spread
            moment = fact("subgaussian_maximum", X, tail.noise, slope)
            return prove(tail.judgement(), [moment, *_markov(tail, prove), _HALVES])
        if tail.facts:
            return prove(tail.judgement(), tail.facts)
        if not tail.is_strict:
            lemma = _by_chernoff(tail, prove)
            return prove(tail.judgement(tail.spread > 0), [lemma]) if lemma else None
        return _of_a_maximum(tail, prove) if tail.number.op is NormInf else _of_a_form(tail, prove)
    except StatementError:  # the noise is not sub-Gaussian
        return None


def _markov(tail: Tail, prove: Prover, *given: Term) -> list[Source]:
    """For exp(t·number/spread)."""
    slope = LEVEL / tail.spread
    if tail.is_strict:
        return [fact("markov", tail.number, tail.spread * LEVEL, slope)]
    power = Exp(slope * tail.number)
    exceeds = power >= Exp(LEVEL**2)
    forced = Judgement(forces(tail.event, power, exceeds), (LEVEL >= 0, *given))
    theorem = prove(forced, [fact("exp_tangent", power.x, LEVEL**2)])
    sure = [Lemma("true at every outcome", lifted(theorem))] if theorem else []
    return [fact("markov_mean", Probability(tail.event), exceeds), *sure]


def _by_chernoff(tail: Tail, prove: Prover, *given: Term) -> Lemma | None:
    """For ⟨f, ε⟩ or its absolute value, given that the spread is positive and at least σ‖f‖₂."""
    given = (*given, tail.spread > 0, tail.noise.scale * Norm2(_weights(tail)) <= tail.spread)
    if tail.number.op is Abs:
        sides = [
            replace(tail, number=Inner(f, tail.noise), count=ONE) for f in (_weights(tail), -_weights(tail))
        ]
        lemmas = [lemma for side in sides if (lemma := _by_chernoff(side, prove))]
        return _as_a_number(tail, lemmas, prove, *given)
    slope = LEVEL / tail.spread
    exponent = (slope * tail.noise.scale * Norm2(_weights(tail))) ** 2 / 2
    facts = [
        fact("subgaussian", tail.noise, slope * _weights(tail)),
        *_markov(tail, prove, *given),
        fact("exp_tangent", LEVEL**2 / 2, exponent),
        _HALVES,
    ]
    theorem = prove(tail.judgement(*given), facts)
    return Lemma("Chernoff's bound", theorem) if theorem else None


def _weights(tail: Tail) -> Term:
    return tail.number.x.u if tail.number.op is Abs else tail.number.u


def _as_a_number(tail: Tail, cited: Sequence[Source], prove: Prover, *given: Term) -> Lemma | None:
    """Only a statement with a probability can set events aside, and citing it bounds the event's chance."""
    stated = tail.judgement(*given)
    theorem = prove(Judgement(Not(tail.event), stated.given, 1 - stated.goal.rhs), cited)
    return Lemma("the union bound", theorem) if theorem else None


def _of_a_form(tail: Tail, prove: Prover) -> Theorem | None:
    f = _weights(tail)
    vanishing = _as_a_number(tail, [fact("cauchy_schwarz", f, tail.noise)], prove, Eq(Norm2(f), 0))
    return prove(tail.judgement(), list(filter(None, (vanishing, _by_chernoff(tail, prove)))))


def _of_a_maximum(tail: Tail, prove: Prover) -> Theorem | None:
    inside = tail.number.v
    # The normal form knows that a set and its complement cover all indices.
    rows = SetSymbol("any rows", inside.length)
    v, S = inside.args if inside.op is Masked else (inside, Union(rows, ~rows))
    e = Likeliest(v, S, tail.spread * LEVEL)
    f = e if v is tail.noise else v.X @ e
    short = fact("full_norm_comparison", e) if v is tail.noise else fact("column_mixture", f)
    one = _by_chernoff(Tail(tail.noise, Abs(Inner(f, tail.noise)), tail.spread, literal(2)), prove)
    cited = [fact("union_of_entries", e), short, one, None if inside.op is Masked else _length(S, prove)]
    return prove(tail.judgement(), [fact("size", S), *filter(None, cited)])


def _length(S: Term, prove: Prover) -> Lemma | None:
    j = Coordinate("any j", S.length)
    one = Inner(UnitVector(j), Ones(S.length))
    theorem = prove(Judgement(Eq(one, 1)), [fact("entry", one)])
    return Lemma("the ones add up to the length", lifted(theorem, j)) if theorem else None


def mean_of_maximum(largest: Term, prove: Prover) -> Lemma | None:
    """E‖Xᵀε‖∞ ≤ σ√(2n·log(2p)), by Jensen's inequality for exp(s‖Xᵀε‖∞) at the best s."""
    (X, noise), s = largest.v.args, symbol("any slope", "positive")
    logarithm, spread, power = Log(2 * X.p), noise.scale * sqrt(X.n), Exp(s * largest)
    exponent, mean = (spread * s) ** 2 / 2, Expectation(largest)
    try:
        moment = fact("subgaussian_maximum", X, noise, s)
    except StatementError:
        return None
    below = prove(Judgement(between(ZERO, largest, power / s)), [fact("exp_tangent", s * largest, 0)])
    facts: list[Source] = [
        moment,
        fact("mean_constant", 0),
        fact("mean_linear", 0, 1 / s, power),
        fact("mean_monotone", 0, largest, power / s),
        fact("mean_linear", 0, s, largest),
        fact("jensen", power),
        *([Lemma("true at every outcome", lifted(below))] if below else []),
    ]
    by_jensen = prove(Judgement(And(integrable(largest), Exp(s * mean) <= 2 * X.p * Exp(exponent))), facts)
    facts = [
        fact("exp_log", 2 * X.p),
        fact("exp_sum", logarithm, exponent),
        fact("exp_tangent", s * mean, logarithm + exponent),
        *([Lemma("Jensen's inequality", by_jensen)] if by_jensen else []),
    ]
    theorem = prove(Judgement(And(integrable(largest), s * mean <= logarithm + exponent)), facts)
    return Lemma("the mean of a maximum", theorem, {s: sqrt(2 * logarithm) / spread}) if theorem else None
