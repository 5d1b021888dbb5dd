"""The solvers for penalised least squares, which are faster than the conic one and take many responses."""

from __future__ import annotations

from typing import Any

import numpy as np

from l1proofs.falsify.evaluate.design import fixed
from l1proofs.falsify.evaluate.lasso import float_solution
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.theories.regressions import Regression


def _weighted_lasso(X: np.ndarray, y: np.ndarray, n: float, penalties: np.ndarray) -> np.ndarray:
    """For y and the penalties, or each row of them, minimise ‖y − Xb‖²/n + Σ penalty·|b|. X has rank p.

    The path finds the signs of one solution, and all responses that share them are then solved together.
    """
    from l1proofs.solvers.lasso.homotopy import exact_path

    outcomes = np.broadcast_shapes(y.shape[:-1], penalties.shape[:-1]) or (1,)
    is_single = y.ndim == penalties.ndim == 1
    responses, penalties = (np.broadcast_to(rows, (*outcomes, rows.shape[-1])) for rows in (y, penalties))
    matrix, correlations = X.T @ X / n, responses @ X / n
    solutions, waiting = np.zeros(correlations.shape), np.arange(len(responses))
    while len(waiting):
        first = waiting[0]
        solutions[first] = exact_path(X, responses[first], penalties[first]).at(n / len(X))
        signs, waiting = np.sign(solutions[first]), waiting[1:]
        S, bounds = signs != 0, penalties[waiting] / 2
        coef = np.zeros(bounds.shape)
        with np.errstate(invalid="ignore"):  # an infinite penalty on S gives nan, which passes no check
            pulled = correlations[waiting][:, S] - signs[S] * bounds[:, S]
            coef[:, S] = pulled @ np.linalg.inv(matrix[S][:, S])
            is_inactive = np.abs(correlations[waiting] - coef @ matrix) <= bounds
            is_solved = np.where(S, coef * signs > 0, is_inactive).all(axis=1) & np.isfinite(coef).all(axis=1)
        solutions[waiting[is_solved]] = coef[is_solved]
        waiting = waiting[~is_solved]
    return solutions[0] if is_single else solutions


def _penalties(regression: Regression, value: Any) -> np.ndarray:
    """On each entry, for a loss of ‖y − Xb‖²/n. An infinite one holds it at 0."""
    weights = (
        np.abs(value(regression.weights)) if regression.weights else np.ones(value.whole(regression.X.p))
    )
    if weights.dtype.hasobject or not isinstance(l1 := value(regression.l1), float | np.ndarray):
        raise Undecided(regression.l1)
    penalties = np.asarray(l1)[..., None] / fixed(regression.scale, value) * weights
    return np.where(value(regression.zeros), np.inf, penalties) if regression.zeros else penalties


def fitted(regression: Regression, value: Any, seed: int | None = None) -> np.ndarray | None:
    """None if it takes the conic solver, which knows neither many outcomes nor a limit's repeated rows."""
    from l1proofs.solvers.lasso.estimators import ridge
    from l1proofs.solvers.lasso.fit import lasso

    X, y, n = fixed(regression.X, value), value(regression.y), value(regression.X.n)
    shift, p = n * fixed(regression.l2, value) / fixed(regression.scale, value), X.shape[1]
    if regression.is_ridge:
        return ridge(X, y.T, shift).coef.T
    is_limit, penalties = n > len(X), _penalties(regression, value)
    if shift:  # a ridge penalty is p more rows
        X, y = np.vstack([X, shift**0.5 * np.eye(p)]), np.concatenate([y, np.zeros((*y.shape[:-1], p))], -1)
    # A limit's huge n leaves the noise far below the tolerance of any solver but the path's.
    if regression.is_plain and penalties.ndim == 1 and not is_limit:
        if y.ndim > 1:
            return lasso(X, y.T, penalties[0] * (n / len(X)), tol=1e-12).coef.T
        return float_solution(X, y, float(penalties[0]) * n / 2, seed)
    if np.linalg.matrix_rank(X) == p:
        return _weighted_lasso(X, y, n, penalties)
    if is_limit or y.ndim > 1 or penalties.ndim > 1:
        raise Undecided("a minimiser need not be unique")
    return None
