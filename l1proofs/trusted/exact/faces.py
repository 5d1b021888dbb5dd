"""The exact minimiser of a program, from a proposed point, prices and face.

On a face some entries of each u are tied to 0 or to each other, and each piece is linear or smooth. The
optimality conditions are then equations. They are solved in rationals if they are linear, and else enclosed.
The inequalities that remain are checked, so that nothing in the proposal is believed.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, arb_mat, ctx, fmpq

from l1proofs.trusted.exact import krawczyk, matrices, numbers, programs
from l1proofs.trusted.exact.designs import rational
from l1proofs.trusted.exact.krawczyk import column
from l1proofs.trusted.exact.numbers import ONE, ZERO, ball, dot, possible_signs, sign, total
from l1proofs.trusted.exact.programs import EUCLIDEAN, SQUARE, ConvexPiece, Program, image, require


class _Face(NamedTuple):
    piece: ConvexPiece
    ties: matrices.Rows
    """Combinations of the entries of u that are 0."""
    multipliers: list[Any]
    slope: list[Any] | None
    """The piece is ⟨slope, u⟩ times its coefficient. None if it is curved."""


def _face(piece: ConvexPiece, proposed: dict[str, Any], value: Any) -> _Face:
    """A tie (i, j, s) says uᵢ = s·uⱼ. An entry's rank ±k gives it ± the k-th weight as its slope."""
    length = len(piece.offset)
    matrices.pay(len(proposed["ties"]) * length, 1)
    ties = [[fmpq(k == i) - s * (k == j) for k in range(length)] for i, j, s in proposed["ties"]]
    multipliers, ranks = value.array(proposed["multipliers"]), proposed["ranks"]
    require(len(multipliers) == len(ties) and len(ranks) == length)
    if piece.kind == SQUARE or (piece.kind == EUCLIDEAN and not ties):
        return _Face(piece, [], [], None)
    slope = [piece.weights[abs(rank) - 1] * sign(rank) if rank else ZERO for rank in ranks]
    return _Face(piece, rational(ties), multipliers, slope)


def _combined(factors: Sequence[Any], rows: Sequence[Sequence[Any]], length: int) -> list[Any]:
    used = [(factor, row) for factor, row in zip(factors, rows, strict=True) if factor != 0]
    return [total(factor * row[j] for factor, row in used) for j in range(length)]


def _plus(first: Sequence[Any], second: Sequence[Any]) -> list[Any]:
    return [numbers.paid(x + y) for x, y in zip(first, second, strict=True)]


def _equation(factors: Sequence[Any], piece: ConvexPiece, size: int) -> list[Any]:
    """A combination of the entries of u, as a row and then a constant."""
    return [*_combined(factors, piece.matrix, size), dot(factors, piece.offset)]


def _linear_budget(own: list[_Face], limit: Any, size: int) -> list[Any] | None:
    """The equation that a budget is spent, if its row is rational."""
    equation = [*[ZERO] * size, -limit]
    for face in own:
        if face.slope is None:
            return None
        equation = _plus(
            equation, _equation([face.piece.coefficient * s for s in face.slope], face.piece, size)
        )
    return equation if all(isinstance(entry, fmpq) for entry in equation[:-1]) else None


def _boxed(number: Any) -> Any:
    return numbers.enclosure(*numbers.rational_ends(number))


def _gradient(face: _Face, x: Sequence[Any]) -> list[Any]:
    """In u, and without the coefficient."""
    if face.slope is not None:
        return face.slope
    u = image(face.piece, x)
    if face.piece.kind == SQUARE:
        return [2 * entry for entry in u]
    is_plain = all(isinstance(entry, fmpq) for entry in u)
    u = u if is_plain else list(map(_boxed, u))  # or else the formulas would grow long
    scale = numbers.power(dot(u, u), Fraction(-1, 2))
    return [entry * scale for entry in u] if is_plain else [_boxed(entry * _boxed(scale)) for entry in u]


def _linear_step(faces: list[_Face], x: list[Any], moves: list[list[fmpq]]) -> list[Any]:
    """The objective is a rational quadratic along the moves, and no budget changes along them."""
    hessian, slopes = [[ZERO] * len(moves) for _ in moves], [ZERO] * len(moves)
    for face in (face for face in faces if not face.piece.owner):
        images = matrices.product(moves, face.piece.matrix)
        c, gradient = face.piece.coefficient, _gradient(face, x)
        slopes = _plus(slopes, [c * dot(each, gradient) for each in images])
        if face.slope is None:
            rows = zip(hessian, matrices.product(images, images), strict=True)
            hessian = [_plus(row, [2 * c * entry for entry in own]) for row, own in rows]
    return [-dot(row, slopes) for row in matrices.inverse(hessian)]


