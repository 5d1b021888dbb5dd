"""Why a declared estimator's problem is convex, in the lemmas of library/Estimators.v."""

from __future__ import annotations

from collections.abc import Sequence

from l1proofs.export.atoms import LINEAR_MAPS, NORMS
from l1proofs.export.refutations import chained
from l1proofs.export.spelling import held, not_in_library, view
from l1proofs.export.statements import Context, implication
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.term import ZERO, And, Term
from l1proofs.trusted.theories.objectives import NormBound, Summand, read_problem
from l1proofs.trusted.theories.vectors import Norm2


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
    proof = f"{binders}law_growth {segment.ends} {context.assumption(estimator)} {bends} {stays}"
    return implication(premises, grows), proof


class _Segment:
    def __init__(self, estimator: Term, other: Term, context: Context) -> None:
        self.problem, self.context, self.spell = read_problem(*estimator.args[1:]), context, context.spell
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
        if vector.op not in (core.Scaled, *LINEAR_MAPS):
            raise not_in_library(vector)
        by = self.spell(next(part for part in vector.args if not part.is_open))
        rule = f"scaled_linear {length}" if vector.op is core.Scaled else f"{LINEAR_MAPS[vector.op]}_linear"
        return f"(affine_linear ({rule} {by}) {self._affine(vector.v)})"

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
        (constraint,) = read_problem(self.problem.variable, ZERO, feasible).constraints
        if isinstance(constraint, NormBound):
            low, high = parts if head == "<=" else parts[::-1]
            sides = " ".join(map(self._function, parts))
            bends = self.bends(held(low) - held(high), constraint.summands)
            return f"(stays_{'le' if head == '<=' else 'ge'} {self.ends} {sides} {bends})"
        if head == "=" and parts[1] is ZERO:
            return f"(stays_zero {self.ends} {self._norm(parts[0])})"
        raise not_in_library(feasible)
