"""The restricted eigenvalues of a design, as certified intervals."""

import math
import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, combinations, takewhile
from typing import Any

import numpy as np
from flint import fmpq

from l1proofs.solvers.compiled import clock
from l1proofs.solvers.design.arguments import (
    DesignColumns,
    Number,
    WitnessedInterval,
    fraction,
    rational,
    read_cone,
    read_deadline,
    read_design,
    read_support,
    support_first,
)
from l1proofs.solvers.design.certify import UNDERFLOW, fit_above, rounding_slack
from l1proofs.solvers.design.descent import as_witness, descend
from l1proofs.solvers.design.exact import close_exactly
from l1proofs.solvers.design.patterns import PatternSearch
from l1proofs.solvers.design.rational import MAX_GRAM, exact_gram, exact_image, shown_semidefinite
from l1proofs.solvers.design.rounding import representable
from l1proofs.solvers.design.spectrum import MAX_ORDER, gram_with_errors, least_eigenvalue, restricted_floor
from l1proofs.trusted.exact.cones import cone_faces, face_minima, level_bound, restricted_ratio
from l1proofs.trusted.exact.matrices import minus_diagonal

MAX_SUPPORTS = 5000
# The most columns for which the cone's 3^p/2 faces are enumerated.
MAX_COLUMNS = 10
_TOLERANCE = 1e-7
_FAST_STEPS, _STEPS, _STEPS_IF_WIDE = 6, 100, 12


@dataclass(frozen=True, eq=False)
class UniformInterval(WitnessedInterval):
    """An enclosure of a minimum over supports. The witness lies in the cone of `support`."""

    support: tuple[int, ...]


def restricted_eigenvalue(
    X: Any,
    S: Iterable[int],
    L: Number = 3,
    denominator: str = "support",
    time_limit: float | None = None,
    fast: bool = False,
) -> WitnessedInterval:
    """Enclose the least βᵀΣβ/‖β_S‖₂² ("support") or βᵀΣβ/‖β‖₂² ("full") over ‖β_Sᶜ‖₁ ≤ L‖β_S‖₁.

    With at most 10 columns the interval closes to a relative width of 1e-6, unless `time_limit` runs out;
    None means 120 s. `fast` uses floats alone: the interval is still true, but often wide.

    >>> restricted_eigenvalue([[1, 1], [1, -1]], [0], denominator="full").lower
    Fraction(1, 1)
    """
    problem = _RestrictedProblem(X, L, denominator, time_limit, fast)
    result = problem.minimise([read_support(S, len(problem.design.columns))], 1)
    return WitnessedInterval(result.lower, result.upper, result.witness)


def uniform_restricted_eigenvalue(
    X: Any,
    s: int,
    L: Number = 3,
    denominator: str = "support",
    time_limit: float | None = None,
    fast: bool = False,
) -> UniformInterval:
    """Enclose the least `restricted_eigenvalue` over all supports of size at most s."""
    problem = _RestrictedProblem(X, L, denominator, time_limit, fast)
    if isinstance(s, bool) or not hasattr(s, "__index__") or s < 1:
        raise ValueError(f"s must be a positive integer, not {s!r}")
    p = len(problem.design.columns)
    size = min(operator.index(s), p)  # a larger support has a larger cone and no smaller a denominator
    count = math.comb(p, size)
    likely = sorted(np.argsort(-np.abs(problem.softest), kind="stable")[:size].tolist())
    others: Iterator[list[int]] = map(list, combinations(range(p), size) if count <= MAX_SUPPORTS else ())
    return problem.minimise(chain([likely], (support for support in others if support != likely)), count)


class _RestrictedProblem:
    """The arguments, and the least eigenvalue of Σ, which bounds every restricted one from below."""

    def __init__(self, X: Any, L: Number, denominator: str, time_limit: float | None, fast: bool) -> None:
        if denominator not in ("support", "full"):
            raise ValueError(f"denominator must be 'support' or 'full', not {denominator!r}")
        self.deadline, self.design, self.L = read_deadline(time_limit), read_design(X), read_cone(L)
        self.full, self.fast = denominator == "full", fast
        columns = self.design.columns
        p, n = columns.shape
        self.floor: Number = 0.0
        self.softest = np.ones(p)
        if p <= min(MAX_ORDER, max(n, 100)):
            least, _, self.softest = least_eigenvalue(*gram_with_errors(columns, columns, n))
            self.floor = max(least, 0.0)

    def minimise(self, supports: Iterable[list[int]], count: int) -> UniformInterval:
        """Search these supports, which are some or all of `count`."""
        cones: list[_Cone] = []
        upper: Number = math.inf
        for support in supports:
            cones.append(_Cone(self, support))
            upper = min(upper, cones[-1].upper)
            if self._settled(self.floor, upper) or upper <= cones[-1].search.negligible or self.is_late():
                break
        cones.sort(key=lambda cone: cone.upper)
        for cone in cones[: 2 if self.fast else 20]:
            if not self._settled(max(self.floor, cone.lower), upper) and upper > cone.search.negligible:
                cone.improve_in_floats()
                upper = min(upper, cone.upper)
        if not self.fast:
            self._close(sorted(cones, key=lambda cone: cone.upper))

        best = min(cones, key=lambda cone: cone.upper)
        lower = max(self.floor, min(cone.lower for cone in cones) if len(cones) == count else 0)
        witness = np.empty(len(best.order), dtype=object if self.design.wants_fractions else float)
        witness[best.order] = [Fraction(v) for v in best.witness] if witness.dtype == object else best.witness
        ends = self.design.interval(lower, best.upper)
        return UniformInterval(ends.lower, ends.upper, witness, tuple(best.order[: best.s]))

    def _close(self, cones: list["_Cone"]) -> None:
        """Tighten the cones' ends in rational arithmetic. The most promising cone comes first."""
        p, best = len(self.design.columns), cones[0]
        if self.design.is_exact and p <= MAX_GRAM and not self.is_late():
            best.improve_exactly()
            gram, level = exact_gram(best.design.rational_columns()), rational(best.upper)
            if shown_semidefinite(minus_diagonal(gram, [level] * p)):
                self.floor = best.upper
            elif shown_semidefinite(minus_diagonal(gram, [level] * best.counted)):
                best.lower = best.upper
        upper = best.upper
        for cone in cones if p <= MAX_COLUMNS else ():
            while upper > cone.search.negligible and not self._settled(max(self.floor, cone.lower), upper):
                if not cone.test_level(upper):
                    break
                upper = min(upper, cone.upper)

    def is_late(self) -> bool:
        return clock() > self.deadline

    @staticmethod
    def _settled(lower: Number, upper: Number) -> bool:
        return lower >= upper * (1 - 2 * _TOLERANCE)


