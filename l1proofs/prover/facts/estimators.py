"""Where facts about an estimator are likely to help. All that is read of it is the problem that it solves."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations, product

from l1proofs.prover.facts.optimality import at_an_entry, balance, pulls
from l1proofs.prover.facts.scope import Arguments, Contrast, Rule, Scope
from l1proofs.prover.facts.vectors import unmasked
from l1proofs.trusted.terms.term import ONE, Correlations, Image, Masked, Operator, Sum, Term
from l1proofs.trusted.terms.traversal import find, walk
from l1proofs.trusted.theories.norms import GENERAL_NORMS, Aligned, DualNormOf, NormOf, of_another
from l1proofs.trusted.theories.peaks import Peak
from l1proofs.trusted.theories.selections import Projected, spanned
from l1proofs.trusted.theories.sparsity import Signs
from l1proofs.trusted.theories.vectors import (
    NORMS,
    AllIndices,
    Inner,
    MinimumEntry,
    Norm1,
    Norm2,
    NormInf,
    UnitVector,
)


def against_declared_vectors(scope: Scope) -> Arguments:
    yield from ((each.estimator, each.other) for each in scope.comparisons())


def against_zero(scope: Scope) -> Arguments:
    yield from ((estimator, 0 * estimator) for estimator in scope.estimators())


def against_a_multiple(scope: Scope) -> Arguments:
    yield from ((estimator, 2 * estimator) for estimator in scope.estimators())


def noise_against_error(scope: Scope) -> Arguments:
    for each in scope.comparisons():
        yield from ((X.T @ noise, each.error) for X, noise in each.noises())


def noise_against_fit(scope: Scope) -> Arguments:
    for each in scope.comparisons():
        yield from ((noise, X @ each.error) for X, noise in each.noises())


def _against_errors(scope: Scope, norms: list[Term]) -> Iterator[tuple[Term, Term]]:
    """Each norm with each error that it may be paired with."""
    weights = scope.weights()
    for error in scope.errors():
        for norm in (
            norm for norm in norms if norm.v.length is error.length and unmasked(norm.v) not in weights
        ):
            if scope.direction(unmasked(norm.v)) not in map(scope.direction, scope.errors()):
                yield norm, error


def maxima_against_errors(scope: Scope) -> Arguments:
    changes = [change for each in scope.comparisons() for _, _, change in each.norms(NormInf)]
    yield from ((norm.v, error) for norm, error in _against_errors(scope, [*scope.stated(NormInf), *changes]))


def duals_against_errors(scope: Scope) -> Arguments:
    changes = [change for each in scope.comparisons() for _, _, change in each.norms(DualNormOf)]
    yield from _against_errors(scope, [*scope.stated(DualNormOf), *changes])


def lengths_against_errors(scope: Scope) -> Arguments:
    yield from ((norm.v, error) for norm, error in _against_errors(scope, scope.stated(Norm2)))


def _outside(scope: Scope, *kinds: Operator) -> list[Term]:
    """The stated norms of what is no coefficient vector, such as the noise's correlations."""
    points = {*scope.weights(), *(each.other for each in scope.comparisons())}
    return [
        norm
        for norm in scope.stated(*kinds)
        if unmasked(norm.v) not in points and scope.estimators().keys().isdisjoint(walk(norm))
    ]


def _against_changes(scope: Scope, kind: Operator, dual: Operator) -> Iterator[tuple[Term, Term]]:
    """A stated norm, with how the argument of its dual in a problem changes, such as D times the error."""
    changes = [change.v for each in scope.comparisons() for _, _, change in each.norms(dual)]
    for norm, change in product(_outside(scope, kind), scope.distinct(changes)):
        if norm.v.length is change.length:
            yield norm, change


def maxima_against_changes(scope: Scope) -> Arguments:
    yield from ((norm.v, change) for norm, change in _against_changes(scope, NormInf, Norm1))


