"""Coordinate descent and the path, in floats. They have no exact value, so a claim can be tested but not refuted."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np

from l1proofs.falsify.evaluate.design import fixed, gram
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.terms.instance import Rule
from l1proofs.trusted.terms.term import Operator, Term
from l1proofs.trusted.theories.lasso import CoordinateDescent, OnPath

MAX_SWEEPS = 5000
MAX_PATH_SUPPORT = 10
SETTLED = 1e-15


def _coordinate_descent(term: Term, value: Any) -> np.ndarray:
    from l1proofs.solvers.lasso.coordinate import coordinate_update

    matrix, correlations = gram(term.X, value), fixed(term.y, value) @ value(term.X) / value(term.X.n)
    coef, threshold = fixed(term.start, value).copy(), fixed(term.lam, value) / 2
    for sweep in range(int(fixed(term.sweeps, value))):
        if sweep == MAX_SWEEPS:
            raise Undecided(f"{term} still moves after {MAX_SWEEPS} sweeps")
        before = coef.copy()
        for j, row in enumerate(matrix):
            coef[j] = 0.0
            coef[j] = coordinate_update(correlations[j] - row @ coef, threshold, row[j])
        if np.abs(coef - before).max() <= SETTLED * np.abs(coef).max():
            break
    return coef


def _on_path(term: Term, value: Any) -> Any:
    """With signs τ on S and t = λ/2, each optimality condition reads offset + t·slope ≥ 0."""
    S, y = fixed(term.S, value), value(term.y)
    if S.sum() > MAX_PATH_SUPPORT:
        raise Undecided(f"{term.S} has over {MAX_PATH_SUPPORT} columns")
    matrix, correlations = gram(term.X, value), np.atleast_2d(y) @ value(term.X) / value(term.X.n)
    inverse, across = np.linalg.inv(matrix[S][:, S]), matrix[~S][:, S]
    fit = inverse @ correlations[:, S].T
    left = correlations[:, ~S].T - across @ fit
    found = np.zeros(len(correlations), dtype=bool)
    for signs in map(np.array, itertools.product([-1.0, 1.0], repeat=S.sum())):
        pull = inverse @ signs
        offsets = np.concatenate([signs[:, None] * fit, left, -left])
        slopes = np.concatenate([-signs * pull, 1 + across @ pull, 1 - across @ pull])
        slopes[np.abs(slopes) < 1e-12] = 0
        low = (-offsets[slopes > 0] / slopes[slopes > 0, None]).max(axis=0, initial=0.0)
        high = (-offsets[slopes < 0] / slopes[slopes < 0, None]).min(axis=0, initial=np.inf)
        found |= (low < high) & (offsets[slopes == 0] >= 0).all(axis=0)
    return found.astype(float) if y.ndim > 1 else float(found[0])


RULES: dict[Operator, Rule] = {CoordinateDescent: _coordinate_descent, OnPath: _on_path}
