"""Intermediate lemmas: a goal's parts one by one, a bound on the noise before what follows from it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from l1proofs.language.statements import conjuncts, is_inequality, is_strict, ordered
from l1proofs.prover.events import noise_bounds
from l1proofs.prover.facts.sources import Lemma, Source
from l1proofs.prover.steering.levels import is_numeric, stated_levels
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.terms.term import Not, Term
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories.chance import Probability

Prover = Callable[[Judgement, Sequence[Source]], Theorem | None]


def parts_in_turn(judgement: Judgement, cited: Sequence[Source], prove: Prover) -> list[Source] | None:
    """Each part of a conjunction, which may cite those before it."""
    lemmas: list[Source] = []
    for part in sorted(conjuncts(judgement.goal), key=lambda part: part.size):
        if (theorem := prove(Judgement(part, judgement.given), [*cited, *lemmas])) is None:
            return None
        lemmas.append(Lemma("part of the goal", theorem))
    return lemmas


def as_a_probability(judgement: Judgement) -> Judgement | None:
    """The judgement whose citation says that Pr(E) ≤ bound, if that is the goal."""
    goal = judgement.goal
    if judgement.probability is not None or not is_inequality(goal) or is_strict(goal):
        return None
    chance, bound = ordered(goal)
    if chance.op is not Probability or bound.is_random:
        return None
    return Judgement(Not(chance.event), tuple(h for h in judgement.given if not h.is_random), 1 - bound)


def noise_levels(
    judgement: Judgement, names: list[str] | None, by_tail: Prover, pointwise: Prover, bound_chance: Prover
) -> Iterator[Lemma]:
    """That the noise is below a level which the statement mentions, with the statement's probability."""
    given = tuple(hypothesis for hypothesis in judgement.given if is_numeric(hypothesis))
    done: set[Term] = set()
    for noise, tail in noise_bounds(judgement, names, [], by_tail):
        bound, largest = ordered(next(c.event for c in find(Probability, tail.statement())))
        for levels in stated_levels(judgement, bound, noise):
            for level in levels:
                if level in done:
                    break
                if above := pointwise(Judgement(bound <= level, given), []):
                    done.add(level)
                    claim = Judgement(largest <= level, given, judgement.probability)
                    if theorem := bound_chance(claim, [tail, Lemma("the level is large enough", above)]):
                        yield Lemma("noise level", theorem)
                    break
