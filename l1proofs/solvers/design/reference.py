"""The plain way to compute φ², as a cross-check and a benchmark peer. It certifies nothing."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np


def reference_compatibility(
    X: np.ndarray, S: Sequence[int], L: float = 3, solver: str = "CLARABEL", **options: Any
) -> float:
    """The least value of one cvxpy problem for each sign pattern."""
    import cvxpy as cp

    n, p = X.shape
    inside, outside = list(S), [j for j in range(p) if j not in S]
    values = []
    for signs in product((1, -1), repeat=len(inside) - 1):
        beta = cp.Variable(p)
        sizes = cp.multiply(np.array((1, *signs)), beta[inside])
        constraints = [sizes >= 0, cp.sum(sizes) == 1] + ([cp.norm1(beta[outside]) <= L] if outside else [])
        problem = cp.Problem(cp.Minimize(len(inside) / n * cp.sum_squares(X @ beta)), constraints)
        values.append(problem.solve(solver=solver, **options))
    return float(min(values))
