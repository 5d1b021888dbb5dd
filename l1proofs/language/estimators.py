"""Declaring an estimator by its objective and its constraints."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy as sp

from l1proofs.language.operands import Operand, build, worded
from l1proofs.language.translation import as_scalar, to_term
from l1proofs.language.typed import as_statement, listed
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.normal_form.normaliser import evident_sign
from l1proofs.trusted.terms.term import (
    FALSE,
    POSITIVE,
    REAL,
    TRUE,
    Bound,
    Eq,
    Masked,
    Scaled,
    Sum,
    Term,
    both,
)
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories.estimators import Minimiser
from l1proofs.trusted.theories.norms import GENERAL_NORMS, NormOf, SortedNorm, WeightedNorm
from l1proofs.trusted.theories.objectives import Summand, read_problem
from l1proofs.trusted.theories.selections import Above, EntryPowers, Intersection
from l1proofs.trusted.theories.vectors import Entrywise, NamedVector, Norm1

OfVector = Callable[[Operand], Any]


def declared(name: str, length: sp.Symbol, objective: OfVector, subject_to: OfVector | None) -> Operand:
    if not isinstance(name, str):
        raise StatementError(f"an estimator's name comes first, and is a text, not {name!r}")
    if not callable(objective) or not (subject_to is None or callable(subject_to)):
        raise StatementError(
            "the objective and subject_to are functions of the variable, as in lambda b: norm1(b)"
        )
    b = build(Bound, name, length)
    cost = to_term(as_scalar(objective(b)))
    constraints = [] if subject_to is None else list(map(_constraint, listed(subject_to(b))))
    try:
        for summand in read_problem(b.term, cost, both(*constraints)).all_summands:
            constraints += _infinite_weights(summand)
            # Any other coefficient's sign is a condition of the estimator's domain.
            if evident_sign(-summand.coefficient) == POSITIVE:
                raise StatementError(
                    "{} is not accepted: it has the negative coefficient {}, but a norm may only be minimised or"
                    " bounded from above, or else the problem is not convex",
                    summand.norm,
                    summand.coefficient,
                )
    except StatementError as error:
        raise type(error)(worded(error)) from None
    return build(Minimiser, name, b, cost, both(*constraints))


def _infinite_weights(summand: Summand) -> list[Term]:
    """A weight |vⱼ|^g with g < 0 is infinite where vⱼ = 0. The term is 0 there, so a constraint stands in for it."""
    norm, found = summand.norm, []
    pairs = [
        each.args[::side]
        for each in walk(norm, into_names=False, with_open=True)
        if each.op is Entrywise
        for side in (1, -1)
    ]
    if norm.op is NormOf and norm.R.op is WeightedNorm:
        pairs.append((norm.R.w, norm.v))
    if norm.op in GENERAL_NORMS and norm.R.op is SortedNorm:
        _require_finite(norm.R.w, norm.R)
    for weights, weighted in pairs:
        if weighted.is_open and (infinite := _infinite_entries(weights)):
            found.append(Eq(Norm1(weighted[infinite]), 0))
    return found


def _infinite_entries(weights: Term) -> Term | None:
    if weights.op in (Scaled, NamedVector):
        return _infinite_entries(weights.args[1])
    if weights.op is Masked:
        return (inside := _infinite_entries(weights.v)) and Intersection(inside, weights.S)
    for part in weights.args if weights.op in (Sum, Entrywise, EntryPowers) else ():
        _require_finite(part, weights)
    if weights.op is not EntryPowers or evident_sign(weights.exponent) != REAL:
        return None
    if evident_sign(-weights.exponent) != POSITIVE:
        raise StatementError(
            "the exponent of the weights {} must be plainly negative or plainly at least 0", weights
        )
    return ~Above(weights.v, 0)


def _require_finite(part: Term, whole: Term) -> None:
    if _infinite_entries(part):
        raise StatementError(
            "{} is not accepted: it would take the infinite weights in {} for 0. Apply a negative power last,"
            " or by itself, as in entrywise(w, entrywise(abs(v) ** -1, b))",
            whole,
            part,
        )


def _constraint(statement: Any) -> Term:
    constraint = as_statement(statement, "a constraint")
    if constraint in (TRUE, FALSE):
        raise StatementError(
            f"sympy made a constraint {constraint.op.tag} as it was typed: leave it out, or write it with"
            " evaluate=False, as in Le(a, b, evaluate=False)"
        )
    return constraint
