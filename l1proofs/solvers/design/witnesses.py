"""Proposes the witnesses that `l1proofs.trusted.exact.cones` checks. Nothing here is trusted.

`seconds` limits each of two searches: for the upper end, and for the duals.
"""

import math
from collections.abc import Callable, Sequence
from contextvars import Context
from functools import wraps
from itertools import product
from typing import Any, ParamSpec

import numpy as np
from flint import fmpq, fmpq_mat

from l1proofs.solvers.compiled import clock
from l1proofs.solvers.design.arguments import (
    fraction,
    rational,
    read_cone,
    read_design,
    read_support,
    support_first,
)
from l1proofs.solvers.design.compatibility import compatibility
from l1proofs.solvers.design.exact import PatternSolver
from l1proofs.solvers.design.patterns import PatternSearch
from l1proofs.solvers.design.rational import shown_semidefinite
from l1proofs.solvers.design.restricted import MAX_COLUMNS, restricted_eigenvalue
from l1proofs.solvers.design.spectrum import compatibility_floor
from l1proofs.trusted.exact import cones, matrices

# With more sign patterns than this, the lower end rests on a diagonal alone.
MAX_DUALS = 4096
# The float bounds on eigenvalues allow a defect that the exact test does not.
_MARGIN = 1 - fmpq(1, 10**9)

Entries = Sequence[Sequence[Any]]
Arguments = ParamSpec("Arguments")


def _unmetered(search: Callable[Arguments, dict[str, Any]]) -> Callable[Arguments, dict[str, Any]]:
    """A search tries the checker's routines too, which must not use up the work allowed for the check."""
    return wraps(search)(lambda *args, **kwargs: Context().run(search, *args, **kwargs))


@_unmetered
def compatibility_witness(
    X: Entries, support: Sequence[int], L: Any, seconds: float, counts: Sequence[int] | None = None
) -> dict[str, Any]:
    """A witness for `cones.compatibility_squared` on the Gram matrix of X, whose rows occur `counts` times."""
    cone = _WitnessSearch(X, support, L, counts)
    s, gram = cone.s, cone.gram
    found = compatibility(cone.X, range(s), L, seconds)
    vector, upper = [rational(entry) for entry in found.witness], rational(found.upper) * cone.scale
    if upper == 0:
        return cone.witness(vector)
    # Only a diagonal that agrees with Σ on the minimiser can close the interval.
    image = (fmpq_mat([vector]) * fmpq_mat(gram)).entries()
    if all(vector[:s]):
        diagonal = [abs(pull / entry) for pull, entry in zip(image[:s], vector[:s], strict=True)]
        if all(diagonal) and s / sum(1 / d for d in diagonal) == upper and cone.is_above(diagonal):
            return cone.witness(vector, diagonal)
    duals, vector = cone.duals(vector, seconds)
    if duals:
        return cone.witness(vector, duals=duals)
    floor = rational(compatibility_floor(cone.design.columns, s, float(fraction(cone.L)))) * cone.scale
    share = rational(float(floor * _MARGIN * sum(1 / gram[j][j] for j in range(s)) / s))
    diagonal = [share * gram[j][j] for j in range(s)]
    return cone.witness(vector, diagonal if cone.is_above(diagonal) else ())


@_unmetered
def restricted_witness(
    X: Entries,
    support: Sequence[int],
    L: Any,
    is_full: bool,
    seconds: float,
    counts: Sequence[int] | None = None,
) -> dict[str, Any]:
    """A witness for `cones.restricted_squared`, with the evidence that is cheapest to check."""
    cone = _WitnessSearch(X, support, L, counts)
    s, p = cone.s, len(cone.gram)
    found = restricted_eigenvalue(cone.X, range(s), L, "full" if is_full else "support", seconds)
    vector, lower = [rational(entry) for entry in found.witness], rational(found.lower) * cone.scale
    if lower == 0:
        return cone.witness(vector)
    levels = [lower] if found.lower == found.upper else [lower, lower * _MARGIN]
    for level in levels:
        if cone.is_above(diagonal := [level] * (p if is_full else s)):
            return cone.witness(vector, diagonal)
    by_duals = cone.witness(vector, duals=cone.duals(vector, seconds)[0])
    reached, _ = cones.restricted_squared(cone.given_gram, support, cone.L, is_full, by_duals)
    return by_duals if reached >= levels[-1] or p > MAX_COLUMNS else cone.witness(vector) | {"level": lower}


