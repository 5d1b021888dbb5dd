"""Finding a theorem for a judgement. All here only proposes: the kernel checks each record."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import sympy as sp

from l1proofs.language.statements import conjuncts
from l1proofs.prover import calculus
from l1proofs.prover.arithmetic.refuter import Refuter
from l1proofs.prover.budget import Budget, OutOfTime
from l1proofs.prover.counter_models import counter_model, undefined_term
from l1proofs.prover.events import equal_chances, event_choices
from l1proofs.prover.facts.entries import with_sums
from l1proofs.prover.facts.sources import AxiomUse, Lemma, Source, in_users_notation, without_guards
from l1proofs.prover.means.lemmas import by_means, states_a_mean
from l1proofs.prover.obligations import Obligation
from l1proofs.prover.records import Solution, theorem_from
from l1proofs.prover.scalars import has_only_symbols
from l1proofs.prover.steering.balls import inside_balls
from l1proofs.prover.steering.missing import what_is_missing
from l1proofs.prover.steering.search import Steering
from l1proofs.prover.steering.selection import by_a_norm
from l1proofs.prover.steering.stages import (
    as_a_probability,
    noise_levels,
    parts_in_turn,
    through_a_tail,
)
from l1proofs.trusted.errors import StatementError, Unsupported
from l1proofs.trusted.kernel.encoding import Encoder
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.term import FALSE, Term
from l1proofs.trusted.terms.traversal import averages, find
from l1proofs.trusted.theories.selections import Above
from l1proofs.trusted.theories.table import AXIOMS

Using = Sequence[str | AxiomUse | Lemma] | None
TAIL_FACTS = {"union_bound", "markov", "gaussian_integral", "gaussian_mirror", "gaussian_shift"}
RULES_SECONDS, RULES_SHARE = 1.8, 0.7
"""How long the rules' instances are tried first: over a model with no `using`, and otherwise."""
STAGE_SECONDS = 1.2
"""In place of RULES_SECONDS for each lemma of the wider search."""
NAMED_SECONDS = 2.0
"""For the wider search among named facts, whose pool is small."""


@dataclass(frozen=True)
class Attempt:
    theorem: Theorem | None
    reason: str = ""
    tried: tuple[str, ...] = ()
    used: tuple[tuple[str, Term], ...] = ()
    obligation: Obligation | None = field(default=None, repr=False, compare=False)
    may_be_undefined: bool = False
    is_steered: bool = False
    """Whether the proof needed the wider search."""

    @cached_property
    def counter_model(self) -> dict[Term, sp.Expr] | None:
        """Values of the norms and other terms that meet the hypotheses and all tried facts, and break the goal."""
        return counter_model(self.obligation) if self.obligation and self.obligation.status == "sat" else None

    @cached_property
    def missing(self) -> str:
        """What would close the proof, in words, if a short search finds it."""
        return what_is_missing(self.obligation) if self.obligation else ""


def find_proof(
    judgement: Judgement, using: Using, *, seconds: float = 20.0, use_z3: bool = True, steer: bool = True
) -> Attempt:
    """`using` holds names of facts, instances of axioms and lemmas; None stands for all standard facts.

    The rules' instances are tried first. If they fail, or take long, counter-models steer a wider search.
    """
    names, cited = names_and_sources(using)
    cited = with_sums(judgement, cited)
    budget = Budget(seconds)

    def attempt(kind: type[_ProofSearch], limit: float) -> tuple[Attempt, bool]:
        """With whether it ran out of time."""
        search = kind(judgement, names, cited, Refuter(Budget(limit)), use_z3)
        try:
            with in_users_notation():
                require_distinct_names(judgement, cited)
                return search.run(), False
        except OutOfTime:
            return search.failure(f"the search ran out of its {seconds:g} s"), True
        except Unsupported as error:
            return search.failure(str(error)), False

    if not steer or names == []:
        return attempt(_ProofSearch, seconds)[0]
    is_scalar = has_only_symbols(*judgement.terms)
    is_wide = names is None and not is_scalar and not averages(*judgement.terms)
    share = min(seconds / 2, RULES_SECONDS) if is_wide else seconds * RULES_SHARE
    first, was_cut = attempt(_ProofSearch, share)
    if first.theorem is not None and (is_scalar or "z3" not in first.theorem.assumptions):
        return first
    with suppress(OutOfTime):
        second, _ = attempt(
            _SteeredSearch, min(budget.remaining(), seconds if names is None else NAMED_SECONDS)
        )
        if second.theorem is not None:
            return replace(second, is_steered=True)
        is_settled = second.obligation is not None and second.obligation.status == "sat"
        if first.theorem is None and is_settled and not first.may_be_undefined:
            return second
        if was_cut and budget.remaining() > share:
            return attempt(_ProofSearch, budget.remaining())[0]
    return first


