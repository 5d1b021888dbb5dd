"""Linking what is cited to what is typed: sympy rewrites √(t²) to t in the one, but not in the other."""

from __future__ import annotations

from collections.abc import Iterator

from l1proofs.prover.facts.scope import Arguments, Rule, Scope
from l1proofs.prover.scalars import rewritten, unknowns
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.term import ARITHMETIC, Term
from l1proofs.trusted.terms.traversal import averages, substitute
from l1proofs.trusted.theories.table import AXIOMS


def _numbers_inside(term: Term, fixed_only: bool) -> Iterator[Term]:
    """The largest pieces of arithmetic in a term, outside any name."""
    for part in () if term.name else term.args:
        if part.op in ARITHMETIC and not (fixed_only and part.is_random):
            yield part
        else:
            yield from _numbers_inside(part, fixed_only)


def as_sympy_writes_the_insides(scope: Scope) -> Arguments:
    stated = unknowns(*scope.roots)
    for term in unknowns(*stated, *(condition for each in stated for condition in each.domain)):
        for number in dict.fromkeys(_numbers_inside(term, bool(averages(term)))):
            simple = rewritten(number)
            if scope.normaliser.normal(number, {}) != scope.normaliser.normal(simple, {}):
                try:
                    AXIOMS["congruence"].statement((term, number, simple))
                except StatementError:
                    continue
                yield term, number, simple
                term = substitute(term, {number: simple})


RULES = (Rule("congruence", as_sympy_writes_the_insides, tier=0, stage=3, free=True),)
