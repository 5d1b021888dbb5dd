"""Numbers and symbols in floats, with what depends on the term alone worked out once."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

from l1proofs.trusted.terms.instance import BUILT_IN, Rule
from l1proofs.trusted.terms.symbols import Symbol, kinds_of, signs_of
from l1proofs.trusted.terms.term import Add, Mul, Number, Operator, Pow, Term


@lru_cache(maxsize=4096)
def _rounded(number: Term) -> float:
    return float(number.value)


@lru_cache(maxsize=4096)
def _assumptions(symbol: Term) -> tuple[set[int], list[str]]:
    return signs_of(symbol), kinds_of(symbol)


def _is_in_range(symbol: Term, number: Any, value: Any) -> bool:
    signs, kinds = _assumptions(symbol)
    if type(number) is float and math.isfinite(number) and kinds in ([], ["integer"]):
        return (number > 0) - (number < 0) in signs and (not kinds or number.is_integer())
    assert Symbol.admits is not None
    return Symbol.admits(symbol, number, value)


def _power(term: Term, value: Any) -> Any:
    base, exponent = term.args
    if exponent.op is Number and isinstance(number := value(base), float) and 0 < number < math.inf:
        try:
            return math.pow(number, _rounded(exponent))
        except OverflowError:
            pass
    return BUILT_IN[Pow](term, value)


RULES: dict[Operator, Rule] = {
    Number: lambda term, value: _rounded(term),
    Add: lambda term, value: value.add(value.all_of(term.args)),
    Mul: lambda term, value: math.prod(value.all_of(term.args)),
    Pow: _power,
}
ADMITS = {Symbol: _is_in_range}
