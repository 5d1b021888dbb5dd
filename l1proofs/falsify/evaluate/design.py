"""The constants of a design in floats, and the witnesses that the recheck needs for them."""

from __future__ import annotations

import math
import time
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from l1proofs.falsify.evaluate.intervals import ends
from l1proofs.solvers.compiled import MAX_INTERPRETED, interpreted_if_small
from l1proofs.solvers.design.compatibility import compatibility
from l1proofs.solvers.small import small_compatibility
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.exact.designs import cone_widths, rational
from l1proofs.trusted.terms.instance import Rule
from l1proofs.trusted.terms.term import Operator, Term
from l1proofs.trusted.theories import design, selections

SINGULAR, NEARLY_SINGULAR = 1e-14, 1e-7
"""Shares of the largest eigenvalue. One below the first is zero, and one below the second may be."""
NEGLIGIBLE = 1e-11
"""A φ² below this share of the columns' mean square is taken for 0."""
SLOW_COLUMNS = range(6, 11)
"""Closing a restricted eigenvalue's interval takes 3**p steps. With these p it gets only a little time."""
SECONDS, SECONDS_IF_SLOW = 5.0, 0.2
SECONDS_FOR_SUPPORTS = 2.0
"""For all the witnesses of a uniform restricted eigenvalue together."""
LARGE_SUPPORT = 9
"""From this size on φ gets only a little time in floats, as it may take 2**s steps."""
MAX_PATTERNS = 1000
"""With more supports and signs than this, a trial encloses κ² by the least eigenvalue and by one column."""


def fixed(term: Term, value: Any) -> Any:
    """The value of a part that a rule cannot take at many outcomes at once, nor as an interval."""
    result = value(term)
    if (0 if isinstance(result, float) else getattr(result, "ndim", None)) != len(term.shape):
        raise Undecided(term)
    return result


def gram(X: Term, value: Any) -> np.ndarray:
    """In a limit, a few rows stand for n of them."""
    rows = fixed(X, value)
    return rows.T @ rows / value(X.n)


def _eigenvalue(term: Term, value: Any) -> Any:
    matrix = gram(term.X, value)
    if len(term.args) > 1:
        S = fixed(term.S, value)
        matrix = matrix[S][:, S]
    least, largest = np.linalg.eigvalsh(matrix)[[0, -1]].tolist() if matrix.size else (1.0, 1.0)
    if term.op not in design.LEAST:
        return largest
    if least <= SINGULAR * largest:
        return 0.0
    return least if least > NEARLY_SINGULAR * largest else value.enclosure(0.0, 2 * least)


def _coherence(term: Term, value: Any) -> Any:
    return np.abs(np.triu(gram(term.X, value), 1)).max()


def _gram_solution(term: Term, value: Any) -> np.ndarray:
    S, target = fixed(term.S, value), value(term.target)
    inverse, solution = np.linalg.inv(gram(term.X, value)[S][:, S]), np.zeros(target.shape)
    if target.dtype.hasobject:
        raise Undecided(term)
    solution[..., S] = value.dot(target[..., S], inverse)
    return solution


def _shortest_fit(term: Term, value: Any) -> np.ndarray:
    S, y = fixed(term.S, value), fixed(term.y, value)
    if y.dtype.hasobject:
        raise Undecided(term)
    return S * value.dot(np.linalg.pinv(fixed(term.X, value) * S, 1e-12), y)


def _irrepresentable(term: Term, value: Any) -> Any:
    S, matrix = fixed(term.S, value), gram(term.X, value)
    return np.abs(value.dot(matrix[~S][:, S], np.linalg.inv(matrix[S][:, S]))).sum(axis=1).max(initial=0.0)


def compatibility_ends(X: np.ndarray, support: tuple[int, ...], L: float) -> tuple[Any, Any]:
    """Of φ². Ends that are apart are closed only where that needs no compiler."""
    squares, entries = small_compatibility(X, support, L), X.size * 2 ** (len(support) - 1)
    if squares and (squares[0] >= (1 - 1e-7) * squares[1] or entries > MAX_INTERPRETED):
        return squares
    with interpreted_if_small(entries):
        found = compatibility(X, support, L, SECONDS if len(support) < LARGE_SUPPORT else SECONDS_IF_SLOW)
    return found.lower, found.upper


