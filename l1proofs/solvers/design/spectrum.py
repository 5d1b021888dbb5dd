"""Eigenvalue bounds that are safe against rounding. LAPACK proposes, and a residual certifies."""

import math

import numpy as np

from l1proofs.solvers.design.certify import UNDERFLOW, norms_above, rounding_slack

# The largest symmetric matrix that is formed and diagonalised.
MAX_ORDER = 2000


def gram_with_errors(left: np.ndarray, right: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The inner products of the rows of `left` with those of `right`, over n, and a bound on each error."""
    errors = norms_above(left)[:, None] * (norms_above(right) * (rounding_slack(left.shape[1]) / n))
    return left @ right.T / n, errors


def least_eigenvalue(matrix: np.ndarray, errors: np.ndarray) -> tuple[float, float, np.ndarray]:
    """Enclose the least eigenvalue of any symmetric matrix within `errors` of `matrix`, entry by entry.

    Also returns the approximate eigenvector, whose Rayleigh quotient is the upper end. For the lower end,
    matrix − t·I = BBᵀ + R gives t − ‖R‖∞ whatever t and B are.
    """
    order = len(matrix)
    slack = rounding_slack(2 * order)
    values, vectors = np.linalg.eigh(matrix)
    shift = float(values[0])
    factor = vectors * np.sqrt(values - shift)
    residual = matrix - factor @ factor.T
    residual.flat[:: order + 1] -= shift
    norms = norms_above(np.ascontiguousarray(factor))
    errors = errors + slack * np.abs(matrix)
    row_sums = (np.abs(residual) + errors).sum(axis=1) + slack * norms * norms.sum()
    lower = shift - (float(row_sums.max()) + slack * abs(shift)) * (1 + slack)

    vector = vectors[:, 0].copy()
    sizes = np.abs(vector)
    quotient = float((vector @ matrix @ vector + sizes @ errors @ sizes * (1 + slack)) / (vector @ vector))
    return lower, quotient + slack * abs(quotient) + UNDERFLOW, vector


def _diagonal_minorant(columns: np.ndarray, s: int, shape: np.ndarray) -> tuple[float, float]:
    """A large t ≥ 0 and a small ε ≥ 0 with βᵀΣβ ≥ t·Σ_S shape_j·β_j² − ε‖β‖₂² for every β."""
    p, n = columns.shape
    if p > min(MAX_ORDER, 2 * n):
        return 0.0, 0.0
    gram, errors = gram_with_errors(columns, columns, n)
    schur = gram[:s, :s] - gram[:s, s:] @ np.linalg.lstsq(gram[s:, s:], gram[s:, :s], rcond=None)[0]
    roots = np.sqrt(shape)
    level = float(np.linalg.eigvalsh(schur / roots / roots[:, None])[0])
    if not level > 0:
        return 0.0, 0.0
    inside = np.arange(s)
    gram[inside, inside] -= level * shape
    errors[inside, inside] += rounding_slack(0) * level * shape
    return level, max(-least_eigenvalue(gram, errors)[0], 0.0)


def _difference_below(gain: float, loss: float, terms: int) -> float:
    slack = rounding_slack(terms)
    difference = gain * (1 - slack) - loss * (1 + slack)
    return difference if UNDERFLOW < difference < math.inf else 0.0


def compatibility_floor(columns: np.ndarray, s: int, L: float) -> float:
    """A lower bound on φ² for all sign patterns at once, tight if the columns are orthogonal."""
    shape = norms_above(columns[:s]) ** 2
    level, defect = _diagonal_minorant(columns, s, shape)
    # Cauchy–Schwarz gives Σ shape_j·β_j² ≥ ‖β_S‖₁²/Σ(1/shape_j), and the cone ‖β‖₂² ≤ (1 + L²)‖β_S‖₁².
    return _difference_below(s * level / float((1 / shape).sum()), s * defect * (1 + L * L), s)


def restricted_floor(columns: np.ndarray, s: int, L: float) -> float:
    """A lower bound on βᵀΣβ/‖β_S‖₂² in the cone, where ‖β‖₂² ≤ (1 + sL²)‖β_S‖₂²."""
    level, defect = _diagonal_minorant(columns, s, np.ones(s))
    return _difference_below(level, defect * (1 + s * L * L), 0)
