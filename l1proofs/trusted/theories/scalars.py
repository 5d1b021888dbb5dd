"""Levels and abbreviations, and the laws of exp, log and derivatives."""

from __future__ import annotations

from fractions import Fraction
from math import factorial
from typing import Any

from l1proofs.trusted.errors import StatementError, Undecided, Unsupported
from l1proofs.trusted.terms.axioms import (
    Axiom,
    Condition,
    Derived,
    Form,
    any_scalar,
    any_text,
    fixed,
    where_defined,
)
from l1proofs.trusted.terms.symbols import Symbol
from l1proofs.trusted.terms.term import (
    NONNEGATIVE,
    ONE,
    POSITIVE,
    ZERO,
    Abs,
    Add,
    And,
    Eq,
    Exp,
    Implies,
    Log,
    Mul,
    Ne,
    Number,
    Operator,
    Pow,
    Term,
)
from l1proofs.trusted.terms.traversal import averages, substitute, walk
from l1proofs.trusted.theories.variables import a, b

MAX_ORDER = 99

Level = Operator(
    "Level",
    "name: text -> scalar",
    meaning="0 < {self} < 1",
    sign=POSITIVE,
    admits=lambda leaf, x, value: value.has_shape(x, ()) and value.sign(x) > 0 and value.sign(1 - x) > 0,
)
Named = Operator(
    "Named",
    "name: text, body: scalar -> scalar",
    meaning="{self} = {body}",
    value=lambda term, value: value(term.body),
)


def _absolute_power(term: Term, value: Any) -> Any:
    base, order = value(term.x), value(term.order)
    if not value.sign(base):
        return base
    try:
        exponent = Fraction(*value.ratio(order))
    except Undecided:
        exponent = None
    if exponent is not None and exponent.denominator <= 2 and exponent < 50:  # an equality stays decidable
        return value.power(value.magnitude(base), exponent)
    return value.exp(order * value.log(value.magnitude(base)))


AbsolutePower = Operator(
    "AbsolutePower",
    "x: scalar, order: scalar -> scalar",
    text="|{x}|^{order:operand}",
    tex=r"\left|{x}\right|^{{{order}}}",
    sign=NONNEGATIVE,
    domain=lambda term: [term.order > 0],
    value=_absolute_power,
)
"""Unlike a power with a symbolic exponent, it is defined at x = 0."""


def _require_symbol(point: Term) -> None:
    if point.x.op is not Symbol:
        raise StatementError("a derivative is taken in a plain symbol, not in {}", point.x)


MeanPoint = Operator(
    "MeanPoint",
    "name: text, f: scalar, x: scalar, a: scalar -> scalar",
    meaning="{self} is the mean value theorem's point for {f}, between {a} and {x}",
    check=_require_symbol,
)
"""A point strictly between a and x, or a itself if the two are equal.

It is one where f or its derivative is undefined, if there is any. Otherwise, if f is defined at both ends,
the derivative there is the slope of the chord. It has a name so that no citation can replace x.
"""


def derivative(f: Term, x: Term) -> Term:
    """It cancels nothing, so it is undefined wherever its rule fails."""
    if f is x or x not in walk(f):
        return ONE if f is x else ZERO
    if f.op not in (Add, Mul, Pow, Exp, Log):
        raise Unsupported("{} cannot be differentiated in {}", f, x)
    if f.op is Pow and f.exponent.op is not Number:
        return f * derivative(f.exponent * Log(f.base), x)
    parts, slopes = f.args, [derivative(part, x) for part in f.args]
    if f.op is Add:
        return Add(*slopes)
    if f.op is Mul:
        return Add(*(Mul(*parts[:i], slope, *parts[i + 1 :]) for i, slope in enumerate(slopes)))
    if f.op is Pow:
        return Mul(f.exponent, f.base ** (f.exponent.value - 1), slopes[0])
    return (f if f.op is Exp else f.x**-1) * slopes[0]


def _at(f: Term, x: Term, point: Term) -> Term:
    return substitute(f, {x: point})


