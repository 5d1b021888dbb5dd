"""How often the noise event and each bound hold, for each kind of noise. Only Gaussian noise is promised."""

import math
from functools import partial

import numpy as np

from l1proofs.data.guarantees import (
    GUARANTEES,
    lasso_errors,
    moment_noise_level,
    noise_level,
    noise_statistic,
)
from l1proofs.data.monte_carlo import Cell, MonteCarlo, Statistics
from l1proofs.falsify.evaluate.laws import standard_draws
from l1proofs.solvers.design.compatibility import compatibility

DRAWS = 10_000
N, P, S = 128, 64, 2
SIGMA, DELTA = 1.0, 0.05
LAM0 = noise_level(N, P, SIGMA, DELTA)
LAM = 2 * LAM0
BETA = LAM * (np.arange(P) < S)
NOISES = ("gaussian", "rademacher", "uniform", "skewed", "heavy-tailed")


def designs(seed: int) -> dict[str, np.ndarray]:
    """A column that averages all rows makes any noise nearly Gaussian. One that sees two rows does not."""
    return {
        "spread": np.random.default_rng(seed).choice([-1.0, 1.0], (N, P)),
        "concentrated": math.sqrt(P) * np.repeat(np.eye(P), N // P, axis=0),
    }


def run(simulation: MonteCarlo) -> tuple[dict, list[dict]]:
    matrices = designs(simulation.seed)
    phi2 = {name: float(compatibility(X, range(S)).lower) for name, X in matrices.items()}
    pairs = [(design, noise) for design in matrices for noise in NOISES]
    cells = [Cell(partial(_draw, matrices[design], phi2[design], noise), N) for design, noise in pairs]
    shares = dict(zip(pairs, simulation.means(cells, "coverage"), strict=True))
    rows = [
        {"design": design, "event": event, "claim": claim}
        | {noise: shares[design, noise][event, claim] for noise in NOISES}
        for design in matrices
        for event, claim in shares[pairs[0]]
    ]
    settings = {"n": N, "p": P, "s": S, "sigma": SIGMA, "delta": DELTA, "lam": LAM}
    return settings | {"phi2_lower": phi2, "noises": list(NOISES)}, rows


def _draw(X: np.ndarray, phi2: float, law: str, rng: np.random.Generator, count: int) -> Statistics:
    noise = SIGMA * standard_draws(law, rng, (N, count))
    statistic, errors = noise_statistic(X, noise), lasso_errors(X, BETA, noise, LAM)
    moment_level = moment_noise_level(N, P, SIGMA, DELTA, np.abs(X).max())
    held = {
        ("noise event", "thesis.2.8"): statistic <= LAM0,
        ("moment event", "thesis.2.14-tail"): statistic <= moment_level,
    }
    for guarantee in GUARANTEES:
        for version, limit in guarantee.limits(LAM, BETA, S, phi2).items():
            claim = getattr(guarantee, version).claim
            held[f"{guarantee.name}, {version}", claim] = errors[guarantee.error] <= limit
    return held
