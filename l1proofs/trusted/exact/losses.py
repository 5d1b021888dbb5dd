"""The hinge and logistic losses on the rows of a sample: risks as finite sums, and bounds over an ℓ1 ball.

The arithmetic is that of an `Instance`, so floats use these formulas too.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from l1proofs.trusted.terms.instance import Instance
from l1proofs.trusted.terms.term import Term

Numbers = Sequence[Any]


def root_mean_square(counts: Numbers, vector: Numbers, value: Instance) -> Any:
    squares = [count * x * x for count, x in zip(counts, vector, strict=True)]
    return value.sqrt(value.add(squares) / sum(counts))


class Rows:
    """The value of a sample."""

    def __init__(self, sample: Term, value: Instance) -> None:
        self.X, self.loss, self.counts, self.chances = map(value, sample.args)
        self.L, self.value, total = value(sample.loss.L), value, sum(self.counts)
        self.shares = value.array([count / total for count in self.counts])

    def observed(self, ones: Numbers) -> Numbers:
        """The share of each row's labels that are 1."""
        return [one / count for one, count in zip(ones, self.counts, strict=True)]

    def mean_loss(self, predictions: Numbers, positive: Numbers) -> Any:
        """When a share `positive` of each row's labels is 1."""
        rows = zip(self.shares, positive, predictions, strict=True)
        losses = [share * (q * self.loss_at(z) + (1 - q) * self.loss_at(-z)) for share, q, z in rows]
        return self.L * self.value.add(losses)

    def loss_at(self, margin: Any) -> Any:
        if self.loss == "hinge":
            return self.value.maximum([self.value.array(0), 1 - margin])
        return self.value.log(1 + self.value.exp(-margin))

    @cached_property
    def best(self) -> Any:
        """Predictions of least risk."""
        if self.loss == "hinge":
            return self.value.array([self.value.sign(2 * chance - 1) for chance in self.chances])
        return self.value.array([self.value.log(chance / (1 - chance)) for chance in self.chances])

    def risk(self, predictions: Numbers) -> Any:
        return self.mean_loss(predictions, self.chances)

    def excess(self, predictions: Numbers) -> Any:
        return self.value.add([self.risk(predictions), -self.risk(self.best)])

    def process(self, predictions: Numbers, ones: Numbers) -> Any:
        return self.value.add([self.mean_loss(predictions, self.observed(ones)), -self.risk(predictions)])

    def largest_on_column(self, weights: Numbers, matrix: Sequence[Numbers]) -> Any:
        """‖matrixᵀ·weights‖∞."""
        sums = [self.value.dot(weights, column) for column in zip(*matrix, strict=True)]
        return self.value.maximum([self.value.magnitude(total) for total in sums])


