"""The vectors that a proof may have to measure: those of the statement, and what is one step from them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations

from l1proofs.prover.facts.design import ON_A_BLOCK
from l1proofs.prover.facts.optimality import pulls
from l1proofs.prover.facts.scope import Scope
from l1proofs.prover.records import as_term
from l1proofs.trusted.normal_form.linear_form import LinearForm
from l1proofs.trusted.normal_form.polynomial import Poly
from l1proofs.trusted.terms.term import ZERO, Correlations, Eq, Image, Masked, Scaled, Sum, Term
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories.chance import Noise
from l1proofs.trusted.theories.design import EIGENVALUES, Extremal
from l1proofs.trusted.theories.matrices import ColumnNorms, Design, TwoLevelDesign
from l1proofs.trusted.theories.sparsity import NonZeroCount, Signs, SmallestEntry
from l1proofs.trusted.theories.vectors import NORMS, Inner, Norm2, NormInf, UnitVector

MAX_GRAMS = 3
MAX_VECTORS = 14
"""Of one length, before they are split over sets."""


def whole(vector: Term) -> Term:
    return whole(vector.v) if vector.op in (Masked, Scaled) else vector


class Vectors:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.designs = scope.stated(Design, TwoLevelDesign)
        self.solutions = list(scope.estimators())
        self.products = [pair for product in scope.stated(Inner) for pair in _with_adjoints(*product.args)]
        measured = [term.v for term in scope.stated(*NORMS, NonZeroCount, SmallestEntry)]
        self.stated = scope.distinct([*measured, *(factor for pair in self.products for factor in pair)])
        self.stated = [vector for vector in self.stated if vector.op is not ColumnNorms]
        self.units = scope.stated(UnitVector)
        self.noises = scope.stated(Noise)
        self.errors = self._errors()
        """The coefficient vectors that a design may act on."""
        self.maxima = self._maxima()
        """Those whose ℓ∞ norm may be known."""
        self.euclidean = self._euclidean()
        """Those whose ℓ2 norm may be known."""
        ends = [part for vector in self.stated for part in _addends(whole(vector))]
        self.measured = self._few(
            [*map(whole, self.stated), *self.errors, *self.points(), *ends, *self._links()]
        )
        nothing = (each.lhs for each in find(Eq, *scope.roots) if each.rhs is ZERO)
        self.vanishing = [norm.v for norm in nothing if norm.op in NORMS]

    def points(self) -> list[Term]:
        """The declared and the fitted coefficient vectors."""
        lengths = {X.p for X in self.designs}
        return [b for b in self.scope.points() if b.length in lengths]

    def sets(self, vector: Term) -> list[Term]:
        """Each stated set. A support that only defines a term does not count."""
        return self.scope.sets(vector.length, stated=True)

    def parts(self, vector: Term) -> list[Term]:
        return [vector[side] for S in self.sets(vector) for side in (S, ~S)]

    def _few(self, vectors: Iterable[Term]) -> list[Term]:
        found = self.scope.distinct(vectors)
        return [v for i, v in enumerate(found) if sum(u.length is v.length for u in found[:i]) < MAX_VECTORS]

    def _links(self) -> list[Term]:
        """The triangle inequality goes two addends at a time, so a longer chain needs what lies between."""
        points = self.scope.points()
        if self.designs or not any(vector.op is Sum for vector in self.stated):
            return []
        return [u - v for u, v in combinations(points, 2) if u.length is v.length]

    def _errors(self) -> list[Term]:
        inside_responses = set(find(Image, *self.solutions))
        imaged = [image.v for image in self.scope.stated(Image) if image not in inside_responses]
        differences = [b - other for b, other in combinations(reversed(self.points()), 2)]
        extremes = [] if imaged or self.solutions else self.scope.stated(*EIGENVALUES)
        attaining = [Extremal(each)[each.S] if each.op in ON_A_BLOCK else Extremal(each) for each in extremes]
        return self._few([*self.scope.errors(), *imaged, *differences, *self.solutions, *attaining])

    def _maxima(self) -> list[Term]:
        stated = [norm.v for norm in self.scope.stated(NormInf) if norm.v.op is not ColumnNorms]
        stated += [v[e.j] for pair in self.products for e, v in permutations(pair) if e.op is UnitVector]
        stated += self.scope.stated(Signs)
        pulled = [vector for b in self.solutions for _, vector in pulls(b)]
        noises = [X.T @ noise for X in self.designs for noise in self.noises if noise.length is X.n]
        grams = [X.T @ (X @ v) for X in self.designs for v in self.errors[:MAX_GRAMS] if v.length is X.p]
        return self._few([*stated, *map(whole, stated), *pulled, *noises, *grams])

    def _euclidean(self) -> list[Term]:
        stated = [norm.v for norm in self.scope.stated(Norm2)]
        fits = [X @ v for X in self.designs for v in self.errors if v.length is X.p]
        residuals = [
            problem.at(each.norm.v, b)
            for b, problem in self.scope.estimators().items()
            for each in problem.all_summands
            if each.norm.op is Norm2
        ]
        correlated = [u.v for u in map(whole, self.maxima) if u.op is Correlations]
        factors = [factor for pair in self.products for factor in pair]
        return self._few([*stated, *factors, *fits, *residuals, *correlated])


def _with_adjoints(u: Term, v: Term) -> Iterator[tuple[Term, Term]]:
    """The ways to write ⟨u, v⟩ with a matrix or a mask moved across."""
    yield u, v
    for first, second in ((u, v), (v, u)):
        if second.op is Image:
            yield second.X.T @ first, second.v
        elif second.op is Correlations:
            yield second.X @ first, second.v
        elif second.op is Masked:
            yield first[second.S], second


def _addends(vector: Term) -> list[Term]:
    if vector.op is Scaled:
        return _addends(vector.v)
    return [*vector.args, *_addends(vector.u), *_addends(vector.v)] if vector.op is Sum else []


def combinations_among(scope: Scope, vectors: Sequence[Term]) -> Iterator[tuple[Term, Term, Term, Term]]:
    """(x, u, y, v) for each x·u + y·v that is among the vectors too."""
    forms = {vector: scope.form(vector) for vector in vectors}
    words = {vector: frozenset(form.terms) for vector, form in forms.items()}
    for u, v in combinations(vectors, 2):
        unshared, either = words[u] ^ words[v], words[u] | words[v]
        for w in vectors if u.length is v.length else ():
            fits = w is not u and w is not v and unshared <= words[w] <= either
            if weights := fits and _weights(forms[u], forms[v], forms[w]):
                x, y = (as_term(weight, scope.normaliser) for weight in weights)
                yield x, u, y, v


def _weights(u: LinearForm, v: LinearForm, w: LinearForm) -> tuple[Poly, Poly] | None:
    """x and y with w = x·u + y·v, by Cramer's rule on two words whose determinant is a single term."""
    zero = Poly()
    for i, j in combinations(sorted(u.terms.keys() | v.terms.keys()), 2):
        (ui, uj), (vi, vj), (wi, wj) = ((f.terms.get(i, zero), f.terms.get(j, zero)) for f in (u, v, w))
        if len((determinant := ui * vj - uj * vi).terms) == 1:
            x, y = (wi * vj - wj * vi) * determinant**-1, (ui * wj - uj * wi) * determinant**-1
            return (x, y) if x and y and u.times(x) + v.times(y) == w else None
    return None
