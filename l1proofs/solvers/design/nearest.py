"""Proposes a witness and a direction for each sign pattern, by an active-set method in floats.

With ‖β_S‖₁ = 1 and signs τ, Xβ is a convex combination of the atoms τ_j X_j (j in S) plus one of the atoms
0 and ±L X_j (j outside S). This is Wolfe's minimum-norm-point method (1976) for that sum of two polytopes.
Each active atom gets two more coordinates that mark its polytope, and the atoms so extended are kept as a
QR factorisation. No Gram matrix is formed, so nearly collinear columns keep their accuracy.
"""

import math

import numpy as np

from l1proofs.solvers.compiled import compiled

_compile = compiled(fastmath={"reassoc", "contract"}, error_model="numpy")
_helper = compiled(cache=False, fastmath={"reassoc", "contract"}, error_model="numpy")

# A pattern is settled once its dual bound is within this share of the best value.
_TOLERANCE = 1e-10
# Atoms of S past this many enter one by one, as those outside S do.
_MAX_START = 40
# The active set is one array with a row for each of these.
_COLUMN, _FACTOR, _WEIGHT, _TARGET, _SCRATCH = range(5)


@_helper
def _project_out(basis: np.ndarray, size: int, vector: np.ndarray, parts: np.ndarray, row: int) -> float:
    """Remove from `vector` its part in the basis, add that to `parts[row]`, and return the squared norm."""
    for k in range(size):
        part = 0.0
        for i in range(len(vector)):
            part += basis[k, i] * vector[i]
        for i in range(len(vector)):
            vector[i] -= part * basis[k, i]
        parts[row, k] += part
    squares = 0.0
    for i in range(len(vector)):
        squares += vector[i] * vector[i]
    return squares


@_helper
def _append(
    columns: np.ndarray,
    s: int,
    scale: float,
    basis: np.ndarray,
    triangle: np.ndarray,
    active: np.ndarray,
    size: int,
    vector: np.ndarray,
) -> bool:
    """Factorise the atom in slot `size` of the active set, unless it depends on those before it."""
    n = columns.shape[1]
    column, factor = int(active[_COLUMN, size]), active[_FACTOR, size] * scale
    before = 1.0
    for i in range(n):
        vector[i] = factor * columns[column, i] if factor != 0 else 0.0
        before += vector[i] * vector[i]
    vector[n], vector[n + 1] = (1.0, 0.0) if 0 <= column < s else (0.0, 1.0)
    for k in range(size):
        triangle[size, k] = 0.0
    after = _project_out(basis, size, vector, triangle, size)
    if after < 0.1 * before:
        after = _project_out(basis, size, vector, triangle, size)
    if size == len(basis) or not after > 1e-28 * before:
        return False
    triangle[size, size] = math.sqrt(after)
    shrink = 1 / triangle[size, size]
    for i in range(n + 2):
        basis[size, i] = vector[i] * shrink
    return True


@_helper
def _remove(basis: np.ndarray, triangle: np.ndarray, active: np.ndarray, size: int, slot: int) -> None:
    """Drop an atom, and restore the factorisation by Givens rotations."""
    for k in range(slot, size - 1):
        for row in range(_TARGET):
            active[row, k] = active[row, k + 1]
        for i in range(k + 2):
            triangle[k, i] = triangle[k + 1, i]
    for k in range(slot, size - 1):
        length = math.sqrt(triangle[k, k] * triangle[k, k] + triangle[k, k + 1] * triangle[k, k + 1])
        cos, sin = triangle[k, k] / length, triangle[k, k + 1] / length
        for later in range(k, size - 1):
            a, b = triangle[later, k], triangle[later, k + 1]
            triangle[later, k], triangle[later, k + 1] = cos * a + sin * b, cos * b - sin * a
        for i in range(basis.shape[1]):
            a, b = basis[k, i], basis[k + 1, i]
            basis[k, i], basis[k + 1, i] = cos * a + sin * b, cos * b - sin * a


@_helper
def _affine_minimum(
    basis: np.ndarray, triangle: np.ndarray, active: np.ndarray, size: int
) -> tuple[float, float]:
    """Set the targets to the best weights of any sign, and return the two constraints' multipliers."""
    n = basis.shape[1] - 2
    aa = ab = bb = 0.0
    for k in range(size):
        aa += basis[k, n] * basis[k, n]
        ab += basis[k, n] * basis[k, n + 1]
        bb += basis[k, n + 1] * basis[k, n + 1]
    first, second = (bb - ab) / (aa * bb - ab * ab), (aa - ab) / (aa * bb - ab * ab)
    for k in range(size):
        active[_TARGET, k] = first * basis[k, n] + second * basis[k, n + 1]
    for k in range(size - 1, -1, -1):
        target = active[_TARGET, k] / triangle[k, k]
        active[_TARGET, k] = target
        for i in range(k):
            active[_TARGET, i] -= target * triangle[k, i]
    return first, second


@_helper
def _step_to_targets(active: np.ndarray, size: int) -> int:
    """Move the weights towards the targets. Returns the slot whose weight reached zero first, or -1."""
    step, blocking = 1.0, -1
    for k in range(size):
        weight, target = active[_WEIGHT, k], active[_TARGET, k]
        if target < 0 and weight <= step * (weight - target):
            step, blocking = weight / (weight - target), k
    for k in range(size):
        weight = active[_WEIGHT, k] + step * (active[_TARGET, k] - active[_WEIGHT, k])
        active[_WEIGHT, k] = weight if weight > 0 else 0.0
    return blocking


