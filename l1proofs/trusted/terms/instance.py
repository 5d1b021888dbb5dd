"""An instance: data for the leaves of a statement, from which every other term is computed.

This class walks a term and leaves the arithmetic to a subclass. Exact arithmetic decides; floats only propose.
A scalar is a number with + - * /, a vector a sequence of numbers, a set one of Booleans, a matrix one of rows.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, ClassVar, Self

from l1proofs.trusted.errors import Inadmissible, StatementError, Undecided, Undefined, Unsupported
from l1proofs.trusted.limits import spend
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.signatures import SCALAR, SET
from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, AVERAGE, And, Implies, Not, Operator, Or, Term
from l1proofs.trusted.terms.traversal import leaves

Rule = Callable[[Term, Any], Any]
_UNKNOWN = object()


@lru_cache(maxsize=65536)
def inputs(term: Term) -> frozenset[Term]:
    """The leaves that a term's value is computed from."""
    # The parameters of the laws count too, as do a loss's scale and the sample that labels belong to.
    if term.op.chance == AVERAGE or term.sort in ("loss", "labels"):
        return frozenset(leaves(term))
    if term.is_leaf:  # a rule may read the design behind the labels, but not a length or a scale
        return frozenset([term]).union(*(inputs(part) for part in term.args if part.sort != SCALAR))
    return frozenset().union(*map(inputs, term.args))


def _power(term: Term, value: Instance) -> Any:
    if term.exponent.op is core.Number:
        return value.power(value(term.base), term.exponent.value)
    return value.exp(value(term.exponent) * value.log(value(term.base)))


def _of_parts(function: Callable[..., Any]) -> Rule:
    return lambda term, value: function(value, *map(value, term.args))


BUILT_IN: dict[Operator, Rule] = {
    core.Number: lambda term, value: value.array(term.value),
    core.PI.op: lambda term, value: value.pi,
    core.E.op: lambda term, value: value.exp(value.array(1)),
    core.Pow: _power,
    core.Add: _of_parts(lambda value, *addends: value.add(addends)),
    core.Mul: _of_parts(lambda value, *factors: value.multiply(factors)),
    core.Max: _of_parts(lambda value, *numbers: value.maximum(numbers)),
    core.Min: _of_parts(lambda value, *numbers: value.minimum(numbers)),
    core.Abs: _of_parts(lambda value, x: value.magnitude(x)),
    core.Sign: _of_parts(lambda value, x: value.array(value.sign(x))),
    core.Exp: _of_parts(lambda value, x: value.exp(x)),
    core.Log: _of_parts(lambda value, x: value.log(x)),
    core.Whole: _of_parts(lambda value, x: x),
    core.Sum: _of_parts(lambda value, u, v: [value.add(pair) for pair in zip(u, v, strict=True)]),
    core.Scaled: _of_parts(lambda value, factor, v: [x * factor for x in v]),
    core.Image: _of_parts(lambda value, X, v: [value.dot(row, v) for row in X]),
    core.Correlations: _of_parts(lambda value, X, v: [value.dot(c, v) for c in zip(*X, strict=True)]),
    core.Masked: _of_parts(lambda value, v, S: [x * int(inside) for x, inside in zip(v, S, strict=True)]),
    core.Complement: _of_parts(lambda value, S: [not inside for inside in S]),
}


