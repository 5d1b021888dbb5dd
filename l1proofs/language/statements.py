"""Taking plain statements apart, for the searches. It needs no sympy."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, Add, And, Eq, Ge, Gt, Le, Lt, Mul, Ne, Not, Or, Term
from l1proofs.trusted.terms.traversal import flattened

OPPOSITES = {Le: Gt, Lt: Ge, Ge: Lt, Gt: Le, Eq: Ne, Ne: Eq}


def is_relation(statement: Term) -> bool:
    return statement.op in ACCEPTED_SIGNS


def is_inequality(statement: Term) -> bool:
    return statement.op in (Le, Lt, Ge, Gt)


def is_strict(statement: Term) -> bool:
    return statement.op in (Lt, Gt)


def ordered(relation: Term) -> tuple[Term, Term]:
    """The smaller side of an inequality, then the larger."""
    left, right = relation.args
    return (right, left) if relation.op in (Ge, Gt) else (left, right)


def opposite(statement: Term) -> Term:
    return OPPOSITES[statement.op](*statement.args) if is_relation(statement) else Not(statement)


def conjuncts(statement: Term, negated: bool = False) -> Iterator[Term]:
    if statement.op is Not:
        yield from conjuncts(statement.args[0], not negated)
    elif statement.op is (Or if negated else And):
        for part in statement.args:
            yield from conjuncts(part, negated)
    else:
        yield opposite(statement) if negated else statement


@lru_cache(maxsize=4096)
def addends(term: Term) -> tuple[Term, ...]:
    return tuple(flattened(Add, term))


def factors(term: Term) -> tuple[Term, ...]:
    return tuple(flattened(Mul, term))
