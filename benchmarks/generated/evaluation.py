"""The value of a tree at a point, in fractions. An irrational number is enclosed to about 40 digits."""

from __future__ import annotations

import math
import operator
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

from generated.trees import Case, Tree

SCALE = 10**40
SIGNS = {">=": {0, 1}, ">": {1}, "<=": {-1, 0}, "<": {-1}, "=": {0}}
WORDS: dict[str, Callable[[Any], bool]] = {
    "real": lambda x: True,
    "positive": lambda x: sign(x) > 0,
    "negative": lambda x: sign(x) < 0,
    "nonnegative": lambda x: sign(x) >= 0,
    "nonzero": lambda x: sign(x) != 0,
    "integer": lambda x: not isinstance(x, Between) and x.denominator == 1,
}
Point = dict[str, Any]


class Undefined(Exception):
    """A zero denominator, or the root of a negative number."""


class Unsettled(Exception):
    """An enclosure is too wide to tell."""


@dataclass(frozen=True)
class Between:
    low: Fraction
    high: Fraction

    def __add__(self, other: Any) -> Between:
        low, high = ends(other)
        return Between(self.low + low, self.high + high)

    def __mul__(self, other: Any) -> Any:
        products = [a * b for a in ends(self) for b in ends(other)]
        return between(min(products), max(products))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Between:
        return Between(-self.high, -self.low)

    def __abs__(self) -> Between:
        return Between(max(self.low, -self.high, Fraction(0)), max(-self.low, self.high))


def ends(x: Any) -> tuple[Any, Any]:
    return (x.low, x.high) if isinstance(x, Between) else (x, x)


def between(low: Any, high: Any) -> Any:
    return low if low == high else Between(low, high)


def possible_signs(x: Any) -> set[int]:
    low, high = ((end.numerator > 0) - (end.numerator < 0) for end in ends(x))
    return set(range(low, high + 1))


def sign(x: Any) -> int:
    first, *others = possible_signs(x)
    if others:
        raise Unsettled
    return first


