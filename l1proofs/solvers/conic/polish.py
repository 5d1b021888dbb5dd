"""From a nearly optimal point to an optimal one, with exact zeros and ties.

A proximal step on each piece names a face. Newton's method solves the optimality conditions on it, and if the
result breaks an inequality, it names the next face.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from l1proofs.solvers.conic.pieces import Point, cost, excess, extent, imbalance, reach, totals, violation
from l1proofs.trusted.exact.programs import (
    AT_LEAST,
    EQUAL,
    EUCLIDEAN,
    LINEAR,
    SORTED,
    SQUARE,
    ConvexPiece,
    Program,
)

STEPS = (1e-4, 1e-8, 1.0, 1e-12)
"""The proximal steps that are tried, in the problem's own units."""
FACES, NEWTON_STEPS = 4, 12
PRIMAL, DUAL, ROUNDING, SINGULAR = 1e-12, 1e-10, 2e-14, 1e-12


class Face(NamedTuple):
    """The ties u[first] = sides·u[second]. An entry's rank ±k gives it ± the k-th weight as its slope."""

    first: np.ndarray
    second: np.ndarray
    sides: np.ndarray
    ranks: np.ndarray


class Polished(NamedTuple):
    point: Point
    faces: list[Face]
    has_flat_directions: bool


def is_curved(piece: ConvexPiece, face: Face) -> bool:
    return piece.kind == SQUARE or (piece.kind == EUCLIDEAN and not len(face.first))


def gradient(piece: ConvexPiece, face: Face, u: np.ndarray) -> np.ndarray:
    if is_curved(piece, face):
        return piece.coefficient * (2 * u if piece.kind == SQUARE else u / (float(u @ u) ** 0.5 or 1.0))
    if not len(piece.weights):
        return np.zeros(len(u))
    return piece.coefficient * piece.weights[np.abs(face.ranks) - 1] * np.sign(face.ranks)


def _sorted_face(v: np.ndarray, thresholds: np.ndarray) -> Face:
    """Pools adjacent violators."""
    order, signs = np.argsort(-np.abs(v), kind="stable"), np.where(v < 0, -1, 1)
    blocks: list[tuple[float, int]] = []
    for total in (np.abs(v)[order] - thresholds).tolist():
        count = 1
        while blocks and blocks[-1][0] * count < total * blocks[-1][1]:
            total, count = total + blocks[-1][0], count + blocks.pop()[1]
        blocks.append((total, count))
    sums, counts = map(np.array, zip(*blocks, strict=True))
    leaders, is_kept = order[np.repeat(counts.cumsum() - counts, counts)], np.repeat(sums >= 0, counts)
    ranks, is_tied = np.zeros(len(v), dtype=int), (leaders != order) | ~is_kept
    ranks[order] = np.arange(1, len(v) + 1) * is_kept
    sides = signs[order] * signs[leaders] * is_kept
    return Face(order[is_tied], leaders[is_tied], sides[is_tied], ranks * signs)


def _face(piece: ConvexPiece, v: np.ndarray, threshold: float) -> Face:
    ranks = np.zeros(len(v), dtype=int)
    if piece.kind == LINEAR:
        return Face(ranks[:0], ranks[:0], ranks[:0], ranks + 1)
    if piece.kind == SORTED:
        return _sorted_face(v, threshold * piece.weights)
    if piece.kind in (SQUARE, EQUAL, EUCLIDEAN):
        is_zero = np.full(len(v), piece.kind == EQUAL or (piece.kind == EUCLIDEAN and v @ v <= threshold**2))
    elif piece.kind == AT_LEAST:
        is_zero = v < 0
    else:
        is_zero = np.abs(v) < threshold * piece.weights
        ranks = np.arange(1, len(v) + 1) * np.where(v < 0, -1, 1) * ~is_zero
    zeros = np.flatnonzero(is_zero)
    return Face(zeros, zeros, np.zeros(len(zeros), dtype=int), ranks)


