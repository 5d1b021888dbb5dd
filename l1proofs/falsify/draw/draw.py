"""Random instances that meet a claim's hypotheses, by construction where that is possible."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from l1proofs.falsify.draw.choices import Choices
from l1proofs.falsify.draw.requirements import HypothesisPlan, Requirement
from l1proofs.falsify.draw.tightening import EDGE, Knob, is_integer, moved
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.evaluate.laws import sample
from l1proofs.language.statements import is_strict
from l1proofs.trusted.errors import Undecided, Undefined, Unsupported
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.recheck.outcomes import has_law
from l1proofs.trusted.terms.term import Eq, Operator, Term
from l1proofs.trusted.terms.traversal import leaves, walk

REPAIRS = 2
TIE = 1e-7
"""A strict hypothesis that holds by less than this share of its terms may be an equality, but for rounding."""
PLACES = ("edge", "anywhere", "near")
Operators = Operator | tuple[Operator, ...]


@dataclass(frozen=True)
class Family:
    """For claims that mention any of `ops`, a way to set several leaves together, by `draw[leaf] = ...`.

    Drawing each leaf by itself has weight 1. The leaves that a family sets are not moved afterwards.
    """

    fill: Callable[[Draw], None]
    ops: Operators
    weight: float = 1.0


@dataclass(frozen=True)
class DrawRules:
    draws: dict[Operator, Callable[[Term, Draw], Any]] = field(default_factory=dict)
    """A leaf's value in floats, at any outcome. The default is a sample from its law."""
    rounds: dict[Operator, Callable[[Term, Any, float], Any]] = field(default_factory=dict)
    """Simple exact data within a tolerance of a leaf's floats. The default rounds each entry."""
    measures: dict[Operator, Callable[[Term, Any], dict[Term, int]]] = field(default_factory=dict)
    """The lengths that data imply, so that a witness may omit n and p. The default is an array's shape."""
    families: Sequence[Family] = ()

    def __or__(self, other: DrawRules) -> DrawRules:
        families = (*self.families, *other.families)
        return DrawRules(
            self.draws | other.draws, self.rounds | other.rounds, self.measures | other.measures, families
        )


class Unmet(Undefined):
    """A hypothesis that the draw did not meet."""


class _LazyInstance(FloatInstance):
    draw: Draw

    def missing(self, leaf: Term) -> Any:
        return self.data.setdefault(leaf, self.draw.drawn(leaf))


class InstanceMaker:
    """The instances of one judgement. `fixed` holds data that all of them share."""

    def __init__(
        self, judgement: Judgement, rules: DrawRules, fixed: Mapping[Term, Any] | None = None
    ) -> None:
        self.judgement, self.rules, self.fixed = judgement, rules, dict(fixed or {})
        self.terms = walk(*judgement.terms)
        self.leaves = leaves(*judgement.terms)
        self._plans: dict[frozenset[Term], HypothesisPlan] = {}
        self._found: dict[Operators, list[Term]] = {}
        self.chance = [] if judgement.probability is None else list(filter(has_law, self.leaves))
        """The leaves that must follow their laws."""
        self.families = [] if fixed else [family for family in rules.families if self.find(family.ops)]
        parts = {leaf: leaves(*leaf.args) for leaf in self.leaves}
        self.holders = {leaf: [other for other in parts if leaf in parts[other]] for leaf in parts}
        """For each leaf, those that cannot be drawn before it."""

    def find(self, ops: Operators) -> list[Term]:
        if ops not in self._found:
            wanted = (ops,) if isinstance(ops, Operator) else ops
            self._found[ops] = [term for term in self.terms if term.op in wanted]
        return self._found[ops]

    def plan(self, taken: frozenset[Term]) -> HypothesisPlan:
        if taken not in self._plans:
            self._plans[taken] = HypothesisPlan(self.judgement, taken)
        return self._plans[taken]

    def draw(self, seed: int | None, preset: Mapping[Hashable, Any] | None = None) -> Draw:
        """Raises Undefined or Undecided unless every hypothesis holds."""
        draw = Draw(self, seed, preset)
        with np.errstate(all="ignore"):
            draw.complete()
        return draw

    def instance(self, seed: int) -> FloatInstance | None:
        """The instance for a seed, or None if its hypotheses do not hold."""
        try:
            return self.draw(seed).value
        except ArithmeticError:
            return None


