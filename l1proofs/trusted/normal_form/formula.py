"""Normalised statements: signs of polynomials, joined by "and" and "or"."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from l1proofs.trusted.limits import spend
from l1proofs.trusted.normal_form.polynomial import Poly


@dataclass(frozen=True)
class Literal:
    """`poly relation 0`, where the relation is >, >= or =. It holds only where `poly` is defined."""

    poly: Poly
    relation: str
    size = 1

    @property
    def is_false(self) -> bool:
        value = self.poly.value
        return value is not None and not {">": value > 0, ">=": value >= 0, "=": value == 0}[self.relation]

    def __repr__(self) -> str:
        return f"{self.poly!r} {self.relation} 0"


class Junction:
    """The order of the parts is kept, so that searches are repeatable, but does not count."""

    def __init__(self, parts: Iterable[Formula]) -> None:
        self.parts = tuple(parts)
        self._set = frozenset(self.parts)
        self.size: int = 1 + sum(part.size for part in self.parts)
        spend(1 + self.size / 3)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._set == other._set

    def __hash__(self) -> int:
        return hash(self._set)

    def __repr__(self) -> str:
        return f"{type(self).__name__}{list(self.parts)}"


class All(Junction):
    pass


class Some(Junction):
    pass


Formula = Literal | All | Some
TRUE, FALSE = All(()), Some(())


def compare(poly: Poly, relation: str) -> Formula:
    """`poly relation 0` for >, >=, = or !=, scaled so that equivalent literals are equal."""
    if relation == "!=":
        return some([compare(poly, ">"), compare(-poly, ">")])
    if poly.value is not None:
        return FALSE if Literal(poly, relation).is_false else TRUE
    return Literal(poly.scaled(1 / (poly.leading if relation == "=" else abs(poly.leading))), relation)


def _joined(kind: type[All] | type[Some], parts: Iterable[Formula], absorbing: Formula) -> Formula:
    flat = dict.fromkeys(
        inner for part in parts for inner in (part.parts if isinstance(part, kind) else [part])
    )
    if absorbing in flat:
        return absorbing
    return next(iter(flat)) if len(flat) == 1 else kind(flat)


def every(parts: Iterable[Formula]) -> Formula:
    return _joined(All, parts, FALSE)


def some(parts: Iterable[Formula]) -> Formula:
    return _joined(Some, parts, TRUE)


def negation(formula: Formula) -> Formula:
    """The opposite, at points where the formula's polynomials are defined."""
    if isinstance(formula, Literal):
        return compare(-formula.poly, {">": ">=", ">=": ">", "=": "!="}[formula.relation])
    return (some if isinstance(formula, All) else every)(map(negation, formula.parts))


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, All) else (formula,)


def literals(formula: Formula) -> Iterator[Literal]:
    if isinstance(formula, Literal):
        yield formula
    else:
        for part in formula.parts:
            yield from literals(part)