class Instance(ABC):
    """A number in the data may be a term, which then defines it. A set is given by Booleans or by indices.

    Data for a term that is not a leaf are only a proposal, which the term's rule may check and adopt.
    """

    is_exact: ClassVar[bool] = False
    pi: ClassVar[Any]

    def __init__(self, data: Mapping[Any, Any], seed: int = 0) -> None:
        self.data = dict(data)
        self.seed = seed
        """It settles what the model leaves open, such as the member of a family of laws."""
        self.known: dict[Term, Any] = {}
        self.methods: set[str] = set()
        """Rules add words here, such as "exact enumeration", for the result to print."""
        self._reading: set[Term] = set()

    def __call__(self, term: Term) -> Any:
        result = self.known.get(term, _UNKNOWN)
        if result is _UNKNOWN:
            for condition in term.domain:
                if not self.holds(condition):
                    raise Undefined(term)
            result = self.known[term] = self._leaf(term) if term.op.admits else self.compute(term)
        return result

    def compute(self, term: Term) -> Any:
        rule = BUILT_IN.get(term.op) or term.op.value
        if rule is None:
            raise Unsupported("{} has no value on an instance", term)
        return rule(term, self)

    def _leaf(self, leaf: Term) -> Any:
        if leaf in self._reading:
            raise StatementError("the value of {} is defined by itself", leaf)
        self._reading.add(leaf)
        try:
            result = self.read(leaf, self.data_of(leaf))
        finally:
            self._reading.discard(leaf)
        if not self.admits(leaf, result):
            raise Inadmissible(leaf)
        return result

    def data_of(self, leaf: Term) -> Any:
        return self.data[leaf] if leaf in self.data else self.missing(leaf)

    def missing(self, leaf: Term) -> Any:
        raise StatementError("the instance has no value for {}", leaf)

    def read(self, leaf: Term, data: Any) -> Any:
        if leaf.op.read:
            return leaf.op.read(leaf, data, self)
        return self._mask(leaf, data) if leaf.sort == SET else self.array(data)

    def _mask(self, leaf: Term, data: Any) -> list[bool]:
        entries, indices = data if isinstance(data, list | tuple) else [data], range(self.whole(leaf.length))
        if entries and all(type(entry) is bool for entry in entries):
            return list(entries)
        if not all(
            hasattr(entry, "__int__") and entry == int(entry) and int(entry) in indices for entry in entries
        ):
            raise StatementError(f"{{}} must list indices from 0 to {len(indices) - 1}, not {{}}", leaf, data)
        chosen = set(map(int, entries))
        return [index in chosen for index in indices]

    def admits(self, leaf: Term, result: Any) -> bool:
        return leaf.op.admits is not None and leaf.op.admits(leaf, result, self)

    def changed(self, data: Mapping[Any, Any]) -> Self:
        """The instance with other data for some leaves. What does not depend on them is kept."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        other.data, other._reading = {**self.data, **data}, set()
        stale = set(data)
        formulas = [item for item in other.data.items() if isinstance(item[1], (Term, list, tuple))]
        defined = [(leaf, used) for leaf, rule in formulas if (used := _defining(rule))]
        while more := [leaf for leaf, used in defined if leaf not in stale and not stale.isdisjoint(used)]:
            spend(len(defined) / 10)
            stale.update(more)
        spend(1 + (len(self.known) + len(other.data)) / 10)
        other.known = {term: known for term, known in self.known.items() if stale.isdisjoint(inputs(term))}
        return other

    def holds(self, statement: Term, negated: bool = False) -> bool:
        """Raises Undefined or Undecided unless the parts that have a truth value settle the whole."""
        op = statement.op
        if op in ACCEPTED_SIGNS:
            left, right = statement.args
            possible, accepted = self.possible_signs(self.add([self(left), -self(right)])), ACCEPTED_SIGNS[op]
            if possible <= accepted or not possible & accepted:
                return (possible <= accepted) != negated
            raise Undecided(statement)
        if op is Not:
            return self.holds(statement.args[0], not negated)
        if op not in (And, Or, Implies):
            for defined in statement.args:
                self(defined)
            return (statement is not core.FALSE) != negated
        settling, trouble = op is not And, None
        for position, part in enumerate(statement.args):
            try:
                if self.holds(part, op is Implies and position == 0) == settling:
                    return settling != negated
            except (Undefined, Undecided) as error:
                # A part that is only undecided might yet have settled the whole.
                trouble = trouble if isinstance(trouble, Undecided) else error
        if trouble:
            raise trouble
        return settling == negated

    def whole(self, term: Term) -> int:
        """The value of a length or a count."""
        top, bottom = self.ratio(self(term))
        if bottom != 1:
            raise Undecided("a count is not whole")
        return top

    def fits(self, term: Term, entries: Any) -> bool:
        """Whether a value has the term's shape."""
        return self.has_shape(entries, tuple(map(self.whole, term.shape)))

    def sign(self, number: Any) -> int:
        possible = self.possible_signs(number)
        if len(possible) > 1:
            raise Undecided("a sign is not settled")
        return min(possible)

    def magnitude(self, number: Any) -> Any:
        return self.maximum([number, -number])

    def multiply(self, factors: Sequence[Any]) -> Any:
        return math.prod(factors)

    def minimum(self, numbers: Sequence[Any]) -> Any:
        return -self.maximum([-number for number in numbers])

    def dot(self, left: Sequence[Any], right: Sequence[Any]) -> Any:
        return self.add([x * y for x, y in zip(left, right, strict=True)])

    def power(self, base: Any, exponent: Fraction) -> Any:
        if exponent.denominator != 1 or exponent.numerator < 0:
            allowed = {1} | ({0} if exponent.numerator > 0 else {-1} if exponent.denominator == 1 else set())
            possible = self.possible_signs(base)
            if not possible <= allowed:
                raise (Undecided if possible & allowed else Undefined)("a root or a quotient")
        return self.raised(base, exponent)

    def sqrt(self, number: Any) -> Any:
        return self.power(number, core.HALF.value)

    def log(self, number: Any) -> Any:
        if self.sign(number) <= 0:
            raise Undefined("a logarithm")
        return self.log_of_positive(number)

    @abstractmethod
    def array(self, data: Any) -> Any:
        """A number, or nested lists of numbers, in this arithmetic."""

    @abstractmethod
    def has_shape(self, entries: Any, shape: tuple[int, ...]) -> bool: ...

    @abstractmethod
    def ratio(self, number: Any) -> tuple[int, int]:
        """In lowest terms. Raises Undecided unless the number is plainly rational."""

    @abstractmethod
    def possible_signs(self, number: Any) -> set[int]: ...

    @abstractmethod
    def enclosure(self, low: Any, high: Any) -> Any:
        """A number of which it is known only that it lies between two others."""

    @abstractmethod
    def add(self, addends: Sequence[Any]) -> Any: ...

    @abstractmethod
    def maximum(self, numbers: Sequence[Any]) -> Any: ...

    @abstractmethod
    def raised(self, base: Any, exponent: Fraction) -> Any: ...

    @abstractmethod
    def exp(self, number: Any) -> Any: ...

    @abstractmethod
    def log_of_positive(self, number: Any) -> Any: ...


def _defining(data: Any) -> frozenset[Term]:
    """The leaves that the formulas in some data mention."""
    if isinstance(data, list | tuple):
        spend(len(data) / 10)
        return frozenset().union(*map(_defining, data))
    return inputs(data) if type(data) is Term else frozenset()
