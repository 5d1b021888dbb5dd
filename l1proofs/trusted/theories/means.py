"""The laws of means, and the moments of the noise.

A mean exists only where an axiom concludes that it does. A premise Pr(A) ≥ 1 comes from the kernel's rule
that lifts a pointwise theorem. Every random term, a statistic and a chosen solution too, is measurable.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from l1proofs.trusted.terms.axioms import (
    Axiom,
    Condition,
    Form,
    any_scalar,
    any_set,
    any_statement,
    any_text,
    any_vector,
    fixed,
)
from l1proofs.trusted.terms.term import (
    ARITHMETIC,
    AVERAGE,
    LINEAR,
    Abs,
    And,
    Eq,
    Exp,
    Image,
    Implies,
    Mul,
    Not,
    Operator,
    Or,
    Term,
    both,
)
from l1proofs.trusted.terms.traversal import closed_parts, require_fixed
from l1proofs.trusted.theories.chance import (
    Expectation,
    Integrable,
    Noise,
    Probability,
    StandardNormal,
    law_of,
)
from l1proofs.trusted.theories.design import GramSolution, LeastBlockEigenvalue, gram, gram_solve, remainder
from l1proofs.trusted.theories.laws import is_family
from l1proofs.trusted.theories.matrices import ColumnNorms, bounded, normalised
from l1proofs.trusted.theories.regressions import regression_of
from l1proofs.trusted.theories.scalars import AbsolutePower, Named
from l1proofs.trusted.theories.selections import Projected, ShortestFit
from l1proofs.trusted.theories.variables import S, X, c, f, g, n, p, t, u, v
from l1proofs.trusted.theories.vectors import (
    NORMS,
    AllIndices,
    Entrywise,
    Inner,
    NamedVector,
    Norm1,
    Norm2,
    NormInf,
    Size,
)

_FUNCTIONS = {*ARITHMETIC, *LINEAR, *NORMS, Inner, Entrywise, Named, NamedVector, AbsolutePower}
_FUNCTIONS |= {GramSolution, Projected, ShortestFit}


@lru_cache(maxsize=4096)
def determined_by(term: Term) -> frozenset[Term] | None:
    """The noises that a term is a function of. None if it may follow any, as a statistic or a choice may."""
    if not term.is_random or term.op in (Noise, StandardNormal):
        return frozenset([term] if term.is_random else [])
    regression = regression_of(term.v) if term.op is Image else None
    is_fit = regression is not None and regression.X is term.X  # all its minimisers share it
    if term.op not in _FUNCTIONS:
        return None
    found: frozenset[Term] = frozenset()
    for own in map(determined_by, closed_parts(term.v) if is_fit else term.args):
        if own is None:
            return None
        found |= own
    return found


def are_independent(first: Term, second: Term) -> bool:
    one, other = determined_by(first), determined_by(second)
    return one is not None and other is not None and one.isdisjoint(other)


def _apart(pair: Term) -> Condition:
    words = "the two factors of {} are functions of separate noises"
    return Condition(pair, words, lambda pair: are_independent(*pair.args))


def integrable(*numbers: Term) -> Term:
    return both(*(Integrable(number) > 0 for number in numbers))


def surely(event: Term) -> Term:
    return Probability(event) >= 1


def _has_mean(number: Term, mean: Term | int) -> Term:
    return And(integrable(number), Eq(Expectation(number), mean))


Likeliest = Operator(
    "Likeliest",
    "v: vector n, S: set n, t: scalar -> vector n",
    text="e∗({v}, {S}, {t})",
    tex=r"e^*\left({v}, {S}, {t}\right)",
    meaning="{self} is the unit vector of the first index in {S} at which Pr(|{v}| > {t}) is largest, and 0 if"
    " {S} is empty",
    chance=AVERAGE,
    check=lambda e: require_fixed("the set and the level of a union bound", e.S, e.t),
)
"""Proofs use it. It has no value on an instance."""

_Y, _V, _W, _A = any_scalar("Y"), any_scalar("V"), any_scalar("W"), any_statement("A")
_Z, _sigma = StandardNormal(any_text("Z")), any_scalar("sigma")
_eps = Noise(any_text("epsilon"), n, _sigma, any_text("law"))
_h, _k, _rows = any_vector("h", n), any_vector("k", n), any_set("R", n)
_f, _g, _square = Inner(f, _eps), Inner(g, _eps), Inner(_eps, _eps)
_one_law = Condition(_eps, "{} has one law, not a family", lambda eps: not is_family(eps))
_gaussian = Condition(_eps, "{} is Gaussian", lambda eps: law_of(eps) == "gaussian")
_scores, _e, _chance = X.T @ _eps, Likeliest(v, S, t), Probability(_A)


def _traces() -> Iterator[Form]:
    """⟨ε, Aε⟩ has the mean σ²·trace(A). Each A is positive semidefinite, so smaller variances lower it."""
    for form, trace, parts in (
        (_square, n, []),
        (Inner(_eps[_rows], _eps), Size(_rows), [_rows]),
        (Inner(_scores, _scores), Norm2(ColumnNorms(X)) ** 2, [X]),
        (Inner(_scores[S], _scores), Norm2(ColumnNorms(X)[S]) ** 2, [X, S]),
        (Inner(gram_solve(X, None, _scores), _scores), n * p, [X]),
        (Inner(gram_solve(X, S, _scores[S]), _scores), n * Size(S), [X, S]),
    ):
        yield Form([form], _has_mean(form, _sigma**2 * trace), [*fixed(*parts), _one_law])
        yield Form([form], And(integrable(form), Expectation(form) <= _sigma**2 * trace), fixed(*parts))
    form = Inner(Projected(X, S, _eps), _eps)  # its trace is the rank of the columns in S
    bound = And(integrable(form), Expectation(form) <= _sigma**2 * Size(S))
    full_rank = Implies(LeastBlockEigenvalue(X, S) > 0, Eq(Expectation(form), _sigma**2 * Size(S)))
    yield Form([form], And(bound, full_rank), [*fixed(X, S), _one_law])
    yield Form([form], bound, fixed(X, S))


def _gaussian_moments() -> Iterator[Form]:
    """Isserlis's theorem."""
    h, k = Inner(_h, _eps), Inner(_k, _eps)
    pairs = Inner(f, g) * Inner(_h, _k) + Inner(f, _h) * Inner(g, _k) + Inner(f, _k) * Inner(g, _h)
    for factors, mean, parts in (
        ((_f, _g, h), 0, [f, g, _h]),
        ((_f, _square), 0, [f]),
        ((_f, _g, h, k), _sigma**4 * pairs, [f, g, _h, _k]),
        ((_f, _g, _square), _sigma**4 * (n + 2) * Inner(f, g), [f, g]),
        ((_square, _square), _sigma**4 * n * (n + 2), []),
    ):
        yield Form([Mul(*factors)], _has_mean(Mul(*factors), mean), [*fixed(*parts), _gaussian])
    for power, moment in ((_Z, 0), (_Z**2, 1), (_Z**3, 0), (_Z**4, 3)):
        yield Form([power], _has_mean(power, moment))


