"""A theorem's records as Rocq lemmas, each after those that it cites."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from l1proofs.export.atoms import AtomTable
from l1proofs.export.laws import law
from l1proofs.export.readings import Reading
from l1proofs.export.refutations import Transcript, Unread, chained, clash, formula_data
from l1proofs.export.spelling import AVERAGES, OUTCOME, SPACE, held
from l1proofs.export.statements import (
    DEFINED_AS,
    Context,
    implication,
    is_assumed,
    require_showable,
    sign_condition,
)
from l1proofs.trusted.errors import Unsupported
from l1proofs.trusted.kernel.encoding import Decoder
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.refutation import Reader
from l1proofs.trusted.kernel.theorems import Theorem, facts_of
from l1proofs.trusted.normal_form.formula import Formula, Some, conjuncts, literals
from l1proofs.trusted.normal_form.normaliser import Conditions, Normaliser
from l1proofs.trusted.terms.signatures import SCALAR
from l1proofs.trusted.terms.symbols import Symbol
from l1proofs.trusted.terms.term import Eq, Mul, Not, Term
from l1proofs.trusted.terms.traversal import find, substitute
from l1proofs.trusted.theories.chance import Probability
from l1proofs.trusted.theories.matrices import Design, columns_of

Origin = Callable[[], tuple[Term, str]]
"""Gives a statement and its proof. It is called only if the refutation uses them."""
DENIED = "Hnot"


class _DivisorsOnly(Normaliser):
    """In Rocq a term equals its normal form wherever it divides by no zero."""

    def _require(self, condition: Formula, term: Term, conditions: Conditions) -> None:
        if isinstance(condition, Some):
            super()._require(condition, term, conditions)


class Lemmas:
    def __init__(self, theorem: Theorem) -> None:
        require_showable(theorem)
        self.texts: list[str] = []
        self._names: dict[Theorem, str] = {}
        self.last = self.cite(theorem)

    def cite(self, theorem: Theorem) -> str:
        if theorem not in self._names:
            proof = _RecordProof(theorem, self)
            statement, script = proof.context.proposition(), "\n  ".join(proof.script())
            name = self._names[theorem] = f"step{len(self.texts) + 1}"
            self.texts.append(f"Lemma {name} :\n  {statement}.\nProof.\n  {script}\nQed.")
        return self._names[theorem]


class _RecordProof:
    def __init__(self, theorem: Theorem, lemmas: Lemmas) -> None:
        self.theorem, self.lemmas, self.record = theorem, lemmas, json.loads(theorem.record)
        self.decode = Decoder(self.record["symbols"], self.record["terms"])
        self.context = Context(theorem)
        self._averages: dict[tuple[Term, Term], str] = {}

    def script(self) -> list[str]:
        context, judgement, proofs = self.context, self.theorem.judgement, self.record["proofs"]
        if "lifted" in self.record:
            body = self._sure()
        elif judgement.probability is None:
            names = [f"H{k}" for k in range(len(judgement.given))]
            body = [
                *self._introduce(context.has_outcome, names),
                *self._pointwise(judgement, names, proofs[0]),
            ]
        else:
            body = self._with_probability(judgement, proofs)
        names = context.introductions()
        return [f"intros {' '.join(names)}."] * bool(names) + context.preamble + body

    def _introduce(self, has_outcome: bool, names: Sequence[str]) -> list[str]:
        outcome = f"intro {OUTCOME}." if has_outcome else f"pose ({OUTCOME} := some_outcome {SPACE})."
        return [outcome] * self.context.over_outcomes + [f"intros {' '.join(names)}."] * bool(names)

    def _sure(self) -> list[str]:
        if self.record["lifted"] is not True:
            raise Unsupported("the axiom sum_of_entries is not yet in the Rocq library")
        names = [f"H{k}" for k in range(len(self.context.premises))]
        pointwise = self._cited(self.theorem.lemmas[0], [])[1]
        return [
            *[f"intros {' '.join(names)}."] * bool(names),
            f"refine (Pr_sure _ _). intro {OUTCOME}. generalize ({pointwise}) {' '.join(names)}. clear. tauto.",
        ]

    def _with_probability(self, judgement: Judgement, proofs: Sequence[Any]) -> list[str]:
        spell, events = self.context.spell, [self.decode(event) for event in self.record["events"]]
        outside, budget = judgement.on_events(events)
        names = [f"H{k}" for k in range(len(outside.given))]
        fixed = [name for name, given in zip(names, judgement.given, strict=False) if not given.is_random]
        others = {name: given for name, given in zip(names, outside.given, strict=True) if name not in fixed}
        union = chained((f"another_event {spell.variable(event)}" for event in reversed(events)), "no_event")
        all_fixed = chained((f"conj {name}" for name in fixed[:-1]), fixed[-1]) if fixed else "I"
        return [
            *[f"intros {' '.join(fixed)}."] * bool(fixed),
            f"assert (Hsure : forall {OUTCOME} : {SPACE}, {spell(implication([*others.values()], outside.goal))}). {{",
            *self._introduce(True, list(others)),
            *self._pointwise(outside, names, proofs[0]),
            f"}} assert (Hrare : {spell(budget.goal)}). {{",
            *self._introduce(False, []),
            *self._pointwise(budget, [], proofs[1]),
            f"}} refine (set_aside {union} (Rle_trans _ _ _ (proj2 Hrare {all_fixed}) _) _); [clear; lra|].",
            f"intro {OUTCOME}. generalize (Hsure {OUTCOME}). clear. cbv beta. intros. apply NNPP. tauto.",
        ]

    def _pointwise(self, obligation: Judgement, names: Sequence[str], proof: Any) -> list[str]:
        table, decode = AtomTable(self.context, Normaliser()), self.decode
        normaliser, terms = table.normaliser, [decode(entry) for entry in proof["atoms"]]
        # As in the kernel, the table comes first, and so fixes each normal form.
        normals = [table.normal(term) for term in terms]
        read = Reader([n.as_atom if t.sort == SCALAR else None for t, n in zip(terms, normals, strict=True)])
        formulas = [
            *obligation.counter_case(normaliser),
            *map(normaliser.not_false, facts_of(proof, self.theorem.lemmas, decode)),
        ]
        origins: list[Origin] = [
            *self._hypotheses(obligation, names),
            *(partial(law, name, list(map(decode, parts)), self.context) for name, parts in proof["axioms"]),
            *(partial(self._cited, self.theorem.lemmas[index], pairs) for index, pairs in proof["cites"]),
        ]
        return self._refuted(table, Transcript(proof["refutation"], read), formulas, origins)

    def _hypotheses(self, obligation: Judgement, names: Sequence[str]) -> list[Origin]:
        pairs = zip([*obligation.given, Not(obligation.goal)], [*names, DENIED], strict=True)
        return [partial(tuple, pair) for pair in pairs]  # type: ignore[misc]

    def _refuted(
        self, table: AtomTable, transcript: Transcript, formulas: Sequence[Formula], origins: Sequence[Origin]
    ) -> list[str]:
        reading, facts = Reading(table, self._same_average), []
        origin_of = {
            part: o for f, o in zip(formulas[::-1], origins[::-1], strict=True) for part in conjuncts(f)
        }
        for k, premise in enumerate(transcript.premises):
            if premise in table.atoms.owners:
                proof = reading.atom_facts(table.atoms.owners[premise])
            else:
                statement, reason = origin_of[premise]()
                proof = f"stated {reading.statement(statement)} ({reason})"
            for literal in literals(premise):
                table.poly(literal.poly)
            source = table.lemma(f"pose proof ({proof}) as ?.")
            facts.append(f"assert (F{k} := conclude G {formula_data(premise)} {source} ltac:(computed)).")
        known = chained((f"also F{k}" for k in range(len(facts))), "(@nothing env)")
        ending = f"refine (refuted {transcript.data} {known} _). computed."
        return [f"refine (NNPP _ _). intro {DENIED}.", *table.script(), *facts, ending]

    def _cited(self, lemma: Theorem, pairs: Sequence[Any]) -> tuple[Term, str]:
        ours, theirs = self.context, Context(lemma)
        replacements = {self.decode(symbol): self.decode(term) for symbol, term in pairs}
        if theirs.over_outcomes and not ours.over_outcomes:
            raise Unsupported("a claim without chances cannot yet rest on {} in Rocq", theirs.conclusion)
        cited = ours.hypothesis(lemma) if is_assumed(lemma) else self.lemmas.cite(lemma)
        arguments, premises = [SPACE] * theirs.has_space, list[Term]()
        for name in theirs.binders:
            if isinstance(name, Theorem):
                arguments.append(ours.hypothesis(name))
                continue
            if name.op.tag in DEFINED_AS:
                continue
            term, count = replacements.get(name, name), len(theirs.assumptions(name))
            if term is not name and name in theirs.noises:
                raise Unsupported(
                    "a citation cannot yet replace {} in Rocq, as an assumed chance has it", name
                )
            is_bare = term is name and (theirs.over_outcomes or name.op is Symbol)
            arguments.append(ours.name(term) if is_bare else ours.spell(term))
            if name.op is Design and count:
                arguments.append(ours.columns(term, columns_of(name)))
            elif is_bare:
                arguments += [f"{ours.name(term)}_{k}" for k in range(count)]
            elif term is name:
                arguments += [ours.assumption(term, k) for k in range(count)]
            elif count:
                arguments.append(f"sign{len(premises)}")
                premises += sign_condition(name, term)
        statement = substitute(
            implication(theirs.premises, theirs.conclusion), {s: held(t) for s, t in replacements.items()}
        )
        binders = "".join(f"fun sign{k} => " for k in range(len(premises)))
        return implication(premises, statement), " ".join(
            [binders + cited, *arguments, *[OUTCOME] * theirs.has_outcome]
        )

    def _same_average(self, term: Term, other: Term) -> str:
        """Two averages share an atom if their insides have one normal form at every outcome."""
        if (term, other) not in self._averages:
            first, second, variable = term.args[0], other.args[0], self.context.spell.variable
            if term.op is Probability:
                rule, claims = "Pr_same", [Judgement(second, (first,)), Judgement(first, (second,))]
            else:
                rule, claims = f"same_variable {AVERAGES[term.op]}", [Judgement(Eq(first, second))]
            reasons = " ".join(self._at_every_outcome(claim, term) for claim in claims)
            self._averages[term, other] = f"({rule} {variable(first)} {variable(second)} {reasons})"
        return self._averages[term, other]

    def _at_every_outcome(self, claim: Judgement, average: Term) -> str:
        table, names = AtomTable(self.context, _DivisorsOnly()), ["H0"] * len(claim.given)
        claim = self._without_fixed_quotients(claim, table.normaliser)
        formulas = [table.normaliser.not_false(each) for each in (*claim.given, Not(claim.goal))]
        if (tree := clash(formulas)) is None:
            raise Unsupported("the proof rewrites the inside of {}, which Rocq cannot yet follow", average)
        script = self._refuted(table, Transcript(tree, Unread([])), formulas, self._hypotheses(claim, names))
        statement, preamble = self.context.spell(implication(claim.given, claim.goal)), self.context.preamble
        name = f"Hsame{len(preamble)}"
        preamble += [f"assert ({name} : forall {OUTCOME} : {SPACE}, {statement}). {{"]
        preamble += [*self._introduce(True, names), *script, "}"]
        return name

    def _without_fixed_quotients(self, claim: Judgement, normaliser: Normaliser) -> Judgement:
        """Nothing guards a divisor inside an average, so a fixed product that has one is treated as a symbol."""
        spell, symbols = self.context.spell, {}
        for term in find(Mul, *claim.terms):
            if not term.is_random and normaliser.conditions(term > 0):
                symbols[term] = self.context.symbol_for(term)
        back = {symbol: held(term) for term, symbol in symbols.items()}
        goal, *given = general = [substitute(term, symbols) for term in claim.terms]
        reads_alike = [spell(substitute(term, back)) for term in general] == list(map(spell, claim.terms))
        return Judgement(goal, tuple(given)) if reads_alike else claim
