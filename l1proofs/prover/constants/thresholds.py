"""The least value of a constant at which a counter-case has no model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from math import inf

from l1proofs.prover.arithmetic.algebra import coefficients, power
from l1proofs.prover.arithmetic.rows import known
from l1proofs.prover.arithmetic.signs import AtomSigns
from l1proofs.prover.arithmetic.systems import Refuted, System, items_of, rows_in, simplified
from l1proofs.prover.arithmetic.z3_adviser import Z3Adviser
from l1proofs.prover.constants.projection import (
    Root,
    TooLarge,
    between,
    likely_projection,
    real_roots,
    whole_projection,
)
from l1proofs.prover.constants.rays import scales_up
from l1proofs.trusted.normal_form.formula import Formula, Literal
from l1proofs.trusted.normal_form.polynomial import ZERO, Atom, Poly

GAP = Fraction(1, 10**15)
MAX_SCANNED_ATOMS = 5
MAX_DESCENTS = 25
Threshold = Root | float
"""A root, or plus or minus infinity."""


class Undetermined(Exception):
    """The search cannot tell what the least constant is."""


def just_below(root: Root, gap: Fraction = GAP) -> Fraction:
    step = gap * (abs(root.near) or 1)
    return between(root.near - step, root.near - step / 2)


class Thresholds:
    """For one set of formulas, with the parameters at given values."""

    def __init__(
        self,
        formulas: Iterable[Formula],
        constant: Atom,
        parameters: Mapping[Atom, Fraction],
        adviser: Z3Adviser,
    ) -> None:
        self.constant, self.parameters, self.adviser = constant, parameters, adviser
        system = System(items_of(formulas), AtomSigns({}), {**parameters, constant: Fraction(0)})
        try:
            self.system = simplified(system, [])
        except Refuted:
            self.system = system
        self.is_scanned = False
        """Whether `least` looked at every interval, however far out."""
        # A threshold is seldom beyond this, so the descent starts here.
        numbers = {abs(c) for row in rows_in(self.system.items) for c in row.poly.terms.values()}
        digits = max((len(str(c.numerator * c.denominator)) for c in numbers), default=1)
        self.huge = Fraction(10 ** (20 + 4 * digits))

    def _at(self, system: System, value: Fraction) -> System:
        sign = system.signs.rows.get(self.constant)
        items = system.items if sign is None else (*system.items, sign)
        return replace(system, items=items, values={**self.parameters, self.constant: value})

    def _works(self, system: System) -> bool:
        status = self.adviser.decide(system).status
        if status == "unknown":
            raise Undetermined("z3 could not decide the statement at a value of the constant")
        return status == "unsat"

    def _least_cell(self, system: System, polys: list[Poly], lowest: float, isolated: bool) -> Threshold:
        """Scans the intervals between the roots, and if `isolated`, the roots too."""
        roots = [
            r
            for r in real_roots([Poly.atom(self.constant), *polys], self.constant, self.parameters)
            if r.near >= lowest
        ]
        ends: list[Root | None] = [*([None] if lowest < 0 else []), *roots, None]
        for low, high in zip(ends, ends[1:], strict=False):
            is_inside = low is not None and low.near > lowest
            if isolated and low is not None and is_inside and self._works(self._at_root(system, low)):
                return low
            margins = [
                root.near + side * (not root.is_rational) * GAP**5 if root else None
                for root, side in ((low, 1), (high, -1))
            ]
            if self._works(self._at(system, between(*margins))):
                return low or -inf
        return inf

    def _at_root(self, system: System, root: Root) -> System:
        if root.is_rational:
            return self._at(system, root.near)
        offset, width = Poly.atom(self.constant) - Poly.constant(root.near.limit_denominator(10**30)), GAP**2
        rows = [known(Literal(root.minimal, "="))]
        rows += [known(Literal(Poly.constant(width) + side, ">")) for side in (offset, -offset)]
        return replace(system.adding(*rows), values=self.parameters)

    def is_monotone(self) -> bool:
        """Whether raising the constant can only remove models."""
        rest = self.system.holding(row for row in self.system.rows if self.constant not in row.exponents)
        for row in rows_in(self.system.items):
            parts = coefficients(row.poly, self.constant)
            slope = sum(
                ((part * power(self.constant, e - 1)).scaled(e) for e, part in parts.items() if e), ZERO
            )
            while slope.denominators:  # a row counts only where these are not 0, so squares keep its sign
                slope *= power(min(slope.denominators), 2)
            if slope and (row.is_equation or self.system.signs.direction(slope)[0] >= 0):
                rising = replace(rest.adding(known(Literal(slope, ">"))), values=self.parameters)
                if row.is_equation or self.adviser.decide(rising, effort=2).status != "unsat":
                    return False
        return True

    def least(self, lowest: float, known_to_work: Threshold) -> Threshold:
        """`lowest` is 0 for a constant that is declared non-negative, else minus infinity."""
        monotone = self.is_monotone()
        if not monotone or len(self.system.atoms) - len(self.system.values) < MAX_SCANNED_ATOMS:
            try:
                polys = whole_projection(self.system, self.adviser.budget)
                self.is_scanned = True
                return self._least_cell(self.system, polys, lowest, isolated=not monotone)
            except TooLarge:
                self.is_scanned = False
                if not monotone:
                    raise Undetermined(
                        "could not show that a larger constant makes the statement weaker"
                    ) from None
        try:
            return self._descend(lowest, known_to_work)
        except TooLarge:
            raise Undetermined("the inequalities that bound the constant are too large to solve") from None

    def always_fails(self) -> bool:
        """Given that `least` found no constant: whether those beyond `huge` fail too."""
        return self.is_scanned or scales_up(self._at(self.system, self.huge), self.constant, self.adviser)

    def _descend(self, lowest: float, best: Threshold) -> Threshold:
        """Each core of a contradiction has its own threshold. Go down from one to the next."""
        for _ in range(MAX_DESCENTS):
            if (best.near if isinstance(best, Root) else best) == lowest:
                return best
            trial = just_below(best) if isinstance(best, Root) else self.huge
            if not self._works(self._at(self.system, trial)):
                return best
            # A core found at a moderate value is nearer to the end, and z3 is quicker with short numbers.
            moderate = [Fraction(v) for v in (1, 4, 64, 4096) if v < trial]
            trial = next((v for v in moderate if self._works(self._at(self.system, v))), trial)
            answer = self.adviser.minimal(self._at(self.system, trial))
            core = self._at(self.system, trial).holding(answer.core)
            side = known(Literal(Poly.atom(self.constant).scaled(1 if trial > 0 else -1), ">"))
            polys = likely_projection(core.adding(side), self.adviser.budget)
            found = self._least_cell(core, polys, lowest, isolated=False)
            if (found.near if isinstance(found, Root) else found) > trial:
                break
            best = found
            if best == -inf and not self._works(self._at(self.system, -self.huge)):
                break
        raise Undetermined("the search for the least constant did not settle")
