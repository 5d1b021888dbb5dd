"""How often the path of the lasso, and of the adaptive lasso, contains the true support."""

from functools import partial

import numpy as np

from l1proofs.data.monte_carlo import Cell, MonteCarlo, Statistics
from l1proofs.solvers.lasso.homotopy import exact_path
from l1proofs.studies import correlated_design as design

DRAWS = 1000
SETTINGS = ((60, 9), (120, 5), (300, 3))
GAMMAS = {"lasso": 0.0, "gamma_0.5": 0.5, "gamma_1": 1.0, "gamma_2": 2.0}


def run(simulation: MonteCarlo) -> tuple[dict, list[dict]]:
    cells = [Cell(partial(_draw, n, sigma), len(design.BETA)) for n, sigma in SETTINGS]
    shares = simulation.means(cells, "selection")
    rows = [{"n": n, "sigma": sigma, **share} for (n, sigma), share in zip(SETTINGS, shares, strict=True)]
    return design.description(), rows


def _draw(n: int, sigma: float, rng: np.random.Generator, count: int) -> Statistics:
    samples = [design.draw_sample(rng, n, sigma) for _ in range(count)]
    return {method: np.array([_finds(X, y, gamma) for X, y in samples]) for method, gamma in GAMMAS.items()}


def _finds(X: np.ndarray, y: np.ndarray, gamma: float) -> bool:
    return exact_path(X, y, design.adaptive_weights(X, y, gamma)).contains(design.SUPPORT)
