"""The lasso for the squared, logistic and hinge losses, each fit with its duality gap."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

import numpy as np
from numpy.typing import ArrayLike

from l1proofs.solvers.lasso.duality import certify
from l1proofs.solvers.lasso.problem import (
    LOSSES,
    LassoFit,
    Problem,
    Solutions,
    design_and_response,
    finite_array,
    jobs,
    non_negative,
    row_shares,
    signed_labels,
    weight_vector,
)
from l1proofs.solvers.threads import SMALL_DESIGN, serial_blas

METHODS = ("fast", "cvxpy")


def lasso(
    X: ArrayLike,
    y: ArrayLike,
    lam: float,
    loss: str = "squared",
    penalty_weights: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    tol: float = 1e-8,
    method: str = "fast",
) -> LassoFit:
    """Minimise the mean loss + lam * sum(penalty_weights * |coef|), with no intercept.

    For the squared loss that is ||y - X coef||^2 / n + lam * ||coef||_1. A `y` of shape (n, m) is m problems,
    and gives a `coef` of shape (p, m). A penalty weight of 0 leaves a coefficient free, and infinity fixes it
    at 0. `sample_weight` counts the rows in the mean. `converged` is gap <= tol * (the objective at 0).

    >>> lasso([[1, 0], [0, 1]], [3, 0.5], lam=1).coef
    array([2., 0.])
    """
    X, y = design_and_response(X, y)
    lams = [non_negative(lam, "lam")]
    tol = non_negative(tol, "tol")
    coefs, objectives, gaps, at_zero = _fit(X, y, lams, loss, penalty_weights, sample_weight, tol, method)
    if y.ndim == 2:
        return LassoFit(coefs.T, objectives, gaps, gaps <= tol * at_zero)
    return LassoFit(coefs[0], float(objectives[0]), float(gaps[0]), bool(gaps[0] <= tol * at_zero[0]))


def lasso_path(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike,
    loss: str = "squared",
    penalty_weights: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    tol: float = 1e-8,
    method: str = "fast",
) -> LassoFit:
    """`lasso` for one response at each of `lams`, in the order given: `coef` has shape (p, len(lams)).

    >>> lasso_path([[1, 0], [0, 1]], [3, 0.5], lams=[1, 2]).coef
    array([[2., 1.],
           [0., 0.]])
    """
    X, y = design_and_response(X, y)
    if y.ndim != 1:
        raise ValueError(f"y must have shape ({len(X)},) for a path, not {y.shape}")
    lams = finite_array(lams, "lams")
    if lams.ndim != 1 or lams.size == 0 or lams.min() < 0:
        raise ValueError("lams must be a non-empty list of numbers >= 0")
    tol = non_negative(tol, "tol")
    order = np.argsort(-lams, kind="stable")  # each fit starts from the sparser one before it
    solutions = _fit(X, y, lams[order].tolist(), loss, penalty_weights, sample_weight, tol, method)
    coefs, objectives, gaps, at_zero = (field[np.argsort(order)] for field in solutions)
    return LassoFit(coefs.T, objectives, gaps, gaps <= tol * at_zero)


def _fit(
    X: np.ndarray,
    y: np.ndarray,
    lams: list[float],
    loss: str,
    penalty_weights: ArrayLike | None,
    sample_weight: ArrayLike | None,
    tol: float,
    method: str,
) -> Solutions:
    """Check the options, and set aside the rows of weight 0 and the coefficients that are fixed at 0."""
    if loss not in LOSSES:
        raise ValueError(f"loss must be one of {', '.join(LOSSES)}, not {loss!r}")
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    n, p = X.shape
    responses = y.T if y.ndim == 2 else y[None, :]
    if loss != "squared":
        responses = signed_labels(responses, loss)
    shares = None if sample_weight is None else row_shares(sample_weight, n)
    if shares is not None and np.count_nonzero(shares) < n:
        X, responses, shares = X[shares > 0], responses[:, shares > 0], shares[shares > 0]
    if penalty_weights is None:
        return _solve(Problem(X, responses, loss, np.ones(p), shares, tol), lams, method)

    weights = weight_vector(penalty_weights, "penalty_weights", p)
    with np.errstate(over="ignore"):
        allowed = np.isfinite(weights)
        if not np.isfinite(lams[0] * weights[allowed]).all():
            raise ValueError(
                "lam times penalty_weights overflows; a weight of infinity fixes a coefficient at 0"
            )
    if allowed.all():
        return _solve(Problem(X, responses, loss, weights, shares, tol), lams, method)
    # With no column left, a column of zeros stands in and gives the objective at 0.
    X, weights = (X.T[allowed].T, weights[allowed]) if allowed.any() else (np.zeros((len(X), 1)), np.ones(1))
    reduced = _solve(Problem(X, responses, loss, weights, shares, tol), lams, method)
    coefs = np.zeros((len(reduced.coefs), p))
    coefs[:, allowed] = reduced.coefs
    return reduced._replace(coefs=coefs)


@cache
def _solver(module: str) -> Callable[[Problem, list[float]], Solutions]:
    return import_module(f"l1proofs.solvers.lasso.{module}").solve


def _solve(problem: Problem, lams: list[float], method: str) -> Solutions:
    solver = _solver(problem.loss if method == "fast" else "reference")
    if problem.X.size * len(problem.responses) <= SMALL_DESIGN:
        return _tighten_gaps(problem, lams, solver(problem, lams))
    with serial_blas():
        return _tighten_gaps(problem, lams, solver(problem, lams))


def _tighten_gaps(problem: Problem, lams: list[float], solutions: Solutions) -> Solutions:
    """A large gap may be the fault of the dual point rather than of the coefficients, so try better ones."""
    converged = solutions.gaps <= problem.tol * solutions.at_zero
    if np.count_nonzero(converged) < converged.size:
        for row, (y, lam) in enumerate(jobs(problem, lams)):
            if not converged[row]:
                gap = certify(problem, y, lam, solutions.coefs[row])[1]
                solutions.gaps[row] = np.fmin(solutions.gaps[row], gap)
    return solutions
