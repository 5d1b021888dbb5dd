"""The limit law of the slides' Satz 3.1, at a rate that fits their objective and at one that they print."""

import math
from functools import partial

import numpy as np
from scipy.special import chdtri

from l1proofs.data.monte_carlo import Cell, MonteCarlo, Statistics
from l1proofs.solvers.lasso.homotopy import exact_path
from l1proofs.studies import correlated_design as design

DRAWS = 1000
SIZES = (100, 1000, 10_000, 100_000, 1_000_000)
SIGMA, GAMMA, LEVEL = 1.0, 1.0, 0.95
# lambda = n ** exponent. The printed conditions are for an objective that is not divided by n.
EXPONENTS = {"rescaled": -3 / 4, "printed": 1 / 4}
BIN_EDGES = np.linspace(-4, 4, 33)


def run(simulation: MonteCarlo) -> tuple[dict, list[dict]]:
    means = simulation.means([Cell(partial(_draw, n), len(BIN_EDGES)) for n in SIZES], "normality")
    rows = [
        {"rate": rate, "n": n, "lam": n**exponent}
        | {name: mean for (its_rate, name), mean in cell.items() if its_rate == rate}
        for rate, exponent in EXPONENTS.items()
        for n, cell in zip(SIZES, means, strict=True)
    ]
    settings = {
        "sigma": SIGMA,
        "gamma": GAMMA,
        "level": LEVEL,
        "exponents": EXPONENTS,
        "bin_edges": BIN_EDGES,
    }
    return design.description() | settings, rows


def _draw(n: int, rng: np.random.Generator, count: int) -> Statistics:
    samples = (design.draw_sample(rng, n, SIGMA) for _ in range(count))
    paths = [exact_path(X, y, design.adaptive_weights(X, y, GAMMA)) for X, y in samples]
    return {
        (rate, name): values
        for rate, exponent in EXPONENTS.items()
        for name, values in _statistics(n, np.array([path.at(n**exponent) for path in paths])).items()
    }


def _statistics(n: int, coefs: np.ndarray) -> Statistics:
    """In the limit, `scaled` is normal, with covariance the inverse of `block`, and z is N(0, 1)."""
    block = design.COVARIANCE[np.ix_(design.SUPPORT, design.SUPPORT)]
    scaled = math.sqrt(n) * (coefs - design.BETA)[:, design.SUPPORT] / SIGMA
    z = scaled[:, 0] / math.sqrt(np.linalg.inv(block)[0, 0])
    return {
        "true_support": ((coefs != 0) == (design.BETA != 0)).all(axis=1),
        "empty_support": ~coefs.any(axis=1),
        "z": z,
        "z_squared": z**2,
        "in_ellipsoid": np.sum(scaled @ block * scaled, axis=1) <= chdtri(len(block), 1 - LEVEL),
        "histogram": (BIN_EDGES[:-1] <= z[:, None]) & (z[:, None] < BIN_EDGES[1:]),
    }
