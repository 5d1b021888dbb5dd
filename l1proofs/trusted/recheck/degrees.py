"""The degree of a term as a polynomial in its random leaves, which tells when a closed form applies."""

from __future__ import annotations

from functools import lru_cache

from l1proofs.trusted.recheck.outcomes import sources
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import closed_parts
from l1proofs.trusted.theories.chance import Noise, StandardNormal, law_of
from l1proofs.trusted.theories.design import GramSolution
from l1proofs.trusted.theories.regressions import regression_of
from l1proofs.trusted.theories.scalars import Named
from l1proofs.trusted.theories.vectors import Entrywise, Inner, NamedVector, Norm2

HIGH = 3
_SUMS = (core.Add, core.Sum, core.Whole, Named, NamedVector)
_PRODUCTS = (core.Mul, core.Scaled, Inner, Entrywise)
_LINEAR_IN = {core.Image: "v", core.Correlations: "v", core.Masked: "v", GramSolution: "target"}


@lru_cache(maxsize=4096)
def degree(term: Term) -> int:
    """HIGH or more, unless the term is plainly at most quadratic in noise and standard normals."""
    if not sources(term):
        return 0
    if term.op in (Noise, StandardNormal):
        return 1
    if term.op in _SUMS:
        return max(map(degree, term.args))
    if term.op in _PRODUCTS:
        return sum(map(degree, term.args))
    if term.op in _LINEAR_IN:
        parts = list(term.args)
        linear = parts.pop(term.op.signature.positions[_LINEAR_IN[term.op]])
        return HIGH if any(map(sources, parts)) else degree(linear)
    if (ridge := regression_of(term)) and ridge.is_ridge:
        return (
            HIGH
            if any(sources(part) for part in closed_parts(term) if part is not ridge.y)
            else degree(ridge.y)
        )
    if term.op is core.Pow and term.exponent.op is core.Number and term.exponent.value in (1, 2):
        is_squared_norm = term.base.op is Norm2 and term.exponent.value == 2
        return int(term.exponent.value) * degree(term.base.v if is_squared_norm else term.base)
    return HIGH


def is_normal(term: Term) -> bool:
    """Whether a random number is a linear function of Gaussian leaves."""
    return degree(term) == 1 and all(
        leaf.op is StandardNormal or law_of(leaf) == "gaussian" for leaf in sources(term)
    )