def find_contradiction(judgement: Judgement, using: Using, *, seconds: float = 5.0) -> Theorem | None:
    """A theorem that the hypotheses, where they are defined, cannot all hold."""
    if not judgement.given:
        return None
    return find_proof(Judgement(FALSE, judgement.given), using, seconds=seconds, use_z3=False).theorem


def assume(judgement: Judgement, name: str) -> Theorem:
    """Take a judgement on trust. The name marks every theorem that rests on it."""
    return theorem_from(judgement, [], [], assumed=name)


def names_and_sources(using: Using) -> tuple[list[str] | None, list[Source]]:
    if using is None:
        return None, []
    if isinstance(using, str) or not all(isinstance(item, str | AxiomUse | Lemma) for item in using):
        raise StatementError(
            f"using must be a list of names of facts and `fact(...)` instances, not {using!r}"
        )
    names = [_known_name(item) for item in using if isinstance(item, str)]
    return names, [item for item in using if not isinstance(item, str)]


def require_distinct_names(judgement: Judgement, cited: Sequence[Source]) -> None:
    """A lemma about another symbol of the same name would be of no use, for no reason that can be seen."""
    encode = Encoder()
    for term in (*judgement.terms, *(source.statement() for source in cited)):
        encode.shared(term)


def _known_name(name: str) -> str:
    if name not in AXIOMS:
        close = difflib.get_close_matches(name, AXIOMS) or sorted(AXIOMS)
        raise StatementError(f"there is no fact named {name!r}; did you mean one of {', '.join(close)}?")
    return name


def _lemma(judgement: Judgement, cited: Sequence[Source]) -> Theorem | None:
    return find_proof(judgement, cited, use_z3=False, steer=False).theorem


