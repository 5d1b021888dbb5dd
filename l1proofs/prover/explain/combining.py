"""The lines between the facts and a target: sums that remove a quantity, and squares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import sympy as sp

from l1proofs.language.statements import conjuncts, is_inequality, is_strict, ordered
from l1proofs.prover.explain.lines import A_SQUARE, SQUARE, SUM, Line
from l1proofs.prover.explain.spelling import Spelling
from l1proofs.trusted.terms.term import Eq, Exp, Le, Lt, Operator, Term

MAX_TERMS = 8
MAX_BRANCHES = 3


@dataclass(frozen=True, eq=False)
class Bound:
    """`0 op difference`, as a line says."""

    difference: sp.Expr
    op: Operator
    line: Line

    @property
    def addends(self) -> tuple[sp.Expr, ...]:
        return sp.Add.make_args(self.difference)

    def slope(self, symbol: sp.Symbol) -> tuple[sp.Expr, sp.Expr] | None:
        """The one power of the symbol that occurs, and its coefficient."""
        pairs = [a.as_independent(symbol, as_Add=False) for a in self.addends if symbol in a.free_symbols]
        powers = {power for _, power in pairs}
        if len(powers) != 1 or (power := powers.pop()).as_base_exp()[0] != symbol:
            return None
        return power, sp.Add(*(factor for factor, _ in pairs))


def difference_of(relation: Term, spelling: Spelling) -> sp.Expr:
    low, high = ordered(relation)
    return sp.expand(spelling.expression(high) - spelling.expression(low))


def bounds_of(line: Line, spelling: Spelling) -> list[Bound]:
    """Empty unless the line is made of equations and inequalities alone."""
    parts = list(conjuncts(line.statement))
    if not all(is_inequality(part) or part.op is Eq for part in parts):
        return []
    return [
        Bound(difference_of(p, spelling), Eq if p.op is Eq else Lt if is_strict(p) else Le, line)
        for p in parts
    ]


class Frontier:
    """The bounds that are left once each quantity that no later line needs has been removed."""

    def __init__(self, spelling: Spelling, goal: Term) -> None:
        self.spelling = spelling
        sides = [side for part in conjuncts(goal) if is_inequality(part) for side in ordered(part)]
        self.in_goal = {a for side in sides for a in sp.Add.make_args(sp.expand(spelling.expression(side)))}
        self.bounds: list[Bound] = []

    def eliminate(self, kept: set[sp.Symbol]) -> None:
        while True:
            present = {symbol for bound in self.bounds for symbol in bound.difference.free_symbols}
            hidden = set().union(*map(self.spelling.inside, present | kept))
            moves = [move for x in sorted(present - kept - hidden, key=str) if (move := self._without(x))]
            if not moves:
                return
            old, new = min(moves, key=lambda move: sum(len(sp.Add.make_args(d)) for d, *_ in move[1]))
            self.bounds = [bound for bound in self.bounds if bound not in old]
            self.bounds += [self._derived(self._scaled(d), op, SUM, pair) for d, op, pair in new]

    def _scaled(self, difference: sp.Expr) -> sp.Expr:
        """As it is if the goal has one of its terms, and otherwise as that or brevity asks."""
        for x in sorted(difference.free_symbols, key=str):
            if self.spelling.terms[x].op is Exp and difference.has(1 / x):
                difference = sp.expand(difference * x)
        addends = sp.Add.make_args(difference)
        ratios = [k for g in sorted(self.in_goal, key=str) for a in addends for k in (g / a, -g / a)]
        ratios = [k for k in ratios if k.is_positive and all(map(self.spelling.is_parameter, k.free_symbols))]
        options = [sp.expand(k * difference) for k in dict.fromkeys([sp.S.One, *ratios])]

        def cost(option: sp.Expr) -> float:
            parts = sp.Add.make_args(option)
            shared = sum(a in self.in_goal or -a in self.in_goal for a in parts)
            return sum(len(a.free_symbols) for a in parts) - 1.5 * shared

        return min(options, key=cost)

    def _derived(self, difference: sp.Expr, op: Operator, kind: str, parents: Iterable[Bound]) -> Bound:
        line = Line(
            self.spelling.relation(difference, op), kind, list(dict.fromkeys(b.line for b in parents))
        )
        return Bound(difference, op, line)

    def _without(
        self, x: sp.Symbol
    ) -> tuple[list[Bound], list[tuple[sp.Expr, Operator, list[Bound]]]] | None:
        old = [
            b for b in self.bounds if x in b.difference.free_symbols and (len(b.addends) > 1 or b.op is Eq)
        ]
        found = {bound: slope for bound in old if (slope := bound.slope(x))}
        if len(old) < 2 or len(found) < len(old) or len({power for power, _ in found.values()}) > 1:
            return None
        slopes = {bound: slope for bound, (_, slope) in found.items()}
        equations = [b for b in old if b.op is Eq and (slopes[b].is_positive or slopes[b].is_negative)]
        if equations:
            pivot = min(equations, key=lambda bound: len(bound.addends))
            new = [
                (sp.expand(b.difference - pivot.difference * slopes[b] / slopes[pivot]), b.op, [b, pivot])
                for b in old
                if b is not pivot and not slopes[pivot].is_Add
            ]
        else:
            lower = [b for b in old if b.op is not Eq and slopes[b].is_nonnegative]
            upper = [b for b in old if b.op is not Eq and slopes[b].is_nonpositive]
            if len(lower) + len(upper) < len(old) or min(len(lower), len(upper)) != 1:
                return None
            new = [_added(a, -slopes[b], b, slopes[a]) for a in lower for b in upper]
        new = [each for each in new if each[0].free_symbols]
        is_readable = all(len(sp.Add.make_args(difference)) <= MAX_TERMS for difference, *_ in new)
        return (old, new) if is_readable and 0 < len(new) <= MAX_BRANCHES else None

    def square(self, kept: set[sp.Symbol], needed: Sequence[Line]) -> bool:
        """Where A ≤ cx meets dx² ≤ B, square the first if A is one term, or else take the root of the second."""
        for linear, quadratic in permutations(
            [b for b in self.bounds if b.line in needed and b.op is not Eq], 2
        ):
            for x in sorted(
                (linear.difference.free_symbols & quadratic.difference.free_symbols) - kept, key=str
            ):
                (power, c), (square, d) = linear.slope(x) or (0, x), quadratic.slope(x) or (0, x)
                if (power, square) != (x, x**2) or not (c.is_nonnegative and d.is_nonpositive):
                    continue
                small = [-a for a in linear.addends if not a.has(x)]
                large = [a for a in quadratic.addends if not a.has(x)]
                wanted = kept | quadratic.difference.free_symbols
                left = [a for a in small if not a.is_nonnegative or a.free_symbols <= wanted]
                if len(left) == 1 and left[0].is_nonnegative:
                    new = self._derived(sp.expand((c * x) ** 2 - left[0] ** 2), Le, SQUARE, [linear])
                    new.line.remark, other = "Squaring {}", quadratic
                elif len(large) == 1 and large[0].is_nonnegative and d.is_negative and not d.is_Add:
                    new = self._derived(sp.sqrt(-large[0] / d) - x, Le, SQUARE, [quadratic])
                    new.line.remark, other = "Taking roots in {}", linear
                else:
                    continue
                self.bounds = [
                    other,
                    new,
                    *(b for b in self.bounds if b.line in needed and not b.difference.has(x)),
                ]
                self.eliminate(kept)
                return True
        return False

    def completed_square(self, target: Term, parents: Sequence[Line]) -> Line | None:
        """A square that, with a multiple of one bound, adds up to the target."""
        if not is_inequality(target):
            return None
        goal = difference_of(target, self.spelling)
        bounds = [bound for line in parents for bound in bounds_of(line, self.spelling)]
        gaps = [goal]
        for bound in bounds:
            ratios = dict.fromkeys(g / a for g in sp.Add.make_args(goal) for a in bound.addends)
            gaps += [sp.expand(goal - k * bound.difference) for k in ratios if k.is_nonnegative]
        for root in (root for gap in gaps for root in _roots(sp.Add.make_args(gap))):
            return Line(self.spelling.square(root), SQUARE, remark=A_SQUARE)
        return None


def manner(target: Line, parent: Line, spelling: Spelling) -> str:
    """How one bound leads to another, where a few words say it."""
    pairs = [bounds_of(line, spelling) for line in (target, parent)]
    if any(len(bounds) != 1 or bounds[0].op is Eq or len(bounds[0].addends) > MAX_TERMS for bounds in pairs):
        return ""
    (new,), (old,) = pairs
    kept = [
        a
        for a in old.addends
        if not a.is_nonpositive or _quantities(a, spelling) <= new.difference.free_symbols
    ]
    factor = sp.factor(sp.Add(*kept) / new.difference)
    if factor.is_positive and not factor.has(sp.Add) and len(kept) < len(old.addends):
        return "Dropping a non-negative term from {}"
    if factor.is_nonnegative and not factor.has(sp.Add) and _quantities(factor, spelling):
        return "Cancelling a factor in {}"
    if len(old.addends) == len(new.addends) == 2:
        before, after = (sp.Abs(bound.addends[0] / bound.addends[1]) for bound in (old, new))
        if any((before / after**power).is_number for power in (2, -2)) and not after.is_number:
            return "Taking roots in {}"
        is_same = (before / after).is_number or (before * after).is_number
        if is_same and all(_quantities(addend, spelling) for addend in old.addends):
            shared = set.intersection(*(_quantities(addend, spelling) for addend in old.addends))
            return "Cancelling a factor in {}" if shared else ""
    return ""


def _quantities(expression: sp.Expr, spelling: Spelling) -> set[sp.Symbol]:
    return {symbol for symbol in expression.free_symbols if not spelling.is_parameter(symbol)}


def _added(a: Bound, weight_a: sp.Expr, b: Bound, weight_b: sp.Expr) -> tuple[sp.Expr, Operator, list[Bound]]:
    """The longer of the two keeps its scale."""
    shared = sp.Mul(
        *(f for f in sp.Mul.make_args(weight_a) if f.is_nonnegative and f in sp.Mul.make_args(weight_b))
    )
    weight_a, weight_b = weight_a / shared, weight_b / shared  # a factor that may be 0 would lose that case
    total = weight_a * a.difference + weight_b * b.difference
    own = weight_a if len(a.addends) >= len(b.addends) else weight_b
    scale = sp.Mul(*(factor for factor in sp.Mul.make_args(own) if factor.is_positive and not factor.is_Add))
    strict = (a.op is Lt and weight_a.is_positive) or (b.op is Lt and weight_b.is_positive)
    return sp.expand(total / scale), Lt if strict else Le, [a, b]


def _roots(addends: Sequence[sp.Expr]) -> Iterator[sp.Expr]:
    """If the sum is at least (u − cv)², with u² and v² among its terms, that difference."""
    crosses = [addend for addend in addends if not addend.is_nonnegative]
    if len(crosses) != 1:
        return
    for first, second in combinations([addend for addend in addends if addend.is_nonnegative], 2):
        u, v = (sp.sqrt(each).replace(sp.Abs, lambda x: x) for each in (first, second))
        c = crosses[0] / (2 * u * v)
        if c.is_number and abs(c) <= 1:
            yield u + c * v
