"""The compatibility constant of a design, as a certified interval."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from l1proofs.solvers.compiled import clock
from l1proofs.solvers.design.arguments import (
    MAX_EXACT_ENTRIES,
    Number,
    WitnessedInterval,
    fraction,
    rational,
    read_cone,
    read_deadline,
    read_design,
    read_support,
    support_first,
)
from l1proofs.solvers.design.patterns import MAX_ENUMERATED, PatternSearch
from l1proofs.solvers.design.rounding import representable


def compatibility(
    X: Any, S: Iterable[int], L: Number = 3, time_limit: float | None = None
) -> WitnessedInterval:
    """Enclose φ² = min |S|·βᵀΣβ/‖β_S‖₁² over ‖β_Sᶜ‖₁ ≤ L‖β_S‖₁, where Σ = XᵀX/n.

    `S` holds column indices from 0, and `X` is taken as it is. The result has `lower` ≤ φ² ≤ `upper` whatever
    the rounding, and a `witness` in the cone that attains `upper`. The interval closes to a relative width
    of 1e-6 (1e-12 absolute if φ² is 0) unless |S| exceeds 24 or `time_limit` runs out; None means 120 s.

    A nested list or object array of rationals gives Fractions, and an integer array gives floats.

    >>> result = compatibility([[1, 1], [1, -1], [1, 1]], [0])
    >>> result.lower, result.upper
    (Fraction(8, 9), Fraction(8, 9))
    """
    deadline = read_deadline(time_limit)
    design, cone = read_design(X), read_cone(L)
    p = len(design.columns)
    support = read_support(S, p)
    order, s = support_first(support, p), len(support)
    design = design.take(order)

    search = PatternSearch(design.columns, s, float(cone), deadline)
    search.run()
    witness = np.empty(p, dtype=object if design.wants_fractions else float)
    # Floats are rationals too, which closes the small designs that are too ill-conditioned for floats.
    needs_rationals = not search.closed and design.columns.size <= MAX_EXACT_ENTRIES and s <= MAX_ENUMERATED
    if not design.is_exact and not (needs_rationals and clock() < deadline):
        witness[order] = search.witness
        return WitnessedInterval(search.lower, search.upper, witness)

    from l1proofs.solvers.design.exact import close_exactly
    from l1proofs.solvers.design.rational import exact_image
    from l1proofs.trusted.exact.cones import compatibility_ratio

    columns = design.rational_columns()
    lower, upper, beta = close_exactly(columns, rational(cone), search)
    if not design.wants_fractions:
        beta = representable(beta, s)
        vector = [rational(value) for value in beta]
        upper = fraction(compatibility_ratio(vector, exact_image(columns, vector), s, rational(cone)))
    witness[order] = beta
    ends = design.interval(lower, upper)
    return WitnessedInterval(ends.lower, ends.upper, witness)
