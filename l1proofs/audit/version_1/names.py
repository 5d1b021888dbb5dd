"""Version 1 called each atom by its normal form, as in `exp(1/2*"t"^2 + Norm1((1)*mask("S", "v")))`."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable
from typing import Any

from l1proofs.trusted.errors import require
from l1proofs.trusted.kernel.encoding import RATIONAL, Decoder, rational
from l1proofs.trusted.limits import spend
from l1proofs.trusted.normal_form.formula import Formula, compare, every, some
from l1proofs.trusted.normal_form.linear_form import LinearForm
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.normal_form.polynomial import ONE, Poly, total
from l1proofs.trusted.terms.signatures import LENGTH, SCALAR, VECTOR, Part
from l1proofs.trusted.terms.term import AVERAGE, PI, Term, literal
from l1proofs.trusted.theories.chance import Probability
from l1proofs.trusted.theories.table import OPERATORS
from l1proofs.trusted.theories.vectors import NORMS

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"?|-?[0-9]+(?:/[0-9]+)?|\w+|>=|\S')


class AtomNames:
    """Reads names as polynomials in the atoms of a normaliser, which has met the proof's terms."""

    def __init__(self, normaliser: Normaliser, decode: Decoder) -> None:
        self._normaliser, self._decode = normaliser, decode
        self._read: dict[str, Poly] = {}
        self._tokens: list[str] = []

    def __call__(self, name: str) -> Poly:
        if name not in self._read:
            spend(len(name) / 4)
            self._tokens = ["", *reversed(TOKEN.findall(name))]
            try:
                self._read[name] = self._atom()
            except KeyError:  # a term that only sympy's rewriting brought in: nothing is known of it
                self._read[name] = self._normaliser.atoms.declare((name,))
        return self._read[name]

    def _skipped(self, token: str) -> bool:
        return self._tokens[-1] == token and bool(self._tokens.pop())

    def _after(self, *tokens: str) -> AtomNames:
        require(all(map(self._skipped, tokens)), "the name of an atom is malformed")
        return self

    def _several(self, read: Callable[[], Any], separator: str) -> list[Any]:
        found = [read()]
        while self._skipped(separator):
            found.append(read())
        return found

    def _closed(self, inside: Any) -> Any:
        self._after(")")
        return inside

    def _poly(self) -> Poly:
        return total(self._several(lambda: math.prod(self._several(self._factor, "*"), start=ONE), "+"))

    def _factor(self) -> Poly:
        if RATIONAL.fullmatch(self._tokens[-1]):
            return Poly.constant(rational(self._tokens.pop()))
        atom = self._atom()
        return atom ** int(self._tokens.pop()) if self._skipped("^") else atom

    def _atom(self) -> Poly:
        head, atoms = self._tokens[-1], self._normaliser.atoms
        unary = {"exp": atoms.exponential, "log": atoms.logarithm, "abs": atoms.absolute}
        unary |= {"sign": atoms.signum, "value": atoms.whole}
        if head in unary:
            return unary[head](self._closed(self._after(head, "(")._poly()))
        if head.startswith("root"):
            return atoms.root(self._closed(self._after(head, "(")._poly()), int(head.removeprefix("root")))
        if head == "max":
            return atoms.maximum(self._closed(self._after(head, "(")._several(self._poly, ",")))
        if head == "inner":
            first, second = self._closed(self._after(head, "(")._several(self._word, ","))
            return atoms.inner(self._normal(first), self._normal(second))
        if OPERATORS.get(head) in NORMS:
            return atoms.norm(OPERATORS[head], self._closed(self._after(head, "(")._vector()))
        term = PI if self._skipped("pi") else self._term()
        require(term.sort == SCALAR, "an atom is not a number")
        return self._normal(term)

    def _normal(self, term: Term) -> Any:
        return self._normaliser.normal(term, {})

    def _term(self) -> Term:
        """A named term, or the one that the normaliser has met with this operator and these normal forms."""
        head = self._tokens.pop()
        if head.startswith('"'):
            return self._decode(["symbol", json.loads(head)])
        require(head in OPERATORS, "the name of an atom is malformed")
        op = OPERATORS[head]
        if op is Probability:
            parts = [self._after("(", "not")._formula()]
        else:
            parts = [self._after("," if i else "(")._part(part) for i, part in enumerate(op.signature.parts)]
            parts += [self._after(";")._formula()] if op.chance == AVERAGE else []
        number = self._normaliser.atoms.number((op, *parts))
        return self._closed(self._normaliser.opaque[number])

    def _part(self, part: Part) -> Any:
        if part.is_text:
            return literal(json.loads(self._tokens.pop()))
        sort = OPERATORS[part.kinds[0]].signature.sort if part.kinds[0] in OPERATORS else part.kinds[0]
        if sort in (SCALAR, LENGTH):
            return self._poly()
        return self._vector() if sort == VECTOR else self._normal(self._term())

    def _vector(self) -> LinearForm:
        def multiple() -> LinearForm:
            factor = self._after("(")._poly()
            return self._normal(self._after(")", "*")._word()).times(factor)

        return sum([] if self._skipped("zero") else self._several(multiple, "+"), LinearForm())

    def _word(self) -> Term:
        head = self._tokens[-1]
        if head not in ("mask", "map", "adjoint"):
            return self._term()
        by = self._after(head, "(")._term()
        vector = self._closed(self._after(",")._word())
        return vector[by] if head == "mask" else (by if head == "map" else by.T) @ vector

    def _formula(self) -> Formula:
        head = self._tokens[-1]
        if head not in ("all", "some"):
            formula = compare(self._poly(), self._tokens.pop())
            self._after("0")
            return formula
        parts = [] if self._after(head, "[")._tokens[-1] == "]" else self._several(self._formula, ",")
        self._after("]")
        return every(parts) if head == "all" else some(parts)
