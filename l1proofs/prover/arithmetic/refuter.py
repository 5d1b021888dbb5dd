"""The search for a refutation: simplify, prune, split into cases, eliminate atoms, and combine what is left."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from l1proofs.prover.arithmetic.algebra import scalings
from l1proofs.prover.arithmetic.combinations import combination
from l1proofs.prover.arithmetic.elimination import (
    Elimination,
    NeedsSplit,
    evidently_false,
    unsigned_factor,
    without_known_factors,
)
from l1proofs.prover.arithmetic.radicals import Radicals
from l1proofs.prover.arithmetic.rows import UNIT, assumption, known
from l1proofs.prover.arithmetic.signs import AtomSigns
from l1proofs.prover.arithmetic.systems import Clause, Item, Refuted, System, items_of, rows_in, simplified
from l1proofs.prover.arithmetic.trees import Contradiction, Proof, Split
from l1proofs.prover.arithmetic.z3_adviser import SCHEDULE, Z3Adviser
from l1proofs.prover.budget import Budget
from l1proofs.trusted.normal_form.formula import Formula, compare
from l1proofs.trusted.normal_form.polynomial import Atom, Poly

MAX_STEPS = 1500
MAX_DEPTH = 70
MAX_ROWS = 60
SMALL = 6
BRIEFLY = 2
MAX_UNSCALED = 5


class Refuter:
    def __init__(self, budget: Budget) -> None:
        self.budget, self.adviser = budget, Z3Adviser(budget)
        self.status = "unknown"
        """What z3 said of the last set of formulas."""
        self._steps = self._depth = 0
        self._is_hard = False
        self._roots: Mapping[Atom, Atom] = {}

    def refute(self, formulas: Iterable[Formula]) -> Proof | None:
        self._steps, self.status = 0, "unknown"
        return self._solve(System(items_of(formulas), AtomSigns({})), prune=True)

    def refute_hard(self, formulas: Iterable[Formula], roots: Mapping[Atom, Atom]) -> Proof | None:
        """For what z3 cannot decide whole. `roots` has the atom that is the square root of some others."""
        self._is_hard, self._roots = True, roots
        try:
            return self.refute(formulas)
        finally:
            self._is_hard = False

    def _solve(self, system: System, prune: bool) -> Proof | None:
        self._steps += 1
        if self._steps > MAX_STEPS or self._depth > MAX_DEPTH:
            return None
        units: list[Clause] = []
        proof: Proof | None
        self._depth += 1
        try:
            proof = self._open(simplified(system, units, self.budget), prune)
        except Refuted as refuted:
            proof = refuted.proof
        finally:
            self._depth -= 1
        for clause in reversed(units):
            proof = proof and clause.proof(dict.fromkeys(clause.open, proof))
        return proof

    def _open(self, system: System, prune: bool) -> Proof | None:
        if prune:
            answer = self.adviser.minimal(system, BRIEFLY if self._is_hard else len(SCHEDULE))
            if self._depth == 1:
                self.status = answer.status
            if answer.status == "sat":
                return None
            if answer.status == "unsat":
                system = system.holding(_with_signs_of_denominators(answer.core, system))
            elif self._depth == 1 and not self._is_hard:
                self._steps = MAX_STEPS * 9 // 10  # there may be nothing to find
        if system.clauses:
            return self._cases(system)
        if false := evidently_false(system):
            return Contradiction(false)
        if cancelled := without_known_factors(system):
            return self._solve(cancelled, prune=False)
        return next(filter(None, (move() for move in self._moves(system))), None)

    def _cases(self, system: System) -> Proof | None:
        clause = min(system.clauses, key=lambda clause: len(clause.open))
        rest = system.holding(item for item in system.items if item is not clause)
        branches: dict[int, Proof] = {}
        for index, items in clause.open.items():
            proof = self._solve(rest.adding(*items), prune=True)
            if proof is None:
                return None
            branches[index] = proof
            if clause.is_needless(index, proof):
                return proof
        return clause.proof(branches)

    def _split(self, system: System, poly: Poly) -> Proof | None:
        """z3 would prune the sign that was asked for, so the branches are not pruned."""
        proofs = []
        for side, relation in ((-poly, ">"), (poly, ">=")):
            proof = self._solve(system.adding(assumption(side, relation)), prune=False)
            if proof is None or compare(side, relation) not in proof.uses:
                return proof
            proofs.append(proof)
        return Split(poly, proofs[1], proofs[0])

    def _moves(self, system: System) -> Iterator[Callable[[], Proof | None]]:
        """The things to try, in order. Exact steps with constant coefficients need no alternative."""
        options = [Elimination(system, atom) for atom in system.atoms]
        if any(row.divides for row in system.rows):
            options = []
        costs = {option: cost for option in options if (cost := option.cost())}
        ranked = sorted(costs, key=costs.__getitem__)
        level = costs[ranked[0]][0] if ranked else 5
        radicals = Radicals(system, self.budget) if options and level > 1 else None
        if radicals and (simpler := radicals.without_square() or radicals.raised()):
            yield lambda: self._solve(simpler, prune=False)
        if self._is_hard and level > 1:
            yield from self._by_scaling(system)
        factor = unsigned_factor(system) if level > 2 else None
        is_large = level > 2 and len(system.rows) > SMALL
        if is_large:
            yield lambda: self._combine(system, squares=False)
        if factor is not None:
            yield lambda: self._split(system, factor)
        elif ranked:
            yield lambda: self._eliminate(ranked[0])
        if level == 0:
            return
        if not is_large:
            yield lambda: self._combine(system, squares=False)
        yield lambda: self._combine(system, squares=True)
        if level > 2 and len(ranked) > 1:
            yield lambda: self._eliminate(ranked[1])

    def _by_scaling(self, system: System) -> Iterator[Callable[[], Proof | None]]:
        """Further eliminations would raise the degree. If scaling leaves few atoms, squares may do instead."""
        squares = [atom for atom in system.atoms if atom in self._roots]
        if squares:
            root = Poly.atom(self._roots[squares[0]])
            equation = known(compare(root * root - Poly.atom(squares[0]), "="))  # type: ignore[arg-type]
            rooted = system.adding(assumption(root, ">=")).solved(equation, squares[0], UNIT)
            yield lambda: self._solve(rooted, prune=False)
            return
        weight = Counter[Atom]()
        for monomial in (monomial for row in system.rows for monomial in row.poly.terms):
            weight.update({atom: e * sum(e for _, e in monomial) ** 2 for atom, e in monomial})
        likely = system.signs.strict.union(self._roots.values())
        signed = sorted(
            system.signs.rows.keys() & weight, key=lambda atom: (atom not in likely, -weight[atom], atom)
        )
        scaled = list(scalings((row.poly for row in system.rows), signed))
        if len(system.atoms) - len(scaled) <= MAX_UNSCALED:
            if weak := [atom for atom in scaled if atom not in system.signs.strict]:
                yield lambda: self._split(system, system.signs.rows[weak[0]].opposite)
            else:
                yield lambda: self._combine(system, squares=True, scaled=scaled)

    def _eliminate(self, elimination: Elimination) -> Proof | None:
        """First with signs that may be zero, which often suffices and needs no cases."""
        system = elimination.system
        for strict in (False, True):
            try:
                result, exact = elimination.result(strict)
            except NeedsSplit as split:
                return self._split(system, split.poly)
            except Refuted as refuted:
                return refuted.proof
            if len(result.items) > MAX_ROWS:
                return None
            if exact or self.adviser.decide(result, effort=1).status != "sat":
                return self._solve(result, prune=len(result.items) > min(len(system.items), SMALL))
        return None

    def _combine(self, system: System, squares: bool, scaled: Sequence[Atom] = ()) -> Proof | None:
        self._steps += 60 if squares else 5
        false = combination(system, squares, self.budget, scaled) if self._steps <= MAX_STEPS else None
        return Contradiction(false) if false else None


def _with_signs_of_denominators(core: Sequence[Item], system: System) -> list[Item]:
    """z3 may not need to be told that a denominator is non-zero, but clearing it takes a sign."""
    denominators = {atom for row in rows_in(core) for atom in row.poly.denominators}
    signs = [
        clause
        for clause in system.clauses
        if clause not in core
        and all(len(row.poly.terms) == 1 and denominators >= row.exponents.keys() for row in clause.rows)
    ]
    return [*signs, *core]
