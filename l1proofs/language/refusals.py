"""Spellings that numpy or a paper would allow, each refused with the one that is supported."""

from __future__ import annotations

from typing import Any, NoReturn

import numpy as np
import sympy as sp

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.signatures import MATRIX, SCALAR, SET, VECTOR

NORMS = "norm1(v), norm2(v), norm_inf(v) or inner(u, v)"
OF_A_MATRIX = (
    "apply it to a vector, as in X.T @ X @ v / n, or write m.coherence(), m.largest_eigenvalue(),"
    " m.least_eigenvalue() or m.largest_column_norm(); Σ⁻¹v is m.gram_solve(v), and eps.T @ X is X.T @ eps"
)
ENTRYWISE = (
    "entry by entry there are abs(v), abs(v)**q, signs(v) and entrywise(u, v); vectors are compared by"
    " equal(u, v) and nonnegative(v - u)"
)
ENTRIES = (
    'entries have no numbers, as the length is a symbol: write v[j] with j = m.index("j"), or v[S] with'
    ' S = m.subset("S")'
)
COLUMNS = (
    'write m.column(j) with j = m.index("j"), m.column(j)[i] for an entry, and X @ v[S] for the columns in S'
)
SUMS = (
    "a sum over the entries is norm1(v), norm2(v)**2, inner(u, v) or norm1(abs(v)**q), with v[S] for v to sum"
    " over a set, and their maximum is norm_inf(v)"
)
SELECTIONS = (
    'write m.above(v, t) for the set on which |v| > t, and m.subset("S", support_of=v) for the support'
)
FUNCTIONS = {
    "Sum": SUMS,
    "Piecewise": "write Max, Min or Abs, or one Implies for each case",
    "Integral": "write Expectation(Y) for a mean",
    **dict.fromkeys(("cosh", "sinh", "tanh"), "write it with exp, as .rewrite(exp) does"),
    **dict.fromkeys(("floor", "ceiling"), "write an integer symbol, with its two bounds as hypotheses"),
}
"""For the sympy classes that have no term."""
INSTEAD = {
    (SCALAR, VECTOR): f"write {NORMS}; {ENTRYWISE}",
    (SCALAR, MATRIX): OF_A_MATRIX,
    (SCALAR, SET): "write size(S); sets are compared by S <= T, and an index lies in S if j <= S",
    (
        VECTOR,
        SCALAR,
    ): "no number stands for each entry, so write v[j] + c for one entry, c * v for a multiple,"
    " abs(c) for the size of a number, and Eq(norm1(v), 0) for v = 0",
    (VECTOR, MATRIX): OF_A_MATRIX,
    (
        VECTOR,
        SET,
    ): "write v[S] for a vector on a set, size(S) to count it, and S | T, S & T, S - T or ~S for sets",
    (
        SET,
        VECTOR,
    ): 'write norm0(v) to count its non-zero entries, m.subset("S", support_of=v) for its support,'
    " and v.length for its length",
    (SET, SCALAR): ENTRIES,
    (SET, MATRIX): "its sizes are m.n and m.p",
    (MATRIX, VECTOR): "write X @ v or X.T @ v",
}
"""For what was wanted and what was given."""
CALLED = {VECTOR: ENTRIES, SET: INSTEAD[SCALAR, SET], MATRIX: INSTEAD[MATRIX, VECTOR]}
METHODS = {
    "shape": "its length is v.length, and the design's sizes are m.n and m.p",
    "size": "write size(S) for a set, and v.length for a vector",
    "dot": "write inner(u, v) or X @ v",
    "transpose": "write X.T",
    "inv": OF_A_MATRIX,
    "sign": "write signs(v)",
    "support": SELECTIONS,
    "issubset": INSTEAD[SCALAR, SET],
    **dict.fromkeys(
        ("c", "complement", "union", "intersection", "difference"), "write ~S, S | T, S & T or S - T"
    ),
    **dict.fromkeys(("norm", "sum", "mean", "max", "min", "abs"), INSTEAD[SCALAR, VECTOR]),
}