class _ProofSearch:
    def __init__(
        self,
        judgement: Judgement,
        names: list[str] | None,
        cited: list[Source],
        refuter: Refuter,
        use_z3: bool,
    ) -> None:
        self.judgement, self.names, self.cited = judgement, names, cited
        self.refuter, self.use_z3 = refuter, use_z3
        self.failed: Obligation | None = None
        self.obligations: list[Obligation] = []

    def run(self, is_outermost: bool = True) -> Attempt:
        """Only the outermost search proves lemmas, and explains a failure."""
        for attempt in self._by_means() if is_outermost and states_a_mean(self.judgement) else ():
            if attempt.theorem is not None:
                return attempt
        decided: list[Obligation] = []
        is_pointwise = self.judgement.probability is None
        choices = (
            [([], [])] if is_pointwise else event_choices(self.judgement, self.names, self.cited, _lemma)
        )
        for events, extra in choices:
            obligations = self._obligations(events, extra)
            solutions: dict[Obligation, Solution] = {}
            for obligation in reversed(obligations):  # the sum of the chances is the quicker part
                self.obligations.append(obligation)
                if solution := self._solved(obligation):
                    solutions[obligation] = solution
                elif obligation.status != "unsat":
                    if self.failed is None or (
                        obligation is obligations[0]
                        and self.failed.judgement.goal is not obligation.judgement.goal
                    ):
                        self.failed = obligation
                    break
            else:
                if len(solutions) < len(obligations):
                    decided = decided or obligations
                    continue
                used = {s: without_guards(t.statements[s]) for t in obligations for s in solutions[t].sources}
                theorem = theorem_from(
                    self.judgement, events, [solutions[obligation] for obligation in obligations]
                )
                return Attempt(theorem, "", self._tried(), tuple((s.name, text) for s, text in used.items()))
        for attempt in self._with_lemmas() if is_outermost else ():
            if attempt.theorem is not None:
                return attempt
        if decided and self.use_z3:
            lemmas = [s.theorem for obligation in decided for s in obligation.tried if isinstance(s, Lemma)]
            return Attempt(theorem_from(self.judgement, [], [], "z3", lemmas), "", self._tried())
        if not is_outermost:
            return Attempt(None)
        return self.failure("z3 finds that it follows, but no certificate was found" if decided else "")

    def _solved(self, obligation: Obligation) -> Solution | None:
        return obligation.solve(self.refuter)

    def _with_lemmas(self) -> Iterator[Attempt]:
        """Further tries, each after proving some lemmas."""

        def attempt(judgement: Judgement, cited: Sequence[Source], names: list[str] | None) -> Attempt:
            return _ProofSearch(judgement, names, list(cited), self.refuter, use_z3=False).run(
                is_outermost=False
            )

        def prove(judgement: Judgement, cited: Sequence[Source]) -> Theorem | None:
            return attempt(judgement, cited, []).theorem

        may_differentiate = self.names is None or "mean_value" in self.names
        if may_differentiate and (steps := calculus.by_calculus(self.judgement, prove)):
            yield attempt(self.judgement, steps, [])
        if links := equal_chances(self.judgement, self.cited, prove):
            yield attempt(self.judgement, [*self.cited, *links], self.names)
        if not states_a_mean(self.judgement):  # those were tried first
            yield from self._by_means()

    def _by_means(self) -> Iterator[Attempt]:
        def attempt(judgement: Judgement, cited: Sequence[Source], names: list[str] | None) -> Attempt:
            search = _ProofSearch(judgement, names, list(cited), self.refuter, use_z3=False)
            return search.run(is_outermost=False)

        sources: list[Source] = []
        for sources in by_means(self.judgement, self.names, self.cited, lambda *task: attempt(*task).theorem):
            yield attempt(self.judgement, [*self.cited, *sources], [])
        if sources:
            yield attempt(self.judgement, [*self.cited, *sources], self.names)

    def failure(self, reason: str) -> Attempt:
        obligation = None if reason else self.failed
        if obligation is not None:
            term = undefined_term(obligation, self.refuter)
            if term is not None:
                reason = f"could not show that {as_text(term)} is defined"
                return Attempt(None, reason, self._tried(), may_be_undefined=True)
            if (
                self.judgement.probability is not None
                and obligation.judgement.goal is not self.judgement.goal
            ):
                reason = "could not show that the chances of the excluded events add up to the allowance"
            elif obligation.status == "sat":
                reason = _not_implied(obligation)
        return Attempt(
            None,
            reason or "no proof was found within the search's limits",
            self._tried(),
            obligation=obligation,
        )

    def _tried(self) -> tuple[str, ...]:
        sources = [*self.cited, *(source for obligation in self.obligations for source in obligation.tried)]
        return tuple(dict.fromkeys(source.name for source in sources))

    def _obligations(self, events: Sequence[Term], extra: list[Source]) -> list[Obligation]:
        budget = self.refuter.budget
        if self.judgement.probability is None:
            return [Obligation(self.judgement, self.names, self.cited, budget)]
        main, chances = self.judgement.on_events(events)
        counted = [s for s in [*self.cited, *extra] if not _is_pointwise(s)]
        names = TAIL_FACTS.intersection(TAIL_FACTS if self.names is None else self.names)
        pointwise = [
            s
            for s in self.cited
            if not (isinstance(s, Lemma) and s.theorem.judgement.probability is not None)
        ]
        return [Obligation(main, self.names, pointwise, budget), Obligation(chances, names, counted, budget)]


