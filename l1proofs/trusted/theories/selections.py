"""Sets made from other sets or by a threshold, projections on sets of columns, and entrywise powers."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from l1proofs.trusted.terms.axioms import Axiom, Form, any_text
from l1proofs.trusted.terms.term import Abs, And, Eq, Implies, Number, Operator, Term
from l1proofs.trusted.theories.sparsity import NonZeroCount, Support
from l1proofs.trusted.theories.variables import S, X, a, b, p, t, v, y
from l1proofs.trusted.theories.vectors import NORMS, Inner, Norm1, Norm2, NormInf, Ones, Size, unit


def _of_two_sets(tag: str, text: str, tex: str, holds: Callable[[bool, bool], bool]) -> Operator:
    return Operator(
        tag,
        "S: set n, other: set n -> set n",
        text=f"({{S}} {text} {{other}})",
        tex=rf"\left({{S}} \{tex} {{other}}\right)",
        value=lambda term, value: list(map(holds, value(term.S), value(term.other))),
    )


# The normal form writes the masks of these three with the masks of their parts.
Intersection = _of_two_sets("Intersection", "∩", "cap", operator.and_)
Union = _of_two_sets("Union", "∪", "cup", operator.or_)
Difference = _of_two_sets("Difference", "∖", "setminus", operator.gt)
COMBINED = (Intersection, Union, Difference)

Above = Operator(
    "Above",
    "v: vector n, t: scalar -> set n",
    text="{{|{v}| > {t}}}",
    tex=r"\left\{{\left|{v}\right| > {t}\right\}}",
    meaning="{self} is the set of the indices at which {v} exceeds {t} in absolute value",
    value=lambda term, value: [
        value.sign(value.add([value.magnitude(x), -value(term.t)])) > 0 for x in value(term.v)
    ],
)


def _entry_powers(term: Term, value: Any) -> list[Any]:
    def raised(size: Any) -> Any:
        if term.exponent.op is Number:
            return value.power(size, term.exponent.value)
        return value.exp(value(term.exponent) * value.log(size))

    value(term.exponent)  # it must be defined even if every entry is zero
    return [raised(value.magnitude(x)) if value.sign(x) else value.array(0) for x in value(term.v)]


EntryPowers = Operator(
    "EntryPowers",
    "v: vector n, exponent: scalar -> vector n",
    text="(|{v}|^{exponent:operand})",
    tex=r"\left(\left|{v}\right|^{{{exponent}}}\right)",
    meaning="{self} has the absolute entries of {v} to the power {exponent}, and 0 where {v} is 0",
    value=_entry_powers,
)
ShortestFit = Operator(
    "ShortestFit",
    "X: matrix n p, S: set p, y: vector n -> vector p",
    text="{X}[{S}]⁺({y})",
    tex=r"{X}_{{{S}}}^{{+}}\left({y}\right)",
    meaning="{self} is the shortest {_b} that minimises ‖{y} - {X}{_b}‖₂ among those that are zero outside {S}",
    value=lambda z, value: value.designs.shortest_fit(value(z.X), value(z.S), value(z.y)),
)


def spanned(projection: Term) -> Term:
    """A projection as a combination of its columns, which is its normal form."""
    return projection.X @ ShortestFit(*projection.args)[projection.S]


Projected = Operator(
    "Projected",
    "X: matrix n p, S: set p, y: vector n -> vector n",
    text="Π{X:unless X}[{S}]({y})",
    tex=r"\Pi_{{{S}}}{X:unless X}\left({y}\right)",
    meaning="{self} is the orthogonal projection of {y} on the span of the columns of {X} in {S}",
    value=lambda term, value: value(spanned(term)),
)

_above, _projected = Above(v, t), Projected(X, S, y)
_support = Support(any_text("V"), v)
_large, _non_zero = Intersection(S, _above), Intersection(S, _support)

OPERATORS = (*COMBINED, Above, EntryPowers, ShortestFit, Projected)
AXIOMS = (
    Axiom("size", "The size of a set is a sum of ones", Form([S], Eq(Size(S), Inner(Ones(p), Ones(p)[S])))),
    Axiom(
        "one_entry",
        "On one index, each norm is the absolute entry",
        Form([v, unit], And(*(Eq(norm(v[unit.j]), Abs(Inner(unit, v))) for norm in NORMS))),
    ),
    Axiom(
        "threshold",
        "The entries above a threshold exceed it, and the others do not",
        Form(
            [_above, S],
            And(
                t * Size(_large) <= Norm1(v[_large]),
                Implies(Size(_large) > 0, t < NormInf(v[_large])),
                Implies(t >= 0, t**2 * Size(_large) <= Norm2(v[_large]) ** 2),
                Implies(t >= 0, NormInf(v[Difference(S, _above)]) <= t),
            ),
        ),
        Form([_support, S], Implies(Size(_non_zero) > 0, NormInf(v[_non_zero]) > 0)),
    ),
    Axiom(
        "projection",
        "What a projection leaves is orthogonal to its columns, so Pythagoras' theorem holds",
        Form(
            [_projected, v],
            And(
                Eq(Inner(y - _projected, X @ v[S]), 0),
                Eq(Norm2(y - X @ v[S]) ** 2, Norm2(y - _projected) ** 2 + Norm2(_projected - X @ v[S]) ** 2),
            ),
        ),
    ),
    Axiom(
        "entry_powers",
        "The laws of powers, entry by entry",
        Form(
            [EntryPowers(v, a), b],
            And(
                Eq(Inner(EntryPowers(v, a), EntryPowers(v, b)), Norm1(EntryPowers(v, a + b))),
                Eq(Norm1(EntryPowers(v, 0)), NonZeroCount(v)),
                Eq(Norm1(EntryPowers(v, 2)), Norm2(v) ** 2),
                *(Eq(norm(EntryPowers(v, 1)), norm(v)) for norm in NORMS),
            ),
        ),
    ),
)
