"""Bounds on φ² = min #S·vᵀΣv/‖v_S‖₁² and on κ² = min vᵀΣv/‖v_S‖₂² (or /‖v‖₂²) over ‖v_Sᶜ‖₁ ≤ L‖v_S‖₁.

Σ must be a Gram matrix. The witness is not trusted: it is a dict of rationals, with any of these keys.

    vector     a v in the cone, for the upper end
    diagonal   a d ≥ 0 with Σ − diag(d) semidefinite
    duals      a vector for each sign pattern on S, as `dual_bound` takes
    level      for κ² only: a guess, which is checked on each face of the cone

The bounds are true for any witness, or ValueError is raised. Past `_reordered`, S is the first s indices.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from flint import fmpq, fmpq_mat

from l1proofs.trusted.exact.matrices import Rows, Vector, is_semidefinite, minus_diagonal, pay, words_of

ZERO = fmpq(0)
Face = tuple[list[int], list[list[int]]]


def compatibility_squared(gram: Rows, support: Sequence[int], L: fmpq, witness: Any) -> tuple[fmpq, fmpq]:
    """Two ends for φ²."""
    gram, vector, diagonal, duals = _reordered(gram, support, L, witness)
    s = len(support)
    high = s * min(gram[j][j] for j in range(s))
    if vector:
        high = min(high, compatibility_ratio(vector, _images(gram, [vector], L)[0], s, L))
    # By Cauchy–Schwarz, Σ d_j·v_j² ≥ ‖v_S‖₁²/Σ(1/d_j).
    pay(s, s * words_of([diagonal]))
    floor = s / sum((1 / d for d in diagonal[:s]), ZERO) if all(diagonal[:s]) else ZERO
    return max(floor, _least_over_patterns(gram, s, L, duals)), high


def restricted_squared(
    gram: Rows, support: Sequence[int], L: fmpq, is_full: bool, witness: Any
) -> tuple[fmpq, fmpq]:
    """Two ends for κ², whose denominator is ‖v‖₂² if `is_full` and else ‖v_S‖₂²."""
    gram, vector, diagonal, duals = _reordered(gram, support, L, witness)
    s = len(support)
    counted = len(gram) if is_full else s
    high = min(gram[j][j] for j in range(s))
    if vector:
        high = min(high, restricted_ratio(vector, _images(gram, [vector], L)[0], s, L, counted))
    # In the cone, the denominator is at most ‖v_S‖₁², or (1 + L²) times that.
    by_duals = _least_over_patterns(gram, s, L, duals) / (s * (1 + L * L) if is_full else s)
    low = max(by_duals, min(diagonal[:counted]))
    if "level" in witness:
        [level] = _rationals([witness["level"]], 1)
        matrix, p = minus_diagonal(gram, [level] * counted), len(gram)
        pay(3 ** (p if L > 0 else s) * (64 + p * p) // 4, p * words_of([*matrix, [L]]) // 2)
        least, _ = min(face_minima(matrix, s, L, cone_faces(s, p, L > 0)))
        low = max(low, level_bound(level, least, s))
    return low, high


def compatibility_ratio(vector: Vector, image: Vector, s: int, L: fmpq) -> fmpq:
    """The ratio of φ² at a vector in the cone, given its image under Σ."""
    return s * _dot(vector, image) / _size_on_support(vector, s, L) ** 2


def restricted_ratio(vector: Vector, image: Vector, s: int, L: fmpq, counted: int) -> fmpq:
    """The ratio of κ² at a vector in the cone, whose first `counted` entries make the denominator."""
    _size_on_support(vector, s, L)
    return _dot(vector, image) / _dot(vector[:counted], vector[:counted])


def dual_bound(signs: Sequence[int], dual: Vector, image: Vector, L: fmpq) -> fmpq:
    """A lower bound on the ratio of φ² for the v in the cone with these signs τ on S, from any u and Σu.

    By Cauchy–Schwarz, √(uᵀΣu·vᵀΣv) ≥ vᵀΣu ≥ ‖v_S‖₁·(min_S τ_j(Σu)_j − L·max_Sᶜ |(Σu)_j|).
    """
    s = len(signs)
    inside = min(sign * entry for sign, entry in zip(signs, image[:s], strict=True))
    margin = inside - L * max(map(abs, image[s:]), default=ZERO)
    return s * margin**2 / _dot(dual, image) if margin > 0 else ZERO


def level_bound(level: fmpq, least: fmpq, s: int) -> fmpq:
    """A lower bound on κ², from the least vᵀΣv − level·denominator at ‖v_S‖₁ = 1 in the cone."""
    return level + s * min(least, ZERO)  # there the denominator is at least 1/s


def block_leaders(gram: Rows, s: int) -> list[int]:
    """For each index of S, the first of its block. Blocks are orthogonal, so negating one changes no ratio."""
    leaders: dict[int, int] = {}
    for first in range(s):
        block = [] if first in leaders else [first]
        leaders.setdefault(first, first)
        for j in block:
            linked = [k for k, entry in enumerate(gram[j]) if k not in leaders and entry != 0]
            leaders.update(dict.fromkeys(linked, first))
            block.extend(linked)
    return [leaders[j] for j in range(s)]


def face_minima(matrix: Rows, s: int, L: fmpq, faces: Iterable[Face]) -> Iterator[tuple[fmpq, list[fmpq]]]:
    """Pairs (vᵀ·matrix·v, v) on ‖v_S‖₁ = 1, ‖v_Sᶜ‖₁ ≤ L, one of which is the minimum, convex or not.

    The set is a union of polytopes. A minimiser inside a face of least dimension is the only stationary point
    of that face, for along a line of them it could slide to a smaller face. So singular systems are skipped.
    """
    p, form = len(matrix), fmpq_mat([list(row) for row in matrix])
    for used, constraints in faces:
        count = len(constraints)
        system: list[list[Any]] = [
            [matrix[j][k] for k in used] + [row[i] for row in constraints] for i, j in enumerate(used)
        ]
        system += [row + [0] * count for row in constraints]
        right = fmpq_mat(len(system), 1, [ZERO] * len(used) + [fmpq(1), L][:count])
        try:
            values = dict(zip(used, fmpq_mat(system).solve(right).entries(), strict=False))
        except ZeroDivisionError:
            continue
        if all(sign * values[j] >= 0 for j, sign in zip(used, constraints[0], strict=True)):
            vector = [values.get(j, ZERO) for j in range(p)]
            if sum(map(abs, vector[s:]), ZERO) <= L:
                yield _dot(vector, (fmpq_mat([vector]) * form).entries()), vector


def cone_faces(s: int, p: int, has_room: bool) -> Iterator[Face]:
    """Each face, up to negating v: its free indices, and the signs in ‖v_S‖₁ = 1 and maybe ‖v_Sᶜ‖₁ = L."""
    for on in product((0, 1, -1), repeat=s):
        inside, inner = [j for j in range(s) if on[j]], [sign for sign in on if sign]
        if inner[:1] != [1]:
            continue
        if not has_room:
            yield inside, [inner]
            continue
        yield inside + list(range(s, p)), [inner + [0] * (p - s)]
        for off in product((0, 1, -1), repeat=p - s):
            outside, outer = [s + j for j in range(p - s) if off[j]], [sign for sign in off if sign]
            if outside:
                yield inside + outside, [inner + [0] * len(outer), [0] * len(inner) + outer]


def _least_over_patterns(gram: Rows, s: int, L: fmpq, duals: Rows) -> fmpq:
    """A lower bound on φ², which is 0 unless the duals cover each sign pattern up to negating blocks."""
    leaders, bounds = block_leaders(gram, s), {}
    for dual, image in zip(duals, _images(gram, duals, L), strict=True):
        signs = [1 if entry > 0 else -1 for entry in image[:s]]
        pattern = tuple(sign * signs[leader] for sign, leader in zip(signs, leaders, strict=True))
        bounds[pattern] = dual_bound(signs, dual, image, L)
    return min(bounds.values()) if len(bounds) == 2 ** (s - len(set(leaders))) else ZERO


def _images(gram: Rows, vectors: Rows, L: fmpq) -> list[list[fmpq]]:
    """Σv for each v. This also pays for the few sums over v and Σv that follow."""
    p, words, form = len(gram), words_of([*gram, [L]]), fmpq_mat([list(row) for row in gram])
    for vector in vectors:
        pay(p * (8 + p // 8), words + words_of([vector]))
    return [(fmpq_mat([list(vector)]) * form).entries() for vector in vectors]


def _size_on_support(vector: Vector, s: int, L: fmpq) -> fmpq:
    size = sum(map(abs, vector[:s]), ZERO)
    if size == 0 or sum(map(abs, vector[s:]), ZERO) > L * size:
        raise ValueError("the witness is 0 or lies outside the cone")
    return size


def _dot(left: Vector, right: Vector) -> fmpq:
    return sum((a * b for a, b in zip(left, right, strict=True)), ZERO)


def _reordered(
    gram: Rows, support: Sequence[int], L: fmpq, witness: Any
) -> tuple[Rows, Vector, Vector, Rows]:
    """Σ and the witness's vector, checked diagonal and duals, each with S first."""
    p = len(gram)
    order = [*support, *sorted(set(range(p)) - set(support))]
    if not support or sorted(order) != list(range(p)) or L < 0:
        raise ValueError("a cone needs L ≥ 0 and a non-empty support of distinct columns")
    if not isinstance(witness, dict) or not isinstance(witness.get("duals", []), list):
        raise ValueError("a witness must be a dict, and its duals a list")

    def read(entries: Any) -> list[fmpq]:
        numbers = _rationals(entries, p)
        return [numbers[j] for j in order]

    gram = [read(gram[j]) for j in order]
    diagonal = read(witness.get("diagonal", [0] * p))
    if min(diagonal) < 0 or (any(diagonal) and not is_semidefinite(minus_diagonal(gram, diagonal))):
        raise ValueError("the witness's diagonal does not lie between 0 and Σ")
    vector = read(witness["vector"]) if "vector" in witness else []
    return gram, vector, diagonal, [read(dual) for dual in witness.get("duals", [])]


def _rationals(entries: Any, count: int) -> list[fmpq]:
    pay(count, 1)
    is_shaped = isinstance(entries, list | tuple) and len(entries) == count
    if not is_shaped or not all(isinstance(entry, int | fmpq) for entry in entries):
        raise ValueError(f"expected a list of {count} rationals")
    return [fmpq(entry) for entry in entries]
