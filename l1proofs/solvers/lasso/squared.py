"""The squared loss: remove row weights and free coefficients, then choose a solver by the job's shape."""

import numpy as np

from l1proofs.solvers.compiled import EPSILON
from l1proofs.solvers.lasso.batch import SharedDesignFits
from l1proofs.solvers.lasso.batch_kernel import AT_ZERO, GAP, OBJECTIVE
from l1proofs.solvers.lasso.problem import Problem, Solutions
from l1proofs.solvers.lasso.span import ColumnSpan, column_norms
from l1proofs.solvers.lasso.working_set import WorkingSet

FEW_DRAWS = 4  # fewer do not repay the transposed copy of a large design that a batch makes
LARGE_DESIGN = 50_000  # entries


def solve(problem: Problem, lams: list[float]) -> Solutions:
    """Solve for each response at one lambda, or for one response at each of the descending `lams`."""
    if problem.row_weights is not None:
        roots = np.sqrt(problem.row_weights * len(problem.X))
        X = np.multiply(problem.X, roots[:, None], order="F")
        problem = problem._replace(X=X, responses=problem.responses * roots, row_weights=None)
    if lams[-1] == 0 and lams[0] > 0:
        first_zero = lams.index(0)
        parts = solve(problem, lams[:first_zero]), solve(problem, lams[first_zero:])
        return Solutions(*map(np.concatenate, zip(*parts, strict=True)))
    if lams[0] == 0:
        return _solve_with_free(problem, lams, np.ones(problem.X.shape[1], bool))
    if np.count_nonzero(problem.penalty_weights) < problem.penalty_weights.size:
        return _solve_with_free(problem, lams, problem.penalty_weights == 0)
    return _solve_penalised(problem, lams)


def _solve_penalised(problem: Problem, lams: list[float]) -> Solutions:
    X, responses, tol = problem.X, problem.responses, problem.tol
    if len(lams) == 1 and (X.size < LARGE_DESIGN or len(responses) >= FEW_DRAWS):
        batch = SharedDesignFits(X, responses, problem.penalty_weights * (lams[0] / 2), tol)
        batch.solve()
        return Solutions(batch.coefs, batch.state[OBJECTIVE], batch.state[GAP], batch.state[AT_ZERO])
    solutions = Solutions.zeros(len(responses) * len(lams), X.shape[1])
    for draw, y in enumerate(responses):
        working_set = WorkingSet(X, y)
        for step, lam in enumerate(lams):
            objective, gap = working_set.solve(problem.penalty_weights * (lam / 2), tol)
            solutions.put(draw + step, working_set.coef, objective, gap, working_set.at_zero)
    return solutions


def _solve_with_free(problem: Problem, lams: list[float], free: np.ndarray) -> Solutions:
    """Project the free columns out. What is left is a lasso with the same minimum."""
    X, responses = problem.X, problem.responses
    span = ColumnSpan(X if free.all() else X[:, free])
    projected = responses.copy()
    span.remove_from(projected)
    solutions = Solutions.zeros(len(responses) * len(lams), X.shape[1])
    if free.all():
        solutions.objectives[:] = np.mean(projected**2, axis=1)
    else:
        columns = np.ascontiguousarray(X.T[~free])
        norms = column_norms(columns.T)
        span.remove_from(columns)
        columns[column_norms(columns.T) <= 8 * EPSILON * norms] = 0.0  # they lay in the span
        weights = problem.penalty_weights[~free]
        reduced = _solve_penalised(
            problem._replace(X=columns.T, responses=projected, penalty_weights=weights), lams
        )
        solutions.coefs[:, ~free], solutions.objectives[:], solutions.gaps[:], _ = reduced
    lower_bounds = solutions.objectives - solutions.gaps
    solutions.coefs[:, free] = span.coefficients(responses - solutions.coefs @ X.T)
    penalties = np.multiply(lams, np.abs(solutions.coefs) @ problem.penalty_weights)
    solutions.objectives[:] = np.mean((responses - solutions.coefs @ X.T) ** 2, axis=1) + penalties
    solutions.gaps[:] = np.abs(solutions.objectives - lower_bounds)
    solutions.at_zero[:] = np.mean(responses**2, axis=1)
    return solutions
