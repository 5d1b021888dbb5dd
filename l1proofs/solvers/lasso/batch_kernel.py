"""The compiled loop over a block of squared-loss problems that share a design."""

import numpy as np

from l1proofs.solvers.compiled import dot, kernel, subroutine, subtract_rows
from l1proofs.solvers.lasso.coordinate import minimise_quadratic
from l1proofs.solvers.lasso.screening import find_support, screen, store

# Rows of a block's `state`, which has one column per problem.
OBJECTIVE, GAP, AT_ZERO, ROUNDS, STALLS = range(5)
STATE_ROWS = 5
MAX_ROUNDS = 200
MAX_STALLS = 4
WHOLE_DESIGN = 32  # up to this many columns, a working set saves nothing


@kernel
def sweep_precision(tol: float, at_zero: float, size: int, stalls: float) -> float:
    """The squared movement of a sweep that should bring the gap, which is linear in the error, under tol."""
    return tol * tol * at_zero / (16.0 * size) * 1e-4**stalls


@subroutine
def _working_gram(
    columns: np.ndarray, gram: np.ndarray, slots: np.ndarray, indices: np.ndarray, size: int
) -> np.ndarray:
    out = np.empty((size, size))
    for a in range(size):
        i = indices[a]
        if slots[i] >= 0:
            for b in range(a + 1):
                out[a, b] = out[b, a] = gram[slots[i], indices[b]]
            continue
        for b in range(a + 1):
            j = indices[b]
            entry = gram[slots[j], i] if slots[j] >= 0 else dot(columns[i], columns[j]) / columns.shape[1]
            out[a, b] = out[b, a] = entry
    return out


@kernel
def advance(
    columns: np.ndarray,
    gram: np.ndarray,
    slots: np.ndarray,
    thresholds: np.ndarray,
    tol: float,
    responses: np.ndarray,
    targets: np.ndarray,
    pending: np.ndarray,
    correlations: np.ndarray,
    coefs: np.ndarray,
    residuals: np.ndarray,
    state: np.ndarray,
) -> int:
    """Take each pending problem as far as the known Gram rows allow, and return how many are left.

    columns is X', gram[slots[j]] is X'X_j/n where slots[j] >= 0, and targets[d] is X'responses[d]/n.
    correlations[i] is X'r/n for the residual r of problem pending[i]. A problem whose support has a column
    with no Gram row moves to the front of `pending`, and its residual to the front of `residuals`.
    """
    p, n = columns.shape
    indices, rows = np.empty(p, np.int64), np.empty(p, np.int64)
    scratch, correlation = np.empty(p), np.empty(p)
    whole_design = p <= WHOLE_DESIGN and gram.shape[0] == p
    waiting = 0
    for position in range(pending.size):
        draw = pending[position]
        coef, target, response = coefs[draw], targets[draw], responses[draw]
        for j in range(p):
            correlation[j] = correlations[position, j]
        at_zero = dot(response, response) / n
        support_size = find_support(coef, indices)
        penalty = 0.0
        known = True
        while known:
            size, scale = screen(coef, correlation, thresholds, indices, support_size, scratch)
            penalty, alignment, loss = 0.0, 0.0, at_zero
            for i in range(support_size):
                j = indices[i]
                penalty += thresholds[j] * abs(coef[j])
                alignment += coef[j] * correlation[j]
                loss -= coef[j] * (target[j] + correlation[j])
            gap = (1.0 - scale) * (1.0 - scale) * abs(loss) + 2.0 * (penalty - scale * alignment)
            state[GAP, draw] = abs(gap)
            if abs(gap) <= tol * at_zero or state[STALLS, draw] >= MAX_STALLS:
                break
            if state[ROUNDS, draw] >= MAX_ROUNDS:
                break
            if size == support_size and state[ROUNDS, draw] > 0:
                state[STALLS, draw] += 1
            state[ROUNDS, draw] += 1

            precision = sweep_precision(tol, at_zero, size + 1, state[STALLS, draw])
            if whole_design:
                minimise_quadratic(gram, thresholds, coef, correlation, precision)
                support_size = find_support(coef, indices)
            else:
                part = np.empty((3, size))
                for i in range(size):
                    j = indices[i]
                    part[0, i], part[1, i], part[2, i] = thresholds[j], coef[j], correlation[j]
                part_gram = _working_gram(columns, gram, slots, indices, size)
                minimise_quadratic(part_gram, part[0], part[1], part[2], precision)
                support_size = store(part[1], indices, coef)

            for i in range(support_size):
                rows[i], scratch[i] = slots[indices[i]], coef[indices[i]]
                known &= rows[i] >= 0
            if known:
                subtract_rows(target, gram, rows, scratch, support_size, correlation)

        for i in range(support_size):
            scratch[i] = coef[indices[i]]
        residual = residuals[waiting]
        subtract_rows(response, columns, indices, scratch, support_size, residual)
        state[OBJECTIVE, draw] = dot(residual, residual) / n + 2.0 * penalty
        state[AT_ZERO, draw] = at_zero
        if not known:
            pending[waiting] = draw
            waiting += 1
    return waiting
