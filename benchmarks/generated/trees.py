"""Claims as plain trees. Building one evaluates nothing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any


@dataclass(frozen=True)
class Tree:
    op: str
    args: tuple[Any, ...]
    """Trees, but for a number's value, a leaf's name and kind, and a power's exponent."""

    def __add__(self, other: Any) -> Tree:
        return node("+", self, other)

    def __sub__(self, other: Any) -> Tree:
        return node("-", self, other)

    def __rsub__(self, other: Any) -> Tree:
        return node("-", other, self)

    def __mul__(self, other: Any) -> Tree:
        return node("*", self, other)

    def __truediv__(self, other: Any) -> Tree:
        return node("/", self, other)

    def __rtruediv__(self, other: Any) -> Tree:
        return node("/", other, self)

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: int | Fraction) -> Tree:
        return Tree("**", (self, Fraction(exponent)))

    def __abs__(self) -> Tree:
        return node("abs", self)

    def __getitem__(self, indices: Tree) -> Tree:
        return node("mask", self, indices)

    def __invert__(self) -> Tree:
        return node("complement", self)

    def __ge__(self, other: Any) -> Tree:
        return node(">=", self, other)

    def __gt__(self, other: Any) -> Tree:
        return node(">", self, other)

    def __repr__(self) -> str:
        if self.op in ("number", "leaf"):
            return str(self.args[0])
        parts = list(map(str, self.args))
        return f"{self.op}({', '.join(parts)})" if self.op[0].isalpha() else f"({f' {self.op} '.join(parts)})"

    def walk(self) -> Iterator[Tree]:
        yield self
        for part in self.args:
            if isinstance(part, Tree):
                yield from part.walk()

    def at(self, replacements: Mapping[Tree, Tree]) -> Tree:
        if self in replacements:
            return replacements[self]
        return Tree(self.op, tuple(a.at(replacements) if isinstance(a, Tree) else a for a in self.args))


def tree(value: Any) -> Tree:
    return value if isinstance(value, Tree) else Tree("number", (Fraction(value),))


def node(op: str, *parts: Any) -> Tree:
    return Tree(op, tuple(map(tree, parts)))


def leaf(name: str, kind: str = "model") -> Tree:
    """A user's symbol, whose kind lists its assumptions, or else a term of the model."""
    return Tree("leaf", (name, kind))


@dataclass(frozen=True)
class Lemma:
    name: str
    goal: Tree
    given: tuple[Tree, ...] = ()
    using: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Case:
    family: str
    goal: Tree
    given: tuple[Tree, ...] = ()
    using: tuple[Any, ...] | None = None
    """Axioms' names, tuples (name, *arguments) and pairs (lemma, replacements). None asks `prove` instead."""

    @property
    def leaves(self) -> list[Tree]:
        parts = (part for statement in (self.goal, *self.given) for part in statement.walk())
        return list(dict.fromkeys(part for part in parts if part.op == "leaf"))

    @property
    def estimator(self) -> Tree | None:
        """A claim declares at most one."""
        parts = (part for statement in (self.goal, *self.given) for part in statement.walk())
        return next((part for part in parts if part.op == "minimiser"), None)

    def __str__(self) -> str:
        kinds = dict(each.args for each in self.leaves if each.args[1] != "model")
        return f"{self.goal} given {list(self.given)} for {kinds} using {self.using}"
