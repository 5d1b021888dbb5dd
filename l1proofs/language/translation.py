"""From sympy expressions to plain terms and back, node by node. Neither direction evaluates anything."""

from __future__ import annotations

import sys
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from functools import cmp_to_key, lru_cache
from typing import Any

import sympy as sp

from l1proofs.language.assumptions import plain_symbol, sympy_symbol
from l1proofs.language.refusals import FUNCTIONS, NotForSympy, RefusingNumber
from l1proofs.trusted.errors import StatementError, Unsupported
from l1proofs.trusted.limits import MAX_DEPTH, PastLimit, metered
from l1proofs.trusted.normal_form.normaliser import evident_sign
from l1proofs.trusted.printing.terms import as_latex, as_text
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.signatures import SCALAR, STATEMENT
from l1proofs.trusted.terms.symbols import Symbol
from l1proofs.trusted.terms.term import POSITIVE, REAL, Operator, Term, is_length, literal
from l1proofs.trusted.terms.traversal import substitute
from l1proofs.trusted.theories import table  # noqa: F401  (a term is pickled by its tag in the table)
from l1proofs.trusted.theories.scalars import Named

MAX_FLOAT_DIGITS = 12
MODEL_LENGTHS = ("n", "p")

OPERATORS: dict[type, Operator] = {
    sp.Add: core.Add, sp.Mul: core.Mul, sp.Pow: core.Pow, sp.Abs: core.Abs, sp.sign: core.Sign,
    sp.Max: core.Max, sp.Min: core.Min, sp.exp: core.Exp, sp.log: core.Log,
    sp.Le: core.Le, sp.Lt: core.Lt, sp.Ge: core.Ge, sp.Gt: core.Gt, sp.Eq: core.Eq, sp.Ne: core.Ne,
    sp.And: core.And, sp.Or: core.Or, sp.Not: core.Not, sp.Implies: core.Implies,
}  # fmt: skip
CONSTANTS = {sp.true: core.TRUE, sp.false: core.FALSE, sp.pi: core.PI, sp.E: core.E}
COMMUTATIVE = (core.Add, core.Mul, core.Max, core.Min)
_CLASSES = {op: kind for kind, op in OPERATORS.items()}
_SINGLETONS = {term: constant for constant, term in CONSTANTS.items()}


class Wrapper:
    """A plain term as users hold it."""

    term: Term

    def __repr__(self) -> str:
        return as_text(self.term)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return type(self), (self.term,)

    def _repr_latex_(self) -> str:
        return f"${as_latex(self.term)}$"


class Scalar(Wrapper, RefusingNumber, sp.Symbol):
    """To sympy, a symbol of which only the sign is known.

    It is never told of an integer: sympy 1.14 takes 2/(n·p) − 1 for positive if n and p are integers.
    """

    def __new__(cls, term: Term) -> Scalar:
        return _scalar(term)

    def _hashable_content(self) -> tuple[str]:
        return (self.term.key,)

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> sp.Basic:
        return Scalar(_with_subs(self.term, old, new))

    def _latex(self, printer: Any) -> str:
        return as_latex(self.term)

    @property
    def body(self) -> sp.Expr:
        """What a name stands for."""
        return to_sympy(self.term.body)

    def doit(self, **hints: Any) -> sp.Expr:
        return self.body.doit(**hints) if self.term.op is Named else self


@lru_cache(maxsize=4096)
def _scalar(term: Term) -> Scalar:
    scalar = sp.Symbol.__xnew__(Scalar, term.name or as_text(term), **{_sign(term): True})
    scalar.term = term
    return scalar


def _sign(term: Term) -> str:
    if term.op is not Named:
        return POSITIVE if is_length(term) else term.op.sign
    try:
        with metered(20_000):
            return evident_sign(term)
    except PastLimit:
        return REAL


def _with_subs(term: Term, old: sp.Basic, new: sp.Basic) -> Term:
    """`subs` reaches into a term, and evaluates there as it does outside. It stops at a name."""
    if term.name or not term.args:
        return term
    parts = (
        to_term(to_sympy(part).subs(old, new))
        if part.sort in (SCALAR, STATEMENT)
        else _with_subs(part, old, new)
        for part in term.args
    )
    return substitute(term, dict(zip(term.args, parts, strict=True)))


