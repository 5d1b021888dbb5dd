"""The design of the slides' Satz 2.8, on which the irrepresentable condition fails."""

import math

import numpy as np

RHO_1, RHO_2 = -0.39, 0.23
BETA = np.array([5.6, 5.6, 5.6, 0.0])
SUPPORT = [0, 1, 2]
COVARIANCE = np.full((4, 4), RHO_1)
COVARIANCE[3, :] = COVARIANCE[:, 3] = RHO_2
np.fill_diagonal(COVARIANCE, 1.0)
_ROOT = np.linalg.cholesky(COVARIANCE).T


def description() -> dict[str, object]:
    from l1proofs.solvers.design.constants import irrepresentable

    value = irrepresentable(_ROOT, SUPPORT, [1, 1, 1]).lower
    return {"beta0": BETA, "rho1": RHO_1, "rho2": RHO_2, "irrepresentable": value}


def draw_sample(rng: np.random.Generator, n: int, sigma: float) -> tuple[np.ndarray, np.ndarray]:
    """Four rows whose X'X/4 and X'y/4 have the joint law of X'X/n and X'y/n for n Gaussian rows.

    The lasso sees nothing else, so a draw costs the same at any n. This is Bartlett's decomposition.
    """
    p = len(BETA)
    triangle = np.triu(rng.standard_normal((p, p)), 1) + np.diag(np.sqrt(rng.chisquare(n - np.arange(p))))
    shrink = math.sqrt(p / n)
    X = shrink * triangle @ _ROOT
    return X, X @ BETA + shrink * sigma * rng.standard_normal(p)


def adaptive_weights(X: np.ndarray, y: np.ndarray, gamma: float) -> np.ndarray:
    """From least squares. Gamma = 0 gives the plain lasso."""
    return np.abs(np.linalg.solve(X, y)) ** -gamma
