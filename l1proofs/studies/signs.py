"""How often the adaptive lasso finds the true signs, beside the probability that slides.3.1-finite proves."""

import math
from functools import partial

import numpy as np

from l1proofs.data.monte_carlo import Cell, MonteCarlo, Statistics
from l1proofs.solvers.lasso.estimators import adaptive_lasso
from l1proofs.studies.correlated_design import BETA, COVARIANCE

DRAWS = 1000
SIGMA, FACTOR = 1, 300
SIZES = (30, 100, 10**4, 10**5, 10**6, 2 * 10**6, 10**7)
P, LEAST, EIGENVALUE = len(BETA), np.abs(BETA[BETA != 0]).min(), np.linalg.eigvalsh(COVARIANCE)[0]


def run(simulation: MonteCarlo) -> tuple[dict, list[dict]]:
    shares = simulation.means([Cell(partial(_draw, n), P) for n in SIZES], "signs")
    rows = [
        {"n": n, "lambda": penalty(n), "bound": proved_probability(n), **share}
        for n, share in zip(SIZES, shares, strict=True)
    ]
    return {"beta0": BETA, "sigma": SIGMA, "factor": FACTOR}, rows


def penalty(n: int) -> float:
    return FACTOR * n**-0.75


def _conditions_hold(lam: float, nu: float) -> bool:
    r, a = math.sqrt(P) * nu / EIGENVALUE, nu + lam / LEAST
    is_strong = 2 * r <= LEAST and math.sqrt(P) * a < EIGENVALUE * LEAST
    return is_strong and lam > 2 * r * (nu + a * math.sqrt(P / EIGENVALUE))


def proved_probability(n: int) -> float:
    """The conditions hold up to some ν, which bisection finds, and ν = σ√(2 log(2p/δ)/n) gives δ."""
    low, high = 0.0, LEAST * EIGENVALUE
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if _conditions_hold(penalty(n), middle) else (low, middle)
    return max(0.0, 1 - 2 * P * math.exp(-n * (low / SIGMA) ** 2 / 2))


def _draw(n: int, rng: np.random.Generator, count: int) -> Statistics:
    """The fit sees only XᵀX/n and Xᵀy/n, so p rows with less noise stand for n."""
    X = math.sqrt(P) * np.linalg.cholesky(COVARIANCE).T
    responses = X @ BETA + SIGMA * math.sqrt(P / n) * rng.standard_normal((count, P))
    fits = np.array([adaptive_lasso(X, y, penalty(n)).coef for y in responses])
    return {"found": (np.sign(fits) == np.sign(BETA)).all(axis=1)}
