"""The mean of a term in one or two standard normals z, enclosed by bounding the term on each of many regions.

The regions are boxes that fill the cube ‖z‖∞ ≤ RADIUS, and beyond each face the points at which that entry is
the largest. No smoothness is assumed, so kinks and jumps do no harm. Beyond the cube the bound is a power of
‖z‖∞, so a term that is enclosed is also defined everywhere, and integrable.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import count, product
from operator import add
from typing import Any

from flint import arb, ctx

from l1proofs.trusted.errors import Undecided, Undefined
from l1proofs.trusted.exact import numbers
from l1proofs.trusted.exact.spans import RADIUS, Span, as_ball, largest
from l1proofs.trusted.limits import METER, spend
from l1proofs.trusted.recheck.degrees import degree
from l1proofs.trusted.recheck.minimisers import evaluate_parts
from l1proofs.trusted.recheck.outcomes import sources
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.instance import Instance, Rule
from l1proofs.trusted.terms.signatures import SET
from l1proofs.trusted.terms.term import Operator, Term
from l1proofs.trusted.theories import scalars, sparsity, vectors
from l1proofs.trusted.theories.estimators import ESTIMATORS
from l1proofs.trusted.theories.regressions import regression_of

BOXES = {1: 400, 2: 1200}
"""For each number of normals. The enclosure's width falls only as a box's side does."""
WORK = 200_000
"""After so much, boxes are no longer halved."""
FINEST_RETRY = 1 / 16
SWEEPS = 8
PRECISION = 64

Affine = Callable[[Term], Sequence[Any]]
"""The exact values of a term of degree 1: at z = 0, and then at each unit vector."""
Box = tuple[tuple[float, float], ...]
"""Its ends come from halving, so floats hold them exactly."""


def _spans(data: Any) -> Any:
    if isinstance(data, list | tuple):
        return [_spans(entry) for entry in data]
    around = as_ball(data) if isinstance(data, Fraction | int) else numbers.ball(data)
    return Span(around, around)


def _slopes(values: Sequence[Any]) -> Any:
    """For each entry of an affine term: its constant, and its slope in each normal."""
    if isinstance(values[0], list | tuple):
        return [_slopes(entry) for entry in zip(*values, strict=True)]
    return tuple(_spans([values[0], *(moved - values[0] for moved in values[1:])]))


def _sign(number: Span) -> Span:
    return Span(arb(min(number.signs())), arb(max(number.signs())))


def _count(entries: Sequence[Span]) -> Span:
    return reduce(add, (abs(_sign(entry)) for entry in entries))


def _size(size: Term, value: _Region) -> Span:
    if size.S.op is not sparsity.Support:
        raise Undecided(size)
    return _count(value(size.S.v))


def _absolute_power(term: Term, value: _Region) -> Span:
    if sources(term.order):
        raise Undecided(term)
    return value.power(abs(value(term.x)), Fraction(*value.exact.ratio(value.exact(term.order))))


def _elastic_net(estimator: Term, value: _Region) -> list[Span]:
    """Bounds on every minimiser of ‖y − Xb‖₂² + 2t‖b‖₁ + shift·‖b‖₂².

    It does no worse than 0, so 2t‖b‖₁ ≤ ‖y‖₂². And each entry is the soft threshold that the others leave it.
    """
    if (solution := regression_of(estimator)) is None or not solution.is_plain or solution.l1 is core.ZERO:
        raise Undecided(estimator)
    evaluate_parts(estimator, value)
    X, y, zero = solution.X, value(solution.y), value.array(0)
    t, columns = value(solution.l1 * X.n / (2 * solution.scale)), list(zip(*value(X), strict=True))
    gram, pulls = [[value.dot(u, v) for v in columns] for u in columns], value(X.T @ solution.y)
    shift = value(solution.l2 * X.n / solution.scale)
    links = [[k for k, x in enumerate(row) if k != j and x.signs() != {0}] for j, row in enumerate(gram)]
    b = [value.dot(y, y) * value.power(2 * t, Fraction(-1)) * Span(arb(-1), arb(1))] * len(gram)
    for _, (j, row) in product(range(SWEEPS if any(links) else 1), enumerate(gram)):
        pull = value.add([pulls[j], *(-(row[k] * b[k]) for k in links[j])])
        shrunk = value.maximum([pull + -t, zero]) + value.minimum([pull + t, zero])
        b[j] = shrunk * value.power(row[j] + shift, Fraction(-1)) if value.sign(row[j]) else zero
    return b


_OWN_RULES: dict[Operator, Rule] = {
    core.Sign: lambda term, value: _sign(value(term.x)),
    sparsity.Signs: lambda term, value: [_sign(entry) for entry in value(term.v)],
    sparsity.NonZeroCount: lambda term, value: _count(value(term.v)),
    vectors.Size: _size,
    scalars.AbsolutePower: _absolute_power,
    **dict.fromkeys(ESTIMATORS, _elastic_net),
}
_PLAIN = {*core.ARITHMETIC, *core.LINEAR, *vectors.NORMS, vectors.Inner, vectors.Entrywise}
_PLAIN |= {vectors.NamedVector, scalars.Named}
"""Their own rules use nothing but the instance's arithmetic."""