@_compile
def into_cone(beta: np.ndarray, s: int, L: float) -> None:
    """Shrink β outside S until no rounding error can put it outside the cone."""
    inside = outside = 0.0
    for j in range(len(beta)):
        if j < s:
            inside += abs(beta[j])
        else:
            outside += abs(beta[j])
    room = L * inside * (1 - (len(beta) + 16) * 2.0**-50)
    if outside > room or outside < 1e-200:
        for j in range(s, len(beta)):
            beta[j] = beta[j] * (room / outside) if outside > room > 1e-200 else 0.0


@_compile
def nearest_points(
    columns: np.ndarray,
    L: float,
    signs: np.ndarray,
    start: np.ndarray,
    best: float,
    negligible: float,
    work: float,
) -> tuple[np.ndarray, np.ndarray, int]:
    """Solve the patterns in turn, leaving each as soon as its dual bound reaches the best ratio so far.

    `start` is a guess at β outside S. The search ends at a ratio of at most `negligible`, or after about
    `work` multiplications. Returns a direction for each pattern, the best β, and its pattern's row (-1 if
    none improved on `best`).
    """
    p, n = columns.shape
    count, s = signs.shape
    capacity = min(n, p) + 2
    basis, triangle = np.empty((capacity, n + 2)), np.empty((capacity + 1, capacity + 1))
    active, vector = np.zeros((5, capacity + 1)), np.empty(n + 2)
    directions, witness, winner = np.zeros((count, n)), np.zeros(p), -1

    shortest = math.inf  # the scale at which the answer lies
    for j in range(s):
        squares = 0.0
        for i in range(n):
            squares += columns[j, i] * columns[j, i]
        if 0 < squares < shortest:
            shortest = squares
    scale = 1 / math.sqrt(shortest) if shortest < math.inf else 1.0
    to_ratio = s / (n * scale * scale)

    for row in range(count):
        if best <= negligible or work < 0:
            break
        size, inside, outside = 0, 0, 0.0
        for j in range(-1, p):  # column -1 is the atom 0
            if j < 0:
                factor, weight = 0.0, 0.0
            elif j < min(s, _MAX_START):
                factor, weight = signs[row, j], 1.0
            elif j >= s and start[j] != 0 and L > 0 and work > 0:
                factor, weight = math.copysign(L, start[j]), abs(start[j]) / L
            else:
                continue
            active[_COLUMN, size], active[_FACTOR, size], active[_WEIGHT, size] = j, factor, weight
            work -= 4.0 * n * size
            if _append(columns, s, scale, basis, triangle, active, size, vector):
                size += 1
                inside += 0 <= j < s
                outside += weight if j >= s else 0.0
        if inside == 0:
            continue
        active[_WEIGHT, 0] = 1 - outside if outside < 1 else 0.0
        for k in range(1, inside + 1):
            active[_WEIGHT, k] = 1 / inside

        bound, value, entered = 0.0, math.inf, False
        for _ in range(200 + 20 * capacity):
            work -= 200.0 + n * (p + 8.0 * size)
            first, second = _affine_minimum(basis, triangle, active, size)
            blocking = _step_to_targets(active, size)
            if blocking >= 0:
                if entered and blocking == size - 1:  # only rounding can throw a new atom straight out
                    break
                _remove(basis, triangle, active, size, blocking)
                size, entered = size - 1, False
                continue

            # The point Xβ is a residual. Projecting twice makes its error small beside its own length.
            for i in range(n):
                vector[i] = 0.0
            vector[n], vector[n + 1] = -first, -second
            for k in range(size):
                part = first * basis[k, n] + second * basis[k, n + 1]
                for i in range(n + 2):
                    vector[i] += part * basis[k, i]
            _project_out(basis, size, vector, active, _SCRATCH)
            squares = 0.0
            for i in range(n):
                squares += vector[i] * vector[i]
            value = squares * to_ratio

            low, low_at, high, high_at, high_factor = math.inf, 0, 0.0, -1, 0.0
            for j in range(p):
                product = 0.0
                for i in range(n):
                    product += columns[j, i] * vector[i]
                product *= scale
                if j < s:
                    if signs[row, j] * product < low:
                        low, low_at = signs[row, j] * product, j
                elif L * abs(product) > high:
                    high, high_at, high_factor = L * abs(product), j, -math.copysign(L, product)
            if low > high and (low - high) * (low - high) / squares * to_ratio > bound:
                bound = (low - high) * (low - high) / squares * to_ratio
                for i in range(n):
                    directions[row, i] = vector[i]
            goal = value if value < best else best
            if bound >= goal * (1 - _TOLERANCE) or value <= negligible or work < 0:
                break

            # The last two coordinates are minus the product of Xβ with each polytope's active atoms.
            if low + vector[n] < vector[n + 1] - high:
                active[_COLUMN, size], active[_FACTOR, size] = low_at, signs[row, low_at]
            else:
                active[_COLUMN, size], active[_FACTOR, size] = high_at, high_factor
            active[_WEIGHT, size] = 0.0
            if not _append(columns, s, scale, basis, triangle, active, size, vector):
                break
            size, entered = size + 1, True

        if value < best:
            best, winner = value, row
            for j in range(p):
                witness[j] = 0.0
            for k in range(size):
                if active[_COLUMN, k] >= 0:
                    witness[int(active[_COLUMN, k])] += active[_FACTOR, k] * active[_WEIGHT, k]
    into_cone(witness, s, L)
    return directions, witness, winner
