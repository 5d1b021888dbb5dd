"""A sympy symbol's assumptions as the words of a plain symbol, and back."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

import sympy as sp

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.symbols import KINDS, NOT, SIGNS, symbol, words
from l1proofs.trusted.terms.term import Term

_VAGUEST_FIRST = ["real", "algebraic", "rational", "nonzero", "nonnegative", "nonpositive", "composite"]
_VAGUEST_FIRST += [word for word in (*KINDS, *SIGNS) if word not in _VAGUEST_FIRST]
_OPPOSITES = {"noninteger": "integer", "irrational": "rational", "transcendental": "algebraic"}
_READ_BY_THE_KERNEL = ("integer", "positive")
"""These stay even where another word, such as prime, implies them."""


def _implied(*stated: Mapping[str, bool]) -> dict[str, bool]:
    """Raises ValueError if they contradict each other."""
    pairs = {pair for facts in stated for pair in facts.items()}
    if len(dict(pairs)) < len(pairs):
        raise ValueError
    return sp.Symbol("x", **dict(pairs)).assumptions0


@lru_cache(maxsize=1024)
def _words(assumptions: tuple[tuple[str, bool], ...]) -> tuple[str, ...]:
    """Few words that say as much of a real number."""
    facts = dict(assumptions)
    as_real = _implied(facts, {"real": True})
    as_real = _implied(
        as_real, {word: not as_real[other] for other, word in _OPPOSITES.items() if other in as_real}
    )
    kept = {word: facts[word] for word in _VAGUEST_FIRST if word in facts}
    if _implied(kept) != facts:  # they use a word that plain symbols lack
        kept = {word: as_real[word] for word in _VAGUEST_FIRST if word in as_real}
    meaning = _implied(kept)
    for word in sorted(kept, key=kept.__getitem__):
        rest = {other: truth for other, truth in kept.items() if other != word}
        is_read = kept[word] and (word in _READ_BY_THE_KERNEL or (word == "nonzero" and _needs_nonzero(rest)))
        kept = rest if _implied(rest) == meaning and not is_read else kept
    return tuple(word if truth else NOT + word for word, truth in kept.items())


def _needs_nonzero(others: Mapping[str, bool]) -> bool:
    """The kernel does not know that an odd or an irrational number is not 0."""
    return not (others.get("positive") or others.get("negative"))


def plain_symbol(name: str, assumptions: Mapping[str, bool]) -> Term:
    try:
        found = _words(tuple(sorted(assumptions.items())))
    except ValueError:
        raise StatementError("symbols are real, but {} is declared not to be", name) from None
    return symbol(name, *found)


def sympy_symbol(term: Term) -> sp.Symbol:
    return sp.Symbol(term.name, **{word.removeprefix(NOT): not word.startswith(NOT) for word in words(term)})
