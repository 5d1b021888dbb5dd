"""Whether one fixed instance fails more often than a probability allows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from l1proofs.trusted.errors import StatementError, Undecided, Undefined
from l1proofs.trusted.exact.clopper_pearson import is_too_frequent
from l1proofs.trusted.exact.numbers import rational_ends
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.limits import PastLimit, spend
from l1proofs.trusted.recheck.draws import HashedDraws
from l1proofs.trusted.recheck.outcomes import Outcome, at_outcomes, has_law
from l1proofs.trusted.terms.instance import Instance, inputs
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import averages, find, leaves, walk
from l1proofs.trusted.theories.chance import Statistic

LEVEL = Fraction(1, 10**9)
MAX_DRAWS = 1_000_000


@dataclass(frozen=True)
class Frequency:
    failures: int
    draws: int
    allowed: Fraction


def _varying(judgement: Judgement, value: Instance) -> list[Term]:
    """The statistics that are formulas in the noise. Every other leaf with no law is read here and now."""
    own, averaged = leaves(*judgement.terms), find(Statistic, *averages(*judgement.terms))
    varying = []
    for leaf in own:
        formula = value.data.get(leaf)
        if type(formula) is Term and not inputs(formula) <= set(own):
            raise StatementError("the formula for {} has a symbol that the statement lacks", leaf)
        # An average takes a statistic to be constant, so the draws must too.
        if leaf.op is Statistic and leaf not in averaged and type(formula) is Term and formula.is_random:
            varying.append(leaf)
        elif not has_law(leaf):
            value(leaf)
        elif not all(map(value.holds, leaf.domain)):  # a drawn outcome is taken unchecked
            raise Undefined(leaf)
    return varying


def too_frequent(
    judgement: Judgement,
    value: Instance,
    draws: int,
    fails: Callable[[Judgement, Instance], bool],
    is_suspect: Callable[[Outcome], bool] | None = None,
) -> Frequency | None:
    """The test at level 1e-9, on an instance that has no outcome yet. It may raise Undecided.

    A draw counts only if it fails exactly, so it is safe to skip one that is not suspect, and to stop early.
    """
    if draws > MAX_DRAWS:
        raise PastLimit("the number of draws", MAX_DRAWS)
    chance = list(filter(has_law, leaves(*judgement.terms)))
    if judgement.probability is None or any(map(has_law, value.data)):
        raise ValueError("a frequency needs a probability, and an instance with no outcome")
    try:
        varying = _varying(judgement, value)
        allowed = rational_ends(1 - value(judgement.probability))[1]
        hashed = HashedDraws(judgement.terms, chance, draws, value, varying)
    except Undefined:
        return None

    def suspects() -> Iterator[Outcome]:
        for index in range(draws):
            spend(1)
            with suppress(Undecided):
                if is_suspect is None or is_suspect(hashed.outcome(index, rounded=True)):
                    yield hashed.outcome(index)

    failures, held = 0, [part for part in walk(*judgement.terms) if not part.is_random]
    for other in at_outcomes(suspects(), held, value):
        with suppress(Undecided):
            if fails(judgement, other):
                failures += 1
                if is_too_frequent(failures, draws, allowed, LEVEL):
                    return Frequency(failures, draws, Fraction(int(allowed.p), int(allowed.q)))
    return None
