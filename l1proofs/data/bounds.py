"""What the theory promises for a user's own design, beside errors simulated on it."""

import math
import os
from dataclasses import dataclass, fields, replace
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from l1proofs.data.dataset import Dataset, prepare
from l1proofs.data.guarantees import (
    GUARANTEES,
    Guarantee,
    lasso_errors,
    noise_level,
    noise_statistic,
)
from l1proofs.data.monte_carlo import Cell, Mean, MonteCarlo, Statistics, mean_of, upper_quantile
from l1proofs.data.plain import plain
from l1proofs.data.plug_in import estimate_sigma, estimate_support
from l1proofs.data.tables import Table, read_table
from l1proofs.solvers.design.compatibility import compatibility
from l1proofs.solvers.design.constants import irrepresentable
from l1proofs.solvers.threads import serial_blas

FORMAT_VERSION = 1


class Range(NamedTuple):
    lower: float
    upper: float


class ErrorBound(NamedTuple):
    claim: str
    value: float  # infinite where the theory promises nothing
    held: Mean  # the share of the draws


class Comparison(NamedTuple):
    """Two bounds on an error, and that error over the draws. The quantile is at 1 - delta."""

    error: str
    printed: ErrorBound
    sharp: ErrorBound
    mean: Mean
    quantile: Mean | None


@dataclass(frozen=True, eq=False, repr=False)
class DesignBounds:
    """Everything refers to the normalised columns, (original - centres) / scales."""

    n: int
    p: int
    target: str | None
    intercept: bool
    delta: float
    sigma: float
    support: list[str]
    plug_in: bool
    estimated: dict[str, str]  # how sigma and the support were found, where they were not given
    lam0: float
    lam0_simulated: Mean | None
    lam: float
    sklearn_alpha: float
    glmnet_lambda: float
    phi2: Range
    irrepresentable: Range | None  # over all signs
    irrepresentable_at_signs: Range | None  # at those of `coef`
    coef: list[float]  # on the support: the truth of the simulation and of the slow bound
    bounds: dict[str, Comparison]
    draws: int
    seed: int
    notes: list[str]
    columns: list[str]
    centres: np.ndarray
    scales: np.ndarray
    errors: Statistics

    def to_dict(self) -> dict[str, Any]:
        """What `l1proofs bounds --json` prints: all but the single draws' `errors`."""
        kept = {field.name: getattr(self, field.name) for field in fields(self) if field.name != "errors"}
        return plain({"version": FORMAT_VERSION, **kept})

    def __repr__(self) -> str:
        return (
            f"DesignBounds(n={self.n}, p={self.p}, support={self.support}, sigma={self.sigma:.4g}, "
            f"plug_in={self.plug_in}, lam={self.lam:.4g}, phi2={self.phi2}, notes={self.notes})"
        )


