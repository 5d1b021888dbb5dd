"""Estimates of the noise level and the support, for when the user does not know them."""

import math

import numpy as np

from l1proofs.data.dataset import Dataset
from l1proofs.solvers.lasso.fit import lasso

ENOUGH_FREEDOM = 30
MAX_ROUNDS = 200
EXACT_FIT = 1e-10


def estimate_sigma(data: Dataset, y: np.ndarray) -> tuple[float, str]:
    """The residual standard deviation of a least-squares fit, and which fit that is."""
    n, p = data.X.shape
    if n - p - data.intercept >= min(ENOUGH_FREEDOM, n / 4):
        columns, method = data.X, "all columns"
    elif data.support is not None:
        columns, method = data.X[:, data.support], "the support"
    else:
        columns, method = data.X[:, _scaled_lasso_support(data.X, y)], "the scaled lasso's support"
    coef, _, rank, _ = np.linalg.lstsq(columns, y, rcond=None)
    freedom = n - int(rank) - data.intercept
    residual = float(np.linalg.norm(y - columns @ coef))
    if freedom < 1 or residual <= EXACT_FIT * np.linalg.norm(y):
        raise ValueError(f"least squares on {method} fits the target exactly, so give --sigma")
    return residual / math.sqrt(freedom), f"least squares on {method}, {freedom} degrees of freedom"


def estimate_support(X: np.ndarray, y: np.ndarray, lam0: float) -> list[int]:
    """What the lasso selects at lambda_0, where pure noise selects nothing on the noise event."""
    return np.flatnonzero(lasso(X, y, lam0, tol=1e-12).coef).tolist()


def _scaled_lasso_support(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Alternate between the lasso at the universal threshold and the noise level that it leaves."""
    n, p = X.shape
    rate = 2 * math.sqrt(2 * math.log(max(p, 2)) / n)
    sigma = math.sqrt(y @ y / n)
    for _ in range(MAX_ROUNDS):
        coef = lasso(X, y, rate * sigma).coef
        previous, sigma = sigma, float(np.linalg.norm(y - X @ coef)) / math.sqrt(n)
        if previous - sigma <= 1e-4 * sigma:
            break
    return np.flatnonzero(coef)
