"""Convex programs on arrays: minimise a sum of pieces, while other such sums stay within their limits.

A piece is a convex function of u = Ax + a. A feasible x is a minimiser if each budget has a price ≥ 0, which
is 0 unless the budget is spent, and each piece has a pull z, a subgradient at u of the piece times its price,
such that ΣAᵀz = 0. The objective's price is 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cmp_to_key
from itertools import accumulate, combinations
from typing import Any, NamedTuple

from l1proofs.trusted.exact import numbers
from l1proofs.trusted.exact.numbers import ZERO, dot, possible_signs, sign, total
from l1proofs.trusted.limits import spend

SQUARE, EUCLIDEAN, WEIGHTED, SORTED = "square", "euclidean", "weighted", "sorted"
"""‖u‖₂², ‖u‖₂, Σwⱼ|uⱼ|, and Σwⱼ|u|₍ⱼ₎ with both falling. No weight is negative."""
LINEAR = "linear"
"""u itself, which has one entry and the weight 1."""
EQUAL, AT_LEAST = "= 0", "≥ 0"
"""Linear constraints, as pieces of the objective that are 0 where they hold and infinite elsewhere."""


class ConvexPiece(NamedTuple):
    kind: str
    matrix: Any
    offset: Any
    coefficient: Any = 1
    """It is positive."""
    weights: Any = ()
    owner: int = 0
    """0 for the objective, and i for the budget with `limits[i - 1]`."""


class Program(NamedTuple):
    size: int
    pieces: Sequence[ConvexPiece]
    limits: Sequence[Any] = ()


def require(holds: Any) -> None:
    if not holds:
        raise ValueError("the optimality conditions fail")


def is_nonnegative(number: Any) -> bool:
    return -1 not in possible_signs(number)


def image(piece: ConvexPiece, x: Sequence[Any]) -> list[Any]:
    return [dot(row, x) + shift for row, shift in zip(piece.matrix, piece.offset, strict=True)]


def pulled(program: Program, pulls: Sequence[Sequence[Any]]) -> list[Any]:
    """ΣAᵀz."""
    rows, entries = [row for each in program.pieces for row in each.matrix], [x for z in pulls for x in z]
    return [dot((row[j] for row in rows), entries) for j in range(program.size)]


def _sizes(u: Sequence[Any]) -> list[Any]:
    return [x if is_nonnegative(x) else -x if is_nonnegative(-x) else numbers.magnitude(x) for x in u]


def cost(piece: ConvexPiece, u: Sequence[Any]) -> Any:
    """The piece without its coefficient. Raises ValueError if it is infinite."""
    if piece.kind in (SQUARE, EUCLIDEAN):
        return dot(u, u) if piece.kind == SQUARE else numbers.power(dot(u, u), Fraction(1, 2))
    if piece.kind in (EQUAL, AT_LEAST):
        require(all(is_nonnegative(x) and (piece.kind == AT_LEAST or not sign(x)) for x in u))
        return ZERO
    if piece.kind == LINEAR:
        return u[0]
    sizes = _sizes(u)
    if piece.kind == SORTED:  # the order is a guess, which must be right only where the weights differ
        sizes.sort(key=numbers.rounded, reverse=True)
        spend(len(sizes) ** 2 / 32)
        pairs = combinations(zip(piece.weights, sizes, strict=True), 2)
        require(all(w == later or is_nonnegative(numbers.paid(x - y)) for (w, x), (later, y) in pairs))
    return dot(piece.weights, sizes)


def held_rows(piece: ConvexPiece, z: Sequence[Any], price: Any) -> list[Any]:
    """Requires that ⟨z, u⟩ ≤ price·piece for all u. Gives rows that are constant among the x with equality."""
    A, bound = piece.matrix, price * piece.coefficient
    if piece.kind == EQUAL:
        return list(A)
    if piece.kind == LINEAR:
        require(not sign(z[0] - bound))
        return []
    if piece.kind == EUCLIDEAN:
        rooms = [bound * bound - dot(z, z)] * len(A)
    elif piece.kind == AT_LEAST:
        rooms = [-x for x in z]
    elif piece.kind == WEIGHTED:
        rooms = [bound * weight - size for weight, size in zip(piece.weights, _sizes(z), strict=True)]
    else:
        sizes = _sizes(z)
        falling: Any = cmp_to_key(lambda x, y: sign(numbers.paid(y - x)))  # type: ignore[operator]
        order = sorted(range(len(z)), key=lambda j: falling(sizes[j]))
        rooms = list(accumulate(bound * w - sizes[j] for w, j in zip(piece.weights, order, strict=True)))
        # Where the k largest pulls leave room, the k-th largest entry of u is as large as the next, or 0.
        signed = [[x * (sign(z[j]) or 1) for x in A[j]] for j in order] + [[ZERO] * len(A[0])]
        A = [[x - y for x, y in zip(*signed[k : k + 2], strict=True)] for k in range(len(A))]
    require(all(map(is_nonnegative, rooms)))
    return [row for row, room in zip(A, rooms, strict=True) if possible_signs(room) == {1}]


def require_infeasible(program: Program, prices: Sequence[Any], pulls: Sequence[Sequence[Any]]) -> None:
    """Farkas' certificate: the priced budgets, less their limits, are positive wherever the linear constraints hold."""
    require(all(map(is_nonnegative, prices)))
    excess = -dot(prices, program.limits)
    for piece, z in zip(program.pieces, pulls, strict=True):
        price = [ZERO, *prices][piece.owner]
        excess += dot(z, piece.offset)
        if piece.kind != SQUARE:
            held_rows(piece, z, price)
        elif any(map(sign, z)):
            excess -= dot(z, z) / (4 * price * piece.coefficient)
    require(not any(map(sign, pulled(program, pulls))) and sign(excess) > 0)


def spent(program: Program, owner: int, x: Sequence[Any]) -> Any:
    return total(p.coefficient * cost(p, image(p, x)) for p in program.pieces if p.owner == owner)
