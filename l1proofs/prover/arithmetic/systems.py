"""A set of formulas on its way to a contradiction, and the simplifications that lose nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from l1proofs.prover.arithmetic.algebra import coefficients, power
from l1proofs.prover.arithmetic.rows import Row, known, square, squeeze
from l1proofs.prover.arithmetic.signs import AtomSigns, reduced
from l1proofs.prover.arithmetic.trees import Cases, Contradiction, Proof
from l1proofs.prover.budget import Budget
from l1proofs.trusted.normal_form.formula import Formula, Literal, Some, conjuncts
from l1proofs.trusted.normal_form.polynomial import Atom, Poly


@dataclass(frozen=True, eq=False)
class Clause:
    """A disjunction. Each part is still open, with the rows that it would add, or is refuted already."""

    formula: Some
    open: dict[int, tuple[Item, ...]]
    closed: dict[int, Proof] = field(default_factory=dict)

    @cached_property
    def rows(self) -> list[Row]:
        return [row for items in self.open.values() for row in rows_in(items)]

    def is_needless(self, index: int, proof: Proof) -> bool:
        return proof.uses.isdisjoint(conjuncts(self.formula.parts[index]))

    def proof(self, branches: dict[int, Proof]) -> Proof:
        for index, branch in branches.items():
            if self.is_needless(index, branch):
                return branch
        proofs = self.closed | branches
        return Cases(self.formula, [proofs[index] for index in range(len(self.formula.parts))])


Item = Row | Clause


def items_of(formulas: Iterable[Formula]) -> tuple[Item, ...]:
    parts = dict.fromkeys(part for formula in formulas for part in conjuncts(formula))
    return tuple(
        known(part)
        if isinstance(part, Literal)
        else Clause(part, {index: items_of([case]) for index, case in enumerate(part.parts)})  # type: ignore[arg-type]
        for part in parts
    )


def rows_in(items: Iterable[Item]) -> Iterator[Row]:
    for item in items:
        yield from [item] if isinstance(item, Row) else item.rows


class Refuted(Exception):
    def __init__(self, proof: Proof) -> None:
        self.proof = proof


def _rewritten(items: Iterable[Item], rewrite: Callable[[Row], Row | None]) -> tuple[Item, ...]:
    """Drops what becomes true, and raises Refuted if something becomes false."""
    result: list[Item] = []
    for item in items:
        if isinstance(item, Row):
            row = rewrite(item)
            if row is not None and not row.exponents and row.literal.is_false:
                raise Refuted(Contradiction(row))
            if row is not None and row.exponents:
                result.append(row)
            continue
        branches, closed = {}, dict(item.closed)
        for index, branch in item.open.items():
            try:
                branches[index] = _rewritten(branch, rewrite)
            except Refuted as refuted:
                closed[index] = refuted.proof
        clause = item if branches == item.open else Clause(item.formula, branches, closed)
        if not branches:
            raise Refuted(clause.proof({}))
        if all(branches.values()):
            result.append(clause)
    return tuple(result)


@dataclass(frozen=True, eq=False)
class System:
    items: tuple[Item, ...]
    signs: AtomSigns
    values: Mapping[Atom, Fraction] = field(default_factory=dict)
    """Atoms that are never eliminated, and the numbers that z3 is to put for them."""

    @cached_property
    def rows(self) -> list[Row]:
        return [item for item in self.items if isinstance(item, Row)]

    @cached_property
    def clauses(self) -> list[Clause]:
        return [item for item in self.items if isinstance(item, Clause)]

    @cached_property
    def atoms(self) -> list[Atom]:
        return sorted({atom for row in rows_in(self.items) for atom in row.exponents})

    def holding(self, items: Iterable[Item]) -> System:
        return replace(self, items=tuple(items))

    def adding(self, *items: Item) -> System:
        return self.holding([*self.items, *items])

    def sign_of_power(self, atom: Atom, exponent: int) -> list[Row]:
        if atom in self.signs.rows:
            return [self.signs.rows[atom] ** exponent]
        return [] if exponent % 2 else [square(power(atom, exponent // 2))]

    def solved(self, equation: Row, atom: Atom, leading: Row) -> System:
        """With the equation used to lower the atom's degree everywhere. `leading` is ± its top coefficient."""
        order = max(equation.exponents[atom])
        others = [item for item in self.items if item is not equation]
        if coefficients(equation.poly, atom)[order] != leading.poly:
            equation = equation.scaled(Fraction(-1))
        items = _rewritten(others, lambda row: reduced(row, equation, atom, leading))
        if any(atom in row.exponents for row in rows_in(items)) or len(equation.exponents[atom]) > 1:
            return self.holding([*items, equation])
        signs = [reduced(row, equation, atom, leading) for row in self.sign_of_power(atom, order)]
        return self.holding([*items, *signs])


