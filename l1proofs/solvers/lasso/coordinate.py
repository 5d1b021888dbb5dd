"""Coordinate descent for b'Gb/2 - c'b + sum_j t_j |b_j|, the inner problem of the smooth losses."""

import numpy as np

from l1proofs.solvers.compiled import kernel, subroutine
from l1proofs.solvers.lasso.newton import newton_on_support

MAX_SWEEPS = 20_000


@kernel
def coordinate_update(z: float, threshold: float, curvature: float) -> float:
    """The b that minimises curvature * b**2 / 2 - z * b + threshold * |b|.

    For the lasso, z = X_j'(y - X beta_{-j})/n, threshold = lam/2 and curvature = ||X_j||^2/n.
    """
    if z > threshold:
        return (z - threshold) / curvature
    if z < -threshold:
        return (z + threshold) / curvature
    return 0.0


@subroutine
def _sweep(
    gram: np.ndarray, thresholds: np.ndarray, coef: np.ndarray, correlation: np.ndarray
) -> tuple[float, int, bool]:
    """Update each coordinate once. Returns the squared movement, the support's size, and whether signs held."""
    movement = 0.0
    support_size = 0
    signs_held = True
    for j in range(coef.size):
        old, curvature = coef[j], gram[j, j]
        if curvature <= 0.0:
            continue
        new = coordinate_update(correlation[j] + curvature * old, thresholds[j], curvature)
        if new != old:
            step = new - old
            coef[j] = new
            movement += curvature * step * step
            signs_held &= new * old > 0.0
            for i in range(coef.size):
                correlation[i] -= step * gram[j, i]
        support_size += new != 0.0
    return movement, support_size, signs_held


@kernel
def minimise_quadratic(
    gram: np.ndarray, thresholds: np.ndarray, coef: np.ndarray, correlation: np.ndarray, precision: float
) -> None:
    """Improve `coef`, with `correlation` = c - gram @ coef, in place until a sweep moves it by <= `precision`.

    Sweeps find the signs. Once they have cost as much as a factorisation would, a Newton step solves for the
    support exactly, so that ill-conditioning does not add sweeps.
    """
    sweeps_since_newton = 0
    previous = np.inf
    solved_support = False
    for _ in range(MAX_SWEEPS):
        movement, support_size, signs_held = _sweep(gram, thresholds, coef, correlation)
        if not movement > precision or (solved_support and signs_held):
            return
        sweeps_since_newton += 1
        newton_cost = support_size // 8  # in sweeps
        if signs_held:
            forecast = movement * (movement / previous) ** float(newton_cost + 2)
            solved_support = 4 * sweeps_since_newton > newton_cost and forecast > precision
            solved_support |= sweeps_since_newton > newton_cost + 4 or newton_cost == 0
        else:
            solved_support = sweeps_since_newton > 2 * newton_cost + 3
        previous = movement
        if solved_support:
            newton_on_support(gram, thresholds, coef, correlation)
            sweeps_since_newton = 0
