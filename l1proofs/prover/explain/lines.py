"""The lines of a chain while it is planned, and the kernel's check of each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from l1proofs.language.statements import conjuncts as parts_of
from l1proofs.language.statements import is_relation
from l1proofs.prover.arithmetic.refuter import Refuter
from l1proofs.prover.explain.replaying import Recorded
from l1proofs.prover.facts.sources import Lemma, Source
from l1proofs.prover.records import Solution, as_term, theorem_from
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.normal_form.formula import All, Formula, Literal, conjuncts, literals
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.normal_form.polynomial import Poly
from l1proofs.trusted.terms.term import And, Eq, Ge, Gt, Or, Term

HYPOTHESIS, FACT, SUM, SQUARE, TARGET = "hypothesis", "fact", "sum", "square", "target"
A_SQUARE = "A square"
MAX_PRUNED = 8
RELATIONS = {">": Gt, ">=": Ge, "=": Eq}


class NoChain(Exception):
    """A planned line could not be checked."""


def is_evident(source: Source) -> bool:
    """Whether it says only that what signs and algebra give, such as 0 ≤ |Y|, has probability 1."""
    if not isinstance(source, Lemma) or source.theorem.judgement.given or len(source.theorem.lemmas) != 1:
        return False
    (pointwise,) = source.theorem.lemmas
    is_bare = not (pointwise.axioms or pointwise.assumptions or pointwise.judgement.probability is not None)
    return is_bare and pointwise.judgement.lifted() == source.theorem.judgement


@dataclass(eq=False)
class Line:
    statement: Term
    kind: str
    parents: list[Line] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    remark: str = ""
    """With {} for what the line names, if it is to say how they are used."""
    probability: Term | None = None
    theorem: Theorem | None = None

    def ancestry(self) -> list[Line]:
        """All that it needs, each after its parents, and itself last."""
        found: dict[Line, None] = {}

        def visit(line: Line) -> None:
            if line not in found:
                for parent in sorted(
                    line.parents,
                    key=lambda each: (each.kind == SQUARE, not each.parents, -each.statement.size),
                ):
                    visit(parent)
                found[line] = None

        visit(self)
        return list(found)


@dataclass(frozen=True)
class Inference:
    """What a statement was found to follow from."""

    parents: list[Line]
    sources: list[Source]
    squares: list[Term]
    has_cases: bool
    judgement: Judgement
    solution: Solution


class LineChecker:
    """A line's theorem is given the lines that it names, and that their terms exist, which is proved apart."""

    def __init__(
        self, hypotheses: Sequence[Line], sources: Sequence[Source], norms: Sequence[Term], refuter: Refuter
    ) -> None:
        """`norms` are 2-norms that the certificate knows of, though no statement need show them."""
        self.hypotheses, self.sources, self.norms, self.refuter = hypotheses, sources, norms, refuter
        self.normaliser = Normaliser()
        self.recorded: Recorded | None = None
        self._domains: dict[Term, list[Line] | None] = {}
        self._known: dict[Any, Inference | None] = {}

    def conditions(self, *statements: Term) -> list[Term]:
        formulas = (formula for each in statements for formula in self.normaliser.conditions(each))
        return [self._written(formula) for formula in dict.fromkeys(formulas)]

    def _written(self, formula: Formula) -> Term:
        if isinstance(formula, Literal):
            return RELATIONS[formula.relation](as_term(formula.poly, self.normaliser), 0)
        return (And if isinstance(formula, All) else Or)(*map(self._written, formula.parts))

    def behind(self, condition: Term) -> list[Line] | None:
        """The hypotheses that make a term exist, or None if it need not."""
        if condition not in self._domains:
            self._domains[condition] = None
            tries = [([], []), (self.hypotheses, []), (self.hypotheses, self.sources)]
            for lines, sources in tries:
                granted = self.conditions(*(line.statement for line in lines))
                if found := self._inferred(condition, lines, sources, (), granted):
                    theorem_from(found.judgement, [], [found.solution])
                    self._domains[condition] = found.parents
                    break
        return self._domains[condition]

    def is_defined(self, statement: Term) -> bool:
        return all(self.behind(condition) is not None for condition in self.conditions(statement))

    def infer(
        self, goal: Term, lines: Sequence[Line], sources: Sequence[Source] = (), quick: bool = False
    ) -> Inference | None:
        """A `quick` try leaves out the norms that no statement shows."""
        lines = list(dict.fromkeys(lines))
        key = goal, frozenset(lines), frozenset(sources), quick
        if key not in self._known:
            stated = [goal, *(line.statement for line in lines), *(each.statement() for each in sources)]
            # The theorem that is being explained says that its hypotheses are defined.
            granted = self.conditions(*(line.statement for line in self.hypotheses))
            domain = [c for c in self.conditions(*stated) if c in granted or self.behind(c) is not None]
            said = self.normaliser.not_false(goal)
            domain = [c for c in domain if c in granted or self.normaliser.not_false(c) != said]
            self._known[key] = self._inferred(goal, lines, sources, (), domain) or (
                self._inferred(goal, lines, sources, self.norms, domain) if self.norms and not quick else None
            )
        return self._known[key]

    def _inferred(
        self,
        goal: Term,
        lines: Sequence[Line],
        sources: Sequence[Source],
        norms: Sequence[Term],
        domain: Sequence[Term],
    ) -> Inference | None:
        judgement = Judgement(goal, (*(line.statement for line in lines), *domain))
        normaliser, found = Normaliser(), None
        is_as_recorded = not (sources or norms or any(line.kind in (SUM, SQUARE) for line in lines))
        if self.recorded and goal is self.recorded.goal and is_as_recorded:
            again, read = self.recorded.normaliser()
            if replayed := self.recorded.refutes([*judgement.counter_case(again), *again.atoms.facts], read):
                normaliser, found = again, (Solution([], replayed[0], again), replayed[1])
        failing = judgement.counter_case(normaliser)[-1]
        for source in sources:
            normaliser.not_false(source.statement())
        count = len(normaliser.atoms.definitions)
        unseen = {atom: norm for norm in norms for atom in normaliser.normal(norm, {}).atoms if atom >= count}
        if (norms and not unseen) or not (found := found or self.solve(judgement, sources, normaliser)):
            return None
        solution, uses = found
        squares = [norm**2 for atom, norm in unseen.items() if _mentions(uses, atom)]
        squares += [as_term(poly, normaliser) ** 2 for poly in _squares(solution.tree) if len(poly.terms) > 1]
        missing = set(uses).difference(*map(conjuncts, [failing, *normaliser.atoms.facts]))
        parents = []
        for line in lines:
            if not missing.isdisjoint(own := conjuncts(normaliser.not_false(line.statement))):
                missing.difference_update(own)
                parents.append(line)
        has_cases = any(not all(map(is_relation, parts_of(line.statement))) for line in parents)
        return Inference(parents, list(solution.sources), squares, has_cases, judgement, solution)

    def solve(
        self, judgement: Judgement, sources: Sequence[Source], normaliser: Normaliser | None = None
    ) -> tuple[Solution, frozenset[Formula]] | None:
        normaliser = normaliser or Normaliser()
        stated = judgement.counter_case(normaliser)
        cited = {source: conjuncts(normaliser.not_false(source.statement())) for source in sources}
        stated += [formula for formulas in cited.values() for formula in formulas]
        facts = [part for formula in normaliser.atoms.facts for part in conjuncts(formula)]
        quick = [fact for fact in facts if not _is_range(fact)]
        proof = self.refuter.refute([*stated, *quick])
        if proof is None and len(quick) < len(facts):
            proof = self.refuter.refute([*stated, *facts])
        if proof is None:
            return None
        needed = [source for source, formulas in cited.items() if not proof.uses.isdisjoint(formulas)]
        return Solution(needed, proof.tree(), normaliser), proof.uses

    def certify(self, line: Line) -> None:
        """Drops each parent and source that the line can do without, and has the kernel check the rest."""
        shown = [parent for parent in line.parents if parent.kind == SQUARE and not parent.parents]
        parents, sources = [parent for parent in line.parents if parent not in shown], line.sources
        found = self.infer(line.statement, parents, sources)
        if found is None:
            raise NoChain(line)
        if (found.parents, found.sources) != (parents, sources):
            smaller = self.infer(line.statement, found.parents, found.sources)
            if smaller:
                parents, sources, found = found.parents, found.sources, smaller
        # The search prunes its premises, but not once it has split on whether a term exists.
        is_pruned = not self.conditions(*(parent.statement for parent in parents)) and not found.has_cases
        for item in (
            [] if is_pruned or not 1 < len(parents) + len(sources) <= MAX_PRUNED else [*parents, *sources]
        ):
            fewer = [p for p in parents if p is not item], [s for s in sources if s is not item]
            if smaller := self.infer(line.statement, *fewer, quick=True):
                (parents, sources), found = fewer, smaller
        line.parents, line.sources = [*parents, *shown], sources
        line.theorem = theorem_from(found.judgement, [], [found.solution])
        if found.has_cases and line.kind == TARGET:
            line.remark = line.remark or "By cases, from {}"


def _is_range(formula: Formula) -> bool:
    """Such as n ≥ 1, which seldom matters and slows the search."""
    polys = [literal.poly for literal in literals(formula)]
    is_equation = isinstance(formula, Literal) and formula.relation == "="
    return not is_equation and all(len(p.atoms) == 1 for p in polys) and any(() in p.terms for p in polys)


def _mentions(formulas: frozenset[Formula], atom: int) -> bool:
    return any(atom in literal.poly.atoms for formula in formulas for literal in literals(formula))


def _squares(tree: Any) -> Iterator[Poly]:
    if "steps" in tree:
        yield from (step[1] for step in tree["steps"] if step[0] == "square")
    else:
        for branch in [b for _, b in tree["cases"]] if "cases" in tree else [tree["then"], tree["else"]]:
            yield from _squares(branch)
