"""The logistic loss: proximal Newton on working sets, with one matrix product to check a block of problems."""

import math

import numpy as np

from l1proofs.solvers.lasso.batch_kernel import GAP, OBJECTIVE, ROUNDS, STALLS, STATE_ROWS
from l1proofs.solvers.lasso.logistic_kernel import newton_round
from l1proofs.solvers.lasso.problem import Problem, Solutions
from l1proofs.solvers.threads import run_blocks, split

BLOCK = 32


def solve(problem: Problem, lams: list[float]) -> Solutions:
    """Solve for each response at one lambda, or for one response at each of the descending `lams`."""
    columns, weights = np.require(problem.X.T, requirements=["C", "W"]), problem.weights()
    draws = len(problem.responses)
    solutions = Solutions.zeros(draws * len(lams), len(columns))
    solutions.at_zero[:] = math.log(2)

    def solve_block(block: slice) -> None:
        labels = problem.responses[block].copy()
        slopes = np.full(labels.shape, 0.5)
        state = np.zeros((STATE_ROWS, len(labels)))
        state[OBJECTIVE] = math.log(2)
        for step, lam in enumerate(lams):
            rows = slice(block.start + step, block.stop + step)
            coefs, penalties = solutions.coefs[rows], lam * problem.penalty_weights
            if step > 0:
                coefs[:] = solutions.coefs[step - 1]
                state[OBJECTIVE] -= (lams[step - 1] - lam) * (np.abs(coefs) @ problem.penalty_weights)
                state[ROUNDS] = state[STALLS] = 0
            residuals = weights * labels * slopes
            pending = np.arange(len(labels))
            shared = (columns, weights, penalties, problem.tol, labels)
            while pending.size:
                correlations = np.dot(residuals[: pending.size], columns.T)
                pending = pending[
                    : newton_round(*shared, pending, correlations, coefs, slopes, residuals, state)
                ]
            solutions.objectives[rows], solutions.gaps[rows] = state[OBJECTIVE], state[GAP]

    run_blocks(solve_block, split(0, draws, BLOCK), 10 * draws * (columns.size + 2000))
    return solutions