class _Region(Instance):
    """An instance at all the outcomes of a region. `shared` keeps what is the same in every region."""

    def __init__(self, z: Sequence[Span], exact: Instance, affine: Affine, shared: dict[Term, Any]) -> None:
        super().__init__({})
        self.z, self.exact, self.affine, self.shared = z, exact, affine, shared

    def __call__(self, term: Term) -> Any:
        spend(1)
        if not sources(term):
            if term not in self.shared:
                self.shared[term] = self.exact(term) if term.sort == SET else _spans(self.exact(term))
            return self.shared[term]
        if degree(term) > 1:
            if term.op not in _PLAIN and term.op not in _OWN_RULES:
                raise Undecided(term)
            return super().__call__(term)
        if term not in self.shared:
            self.shared[term] = _slopes(self.affine(term))
        if term not in self.known:
            self.known[term] = self._along(self.shared[term])
        return self.known[term]

    def _along(self, slopes: Any) -> Any:
        if isinstance(slopes, list):
            return [self._along(entry) for entry in slopes]
        return slopes[0] + self.dot(slopes[1:], self.z)

    def compute(self, term: Term) -> Any:
        return _OWN_RULES[term.op](term, self) if term.op in _OWN_RULES else super().compute(term)

    def array(self, data: Any) -> Any:
        return _spans(data)

    def has_shape(self, entries: Any, shape: tuple[int, ...]) -> bool:
        raise Undecided("a region has no leaves")

    def ratio(self, number: Any) -> tuple[int, int]:
        raise Undecided("a number is only enclosed")

    def possible_signs(self, number: Any) -> set[int]:
        return number.signs()

    def enclosure(self, low: Any, high: Any) -> Any:
        return low + (high + -low) * Span(arb(0), arb(1))

    def add(self, addends: Sequence[Any]) -> Any:
        return reduce(add, addends)

    def dot(self, left: Sequence[Any], right: Sequence[Any]) -> Any:
        return self.add([abs(x) * abs(x) if x is y else x * y for x, y in zip(left, right, strict=True)])

    def magnitude(self, number: Any) -> Any:
        return abs(number)

    def maximum(self, numbers: Sequence[Any]) -> Any:
        return largest(numbers)

    def raised(self, base: Any, exponent: Fraction) -> Any:
        return base.power(exponent)

    def exp(self, number: Any) -> Any:
        return number.exp()

    def log_of_positive(self, number: Any) -> Any:
        return number.log()


def _beyond(dimension: int, bound: Callable[[Sequence[Span]], Span]) -> Span:
    """The part of the mean outside the cube. There R is ‖z‖∞, the size of the entry on whose face z lies."""
    total, any_entry = _spans(0), Span(arb(-1), arb(1), 1)
    for axis, side in product(range(dimension), (arb(1), arb(-1))):
        found = bound([Span(side, side, 1) if i == axis else any_entry for i in range(dimension)])
        found = found.at(max(found.degree, 0))
        # At most E[zᵏ; z > RADIUS], which is an incomplete gamma function.
        half = as_ball(found.degree) / 2
        moment = (arb(RADIUS**2) / 2).gamma_upper(half + 0.5) * arb(2) ** (half - 1) / arb.pi().sqrt()
        total += Span(found.low, found.high) * Span(arb(0), moment)
    return total


def _halves(box: Box) -> list[Box]:
    axis = max(range(len(box)), key=lambda i: box[i][1] - box[i][0])
    low, high = box[axis]
    return [
        (*box[:axis], part, *box[axis + 1 :]) for part in ((low, (low + high) / 2), ((low + high) / 2, high))
    ]


def _within(dimension: int, bound: Callable[[Sequence[Span]], Span]) -> Span:
    """The part inside the cube. The box that adds most to the width is halved, again and again."""
    heap: list[tuple[float, int, Box, Span]] = []
    order, root = count(), arb(2).sqrt()

    def measure(box: Box) -> None:
        spend(10 * dimension)
        try:
            found = bound([Span(arb(low), arb(high)) for low, high in box])
        except Undecided:
            if max(high - low for low, high in box) <= FINEST_RETRY:
                raise
            for half in _halves(box):
                measure(half)
            return
        part = found * math.prod(((low / root).erfc() - (high / root).erfc()) / 2 for low, high in box)
        heapq.heappush(heap, (float(part.low - part.high), next(order), box, part))

    meter = METER.get()
    enough = meter.spent + WORK if meter else 0
    measure(((-RADIUS, RADIUS),) * dimension)
    while len(heap) < BOXES[dimension] and max(high - low for low, high in heap[0][2]) > 2**-30:
        if meter and meter.spent > enough:
            break
        for half in _halves(heapq.heappop(heap)[2]):
            measure(half)
    return reduce(add, (part for *_, part in heap))


def gaussian_mean(term: Term, dimension: int, exact: Instance, affine: Affine) -> Any:
    """Raises Undecided where the term cannot be bounded, even if that is because it is undefined."""
    shared: dict[Term, Any] = {}

    def bound(z: Sequence[Span]) -> Span:
        return _Region(z, exact, affine, shared)(term)

    with ctx.workprec(PRECISION):
        try:
            mean = _beyond(dimension, bound) + _within(dimension, bound)
        except Undefined as error:
            raise Undecided(term) from error
        ends, limit = (mean.low, mean.high), arb(2) ** numbers.MAX_EXPONENT
        if not all(end == 0 or 1 / limit < abs(end) < limit for end in ends):
            raise Undecided("a mean is out of range")
    return exact.enclosure(*(end.fmpq() for end in ends))
