"""The active-set step: minimise the quadratic of `coordinate` while no coefficient changes its sign."""

import math

import numpy as np
from numpy import int64, uint64

from l1proofs.solvers.compiled import EPSILON, subroutine

# Loops that start inside a row count in unsigned integers: with no negative index to allow for, they vectorise.


@subroutine
def _factorise(gram: np.ndarray, support: np.ndarray, upper: np.ndarray) -> None:
    """Cholesky factor of the support's Gram matrix, plus a ridge at the level of rounding.

    On dependent columns the ridge turns the Newton step into a long move along the null space, which ends
    where one of them reaches zero.
    """
    size = upper.shape[0]
    for i in range(size):
        source = support[i]
        for j in range(uint64(i), uint64(size)):
            upper[i, j] = gram[source, support[j]]
        ridge = 2 * (size + 4) * EPSILON * upper[i, i]
        whole = i - i % 4
        for k in range(0, whole, 4):
            a, b, c, d = upper[k, i], upper[k + 1, i], upper[k + 2, i], upper[k + 3, i]
            row, first, second, third, fourth = upper[i], upper[k], upper[k + 1], upper[k + 2], upper[k + 3]
            for j in range(uint64(i), uint64(size)):
                row[j] -= a * first[j] + b * second[j] + c * third[j] + d * fourth[j]
        for k in range(whole, i):
            a = upper[k, i]
            for j in range(uint64(i), uint64(size)):
                upper[i, j] -= a * upper[k, j]
        pivot = math.sqrt(ridge + (upper[i, i] if upper[i, i] > 0.0 else 0.0))
        inverse = 1.0 / pivot
        for j in range(uint64(i), uint64(size)):
            upper[i, j] *= inverse
        upper[i, i] = pivot


@subroutine
def _solve(upper: np.ndarray, vector: np.ndarray) -> None:
    size = upper.shape[0]
    for i in range(size):
        value = vector[i] / upper[i, i]
        vector[i] = value
        for j in range(uint64(i + 1), uint64(size)):
            vector[j] -= value * upper[i, j]
    for i in range(size - 1, -1, -1):
        value = vector[i]
        for j in range(uint64(i + 1), uint64(size)):
            value -= upper[i, j] * vector[j]
        vector[i] = value / upper[i, i]


@subroutine
def _remove(upper: np.ndarray, gone: int) -> None:
    """Rotate one variable out of the factor, and leave a row and column of the identity in its place."""
    size = upper.shape[0]
    for i in range(gone + 1, size):
        radius = math.sqrt(upper[i, i] * upper[i, i] + upper[gone, i] * upper[gone, i])
        cosine, sine = upper[i, i] / radius, upper[gone, i] / radius
        for j in range(uint64(i), uint64(size)):
            kept, removed = upper[i, j], upper[gone, j]
            upper[i, j] = cosine * kept + sine * removed
            upper[gone, j] = cosine * removed - sine * kept
        upper[gone, i] = 0.0
    for i in range(gone):
        upper[i, gone] = 0.0
    upper[gone, gone] = 1.0


@subroutine
def newton_on_support(
    gram: np.ndarray, thresholds: np.ndarray, coef: np.ndarray, correlation: np.ndarray
) -> None:
    """Move towards the minimum for the present signs, dropping each penalised coefficient that reaches zero."""
    support = np.empty(coef.size, np.int64)
    size = 0
    for j in range(coef.size):
        support[size] = j
        size += coef[j] != 0.0
    upper = np.empty((size, size))
    vectors = np.empty((3, size))
    values, slope, step = vectors[0], vectors[1], vectors[2]
    _factorise(gram, support, upper)
    for i in range(size):
        j = support[i]
        values[i] = coef[j]
        slope[i] = correlation[j] - math.copysign(thresholds[j], coef[j])

    for _ in range(size):
        for i in range(size):
            step[i] = slope[i]
        _solve(upper, step)
        length, blocking = 1.0, int64(-1)  # a bare literal would compile _remove twice
        for i in range(size):
            if values[i] * (values[i] + length * step[i]) < 0.0 and thresholds[support[i]] > 0.0:
                length, blocking = -values[i] / step[i], int64(i)
        for i in range(size):
            values[i] += length * step[i]
            slope[i] *= 1.0 - length
        if blocking < 0:
            break
        values[blocking] = slope[blocking] = 0.0
        _remove(upper, blocking)

    for i in range(size):
        j = support[i]
        change = values[i] - coef[j]
        coef[j] = values[i]
        for k in range(coef.size):
            correlation[k] -= change * gram[j, k]
