"""The estimators that the lasso is compared with. None has an intercept, and each takes y as (n,) or (n, m).

Each objective is scaled as in its source, so only the adaptive lasso divides the squared error by n.
"""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from l1proofs.solvers.lasso.fit import lasso
from l1proofs.solvers.lasso.problem import LassoFit, design_and_response, finite_array, non_negative
from l1proofs.solvers.lasso.span import ColumnSpan
from l1proofs.solvers.lasso.subsets import best_support

MAX_SUBSET_COLUMNS = 25


@dataclass(frozen=True, eq=False)
class Estimate:
    """A minimiser and the minimum. For m responses, `coef` has m columns and `objective` m entries."""

    coef: np.ndarray
    objective: Any


def _estimate(X: np.ndarray, y: np.ndarray, coef: np.ndarray, penalty: Any) -> Estimate:
    objective = np.sum((y - X @ coef) ** 2, axis=0) + penalty
    return Estimate(coef, float(objective) if y.ndim == 1 else objective)


def least_squares(X: ArrayLike, y: ArrayLike) -> Estimate:
    """Minimise ||y - X coef||^2. If the columns are dependent, `coef` is the minimiser of least norm."""
    X, y = design_and_response(X, y)
    span = ColumnSpan(X)
    return _estimate(X, y, span.shortest(span.coefficients(y.T)).T, 0.0)


def ridge(X: ArrayLike, y: ArrayLike, lam: float) -> Estimate:
    """Minimise ||y - X coef||^2 + lam * ||coef||_2^2: equation (1.4) of the thesis."""
    X, y = design_and_response(X, y)
    lam = non_negative(lam, "lam")
    if lam == 0:
        return least_squares(X, y)
    left, values, right = np.linalg.svd(X, full_matrices=False)
    coef = ((y.T @ left * (values / (values**2 + lam))) @ right).T
    return _estimate(X, y, coef, lam * np.sum(coef**2, axis=0))


def best_subset(X: ArrayLike, y: ArrayLike, lam: float, max_size: int | None = None) -> Estimate:
    """Minimise ||y - X coef||^2 + lam * ||coef||_0 exactly, for p <= 25: equation (1.3) of the thesis.

    `max_size` bounds the number of non-zero coefficients. With lam = 0 that is equation (1.6).
    """
    X, y = _subset_input(X, y)
    lam = non_negative(lam, "lam")
    if max_size is not None and (not isinstance(max_size, Integral) or max_size < 0):
        raise ValueError(f"max_size must be an integer >= 0, not {max_size!r}")
    return _best_subsets(X, y, lam, min(X.shape) if max_size is None else min(int(max_size), *X.shape))


def mallows_cp(X: ArrayLike, y: ArrayLike, sigma: float | None = None) -> Estimate:
    """Minimise C_p = ||y - X coef||^2 + 2 * sigma^2 * ||coef||_0, for p <= 25: equation (1.2) of the thesis.

    By default sigma^2 is the full model's residual sum of squares over n - rank(X).
    """
    X, y = _subset_input(X, y)
    if sigma is not None:
        variance = finite_array(non_negative(sigma, "sigma"), "sigma") ** 2
    else:
        span = ColumnSpan(X)
        if span.rank == len(X):
            raise ValueError("sigma is needed: X has rank n, so the full model leaves no residual")
        variance = np.sum((y - X @ span.coefficients(y.T).T) ** 2, axis=0) / (len(X) - span.rank)
    return _best_subsets(X, y, 2 * variance, min(X.shape))


def _subset_input(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    X, y = design_and_response(X, y)
    if X.shape[1] > MAX_SUBSET_COLUMNS:
        raise ValueError(
            f"X has {X.shape[1]} columns; a search over subsets takes at most {MAX_SUBSET_COLUMNS}"
        )
    return X, y


def _best_subsets(X: np.ndarray, y: np.ndarray, lam: Any, max_size: int) -> Estimate:
    responses = np.atleast_2d(y.T)
    coefs = np.zeros((len(responses), X.shape[1]))
    for coef, response, penalty in zip(coefs, responses, np.broadcast_to(lam, len(responses)), strict=True):
        support = best_support(X, response, float(penalty), max_size)
        if support.any():
            coef[support] = ColumnSpan(X[:, support]).coefficients(response)
    coef = coefs.T if y.ndim == 2 else coefs[0]
    return _estimate(X, y, coef, lam * np.count_nonzero(coef, axis=0))


def adaptive_lasso(
    X: ArrayLike,
    y: ArrayLike,
    lam: float,
    gamma: float = 1.0,
    initial: ArrayLike | None = None,
    tol: float = 1e-8,
    method: str = "fast",
) -> LassoFit:
    """Minimise ||y - X coef||^2 / n + lam * sum(|coef| / |initial|^gamma), as on the slides.

    A coefficient whose initial estimate is 0 stays 0. `initial` has the shape of `coef`, or (p,) for all
    responses. It defaults to least squares, which needs independent columns.
    """
    X, y = design_and_response(X, y)
    p = X.shape[1]
    if non_negative(gamma, "gamma") == 0:
        raise ValueError("gamma must be > 0")
    if initial is None:
        span = ColumnSpan(X)
        if span.rank < p:
            raise ValueError(f"initial is needed: X has rank {span.rank} < p, so least squares is not unique")
        initial = span.coefficients(y.T).T
    initial = finite_array(initial, "initial")
    if initial.shape not in ((p,), (p, *y.shape[1:])):
        raise ValueError(f"initial must have shape {(p, *y.shape[1:])}, not {initial.shape}")
    with np.errstate(divide="ignore", over="ignore"):
        weights = np.abs(initial) ** -float(gamma)
    if weights.ndim == 1:
        return lasso(X, y, lam, penalty_weights=weights, tol=tol, method=method)
    fits = [
        lasso(X, response, lam, penalty_weights=column, tol=tol, method=method)
        for response, column in zip(y.T, weights.T, strict=True)
    ]
    return LassoFit(
        np.column_stack([fit.coef for fit in fits]),
        np.array([fit.objective for fit in fits]),
        np.array([fit.gap for fit in fits]),
        np.array([fit.converged for fit in fits]),
    )
