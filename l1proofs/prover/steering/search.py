"""Choosing facts from the pool: while those chosen have a counter-model, add some that rule it out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain

from l1proofs.prover.arithmetic.refuter import Refuter
from l1proofs.prover.arithmetic.trees import Proof
from l1proofs.prover.arithmetic.violations import Models, Point, atoms_of
from l1proofs.prover.facts.scope import Scope
from l1proofs.prover.facts.sources import AxiomUse, Source
from l1proofs.prover.obligations import Obligation
from l1proofs.prover.records import Solution
from l1proofs.prover.steering.lemmas import General
from l1proofs.prover.steering.pool import candidates
from l1proofs.trusted.errors import StatementError, Unsupported
from l1proofs.trusted.normal_form.formula import Formula, compare, conjuncts
from l1proofs.trusted.normal_form.polynomial import Atom, Poly
from l1proofs.trusted.terms.term import POSITIVE, REAL, Abs, Exp, Log, Max
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories.sparsity import NonZeroCount
from l1proofs.trusted.theories.vectors import NORMS, Inner, Size

MAX_ROUNDS, MAX_CANDIDATES = 60, 700
LENGTH, SIZE = Fraction(16), Fraction(4)


class Steering:
    """It fills the obligation's normaliser with atoms, so the obligation should be its own."""

    def __init__(self, obligation: Obligation, refuter: Refuter) -> None:
        self.obligation, self.refuter, self.atoms = obligation, refuter, obligation.normaliser.atoms
        self.models = Models(self.atoms.signs, refuter.adviser)
        self.stated = [part for formula in obligation.counter_case for part in conjuncts(formula)]
        self.chosen = self.stated
        self.owners: dict[Formula, Source | General | None] = {}
        """The pool. What holds of an atom by its definition has no owner."""
        *_, self.ruled = obligation.tiers()
        for source in chain(self.ruled, self._candidates()):
            with suppress(StatementError, Unsupported), obligation.budget.normalising():
                for formula in obligation.formulas_of(source):  # type: ignore[arg-type]
                    self.owners.setdefault(formula, source)
        self.owners |= dict.fromkeys(part for fact in self.atoms.facts for part in conjuncts(fact))

    def _candidates(self) -> Iterator[Source | General]:
        obligation, normaliser = self.obligation, self.obligation.normaliser
        with obligation.budget.normalising():
            found = list(dict.fromkeys(candidates(Scope(obligation.shown, normaliser))))
        goal = normaliser.not_false(obligation.judgement.goal)
        for candidate in found[:MAX_CANDIDATES]:
            if isinstance(candidate, AxiomUse):
                if obligation.may_use(candidate.name):
                    yield from obligation.instances(candidate)
            elif obligation.names is None:
                # A claim that is one of the lemmas does not cite itself: it is proved from the axioms.
                is_the_claim = normaliser.not_false(candidate.conclusion()) == goal
                if is_the_claim and not candidate.by_entries:
                    yield from chain(*map(obligation.instances, candidate.instances()))
                else:
                    yield candidate

    def _pools(self) -> Iterator[list[Formula]]:
        """Over a model, logarithms mostly just set a level. So they are first left closed, and so are their roots."""
        whole = list(self.owners)
        logs = {atom for atom, (op, *_) in enumerate(self.atoms.definitions) if op in (Log, Exp)}
        if logs and any(self.atoms.definitions[atom][0] in NORMS for atom in atoms_of(self.stated)):
            if not find((Log, Exp), self.obligation.judgement.goal):
                yield [formula for formula in whole if logs.isdisjoint(atoms_of([formula]))]
            yield [
                f
                for f in whole
                if self.owners[f] is None
                or logs.isdisjoint(atoms_of([f]))
                or self.owners[f] in self.obligation.cited
            ]
        yield whole

    def select(self, fixed: Point) -> str:
        """With these values: unsat if `chosen` has no model, hard if z3 cannot tell, sat if the whole pool has one."""
        for pool in self._pools():
            if (status := self._select(fixed, pool)) in ("unsat", "hard"):
                break
        return status

    def _select(self, fixed: Point, pool: list[Formula]) -> str:
        conflicts: list[list[Formula]] = []
        forgotten: list[list[Formula]] = []
        kept: list[Formula] = []
        for _ in range(MAX_ROUNDS):
            self.chosen = list(dict.fromkeys(chain(self.stated, kept, *conflicts)))
            status, point = self.models.model(self.chosen, fixed)
            if status == "unknown" and len(conflicts) > 1:
                # The early conflicts ruled out crude models, and may have no part in the proof.
                half = (len(conflicts) + 1) // 2
                forgotten, conflicts = forgotten + conflicts[:half], conflicts[half:]
                continue
            if status != "sat":
                return "hard" if status == "unknown" else status
            status, conflict = self._ruling_out(point, pool)
            if not conflict:
                return status
            if conflict in forgotten:
                kept += conflict
            else:
                conflicts.append(conflict)
        return "unknown"

    def _is_parameter(self, atom: Atom) -> bool:
        return self.atoms.definitions[atom][0] not in (*NORMS, Inner, Max, Abs)

    def _typical(self, atom: Atom) -> Fraction:
        is_size = self.atoms.definitions[atom][0] is Size
        return LENGTH if atom in self.atoms.at_least_one else SIZE if is_size else Fraction(1)

    def _ruling_out(self, point: Point, pool: list[Formula]) -> tuple[str, list[Formula]]:
        """The fewer values are held, the nearer a conflict is to a whole proof; the more, the easier for z3."""
        stated = set(atoms_of(self.stated))
        shown = {atom: value for atom, value in point.items() if atom in stated or self._is_parameter(atom)}
        typical = {atom: self._typical(atom) for atom in atoms_of(pool) if self.atoms.signs[atom] != REAL}
        parameters = {atom: value for atom, value in typical.items() if self._is_parameter(atom)}
        last: Point | None = None
        for values in (shown, point, parameters | point, typical | point):
            if values != last:
                status, conflict = self.models.conflict(last := values, pool)
                if status == "sat" or not set(conflict) <= set(self.chosen):
                    return status, conflict
        return "unknown", []

    def with_signs(self, formulas: Sequence[Formula]) -> list[Formula]:
        signs = self.atoms.signs
        signed = [atom for atom in atoms_of(formulas) if signs[atom] != REAL]
        return [*formulas, *(compare(Poly.atom(a), ">" if signs[a] == POSITIVE else ">=") for a in signed)]

    def sources(self, formulas: Sequence[Formula]) -> list[Source]:
        """Those that the formulas come from, with each general lemma proved."""
        found: list[Source] = []
        for owner in dict.fromkeys(map(self.owners.get, formulas)):
            source = owner.proved() if isinstance(owner, General) else owner
            if source is not None:
                self.obligation.formulas_of(source)
                found.append(source)
            elif owner is not None:
                raise Unsupported(f"the lemma that {owner.name} could not be proved")
        return found

    def solve(self) -> Solution | None:
        obligation = self.obligation
        status = self.select({})
        obligation.status = "sat" if status == "sat" else "unknown"
        proof = self._refuted(status == "hard") if status in ("unsat", "hard") else None
        obligation.tried = list(dict.fromkeys([*self.ruled, *self.sources(self.chosen)]))
        if proof is None:
            return None
        needed = self.sources([formula for formula in self.chosen if formula in proof.uses])
        return Solution(needed, proof.tree(), obligation.normaliser)

    def _refuted(self, is_hard: bool) -> Proof | None:
        formulas = self.with_signs(self.chosen)
        if not is_hard:
            return self.refuter.refute(formulas)
        # A size scales as the square of a norm, so its root makes the system homogeneous in whole powers.
        sizes = [
            atom for atom in atoms_of(formulas) if self.atoms.definitions[atom][0] in (Size, NonZeroCount)
        ]
        return self.refuter.refute_hard(
            formulas, {a: self.atoms.root(Poly.atom(a), 2).atoms[0] for a in sizes}
        )
