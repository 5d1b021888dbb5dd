"""The values of a constant at which a system can gain or lose its models: a cylindrical projection."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import floor, gcd
from typing import Any

import flint

from l1proofs.prover.arithmetic.algebra import (
    as_fmpq,
    at_values,
    coefficients,
    factors,
    from_flint,
    scalings,
    to_flint,
    without,
)
from l1proofs.prover.arithmetic.elimination import Elimination, NeedsSplit
from l1proofs.prover.arithmetic.systems import Refuted, System, rows_in, simplified
from l1proofs.prover.budget import Budget
from l1proofs.trusted.normal_form.polynomial import Atom, Poly

MAX_POLYNOMIALS, MAX_TERMS, MAX_DEGREE_PRODUCT = 150, 400, 150
PRECISION = 400


class TooLarge(Exception):
    """The projection has outgrown its limits."""


@dataclass(frozen=True)
class Root:
    near: Fraction
    """The root if it is rational, and otherwise its first hundred digits."""
    minimal: Poly
    origin: Poly
    """The polynomial in the constant and the parameters that it is a root of."""

    @property
    def is_rational(self) -> bool:
        return all(exponent == 1 for monomial in self.minimal.terms for _, exponent in monomial)


def between(low: Fraction | None, high: Fraction | None) -> Fraction:
    """The simplest fraction strictly between two numbers. None is an open end."""
    if (low is None or low < 0) and (high is None or high > 0):
        return Fraction(0)
    if low is None or low < 0:
        return -between(None if high is None else -high, None if low is None else -low)
    whole = floor(low)
    if high is None or whole + 1 < high:
        return Fraction(whole + 1)
    return whole + 1 / between(1 / (high - whole), 1 / (low - whole) if low > whole else None)


def real_roots(polys: Iterable[Poly], constant: Atom, parameters: Mapping[Atom, Fraction]) -> list[Root]:
    found: dict[Poly, list[Root]] = {}
    for origin in polys:
        for minimal, _ in factors(at_values(origin, parameters))[1]:
            if minimal not in found:
                found[minimal] = [Root(near, minimal, origin) for near in _zeros(minimal, constant)]
    return sorted((root for roots in found.values() for root in roots), key=lambda root: root.near)


def _zeros(poly: Poly, constant: Atom) -> Iterator[Fraction]:
    parts = {exponent: part.leading for exponent, part in coefficients(poly, constant).items()}
    if max(parts) == 1:
        yield -parts.get(0, Fraction(0)) / parts[1]
        return
    with flint.ctx.workprec(PRECISION):
        dense = flint.fmpq_poly([as_fmpq(parts.get(k, 0)) for k in range(max(parts) + 1)])
        roots: list[Any] = dense.complex_roots()  # pairs of a root and its multiplicity
        middles = [root.real.mid().man_exp() for root, _ in roots if root.imag == 0]
    yield from (int(mantissa) * Fraction(2) ** int(exponent) for mantissa, exponent in middles)


def whole_projection(system: System, budget: Budget) -> list[Poly]:
    """Polynomials in the fixed atoms. Where none changes its sign, the system keeps or lacks a model."""
    polys = [_cleared(row.poly) for row in rows_in(system.items)]
    positive = [a for a in system.atoms if system.signs.is_positive(a) and a not in system.values]
    ones = scalings((_blind(poly, system) for poly in polys), positive)
    polys = [without(poly, ones) for poly in polys]
    polys += [Poly.atom(atom) for atom in system.atoms if atom not in ones]
    steps = {atom: 1 if atom in system.values else 0 for atom in system.atoms}
    for poly in polys:
        for monomial in poly.terms if len(poly.terms) > 1 else ():
            steps.update((atom, gcd(steps[atom], exponent)) for atom, exponent in monomial)
    polys = [
        Poly((tuple((a, e // steps[a]) for a, e in m), c) for m, c in poly.terms.items())
        if len(poly.terms) > 1
        else poly
        for poly in polys
    ]
    atoms, converted = to_flint(polys)
    current = _irreducible(converted)
    remaining = [index for index, atom in enumerate(atoms) if atom not in system.values]
    while remaining:
        index = min(remaining, key=lambda i: sum(int(poly.degrees()[i]) ** 2 for poly in current))
        remaining.remove(index)
        current = _irreducible(_lazard(current, index, budget))
    return [from_flint(atoms, poly) for poly in current]


def _blind(poly: Poly, system: System) -> Poly:
    """The monomials without the fixed atoms, which a scaling must leave alone."""
    return Poly((tuple(f for f in m if f[0] not in system.values), Fraction(1)) for m in poly.terms)


def _cleared(poly: Poly) -> Poly:
    lowest = ((a, min(dict(m).get(a, 0) for m in poly.terms)) for a in poly.denominators)
    return poly * Poly.of(tuple((atom, -exponent) for atom, exponent in lowest))


def _irreducible(polys: Iterable[Any]) -> list[Any]:
    found: dict[str, Any] = {}
    for poly in polys:
        if len(found) > MAX_POLYNOMIALS or len(poly) > MAX_TERMS:
            raise TooLarge
        for factor, _ in poly.factor()[1]:
            found[str(factor / factor.leading_coefficient())] = factor
    return list(found.values())


def _lazard(polys: list[Any], index: int, budget: Budget) -> Iterator[Any]:
    """Leading and trailing coefficients, discriminants and resultants."""
    moving = [poly for poly in polys if poly.degrees()[index] > 0]
    yield from (poly for poly in polys if poly.degrees()[index] <= 0)
    for poly in moving:
        leading = poly
        for _ in range(int(poly.degrees()[index])):
            leading = leading.derivative(index)
        yield from (leading, poly.subs({index: 0}))
    pairs = [(poly, poly.derivative(index)) for poly in moving if poly.degrees()[index] > 1]
    for first, second in [*pairs, *combinations(moving, 2)]:
        budget.remaining()
        if first.total_degree() * second.total_degree() > MAX_DEGREE_PRODUCT:
            raise TooLarge
        yield first.resultant(second, index)


def likely_projection(system: System, budget: Budget) -> list[Poly]:
    """Much smaller, as Fourier–Motzkin goes first; but it may miss a value at which a coefficient vanishes."""
    budget.remaining()
    try:
        system = simplified(system, [])
        if system.clauses:
            clause = system.clauses[0]
            rest = system.holding(item for item in system.items if item is not clause)
            return [
                p for items in clause.open.values() for p in likely_projection(rest.adding(*items), budget)
            ]
        options = [Elimination(system, atom) for atom in system.atoms if atom not in system.values]
        costs = {option: cost for option in options if (cost := option.cost()) and cost[0] <= 2}
        if costs and not any(row.divides for row in system.rows):
            return likely_projection(min(costs, key=costs.__getitem__).result(strict=False)[0], budget)
    except Refuted:
        return []
    except NeedsSplit:
        pass
    bounds = [system.signs.rows[atom].poly for atom in system.values if atom in system.signs.rows]
    return bounds + (whole_projection(system, budget) if system.items else [])
