"""Checked inputs and the results of a fit."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from l1proofs.solvers.masks import refuse_masked
from l1proofs.solvers.threads import SMALL_DESIGN, serial_blas

LOSSES = ("squared", "logistic", "hinge")
MIN_SIZE = 1e-140
"""The squares of smaller data underflow, and a gap of 0 would then certify anything."""


@dataclass(frozen=True, eq=False)
class LassoFit:
    """A solution and its certificate: `objective` exceeds the minimum by at most `gap`.

    For several responses or several lambdas, `coef` has one column each and the other fields one entry each.
    """

    coef: np.ndarray
    objective: Any
    gap: Any
    converged: Any


class Problem(NamedTuple):
    """Minimise the weighted mean loss + lam * sum(penalty_weights * |coef|), for each row of `responses`."""

    X: np.ndarray
    responses: np.ndarray
    loss: str
    penalty_weights: np.ndarray  # finite
    row_weights: np.ndarray | None  # sum to 1
    tol: float

    def weights(self) -> np.ndarray:
        return np.full(len(self.X), 1 / len(self.X)) if self.row_weights is None else self.row_weights


class Solutions(NamedTuple):
    """What a solver returns, with one row or entry per problem."""

    coefs: np.ndarray
    objectives: np.ndarray
    gaps: np.ndarray
    at_zero: np.ndarray

    @classmethod
    def zeros(cls, count: int, p: int) -> "Solutions":
        return cls(np.zeros((count, p)), np.zeros(count), np.zeros(count), np.zeros(count))

    def put(self, row: int, coef: np.ndarray, objective: float, gap: float, at_zero: float) -> None:
        self.coefs[row], self.objectives[row], self.gaps[row], self.at_zero[row] = (
            coef,
            objective,
            gap,
            at_zero,
        )


def real_array(value: ArrayLike, name: str) -> np.ndarray:
    refuse_masked(value, name)
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biufO":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a dense array of real numbers: {error}") from None
    raise ValueError(f"{name} must hold real numbers, not {array.dtype}")


def finite_array(value: ArrayLike, name: str) -> np.ndarray:
    array = real_array(value, name)
    flat = array.ravel(order="K")
    if flat.size <= SMALL_DESIGN:
        squares = np.vdot(flat, flat)
    else:
        with serial_blas():  # once woken, its threads spin, and would take the cores from ours
            squares = np.vdot(flat, flat)
    if not math.isfinite(squares):
        if np.isfinite(flat).all():
            raise ValueError(f"{name} is too large: the sum of its squares overflows")
        raise ValueError(f"{name} contains NaN or infinity")
    return array


def non_negative(value: Any, name: str) -> float:
    try:
        number = math.nan if isinstance(value, str | bytes) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not 0 <= number < math.inf:
        raise ValueError(f"{name} must be one finite number >= 0, not {value!r}")
    return number


def design_and_response(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    X, y = finite_array(X, "X"), finite_array(y, "y")
    if X.ndim != 2 or X.size == 0:
        raise ValueError(f"X must have shape (n, p) with n, p >= 1, not {X.shape}")
    if y.ndim not in (1, 2) or len(y) != len(X) or y.size == 0:
        raise ValueError(
            f"y must have shape ({len(X)},) or ({len(X)}, m) to match the rows of X, not {y.shape}"
        )
    _refuse_tiny(X, "X")
    _refuse_tiny(y, "y")
    return X, y


def _refuse_tiny(array: np.ndarray, name: str) -> None:
    doubtful = np.abs(array[0]) < MIN_SIZE  # the first row clears most columns, and spares a pass over them
    if np.count_nonzero(doubtful):
        sizes = np.abs(array.reshape(len(array), -1)[:, doubtful.ravel()]).max(axis=0)
        if ((sizes > 0) & (sizes < MIN_SIZE)).any():
            raise ValueError(f"{name} is too small: a column has no entry above {MIN_SIZE:g}, so rescale it")


def weight_vector(value: ArrayLike, name: str, length: int) -> np.ndarray:
    weights = real_array(value, name)
    if weights.shape != (length,):
        raise ValueError(f"{name} must have shape ({length},), not {weights.shape}")
    if not weights.min() >= 0:
        raise ValueError(f"{name} must be >= 0 and not NaN")
    return weights


def row_shares(sample_weight: ArrayLike, n: int) -> np.ndarray:
    weights = weight_vector(sample_weight, "sample_weight", n)
    largest = weights.max()
    if not 0 < largest < math.inf:
        raise ValueError("sample_weight must be finite and not all zero")
    weights = weights / largest
    return weights / weights.sum()


def signed_labels(responses: np.ndarray, loss: str) -> np.ndarray:
    positive = responses == 1
    if not ((positive | (responses == -1)).all() or (positive | (responses == 0)).all()):
        raise ValueError(f"y must hold labels -1 and 1, or 0 and 1, for the {loss} loss")
    return np.where(positive, 1.0, -1.0)


def jobs(problem: Problem, lams: list[float]) -> list[tuple[np.ndarray, float]]:
    """The response and lambda of each row of the solutions. Only one of the two varies."""
    return [(y, lam) for y in problem.responses for lam in lams]