def simplified(system: System, units: list[Clause], budget: Budget | None = None) -> System:
    """Raises Refuted on a contradiction. Clauses with one open part are entered, and added to `units`."""
    while True:
        if budget is not None:
            budget.remaining()
        system = _tidied(system)
        entered = [clause for clause in system.clauses if len(clause.open) == 1]
        if entered:
            units.extend(entered)
            inside = [item for clause in entered for branch in clause.open.values() for item in branch]
            system = system.holding([*(item for item in system.items if item not in entered), *inside])
        elif pivot := _best_pivot(system):
            equation, atom = pivot
            leading = coefficients(equation.poly, atom)[max(equation.exponents[atom])]
            system = system.solved(equation, atom, system.signs.magnitude(leading))
        else:
            return system


def _tidied(system: System) -> System:
    signs, rows = system.signs, _rewritten(system.rows, system.signs.tidy)
    while learnt := {atom: sign for row in rows_in(rows) for atom, sign in signs.learnt(row).items()}:
        signs = AtomSigns({**signs.rows, **learnt})
        rows = _rewritten(rows, signs.tidy)

    table: dict[Poly, Row] = {}
    for row in rows_in(rows):
        if len(row.poly.terms) == len(row.exponents) == 1 and not row.is_equation:
            sign = signs.rows.get(next(iter(row.exponents)))
            if sign is not None and sign.poly == row.opposite:
                row = squeeze(sign, row).normalised()
        other = _compared(row, table)
        if other is not None and not other.exponents:
            raise Refuted(Contradiction(other))
        if other is not None and not row.is_equation and row.opposite in table:
            other = squeeze(row, table[row.opposite]).normalised()
        if other is not None:
            table.pop(other.opposite, None)
            table[other.poly] = other

    def rewrite(row: Row) -> Row | None:
        tidy = signs.tidy(row)
        return _compared(tidy, table) if tidy is not None and tidy.exponents else tidy

    return System((*table.values(), *_rewritten(system.clauses, rewrite)), signs, system.values)


def _compared(row: Row, table: dict[Poly, Row]) -> Row | None:
    """None if the table implies the row, and a false row if it contradicts it."""
    same, opposite = table.get(row.poly), table.get(row.opposite)
    if opposite is not None:
        if row.is_strict or opposite.is_strict:
            return row + opposite
        if opposite.is_equation:
            return None
    if same is not None:
        if {same.relation, row.relation} == {">", "="}:
            strict, equation = (row, same) if row.is_strict else (same, row)
            return strict + equation.scaled(Fraction(-1))
        if row.relation in (">=", same.relation):
            return None
    return row


def _best_pivot(system: System) -> tuple[Row, Atom] | None:
    """An equation and an atom to solve it for, which make the other rows grow least."""
    equations = [row for row in system.rows if row.is_equation and not row.divides]
    if not equations:
        return None
    rows = list(rows_in(system.items))
    weight: Counter[Atom] = Counter()
    for row in rows:
        for atom, exponents in row.exponents.items():
            weight[atom] += max(exponents) ** 2
    dividing = {atom for row in rows if row.divides for atom in row.exponents}

    options = []
    for equation in equations:
        size = len(equation.poly.terms)
        # A root comes after the atoms of its argument, so rewriting the last atom terminates.
        outermost = max(equation.exponents)
        for atom, exponents in equation.exponents.items():
            order = max(exponents)
            if atom in system.values or (
                atom in dividing and not (size == 1 and _can_lower(rows, equation, atom))
            ):
                continue
            is_alone = weight[atom] == order**2 and len(exponents) == 1
            if order > 1 and not (is_alone or (atom == outermost and _can_lower(rows, equation, atom))):
                continue
            leading = [m for m in equation.poly.terms if (atom, order) in m]
            if len(leading) == 1 and all(a == atom or a in system.signs.strict for a, _ in leading[0]):
                loses_sign = size > 2 and atom in system.signs.strict and not is_alone
                growth = (weight[atom] - order**2) * (size - 1) + (len(leading[0]) > 1) * (size - 1) ** 2
                options.append(((order > 1 and not is_alone, loses_sign, growth), (equation, atom)))
    return min(options, key=lambda option: option[0])[1] if options else None


def _can_lower(rows: list[Row], equation: Row, atom: Atom) -> bool:
    order = max(equation.exponents[atom])
    return any(
        row is not equation and max(row.exponents.get(atom, [0])) >= order and not row.divides for row in rows
    )
