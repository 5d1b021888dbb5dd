"""Exact sums of squares from a semidefinite program.

At a tight constant every Gram matrix is singular, and rounding leaves the cone. So the null space is made
rational and removed, until a solution lies well inside; that one survives rounding and exact projection.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import clarabel
import flint
import numpy as np
from scipy import linalg, sparse

from l1proofs.prover.arithmetic.algebra import as_fmpq, as_fraction
from l1proofs.prover.arithmetic.linear_programs import Column, as_columns, as_matrix, fits_floats
from l1proofs.trusted.normal_form.polynomial import ZERO, Poly

INTERIOR, NULL, ROUNDING = 1e-7, 2e-5, 2e-3
MAX_REDUCTIONS = 6
Squares = list[tuple[Fraction, Poly]]


@dataclass(frozen=True)
class Block:
    """`factor` times a sum of squares of combinations of `basis`."""

    factor: Poly
    basis: list[Poly]
    is_strict: bool

    def entries(self) -> Iterator[tuple[int, int]]:
        return ((i, j) for j in range(len(self.basis)) for i in range(j + 1))


def vanishing_squares(
    blocks: Sequence[Block], free: Sequence[Poly]
) -> tuple[list[Squares], list[Fraction]] | None:
    """Weighted squares for each block and a weight for each free polynomial, so that the total is 0."""
    for _ in range(MAX_REDUCTIONS):
        cells = [(block, i, j) for block in blocks for i, j in block.entries()]
        if not any(block.is_strict for block, _, _ in cells):
            return None
        polys = [(b.factor * (b.basis[i] * b.basis[j])).scaled(1 if i == j else 2) for b, i, j in cells]
        columns, height = as_columns([*polys, *free], [block.is_strict for block, _, _ in cells])
        solution = _most_interior(blocks, columns, height) if fits_floats(columns) else None
        if solution is None or solution[-1] < -NULL:
            return None
        if solution[-1] > INTERIOR:
            exact = _projected(solution[:-1], columns, height, solution[-1])
            if exact is not None:
                squares = [
                    _decomposed(b.basis, gram) for b, gram in zip(blocks, _grams(blocks, exact), strict=True)
                ]
                if None not in squares:
                    return squares, exact[len(cells) :]  # type: ignore[return-value]
        grams = _grams(blocks, solution)
        smaller = [_without_null_space(b, np.array(gram)) for b, gram in zip(blocks, grams, strict=True)]
        if smaller == list(blocks):
            return None
        blocks = smaller
    return None


def _grams(blocks: Sequence[Block], values: Sequence | np.ndarray) -> Iterator[list[list]]:
    remaining = iter(values)
    for block in blocks:
        gram: list[list] = [[0] * len(block.basis) for _ in block.basis]
        for i, j in block.entries():
            gram[i][j] = gram[j][i] = next(remaining)
        yield gram


def _most_interior(blocks: Sequence[Block], columns: list[Column], height: int) -> np.ndarray | None:
    """The unknowns, then the least eigenvalue of any block, made as large as can be up to 1."""
    diagonal = np.array([i == j for block in blocks for i, j in block.entries()])
    width = len(columns) + 1
    cone_rows = sparse.hstack(
        [
            -sparse.diags(np.where(diagonal, 1, np.sqrt(2)), shape=(len(diagonal), len(columns))),
            sparse.csc_matrix(diagonal[:, None].astype(float)),
        ]
    )
    last = sparse.csc_matrix(np.eye(1, width, width - 1))
    matrix = sparse.vstack([as_matrix([*columns, {}], height), last, cone_rows], format="csc")
    sides = np.r_[np.eye(1, height)[0], 1, np.zeros(len(diagonal))]
    cones = [clarabel.ZeroConeT(height), clarabel.NonnegativeConeT(1)]
    for size in filter(None, (len(block.basis) for block in blocks)):
        cones.append(clarabel.PSDTriangleConeT(size) if size > 1 else clarabel.NonnegativeConeT(1))
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
    objective = -np.eye(1, width, width - 1)[0]
    result = clarabel.DefaultSolver(
        sparse.csc_matrix((width, width)), objective, matrix, sides, cones, settings
    ).solve()
    solution = np.array(result.x)
    return solution if "Infeasible" not in str(result.status) and np.all(np.abs(solution) < 1e9) else None


def _simple(number: float) -> Fraction:
    """The fraction of least denominator within rounding."""
    limits = (1, 2, 4, 8, 16, 32, 64, 128, 256, 1024)
    options = [Fraction(number).limit_denominator(limit) for limit in limits]
    return next(
        (f for f in options if abs(f - number) * f.denominator < ROUNDING * max(1, abs(number))), options[-1]
    )


def _without_null_space(block: Block, gram: np.ndarray) -> Block:
    if not block.basis:
        return block
    values, vectors = np.linalg.eigh(gram)
    kept = vectors[:, values > NULL * max(1.0, values[-1] / 100)].T
    if len(kept) in (0, len(values)):
        return block if len(kept) else replace(block, basis=[])
    pivots = linalg.qr(kept, pivoting=True)[2][: len(kept)]
    rows = np.linalg.solve(kept[:, pivots], kept)
    basis = [sum((m.scaled(_simple(x)) for x, m in zip(row, block.basis, strict=True)), ZERO) for row in rows]
    return replace(block, basis=basis)


def _projected(point: np.ndarray, columns: list[Column], height: int, margin: float) -> list[Fraction] | None:
    """The exact solution of the linear equations that is nearest to the rounded point."""
    grid = 2 ** int(np.ceil(np.log2(100 / margin)))
    start = flint.fmpq_mat([[flint.fmpq(round(x * grid), grid)] for x in point])
    matrix = flint.fmpq_mat(height, len(columns))
    for j, column in enumerate(columns):
        for i, entry in column.items():
            matrix[i, j] = as_fmpq(entry)
    residual = flint.fmpq_mat([[int(i == 0)] for i in range(height)]) - matrix * start
    normal = (matrix * matrix.transpose()).tolist()
    reduced, rank = flint.fmpq_mat([[*row, residual[i, 0]] for i, row in enumerate(normal)]).rref()
    multipliers = flint.fmpq_mat(height, 1)
    for row in reduced.tolist()[:rank]:
        pivot = next(j for j, x in enumerate(row) if x)
        if pivot == height:
            return None
        multipliers[pivot, 0] = row[-1]
    return [as_fraction(x) for x in (start + matrix.transpose() * multipliers).entries()]


def _decomposed(basis: list[Poly], gram: list[list[Fraction]]) -> Squares | None:
    """By exact LDLᵀ. None unless the matrix is positive definite."""
    squares = []
    for k, row in enumerate(gram):
        if row[k] <= 0:
            return None
        squares.append(
            (row[k], sum((m.scaled(x / row[k]) for x, m in zip(row[k:], basis[k:], strict=True)), ZERO))
        )
        for i in range(k + 1, len(gram)):
            ratio = row[i] / row[k]
            gram[i] = [x - ratio * y for x, y in zip(gram[i], row, strict=True)]
    return squares
