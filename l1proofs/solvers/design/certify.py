"""The two ends of the compatibility constant in floats, safe against rounding. The searches only propose.

`columns` holds X by columns, the s columns of S first. For a sign pattern τ, any direction u and any β in
the cone whose signs on S are τ,

    ‖u‖·‖Xβ‖ ≥ ⟨u, Xβ⟩ ≥ ‖β_S‖₁·(min_S τ_j X_jᵀu − L·max_Sᶜ |X_jᵀu|),

which bounds the pattern's ratio s·‖Xβ‖²/(n‖β_S‖₁²) from below. Any β in the cone bounds φ² from above.

In floats, a sum of m products, added in any order, errs by at most about m·2⁻⁵³ times the sum of their
sizes. `rounding_slack(m)` is twice that and 32 roundings more, which also pays for the few operations that
follow, and for X and L having been rounded to floats. Nothing here may be compiled with fastmath.
"""

import math

import numpy as np

from l1proofs.solvers.compiled import compiled

# Added to sums of squares, it outweighs all that underflow can lose.
UNDERFLOW = 1e-280


@compiled()
def rounding_slack(terms: int) -> float:
    return (terms + 16) * 2.0**-52


@compiled()
def norms_above(vectors: np.ndarray) -> np.ndarray:
    """An upper bound on the Euclidean norm of each row."""
    count, n = vectors.shape
    norms = np.empty(count)
    for row in range(count):
        squares = UNDERFLOW
        for i in range(n):
            squares += vectors[row, i] * vectors[row, i]
        norms[row] = math.sqrt(squares) * (1 + rounding_slack(n))
    return norms


def lower_bounds(columns: np.ndarray, L: float, signs: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """A lower bound for each sign pattern (a row of `signs`) from its direction u (a row of `directions`)."""
    return _lower_bounds(columns, L, signs, directions, directions @ columns.T)


@compiled()
def _lower_bounds(
    columns: np.ndarray, L: float, signs: np.ndarray, directions: np.ndarray, products: np.ndarray
) -> np.ndarray:
    p, n = columns.shape
    count, s = signs.shape
    slack = rounding_slack(n)
    column_norms, lengths = norms_above(columns), norms_above(directions)
    bounds = np.empty(count)
    for row in range(count):
        bounds[row] = 0.0
        if not lengths[row] < 1e150:  # not finite, or so long that a product could have overflowed
            continue
        inside, outside = math.inf, 0.0
        for j in range(p):
            error = slack * column_norms[j] * lengths[row]
            if j < s:
                inside = min(inside, signs[row, j] * products[row, j] - error)
            else:
                outside = max(outside, abs(products[row, j]) + error)
        distance = (inside - L * outside * (1 + slack)) / lengths[row]
        if distance > math.sqrt(UNDERFLOW):
            bounds[row] = s * distance * distance / n * (1 - slack)
    return bounds


@compiled()
def fit_above(columns: np.ndarray, s: int, L: float, beta: np.ndarray) -> float:
    """An upper bound on ‖Xβ‖²/n, or infinity unless β is certainly in the cone and of moderate size."""
    p, n = columns.shape
    slack = rounding_slack(p)
    column_norms = norms_above(columns)
    fitted = np.zeros((1, n))
    inside = outside = error = 0.0
    for j in range(p):
        if j < s:
            inside += abs(beta[j])
        else:
            outside += abs(beta[j])
        error += slack * column_norms[j] * abs(beta[j])
        for i in range(n):
            fitted[0, i] += columns[j, i] * beta[j]
    in_cone = outside == 0 or UNDERFLOW < outside * (1 + slack) <= L * inside * (1 - slack)
    if not (in_cone and 1e-6 < inside < 1e6):
        return math.inf
    length = norms_above(fitted)[0] + error
    return length * length / n * (1 + slack)


@compiled()
def upper_bound(columns: np.ndarray, s: int, L: float, beta: np.ndarray) -> float:
    """An upper bound on the ratio at β, or infinity unless β is certainly in the cone."""
    fit = fit_above(columns, s, L, beta)
    if fit == math.inf:
        return fit
    inside = 0.0
    for j in range(s):
        inside += abs(beta[j])
    return s * fit / (inside * inside) * (1 + 2 * rounding_slack(s))
