"""Where the axioms about a standard normal variable apply."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from l1proofs.language.statements import is_strict, opposite, ordered
from l1proofs.prover.facts.scope import Arguments, Rule, Scope
from l1proofs.trusted.terms.term import ZERO, Abs, Not, Term
from l1proofs.trusted.theories.chance import Probability, StandardNormal


def _tails(chances: Iterable[Term]) -> Iterator[tuple[Term, Term]]:
    """The Y and t of each Pr(Y > t) with a fixed t."""
    for chance in chances:
        event = opposite(chance.event.args[0]) if chance.event.op is Not else chance.event
        if is_strict(event) and not ordered(event)[0].is_random:
            yield ordered(event)[1], ordered(event)[0]


def _one_sided(scope: Scope) -> list[tuple[Term, Term]]:
    return [(Z, t) for Z, t in _tails(scope.find(Probability)) if Z.op is StandardNormal]


def _two_sided(scope: Scope) -> list[tuple[Term, Term]]:
    tails = _tails(scope.stated(Probability))
    return [(Y.x, t) for Y, t in tails if Y.op is Abs and Y.x.op is StandardNormal]


def chernoff_slope(scope: Scope) -> Arguments:
    """The exponent s²/2 − s·t of Chernoff's bound is least at s = t."""
    yield from ((Z, t, t) for Z, t in _one_sided(scope))


def completed_square(scope: Scope) -> Arguments:
    yield from ((Z, t, t**2 / 2) for Z, t in _one_sided(scope))


def halves_of_the_exponent(scope: Scope) -> Arguments:
    yield from ((-(t**2) / 2, t**2) for _, t in _one_sided(scope))


def both_sides(scope: Scope) -> Arguments:
    for Z, t in _two_sided(scope):
        yield from ((Z, t), (Z, ZERO))


def from_the_centre(scope: Scope) -> Arguments:
    yield from ((Z, ZERO, t) for Z, t in _two_sided(scope))


RULES = (
    Rule("markov", chernoff_slope, tier=0),
    Rule("gaussian_integral", completed_square, tier=0),
    Rule("exp_sum", halves_of_the_exponent, tier=0, free=True),
    Rule("gaussian_mirror", both_sides, tier=0),
    Rule("gaussian_shift", from_the_centre, tier=0),
)
