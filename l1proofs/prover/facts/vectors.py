"""Where the axioms about norms, the lasso solution and the conjugate are likely to help."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

from l1proofs.prover.facts.scope import Arguments, Rule, Scope, noises_in
from l1proofs.prover.scalars import rewritten
from l1proofs.trusted.normal_form.polynomial import ONE
from l1proofs.trusted.terms.term import ZERO, Complement, Image, Masked, Operator, Sum, Term
from l1proofs.trusted.theories.design import Compatibility
from l1proofs.trusted.theories.margins import Conjugate, MarginValue, Maximiser, PowerMargin
from l1proofs.trusted.theories.matrices import FREE, Design, TwoLevelDesign, columns_of
from l1proofs.trusted.theories.vectors import NORMS, Inner, Norm1, Norm2, NormInf, UnitVector


def unmasked(vector: Term) -> Term:
    return unmasked(vector.v) if vector.op is Masked else vector


def stated_products(scope: Scope) -> Arguments:
    maxima = set(map(scope.direction, scope.under(NormInf)))
    for product in scope.stated(Inner):
        for u, v in (product.args, product.args[::-1]):
            if v.op is Image:
                u, v = v.X.T @ u, v.v
            if scope.direction(u) in maxima:
                yield u, v


def every_pair_of_norms(scope: Scope) -> Arguments:
    for u in scope.distinct(norm.v for norm in scope.stated(NormInf)):
        stated = (norm.v for norm in scope.stated(Norm1))
        for v in scope.distinct([*stated, *scope.estimators()]):
            if u.length is v.length:
                yield u, v


def factors_of_products(scope: Scope) -> Arguments:
    for product in scope.stated(Inner):
        yield product.args
        yield product.args[::-1]


def errors_in_the_cone(scope: Scope) -> Arguments:
    for phi in scope.stated(Compatibility):
        for vector in scope.distinct(scope.errors() + scope.imaged() or scope.masked_by(phi.S)):
            if vector.length is phi.X.p:
                yield phi, vector


def over_each_set(scope: Scope) -> Arguments:
    vectors = scope.under(Norm1) + [v for v in scope.under(NormInf) if v.op is Masked]
    for vector in scope.distinct(map(unmasked, vectors)):
        for indices in scope.sets(vector.length):
            yield vector, indices


def triangles(scope: Scope, kind: Callable[[Term], Term], vectors: list[Term]) -> Arguments:
    present = set(map(scope.direction, vectors))
    shapes = [scope.form(vector).terms.keys() for vector in vectors]
    for u, v in combinations(vectors, 2):
        first, second = scope.form(u), scope.form(v)
        unshared, either = first.terms.keys() ^ second.terms.keys(), first.terms.keys() | second.terms.keys()
        if u.length is v.length and any(unshared <= words <= either for words in shapes):
            if scope.direction(first + second) in present:
                yield kind(u), kind(v)
            if scope.direction(first + second.times(-ONE)) in present:
                yield kind(u), kind(-v)


def closed_l1_triangles(scope: Scope) -> Arguments:
    yield from triangles(scope, Norm1, scope.under(Norm1))


def closed_other_triangles(scope: Scope) -> Arguments:
    yield from triangles(scope, NormInf, scope.under(NormInf))
    fits = [fit for each in scope.comparisons() for fit in each.fits()]
    for estimator, problem in scope.estimators().items():
        for summand in (each for each in problem.summands if each.is_squared):
            residual = problem.at(summand.norm.v, estimator)
            fits += [noise - residual for _, noise in noises_in(summand.norm.v)]
    stated = [norm.v for norm in scope.stated(Norm2)]
    yield from triangles(scope, Norm2, scope.distinct(stated + fits))


def stated_sums(scope: Scope) -> Arguments:
    def addends(kind: Operator, vector: Term) -> Arguments:
        if vector.op is Sum:
            yield kind(vector.u), kind(vector.v)
            for part in vector.args:
                yield from addends(kind, part)

    for norm in scope.stated(*NORMS):
        yield from addends(norm.op, norm.v)


def _measured_twice(scope: Scope) -> list[Term]:
    """Vectors of which, or of whose parts, two different norms are in scope."""
    kinds: dict[object, set[Operator]] = {}
    for norm in scope.find(*NORMS):
        kinds.setdefault(scope.direction(unmasked(norm.v)), set()).add(norm.op)
    stated = scope.distinct([*(unmasked(norm.v) for norm in scope.stated(*NORMS)), *scope.errors()])
    return [vector for vector in stated if len(kinds.get(scope.direction(vector), ())) > 1]


def norms_on_a_set(scope: Scope) -> Arguments:
    outside = [v.S for v in scope.stated(Masked) if v.S.op is Complement]
    for vector in _measured_twice(scope):
        for indices in scope.sets(vector.length) + [S for S in outside if S.length is vector.length]:
            yield vector, indices


def norms_of_a_vector(scope: Scope) -> Arguments:
    for vector in _measured_twice(scope):
        yield (vector,)


def stated_columns(scope: Scope) -> Arguments:
    for design in scope.stated(Design, TwoLevelDesign):
        for unit in scope.stated(UnitVector):
            if columns_of(design) != FREE and unit.length is design.p:
                yield design, unit


def stated_units(scope: Scope) -> Arguments:
    for unit in scope.stated(UnitVector):
        yield (unit,)


def at_each_argument(scope: Scope) -> Arguments:
    """u is any point at which the margin is taken, or the maximiser of any of its conjugates."""
    conjugates = scope.stated(Conjugate)
    for conjugate in conjugates:
        margin = conjugate.G
        points = [value.x for value in scope.stated(MarginValue) if value.G is margin]
        points += [Maximiser(*c.args) for c in conjugates if c is not conjugate and c.G is margin]
        if margin.op is PowerMargin:
            points.append(rewritten((conjugate.x / (margin.c * margin.q)) ** (1 / (margin.q.value - 1))))
        for point in points or [ZERO]:
            yield conjugate, point


RULES = (
    Rule("holder", stated_products, tier=1),
    Rule("holder", every_pair_of_norms, tier=3, stage=2),
    Rule("cauchy_schwarz", factors_of_products, tier=3),
    Rule("holder", factors_of_products, tier=4),
    Rule("compatibility", errors_in_the_cone, tier=1),
    Rule("split", over_each_set, tier=0, stage=3, free=True),
    Rule("triangle", closed_l1_triangles, tier=1, stage=4),
    Rule("triangle", closed_other_triangles, tier=3, stage=4),
    Rule("triangle", stated_sums, tier=4),
    Rule("norm_comparison", norms_on_a_set, tier=3, stage=2),
    Rule("full_norm_comparison", norms_of_a_vector, tier=3, stage=2),
    Rule("column_norm", stated_columns, tier=1),
    Rule("unit_norm", stated_units, tier=1),
    Rule("supremum", at_each_argument, tier=1),
)