def _decimal(number: sp.Float) -> Fraction:
    shortest = repr(float(number))
    digits = len(Decimal(shortest).normalize().as_tuple().digits)
    is_more_precise = number not in (sp.Float(shortest, precision=number._prec), sp.Float(float(number)))
    if not (number.is_zero or sys.float_info.min <= abs(float(number)) <= sys.float_info.max):
        raise StatementError(
            f"the float {number} is out of the range of Python's floats: write it with integers or Rational"
        )
    if digits > MAX_FLOAT_DIGITS or (number._prec > 53 and is_more_precise):
        raise StatementError(
            f"the float {number} has more than {MAX_FLOAT_DIGITS} digits, so it is not clear which number"
            " is meant: write it with Rational, as in Rational(1, 3)"
        )
    return Fraction(Decimal(shortest))


def in_order(op: Operator, *parts: Term) -> Term:
    """The order of a sum or a product is sympy's and not the user's, so it must not tell two terms apart."""
    return op(
        *sorted(parts, key=lambda part: (part.op is not core.Number, part.key))
        if op in COMMUTATIVE
        else parts
    )


def to_term(value: Any, depth: int = 0) -> Term:
    """A sympy expression or statement, a number, or one of the model's terms."""
    if isinstance(value, Term):
        return value
    if isinstance(value, Wrapper):
        return value.term
    if not isinstance(value, sp.Basic):
        value = as_scalar(value)
    if depth > MAX_DEPTH:
        raise PastLimit("the depth of a term", MAX_DEPTH)
    return _translated(value, depth)


@lru_cache(maxsize=8192, typed=True)
def _translated(value: sp.Basic, depth: int) -> Term:
    if isinstance(value, sp.Symbol):
        name = f"{value.name}#{value.dummy_index}" if isinstance(value, sp.Dummy) else value.name
        return plain_symbol(name, value.assumptions0)
    if isinstance(value, sp.Rational | sp.Float):
        return literal(_decimal(value) if value.is_Float else Fraction(int(value.p), int(value.q)))
    if value in CONSTANTS:
        return CONSTANTS[value]
    if type(value) not in OPERATORS:
        kind = type(value).__name__
        instead = f"; {FUNCTIONS[kind]}" if kind in FUNCTIONS else ""
        raise Unsupported(f"the claim language has no {kind}: {value}{instead}")
    if isinstance(value, sp.log) and len(value.args) > 1:
        raise Unsupported(f"write {value} as a quotient of natural logarithms")
    if value.is_Relational and not all(isinstance(side, sp.Expr) for side in value.args):
        raise Unsupported(f"{value} compares statements: write two implications instead")
    return in_order(OPERATORS[type(value)], *[to_term(part, depth + 1) for part in value.args])


def as_scalar(value: Any) -> sp.Expr:
    try:
        scalar = sp.sympify(value, strict=True)  # strict: numbers only, never text
    except NotForSympy:
        raise
    except sp.SympifyError:
        scalar = None
    if not isinstance(scalar, sp.Expr) or scalar.is_Matrix:
        raise StatementError(f"expected a number or a scalar expression, not {value!r}")
    return scalar


def to_sympy(term: Term, lengths: Collection[str] = MODEL_LENGTHS) -> Any:
    """A scalar or a statement. The positive integer symbols named in `lengths` are the model's own."""
    if term.op is core.Number:
        return sp.Rational(term.value)
    if term.op is Symbol:
        return Scalar(term) if term.name in lengths and is_length(term) else sympy_symbol(term)
    if term in _SINGLETONS:
        return _SINGLETONS[term]
    if term.op not in _CLASSES:
        return to_sympy(term.x, lengths) if term.op is core.Whole else Scalar(term)
    parts = [to_sympy(part, lengths) for part in term.args]
    if term.op in (core.Add, core.Mul):  # as sympy orders them, so that the result equals what was typed
        parts.sort(key=cmp_to_key(_compared))
    return _CLASSES[term.op](*parts, evaluate=False)


def _compared(first: sp.Expr, second: sp.Expr) -> int:
    return second.is_Number - first.is_Number or first.compare(second)


def evaluated(term: Term, lengths: Collection[str] = MODEL_LENGTHS) -> Any:
    """A scalar as sympy would rewrite it: for showing a number, and for searches. It decides nothing."""
    if term.op in _CLASSES and term.sort == SCALAR:
        return _CLASSES[term.op](*(evaluated(part, lengths) for part in term.args))
    return evaluated(term.x, lengths) if term.op is core.Whole else to_sympy(term, lengths)
