"""Exhaustive search for the subset of columns with the least penalised residual sum of squares."""

import numpy as np

from l1proofs.solvers.compiled import EPSILON, dot, kernel
from l1proofs.solvers.lasso.span import column_norms

DEPENDENT = 1e-12  # a unit column this close to the span of the others adds nothing


def best_support(X: np.ndarray, y: np.ndarray, lam: float, max_size: int) -> np.ndarray:
    """A mask of the columns that minimise RSS + lam * size. Of subsets that tie to rounding, a smallest."""
    norms = column_norms(X)
    norms[norms == 0] = 1.0
    # The triangular factor keeps all inner products, in at most p + 1 rows.
    vectors = np.transpose(np.linalg.qr(np.column_stack([X / norms, y]), mode="r"))
    levels = np.empty((max_size + 1, *vectors.shape))
    levels[0] = vectors
    floor = vectors[-1, -1] ** 2 if len(X) > X.shape[1] else 0.0
    mask = _search(levels, lam, floor)
    return (mask >> np.arange(X.shape[1])) & 1 == 1


@kernel
def _search(levels: np.ndarray, lam: float, floor: float) -> int:
    """Depth-first over subsets, as bit masks. No subset has a residual sum of squares below `floor`.

    levels[k] holds the later columns, and y last, made orthogonal to the k columns chosen so far.
    """
    max_size, p = levels.shape[0] - 1, levels.shape[1] - 1
    total = dot(levels[0, p], levels[0, p])
    best, best_mask, best_size = total, 0, 0
    tie = 64 * EPSILON * total
    chosen = np.empty(max_size + 1, np.int64)
    size = mask = column = 0
    while True:
        if column == p or size == max_size or floor + lam * (size + 1) > best + tie:
            if size == 0:
                return best_mask
            size -= 1
            mask ^= 1 << chosen[size]
            column = chosen[size] + 1
            continue
        length = dot(levels[size, column], levels[size, column])
        if length > DEPENDENT * DEPENDENT:
            for j in range(column + 1, p + 1):
                share = dot(levels[size, column], levels[size, j]) / length
                for i in range(levels.shape[2]):
                    levels[size + 1, j, i] = levels[size, j, i] - share * levels[size, column, i]
            chosen[size] = column
            mask |= 1 << column
            size += 1
            value = dot(levels[size, p], levels[size, p]) + lam * size
            if value < best - tie or (value <= best + tie and size < best_size):
                best, best_mask, best_size = value, mask, size
                tie = 64 * EPSILON * (np.sqrt(best * total) + 64 * EPSILON * total)
        column += 1