def _mean_value() -> Form:
    f, x, start, inside, slope = map(any_scalar, ("f", "x", "f(a)", "f(ξ)", "f′(ξ)"))
    point = MeanPoint(any_text("xi"), f, x, a)
    statement = And(
        Implies(a < x, And(a < point, point < x)),
        Implies(x < a, And(x < point, point < a)),
        Implies(Eq(x, a), Eq(f, start)),
        where_defined([inside], Eq(f, start + (x - a) * slope)),
    )
    derived = [
        Derived(start, "f with a put for x", _at, (f, x, a)),
        Derived(inside, "f with ξ put for x", _at, (f, x, point)),
        Derived(slope, "the derivative at ξ", lambda f, x, at: _at(derivative(f, x), x, at), (f, x, point)),
    ]
    return Form([point], statement, derived=derived)


def _taylor() -> Form:
    def is_odd(order: Term) -> bool:
        return order.op is Number and order.value in range(1, MAX_ORDER + 1, 2)

    def polynomial(a: Term, order: Term) -> Term:
        return Add(1, *(a**k / factorial(k) for k in range(1, int(order.value) + 1)))

    k, taylor = any_scalar("k"), any_scalar("T")
    return Form(
        [a, k],
        taylor <= Exp(a),
        [Condition(k, f"{{}} is an odd number from 1 to {MAX_ORDER}", is_odd)],
        [Derived(taylor, "1 + a + … + aᵏ/k!", polynomial, (a, k))],
    )


def _for_its_value(F: Term, a: Term, b: Term) -> Term:
    """A term that asks for a by its operator, as a vector that attains a does, reads more of a than its value."""
    holders = (term for term in walk(F, into_names=False) if a in term.args)
    kept = [term for term in holders if any(a.op.tag in part.kinds for part in term.op.signature.parts)]
    return substitute(F, {a: b} | {term: term for term in kept})


def _congruence(*conditions: Condition) -> Form:
    """A literal stays, as x² is defined at more points than x^b. So does an index that a limit runs along."""
    after = any_scalar("F(b)")
    return Form(
        [_F, a, b],
        Implies(Eq(a, b), Eq(_F, after)),
        [Condition(a, "{} is no literal number", lambda a: a.op is not Number), *conditions],
        [Derived(after, "F with b put for a, except in a witness of a", _for_its_value, (_F, a, b))],
    )


_F, _LIMITS = any_scalar("F"), ("Limit", "Converges")
_is_pointwise = Condition(_F, "{} holds no average", lambda F: not averages(F))
_has_no_limit = Condition(
    _F, "{} holds no limit", lambda F: not any(m.op.tag in _LIMITS for m in averages(F))
)

OPERATORS = (Level, Named, AbsolutePower, MeanPoint)
AXIOMS = (
    Axiom(
        "congruence",
        "Equal numbers may stand for each other",
        _congruence(_is_pointwise),
        _congruence(*fixed(a, b), _has_no_limit),
    ),
    Axiom(
        "absolute_power",
        "The definition of |a|ᵇ",
        Form(
            [AbsolutePower(a, b)],
            Eq(AbsolutePower(a, b), Abs(a) ** b),
            [Condition(b, "{} is a literal number", lambda b: b.op is Number)],
        ),
    ),
    Axiom("exp_sum", "exp turns sums into products", Form([a, b], Eq(Exp(a + b), Exp(a) * Exp(b)))),
    Axiom("exp_log", "The definition of log", Form([a], Eq(Exp(Log(a)), a))),
    Axiom(
        "exp_tangent",
        "exp lies above its tangents, so it increases and is convex",
        Form(
            [a, b],
            And(Implies(Eq(a, b), Eq(Exp(a), Exp(b))), Implies(Ne(a, b), Exp(b) * (1 + a - b) < Exp(a))),
        ),
    ),
    Axiom("exp_taylor", "exp lies above its Taylor polynomials of odd order", _taylor()),
    Axiom("mean_value", "The mean value theorem", _mean_value()),
)
