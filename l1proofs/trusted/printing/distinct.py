"""Within one statement, two different terms never print alike."""

from __future__ import annotations

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import walk


def require_distinct_printing(*terms: Term) -> None:
    named: dict[str, Term] = {}
    for term in walk(*terms):
        if term.name is not None and named.setdefault(term.name, term) is not term:
            raise StatementError(
                "two different symbols are named '{}': use one symbol throughout, or rename the other",
                term.name,
            )
