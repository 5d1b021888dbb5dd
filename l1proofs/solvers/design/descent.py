"""Proposes witnesses for the restricted eigenvalues, by inverse iteration inside the cone."""

import math

import numpy as np

from l1proofs.solvers.design.nearest import into_cone, nearest_points
from l1proofs.solvers.design.patterns import work_until

_MAX_RAY_ENTRIES = 10**7


def as_witness(vector: np.ndarray, s: int, L: float) -> np.ndarray | None:
    """The vector scaled to ‖β_S‖₁ = 1 and shrunk into the cone, if that can be done."""
    size = np.abs(vector[:s]).sum()
    if not 1e-100 < size < math.inf:
        return None
    beta = vector / size
    into_cone(beta, s, L)
    return beta


def descend(
    columns: np.ndarray, s: int, L: float, counted: int, beta: np.ndarray, deadline: float
) -> np.ndarray:
    """One step down ‖Xβ‖²/‖β[:counted]‖², with the denominator's root replaced by its tangent at β.

    For fixed signs the cone is spanned by the rays ±e_j and ±e_j ± L·e_k, with j in S and k outside. Once
    each ray is scaled to make the tangent 1, the step is the least-norm point of their convex hull.
    """
    p, n = columns.shape
    slopes = columns @ (beta @ columns)
    signs = np.where(np.where(beta != 0, beta, -slopes) < 0, -1.0, 1.0)
    outside = np.arange(s, p)
    if s * (p - s) * n > _MAX_RAY_ENTRIES:
        outside = s + np.lexsort((-np.abs(slopes[s:]), -np.abs(beta[s:])))[: _MAX_RAY_ENTRIES // (s * n)]
    signed, tangent = columns * signs[:, None], np.abs(beta)
    tangent[counted:] = 0.0
    extras, extra_gains = np.zeros((len(outside) + 1, 1, n)), np.zeros((len(outside) + 1, 1))
    extras[1:, 0], extra_gains[1:, 0] = L * signed[outside], L * tangent[outside]
    gains = np.maximum(extra_gains + tangent[:s], 1e-6)
    rays = ((extras + signed[:s]) / gains[:, :, None]).reshape(-1, n)
    ones = np.ones((1, len(rays)))
    _, weights, _ = nearest_points(rays, 0.0, ones, ones[0], math.inf, 0.0, work_until(deadline))
    weights = weights.reshape(gains.shape) / gains
    step = np.zeros(p)
    step[:s], step[outside] = weights.sum(axis=0), L * weights[1:].sum(axis=1)
    return step * signs
