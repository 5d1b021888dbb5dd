"""Which axiom gives the mean of a monomial in the noise."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from l1proofs.prover.facts.sources import AxiomUse
from l1proofs.prover.means.expansion import Expander
from l1proofs.prover.records import atom_term
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.normal_form.polynomial import Atom, Monomial, Poly
from l1proofs.trusted.terms.signatures import MATRIX, SET
from l1proofs.trusted.terms.term import And, Eq, Mul, Term
from l1proofs.trusted.terms.traversal import find, walk
from l1proofs.trusted.theories.chance import Noise, StandardNormal
from l1proofs.trusted.theories.design import gram_solve
from l1proofs.trusted.theories.means import are_independent
from l1proofs.trusted.theories.selections import Projected
from l1proofs.trusted.theories.table import AXIOMS
from l1proofs.trusted.theories.vectors import Inner

MOMENTS = ("noise_mean", "noise_covariance", "noise_trace", "gaussian_moment")
HIGHEST = 4


def fitting(name: str, *arguments: Term) -> AxiomUse | None:
    with suppress(StatementError):
        AXIOMS[name].statement(arguments)
        return AxiomUse(name, arguments)
    return None


def moment_fact(monomial: Monomial, expander: Expander) -> AxiomUse | None:
    """Its argument is the monomial, spelled as the axiom wants it."""
    if not all(0 < exponent <= HIGHEST for _, exponent in monomial):
        return None
    factors = [_spelled(atom, expander) for atom, exponent in monomial for _ in range(exponent)]
    factors.sort(key=lambda factor: factor.op is Inner and factor.u.is_random)
    spelled = factors[0] if len(factors) == 1 else Mul(*factors)
    if len(monomial) == 1 < len(factors) and factors[0].op is StandardNormal:
        spelled = factors[0] ** len(factors)
    return next(filter(None, (fitting(name, spelled) for name in MOMENTS)), None)


def closed_form(use: AxiomUse) -> Term | None:
    """The mean that a fact gives outright."""
    statement = AXIOMS[use.name].statement(use.arguments)
    return statement.args[1].rhs if statement.op is And and statement.args[1].op is Eq else None


def _spelled(atom: Atom, expander: Expander) -> Term:
    term = atom_term(atom, expander.normaliser)
    if term.op is not Inner:
        return term
    _, first, second = expander.normaliser.atoms.definitions[atom]
    for one, other in ((first, second), (second, first)):
        noise, weights = expander.normaliser.opaque[one.base], expander.term(one.moved_onto(other))
        if noise.op is Noise and are_independent(weights, noise):
            return Inner(weights, noise)
    return next((form for form in _quadratic_forms(term) if expander.normal(form) == Poly.atom(atom)), term)


def _quadratic_forms(term: Term) -> Iterator[Term]:
    matrices, sets = ([part for part in walk(term) if part.sort == sort] for sort in (MATRIX, SET))
    for noise in find(Noise, term):
        yield Inner(noise, noise)
        yield from (Inner(noise[rows], noise) for rows in sets if rows.length is noise.length)
        for X, S in product(matrices, [None, *sets]):
            if X.n is noise.length and (S is None or S.length is X.p):
                scores = X.T @ noise
                counted = scores if S is None else scores[S]
                yield from (Inner(counted, scores), Inner(gram_solve(X, S, counted), scores))
                yield from () if S is None else [Inner(Projected(X, S, noise), noise)]
