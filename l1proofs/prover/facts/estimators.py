"""Where facts about an estimator are likely to help. All that is read of it is the problem that it solves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from l1proofs.prover.facts.scope import Arguments, Contrast, Rule, Scope
from l1proofs.prover.facts.vectors import unmasked
from l1proofs.trusted.terms.term import ONE, Correlations, Operator, Term
from l1proofs.trusted.terms.traversal import find, walk
from l1proofs.trusted.theories.lasso import LassoSolution
from l1proofs.trusted.theories.norms import GENERAL_NORMS, Aligned, DualNormOf, NormOf, of_another
from l1proofs.trusted.theories.peaks import Peak
from l1proofs.trusted.theories.selections import Projected, spanned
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


def _tangents(propose: Callable[[Scope], Arguments], tier: int) -> Iterator[Rule]:
    """The built-in lasso has an older axiom that says what `growth` does."""

    def where(is_lasso: bool, scope: Scope) -> Arguments:
        return (pair for pair in propose(scope) if (pair[0].op is LassoSolution) == is_lasso)

    yield Rule("first_order", partial(where, True), tier, stage=0)
    yield Rule("growth", partial(where, False), tier, stage=0)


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


def _toward_a_dual_norm(scope: Scope, *kinds: Operator) -> Iterator[tuple[Term, Term, Term]]:
    """An estimator, a dual norm of its residual's correlations, and a step that attains it. Growth along that
    step gives the optimality conditions, which the built-in lasso has as an axiom.
    """
    bounded = [other for each in scope.comparisons() for _, other, _ in each.norms(*kinds)]
    for estimator, dual in product(scope.estimators(), [*scope.stated(*kinds), *bounded]):
        correlations = find(Correlations, dual) if dual.v.length is estimator.length else []
        if estimator.op is not LassoSolution and estimator in walk(*correlations, into_names=False):
            step = Peak(dual.v) if dual.op is NormInf else Aligned(*dual.args)
            yield from ((estimator, dual, step), (estimator, dual, -step))


def along_a_dual_norm(scope: Scope) -> Arguments:
    yield from ((fit, fit + step) for fit, _, step in _toward_a_dual_norm(scope, NormInf, DualNormOf))


def attained_duals(scope: Scope) -> Arguments:
    yield from ((dual,) for _, dual, _ in _toward_a_dual_norm(scope, DualNormOf))


def attained_maxima(scope: Scope) -> Arguments:
    yield from ((Peak(dual.v),) for _, dual, _ in _toward_a_dual_norm(scope, NormInf))


def steps_in_the_penalty(scope: Scope) -> Arguments:
    for estimator, dual, step in _toward_a_dual_norm(scope, DualNormOf):
        yield NormOf(dual.R, estimator), NormOf(dual.R, step)


def steps_in_l1(scope: Scope) -> Arguments:
    yield from ((Norm1(fit), Norm1(step)) for fit, _, step in _toward_a_dual_norm(scope, NormInf))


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


RULES = (
    Rule("minimality", against_declared_vectors, tier=0, stage=0),
    *_tangents(against_declared_vectors, tier=2),
    Rule("minimality", against_zero, tier=3, stage=0),
    *_tangents(against_zero, tier=3),
    *_tangents(against_a_multiple, tier=4),
    Rule("holder", noise_against_error, tier=1),
    Rule("holder", maxima_against_errors, tier=1),
    Rule("dual_pairing", duals_against_errors, tier=1),
    Rule("cauchy_schwarz", at_both_points, tier=1),
    Rule("cauchy_schwarz", lengths_against_errors, tier=3),
    Rule("cauchy_schwarz", noise_against_fit, tier=4),
    Rule("triangle", error_and_its_ends, tier=1),
    Rule("norm_triangle", error_and_its_ends_in_any_norm, tier=1),
    Rule("full_norm_comparison", constrained_changes, tier=1, stage=2),
    Rule("growth", along_a_dual_norm, tier=2, stage=0),
    Rule("growth", along_a_projection, tier=2, stage=0),
    Rule("peak", attained_maxima, tier=2),
    Rule("triangle", steps_in_l1, tier=2),
    Rule("dual_attained", attained_duals, tier=2),
    Rule("norm_triangle", steps_in_the_penalty, tier=2),
    Rule("minimum_entry", least_entries, tier=1, stage=2),
    Rule("entrywise_order", ordered_entries, tier=2),
)
