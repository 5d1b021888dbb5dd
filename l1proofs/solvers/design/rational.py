"""Facts about symmetric matrices of rationals, decided exactly."""

from fractions import Fraction
from typing import Any

from flint import arb, fmpq, fmpq_mat

from l1proofs.solvers.design.arguments import fraction

# The largest matrix whose characteristic polynomial is computed.
MAX_CHARPOLY = 40
# The most columns whose Gram matrix is formed in rationals.
MAX_GRAM = 500


def exact_gram(columns: fmpq_mat) -> fmpq_mat:
    """Σ, from X stored by columns."""
    return columns * columns.transpose() / columns.ncols()


def shifted(gram: fmpq_mat, level: fmpq, count: int) -> fmpq_mat:
    """`gram` with `level` taken from its first `count` diagonal entries."""
    result = fmpq_mat(gram)
    for j in range(count):
        result[j, j] -= level
    return result


def shown_semidefinite(matrix: fmpq_mat) -> bool:
    """Whether the matrix is positive semidefinite. Past MAX_CHARPOLY rows, False may mean undecided."""
    if all(2 * row[j] >= sum(map(abs, row)) for j, row in enumerate(matrix.tolist())):
        return True
    # The roots of det(x·I + matrix) are real, so none is positive exactly when no coefficient is negative.
    return matrix.nrows() <= MAX_CHARPOLY and all(value >= 0 for value in (-matrix).charpoly().coeffs())


def eigenvalue_enclosures(matrix: fmpq_mat) -> list[tuple[Fraction, Fraction]]:
    """Two ends for each distinct eigenvalue, which coincide if it is rational."""
    enclosures = []
    for factor, _ in matrix.charpoly().numer().factor()[1]:
        if factor.degree() == 1:
            root = Fraction(-int(factor[0]), int(factor[1]))
            enclosures.append((root, root))
        else:
            balls: list[Any] = factor.complex_roots()
            for ball, _ in balls:
                middle, radius = _dyadic(ball.real.mid()), _dyadic(ball.real.rad())
                enclosures.append((middle - radius, middle + radius))
    return enclosures


def largest_entry_off_diagonal(matrix: fmpq_mat) -> Fraction:
    rows = enumerate(matrix.tolist())
    return fraction(max((abs(entry) for j, row in rows for entry in row[:j]), default=fmpq(0)))


def _dyadic(value: arb) -> Fraction:
    mantissa, exponent = value.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)
