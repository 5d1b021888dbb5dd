"""Which entries of a vector are non-zero, and with which signs."""

from __future__ import annotations

from typing import Any

from l1proofs.trusted.terms.axioms import Axiom, Form, any_text
from l1proofs.trusted.terms.term import NONNEGATIVE, And, Eq, Implies, Operator, Term
from l1proofs.trusted.theories.variables import S, u, v
from l1proofs.trusted.theories.vectors import Inner, Norm1, Norm2, NormInf, Size

Support = Operator(
    "Support",
    "name: text, v: vector n -> set n",
    meaning="{self} is the support of {v}",
    value=lambda term, value: [value.sign(x) != 0 for x in value(term.v)],
)
NonZeroCount = Operator(
    "NonZeroCount",
    "v: vector n -> scalar",
    text="‖{v}‖₀",
    tex=r"\left\|{v}\right\|_0",
    sign=NONNEGATIVE,
    is_whole=True,
    value=lambda term, value: value.array(sum(value.sign(x) != 0 for x in value(term.v))),
)
Signs = Operator(
    "Signs",
    "v: vector n -> vector n",
    text="sign({v})",
    tex=r"\operatorname{{sign}}\left({v}\right)",
    value=lambda term, value: value.array([value.sign(x) for x in value(term.v)]),
)


def _smallest_entry(term: Term, value: Any) -> Any:
    sizes = [value.magnitude(x) for x in value(term.v) if value.sign(x)]
    return value.minimum(sizes) if sizes else value.array(0)


SmallestEntry = Operator(
    "SmallestEntry",
    "v: vector n -> scalar",
    text="|{v}|ₘᵢₙ",
    tex=r"\left|{v}\right|_{{\min}}",
    meaning="{self} is the least non-zero absolute entry of {v}, and 0 if there is none",
    sign=NONNEGATIVE,
    value=_smallest_entry,
)

_own, _count, _signs, _least = Support(any_text("S"), v), NonZeroCount(v), Signs(v), SmallestEntry(v)

OPERATORS = (Support, NonZeroCount, Signs, SmallestEntry)
AXIOMS = (
    Axiom(
        "sign_vector",
        "The definition of the vector of signs",
        Form(
            [v],
            And(
                NormInf(_signs) <= 1,
                Eq(Norm1(_signs), _count),
                Eq(Norm2(_signs) ** 2, _count),
                Eq(Inner(_signs, v), Norm1(v)),
            ),
        ),
    ),
    Axiom(
        "support",
        "The definition of the support",
        Form([_own], And(Eq(Size(_own), _count), Eq(Norm1(v[~_own]), 0), Eq(Norm1(_signs[~_own]), 0))),
    ),
    Axiom(
        "count",
        "Counting the non-zero entries on a set and off it",
        Form(
            [v, S],
            And(
                Eq(_count, NonZeroCount(v[S]) + NonZeroCount(v[~S])),
                NonZeroCount(v[S]) <= Size(S),
                Implies(Eq(Norm1(v[S]), 0), Eq(NonZeroCount(v[S]), 0)),
                Implies(Eq(NonZeroCount(v[S]), 0), Eq(Norm1(v[S]), 0)),
            ),
        ),
    ),
    Axiom(
        "least_entry",
        "No non-zero entry is smaller than the smallest",
        Form([v, S], Implies(NormInf(v[S]) > 0, And(_least > 0, _least <= NormInf(v[S])))),
    ),
    Axiom(
        "sign_change",
        "An entry that moves by less than its size keeps its sign",
        Form([u, _own], Implies(NormInf((u - v)[_own]) < _least, Eq(Norm1((Signs(u) - _signs)[_own]), 0))),
    ),
)
