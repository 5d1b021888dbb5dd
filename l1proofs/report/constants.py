"""The table of constants: as text, as JSON, and as a plot against λ/λ₀."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import sympy as sp

from l1proofs.audit.constants import C, ConstantRow
from l1proofs.report.formulas import as_text
from l1proofs.report.text_tables import paragraph, table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT, VERSION = "l1proofs-constants", 1
PLOTTED_RATIOS = [sp.Rational(quarters, 4) for quarters in (8, 9, 10, 12, 14, 16, 20, 26, 32)]
WIDTH, HEIGHT = 230, 110
LEGEND = (
    "Each bound is a constant times its unit, on the noise event. Basic is the least constant that minimality,"
    " Hölder, the triangle inequality and compatibility allow. Best has the first-order condition in place of"
    " minimality. Attained is the largest that an exactly rechecked instance needs, so no smaller one holds."
)


def constants_as_text(rows: Sequence[ConstantRow]) -> str:
    cells: list[Sequence[object]] = [("id", "unit", "printed", "basic", "best", "attained")]
    cells += [(r.id, as_text(r.unit), r.printed, r.basic, r.best, f"{r.attained:#.5g}") for r in rows]
    offsets = [
        f"In {r.id}, best and attained come on top of {as_text(r.sharp.offset)} taken once, where printed and"
        " basic have the printed multiple of it."
        for r in rows
        if r.sharp.offset != 0
    ]
    return "\n\n".join([table(cells, labels=2), *map(paragraph, (LEGEND, *offsets))])


def constants_as_json(rows: Sequence[ConstantRow], seed: int) -> str:
    listed = [
        {
            "id": row.id,
            "unit": as_text(row.unit),
            "printed": str(row.printed),
            "basic": str(row.basic),
            "best": str(row.best),
            "attained": row.attained,
        }
        for row in rows
    ]
    return json.dumps({"format": FORMAT, "version": VERSION, "seed": seed, "constants": listed}, indent=1)


@dataclass(frozen=True)
class Curve:
    """The best constant against λ/λ₀, in pixels from the top left of a box of WIDTH by HEIGHT."""

    points: list[tuple[float, float]]
    ticks: list[tuple[float, str]]
    statement: Any
    ends: tuple[str, str]


def curve(row: ConstantRow) -> Curve:
    low, high, top = min(row.by_ratio), max(row.by_ratio), 1.25 * float(max(row.by_ratio.values()))

    def across(ratio: sp.Rational) -> float:
        return round(float(WIDTH * (ratio - low) / (high - low)), 1)

    points = [(across(ratio), round(HEIGHT * (1 - float(c) / top), 1)) for ratio, c in row.by_ratio.items()]
    ticks = [(across(ratio), str(ratio)) for ratio in range(int(sp.ceiling(low)), int(high) + 1)]
    return Curve(points, ticks, row.sharp.statement(C), (str(row.by_ratio[low]), str(row.by_ratio[high])))


def constants_figure(rows: Sequence[ConstantRow]) -> Figure:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 6.4), layout="constrained")
    figure.suptitle("The least constant C from the first-order condition, at each ratio λ/λ₀")
    for axes, row in zip(figure.subplots(2, -(-len(rows) // 2)).flat, rows, strict=False):
        ratios, values = (list(map(float, part)) for part in (row.by_ratio, row.by_ratio.values()))
        axes.plot(ratios, values, color="#0072B2", marker="o", ms=4)
        for ratio in (min(row.by_ratio), max(row.by_ratio)):
            point = (float(ratio), float(row.by_ratio[ratio]))
            axes.annotate(
                str(row.by_ratio[ratio]), point, xytext=(0, 6), textcoords="offset points", ha="center"
            )
        axes.set_title(f"{row.id}\n{as_text(row.sharp.statement(C))}", fontsize="medium")
        axes.set(xlabel="λ/λ₀", ylabel="C", ylim=(0, 1.2 * max(values)))
        axes.spines[["top", "right"]].set_visible(False)
    return figure
