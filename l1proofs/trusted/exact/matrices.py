"""Linear algebra on lists of rows of rationals. Each routine pays for its work before doing it."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

from flint import ctx, fmpq, fmpq_mat, fmpq_poly, fmpz

from l1proofs.trusted.limits import spend

Vector = Sequence[fmpq]
Rows = Sequence[Vector]


def pay(operations: int, words: int) -> None:
    """Spend for operations on rationals of this many 64-bit words."""
    spend(min(1 + operations * (40 + words * isqrt(words)) // 200, 10**18))  # the meter counts in floats


def words_of(rows: Rows) -> int:
    """A bound on the words of any entry, once all are over one denominator."""
    common, bits = fmpz(1), 0
    for row in rows:
        bits = max([bits, *(entry.p.bit_length() for entry in row)])
        pay(len(row), 1 + (bits + common.bit_length()) // 64)
        for entry in row:
            if common % entry.q:
                pay(1, (common.bit_length() + entry.q.bit_length()) // 64)
                common = common.lcm(entry.q)
    return 1 + (bits + common.bit_length()) // 64


def gram(X: Rows, counts: Sequence[int] | None = None) -> list[list[fmpq]]:
    """XᵀX/n, where row i occurs `counts[i]` times."""
    counts = [1] * len(X) if counts is None else counts
    if min(counts, default=0) < 0 or not any(counts):
        raise ValueError("a Gram matrix needs a row, and no negative count")
    p = len(X[0])
    pay(p * p * (1 + len(X) // 8), 2 * words_of(X))
    weighted = fmpq_mat([[count * entry for entry in row] for row, count in zip(X, counts, strict=True)])
    return (_matrix(X).transpose() * weighted / sum(counts)).tolist()


def solve(matrix: Rows, right: Vector) -> list[fmpq]:
    """The x with matrix·x = right. A singular matrix raises ZeroDivisionError."""
    pay(len(matrix) ** 2, len(matrix) * words_of([*matrix, right]))
    return _matrix(matrix).solve(fmpq_mat(len(right), 1, list(right))).entries()


def inverse(matrix: Rows) -> list[list[fmpq]]:
    """A singular matrix raises ZeroDivisionError."""
    pay(len(matrix) ** 2 * (2 + len(matrix) // 4), len(matrix) * words_of(matrix))
    return _matrix(matrix).inv().tolist()


def product(left: Rows, right: Rows) -> list[list[fmpq]]:
    """The inner product of each row on the left with each on the right."""
    pay(len(left) * len(right) * (1 + len(left[0]) // 8), words_of(left) + words_of(right))
    return (_matrix(left) * _matrix(right).transpose()).tolist()


def null_space(rows: Rows, length: int) -> list[list[fmpq]]:
    """A basis of the vectors that are orthogonal to the rows."""
    pay((1 + len(rows)) * length, min(len(rows), length) * words_of(rows))
    spend(length**2 / 2)  # the basis is a square matrix, however few the rows
    entries = [entry for row in rows for entry in row]
    basis, count = fmpq_mat(len(rows), length, entries).numer_denom()[0].nullspace()
    vectors = basis.transpose().tolist()[:count]
    return [[fmpq(entry, top) for entry in vector] for vector in vectors for top in [max(map(abs, vector))]]


def pseudo_inverse(matrix: Rows) -> list[list[fmpq]]:
    """Moore and Penrose's: with A = CR for independent columns C, it is Rᵀ(CᵀARᵀ)⁻¹Cᵀ."""
    rows, size = len(matrix), max(len(matrix), len(matrix[0]))
    pay(size**2 * (4 + size // 2), size * words_of(matrix))
    whole = _matrix(matrix)
    echelon, rank = whole.rref()
    if not rank:
        return fmpq_mat(len(matrix[0]), rows).tolist()
    reduced = echelon.tolist()[:rank]
    pivots = [next(j for j, entry in enumerate(row) if entry != 0) for row in reduced]
    left, right = _matrix([[row[j] for row in matrix] for j in pivots]), _matrix(reduced).transpose()
    return (right * (left * whole * right).solve(left)).tolist()


def minus_diagonal(matrix: Rows, diagonal: Vector) -> list[list[fmpq]]:
    """The matrix less `diagonal` on its first diagonal entries."""
    result = [list(row) for row in matrix]
    for j, entry in enumerate(diagonal):
        result[j][j] -= entry
    return result


def is_dominant(matrix: Rows) -> bool:
    """Whether each diagonal entry outweighs the rest of its row."""
    pay(len(matrix) ** 2, words_of(matrix))
    return all(2 * row[j] >= sum(map(abs, row)) for j, row in enumerate(matrix))


def is_semidefinite(matrix: Rows) -> bool:
    """Whether a symmetric matrix is positive semidefinite."""
    if is_dominant(matrix):
        return True
    pay(len(matrix) ** 2, len(matrix) * words_of(matrix))
    return _none_below((-_matrix(matrix)).charpoly(), fmpq(0))


def least_eigenvalue(matrix: Rows) -> tuple[fmpq, fmpq]:
    """Two ends for a symmetric matrix: equal if the eigenvalue is rational, else at flint's precision."""
    p = len(matrix)
    pay(p * p, p * words_of(matrix))
    # An integer matrix has no rational eigenvalues but integers, and halving a power of 2 lands on those.
    integers, scale = _matrix(matrix).numer_denom()
    polynomial = fmpq_poly((-integers).charpoly())
    bits = (p * max(abs(entry) for entry in integers.entries())).bit_length()
    low, high = fmpq(-(2**bits)), fmpq(2**bits)
    while polynomial(-low) != 0:
        if high - low <= min(1, abs(low) / 2 ** (ctx.prec + 8)):
            return low / scale, high / scale
        middle = (low + high) / 2
        pay(8 + p, p * (bits + middle.height_bits()) // 64)
        low, high = (middle, high) if _none_below(polynomial, middle) else (low, middle)
    return low / scale, low / scale


def largest_eigenvalue(matrix: Rows) -> tuple[fmpq, fmpq]:
    low, high = least_eigenvalue([[-entry for entry in row] for row in matrix])
    return -high, -low


def _none_below(polynomial: fmpq_poly, level: fmpq) -> bool:
    """Whether no eigenvalue of a symmetric A is below `level`, given det(x·I + A)."""
    # The shifted roots are real, so none is positive exactly when no coefficient is negative.
    return all(value >= 0 for value in polynomial(fmpq_poly([-level, 1])).numer().coeffs())


def _matrix(rows: Rows) -> Any:
    return fmpq_mat([list(row) for row in rows])