class _Cone:
    """Certified ends for one support, with its columns moved to the front."""

    def __init__(self, problem: _RestrictedProblem, support: list[int]) -> None:
        p, s, L = len(problem.design.columns), len(support), float(problem.L)
        self.problem, self.s, self.L = problem, s, L
        self.order = support_first(support, p)
        self.design: DesignColumns = problem.design.take(self.order)
        self.counted = p if problem.full else s  # the entries of β in the denominator
        self.search = PatternSearch(self.design.columns, s, L, (clock() + problem.deadline) / 2)
        self.upper: Number = math.inf
        self.witness: list[Any] = []
        self.starts = [self.search.witness, problem.softest[self.order]]
        self.search.run()
        self.starts.append(self.search.witness)
        self.ratios = [self._offer(start) for start in self.starts]
        # In the cone, the denominator is at most ‖β_S‖₁², or (1 + L²) times that.
        lower = self.search.lower / (s * (1 + L * L * problem.full)) * (1 - rounding_slack(0))
        self.lower: Number = lower if lower > UNDERFLOW else 0.0

    def improve_in_floats(self) -> None:
        if not self.problem.full:
            self.lower = max(self.lower, restricted_floor(self.design.columns, self.s, self.L))
        if self.problem.fast:
            self._descend(self.starts[int(np.argmin(self.ratios))], _FAST_STEPS)
        else:
            for start in reversed(self.starts):
                self._descend(start, _STEPS if len(self.order) <= 100 else _STEPS_IF_WIDE)

    def improve_exactly(self) -> None:
        """Use a single column and the exact φ², which settle orthogonal and singular designs."""
        L = self.problem.L
        self._offer_exact([rational(value) for value in self.starts[0].tolist()])
        lower, _, beta = close_exactly(self.design.rational_columns(), rational(L), self.search)
        self.lower = max(self.lower, lower / (self.s * (1 + L * L * self.problem.full)))
        self._offer_exact([rational(value) for value in beta])

    def test_level(self, upper: Number) -> bool:
        """Raise the lower end to about `upper`, or find a better witness. Returns whether either was done."""
        is_simple = isinstance(upper, Fraction) and upper.denominator < 2**40
        level = rational(upper if is_simple else float(upper) * (1 - _TOLERANCE))
        matrix = minus_diagonal(exact_gram(self.design.rational_columns()), [level] * self.counted)
        L, is_late = rational(self.problem.L), self.problem.is_late
        faces = takewhile(lambda _: not is_late(), cone_faces(self.s, len(matrix), L > 0))
        minima = list(face_minima(matrix, self.s, L, faces))
        if is_late():
            return False
        least, beta = min(minima)
        self.lower = max(self.lower, fraction(level_bound(level, least, self.s)))
        if least < 0:
            self._offer_exact(beta)
            self._descend(np.array([float(fraction(value)) for value in beta]), _STEPS)
        return least >= 0 or self.upper < upper

    def _descend(self, vector: np.ndarray, steps: int) -> None:
        previous = math.inf
        for _ in range(steps):
            beta = as_witness(vector, self.s, self.L)
            if beta is None or clock() > self.problem.deadline:
                return
            with np.errstate(all="ignore"):
                vector = descend(
                    self.design.columns, self.s, self.L, self.counted, beta, self.problem.deadline
                )
            ratio = self._offer(vector)
            if not ratio < previous * (1 - 1e-10):
                return
            previous = ratio

    def _offer(self, vector: np.ndarray) -> float:
        """Certify the ratio of a proposal, and keep it if it is the best."""
        beta = as_witness(vector, self.s, self.L)
        if beta is None:
            return math.inf
        counted = beta[: self.counted]
        ratio = fit_above(self.design.columns, self.s, self.L, beta) / float(counted @ counted)
        ratio = ratio * (1 + rounding_slack(self.counted)) + UNDERFLOW
        if ratio < self.upper:
            self.upper, self.witness = ratio, beta.tolist()
        return ratio

    def _offer_exact(self, beta: list[fmpq]) -> None:
        witness = [fraction(value) for value in beta]
        if not self.design.wants_fractions:
            witness = representable(witness, self.s)
            beta = [rational(value) for value in witness]
        image = exact_image(self.design.rational_columns(), beta)
        ratio = fraction(restricted_ratio(beta, image, self.s, rational(self.problem.L), self.counted))
        if ratio < self.upper:
            self.upper, self.witness = ratio, witness
