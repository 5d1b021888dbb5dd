"""The search over sign patterns in floats. Every bound that it keeps has been certified."""

import math
from functools import cache

import numpy as np

from l1proofs.solvers.compiled import clock
from l1proofs.solvers.design.certify import lower_bounds, upper_bound
from l1proofs.solvers.design.nearest import nearest_points
from l1proofs.solvers.design.screen import Screen
from l1proofs.solvers.design.spectrum import compatibility_floor

# Past this size of S, the sign patterns are not enumerated.
MAX_ENUMERATED = 24
# A screened pattern is dropped once its bound is within this share of the best witness.
_TOLERANCE = 1e-7
_SCREEN_STEPS = 60
_DESCENT_STEPS = 8
_BATCH_ENTRIES = 2**17
# Up to this many multiplications, solving every pattern is quicker than setting up the screen.
_DIRECT_WORK = 1e6
# Compiled code cannot read the clock, so it gets the time left as a number of multiplications.
_WORK_PER_SECOND = 4e9
_MIN_WORK = 1e6


def sign_patterns(codes: np.ndarray, s: int) -> np.ndarray:
    """One row of ±1 per code: bit j − 1 makes sign j negative. Sign 0 is +1, as β and −β have one ratio."""
    return 1.0 - 2.0 * ((2 * codes[:, None] >> np.arange(s)) & 1)


@cache
def all_patterns(s: int) -> np.ndarray:
    return sign_patterns(np.arange(2 ** (s - 1)), s)


def work_until(deadline: float) -> float:
    return max((deadline - clock()) * _WORK_PER_SECOND, _MIN_WORK)


class PatternSearch:
    """The best witness so far, and certified lower bounds. The first s of `columns` are those of S."""

    def __init__(self, columns: np.ndarray, s: int, L: float, deadline: float) -> None:
        self.columns, self.s, self.L, self.deadline = columns, s, L, deadline
        squares = np.einsum("ji,ji->j", columns[:s], columns[:s])
        shortest = squares.argmin()
        # A ratio this small is zero but for rounding.
        self.negligible = min(1e-13, max(1e-22 * float(squares[shortest]) / columns.shape[1], 1e-270))
        self.witness = np.zeros(len(columns))
        self.witness[shortest] = 1.0
        self.upper = upper_bound(columns, s, L, self.witness)
        self.floor = 0.0  # holds for all patterns
        self.bounds: np.ndarray | None = None  # one for each pattern's code, if they are enumerated

    @property
    def lower(self) -> float:
        return self.floor if self.bounds is None else max(self.floor, float(self.bounds.min()))

    @property
    def closed(self) -> bool:
        return self.upper <= self.negligible or self.lower >= self.upper * (1 - 1e-6)

    def run(self) -> None:
        s, (p, n) = self.s, self.columns.shape
        if s <= 2 or (s <= 10 and 2 ** (s - 1) * n * p * min(n, p) <= _DIRECT_WORK):
            self.bounds = self._solve(all_patterns(s), np.zeros(p))
            return
        if s <= MAX_ENUMERATED:
            self.bounds = np.zeros(2 ** (s - 1))
        if self._finished():
            return
        if s > 8:
            self.floor = compatibility_floor(self.columns, s, self.L)
        # Proposals from a degenerate design may not be finite. They then certify nothing.
        with np.errstate(all="ignore"):
            screen = Screen(self.columns, s, self.L)
            for signs in screen.hardest_signs()[: 1 if self.bounds is not None else MAX_ENUMERATED]:
                if not self._finished():
                    self._descend(screen, signs)
            if self.bounds is not None:
                self._enumerate(screen, self.bounds)

    def _finished(self) -> bool:
        goal = max(self.negligible, self.floor / (1 - _TOLERANCE))
        return self.upper <= goal or clock() > self.deadline

    def _descend(self, screen: Screen, signs: np.ndarray) -> None:
        """Flip one sign at a time while that seems to help, since a good witness makes pruning quick."""
        flips = 1 - 2 * np.eye(self.s + 1, self.s, k=-1)
        for _ in range(4 * self.s):
            proposals = screen.run(signs * flips, math.inf, _DESCENT_STEPS)
            best = proposals.values.argmin()
            signs = signs * flips[best]
            if not proposals.values[best] < proposals.values[0] * (1 - _TOLERANCE) or self._finished():
                break
        proposals = screen.run(signs[None], self.upper, _SCREEN_STEPS)
        if lower_bounds(self.columns, self.L, signs[None], proposals.directions)[0] < self.upper:
            self._solve(signs[None], np.r_[signs, proposals.outside[0]])

    def _enumerate(self, screen: Screen, bounds: np.ndarray) -> None:
        batch = max(_BATCH_ENTRIES // max(self.columns.shape), 32)
        for first in range(0, len(bounds), batch):
            if self._finished():
                return
            signs = sign_patterns(np.arange(first, min(first + batch, len(bounds))), self.s)
            proposals = screen.run(signs, self.upper * (1 - _TOLERANCE / 2), _SCREEN_STEPS)
            found = lower_bounds(self.columns, self.L, signs, proposals.directions)
            survivors = np.flatnonzero(found < self.upper * (1 - _TOLERANCE))
            for row in survivors[np.argsort(proposals.values[survivors], kind="stable")]:
                if found[row] < self.upper * (1 - _TOLERANCE) and not self._finished():
                    start = np.concatenate([signs[row], proposals.outside[row]])
                    found[row] = max(found[row], self._solve(signs[row : row + 1], start)[0])
            bounds[first : first + batch] = found

    def _solve(self, signs: np.ndarray, start: np.ndarray) -> np.ndarray:
        """Run the active-set method, keep its witness if that is the best, and return the lower bounds."""
        directions, beta, winner = nearest_points(
            self.columns, self.L, signs, start, self.upper, self.negligible, work_until(self.deadline)
        )
        if winner >= 0 and (ratio := upper_bound(self.columns, self.s, self.L, beta)) < self.upper:
            self.upper, self.witness = ratio, beta
        return lower_bounds(self.columns, self.L, signs, directions)
