"""What the searches need in rationals, at sizes that stay quick."""

from fractions import Fraction

from flint import fmpq, fmpq_mat

from l1proofs.solvers.design.arguments import fraction
from l1proofs.trusted.exact.matrices import Rows, Vector, is_dominant, is_semidefinite

# The largest matrix whose characteristic polynomial is computed.
MAX_CHARPOLY = 40
# The most columns whose Gram matrix is formed in rationals.
MAX_GRAM = 500


def exact_gram(columns: fmpq_mat) -> list[list[fmpq]]:
    """Σ, from X stored by columns."""
    return (columns * columns.transpose() / columns.ncols()).tolist()


def exact_image(columns: fmpq_mat, beta: Vector) -> list[fmpq]:
    """Σβ, without forming Σ."""
    fitted = fmpq_mat([list(beta)]) * columns
    return (columns * fitted.transpose() / columns.ncols()).entries()


def shown_semidefinite(matrix: Rows) -> bool:
    """Whether the matrix is positive semidefinite. Past MAX_CHARPOLY rows, False may mean undecided."""
    return is_semidefinite(matrix) if len(matrix) <= MAX_CHARPOLY else is_dominant(matrix)


def largest_entry_off_diagonal(matrix: Rows) -> Fraction:
    return fraction(max((abs(entry) for j, row in enumerate(matrix) for entry in row[:j]), default=fmpq(0)))
