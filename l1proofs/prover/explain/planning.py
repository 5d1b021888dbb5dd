"""From the facts of a certificate to lines that lead forwards to its goal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import sympy as sp

from l1proofs.language.statements import conjuncts, is_relation, is_strict, ordered
from l1proofs.prover.explain.combining import Frontier, bounds_of, difference_of
from l1proofs.prover.explain.lines import (
    A_SQUARE,
    FACT,
    HYPOTHESIS,
    SQUARE,
    SUM,
    TARGET,
    Inference,
    Line,
    LineChecker,
    NoChain,
    is_evident,
)
from l1proofs.prover.explain.spelling import Spelling
from l1proofs.prover.facts.sources import AxiomUse, Source
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.axioms import DEFINED
from l1proofs.trusted.terms.signatures import STATEMENT
from l1proofs.trusted.terms.term import LOGIC, TRUE, Abs, And, Eq, Implies, Le, Not, Or, Term, both

MAX_NAMED_LINES = 3
MAX_SQUARES, MAX_SQUARE_LENGTH = 3, 80


@dataclass(frozen=True)
class _Clause:
    premises: tuple[Term, ...]
    conclusion: Term


def _clauses(statement: Term, premises: tuple[Term, ...] = ()) -> Iterator[_Clause]:
    for part in conjuncts(statement):
        if part.op is Implies:
            own = [p for p in conjuncts(part.premise) if p is not TRUE and p.op not in DEFINED.values()]
            yield from _clauses(part.conclusion, (*premises, *own))
        elif part is not TRUE:
            yield _Clause(premises, part)


class ChainPlanner:
    def __init__(
        self, checker: LineChecker, spelling: Spelling, known: Sequence[Line], combines: bool
    ) -> None:
        """`known` are the hypotheses and any lines that are shown already. Unless it `combines`, it is quick."""
        self.checker, self.spelling, self.combines = checker, spelling, combines
        self.lines = list(known)
        self.pending: dict[Line, _Clause] = {}
        self.replaced: set[Line] = set()
        self.unprinted: list[Source] = []
        """Facts whose terms need not exist, so that they cannot stand as lines."""

    def plan(self, goal: Term, sources: Sequence[Source]) -> Line:
        self.goal = goal
        self.frontier = Frontier(self.spelling, goal)
        self._state(sources)
        if self.combines:
            while self._discharge_one():
                pass
            self.pending = {self._with_fewer_premises(*item): item[1] for item in self.pending.items()}
        parts = list(conjuncts(goal))
        if self.combines and goal.op is And and len(parts) > 1:
            last = Line(
                goal, TARGET, list(dict.fromkeys(p for part in parts for p in self._support(part, True)))
            )
            last.remark = "From {}"
        else:
            last = self._target(goal, is_last=True)
        _shorten(last, self.spelling)
        return last

    def _state(self, sources: Sequence[Source]) -> None:
        """One line for each clause of a fact that the goal needs."""
        offered: dict[Line, _Clause] = {}
        for source in sources:
            for clause in map(self._in_the_known_case, _clauses(source.statement())):
                whole = Implies(both(*clause.premises), clause.conclusion) if clause.premises else None
                line = Line(
                    self.spelling.respelt(whole if whole is not None else clause.conclusion),
                    FACT,
                    [],
                    [source],
                )
                offered[line] = clause
        unfit = [line for line in offered if not self.checker.is_defined(line.statement)]
        self.unprinted = list(dict.fromkeys(line.sources[0] for line in unfit))
        fit = [line for line in offered if line not in unfit]
        found = self.checker.infer(self.goal, [*self.lines, *fit])
        found = (
            found or (unfit and self.checker.infer(self.goal, [*self.lines, *fit], self.unprinted)) or None
        )
        if found is None:
            raise NoChain
        found = self._without_loose_ends(found) if self.combines else found
        self.unprinted = found.sources
        self.lines = [line for line in self.lines if line in found.parents or line.kind == HYPOTHESIS]
        self.pending = {line: offered[line] for line in fit if line in found.parents}
        self._pair_off()
        for line in [line for line in self.lines if line in found.parents]:
            if self.combines and (expanded := self._expanded(line.statement)) is not None:
                self.replaced.add(line)
                self.lines.append(line := Line(expanded, SQUARE, [line], remark="Expanding {}"))
            self.frontier.bounds += bounds_of(line, self.spelling)
        for line, clause in sorted(self.pending.items(), key=lambda item: -item[0].statement.size):
            if not clause.premises:
                self._conclude(line, [])

    def _in_the_known_case(self, clause: _Clause) -> _Clause:
        """Of (A and x) or (not A and y), where A is a hypothesis, a reader needs only x."""
        cases = (
            [list(conjuncts(case)) for case in clause.conclusion.args] if clause.conclusion.op is Or else []
        )
        normal = self.checker.normaliser.not_false
        for (guard, *rest), (other, *_) in permutations(cases) if len(cases) == 2 else ():
            if rest and self._saying(guard) and normal(other) == normal(Not(guard)):
                return _Clause((*clause.premises, guard), both(*rest))
        return clause

    def _without_loose_ends(self, found: Inference) -> Inference:
        """A fact about a quantity that no other line speaks of may have been used only to remove that quantity."""
        for line in [line for line in found.parents if line.kind == FACT and is_relation(line.statement)]:
            rest = [other for other in found.parents if other is not line]
            shared = self._symbols(self.goal, *(other.statement for other in rest))
            if line in found.parents and not self._symbols(line.statement) <= shared:
                found = self.checker.infer(self.goal, rest, found.sources) or found
        return found

    def _pair_off(self) -> None:
        """x ≤ b and −x ≤ b, from one fact, are |x| ≤ b."""
        plain = [
            line for line, clause in self.pending.items() if not clause.premises and line.statement.op is Le
        ]
        for first, second in combinations(plain, 2):
            (x, bound), (minus, other) = first.statement.args, second.statement.args
            is_pair = (
                first.sources == second.sources and bound is other and {first, second} <= self.pending.keys()
            )
            if is_pair and not self.checker.normaliser.normal(x + minus, {}):
                del self.pending[first], self.pending[second]
                joined = Line(Abs(x) <= bound, FACT, [], first.sources)
                self.pending[joined] = _Clause((), joined.statement)

    def _conclude(self, fact: Line, premises: list[Line]) -> None:
        raw = self.spelling.respelt(self.pending.pop(fact).conclusion)
        spellings = [self.spelling.tidied(raw)] if self.combines else []
        if self.combines and (expanded := self._expanded(raw)) is not None:
            spellings.insert(0, expanded)
        checked = (s for s in spellings if s is raw or self._can_replace(s, raw, premises, fact.sources))
        evident = [p for p in premises if p.sources and all(map(is_evident, p.sources))]
        sources = [*fact.sources, *(source for premise in evident for source in premise.sources)]
        line = Line(next(checked, raw), FACT, [p for p in premises if p not in evident], sources)
        self.lines.append(line)
        self.frontier.bounds += bounds_of(line, self.spelling)

    def _expanded(self, statement: Term) -> Term | None:
        """Without the squares and inner products that no other line speaks of."""
        bounds = bounds_of(Line(statement, FACT), self.spelling)
        if len(bounds) != 1:
            return None
        lines = [line for line in (*self.lines, *self.pending) if line not in self.replaced]
        others = [self.goal, *(line.statement for line in lines if line.statement is not statement)]
        unseen = self._symbols(*(norm >= 0 for norm in self.checker.norms)) - self._symbols(statement)
        simpler = self.spelling.expanded_squares(bounds[0].difference, self._symbols(*others) | unseen)
        count = len(bounds[0].addends)
        if simpler is None or len(sp.Add.make_args(simpler)) > (2 if count < 3 else 2 * count - 1):
            return None
        return self.spelling.relation(simpler, bounds[0].op)

    def _can_replace(self, new: Term, old: Term, premises: list[Line], sources: list[Source]) -> bool:
        """Sympy may work a fact out until it says nothing."""
        is_void = is_relation(new) and difference_of(new, self.spelling).is_number
        return not is_void and self.checker.infer(new, premises, sources) is not None

    def _symbols(self, *statements: Term) -> set[sp.Symbol]:
        found: set[sp.Symbol] = set()
        for statement in statements:
            if is_relation(statement):
                found.update(*(self.spelling.expression(side).free_symbols for side in statement.args))
            elif statement.op in LOGIC:
                found |= self._symbols(*(part for part in statement.args if part.sort == STATEMENT))
        return found

    def _discharge_one(self) -> bool:
        """Shows the premises of one fact, taking first one whose premises are nearest to hand."""
        costs = {}
        for fact, clause in self.pending.items():
            premises = [self.spelling.respelt(premise) for premise in clause.premises]
            stated = [p for p in premises if not self._saying(p)]
            if not stated or (found := self.checker.infer(both(*stated), self.lines)):
                costs[fact] = (
                    sum(line.kind != HYPOTHESIS for line in found.parents) if stated and found else 0
                )
                if not costs[fact]:
                    break
        if not costs:
            return self._join_cases()
        fact = min(costs, key=costs.__getitem__)
        supports = [
            line for p in self.pending[fact].premises for line in self._support(self.spelling.respelt(p))
        ]
        self._conclude(fact, list(dict.fromkeys(supports)))
        return True

    def _join_cases(self) -> bool:
        """Of a = b ⟹ x = y and a ≠ b ⟹ x < y, a reader needs only x ≤ y."""
        for fact, clause in self.pending.items():
            siblings = [line for line in self.pending if line.sources == fact.sources]
            if is_strict(clause.conclusion):
                low, high = ordered(self.spelling.respelt(clause.conclusion))
                weak = Line(low <= high, FACT, [], fact.sources)
                rest = [*self.lines, weak, *(line for line in self.pending if line not in siblings)]
                if self.checker.infer(weak.statement, [], fact.sources) and self.checker.infer(
                    self.goal, rest, self.unprinted
                ):
                    self.pending = {k: v for k, v in self.pending.items() if k not in siblings}
                    self.pending[weak] = _Clause((), weak.statement)
                    self._conclude(weak, [])
                    return True
        return False

    def _with_fewer_premises(self, fact: Line, clause: _Clause) -> Line:
        said = {premise: self._saying(premise) for premise in clause.premises}
        rest = both(*(premise for premise, line in said.items() if line is None))
        parents = list(dict.fromkeys(filter(None, said.values())))
        statement = self.spelling.tidied(Implies(rest, clause.conclusion))
        is_checked = self.checker.infer(statement, parents, fact.sources)
        others = [*self.lines, *(line for line in self.pending if line is not fact)]
        shorter = Line(statement, FACT, parents, fact.sources)
        return (
            shorter
            if is_checked and self.checker.infer(self.goal, [*others, shorter], self.unprinted)
            else fact
        )

    def _saying(self, statement: Term) -> Line | None:
        normal = self.checker.normaliser.not_false
        return next((line for line in self.lines if normal(line.statement) == normal(statement)), None)

    def _support(self, statement: Term, is_last: bool = False) -> list[Line]:
        """A line that says it, or else the hypotheses that make it evident."""
        if line := self._saying(statement):
            return [line]
        hypotheses = [line for line in self.lines if line.kind == HYPOTHESIS]
        if not is_last and (found := self.checker.infer(statement, hypotheses)) and len(found.parents) < 2:
            return found.parents
        self.lines.append(line := self._target(statement, is_last))
        return [line]

    def _target(self, statement: Term, is_last: bool) -> Line:
        compound = [line for line in self.lines if not bounds_of(line, self.spelling)]
        last_resort, sources = (list(self.pending), self.unprinted) if is_last else ([], [])
        at_hand = [*(line for line in self.lines if line.kind == HYPOTHESIS), *compound, *last_resort]
        found = None
        frontier = self.frontier
        if self.combines:
            kept = self._symbols(
                statement, self.goal, *(line.statement for line in (*self.pending, *compound))
            )
            earlier = frontier.bounds
            frontier.eliminate(kept)
            # Removing a quantity forgets its sign, so the sums so far may say more.
            for frontier.bounds in (frontier.bounds, earlier):  # noqa: B020
                lines = [*at_hand, *(bound.line for bound in frontier.bounds)]
                if found := self.checker.infer(statement, lines, sources):
                    break
            before = frontier.bounds
            if found and frontier.square(self._symbols(statement), found.parents):
                squared = self.checker.infer(
                    statement, [*at_hand, *(b.line for b in frontier.bounds)], sources
                )
                found, frontier.bounds = squared or found, before
        found = found or self.checker.infer(statement, [*self.lines, *last_resort], sources)
        if found is None:
            raise NoChain
        line = Line(statement, TARGET, list(found.parents), list(found.sources))
        if self.combines and (square := frontier.completed_square(statement, found.parents)):
            line.parents.append(square)
        elif len(squares := list(dict.fromkeys(found.squares))) <= MAX_SQUARES:
            stated = dict.fromkeys(self.spelling.square(self.spelling.expression(s.base)) for s in squares)
            short = [statement for statement in stated if len(as_text(statement)) <= MAX_SQUARE_LENGTH]
            line.parents += [Line(statement, SQUARE, remark=A_SQUARE) for statement in short]
        return line


def _shorten(last: Line, spelling: Spelling) -> None:
    """Merges a line into the only one that uses it, where a reader would take the two in one stride."""
    for line in last.ancestry():
        while line.kind in (SUM, TARGET):
            uses = Counter(parent for each in last.ancestry() for parent in each.parents)
            merged = next((p for p in line.parents if uses[p] == 1 and _merges(p, line, spelling)), None)
            if merged is None:
                break
            line.parents = list(
                dict.fromkeys(q for p in line.parents for q in (p.parents if p is merged else [p]))
            )
            line.sources = list(dict.fromkeys([*line.sources, *merged.sources]))
            line.remark = line.remark or merged.remark


def _merges(parent: Line, line: Line, spelling: Spelling) -> bool:
    if parent.kind == HYPOTHESIS or parent.probability is not None or parent.theorem is not None:
        return False
    if parent.kind == TARGET and not parent.parents and not parent.sources:
        return True  # mere algebra
    if line.kind == TARGET and _restates(parent, line, spelling):
        return parent.kind != SQUARE or bool(parent.parents)
    if parent.kind == FACT:
        is_definition = parent.statement.op is Eq and all(isinstance(s, AxiomUse) for s in parent.sources)
        return is_definition and line.kind == SUM and not parent.parents
    named = {p for p in (*line.parents, *parent.parents) if p.kind != HYPOTHESIS} - {parent}
    return parent.kind == line.kind == SUM and len(named) <= MAX_NAMED_LINES


def _restates(parent: Line, line: Line, spelling: Spelling) -> bool:
    if parent.statement is line.statement:
        return True
    pairs = [bounds_of(each, spelling) for each in (parent, line)]
    if any(len(bounds) != 1 for bounds in pairs) or len(pairs[0][0].addends) != len(pairs[1][0].addends):
        return False
    (first,), (second,) = pairs
    ratios = (second.addends[0] / addend for addend in first.addends if addend != 0)
    return any(
        (k.is_positive or (k.is_negative and first.op is Eq))
        and sp.expand(k * first.difference) == second.difference
        for k in ratios
    )