@lru_cache(maxsize=256)
def _squared(op: Operator, entries: bytes, rows: int, where: Any, L: float) -> tuple[Any, Any]:
    """Two ends, on a support or on all those of a size. Cached, as a search tries much on one design."""
    from l1proofs.solvers.design.restricted import restricted_eigenvalue, uniform_restricted_eigenvalue

    X, is_uniform = np.frombuffer(entries).reshape(rows, -1), op in design.ON_ONE_SET
    if op is design.Compatibility:
        lower, upper = compatibility_ends(X, where, L)
        return (lower, upper) if upper > NEGLIGIBLE * (X * X).mean() else (0.0, 0.0)
    if (math.comb(X.shape[1], where) * 2**where if is_uniform else 2 ** len(where)) <= MAX_PATTERNS:
        solve: Any = uniform_restricted_eigenvalue if is_uniform else restricted_eigenvalue
        found = solve(X, where, L, "full" if op in design.FULL else "support", SECONDS, fast=True)
        lower, upper = found.lower, found.upper
    else:
        upper = float(((X if is_uniform else X[:, where]) ** 2).mean(axis=0).min())
        spectrum = np.linalg.eigvalsh(X.T @ X / rows)
        lower = min(float(spectrum[0]), upper) if spectrum[0] > NEARLY_SINGULAR * spectrum[-1] else 0.0
    return (lower, upper) if upper > SINGULAR * (X * X).mean() else (0.0, 0.0)


def _on_cones(term: Term, value: Any) -> Any:
    if term.op in design.ON_ONE_SET:
        where: Any = design.support_size(term, value)
    else:
        where = tuple(fixed(term.S, value).nonzero()[0].tolist())
    if not where:
        return 1.0
    X = fixed(term.X, value)
    entries = (X * math.sqrt(len(X) / value(term.X.n))).tobytes()
    try:
        narrow, wide = (_squared(term.op, entries, len(X), where, L) for L in ends(value(term.L)))
    except (ValueError, TypeError) as error:  # past the solver's limits, or an L for each of many outcomes
        raise Undecided(term) from error
    return value.sqrt(value.enclosure(wide[0], narrow[1]))


def _witnesses(term: Term, value: Any) -> list[list[dict[str, Any]]]:
    from l1proofs.solvers.design.restricted import uniform_restricted_eigenvalue
    from l1proofs.solvers.design.witnesses import compatibility_witness, restricted_witness

    X, supports = rational(value(term.X)), design.supports(term, value)

    deadline = time.thread_time() + SECONDS_FOR_SUPPORTS

    def witness(support: Any, L: Any) -> dict[str, Any]:
        if term.op is design.Compatibility:
            with interpreted_if_small(len(X) * len(X[0])):
                return compatibility_witness(X, support, L, SECONDS)
        seconds = SECONDS_IF_SLOW if len(X[0]) in SLOW_COLUMNS else SECONDS
        return restricted_witness(X, support, L, term.op in design.FULL, seconds / len(supports))

    widths = cone_widths(value(term.L))
    if len(supports) == 1:
        return [[witness(supports[0], L) for L in widths]]
    # The upper end needs only the weakest support. Those for which no time is left rest on the least eigenvalue.
    rows = np.array(X, float)
    norm = "full" if term.op in design.FULL else "support"
    weakest = uniform_restricted_eigenvalue(
        rows, len(supports[0]), float(widths[0]), norm, SECONDS_IF_SLOW, True
    )
    spectrum = np.linalg.eigvalsh(rows.T @ rows / len(rows))
    floor = Fraction(f"{spectrum[0] * (1 - 1e-5):.6g}") if spectrum[0] > NEARLY_SINGULAR * spectrum[-1] else 0
    found: dict[Any, list[dict[str, Any]]] = {}
    for support in sorted(supports, key=lambda each: set(each) != set(weakest.support)):
        is_late = bool(found) and time.thread_time() > deadline
        found[support] = [
            {"diagonal": [floor] * len(X[0])} if is_late else witness(support, L) for L in widths
        ]
    return [found[support] for support in supports]


PROPOSALS: dict[Operator, Rule] = dict.fromkeys(design.ON_CONES, _witnesses)
RULES: dict[Operator, Rule] = {
    **dict.fromkeys(design.ON_CONES, _on_cones),
    **dict.fromkeys(design.EIGENVALUES, _eigenvalue),
    design.Coherence: _coherence,
    design.GramSolution: _gram_solution,
    selections.ShortestFit: _shortest_fit,
    design.Irrepresentable: _irrepresentable,
}
