"""A random number as a sum of fixed multiples of monomials, each as near to the bare noise as it can be."""

from __future__ import annotations

import math

from l1proofs.prover.facts.sources import AxiomUse
from l1proofs.prover.records import as_term, atom_term
from l1proofs.trusted.normal_form.linear_form import Word
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.normal_form.polynomial import ONE, Atom, Monomial, Poly, total
from l1proofs.trusted.terms.term import Abs, Add, Masked, Mul, Number, Pow, Scaled, Sum, Term, Whole, literal
from l1proofs.trusted.theories.design import GramSolution, gram
from l1proofs.trusted.theories.scalars import AbsolutePower, Named
from l1proofs.trusted.theories.selections import Projected, ShortestFit
from l1proofs.trusted.theories.vectors import NORMS, AllIndices, Inner, Norm2

Facts = dict[AxiomUse, None]


def _on_its_set(solution: Term, vector: Term) -> Term:
    is_on_it = solution.S.op is AllIndices or (vector.op is Masked and vector.S is solution.S)
    return vector if is_on_it else vector[solution.S]


def _without_ones(term: Term) -> Term:
    """Normal forms are written with each factor and exponent, even if it is 1."""
    if term.op not in (Add, Mul, Pow, Scaled, Sum, Abs, *NORMS):
        return term
    parts = [_without_ones(part) for part in term.args]
    if term.op in (Mul, Scaled) or (term.op is Pow and parts[1] is literal(1)):
        parts = [part for part in parts if part is not literal(1)] or [literal(1)]
    return parts[0] if len(parts) == 1 and term.op in (Add, Mul, Pow, Scaled) else term.op(*parts)


