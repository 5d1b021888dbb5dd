"""A sympy symbol's assumptions as the words of a plain symbol, and back."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import sympy as sp

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.symbols import KINDS, NOT, SIGNS, symbol, words
from l1proofs.trusted.terms.term import Term

_VAGUEST_FIRST = ["real", "algebraic", "rational", "nonzero", "nonnegative", "nonpositive", "composite"]
_VAGUEST_FIRST += [word for word in (*KINDS, *SIGNS) if word not in _VAGUEST_FIRST]


def _implied(stated: Iterable[tuple[str, bool]]) -> dict[str, bool]:
    return sp.Symbol("x", **dict(stated)).assumptions0


@lru_cache(maxsize=1024)
def _words(assumptions: tuple[tuple[str, bool], ...]) -> tuple[str, ...] | None:
    """Few words that say as much. None if no real number meets the assumptions."""
    facts = dict(assumptions)
    try:
        as_real = _implied([*assumptions, ("real", True)]) if facts.get("real", True) else None
    except ValueError:
        as_real = None
    if as_real is None:
        return None
    kept = {word: facts[word] for word in _VAGUEST_FIRST if word in facts}
    if _implied(kept.items()) != facts:  # they use a word that matters only off the real line
        kept = {word: as_real[word] for word in _VAGUEST_FIRST if word in as_real}
    meaning = _implied(kept.items())
    for word in sorted(kept, key=kept.__getitem__):
        rest = {other: truth for other, truth in kept.items() if other != word}
        # The kernel reads signs and "integer" off the words, so those stay even where another implies them.
        is_read = kept[word] and (word in ("integer", "positive") or (word == "nonzero" and "odd" in kept))
        kept = rest if _implied(rest.items()) == meaning and not (is_read and _adds(word, rest)) else kept
    return tuple(word if truth else NOT + word for word, truth in kept.items())


def _adds(word: str, others: dict[str, bool]) -> bool:
    return word != "nonzero" or not (others.get("positive") or others.get("negative"))


def plain_symbol(name: str, assumptions: dict[str, bool]) -> Term:
    found = _words(tuple(sorted(assumptions.items())))
    if found is None:
        raise StatementError("symbols are real, but {} is declared not to be", name)
    return symbol(name, *found)


def sympy_symbol(term: Term) -> sp.Symbol:
    return sp.Symbol(term.name, **{word.removeprefix(NOT): not word.startswith(NOT) for word in words(term)})
