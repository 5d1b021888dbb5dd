"""The lemmas and facts that a statement about means or chances may follow from, in growing lists."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import product

from l1proofs.language.statements import conjuncts, factors, is_inequality, ordered
from l1proofs.prover.facts.sources import AxiomUse, Lemma, Source, without_guards
from l1proofs.prover.means.expansion import Expander, Facts
from l1proofs.prover.means.moments import closed_form, fitting, moment_fact
from l1proofs.prover.means.tails import exceedances
from l1proofs.prover.records import lifted
from l1proofs.prover.scalars import rewritten
from l1proofs.prover.tails import mean_of_maximum
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.normal_form.polynomial import Monomial, Poly
from l1proofs.trusted.terms.term import (
    ACCEPTED_SIGNS,
    REAL,
    ZERO,
    Abs,
    Add,
    And,
    Correlations,
    Eq,
    Exp,
    Implies,
    Log,
    Max,
    Mul,
    Not,
    Or,
    Term,
    sqrt,
)
from l1proofs.trusted.terms.traversal import averages, find, substitute
from l1proofs.trusted.theories.chance import Expectation, Integrable, Limit, Noise, Probability
from l1proofs.trusted.theories.matrices import ColumnNorms, Design
from l1proofs.trusted.theories.means import are_independent, between, determined_by, forces, integrable
from l1proofs.trusted.theories.vectors import Norm1, Norm2, NormInf

Names = list[str] | None
Prover = Callable[[Judgement, Sequence[Source], Names], Theorem | None]
SWITCHES = {"mean_linear", "mean_monotone", "jensen", "markov_mean"}
"""A `using` that names one of these allows the whole theory."""
MAX_MONOMIALS = 30


def states_a_mean(judgement: Judgement) -> bool:
    return bool(find((Expectation, Integrable), *judgement.terms))


def by_means(
    judgement: Judgement, names: Collection[str] | None, cited: Sequence[Source], prove: Prover
) -> Iterator[list[Source]]:
    if (names is not None and SWITCHES.isdisjoint(names)) or find(Limit, *judgement.terms):
        return
    if judgement.probability is None:
        yield from _Means(judgement, names, cited, prove).stages()
        return
    fails = Probability(Not(judgement.goal)) <= 1 - judgement.probability
    bound = Judgement(fails, tuple(h for h in judgement.given if not h.is_random))
    for sources in _Means(bound, names, cited, prove).stages():
        if theorem := prove(bound, [*cited, *sources], []):
            yield [Lemma("the chance of failure", theorem)]


class _Means:
    def __init__(
        self, judgement: Judgement, names: Collection[str] | None, cited: Sequence[Source], prove: Prover
    ) -> None:
        self.judgement, self.cited, self.prove = judgement, list(cited), prove
        self.names = None if names is None else list(names)
        self.given = tuple(h for h in judgement.given if not h.is_random and not find(Expectation, h))
        self.expander = Expander()
        self.sources: dict[Source, None] = {}
        self.values: dict[Term, Term] = {}
        self.open: dict[Monomial, Term] = {}
        """The monomials whose means no axiom gives."""

    def stages(self) -> Iterator[list[Source]]:
        count = 0
        for term in self.judgement.terms:
            self.expander.normaliser.conditions(term)
        stages = (self._stated_means, self._chances, self._open_means, self._comparisons, self._maxima)
        for stage in (*stages, self._through_the_maximum):
            stage()
            if len(self.sources) > count:
                count = len(self.sources)
                yield [*self.sources, *self.expander.fixed_identities()]

    def _add(self, *sources: Source | None) -> None:
        self.sources |= dict.fromkeys(filter(None, sources))

    def _stated(self) -> list[Term]:
        terms = [*self.judgement.terms, *(source.statement() for source in self.cited)]
        return list(dict.fromkeys(mean.x for mean in find((Expectation, Integrable), *terms)))

    def _stated_means(self) -> None:
        for number in self._stated():
            self.mean(number)

    def _lemma(self, goal: Term, facts: Sequence[Source], names: Names) -> Theorem | None:
        return self.prove(Judgement(goal, self.given), facts, names)

    def _surely(
        self, event: Term, facts: Sequence[Source] = (), names: Names | tuple[()] = ()
    ) -> Lemma | None:
        earlier = list(self.sources) if averages(event) else []  # a mean inside it must be shown to exist
        is_plain = not (facts or earlier or self.expander.normaliser.conditions(event)) and names == ()
        theorem = self.prove(Judgement(event), [], []) if is_plain and self.given else None
        theorem = theorem or self._lemma(event, [*facts, *earlier], None if names is None else list(names))
        return Lemma("true at every outcome", lifted(theorem)) if theorem else None

    def mean(self, number: Term) -> Term:
        """E[number], in closed form as far as there is one."""
        if number not in self.values:
            self.values[number] = Expectation(number)
            identities: Facts = {}
            parts = self.expander.expanded(number, identities)
            if len(parts) <= MAX_MONOMIALS:
                self._linearity(number, parts, list(identities))
        return self.values[number]

    def _linearity(self, number: Term, parts: dict[Monomial, Poly], identities: list[AxiomUse]) -> None:
        so_far = value = self.expander.term(parts.pop((), Poly()))
        facts: list[Source] = [AxiomUse("mean_constant", (so_far,))]
        unknown = []
        for monomial, coefficient in parts.items():
            use, factor = moment_fact(monomial, self.expander), self.expander.term(coefficient)
            random = use.arguments[0] if use else self.expander.term(Poly.of(monomial))
            if use and (own := closed_form(use)) is not None:
                facts.append(use)
            else:
                own = Expectation(random)
                unknown.append(random)
                self._unknown(monomial, random, use)
            facts.append(AxiomUse("mean_linear", (so_far, factor, random)))
            so_far, value = so_far + factor * random, value + factor * own
        if self.expander.normal(Expectation(number)) != self.expander.normal(Expectation(so_far)):
            if (equal := self._surely(between(so_far, number, so_far), identities)) is None:
                return
            facts += [equal, AxiomUse("mean_monotone", (so_far, number, so_far))]
        self._add_column_lengths(value)
        if self.expander.normal(value) == self.expander.normal(Expectation(number)):
            return
        value = self.expander.term(self.expander.normal(value))
        goal = And(integrable(number), Eq(Expectation(number), value))
        earlier = list(self.sources) if averages(number) else []
        goal = Implies(integrable(*unknown), goal) if unknown else goal
        if theorem := self._lemma(goal, [*facts, *earlier], []):
            self._add(Lemma("the mean of a sum", theorem))
            self.values[number] = value

    def _add_column_lengths(self, term: Term) -> None:
        self._add(
            *(fitting("column_lengths", norm.v) for norm in find(Norm2, term) if find(ColumnNorms, norm))
        )

    def _unknown(self, monomial: Monomial, random: Term, use: AxiomUse | None) -> None:
        if use:
            self._add(use)
            self._add_column_lengths(use.statement())
            if use.name == "noise_mean":
                self.mean(Norm2(random.u) ** 2)
            return
        for power in monomial if len(monomial) > 1 else ():
            own = self._linked(monomial, power)
            pair = [
                self.expander.term(Poly.of(part))
                for part in (own, tuple(p for p in monomial if p not in own))
            ]
            if own != monomial and are_independent(*pair):
                self._add(AxiomUse("mean_independent", (pair[0] * pair[1],)))
                self.mean(pair[0]), self.mean(pair[1])
                return
        self.open.setdefault(monomial, random)

    def _linked(self, monomial: Monomial, power: tuple[int, int]) -> Monomial:
        """The factors that share a noise with one of them."""
        terms = {each: self.expander.atom(each[0]) for each in monomial}
        return tuple(each for each in monomial if not are_independent(terms[each], terms[power]))

    def _chances(self) -> None:
        for chance in find(Probability, *self.judgement.terms):
            sides = [side for relation in find(ACCEPTED_SIGNS, chance) for side in relation.args]
            if None in map(determined_by, sides) and not self._stated():
                continue  # nothing is known of the means of estimators
            self._markov(chance.event)
            if sure := self._surely(Or(chance.event, Not(chance.event))):
                self._add(sure, AxiomUse("complement", (chance,)))
                self._markov(Not(chance.event))

    def _markov(self, event: Term) -> None:
        for exceeds in exceedances(event, self.mean):
            is_known = not find(Expectation, exceeds.rhs) or find(Expectation, event)
            if is_known and (sure := self._surely(forces(event, exceeds.lhs, exceeds))):
                self._add(sure, AxiomUse("markov_mean", (Probability(event), exceeds)))
                self.mean(exceeds.lhs)

    def _open_means(self) -> None:
        """Signs, Jensen's inequality, and integrability from that of the square."""
        stated = [number for number in self._stated() if find(Expectation, self.values[number])]
        for number in dict.fromkeys([*self.open.values(), *stated]):
            exponentials = find(Exp, number)
            if self._is_nonnegative(number):
                self._compare(number, number, [])
            for outer in (*exponentials, *find(Abs, number), *([] if exponentials else [number**2])):
                self._add(AxiomUse("jensen", (outer,)))
                self.mean(outer), self.mean(outer.args[0])
            for exponential in exponentials:
                self._exponential_moment(exponential)
        for monomial, number in list(self.open.items()):
            if len(monomial) == 1 and monomial[0][1] in (2, 4):
                self._dominate(number, self.expander.atom(monomial[0][0]), monomial[0][1])

    def _exponential_moment(self, exponential: Term) -> None:
        weights: dict[Term, Term] = {}
        for monomial, coefficient in self.expander.expanded(exponential.x, {}).items():
            use = moment_fact(monomial, self.expander) if monomial else None
            if use is None or use.name != "noise_mean":
                return
            weight, noise = self.expander.term(coefficient) * use.arguments[0].u, use.arguments[0].v
            weights[noise] = weights[noise] + weight if noise in weights else weight
        self._add(*(fitting("subgaussian", noise, weight) for noise, weight in weights.items()))

    def _dominate(self, number: Term, base: Term, exponent: int) -> None:
        facts = []
        if base.op in (Norm1, NormInf):
            square = Norm2(base.v) ** 2 * (base.v.length if base.op is Norm1 else 1)
            facts = [AxiomUse("full_norm_comparison", (base.v,))]
        elif base.op is Max:
            square = Add(*(part**2 for part in base.args))
        else:
            return
        self._compare(number, square ** (exponent // 2), facts)

    def _is_nonnegative(self, number: Term) -> bool:
        return self.expander.normaliser.atoms.sign(self.expander.normal(number)) != REAL

    def _compare(self, low: Term, high: Term, facts: Sequence[Source], names: Names | tuple[()] = ()) -> None:
        floor = ZERO if self._is_nonnegative(low) else low
        if sure := self._surely(between(floor, low, high), facts, names):
            self._add(sure, AxiomUse("mean_monotone", (floor, low, high)), AxiomUse("mean_constant", (ZERO,)))
            self.mean(low), self.mean(high)
            # That c·Y is integrable says the same of Y, unless c = 0.
            scale = [factor for factor in factors(low) if not factor.is_random]
            if scale and low.is_random and floor is ZERO:
                rest = Mul(*(factor for factor in factors(low) if factor.is_random))
                self._compare(rest, high / Mul(*scale), [*facts], names)

    def _maxima(self) -> None:
        for largest in find(NormInf, *self._stated()) if self.names is None else ():
            if largest.v.op is Correlations and largest.v.v.op is Noise:
                self._bound_maximum(largest)

    def _bound_maximum(self, largest: Term) -> None:
        self._add(mean_of_maximum(largest, lambda goal, facts: self.prove(goal, facts, [])))

    def _through_the_maximum(self) -> None:
        """A mean that is bounded by c·σ√(2n·log(2p)) may be that of a number below c·‖Xᵀε‖∞."""
        goal = self.judgement.goal
        mean, bound = ordered(goal) if is_inequality(goal) and self.names is None else (ZERO, ZERO)
        if mean.op is not Expectation or not find(Log, bound):
            return
        for X, noise in product(find(Design, mean), find(Noise, mean)):
            if noise.length is not X.n:
                continue
            largest = NormInf(X.T @ noise)
            factor = rewritten(bound / (noise.scale * sqrt(2 * X.n * Log(2 * X.p))))
            self._bound_maximum(largest)
            self._compare(mean.x, factor * largest, [], None)

    def _comparisons(self) -> None:
        """Each cited pointwise inequality, and the goal with its means left out."""
        pointwise = [source for source in self.cited if source.statement().is_random]
        for source in pointwise:
            statement = without_guards(source.statement())
            for relation in conjuncts(statement.conclusion if statement.op is Implies else statement):
                if relation.is_random and (is_inequality(relation) or relation.op is Eq):
                    low, high = ordered(relation)
                    for pair in [(low, high), (high, low)][: 1 + (relation.op is Eq)]:
                        self._compare(*pair, [source])
        for relation in conjuncts(self.judgement.goal):
            bare = substitute(relation, {mean: mean.x for mean in find(Expectation, relation)})
            if bare is not relation and (is_inequality(bare) or bare.op is Eq):
                low, high = ordered(bare)
                self._compare(low, high, pointwise, self.names)
                if bare.op is Eq:
                    self._compare(high, low, pointwise, self.names)