class _WitnessSearch:
    """A design with S first. The true Gram matrix is `scale` times that of `X`, whose rows have no weights."""

    def __init__(self, X: Entries, support: Sequence[int], L: Any, counts: Sequence[int] | None) -> None:
        rows = read_design([list(row) for row in X]).rational_columns().transpose().tolist()
        counts = [1] * len(rows) if counts is None else [int(count) for count in counts]
        self.given_gram, p = matrices.gram(rows, counts), len(rows[0])
        self.order = support_first(read_support(support, p), p)
        self.gram = [[self.given_gram[j][k] for k in self.order] for j in self.order]
        self.X = [
            [root * row[j] for j in self.order]
            for row, count in zip(rows, counts, strict=True)
            for root in _roots(count)
        ]
        self.s, self.L, self.design = len(support), rational(read_cone(L)), read_design(self.X)
        self.scale = fmpq(len(self.X), sum(counts))

    def is_above(self, diagonal: list[fmpq]) -> bool:
        return shown_semidefinite(matrices.minus_diagonal(self.gram, diagonal))

    def duals(self, best: list[fmpq], seconds: float) -> tuple[list[list[fmpq]], list[fmpq]]:
        """A dual for each sign pattern, or none if that takes too long, and the best cone vector so far."""
        s, L, deadline = self.s, self.L, clock() + seconds
        choices = [
            (1,) if j == first else (1, -1) for j, first in enumerate(cones.block_leaders(self.gram, s))
        ]
        if math.prod(map(len, choices)) > MAX_DUALS:
            return [], best
        search = PatternSearch(self.design.columns, s, float(fraction(L)), deadline)
        solver = PatternSolver(self.design.rational_columns(), L, search)
        upper, duals = cones.compatibility_ratio(best, solver.image(best), s, L), []
        for signs in map(list, product(*choices)):
            # Most patterns are far from the least, so a few digits do, and they keep the witness small.
            dual = [fmpq(round(entry)) for entry in np.nan_to_num(solver.in_floats(signs) * 2.0**20).tolist()]
            if cones.dual_bound(signs, dual, solver.image(dual), L) < upper:
                dual = solver.solve(signs) or []
                if not dual:
                    return [], best
                if (ratio := cones.compatibility_ratio(dual, solver.image(dual), s, L)) < upper:
                    upper, best = ratio, dual
            duals.append(dual)
            if upper == 0 or (clock() > deadline and len(duals) < math.prod(map(len, choices))):
                return [], best
        return duals, best

    def witness(
        self, vector: list[fmpq], diagonal: Sequence[fmpq] = (), duals: Sequence[list[fmpq]] = ()
    ) -> dict[str, Any]:
        """The parts that are given, back in the order of the columns."""

        def restored(entries: Sequence[fmpq]) -> list[fmpq]:
            placed = dict(zip(self.order, entries, strict=False))
            return [placed.get(j, fmpq(0)) for j in range(len(self.order))]

        parts: dict[str, Any] = {"vector": restored(vector), "duals": [restored(dual) for dual in duals]}
        parts["diagonal"] = restored(diagonal) if any(diagonal) else []
        return {name: part for name, part in parts.items() if part}


def _roots(count: int) -> list[int]:
    """A few integers whose squares add up to `count`: these multiples of a row stand for its copies."""
    root = math.isqrt(count)
    return [root, *_roots(count - root * root)] if count else []
