"""The order in which a draw meets a claim's hypotheses, and the leaves that it may move for each."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from l1proofs.falsify.draw.equations import Definitions, define, reach
from l1proofs.falsify.draw.tightening import Knob, can_scale, is_integer, smooth_inputs
from l1proofs.language.statements import conjuncts, is_inequality, is_relation
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.recheck.outcomes import has_law
from l1proofs.trusted.terms.instance import inputs
from l1proofs.trusted.terms.signatures import SCALAR, SET
from l1proofs.trusted.terms.term import ZERO, Add, Eq, Implies, Ne, Not, Or, Term
from l1proofs.trusted.terms.traversal import find, leaves, walk
from l1proofs.trusted.theories.chance import Noise, Statistic
from l1proofs.trusted.theories.scalars import Level
from l1proofs.trusted.theories.vectors import VectorSymbol

DISTURBING = 0.02
"""The weight left to a knob that an earlier hypothesis depends on."""


def _ways(statement: Term) -> list[Term]:
    """The relations in a statement, each in the direction that helps it to hold."""
    if statement.op not in (Implies, Or):
        return [statement] if is_relation(statement) and statement.op is not Ne else []
    parts = statement.args if statement.op is Or else (statement.conclusion, Not(statement.premise))
    return [way for part in parts for conjunct in conjuncts(part) for way in _ways(conjunct)]


def _is_a_sign(relation: Term) -> bool:
    """As φ > 0 is. Its edge is a degenerate instance, and not a tight one."""
    return ZERO in relation.args and all(side.op is not Add for side in relation.args)


@dataclass(frozen=True)
class Move:
    relation: Term
    knob: Knob
    weight: float


@dataclass(frozen=True)
class Requirement:
    statement: Term
    moves: list[Move]
    has_edge: bool
    """Whether it is worth pinning even where it holds already."""
    is_optional: bool
    """A premise of the goal: an instance is more telling if it holds."""


class HypothesisPlan:
    def __init__(self, judgement: Judgement, taken: Collection[Term]) -> None:
        self.has_probability, self.taken = judgement.probability is not None, taken
        self.leaves = leaves(*judgement.terms)
        self._on_scalars: dict[Term, bool] = {}
        self.given = [part for hypothesis in judgement.given for part in conjuncts(hypothesis)]
        # Deriving sigma rather than lambda keeps the lasso's own numbers rational.
        self.preferred = [] if self.has_probability else [eps.scale for eps in find(Noise, *judgement.terms)]
        self.definitions = self.defining([part for part in self.given if part.op is Eq], {})
        premises = list(conjuncts(judgement.goal.premise)) if judgement.goal.op is Implies else []
        self.stages: list[list[Requirement]] = [[], [], []]
        """On scalars alone; on other fixed leaves too; on noise that is drawn from its law."""
        touched: set[Term] = set()
        for statement in sorted(self.given + premises, key=self._stage):
            moves = [move for way in _ways(statement) for move in self._moves(way, touched)]
            can_move = any(move.weight >= 1 for move in moves)
            has_edge = is_inequality(statement) and can_move and not _is_a_sign(statement)
            self.stages[self._stage(statement)].append(
                Requirement(statement, moves, has_edge, statement not in self.given)
            )
            if statement.op is not Eq or inputs(statement).isdisjoint(self.definitions):
                touched |= reach(smooth_inputs(statement), self.definitions)

    def defining(self, equations: list[Term], earlier: Definitions) -> Definitions:
        return define(equations, self.taken, self.preferred, self.has_probability, earlier)

    def rests_on_scalars(self, term: Term) -> bool:
        if term not in self._on_scalars:
            self._on_scalars[term] = all(
                leaf.sort == SCALAR for leaf in reach(inputs(term), self.definitions)
            )
        return self._on_scalars[term]

    def _stage(self, statement: Term) -> int:
        if self.has_probability and any(map(has_law, reach(inputs(statement), self.definitions))):
            return 2
        return int(not self.rests_on_scalars(statement))

    def _moves(self, relation: Term, touched: set[Term]) -> Iterator[Move]:
        used = reach(smooth_inputs(relation), self.definitions)
        sets = [term for term in walk(relation) if term.sort == SET]
        for leaf in self.leaves:
            if leaf not in used or leaf in self.definitions or leaf in self.taken:
                continue
            if self._stage(relation) == 2 and leaf.op is not Statistic:
                continue
            if leaf.sort == SCALAR or can_scale(leaf):
                weight = 0.1 if is_integer(leaf) or leaf.op is Level else 4.0 if leaf.op is Noise else 1.0
                weight *= DISTURBING if leaf in touched else 1.0
                parts = [part for part in sets if leaf.op is VectorSymbol and part.length is leaf.length]
                yield from (Move(relation, Knob(leaf, part), weight) for part in [None, *parts])
