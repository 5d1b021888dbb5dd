"""The random leaves of a term, and an instance at other outcomes of them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import Any

from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.limits import spend
from l1proofs.trusted.terms.instance import Instance
from l1proofs.trusted.terms.term import SOURCE, Term
from l1proofs.trusted.terms.traversal import averages, find, walk
from l1proofs.trusted.theories.chance import Noise, Statistic
from l1proofs.trusted.theories.laws import can_occur

Outcome = dict[Term, Any]


def has_law(leaf: Term) -> bool:
    """A `Statistic` has none: it may be any function of the noise, and an average takes it to be constant."""
    return leaf.op.chance == SOURCE and leaf.op is not Statistic


@lru_cache(maxsize=16384)
def sources(term: Term) -> tuple[Term, ...]:
    """The random leaves that an average of the term runs over."""
    if not term.is_random or term.is_leaf:
        return (term,) if has_law(term) else ()
    return tuple(dict.fromkeys(leaf for part in term.args for leaf in sources(part)))


@lru_cache(maxsize=256)
def tied_statistic(judgement: Judgement) -> Term | None:
    """An averaged statistic that the hypotheses may tie to the noise, so no constant can stand for it."""
    averaged = find(Statistic, *averages(*judgement.terms))
    is_tied = any(sources(hypothesis) and find(Statistic, hypothesis) for hypothesis in judgement.given)
    return averaged[0] if averaged and is_tied else None


@lru_cache(maxsize=256)
def _seen_and_averaged(judgement: Judgement) -> list[Term]:
    averaged = find(Noise, *averages(*judgement.terms))
    return [noise for noise in averaged if any(noise in sources(term) for term in judgement.terms)]


def outcome_can_occur(judgement: Judgement, value: Instance) -> bool:
    """A family of laws admits any outcome, but an average has settled on one member of it."""
    return all(can_occur(noise, value(noise), value) for noise in _seen_and_averaged(judgement))


@lru_cache(maxsize=4096)
def _fixed_parts(term: Term) -> tuple[Term, ...]:
    return tuple(part for part in walk(term) if not sources(part))


def held_parts(term: Term, value: Instance) -> tuple[Term, ...]:
    """What an average holds as it is on the instance, even a symbol that was defined by the noise."""
    for part in _fixed_parts(term):
        if part.is_leaf:
            value(part)
    return _fixed_parts(term)


def at_outcomes(outcomes: Iterable[Outcome], held: Collection[Term], value: Instance) -> Iterator[Instance]:
    """The instance at each outcome. A held term is computed only once."""
    for outcome in outcomes:
        spend(5 + len(held) + len(value.known) / 8)
        entries = {leaf: value.array(data) for leaf, data in outcome.items()}
        other = value.changed(entries)
        other.known |= {part: value.known[part] for part in held if part in value.known}
        other.known |= entries  # unchecked, as a point on an axis need not be a value that the law takes
        yield other
        value.known |= {part: other.known[part] for part in held if part in other.known}
