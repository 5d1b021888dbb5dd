"""Reading scalar terms, and asking sympy for a simpler way to write one."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import sympy as sp

from l1proofs.language.translation import evaluated, to_term
from l1proofs.trusted.terms.symbols import Symbol, kinds_of
from l1proofs.trusted.terms.term import ARITHMETIC, LOGIC, PI, Add, E, Exp, Log, Mul, Number, Pow, Term
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories.scalars import Named

ELEMENTARY = frozenset((Number, *ARITHMETIC, *LOGIC))


def visible(*roots: Term) -> list[Term]:
    """The subterms that lie inside no norm, name or other term of a model, wholes before parts."""
    found: dict[Term, None] = {}
    for root in roots:
        found |= dict.fromkeys([root, *(visible(*root.args) if root.op in ELEMENTARY else ())])
    return list(found)


def unknowns(*roots: Term) -> list[Term]:
    return [term for term in visible(*roots) if term.op not in ELEMENTARY]


def is_plain_symbol(value: Any) -> bool:
    """Whether what a user passed is a symbol, and no other term of a model."""
    return isinstance(value, sp.Symbol) and to_term(value).op is Symbol


def has_only_symbols(*roots: Term) -> bool:
    return all(term.op is Symbol for term in unknowns(*roots))


def is_transcendental(term: Term) -> bool:
    return term.op in (Exp, Log) or term in (PI, E) or (term.op is Pow and term.exponent.op is not Number)


def is_algebraic(*roots: Term) -> bool:
    return not any(map(is_transcendental, walk(*roots)))


def is_whole(term: Term) -> bool:
    if term.op in (Add, Mul, Named):
        return all(map(is_whole, [term.body] if term.op is Named else term.args))
    if term.op is Number:
        return term.value.denominator == 1
    return "integer" in kinds_of(term) if term.op is Symbol else term.op.is_whole


@lru_cache(maxsize=4096)
def rewritten(term: Term) -> Term:
    """As sympy would have it, had the user typed it. That the two are equal is still to be proved."""
    try:
        return to_term(evaluated(term))
    except (ValueError, TypeError):  # it has no real value
        return term
