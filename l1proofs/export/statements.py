"""A judgement as a Rocq proposition: each name with what is assumed of it, the hypotheses, and the goal."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, reduce
from importlib.resources import files

from l1proofs.export.spelling import FUNCTIONS, LOOSEST, OUTCOME, SPACE, Speller, not_in_library
from l1proofs.trusted.errors import Unsupported
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.terms.symbols import Symbol, kinds_of, signs_of, symbol
from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, Bound, Implies, Term, is_length
from l1proofs.trusted.terms.traversal import averages, find, walk
from l1proofs.trusted.theories.chance import SUBGAUSSIAN_LAWS, Noise, Probability, StandardNormal, law_of
from l1proofs.trusted.theories.matrices import BOUNDED, NORMALISED, Design, columns_of

LIBRARY = files("l1proofs.export") / "library"
DEFINED_AS = {"Named": "{}", "NamedVector": "{}", "Support": "support {}"}
ASSUMED = {
    "Level": "0 < {0} < 1",
    "Statistic": "0 < {0}",
    "VectorSymbol": "",
    "SetSymbol": "",
    "Coordinate": "is_coordinate {0}",
    "LassoSolution": "is_lasso {1} {2} {3} {4} {0}",
    "Oracle": "is_oracle {1} {2} {3} {0}",
}
"""Of a name {0} with the parts {1}, {2} and so on."""
WITNESSES = {
    "Level": ("1 / 2", "lra"),
    "Statistic": ("1", "lra"),
    "VectorSymbol": ("fun _ => 0", ""),
    "SetSymbol": ("fun _ => true", ""),
}
KEYWORDS = """as at by cofix else end exists exists2 fix for forall fun if IF in let match mod return then using where
with Axiom Admitted CoFixpoint Definition Fixpoint Hypothesis Parameter Prop SProp Set Theorem Type Variable
R nat INR True False Pr Proofs"""


@cache
def _reserved() -> set[str]:
    definitions = (LIBRARY / "Definitions.v").read_text(encoding="utf-8")
    defined = re.findall(r"(?:Definition|Fixpoint|Record) (\w+)", definitions)
    return {*defined, *FUNCTIONS.values(), *KEYWORDS.split()}


def identifier(name: str) -> str:
    """Plain letters, digits and underscores, so that no name can be read as code or hide a definition."""
    spelt = (
        unicodedata.name(c).split()[-1].lower().replace("lamda", "lambda")
        if unicodedata.name(c, "").startswith("GREEK")
        else c
        for c in unicodedata.normalize("NFKD", name)
    )
    word = re.sub("[^A-Za-z0-9_]", "", "".join(spelt))[:40]
    word = word if word[:1].isalpha() else f"x{word}"
    return f"{word}_" if word in _reserved() else word


def implication(premises: Sequence[Term], conclusion: Term) -> Term:
    return reduce(lambda rest, premise: Implies(premise, rest), reversed(premises), conclusion)


def premises_and_conclusion(judgement: Judgement) -> tuple[Sequence[Term], Term]:
    if judgement.probability is None:
        return judgement.given, judgement.goal
    return [h for h in judgement.given if not h.is_random], judgement.as_fact().conclusion


def sign_condition(leaf: Term, value: Term) -> list[Term]:
    return [op(value, 0) for op, signs in ACCEPTED_SIGNS.items() if signs == signs_of(leaf)]


def require_no_stand_in(judgement: Judgement) -> None:
    """A lemma may use the stand-ins of library/Chance.v, but a statement that a reader sees may not."""
    for term in averages(*judgement.terms):
        if term.op is not Probability or find(StandardNormal, term):
            raise not_in_library(term)


class Context:
    """The names of one theorem. One that only its proof mentions is given a value, and never assumed."""

    def __init__(self, judgement: Judgement, is_readable: bool = False) -> None:
        self.premises, self.conclusion = premises_and_conclusion(judgement)
        self.over_outcomes = any(
            not find(StandardNormal, a) for a in averages(*self.premises, self.conclusion)
        )
        self.has_outcome = self.over_outcomes and implication(self.premises, self.conclusion).is_random
        self.named = [t for t in walk(*judgement.terms) if t.name is not None and t.op is not StandardNormal]
        self.named.sort(key=lambda term: not is_length(term))
        self.spell = Speller(self.name, self.over_outcomes)
        self.preamble: list[str] = []
        """Tactics that bring in what the statement does not."""
        self._is_readable, self._names = is_readable, dict[Term, str]()
        for term in self.named:
            self._christen(term)

    def _christen(self, term: Term) -> None:
        name = f"x{len(self._names)}"
        if self._is_readable:
            name = identifier(term.name or "b")
            while name in self._names.values():
                name += "'"
        self._names[term] = name

    def name(self, term: Term) -> str:
        if term not in self._names:
            self._christen(term)
            if term.op is not Bound:
                self._give_a_value(term)
        return self._names[term]

    def symbol_for(self, number: Term) -> Term:
        """A symbol that stands for a fixed number, and of which nothing is known."""
        if (own := symbol(number.key)) not in self._names:
            self._christen(own)
            self.preamble.append(f"pose ({self._names[own]} := {self.spell(number)}).")
        return own

    def _is_function(self, term: Term) -> bool:
        return self.over_outcomes and term.is_random

    def _type(self, term: Term) -> str:
        return f"{SPACE} -> " * self._is_function(term) + self.spell.type(term)

    def _definition(self, term: Term, body: str = "") -> str:
        notation = DEFINED_AS.get(term.op.tag, "")
        body = body or notation.format(self.spell(term.args[1], LOOSEST if notation == "{}" else 0))
        return f"fun {OUTCOME} : {SPACE} => " * self._is_function(term) + body

    def _give_a_value(self, term: Term) -> None:
        name, value, tactic = self._names[term], "", ""
        if is_length(term):
            value, tactic = "1%nat", "constructor"
        elif term.op is Symbol and not kinds_of(term):
            value, tactic = str(max(signs_of(term))), "lra"
        elif term.op.tag in WITNESSES:
            value, tactic = WITNESSES[term.op.tag]
        elif term.op.tag not in DEFINED_AS:
            raise Unsupported("the proof needs {} to exist, which is not yet in the Rocq library", term)
        self.preamble.append(f"pose ({name} := ({self._definition(term, value)}) : {self._type(term)}).")
        for k, assumption in enumerate(self.assumptions(term)):
            self.preamble.append(
                f"assert ({name}_{k} : {assumption}) by (clear; intros; unfold {name}; {tactic})."
            )

    def assumptions(self, term: Term) -> list[str]:
        spell, name = self.spell, self.name(term)
        if term.op is Symbol:
            if set(kinds_of(term)) - {"integer"} or (kinds_of(term) and 1 not in signs_of(term)):
                raise Unsupported("what is assumed of {} is not yet in the Rocq library", term)
            if is_length(term):
                return [f"(1 <= {name})%nat"]
            signs = [spell(relation, LOOSEST) for relation in sign_condition(term, term)]
            return signs + [f"is_integer {name}"] * len(kinds_of(term))
        if term.op is Design:
            columns = {NORMALISED: "normalised", BOUNDED: "bounded_columns"}.get(columns_of(term))
            return [f"{columns} {name}"] if columns else []
        if term.op is Noise:
            is_known = self.over_outcomes and law_of(term) in SUBGAUSSIAN_LAWS
            return [f"subgaussian {name} {spell(term.scale)}"] if is_known else []
        if term.op.tag == "Minimiser":
            variable = f"{self.name(term.variable)} : {spell.type(term)}"
            parts = (f"\n    (fun {variable} => {spell(part, LOOSEST)})" for part in term.args[2:])
            assumed = f"is_minimiser{''.join(parts)} {spell(term)}"
        elif term.op.tag in ASSUMED or term.op.tag in DEFINED_AS:
            notation = ASSUMED.get(term.op.tag, "")
            assumed = notation and notation.format(spell(term), *map(spell, term.args[1:]))
        else:
            raise not_in_library(term)
        return [f"(forall {OUTCOME}, {assumed})" if self._is_function(term) else assumed] if assumed else []

    def assumption(self, term: Term, k: int = 0) -> str:
        """The proof of one of them, at the present outcome."""
        proof = f"{self.name(term)}_{k}"
        return f"({proof} {OUTCOME})" if self._is_function(term) and term.op is not Noise else proof

    def columns(self, design: Term, wanted: str) -> str:
        proof = self.assumption(design)
        return proof if columns_of(design) == wanted else f"(normalised_bounded {self.name(design)} {proof})"

    def proposition(self) -> str:
        lines = [f"forall {SPACE} : space,"] * self.over_outcomes
        for term in self.named:
            if term.op.tag in DEFINED_AS:
                lines.append(f"let {self.name(term)} := {self._definition(term)} in")
            else:
                assumed = "".join(f" {each} ->" for each in self.assumptions(term))
                lines.append(f"forall {self.name(term)} : {self._type(term)},{assumed}")
        lines += [f"forall {OUTCOME} : {SPACE},"] * self.has_outcome
        lines += [f"{self.spell(premise, 98)} ->" for premise in self.premises]
        return "\n  ".join([*lines, self.spell(self.conclusion, 99)])

    def introductions(self) -> list[str]:
        """For all that comes before the outcome and the hypotheses."""
        names = [SPACE] * self.over_outcomes
        for term in self.named:
            names += [
                self.name(term),
                *(f"{self.name(term)}_{k}" for k in range(len(self.assumptions(term)))),
            ]
        return names
