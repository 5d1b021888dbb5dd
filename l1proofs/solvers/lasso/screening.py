"""The optimality check over all columns, and the choice of those that enter the working set."""

import numpy as np
from numpy import int64, uint64

from l1proofs.solvers.compiled import kernel, subroutine

MIN_ENTRANTS = 12


@subroutine
def _keep_strongest(indices: np.ndarray, scores: np.ndarray, count: int, wanted: int) -> int:
    """Thin indices[:count] to at most 2 * wanted by dropping the scores below their mean, repeatedly."""
    while count > 2 * wanted:
        total = 0.0
        for i in range(count):
            total += scores[i]
        mean = total / count
        kept = 0
        for i in range(count):
            score = scores[i]
            indices[kept], scores[kept] = indices[i], score
            kept += score >= mean
        count = kept if 0 < kept < count else wanted  # equal scores cannot be told apart
    return count


@kernel
def screen(
    coef: np.ndarray,
    correlation: np.ndarray,
    thresholds: np.ndarray,
    indices: np.ndarray,
    support_size: int,
    scores: np.ndarray,
) -> tuple[int, float]:
    """Append the worst violators of |correlation| <= thresholds to the support in `indices`.

    Returns the new length of `indices`, and the largest factor up to 1 that makes the correlations feasible.
    `scores` is scratch space.
    """
    found = uint64(0)
    for j in range(coef.size):  # list the violators, with no branch to mispredict
        scores[found] = j
        found += uint64(abs(correlation[j]) > thresholds[j])
    entrants, scale = indices[support_size:], 1.0
    count = int64(0)  # a bare literal would compile the subroutine below twice
    for i in range(found):
        j = int(scores[i])  # read before a score takes its place
        strength = abs(correlation[j])
        if scale * strength > thresholds[j]:
            scale = thresholds[j] / strength
        if coef[j] == 0.0:
            entrants[count], scores[count] = j, strength - thresholds[j]
            count += 1
    wanted = support_size // 2 if support_size > 2 * MIN_ENTRANTS else MIN_ENTRANTS
    return support_size + _keep_strongest(entrants, scores, count, wanted), scale


@subroutine
def find_support(coef: np.ndarray, indices: np.ndarray) -> int:
    size = 0
    for j in range(coef.size):
        if coef[j] != 0.0:
            indices[size] = j
            size += 1
    return size


@subroutine
def store(values: np.ndarray, indices: np.ndarray, coef: np.ndarray) -> int:
    """Write a working set's `values` into `coef`, shrink `indices` to the support, and return its size."""
    size = 0
    for i in range(values.size):
        coef[indices[i]] = values[i]
        indices[size] = indices[i]
        size += values[i] != 0.0
    return size
