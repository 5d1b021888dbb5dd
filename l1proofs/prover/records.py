"""Writing a proof down as a record, for the kernel to check."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

from l1proofs.trusted.normal_form.formula import Junction, Literal
from l1proofs.trusted.normal_form.linear_form import ADJOINT, MAP, MASK, NOTHING, LinearForm, Word
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.normal_form.polynomial import Atom, Poly
from l1proofs.trusted.terms.term import ZERO, Add, Correlations, Image, Masked, Mul, Pow, Sum, Term


def atom_table(used: Iterable[Atom], normaliser: Normaliser) -> list[Atom]:
    """Some atoms and all that they are defined by, in the order that gives the kernel the same normal form."""
    found, waiting = set[Atom](), list(used)
    while waiting:
        if (atom := waiting.pop()) not in found:
            found.add(atom)
            op, *parts = normaliser.atoms.definitions[atom]
            waiting += _atoms_in(parts[:1] if op is Pow else parts)
    return sorted(found)


def _atoms_in(parts: Iterable[Any]) -> Iterator[Atom]:
    for part in parts:
        if isinstance(part, int):
            yield part
        elif isinstance(part, Poly | Literal):
            yield from (part if isinstance(part, Poly) else part.poly).atoms
        elif isinstance(part, Word):
            yield from (
                part.base,
                *(a for act in part.actions for a in (act.atom, act.fixes) if a != NOTHING),
            )
        elif isinstance(part, LinearForm):
            yield from _atoms_in([*part.terms, *part.terms.values()])
        elif isinstance(part, Junction):
            yield from _atoms_in(part.parts)


def atom_term(atom: Atom, normaliser: Normaliser) -> Term:
    """A term whose normal form is the atom."""
    if atom in normaliser.opaque:
        return normaliser.opaque[atom]
    op, *parts = normaliser.atoms.definitions[atom]
    if op is Pow:
        return as_term(parts[0], normaliser) ** Fraction(1, parts[1])
    return op(*(as_term(part, normaliser) for part in parts))


def as_term(normal: Poly | LinearForm | Word, normaliser: Normaliser) -> Term:
    """A term with this normal form."""
    if isinstance(normal, Poly):
        products = [
            Mul(coefficient, *(atom_term(atom, normaliser) ** exponent for atom, exponent in monomial))
            for monomial, coefficient in normal.terms.items()
        ]
        return Add(*products) if products else ZERO
    if isinstance(normal, LinearForm):
        return reduce(Sum, (as_term(c, normaliser) * as_term(w, normaliser) for w, c in normal.terms.items()))
    vector = normaliser.opaque[normal.base]
    for action in normal.actions:
        by = normaliser.opaque[action.atom]
        vector = (
            Masked(vector, by)
            if action.kind == MASK
            else {MAP: Image, ADJOINT: Correlations}[action.kind](by, vector)
        )
    return vector
