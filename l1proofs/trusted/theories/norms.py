"""Norms other than the ℓ1, ℓ2 and ℓ∞ ones, with their duals and subspace constants.

On an instance a norm is a list of blocks (weight, q, indices), and R(v) = Σ weight·‖v[indices]‖_q for q among 1,
2 and INFINITY. The indices partition the entries. With q = RANK they count the entries by falling size instead.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cmp_to_key
from itertools import accumulate
from typing import Any

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.limits import spend
from l1proofs.trusted.terms.axioms import Axiom, Derived, Form, any_norm, any_statement, any_text, any_vector
from l1proofs.trusted.terms.term import NONNEGATIVE, And, Eq, Implies, Operator, Term, both
from l1proofs.trusted.theories.sparsity import NonZeroCount, SmallestEntry
from l1proofs.trusted.theories.variables import S, p, u, v
from l1proofs.trusted.theories.vectors import NORMS, Entrywise, Inner, Norm1, Norm2, NormInf, Size

INFINITY, RANK = "inf", "rank"
DUAL_ORDERS: dict[Any, Any] = {1: INFINITY, 2: 2, INFINITY: 1}
Blocks = Sequence[tuple[Any, Any, Sequence[int]]]


def _read_blocks(leaf: Term, data: Any, value: Any) -> Blocks:
    def whole(number: Any) -> Any:
        top, bottom = value.ratio(value.array(number))
        return top if bottom == 1 else None

    try:
        rows = [(1, 2, group) for group in data] if leaf.op is GroupNorm else data
        return [
            (value.array(w), q if q == INFINITY else whole(q), list(map(whole, group)))
            for w, q, group in rows
        ]
    except (TypeError, ValueError):
        wanted = (
            "groups of indices"
            if leaf.op is GroupNorm
            else f"blocks [weight, 1 or 2 or {INFINITY!r}, indices]"
        )
        raise StatementError(f"{{}} must list {wanted}, not {{}}", leaf, data) from None


def _is_partition(leaf: Term, blocks: Blocks, value: Any) -> bool:
    indices, length = [j for _, _, group in blocks for j in group], value.whole(leaf.n)
    spend(len(indices) / 8)
    if len(indices) != length or set(indices) != set(range(length)):
        return False
    return all(g and q in DUAL_ORDERS and value.has_shape(w, ()) and value.sign(w) > 0 for w, q, g in blocks)


def _falling_sizes(entries: Any, value: Any) -> list[Any]:
    def order(x: Any, y: Any) -> int:
        spend(1)
        return value.sign(value.add([y, -x]))

    return sorted(map(value.magnitude, entries), key=cmp_to_key(order))


AnyNorm = Operator(
    "AnyNorm",
    "name: text, n: length -> norm n",
    meaning="{self} is any fixed norm on vectors of length {n}",
    admits=_is_partition,
    read=_read_blocks,
)
"""Its data are a list of blocks. They reach only some norms, which is enough for a counterexample."""
GroupNorm = Operator(
    "GroupNorm",
    "name: text, n: length -> norm n",
    meaning="{self}({_v}) is the sum of the 2-norms of {_v} on the groups of any fixed partition of 1, …, {n}",
    admits=_is_partition,
    read=_read_blocks,
)
"""Its data are a list of groups, each a list of indices."""
WeightedNorm = Operator(
    "WeightedNorm",
    "w: vector n -> norm n",
    text="ℓ₁[{w}]",
    tex=r"\ell_1\left[{w}\right]",
    meaning="ℓ₁[w](v) is Σⱼ|wⱼ|·|vⱼ|",
    value=lambda R, value: [(value.magnitude(x), 1, [j]) for j, x in enumerate(value(R.w))],
)
SortedNorm = Operator(
    "SortedNorm",
    "w: vector n -> norm n",
    text="ℓ↓[{w}]",
    tex=r"\ell_\downarrow\left[{w}\right]",
    meaning="ℓ↓[w](v) is Σⱼ|w|₍ⱼ₎·|v|₍ⱼ₎, with the entries of both in order of falling size",
    value=lambda R, value: [(x, RANK, [j]) for j, x in enumerate(_falling_sizes(value(R.w), value))],
)


def is_definite(R: Term) -> list[Term]:
    """What makes it a norm: zero weights leave only a seminorm, which has no dual."""
    if R.op is WeightedNorm:
        return [NonZeroCount(R.w) >= R.n]
    return [NormInf(R.w) > 0] if R.op is SortedNorm else []


def _of_order(q: Any, entries: Sequence[Any], value: Any) -> Any:
    if q == 2:
        return value.sqrt(value.add([x * x for x in entries]))
    return (value.maximum if q == INFINITY else value.add)([value.magnitude(x) for x in entries])


def measure(blocks: Blocks, entries: Any, value: Any) -> Any:
    entries = _falling_sizes(entries, value) if blocks[0][1] == RANK else entries
    return value.add([w * _of_order(q, [entries[j] for j in group], value) for w, q, group in blocks])


def dual_measure(blocks: Blocks, entries: Any, value: Any) -> Any:
    if blocks[0][1] == RANK:
        sums = accumulate(_falling_sizes(entries, value)), accumulate(w for w, _, _ in blocks)
        return value.maximum([top / bottom for top, bottom in zip(*sums, strict=True)])
    return value.maximum(
        [_of_order(DUAL_ORDERS[q], [entries[j] for j in g], value) / w for w, q, g in blocks]
    )


def _met(term: Term, value: Any) -> list[tuple[Any, Any, int, int]]:
    """For each block: its weight and order, how many of its indices are in the set, and how many it has."""
    blocks, mask = value(term.R), list(value(term.S))
    spend(len(blocks) / 4 + len(mask) / 16)
    mask = sorted(mask, reverse=True) if blocks[0][1] == RANK else mask
    return [(w, q, sum(bool(mask[j]) for j in group), len(group)) for w, q, group in blocks]


def _decomposes(term: Term, value: Any) -> Any:
    met = _met(term, value)
    if met[0][1] == RANK:
        is_trivial = len({inside for _, _, inside, _ in met}) == 1
        return value.array(int(is_trivial or not value.sign(value.add([met[0][0], -met[-1][0]]))))
    return value.array(int(all(q == 1 or inside in (0, size) for _, q, inside, size in met)))


def _subspace_constant(term: Term, value: Any) -> Any:
    counts = [(w, inside if q == 1 else min(inside, 1)) for w, q, inside, _ in _met(term, value)]
    return value.sqrt(value.add([w * w * count for w, count in counts]))


def _cover(term: Term, value: Any) -> list[bool]:
    mask = value(term.S)
    covered = {j for _, _, group in value(term.R) if any(mask[i] for i in group) for j in group}
    return [j in covered for j in range(len(mask))]


def _leading(term: Term, value: Any) -> Any:
    kept = [(w * inside, q, [j]) for j, (w, q, inside, _) in enumerate(_met(term, value))]
    return measure(kept, value(term.v), value)


NormOf = Operator(
    "NormOf",
    "R: norm n, v: vector n -> scalar",
    text="{R}({v})",
    tex=r"{R}\left({v}\right)",
    sign=NONNEGATIVE,
    value=lambda term, value: measure(value(term.R), value(term.v), value),
)
DualNormOf = Operator(
    "DualNormOf",
    "R: norm n, v: vector n -> scalar",
    text="{R}∗({v})",
    tex=r"{{{R}}}^{{*}}\left({v}\right)",
    meaning="{R}∗({_u}) is the largest ⟨{_u}, {_v}⟩ over {R}({_v}) ≤ 1",
    sign=NONNEGATIVE,
    domain=lambda term: is_definite(term.R),
    value=lambda term, value: dual_measure(value(term.R), value(term.v), value),
)
GENERAL_NORMS = (NormOf, DualNormOf)
"""The normal form takes a factor out of these too."""
ALL_NORMS = (*NORMS, *GENERAL_NORMS)
Decomposes = Operator(
    "Decomposes",
    "R: norm n, S: set n -> scalar",
    text="[{R} decomposes on {S}]",
    tex=r"\left[{R} \text{{ decomposes on }} {S}\right]",
    meaning="{self} is 1 if {R}({_v}) = {R}({_v}[{S}]) + {R}({_v}[{S}ᶜ]) for all {_v}, and otherwise 0",
    sign=NONNEGATIVE,
    value=_decomposes,
)
SubspaceConstant = Operator(
    "SubspaceConstant",
    "R: norm n, S: set n -> scalar",
    text="Ψ({R}, {S})",
    tex=r"\Psi\left({R}, {S}\right)",
    meaning="{self} is the largest {R}({_v}[{S}]) over ‖{_v}‖₂ ≤ 1",
    sign=NONNEGATIVE,
    value=_subspace_constant,
)
Cover = Operator(
    "Cover",
    "R: GroupNorm n, S: set n -> set n",
    text="cover({R}, {S})",
    tex=r"\operatorname{{cover}}\left({R}, {S}\right)",
    meaning="{self} is the union of the groups of {R} that meet {S}",
    value=_cover,
)
GroupCount = Operator(
    "GroupCount",
    "R: GroupNorm n, S: set n -> scalar",
    text="#groups({R}, {S})",
    tex=r"\#\operatorname{{groups}}\left({R}, {S}\right)",
    meaning="{self} is the number of the groups of {R} that meet {S}",
    sign=NONNEGATIVE,
    is_whole=True,
    value=lambda term, value: value.array(sum(inside > 0 for _, _, inside, _ in _met(term, value))),
)
LeadingPart = Operator(
    "LeadingPart",
    "R: SortedNorm n, S: set n, v: vector n -> scalar",
    text="{R}({v}; #{S})",
    tex=r"{R}\left({v}; \left|{S}\right|\right)",
    meaning="{self} is the sum of the first #{S} terms of {R}({v})",
    sign=NONNEGATIVE,
    value=_leading,
)
Aligned = Operator(
    "Aligned",
    "R: norm n, v: vector n -> vector n",
    text="v∗({R}, {v})",
    tex=r"v^*\left({R}, {v}\right)",
    meaning="{self} is a {_z} with {R}({_z}) ≤ 1 that makes ⟨{v}, {_z}⟩ largest",
    domain=lambda term: is_definite(term.R),
)
"""Proofs use it. It has no value on an instance."""


def of_another(norm: Term, vector: Term) -> Term:
    """The same norm, of another vector."""
    return norm.op(*norm.args[:-1], vector)


_R, _G, _w = any_norm("R", p), GroupNorm(any_text("G"), p), u
_W, _J, _cover_of_S = WeightedNorm(_w), SortedNorm(_w), Cover(_G, S)
_z = any_vector("z", p)
_is_definite = any_statement("D")

_TRIANGLES = [Form([op(_R, u), op(_R, v)], op(_R, u + v) <= op(_R, u) + op(_R, v)) for op in GENERAL_NORMS]

OPERATORS = (
    *(AnyNorm, GroupNorm, WeightedNorm, SortedNorm, *GENERAL_NORMS),
    *(Decomposes, SubspaceConstant, Cover, GroupCount, LeadingPart, Aligned),
)
AXIOMS = (
    Axiom("norm_triangle", "The triangle inequality, for any norm and its dual", *_TRIANGLES),
    Axiom(
        "definite",
        "A norm vanishes at zero, and nowhere else",
        Form(
            [NormOf(_R, v)],
            And(
                Implies(Eq(Norm1(v), 0), Eq(NormOf(_R, v), 0)),
                Implies(And(_is_definite, Eq(NormOf(_R, v), 0)), Eq(Norm1(v), 0)),
            ),
            derived=[
                Derived(_is_definite, "that R is no mere seminorm", lambda R: both(*is_definite(R)), (_R,))
            ],
        ),
    ),
    Axiom(
        "dual_pairing",
        "The dual norm bounds an inner product",
        Form(
            [DualNormOf(_R, u), v],
            And(*(product <= DualNormOf(_R, u) * NormOf(_R, v) for product in (Inner(u, v), -Inner(u, v)))),
        ),
    ),
    Axiom(
        "dual_attained",
        "Some vector attains a dual norm",
        Form(
            [DualNormOf(_R, v)],
            And(NormOf(_R, Aligned(_R, v)) <= 1, Eq(Inner(v, Aligned(_R, v)), DualNormOf(_R, v))),
        ),
    ),
    Axiom(
        "decomposition",
        "The definition of decomposability",
        Form(
            [NormOf(_R, v), S],
            Implies(Decomposes(_R, S) > 0, Eq(NormOf(_R, v), NormOf(_R, v[S]) + NormOf(_R, v[~S]))),
        ),
    ),
    Axiom(
        "subspace_constant",
        "The subspace constant bounds its ratio",
        Form([SubspaceConstant(_R, S), v], NormOf(_R, v[S]) <= SubspaceConstant(_R, S) * Norm2(v[S])),
    ),
    Axiom(
        "groups",
        "A group norm decomposes on unions of groups, and its subspace constant counts them",
        Form(
            [_G, S],
            And(
                Decomposes(_G, _cover_of_S) > 0,
                Eq(SubspaceConstant(_G, S) ** 2, GroupCount(_G, S)),
                Eq(SubspaceConstant(_G, _cover_of_S), SubspaceConstant(_G, S)),
                GroupCount(_G, S) <= Size(S),
            ),
        ),
    ),
    Axiom("cover", "A set lies in its cover", Form([_cover_of_S, v], Eq(Norm1(v[S][~_cover_of_S]), 0))),
    Axiom(
        "group_comparison",
        "A group norm lies between the ℓ2 and ℓ1 norms, and its dual between their duals",
        Form([NormOf(_G, v)], And(Norm2(v) <= NormOf(_G, v), NormOf(_G, v) <= Norm1(v))),
        Form([DualNormOf(_G, v)], And(NormInf(v) <= DualNormOf(_G, v), DualNormOf(_G, v) <= Norm2(v))),
    ),
    Axiom(
        "weights",
        "A weighted ℓ1 norm decomposes on every set, and lies between the multiples of ℓ1 by its extreme weights",
        Form(
            [NormOf(_W, v), S],
            And(
                Decomposes(_W, S) > 0,
                Eq(SubspaceConstant(_W, S), Norm2(_w[S])),
                NormOf(_W, v[S]) <= NormInf(_w[S]) * Norm1(v[S]),
                Implies(both(*is_definite(_W)), SmallestEntry(_w[S]) * Norm1(v[S]) <= NormOf(_W, v[S])),
            ),
        ),
    ),
    Axiom(
        "weighted_sum",
        "The definition of the weighted ℓ1 norm",
        Form([_w, v], And(*(Eq(Norm1(Entrywise(*pair)), NormOf(_W, v)) for pair in ((_w, v), (v, _w))))),
    ),
    Axiom(
        "rearrangement",
        "A sorted norm pairs weights with entries in the way that gives the largest sum",
        Form(
            [NormOf(_J, v), _z, S],
            And(
                NormOf(_J, _z[S]) + NormOf(_J, v) - LeadingPart(_J, S, v) <= NormOf(_J, _z[S] + v[~S]),
                NormOf(_J, v[S]) <= LeadingPart(_J, S, v),
                LeadingPart(_J, S, v) <= NormOf(_J, v),
                LeadingPart(_J, S, v) <= SubspaceConstant(_J, S) * Norm2(v),
            ),
        ),
    ),
)
