"""An instance in exact arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpz

from l1proofs.trusted.errors import StatementError, Undecided
from l1proofs.trusted.exact import numbers
from l1proofs.trusted.terms.instance import Instance
from l1proofs.trusted.terms.signatures import SCALAR
from l1proofs.trusted.terms.term import Term

Proposer = Callable[[Term, "ExactInstance"], Any]
"""Gives a term's solution, multipliers or witnesses, as nested lists of numbers. None of it is believed."""


class ExactInstance(Instance):
    is_exact = True
    pi = numbers.PI

    def __init__(self, data: Mapping[Any, Any], seed: int = 0, proposer: Proposer | None = None) -> None:
        super().__init__(data, seed)
        self.proposer = proposer
        self.proposals: dict[Term, Any] = {}
        """Those that were used at this outcome, which a certificate must hold."""

    def proposal(self, term: Term) -> Any:
        """What the term's rule is to check."""
        if term not in self.data and self.proposer is None:
            raise Undecided(term)
        found = self.data[term] if term in self.data or not self.proposer else self.proposer(term, self)
        self.proposals[term] = found
        return found

    def array(self, data: Any) -> Any:
        if isinstance(data, fmpq | numbers.Real):
            return data
        if isinstance(data, list | tuple):
            return [self.array(entry) for entry in data]
        if isinstance(data, Term) and data.sort == SCALAR:
            return self(data)
        if isinstance(data, int | fmpz | Fraction):
            return fmpq(int(data.numerator), int(data.denominator))
        raise StatementError("expected a rational number, a formula or a list of them, not {}", data)

    def has_shape(self, entries: Any, shape: tuple[int, ...]) -> bool:
        if not isinstance(entries, list):
            return not shape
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
        return sum(addends, numbers.ZERO)

    def maximum(self, entries: Sequence[Any]) -> Any:
        largest = entries[0]
        for entry in entries[1:]:
            possible = self.possible_signs(entry - largest)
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