class Draw(Choices):
    """One instance in the making. `value(term)` draws the leaves that it needs."""

    def __init__(self, maker: InstanceMaker, seed: int | None, preset: Mapping[Hashable, Any] | None) -> None:
        super().__init__(seed, preset)
        self.maker, self.judgement, self.find = maker, maker.judgement, maker.find
        lazy = _LazyInstance(maker.fixed, self.seed_for("seed") % 1000)
        lazy.draw = self
        self.value: FloatInstance = lazy
        self.shared: dict[Hashable, Any] = {}
        """What the rules of several leaves agree on."""
        self.plan = maker.plan(frozenset(maker.fixed))
        self.is_extreme = self.choice("is extreme", (False, True), (7, 3))
        """Bounds are tight only where many things are extreme at once, which chance alone seldom brings."""
        self.place_weights = (9, 7, 4)
        self.niche: list[Hashable] = []
        """Rules describe the kind of instance here, and a search keeps the best of each kind."""

    def __setitem__(self, leaf: Term, data: Any) -> None:
        if leaf in self.value.known:
            self.value = self.value.changed({leaf: data})
        self.value.data[leaf] = data

    def drawn(self, leaf: Term) -> Any:
        rule = self.maker.rules.draws.get(leaf.op)
        return rule(leaf, self) if rule and leaf not in self.maker.chance else self.from_its_law(leaf)

    def from_its_law(self, leaf: Term) -> Any:
        if not has_law(leaf):
            raise Unsupported("{} has no instances", leaf)
        return sample(leaf, self.value, self.rng((leaf, "sample")))

    def complete(self) -> None:
        if families := self.maker.families:
            family = self.choice("family", [*families, None], [*(each.weight for each in families), 1.0])
            if family:
                family.fill(self)
                for leaf in self.maker.chance:  # a family may not choose what must follow its law
                    self.value = self.value.changed({leaf: None})
                    del self.value.data[leaf]
                self.plan = self.maker.plan(frozenset(self.value.data))
        for leaf, solutions in self.plan.definitions.items():
            self[leaf] = solutions[0] if len(solutions) == 1 else self.choice((leaf, "root"), solutions)
        for stage in filter(None, self.plan.stages):
            self._require([each for each in stage if not each.moves])  # no later move would mend these
            for requirement in stage:
                self._meet(requirement, 0)
            self._mend(stage)
        for leaf in self.maker.leaves:
            self.value(leaf)
        for stage in self.plan.stages:
            self._require(stage)

    def repair(self) -> None:
        """Moves an instance that has all its leaves until the hypotheses hold again."""
        self._mend([each for stage in self.plan.stages for each in stage])

    def _mend(self, stage: list[Requirement]) -> None:
        for attempt in range(1, REPAIRS + 1):
            if all([self._meet(each, attempt) for each in stage if not each.is_optional]):  # noqa: C419
                return
        self._require(stage)

    def _require(self, stage: list[Requirement]) -> None:
        for statement in (each.statement for each in stage if not each.is_optional):
            if not self.value.holds(statement) or (
                is_strict(statement) and self.value.slack(statement) < TIE
            ):
                raise Unmet(statement)

    def _can_turn(self, knob: Knob) -> bool:
        holders = self.maker.holders[knob.leaf]
        return not (is_integer(knob.leaf) and any(holder in self.value.data for holder in holders))

    def _meet(self, requirement: Requirement, attempt: int) -> bool:
        """Whether the requirement held before any move."""
        statement = requirement.statement
        try:
            holds = self.value.holds(statement)
        except Undecided:
            holds = False
        if holds and (attempt or not requirement.has_edge):
            return True
        if requirement.is_optional and self.choice((statement, "ignored"), (False, True), (4, 1)):
            return holds
        place = "edge" if self.is_extreme else self.choice((statement, "place"), PLACES, self.place_weights)
        if holds and place == "anywhere":
            return True
        moves = [
            move
            for move in requirement.moves
            if self._can_turn(move.knob) and (not holds or move.weight >= 1)
        ]
        if moves:
            move = self.choice((statement, "move", attempt), moves, [move.weight for move in moves])
            if better := moved(self.value, move.relation, move.knob, self._margin(move.relation, place)):
                self.value = better
        return holds

    def _margin(self, relation: Term, place: str) -> float:
        if relation.op is Eq:
            return 0.0
        if place == "edge":
            return 1e-5 if is_strict(relation) else EDGE
        if place == "near":
            return self.log_uniform((relation, "near"), 1e-4, 0.3)
        return self.uniform((relation, "inside"), 0.01, 3.0)