def sums_against_changes(scope: Scope) -> Arguments:
    """A vector that is said to vanish has a stated ℓ1 norm too."""
    yield from ((change, norm.v) for norm, change in _against_changes(scope, Norm1, NormInf))
    yield from ((error, norm.v) for norm, error in _against_errors(scope, _outside(scope, Norm1)))


def duals_against_changes(scope: Scope) -> Arguments:
    yield from _against_changes(scope, DualNormOf, NormOf)


def lengths_against_changes(scope: Scope) -> Arguments:
    yield from ((norm.v, change) for norm, change in _against_changes(scope, Norm2, Norm2))


def _against_estimators(scope: Scope, *kinds: Operator) -> Iterator[tuple[Term, Term]]:
    """Beside zero, an estimator is its own error."""
    pairs = product(_outside(scope, *kinds), scope.estimators())
    return ((norm, estimator) for norm, estimator in pairs if norm.v.length is estimator.length)


def duals_against_estimators(scope: Scope) -> Arguments:
    yield from _against_estimators(scope, DualNormOf)


def lengths_against_estimators(scope: Scope) -> Arguments:
    yield from ((norm.v, estimator) for norm, estimator in _against_estimators(scope, Norm2))


def sums_against_estimators(scope: Scope) -> Arguments:
    yield from ((estimator, norm.v) for norm, estimator in _against_estimators(scope, Norm1))


def _signed(norm: Term) -> Term:
    return of_another(norm, -norm.v)


def _triangles(each: Contrast, *kinds: Operator) -> Arguments:
    for own, other, change in each.norms(*kinds):
        yield own, _signed(other)
        if own.op is not Norm1:  # the rule for ℓ1 closes every triangle
            yield from ((other, change), (own, _signed(change)))


def error_and_its_ends(scope: Scope) -> Arguments:
    for each in scope.comparisons():
        yield from _triangles(each, *NORMS)


def error_and_its_ends_in_any_norm(scope: Scope) -> Arguments:
    for each in scope.comparisons():
        yield from _triangles(each, *GENERAL_NORMS)


def _beside_zero(scope: Scope) -> Iterator[Contrast]:
    """Each estimator with a norm that does not vanish at 0, such as a loss that is not squared."""
    for estimator, problem in scope.estimators().items():
        each = Contrast(estimator, 0 * estimator, problem)
        if any(scope.direction(other.v) for _, other, _ in each.norms(*NORMS)):
            yield each


def ends_beside_zero(scope: Scope) -> Arguments:
    for each in _beside_zero(scope):
        yield from ((own, _signed(change)) for own, _, change in each.norms(*NORMS))


def changes_beside_zero(scope: Scope) -> Arguments:
    for each in _beside_zero(scope):
        yield from ((change.v,) for _, _, change in each.norms(Norm1, NormInf))


def at_both_points(scope: Scope) -> Arguments:
    """A 2-norm that is not squared lies above its tangent."""
    for each in scope.comparisons():
        yield from ((own.v, other.v) for own, other, _ in each.norms(Norm2))


def constrained_changes(scope: Scope) -> Arguments:
    """A constraint may bound the change of the fit in another norm than the design's constants take."""
    for each in scope.comparisons():
        for _, _, change in each.norms(Norm1, NormInf):
            if change.v.length is not each.error.length:
                yield (change.v,)


def _measures_a_gradient(scope: Scope, estimator: Term, measure: Term) -> bool:
    """Whether a norm or an entry is about optimality conditions that the fact `optimality` does not give."""
    if measure.v.length is not estimator.length or balance(estimator):
        return False
    is_pull = scope.direction(measure.v) in (scope.direction(vector) for _, vector in pulls(estimator))
    correlations = find(Correlations, measure)
    return (is_pull and measure.op in (DualNormOf, NormInf)) or estimator in walk(
        *correlations, into_names=False
    )


