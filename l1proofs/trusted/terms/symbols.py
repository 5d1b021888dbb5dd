"""Symbols: fixed real numbers, with the words that say which ones they range over."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.term import Operator, Term

SIGNS = {
    "real": {-1, 0, 1},
    "positive": {1},
    "negative": {-1},
    "nonnegative": {0, 1},
    "nonpositive": {-1, 0},
    "nonzero": {-1, 1},
    "zero": {0},
}


def _is_prime(number: int) -> bool:
    from flint import fmpz

    return number.bit_length() <= 64 and bool(fmpz(number).is_prime())


KINDS: dict[str, Callable[[int, int], bool]] = {
    "integer": lambda top, bottom: bottom == 1,
    "even": lambda top, bottom: bottom == 1 and top % 2 == 0,
    "odd": lambda top, bottom: bottom == 1 and top % 2 == 1,
    "prime": lambda top, bottom: bottom == 1 and top > 1 and _is_prime(top),
    "composite": lambda top, bottom: bottom == 1 and top > 1 and not _is_prime(top),
    "rational": lambda top, bottom: True,
    "algebraic": lambda top, bottom: True,
}
"""Whether a rational number in lowest terms is of the kind. Of these, proofs use only `integer`."""
NOT = "not "


def words(symbol: Term) -> list[str]:
    """Keys of SIGNS and KINDS, some perhaps after NOT. Each is an assumption."""
    return [word.value for word in symbol.args[1:]]


def signs_of(symbol: Term) -> set[int]:
    signs = {-1, 0, 1}
    for word in words(symbol):
        signs &= SIGNS.get(word, signs)
        signs -= SIGNS.get(word.removeprefix(NOT), set()) if word.startswith(NOT) else set()
    return signs


def kinds_of(symbol: Term) -> list[str]:
    return [word for word in words(symbol) if word.removeprefix(NOT) in KINDS]


def _check(symbol: Term) -> None:
    for word in words(symbol):
        if word.removeprefix(NOT) not in SIGNS | KINDS:
            raise StatementError("{} has an assumption that is not known: '{}'", symbol, word)
    if not signs_of(symbol) or any(NOT + word in words(symbol) for word in kinds_of(symbol)):
        raise StatementError("symbols are real, but no real number meets the assumptions of {}", symbol)


def _admits(symbol: Term, number: Any, value: Any) -> bool:
    if not value.has_shape(number, ()) or not value.possible_signs(number) <= signs_of(symbol):
        return False
    if not (kinds := kinds_of(symbol)):
        return True
    top, bottom = value.ratio(number)
    if top.bit_length() > 64 and any(kind.endswith(("prime", "composite")) for kind in kinds):
        return False
    return all(KINDS[kind.removeprefix(NOT)](top, bottom) != kind.startswith(NOT) for kind in kinds)


Symbol = Operator("real", "name: text, *words: text -> scalar", check=_check, admits=_admits)


def symbol(name: str, *assumptions: str) -> Term:
    return Symbol(name, *sorted(set(assumptions)))


def length_symbol(name: str) -> Term:
    return symbol(name, "integer", "positive")
