"""What Markov's inequality may be applied to, for an event."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from l1proofs.language.statements import conjuncts, is_inequality, is_strict, opposite, ordered
from l1proofs.trusted.terms.term import ZERO, Ge, Gt, Term


def _tail(relation: Term) -> tuple[Term, Term, int]:
    """A random number, a fixed level, and 1 if the relation puts the number above it, or else −1."""
    small, large = ordered(relation)
    if not small.is_random:
        return large, small, 1
    return (large - small, ZERO, 1) if large.is_random else (small, large, -1)


def exceedances(event: Term, mean_of: Callable[[Term], Term]) -> Iterator[Term]:
    """Relations Y > t or Y ≥ t that the event may force: for the number, its square and its deviation."""
    relations = [opposite(part) for part in conjuncts(event, negated=True)]
    if not all(is_inequality(relation) and relation.is_random for relation in relations):
        return
    exceeds = Gt if all(map(is_strict, relations)) else Ge
    for number, level, side in map(_tail, relations):
        if side > 0 and level is not ZERO:
            yield exceeds(number, level)
            yield exceeds(number**2, level**2)
        mean = mean_of(number)
        yield exceeds((number - mean) ** 2, (level - mean) ** 2)
