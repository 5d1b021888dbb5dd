"""The exact minimum of a quadratic form, convex or not, over ‖β_S‖₁ = 1 and ‖β_Sᶜ‖₁ ≤ L.

The set is a union of polytopes. Take a minimiser inside a face of least dimension: it is a stationary point
on that face, and the only one, for along a line of them it could slide to a smaller face. So it is enough to
solve one linear system for each face, and to skip the singular ones. There are about 3^p/2 faces.
"""

import time
from collections.abc import Iterator
from itertools import product
from typing import Any

from flint import fmpq, fmpq_mat

MAX_COLUMNS = 10


def minimum_on_cone(matrix: fmpq_mat, s: int, L: fmpq, deadline: float) -> tuple[fmpq, list[fmpq]] | None:
    """The least βᵀ·matrix·β and a β that attains it, where S is the first s indices; None if out of time."""
    rows, p = matrix.tolist(), matrix.nrows()
    candidates = []
    for used, constraints in _faces(s, p, L > 0):
        if time.monotonic() > deadline:
            return None
        count = len(constraints)
        system: list[list[Any]] = [
            [rows[j][k] for k in used] + [row[i] for row in constraints] for i, j in enumerate(used)
        ]
        system += [row + [0] * count for row in constraints]
        try:
            right = fmpq_mat(len(system), 1, [fmpq(0)] * len(used) + [fmpq(1), L][:count])
            solution = fmpq_mat(system).solve(right).entries()
        except ZeroDivisionError:
            continue
        if any(sign * value < 0 for sign, value in zip(constraints[0], solution, strict=False)):
            continue
        values = dict(zip(used, solution, strict=False))
        beta = [values.get(j, fmpq(0)) for j in range(p)]
        if sum(map(abs, beta[s:])) <= L:
            point = fmpq_mat([beta])
            candidates.append(((point * matrix * point.transpose())[0, 0], beta))
    return min(candidates)


def _faces(s: int, p: int, has_room: bool) -> Iterator[tuple[list[int], list[list[int]]]]:
    """Each face, up to negating β: its free indices, and the signs in ‖β_S‖₁ = 1 and maybe ‖β_Sᶜ‖₁ = L."""
    for on in product((0, 1, -1), repeat=s):
        inside, inner = [j for j in range(s) if on[j]], [sign for sign in on if sign]
        if inner[:1] != [1]:
            continue
        if not has_room:
            yield inside, [inner]
            continue
        yield inside + list(range(s, p)), [inner + [0] * (p - s)]
        for off in product((0, 1, -1), repeat=p - s):
            outside, outer = [s + j for j in range(p - s) if off[j]], [sign for sign in off if sign]
            if outside:
                yield inside + outside, [inner + [0] * len(outer), [0] * len(inner) + outer]
