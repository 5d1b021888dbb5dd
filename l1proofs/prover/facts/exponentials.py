"""Where the rules of exp and log apply. They come for free, on the exp and log terms that are present."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from itertools import permutations
from math import gcd, lcm

import sympy as sp

from l1proofs.language.statements import addends, factors
from l1proofs.language.translation import evaluated, to_term
from l1proofs.prover.facts.scope import Arguments, Rule, Scope
from l1proofs.prover.facts.sources import AxiomUse
from l1proofs.prover.scalars import rewritten, unknowns
from l1proofs.trusted.limits import MAX_EXPONENT
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.terms.term import ONE, ZERO, Add, E, Exp, Log, Mul, Number, Pow, Term, literal
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories.chance import Converges, Expectation, Integrable, Limit

MAX_MULTIPLE = 16
MAX_COMPARED = 7
MAX_ENCLOSED = 20
KINDS = (Exp, Log, Pow, E.op)


def _differ(first: Term, second: Term) -> bool:
    normaliser = Normaliser()
    return first is not second and normaliser.normal(first, {}) != normaliser.normal(second, {})


def _own_exponents(term: Term) -> list[Term]:
    if term.op is Pow:
        return [] if term.exponent.op is Number else [Log(term.base), term.exponent * Log(term.base)]
    return [term if term.op is Log else term.x if term.op is Exp else ONE]


def _outside_averages(terms: list[Term], scope: Scope) -> list[Term]:
    inside = {part for term in scope.find(Expectation, Integrable, Limit, Converges) for part in term.args}
    return [term for term in terms if _own_exponents(term) and not (term.op is Exp and term in inside)]


def exponents(scope: Scope) -> list[Term]:
    """The arguments of exp and the logs that the statement's atoms stand for, if they could interact."""
    found: dict[object, Term] = {}
    for term in _outside_averages(scope.stated(*KINDS), scope):
        for part in find(KINDS, rewritten(term)) if _to_rewritten(term) else [term]:
            for exponent in _own_exponents(part):
                found.setdefault(scope.normaliser.normal(exponent, {}), exponent)
    return list(found.values())


def _split(addend: Term) -> tuple[Fraction, Term]:
    """The rational coefficient, and the rest."""
    first, *rest = factors(addend)
    if first.op is not Number:
        return Fraction(1), addend
    return first.value, Mul(*rest) if len(rest) > 1 else (*rest, ONE)[0]


def _partial_sums(parts: list[Term] | tuple[Term, ...]) -> Arguments:
    return ((Add(*parts[:index]), parts[index]) for index in range(1, len(parts)))


