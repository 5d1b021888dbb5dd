"""Where the axioms about convex losses are likely to help."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from l1proofs.prover.facts.scope import Arguments, Rule, Scope
from l1proofs.trusted.normal_form.polynomial import ONE
from l1proofs.trusted.terms.term import Image, Scaled, Sum, Term
from l1proofs.trusted.theories import convex
from l1proofs.trusted.theories.convex import PenalisedMinimiser
from l1proofs.trusted.theories.margins import Conjugate
from l1proofs.trusted.theories.vectors import NamedVector, Norm1, VectorSymbol


def _points(scope: Scope, sample: Term) -> list[Term]:
    """The coefficient vectors that the statement is about."""
    named = scope.stated(VectorSymbol, PenalisedMinimiser, NamedVector)
    centres = [ball.centre for ball in scope.stated(*convex.OVER_BALLS)]
    fitted = [risk.f.v for risk in scope.stated(*convex.RISKS) if risk.f.op is Image]
    return [b for b in dict.fromkeys([*named, *centres, *fitted]) if b.length is sample.X.p]


def _comparisons(scope: Scope) -> Iterator[tuple[Term, Term]]:
    for solution in scope.stated(PenalisedMinimiser):
        yield from ((solution, b) for b in _points(scope, solution.labels.sample) if b is not solution)


def _segments(scope: Scope) -> Iterator[tuple[Term, Term, Term]]:
    """The estimator, b and t, for each stated point b + t·(estimator − b)."""
    for solution, b in _comparisons(scope):
        for point in scope.stated(Sum):
            start, step = point.args
            if start is b and step.op is Scaled and step.v is solution - b:
                yield solution, b, step.factor


def against_stated_points(scope: Scope) -> Arguments:
    yield from _comparisons(scope)


def against_zero(scope: Scope) -> Arguments:
    for solution in scope.stated(PenalisedMinimiser):
        yield solution, 0 * solution


def along_segments(scope: Scope) -> Arguments:
    for solution, b, t in _segments(scope):
        X = solution.labels.sample.X
        yield solution.labels, X @ solution, X @ b, t


def penalty_along_segments(scope: Scope) -> Arguments:
    for solution, b, t in _segments(scope):
        yield Norm1(solution * t), Norm1(b * (1 - t))


def process_at_stated_points(scope: Scope) -> Arguments:
    for Z in scope.stated(convex.ProcessSupremum):
        yield from ((Z, b) for b in _points(scope, Z.labels.sample) if b is not Z.centre)


def margin_at_stated_points(scope: Scope) -> Arguments:
    for margin in scope.stated(convex.MarginHolds):
        yield from ((margin, b) for b in _points(scope, margin.best.sample))


def errors_in_the_cone(scope: Scope) -> Arguments:
    for phi in scope.stated(convex.MeanCompatibility):
        masked = scope.masked_by(phi.S)
        errors = [solution - b for solution, b in _comparisons(scope)]
        differences = [norm.v for norm in scope.stated(Norm1) if norm.v.op is Sum]
        for vector in scope.distinct(masked or errors or differences):
            if vector.length is phi.S.length:
                yield phi, vector


def at_all_predictions(scope: Scope) -> Arguments:
    for sample in scope.stated(convex.Sample):
        predictions = list(
            dict.fromkeys(r.f for r in scope.find(*convex.RISKS) if r.f.length is sample.length)
        )
        # A statement about risks alone names no labels, and any will do.
        for y in [y for y in scope.stated(convex.Labels) if y.sample is sample] or [
            convex.Labels("labels", sample)
        ]:
            yield from ((y, f, predictions[0]) for f in predictions[1:] or predictions)


def stated_rules(scope: Scope) -> Arguments:
    for best in scope.stated(convex.BayesRule):
        yield (best,)


def counts_with_a_norm(scope: Scope) -> Arguments:
    norms = scope.find(Norm1)
    yield from ((count,) for count in scope.find(convex.Observations) if Norm1(count.counts) in norms)


def closed_triangles(scope: Scope) -> Arguments:
    norms = scope.find(convex.MeanNorm)
    forms = {scope.form(norm.f) for norm in norms}
    for pair in combinations(norms, 2):
        for (counts, f), (other_counts, g) in ((a.args, b.args) for a, b in (pair, pair[::-1])):
            if counts is other_counts and scope.form(f) + scope.form(g).times(-ONE) in forms:
                yield counts, f, g


def at_distances_from_the_bayes_rule(scope: Scope) -> Arguments:
    for margin in scope.stated(convex.MarginHolds):
        sample, best = margin.best.sample, margin.best
        for conjugate in scope.stated(Conjugate):
            if conjugate.G is margin.G:
                yield from (
                    (conjugate, convex.MeanNorm(sample.counts, sample.X @ b - best))
                    for b in _points(scope, sample)
                )


RULES = (
    Rule("risk_minimality", against_stated_points, tier=0, stage=0),
    Rule("risk_minimality", against_zero, tier=3, stage=0),
    Rule("loss_convexity", along_segments, tier=1, stage=0),
    Rule("triangle", penalty_along_segments, tier=1, stage=0),
    Rule("process_supremum", process_at_stated_points, tier=1, stage=0),
    Rule("margin_condition", margin_at_stated_points, tier=1, stage=0),
    Rule("mean_compatibility", errors_in_the_cone, tier=1, stage=0),
    Rule("risk_definitions", at_all_predictions, tier=0),
    Rule("bayes_rule", stated_rules, tier=1),
    Rule("observations", counts_with_a_norm, tier=1),
    Rule("mean_triangle", closed_triangles, tier=1, stage=2),
    Rule("supremum", at_distances_from_the_bayes_rule, tier=1, stage=2),
)
