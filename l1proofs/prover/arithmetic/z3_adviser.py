"""z3 as an adviser: whether a system has a model, and which of its parts a contradiction needs."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd
from typing import Any

import z3

from l1proofs.prover.arithmetic.algebra import at_values, scalings
from l1proofs.prover.arithmetic.rows import Row
from l1proofs.prover.arithmetic.systems import Item, System, rows_in
from l1proofs.prover.budget import Budget
from l1proofs.prover.interrupts import on_ctrl_c
from l1proofs.trusted.normal_form.polynomial import Atom, Poly

# Neither of z3's two procedures dominates, so they take turns with growing limits on their work.
SCHEDULE = (("nlsat", 30_000), ("smt", 60_000), ("nlsat", 600_000), ("smt", 600_000))
MAX_SECONDS = 1e6
"""z3 counts milliseconds in 32 bits."""


@dataclass(frozen=True)
class Answer:
    status: str
    """sat, unsat or unknown."""
    core: Sequence[Item] = ()


def _number(value: Fraction) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return size if value >= 0 else f"(- {size})"


class Query:
    """A system as z3 reads it. If `compact`, only satisfiability is kept, and not the models."""

    def __init__(self, system: System, context: z3.Context, compact: bool) -> None:
        self.values = system.values
        rows = list(rows_in(system.items))
        atoms = [atom for atom in system.atoms if atom not in self.values]
        self.ones: Iterable[Atom] = ()
        self.steps = dict.fromkeys(atoms, 0 if compact else 1)
        if compact:
            for row in rows:
                self.steps.update(
                    (a, gcd(self.steps[a], *e)) for a, e in row.exponents.items() if a in self.steps
                )
            products = Counter(a for row in rows for m in row.poly.terms if len(m) > 1 for a, _ in m)
            positive = sorted(filter(system.signs.is_positive, atoms), key=lambda a: -products[a])
            self.ones = scalings((self._poly(row) for row in rows), positive)
        self.names = {atom: f"x{i}" for i, atom in enumerate(atoms) if atom not in self.ones}
        signs = ["true"]
        for atom, name in self.names.items():
            sign, even = system.signs.rows.get(atom), self.steps[atom] % 2 == 0
            if sign is not None or even:
                side = ">" if even or sign.poly.leading > 0 else "<"  # type: ignore[union-attr]
                signs.append(f"({side}{'' if atom in system.signs.strict else '='} {name} 0.0)")
        text = "".join(f"(declare-const {name} Real)" for name in self.names.values())
        text += "".join(
            f"(assert {part})" for part in [f"(and {' '.join(signs)})", *map(self._item, system.items)]
        )
        self.background, *formulas = z3.parse_smt2_string(text, ctx=context)
        self.formulas = dict(zip(system.items, formulas, strict=True))

    def _poly(self, row: Row) -> Poly:
        # Where the row divides by a fixed 0 it is undefined, and other rows rule that case out.
        undefined = any(self.values.get(atom) == 0 and min(e) < 0 for atom, e in row.exponents.items())
        return Poly.constant(int(row.is_strict)) if undefined else at_values(row.poly, self.values)

    def _item(self, item: Item) -> str:
        if isinstance(item, Row):
            return self._row(item)
        return f"(or false {' '.join('(and true ' + ' '.join(map(self._item, b)) + ')' for b in item.open.values())})"

    def _row(self, row: Row) -> str:
        lowest = {a: min(e) // self.steps[a] for a, e in row.exponents.items() if a in self.names}
        clearing = {atom: -e + e % 2 for atom, e in lowest.items() if e < 0}
        terms = []
        for monomial, coefficient in self._poly(row).terms.items():
            exponents = dict(clearing)
            for atom, exponent in monomial:
                if atom in self.names:
                    exponents[atom] = exponents.get(atom, 0) + exponent // self.steps[atom]
            factors = " ".join(self.names[atom] for atom, e in exponents.items() for _ in range(e))
            terms.append(f"(* {_number(coefficient)} {factors})" if factors else _number(coefficient))
        relation = f"({row.relation} (+ 0.0 {' '.join(terms)}) 0.0)"
        undefined = " ".join(f"(= {self.names[atom]} 0.0)" for atom in clearing)
        return f"(or {undefined} {relation})" if clearing else relation


class Z3Adviser:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._marks: list[Any] = []

    @cached_property
    def context(self) -> z3.Context:
        """z3's choices depend on all that a context has seen, so searches do not share one."""
        return z3.Context()

    def decide(self, system: System, effort: int = len(SCHEDULE)) -> Answer:
        return self._check(Query(system, self.context, compact=True), system.items, effort)

    def minimal(self, system: System, effort: int = len(SCHEDULE)) -> Answer:
        """If there is no model: a core from which no part could quickly be dropped."""
        query = Query(system, self.context, compact=True)
        answer = self._check(query, system.items, effort)
        core = list(answer.core)
        for item in sorted(core, key=lambda item: -sum(len(row.poly.terms) for row in rows_in([item]))):
            if item in core and len(core) > 1:
                smaller = self._check(query, [other for other in core if other is not item], 1)
                core = list(smaller.core) if smaller.status == "unsat" else core
        return Answer(answer.status, core)

    def _check(self, query: Query, items: Sequence[Item], effort: int) -> Answer:
        while len(self._marks) < len(items):
            self._marks.append(z3.Bool(f"m{len(self._marks)}", self.context))
        for procedure, limit in SCHEDULE[:effort]:
            solver = self.solver(procedure, limit)
            self.add(solver, [query.background])
            for item, mark in zip(items, self._marks, strict=False):
                z3.Z3_solver_assert_and_track(
                    self.context.ref(), solver.solver, query.formulas[item].as_ast(), mark.as_ast()
                )
            status = str(self.run(solver))
            if status == "unsat":
                needed = {mark.get_id() for mark in solver.unsat_core()}
                return Answer(
                    status, [i for i, m in zip(items, self._marks, strict=False) if m.get_id() in needed]
                )
            if status == "sat":
                return Answer(status)
        return Answer("unknown")

    def add(self, solver: z3.Solver, formulas: Iterable[Any]) -> None:
        for formula in formulas:  # `Solver.add` spends longer on its checks than z3 does on most queries
            z3.Z3_solver_assert(self.context.ref(), solver.solver, formula.as_ast())

    def solver(self, procedure: str, limit: int) -> z3.Solver:
        if procedure == "smt":
            solver = z3.SimpleSolver(ctx=self.context)
        else:
            solver = z3.Then("simplify", "tseitin-cnf", "nlsat", ctx=self.context).solver()
        solver.set(rlimit=limit, unsat_core=True)
        return solver

    def run(self, solver: z3.Solver, longest: float = MAX_SECONDS) -> z3.CheckSatResult:
        """Stops when the budget does, and at Ctrl-C. After `longest` CPU seconds the answer is unknown."""
        deadline = time.thread_time() + longest
        while time.thread_time() < deadline:
            seconds, start = min(self.budget.remaining(), longest), time.monotonic()
            solver.set(timeout=int(1000 * seconds) + 1, ctrl_c=False)  # z3's own handler swallows the signal
            with on_ctrl_c(self.context.interrupt):
                status = solver.check()
            # z3's timer follows the wall clock. If others had the processor, the budget is not spent yet.
            if status != z3.unknown or time.monotonic() - start < seconds:
                return status
        return z3.unknown
