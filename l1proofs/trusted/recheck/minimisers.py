"""An estimator's problem as a program on arrays, and its exact value."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from flint import fmpq

from l1proofs.trusted.exact import designs, faces, programs
from l1proofs.trusted.exact.programs import (
    AT_LEAST,
    EQUAL,
    EUCLIDEAN,
    LINEAR,
    SORTED,
    SQUARE,
    WEIGHTED,
    ConvexPiece,
    Program,
    require,
)
from l1proofs.trusted.limits import spend
from l1proofs.trusted.terms.signatures import SCALAR, STATEMENT, TEXT
from l1proofs.trusted.terms.term import Scaled, Term
from l1proofs.trusted.terms.traversal import closed_parts
from l1proofs.trusted.theories.estimators import problem_of
from l1proofs.trusted.theories.norms import DUAL_ORDERS, INFINITY, RANK, DualNormOf, NormOf
from l1proofs.trusted.theories.objectives import NormBound, Summand
from l1proofs.trusted.theories.regressions import Regression, lasso_of, regression_of
from l1proofs.trusted.theories.vectors import Entrywise, Norm1, Norm2

AffineMap = Callable[[Term, Term, Any], tuple[Any, Any]]
"""The A and a for which a term is A·variable + a. A scalar has one row."""


def _block(order: Any, weight: Any, indices: Sequence[int], A: Any, a: Any) -> ConvexPiece:
    rows, offset, count = [A[j] for j in indices], [a[j] for j in indices], len(indices)
    if order == 1 or count == 1:
        return ConvexPiece(WEIGHTED, rows, offset, weight, [1] * count)
    if order == 2:
        return ConvexPiece(EUCLIDEAN, rows, offset, weight)
    return ConvexPiece(SORTED, rows, offset, weight, [1] + [0] * (count - 1))


def _sum_of_blocks(blocks: Any, A: Any, a: Any) -> Iterator[ConvexPiece]:
    if blocks[0][1] == RANK:
        yield ConvexPiece(SORTED, A, a, 1, [weight for weight, _, _ in blocks])
        return
    weights = {j: weight for weight, q, group in blocks if q == 1 or len(group) == 1 for j in group}
    if weights:
        yield _block(1, 1, list(weights), A, a)._replace(weights=list(weights.values()))
    yield from (_block(q, weight, group, A, a) for weight, q, group in blocks if group[0] not in weights)


def _largest_of_blocks(blocks: Any, A: Any, a: Any) -> list[ConvexPiece]:
    """The pieces of which a dual norm is the largest."""
    if blocks[0][1] != RANK:
        return [_block(DUAL_ORDERS[q], 1 / weight, group, A, a) for weight, q, group in blocks]
    spend(len(a) ** 2 / 16)
    sums = enumerate(accumulate(weight for weight, _, _ in blocks), 1)
    return [ConvexPiece(SORTED, A, a, 1 / total, [1] * k + [0] * (len(a) - k)) for k, total in sums]


class _Reader:
    """Factors are kept out of the matrices, which the exact check needs to be rational."""

    def __init__(self, variable: Term, value: Any, affine_map: AffineMap) -> None:
        self.variable, self.value, self.affine_map = variable, value, affine_map
        self.pieces: list[ConvexPiece] = []
        self.limits: list[Any] = []
        self.maxima: list[tuple[Any, int, list[ConvexPiece]]] = []

    def arrays(self, affine: Term) -> tuple[Any, Any]:
        return self.affine_map(affine, self.variable, self.value)

    def read(self, summand: Summand) -> tuple[Any, list[ConvexPiece], bool]:
        """A coefficient, some pieces, and whether it multiplies their largest rather than their sum."""
        value, norm, v = self.value, summand.norm, summand.norm.v
        coefficient = value(summand.coefficient)
        while v.op is Scaled and not v.factor.is_open:
            size, v = value.magnitude(value(v.factor)), v.v
            coefficient = coefficient * size * (size if summand.is_squared else 1)
        if summand.is_squared:
            return coefficient, [ConvexPiece(SQUARE, *self.arrays(v))], False
        if norm.op is Norm1 and v.op is Entrywise:
            weights, v = v.args if v.v.is_open else v.args[::-1]
            sizes = [value.magnitude(weight) for weight in value(weights)]
            return coefficient, [ConvexPiece(WEIGHTED, *self.arrays(v), 1, sizes)], False
        A, a = self.arrays(v)
        if norm.op in (NormOf, DualNormOf):
            blocks = _sum_of_blocks if norm.op is NormOf else _largest_of_blocks
            return coefficient, list(blocks(value(norm.R), A, a)), norm.op is DualNormOf
        order = {Norm1: 1, Norm2: 2}.get(norm.op, INFINITY)
        return coefficient, [_block(order, 1, range(len(a)), A, a)], False

    def add(self, piece: ConvexPiece, factor: Any, owner: int) -> None:
        if not piece.weights or any(map(self.value.sign, map(self.value.array, piece.weights))):
            coefficient = self.value.array(piece.coefficient) * factor
            self.pieces.append(piece._replace(coefficient=coefficient, owner=owner))

    def total(self, summands: Sequence[Summand], limit: Any = None) -> None:
        """The objective, or the budget with a limit."""
        parts = [part for part in map(self.read, summands) if self.value.sign(part[0])]
        if limit is not None and not self.value.sign(limit):  # such a budget may have no price
            for piece in (piece for _, own, _ in parts for piece in own):
                sizes = [self.value.sign(self.value.array(weight)) for weight in piece.weights]
                kept = [j for j in range(len(piece.offset)) if piece.kind != WEIGHTED or sizes[j]]
                if kept and (any(sizes) or not sizes):
                    self.add(_block(1, 1, kept, *piece[1:3])._replace(kind=EQUAL, weights=()), 1, 0)
            return
        if limit is not None and len(parts) == 1:
            ((coefficient, own, is_largest),) = parts
            for group in [[piece] for piece in own] if is_largest else [own]:
                self.limits.append(limit / coefficient)
                for piece in group:
                    self.add(piece, 1, len(self.limits))
            return
        self.limits += [] if limit is None else [limit]
        owner = 0 if limit is None else len(self.limits)
        for coefficient, own, is_largest in parts:
            self.maxima += [(coefficient, owner, own)] if is_largest else []
            for piece in () if is_largest else own:
                self.add(piece, coefficient, owner)

    def program(self) -> Program:
        """Each largest of several pieces becomes one more variable, which bounds them all."""
        length, array = self.value.whole(self.variable.n), self.value.array
        size = length + len(self.maxima)
        pieces = [*self.pieces, *(piece for _, _, own in self.maxima for piece in own)]
        spend(size * sum(1 + len(piece.offset) for piece in pieces) / 8)
        for place, (coefficient, owner, own) in enumerate(self.maxima, length):
            row = [int(j == place) for j in range(size)]
            self.add(ConvexPiece(LINEAR, array([row]), array([0]), 1, [1]), coefficient, owner)
            for piece in own:
                self.limits.append(array(0))
                self.add(piece, 1, len(self.limits))
                self.add(
                    ConvexPiece(LINEAR, array([[-x for x in row]]), array([0]), 1, [1]), 1, len(self.limits)
                )
        for k, piece in enumerate(self.pieces if self.maxima else ()):
            rows = [[*row, *[array(0)] * (size - len(row))] for row in piece.matrix]
            self.pieces[k] = piece._replace(matrix=rows)
        spend(len(self.pieces) * len(self.limits) / 32)  # each budget looks through all the pieces
        return Program(size, self.pieces, self.limits)


def evaluate_parts(estimator: Term, value: Any) -> None:
    """An estimator is undefined where one of its parts is, even a constant of its objective."""
    for part in closed_parts(estimator):
        if part.sort not in (TEXT, STATEMENT):
            value(part)


def program_of(estimator: Term, value: Any, affine_map: AffineMap) -> Program:
    """Its variables are the estimator's entries, and perhaps some more."""
    problem = problem_of(estimator)
    assert problem is not None
    evaluate_parts(estimator, value)
    reader = _Reader(problem.variable, value, affine_map)
    reader.total(problem.summands)
    for each in problem.constraints:
        if isinstance(each, NormBound):
            reader.total(each.summands, value(each.limit))
        else:
            reader.add(
                ConvexPiece(EQUAL if each.is_equality else AT_LEAST, *reader.arrays(each.affine)), 1, 0
            )
    return reader.program()


