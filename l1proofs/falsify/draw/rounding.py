"""Simple exact numbers near floats, and rational columns of exactly the right norm."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np

from l1proofs.falsify.draw.draw import DrawRules
from l1proofs.falsify.draw.tightening import is_integer
from l1proofs.trusted.terms.symbols import Symbol
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.theories.matrices import Design, TwoLevelDesign


def simple_fraction(number: float, tolerance: float) -> Fraction:
    """The first convergent within a relative tolerance, times a power of 10 if the number is far from 1."""
    if number == 0:
        return Fraction(0)
    decade = round(math.log10(abs(number)))
    decade = decade if abs(decade) > 2 else 0
    target = rest = abs(number) / 10.0**decade
    top, bottom, last_top, last_bottom = 1, 0, 0, 1
    while True:
        whole = math.floor(rest + 1e-9)
        top, bottom, last_top, last_bottom = whole * top + last_top, whole * bottom + last_bottom, top, bottom
        if abs(top / bottom - target) <= max(tolerance, 1e-15) * target or rest - whole < 1e-9:
            return Fraction(top if number > 0 else -top, bottom) * Fraction(10) ** decade
        rest = 1 / (rest - whole)


def rounded(value: Any, tolerance: float) -> Any:
    """Entry by entry. Entries that are tiny beside the largest become 0, and a mask becomes its indices."""
    if isinstance(value, np.ndarray):
        if value.dtype == bool:
            return np.flatnonzero(value).tolist()
        if value.dtype == float and value.size:
            value = value * (np.abs(value) > max(tolerance**2, 1e-14) * np.abs(value).max())
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [rounded(entry, tolerance) for entry in value]
    return simple_fraction(value, tolerance) if isinstance(value, float) else value


def _symbol(symbol: Term, number: float, tolerance: float) -> Fraction:
    return Fraction(round(number)) if is_integer(symbol) else simple_fraction(number, tolerance)


def on_sphere(column: np.ndarray, tolerance: float) -> list[Fraction]:
    """A rational point of norm √n nearby: a column of signs, reflected in a vector of integers."""
    orientation = -1 if column[np.abs(column).argmax()] < 0 else 1  # so that opposite columns stay opposite
    opposite = np.where(column * orientation < 0, orientation, -orientation)
    chord = column - opposite
    chord /= np.abs(chord).max()
    steps = 1
    while True:
        mirror = np.round(chord * steps)
        point = opposite - 2 * (opposite @ mirror) / (mirror @ mirror) * mirror
        if np.abs(point - column).max() <= tolerance or steps > 1e13:
            break
        steps += 1 + steps // 12
    pairs = [(int(sign), int(entry)) for sign, entry in zip(opposite, mirror, strict=True)]
    along, square = sum(sign * entry for sign, entry in pairs), sum(entry**2 for _, entry in pairs)
    return [Fraction(sign * square - 2 * along * entry, square) for sign, entry in pairs]


def _design(design: Term, X: np.ndarray, tolerance: float) -> list[list[Fraction]]:
    columns = []
    for column in X.T:
        size = math.sqrt(column @ column / len(column))
        factor = simple_fraction(size, tolerance)
        columns.append(
            [factor * entry for entry in on_sphere(column / size, tolerance)] if size else [factor] * len(X)
        )
    return [list(row) for row in zip(*columns, strict=True)]


RULES = DrawRules(rounds={Symbol: _symbol, Design: _design, TwoLevelDesign: _design})
