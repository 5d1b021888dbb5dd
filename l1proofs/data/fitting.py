"""Fitting a declared estimator to a user's arrays."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.evaluate.minimisers import float_map, in_floats
from l1proofs.falsify.evaluate.regressions import fitted
from l1proofs.language.operands import Operand, worded
from l1proofs.language.translation import to_term
from l1proofs.solvers.conic.solve import solve
from l1proofs.trusted.errors import Inadmissible, StatementError, Undecided, Undefined
from l1proofs.trusted.recheck.minimisers import program_of
from l1proofs.trusted.terms.signatures import MATRIX, SCALAR, VECTOR
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories.estimators import Minimiser, problem_of
from l1proofs.trusted.theories.regressions import Regression, regression_of
from l1proofs.trusted.theories.vectors import NamedVector

_SHAPES = ("a number", "a vector", "a matrix")


@dataclass(frozen=True)
class DeclaredFit:
    coef: np.ndarray
    objective: float
    gap: float
    """The objective less the dual's. It bounds the distance to the minimum where both residuals are 0."""
    primal_residual: float
    """The most by which a constraint is broken."""
    dual_residual: float
    """The most by which the multipliers miss their conditions, in the units of the objective's gradient."""
    is_polished: bool
    """Whether the optimality conditions hold up to rounding, so that zeros in `coef` can be read as zeros."""


class _Supplied(FloatInstance):
    def missing(self, leaf: Term) -> Any:
        raise StatementError("the data have no value for {}", leaf)

    def compute(self, term: Term) -> Any:
        if term.op is NamedVector and any(part.is_leaf and part.is_random for part in term.body.args):
            self.missing(term)  # the response, rather than the truth and the noise behind it
        if term.op is Minimiser and not regression_of(term):
            _require_defined(term, self)
            _feasible_solution(term, self)
        return super().compute(term)


def _require_defined(estimator: Term, value: FloatInstance) -> None:
    for condition in estimator.domain:
        if not value.holds(condition):
            raise StatementError("{} needs {}, which these data do not meet", estimator, condition)


def _feasible_solution(estimator: Term, value: FloatInstance) -> Any:
    solution = solve(in_floats(program_of(estimator, value, float_map)))
    if not solution.is_feasible:
        raise StatementError("no vector meets the constraints of {} on these data", estimator)
    return solution


def _array(term: Term, entries: Any) -> np.ndarray:
    try:
        if np.iscomplexobj(entries) or isinstance(entries, str):
            raise TypeError
        array = np.asarray(entries, dtype=float)
    except (TypeError, ValueError):
        raise StatementError(f"{{}} must be {_SHAPES[len(term.shape)]} of real values", term) from None
    if array.ndim != len(term.shape) or not array.size:
        raise StatementError(f"{{}} must be {_SHAPES[len(term.shape)]}, not of shape {array.shape}", term)
    if not np.isfinite(array).all():
        raise StatementError("{} must be finite, with no missing value", term)
    return array


def _instance(estimator: Term, data: Mapping[Any, Any]) -> FloatInstance:
    """Arrays are taken as they are, whatever the model assumes of them."""
    if not isinstance(data, Mapping) or any(isinstance(key, str) for key in data):
        raise StatementError("the data must map terms to values, as in {{m.X: X, m.y: y, m.lam: 0.1}}")
    value, own = _Supplied({}), walk(estimator)
    for key, entries in data.items():
        if (term := to_term(key)) not in own or term is estimator:
            continue
        if term.sort in (SCALAR, VECTOR, MATRIX):
            entries = _array(term, entries)
            for length, size in zip(term.shape, entries.shape, strict=True):
                if value.data.setdefault(length, float(size)) != size:
                    known = f"{value.data[length]:g}"
                    raise StatementError(
                        f"{{}} needs {{}} = {size}, but the other data have {known}", term, length
                    )
            entries = entries if term.shape else float(entries)
        elif not term.is_leaf:
            raise StatementError("{} is computed from other terms: give their values instead", term)
        elif isinstance(entries, np.ndarray):
            entries = entries.tolist()
        if term.sort in (VECTOR, MATRIX) or not term.is_leaf:
            value.known[term] = entries
        elif value.data.setdefault(term, entries) != entries:
            raise StatementError("the value of {} does not fit the shapes of the arrays", term)
    return value


def _by_coordinates(net: Regression, value: FloatInstance) -> tuple[np.ndarray, float, float] | None:
    """A lasso or an elastic net, with the gap and the dual residual that its residuals give as multipliers."""
    try:
        b = fitted(net, value)
    except Undecided:
        return None
    assert b is not None
    X, y, weight, l1, l2 = map(value, (net.X, net.y, net.scale / net.X.n, net.l1, net.l2))
    residual = y - X @ b
    pull = 2 * (weight * residual @ X - l2 * b)
    return b, float(l1 * np.abs(b).sum() - pull @ b), float(max(np.abs(pull).max() - l1, 0.0))


def _fitted(estimator: Term, data: Mapping[Any, Any]) -> DeclaredFit:
    if (problem := problem_of(estimator)) is None:
        raise StatementError("{} is no estimator: declare one with m.minimiser", estimator)
    value = _instance(estimator, data)
    _require_defined(estimator, value)
    net = regression_of(estimator)
    if net and net.is_plain and not net.is_ridge and (found := _by_coordinates(net, value)):
        coef, gap, residual = found
        value.known[problem.variable] = coef
        return DeclaredFit(coef, float(value(problem.objective)), gap, 0.0, residual, is_polished=True)
    solution = _feasible_solution(estimator, value)
    coef = value.known[problem.variable] = solution.point.x[: value.whole(estimator.n)]
    residuals = solution.primal_residual, solution.dual_residual
    return DeclaredFit(
        coef, float(value(problem.objective)), float(solution.gap), *residuals, solution.faces is not None
    )


def fit(estimator: Operand, data: Mapping[Any, Any]) -> DeclaredFit:
    """One minimiser, for the values that `data` gives to the terms in the objective and the constraints."""
    try:
        try:
            return _fitted(to_term(estimator), data)
        except Inadmissible as error:
            raise StatementError("the value of {} does not meet its assumptions", *error.args[:1]) from None
        except (Undefined, Undecided) as error:
            trouble = "is undefined" if isinstance(error, Undefined) else "could not be computed"
            raise StatementError(f"on these data, this {trouble}: {{}}", *error.args[:1]) from None
    except StatementError as error:
        raise StatementError(worded(error)) from None
