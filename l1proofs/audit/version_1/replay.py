"""A refutation of version 1, step by step in today's atoms."""

from __future__ import annotations

import math
from typing import Any

from l1proofs.audit.version_1.names import AtomNames
from l1proofs.trusted.errors import require
from l1proofs.trusted.kernel.encoding import Decoder, position, rational
from l1proofs.trusted.kernel.refutation import Reader, check_refutation
from l1proofs.trusted.limits import spend
from l1proofs.trusted.normal_form.formula import All, Formula, Literal, Some, compare, conjuncts
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.normal_form.polynomial import Poly, total


def _written(formula: Formula) -> Any:
    if isinstance(formula, Literal):
        return [formula.relation, formula.poly]
    return ["all" if isinstance(formula, All) else "some", list(map(_written, formula.parts))]


class _PolyReader(Reader):
    def poly(self, terms: Any) -> Poly:
        return terms


def replayed(tree: Any, formulas: list[Formula], normaliser: Normaliser, decode: Decoder) -> Any:
    """The tree for a `Solution`. None if its steps are right, but start from a formula that is not at hand."""

    def known() -> frozenset[Formula]:
        return frozenset(part for each in (*formulas, *normaliser.atoms.facts) for part in conjuncts(each))

    replay = _Replay(AtomNames(normaliser, decode))
    translated = replay.refutation(tree, known())
    if replay.gaps <= known():  # by now it has the facts of the atoms that only the refutation names
        return translated
    check_refutation(known() | replay.gaps, translated, _PolyReader([]))
    return None


class _Replay:
    def __init__(self, names: AtomNames) -> None:
        self._names = names
        self.gaps: set[Formula] = set()

    def _poly(self, terms: Any) -> Poly:
        return total(
            math.prod(
                (self._names(name) ** e for name, e in powers.items()), start=Poly.constant(rational(c))
            )
            for c, powers in terms
        )

    def _formula(self, tree: Any) -> Formula:
        kind, content = tree
        if kind in ("all", "some"):
            return (All if kind == "all" else Some)(map(self._formula, content))
        return compare(self._poly(content), kind)

    def refutation(self, tree: Any, known: frozenset[Formula]) -> Any:
        spend(1 + len(known) / 200)
        if "cases" in tree:
            cases = [(self._formula(formula), branch) for formula, branch in tree["cases"]]
            disjunction = Some(formula for formula, _ in cases)
            require(cases or disjunction in known, "the cases are not those of a known disjunction")
            self.gaps |= {disjunction} - known
            return {"cases": [[_written(f), self.refutation(b, known.union(conjuncts(f)))] for f, b in cases]}
        if "split" in tree:
            poly = self._poly(tree["split"])
            return {
                "split": poly,
                "then": self.refutation(tree["then"], known | {compare(poly, ">=")}),
                "else": self.refutation(tree["else"], known | {compare(-poly, ">")}),
            }
        steps: list[Any] = []
        places: list[int] = []
        for step in tree["steps"]:
            spend(1)
            steps += self._step(step, places, len(steps), known)
            places.append(len(steps) - 1)
        return {"steps": steps}

    def _step(self, step: Any, places: list[int], here: int, known: frozenset[Formula]) -> list[Any]:
        def place(index: Any) -> int:
            return position(index, places, "a step")

        match step:
            case ["known", [relation, terms]]:
                poly = self._poly(terms)
                literal = compare(poly, relation)
                require(isinstance(literal, Literal), "a step uses something that is not a hypothesis")
                if literal not in known and relation == ">=" and compare(poly, ">") in known:
                    literal = compare(poly, ">")
                self.gaps |= {literal} - known
                # A literal is scaled by its leading term, and the order of the atoms is not what it was.
                if poly.leading < 0 and relation == "=":
                    rescale = ["multiple", Poly.constant(poly.leading), here]
                else:
                    rescale = ["sum", [[str(abs(poly.leading)), here]]]
                return [["known", _written(literal)], rescale]
            case ["sum", addends]:
                return [["sum", [[weight, place(index)] for weight, index in addends]]]
            case ["square" | "multiple" as rule, poly, *indices]:
                return [[rule, self._poly(poly), *map(place, indices)]]
        return [[step[0], *map(place, step[1:])]]
