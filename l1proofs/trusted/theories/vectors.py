"""Vectors of symbolic length, sets of their indices, norms and inner products."""

from __future__ import annotations

from typing import Any

from l1proofs.trusted.terms.axioms import Axiom, Form, any_text
from l1proofs.trusted.terms.term import NONNEGATIVE, Abs, And, Eq, Implies, Max, Operator, Term
from l1proofs.trusted.theories.variables import S, c, p, u, v


def has_its_shape(leaf: Term, entries: Any, value: Any) -> bool:
    return value.fits(leaf, entries)


VectorSymbol = Operator(
    "VectorSymbol",
    "name: text, n: length -> vector n",
    meaning="{self} is any fixed vector of length {n}",
    admits=has_its_shape,
)
NamedVector = Operator(
    "NamedVector",
    "name: text, body: vector n -> vector n",
    meaning="{self} = {body}",
    value=lambda term, value: value(term.body),
)
SetSymbol = Operator(
    "SetSymbol",
    "name: text, n: length -> set n",
    meaning="{self} is any fixed subset of 1, …, {n}",
    admits=has_its_shape,
)
Coordinate = Operator(
    "Coordinate",
    "name: text, n: length -> set n",
    meaning="{self} is any one index among 1, …, {n}",
    admits=lambda leaf, mask, value: value.fits(leaf, mask) and sum(mask) == 1,
)
AllIndices = Operator(
    "AllIndices",
    "n: length -> set n",
    text="1…{n}",
    tex="1{{:}}{n}",
    value=lambda term, value: [True] * value.whole(term.n),
)
Size = Operator(
    "Size",
    "S: set n -> scalar",
    text="#{S}",
    tex=r"\left|{S}\right|",
    sign=NONNEGATIVE,
    is_whole=True,
    value=lambda term, value: value.array(int(sum(value(term.S)))),
)
UnitVector = Operator(
    "UnitVector",
    "j: Coordinate n -> vector n",
    text="e[{j}]",
    tex="e_{{{j}}}",
    value=lambda term, value: value.array([int(inside) for inside in value(term.j)]),
)
Ones = Operator(
    "Ones",
    "n: length -> vector n",
    text="𝟏{n:unless n}",
    tex=r"\mathbf{{1}}{n:unless n}",
    value=lambda term, value: value.array([1] * value.whole(term.n)),
)
Entrywise = Operator(
    "Entrywise",
    "u: vector n, v: vector n -> vector n",
    text="({u:operand}∘{v:operand})",
    tex=r"\left({u:operand} \circ {v:operand}\right)",
    meaning="u∘v is the entrywise product",
    value=lambda term, value: [x * y for x, y in zip(value(term.u), value(term.v), strict=True)],
)
MinimumEntry = Operator(
    "MinimumEntry",
    "v: vector n -> scalar",
    text="minⱼ({v})ⱼ",
    tex=r"\min_j \left({v}\right)_j",
    meaning="minⱼ(·)ⱼ is the least entry of a vector, with its sign",
    value=lambda term, value: value.minimum(list(value(term.v))),
)
Inner = Operator(
    "Inner",
    "u: vector n, v: vector n -> scalar",
    text="⟨{u}, {v}⟩",
    tex=r"\left\langle {u}, {v}\right\rangle",
    value=lambda term, value: value.dot(value(term.u), value(term.v)),
)


def _norm(tag: str, text: str, tex: str, of_entries: Any) -> Operator:
    return Operator(
        tag,
        "v: vector n -> scalar",
        text=f"‖{{v}}‖{text}",
        tex=rf"\left\|{{v}}\right\|_{tex}",
        sign=NONNEGATIVE,
        value=lambda term, value: of_entries(value(term.v), value),
    )


Norm1 = _norm("Norm1", "₁", "1", lambda v, value: value.add([value.magnitude(x) for x in v]))
Norm2 = _norm("Norm2", "₂", "2", lambda v, value: value.sqrt(value.dot(v, v)))
NormInf = _norm("NormInf", "∞", r"\infty", lambda v, value: value.maximum([value.magnitude(x) for x in v]))
NORMS = (Norm1, Norm2, NormInf)
"""The normal form takes a factor out of these."""


def _bounds_inner(bound: Term) -> Form:
    return Form([u, v], And(Inner(u, v) <= bound, -Inner(u, v) <= bound))


def _compared(v: Term, size: Term) -> Term:
    return And(
        NormInf(v) <= Norm2(v),
        Norm2(v) <= Norm1(v),
        Norm1(v) ** 2 <= size * Norm2(v) ** 2,
        Norm2(v) ** 2 <= size * NormInf(v) ** 2,
    )


unit = UnitVector(Coordinate(any_text("j"), p))

_SETS = (SetSymbol, Coordinate, AllIndices)
OPERATORS = (
    VectorSymbol,
    NamedVector,
    *_SETS,
    Size,
    UnitVector,
    Ones,
    Entrywise,
    MinimumEntry,
    Inner,
    *NORMS,
)
AXIOMS = (
    Axiom(
        "triangle",
        "The triangle inequality",
        *(Form([norm(u), norm(v)], norm(u + v) <= norm(u) + norm(v)) for norm in NORMS),
    ),
    Axiom(
        "split",
        "The ℓ1 and ℓ∞ norms, over a set and its complement",
        Form(
            [v, S],
            And(Eq(Norm1(v), Norm1(v[S]) + Norm1(v[~S])), Eq(NormInf(v), Max(NormInf(v[S]), NormInf(v[~S])))),
        ),
    ),
    Axiom("holder", "Hölder's inequality", _bounds_inner(NormInf(u) * Norm1(v))),
    Axiom("cauchy_schwarz", "The Cauchy–Schwarz inequality", _bounds_inner(Norm2(u) * Norm2(v))),
    Axiom("norm_comparison", "How the norms compare on a set", Form([v, S], _compared(v[S], Size(S)))),
    Axiom("full_norm_comparison", "How the norms compare", Form([v], _compared(v, p))),
    Axiom(
        "minimum_entry",
        "The laws of the entrywise order, for one vector",
        Form(
            [MinimumEntry(v), c, S],
            And(
                Abs(MinimumEntry(v)) <= NormInf(v),
                Implies(c >= 0, Eq(MinimumEntry(c * v), c * MinimumEntry(v))),
                Implies(MinimumEntry(v) >= 0, And(MinimumEntry(v[S]) >= 0, Eq(Inner(Ones(p), v), Norm1(v)))),
            ),
        ),
    ),
    Axiom(
        "entrywise_order",
        "The laws of the entrywise order, for two vectors",
        Form([MinimumEntry(v), unit], MinimumEntry(v) <= Inner(unit, v)),
        Form(
            [MinimumEntry(v), u],
            And(
                MinimumEntry(u) + MinimumEntry(v) <= MinimumEntry(u + v),
                Implies(MinimumEntry(v) >= 0, MinimumEntry(u) * Norm1(v) <= Inner(u, v)),
            ),
        ),
    ),
    Axiom(
        "negative_part",
        "No entry is below the sum of the negative ones",
        Form([MinimumEntry(v)], Inner(Ones(p), v) - Norm1(v) <= 2 * MinimumEntry(v)),
    ),
    Axiom("unit_norm", "A unit vector has norm 1", Form([unit], And(*(Eq(norm(unit), 1) for norm in NORMS)))),
)
