"""An instance in exact arithmetic."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, Self

from flint import fmpq, fmpz

from l1proofs.trusted.errors import StatementError, Undecided, Undefined
from l1proofs.trusted.exact import designs, numbers
from l1proofs.trusted.limits import PastLimit, spend
from l1proofs.trusted.recheck.averages import average
from l1proofs.trusted.recheck.minimisers import minimiser
from l1proofs.trusted.terms.instance import BUILT_IN, Instance
from l1proofs.trusted.terms.signatures import MATRIX, SCALAR, SET, VECTOR
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import closed_parts

MAX_LENGTH = 1_000_000
Proposer = Callable[[Term, "ExactInstance"], Any]
"""Gives a term's solution, multipliers or witnesses, as lists and dicts of numbers. None of it is believed."""


class Rejected(Undecided):
    """A proposal failed its check. The term still has a value, so it must never pass for undefined."""


class ExactInstance(Instance):
    is_exact = True
    pi = numbers.PI
    designs = designs
    """The theories reach flint through this, so that checking a proof does not load it."""

    def __init__(self, data: Mapping[Any, Any], seed: int = 0, proposer: Proposer | None = None) -> None:
        super().__init__(data, seed)
        self.proposer = proposer
        self.proposals: dict[str, Any] = {}
        """Those that were used, at any outcome, by `digest`. So one problem has one solution of each name."""
        self.choices: set[Term] = set()
        """The random solutions that may have been picked among several, at any outcome so far."""
        self._cells: dict[Term, tuple[Any, str]] = {}
        self._checking: set[Term] = set()

    def compute(self, term: Term) -> Any:
        if term.op.value is None and term.op not in BUILT_IN:
            raise Undecided(term)
        self._checking.discard(term)
        try:
            result = super().compute(term)
        except (Undefined, ZeroDivisionError, ValueError, TypeError, LookupError) as error:
            if term in self._checking and not isinstance(error, PastLimit):
                raise Rejected(term) from error
            raise
        spend(1 + len(term.args) / 8)
        return mapped(numbers.paid, result) if term.sort in (SCALAR, VECTOR, SET) else result

    def average(self, term: Term) -> Any:
        return average(term, self)

    def minimiser(self, term: Term) -> Any:
        return minimiser(term, self)

    def digest(self, term: Term) -> str:
        """Stands for the term together with the values of its parts."""
        cells = []
        for part in _problem(term):
            if part not in self._cells or self._cells[part][0] is not self(part):
                self._cells[part] = self(part), _cells(self(part))
            cells.append(self._cells[part][1])
            spend(len(cells[-1]) / 500)
        if term.name and "None" in "".join(cells):  # equal values might get two digests, and so two solutions
            raise Undecided(term)
        return hashlib.sha256(f"{term.key} {cells}".encode()).hexdigest()[:20]

    def proposal(self, term: Term) -> Any:
        """What the term's rule is to check. If it does not pass, the rule raises ValueError."""
        if (digest := self.digest(term)) not in self.proposals:
            if term not in self.data and self.proposer is None:
                raise Undecided(term)
            try:
                found = (
                    self.proposer(term, self) if self.proposer and term not in self.data else self.data[term]
                )
                self.proposals[digest] = mapped(self._proposed, found)
            except Undefined as error:
                raise Rejected(term) from error
        if term.name and term.is_random:
            self.choices.add(term)
        self._checking.add(term)
        return self.proposals[digest]

    def _proposed(self, entry: Any) -> Any:
        return self.array(entry) if isinstance(entry, Fraction | fmpz | Term) else entry

    def changed(self, data: Mapping[Any, Any]) -> Self:
        other = super().changed(data)
        other.data = {term: entry for term, entry in other.data.items() if term.is_leaf or term in data}
        return other

    def holds(self, statement: Term, negated: bool = False) -> bool:
        spend(1 + len(statement.args) / 8)
        return super().holds(statement, negated)

    def whole(self, term: Term) -> int:
        if (number := super().whole(term)) > MAX_LENGTH:
            raise Undecided("a length is too large")
        return number

    def array(self, data: Any) -> Any:
        if isinstance(data, list | tuple):
            spend(1)
            return [self.array(entry) for entry in data]
        if isinstance(data, fmpq | numbers.Real):
            return numbers.paid(data)
        if isinstance(data, Term) and data.sort == SCALAR:
            return self(data)
        if isinstance(data, int | fmpz | Fraction):
            return numbers.paid(fmpq(int(data.numerator), int(data.denominator)))
        raise StatementError("expected a rational number, a formula or a list of them, not {}", data)

    def has_shape(self, entries: Any, shape: tuple[int, ...]) -> bool:
        if not isinstance(entries, list):
            return not shape
        spend(len(entries) / 8)
        return shape[:1] == (len(entries),) and all(self.has_shape(entry, shape[1:]) for entry in entries)

    def ratio(self, number: Any) -> tuple[int, int]:
        if isinstance(number, numbers.Real):
            raise Undecided("a number is not plainly rational")
        return int(number.numerator), int(number.denominator)

    def possible_signs(self, number: Any) -> set[int]:
        return numbers.possible_signs(number)

    def enclosure(self, low: Any, high: Any) -> Any:
        return numbers.enclosure(self.array(low), self.array(high))

    def add(self, addends: Sequence[Any]) -> Any:
        return numbers.total(addends)

    def multiply(self, factors: Sequence[Any]) -> Any:
        return reduce(lambda product, factor: numbers.paid(product * factor), factors)

    def dot(self, left: Sequence[Any], right: Sequence[Any]) -> Any:
        return numbers.dot(left, right)

    def maximum(self, entries: Sequence[Any]) -> Any:
        largest = entries[0]
        for entry in entries[1:]:
            possible = self.possible_signs(numbers.paid(entry - largest))
            if {-1, 1} <= possible:  # max(a, b) = (a + b + |a - b|) / 2 needs no comparison
                largest = (entry + largest + numbers.magnitude(entry - largest)) / 2
            elif 1 in possible:
                largest = entry
        return largest

    def raised(self, base: Any, exponent: Fraction) -> Any:
        return numbers.power(base, exponent)

    def exp(self, number: Any) -> Any:
        return numbers.exp(number)

    def log_of_positive(self, number: Any) -> Any:
        return numbers.log(number)


def mapped(function: Callable[[Any], Any], data: Any) -> Any:
    """Nested lists and dicts, with the function applied to each entry."""
    if isinstance(data, dict):
        return {key: mapped(function, entry) for key, entry in data.items()}
    return [mapped(function, entry) for entry in data] if isinstance(data, list | tuple) else function(data)


def _problem(term: Term) -> Iterator[Term]:
    """The parts whose values are numbers or texts. One such as a sample stands for its own parts."""
    for part in closed_parts(term):
        is_plain = part.sort in (SCALAR, VECTOR, SET, MATRIX)
        yield from [part] if is_plain or part.is_leaf else []
        yield from [] if is_plain else _problem(part)


def _cells(data: Any) -> str:
    if isinstance(data, list | tuple):
        return f"[{' '.join(map(_cells, data))}]"
    if isinstance(data, str):
        return data
    return str(numbers.cell(fmpq(*data.as_integer_ratio()) if isinstance(data, int | Fraction) else data))
