"""Polynomial algebra for the searches: coefficients, factors and scaling symmetries."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any

import flint

from l1proofs.trusted.normal_form.polynomial import Atom, Monomial, Poly


def as_fmpq(number: Fraction | int) -> Any:
    return flint.fmpq(number.numerator, number.denominator)


def as_fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def power(atom: Atom, exponent: int) -> Poly:
    return Poly.of(((atom, exponent),) if exponent else ())


def degree(poly: Poly) -> int:
    return max((sum(e for _, e in monomial) for monomial in poly.terms), default=0)


def coefficients(poly: Poly, atom: Atom) -> dict[int, Poly]:
    """The polynomial by powers of one atom."""
    groups: dict[int, list[tuple[Monomial, Fraction]]] = {}
    for monomial, coefficient in poly.terms.items():
        exponent = next((e for a, e in monomial if a == atom), 0)
        groups.setdefault(exponent, []).append((tuple(f for f in monomial if f[0] != atom), coefficient))
    return {exponent: Poly(terms) for exponent, terms in groups.items()}


def without(poly: Poly, atoms: Collection[Atom]) -> Poly:
    """With 1 put for some atoms."""
    return Poly((tuple(f for f in m if f[0] not in atoms), c) for m, c in poly.terms.items())


def at_values(poly: Poly, values: Mapping[Atom, Fraction]) -> Poly:
    if not values:
        return poly
    return Poly(
        (
            tuple(f for f in m if f[0] not in values),
            prod((values[a] ** e for a, e in m if a in values), start=c),
        )
        for m, c in poly.terms.items()
    )


def to_flint(polys: Sequence[Poly]) -> tuple[list[Atom], list[Any]]:
    atoms = sorted({atom for poly in polys for atom in poly.atoms})
    ring = flint.fmpq_mpoly_ctx.get(("x", max(1, len(atoms))), "lex")
    return atoms, [
        ring.from_dict(
            {tuple(dict(m).get(a, 0) for a in atoms or [0]): as_fmpq(c) for m, c in poly.terms.items()}
        )
        for poly in polys
    ]


def from_flint(atoms: Sequence[Atom], poly: Any) -> Poly:
    return Poly(
        (tuple((a, int(e)) for a, e in zip(atoms, exponents, strict=False) if e), as_fraction(coefficient))
        for exponents, coefficient in poly.terms()
    )


@lru_cache(maxsize=4096)
def factors(poly: Poly) -> tuple[Fraction, tuple[tuple[Poly, int], ...]]:
    """A constant, and the irreducible factors with leading coefficient 1 and their multiplicities."""
    if poly.value is not None:
        return poly.value, ()
    if poly.denominators:
        return poly.leading, ((poly.scaled(1 / poly.leading), 1),)
    atoms, (converted,) = to_flint([poly])
    content, pairs = converted.factor()
    constant, found = as_fraction(content), []
    for factor, count in ((from_flint(atoms, f), int(count)) for f, count in pairs):
        constant *= factor.leading**count
        found.append((factor.scaled(1 / factor.leading), count))
    return constant, tuple(found)


def echelon(matrix: Sequence[Sequence[Any]]) -> dict[int, list[Fraction]]:
    """The rows of the reduced echelon form, by pivot column."""
    if not matrix or not matrix[0]:
        return {}
    reduced, rank = flint.fmpq_mat([[as_fmpq(x) if x else 0 for x in row] for row in matrix]).rref()
    zero = Fraction(0)
    rows = [[as_fraction(x) if x else zero for x in row] for row in reduced.tolist()[:rank]]
    return {next(j for j, x in enumerate(row) if x): row for row in rows}


def scalings(polys: Iterable[Poly], positive: Sequence[Atom]) -> dict[Atom, dict[Atom, Fraction]]:
    """Positive atoms that can all be set to 1, each with weights that make every polynomial homogeneous.

    The atom has weight 1 in its own grading, and 0 in those of the others. Earlier atoms are preferred.
    """
    differences: set[frozenset[tuple[Atom, int]]] = set()
    atoms: set[Atom] = set()
    for poly in polys:
        first, *others = [dict(monomial) for monomial in poly.terms] or [{}]
        atoms.update(first, *others)
        differences.update(frozenset((a, m.get(a, 0) - first.get(a, 0)) for a in m | first) for m in others)
    order = sorted(atoms.difference(positive)) + [atom for atom in reversed(positive) if atom in atoms]
    pivots = echelon([[entries.get(atom, 0) for atom in order] for entries in map(dict, differences)])
    return {
        atom: {atom: Fraction(1)} | {order[i]: -row[j] for i, row in pivots.items() if row[j]}
        for j, atom in enumerate(order)
        if j not in pivots and atom in positive
    }