def _enclosed_step(
    faces: list[_Face], x: list[Any], moves: list[list[fmpq]], prices: list[Any], limits: dict[int, Any]
) -> list[Any]:
    """A step along each move, then a price for each of the curved budgets, whose limits are given."""
    size, places = len(moves) + len(limits), {owner: len(moves) + k for k, owner in enumerate(limits)}
    matrices.pay((krawczyk.NEWTON_STEPS + 2) * size * sum(size + len(f.piece.offset) for f in faces), size)
    moves = moves + [[ZERO] * len(x)] * len(limits)

    def system(point: arb_mat) -> tuple[arb_mat, arb_mat]:
        values = column([0] * (size - len(limits)) + [-ball(limit) for limit in limits.values()])
        jacobian = arb_mat(size, size)
        for face, B, start in reduced:
            u, c, owner = start + B * point, ball(face.piece.coefficient), face.piece.owner
            square, across = (u.transpose() * u)[0, 0], B.transpose()
            if face.slope is not None:
                slope = column([ball(entry) for entry in face.slope])
                cost, gradient, hessian = (slope.transpose() * u)[0, 0], across * slope, arb_mat(size, size)
            elif face.piece.kind == SQUARE:
                cost, gradient, hessian = square, across * u * 2, across * B * 2
            else:
                cost = square.sqrt()
                gradient = across * u * (1 / cost)
                hessian = (across * B - gradient * gradient.transpose()) * (1 / cost)
            price = point[places[owner], 0] if owner else arb(1)
            values, jacobian = values + gradient * (c * price), jacobian + hessian * (c * price)
            if owner:
                unit = column([c * int(k == places[owner]) for k in range(size)])
                values += unit * cost
                jacobian += unit * gradient.transpose() + gradient * unit.transpose()
        return values, jacobian

    with ctx.workprec(numbers.PRECISIONS[0]):
        reduced = [
            (f, arb_mat(matrices.product(f.piece.matrix, moves)), column(list(map(ball, image(f.piece, x)))))
            for f in faces
            if not f.piece.owner or f.piece.owner in limits
        ]
        guess = [0] * (size - len(limits)) + [ball(prices[owner]) for owner in limits]
        found = krawczyk.zero_near(system, column(guess))
        return [numbers.enclosure(*numbers.ends_of_ball(each)) for each in found]


def minimiser(program: Program, proposal: dict[str, Any], value: Any) -> tuple[list[Any], bool]:
    """A minimiser, and whether it is plain that there is no other. Raises ValueError if the check fails."""
    size, x, prices = program.size, value.array(proposal["start"]), [ONE, *value.array(proposal["prices"])]
    require(len(x) == size and len(prices) == 1 + len(program.limits))
    active = [owner for owner, price in enumerate(prices) if sign(price)]
    pairs = zip(program.pieces, proposal["faces"], strict=True)
    faces = [_face(piece, proposed, value) for piece, proposed in pairs if piece.owner in active]
    rational([row for face in faces for row in face.piece.matrix])

    equations = [_equation(tie, face.piece, size) for face in faces for tie in face.ties]
    linear, curved = {}, {}
    for owner in active[1:]:
        limit = program.limits[owner - 1]
        if equation := _linear_budget([face for face in faces if face.piece.owner == owner], limit, size):
            linear[owner] = equation
        else:
            curved[owner] = limit
    equations += linear.values()
    rows = [equation[:-1] for equation in equations]
    inverse = matrices.pseudo_inverse(rows) if rows else [[]] * size
    misses = [dot(equation, [*x, ONE]) for equation in equations]
    x = _plus(x, [-dot(row, misses) for row in inverse])
    require(not any(sign(dot(equation, [*x, ONE])) for equation in equations))

    # The face's directions are spanned by those along which nothing bends, and by the moves.
    bent = [row for f in faces if f.slope is None or f.piece.owner in curved for row in f.piece.matrix]
    flat = matrices.null_space(rows + bent, size)
    moves = matrices.null_space(rows + flat, size)
    bending = [face.piece for face in faces if face.slope is None]
    if not curved and all(each.kind == SQUARE and isinstance(each.coefficient, fmpq) for each in bending):
        found = _linear_step(faces, x, moves) if moves else []
    else:
        found = _enclosed_step(faces, x, moves, prices, curved) if moves or curved else []
    x = _plus(x, _combined(found[: len(moves)], moves, size))
    for owner, price in zip(curved, found[len(moves) :], strict=True):
        prices[owner] = price

    def pull(face: _Face, gradient: list[Any]) -> list[Any]:
        scale = prices[face.piece.owner] * face.piece.coefficient
        return _plus([scale * g for g in gradient], _combined(face.multipliers, face.ties, len(gradient)))

    # What is left of ΣAᵀz is orthogonal to the face, so a change of the equations' multipliers removes it.
    gradients = [_gradient(face, x) for face in faces]
    left = programs.pulled(Program(size, [face.piece for face in faces]), list(map(pull, faces, gradients)))
    require(not any(sign(dot(direction, left)) for direction in flat))
    changes = iter([-entry for entry in _combined(left, inverse, len(rows))])
    faces = [face._replace(multipliers=[each + next(changes) for each in face.multipliers]) for face in faces]
    for owner in linear:
        prices[owner] += next(changes)

    require(all(map(programs.is_nonnegative, prices)))
    held: list[Any] = []
    for face, gradient in zip(faces, gradients, strict=True):
        piece, price = face.piece, prices[face.piece.owner]
        if face.slope is not None:
            u = image(piece, x)
            require(not sign(programs.cost(piece, u) - dot(face.slope, u)))
            held += programs.held_rows(piece, pull(face, gradient), price)
        elif piece.kind == SQUARE and sign(price):
            held += piece.matrix
    for owner, limit in enumerate(program.limits, 1):
        require(owner in active or programs.is_nonnegative(limit - programs.spent(program, owner, x)))
    # Every minimiser has these prices and pulls. If that keeps it on the face, it solves the same equations.
    ties = rows[: len(rows) - len(linear)]
    stays = len(matrices.null_space(held, size)) == len(matrices.null_space(held + ties, size))
    return x, stays and not flat and all(possible_signs(prices[owner]) == {1} for owner in active)