def exact_map(affine: Term, variable: Term, value: Any) -> tuple[Any, Any]:
    def at(place: int) -> list[Any]:
        other = value.changed({})
        other.known = value.known | {variable: value.array([int(j == place) for j in range(length)])}
        return [other(affine)] if affine.sort == SCALAR else other(affine)

    length = value.whole(variable.n)
    offset, columns = at(-1), map(at, range(length))
    return [[x - a for x in row] for a, *row in zip(offset, *columns, strict=True)], offset


def _lasso(estimator: Term, lasso: Regression, value: Any) -> tuple[list[Any], bool]:
    """The proposal is a solution, or else signs that lead to one, which serve for an enclosed y too."""
    found, (X, y, t) = value.proposal(estimator), lasso.arrays(value)
    if isinstance(found, dict):
        found = designs.corrected(X, y, t, value.array(found["start"]), value.array(found["signs"]))
    b = value.array(found)
    if not value.fits(estimator, b) or (tied := designs.tied_columns(X, y, t, b)) is None:
        raise ValueError("the optimality conditions fail")
    return b, estimator.is_random and designs.are_independent(X, tied)


def _on_a_face(estimator: Term, value: Any) -> tuple[list[Any], bool]:
    """The proposal leads to a minimiser, or else shows that nothing is feasible, so that any vector will do."""
    program, length = program_of(estimator, value, exact_map), value.whole(estimator.n)
    proposal = value.proposal(estimator)
    if "pulls" in proposal:
        programs.require_infeasible(program, value.array(proposal["prices"]), value.array(proposal["pulls"]))
        require(value.fits(estimator, point := value.array(proposal["start"])))
        return point, False
    point, is_unique = faces.minimiser(program, proposal, value)
    return point[:length], is_unique


def minimiser(estimator: Term, value: Any) -> list[Any]:
    evaluate_parts(estimator, value)
    ridge = regression_of(estimator)
    if ridge and ridge.is_ridge and isinstance(shift := value(ridge.l2) / value(ridge.scale), fmpq):
        target = value(ridge.X.T @ ridge.y / ridge.X.n)
        return designs.gram_solution(value(ridge.X), range(len(target)), target, shift)
    lasso, was_chosen = lasso_of(estimator), estimator in value.choices
    point, is_unique = _lasso(estimator, lasso, value) if lasso else _on_a_face(estimator, value)
    if is_unique and not was_chosen:  # this outcome says nothing of the others, even of one with its digest
        value.choices.discard(estimator)
    return point
