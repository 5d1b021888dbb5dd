"""The geometry of a small plot: a statement's left side against its right side, over its trials."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from l1proofs.trusted.printing.notation import RAISED

SIDE = 200
MARGIN = 6
MAX_POINTS = 400
DECADES = 12
"""Anything smaller than the largest value by this many powers of ten is drawn as zero."""


@dataclass(frozen=True)
class Scatter:
    points: list[tuple[float, float]]
    """In pixels from the top left of a square of SIDE. Both axes have one scale, so equality is the diagonal."""
    ticks: list[tuple[float, str]]
    scale: str
    total: int

    @property
    def path(self) -> str:
        return "".join(dict.fromkeys(f"M{x:.1f} {y:.1f}h0" for x, y in self.points))


def scatter(sides: Sequence[tuple[float, float]]) -> Scatter | None:
    finite = [(left, right) for left, right in sides if math.isfinite(left) and math.isfinite(right)]
    if not finite:
        return None
    shown = _thinned(finite)
    values = [value for pair in shown for value in pair]
    scale, warp, marks = _axis(values)
    low, high = warp(min(values)), warp(max(values))
    if high - low < 1e-9 * max(abs(low), abs(high)) or low == high:
        low, high, marks = low - (abs(low) or 1), high + (abs(high) or 1), [(values[0], f"{values[0]:.3g}")]

    def pixel(value: float) -> float:
        return MARGIN + (SIDE - 2 * MARGIN) * (warp(value) - low) / (high - low)

    ticks: list[tuple[float, str]] = []
    for value, label in marks:
        at = pixel(value)
        if 0 <= at <= SIDE and all(
            abs(at - other) >= max(36, 4 * len(label + text) + 4) for other, text in ticks
        ):
            ticks.append((round(at, 1), label.replace("-", "−")))
    return Scatter([(pixel(right), SIDE - pixel(left)) for left, right in shown], ticks, scale, len(sides))


def _thinned(sides: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Evenly by how near the sides are, so that both extremes stay."""
    if len(sides) <= MAX_POINTS:
        return sides
    ordered = sorted(sides, key=lambda pair: (pair[0] - pair[1]) / (abs(pair[0]) + abs(pair[1]) or 1))
    return [ordered[index * (len(ordered) - 1) // (MAX_POINTS - 1)] for index in range(MAX_POINTS)]


def _axis(values: Sequence[float]) -> tuple[str, Callable[[float], float], list[tuple[float, str]]]:
    """The scale's name, its function, and the values to mark, the most wanted first."""
    largest = max(map(abs, values))
    sizes = sorted(abs(value) for value in values if abs(value) > max(largest * 10.0**-DECADES, 1e-290))
    small = sizes[len(sizes) // 20] if sizes else largest
    if largest <= 30 * small or not sizes:
        low, high = min(values), max(values)
        step = 10.0 ** math.floor(math.log10(max(high / 2 - low / 2, largest * 1e-3, 1e-290)))
        multiples = sorted(range(math.ceil(low / step), math.floor(high / step) + 1), key=abs)
        marks = [(k * step, _short(k * step)) for k in multiples]
        return "linear", lambda value: value / (largest or 1), marks
    exponents = range(math.floor(math.log10(largest)), math.floor(math.log10(small)) - 1, -1)
    powers = [(10.0**k, _power_of_ten(k)) for k in exponents]
    if len(sizes) == len(values) and min(values) > 0:
        return "logarithmic", math.log10, powers
    signed = [mark for value, label in powers for mark in ((value, label), (-value, f"-{label}"))]
    return "logarithmic, linear near 0", lambda value: math.asinh(value / small), [(0.0, "0"), *signed]


def _short(value: float) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:.4g}")


def _power_of_ten(exponent: int) -> str:
    if abs(exponent) < 3:
        return f"{10.0**exponent:g}"
    return "10" + "⁻" * (exponent < 0) + str(abs(exponent)).translate(RAISED)
