"""Solving a program, and saying how good the solution is."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from l1proofs.solvers.conic import pieces
from l1proofs.solvers.conic.cones import interior_point
from l1proofs.solvers.conic.pieces import Point
from l1proofs.solvers.conic.polish import Face, polished
from l1proofs.trusted.exact.programs import SQUARE, WEIGHTED, Program

MAX_POLISHED = 1500
"""With more coefficients than this, dense linear algebra on a face would take longer than the solver."""
TILT = 1e-5


@dataclass(frozen=True)
class ConicSolution:
    program: Program
    point: Point
    is_feasible: bool = True
    """If not, the point's prices and pulls show that."""
    faces: list[Face] | None = None
    """Those on which the optimality conditions hold up to rounding, if any were found."""
    has_flat_directions: bool = False

    @property
    def gap(self) -> float:
        """The objective less the dual's. It bounds the distance to the minimum if both residuals are 0."""
        return float(pieces.totals(self.program, self.point.x)[0]) - pieces.dual_value(
            self.program, self.point
        )

    @property
    def primal_residual(self) -> float:
        """The most by which a constraint is broken."""
        program, x = self.program, self.point.x
        broken = [pieces.violation(piece, piece.matrix @ x + piece.offset) for piece in program.pieces]
        return float(max([0.0, *broken, *(pieces.totals(program, x)[1:] - program.limits)]))

    @property
    def dual_residual(self) -> float:
        """The most by which the multipliers miss their conditions, in the units of the objective's gradient."""
        program, (_, prices, pulls) = self.program, self.point
        excesses = [
            pieces.reach(piece) * pieces.excess(piece, z, prices[piece.owner])
            for piece, z in zip(program.pieces, pulls, strict=True)
        ]
        return float(max([np.abs(pieces.imbalance(program, pulls)).max(), *excesses]))


def _as_a_lasso(program: Program) -> Point | None:
    """By the fast solver, if the program is squares plus a weighted ℓ1 norm of x itself."""
    squares = [piece for piece in program.pieces if piece.kind == SQUARE]
    others = [piece for piece in program.pieces if piece.kind != SQUARE]
    if program.limits or not squares or [piece.kind for piece in others] != [WEIGHTED]:
        return None
    (norm,) = others
    diagonal = norm.matrix.diagonal()
    is_diagonal = len(norm.matrix) == program.size == np.count_nonzero(norm.matrix) and diagonal.all()
    if not is_diagonal or norm.offset.any() or not norm.weights.all():
        return None
    from l1proofs.solvers.lasso.fit import lasso

    penalties = norm.coefficient * norm.weights * np.abs(diagonal)
    X = np.concatenate([each.coefficient**0.5 * each.matrix for each in squares]) * (
        penalties.max() / penalties
    )
    y = -np.concatenate([each.coefficient**0.5 * each.offset for each in squares])
    try:
        x = lasso(X, y, penalties.max() / len(X), tol=1e-13).coef * (penalties.max() / penalties)
    except ValueError:  # out of its range
        return None
    pulls = [2 * p.coefficient * (p.matrix @ x + p.offset) * (p is not norm) for p in program.pieces]
    balancing = -pieces.imbalance(program, pulls) / diagonal
    return Point(
        x, np.ones(1), [balancing if p is norm else z for p, z in zip(program.pieces, pulls, strict=True)]
    )


def solve(program: Program, seed: int = 0) -> ConicSolution:
    """If there are many minimisers, an odd seed asks for one at an edge of their set."""
    if not program.pieces:
        prices = np.array([1.0, *(float(limit < 0) for limit in program.limits)])
        return ConicSolution(program, Point(np.zeros(program.size), prices, []), not prices[1:].any(), [])
    with np.errstate(all="ignore"):
        point, is_small = _as_a_lasso(program), program.size <= MAX_POLISHED
        found = polished(program, point) if point and is_small else None
        if point is None or (is_small and found is None):
            point, is_feasible = interior_point(program)
            if not is_feasible:
                return ConicSolution(program, point, is_feasible=False)
            found = polished(program, point) if is_small else None
        if found and found.has_flat_directions and seed % 2:
            tilt = TILT * np.random.default_rng(seed).standard_normal(program.size)
            found = (polished(program, interior_point(program, tilt)[0]) or found)._replace(
                has_flat_directions=True
            )
    return ConicSolution(program, found.point, True, *found[1:]) if found else ConicSolution(program, point)
