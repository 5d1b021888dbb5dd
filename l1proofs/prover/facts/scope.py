"""The terms that a proof is about, and the rules that instantiate axioms on them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from l1proofs.trusted.normal_form.linear_form import LinearForm
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.terms.signatures import SET
from l1proofs.trusted.terms.term import Complement, Image, Masked, Operator, Term
from l1proofs.trusted.terms.traversal import closed_parts
from l1proofs.trusted.theories.lasso import LassoSolution
from l1proofs.trusted.theories.vectors import Norm2, VectorSymbol

Arguments = Iterator[tuple[Term, ...]]


@dataclass(frozen=True)
class Rule:
    """The search tries tier 0, then tiers 0 to 1, and so on. Within a try, rules run by stage, and see the
    terms that earlier stages brought in. A free rule applies whether or not `using` names its axiom.
    """

    axiom: str
    propose: Callable[[Scope], Arguments]
    tier: int
    stage: int = 1
    free: bool = False


class Scope:
    def __init__(self, roots: Iterable[Term], normaliser: Normaliser) -> None:
        self.normaliser = normaliser
        self._terms: dict[Term, None] = {}
        self._directions: dict[Term, LinearForm | None] = {}
        self.roots = list(roots)
        self.add(*self.roots)
        self._stated = list(self._terms)

    def add(self, *roots: Term) -> None:
        for root in roots:
            if root not in self._terms:
                self.add(*closed_parts(root))
                self._terms[root] = None

    def find(self, *kinds: Operator) -> list[Term]:
        """The terms of some kinds in the statement, in what it cites, and in the facts so far."""
        return [term for term in self._terms if term.op in kinds]

    def stated(self, *kinds: Operator) -> list[Term]:
        """Those in the statement and in what it cites."""
        return [term for term in self._stated if term.op in kinds]

    def form(self, vector: Term) -> LinearForm:
        return self.normaliser.normal(vector, {})

    def direction(self, vector: Term | LinearForm) -> LinearForm | None:
        """The same for all multiples of a vector, and None for zero."""
        if isinstance(vector, LinearForm):
            return vector.factored()[1] if vector.terms else None
        if vector not in self._directions:
            self._directions[vector] = self.direction(self.form(vector))
        return self._directions[vector]

    def distinct(self, vectors: Iterable[Term]) -> list[Term]:
        """One non-zero vector of each direction."""
        found: dict[LinearForm | None, Term] = {}
        for vector in vectors:
            found.setdefault(self.direction(vector), vector)
        return [vector for direction, vector in found.items() if direction]

    def under(self, kind: Operator) -> list[Term]:
        """The vectors whose norm of this kind is in scope."""
        return self.distinct(norm.v for norm in self.find(kind))

    def imaged(self) -> list[Term]:
        """The v of each stated ‖Xv‖₂."""
        return [norm.v.v for norm in self.stated(Norm2) if norm.v.op is Image]

    def masked_by(self, S: Term) -> list[Term]:
        return [part.v for part in self.stated(Masked) if part.S in (S, ~S)]

    def sets(self, length: Term, stated: bool = False) -> list[Term]:
        terms = self._stated if stated else self._terms
        return [S for S in terms if S.sort == SET and S.length is length and S.op is not Complement]

    def comparisons(self) -> list[tuple[Term, Term]]:
        """Each lasso solution with each declared vector or other solution that it may be compared with."""
        return [
            (solution, other)
            for solution in self.stated(LassoSolution)
            for other in self.stated(VectorSymbol, LassoSolution)
            if other is not solution and other.length is solution.length
        ]

    def errors(self) -> list[Term]:
        return self.distinct(solution - other for solution, other in self.comparisons())