def _toward_a_dual_norm(scope: Scope, *kinds: Operator) -> Iterator[tuple[Contrast, Term]]:
    """An estimator beside itself moved by a step, and the norm of its residual's correlations that the step
    attains. Growth along it gives the optimality conditions, as the fact `optimality` does for an ℓ1 penalty.
    """
    bounded = [other for each in scope.comparisons() for _, other, _ in each.norms(*kinds)]
    for (estimator, problem), norm in product(scope.estimators().items(), [*scope.stated(*kinds), *bounded]):
        if _measures_a_gradient(scope, estimator, norm):
            for step in _attaining(norm):
                yield from ((Contrast(estimator, estimator + each, problem), norm) for each in (step, -step))


def _attaining(norm: Term) -> list[Term]:
    """Steps whose product with the vector is its norm, or its squared length, which shows that it vanishes."""
    if norm.op is DualNormOf:
        return [Aligned(*norm.args)]
    peak = Peak(norm.v)[norm.v.S] if norm.v.op is Masked else Peak(norm.v)
    return {NormInf: [peak], Norm2: [norm.v], Norm1: [norm.v, Signs(norm.v)]}[norm.op]


def along_a_dual_norm(scope: Scope) -> Arguments:
    yield from ((each.estimator, each.other) for each, _ in _toward_a_dual_norm(scope, *NORMS, DualNormOf))


def attained_duals(scope: Scope) -> Arguments:
    yield from ((dual,) for _, dual in _toward_a_dual_norm(scope, DualNormOf))


def attained_maxima(scope: Scope) -> Arguments:
    yield from ((Peak(norm.v),) for _, norm in _toward_a_dual_norm(scope, NormInf))


def vanishing_gradients(scope: Scope) -> Arguments:
    yield from ((norm.v,) for _, norm in _toward_a_dual_norm(scope, Norm1))


def steps_in_the_penalty(kinds: tuple[Operator, ...], scope: Scope) -> Arguments:
    for each in (
        *(each for each, _ in _toward_a_dual_norm(scope, *NORMS, DualNormOf)),
        *_toward_an_entry(scope),
    ):
        yield from ((own, _signed(change)) for own, _, change in each.norms(*kinds))


def stated_entries(scope: Scope) -> Arguments:
    for entry in scope.stated(Inner):
        if entry.u.op is UnitVector and entry.v in scope.estimators() and balance(entry.v):
            yield entry.v, entry.u


def _toward_an_entry(scope: Scope) -> Iterator[Contrast]:
    """An estimator beside itself with one entry moved, where the gradient's entry there is stated."""
    for (estimator, problem), entry in product(scope.estimators().items(), scope.stated(Inner)):
        e, v = (entry.u.v, entry.u.X.T @ entry.v) if entry.u.op is Image else entry.args
        if e.op is UnitVector and _measures_a_gradient(scope, estimator, Inner(e, v)):
            yield from (Contrast(estimator, estimator + step, problem) for step in (e, -e))


def along_an_entry(scope: Scope) -> Arguments:
    yield from ((each.estimator, each.other) for each in _toward_an_entry(scope))


def feasible_at_zero(scope: Scope) -> Arguments:
    """The constraints say something of an entry only once some vector is known to meet them."""
    for estimator, problem in scope.estimators().items():
        if problem.constraints and scope.stated(UnitVector):
            yield estimator, 0 * estimator


def stated_signs(scope: Scope) -> Arguments:
    """An ℓ1 norm lies above its product with any vector of signs."""
    for signs, each in product(scope.stated(Signs), scope.comparisons()):
        yield from (
            (signs, own.v)
            for own, other, _ in each.norms(Norm1)
            if scope.direction(other.v) == scope.direction(signs.v)
        )


def masked_penalties(scope: Scope) -> Arguments:
    """A penalty on some entries is split over the other sets, and the error on those over the penalty's."""
    for each in scope.comparisons():
        for own, _, change in each.norms(Norm1):
            for S in scope.sets(own.v.length, stated=True) if own.v.op is Masked else ():
                yield from ((own.v, S), (change.v, S), (change.v.v[S], own.v.S))


