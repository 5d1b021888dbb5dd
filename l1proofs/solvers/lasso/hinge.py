"""The hinge loss as a linear programme, on a set of columns that grows until its dual is feasible for all."""

import numpy as np
from scipy.optimize import linprog

from l1proofs.solvers.lasso.duality import certify
from l1proofs.solvers.lasso.problem import Problem, Solutions, jobs
from l1proofs.solvers.lasso.span import column_norms

FIRST_COLUMNS = 100
# The simplex method's tolerances are absolute. Magnifying the weights lets it see those of 1e-10 and less.
MAGNIFICATIONS = (1e6, 1.0, 1e10)
_OPTIONS = {"primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-10, "presolve": False}


def solve(problem: Problem, lams: list[float]) -> Solutions:
    solutions = Solutions.zeros(len(problem.responses) * len(lams), problem.X.shape[1])
    units = column_norms(problem.X) / np.sqrt(len(problem.X))
    units[units == 0] = 1.0
    for row, (y, lam) in enumerate(jobs(problem, lams)):
        for attempt, magnification in enumerate(MAGNIFICATIONS):
            coef, multipliers = _generate_columns(
                problem, y, lam * problem.penalty_weights, units, magnification
            )
            objective, gap, at_zero = certify(problem, y, lam, coef, multipliers)
            if attempt == 0 or gap < solutions.gaps[row]:
                solutions.put(row, coef, objective, gap, at_zero)
            if gap <= problem.tol * at_zero:
                break
    return solutions


def _generate_columns(
    problem: Problem, y: np.ndarray, penalties: np.ndarray, units: np.ndarray, magnification: float
) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients, and the multipliers u in [0, 1] of the margins.

    The programme is the dual, max w'u subject to |X'(w y u)| <= penalties. Its multipliers are the coefficients.
    """
    X, weights = problem.X, problem.weights()
    coef, multipliers = np.zeros(len(units)), np.ones(len(y))
    members = np.empty(0, np.int64)
    while True:
        excess = (np.abs((weights * y * multipliers) @ X) - penalties) / units
        # A small design enters whole, apart from columns that no dual point could make active.
        small = len(units) <= FIRST_COLUMNS and excess.max() > 0
        wanted = penalties < weights @ np.abs(X) if small else excess > 0
        wanted[members] = False
        entrants = np.flatnonzero(wanted)
        if entrants.size == 0:
            return coef, multipliers
        entrants = entrants[
            np.argsort(-excess[entrants], kind="stable")[: max(FIRST_COLUMNS, members.size // 2)]
        ]
        members = np.concatenate([members, entrants])
        margins = X.T[members] * y / units[members, None]
        limits = magnification * penalties[members] / units[members]
        result = linprog(
            -np.ones(len(y)),
            A_ub=np.concatenate([margins, -margins]),
            b_ub=np.concatenate([limits, limits]),
            bounds=np.column_stack([np.zeros(len(y)), magnification * weights]),
            method="highs-ds",
            options=_OPTIONS,
        )
        if result.status != 0:  # the gap of the last iterate reports the failure
            return coef, multipliers
        upper, lower = np.split(result.ineqlin.marginals, 2)
        coef[members] = (lower - upper) / units[members]
        multipliers = result.x / (magnification * weights)
