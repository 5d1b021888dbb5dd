"""Problems of a few columns, each as non-negative least squares, so that a trial needs no compiled solver.

Each returns None if the problem is too large, or that method fails. The general solvers then take over.
"""

import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import numpy as np

from l1proofs.solvers.design.patterns import all_patterns

MAX_COLUMNS = 32
MAX_SUPPORT = 16
MAX_SOLVES = 128
"""One for each sign pattern that no quick bound rules out."""
NEGLIGIBLE = 1e-14


@cache
def _nnls() -> Any:
    """scipy's `nnls`, from its own file if possible: loading all of scipy.optimize outlasts a claim's check."""
    spec, alias = find_spec("scipy.optimize"), ModuleType(f"{__name__}_optimize")
    try:
        alias.__path__ = list(spec.submodule_search_locations)  # type: ignore[union-attr, arg-type]
        sys.modules[alias.__name__] = alias
        return import_module(f"{alias.__name__}._nnls").nnls
    except (ImportError, AttributeError):  # a version with another layout
        return import_module("scipy.optimize").nnls


def _nearest_in_cone(rays: np.ndarray) -> np.ndarray | None:
    """The weights >= 0 that bring the columns closest to the last unit vector."""
    target = np.zeros(len(rays))
    target[-1] = 1.0
    try:
        return _nnls()(rays, target)[0]
    except (RuntimeError, ValueError):  # out of iterations, or singular
        return None


def small_lasso(X: np.ndarray, y: np.ndarray, t: float) -> np.ndarray | None:
    """A guess at the b that minimises ‖y − Xb‖²/2 + t‖b‖₁. The caller checks it.

    The residual is the point nearest to y with ‖Xᵀr‖∞ ≤ t, and b holds the multipliers. That is Lawson and
    Hanson's least-distance problem (Solving Least Squares Problems, chapter 23; restated from memory).
    """
    (n, p), correlations = X.shape, y @ X
    if np.abs(correlations).max() <= t:
        return np.zeros(p)
    if p > MAX_COLUMNS:
        return None
    size, rays = np.sqrt(y @ y), np.empty((n + 1, 2 * p))
    rays[:n, :p], rays[:n, p:] = X, -X
    rays[n, :p], rays[n, p:] = (correlations - t) / size, (-correlations - t) / size
    weights = _nearest_in_cone(rays)
    if weights is None or not (room := 1 - rays[n] @ weights) > 0:
        return None
    return (weights[:p] - weights[p:]) * (size / room)


def small_compatibility(X: np.ndarray, support: tuple[int, ...], L: float) -> tuple[float, float] | None:
    """Two ends of φ², which nearly always agree. Unlike `compatibility`, it ignores rounding."""
    (n, p), s, gram = X.shape, len(support), X.T @ X
    squares, unit = gram.diagonal(), gram.trace() / p
    if not 0 < unit < np.inf or not 0 <= L < np.inf:
        return None
    if squares.min() > 0 and np.abs(gram - np.diag(squares)).max() <= NEGLIGIBLE * squares.min():
        orthogonal = float(s / n / (1 / squares[list(support)]).sum())
        return orthogonal, orthogonal
    if p > MAX_COLUMNS or s > MAX_SUPPORT:
        return None
    ends = _least_fit((np.linalg.qr(X, mode="r") if n > 2 * p else X) / np.sqrt(unit), list(support), L)
    return ends and (float(ends[0] * unit * s / n), float(ends[1] * unit * s / n))


def _least_fit(X: np.ndarray, support: list[int], L: float) -> tuple[float, float] | None:
    """The least ‖Xβ‖² in the cone with ‖β_S‖₁ = 1. For fixed signs τ, Xβ fills the hull of the τⱼXⱼ ± L·Xₖ."""
    inside, others = X[:, support], L * X[:, [k for k in range(X.shape[1]) if k not in support]]
    outside = np.hstack([others, -others]) if others.size else np.zeros((len(X), 1))
    rays = np.ones((len(X) + 1, len(support) * outside.shape[1]))
    points, lower, upper = rays[:-1], np.inf, np.inf
    patterns = all_patterns(len(support))
    floors = _floors(X, support, patterns)
    for solves, row in enumerate(np.argsort(floors, kind="stable")):
        if floors[row] >= upper * (1 - 1e-10):
            lower = min(lower, floors[row])
            break
        points[:] = ((inside * patterns[row])[:, :, None] + outside[:, None, :]).reshape(points.shape)
        if solves == MAX_SOLVES or (weights := _nearest_in_cone(rays)) is None:
            return None
        nearest = points @ weights / weights.sum()
        squares = nearest @ nearest
        if squares < NEGLIGIBLE:
            return 0.0, squares
        bound = max(max((nearest @ points).min(), 0.0) ** 2 / squares, floors[row])
        lower, upper = min(lower, bound), min(upper, squares)
    return min(lower, upper), upper


def _floors(X: np.ndarray, support: list[int], patterns: np.ndarray) -> np.ndarray:
    """For each pattern, the least ‖Xβ‖² over all β with ⟨τ, β_S⟩ = 1, in the cone or not."""
    if len(patterns) > 2:
        values, vectors = np.linalg.eigh(X.T @ X)
        if values[0] > 1e-7 * values[-1]:
            return 1 / ((patterns @ vectors[support]) ** 2 @ (1 / values))
    return np.zeros(len(patterns))
