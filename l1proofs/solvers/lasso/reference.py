"""The same problems written for cvxpy: slow, and independent of the fast solvers."""

import warnings

import cvxpy as cp
import numpy as np

from l1proofs.solvers.lasso.duality import certify
from l1proofs.solvers.lasso.problem import Problem, Solutions, jobs
from l1proofs.solvers.lasso.span import column_norms

SOLVER_TOLERANCE = 1e-12


def solve(problem: Problem, lams: list[float]) -> Solutions:
    solutions = Solutions.zeros(len(problem.responses) * len(lams), problem.X.shape[1])
    for row, (y, lam) in enumerate(jobs(problem, lams)):
        coef, multipliers = _solve_one(problem, y, lam)
        solutions.put(row, coef, *certify(problem, y, lam, coef, multipliers))
    return solutions


def _solve_one(problem: Problem, y: np.ndarray, lam: float) -> tuple[np.ndarray, np.ndarray | None]:
    """The coefficients, and for the hinge loss the margins' multipliers. A failure gives zeros, with their gap."""
    weights = problem.weights()
    # The solver's tolerances are partly absolute, so it gets columns and a response of unit size.
    units = column_norms(problem.X * np.sqrt(weights)[:, None])
    y_unit = float(np.sqrt(weights @ y**2)) or 1.0
    penalties = lam * problem.penalty_weights
    # No correlation with a dual point can exceed 2 * units * y_unit: a larger penalty means a zero.
    live = penalties < 2 * units * y_unit
    coef = np.zeros(len(units))
    if not live.any():
        return coef, np.ones(len(y)) if problem.loss == "hinge" else None

    scaled = cp.Variable(int(live.sum()))
    fitted = (problem.X[:, live] / units[live]) @ scaled
    constraints = []
    if problem.loss == "squared":
        loss = cp.sum_squares(cp.multiply(np.sqrt(weights), y / y_unit - fitted))
    elif problem.loss == "logistic":
        loss = weights @ cp.logistic(-cp.multiply(y, fitted))
    else:
        slack = cp.Variable(len(y), nonneg=True)
        constraints = [slack >= 1 - cp.multiply(y, fitted)]
        loss = weights @ slack
    penalty = cp.norm1(cp.multiply(penalties[live] / (units[live] * y_unit), scaled))
    programme = cp.Problem(cp.Minimize(loss + penalty), constraints)
    for tolerance in (SOLVER_TOLERANCE, 1e-8):
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Solution may be inaccurate")  # the gap says how inaccurate
                programme.solve(cp.CLARABEL, tol_gap_abs=tolerance, tol_gap_rel=tolerance, tol_feas=tolerance)
        except cp.SolverError:
            continue
        if scaled.value is not None:
            coef[live] = np.asarray(scaled.value) * y_unit / units[live]
            return coef, constraints[0].dual_value / weights if constraints else None
    return coef, None
