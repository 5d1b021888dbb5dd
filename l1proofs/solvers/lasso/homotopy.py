"""The whole lasso path, knot by knot. It is piecewise linear in lambda, so no stretch of it is skipped."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import nnls

from l1proofs.solvers.lasso.problem import design_and_response, non_negative, weight_vector

TIE = 1e-9  # knots this close, relatively, are one knot
NOISE = 1e-12  # a correlation or a coefficient below this share of the response is rounding
MAX_KNOTS_PER_COLUMN = 200


@dataclass(frozen=True, eq=False)
class ExactPath:
    """`lams` holds the knots, falling to 0, and `coef` has one column for each."""

    lams: np.ndarray
    coef: np.ndarray

    def at(self, lam: float) -> np.ndarray:
        """The solution at any lambda >= 0."""
        lam = non_negative(lam, "lam")
        return np.array([np.interp(lam, self.lams[::-1], row[::-1]) for row in self.coef])

    def supports(self) -> np.ndarray:
        """Booleans shaped like `coef`: column k is the support just above knot k."""
        nonzero = self.coef != 0
        return nonzero | np.column_stack([nonzero[:, 0], nonzero[:, :-1]])

    def contains(self, support: ArrayLike) -> bool:
        """Whether some lambda selects exactly these column indices."""
        wanted = np.zeros((len(self.coef), 1), dtype=bool)
        wanted[np.asarray(support, dtype=int)] = True
        return bool((np.hstack([self.supports(), self.coef != 0]) == wanted).all(axis=0).any())


def exact_path(X: ArrayLike, y: ArrayLike, penalty_weights: ArrayLike | None = None) -> ExactPath:
    """Minimise ||y - X coef||^2 / n + lam * sum(penalty_weights * |coef|) for every lam >= 0, in floats.

    A weight of 0 leaves a coefficient free, and infinity fixes it at 0. Where the solution is not unique,
    this is one continuous choice.

    >>> exact_path([[1, 0], [0, 1]], [3, 0.5]).lams
    array([3. , 0.5, 0. ])
    """
    X, y = design_and_response(X, y)
    n, p = X.shape
    if y.ndim != 1:
        raise ValueError(f"y must have shape ({n},) for a path, not {y.shape}")
    weights = np.ones(p) if penalty_weights is None else weight_vector(penalty_weights, "penalty_weights", p)
    lengths = np.linalg.norm(X, axis=0)
    free, penalised = (weights == 0) & (lengths > 0), (weights > 0) & (weights < np.inf) & (lengths > 0)
    lengths[lengths == 0] = 1
    X = X / lengths
    system = np.column_stack([X[:, penalised], y])
    if free.any():
        fitted = np.linalg.lstsq(X[:, free], system, rcond=None)[0]
        system = system - X[:, free] @ fitted
    if n > system.shape[1]:
        system = np.asarray(np.linalg.qr(system, mode="r"))
    bounds = weights[penalised] / lengths[penalised] * (n / 2)
    lams, solutions = _follow(system[:, :-1], system[:, -1], bounds, NOISE * float(np.linalg.norm(y)))
    coef = np.zeros((p, len(lams)))
    coef[penalised] = solutions
    if free.any():
        coef[free] = fitted[:, -1:] - fitted[:, :-1] @ solutions
    return ExactPath(lams, coef / lengths[:, None])


def _follow(X: np.ndarray, y: np.ndarray, bounds: np.ndarray, noise: float) -> tuple[np.ndarray, np.ndarray]:
    """The path on which |X_j'(y - X coef)| <= lam * bounds_j, with equality where coef_j is not 0."""
    signs, lam = np.zeros(len(bounds)), np.inf
    lams, knots = [], []
    for _ in range(MAX_KNOTS_PER_COLUMN * (len(bounds) + 1)):
        # Each stretch is solved afresh, so errors do not add up: coef = start - lam * slope.
        active = signs != 0
        start, slope = np.zeros((2, len(bounds)))
        residual, drift = y, np.zeros(len(y))
        if active.any():
            left, values, right = np.linalg.svd(X[:, active], full_matrices=False)
            inverse = np.divide(1, values, out=np.zeros(len(values)), where=values > NOISE)
            projection, pull = (y @ left) * (inverse > 0), right @ (signs * bounds)[active] * inverse
            start[active], slope[active] = (projection * inverse) @ right, (pull * inverse) @ right
            residual, drift = y - left @ projection, left @ pull
        start[np.abs(start) <= noise] = 0
        offset, rate = residual @ X, drift @ X  # the correlations are offset + lam * rate
        entering = ~active & (np.abs(offset) > noise)
        with np.errstate(divide="ignore", invalid="ignore"):
            events = np.where(entering, np.abs(offset) / (bounds - np.sign(offset) * rate), 0.0)
            events = np.where(signs * start < 0, start / slope, events)
        lam = float(events.max(initial=0.0, where=events < lam * (1 - TIE)))
        changing = (events >= lam * (1 - TIE)) & (lam > 0)
        coef = np.where(changing, 0.0, start - lam * slope)
        lams.append(lam)
        knots.append(coef)
        if lam == 0:
            return np.array(lams), np.array(knots).T
        correlations = offset + lam * rate
        tied = changing | (coef == 0) & (np.abs(correlations) >= lam * bounds * (1 - TIE))
        if np.count_nonzero(tied) == 1:
            signs[tied] = np.where(active, 0.0, np.sign(correlations))[tied]
        else:
            signs = np.where(active, signs, np.sign(correlations) * tied)
            signs[tied] *= _moving(X * signs, residual / lam + drift, (coef != 0), tied)
    raise ValueError(f"the path has over {len(lams)} knots: use lasso_path on a grid")


def _moving(signed: np.ndarray, target: np.ndarray, staying: np.ndarray, tied: np.ndarray) -> np.ndarray:
    """Which tied columns leave 0: the path's direction is a least-squares fit with their signs fixed."""
    system = np.column_stack([signed[:, tied], target])
    if staying.any():
        system = system - signed[:, staying] @ np.linalg.lstsq(signed[:, staying], system, rcond=None)[0]
    # Directions that only rounding spans would be fitted with huge speeds.
    left, values, right = np.linalg.svd(system[:, :-1], full_matrices=False)
    rank = np.count_nonzero(values > TIE)
    if rank == 0:
        return np.zeros(np.count_nonzero(tied), dtype=bool)
    columns = values[:rank, None] * right[:rank]
    columns[:, np.linalg.norm(columns, axis=0) <= TIE] = 0
    speeds = nnls(columns, system[:, -1] @ left[:, :rank], maxiter=100 * len(tied))[0]
    return speeds > TIE * np.linalg.norm(target)
