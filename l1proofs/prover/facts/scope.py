"""The terms that a proof is about, and the rules that instantiate axioms on them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from l1proofs.prover.facts.sources import Source
from l1proofs.trusted.normal_form.linear_form import LinearForm
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.terms.signatures import SET
from l1proofs.trusted.terms.term import Complement, Image, Masked, Operator, Scaled, Term
from l1proofs.trusted.terms.traversal import closed_parts, find, walk
from l1proofs.trusted.theories.chance import Noise
from l1proofs.trusted.theories.estimators import problem_of
from l1proofs.trusted.theories.norms import NormOf, SortedNorm, WeightedNorm, of_another
from l1proofs.trusted.theories.objectives import Minimisation
from l1proofs.trusted.theories.selections import EntryPowers
from l1proofs.trusted.theories.vectors import Entrywise, Norm1, Norm2, VectorSymbol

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
    derive: Callable[..., list[Source]] | None = None
    """From the arguments and a prover: lemmas that follow from the axiom, to be used in its place."""


def noises_in(term: Term) -> list[tuple[Term, Term]]:
    """Each matrix that acts on an estimator's variable in a term, with each noise that its image may meet."""
    parts = walk(term, into_names=False, with_open=True)
    matrices = dict.fromkeys(part.X for part in parts if part.op is Image and part.is_open)
    return [(X, noise) for X in matrices for noise in find(Noise, term) if noise.length is X.n]


@dataclass(frozen=True)
class Contrast:
    """An estimator beside a vector that it may be compared with."""

    estimator: Term
    other: Term
    problem: Minimisation

    @property
    def error(self) -> Term:
        return self.estimator - self.other

    def noises(self) -> list[tuple[Term, Term]]:
        return [pair for summand in self.problem.all_summands for pair in noises_in(summand.norm.v)]

    def fits(self) -> list[Term]:
        """How the argument of each square differs between the two, such as X times the error."""
        squares = (each for each in self.problem.all_summands if each.is_squared)
        return [_unscaled(self.problem.change(each.norm.v, self.error)) for each in squares]

    def norms(self, *kinds: Operator) -> Iterator[tuple[Term, Term, Term]]:
        """Each norm that is not a square in the objective: at the estimator, at the other, and of the change."""
        problem = self.problem
        norms = [each.norm for each in problem.summands if not each.is_squared]
        norms += [part for part in walk(problem.feasible, into_names=False, with_open=True) if part.is_open]
        for norm in (norm for norm in map(_with_weights_outside, norms) if norm.op in kinds):
            change = of_another(norm, problem.change(norm.v, self.error))
            yield problem.at(norm, self.estimator), problem.at(norm, self.other), change


def _with_weights_outside(norm: Term) -> Term:
    """The normal form cannot look into w∘v, but it knows that a weighted norm is one."""
    if norm.op is not Norm1 or norm.v.op is not Entrywise:
        return norm
    weights, vector = sorted(norm.v.args, key=lambda factor: factor.is_open)
    return NormOf(WeightedNorm(weights), vector)


def _unscaled(vector: Term) -> Term:
    return _unscaled(vector.v) if vector.op is Scaled else vector


class Scope:
    def __init__(self, roots: Iterable[Term], normaliser: Normaliser) -> None:
        self.normaliser = normaliser
        self._terms: dict[Term, None] = {}
        self._directions: dict[Term, LinearForm | None] = {}
        self._problems: dict[Term, Minimisation] | None = None
        self._comparisons: list[Contrast] | None = None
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

    def estimators(self) -> dict[Term, Minimisation]:
        if self._problems is None:
            self._problems = {term: problem for term in self._stated if (problem := problem_of(term))}
        return self._problems

    def weights(self) -> set[Term]:
        """The vectors that weigh entries in a penalty."""
        parts = walk(*(problem.objective for problem in self.estimators().values()), with_open=True)
        products = (part for part in parts if part.op is Entrywise and part.is_open)
        in_norms = (norm.w for norm in self.stated(WeightedNorm, SortedNorm))
        found = {*in_norms, *(factor for product in products for factor in product.args)}
        fitted = {image.v for image in self.stated(Image)}
        return found | {w.v for w in found if w.op is EntryPowers and w.v not in fitted}

    def points(self) -> list[Term]:
        """The estimators, and the declared vectors other than weights."""
        problems, weights = self.estimators(), self.weights()
        return [t for t in self._stated if t in problems or (t.op is VectorSymbol and t not in weights)]

    def comparisons(self) -> list[Contrast]:
        """Each estimator with each declared vector or other estimator that it may be compared with."""
        if self._comparisons is None:
            self._comparisons = [
                Contrast(estimator, other, problem)
                for estimator, problem in self.estimators().items()
                for other in self.points()
                if other is not estimator and other.length is estimator.length
            ]
        return self._comparisons

    def errors(self) -> list[Term]:
        return self.distinct(each.error for each in self.comparisons())
