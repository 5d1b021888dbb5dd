"""Simple values of the atoms that meet some formulas."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import Any

import sympy as sp
import z3

from l1proofs.prover.arithmetic.signs import AtomSigns
from l1proofs.prover.arithmetic.systems import Refuted, System, items_of, simplified
from l1proofs.prover.arithmetic.z3_adviser import SCHEDULE, Query, Z3Adviser
from l1proofs.prover.budget import Budget
from l1proofs.trusted.normal_form.formula import Formula
from l1proofs.trusted.normal_form.polynomial import Atom

SIMPLE_VALUES = (Fraction(1), Fraction(0), Fraction(2), Fraction(-1))
GENERIC_SCALES = [Fraction(7), Fraction(1, 5), Fraction(2), Fraction(1, 2), Fraction(1, 50), Fraction(50)]


class Z3Model:
    """A model that is improved one atom at a time."""

    def __init__(self, adviser: Z3Adviser, system: System, compact: bool = False) -> None:
        self.adviser, self.system, self.query = adviser, system, Query(system, adviser.context, compact)
        self.constraints = [self.query.background, *self.query.formulas.values()]
        self.variables = {atom: z3.Real(name, adviser.context) for atom, name in self.query.names.items()}
        self.model: Any = None

    def start(self) -> bool:
        """Finds a first model, if need be from the compact query, which z3 decides more often."""
        compact = Z3Model(self.adviser, self.system, compact=True)
        ones = [self.variables[atom] == 1 for atom in compact.query.ones]
        if self.holds_with(ones, 2) or self.holds_with([], len(SCHEDULE)):
            return True
        if not compact.holds_with([], len(SCHEDULE)):
            return False
        powers = [
            z3.Product([self.variables[atom]] * compact.query.steps[atom]) == compact.value(atom)
            for atom in compact.variables
        ]
        return self.holds_with([*ones, *powers], len(SCHEDULE))

    def holds_with(self, constraints: Sequence[Any], effort: int = 1) -> bool:
        """If so, they are kept."""
        for procedure, limit in SCHEDULE[:effort]:
            solver = self.adviser.solver(procedure, limit)
            self.adviser.add(solver, [*self.constraints, *constraints])
            status = self.adviser.run(solver)
            if status == z3.sat:
                self.model = solver.model()
                self.constraints += constraints
            if status != z3.unknown:
                return status == z3.sat
        return False

    def value(self, atom: Atom) -> Any:
        return self.model.eval(self.variables[atom], model_completion=True)

    def fix(self, atom: Atom, is_whole: bool) -> None:
        if not any(self.holds_with([self.variables[atom] == z3.RealVal(str(number), self.adviser.context)])
                   for number in _simple_numbers(self.value(atom), is_whole)):  # fmt: skip
            self.constraints.append(self.variables[atom] == self.value(atom))


def _simple_numbers(value: Any, is_whole: bool) -> Iterator[Fraction]:
    near = (value if z3.is_rational_value(value) else value.approx(30)).as_fraction()
    found = [*SIMPLE_VALUES, Fraction(floor(near)), Fraction(ceil(near))]
    if not is_whole:
        found += [
            Fraction(rounded(near * scale), scale) for scale in (2, 10, 1000) for rounded in (floor, ceil)
        ]
        found += [near.limit_denominator(10**6), near]
    yield from dict.fromkeys(found)


def _as_sympy(value: Any) -> sp.Expr:
    if z3.is_rational_value(value):
        return sp.Rational(value.as_fraction())
    poly = sp.Poly([sp.Rational(c.as_fraction()) for c in reversed(value.poly())], sp.Dummy())
    return poly.real_roots()[value.index() - 1]


def simple_model(
    formulas: Iterable[Formula], wanted: Sequence[Atom], whole: Collection[Atom], budget: Budget
) -> dict[Atom, sp.Expr] | None:
    """Values of the wanted atoms in a model of the formulas, as simple as a greedy choice makes them."""
    adviser, system = Z3Adviser(budget), System(items_of(formulas), AtomSigns({}))
    full = Z3Model(adviser, system)
    fixed, wanted = [], sorted(wanted, key=lambda atom: atom not in whole)
    if len(system.atoms) > 2 * len(wanted) + 4:
        # With the equations solved z3 is much quicker, and the other atoms then follow.
        try:
            small = Z3Model(adviser, simplified(system, []))
        except Refuted:
            return None
        if not small.start():
            return None
        for atom in filter(small.variables.__contains__, wanted):
            small.fix(atom, atom in whole)
        fixed = [full.variables[atom] == small.value(atom) for atom in small.variables]
    if not (full.holds_with(fixed, len(SCHEDULE)) or (fixed and full.holds_with([], len(SCHEDULE)))):
        return None
    present = [atom for atom in wanted if atom in full.variables]
    for atom in present:
        full.fix(atom, atom in whole)
    return {atom: _as_sympy(full.value(atom)) for atom in present}


def generic_values(
    formulas: Iterable[Formula], atoms: Sequence[Atom], index: int, adviser: Z3Adviser
) -> dict[Atom, Fraction] | None:
    """Rational values of some atoms in a model, unlikely to be special. Each index gives others."""
    model = Z3Model(adviser, System(items_of(formulas), AtomSigns({})))
    if not model.holds_with([], len(SCHEDULE)):
        return None
    values = dict.fromkeys(atoms, Fraction(13, 7))
    for position, atom in enumerate(filter(model.variables.__contains__, atoms)):
        scales = GENERIC_SCALES[index:] + GENERIC_SCALES[:index]
        options = [sign * scale * Fraction(11 + 6 * position, 13) for sign in (1, -1) for scale in scales]
        if z3.is_rational_value(current := model.value(atom)):
            options += [current.as_fraction() * Fraction(k, 101) for k in (108 + index, 94 - index, 101)]
        fitting = (
            v
            for v in options
            if model.holds_with([model.variables[atom] == z3.RealVal(str(v), adviser.context)])
        )
        if (value := next(fitting, None)) is None:
            return None
        values[atom] = value
    return values