def _root(x: Fraction, degree: int) -> Any:
    scale = x.denominator * SCALE
    whole = x.numerator * SCALE * scale ** (degree - 1)
    root = math.isqrt(whole) if degree == 2 else 1 << -(-whole.bit_length() // degree)
    while root**degree > whole:
        root = ((degree - 1) * root + whole // root ** (degree - 1)) // degree
    return between(Fraction(root, scale), Fraction(root + (root**degree != whole), scale))


def power(x: Any, exponent: Fraction | int) -> Any:
    if exponent.denominator > 1:
        if -1 in possible_signs(x) and sign(x) < 0:
            raise Undefined
        roots = [ends(_root(end, exponent.denominator)) for end in dict.fromkeys(ends(x))]
        x = between(roots[0][0], roots[-1][1])
    if exponent < 0:
        if not sign(x):
            raise Undefined
        x = between(*(Fraction(1) / end for end in reversed(ends(x))))
    low, high = ends(x if exponent.numerator % 2 else abs(x))
    return between(low ** abs(exponent.numerator), high ** abs(exponent.numerator))


def _extreme(choose: Any, numbers: Any) -> Any:
    return between(*map(choose, zip(*map(ends, numbers), strict=True)))


def _dot(u: Any, v: Any) -> Any:
    return sum(a * b for a, b in zip(u, v, strict=True))


def _add(a: Any, b: Any) -> Any:
    return [x + y for x, y in zip(a, b, strict=True)] if isinstance(a, list) else a + b


def _times(a: Any, b: Any) -> Any:
    return [x * b for x in a] if isinstance(a, list) else a * b


def _normal_tail(x: Any) -> Between:
    """The one value that rests on floats, with a wide allowance."""
    tail = Fraction(math.erfc(float(ends(x)[0]) / math.sqrt(2)) / 2)
    return Between(tail * (1 - Fraction(1, 10**9)), tail * (1 + Fraction(1, 10**9)) + Fraction(1, 10**300))


RULES: dict[str, Callable[..., Any]] = {
    "+": _add,
    "-": lambda a, b: _add(a, _times(b, -1)),
    "*": _times,
    "/": lambda a, b: _times(a, power(b, -1)),
    "**": power,
    "abs": abs,
    "expand": lambda x: x,
    "float": lambda x: x,
    "max": lambda *numbers: _extreme(max, numbers),
    "min": lambda *numbers: _extreme(min, numbers),
    "norm1": lambda v: sum(map(abs, v)),
    "norm2": lambda v: power(sum(power(x, 2) for x in v), Fraction(1, 2)),
    "norm_inf": lambda v: _extreme(max, map(abs, v)),
    "norm0": lambda v: sum(sign(x) != 0 for x in v),
    "least": lambda v: _extreme(min, v),
    "inner": _dot,
    "size": sum,
    "mask": lambda v, S: list(map(operator.mul, v, S)),
    "complement": lambda S: [1 - inside for inside in S],
    "image": lambda X, v: [_dot(row, v) for row in X],
    "correlations": lambda X, v: [_dot(column, v) for column in zip(*X, strict=True)],
}


def value(term: Tree, point: Point) -> Any:
    if term.op == "number":
        return term.args[0]
    if term.op == "leaf":
        return point[term.args[0]]
    if term.op == "variable":
        return point["b"]
    if term.op == "minimiser":
        if point["fit"] is None:
            raise Undefined
        return point["fit"]
    if term.op == "tail":  # an event that is undefined has no chance
        try:
            return _normal_tail(value(term.args[0], point))
        except Undefined:
            return 0
    if term.op == "**" and term.args[0].op == "norm2" and term.args[1] == 2:  # which is rational
        return sum(power(x, 2) for x in value(term.args[0].args[0], point))
    return RULES[term.op](*[value(part, point) if isinstance(part, Tree) else part for part in term.args])


def truth(statement: Tree, point: Point) -> str:
    """true, false, undefined or unsettled."""
    try:
        left, right = (value(side, point) for side in statement.args)
    except (Undefined, Unsettled) as error:
        return type(error).__name__.lower()
    possible, accepted = possible_signs(left + -right), SIGNS[statement.op]
    return "true" if possible <= accepted else "unsettled" if possible & accepted else "false"


def standing(case: Case, point: Point) -> str:
    """excluded, if a hypothesis is false. Otherwise the goal's truth, if all else is defined and settled."""
    found = []
    for hypothesis in case.given:
        found.append(truth(hypothesis, point))
        if found[-1] == "false":
            return "excluded"
    goal = truth(case.goal, point)
    return "unsettled" if "unsettled" in found else "undefined" if "undefined" in found else goal


def _solved(rows: list[list[Fraction]]) -> list[Fraction] | None:
    """Of a semidefinite system, whose last column is its right side. None if it is singular."""
    for j in range(len(rows)):
        if not rows[j][j]:
            return None
        pivot = [Fraction(entry) / rows[j][j] for entry in rows[j]]
        rows = [[a - row[j] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[j] = pivot
    return [row[-1] for row in rows]


def lasso_solutions(point: Point) -> Iterator[list[Any]]:
    """Given its signs s on independent columns A, the lasso is (X_AᵀX_A)⁻¹(X_Aᵀy − nλs/2)."""
    X, level = point["X"], point["n"] * point["lam"] / Fraction(2)
    columns, y = list(zip(*X, strict=True)), _add(RULES["image"](X, point["beta0"]), point["eps"])
    gram, pulls = [[_dot(a, b) for b in columns] for a in columns], [_dot(column, y) for column in columns]
    for signs in product((0, 1, -1), repeat=len(columns)):
        active = [j for j, s in enumerate(signs) if s]
        found = _solved([[gram[j][k] for k in active] + [pulls[j] - level * signs[j]] for j in active])
        if found is not None and all(b * signs[j] > 0 for j, b in zip(active, found, strict=True)):
            fit = [found[active.index(j)] if s else 0 for j, s in enumerate(signs)]
            if all(abs(pull - _dot(row, fit)) <= level for pull, row in zip(pulls, gram, strict=True)):
                yield fit


_WHOLE = [0, 0, 1, 1, -1, -1, 2, -2, 3, -3, 10]
_NUMBERS = (
    _WHOLE + [Fraction(a, b) for a in (1, -1, 2, -2, 3, -3) for b in (2, 3)] + [Fraction(1, 100), -1000]
)


def numbers_of(kind: str) -> list[Any]:
    return [x for x in _NUMBERS if all(WORDS[word](x) for word in kind.split())]


def model_point(rng: random.Random) -> Point:
    """Small, and full of zeros and ties, since that is where bounds are tight."""
    n, p = rng.choice((1, 1, 2, 2, 3, 5)), rng.choice((1, 2, 2, 3, 3))
    entries = rng.choice(([1, -1], [0, 1, -1], _WHOLE, _NUMBERS))
    point: Point = {"n": n, "p": p, "lam": rng.choice(numbers_of("positive"))}
    point |= {name: rng.choices(entries, k=p) for name in ("u", "v", "beta0")}
    point |= {"eps": rng.choices(entries, k=n), "S": rng.choices((0, 1), k=p)}
    point["X"] = [rng.choices(entries, k=p) for _ in range(n)]
    point["S0"] = [int(entry != 0) for entry in point["beta0"]]
    return point | {"beta_hat": rng.choice(list(lasso_solutions(point)))}
