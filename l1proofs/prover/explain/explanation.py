"""The chain for a theorem: the best that can be checked in time, and at worst its facts and one last step."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from l1proofs.language.statements import conjuncts, is_relation
from l1proofs.language.translation import MODEL_LENGTHS
from l1proofs.prover.arithmetic.refuter import Refuter
from l1proofs.prover.budget import Budget
from l1proofs.prover.explain.chains import ProofChain, ProofStep
from l1proofs.prover.explain.combining import manner
from l1proofs.prover.explain.lines import FACT, HYPOTHESIS, TARGET, Line, LineChecker, NoChain, is_evident
from l1proofs.prover.explain.planning import ChainPlanner
from l1proofs.prover.explain.reasons import EXPONENTIALS, applied, named
from l1proofs.prover.explain.replaying import Recorded
from l1proofs.prover.explain.spelling import Spelling
from l1proofs.prover.facts.sources import AxiomUse, Lemma, Source, without_guards
from l1proofs.prover.records import theorem_from
from l1proofs.trusted.kernel.encoding import Decoder
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.term import TRUE, Add, And, Implies, Not, Term, both
from l1proofs.trusted.theories.chance import Probability
from l1proofs.trusted.theories.table import AXIOMS
from l1proofs.trusted.theories.vectors import Norm2

SECONDS = 10.0
LONG_HYPOTHESIS = 28
"""In characters. A longer one gets a line of its own."""
MAX_TOLD = 3
"""A lemma that rests on more axioms is only named."""


@dataclass(frozen=True)
class _Grounds:
    """What one proof of a record rests on."""

    sources: list[Source]
    atoms: list[Term]
    tree: Any

    @property
    def norms(self) -> list[Term]:
        return [atom for atom in self.atoms if atom.op is Norm2]


def explain(
    theorem: Theorem,
    claims: Mapping[Judgement, str] | None = None,
    used: Iterable[tuple[str, Term]] = (),
    lengths: Sequence[str] = MODEL_LENGTHS,
    seconds: float = SECONDS,
) -> ProofChain:
    """`claims` are the ids of what the user can look up, and `used` names any other lemma by its statement."""
    explainer = _Explainer(theorem, claims or {}, {statement: name for name, statement in used})
    if json.loads(theorem.record)["proofs"]:
        for combines, share in ((True, 0.6), (False, 0.4)):
            with suppress(Exception):  # sympy may fail in many ways, and a plainer chain is always at hand
                return explainer.numbered(explainer.chain(combines, Budget(share * seconds)), lengths)
    return explainer.numbered(explainer.bare(), lengths)


class _Explainer:
    def __init__(self, theorem: Theorem, claims: Mapping[Judgement, str], names: Mapping[Term, str]) -> None:
        self.theorem, self.judgement, self.claims, self.names = theorem, theorem.judgement, claims, names

    def _read(self, theorem: Theorem) -> tuple[list[Term], list[_Grounds]]:
        record = json.loads(theorem.record)
        decode = Decoder(record["symbols"], record["terms"])

        def grounds(proof: dict[str, Any]) -> _Grounds:
            sources: list[Source] = [
                Lemma("", theorem.lemmas[index], {decode(symbol): decode(term) for symbol, term in pairs})
                for index, pairs in proof["cites"]
            ]
            sources += [AxiomUse(name, tuple(map(decode, terms))) for name, terms in proof["axioms"]]
            return _Grounds(sources, list(map(decode, proof["atoms"])), proof["refutation"])

        return list(map(decode, record.get("events", []))), list(map(grounds, record["proofs"]))

    def bare(self) -> Line:
        """The theorem itself is the check of the last line."""
        judgement, (_, proofs) = self.judgement, self._read(self.theorem)
        last = Line(judgement.goal, TARGET, [], [], "", judgement.probability, self.theorem)
        last.parents = [Line(without_guards(s.statement()), FACT, [], [s]) for p in proofs for s in p.sources]
        last.parents += [Line(hypothesis, HYPOTHESIS) for hypothesis in judgement.given]
        if not proofs:
            last.sources = [Lemma("", lemma) for lemma in self.theorem.lemmas]
            trusted = json.loads(self.theorem.record).get("assumed")
            last.remark = f"On the word of {trusted}, with no certificate" if trusted else "At every outcome"
        return last

    def chain(self, combines: bool, budget: Budget) -> Line:
        self.combines, self.refuter = combines, Refuter(budget)
        self.spliced: dict[Theorem, Line] = {}
        judgement, (events, proofs) = self.judgement, self._read(self.theorem)
        hypotheses = [
            Line(p, HYPOTHESIS) for each in judgement.given for p in conjuncts(each) if p is not TRUE
        ]
        others = [t for proof in proofs for t in (*(s.statement() for s in proof.sources), *proof.norms)]
        self.spelling = Spelling(judgement.terms, judgement.given, others)
        if not events:
            return self._derived(judgement.goal, hypotheses, proofs[0])
        main, chances = proofs
        if not main.sources:
            return self._likely(judgement.goal, hypotheses, events, proofs, in_detail=True)
        outside = both(*(_complement(event, judgement.given) for event in events))
        outside = self.spelling.tidied(outside) if combines else outside
        event = self._likely(outside, hypotheses, events, proofs, in_detail=len(events) > 1)
        event.remark = "What follows holds on this event"
        return self._derived(judgement.goal, [*hypotheses, event], main)

    def _derived(self, goal: Term, given: list[Line], grounds: _Grounds) -> Line:
        checker = LineChecker(given, grounds.sources, grounds.norms, self.refuter)
        checker.recorded = Recorded(goal, grounds.atoms, grounds.tree)
        shown = {source: line for source in grounds.sources if (line := self._spliced(source, given))}
        planner = ChainPlanner(checker, self.spelling, [*given, *shown.values()], self.combines)
        last = planner.plan(goal, [source for source in grounds.sources if source not in shown])
        waiting = [last]
        while waiting:  # from the end, so that a line which turns out to be needless is never checked
            line = waiting.pop()
            if line.kind != HYPOTHESIS and line.theorem is None:
                checker.certify(line)
                waiting += line.parents
                if line.kind == TARGET and len(line.parents) == 1 and not line.sources and not line.remark:
                    line.remark = manner(line, line.parents[0], self.spelling)
        mentioned: set[Line] = set()
        for line in last.ancestry():  # a hypothesis that makes a term exist is named where the term first is
            if line.kind != HYPOTHESIS and line.probability is None:
                behind = [h for c in checker.conditions(line.statement) for h in checker.behind(c) or []]
                line.parents = list(
                    dict.fromkeys([*line.parents, *(h for h in behind if h not in mentioned)])
                )
                mentioned.update(line.parents)
        return last

    def _spliced(self, source: Source, given: list[Line]) -> Line | None:
        """A lemma that the search made up on its way is no reason to a reader, so its own lines are shown."""
        if isinstance(source, AxiomUse) or source.replacements or source.theorem.judgement in self.claims:
            return None
        lemma, at_hand = source.theorem.judgement, {line.statement for line in given}
        premises = {part for each in lemma.given for part in conjuncts(each)}
        if lemma.probability is not None or source.theorem.assumptions or not premises <= at_hand:
            return None
        if source.theorem not in self.spliced:
            with suppress(NoChain):
                _, proofs = self._read(source.theorem)
                line = (
                    self._derived(lemma.goal, given, proofs[0])
                    if proofs
                    else self._lifted(source.theorem, given)
                )
                self.spliced[source.theorem] = line
        return self.spliced.get(source.theorem)

    def _lifted(self, theorem: Theorem, given: list[Line]) -> Line:
        """The kernel's rule that what holds at every outcome has probability 1."""
        (pointwise,) = theorem.lemmas
        premises = {part for each in pointwise.judgement.given for part in conjuncts(each)}
        used = [line for line in given if line.statement in premises]
        if any(premise.is_random for premise in premises):
            raise NoChain
        if is_evident(whole := Lemma("", theorem)):
            return Line(theorem.judgement.goal, FACT, [], [whole], "At every outcome", theorem=theorem)
        shown = self._spliced(Lemma("", pointwise), used)
        parents, sources = ([shown, *used], []) if shown else (used, [Lemma("", pointwise)])
        return Line(
            theorem.judgement.goal, TARGET, parents, [*sources], "At every outcome, by {}", theorem=theorem
        )

    def _likely(
        self,
        statement: Term,
        hypotheses: list[Line],
        events: list[Term],
        proofs: list[_Grounds],
        in_detail: bool,
    ) -> Line:
        """A statement that holds outside the events, with the claim's probability."""
        probability, chances = self.judgement.terms[-1], proofs[1]
        fixed = [line for line in hypotheses if not line.statement.is_random]
        spent = [Probability(event) for event in events]
        allowance = self.spelling.term(self.spelling.expression(1 - probability))
        total = (Add(*spent) if len(spent) > 1 else spent[0]) <= allowance
        parents, sources = [], chances.sources
        if in_detail and sources:
            parents, sources = [self._derived(self.spelling.respelt(total), fixed, chances)], []
        checker = LineChecker(hypotheses, chances.sources, proofs[0].norms, self.refuter)
        outside = [Line(Not(event), HYPOTHESIS) for event in events]
        found = checker.infer(statement, [*hypotheses, *outside])
        needed = [line for line in hypotheses if found and line in found.parents]

        def choices() -> Iterator[tuple[list[Line], list[Source]]]:
            yield [], sources
            yield needed, sources
            if bounded := checker.infer(total, [*parents, *fixed], sources):
                yield [line for line in hypotheses if line in needed or line in bounded.parents], sources
            yield hypotheses, chances.sources

        for used, cited in choices():
            given = [line.statement for line in (*parents, *used)]
            domain = [
                c for c in checker.conditions(statement, *given, *events) if checker.behind(c) is not None
            ]
            judgement = Judgement(statement, (*given, *domain), probability)
            pointwise, budget = judgement.on_events(events)
            if (second := checker.solve(budget, cited)) and (first := checker.solve(pointwise, [])):
                theorem = theorem_from(judgement, events, [first[0], second[0]])
                remark = (
                    "The union bound, from {}" if len(events) > 1 and statement is self.judgement.goal else ""
                )
                return Line(
                    statement,
                    TARGET,
                    [*parents, *used],
                    list(second[0].sources),
                    remark,
                    probability,
                    theorem,
                )
        raise NoChain

    def numbered(self, last: Line, lengths: Sequence[str]) -> ProofChain:
        first: dict[tuple[str, Term | None], Line] = {}
        for line in last.ancestry():  # two lemmas may each have derived the same line
            line.parents = list(
                dict.fromkeys(first[as_text(p.statement), p.probability] for p in line.parents)
            )
            first.setdefault((as_text(line.statement), line.probability), line)
        earliest = first[as_text(last.statement), last.probability]
        is_repeat = earliest.statement is last.statement and earliest.theorem is not None
        lines = (earliest if is_repeat else last).ancestry()
        events = [each for line in lines[:-1] if line.probability is not None for each in line.ancestry()]
        lines = [line for line in dict.fromkeys([*events, *lines]) if not _is_brief_hypothesis(line)]
        numbers = {line: number for number, line in enumerate(lines, 1)}
        steps = []
        for line, number in numbers.items():
            cited = [s.theorem.judgement for s in line.sources if isinstance(s, Lemma)]
            steps.append(
                ProofStep(
                    number,
                    line.statement,
                    facts=self._words(line),
                    claims=tuple(dict.fromkeys(self.claims[each] for each in cited if each in self.claims)),
                    premises=tuple(sorted(numbers[parent] for parent in line.parents if parent in numbers)),
                    hypotheses=tuple(parent.statement for parent in line.parents if parent not in numbers),
                    remark="A hypothesis" if line.kind == HYPOTHESIS else line.remark,
                    chance=line.probability,
                    theorem=line.theorem,
                    lengths=tuple(lengths),
                )
            )
        return ProofChain(tuple(steps))

    def _words(self, line: Line) -> tuple[str, ...]:
        lemmas = []
        for source in line.sources:
            if isinstance(source, Lemma) and source.theorem.judgement not in self.claims:
                if is_evident(source):
                    continue
                name = self.names.get(without_guards(source.statement()), "a lemma")
                behind = [n for n in source.theorem.axioms if n in AXIOMS and not n.startswith(EXPONENTIALS)]
                told = "; ".join(map(_within_a_sentence, dict.fromkeys(named(behind))))
                told = told if len(behind) <= MAX_TOLD else ""
                lemmas.append(name[:1].upper() + name[1:] + (f" ({told})" if told else ""))
        uses = [source for source in line.sources if isinstance(source, AxiomUse)]
        return tuple(dict.fromkeys([*lemmas, *applied(uses, line.statement)]))


def _within_a_sentence(words: str) -> str:
    return words[0].lower() + words[1:] if words.startswith(("The ", "A ", "Shifting ")) else words


def _is_brief_hypothesis(line: Line) -> bool:
    is_brief = is_relation(line.statement) and len(as_text(line.statement)) <= LONG_HYPOTHESIS
    return line.kind == HYPOTHESIS and is_brief


def _complement(event: Term, given: Sequence[Term]) -> Term:
    """Not (A and not B) reads as A ⟹ B, and as B if A is given."""
    if event.op is And and event.args[-1].op is Not:
        premises, conclusion = [part for part in event.args[:-1] if part not in given], event.args[-1].args[0]
        return Implies(both(*premises), conclusion) if premises else conclusion
    return both(*conjuncts(event, negated=True))
