"""Constants of a design, and its lasso solutions. A design is a list of rows, and Σ is XᵀX/n."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import comb
from typing import Any

from flint import ctx, fmpq

from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.exact import cones, matrices, numbers
from l1proofs.trusted.exact.matrices import Rows
from l1proofs.trusted.exact.numbers import ZERO, dot, sign

MAX_SUBSETS = 5000


def rational(rows: Rows) -> Rows:
    if not all(isinstance(entry, fmpq) for row in rows for entry in row):
        raise Undecided("a matrix is not plainly rational")
    return rows


def gram(X: Rows, columns: Sequence[int]) -> Rows:
    """The block of Σ on some columns."""
    return matrices.gram(rational([[row[j] for j in columns] for row in X]))


def subsets(among: Sequence[int], size: int) -> list[tuple[int, ...]]:
    if len(among) > MAX_SUBSETS or comb(len(among), size) > MAX_SUBSETS:
        raise Undecided("there are too many sets of columns")
    matrices.pay(comb(len(among), size) * size, 1)
    return list(combinations(among, size))


def eigenvalue(X: Rows, columns: Sequence[int], is_least: bool) -> Any:
    find = matrices.least_eigenvalue if is_least else matrices.largest_eigenvalue
    with ctx.workprec(numbers.PRECISIONS[0]):
        return numbers.enclosure(*find(gram(X, columns))) if columns else numbers.ONE


def gram_solution(X: Rows, columns: Sequence[int], target: Sequence[Any], shift: Any = ZERO) -> list[Any]:
    """The z that is zero off the columns, and has Σz + shift·z = target on them."""
    system = rational(matrices.minus_diagonal(gram(X, columns), [-shift] * len(columns))) if columns else []
    rows, right = dict(zip(columns, matrices.inverse(system), strict=True)), [target[j] for j in columns]
    return [dot(rows[j], right) if j in rows else ZERO for j in range(len(target))]


def shortest_fit(X: Rows, mask: Sequence[bool], y: Sequence[Any]) -> list[Any]:
    """The shortest least squares solution on the columns of the mask."""
    kept = [[x if inside else ZERO for x, inside in zip(row, mask, strict=True)] for row in X]
    return [dot(row, y) for row in matrices.pseudo_inverse(rational(kept))]


def irrepresentable(X: Rows, columns: Sequence[int]) -> fmpq:
    outside = [row for j, row in enumerate(gram(X, range(len(X[0])))) if j not in columns]
    return max((numbers.total(map(abs, gram_solution(X, columns, row))) for row in outside), default=ZERO)


def cone_widths(L: Any) -> list[fmpq]:
    """L if it is rational, and else a rational on each side of it."""
    return sorted({max(end, ZERO) for end in numbers.rational_ends(L)})


def least_on_cones(X: Rows, supports: Sequence[Any], L: Any, is_full: bool | None, witnesses: Any) -> Any:
    """The least κ over the supports, or φ if `is_full` is None. Each support has a witness for each width."""
    matrix, lows, highs = gram(X, range(len(X[0]))), [], []
    for support, own in zip(supports, witnesses, strict=True):
        found = [
            cones.compatibility_squared(matrix, support, width, witness)
            if is_full is None
            else cones.restricted_squared(matrix, support, width, is_full, witness)
            for width, witness in zip(cone_widths(L), own, strict=True)
        ]
        lows.append(found[-1][0])  # a wider cone can only lower the constant
        highs.append(found[0][1])
    return numbers.power(numbers.enclosure(min(lows), min(highs)), Fraction(1, 2))


def pulls(X: Rows, y: Sequence[Any], b: Sequence[Any]) -> list[Any]:
    """Xᵀ(y − Xb)."""
    residual = [entry - dot(row, b) for row, entry in zip(X, y, strict=True)]
    return [dot(column, residual) for column in zip(*X, strict=True)]


def corrected(X: Rows, y: Sequence[Any], t: Any, start: Sequence[Any], signs: Sequence[Any]) -> list[Any]:
    """The start, moved on the columns that have a sign until their pulls are t times that sign."""
    excess = [(pull - side * t) / len(X) for pull, side in zip(pulls(X, y, start), signs, strict=True)]
    step = gram_solution(X, [j for j, side in enumerate(signs) if side], excess)
    return [entry + change for entry, change in zip(start, step, strict=True)]


def tied_columns(X: Rows, y: Sequence[Any], t: Any, b: Sequence[Any]) -> list[int] | None:
    """The columns whose pulls are ±t, or None unless b minimises ‖y − Xb‖₂² + 2t‖b‖₁.

    It does so exactly when no pull exceeds t in size, and the pull is t·sign(bⱼ) where bⱼ ≠ 0.
    """
    tied = []
    for j, (pull, side) in enumerate(zip(pulls(X, y, b), map(sign, b), strict=True)):
        room = sign(t - side * pull) if side else min(sign(t - pull), sign(t + pull))
        if room < 0 or (side and room):
            return None
        tied += [] if room else [j]
    return tied


def are_independent(X: Rows, columns: Sequence[int]) -> bool:
    """False also where that is not plain."""
    try:
        return not columns or bool(matrices.solve(gram(X, columns), [ZERO] * len(columns)))
    except (ZeroDivisionError, Undecided):
        return False


def fewest_non_zeros(X: Rows, y: Sequence[Any], t: Any, solution: Sequence[Any]) -> Any:
    """All solutions have the same pulls, and a sparsest has independent columns."""
    known, pulled = sum(sign(entry) != 0 for entry in solution), pulls(X, y, solution)
    tied = tied_columns(X, y, t, solution) or []
    target = [(dot(c, y) - pull) / len(X) for c, pull in zip(zip(*X, strict=True), pulled, strict=True)]
    for size in range(1, known):
        if comb(len(tied), size) > MAX_SUBSETS:
            return numbers.enclosure(fmpq(size), fmpq(known))
        for columns in subsets(tied, size):
            try:
                if tied_columns(X, y, t, gram_solution(X, columns, target)) is not None:
                    return fmpq(size)
            except ZeroDivisionError:
                continue
    return fmpq(known)