def bounds(
    data: Any,
    target: Any = None,
    *,
    support: Any = None,
    sigma: float | None = None,
    delta: float = 0.05,
    intercept: bool = True,
    drop: Any = (),
    drop_incomplete: bool = False,
    draws: int = 2000,
    seed: int = 0,
    time_limit: float = 30.0,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> DesignBounds:
    """The lasso's guarantees at level 1 - delta for a design: an array, a data frame or a CSV file's path.

    `target` is a column or a vector. `support` and `drop` hold columns, by name or by position from 0.
    A missing `support` or `sigma` is estimated from the target, and the result is then a `plug_in`.
    `time_limit` is the seconds allowed for phi^2.

    >>> bounds([[1, 1], [1, -1], [-1, 1], [-1, -1]], support=[0], sigma=1).phi2.upper >= 1
    True
    """
    simulation = MonteCarlo(draws, seed, jobs, scheduler)
    if not isinstance(delta, Real) or not 0 < float(delta) < 1:
        raise ValueError(f"delta must lie strictly between 0 and 1, not {delta!r}")
    if sigma is not None and not (isinstance(sigma, Real) and 1e-100 <= float(sigma) <= 1e100):
        raise ValueError(f"sigma must be a positive number, from 1e-100 to 1e100, not {sigma!r}")
    if not isinstance(time_limit, Real) or not float(time_limit) > 0:
        raise ValueError(f"the time limit must be a positive number of seconds, not {time_limit!r}")
    table = read_table(data) if isinstance(data, str | os.PathLike) else data
    frame, notes = table if isinstance(table, Table) else (table, [])
    dataset = prepare(frame, target, support, drop, intercept, drop_incomplete)
    dataset = replace(dataset, notes=[*notes, *dataset.notes])
    with serial_blas():
        return _analyse(dataset, sigma, float(delta), time_limit, simulation)


def _analyse(
    data: Dataset, sigma: float | None, delta: float, time_limit: float, simulation: MonteCarlo
) -> DesignBounds:
    X, notes = data.X, list(data.notes)
    n, p = X.shape
    sigma, support, estimated = _sigma_and_support(data, sigma, delta)
    lam0 = noise_level(n, p, sigma, delta)
    lam = 2 * lam0
    phi2, hardest = _compatibility(X, support, time_limit, notes)
    beta = np.zeros(p)
    if data.y is None:
        beta[support] = sigma * np.where(hardest[support] < 0, -1, 1)
    else:
        beta[support] = np.linalg.lstsq(X[:, support], data.y, rcond=None)[0]

    [errors] = simulation.samples([_cell(X, beta, sigma, lam)], "Simulating errors")
    if errors.pop("gap").max() > 1e-6 * lam**2:
        notes.append("Some simulated fits did not converge, so the simulated errors are rough.")
    simulated = upper_quantile(errors["noise"], delta)
    if simulated is None:
        notes.append("No quantile is simulated: that needs at least 1/δ draws.")
    return DesignBounds(
        n=n,
        p=p,
        target=data.target,
        intercept=data.intercept,
        delta=delta,
        sigma=sigma,
        support=[data.names[j] for j in support],
        plug_in=bool(estimated),
        estimated=estimated,
        lam0=lam0,
        lam0_simulated=simulated,
        lam=lam,
        sklearn_alpha=lam / 2,
        glmnet_lambda=lam / 2,
        phi2=phi2,
        irrepresentable=_irrepresentable(X, support, None, notes),
        irrepresentable_at_signs=None if data.y is None else _irrepresentable(X, support, beta, []),
        coef=beta[support].tolist(),
        bounds={
            each.name: _compare(each, each.limits(lam, beta, len(support), phi2.lower), errors, delta)
            for each in GUARANTEES
        },
        draws=simulation.draws,
        seed=simulation.seed,
        notes=notes,
        columns=data.names,
        centres=data.centres,
        scales=data.scales,
        errors=errors,
    )


def _sigma_and_support(
    data: Dataset, sigma: float | None, delta: float
) -> tuple[float, list[int], dict[str, str]]:
    support, estimated = data.support, {}
    if sigma is None or support is None:
        if data.y is None:
            wanted = [name for name, value in (("--support", support), ("--sigma", sigma)) if value is None]
            raise ValueError(f"give {' and '.join(wanted)}, or a --target to estimate from")
        if sigma is None:
            sigma, estimated["sigma"] = estimate_sigma(data, data.y)
        if support is None:
            support = estimate_support(
                data.X, data.y, noise_level(len(data.X), len(data.names), sigma, delta)
            )
            estimated["support"] = "the lasso at λ₀"
    return float(sigma), support, estimated


def _compatibility(
    X: np.ndarray, support: list[int], time_limit: float, notes: list[str]
) -> tuple[Range, np.ndarray]:
    if not support:
        notes.append("The support is empty: the bounds are 0, and say only that pure noise selects nothing.")
        return Range(1.0, 1.0), np.zeros(X.shape[1])
    result = compatibility(X, support, time_limit=time_limit)
    lower, upper = float(result.lower), float(result.upper)
    if lower == 0 and upper <= 1e-10:
        notes.append(
            "φ² is 0 but for rounding: other columns can mimic the support. Only the slow bound applies."
        )
    elif lower == 0:
        notes.append("φ² was not shown to be positive (see --time-limit), so only the slow bound applies.")
    elif upper > 1.001 * lower:
        notes.append("The interval for φ² did not close (see --time-limit). The bounds use its lower end.")
    return Range(lower, upper), result.witness


def _irrepresentable(
    X: np.ndarray, support: list[int], beta: np.ndarray | None, notes: list[str]
) -> Range | None:
    if not support:
        return Range(0.0, 0.0)
    try:
        value = irrepresentable(X, support, None if beta is None else np.sign(beta[support]).tolist())
    except ValueError as error:
        notes.append(f"No irrepresentable value. {error}.")
        return None
    return Range(float(value.lower), float(value.upper))


def _cell(X: np.ndarray, beta: np.ndarray, sigma: float, lam: float) -> Cell:
    n, p = X.shape
    if n > p:
        # Gaussian noise is invariant under rotation, so p rows with the same X'X/n give the same law.
        shrink = math.sqrt(p / n)
        X, sigma = shrink * np.asarray(np.linalg.qr(X, mode="r")), shrink * sigma
    return Cell(partial(_draw, X, beta, sigma, lam), p)


def _draw(
    X: np.ndarray, beta: np.ndarray, sigma: float, lam: float, rng: np.random.Generator, count: int
) -> Statistics:
    X = np.array(X, order="F")  # a worker may get a read-only map
    noise = sigma * rng.standard_normal((len(X), count))
    return {"noise": noise_statistic(X, noise), **lasso_errors(X, beta, noise, lam)}


def _compare(guarantee: Guarantee, limits: dict[str, float], errors: Statistics, delta: float) -> Comparison:
    values = errors[guarantee.error]
    printed, sharp = (
        ErrorBound(getattr(guarantee, version).claim, limit, mean_of(values <= limit))
        for version, limit in limits.items()
    )
    return Comparison(guarantee.error, printed, sharp, mean_of(values), upper_quantile(values, delta))
