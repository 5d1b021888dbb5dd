"""Margin functions G on u ≥ 0, and their convex conjugates. On an instance, G is c·u^q: the pair (c, q)."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.axioms import Axiom, Form, any_margin, any_scalar
from l1proofs.trusted.terms.term import NONNEGATIVE, And, Eq, Implies, Number, Operator, Term
from l1proofs.trusted.theories.variables import c


def _read_pair(leaf: Term, data: Any, value: Any) -> tuple[Any, Fraction]:
    if not isinstance(data, list | tuple) or len(data) != 2:
        raise StatementError("{} must be a pair (c, q), for the function c * u**q, not {}", leaf, data)
    exponent = data[1] if isinstance(data[1], Fraction) else Fraction(*value.ratio(value.array(data[1])))
    return value.array(data[0]), exponent


MarginSymbol = Operator(
    "MarginSymbol",
    "name: text -> margin",
    meaning="{self} is any convex function on {_u} ≥ 0 with {self} ≥ 0, {self}(0) = 0 and a finite conjugate",
    read=_read_pair,
    admits=lambda leaf, G, value: value.has_shape(G[0], ()) and value.sign(G[0]) > 0 and G[1] > 1,
)


def _require_exponent(G: Term) -> None:
    if not (G.q.op is Number and G.q.value > 1):
        raise StatementError("a power margin needs a rational exponent above 1, not {}", G.q)


PowerMargin = Operator(
    "PowerMargin",
    "c: scalar, q: scalar -> margin",
    text="({_u} ↦ {c:operand}·{_u}^{q:operand})",
    tex=r"\left({_u} \mapsto {c:operand} {{{_u}}}^{{{q}}}\right)",
    check=_require_exponent,
    domain=lambda G: [G.c > 0],
    value=lambda G, value: (value(G.c), G.q.value),
)


def _on_half_line(tag: str, rule: Any, **notation: Any) -> Operator:
    return Operator(
        tag,
        "G: margin, x: scalar -> scalar",
        sign=NONNEGATIVE,
        domain=lambda term: [term.x >= 0],
        value=lambda term, value: rule(*value(term.G), value(term.x), value),
        **notation,
    )


def _maximiser(c: Any, q: Fraction, x: Any, value: Any) -> Any:
    return value.power(x / (c * value.array(q)), 1 / (q - 1))


MarginValue = _on_half_line(
    "MarginValue", lambda c, q, x, value: c * value.power(x, q), text="{G}({x})", tex=r"{G}\left({x}\right)"
)
Conjugate = _on_half_line(
    "Conjugate",
    lambda c, q, x, value: x * _maximiser(c, q, x, value) * value.array(1 - 1 / q),
    text="{G}∗({x})",
    tex=r"{G}^*\left({x}\right)",
    meaning="{G}∗({_v}) is the supremum over {_u} ≥ 0 of {_u}·{_v} minus the function's value at {_u}",
)
Maximiser = _on_half_line(
    "Maximiser",
    _maximiser,
    text="u∗({G}, {x})",
    tex=r"u^*\left({G}, {x}\right)",
    meaning="{self} is a point that attains the supremum {G}∗({x})",
)
"""A u that attains the conjugate's supremum. One exists, since a finite conjugate makes G superlinear."""


def margin_at(G: Term, u: Term) -> Term:
    return G.c * u**G.q if G.op is PowerMargin else MarginValue(G, u)


MARGINS = (PowerMargin(c, any_scalar("q")), any_margin("G"))
"""The patterns for which an axiom about a margin has a form."""


def _supremum(G: Term) -> Form:
    u, v = any_scalar("u"), any_scalar("v")
    conjugate, best = Conjugate(G, v), Maximiser(G, v)
    is_largest = Implies(u >= 0, u * v - margin_at(G, u) <= conjugate)
    return Form([conjugate, u], And(is_largest, Eq(conjugate, best * v - margin_at(G, best))))


OPERATORS = (MarginSymbol, PowerMargin, MarginValue, Conjugate, Maximiser)
AXIOMS = (Axiom("supremum", "The definition of the convex conjugate", *map(_supremum, MARGINS)),)
