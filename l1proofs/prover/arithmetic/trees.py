"""Refutations as the search builds them, and as the kernel's trees, with polynomials still to be encoded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from l1proofs.prover.arithmetic.rows import Row, assumption
from l1proofs.trusted.normal_form.formula import All, Formula, Literal, Some, compare, conjuncts
from l1proofs.trusted.normal_form.polynomial import Poly


@dataclass(frozen=True, eq=False)
class Contradiction:
    row: Row

    @cached_property
    def uses(self) -> frozenset[Formula]:
        """The formulas that must be known where the proof stands."""
        return _premises(self.row)

    def tree(self) -> Any:
        return _with_lemmas(self.row, frozenset())


@dataclass(frozen=True, eq=False)
class Cases:
    disjunction: Some
    branches: Sequence[Proof]

    @cached_property
    def uses(self) -> frozenset[Formula]:
        inner = (b.uses.difference(conjuncts(f)) for f, b in self._pairs())
        return frozenset([self.disjunction]).union(*inner)

    def _pairs(self) -> Iterator[tuple[Formula, Proof]]:
        return zip(self.disjunction.parts, self.branches, strict=True)

    def tree(self) -> Any:
        return {"cases": [[_formula(formula), branch.tree()] for formula, branch in self._pairs()]}


@dataclass(frozen=True, eq=False)
class Split:
    poly: Poly
    nonnegative: Proof
    negative: Proof

    @cached_property
    def uses(self) -> frozenset[Formula]:
        first = self.nonnegative.uses - {compare(self.poly, ">=")}
        return first | (self.negative.uses - {compare(-self.poly, ">")})

    def tree(self) -> Any:
        return {"split": self.poly, "then": self.nonnegative.tree(), "else": self.negative.tree()}


Proof = Contradiction | Cases | Split


def _formula(formula: Formula) -> Any:
    if isinstance(formula, Literal):
        return [formula.relation, formula.poly]
    return ["all" if isinstance(formula, All) else "some", [_formula(part) for part in formula.parts]]


def _ancestry(last: Row) -> list[Row]:
    """The rows that `last` needs, each after its parts. It stops at lemmas."""
    done: dict[Row, None] = {}
    pending = [last]
    while pending:
        row = pending[-1]
        parts = [part[1] for part in row.parts] if row.rule == "sum" else row.parts
        missing = [p for p in parts if isinstance(p, Row) and p not in done and row.rule != "lemma"]
        pending.extend(missing)
        if not missing:
            done[pending.pop()] = None
    return list(done)


def _premises(last: Row) -> frozenset[Formula]:
    if not hasattr(last, "premises"):
        found: set[Formula] = set()
        for row in _ancestry(last):
            if row.rule == "known":
                found.add(row.literal)
            elif row.rule == "lemma":
                found |= _premises(row.parts[0]) - {compare(-row.poly, ">=" if row.is_strict else ">")}
        last.premises = frozenset(found)  # type: ignore[attr-defined]
    return last.premises  # type: ignore[attr-defined]


def _first_lemma(last: Row, shown: frozenset[Row]) -> Row | None:
    """A lemma that is still to be shown, and needs no other such."""
    for row in _ancestry(last):
        if row.rule == "lemma" and row not in shown:
            return _first_lemma(row.parts[0], shown) or row
    return None


def _with_lemmas(last: Row, shown: frozenset[Row]) -> Any:
    """A lemma becomes a case split, one side of which is its refutation."""
    lemma = _first_lemma(last, shown)
    if lemma is None:
        return _steps(last)
    holds, fails = _with_lemmas(last, shown | {lemma}), _steps(lemma.parts[0])
    if lemma.is_strict:
        return {"split": -lemma.poly, "then": fails, "else": holds}
    return {"split": lemma.poly, "then": holds, "else": fails}


def _steps(last: Row) -> Any:
    steps: list[Any] = []
    position: dict[Any, int] = {}

    def write(row: Row) -> None:
        if row.rule == "lemma":
            for part in _ancestry(assumption(row.poly, row.relation)):
                write(part)
        elif row.rule == "known":
            steps.append(["known", _formula(row.literal)])
        elif row.rule == "sum":
            steps.append(["sum", [[str(weight), position[part]] for weight, part in row.parts]])
        else:
            steps.append([row.rule, *(position.get(p, p) for p in row.parts)])
        position[row] = len(steps) - 1

    for row in _ancestry(last):
        write(row)
    return {"steps": steps}
