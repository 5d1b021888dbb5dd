"""Z3 on a tree of scalars. Unlike evaluation it looks at every point, but it is slower."""

from __future__ import annotations

import operator
from functools import reduce
from typing import Any

import z3

from generated.trees import Case, Tree

WORK = 3_000_000
RULES: dict[str, Any] = {
    "<=": operator.le, "<": operator.lt,
    ">=": operator.ge, ">": operator.gt, "=": operator.eq, "+": operator.add, "-": operator.sub, "*": operator.mul,
    "abs": lambda a: z3.If(a >= 0, a, -a), "expand": lambda a: a,
    "max": lambda a, b: z3.If(a >= b, a, b), "min": lambda a, b: z3.If(a <= b, a, b),
}  # fmt: skip
SIGNS = {"positive": operator.gt, "nonnegative": operator.ge, "negative": operator.lt, "nonzero": operator.ne}


def disagrees(case: Case, status: str) -> bool:
    """Whether z3 finds a point that a proof, or a contradiction, excludes. The symbols must be real."""
    solver = z3.SolverFor("QF_NRA")
    solver.set(rlimit=WORK, timeout=10_000)

    def translated(term: Tree, needs: list[Any]) -> Any:
        """A root or a quotient is a new unknown, which is free where the term is undefined."""
        if term.op in ("number", "leaf"):
            return (z3.RealVal if term.op == "number" else z3.Real)(str(term))
        if term.op == "/":
            return translated(term.args[0] * term.args[1] ** -1, needs)
        if term.op != "**":
            return RULES[term.op](*(translated(part, needs) for part in term.args))
        base, (p, q) = translated(term.args[0], needs), term.args[1].as_integer_ratio()
        raised = reduce(operator.mul, [base] * abs(p))
        if q == 1 and p > 0:
            return raised
        unknown = z3.Real(str(term))
        restored = reduce(operator.mul, [unknown] * q)
        needs.append(base != 0 if q == 1 else base >= 0 if p > 0 else base > 0)
        equation = restored == raised if p > 0 else restored * raised == 1
        solver.add(z3.Implies(needs[-1], equation if q == 1 else z3.And(equation, unknown >= 0)))
        return unknown

    solver.add(
        *(SIGNS[kind](z3.Real(name), 0) for name, kind in (x.args for x in case.leaves) if kind in SIGNS)
    )
    all_needs: list[Any] = []
    for hypothesis in case.given:
        needs: list[Any] = []
        holds = translated(hypothesis, needs)
        solver.add(z3.Implies(z3.And(needs), holds))
        all_needs += needs
    if status == "proved":
        holds = translated(case.goal, all_needs)
        solver.add(z3.Not(z3.And(*all_needs, holds)))
    return bool(solver.check() == z3.sat)
