"""Choosing facts from the pool: while those chosen have a counter-model, add some that it breaks."""

from __future__ import annotations

import os, time
from collections.abc import Sequence
from contextlib import suppress

from l1proofs.prover.arithmetic.refuter import Refuter
from l1proofs.prover.arithmetic.violations import Models, Point, atoms_of
from l1proofs.prover.facts.scope import Scope
from l1proofs.prover.facts.sources import AxiomUse, Source
from l1proofs.prover.obligations import Obligation
from l1proofs.prover.records import Solution
from l1proofs.prover.steering.lemmas import General
from l1proofs.prover.steering.pool import candidates
from l1proofs.trusted.errors import StatementError, Unsupported
from l1proofs.trusted.normal_form.formula import Formula, compare, conjuncts, literals

from itertools import chain
from fractions import Fraction
from l1proofs.trusted.normal_form.polynomial import Atom, Poly
from l1proofs.prover.arithmetic.trees import Proof
from l1proofs.trusted.theories.sparsity import NonZeroCount
from l1proofs.trusted.terms.term import POSITIVE, REAL, Max, Abs
from l1proofs.trusted.theories.vectors import NORMS, Inner, Size
MAX_ROUNDS = 60
DEBUG=os.environ.get("D")


class Steering:
    def __init__(self, obligation: Obligation, refuter: Refuter) -> None:
        self.obligation, self.refuter, self.normaliser = obligation, refuter, obligation.normaliser
        self.models = Models(self.normaliser.atoms.signs, refuter.adviser)
        self.owners: dict[Formula, Source | General | None] = {}
        self.stated = self.chosen = [part for formula in obligation.counter_case for part in conjuncts(formula)]
        self.status = "unknown"
        self._fill()

    def _fill(self) -> None:
        obligation = self.obligation
        *_, ruled = obligation.tiers()
        with obligation.budget.normalising():
            for source in [*ruled, *dict.fromkeys(candidates(Scope(obligation.shown, self.normaliser)))]:
                for formula in obligation.formulas_of(source):
                    self.owners.setdefault(formula, source)
        self.owners |= dict.fromkeys(part for fact in self.normaliser.atoms.facts for part in conjuncts(fact))

    def select(self, fixed: Point) -> str:
        """Adds to `chosen` until it has no model, or the whole pool has one. `fixed` are values for some atoms."""
        conflicts: list[list[Formula]] = []
        for _ in range(MAX_ROUNDS):
            t=time.process_time()
            self.chosen = list(dict.fromkeys(chain(self.stated, *conflicts)))
            status, point = self.models.model(self.chosen, fixed)
            t1=time.process_time()
            if DEBUG: print("  model",status,len(self.chosen),f"{t1-t:.2f}")
            if status == "unknown" and len(conflicts) > 1:
                # The early conflicts ruled out crude models, and may have no part in the proof.
                conflicts = conflicts[(len(conflicts) + 1) // 2 :]
                continue
            if status != "sat":
                return status
            status, broken = self._ruling_out(point)
            if DEBUG: print("  ",len(self.owners),len(self.chosen),len(point),status,len(broken),f"{t1-t:.2f} {time.process_time()-t1:.2f}",[getattr(self.owners[f],'name','-') for f in broken[:19]])
            if not broken:
                return status
            conflicts.append(broken)
        return "unknown"

    def _is_parameter(self, atom: Atom) -> bool:
        return self.normaliser.atoms.definitions[atom][0] not in (*NORMS, Inner, Max, Abs)

    def _ruling_out(self, point: Point) -> tuple[str, list[Formula]]:
        """The point says nothing of most atoms. Any values will do, so where z3 cannot tell, some are picked."""
        atoms, pool = self.normaliser.atoms, list(self.owners)
        signed = [atom for atom in atoms_of(pool) if atoms.signs[atom] != REAL]
        picked = {a: Fraction(16 if a in atoms.at_least_one else 4 if atoms.definitions[a][0] is Size else 1) for a in signed}
        stated = set(atoms_of(self.stated))
        shown = {a: value for a, value in point.items() if a in stated or self._is_parameter(a)}
        parameters = {a: value for a, value in picked.items() if self._is_parameter(a)}
        for i,values in enumerate((shown, point, parameters | point, picked | point)):
            status, broken = self.models.conflict(values, pool)
            if DEBUG: print("      ",i,status)
            if status == "sat" or not set(broken) <= set(self.chosen):
                return status, broken
        return "unknown", []

    def solve(self) -> Solution | None:
        self.status = self.select({})
        if self.status == "sat":
            return None
        proof = self.refuted()
        if proof is None:
            return None
        sources = []
        for owner in dict.fromkeys(self.owners.get(f) for f in self.chosen if f in proof.uses):
            source = owner.proved() if isinstance(owner, General) else owner
            assert source or not owner, owner.name
            if source:
                self.obligation.formulas_of(source)
                sources.append(source)
        return Solution(sources, proof.tree(), self.normaliser)

    def with_signs(self, formulas: Sequence[Formula]) -> list[Formula]:
        signs = self.normaliser.atoms.signs
        signed = [atom for atom in atoms_of(formulas) if signs[atom] != REAL]
        return [*formulas, *(compare(Poly.atom(a), ">" if signs[a] == POSITIVE else ">=") for a in signed)]

    def refuted(self) -> Proof | None:
        if self.status == "unsat":
            return self.refuter.refute(self.with_signs(self.chosen))
        # A size scales as the square of a norm, so its root makes the system homogeneous in whole powers.
        atoms = self.normaliser.atoms
        sizes = [atom for atom in atoms_of(self.chosen) if atoms.definitions[atom][0] in (Size, NonZeroCount)]
        roots = {atom: atoms.root(Poly.atom(atom), 2).atoms[0] for atom in sizes}
        return self.refuter.refute_hard(self.with_signs(self.chosen), roots)
