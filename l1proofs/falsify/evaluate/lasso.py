"""Finding a lasso solution to the last digit, in floats and exactly. The recheck checks what is found.

Here t bounds the correlations Xᵀ(y - Xb), so it is n·λ/2.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from l1proofs.falsify.evaluate.design import NEARLY_SINGULAR, fixed
from l1proofs.solvers.compiled import EPSILON, interpreted_if_small
from l1proofs.solvers.small import small_lasso
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.exact import designs
from l1proofs.trusted.exact.numbers import ZERO, rounded, sign
from l1proofs.trusted.terms.instance import Rule
from l1proofs.trusted.terms.term import Operator, Term
from l1proofs.trusted.theories.lasso import FewestNonZeros
from l1proofs.trusted.theories.regressions import lasso_of

CORRECTIONS = 4
LARGE = 32
"""With more active columns the solution itself is proposed, as the recheck cannot afford to solve for it."""


def _is_optimal(X: np.ndarray, y: np.ndarray, t: float, b: np.ndarray) -> bool:
    correlations = (y - X @ b) @ X
    errors = np.where(b, np.abs(correlations - t * np.sign(b)), np.abs(correlations) - t)
    return bool(
        errors.max() <= 1e-11 * t or errors.max() <= 1e-11 * t + 1e-14 * (np.abs(y) @ np.abs(X)).max()
    )


def _polished(X: np.ndarray, y: np.ndarray, t: float, b: np.ndarray) -> np.ndarray:
    """A small gap does not pin the coefficients down, so solve the conditions on the active set."""
    signs = np.sign(b)
    for _ in range(CORRECTIONS):
        if _is_optimal(X, y, t, b):
            return b
        active = X[:, signs != 0]
        excess = (y - X @ b) @ active - t * signs[signs != 0]
        b = b.copy()
        b[signs != 0] += np.linalg.lstsq(active.T @ active, excess, rcond=1e-13)[0]
        if (b * signs < 0).any():
            signs[b * signs < 0] = 0
            b[signs == 0] = 0
            continue
        correlations = (y - X @ b) @ X
        worst = (np.abs(correlations) * (signs == 0)).argmax()
        if abs(correlations[worst]) > t:
            signs[worst] = np.sign(correlations[worst])
    if _is_optimal(X, y, t, b):
        return b
    raise Undecided("the lasso did not converge")


def _shared_among_copies(X: np.ndarray, b: np.ndarray, seed: int | None) -> np.ndarray:
    """Another solution: columns that are equal up to sign may split their total in any way."""
    if seed is None:
        return b
    gram = X.T @ X
    squares = gram.diagonal()
    are_copies = 2 * np.abs(gram) >= (squares + squares[:, None]) * (1 - 1e-14)
    if np.count_nonzero(are_copies) == len(b):
        return b
    weights = np.ones(len(b)) if seed == 0 else np.random.default_rng(seed).choice([1e-30, 1.0, 3.0], len(b))
    shared = weights * ((are_copies * np.sign(gram)) @ b) / (are_copies @ weights)
    return shared * (np.abs(shared) > 1e-20 * np.abs(b).max())


def float_solution(X: np.ndarray, y: np.ndarray, t: Any, seed: int | None) -> np.ndarray:
    from l1proofs.solvers.lasso.fit import lasso

    if not isinstance(t, float) or y.dtype == object or not np.abs(y).max() < 1e9 * t < 1e100:
        raise Undecided("the lasso is out of the range of floats")
    if (guess := small_lasso(X, y, t)) is not None:
        with suppress(Undecided):
            return _shared_among_copies(X, _polished(X, y, t, guess), seed)
    try:
        with interpreted_if_small(X.size):
            fit = lasso(X, y, 2 * t / len(X), tol=1e-13)
    except ValueError as error:
        raise Undecided("the lasso is out of the range of floats") from error
    return _shared_among_copies(X, _polished(X, y, t, fit.coef), seed)


def _on_active_set(X: Any, signs: np.ndarray, guess: np.ndarray) -> dict[str, list[Any]]:
    """Independent active columns keep their signs, to be solved for. The others keep about their guess."""
    active, start, kept = np.flatnonzero(signs).tolist(), [ZERO] * len(guess), [0] * len(guess)
    echelon, rank = fmpq_mat(designs.rational([[row[j] for j in active] for row in X])).rref()
    basis = [active[next(j for j, x in enumerate(row) if x != 0)] for row in echelon.tolist()[:rank]]
    for j in active:
        if j in basis:
            kept[j] = int(signs[j])
        else:
            share = Fraction(guess[j] / np.abs(guess).max()).limit_denominator(1000)
            start[j] = fmpq(*(share * Fraction(f"{np.abs(guess).max():.9g}")).as_integer_ratio())
    return {"start": start, "signs": kept}


def seed_of(solution: Term, value: Any) -> int:
    """Two names for solutions of one problem need not stand for the same one."""
    return value.seed + (0 if solution.name == "beta_hat" else int(solution.key[:8], 16))


def _arrays(solution: Term, value: Any) -> tuple[Any, Any, Any]:
    lasso = lasso_of(solution)
    assert lasso is not None
    return lasso.arrays(value)


def exact_solution(solution: Term, value: Any) -> Any:
    X, y, t = _arrays(solution, value)
    guess = float_solution(np.array(X, float), np.array(y, float), rounded(t), seed_of(solution, value))
    signs = np.sign(guess).astype(int) * (np.abs(guess) > 1e-12 * np.abs(guess).max())
    for _ in range(CORRECTIONS):
        proposal = _on_active_set(X, signs, guess)
        b = designs.corrected(X, y, t, **proposal)
        if flipped := [j for j in np.flatnonzero(signs) if sign(b[j]) == -signs[j]]:
            signs[flipped[0]] = 0
            continue
        pulls = designs.pulls(X, y, b)
        entering = [j for j in np.flatnonzero(signs == 0) if max(sign(pulls[j] - t), -sign(pulls[j] + t)) > 0]
        if not entering:
            is_large = np.count_nonzero(signs) > LARGE and all(isinstance(entry, fmpq) for entry in (t, *y))
            return b if is_large else proposal
        signs[entering[0]] = sign(pulls[entering[0]])
    raise Undecided("no exact lasso solution was found")


def _fewest_non_zeros(term: Term, value: Any) -> Any:
    """All solutions share one fit and one ℓ1 norm, and a sparsest has independent columns."""
    b, (X, y, _) = fixed(term.solution, value), _arrays(term.solution, value)
    fit, known = X @ b, np.count_nonzero(b)
    pulls = np.abs((y - fit) @ X)
    tied = np.flatnonzero(pulls >= (1 - NEARLY_SINGULAR) * pulls.max())
    for size in range(1, known):
        if comb(len(tied), size) > designs.MAX_SUBSETS:
            return value.enclosure(size, known)
        columns = X.T[np.array(list(combinations(tied, size)), dtype=int).reshape(-1, size)]
        others = fit @ np.linalg.pinv(columns, EPSILON * max(len(X), size))
        misfits = np.abs(fit - np.einsum("ij,ijk->ik", others, columns)).sum(axis=1)
        sizes = np.abs(others[misfits <= NEARLY_SINGULAR * np.linalg.norm(fit)]).sum(axis=1)
        if (sizes <= (1 + NEARLY_SINGULAR) * np.abs(b).sum()).any():
            return float(size)
    return float(known)


RULES: dict[Operator, Rule] = {FewestNonZeros: _fewest_non_zeros}
