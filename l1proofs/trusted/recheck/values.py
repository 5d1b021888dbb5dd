"""Exact values as plain data (Fractions, formulas and texts, in lists and dicts), and plain data as JSON."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from flint import fmpq

from l1proofs.trusted.errors import Undecided, require
from l1proofs.trusted.exact.numbers import Real
from l1proofs.trusted.kernel.encoding import Decoder, Encoder, rational
from l1proofs.trusted.limits import spend
from l1proofs.trusted.terms.term import PI, Abs, Add, Exp, Log, Mul, Term, literal

_FUNCTIONS = {"log": Log, "exp": Exp, "abs": Abs}


def plain(number: Any) -> Any:
    """A Fraction, or a formula with no leaf. An enclosure has neither, and raises Undecided."""
    if isinstance(number, fmpq):
        return Fraction(int(number.p), int(number.q))
    return _formula(number) if isinstance(number, Real) else number


def _formula(number: Any) -> Term:
    if not isinstance(number, Real):
        return literal(plain(number))
    addends = []
    for product, factor in number.terms.items():
        spend(5 + 5 * len(product))
        roots: dict[Fraction | int, int] = {}
        factors = []
        for atom, exponent in product:
            if atom.kind == "between":
                raise Undecided("an enclosure has no formula")
            if atom.kind == "base" and isinstance(atom.argument, fmpq) and atom.argument < 4096:
                roots[exponent] = roots.get(exponent, 1) * int(atom.argument)  # √2·√3 reads better as √6
                continue
            base = PI if atom.kind == "pi" else _formula(atom.argument)
            base = _FUNCTIONS[atom.kind](base) if atom.kind in _FUNCTIONS else base
            factors.append(base if exponent == 1 else base**exponent)
        factors = [literal(base) ** exponent for exponent, base in sorted(roots.items())] + factors
        factors = factors if factor == 1 and factors else [_formula(factor), *factors]
        addends.append(Mul(*factors) if len(factors) > 1 else factors[0])
    return Add(*addends) if len(addends) > 1 else addends[0]


def write(data: Any, encode: Encoder) -> Any:
    """A rational is a string. Only an index or a flag stays a number."""
    data = plain(data)
    if isinstance(data, list | tuple):
        return [write(entry, encode) for entry in data]
    if isinstance(data, dict):
        return {"parts": {name: write(entry, encode) for name, entry in data.items()}}
    if isinstance(data, Term):
        return {"formula": encode.tree(data)}
    if isinstance(data, Fraction):
        return encode.tree(literal(data))
    return {"text": data} if isinstance(data, str) else data


def read(written: Any, decode: Decoder) -> Any:
    spend(0.5)
    if isinstance(written, list):
        return [read(entry, decode) for entry in written]
    if not isinstance(written, dict):
        return written if written is None or isinstance(written, int) else rational(written)
    ((kind, content),) = written.items()
    if kind == "parts":
        return {name: read(entry, decode) for name, entry in content.items()}
    require(kind == "formula" or (kind == "text" and isinstance(content, str)), "a value is of no known kind")
    return decode(content) if kind == "formula" else content
