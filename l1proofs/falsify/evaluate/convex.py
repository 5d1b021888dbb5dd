"""Convex losses by the solvers: values in floats, and proposals for the exact recheck."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from l1proofs.falsify.evaluate.design import compatibility_ends
from l1proofs.solvers.compiled import interpreted_if_small
from l1proofs.solvers.design.witnesses import compatibility_witness
from l1proofs.solvers.lasso.fit import lasso
from l1proofs.trusted.exact.loss_fits import hinge_weights
from l1proofs.trusted.exact.losses import Numbers, Rows
from l1proofs.trusted.exact.numbers import rational_ends
from l1proofs.trusted.terms.instance import Rule
from l1proofs.trusted.terms.term import Operator, Term
from l1proofs.trusted.theories.convex import MeanCompatibility, PenalisedMinimiser, Sample

MAX_VERTICES = 2000
TOLERANCE = 1e-14
WITNESS_SECONDS = 10.0


class _FloatRows(Rows):
    def mean_loss(self, predictions: Numbers, positive: Numbers) -> Any:
        """Quicker, and with no overflow."""
        z, q = np.asarray(predictions), np.asarray(positive)
        if z.dtype == object:
            return super().mean_loss(predictions, positive)
        up, down = (np.maximum(0, 1 + x) if self.loss == "hinge" else np.logaddexp(0, x) for x in (-z, z))
        return self.L * float(self.shares.dot(q * up + (1 - q) * down))

    def loss_at(self, margin: Any) -> Any:
        if not isinstance(margin, float) or not abs(margin) < 700:
            return super().loss_at(margin)
        return max(0.0, 1 - margin) if self.loss == "hinge" else math.log(1 + math.exp(-margin))

    def largest_on_column(self, weights: Numbers, matrix: Sequence[Numbers]) -> Any:
        row: Any = np.asarray(weights)
        columns: Any = np.asarray(matrix)
        if row.dtype.hasobject or columns.dtype.hasobject:
            return super().largest_on_column(weights, matrix)
        return float(np.abs(self.value.dot(row, columns)).max())


def _problem(fit: Term, value: Any) -> tuple[Rows, Numbers, Any]:
    """The rows, the weights of their two labels, and the penalty for a loss that is not scaled."""
    rows = value(fit.labels.sample)
    return rows, hinge_weights(rows, rows.observed(value(fit.labels))), value(fit.lam) / rows.L


def _float_fit(fit: Term, value: Any) -> Any:
    rows, exact_weights, penalty = _problem(fit, value)
    X, weights, lam = np.array(rows.X, dtype=float), np.array(exact_weights, dtype=float), float(penalty)
    signed, (k, p) = np.vstack([X, -X]), X.shape
    if np.abs(weights @ signed).max() * (1 if rows.loss == "hinge" else 1 / 2) <= lam:
        return np.zeros(p)
    if rows.loss == "hinge" and math.comb(2 * k + p, p) <= MAX_VERTICES:
        return _best_vertex(signed, weights, lam)
    labels = np.repeat([1, -1], k)
    return lasso(np.vstack([X, X]), labels, lam, rows.loss, sample_weight=weights, tol=TOLERANCE).coef


@cache
def _choices(planes: int, p: int) -> Any:
    return np.array(list(combinations(range(planes), p)))


def _best_vertex(signed: Any, weights: Any, lam: float) -> Any:
    """The hinge objective is linear between the planes xᵢ·b = ±1 and bⱼ = 0, so least where p of them meet.

    On a few rows this is many times quicker than a linear programme.
    """
    count, p = signed.shape
    choices = _choices(count + p, p)
    planes = np.vstack([signed, np.eye(p)])
    systems, lengths = planes[choices], np.linalg.norm(planes, axis=1)
    meet = np.abs(np.linalg.det(systems)) > 1e-12 * lengths[choices].prod(axis=1)
    choices = choices[meet]
    vertices = np.linalg.solve(systems[meet], (choices < count)[..., None].astype(float))[..., 0]
    best = np.argmin(np.maximum(0, 1 - vertices @ signed.T) @ weights + lam * np.abs(vertices).sum(axis=1))
    vertices[best, choices[best][choices[best] >= count] - count] = 0
    return vertices[best]


def _proposed_fit(fit: Term, value: Any) -> Any:
    rows, weights, lam = _problem(fit, value)
    if rows.loss != "hinge":
        return value.array([Fraction(entry) for entry in np.nan_to_num(_float_fit(fit, value)).tolist()])
    X = [[rational_ends(entry)[0] for entry in row] for row in rows.X]
    return _simplex([*X, *([-entry for entry in row] for row in X)], weights, rational_ends(lam)[0])


def _simplex(signed: list[list[fmpq]], weights: Numbers, lam: fmpq) -> list[Any]:
    """Minimises weights·ξ + lam·Σ(b⁺ + b⁻) subject to signed·(b⁺ − b⁻) + ξ − s = 1, by Bland's rule.

    Each multiplier is a pair (a, b) that stands for a + b·lam, and so fits an irrational penalty too.
    """
    m, p = len(signed), len(signed[0])
    halves = [*zip(*signed, strict=True), *np.eye(m, dtype=int).tolist()]
    columns = [[sign * entry for entry in column] for sign in (1, -1) for column in halves]
    costs = [[0, 1]] * p + [[weight, 0] for weight in weights] + [[0, 1]] * p + [[0, 0]] * m
    basis, at_lam = list(range(p, p + m)), fmpq_mat([[1], [lam]])
    while True:
        inverse = fmpq_mat([columns[j] for j in basis]).inv()
        levels = (fmpq_mat([[1] * m]) * inverse).entries()
        multipliers = inverse * fmpq_mat([costs[j] for j in basis])
        reduced = ((fmpq_mat(costs) - fmpq_mat(columns) * multipliers) * at_lam).entries()
        entering = next((j for j, cost in enumerate(reduced) if cost < 0), None)
        if entering is None:
            found = dict(zip(basis, levels, strict=True))
            return [[found.get(j, 0) - found.get(p + m + j, 0) for j in range(p)], multipliers.tolist()]
        steps = (fmpq_mat([columns[entering]]) * inverse).entries()
        basis[min((levels[i] / step, basis[i], i) for i, step in enumerate(steps) if step > 0)[2]] = entering


def _float_compatibility(phi: Term, value: Any) -> Any:
    rows, support = value(phi.sample), np.flatnonzero(value(phi.S)).tolist()
    if not support:
        return 1.0
    X = rows.X * np.sqrt(rows.shares * len(rows.X))[:, None]
    lower, upper = compatibility_ends(X, tuple(support), value(phi.L))
    return value.enclosure(lower**0.5, upper**0.5)


def _proposed_witness(phi: Term, value: Any) -> Any:
    rows, support = value(phi.sample), np.flatnonzero(value(phi.S)).tolist()
    with interpreted_if_small(len(rows.X) * len(rows.X[0])):
        return compatibility_witness(rows.X, support, value(phi.L), WITNESS_SECONDS, rows.counts)


RULES: dict[Operator, Rule] = {
    Sample: _FloatRows,
    PenalisedMinimiser: _float_fit,
    MeanCompatibility: _float_compatibility,
}
PROPOSALS: dict[Operator, Rule] = {PenalisedMinimiser: _proposed_fit, MeanCompatibility: _proposed_witness}
