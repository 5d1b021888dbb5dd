"""Where the axioms about general norms, and about the design constants on their cones, are likely to help."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from l1proofs.prover.facts.design import ON_ALL_ENTRIES
from l1proofs.prover.facts.scope import Arguments, Rule, Scope
from l1proofs.prover.facts.vectors import triangles, unmasked
from l1proofs.trusted.terms.term import Image, Masked, Sum, Term
from l1proofs.trusted.theories import norm_cones
from l1proofs.trusted.theories.norms import (
    GENERAL_NORMS,
    Cover,
    Decomposes,
    DualNormOf,
    GroupCount,
    GroupNorm,
    NormOf,
    SortedNorm,
    SubspaceConstant,
    WeightedNorm,
    of_another,
)
from l1proofs.trusted.theories.selections import Difference
from l1proofs.trusted.theories.sparsity import Support
from l1proofs.trusted.theories.vectors import NORMS, Entrywise, Inner, Norm1, Norm2


def _wholes(scope: Scope) -> Iterator[Term]:
    """R(v), for each v of which R measures the whole or a part."""
    norms = scope.find(NormOf)
    for R in dict.fromkeys(norm.R for norm in norms):
        yield from (NormOf(R, v) for v in scope.distinct(unmasked(norm.v) for norm in norms if norm.R is R))


def _decomposing_sets(scope: Scope, R: Term) -> list[Term]:
    if R.op is WeightedNorm:
        return scope.sets(R.length, stated=True)
    return [each.S for each in scope.find(Decomposes) if each.R is R]


def over_decomposing_sets(scope: Scope) -> Arguments:
    for norm in _wholes(scope):
        yield from ((norm, S) for S in _decomposing_sets(scope, norm.R))


def closed_triangles(scope: Scope) -> Arguments:
    norms = scope.find(*GENERAL_NORMS)
    for op, R in dict.fromkeys((norm.op, norm.R) for norm in norms):
        vectors = scope.distinct(norm.v for norm in norms if norm.op is op and norm.R is R)
        yield from triangles(scope, partial(op, R), vectors)


def stated_sums(scope: Scope) -> Arguments:
    for norm in scope.stated(*GENERAL_NORMS):
        if norm.v.op is Sum:
            yield of_another(norm, norm.v.u), of_another(norm, norm.v.v)


def stated_products(scope: Scope) -> Arguments:
    """Each dual norm with the other factor of a product that it is in, and with what its norm measures."""
    pairs = [pair for product in scope.stated(Inner) for pair in (product.args, product.args[::-1])]
    pairs += [(v.X.T @ u, v.v) for u, v in pairs if v.op is Image]
    for dual in scope.stated(DualNormOf):
        others = [v for u, v in pairs if scope.direction(u) == scope.direction(dual.v)]
        others += [norm.v for norm in scope.stated(NormOf) if norm.R is dual.R]
        yield from ((dual, v) for v in scope.distinct(others))


def _may_vanish(scope: Scope, vector: Term) -> bool:
    is_declared = vector.op is Masked and unmasked(vector).is_leaf
    return is_declared or any(scope.direction(n.v) == scope.direction(vector) for n in scope.stated(*NORMS))


def at_vanishing_vectors(scope: Scope) -> Arguments:
    yield from ((norm,) for norm in scope.find(NormOf) if _may_vanish(scope, norm.v))


def vanishing_in_every_norm(scope: Scope) -> Arguments:
    yield from (
        (norm.v,) for norm in scope.find(NormOf) if norm.v.op is Masked and _may_vanish(scope, norm.v)
    )


def supports_within_sets(scope: Scope) -> Arguments:
    if scope.find(NormOf):
        yield from ((pair.S.v, pair) for pair in scope.stated(Difference) if pair.S.op is Support)


def _directions(scope: Scope, R: Term) -> list[Term]:
    stated = (unmasked(norm.v) for norm in scope.stated(NormOf) if norm.R is R)
    vectors = scope.distinct([*scope.errors(), *scope.imaged()] or stated)
    return [v for v in vectors if v.length is R.length]


def on_subspaces(scope: Scope) -> Arguments:
    for constant in scope.find(SubspaceConstant):
        if constant.R.op is not SortedNorm or not scope.errors():
            yield from ((constant, v) for v in _directions(scope, constant.R))


def off_the_subspace(scope: Scope) -> Arguments:
    """That ‖v[S]‖₂ ≤ ‖v‖₂ is known once the 2-norm of the rest has been met."""
    measures_all = scope.stated(*ON_ALL_ENTRIES) or any(
        norm.v in scope.errors() for norm in scope.stated(Norm2)
    )
    subspaces = scope.find(SubspaceConstant) if measures_all else []
    for constant in (*scope.stated(norm_cones.NormFullEigenvalue), *subspaces):
        yield from ((v[~constant.S],) for v in _directions(scope, constant.R))


def in_the_cone(scope: Scope) -> Arguments:
    for constant in scope.stated(*norm_cones.OPERATORS):
        yield from ((constant, v) for v in _directions(scope, constant.R))


def of_counted_groups(scope: Scope) -> Arguments:
    for term in scope.stated(Cover, GroupCount, SubspaceConstant):
        if term.R.op is GroupNorm and term.S.op is not Cover:
            yield term.args


def covered_supports(scope: Scope) -> Arguments:
    yield from ((cover, cover.S.v) for cover in scope.find(Cover) if cover.S.op is Support)


def stated_group_norms(scope: Scope) -> Arguments:
    changes = [change for each in scope.comparisons() for _, _, change in each.norms(*GENERAL_NORMS)]
    yield from ((norm,) for norm in (*scope.stated(*GENERAL_NORMS), *changes) if norm.R.op is GroupNorm)


def all_group_norms(scope: Scope) -> Arguments:
    yield from ((norm,) for norm in scope.find(*GENERAL_NORMS) if norm.R.op is GroupNorm)


def on_each_set(scope: Scope) -> Arguments:
    for R in scope.find(WeightedNorm):
        for v in _directions(scope, R):
            for S in scope.sets(R.length, stated=True):
                yield from ((NormOf(R, v), S), (NormOf(R, v), ~S))


def weighted_sums(scope: Scope) -> Arguments:
    for product in (norm.v for norm in scope.find(Norm1) if norm.v.op is Entrywise):
        yield product.args[::-1] if product.v in scope.weights() else product.args


def _vanishes(scope: Scope, vector: Term) -> bool:
    is_product = vector.op is Entrywise and any(_vanishes(scope, factor) for factor in vector.args)
    return is_product or scope.direction(vector) is None


def weighted_zeros(scope: Scope) -> Arguments:
    """The normal form does not know that w∘0 is 0."""
    for product in scope.find(Entrywise):
        yield from ((w, v) for w, v in (product.args, product.args[::-1]) if _vanishes(scope, v))


def norms_of_weighted_zeros(scope: Scope) -> Arguments:
    yield from ((NormOf(WeightedNorm(w), v),) for w, v in weighted_zeros(scope))


def rearranged_errors(scope: Scope) -> Arguments:
    for R in scope.stated(SortedNorm):
        for each in scope.comparisons():
            if each.error.length is R.length:
                yield from ((NormOf(R, each.error), each.other, S) for S in scope.sets(R.length, stated=True))


RULES = (
    Rule("groups", of_counted_groups, tier=0, stage=0),
    Rule("cover", covered_supports, tier=0),
    Rule("weighted_sum", weighted_sums, tier=0),
    Rule("weights", on_each_set, tier=1),
    Rule("rearrangement", rearranged_errors, tier=1),
    Rule("norm_cone", in_the_cone, tier=1),
    Rule("dual_pairing", stated_products, tier=2),
    Rule("group_comparison", stated_group_norms, tier=3),
    Rule("group_comparison", all_group_norms, tier=4, stage=2),
    Rule("weighted_sum", weighted_zeros, tier=3),
    Rule("definite", norms_of_weighted_zeros, tier=3),
    Rule("subspace_constant", on_subspaces, tier=1, stage=2),
    Rule("full_norm_comparison", off_the_subspace, tier=1),
    Rule("norm_comparison", supports_within_sets, tier=1),
    Rule("decomposition", over_decomposing_sets, tier=0, stage=3),
    Rule("norm_triangle", closed_triangles, tier=1, stage=4),
    Rule("norm_triangle", stated_sums, tier=3),
    Rule("definite", at_vanishing_vectors, tier=1, stage=4),
    Rule("full_norm_comparison", vanishing_in_every_norm, tier=3, stage=4),
)
