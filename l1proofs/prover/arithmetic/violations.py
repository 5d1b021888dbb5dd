"""z3's part in steering: a counter-model of some formulas, and the other formulas that rule it out."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import z3

from l1proofs.prover.arithmetic.algebra import scalings, without
from l1proofs.prover.arithmetic.z3_adviser import Z3Adviser
from l1proofs.trusted.normal_form.formula import All, Formula, Literal, literals
from l1proofs.trusted.normal_form.polynomial import Atom, Monomial
from l1proofs.trusted.terms.term import NONNEGATIVE, POSITIVE, REAL

Point = dict[Atom, Fraction]
TOLERANCE = 1e-9
"""A model's irrational values are rounded, so a formula that fails by less is not held against it."""
MODEL_SCHEDULE = (("nlsat", 30_000), ("smt", 40_000), ("nlsat", 200_000))
EXTENSION_LIMIT, SHRINKING_LIMIT, MAX_BROKEN = 100_000, 15_000, 3
QUERY_SECONDS = 0.6
"""Arithmetic on algebraic numbers escapes z3's count of its work, so one query could take the whole budget."""


def atoms_of(formulas: Iterable[Formula]) -> list[Atom]:
    return sorted({atom for formula in formulas for each in literals(formula) for atom in each.poly.atoms})


def _number(value: Fraction) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return size if value >= 0 else f"(- {size})"


