"""The catalogue's bounds as numbers. A test holds each to the statement of the claim that it names."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from l1proofs.solvers.lasso.fit import lasso


def noise_level(n: int, p: int, sigma: float, delta: float) -> float:
    """lambda_0, by the union bound."""
    return 2 * sigma * math.sqrt(2 * (math.log(2 * p) - math.log(delta)) / n)


def moment_noise_level(n: int, p: int, sigma: float, delta: float, largest_entry: float) -> float:
    """Its counterpart for any independent centred noise (thesis.2.14-tail), rescaled to sigma and X."""
    return 4 * sigma * largest_entry * math.sqrt(2 * math.log(2 * p) / (delta * n))


class Version(NamedTuple):
    claim: str
    constant: float


@dataclass(frozen=True)
class Guarantee:
    """At lam = 2 * lambda_0, on the noise event: error <= constant * unit."""

    name: str
    error: str  # a key of `lasso_errors`
    printed: Version
    sharp: Version

    def limits(self, lam: float, beta: np.ndarray, s: int, phi2_lower: float) -> dict[str, float]:
        """The printed and the sharp bound: infinite if they divide by a phi^2 that may be 0."""
        if self.name == "slow":
            unit = lam * float(np.abs(beta).sum())
        else:
            unit = (lam if self.error == "l1" else lam**2) * s / phi2_lower if phi2_lower > 0 else math.inf
        return {"printed": self.printed.constant * unit, "sharp": self.sharp.constant * unit}


GUARANTEES = (
    Guarantee("slow", "prediction", Version("thesis.2.10", 3 / 2), Version("sharp.slow-rate-truth", 3 / 4)),
    Guarantee("oracle", "prediction", Version("thesis.2.26", 3), Version("sharp.prediction", 9 / 16)),
    Guarantee("l1", "l1", Version("thesis.2.25", 2), Version("sharp.l1", 1)),
    Guarantee("combined", "combined", Version("slides.2.6", 4), Version("sharp.combined", 4 / 3)),
)


def noise_statistic(X: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """What the noise event compares with lambda_0, for each column of `noise`."""
    return 2 * np.abs(X.T @ noise).max(axis=0) / len(X)


def lasso_errors(X: np.ndarray, beta: np.ndarray, noise: np.ndarray, lam: float) -> dict[str, np.ndarray]:
    """The left sides of the bounds, for each column of `noise`."""
    fit = lasso(X, (X @ beta)[:, None] + noise, lam, tol=1e-12)
    error = fit.coef - beta[:, None]
    prediction, l1 = np.mean((X @ error) ** 2, axis=0), np.abs(error).sum(axis=0)
    return {"prediction": prediction, "l1": l1, "combined": prediction + lam * l1, "gap": fit.gap}