def _whole_power(count: int, unit: Term) -> Arguments:
    """Where exp_sum gives exp(count·unit) = exp(unit)^count."""
    if count < 0 or count > 1:
        first, second = (count, -count) if count < 0 else (count // 2, count - count // 2)
        yield first * unit, second * unit
        for part in sorted({abs(first), second}):
            yield from _whole_power(part, unit)


@lru_cache(maxsize=1024)
def _to_rewritten(term: Term) -> tuple[AxiomUse, ...]:
    """Facts that link exp(−log x), say, to 1/x. Sympy rewrites what the user types, but not what is cited."""
    simple = rewritten(term)
    if not _differ(term, simple):
        return ()
    if term.op is Log:
        tangents = [AxiomUse("exp_tangent", pair) for pair in permutations([term, simple])]
        return (AxiomUse("exp_log", term.args), *tangents, *_to_rewritten(Exp(simple)))
    *logarithms, exponent = _own_exponents(term)
    uses, simple = [use for each in logarithms for use in _to_rewritten(each)], rewritten(exponent)
    if _differ(exponent, simple):
        uses.append(AxiomUse("exp_tangent", (exponent, simple)))
    powers = [part for part in addends(simple) if _split(part)[1].op is Log]
    others = [part for part in addends(simple) if part not in powers]
    sums = list(_partial_sums([Add(*others), *powers] if others else powers))
    for coefficient, logarithm in map(_split, powers):
        uses.append(AxiomUse("exp_log", logarithm.args))
        for count in coefficient.as_integer_ratio():
            sums += (
                _whole_power(count, logarithm / coefficient.denominator) if abs(count) <= MAX_EXPONENT else ()
            )
    return (*uses, *(AxiomUse("exp_sum", pair) for pair in sums))


def as_sympy_writes_them(scope: Scope) -> Iterator[AxiomUse]:
    for term in _outside_averages(scope.find(*KINDS), scope):
        yield from _to_rewritten(term)


def each_logarithm(scope: Scope) -> Arguments:
    yield from (exponent.args for exponent in exponents(scope) if exponent.op is Log)


def into_common_units(scope: Scope) -> Arguments:
    """Writes each exponential as a product of whole powers of a few."""
    present = exponents(scope)
    multiples: dict[Term, set[Fraction]] = {}
    for parts in (addends(_expanded(exponent)) for exponent in present):
        yield from _partial_sums(parts)
        for coefficient, unit in map(_split, parts):
            multiples.setdefault(unit, set()).add(coefficient)
    for unit, numbers in multiples.items():
        step = Fraction(gcd(*(c.numerator for c in numbers)), lcm(*(c.denominator for c in numbers)))
        if len(numbers) > 1 and max(map(abs, numbers)) <= MAX_MULTIPLE * step:
            counts = range(min(1, min(numbers) // step), max(0, max(numbers) // step))
            yield from ((count * step * unit, step * unit) for count in counts if count)

    logarithms = [exponent for exponent in present if exponent.op is Log]
    for logarithm in logarithms if len(logarithms) > 1 else []:
        logs = [Log(f.base) * f.exponent if f.op is Pow else Log(f) for f in factors(rewritten(logarithm.x))]
        if not set(find(Log, *logs)).difference(logarithms):
            yield from _partial_sums(logs)


@lru_cache(maxsize=1024)
def _expanded(exponent: Term) -> Term:
    if exponent.op is Log:
        return exponent
    try:
        return to_term(sp.expand(evaluated(exponent), log=False, power_exp=False, power_base=False))
    except (ValueError, TypeError):  # it has no real value
        return exponent


def equal_exponents(scope: Scope) -> Arguments:
    yield from ((each, _expanded(each)) for each in exponents(scope) if _differ(each, _expanded(each)))


def each_against_each(scope: Scope) -> Arguments:
    present = exponents(scope)
    if present and len(present) <= MAX_COMPARED:
        yield from permutations([*present, ZERO], 2)


def near_a_fraction(exponent: Term, near: Fraction) -> Iterator[AxiomUse]:
    """The tangents between an exponent and a fraction, and exp of the fraction to about seven digits."""
    number = literal(near)
    if number is not exponent:
        yield from (AxiomUse("exp_tangent", pair) for pair in permutations([exponent, number]))
    if 0 < abs(near) <= MAX_ENCLOSED:
        order = literal(2 * int(2 * abs(near) + 4) + 1)
        yield from (AxiomUse("exp_taylor", (side, order)) for side in (number, -number))
        yield AxiomUse("exp_sum", (number, -number))


def around_constants(scope: Scope) -> Iterator[AxiomUse]:
    for exponent in exponents(scope):
        if exponent.op is Number:
            yield from near_a_fraction(exponent, exponent.value)
        elif not unknowns(exponent) and (size := sp.N(evaluated(exponent))).is_real and abs(size) < 1e300:
            yield from near_a_fraction(exponent, Fraction(float(size)).limit_denominator(1000))


def _of_axiom(name: str, propose: Callable[[Scope], Iterable[AxiomUse]], scope: Scope) -> Arguments:
    return (use.arguments for use in propose(scope) if use.name == name)


RULES = (
    *(
        Rule(name, partial(_of_axiom, name, as_sympy_writes_them), tier=0, stage=4, free=True)
        for name in ("exp_log", "exp_sum", "exp_tangent")
    ),
    Rule("exp_log", each_logarithm, tier=3, stage=5, free=True),
    Rule("exp_sum", into_common_units, tier=3, stage=5, free=True),
    Rule("exp_tangent", equal_exponents, tier=3, stage=6, free=True),
    Rule("exp_tangent", each_against_each, tier=4, stage=6, free=True),
    *(
        Rule(name, partial(_of_axiom, name, around_constants), tier=5, stage=7, free=True)
        for name in ("exp_taylor", "exp_sum", "exp_tangent")
    ),
)