class Models:
    def __init__(self, signs: Mapping[Atom, str], adviser: Z3Adviser) -> None:
        self.signs, self.adviser = signs, adviser

    def text(self, formula: Formula, point: Point) -> str:
        """For z3, with the point's values put in."""
        if isinstance(formula, Literal):
            return self._literal(formula, point)
        unit, absorbing, name = (
            ("true", "false", "and") if isinstance(formula, All) else ("false", "true", "or")
        )
        parts = [text for part in formula.parts if (text := self.text(part, point)) != unit]
        return absorbing if absorbing in parts else f"({name} {' '.join(parts)})" if parts else unit

    def _literal(self, literal: Literal, point: Point) -> str:
        lowest: dict[Atom, int] = {}
        sums: dict[tuple[tuple[Atom, int], ...], tuple[Fraction, Fraction]] = {}
        for monomial, coefficient in literal.poly.terms.items():
            for atom, exponent in monomial:
                if atom not in point:
                    lowest[atom] = min(exponent, lowest.get(atom, 0))
                elif exponent < 0 and not point[atom]:
                    return "false"
                else:
                    coefficient *= point[atom] ** exponent
            free = tuple(power for power in monomial if power[0] not in point)
            value, size = sums.get(free, (0, 0))  # type: ignore[assignment]
            sums[free] = value + coefficient, size + abs(coefficient)
        terms = {free: value for free, (value, size) in sums.items() if abs(value) > TOLERANCE * size}
        if not any(terms):
            value = terms.get((), Fraction(0))
            return str({">": value > 0, ">=": value >= 0, "=": value == 0}[literal.relation]).lower()
        clearing = {a: -e + (self.signs[a] != POSITIVE) * (e % 2) for a, e in lowest.items() if e < 0}
        addends = []
        for free, value in terms.items():
            exponents = clearing | {a: e + clearing.get(a, 0) for a, e in free}
            addends.append(f"(* 1.0 {_number(value)} {' '.join(f'x{a} ' * e for a, e in exponents.items())})")
        defined = "".join(f"(not (= x{atom} 0.0))" for atom in clearing if self.signs[atom] != POSITIVE)
        if point and literal.relation != "=" and len(terms) == 2:
            defined += self._without_squares(terms)
        return f"(and true {defined} ({literal.relation} (+ 0.0 {' '.join(addends)}) 0.0))"

    def _without_squares(self, terms: Mapping[Monomial, Fraction]) -> str:
        """From y² ≤ 4x² to about y ≤ 2x, which z3's linear reasoning would not find."""
        (large, up), (small, down) = sorted(terms.items(), key=lambda term: -term[1])
        if not -1e50 < down / up < -1e-50 or any(
            e != 2 or self.signs[a] == REAL for a, e in (*large, *small)
        ):
            return ""
        ratio = Fraction(f"{math.sqrt(-up / down) * (1 + 1e-4):.6g}")
        above, below = (" ".join(f"x{atom}" for atom, _ in side) for side in (large, small))
        return f"(>= (* 1.0 {_number(ratio)} {above}) (* 1.0 1.0 {below}))"

    def _parsed(self, texts: Iterable[str], atoms: Collection[Atom], strictly: bool = False) -> list[Any]:
        """The signs of the atoms, then the texts."""
        relations = {POSITIVE: ">", NONNEGATIVE: ">" if strictly else ">="}
        signs = "".join(f"({relations[self.signs[a]]} x{a} 0.0)" for a in atoms if self.signs[a] in relations)
        script = "".join(f"(declare-const x{atom} Real)" for atom in atoms)
        script += "".join(f"(assert {text})" for text in (f"(and true {signs})", *texts))
        return list(z3.parse_smt2_string(script, ctx=self.adviser.context))

    def _values(self, model: Any, atoms: Iterable[Atom]) -> Point:
        found = {a: model.eval(z3.Real(f"x{a}", self.adviser.context), model_completion=True) for a in atoms}
        return {a: (v if z3.is_rational_value(v) else v.approx(14)).as_fraction() for a, v in found.items()}

    def model(self, formulas: Sequence[Formula], fixed: Point, quickly: bool = False) -> tuple[str, Point]:
        """sat with a model, unsat or unknown. A model in which no norm is zero says more, so that is tried first."""
        atoms = [atom for atom in atoms_of(formulas) if atom not in fixed]
        polys = [each.poly for formula in formulas for each in literals(formula)]
        status = "unknown"
        for strictly in (False,) if quickly else (True, False):
            signs = (POSITIVE, NONNEGATIVE) if strictly else (POSITIVE,)
            positive = [atom for atom in atoms if self.signs[atom] in signs]
            positive.sort(key=lambda a: -sum(len(m) > 1 and a in dict(m) for p in polys for m in p.terms))
            point = fixed | dict.fromkeys(scalings((without(p, fixed) for p in polys), positive), Fraction(1))
            free = [atom for atom in atoms if atom not in point]
            parsed = self._parsed((self.text(formula, point) for formula in formulas), free, strictly)
            for procedure, limit in MODEL_SCHEDULE[: 2 if strictly or quickly else None]:
                solver = self.adviser.solver(procedure, limit)
                self.adviser.add(solver, parsed)
                if (status := str(self.adviser.run(solver, QUERY_SECONDS))) == "sat":
                    return status, point | self._values(solver.model(), free)
                if status == "unsat":
                    break
        return status, {}

    def conflict(self, point: Point, formulas: Sequence[Formula]) -> tuple[str, list[Formula]]:
        """unsat with some formulas that no values of their other atoms can meet at the point; sat; or unknown."""
        texts = {formula: text for formula in formulas if (text := self.text(formula, point)) != "true"}
        if broken := [formula for formula, text in texts.items() if text == "false"]:
            return "unsat", broken[:MAX_BROKEN]
        signs, *parsed = self._parsed(texts.values(), [a for a in atoms_of(texts) if a not in point])
        context = self.adviser.context
        marks = {z3.Bool(f"m{index}", context): formula for index, formula in enumerate(texts)}
        tracked = dict(zip(marks, parsed, strict=True))

        def check(among: Iterable[Any], limit: int) -> tuple[str, list[Any]]:
            solver = self.adviser.solver("smt", limit)
            solver.set("arith.nl.nra", False)
            self.adviser.add(solver, [signs])
            for mark in among:
                z3.Z3_solver_assert_and_track(
                    context.ref(), solver.solver, tracked[mark].as_ast(), mark.as_ast()
                )
            status = str(self.adviser.run(solver, QUERY_SECONDS))
            needed = {mark.get_id() for mark in solver.unsat_core()} if status == "unsat" else set()
            return status, [mark for mark in among if mark.get_id() in needed]

        status, core = check(marks, EXTENSION_LIMIT)
        for mark in reversed(core):
            if len(rest := [other for other in core if other is not mark]) < len(core):
                core = check(rest, SHRINKING_LIMIT)[1] or core
        return status, [marks[mark] for mark in core]
