"""The estimators that the lasso is compared with, in floats. Most take one response or many.

Coordinate descent and the path have no exact value, so a claim about them can be tested but not refuted.
"""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np

from l1proofs.falsify.evaluate.design import fixed, gram
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.terms.instance import Rule
from l1proofs.trusted.terms.term import Operator, Term
from l1proofs.trusted.theories.lasso import AdaptiveLasso, CoordinateDescent, OnPath, Ridge

MAX_SWEEPS = 5000
MAX_PATH_SUPPORT = 10
SETTLED = 1e-15


def _ridge(term: Term, value: Any) -> np.ndarray:
    from l1proofs.solvers.lasso.estimators import ridge

    return ridge(fixed(term.X, value), value(term.y).T, fixed(term.lam, value)).coef.T


def weighted_lasso(X: np.ndarray, y: np.ndarray, n: float, penalties: np.ndarray) -> np.ndarray:
    """For y and the penalties, or each row of them, minimise ‖y − Xb‖²/n + Σ penalty·|b|. X has rank p.

    The path finds the signs of one solution, and all responses that share them are then solved together.
    """
    from l1proofs.solvers.lasso.homotopy import exact_path

    outcomes = np.broadcast_shapes(y.shape[:-1], penalties.shape[:-1]) or (1,)
    is_single = y.ndim == penalties.ndim == 1
    responses, penalties = (np.broadcast_to(rows, (*outcomes, rows.shape[-1])) for rows in (y, penalties))
    matrix, correlations = X.T @ X / n, responses @ X / n
    solutions, waiting = np.zeros(correlations.shape), np.arange(len(responses))
    while len(waiting):
        first = waiting[0]
        solutions[first] = exact_path(X, responses[first], penalties[first]).at(n / len(X))
        signs, waiting = np.sign(solutions[first]), waiting[1:]
        S, bounds = signs != 0, penalties[waiting] / 2
        coef = np.zeros(bounds.shape)
        with np.errstate(invalid="ignore"):  # an infinite penalty on S gives nan, which passes no check
            pulled = correlations[waiting][:, S] - signs[S] * bounds[:, S]
            coef[:, S] = pulled @ np.linalg.inv(matrix[S][:, S])
            is_inactive = np.abs(correlations[waiting] - coef @ matrix) <= bounds
            is_solved = np.where(S, coef * signs > 0, is_inactive).all(axis=1) & np.isfinite(coef).all(axis=1)
        solutions[waiting[is_solved]] = coef[is_solved]
        waiting = waiting[~is_solved]
    return solutions[0] if is_single else solutions


def _adaptive_lasso(term: Term, value: Any) -> np.ndarray:
    with np.errstate(divide="ignore", over="ignore"):
        weights = np.abs(value(term.initial)) ** fixed(term.gamma, value)
        penalties = np.asarray(value(term.lam), dtype=float)[..., None] / weights
    return weighted_lasso(fixed(term.X, value), value(term.y), value(term.X.n), penalties)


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


RULES: dict[Operator, Rule] = {
    Ridge: _ridge,
    AdaptiveLasso: _adaptive_lasso,
    CoordinateDescent: _coordinate_descent,
    OnPath: _on_path,
}
