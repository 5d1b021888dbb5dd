"""Objectives and duality gaps of any coefficients, for every loss.

A dual point is a vector theta over the rows with |X'(w * theta)| <= penalties, where w holds the rows' shares.
Each one bounds the minimum from below by -sum(w * loss*(-theta)), with loss* the convex conjugate.
The compiled solvers try only the rescaled negative gradient. This module has the dearer candidates, for free
coefficients, tiny penalties and ill-conditioned supports.
"""

from collections.abc import Iterator

import numpy as np

from l1proofs.solvers.compiled import EPSILON
from l1proofs.solvers.lasso.problem import Problem
from l1proofs.solvers.lasso.span import column_norms

ROUNDING = 8 * EPSILON
NEGLIGIBLE_PENALTY = 1e-9  # relative to the largest correlation that a column could have


def mean_loss(problem: Problem, y: np.ndarray, fitted: np.ndarray) -> float:
    if problem.loss == "squared":
        losses = (y - fitted) ** 2
    elif problem.loss == "logistic":
        losses = np.logaddexp(0.0, -y * fitted)
    else:
        losses = np.maximum(0.0, 1.0 - y * fitted)
    return float(problem.weights() @ losses)


def dual_value(problem: Problem, y: np.ndarray, penalties: np.ndarray, theta: np.ndarray) -> float:
    """The lower bound from `theta`, once it is clipped to the conjugate's domain and shrunk to feasibility."""
    weights = problem.weights()
    if problem.loss != "squared":
        theta = y * np.clip(y * theta, 0.0, 1.0)
    weighted = weights * theta
    strengths = np.abs(weighted @ problem.X)
    # No float vector is exactly orthogonal to a free column, so feasibility allows for the product's rounding.
    limits = penalties + ROUNDING * column_norms(problem.X) * np.linalg.norm(weighted)
    over = strengths > limits
    theta = theta * np.min(limits[over] / strengths[over], initial=1.0)
    if problem.loss == "squared":
        return float(weights @ (theta * (y - theta / 4)))
    if problem.loss == "hinge":
        return float(weights @ (y * theta))
    from scipy.special import entr

    return float(weights @ (entr(y * theta) + entr(1.0 - y * theta)))


def _with_correlations(
    columns: np.ndarray, weights: np.ndarray, theta: np.ndarray, freedom: np.ndarray, wanted: np.ndarray
) -> np.ndarray:
    """The point nearest to `theta` whose correlations with `columns` are `wanted`; rows move by their `freedom`."""
    roots = np.sqrt(weights * freedom)
    system = columns.T * roots
    norms = column_norms(system.T)
    norms[norms == 0] = 1.0
    system /= norms[:, None]
    moves = np.divide(roots, weights, out=np.zeros_like(roots), where=weights > 0)
    for _ in range(2):  # the second pass removes the rounding error of the first
        excess = ((weights * theta) @ columns - wanted) / norms
        theta = theta - moves * np.linalg.lstsq(system, excess, rcond=None)[0]
    return theta


def _dual_points(
    problem: Problem, y: np.ndarray, penalties: np.ndarray, coef: np.ndarray, multipliers: np.ndarray | None
) -> Iterator[np.ndarray]:
    X, weights = problem.X, problem.weights()
    if problem.loss == "squared":
        theta, freedom = 2.0 * (y - X @ coef), np.ones(len(y))
    else:
        shares = np.exp(-np.logaddexp(0.0, y * (X @ coef))) if multipliers is None else multipliers
        shares = np.clip(shares, 0.0, 1.0)
        theta, freedom = y * shares, shares * (1.0 - shares)
    yield theta
    free = penalties <= NEGLIGIBLE_PENALTY * column_norms(X) * np.linalg.norm(weights * theta)
    # An interior-point method leaves dust in place of zeros, so also try the columns whose constraint is tight.
    correlations = (weights * theta) @ X
    tight = np.abs(correlations) >= (1 - 1e-4) * penalties
    for chosen, signs in ((coef != 0, np.sign(coef)), (tight, np.sign(correlations) * ~free)):
        chosen = chosen | free
        if chosen.any():
            yield _with_correlations(X[:, chosen], weights, theta, freedom, (penalties * signs)[chosen])
    if free.any():  # with every column free, this is the least-squares residual
        yield _with_correlations(X[:, free], weights, theta, freedom, np.zeros(free.sum()))


def certify(
    problem: Problem, y: np.ndarray, lam: float, coef: np.ndarray, multipliers: np.ndarray | None = None
) -> tuple[float, float, float]:
    """The objective of `coef`, its duality gap, and the objective at zero.

    The hinge loss has no gradient to start from, and needs `multipliers`: a guess in [0, 1] at y * theta.
    """
    penalties = lam * problem.penalty_weights
    support = np.flatnonzero(coef)
    objective = mean_loss(problem, y, problem.X @ coef) + float(penalties[support] @ np.abs(coef[support]))
    at_zero = mean_loss(problem, y, np.zeros(len(y)))
    gap = objective  # theta = 0 is always feasible
    for theta in _dual_points(problem, y, penalties, coef, multipliers):
        gap = min(gap, abs(objective - dual_value(problem, y, penalties, theta)))
        if gap <= problem.tol * at_zero:
            break
    return objective, gap, at_zero