class NotForSympy(StatementError, sp.SympifyError):
    """Sympy lets this through where it would swallow a TypeError, as among the limits of a sum."""

    __str__ = StatementError.__str__

    def __init__(self, message: str) -> None:
        super().__init__(message)


class UnsupportedSpelling(NotForSympy, TypeError):
    """Sympy, numpy and Python each try an operation and catch their own kind of error, so it is all of them."""


def mismatch(wanted: str, given: str, shown: Any) -> UnsupportedSpelling:
    wanted_noun, noun = ("number" if sort == SCALAR else sort for sort in (wanted, given))
    instead = f": {INSTEAD[wanted, given]}" if (wanted, given) in INSTEAD else ""
    return UnsupportedSpelling(f"expected a {wanted_noun}, not the {noun} {shown}{instead}")


class RefusingNumber:
    """What a number of the model does when it is taken for a vector, a function or a float."""

    __iter__ = None  # or Python would go through it by __getitem__

    def __getitem__(self, index: Any) -> NoReturn:
        raise UnsupportedSpelling(
            f"the number {self} takes no index: index the vector, as in norm1(v[S]) or v[j]"
        )

    def __call__(self, *arguments: Any) -> NoReturn:
        raise UnsupportedSpelling(
            f"the number {self} takes no argument: write * for a product, norm1(v[S]) for a norm on a set, and"
            " m.compatibility(S, L) for φ on another set"
        )

    def __xor__(self, exponent: Any) -> NoReturn:
        raise UnsupportedSpelling(f"a power is written with **, not ^: {self}**{exponent}")

    def __float__(self) -> NoReturn:
        raise UnsupportedSpelling(
            f"{self} is a symbol, with no value: take sqrt, log and exp from sympy, not from math or numpy"
        )

    sqrt = log = __float__  # numpy calls these


class Refusing:
    """What a vector, a set or a matrix does when it is taken for a number, a list or an array."""

    @property
    def sort(self) -> str:
        raise NotImplementedError

    def _is_no_number(self, *ignored: Any) -> NoReturn:
        raise mismatch(SCALAR, self.sort, self)

    # Sympy asks for a float before it gives up on an object.
    __float__ = __rtruediv__ = __rpow__ = __mod__ = __floordiv__ = _is_no_number

    def __lt__(self, other: Any) -> NoReturn:
        selecting = f"; {SELECTIONS}" if self.sort == VECTOR else ""
        raise UnsupportedSpelling(f"{mismatch(SCALAR, self.sort, self)}{selecting}")

    __gt__ = __lt__

    def _is_no_array(self, *ignored: Any, **options: Any) -> NoReturn:
        instead = INSTEAD.get((SCALAR, self.sort), "call it, as in G(u)")
        raise UnsupportedSpelling(
            f"the {self.sort} {self} is a symbol, with no entries to go through: {instead}"
        )

    __iter__ = __contains__ = __array__ = __array_function__ = _is_no_array

    def __array_ufunc__(self, function: Any, method: str, *operands: Any, **options: Any) -> Any:
        """A numpy number may be a factor."""
        if function is np.multiply and method == "__call__" and np.isscalar(operands[0]):
            return operands[1] * operands[0]
        return self._is_no_array()

    def __rmatmul__(self, other: Any) -> NoReturn:
        raise UnsupportedSpelling(f"@ needs a matrix or a vector on its left: for a number, write c * {self}")

    def __xor__(self, other: Any) -> NoReturn:
        instead = (
            "(S - T) | (T - S), or ~S for the complement"
            if self.sort == SET
            else "** for a power, X.T for Xᵀ"
        )
        raise UnsupportedSpelling(f"the {self.sort} {self} takes no ^: write {instead}")

    def __len__(self) -> NoReturn:
        raise UnsupportedSpelling(
            f"len needs a known number, but that of {self} is a symbol: {METHODS['size']}"
        )

    def __bool__(self) -> bool:
        return True

    def __getattr__(self, name: str) -> NoReturn:
        shown = f"the {self.sort} {self}" if name in METHODS else repr(type(self).__name__)
        raise AttributeError(
            f"{shown} has no attribute {name!r}" + (f": {METHODS[name]}" if name in METHODS else "")
        )
