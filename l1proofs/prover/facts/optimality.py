"""The gradient of an estimator's squares, and the optimality conditions that follow where its penalty is ℓ1."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import NamedTuple

from l1proofs.prover.facts.sources import Lemma, Prover, Source, uses
from l1proofs.prover.records import lifted
from l1proofs.prover.scalars import rewritten
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.terms.symbols import symbol
from l1proofs.trusted.terms.term import Abs, And, Correlations, Eq, Image, Scaled, Sum, Term
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories.estimators import problem_of
from l1proofs.trusted.theories.peaks import Peak
from l1proofs.trusted.theories.sparsity import Signs
from l1proofs.trusted.theories.vectors import (
    Coordinate,
    Inner,
    Norm1,
    Norm2,
    NormInf,
    UnitVector,
    VectorSymbol,
)


def _transposed(affine: Term, factor: Term, vector: Term) -> Iterator[tuple[Term, Term]]:
    """The transpose of a map's linear part at factor·vector, as multiples of vectors."""
    if not affine.is_open:
        return
    if affine.op is Sum:
        for part in affine.args:
            yield from _transposed(part, factor, vector)
    elif affine.op is Scaled:
        yield from _transposed(affine.v, factor * affine.factor, vector)
    elif affine.op in (Image, Correlations):
        yield from _transposed(
            affine.v, factor, affine.X.T @ vector if affine.op is Image else affine.X @ vector
        )
    elif any(part.is_open for part in affine.args):  # masks, weights and projections are symmetric
        (inner,) = (part for part in affine.args if part.is_open)
        yield from _transposed(inner, factor, affine.op(*(vector if a is inner else a for a in affine.args)))
    else:
        yield rewritten(factor), vector


@lru_cache(maxsize=1024)
def pulls(estimator: Term) -> list[tuple[Term, Term]]:
    """Multiples of vectors, such as 2/n and Xᵀ(y − Xb), that add up to minus the gradient of its squares."""
    problem = problem_of(estimator)
    assert problem is not None
    squares = ((each.norm.v, -2 * each.coefficient) for each in problem.summands if each.is_squared)
    return [pair for v, factor in squares for pair in _transposed(v, factor, problem.at(v, estimator))]


class Balance(NamedTuple):
    """At a minimiser of squares plus level·‖b‖₁, the pull of the squares is a subgradient of that penalty."""

    pull: Term
    level: Term


@lru_cache(maxsize=1024)
def balance(estimator: Term) -> Balance | None:
    """None if it has constraints, or another penalty."""
    problem = problem_of(estimator)
    if problem is None or problem.constraints or not pulls(estimator):
        return None
    penalties = [each for each in problem.summands if not each.is_squared]
    if {each.norm for each in penalties} != {Norm1(problem.variable)}:
        return None
    level = sum((each.coefficient for each in penalties[1:]), penalties[0].coefficient)
    return Balance(reduce(Sum, (factor * vector for factor, vector in pulls(estimator))), level)


def defining(estimator: Term) -> tuple[Term, ...]:
    """The conditions of its domain that are not evident, which a lemma about it must assume."""
    conditions = dict.fromkeys(condition for part in walk(estimator) for condition in part.domain)
    return tuple(conditions) if Normaliser().conditions(Norm1(estimator) >= 0) else ()


def _subgradient(b: Term, at: Balance, prove: Prover) -> list[Source]:
    """‖pull‖∞ ≤ level by a step along a peak, and ⟨pull, b⟩ ≥ level·‖b‖₁ by the step to zero."""
    peak, given = Peak(at.pull), defining(b)
    along = uses(("growth", b, b + peak), ("peak", peak), ("triangle", Norm1(b), Norm1(peak)))
    theorems = (
        prove(Judgement(NormInf(at.pull) <= at.level, given), along),
        prove(Judgement(Inner(at.pull, b) >= at.level * Norm1(b), given), uses(("growth", b, 0 * b))),
    )
    return [Lemma("optimality", theorem) for theorem in theorems if theorem]


def _tight(b: Term, e: Term, prove: Prover) -> tuple[Term, Term, Theorem | None]:
    """Symbols g and t, and that a subgradient g of t‖·‖₁ makes Hölder's inequality tight at an entry."""
    g, t = VectorSymbol("any subgradient", b.length), symbol("any level", "real")
    given = (*defining(b), NormInf(g) <= t, Inner(g, b) >= t * Norm1(b))
    rest = b - Inner(e, b) * e
    parts = (fact for v in (b, rest) for fact in (("split", v, e.j), ("one_entry", v, e)))
    goal = Inner(e, g) * Inner(e, b) >= t * Abs(Inner(e, b))
    return g, t, prove(Judgement(goal, given), uses(("holder", g, rest), ("unit_norm", e), *parts))


def at_an_entry(b: Term, e: Term, prove: Prover) -> list[Source]:
    """The optimality conditions at the index of a unit vector."""
    at = balance(b)
    assert at is not None
    (g, t, tight), pull = _tight(b, e, prove), Inner(e, at.pull)
    if tight is None:
        return []
    goal = And(pull * Inner(e, b) >= at.level * Abs(Inner(e, b)), pull <= at.level, -pull <= at.level)
    facts = (*_subgradient(b, at, prove), Lemma("holder", tight, {g: at.pull, t: at.level}))
    theorem = prove(Judgement(goal, defining(b)), (*facts, *uses(("entry_range", pull))))
    return [Lemma("optimality", theorem)] if theorem else []


def on_the_support(support: Term, prove: Prover) -> list[Source]:
    """What the axiom `optimality` says of the built-in lasso."""
    b, e = support.v, UnitVector(Coordinate("any entry", support.length))
    if (at := balance(b)) is None:
        return []
    known, (g, t, tight) = _subgradient(b, at, prove), _tight(b, e, prove)
    if tight is None:
        return known[:1]
    entries = uses(
        ("entry", Inner(e, g[support])),
        ("entry", Inner(e, Signs(b))),
        ("entry_of_support", e, support),
        ("entry_range", Inner(e, g)),
    )
    vanishes = Judgement(Eq(Inner(e, g[support] - t * Signs(b)) ** 2, 0), tight.judgement.given)
    each = prove(vanishes, (Lemma("holder", tight), *entries))
    theorem = each and prove(
        Judgement(Eq(Norm2(at.pull[support] - at.level * Signs(b)), 0), defining(b)),
        (*known, Lemma("signs of a subgradient", lifted(each, e.j), {g: at.pull, t: at.level})),
    )
    return [*known[:1], Lemma("optimality", theorem)] if theorem else known[:1]
