"""An instance in floats, and how narrowly a statement holds on it."""

from __future__ import annotations

from functools import partial

import numpy as np

from l1proofs.falsify.evaluate.intervals import ends
from l1proofs.falsify.evaluate.limits import LimitInstance
from l1proofs.language.statements import addends, is_inequality, ordered
from l1proofs.trusted.errors import Undecided, Undefined
from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, FALSE, TRUE, And, Eq, Implies, Not, Term


class FloatInstance(LimitInstance):
    def size(self, relation: Term) -> float:
        """The sum of the absolute terms of both sides."""
        return sum(abs(float(self(term))) for side in relation.args for term in addends(side))

    def slack(self, statement: Term, kindly: bool = False) -> float:
        """About -1 to 1: by what share of its terms' size a statement holds, or fails if negative.

        Enclosures are taken at the end that is worst for the statement, or `kindly` at the best.
        """
        if statement is TRUE or statement is FALSE:
            return 1.0 if statement is TRUE else -1.0
        if statement.op is Not:
            return -self.slack(statement.args[0], not kindly)
        if statement.op in ACCEPTED_SIGNS:
            size, signs = self.size(statement), ACCEPTED_SIGNS[statement.op]
            difference = self(statement.args[0]) - self(statement.args[1])
            if len(signs - {0}) == 1:
                room = difference if 1 in signs else -difference
            else:
                room = -abs(difference) if 0 in signs else abs(difference)
            return float(ends(room)[kindly]) / size if size else 0.0
        slacks = []
        for position, part in enumerate(statement.args):
            is_premise = statement.op is Implies and not position
            try:
                slacks.append(-self.slack(part, not kindly) if is_premise else self.slack(part, kindly))
            except (Undefined, Undecided):
                continue
        return (min if statement.op is And else max)(slacks, default=0.0)

    def sides(self, statement: Term, kindly: bool = False) -> tuple[float, float] | None:
        """The side that should be smaller, then the other, at their worst. Of an And, its closest part."""
        if statement.op is Implies:
            return self.sides(statement.conclusion, kindly) if self.holds(statement.premise) else None
        if statement.op is And:
            return self.sides(min(statement.args, key=partial(self.slack, kindly=kindly)), kindly)
        if statement.op is Eq:
            left, right = map(self, statement.args)
            nearest = float(np.clip(float(right), *ends(left)))
            return (nearest, float(np.clip(nearest, *ends(right)))) if kindly else (float(left), float(right))
        if not is_inequality(statement):
            return None
        small, large = (ends(self(side)) for side in ordered(statement))
        return float(small[not kindly]), float(large[kindly])
