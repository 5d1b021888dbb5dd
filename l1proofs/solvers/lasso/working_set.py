"""One response on a large design: a working set whose Gram matrix is kept from one lambda to the next."""

import numpy as np

from l1proofs.solvers.lasso.batch_kernel import MAX_ROUNDS, MAX_STALLS, sweep_precision
from l1proofs.solvers.lasso.coordinate import minimise_quadratic
from l1proofs.solvers.lasso.screening import screen


class WorkingSet:
    """Reads X in place, whatever its layout, and copies only the columns that it works on."""

    def __init__(self, X: np.ndarray, y: np.ndarray) -> None:
        self.X, self.y = X, np.ascontiguousarray(y)
        self.n, p = X.shape
        self.at_zero = self.loss = float(self.y @ self.y) / self.n
        self.coef = np.zeros(p)
        self.correlation = (self.y / self.n) @ X
        self.members = np.empty(0, np.int64)
        self.columns = np.empty((0, self.n))
        self.gram = np.empty((0, 0))
        self._indices, self._scores = np.empty(p, np.int64), np.empty(p)

    def solve(self, thresholds: np.ndarray, tol: float) -> tuple[float, float]:
        """Move `coef` to the solution for thresholds lam * w / 2, and return its objective and gap."""
        stalls = 0
        for rounds in range(MAX_ROUNDS + 1):
            support = self.members[self.coef[self.members] != 0]
            size, scale = screen(
                self.coef, self.correlation, thresholds, self._indices, support.size, self._scores
            )
            penalty = thresholds[support] @ np.abs(self.coef[support])
            alignment = self.coef[support] @ self.correlation[support]
            gap = abs((1 - scale) ** 2 * self.loss + 2 * (penalty - scale * alignment))
            if gap <= tol * self.at_zero or stalls == MAX_STALLS or rounds == MAX_ROUNDS:
                break
            stalls += size == support.size and rounds > 0
            self._admit(self._indices[support.size : size], thresholds)
            self._descend(thresholds, sweep_precision(tol, self.at_zero, size + 1, float(stalls)))
        return self.loss + 2 * penalty, gap

    def _admit(self, violators: np.ndarray, thresholds: np.ndarray) -> None:
        """Add the violators that are not members, and drop idle members once they outnumber the others."""
        entrants = np.setdiff1d(violators, self.members, assume_unique=True)
        if entrants.size == 0:
            return
        members = self.members
        keep = (self.coef[members] != 0) | (np.abs(self.correlation[members]) > 0.8 * thresholds[members])
        if 3 * np.count_nonzero(keep) < 2 * members.size:
            self.members, self.columns, self.gram = (
                members[keep],
                self.columns[keep],
                self.gram[keep][:, keep],
            )
        old = self.members.size
        self.members = np.concatenate([self.members, entrants])
        self.columns = np.concatenate([self.columns, self.X.T[entrants]])
        gram = np.empty((self.members.size, self.members.size))
        gram[:old, :old] = self.gram
        gram[old:] = (self.columns[old:] / self.n) @ self.columns.T
        gram[:old, old:] = gram[old:, :old].T
        self.gram = gram

    def _descend(self, thresholds: np.ndarray, precision: float) -> None:
        members = self.members
        values = self.coef[members]
        minimise_quadratic(self.gram, thresholds[members], values, self.correlation[members], precision)
        self.coef[members] = values
        residual = self.y - values @ self.columns
        self.loss = float(residual @ residual) / self.n
        self.correlation = (residual / self.n) @ self.X
