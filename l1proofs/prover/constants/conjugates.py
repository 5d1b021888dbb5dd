"""The convex conjugate of a margin function, with a certificate."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from l1proofs.language.certificates import ProofCertificate
from l1proofs.language.translation import as_scalar, to_term
from l1proofs.language.typed import listed, typed
from l1proofs.prover.budget import Budget, OutOfTime
from l1proofs.prover.proofs import find_contradiction, find_proof
from l1proofs.prover.scalars import is_plain_symbol, unknowns
from l1proofs.trusted.errors import Unsupported
from l1proofs.trusted.terms.symbols import kinds_of, signs_of
from l1proofs.trusted.terms.term import And
from l1proofs.trusted.terms.traversal import walk


@dataclass(frozen=True)
class ConvexConjugate:
    expr: sp.Expr
    maximiser: sp.Expr
    certificate: ProofCertificate
    """For u, v ≥ 0: u·v − G(u) ≤ expr, and the maximiser is non-negative and attains expr."""


def conjugate(
    G: Any, u: sp.Symbol, v: sp.Symbol, given: Any = (), *, seconds: float = 20.0
) -> ConvexConjugate:
    """The supremum over u ≥ 0 of u·v − G, for v ≥ 0. `given` holds hypotheses on G's other symbols.

    Raises ValueError if no formula can be certified.

    >>> u, v, c = sp.symbols("u v c", positive=True)
    >>> conjugate(c * u**2, u, v).expr
    v**2/(4*c)
    """
    G, given, budget = as_scalar(G), listed(given), Budget(seconds)
    if not (is_plain_symbol(u) and is_plain_symbol(v)) or u == v:
        raise ValueError(f"u and v must be two different symbols, not {u} and {v}")
    signs = [sp.Ge(symbol, 0, evaluate=False) for symbol in (u, v) if not symbol.is_nonnegative]
    setting = typed(sp.Le(u * v, G, evaluate=False), [*given, *signs])
    if G.has(v) or any(hypothesis.has(u) for hypothesis in given):
        raise ValueError(f"G must not depend on {v}, nor a hypothesis on {u}")
    for symbol in (u, v):
        if symbol.is_nonpositive or (
            symbol == u and (kinds_of(to_term(u)) or signs_of(to_term(u)) == {-1, 1})
        ):
            raise ValueError(f"{symbol} must range over the non-negative reals")
    for term in unknowns(*setting.judgement.terms):
        if {to_term(u), to_term(v)}.intersection(walk(*term.args)):
            raise ValueError(f"{u} and {v} must not occur inside {setting.sympy(term)}: write that term out")
    if given and find_contradiction(setting.judgement, None, seconds=seconds):
        raise ValueError("the hypotheses contradict each other")
    for best in _stationary_points(G, u, v):
        gain = _gain(G, u, v, best)
        attained = sp.Eq(best * v - G.subs(u, best), gain, evaluate=False)
        halves = sp.Le(u * v - G, gain, evaluate=False), sp.Ge(best, 0, evaluate=False), attained
        try:
            judgement = replace(setting.judgement, goal=And(*map(to_term, halves)))
            theorem = find_proof(judgement, None, seconds=budget.remaining(), use_z3=False).theorem
        except (OutOfTime, Unsupported):
            continue
        if theorem is not None:
            return ConvexConjugate(gain, best, ProofCertificate(theorem, setting.lengths))
    raise ValueError(
        f"found no certified formula for the conjugate of {G}; it is computed for c*{u}**q"
        " with c positive and q a rational above 1, and for other G whose stationary point has a formula"
    )


def _stationary_points(G: sp.Expr, u: sp.Symbol, v: sp.Symbol) -> list[sp.Expr]:
    size, slope = sp.Dummy("u", positive=True), sp.Dummy("v", positive=True)
    c, q = G.subs(u, size).as_independent(size, as_Add=False)[0], G.subs(u, size).as_coeff_exponent(size)[1]
    if G.subs(u, size) == c * size**q:
        return [(v / (c * q)) ** (1 / (q - 1))] if q.is_Rational and q > 1 else []
    try:
        found = [point.subs(slope, v) for point in sp.solve(slope - G.subs(u, size).diff(size), size)]
    except NotImplementedError:
        return []
    return [point for root in found if not root.has(sp.I) for point in (root, sp.Max(root, 0))]


def _gain(G: sp.Expr, u: sp.Symbol, v: sp.Symbol, best: sp.Expr) -> sp.Expr:
    positive = {symbol: sp.Dummy(positive=True) for symbol in (G.free_symbols | {v}) - {u}}
    if best.has(sp.Max):
        return best * v - G.subs(u, best)
    gain = (best * v - G.subs(u, best)).subs(positive)
    return sp.factor_terms(sp.expand(gain)).subs({dummy: symbol for symbol, dummy in positive.items()})