def along_a_projection(scope: Scope) -> Arguments:
    for estimator, projection in product(scope.estimators(), scope.stated(Projected)):
        if projection.X.p is estimator.length and projection.S in walk(estimator):
            step = spanned(projection).v
            yield from ((estimator, estimator + step), (estimator, estimator - step))


def least_entries(scope: Scope) -> Arguments:
    for least in scope.find(MinimumEntry):
        for S in scope.sets(least.v.length) or [AllIndices(least.v.length)]:
            yield least, 2 * ONE, S


def ordered_entries(scope: Scope) -> Arguments:
    ordered = scope.find(MinimumEntry)
    partners = [*(least.v for least in ordered), *scope.stated(UnitVector)]
    partners += [factor for product in scope.stated(Inner) for factor in product.args]
    for least in ordered:
        yield from (
            (least, u) for u in dict.fromkeys(partners) if u.length is least.v.length and u is not least.v
        )


def ordered_sums(scope: Scope) -> Arguments:
    """In both orders, as the axiom has another form for a unit vector."""
    for least in scope.find(MinimumEntry):
        if least.v.op is Sum:
            yield from ((MinimumEntry(u), v) for u, v in permutations(least.v.args))


RULES = (
    Rule("minimality", against_declared_vectors, tier=0, stage=0),
    Rule("growth", against_declared_vectors, tier=2, stage=0),
    Rule("minimality", against_zero, tier=3, stage=0),
    Rule("growth", against_zero, tier=3, stage=0),
    Rule("growth", against_a_multiple, tier=4, stage=0),
    Rule("holder", noise_against_error, tier=1),
    Rule("holder", maxima_against_errors, tier=1),
    Rule("dual_pairing", duals_against_errors, tier=1),
    Rule("holder", maxima_against_changes, tier=2),
    Rule("holder", sums_against_changes, tier=2),
    Rule("dual_pairing", duals_against_changes, tier=2),
    Rule("cauchy_schwarz", lengths_against_changes, tier=3),
    Rule("dual_pairing", duals_against_estimators, tier=3),
    Rule("cauchy_schwarz", lengths_against_estimators, tier=4),
    Rule("holder", sums_against_estimators, tier=4),
    Rule("cauchy_schwarz", at_both_points, tier=1),
    Rule("cauchy_schwarz", lengths_against_errors, tier=3),
    Rule("cauchy_schwarz", noise_against_fit, tier=4),
    Rule("triangle", error_and_its_ends, tier=1),
    Rule("norm_triangle", error_and_its_ends_in_any_norm, tier=1),
    Rule("full_norm_comparison", constrained_changes, tier=1, stage=2),
    Rule("triangle", ends_beside_zero, tier=4),
    Rule("full_norm_comparison", changes_beside_zero, tier=4, stage=2),
    Rule("growth", along_a_dual_norm, tier=2, stage=0),
    Rule("growth", along_an_entry, tier=1, stage=0),
    Rule("minimality", feasible_at_zero, tier=0, stage=0),
    Rule("growth", along_a_projection, tier=2, stage=0),
    Rule("optimality", stated_entries, tier=1, derive=at_an_entry),
    Rule("holder", stated_signs, tier=1),
    Rule("split", masked_penalties, tier=0, stage=3),
    Rule("peak", attained_maxima, tier=2),
    Rule("full_norm_comparison", vanishing_gradients, tier=2),
    Rule("triangle", partial(steps_in_the_penalty, NORMS), tier=2),
    Rule("dual_attained", attained_duals, tier=2),
    Rule("norm_triangle", partial(steps_in_the_penalty, GENERAL_NORMS), tier=2),
    Rule("minimum_entry", least_entries, tier=1, stage=2),
    Rule("entrywise_order", ordered_entries, tier=2),
    Rule("entrywise_order", ordered_sums, tier=1),
)
