"""Intermediate lemmas: a goal's parts one by one, a bound on the noise before what follows from it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from l1proofs.language.statements import conjuncts, is_inequality, is_strict, ordered
from l1proofs.prover.events import noise_bounds
from l1proofs.prover.facts.sources import Lemma, Source
from l1proofs.prover.steering.levels import is_numeric, multiple, stated_levels
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.normal_form.normaliser import Normaliser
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


def through_a_tail(
    chance: Judgement, names: list[str] | None, by_tail: Prover, prove: Prover
) -> Iterator[list[Source]]:
    """A bound that is defined only under the hypotheses can be no probability, but a tail's chance can."""
    is_guarded = Normaliser().conditions(chance.terms[-1])
    for _, tail in noise_bounds(chance, names, [], by_tail) if is_guarded else ():
        own = find(Probability, tail.statement())[0]
        if theorem := prove(Judgement(chance.goal, chance.given, 1 - own), []):
            yield [tail, Lemma("one event lies in the other", theorem)]


def noise_levels(
    judgement: Judgement, names: list[str] | None, by_tail: Prover, pointwise: Prover, bound_chance: Prover
) -> Iterator[Lemma]:
    """That the noise is below a level which the statement mentions, with the statement's probability."""
    given = tuple(hypothesis for hypothesis in judgement.given if is_numeric(hypothesis))
    least: dict[tuple[Term, Term], Fraction] = {}
    for noise, tail in noise_bounds(judgement, names, [], by_tail):
        event = next(c.event for c in find(Probability, tail.statement()))
        bound, largest = ordered(event)
        for base, squares in stated_levels(judgement, bound, noise):
            for square in (each for each in squares if each < least.get((largest, base), math.inf)):
                level = multiple(square, base)
                if above := pointwise(Judgement(bound <= level, given), []):
                    least[largest, base] = square
                    below = largest <= level if is_strict(event) else largest < level
                    claim = Judgement(below, given, judgement.probability)
                    if theorem := bound_chance(claim, [tail, Lemma("the level is large enough", above)]):
                        yield Lemma("noise level", theorem)
                    break
