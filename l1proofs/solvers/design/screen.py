"""Proposes directions for many sign patterns at once, by Douglas–Rachford splitting.

A pattern τ is relaxed to the minimum of ‖Xβ‖² over τᵀβ_S = 1 and ‖β_Sᶜ‖₁ ≤ L, so β_S drops out in closed
form. One half-step is a ridge regression whose matrix is the same for every pattern, and the other projects
on the ℓ1 ball. A step for a whole batch is therefore one matrix product, and it yields each dual bound at
no further cost. Most patterns pass the best witness within a few steps.
"""

from dataclasses import dataclass

import numpy as np

from l1proofs.solvers.compiled import compiled

# Both were tuned on autoregressive designs. The ridge is for columns of length 1.
_RIDGE = 0.1
_OVERSHOOT = 1.5
# Rows of the array that holds the scalars of each pattern.
_CURVATURE, _THRESHOLD, _MULTIPLIER, _BOUND, _VALUE = range(5)


@dataclass(frozen=True, eq=False)
class Proposals:
    """One row for each pattern. Nothing in it is certified."""

    directions: np.ndarray
    outside: np.ndarray  # β outside S
    values: np.ndarray  # estimates of the patterns' least ratios


class Screen:
    """The matrices that all patterns share. None is larger than twice X."""

    def __init__(self, columns: np.ndarray, s: int, L: float) -> None:
        p, n = columns.shape
        self.L, self.row_space = L, None
        if n > p:
            self.row_space, triangle = np.linalg.qr(columns.T)
            columns = triangle.T
        typical = np.sqrt(np.square(columns[s:] if p > s else columns).sum(axis=1).mean()) or 1.0
        self.to_ratio = s * typical**2 / n
        inside, self.outside = columns[:s] / typical, columns[s:] / typical * (L > 0)
        metric = np.linalg.inv(np.eye(columns.shape[1]) + self.outside.T @ self.outside / _RIDGE)
        weighted = inside @ metric
        self.inverse = np.linalg.pinv(weighted @ inside.T, 1e-13, hermitian=True)
        self.signs_to_direction = self.inverse @ weighted
        self.signs_to_products = self.signs_to_direction @ self.outside.T
        self.centre_to_direction = self.outside @ (metric - weighted.T @ self.signs_to_direction)
        self.centre_to_products = self.centre_to_direction @ self.outside.T if p - s <= 2 * n else None

    def hardest_signs(self) -> np.ndarray:
        """Patterns likely to have low ratios, one in each row: the signs of the softest eigenvectors."""
        return np.where(np.linalg.eigh(self.inverse)[1].T[::-1] < 0, -1.0, 1.0)

    def run(self, signs: np.ndarray, goal: float, steps: int) -> Proposals:
        """Step each pattern until its dual bound reaches `goal`, or `steps` times."""
        count, width = len(signs), len(self.outside)
        pulls = signs @ self.signs_to_products
        points, centres, outside = (np.zeros((count, width)) for _ in range(3))
        scalars = np.zeros((5, count))
        scalars[_CURVATURE] = ((signs @ self.inverse) * signs).sum(axis=1)
        live, live_centres, products = np.arange(count), np.zeros((count, width)), np.zeros((count, width))
        remaining = count
        for step in range(steps):
            if step and self.centre_to_products is not None:
                np.matmul(live_centres[:remaining], self.centre_to_products, out=products[:remaining])
            elif step:
                residuals = live_centres[:remaining] @ self.centre_to_direction
                np.matmul(residuals, self.outside.T, out=products[:remaining])
            remaining = _step(
                live[:remaining],
                live_centres,
                products,
                pulls,
                points,
                centres,
                outside,
                scalars,
                self.L,
                goal / self.to_ratio,
            )
            if remaining == 0:
                break
        directions = centres @ self.centre_to_direction
        directions += (signs * scalars[_MULTIPLIER, :, None]) @ self.signs_to_direction
        if self.row_space is not None:
            directions = directions @ self.row_space.T
        return Proposals(directions, outside, scalars[_VALUE] * self.to_ratio)


@compiled(fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")
def _step(
    live: np.ndarray,
    live_centres: np.ndarray,
    products: np.ndarray,
    pulls: np.ndarray,
    points: np.ndarray,
    centres: np.ndarray,
    outside: np.ndarray,
    scalars: np.ndarray,
    L: float,
    goal: float,
) -> int:
    """Finish a step for the live patterns, pack those still below `goal` at the front, and count them."""
    width, kept = points.shape[1], 0
    for slot in range(len(live)):
        row = live[slot]
        centre, product, pull = live_centres[slot], products[slot], pulls[row]
        point, feasible = points[row], outside[row]

        # The ridge regression about `centre` has residual u, with X_Sᵀu = multiplier·τ.
        multiplier = 1.0
        for j in range(width):
            multiplier += centre[j] * pull[j]
        multiplier /= scalars[_CURVATURE, row]
        squares, correction = multiplier, 0.0
        for j in range(width):
            product[j] += multiplier * pull[j]
            move = centre[j] - product[j] / _RIDGE - feasible[j]
            squares += product[j] * (move + feasible[j])
            correction -= 2 * product[j] * move
            point[j] += _OVERSHOOT * move
        largest = 0.0
        for j in range(width):
            if abs(product[j]) > largest:
                largest = abs(product[j])
        margin = multiplier - L * largest
        bound = margin * margin / squares if margin > 0 else 0.0
        scalars[_VALUE, row] = squares + correction
        if bound >= scalars[_BOUND, row]:
            scalars[_BOUND, row], scalars[_MULTIPLIER, row] = bound, multiplier
            for j in range(width):
                centres[row, j] = centre[j]
        if bound >= goal:
            continue

        # Newton's method for the threshold that projects on the ball, from the last step's threshold.
        threshold = scalars[_THRESHOLD, row]
        for _ in range(30):
            excess, above = -L, 0.0
            for j in range(width):
                over = abs(point[j]) - threshold
                excess += over if over > 0 else 0.0
                above += 1.0 if over > 0 else 0.0
            if abs(excess) <= 1e-10 * L or (threshold == 0 and excess < 0):
                break
            threshold += excess / above
            threshold = threshold if threshold > 0 else 0.0
        scalars[_THRESHOLD, row] = threshold
        for j in range(width):
            clipped = point[j] if point[j] < threshold else threshold
            feasible[j] = point[j] - (clipped if clipped > -threshold else -threshold)
        for j in range(width):
            live_centres[kept, j] = 2 * feasible[j] - point[j]
        live[kept] = row
        kept += 1
    return kept
