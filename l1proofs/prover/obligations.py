"""Proving one pointwise judgement: facts in tiers, a refutation, and the sources that it needs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache

from l1proofs.prover.arithmetic.refuter import Refuter
from l1proofs.prover.budget import Budget
from l1proofs.prover.facts.optimality import on_the_support
from l1proofs.prover.facts.scope import Rule, Scope
from l1proofs.prover.facts.sources import AxiomUse, Lemma, Source, without_guards
from l1proofs.prover.facts.table import RULES
from l1proofs.prover.records import Solution, theorem_from
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.normal_form.formula import Formula, Literal, conjuncts, literals
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.terms.axioms import DEFINED
from l1proofs.trusted.terms.signatures import VECTOR
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories.norms import ALL_NORMS
from l1proofs.trusted.theories.table import AXIOMS
from l1proofs.trusted.theories.vectors import Inner, Norm1, Norm2

NAMED_FROM_TIER = 2
LEMMA_SECONDS = 5.0


@lru_cache(maxsize=1024)
def theorem_by(judgement: Judgement, facts: tuple[Source, ...]) -> Theorem | None:
    """A lemma whose facts are known in advance."""
    budget = Budget(LEMMA_SECONDS)
    sources = [source for fact in facts for source in _instances(fact, None)]
    solution = Obligation(judgement, [], sources, budget).solve(Refuter(budget))
    return theorem_from(judgement, [], [solution]) if solution else None


@lru_cache(maxsize=1024)
def _derived(derive: Callable[..., list[Source]], arguments: tuple[Term, ...]) -> list[Source]:
    """Each tier must meet the same lemmas again."""
    return derive(*arguments, theorem_by)


def _instances(use: Source, names: Collection[str] | None) -> list[Source]:
    """`first_order` and `optimality` are axioms only of the built-in lasso. For others, `growth` gives both."""
    if isinstance(use, Lemma):
        return [use]
    if use.name == "growth" and (names is None or "first_order" in names):
        return [
            AxiomUse("first_order", use.arguments)
            if any(AXIOMS["first_order"].matches(use.arguments))
            else use
        ]
    if use.name == "optimality" and not any(AXIOMS[use.name].matches(use.arguments)):
        return _derived(on_the_support, use.arguments)
    return [use]


class Obligation:
    """`names` are the facts to instantiate; None stands for all. The `cited` are always at hand."""

    def __init__(
        self, judgement: Judgement, names: Collection[str] | None, cited: Sequence[Source], budget: Budget
    ) -> None:
        self.judgement, self.names, self.cited, self.budget = judgement, names, list(cited), budget
        self.normaliser = Normaliser()
        self.statements: dict[Source, Term] = {}
        self._formulas: dict[Source, tuple[Formula, ...]] = {}
        self.tried: list[Source] = []
        self.status = "unknown"
        """unsat if z3 found some tier contradictory, else what it said of the last."""
        with budget.normalising():
            self.counter_case = judgement.counter_case(self.normaliser)
            self._has_norms = any(op in ALL_NORMS for op, *_ in self.normaliser.atoms.definitions)
            for source in cited:
                self.formulas_of(source)
            self.shown = [*judgement.terms, *(self.statements[s] for s in cited), *self._prediction_errors()]
            """The terms that the facts are chosen for."""

    def _prediction_errors(self) -> Iterator[Term]:
        """The normal form knows that ‖XΔ‖² ≥ 0 only once it has met that norm."""
        if self.names is None or {"minimality", "first_order", "growth"} & {
            *self.names,
            *(s.name for s in self.cited),
        }:
            scope = Scope(self.judgement.terms, self.normaliser)
            present = set(map(scope.direction, scope.under(Norm2)))
            for fit in scope.distinct(fit for each in scope.comparisons() for fit in each.fits()):
                if scope.direction(fit) not in present:
                    self.normaliser.normal(Norm2(fit), {})
                    yield from (Norm1(fit), Norm2(fit), Inner(fit, fit))

    def formulas_of(self, source: Source) -> tuple[Formula, ...]:
        if source not in self._formulas:
            self.statements[source] = source.statement()
            self._formulas[source] = conjuncts(self.normaliser.not_false(self.statements[source]))
        return self._formulas[source]

    def may_use(self, axiom: str) -> bool:
        return (
            self.names is None or axiom in self.names or (axiom == "growth" and "first_order" in self.names)
        )

    def instances(self, use: AxiomUse) -> list[Source]:
        return _instances(use, self.names)

    def tiers(self) -> Iterator[list[Source]]:
        """Growing lists of facts."""
        rules = [rule for rule in RULES if rule.free or self.may_use(rule.axiom)]
        first, count = 0 if self.names is None else NAMED_FROM_TIER, -1
        for tier in sorted({max(first, rule.tier) for rule in rules}):
            with self.budget.normalising():
                sources = self._chosen([rule for rule in rules if rule.tier <= tier])
            if len(sources) > count:
                count = len(sources)
                yield sources

    def _at(self, rule: Rule, arguments: tuple[Term, ...]) -> list[Source]:
        return (
            _derived(rule.derive, arguments)
            if rule.derive
            else self.instances(AxiomUse(rule.axiom, arguments))
        )

    def _chosen(self, rules: Sequence[Rule]) -> list[Source]:
        # A vector that a citation is taken at is worth splitting and comparing.
        arguments = [Norm1(guard.x) for guard in find(DEFINED[VECTOR], *self.shown)]
        scope = Scope([*self.shown, *arguments], self.normaliser)
        sources: dict[Source, None] = dict.fromkeys(self.cited)
        for rule in rules:
            for use in [use for terms in rule.propose(scope) for use in self._at(rule, tuple(terms))]:
                if self.formulas_of(use) and use not in sources:
                    sources[use] = None
                    scope.add(without_guards(self.statements[use]))
        return list(sources)

    def formulas(self, sources: Sequence[Source], with_ranges: bool = True) -> list[Formula]:
        """Ranges, such as n >= 1, seldom matter, and they spoil the scaling that makes z3 quick."""
        lemmas = [f for source in sources if isinstance(source, Lemma) for f in self.formulas_of(source)]
        facts = [f for source in sources if isinstance(source, AxiomUse) for f in self.formulas_of(source)]
        facts += [part for formula in self.normaliser.atoms.facts for part in conjuncts(formula)]
        return [*self.counter_case, *lemmas, *(f for f in facts if with_ranges or not _is_range(f))]

    def tries(self) -> Iterator[tuple[list[Source], list[Formula]]]:
        sources: list[Source] = []
        formulas: list[Formula] = []
        for sources in self.tiers():
            formulas = self.formulas(sources, with_ranges=not self._has_norms)
            yield sources, formulas
        if self.formulas(sources) != formulas:
            yield sources, self.formulas(sources)

    def solve(self, refuter: Refuter) -> Solution | None:
        for sources, formulas in self.tries():
            self.tried = sources
            proof = refuter.refute(formulas)
            if proof is not None:
                return Solution(self._needed(proof.uses), proof.tree(), self.normaliser)
            self.status = refuter.status
            if self.status == "unsat":
                break
        return None

    def _needed(self, used: frozenset[Formula]) -> list[Source]:
        missing = set(used).difference(*map(conjuncts, [*self.counter_case, *self.normaliser.atoms.facts]))
        needed = []
        for source in self.tried:
            if not missing.isdisjoint(self.formulas_of(source)):
                missing.difference_update(self.formulas_of(source))
                needed.append(source)
        return needed


def _is_range(formula: Formula) -> bool:
    if isinstance(formula, Literal) and formula.relation == "=":
        return False
    polys = [literal.poly for literal in literals(formula)]
    return all(len(poly.atoms) == 1 for poly in polys) and any(() in poly.terms for poly in polys)
