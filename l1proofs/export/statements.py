"""A judgement as a Rocq proposition: each name with what is assumed of it, the hypotheses, and the goal."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Sequence
from functools import cache, reduce
from importlib.resources import files

from l1proofs.export.spelling import (
    FUNCTIONS,
    LOOSEST,
    OUTCOME,
    SPACE,
    Speller,
    held,
    not_in_library,
    remainder,
)
from l1proofs.trusted.errors import Unsupported
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.terms.symbols import Symbol, kinds_of, signs_of, symbol
from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, Bound, Implies, Term, is_length
from l1proofs.trusted.terms.traversal import averages, find, walk
from l1proofs.trusted.theories.chance import SUBGAUSSIAN_LAWS, Noise, Probability, StandardNormal, law_of
from l1proofs.trusted.theories.design import Extremal
from l1proofs.trusted.theories.estimators import Minimiser, problem_of
from l1proofs.trusted.theories.lasso import LassoSolution, Ridge
from l1proofs.trusted.theories.matrices import BOUNDED, NORMALISED, Design, columns_of
from l1proofs.trusted.theories.objectives import Minimisation, read_problem
from l1proofs.trusted.theories.peaks import Peak
from l1proofs.trusted.theories.vectors import Norm1, Norm2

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
BY_THEIR_PROBLEM = (Minimiser, Ridge)
BOUNDED_LAWS = ("rademacher", "uniform", "skewed")
WITNESSES = {
    "Level": ("1 / 2", "lra"),
    "Statistic": ("1", "lra"),
    "VectorSymbol": ("fun _ => 0", ""),
    "SetSymbol": ("fun _ => true", ""),
}
KEYWORDS = """as at by cofix else end exists exists2 fix for forall fun if IF in let match mod return then using where
with Axiom Admitted CoFixpoint Definition Fixpoint Hypothesis Parameter Prop SProp Set Theorem Type Variable
Sort is of R nat INR True False Pr Proofs"""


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


def comment(text: str) -> str:
    """Users' text can neither end the comment nor open a string in it."""
    return f"(* {re.sub(r'[^A-Za-z0-9 .,:_-]', '?', text)} *)"


def problem_solved_by(fit: Term) -> Minimisation:
    if fit.op is LassoSolution:  # to the letter of lasso_objective
        b = Bound(fit.name, fit.n)
        return read_problem(
            b, held(fit.scale) * Norm2(fit.y - fit.X @ b) ** 2 / fit.X.n + held(held(fit.lam) * Norm1(b))
        )
    problem = problem_of(fit)
    assert problem is not None
    return problem


def implication(premises: Sequence[Term], conclusion: Term) -> Term:
    return reduce(lambda rest, premise: Implies(premise, rest), reversed(premises), conclusion)


def premises_and_conclusion(judgement: Judgement) -> tuple[Sequence[Term], Term]:
    if judgement.probability is None:
        return judgement.given, judgement.goal
    fixed = [hypothesis for hypothesis in judgement.given if not hypothesis.is_random]
    return fixed, Probability(judgement.failure) <= remainder(judgement.probability)


def sign_condition(leaf: Term, value: Term) -> list[Term]:
    return [op(value, 0) for op, signs in ACCEPTED_SIGNS.items() if signs == signs_of(leaf)]


def is_assumed(theorem: Theorem) -> bool:
    return "assumed" in json.loads(theorem.record)


def assumed_by(theorem: Theorem) -> list[Theorem]:
    lemmas = (lemma for lemma in theorem.lemmas if lemma.assumptions)
    found = (each for lemma in lemmas for each in ([lemma] if is_assumed(lemma) else assumed_by(lemma)))
    return list(dict.fromkeys(found))


def require_showable(theorem: Theorem) -> None:
    """What a reader sees is in the words of Definitions.v, and assumes no more than the claim does."""
    for shown in (theorem, *assumed_by(theorem)):
        for term in (*averages(*shown.judgement.terms), *find((Extremal, Peak), *shown.judgement.terms)):
            if term.op is not Probability or find(StandardNormal, term):
                raise not_in_library(term)
        if shown is not theorem and not _is_over_outcomes(shown.judgement):
            for noise in (
                each for each in find(Noise, *shown.judgement.terms) if law_of(each) in BOUNDED_LAWS
            ):
                raise Unsupported(
                    "it assumes a result about the values of {}, which in Rocq is any vector", noise
                )


