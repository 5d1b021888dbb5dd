"""Expectations and probabilities on an instance.

In order of preference: a closed form, a sum over all outcomes, or an enclosure. Exact arithmetic draws only
for a probability, as no confidence bound holds for every mean: a mean in few normals is bounded box by box.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Any

from flint import arb, ctx

from l1proofs.trusted.errors import Inadmissible, Undecided, Undefined
from l1proofs.trusted.exact import numbers
from l1proofs.trusted.exact.clopper_pearson import clopper_pearson
from l1proofs.trusted.limits import spend
from l1proofs.trusted.recheck import laws, quadrature
from l1proofs.trusted.recheck.degrees import degree, is_normal
from l1proofs.trusted.recheck.draws import HashedDraws
from l1proofs.trusted.recheck.outcomes import at_outcomes, held_parts, sources
from l1proofs.trusted.terms.instance import Instance
from l1proofs.trusted.terms.term import Exp, Ge, Gt, Le, Lt, Number, Pow, Term
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories.chance import Expectation, Integrable, Noise, Probability, StandardNormal
from l1proofs.trusted.theories.laws import GAUSSIAN

CLOSED_FORM, ENUMERATION, SIMULATION = "closed form", "exact enumeration", "Monte Carlo"
MAX_OUTCOMES = 4096
DRAWS = 500
LEVEL = Fraction(1, 10**12)
"""For each end of each enclosure, so that a whole statement stays well within the level 1e-9."""

Outcomes = dict[Term, Any]
"""For each random leaf, a sequence of its values. All are of one length."""


def average(term: Term, value: Instance) -> Any:
    return Averager(value).average(term)


def normal_count(term: Term, value: Instance) -> int:
    """How many independent normals a term is a function of, or 0 if it has another source of chance."""
    if any(leaf.op not in (Noise, StandardNormal) for leaf in sources(term)):
        return 0
    entries = [laws.entry_law(leaf, value) for leaf in sources(term)]
    return sum(len(each) for _, each in entries) if all(law is GAUSSIAN for law, _ in entries) else 0


class Averager:
    """The averages on one instance. Floats inherit the formulas, and take many outcomes at once."""

    def __init__(self, value: Instance) -> None:
        self.value = value

    def average(self, term: Term) -> Any:
        value = self.value
        if term.op is Probability:
            return self._probability(term)
        if term.op is Expectation:  # its domain has found it
            return value.known[term] if term in value.known else self._mean(term)
        if term.op is not Integrable:
            raise Undecided("no finite instance settles a limit")
        try:  # finding the mean is the only way to learn that there is one
            value.known[Expectation(term.x)] = self._mean(Expectation(term.x))
        except Inadmissible:
            raise
        except Undefined as error:
            if any(power.exponent.op is not Number for power in find(Pow, term)):
                raise Undecided(term) from error  # (−1)ᵏ and 0ᵏ have no value here, but do for a reader
            # It is undefined at a listed or a drawn outcome, or else it has a closed form and is so everywhere.
            return value.array(0)
        return value.array(1)

    def _mean(self, mean: Term) -> Any:
        term, value = mean.x, self.value
        if (result := self._closed_form(term)) is not None:
            value.methods.add(CLOSED_FORM)
            return result
        if listed := self._listed(term):
            return value.dot(self.numbers(term, listed[0]), listed[1])
        return self.enclosed_mean(mean)

    def _closed_form(self, term: Term) -> Any:
        value = self.value
        if not sources(term):
            return value(term)
        if degree(term) <= 2:
            # The entries are centred and uncorrelated, so only the constant and the pure squares have a mean.
            centre, pairs = self._on_axes(term)
            return value.add(
                [centre, *(value.add([above / 2, below / 2, -centre]) for above, below in pairs)]
            )
        if term.op is Exp and is_normal(term.x):
            centre, variance = self._mean_and_variance(term.x)
            return value.exp(centre + variance / 2)
        return None

    def _on_axes(self, term: Term, leaves: Sequence[Term] = ()) -> tuple[Any, list[tuple[Any, Any]]]:
        """The term at zero, and with each entry alone at plus and at minus its standard deviation."""
        steps = {leaf: laws.entry_law(leaf, self.value)[1] for leaf in leaves or sources(term)}
        count, zero = sum(map(len, steps.values())), self.value.array(0)
        spend(count**2 / 4)
        outcomes, start = {}, 1
        for leaf, deviations in steps.items():
            points = [[zero] * len(deviations) for _ in range(2 * count + 1)]
            for i, deviation in enumerate(deviations):
                points[start + i][i], points[start + count + i][i] = deviation, -deviation
            outcomes[leaf], start = [laws.assembled(leaf, point) for point in points], start + len(deviations)
        centre, *others = self.numbers(term, outcomes)
        return centre, list(zip(others[:count], others[count:], strict=True))

    def _mean_and_variance(self, normal: Term) -> tuple[Any, Any]:
        centre, pairs = self._on_axes(normal)
        slopes = [(above - below) / 2 for above, below in pairs]
        return centre, self.value.add([slope * slope for slope in slopes])

    def _listed(self, term: Term) -> tuple[Outcomes, Sequence[Any]] | None:
        """Every outcome and its chance, unless they are too many."""
        counts = (laws.outcome_count(leaf, self.value) or MAX_OUTCOMES + 1 for leaf in sources(term))
        if math.prod(counts) > MAX_OUTCOMES:
            return None
        self.value.methods.add(ENUMERATION)
        chances, entries = [self.value.array(1)], {}
        for leaf in sources(term):
            choices = laws.choices(leaf, self.value)
            spend(len(choices) * math.prod(len(own) for _, own in choices) / 8)
            entries[leaf] = [laws.assembled(leaf, parts) for parts in product(*(each for each, _ in choices))]
            for _, own in choices:
                chances = self.products(chances, own)
        return self.combined(entries), chances

    def _probability(self, chance: Term) -> Any:
        event, value = chance.event, self.value
        if event.op in (Le, Lt, Ge, Gt):
            room = event.lhs - event.rhs if event.op in (Ge, Gt) else event.rhs - event.lhs
            if is_normal(room):
                value.methods.add(CLOSED_FORM)
                try:
                    centre, variance = self._mean_and_variance(room)
                except Undefined as error:  # a linear function is defined everywhere or nowhere
                    raise Undecided(event) from error
                if value.sign(variance):
                    return self.normal_below(centre * value.power(variance, Fraction(-1, 2)))
                return value.array(int(value.sign(centre) >= (event.op in (Lt, Gt))))
        if listed := self._listed(event):
            sure, possible = (value.dot(where, listed[1]) for where in self.truths(event, listed[0]))
            return value.enclosure(sure, possible)
        value.methods.add(SIMULATION)
        return value.enclosure(*clopper_pearson(*self.sampled_hits(chance)))

    def products(self, first: Sequence[Any], second: Sequence[Any]) -> Any:
        return [self.value.multiply(pair) for pair in product(first, second)]

    def combined(self, entries: Outcomes) -> Outcomes:
        """Every combination of the leaves' values, with the last leaf changing fastest."""
        return dict(zip(entries, zip(*product(*entries.values()), strict=True), strict=True))

    def _each(self, term: Term, outcomes: Outcomes) -> Iterator[Instance]:
        rows = zip(*outcomes.values(), strict=True) if outcomes else [()]
        each = (dict(zip(outcomes, row, strict=True)) for row in rows)
        return at_outcomes(each, held_parts(term, self.value), self.value)

    def numbers(self, term: Term, outcomes: Outcomes) -> Sequence[Any]:
        each = self._each(term, outcomes)
        try:
            return [other(term) for other in each]
        except Inadmissible as error:  # the fault is the instance's, not the term's
            raise Undecided(term) from error

    def truths(self, event: Term, outcomes: Outcomes) -> tuple[Any, Any]:
        """1 where the event surely holds, and 1 where it may. An undefined outcome never helps to refute."""
        results, is_settled = [], False
        for other in self._each(event, outcomes):
            try:
                results.append((int(other.holds(event)),) * 2)
                is_settled = True
            except Inadmissible as error:
                raise Undecided(event) from error
            except (Undefined, Undecided) as error:
                results.append((0, int(self.value.is_exact or isinstance(error, Undecided))))
        if not is_settled:
            raise Undecided(event)
        return [sure for sure, _ in results], [possible for _, possible in results]

    def normal_below(self, point: Any) -> Any:
        with ctx.workprec(numbers.PRECISIONS[0]):
            around = (-numbers.ball(point) / arb(2).sqrt()).erfc() / 2
            if not around > arb(2) ** -numbers.MAX_EXPONENT:
                raise Undecided("underflow")
            return self.value.enclosure(around.lower().fmpq(), around.upper().fmpq())

    def enclosed_mean(self, mean: Term) -> Any:
        def affine(part: Term) -> list[Any]:
            centre, pairs = self._on_axes(part, sources(mean.x))
            return [centre, *(above for above, _ in pairs)]

        if (count := normal_count(mean.x, self.value)) not in quadrature.BOXES:
            raise Undecided("a mean has no closed form, and too many outcomes to list or to bound")
        return quadrature.gaussian_mean(mean.x, count, self.value, affine)

    def sampled_hits(self, chance: Term) -> tuple[int, int, int, Fraction]:
        """In how many draws the event surely holds, in how many it may, out of how many, and the level."""
        hashed = HashedDraws([chance], sources(chance.event), DRAWS, self.value)
        drawn = []
        for index in range(DRAWS):
            with suppress(Undecided):
                drawn.append(hashed.outcome(index))
        outcomes = {leaf: [outcome[leaf] for outcome in drawn] for leaf in sources(chance.event)}
        sure, possible = self.truths(chance.event, outcomes)
        return sum(sure), sum(possible) + DRAWS - len(drawn), DRAWS, LEVEL
