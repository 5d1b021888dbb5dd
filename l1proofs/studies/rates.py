"""The lasso's prediction error against n, p and s, beside its bounds and least squares on the support."""

from functools import partial
from typing import NamedTuple

import numpy as np

from l1proofs.data.guarantees import GUARANTEES, lasso_errors, noise_level
from l1proofs.data.monte_carlo import Cell, MonteCarlo, Statistics
from l1proofs.solvers.design.compatibility import compatibility

DRAWS = 200
SIGMA, DELTA, SIGNAL = 1.0, 0.05, 2.0
BASE = {"n": 400, "p": 200, "s": 4}
SWEEPS = {"n": (100, 200, 400, 800, 1600, 3200), "p": (25, 100, 400, 1600), "s": (1, 2, 4, 8, 12)}


class Setting(NamedTuple):
    n: int
    p: int
    s: int
    seed: int

    def design(self) -> np.ndarray:
        """Fixed over the draws. Each chunk makes it again, which is cheaper than sending it."""
        X = np.random.default_rng([self.seed, self.n, self.p]).standard_normal((self.p, self.n)).T
        return X / np.sqrt(np.mean(X**2, axis=0))

    def truth(self) -> np.ndarray:
        return SIGNAL * (np.arange(self.p) < self.s)

    def lam(self) -> float:
        return 2 * noise_level(self.n, self.p, SIGMA, DELTA)


def run(simulation: MonteCarlo) -> tuple[dict, list[dict]]:
    sweeps = [
        (name, Setting(**BASE | {name: value}, seed=simulation.seed))
        for name in SWEEPS
        for value in SWEEPS[name]
    ]
    settings = list(dict.fromkeys(setting for _, setting in sweeps))
    cells = [Cell(partial(_draw, setting), max(setting.n, setting.p)) for setting in settings]
    errors, theory = simulation.means(cells, "rates"), simulation.map(_theory, settings, "compatibility")
    results = {setting: known | found for setting, known, found in zip(settings, theory, errors, strict=True)}
    rows = [{"varying": name, **results[setting]} for name, setting in sweeps]
    return {"sigma": SIGMA, "delta": DELTA, "signal": SIGNAL, "base": BASE}, rows


def _theory(setting: Setting) -> dict:
    phi2 = compatibility(setting.design(), range(setting.s))
    row = {"n": setting.n, "p": setting.p, "s": setting.s, "lam": setting.lam()}
    return row | {
        "phi2": {"lower": phi2.lower, "upper": phi2.upper},
        **{
            f"{guarantee.name}_{version}": limit
            for guarantee in GUARANTEES
            if guarantee.error == "prediction"
            for version, limit in guarantee.limits(
                setting.lam(), setting.truth(), setting.s, float(phi2.lower)
            ).items()
        },
    }


def _draw(setting: Setting, rng: np.random.Generator, count: int) -> Statistics:
    X, noise = setting.design(), SIGMA * rng.standard_normal((setting.n, count))
    basis = np.linalg.qr(X[:, : setting.s])[0]
    return {
        "lasso": lasso_errors(X, setting.truth(), noise, setting.lam())["prediction"],
        "least_squares": np.sum((basis.T @ noise) ** 2, axis=0) / setting.n,
    }
