"""Where the axioms about design constants, supports and signs are likely to help."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from l1proofs.prover.facts.optimality import Balance, balance, pulls
from l1proofs.prover.facts.scope import Arguments, Rule, Scope
from l1proofs.prover.facts.sources import support_of
from l1proofs.trusted.terms.term import Correlations, Image, Masked, Operator, Term
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories import design
from l1proofs.trusted.theories.design import (
    EIGENVALUES,
    ON_ONE_SET,
    RESTRICTED,
    Coherence,
    GramSolution,
    gram,
)
from l1proofs.trusted.theories.sparsity import NonZeroCount, Signs, SmallestEntry, Support
from l1proofs.trusted.theories.vectors import Inner, Norm1, Norm2, NormInf, UnitVector

ON_A_BLOCK = (design.LeastBlockEigenvalue, design.LargestBlockEigenvalue)
ON_ALL_ENTRIES = (design.FullRestrictedEigenvalue, design.LeastEigenvalue, design.LargestEigenvalue)


def _is_about_constants(scope: Scope) -> bool:
    """Whether the statement compares constants, so that its vectors must be those that attain them."""
    return not (scope.estimators() or scope.stated(Image))


def _constants(scope: Scope, *kinds: Operator) -> list[Term]:
    """Those that are stated, and those of each stated set that a uniform restricted eigenvalue bounds."""
    uniform = scope.stated(*ON_ONE_SET)
    implied = [
        ON_ONE_SET[kappa.op](kappa.X, S, kappa.L) for kappa in uniform for S in _sets(scope, kappa.X.p)
    ]
    return [c for c in dict.fromkeys([*scope.stated(*kinds), *implied]) if c.op in kinds]


def _sets(scope: Scope, length: Term) -> list[Term]:
    uniform = scope.stated(*ON_ONE_SET) if _is_about_constants(scope) else []
    attaining = [design.ExtremalSet(kappa) for kappa in uniform if kappa.X.p is length]
    return list(dict.fromkeys([*scope.sets(length, stated=True), *attaining]))


def _support(scope: Scope, vector: Term) -> Term:
    named = (S for S in scope.stated(Support) if S.v is vector)
    return next(named, None) or support_of(vector)


def _extremal_vectors(scope: Scope) -> list[Term]:
    constants = _constants(scope, design.Compatibility, *RESTRICTED, *EIGENVALUES)
    if not _is_about_constants(scope):
        return []
    return [design.Extremal(c)[c.S] if c.op in ON_A_BLOCK else design.Extremal(c) for c in constants]


def _directions(scope: Scope, constant: Term) -> list[Term]:
    """The vectors that a constant of the design may be applied to."""
    vectors = scope.distinct([*scope.errors(), *scope.imaged(), *_extremal_vectors(scope)])
    return [vector for vector in vectors if vector.length is constant.X.p]


def compared_constants(scope: Scope) -> Arguments:
    if _is_about_constants(scope):
        constants = _constants(scope, *design.CONSTANTS)
        yield from ((constant,) for constant in constants if constant.op is not Coherence)


def at_extremal_vectors(scope: Scope) -> Arguments:
    for phi in scope.stated(design.Compatibility):
        yield from ((phi, vector) for vector in _extremal_vectors(scope) if vector.length is phi.X.p)


def on_stated_sets(scope: Scope) -> Arguments:
    for kappa in scope.stated(*ON_ONE_SET):
        yield from ((kappa, S) for S in _sets(scope, kappa.X.p))


def in_the_cone(scope: Scope) -> Arguments:
    for kappa in _constants(scope, *RESTRICTED):
        yield from ((kappa, vector) for vector in _directions(scope, kappa))


def rayleigh_quotients(scope: Scope) -> Arguments:
    for extreme in scope.stated(*EIGENVALUES):
        yield from ((extreme, vector) for vector in _directions(scope, extreme))


def from_l1_to_l2(scope: Scope) -> Arguments:
    """The lasso bounds ℓ1 norms, and an eigenvalue speaks of ℓ2 norms, on a set and off it."""
    for constant in _constants(scope, *RESTRICTED, *EIGENVALUES):
        for vector in _directions(scope, constant):
            for S in _sets(scope, vector.length):
                yield from ((vector, part) for part in ([S, ~S] if constant.op in ON_ALL_ENTRIES else [S]))


def _coherent_pairs(scope: Scope) -> Iterator[tuple[Term, Term]]:
    for mu in scope.stated(Coherence):
        vectors = [*_directions(scope, mu), *(image.v for image in scope.stated(Image))]
        yield from ((mu, vector) for vector in scope.distinct(vectors) if vector.length is mu.X.p)


def nearly_diagonal(scope: Scope) -> Arguments:
    for mu, vector in _coherent_pairs(scope):
        yield from ((mu, vector, S) for S in _sets(scope, mu.X.p) or [_support(scope, vector)])


def off_diagonal_form(scope: Scope) -> Arguments:
    yield from ((gram(mu.X, vector) - vector, vector) for mu, vector in _coherent_pairs(scope))


def off_the_diagonal(scope: Scope) -> Arguments:
    for mu, vector in _coherent_pairs(scope):
        yield NormInf(gram(mu.X, vector)), NormInf(vector - gram(mu.X, vector))


def _by_entries(scope: Scope) -> Iterator[tuple[Term, Term, Term]]:
    """The coherence, with the unit vector and the estimator of each stated entry."""
    for mu, entry in product(scope.stated(Coherence), scope.stated(Inner)):
        if entry.u.op is UnitVector and entry.v in scope.estimators() and entry.v.length is mu.X.p:
            yield mu, entry.u, entry.v


def at_an_estimator(scope: Scope) -> Arguments:
    yield from ((mu, b, e.j) for mu, e, b in _by_entries(scope))


def one_row_of_the_gram(scope: Scope) -> Arguments:
    yield from ((Inner(e, gram(mu.X, b) - b),) for mu, e, b in _by_entries(scope))


def each_solution(scope: Scope) -> Arguments:
    yield from ((solution,) for solution in scope.stated(GramSolution))


def solved_equations(scope: Scope) -> Arguments:
    """What the equations leave is zero, and so is its product with any vector."""
    solutions = scope.stated(GramSolution)
    imaged = [image.v for image in scope.stated(Image)] if solutions else []
    for solution in solutions:
        for vector in scope.distinct([*imaged, *(other[other.S] for other in solutions)]):
            if vector.length is solution.length:
                yield design.remainder(solution), vector


def at_stated_signs(scope: Scope) -> Arguments:
    for theta in scope.stated(design.Irrepresentable):
        for solution in scope.stated(GramSolution):
            if solution.args[:2] == theta.args:
                yield theta, solution.target


def _optimal_supports(scope: Scope) -> Iterator[tuple[Term, Balance]]:
    """The support of each solution whose entries or residual correlations the statement looks at."""
    looked_at = scope.stated(NonZeroCount, Signs, Support, Correlations)
    looked_at += [bounded for each in scope.comparisons() for _, bounded, _ in each.norms(NormInf)]
    for solution in scope.estimators():
        if (found := balance(solution)) and (scope.stated(Coherence) or solution in walk(*looked_at)):
            yield _support(scope, solution), found


def _imbalances(scope: Scope) -> Iterator[tuple[Term, Term]]:
    """Two vectors that are zero: the optimality conditions on the support, and λ times the signs off it."""
    for S, (pull, level) in _optimal_supports(scope):
        if Signs(S.v) in scope.stated(Signs):
            push = level * Signs(S.v)
            yield pull[S] - push, push[~S]


def zero_in_every_norm(scope: Scope) -> Arguments:
    for on, off in _imbalances(scope):
        yield from ((on,), (on + off,))


def signs_on_the_support_alone(scope: Scope) -> Arguments:
    yield from ((Norm1(on), Norm1(off)) for on, off in _imbalances(scope))


def of_inspected_solutions(scope: Scope) -> Arguments:
    yield from ((S,) for S, _ in _optimal_supports(scope))


def residual_and_noise(scope: Scope) -> Arguments:
    """Xᵀ(Xβ̂ − y) + Xᵀε is Σ times the error, and on the support the correlations are λ times the signs."""
    for S, (pull, level) in _optimal_supports(scope):
        for (_, own), other in product(pulls(S.v), scope.stated(Correlations)):
            if own.op is Correlations and other.X is own.X:
                yield NormInf(-own), NormInf(other)
        active, push = pull[S], level * Signs(S.v)
        yield from ((Norm2(active - push), Norm2(push)), (Norm2(push - active), Norm2(active)))


def each_sign_vector(scope: Scope) -> Arguments:
    yield from (tau.args for tau in scope.find(Signs))


def _counted_supports(scope: Scope) -> list[Term]:
    vectors = [count.v for count in scope.stated(NonZeroCount)]
    return [_support(scope, vector) for vector in vectors if vector.op is not Masked]


def of_counted_vectors(scope: Scope) -> Arguments:
    counted = [term.v for term in scope.find(NonZeroCount, Signs)]
    for S in dict.fromkeys([*scope.stated(Support), *_counted_supports(scope)]):
        # The normal form knows that a vector vanishes off its support, unless it is a sum.
        if S.v in counted or S.v in scope.estimators() or len(scope.form(S.v).terms) > 1:
            yield (S,)


def over_the_non_zero_entries(scope: Scope) -> Arguments:
    yield from ((S.v, S) for S in _counted_supports(scope))


def over_each_set(scope: Scope) -> Arguments:
    for counted in (count.v for count in scope.stated(NonZeroCount)):
        vector = counted.v if counted.op is Masked else counted
        for S in _sets(scope, vector.length):
            yield from ((vector, S), (vector, ~S))
    yield from ((S.v, S) for S in _counted_supports(scope))


def on_masked_parts(scope: Scope) -> Arguments:
    for least in scope.stated(SmallestEntry):
        for S in _sets(scope, least.v.length):
            yield from ((least.v, S), (least.v, ~S))


def between_sign_vectors(scope: Scope) -> Arguments:
    smallest = [least.v for least in scope.stated(SmallestEntry)]
    for S in scope.stated(Support):
        for tau in scope.stated(Signs) if S.v in smallest else []:
            if tau.length is S.length and tau.v is not S.v:
                yield tau.v, S


def errors_over_supports(scope: Scope) -> Arguments:
    """Compares an entry with the sup-norm of the error."""
    for vector in scope.under(NormInf) if scope.stated(SmallestEntry) else []:
        yield from ((vector, S) for S in _sets(scope, vector.length))


RULES = (
    Rule("attained", compared_constants, tier=1, stage=0),
    Rule("compatibility", at_extremal_vectors, tier=1),
    Rule("uniform_eigenvalue", on_stated_sets, tier=1, stage=0),
    Rule("restricted_eigenvalue", in_the_cone, tier=1),
    Rule("eigenvalue", rayleigh_quotients, tier=1),
    Rule("norm_comparison", from_l1_to_l2, tier=1, stage=2),
    Rule("coherence", nearly_diagonal, tier=1),
    Rule("coherence", at_an_estimator, tier=1),
    Rule("entry_range", one_row_of_the_gram, tier=1),
    Rule("holder", off_diagonal_form, tier=1),
    Rule("triangle", off_the_diagonal, tier=2, stage=2),
    Rule("gram_equations", each_solution, tier=1),
    Rule("holder", solved_equations, tier=1),
    Rule("irrepresentable", at_stated_signs, tier=1),
    Rule("full_norm_comparison", zero_in_every_norm, tier=2),
    Rule("triangle", signs_on_the_support_alone, tier=2),
    Rule("optimality", of_inspected_solutions, tier=1, stage=0),
    Rule("triangle", residual_and_noise, tier=2),
    Rule("sign_vector", each_sign_vector, tier=1, stage=2),
    Rule("support", of_counted_vectors, tier=1),
    Rule("norm_comparison", over_the_non_zero_entries, tier=2, stage=2),
    Rule("count", over_each_set, tier=1, stage=2),
    Rule("least_entry", on_masked_parts, tier=1),
    Rule("sign_change", between_sign_vectors, tier=1),
    Rule("split", errors_over_supports, tier=1, stage=3, free=True),
)
