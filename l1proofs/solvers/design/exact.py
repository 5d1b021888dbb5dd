"""Closes the interval exactly: the sign patterns that floats could not exclude are solved in rationals."""

import math
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat

from l1proofs.solvers.compiled import clock
from l1proofs.solvers.design.arguments import fraction, rational, round_up
from l1proofs.solvers.design.nearest import nearest_points
from l1proofs.solvers.design.patterns import PatternSearch, sign_patterns, work_until
from l1proofs.solvers.design.rational import MAX_GRAM, exact_gram, exact_image, shown_semidefinite
from l1proofs.trusted.exact.cones import block_leaders, compatibility_ratio, dual_bound
from l1proofs.trusted.exact.matrices import minus_diagonal

# One rational solve cannot be interrupted, so its size is limited.
MAX_ACTIVE = 200
# With more patterns than this too close for floats to rank, an interval that floats closed is kept.
MAX_TIES = 1024
_FEW_TIES = 8

# (column, factor) stands for factor·X_column, as in `nearest`. Column -1 is the atom 0.
_Atom = tuple[int, fmpq]


def close_exactly(
    columns: fmpq_mat, L: fmpq, search: PatternSearch
) -> tuple[Fraction, Fraction, list[Fraction]]:
    """The lower end, the upper end and the witness, starting from a finished search in floats."""
    s = search.s
    solver = PatternSolver(columns, L, search)
    witness = [rational(value) for value in search.witness.tolist()]
    upper = compatibility_ratio(witness, solver.image(witness), s, L)

    def settle(signs: list[int]) -> fmpq:
        """Solve a pattern, keep its witness if that is the best, and return its lower bound."""
        nonlocal upper, witness
        beta = solver.solve(signs)
        if beta is None:
            return fmpq(0)
        image = solver.image(beta)
        if (ratio := compatibility_ratio(beta, image, s, L)) <= upper:
            upper, witness = ratio, beta
        return dual_bound(signs, beta, image, L)

    best_signs = [-1 if value < 0 else 1 for value in witness[:s]]
    best_signs = [sign * best_signs[0] for sign in best_signs]
    best_bound = settle(best_signs)
    lower = rational(search.lower)
    codes = None if search.bounds is None else np.flatnonzero(search.bounds < round_up(fraction(upper)))
    if upper > 0 and (codes is None or len(codes) > _FEW_TIES) and columns.nrows() <= MAX_GRAM:
        gram = exact_gram(columns)
        # If βᵀΣβ ≥ upper·‖β_S‖₂² for every β, then ‖β_S‖₁² ≤ s‖β_S‖₂² makes `upper` the minimum.
        if shown_semidefinite(minus_diagonal(gram, [upper] * s)):
            lower = upper
        elif codes is not None:
            leading_bits = sum(1 << leader for leader in set(block_leaders(gram, s))) >> 1
            codes = codes[codes & leading_bits == 0]
    if codes is not None and len(codes) > MAX_TIES and search.lower >= search.upper * (1 - 1e-6):
        codes = None
    if lower < upper and codes is not None and search.bounds is not None:
        least = upper  # every pattern left out of `codes` is at least this, or mirrors one in it
        for code in codes[np.argsort(search.bounds[codes], kind="stable")]:
            bound = rational(search.bounds[code])
            if upper == 0 or bound >= upper or clock() > search.deadline:
                least = min(least, bound)  # the bounds of the patterns still to come are no smaller
                break
            signs = sign_patterns(code[None], s)[0].astype(int).tolist()
            least = min(least, max(bound, best_bound if signs == best_signs else settle(signs)))
        lower = max(lower, least)
    return fraction(lower), fraction(upper), [fraction(value) for value in witness]


class PatternSolver:
    """Wolfe's method in rationals, from the active set that floats suggest. It only proposes."""

    def __init__(self, columns: fmpq_mat, L: fmpq, search: PatternSearch) -> None:
        self.columns, self.rows, self.L, self.search = columns, columns.tolist(), L, search

    def image(self, beta: list[fmpq]) -> list[fmpq]:
        return exact_image(self.columns, beta)

    def in_floats(self, signs: list[int]) -> np.ndarray:
        """About the β that is optimal for the pattern."""
        search, pattern, start = self.search, np.array([signs], dtype=float), np.zeros(len(self.rows))
        work = work_until(search.deadline)
        return nearest_points(search.columns, search.L, pattern, start, math.inf, search.negligible, work)[1]

    def solve(self, signs: list[int]) -> list[fmpq] | None:
        """The β that is optimal for the pattern, as far as the limits allow. It is its own dual."""
        weights = self._guess(signs)
        if len(weights) > MAX_ACTIVE:
            return None
        while True:
            try:
                targets = self._affine_minimum(list(weights))
            except ZeroDivisionError:  # the guessed atoms are dependent; those that enter later never are
                weights = {(0, fmpq(signs[0])): fmpq(1), (-1, fmpq(0)): fmpq(1)}
                continue
            pairs = list(zip(weights.items(), targets, strict=True))
            step = min((w / (w - target) for (_, w), target in pairs if target < 0), default=1)
            weights = {atom: moved for (atom, w), target in pairs if (moved := w + step * (target - w)) > 0}
            beta = [fmpq(0)] * len(self.rows)
            for (column, factor), weight in weights.items():
                beta[column] += factor * weight
            if clock() > self.search.deadline or len(weights) > MAX_ACTIVE:
                return beta
            if step == 1:
                atom = self._entering(signs, list(weights), self.image(beta))
                if atom is None:
                    return beta
                weights[atom] = fmpq(0)

    def _guess(self, signs: list[int]) -> dict[_Atom, fmpq]:
        search, s, beta = self.search, len(signs), self.in_floats(signs)
        used = np.flatnonzero(np.abs(beta) > 1e-12).tolist()
        inside = [(j, fmpq(signs[j])) for j in used if j < s] or [(0, fmpq(signs[0]))]
        outside = [(j, self.L if beta[j] > 0 else -self.L) for j in used if j >= s]
        if not outside or np.abs(beta[s:]).sum() < search.L * (1 - 1e-9):
            outside.append((-1, fmpq(0)))
        return {atom: fmpq(1, len(atoms)) for atoms in (inside, outside) for atom in atoms}

    def _affine_minimum(self, atoms: list[_Atom]) -> list[fmpq]:
        points = fmpq_mat([self.rows[column] for column, _ in atoms])
        gram = (points * points.transpose()).tolist()
        inside = [int(0 <= column < self.search.s) for column, _ in atoms]
        system = [
            [entry * factor * other for entry, (_, other) in zip(row, atoms, strict=True)] + [mark, 1 - mark]
            for row, (_, factor), mark in zip(gram, atoms, inside, strict=True)
        ]
        system += [[*inside, 0, 0], [*(1 - mark for mark in inside), 0, 0]]
        right = fmpq_mat(len(system), 1, [0] * len(atoms) + [1, 1])
        return fmpq_mat(system).solve(right).entries()[:-2]

    def _entering(self, signs: list[int], atoms: list[_Atom], products: list[fmpq]) -> _Atom | None:
        """The atom that shortens Xβ fastest, if any does."""
        s = len(signs)
        level = {0 <= column < s: factor * products[column] for column, factor in atoms}
        offers = [(j, fmpq(sign)) for j, sign in enumerate(signs)] + [(-1, fmpq(0))]
        offers += [(j, -self.L if products[j] > 0 else self.L) for j in range(s, len(products))]
        slope, atom = min((factor * products[j] - level[0 <= j < s], (j, factor)) for j, factor in offers)
        return atom if slope < 0 else None
