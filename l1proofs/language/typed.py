"""Admitting what a user typed as a statement."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp
from sympy.logic.boolalg import Boolean

from l1proofs.language.operands import worded, wrapped
from l1proofs.language.refusals import Refusing
from l1proofs.language.translation import MODEL_LENGTHS, Scalar, as_scalar, evaluated, to_term
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.printing.distinct import require_distinct_printing
from l1proofs.trusted.terms.term import FALSE, TRUE, Term, is_length
from l1proofs.trusted.terms.traversal import walk


def as_statement(value: Any, role: str = "the statement") -> Term:
    if isinstance(value, bool | np.bool_):
        raise StatementError(
            f"{role} is the Python value {value}: == and != compare expressions as trees,"
            " so write Eq(a, b) or Ne(a, b), and equal(u, v) for vectors"
        )
    if not isinstance(value, Boolean) or isinstance(value, sp.Expr):
        raise StatementError(f"{role} must be a sympy relation, such as a <= b, not {value!r}")
    return to_term(value)


def listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | Refusing) else [given]


@dataclass(frozen=True)
class Typed:
    """A judgement, and what it takes to give its terms back as the user wrote them."""

    judgement: Judgement
    lengths: tuple[str, ...] = MODEL_LENGTHS
    """The positive integer symbols that are a model's, and not the user's own."""

    def sympy(self, term: Term) -> Any:
        return wrapped(term, self.lengths)

    def values(self, values: Mapping[Term, Any]) -> dict[Any, Any]:
        """With the user's terms as keys, and sympy numbers in nested lists as values."""
        return {self.sympy(term): self._number(data) for term, data in values.items()}

    def _number(self, data: Any) -> Any:
        if isinstance(data, list | tuple):
            return [self._number(entry) for entry in data]
        if isinstance(data, Term):
            return evaluated(data, self.lengths)
        is_plain = isinstance(data, str | int | sp.Basic)
        return data if is_plain else sp.Rational(int(data.numerator), int(data.denominator))


def typed(goal: Any, given: Any = (), probability: Any = None, role: str = "the statement") -> Typed:
    given, chance = listed(given), None if probability is None else as_scalar(probability)
    try:
        statements = [as_statement(goal, role), *(as_statement(each, "a hypothesis") for each in given)]
        judgement = Judgement(
            statements[0], tuple(statements[1:]), None if chance is None else to_term(chance)
        )
        require_distinct_printing(*judgement.terms)
    except StatementError as error:
        raise type(error)(worded(error)) from None
    symbols = {symbol for each in (goal, *given, chance) if each is not None for symbol in each.free_symbols}
    own = {symbol.name for symbol in symbols if not isinstance(symbol, Scalar)}
    wrappers = {symbol.name for symbol in symbols if isinstance(symbol, Scalar)}
    lengths = (str(term.name) for term in walk(*judgement.terms) if is_length(term))
    return Typed(judgement, tuple(name for name in lengths if name in wrappers or name not in own))


def folds(judgement: Judgement, verdict: str) -> list[str]:
    """What sympy had visibly decided as the statement was typed, where a mistake could change the verdict.

    A hypothesis that became true only makes a proof harder, and one that became false a counterexample.
    """
    harmless = {"proved": (FALSE, TRUE), "vacuous": (judgement.goal, TRUE), "refuted": (TRUE, FALSE)}.get(
        verdict
    )
    if harmless is None:
        return []
    found = []
    for position, term in enumerate(judgement.terms):
        if term is not harmless[position > 0]:
            role = "a hypothesis" if 0 < position <= len(judgement.given) else "the statement"
            # An estimator with no constraints holds a `true` that sympy did not make.
            parts = (part for whole in walk(term) if not whole.op.binds for part in whole.args)
            constants = [part for part in (term, *parts) if part is TRUE or part is FALSE]
            found += [f"{'' if c is term else 'part of '}{role} to {c.op.tag}" for c in constants]
    return list(dict.fromkeys(found))
