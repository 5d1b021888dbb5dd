"""Fixed matrices, and what is assumed of their columns."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from typing import Any

from l1proofs.trusted.limits import spend
from l1proofs.trusted.terms.axioms import Axiom, Condition, Form
from l1proofs.trusted.terms.term import NONNEGATIVE, Eq, Operator, Term
from l1proofs.trusted.terms.traversal import require_fixed
from l1proofs.trusted.theories.variables import X, n
from l1proofs.trusted.theories.vectors import Norm2, unit

NORMALISED, BOUNDED, FREE = STRICTEST_FIRST = ("normalised", "bounded", "free")


def _has_its_columns(X: Term, rows: Any, value: Any) -> bool:
    if not value.fits(X, rows):
        return False
    columns = zip(*rows, strict=True) if columns_of(X) != FREE else ()
    excess = {value.sign(value.add([value.dot(column, column), -value(X.n)])) for column in columns}
    return excess <= ({0} if columns_of(X) == NORMALISED else {-1, 0})


def _design_meaning(X: Term, show: Callable[[Term], str]) -> str:
    norms = {NORMALISED: f", each of norm √{show(X.n)}", BOUNDED: f", each of norm at most √{show(X.n)}"}
    shape = f"{show(X.n)} rows and {show(X.p)} columns"
    return f"{show(X)} is any fixed design with {shape}{norms.get(columns_of(X), '')}"


Design = Operator(
    "Design",
    "name: text, n: length, p: length, columns: normalised|bounded|free -> matrix n p",
    meaning=_design_meaning,
    admits=_has_its_columns,
)


def two_level_gram(X: Term, value: Any) -> list[list[Any]]:
    S = list(enumerate(value(X.S)))
    spend(len(S) ** 2 / 8)
    return [
        [value.array(1) if i == j else value(X.inside if a and b else X.across) for j, b in S] for i, a in S
    ]


def _has_its_gram(X: Term, rows: Any, value: Any) -> bool:
    if not value.fits(X, rows):
        return False
    columns, wanted = list(zip(*rows, strict=True)), two_level_gram(X, value)
    return not any(
        value.sign(value.add([value.dot(first, second), -value(X.n) * wanted[i][j]]))
        for i, first in enumerate(columns)
        for j, second in enumerate(columns)
    )


TwoLevelDesign = Operator(
    "TwoLevelDesign",
    "name: text, n: length, S: set p, inside: scalar, across: scalar -> matrix n p",
    meaning="{self} is any fixed design with {n} rows and {self.p} columns for which {self}ᵀ{self}/{n} has 1 on"
    " its diagonal, {inside} elsewhere in the block on {S}, and {across} in all other places",
    check=lambda X: require_fixed("a design", *X.args),
    admits=_has_its_gram,
)


def columns_of(X: Term) -> str:
    """What is assumed of the norms of a matrix's columns."""
    return X.columns.value if X.op is Design else NORMALISED if X.op is TwoLevelDesign else FREE


ColumnNorms = Operator(
    "ColumnNorms",
    "X: matrix n p -> vector p",
    text="colnorms({X})",
    tex=r"\operatorname{{colnorms}}\left({X}\right)",
    meaning="colnorms lists the Euclidean norms of a matrix's columns",
    value=lambda term, value: [value.sqrt(value.dot(c, c)) for c in zip(*value(term.X), strict=True)],
)
RowMaxima = Operator(
    "RowMaxima",
    "X: matrix n p -> vector n",
    text="rowmax({X})",
    tex=r"\operatorname{{rowmax}}\left({X}\right)",
    meaning="rowmax lists the largest absolute entry of each of a matrix's rows",
    value=lambda term, value: [value.maximum([value.magnitude(x) for x in row]) for row in value(term.X)],
)


def _contracts(term: Term, value: Any) -> Any:
    """A function that is Lipschitz on finitely many points extends to the line with the same constant."""
    origin = (value.array(0), value.array(0))
    rooms = (
        value.add([value(term.L) * value.magnitude(x - other_x), -value.magnitude(y - other_y)])
        for before, after in zip(value(term.F), value(term.G), strict=True)
        for (x, y), (other_x, other_y) in combinations([origin, *zip(before, after, strict=True)], 2)
    )
    return value.array(int(all(value.sign(room) >= 0 for room in rooms)))


Contracts = Operator(
    "Contracts",
    "F: matrix n p, G: matrix n p, L: scalar -> scalar",
    text="[{G} contracts {L:operand}·{F}]",
    tex=r"\left[{G} \text{{ contracts }} {L:operand} {F}\right]",
    meaning="{self} means that {G}[{_i}, {_j}] = {_g}ᵢ({F}[{_i}, {_j}]) for some functions {_g}ᵢ with"
    " Lipschitz constant {L} and {_g}ᵢ(0) = 0",
    sign=NONNEGATIVE,
    domain=lambda term: [term.L >= 0],
    value=_contracts,
)

normalised = Condition(X, "the columns of {} have norm √n", lambda X: columns_of(X) == NORMALISED)
bounded = Condition(X, "the columns of {} have norm at most √n", lambda X: columns_of(X) != FREE)

OPERATORS = (Design, TwoLevelDesign, ColumnNorms, RowMaxima, Contracts)
AXIOMS = (
    Axiom(
        "column_norm",
        "The model's assumption on the columns",
        Form([X, unit], Eq(Norm2(X @ unit) ** 2, n), [normalised]),
        Form([X, unit], Norm2(X @ unit) ** 2 <= n, [bounded]),
    ),
)
