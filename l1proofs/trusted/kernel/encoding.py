"""Terms as JSON, over the operators of the theories. No text is ever evaluated.

A tree is a rational as a string, or a list: a tag, then its parts. A named term stands once in the table
`symbols`, and trees refer to it as ["symbol", name]. An integer is a position in the table `terms`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from l1proofs.trusted.errors import StatementError, require
from l1proofs.trusted.limits import MAX_DEPTH, MAX_DIGITS, PastLimit, spend
from l1proofs.trusted.terms.symbols import NOT, Symbol, symbol, words
from l1proofs.trusted.terms.term import Term, literal
from l1proofs.trusted.theories.table import OPERATORS

RATIONAL = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


def rational(text: Any) -> Fraction:
    if not isinstance(text, str) or not RATIONAL.fullmatch(text):
        raise StatementError(f"{text!r:.50} is not a rational number")
    if max(map(len, text.lstrip("-").split("/"))) > MAX_DIGITS:
        raise PastLimit("the number of digits of a number", MAX_DIGITS)
    spend(0.5 + (len(text) / 300) ** 2)
    return Fraction(text)


def position(index: Any, among: Sequence[Any], what: str) -> Any:
    require(type(index) is int and 0 <= index < len(among), f"{what} is cited that does not come before")
    return among[index]


class Encoder:
    def __init__(self) -> None:
        self.symbols: dict[str, Any] = {}
        self.terms: list[Any] = []
        self._named: dict[str, Term] = {}
        self._positions: dict[Term, int] = {}

    def tree(self, term: Term) -> Any:
        """The term written out, for a statement."""
        if term.value is not None:
            return str(term.value)
        if term.name is None:
            return [term.op.tag, *map(self.tree, term.args)]
        if self._named.setdefault(term.name, term) is not term:
            raise StatementError("two different symbols are named '{}'", term.name)
        if term.name not in self.symbols:
            assumptions = {
                w.removeprefix(NOT): not w.startswith(NOT) for w in words(term) if term.op is Symbol
            }
            parts = [term.name, assumptions] if term.op is Symbol else list(map(self.tree, term.args))
            self.symbols[term.name] = [term.op.tag, *parts]
        return ["symbol", term.name]

    def shared(self, term: Term) -> Any:
        """The term by its position in `terms`, for a proof."""
        if term.value is not None or term.name is not None:
            return self.tree(term)
        if term not in self._positions:
            self.terms.append([term.op.tag, *map(self.shared, term.args)])
            self._positions[term] = len(self.terms) - 1
        return self._positions[term]


class Decoder:
    def __init__(self, symbols: Mapping[str, Any], terms: Sequence[Any] = ()) -> None:
        self._trees = symbols
        self._named: dict[str, Term] = {}
        self._terms: list[Term] = []
        for tree in terms:
            self._terms.append(self(tree))

    def __call__(self, tree: Any, depth: int = 0) -> Term:
        spend(1)
        if depth > 2 * MAX_DEPTH:
            raise PastLimit("the depth of a term", MAX_DEPTH)
        if isinstance(tree, str):
            return literal(rational(tree))
        if not isinstance(tree, list):
            return position(tree, self._terms, "a term")
        tag, *parts = tree
        if tag == "symbol":
            (name,) = parts
            if name not in self._named:
                self._named[name] = self(self._trees[name], depth + 1)
                require(self._named[name].name == name, f"the symbol {name!r:.50} is defined as another")
            return self._named[name]
        if tag == Symbol.tag:
            name, assumptions = parts
            require(
                all(type(truth) is bool for truth in assumptions.values()), "an assumption is true or false"
            )
            return symbol(name, *(word if truth else NOT + word for word, truth in assumptions.items()))
        require(tag in OPERATORS, f"{tag!r:.50} is no operator")
        kinds = OPERATORS[tag].signature.spread(len(parts))
        require(kinds is not None, f"{tag} has the wrong number of parts")
        pairs = zip(kinds or (), parts, strict=True)
        return self.built(
            tag, [literal(part) if kind.is_text else self(part, depth + 1) for kind, part in pairs]
        )

    def built(self, tag: str, parts: list[Term]) -> Term:
        return OPERATORS[tag](*parts)