class Ball:
    """The predictions X·b over ‖b − centre‖₁ ≤ radius."""

    def __init__(self, rows: Rows, centre: Numbers, radius: Any, value: Instance) -> None:
        self.rows, self.radius, self.value = rows, radius, value
        self.middle = [value.dot(row, centre) for row in rows.X]
        self.sizes = [[value.magnitude(entry) for entry in row] for row in rows.X]
        self.spread = [value.maximum(sizes) * radius for sizes in self.sizes]
        """How far each prediction can move."""

    def corners(self) -> Iterator[Numbers]:
        for column in zip(*self.rows.X, strict=True):
            for step in (self.radius, -self.radius):
                yield [z + x * step for z, x in zip(self.middle, column, strict=True)]

    def reaches(self) -> Numbers:
        """How far each prediction can get from that of the Bayes rule."""
        rows = zip(self.middle, self.rows.best, self.spread, strict=True)
        return [self.value.magnitude(z - best) + spread for z, best, spread in rows]

    def supremum(self, ones: Numbers) -> Any:
        """Of the process's increments. It sums surplus·(loss(z, 1) − loss(z, −1)) over the rows."""
        rows, value, pulls, doubts = self.rows, self.value, [], []
        for i, observed in enumerate(rows.observed(ones)):
            surplus = rows.shares[i] * value.add([observed, -rows.chances[i]])
            least, most = self._slopes(i)
            pulls.append(surplus * (least + most) / 2)
            doubts.append(value.magnitude(surplus) * (most - least) / 2)
        doubt = rows.largest_on_column(doubts, self.sizes)
        upper = rows.L * self.radius * (rows.largest_on_column(pulls, rows.X) + doubt)
        if value.possible_signs(doubt) == {0}:  # the process is linear on the ball
            return upper
        start = rows.process(self.middle, ones)
        moves = [value.magnitude(rows.process(corner, ones) - start) for corner in self.corners()]
        return value.enclosure(value.minimum([value.maximum(moves), upper]), upper)

    def _slopes(self, row: int) -> tuple[int, int]:
        """The range of slopes of loss(z, −1) − loss(z, 1). That is 1, but 2 for the hinge loss at |z| < 1."""
        size, spread, signs = (
            self.value.magnitude(self.middle[row]),
            self.spread[row],
            self.value.possible_signs,
        )
        if self.rows.loss != "hinge" or -1 not in signs(size - spread - 1):
            return 1, 1
        return (1, 2) if 1 in signs(size + spread - 1) else (2, 2)

    def signed_parts(self) -> tuple[list[Numbers], Numbers, Numbers]:
        """Of each row's loss(z, 1), then each loss(z, −1): the increments at the corners, and slopes ± doubts."""
        value, loss = self.value, self.rows.loss_at

        def mirrored(predictions: Numbers) -> Numbers:
            return [*predictions, *(-z for z in predictions)]

        margins = mirrored(self.middle)
        moves: list[Numbers] = [
            [loss(z) - loss(a) for z, a in zip(mirrored(c), margins, strict=True)] for c in self.corners()
        ]
        slopes, doubts, step = [], [], value.array(Fraction(1, 64))
        for z, spread in zip(margins, self.spread * 2, strict=True):
            # A convex function's slopes on an interval lie between those of the chords on either side.
            least = (loss(z - spread) - loss(z - spread - step)) / step
            most = (loss(z + spread + step) - loss(z + spread)) / step
            slopes.append((least + most) / 2)
            doubts.append((most - least) / 2)
        return moves, slopes, doubts

    def signed_suprema(self, weightings: Iterable[Numbers]) -> Iterator[tuple[Any, Any]]:
        """Bounds on the largest increment of a weighted sum of those losses."""
        rows, value, (moves, slopes, doubts) = self.rows, self.value, self.signed_parts()
        design = [*rows.X, *([-x for x in row] for row in rows.X)]
        for weights in weightings:
            pull = rows.largest_on_column([w * x for w, x in zip(weights, slopes, strict=True)], design)
            sizes = [value.magnitude(w) * x for w, x in zip(weights, doubts, strict=True)]
            lower = value.maximum([value.magnitude(value.dot(weights, move)) for move in moves])
            yield (
                rows.L * lower,
                rows.L * self.radius * (pull + rows.largest_on_column(sizes, self.sizes * 2)),
            )

    def margin_holds(self, c: Any, q: Fraction) -> Any:
        """1 by a bound on the whole ball, 0 by a point that breaks the condition, and otherwise left open."""
        rows, value, signs = self.rows, self.value, self.value.possible_signs
        if signs(value.maximum(self.reaches())) == {0} or -1 not in signs(self.safe_margin_constant(q) - c):
            return value.array(1)
        for point in (self.middle, *self.corners()):
            errors = [z - best for z, best in zip(point, rows.best, strict=True)]
            required = c * value.power(root_mean_square(rows.counts, errors, value), q)
            if signs(value.add([rows.risk(point), -rows.risk(rows.best), -required])) == {-1}:
                return value.array(0)
        return value.enclosure(value.array(0), value.array(1))

    def safe_margin_constant(self, q: Fraction) -> Any:
        """A c ≥ 0 for which the margin condition holds on the ball with G(u) = c·u^q."""
        rows, value, one, reaches = self.rows, self.value, self.value.array(1), self.reaches()
        furthest, options = root_mean_square(rows.counts, reaches, value), [value.array(0)]
        if rows.loss == "hinge":
            # A row's excess risk is at least slope·|u|, where u is the distance from the Bayes rule.
            slope = value.minimum([x for p in rows.chances for x in (p, 1 - p, value.magnitude(2 * p - 1))])
            options.append(slope * value.sqrt(value.minimum(rows.shares)) * value.power(furthest, 1 - q))
            curvature = slope / value.maximum(reaches)
        else:
            # Taylor's theorem up to |u| = 1, and beyond it convexity, which keeps the excess over |u| rising.
            curvatures = []
            for best, reach in zip(rows.best, reaches, strict=True):
                odds = value.exp(-value.magnitude(best) - value.minimum([reach, one]))
                curvatures.append(odds / (2 * (1 + odds) * (1 + odds) * value.maximum([reach, one])))
            curvature = value.minimum(curvatures)
        if q >= 2:
            options.append(curvature * value.power(furthest, 2 - q))
        return rows.L * value.maximum(options)