class Expander:
    """Each method adds the facts that its result rests on to `facts`."""

    def __init__(self) -> None:
        self.normaliser = Normaliser()

    def normal(self, term: Term) -> Poly:
        return self.normaliser.normal(term, {})

    def term(self, normal: Poly | Word) -> Term:
        return _without_ones(as_term(normal, self.normaliser))

    def atom(self, atom: Atom) -> Term:
        return self.term(Poly.atom(atom))

    def is_random(self, atom: Atom) -> bool:
        return atom_term(atom, self.normaliser).is_random

    def expanded(self, number: Term, facts: Facts) -> dict[Monomial, Poly]:
        """The fixed coefficient of each random monomial, and of the empty one."""
        parts: dict[Monomial, Poly] = {}
        for monomial, coefficient in self._reduced(self.normal(number), facts).terms.items():
            random = tuple(power for power in monomial if self.is_random(power[0]))
            rest = Poly([(tuple(power for power in monomial if power not in random), coefficient)])
            parts[random] = parts.get(random, Poly()) + rest
        return parts

    def fixed_identities(self) -> Facts:
        """What brings each fixed product met so far to the form that the means are computed in."""
        facts: Facts = {}
        for atom, (op, *_) in enumerate(list(self.normaliser.atoms.definitions)):
            if op is Inner and not self.is_random(atom):
                self._product(atom, facts)
        return facts

    def _reduced(self, poly: Poly, facts: Facts) -> Poly:
        return total(
            math.prod((self._power(*power, facts) for power in monomial), start=Poly.constant(coefficient))
            for monomial, coefficient in poly.terms.items()
        )

    def _power(self, atom: Atom, exponent: int, facts: Facts) -> Poly:
        op, *parts = self.normaliser.atoms.definitions[atom]
        if op is Inner and exponent > 0:
            return self._product(atom, facts) ** exponent
        if exponent < 0 or not self.is_random(atom):
            return Poly.atom(atom) ** exponent
        term = atom_term(atom, self.normaliser)
        if op is AbsolutePower and term.order.op is Number and term.order.value > 0:
            facts[AxiomUse("absolute_power", (term,))] = None
            return self._reduced(self.normal(Abs(term.x) ** term.order) ** exponent, facts)
        if op in (Named, Whole):
            return self._reduced(self.normal(term.args[-1]) ** exponent, facts)
        if exponent > 1 and (op in (Norm2, Abs) or (op is Pow and parts[1] == 2)):
            inside = parts[0]
            square = (
                self.normaliser.atoms.inner(inside, inside)
                if op is Norm2
                else inside ** (2 if op is Abs else 1)
            )
            return self._reduced(square ** (exponent // 2), facts) * Poly.atom(atom) ** (exponent % 2)
        return Poly.atom(atom) ** exponent

    def _product(self, atom: Atom, facts: Facts) -> Poly:
        """In ⟨Σ⁻¹t, w⟩, cancel Σ⁻¹ against a Σ, or else use its symmetry to get single words in a set order."""
        _, first, second = self.normaliser.atoms.definitions[atom]
        if (projected := self._projected(atom, facts)) is not None:
            return self._reduced(self.normal(projected), facts)
        sides = [
            (solution, one.moved_onto(other))
            for one, other in ((first, second), (second, first))
            if (solution := self.normaliser.opaque[one.base]).op is GramSolution
            and not (solution.X.is_random or solution.S.is_random)
            and self.normal(Inner(_on_its_set(solution, solution), self.term(one.moved_onto(other))))
            == Poly.atom(atom)
        ]
        for solution, word in sides:
            if (source := self._preimage(solution, word)) is not None:
                facts[AxiomUse("gram_identity", (_on_its_set(solution, solution), source))] = None
                product = solution.X.n * Inner(_on_its_set(solution, solution.target), source)
                return self._reduced(self.normal(product), facts)
        if len(sides) != 1 or self.normaliser.opaque[sides[0][1].base].op is GramSolution:
            return Poly.atom(atom)
        solution, word = sides[0]
        other, target = _on_its_set(solution, self.term(word)), _on_its_set(solution, solution.target)
        inside, outside = (self.normaliser.normal(v, {}) for v in (solution.target, other))
        is_plain = list(inside.terms.values()) == [ONE] and inside == self.normaliser.normal(target, {})
        if is_plain and self._rank(solution, *inside.terms) <= self._rank(solution, *outside.terms):
            return Poly.atom(atom)
        mirror = GramSolution(solution.X, solution.S, other)
        for one, another in ((solution, mirror), (mirror, solution)):
            facts[AxiomUse("gram_identity", (_on_its_set(solution, one), _on_its_set(solution, another)))] = (
                None
            )
        return self._reduced(self.normal(Inner(_on_its_set(solution, mirror), target)), facts)

    def _projected(self, atom: Atom, facts: Facts) -> Term | None:
        """Likewise for ⟨Πy, z⟩: Π leaves its own columns as they are, and is symmetric."""
        _, first, second = self.normaliser.atoms.definitions[atom]
        for one, other in ((first, second), (second, first)):
            fit, word = self.normaliser.opaque[one.base], one.moved_onto(other)
            if fit.op is not ShortestFit or fit.X.is_random or fit.S.is_random:
                continue
            image, shorter = Projected(*fit.args), self._beginnings(word)
            is_atom = (
                z for z in shorter if z.n is fit.X.n and self.normal(Inner(image, z)) == Poly.atom(atom)
            )
            if (z := next(is_atom, None)) is None:
                continue
            if (source := self._coefficients(fit, z)) is not None:
                facts[AxiomUse("projection", (image, source))] = None
                return Inner(fit.y, z)
            inside = self.normaliser.normal(fit.y, {})
            ranks = [
                (self._coefficients(fit, v) is not None, v.is_random, [*self.normaliser.normal(v, {}).terms])
                for v in (fit.y, z)
            ]
            is_settled = list(inside.terms.values()) == [ONE] and ranks[0] <= ranks[1]
            if not is_settled and self.normaliser.opaque[word.base].op not in (ShortestFit, GramSolution):
                mirror = Projected(fit.X, fit.S, z)
                facts[AxiomUse("projection", (image, ShortestFit(*mirror.args)))] = None
                facts[AxiomUse("projection", (mirror, fit))] = None
                return Inner(mirror, fit.y)
        return None

    def _beginnings(self, word: Word) -> list[Term]:
        return [self.term(Word(word.base, word.actions[:length])) for length in range(len(word.actions))]

    def _coefficients(self, fit: Term, vector: Term) -> Term | None:
        """Those with which the columns of a projection make up a word."""
        form = self.normaliser.normal(vector, {})
        options = (v for word in form.terms for v in self._beginnings(word) if v.n is fit.n)
        return next((v for v in options if self.normaliser.normal(fit.X @ v[fit.S], {}) == form), None)

    def _rank(self, solution: Term, word: Word) -> tuple[bool, bool, Word]:
        """The lower of two words goes under Σ⁻¹."""
        return self._preimage(solution, word) is not None, self.term(word).is_random, word

    def _preimage(self, solution: Term, word: Word) -> Term | None:
        """A vector that Σ, on the solution's set, maps to a multiple of the word."""
        wanted = self.normaliser.normal(_on_its_set(solution, self.term(word)), {})
        for vector in self._beginnings(word):
            if vector.length is solution.length:
                image = _on_its_set(solution, gram(solution.X, _on_its_set(solution, vector)))
                if self.normaliser.normal(solution.X.n * image, {}) == wanted:
                    return vector
        return None
