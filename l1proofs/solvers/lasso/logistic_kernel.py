"""One proximal Newton step for each of a block of logistic problems that share a design."""

import math

import numpy as np

from l1proofs.solvers.compiled import EPSILON, kernel, subroutine, subtract_rows
from l1proofs.solvers.lasso.batch_kernel import GAP, MAX_ROUNDS, MAX_STALLS, OBJECTIVE, ROUNDS, STALLS
from l1proofs.solvers.lasso.coordinate import minimise_quadratic
from l1proofs.solvers.lasso.screening import find_support, screen

MAX_HALVINGS = 60
MIN_CURVATURE = 1e-8  # relative to a row's slope; bounds the step when the row is far on the wrong side


@subroutine
def _hessian(columns: np.ndarray, indices: np.ndarray, size: int, curvatures: np.ndarray) -> np.ndarray:
    """X' diag(curvatures) X on a working set, in tiles of 4 x 4 that stay in registers."""
    n = columns.shape[1]
    hessian = np.empty((size, size))
    weighted = np.empty((4, n))
    last = size - 1
    for top in range(0, size, 4):
        for a in range(4):
            source = indices[top + a if top + a < size else last]
            for i in range(n):
                weighted[a, i] = curvatures[i] * columns[source, i]
        for left in range(0, top + 1, 4):
            j0 = indices[left]
            j1 = indices[left + 1 if left + 1 < size else last]
            j2 = indices[left + 2 if left + 2 < size else last]
            j3 = indices[left + 3 if left + 3 < size else last]
            a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = c0 = c1 = c2 = c3 = d0 = d1 = d2 = d3 = 0.0
            for i in range(n):
                x0, x1, x2, x3 = columns[j0, i], columns[j1, i], columns[j2, i], columns[j3, i]
                wa, wb, wc, wd = weighted[0, i], weighted[1, i], weighted[2, i], weighted[3, i]
                a0, a1, a2, a3 = a0 + wa * x0, a1 + wa * x1, a2 + wa * x2, a3 + wa * x3
                b0, b1, b2, b3 = b0 + wb * x0, b1 + wb * x1, b2 + wb * x2, b3 + wb * x3
                c0, c1, c2, c3 = c0 + wc * x0, c1 + wc * x1, c2 + wc * x2, c3 + wc * x3
                d0, d1, d2, d3 = d0 + wd * x0, d1 + wd * x1, d2 + wd * x2, d3 + wd * x3
            tile = (a0, a1, a2, a3, b0, b1, b2, b3, c0, c1, c2, c3, d0, d1, d2, d3)
            for entry in range(16):
                row, column = top + entry // 4, left + entry % 4
                if column <= row < size:
                    hessian[row, column] = hessian[column, row] = tile[entry]
    return hessian


@subroutine
def _loss(fitted: np.ndarray, labels: np.ndarray, weights: np.ndarray, slopes: np.ndarray) -> float:
    """The mean loss. Sets `slopes` to each row's probability of the other label."""
    total = 0.0
    for i in range(labels.size):
        margin = labels[i] * fitted[i]
        odds = math.exp(-abs(margin))
        total += weights[i] * (math.log1p(odds) + (0.0 if margin > 0.0 else -margin))
        slopes[i] = (odds if margin > 0.0 else 1.0) / (1.0 + odds)
    return total


@subroutine
def _dual(slopes: np.ndarray, scale: float, weights: np.ndarray) -> float:
    total = 0.0
    for i in range(slopes.size):
        share = scale * slopes[i]
        if 0.0 < share < 1.0:
            total -= weights[i] * (share * math.log(share) + (1.0 - share) * math.log1p(-share))
    return total


@kernel
def newton_round(
    columns: np.ndarray,
    weights: np.ndarray,
    penalties: np.ndarray,
    tol: float,
    labels: np.ndarray,
    pending: np.ndarray,
    correlations: np.ndarray,
    coefs: np.ndarray,
    slopes: np.ndarray,
    residuals: np.ndarray,
    state: np.ndarray,
) -> int:
    """Check each pending problem, take a step on those that are not done, and return how many those are.

    They move to the front of `pending`, and their weights * labels * slopes to the front of `residuals`.
    correlations[i] is X' times that vector for problem pending[i].
    """
    p, n = columns.shape
    indices, scratch = np.empty(p, np.int64), np.empty(p)
    origin, curvatures, fitted = np.zeros(n), np.empty(n), np.empty(n)
    waiting = 0
    for position in range(pending.size):
        draw = pending[position]
        coef, correlation, slope = coefs[draw], correlations[position], slopes[draw]
        support_size = find_support(coef, indices)
        size, scale = screen(coef, correlation, penalties, indices, support_size, scratch)
        part = np.empty((4, size))
        thresholds, values, model_correlation, trial = part[0], part[1], part[2], part[3]
        penalty = alignment = 0.0
        for i in range(size):
            j = indices[i]
            thresholds[i], values[i], model_correlation[i] = penalties[j], coef[j], correlation[j]
            penalty += penalties[j] * abs(coef[j])
            alignment += coef[j] * correlation[j]

        objective = state[OBJECTIVE, draw]
        give_up = state[STALLS, draw] >= MAX_STALLS or state[ROUNDS, draw] >= MAX_ROUNDS
        if give_up or penalty - scale * alignment <= tol * math.log(
            2.0
        ):  # this much of the gap needs no logs
            state[GAP, draw] = abs(objective - _dual(slope, scale, weights))
            if give_up or state[GAP, draw] <= tol * math.log(2.0):
                continue
        state[ROUNDS, draw] += 1

        for i in range(n):
            curvatures[i] = (
                weights[i] * slope[i] * (1.0 - slope[i] if slope[i] < 1.0 - MIN_CURVATURE else MIN_CURVATURE)
            )
        hessian = _hessian(columns, indices, size, curvatures)
        violation = 0.0
        for i in range(size):
            direction = values[i] if values[i] != 0.0 else model_correlation[i]
            excess = model_correlation[i] - math.copysign(thresholds[i], direction)
            violation += excess * excess / hessian[i, i] if hessian[i, i] > 0.0 else 0.0
        # Far from the solution the model is rough, and is not worth solving exactly.
        progress = violation / objective
        precision = violation * (0.1 * progress if progress < 0.01 else 0.001)
        minimise_quadratic(hessian, thresholds, values, model_correlation, precision)

        decrease = penalty
        for i in range(size):
            decrease += correlation[indices[i]] * (values[i] - coef[indices[i]]) - thresholds[i] * abs(
                values[i]
            )
        rounding = 16 * EPSILON * objective
        if not decrease > rounding:
            state[STALLS, draw] += 1
        length = 1.0
        for halvings in range(MAX_HALVINGS + 1):
            if halvings == MAX_HALVINGS:
                length = 0.0
                state[STALLS, draw] = MAX_STALLS
            penalty = 0.0
            for i in range(size):
                trial[i] = (1.0 - length) * coef[indices[i]] + length * values[i]
                scratch[i] = -trial[i]
                penalty += thresholds[i] * abs(trial[i])
            subtract_rows(origin, columns, indices, scratch, size, fitted)
            state[OBJECTIVE, draw] = _loss(fitted, labels[draw], weights, slope) + penalty
            if state[OBJECTIVE, draw] <= objective - 1e-4 * length * decrease + 64 * rounding:
                break
            length /= 2
        for i in range(size):
            coef[indices[i]] = trial[i]
        for i in range(n):
            residuals[waiting, i] = weights[i] * labels[draw, i] * slope[i]
        pending[waiting] = draw
        waiting += 1
    return waiting
