"""A first guess for problems on a narrow design, which on sparse problems is usually the exact solution."""

import math

import numpy as np

from l1proofs.solvers.compiled import kernel

MIN_PIVOT = 1e-6  # the share of a column's squared norm that must lie outside the span of those chosen


@kernel
def guess_greedily(gram: np.ndarray, thresholds: np.ndarray, targets: np.ndarray, coefs: np.ndarray) -> None:
    """Set each row of `coefs`, zero on entry, by making the worst violated condition hold, one by one.

    This is a Cholesky factorisation of `gram` that pivots on the violations, so a step is one new row.
    """
    draws, p = targets.shape
    factor, correlation, limits = np.empty((p, p)), np.empty(p), np.empty(p)
    chosen, signs, steps, inverse_pivots = np.empty(p, np.uint64), np.empty(p), np.empty(p), np.empty(p)
    for draw in range(draws):
        for j in range(p):
            correlation[j], limits[j] = targets[draw, j], thresholds[j]
        size = 0
        while True:
            worst, excess = np.uint64(0), 0.0
            for j in range(p):
                violation = abs(correlation[j]) - limits[j]
                worst = np.uint64(j) if violation > excess else worst
                excess = violation if violation > excess else excess
            pivot = gram[worst, worst]
            for i in range(size):
                pivot -= factor[i, worst] * factor[i, worst]
            if excess == 0.0 or not pivot > MIN_PIVOT * gram[worst, worst]:
                break
            inverse = 1.0 / math.sqrt(pivot)
            sign = math.copysign(1.0, correlation[worst])
            step = sign * excess * inverse
            for j in range(p):
                factor[size, j] = gram[worst, j] * inverse
            for i in range(size):
                share = factor[i, worst] * inverse
                for j in range(p):
                    factor[size, j] -= share * factor[i, j]
            for j in range(p):
                correlation[j] -= step * factor[size, j]
            chosen[size], signs[size], steps[size], inverse_pivots[size] = worst, sign, step, inverse
            limits[worst] = np.inf
            size += 1
        for i in range(size - 1, -1, -1):
            value = steps[i]
            for k in range(i + 1, size):
                value -= factor[i, chosen[k]] * steps[k]
            steps[i] = value * inverse_pivots[i]
            coefs[draw, chosen[i]] = steps[i] if steps[i] * signs[i] > 0.0 else 0.0
