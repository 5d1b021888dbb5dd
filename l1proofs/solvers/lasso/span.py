"""Least squares on columns that may be dependent and may differ widely in scale."""

import numpy as np

from l1proofs.solvers.compiled import EPSILON
from l1proofs.solvers.threads import split


def column_norms(X: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->j", X, X))


class ColumnSpan:
    """The numerical span of some columns. They are normalised first, so that units do not decide the rank."""

    def __init__(self, columns: np.ndarray) -> None:
        self._norms = column_norms(columns)
        self._norms[self._norms == 0] = 1.0
        left, values, right = np.linalg.svd(columns / self._norms, full_matrices=False)
        self.rank = int(np.count_nonzero(values > values[0] * EPSILON * max(columns.shape)))
        self._basis, self._values, self._right = left[:, : self.rank], values[: self.rank], right[: self.rank]

    def coefficients(self, vectors: np.ndarray) -> np.ndarray:
        """Least-squares coefficients for each row of `vectors`."""
        return (vectors @ self._basis / self._values) @ self._right / self._norms

    def remove_from(self, vectors: np.ndarray) -> None:
        """Replace each row of `vectors` by its least-squares residual."""
        for block in split(0, len(vectors), 1024):
            for _ in range(2):  # the second pass removes the rounding error of the first
                vectors[block] -= (vectors[block] @ self._basis) @ self._basis.T

    def shortest(self, coefs: np.ndarray) -> np.ndarray:
        """For each row of `coefs`, the coefficients of least norm that give the same fitted values."""
        if self.rank == len(self._norms):
            return coefs
        row_space = np.linalg.qr((self._right * self._norms).T)[0]
        return coefs @ row_space @ row_space.T
