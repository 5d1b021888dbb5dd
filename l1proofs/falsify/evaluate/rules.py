"""The operators that floats compute in a way of their own: faster than the exact rule, or by a solver."""

from typing import Any

import numpy as np

from l1proofs.falsify.evaluate import convex, design, estimators, lasso, linear, minimisers, scalars, signs
from l1proofs.falsify.evaluate.floats import FloatArithmetic
from l1proofs.trusted.terms.instance import Rule
from l1proofs.trusted.terms.term import Operator, Term

RULES: dict[Operator, Rule] = linear.RULES | design.RULES | lasso.RULES | estimators.RULES
RULES |= convex.RULES | minimisers.RULES | scalars.RULES | signs.RULES
ADMITS = linear.ADMITS | scalars.ADMITS


class RuledInstance(FloatArithmetic):
    def compute(self, term: Term) -> Any:
        """By a rule for floats if there is one, and else by the operator's own."""
        rule = RULES.get(term.op)
        result = rule(term, self) if rule else super().compute(term)
        return np.array(result) if isinstance(result, list) and term.sort != "norm" else result

    def admits(self, leaf: Term, result: Any) -> bool:
        rule = ADMITS.get(leaf.op)
        return rule(leaf, result, self) if rule else super().admits(leaf, result)
