"""A program in Clarabel's form, scaled so that its numbers are near 1."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import clarabel
import numpy as np
from scipy.sparse import csc_matrix

from l1proofs.solvers.conic.pieces import Point, extent, reach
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

TOLERANCE = 1e-12
MAX_ITERATIONS = 100
FEW_LEVELS = 8
"""A sorted norm with more distinct weights than this is smaller as a sorting network."""


class _Form:
    """Each row reads: a combination of variables plus a constant, in a cone."""

    def __init__(self, size: int) -> None:
        self.columns, self.rows = size, 0
        self.entries: list[tuple[Any, ...]] = []
        self.constants: list[Any] = []
        self.cones: list[Any] = []

    def variables(self, count: int) -> np.ndarray:
        self.columns += count
        return np.arange(self.columns - count, self.columns)

    def cone(self, kind: Any, constants: np.ndarray) -> np.ndarray:
        self.cones.append(kind(len(constants)))
        self.constants.append(constants)
        self.rows += len(constants)
        return np.arange(self.rows - len(constants), self.rows)

    def put(self, rows: np.ndarray, columns: np.ndarray, values: Any) -> None:
        self.entries.append((rows, columns.copy(), np.full(len(rows), values, dtype=float)))


def _sparse(entries: list[tuple[Any, ...]], shape: tuple[int, int], sign: float) -> csc_matrix:
    if not entries:
        return csc_matrix(shape)
    rows, columns, values = map(np.concatenate, zip(*entries, strict=True))
    order, starts = np.lexsort((rows, columns)), np.zeros(shape[1] + 1, dtype=int)
    starts[1:] = np.bincount(columns, minlength=shape[1]).cumsum()
    return csc_matrix((sign * values[order], rows[order], starts), shape=shape)


def _comparisons(count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rounds of Batcher's merge exchange, which sorts any list."""
    top = 1 << (count - 1).bit_length() - 1
    for bit in (top >> k for k in range(top.bit_length())):
        rounds = [(bit, 0), *(((top >> k) - bit, bit) for k in range((top // bit).bit_length() - 1))]
        for distance, wanted in rounds:
            first = np.flatnonzero(np.arange(max(count - distance, 0)) & bit == wanted)
            if len(first):
                yield first, first + distance


def _sorted_sizes(form: _Form, u: np.ndarray) -> np.ndarray:
    """Each comparison keeps the sum of its two inputs and puts at least the larger first (Goemans, 2015)."""
    wires = form.variables(len(u))
    for side in (1, -1):
        form.put(rows := form.cone(clarabel.NonnegativeConeT, np.zeros(len(u))), wires, 1)
        form.put(rows, u, side)
    for first, second in _comparisons(len(u)):
        high, low = form.variables(len(first)), form.variables(len(first))
        sums = form.cone(clarabel.ZeroConeT, np.zeros(len(first)))
        for before, after in ((wires[first], high), (wires[second], low)):
            form.put(sums, before, 1)
            form.put(sums, after, -1)
            form.put(rows := form.cone(clarabel.NonnegativeConeT, np.zeros(len(first))), high, 1)
            form.put(rows, before, -1)
        wires[first], wires[second] = high, low
    return wires


def _epigraph(form: _Form, piece: ConvexPiece, u: np.ndarray, size: float) -> tuple[np.ndarray, np.ndarray]:
    """New variables and their costs, whose least total is the piece. `size` is about that of a squared u."""
    count = len(u)
    if piece.kind == LINEAR:
        return u, np.ones(1)
    if piece.kind == EUCLIDEAN:
        top = form.variables(1)
        form.put(form.cone(clarabel.SecondOrderConeT, np.zeros(count + 1)), np.append(top, u), 1)
        return top, np.ones(1)
    if piece.kind == SQUARE:  # size·top ≥ ‖u‖₂²
        top = form.variables(1)
        rows = form.cone(clarabel.SecondOrderConeT, np.append([size, -size], np.zeros(count)))
        form.put(rows, np.concatenate([top, top, u]), np.append([1, 1], np.full(count, 2)))
        return top, np.array([size])
    # A sorted norm is the best assignment of weights to entries, and these are that problem's dual variables.
    levels, repeats = np.unique(piece.weights if piece.kind != WEIGHTED else 1.0, return_counts=True)
    if len(levels) > FEW_LEVELS:
        return _sorted_sizes(form, u), piece.weights
    own, shared = form.variables(count), form.variables(len(levels) - 1)
    for k, level in enumerate(levels):
        for side in (1, -1) if level else (0,):
            rows = form.cone(clarabel.NonnegativeConeT, np.zeros(count))
            form.put(rows, own, 1)
            form.put(rows, u, side * level / levels[-1])
            if k:
                form.put(rows, np.full(count, shared[k - 1]), 1)
    if piece.kind == WEIGHTED:  # an entry with no weight must still have a bounded variable
        return own, np.maximum(piece.weights, 1e-13 * piece.weights.max())
    return np.append(own, shared), np.append(np.ones(count), repeats[1:]) * levels[-1]


def interior_point(program: Program, tilt: np.ndarray | None = None) -> tuple[Point, bool]:
    """A nearly optimal point and True, or the prices and pulls that show infeasibility and False.

    A `tilt` adds a linear term to the objective, as a share of its scale.
    """
    form, scale, count = _Form(program.size), extent(program), 1 + len(program.limits)
    costs: list[list[tuple[np.ndarray, np.ndarray]]] = [[] for _ in range(count)]
    squares, links = [], []
    for piece in program.pieces:
        own = reach(piece)
        unit, cone = own * scale, clarabel.NonnegativeConeT if piece.kind == AT_LEAST else clarabel.ZeroConeT
        rows, (i, j) = form.cone(cone, piece.offset / unit), np.nonzero(piece.matrix)
        form.put(rows[i], j, piece.matrix[i, j] / own)
        links.append((rows, unit))
        if piece.kind in (EQUAL, AT_LEAST):
            continue
        form.put(rows, u := form.variables(len(rows)), -1)
        weight = piece.coefficient * unit ** (2 if piece.kind == SQUARE else 1)
        if piece.kind == SQUARE and not piece.owner:
            squares.append((u, weight))
            continue
        size = (abs(program.limits[piece.owner - 1]) / weight) ** 0.5 if piece.kind == SQUARE else 1.0
        variables, shares = _epigraph(form, piece, u, size or 1.0)
        costs[piece.owner].append((variables, weight * shares))

    units = np.array([max((shares.max() for _, shares in own), default=0.0) or 1.0 for own in costs])
    if squares:  # between the norms and the squares, so that neither drowns
        largest = max(weight for _, weight in squares)
        units[0] = (units[0] * largest) ** 0.5 if costs[0] else largest
    budgets = form.cone(clarabel.NonnegativeConeT, np.array(program.limits) / units[1:])
    linear = np.zeros(form.columns)
    for owner, own_costs in enumerate(costs):
        for variables, shares in own_costs:
            if owner:
                form.put(np.full(len(variables), budgets[owner - 1]), variables, -shares / units[owner])
            else:
                linear[variables] = shares / units[0]
    if tilt is not None:
        linear[: program.size] = tilt * (linear.max() or 1.0)
    diagonal = [(u, u, np.full(len(u), 2 * weight / units[0])) for u, weight in squares]

    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, MAX_ITERATIONS, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = TOLERANCE
    solution = clarabel.DefaultSolver(
        _sparse(diagonal, (form.columns, form.columns), 1),
        linear,
        _sparse(form.entries, (form.rows, form.columns), -1),
        np.concatenate(form.constants),
        form.cones,
        settings,
    ).solve()
    duals, is_feasible = np.array(solution.z) * units[0], "PrimalInfeasible" not in str(solution.status)
    prices = np.append(float(is_feasible), duals[budgets] / units[1:])
    pulls = [-duals[rows] / unit for rows, unit in links]
    return Point(np.array(solution.x[: program.size]) * scale, prices, pulls), is_feasible