def between(low: Term, number: Term, high: Term) -> Term:
    return And(low <= number, number <= high)


def forces(event: Term, number: Term, exceeds: Term) -> Term:
    """What Markov's inequality needs of each outcome."""
    return And(number >= 0, Implies(event, exceeds))


def _jensen(outer: Term, conclusion: Term) -> Form:
    return Form([outer], Implies(integrable(outer), And(integrable(_Y), conclusion)))


def _column_lengths() -> Iterator[Form]:
    for lengths, count in ((ColumnNorms(X), p), (ColumnNorms(X)[S], Size(S))):
        yield Form([lengths], Eq(Norm2(lengths) ** 2, n * count), [normalised])
        yield Form([lengths], Norm2(lengths) ** 2 <= n * count, [bounded])


_whole, _block = GramSolution(X, AllIndices(p), u), GramSolution(X, S, u)

OPERATORS = (Likeliest,)
AXIOMS = (
    Axiom("mean_constant", "A fixed number is its own mean", Form([c], _has_mean(c, c), fixed(c))),
    Axiom(
        "mean_linear",
        "The mean is linear",
        Form(
            [_Y, c, _W],
            Implies(integrable(_Y, _W), _has_mean(_Y + c * _W, Expectation(_Y) + c * Expectation(_W))),
            fixed(c),
        ),
    ),
    Axiom(
        "mean_monotone",
        "What lies between two integrable numbers is integrable, and its mean lies between theirs",
        Form(
            [_V, _Y, _W],
            Implies(
                And(surely(between(_V, _Y, _W)), integrable(_V, _W)),
                And(integrable(_Y), between(*map(Expectation, (_V, _Y, _W)))),
            ),
        ),
    ),
    Axiom(
        "mean_independent",
        "The means of independent numbers multiply",
        Form(
            [_Y * _W],
            Implies(integrable(_Y, _W), _has_mean(_Y * _W, Expectation(_Y) * Expectation(_W))),
            [_apart(_Y * _W)],
        ),
    ),
    Axiom(
        "jensen",
        "Jensen's inequality",
        _jensen(_Y**2, Expectation(_Y) ** 2 <= Expectation(_Y**2)),
        _jensen(Abs(_Y), Abs(Expectation(_Y)) <= Expectation(Abs(_Y))),
        Form([Exp(_Y)], Implies(integrable(_Y, Exp(_Y)), Exp(Expectation(_Y)) <= Expectation(Exp(_Y)))),
    ),
    Axiom(
        "markov_mean",
        "Markov's inequality. Its strict form covers a mean of 0, and for a square it is Chebyshev's",
        Form(
            [_chance, _Y >= t],
            Implies(And(integrable(_Y), surely(forces(_A, _Y, _Y >= t))), t * _chance <= Expectation(_Y)),
            fixed(t),
        ),
        Form(
            [_chance, _Y > t],
            Implies(
                And(integrable(_Y), surely(forces(_A, _Y, _Y > t)), _chance > 0),
                t * _chance < Expectation(_Y),
            ),
            fixed(t),
        ),
    ),
    Axiom(
        "complement",
        "The chances of an event that is almost surely defined, and of its opposite, add up to 1",
        Form([_chance], Implies(surely(Or(_A, Not(_A))), Eq(_chance + Probability(Not(_A)), 1))),
    ),
    Axiom(
        "union_of_entries",
        "The union bound over the entries in a set",
        Form(
            [_e],
            And(
                Norm1(_e) <= 1,
                Implies(
                    t >= 0, Probability(NormInf(v[S]) > t) <= Size(S) * Probability(Abs(Inner(_e, v)) > t)
                ),
            ),
        ),
    ),
    Axiom(
        "noise_mean",
        "The noise is centred, also given any other noise",
        Form([_f], _has_mean(_f, 0), fixed(f)),
        Form([_f], Implies(integrable(Norm2(f) ** 2), _has_mean(_f, 0)), [_apart(_f)]),
    ),
    Axiom(
        "noise_covariance",
        "The noise's entries are uncorrelated, with variance σ², or at most σ² in a family",
        Form([_f * _g], _has_mean(_f * _g, _sigma**2 * Inner(f, g)), [*fixed(f, g), _one_law]),
        Form(
            [_f * _g],
            And(integrable(_f * _g), Abs(Expectation(_f * _g)) <= _sigma**2 * Norm2(f) * Norm2(g)),
            fixed(f, g),
        ),
    ),
    Axiom("noise_trace", "The mean of a quadratic form in the noise is σ² times its trace", *_traces()),
    Axiom("gaussian_moment", "The Gaussian's moments, up to the fourth", *_gaussian_moments()),
    Axiom("column_lengths", "The model's assumption on the columns, summed", *_column_lengths()),
    Axiom(
        "column_mixture",
        "The triangle inequality over the columns",
        Form([X @ v], Norm2(X @ v) ** 2 <= n * Norm1(v) ** 2, [bounded]),
    ),
    Axiom(
        "gram_identity",
        "The definition of Σ[S, S]⁻¹, against any vector",
        Form([_whole, v], Eq(Inner(gram(X, _whole) - u, v), 0)),
        Form([_block[S], v], Eq(Inner(remainder(_block), v), 0)),
    ),
)
