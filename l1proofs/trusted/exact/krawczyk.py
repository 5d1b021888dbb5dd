"""Krawczyk's test: a box that holds exactly one zero of a smooth system, whose Jacobian is regular on it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from flint import arb, arb_mat

from l1proofs.trusted.errors import Undecided

NEWTON_STEPS = 4
System = Callable[[arb_mat], tuple[arb_mat, arb_mat]]
"""Balls around the values and around the Jacobian, over all points of a column of balls."""


def column(entries: Sequence[Any]) -> arb_mat:
    return arb_mat(len(entries), 1, list(entries))


def identity(size: int) -> arb_mat:
    return arb_mat(size, size, [int(i == j) for i in range(size) for j in range(size)])


def zero_near(system: System, centre: arb_mat) -> list[arb]:
    """The system may hold balls: the box then serves for each choice of numbers from them."""
    for step in range(NEWTON_STEPS + 1):
        centre = centre.mid()
        values, jacobian = system(centre)
        guide = jacobian.mid().inv().mid()
        moved = centre - guide * values
        centre = moved if step < NEWTON_STEPS else centre
    reach = sum((abs(x - y) for x, y in zip(moved.entries(), centre.entries(), strict=True)), arb(2) ** -200)
    offsets = column([arb(0, (4 * reach).upper())] * centre.nrows())
    shrunk = (identity(centre.nrows()) - guide * system(centre + offsets)[1]) * offsets - guide * values
    if not all(abs(entry) < (2 * reach).upper() for entry in shrunk.entries()):
        raise Undecided("no solution was enclosed")
    return (centre + shrunk).entries()
