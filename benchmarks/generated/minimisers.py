"""Minimisers of a declared estimator in fractions, by trying every face of its piecewise quadratic problem."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product
from typing import Any

from generated.evaluation import Point, Undefined, truth, value
from generated.trees import Tree

MAX_COLUMNS = 2
Row = tuple[Any, ...]
"""An affine function: its slopes, then its value at zero."""


def _rows(affine: Tree, point: Point) -> list[Row]:
    p = point["p"]
    *ends, origin = (value(affine, point | {"b": [int(i == j) for i in range(p)]}) for j in range(p + 1))
    return [(*(end[i] - start for end in ends), start) for i, start in enumerate(origin)]


def _sum(*terms: tuple[Any, Row]) -> Row:
    return tuple(sum(c * row[j] for c, row in terms) for j in range(len(terms[0][1])))


def _pieces(norm: Tree, point: Point) -> set[Row]:
    """The affine functions whose maximum an ℓ1 or ℓ∞ norm is."""
    rows = _rows(norm.args[0], point)
    if norm.op == "norm_inf":
        return {_sum((sign, row)) for row in rows for sign in (1, -1)}
    return {_sum(*zip(signs, rows, strict=True)) for signs in product((1, -1), repeat=len(rows))}


def _kinks(norm: Tree, point: Point) -> list[Row]:
    if norm.op == "norm_inf":
        return [_sum((1, a), (-1, b)) for a, b in combinations(_pieces(norm, point), 2)]
    return _rows(norm.args[0], point)


def _faces(constraint: Tree, point: Point) -> list[Row]:
    larger, smaller = constraint.args
    if larger.op == "least":
        return _rows(larger.args[0], point)
    return [(*row[:-1], row[-1] - value(larger, point)) for row in _pieces(smaller, point)]


def _root(rows: list[Row]) -> list[Fraction] | None:
    for j in range(len(rows)):
        rows[j:] = sorted(rows[j:], key=lambda row: not row[j])
        if not rows[j][j]:
            return None
        pivot = _sum((Fraction(1) / rows[j][j], rows[j]))
        rows = [pivot if i == j else _sum((1, row), (-row[j], pivot)) for i, row in enumerate(rows)]
    return [-row[-1] for row in rows]


def summands(objective: Tree) -> list[tuple[Tree, Tree]]:
    """The generator writes a sum of products, each of a norm or a squared 2-norm and then a coefficient."""
    return (
        [part for arg in objective.args for part in summands(arg)]
        if objective.op == "+"
        else [objective.args]
    )


def _candidates(estimator: Tree, point: Point) -> Iterator[list[Fraction] | None]:
    objective, *constraints = estimator.args
    p, zero = point["p"], (0,) * (point["p"] + 1)
    # These planes put a vertex on every set of minimisers, even one that holds a line.
    planes = [(*(int(i == j) for i in range(p)), level) for j in range(p) for level in (0, -5)]
    planes += [face for constraint in constraints for face in _faces(constraint, point)]
    gradient, slopes = [zero] * p, {zero}
    for norm, coefficient in summands(objective):
        if (c := value(coefficient, point)) < 0:
            raise Undefined
        if norm.op == "**":
            rows = _rows(norm.args[0].args[0], point)
            gradient = [_sum((1, gradient[j]), *((2 * c * row[j], row) for row in rows)) for j in range(p)]
        else:
            planes += _kinks(norm, point)
            slopes = {_sum((1, old), (c, (*new[:-1], 0))) for old in slopes for new in _pieces(norm, point)}
    planes = list({_sum((Fraction(1) / next(filter(None, row)), row)) for row in planes if any(row[:-1])})
    yield from (_root(list(chosen)) for chosen in combinations(planes, p))
    for slope in slopes if any(map(any, gradient)) else ():
        full = [(*row[:-1], row[-1] + slope[j]) for j, row in enumerate(gradient)]
        yield _root(list(full))
        for line in planes if p == 2 else ():
            yield _root([line, _sum((line[1], full[0]), (-line[0], full[1]))])


def minimisers(estimator: Tree, point: Point, also: Any = ()) -> list[Any]:
    """The vertices of the solution set, their mean, and those of `also` that belong to it.

    Where nothing is feasible, any vector will do. Where the estimator is undefined, it is None.
    """
    objective, *constraints = estimator.args
    try:
        found = {tuple(b) for b in (*_candidates(estimator, point), *also) if b is not None}
    except Undefined:
        return [None]
    points = [point | {"b": list(b)} for b in sorted(found)]
    costs = [
        (value(objective, at), at["b"]) for at in points if all(truth(c, at) == "true" for c in constraints)
    ]
    if not costs:
        return [*also, *([entry] * point["p"] for entry in (0, 3, -100))]
    least = min(costs)[0]
    best = [b for cost, b in costs if cost == least]
    return [*best, [Fraction(sum(entries)) / len(best) for entries in zip(*best, strict=True)]]