def _is_over_outcomes(judgement: Judgement) -> bool:
    premises, conclusion = premises_and_conclusion(judgement)
    return any(not find(StandardNormal, each) for each in averages(*premises, conclusion))


def _names_in(*terms: Term) -> list[Term]:
    named = (term for term in walk(*terms) if term.name is not None and term.op is not StandardNormal)
    return sorted(named, key=lambda term: not is_length(term))


def _noises(*assumed: Theorem) -> list[Term]:
    """With their parts. An assumed chance is that of these noises: of all sub-Gaussian ones it may be false."""
    judgements = (each.judgement for each in assumed if _is_over_outcomes(each.judgement))
    return _names_in(*(noise for each in judgements for noise in find(Noise, *each.terms)))


class Context:
    """The names of one theorem. One that only its proof mentions is given a value, and never assumed."""

    def __init__(self, theorem: Theorem, is_readable: bool = False, outer: Context | None = None) -> None:
        """An assumed theorem is a hypothesis of `outer`, and shares its space and its noises."""
        judgement, self.assumed = theorem.judgement, assumed_by(theorem)
        self.premises, self.conclusion = premises_and_conclusion(judgement)
        self.over_outcomes = _is_over_outcomes(judgement)
        self.has_space = self.over_outcomes and not is_assumed(theorem)
        self.has_outcome = self.over_outcomes and implication(self.premises, self.conclusion).is_random
        shared, first = _noises(theorem) if is_assumed(theorem) else [], _noises(*self.assumed)
        rest = [term for term in _names_in(*judgement.terms) if term not in (*shared, *first)]
        self.noises = first
        self.binders: list[Term | Theorem] = [*first, *self.assumed, *rest]
        self.spell = Speller(self.name, self.over_outcomes)
        self.preamble: list[str] = []
        """Tactics that bring in what the statement does not."""
        self._is_readable, self._names = is_readable, {term: outer.name(term) for term in shared if outer}
        for term in (*(term for term in shared if not outer), *first, *rest):
            self._christen(term)

    def _christen(self, term: Term) -> None:
        name = identifier(term.name or "b") if self._is_readable else f"x{len(self._names)}"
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
        if term.op in BY_THEIR_PROBLEM:
            problem = problem_solved_by(term)
            variable = f"{self.name(problem.variable)} : {spell.type(term)}"
            parts = (
                f"\n    (fun {variable} => {spell(part, LOOSEST)})"
                for part in (problem.objective, problem.feasible)
            )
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
        lines = [f"forall {SPACE} : space,"] * self.has_space
        for term in self.binders:
            if isinstance(term, Theorem):
                hypothesis = Context(term, self._is_readable, self).proposition().replace("\n", "\n ")
                lines += [comment(f"Assumed without proof: {term.assumptions[0]}"), f"({hypothesis}) ->\n"]
            elif term.op.tag in DEFINED_AS:
                lines.append(f"let {self.name(term)} := {self._definition(term)} in")
            else:
                assumed = "".join(f" {each} ->" for each in self.assumptions(term))
                lines.append(f"forall {self.name(term)} : {self._type(term)},{assumed}")
        lines += [f"forall {OUTCOME} : {SPACE},"] * self.has_outcome
        lines += [f"{self.spell(premise, 98)} ->" for premise in self.premises]
        return "\n  ".join([*lines, self.spell(self.conclusion, 99)])

    def introductions(self) -> list[str]:
        """For all that comes before the outcome and the hypotheses."""
        names = [SPACE] * self.has_space
        for term in self.binders:
            names += [self.hypothesis(term)] if isinstance(term, Theorem) else self.with_assumptions(term)
        return names

    def hypothesis(self, assumed: Theorem) -> str:
        return f"assumed{self.assumed.index(assumed)}"

    def with_assumptions(self, term: Term) -> list[str]:
        return [self.name(term), *(f"{self.name(term)}_{k}" for k in range(len(self.assumptions(term))))]