class _SteeredSearch(_ProofSearch):
    """Goes through intermediate lemmas, and takes each one's facts from the pool."""

    def run(self, is_outermost: bool = True) -> Attempt:
        self.use_z3, self.used = False, dict[tuple[str, Term], None]()
        judgement = self.judgement
        if chance := as_a_probability(judgement):
            for lemmas in through_a_tail(chance, self.names, _lemma, self._by_rules):
                if (done := self._from(lemmas)).theorem:
                    return done
            theorem = self._step(chance, self.cited)
            if theorem and (done := self._from([Lemma("tail bound", theorem)])).theorem:
                return done
        if judgement.probability is not None:
            for level in noise_levels(judgement, self.names, _lemma, self._step, self._by_rules):
                self.cited = [*self.cited, level]
        if is_outermost and self.names is None:
            for inside in inside_balls(judgement, self._by_rules, self._part):
                theorem = self._part(judgement, [*self.cited, inside])
                if theorem and (done := self._from([Lemma("the bound inside the ball", theorem)])).theorem:
                    return done
        attempt = super().run(is_outermost=False)
        return self._naming(attempt) if attempt.theorem else self.failure("") if is_outermost else attempt

    def _solved(self, obligation: Obligation) -> Solution | None:
        if averages(obligation.judgement.goal) and (solution := obligation.solve(self.refuter)):
            return solution
        own = Obligation(obligation.judgement, obligation.names, obligation.cited, obligation.budget)
        if len(list(conjuncts(own.judgement.goal))) > 1:
            parts = parts_in_turn(own.judgement, own.cited, self._part)
            own = Obligation(own.judgement, [], parts or [], own.budget)
            solution = own.solve(self.refuter) if parts else None
        elif own.names is None and (parts := by_a_norm(own.judgement, own.cited, self._part)):
            own = Obligation(own.judgement, [], parts, own.budget)
            solution = own.solve(self.refuter)
        else:
            solution = Steering(own, self.refuter).solve()
        obligation.tried, obligation.status = own.tried, own.status
        for source in own.tried if solution is None else solution.sources:
            obligation.formulas_of(source)
        return solution

    def _part(self, judgement: Judgement, cited: Sequence[Source]) -> Theorem | None:
        """The rules' instances often settle one part of a conjunction at once, where the whole was too much."""
        # On sets above a threshold the rules have hundreds of instances.
        if self.names is None and find(Above, judgement.goal):
            return self._step(judgement, cited)
        brief = Refuter(Budget(min(STAGE_SECONDS, self.refuter.budget.remaining())))
        with suppress(OutOfTime):
            attempt = _ProofSearch(judgement, self.names, list(cited), brief, False).run(is_outermost=False)
            if attempt.theorem is not None:
                self.used |= dict.fromkeys(attempt.used)
                return attempt.theorem
        return self._step(judgement, cited)

    def _step(self, judgement: Judgement, cited: Sequence[Source]) -> Theorem | None:
        search = _SteeredSearch(judgement, self.names, list(cited), self.refuter, use_z3=False)
        attempt = search.run(is_outermost=False)
        self.used |= dict.fromkeys(attempt.used)
        self.obligations += search.obligations
        self.failed = search.failed or self.failed
        return attempt.theorem

    def _by_rules(self, judgement: Judgement, cited: Sequence[Source]) -> Theorem | None:
        return _ProofSearch(judgement, [], list(cited), self.refuter, False).run(is_outermost=False).theorem

    def _from(self, lemmas: list[Source]) -> Attempt:
        return self._naming(
            _ProofSearch(self.judgement, [], lemmas, self.refuter, False).run(is_outermost=False)
        )

    def _naming(self, attempt: Attempt) -> Attempt:
        """With the facts that its lemmas used."""
        return replace(attempt, used=tuple(self.used | dict.fromkeys(attempt.used)), tried=self._tried())


def _not_implied(obligation: Obligation) -> str:
    count, tried = len(obligation.tried), {source.name for source in obligation.tried}
    if not count:
        return "it does not follow from the hypotheses by arithmetic alone, and no fact was tried"
    unused = [name for name in obligation.names or () if name not in tried]
    return (
        f"it does not follow from the {count} instance{'s' * (count > 1)} of facts that the search tried,"
        " though it may from others" + (f"; it found no place for {', '.join(unused)}" if unused else "")
    )


def _is_pointwise(source: Source) -> bool:
    """Whether a source speaks of outcomes only, and so cannot help to add up chances."""
    statement = source.statement()
    return statement.is_random and not averages(statement)
