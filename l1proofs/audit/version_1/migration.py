"""From the records of version 1 to theorems.

The old refutation is replayed where it can be. It cannot where sympy had rewritten an instance of an axiom or
a citation, say √(t²) to t, and then a proof is searched for from the recorded facts.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextvars import Context
from typing import Any

import sympy as sp

from l1proofs.audit.version_1.replay import replayed
from l1proofs.language.assumptions import plain_symbol
from l1proofs.language.translation import in_order
from l1proofs.prover.budget import Budget, OutOfTime
from l1proofs.prover.facts.sources import AxiomUse, Lemma, Source
from l1proofs.prover.records import Solution, theorem_from
from l1proofs.trusted.errors import InvalidCertificate, refusing, require
from l1proofs.trusted.kernel.encoding import Decoder, position
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem, read_statement
from l1proofs.trusted.limits import MAX_WORK, PastLimit, metered
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.terms.symbols import Symbol
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories.table import AXIOMS, OPERATORS

MAX_SECONDS = 10
"""Of CPU time, for a whole certificate."""


class _OldDecoder(Decoder):
    """Gives the term that the front end makes of the same expression."""

    def __call__(self, tree: Any, depth: int = 0) -> Term:
        if tree[0] != Symbol.tag:
            return super().__call__(tree, depth)
        _, name, assumptions = tree
        require(
            all(
                type(truth) is bool and hasattr(sp.Symbol, f"is_{word}")
                for word, truth in assumptions.items()
            ),
            f"{name!r:.50} has an assumption that is not known",
        )
        return plain_symbol(name, sp.Symbol(name, **assumptions).assumptions0)

    def built(self, tag: str, parts: list[Term]) -> Term:
        return in_order(OPERATORS[tag], *parts)


def migrated(document: dict[str, Any]) -> Theorem:
    """The last theorem of a version 1 certificate. Raises InvalidCertificate if it cannot be established."""
    theorems: list[Theorem] = []
    budget = Budget(MAX_SECONDS)
    # Each proof is worked through twice: here, and by the kernel.
    with refusing(), metered(2 * MAX_WORK, budget.remaining):
        try:
            for record in document["theorems"]:
                lemmas = [position(index, theorems, "a lemma") for index in record["lemmas"]]
                theorems.append(_theorem(record, lemmas, budget))
        except OutOfTime:
            raise PastLimit("the time to migrate it from version 1, in seconds,", MAX_SECONDS) from None
        return theorems[-1]


def _theorem(record: dict[str, Any], lemmas: Sequence[Theorem], budget: Budget) -> Theorem:
    decode = _OldDecoder(record["symbols"])
    judgement, events, assumed = read_statement(record, decode), [], None
    obligations: Sequence[Judgement] = [judgement]
    if "assumed" in record:
        assumed, obligations = str(record["assumed"]), []
    elif judgement.probability is not None:
        events = [decode(event) for event in record["events"]]
        obligations = judgement.on_events(events)
    require(len(obligations) == len(record["proofs"]), "the number of proofs is wrong")
    solutions = []
    for obligation, proof in zip(obligations, record["proofs"], strict=True):
        sources = _sources(proof, lemmas, decode)
        solutions.append(
            _replayed(obligation, sources, proof["refutation"], decode)
            or Context().run(_searched, obligation, sources, judgement, budget)  # it has meters of its own
        )
    return theorem_from(judgement, events, solutions, assumed, lemmas)


def _sources(proof: dict[str, Any], lemmas: Sequence[Theorem], decode: Decoder) -> list[Source]:
    sources: list[Source] = []
    for name, arguments in proof["axioms"]:
        require(name in AXIOMS, f"there is no axiom named {name!r:.50}")
        sources.append(AxiomUse(name, tuple(map(decode, arguments))))
    for index, pairs in proof["cites"]:
        replacements = {decode(symbol): decode(term) for symbol, term in pairs}
        sources.append(Lemma("lemma", position(index, lemmas, "a lemma"), replacements))
    return sources


def _replayed(obligation: Judgement, sources: list[Source], old: Any, decode: Decoder) -> Solution | None:
    facts, normaliser = [source.statement() for source in sources], Normaliser()
    # Whether |x − y| has its cases from x − y or from y − x depends on the order of the atoms.
    named = [term for term in walk(*obligation.terms, *facts) if term.name]
    for term in sorted(named, key=lambda term: json.dumps(term.name)):
        normaliser.normal(term, {})
    formulas = [*obligation.counter_case(normaliser), *map(normaliser.not_false, facts)]
    tree = replayed(old, formulas, normaliser, decode)
    return None if tree is None else Solution(sources, tree, normaliser)


def _searched(obligation: Judgement, sources: list[Source], whole: Judgement, budget: Budget) -> Solution:
    # The solvers are slow to import, and most certificates need none.
    from l1proofs.prover.arithmetic.refuter import Refuter
    from l1proofs.prover.events import equal_chances
    from l1proofs.prover.obligations import Obligation
    from l1proofs.prover.proofs import find_proof

    def solved(facts: list[Source]) -> Solution | None:
        return Obligation(obligation, [], facts, budget).solve(Refuter(budget))

    def lemma(judgement: Judgement, cited: Sequence[Source]) -> Theorem | None:
        return find_proof(judgement, cited, seconds=budget.remaining(), use_z3=False).theorem

    found = solved(sources)
    if not found and (links := equal_chances(whole, sources, lemma)):
        found = solved([*sources, *links])
    if not found:
        budget.remaining()
        raise InvalidCertificate(
            "a step uses something that is not a hypothesis, and no other proof was found from the recorded facts"
        )
    return Solution(list(dict.fromkeys([*sources, *found.sources])), found.tree, found.normaliser)
