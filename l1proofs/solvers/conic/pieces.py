"""The pieces of a program in floats, and how far a point with its prices and pulls is from optimal."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from l1proofs.trusted.exact.programs import (
    AT_LEAST,
    EQUAL,
    EUCLIDEAN,
    LINEAR,
    SQUARE,
    WEIGHTED,
    ConvexPiece,
    Program,
)


class Point(NamedTuple):
    x: np.ndarray
    prices: np.ndarray
    """The objective's, and then one for each budget."""
    pulls: list[np.ndarray]


def reach(piece: ConvexPiece) -> float:
    """About how far u moves when x moves by 1."""
    return float(np.abs(piece.matrix).max()) or 1.0


def extent(program: Program) -> float:
    """About how large the data could make x."""
    return max((float(np.abs(p.offset).max()) / reach(p) for p in program.pieces), default=0.0) or 1.0


def cost(piece: ConvexPiece, u: np.ndarray) -> float:
    """With the coefficient. A linear constraint costs nothing."""
    if piece.kind in (EQUAL, AT_LEAST):
        return 0.0
    if piece.kind in (SQUARE, EUCLIDEAN):
        return piece.coefficient * float(u @ u) ** (1 if piece.kind == SQUARE else 0.5)
    sizes = u if piece.kind == LINEAR else np.abs(u)
    return piece.coefficient * float(
        piece.weights @ (sizes if piece.kind == WEIGHTED else np.sort(sizes)[::-1])
    )


def violation(piece: ConvexPiece, u: np.ndarray) -> float:
    if piece.kind not in (EQUAL, AT_LEAST):
        return 0.0
    return float(np.abs(u).max() if piece.kind == EQUAL else max(-u.min(), 0.0))


def excess(piece: ConvexPiece, z: np.ndarray, price: float) -> float:
    """By how much a pull is stronger than the piece can give."""
    bound = price * piece.coefficient
    if piece.kind in (SQUARE, EQUAL):
        return 0.0
    if piece.kind == LINEAR:
        return abs(float(z[0]) - bound)
    if piece.kind == AT_LEAST:
        return max(float(z.max()), 0.0)
    if piece.kind == EUCLIDEAN:
        return max(float(z @ z) ** 0.5 - bound, 0.0)
    if piece.kind == WEIGHTED:
        return max(float((np.abs(z) - bound * piece.weights).max()), 0.0)
    return max(float(np.cumsum(np.sort(np.abs(z))[::-1] - bound * piece.weights).max()), 0.0)


def totals(program: Program, x: np.ndarray) -> np.ndarray:
    """The objective, and then what each budget spends."""
    found = np.zeros(1 + len(program.limits))
    for piece in program.pieces:
        found[piece.owner] += cost(piece, piece.matrix @ x + piece.offset)
    return found


def imbalance(program: Program, pulls: list[np.ndarray]) -> np.ndarray:
    return sum((z @ p.matrix for p, z in zip(program.pieces, pulls, strict=True)), np.zeros(program.size))


def dual_value(program: Program, point: Point) -> float:
    """A lower bound on the objective, if the pulls balance and none is in excess."""
    found = -float(point.prices[1:] @ np.array(program.limits))
    for piece, z in zip(program.pieces, point.pulls, strict=True):
        found += float(z @ piece.offset)
        if piece.kind == SQUARE and (price := point.prices[piece.owner]) > 0:
            found -= float(z @ z) / (4 * price * piece.coefficient)
    return found
