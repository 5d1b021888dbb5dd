"""Theorems, and the records that prove them. Only this module makes a `Theorem`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import InitVar, dataclass, field
from typing import Any

from l1proofs.trusted.errors import require
from l1proofs.trusted.kernel.encoding import Decoder, Encoder, position
from l1proofs.trusted.kernel.judgements import Judgement, specialised
from l1proofs.trusted.kernel.refutation import Reader, check_refutation
from l1proofs.trusted.limits import metered, spend
from l1proofs.trusted.normal_form.formula import conjuncts
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.normal_form.polynomial import Atom
from l1proofs.trusted.printing.distinct import require_distinct_printing
from l1proofs.trusted.terms.signatures import SCALAR, STATEMENT
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.theories.table import AXIOMS

FORMAT, VERSION = "l1proofs-certificate", 2
PROBABILITY_RULES = ("probability_monotone", "probability_union")
_KERNEL = object()


@dataclass(frozen=True, eq=False)
class Theorem:
    """A judgement that the kernel accepted, with all that it rests on."""

    judgement: Judgement
    axioms: tuple[str, ...]
    assumptions: tuple[str, ...]
    """The names of the statements that it takes on trust. Empty for a certified theorem."""
    record: str = field(repr=False)
    lemmas: tuple[Theorem, ...] = field(repr=False)
    maker: InitVar[object]

    def __post_init__(self, maker: object) -> None:
        if maker is not _KERNEL:
            raise TypeError("only the kernel makes theorems")

    def document(self) -> dict[str, Any]:
        """A certificate that stands alone: each theorem after those that it cites, and this one last."""
        records: list[Any] = []
        positions: dict[Theorem, int] = {}

        def place(theorem: Theorem) -> int:
            if theorem not in positions:
                cited = [place(lemma) for lemma in theorem.lemmas]
                positions[theorem] = len(records)
                records.append(json.loads(theorem.record) | {"lemmas": cited})
            return positions[theorem]

        place(self)
        return {"format": FORMAT, "version": VERSION, "theorems": records}


def write_statement(judgement: Judgement, encode: Encoder) -> dict[str, Any]:
    return {
        "goal": encode.tree(judgement.goal),
        "given": [encode.tree(hypothesis) for hypothesis in judgement.given],
        "probability": None if judgement.probability is None else encode.tree(judgement.probability),
        "symbols": encode.symbols,
    }


def read_statement(record: dict[str, Any], decode: Decoder) -> Judgement:
    probability = None if record["probability"] is None else decode(record["probability"])
    judgement = Judgement(decode(record["goal"]), tuple(map(decode, record["given"])), probability)
    require_distinct_printing(*judgement.terms)
    return judgement


def check_records(records: Sequence[dict[str, Any]]) -> Theorem:
    """The last theorem of a certificate."""
    theorems: list[Theorem] = []
    for record in records:
        theorems.append(check(record, [position(index, theorems, "a lemma") for index in record["lemmas"]]))
    return theorems[-1]


def check(record: dict[str, Any], lemmas: Sequence[Theorem]) -> Theorem:
    """Check one theorem's record, given the theorems that it cites."""
    with metered():
        decode = Decoder(record["symbols"], record["terms"])
        judgement = read_statement(record, decode)
        spend(sum(10 + len(lemma.assumptions) for lemma in lemmas))
        axioms = {name for lemma in lemmas for name in lemma.axioms}
        assumptions = {name for lemma in lemmas for name in lemma.assumptions}
        obligations: Sequence[Judgement] = [judgement]
        if "assumed" in record:
            assumptions.add(str(record["assumed"]))
            obligations = []
        elif "lifted" in record:
            index = None if record["lifted"] is True else decode(record["lifted"])
            sources = [lemma.judgement for lemma in lemmas]
            found = [source.summed(index) if index else source.lifted() for source in sources]
            require(found == [judgement], "it does not lift its lemma")
            axioms.add("sum_of_entries" if index else "probability_sure")
            obligations = []
        elif judgement.probability is not None:
            obligations = judgement.on_events([decode(event) for event in record["events"]])
            axioms.update(PROBABILITY_RULES[: max(1, len(record["events"]))])
        require(len(obligations) == len(record["proofs"]), "the number of proofs is wrong")
        for obligation, proof in zip(obligations, record["proofs"], strict=True):
            _check_proof(obligation, proof, lemmas, decode)
            axioms.update(name for name, _ in proof["axioms"])
    named = tuple(sorted(axioms)), tuple(sorted(assumptions))
    return Theorem(judgement, *named, json.dumps(record), tuple(lemmas), _KERNEL)


def facts_of(proof: dict[str, Any], lemmas: Sequence[Theorem], decode: Decoder) -> list[Term]:
    facts = []
    for name, arguments in proof["axioms"]:
        require(name in AXIOMS, f"there is no axiom named {name!r:.50}")
        facts.append(AXIOMS[name].instance([decode(argument) for argument in arguments]))
    for index, pairs in proof["cites"]:
        lemma = position(index, lemmas, "a lemma").judgement.as_fact()
        facts.append(specialised(lemma, {decode(symbol): decode(term) for symbol, term in pairs}))
    return facts


def _check_proof(
    obligation: Judgement, proof: dict[str, Any], lemmas: Sequence[Theorem], decode: Decoder
) -> None:
    normaliser = Normaliser()
    # The table comes first, so it fixes the order of the atoms, and with it each normal form.
    atoms = [_atom(decode(entry), normaliser) for entry in proof["atoms"]]
    formulas = [
        *obligation.counter_case(normaliser),
        *map(normaliser.not_false, facts_of(proof, lemmas, decode)),
    ]
    known = frozenset(part for formula in (*formulas, *normaliser.atoms.facts) for part in conjuncts(formula))
    check_refutation(known, proof["refutation"], Reader(atoms))


def _atom(term: Term, normaliser: Normaliser) -> Atom | None:
    require(term.sort != STATEMENT, "a statement is no atom")
    normal = normaliser.normal(term, {})
    return normal.as_atom if term.sort == SCALAR else None