class _Polisher:
    def __init__(self, program: Program, start: Point) -> None:
        self.program, self.pieces = program, program.pieces
        self.limits, self.reaches = np.array([np.inf, *program.limits]), list(map(reach, program.pieces))
        self.extent = extent(program)
        self.slopes = np.zeros(len(self.limits))
        """About how fast the objective and each budget change with x."""
        for piece, own, u in zip(self.pieces, self.reaches, self._images(start.x), strict=True):
            if piece.kind not in (EQUAL, AT_LEAST):
                steepest = 2 * np.abs(u).max() if piece.kind == SQUARE else max(piece.weights, default=1.0)
                self.slopes[piece.owner] += piece.coefficient * own * steepest
        self.slopes[self.slopes == 0] = 1.0

    def _images(self, x: np.ndarray) -> list[np.ndarray]:
        return [piece.matrix @ x + piece.offset for piece in self.pieces]

    def faces(self, point: Point, share: float) -> tuple[list[Face], np.ndarray]:
        """Also which budgets are spent."""
        step, faces = share * self.extent / self.slopes[0], []
        is_active = step * self.slopes**2 * point.prices > self.limits - totals(self.program, point.x)
        is_active[0] = True
        for piece, own, u, z in zip(
            self.pieces, self.reaches, self._images(point.x), point.pulls, strict=True
        ):
            threshold = step * own**2 * piece.coefficient * max(point.prices[piece.owner], 0.0)
            faces.append(_face(piece, u + step * own**2 * z, threshold))
        return faces, is_active

    def solved(self, point: Point, faces: list[Face], is_active: np.ndarray) -> Polished:
        x, prices, size = point.x, point.prices * is_active, self.program.size
        live = [(p, face) for p, face in zip(self.pieces, faces, strict=True) if is_active[p.owner]]
        curved = sorted({p.owner for p, face in live if p.owner and is_curved(p, face)})
        linear = [owner for owner in np.flatnonzero(is_active)[1:] if owner not in curved]
        rows = [p.matrix[f.first] - f.sides[:, None] * p.matrix[f.second] for p, f in live]
        constants = [p.offset[f.first] - f.sides * p.offset[f.second] for p, f in live]
        for owner in linear:
            linears = [(p, gradient(p, f, p.offset)) for p, f in live if p.owner == owner]
            rows.append(sum((slope @ p.matrix for p, slope in linears), np.zeros((1, size))))
            constants.append([sum(slope @ p.offset for p, slope in linears) - self.limits[owner]])
        E, e = np.concatenate([np.zeros((0, size)), *rows]), np.concatenate([[], *constants])
        inverse, moves = _inverse_and_null_space(E)
        x = x - inverse @ (E @ x + e)
        x, rank = self._stationary(x, prices, live, moves, curved)
        x = x - inverse @ (E @ x + e)
        pinning = np.flatnonzero(np.count_nonzero(E, axis=1) == 1)
        pinned = np.abs(E[pinning]).argmax(axis=1)
        x[pinned] = -e[pinning] / E[pinning, pinned]
        x[np.abs(x) <= ROUNDING * np.abs(x).max()] = 0.0

        slopes = [gradient(p, f, u) for p, f, u in zip(self.pieces, faces, self._images(x), strict=True)]
        multipliers = [
            (z - prices[p.owner] * slope)[f.first] if is_active[p.owner] else z[:0]
            for p, f, z, slope in zip(self.pieces, faces, point.pulls, slopes, strict=True)
        ]

        def pulls() -> list[np.ndarray]:
            found = [prices[p.owner] * slope for p, slope in zip(self.pieces, slopes, strict=True)]
            for z, face, own in zip(found, faces, multipliers, strict=True):
                if len(own):
                    z[face.first] += own
                    np.subtract.at(z, face.second, face.sides * own)
            return found

        changes = -imbalance(self.program, pulls()) @ inverse
        for own in multipliers:
            own += changes[: len(own)]
            changes = changes[len(own) :]
        prices[linear] += changes
        return Polished(Point(x + 0.0, prices, pulls()), faces, rank < moves.shape[1] + len(curved))

    def _stationary(
        self,
        x: np.ndarray,
        prices: np.ndarray,
        live: list[tuple[ConvexPiece, Face]],
        moves: np.ndarray,
        curved: list[int],
    ) -> tuple[np.ndarray, int]:
        """Also sets the prices of the curved budgets, and gives the rank of the equations."""
        count, rank = moves.shape[1], 0
        if not count or not any(is_curved(*each) for each in live):
            return x, rank
        is_linear = not curved and all(p.kind == SQUARE for p, face in live if is_curved(p, face))
        reduced = [(p, face, p.matrix @ moves) for p, face in live if not p.owner or p.owner in curved]
        for _ in range(2 if is_linear else NEWTON_STEPS):
            hessian, slopes, scale = np.zeros((count, count)), np.zeros((len(prices), count)), 0.0
            for piece, face, B in reduced:
                u = piece.matrix @ x + piece.offset
                slopes[piece.owner] += gradient(piece, face, u) @ B
                if is_curved(piece, face):
                    length, weight = float(u @ u) ** 0.5 or 1.0, abs(prices[piece.owner]) * piece.coefficient
                    weight *= 2 if piece.kind == SQUARE else 1 / length
                    along = u @ B / length * (piece.kind != SQUARE)
                    hessian += weight * (B.T @ B - np.outer(along, along))
                    scale += weight * reach(piece) ** 2
            scale, units = scale or 1.0, self.slopes[curved]
            matrix = np.zeros((count + len(curved),) * 2)
            matrix[:count, :count], matrix[count:, :count] = hessian / scale, slopes[curved] / units[:, None]
            matrix[:count, count:] = matrix[count:, :count].T
            misses = (totals(self.program, x) - self.limits)[curved] / units if curved else []
            sizes, axes = np.linalg.eigh(matrix)
            is_kept = np.abs(sizes) > SINGULAR * max(1.0, np.abs(sizes).max())
            axes, rank = axes[:, is_kept], int(is_kept.sum())
            change = axes @ (np.append(prices @ slopes / scale, misses) @ axes / sizes[is_kept])
            x = x - moves @ change[:count]
            prices[curved] -= change[count:] * scale / units
            if np.abs(change).max() <= ROUNDING * np.abs(x).max():
                break
        return x, rank

    def is_optimal(self, found: Polished) -> bool:
        (x, prices, pulls), largest = found.point, float(np.abs(found.point.x).max())
        force, noise, rooms = 0.0, 0.0, np.zeros(len(prices))
        for piece, face, own, u, z in zip(
            self.pieces, found.faces, self.reaches, self._images(x), pulls, strict=True
        ):
            size, price = own * largest + float(np.abs(piece.offset).max()), prices[piece.owner]
            slope, tolerance = gradient(piece, face, u), PRIMAL * size * len(u)
            steepest = piece.coefficient * max(piece.weights, default=1.0)
            rooms[piece.owner] += tolerance * (np.abs(slope).max() if piece.kind == SQUARE else steepest)
            force = max(force, own * float(np.abs(z).max()))
            if is_curved(piece, face):
                bend = 2.0 if piece.kind == SQUARE else 1 / (float(u @ u) ** 0.5 or 1.0)
                noise += ROUNDING * size * len(u) * own * abs(price) * piece.coefficient * bend
                if piece.kind == EUCLIDEAN and price and bend * tolerance > 1:
                    return False
            elif violation(piece, u) > tolerance or (
                price and cost(piece, u) - slope @ u > tolerance * steepest
            ):
                return False
        tolerance, left = DUAL * force + noise, self.limits[1:] - totals(self.program, x)[1:]
        return bool(
            np.abs(imbalance(self.program, pulls)).max() <= tolerance
            and (prices * self.slopes >= -tolerance).all()
            and (np.where(prices[1:], np.abs(left), -left) <= rooms[1:]).all()
            and all(
                own * excess(piece, z, prices[piece.owner]) <= tolerance
                for piece, own, z in zip(self.pieces, self.reaches, pulls, strict=True)
            )
        )


def _inverse_and_null_space(E: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if not len(E):
        return E.T, np.eye(E.shape[1])
    sizes = np.abs(E).max(axis=1)
    sizes[sizes <= ROUNDING * sizes.max()] = np.inf
    left, values, right = np.linalg.svd(E / sizes[:, None], full_matrices=len(E) < E.shape[1])
    rank = int((values > SINGULAR * values[0]).sum())
    return (right[:rank].T / values[:rank]) @ (left[:, :rank].T / sizes), right[rank:].T


def polished(program: Program, start: Point) -> Polished | None:
    """None if no face was found on which the optimality conditions hold up to rounding."""
    if not all(np.isfinite(each).all() for each in (start.x, start.prices, *start.pulls)):
        return None
    polisher = _Polisher(program, start)
    for share in STEPS:
        point = start
        for _ in range(FACES):
            try:
                found = polisher.solved(point, *polisher.faces(point, share))
            except np.linalg.LinAlgError:
                break
            if polisher.is_optimal(found):
                prices = found.point.prices  # one that is only rounding would make its budget bind exactly
                prices[1:] *= (prices * polisher.slopes)[1:] > ROUNDING * polisher.slopes[0]
                return found
            point = found.point
    return None
