"""Why a declared estimator's problem is convex, in the lemmas of library/Estimators.v."""

from __future__ import annotations

from collections.abc import Sequence

from l1proofs.export.atoms import LINEAR_MAPS, NORMS
from l1proofs.export.refutations import chained
from l1proofs.export.spelling import held, not_in_library, view
from l1proofs.export.statements import Context, implication, problem_solved_by
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.signatures import SCALAR
from l1proofs.trusted.terms.term import ZERO, And, Term
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories.lasso import LassoSolution
from l1proofs.trusted.theories.objectives import NormBound, Summand, read_problem
from l1proofs.trusted.theories.vectors import Entrywise, Inner, MinimumEntry, Norm2


def growth(estimator: Term, other: Term, context: Context) -> tuple[Term, str]:
    """The growth from an estimator to another vector, provided that no coefficient is negative, and its proof."""
    segment = _Segment(estimator, other, context)
    problem, coefficients = segment.problem, segment.coefficients
    bends, stays = segment.bends(problem.objective, problem.summands), segment.stays(problem.feasible)
    gain = ZERO
    for each in reversed(problem.summands):
        step = problem.at(each.norm.v, estimator) - problem.at(each.norm.v, other)
        gain = held(held(each.coefficient) * held(Norm2(step) ** 2 if each.is_squared else ZERO)) + gain
    own, theirs = (problem.at(problem.objective, point) for point in (estimator, other))
    grows = And(problem.at(problem.feasible, estimator), held(own) + gain <= theirs)
    premises = [*(coefficient >= 0 for coefficient in coefficients), problem.at(problem.feasible, other)]
    binders = "".join(f"fun sign{k} => " for k in range(len(coefficients)))
    proof = f"{binders}law_growth {segment.ends} {segment.minimises} {bends} {stays}"
    return implication(premises, grows), proof


class _Segment:
    def __init__(self, estimator: Term, other: Term, context: Context) -> None:
        self.problem, self.context, self.spell = problem_solved_by(estimator), context, context.spell
        self.minimises = context.assumption(estimator)
        if estimator.op is LassoSolution:
            self.minimises = f"(lasso_minimises {self.minimises})"
        self.ends = f"{self.spell(estimator)} {self.spell(other)}"
        self.coefficients: list[Term] = []

    def _function(self, body: Term) -> str:
        variable = self.problem.variable
        return f"(fun {self.spell(variable)} : {self.spell.type(variable)} => {self.spell(body)})"

    def _affine(self, vector: Term) -> str:
        if not vector.is_open:
            return f"(affine_constant {self.spell(vector)})"
        length = self.context.name(vector.length)
        if vector.op is core.Bound:
            return "affine_variable"
        if vector.op is core.Sum:
            return f"(affine_plus {length} {self._affine(vector.u)} {self._affine(vector.v)})"
        rules = {op: f"{name}_linear" for op, name in LINEAR_MAPS.items()}
        rules[core.Scaled] = f"scaled_linear {length}"
        rules[Entrywise] = "entrywise_linear" + "_left" * vector.args[0].is_open
        if vector.op not in rules:
            raise not_in_library(vector)
        return f"(affine_linear ({rules[vector.op]} {self._held_and_affine(vector, ') ')})"

    def _held_and_affine(self, product: Term, between: str = " ") -> str:
        by, varying = sorted(product.args, key=lambda part: part.is_open)
        return f"{self.spell(by)}{between}{self._affine(varying)}"

    def _flat(self, function: Term) -> str:
        """For a sum of multiples of inner products."""
        products = [t for t in walk(function, with_open=True) if t.op is Inner and t.is_open]
        rules = (
            f"flat_inner{'_left' * each.u.is_open} {self.ends} {self._held_and_affine(each)}"
            for each in products
            if self.problem.variable in walk(each, into_names=False, with_open=True)
        )
        steps = "".join(f"rewrite ({rule} along); " for rule in rules)
        return f"ltac:(intro along; cbv beta; {steps}unfold Rdiv; ring)"

    def _norm(self, norm: Term) -> str:
        if norm.op not in NORMS:
            raise not_in_library(norm)
        return f"({NORMS[norm.op]}_is_norm {self.context.name(norm.v.length)}) {self._affine(norm.v)}"

    def bends(self, function: Term, summands: Sequence[Summand]) -> str:
        links = []
        for coefficient, norm, is_squared in summands:
            if is_squared:
                own = f"bends_square {self.ends} {self.context.name(norm.v.length)} {self._affine(norm.v)}"
            else:
                own = f"bends_norm {self.ends} {self._norm(norm)}"
            links.append(
                f"bends_also {self.ends} {self.spell(coefficient)} sign{len(self.coefficients)} ({own})"
            )
            self.coefficients.append(coefficient)
        total = chained(links, f"(bends_nothing {self.ends})")
        return f"(bends_shifted {self.ends} {self._function(function)} {total} ltac:(rearranged))"

    def stays(self, feasible: Term) -> str:
        head, parts = view(feasible)
        if head in ("true", "and"):
            return f"({' '.join([f'stays_{head}', self.ends, *map(self.stays, parts)])})"
        (left, right), sides = parts, " ".join(map(self._function, parts))
        if head == ">=" or (head == "=" and left is ZERO):
            turned = self.stays((core.Le if head == ">=" else core.Eq)(right, left))
            return f"(stays_turned_{'ge' if head == '>=' else 'eq'} {self.ends} {sides} {turned})"
        (constraint,) = read_problem(self.problem.variable, ZERO, feasible).constraints
        gap = held(left) - held(right)
        if isinstance(constraint, NormBound):
            return f"(stays_le {self.ends} {sides} {self.bends(gap, constraint.summands)})"
        if constraint.affine.sort == SCALAR and head == "=":
            return f"(stays_eq {self.ends} {sides} {self._flat(gap)})"
        if constraint.affine.sort == SCALAR:
            return f"(stays_le {self.ends} {sides} (bends_flat {self.ends} {self._function(gap)} {self._flat(gap)}))"
        if right.op is MinimumEntry:
            length = self.context.assumption(right.v.length)
            return f"(stays_above {self.ends} {length} {self.spell(left)} {self._affine(right.v)})"
        return f"(stays_zero {self.ends} {self._norm(left)})"
