"""Vectors, sets, matrices and margins as users write them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, NoReturn

import numpy as np

from l1proofs.language.refusals import (
    CALLED,
    COLUMNS,
    ENTRIES,
    INSTEAD,
    OF_A_MATRIX,
    SELECTIONS,
    SUMS,
    NotForSympy,
    Refusing,
    UnsupportedSpelling,
    mismatch,
)
from l1proofs.language.translation import MODEL_LENGTHS, Wrapper, as_scalar, evaluated, to_sympy, to_term
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.signatures import MATRIX, SCALAR, SET, STATEMENT, VECTOR
from l1proofs.trusted.terms.term import Operator, Term
from l1proofs.trusted.theories import estimators, margins, random_matrices, selections, vectors


def wrapped(term: Term, lengths: Collection[str] = MODEL_LENGTHS) -> Any:
    """Any plain term in the form that users hold it."""
    return to_sympy(term, lengths) if term.sort in (SCALAR, STATEMENT) else Operand(term)


def build(op: Operator, *arguments: Any) -> Any:
    """An operator applied to what users hold."""
    parts = op.signature.spread(len(arguments))
    try:
        terms = [
            argument
            if parts and parts[i].is_text and isinstance(argument, str)
            else _as_part(argument, parts[i].kinds if parts else ())
            for i, argument in enumerate(arguments)
        ]
        return wrapped(op(*terms))
    except StatementError as error:
        raise type(error)(worded(error)) from None


def _as_part(argument: Any, wanted: Sequence[str] = ()) -> Term:
    """`wanted` are the sorts or the operators that may stand there."""
    if isinstance(argument, LinearMap):
        raise mismatch(wanted[0] if wanted and wanted[0] != MATRIX else VECTOR, MATRIX, argument)
    if VECTOR in wanted and isinstance(argument, list | tuple | np.ndarray):
        raise UnsupportedSpelling(
            'a claim is about all vectors, so it takes no array: write m.vector("v"), and give numbers as a witness'
        )
    if SET in wanted and isinstance(argument, bool):
        raise UnsupportedSpelling(f"== and != give no set: {SELECTIONS}")
    if SET in wanted and isinstance(argument, list | tuple | set | range):
        raise UnsupportedSpelling(f"a set is a symbol; {ENTRIES}")
    if vectors.Coordinate.tag in wanted and not isinstance(argument, Operand):
        raise UnsupportedSpelling(f"expected one index, not {argument}: {COLUMNS}")
    term = to_term(argument)
    if len(wanted) == 1 and (wanted[0], term.sort) in INSTEAD:
        raise mismatch(wanted[0], term.sort, as_text(term))
    return term


def worded(error: StatementError) -> str:
    """The message, with its terms in the user's notation."""
    return error.worded(lambda part: as_text(part) if isinstance(part, Term) else str(part))


class LinearMap(Refusing):
    """Lets `2 * X.T @ X @ v / n` and `v.T @ u` be typed as they are printed. Only the whole product is a term."""

    sort = MATRIX

    def __init__(self, action: Callable[[Any], Any], transposed: Any = None, shown: str = "A") -> None:
        self._action, self._shown, self._transposed = action, shown, transposed

    def __repr__(self) -> str:
        return self._shown

    @property
    def T(self) -> Any:
        if self._transposed is None:
            raise UnsupportedSpelling(f"transpose the factors of {self} one by one: (A @ B).T is B.T @ A.T")
        return self._transposed

    def __matmul__(self, other: Any) -> Any:
        if _is_matrix(other):
            return LinearMap(lambda vector: self @ (other @ vector), shown=f"{self}{other}")
        return self._action(other)

    def __mul__(self, factor: Any) -> LinearMap:
        if isinstance(factor, Operand | LinearMap):
            raise StatementError("the product of a matrix with a vector or a matrix is written with @, not *")
        scalar = as_scalar(factor)
        return LinearMap(
            lambda vector: scalar * (self @ vector), shown=f"({as_text(to_term(scalar))})·{self}"
        )

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> LinearMap:
        return self * (1 / as_scalar(divisor))

    def __neg__(self) -> LinearMap:
        return self * -1

    def _is_no_term(self, *ignored: Any) -> NoReturn:
        raise UnsupportedSpelling(f"{self} is no term by itself: {OF_A_MATRIX}")

    __add__ = __radd__ = __sub__ = __rsub__ = __pow__ = __abs__ = __getitem__ = __le__ = __ge__ = _is_no_term


def _is_matrix(operand: Any) -> bool:
    return isinstance(operand, LinearMap) or (isinstance(operand, Operand) and operand.term.sort == MATRIX)


class Operand(Wrapper, Refusing):
    """Any term that is neither a number nor a statement."""

    def __init__(self, term: Term) -> None:
        self.term = term

    @property
    def sort(self) -> str:
        return self.term.sort

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Operand) and self.term is other.term

    def __hash__(self) -> int:
        return hash(self.term)

    def __add__(self, other: Operand) -> Operand:
        return build(core.Sum, self, other)

    __radd__ = __rsub__ = __add__  # the other is no vector, so this only refuses it

    def __sub__(self, other: Operand) -> Operand:
        if self.term.sort == SET:
            return build(selections.Difference, self, other)
        return self + build(core.Scaled, -1, Operand(_as_part(other, [VECTOR])))

    def __and__(self, other: Operand) -> Operand:
        return build(selections.Intersection, self, other)

    def __or__(self, other: Operand) -> Operand:
        return build(selections.Union, self, other)

    def __le__(self, other: Operand) -> Any:
        """That one set lies in another."""
        if self.term.sort != SET or to_term(other).sort != SET:
            raise StatementError(
                f"<= and >= compare two numbers or two sets, not {self} and {other}: for the entrywise order"
                " of vectors, write nonnegative(v - u)"
            )
        return wrapped(core.Eq(vectors.Size((self - other).term), 0))

    def __ge__(self, other: Operand) -> Any:
        return other <= self if isinstance(other, Operand) else self <= other

    def __abs__(self) -> Operand:
        return build(selections.EntryPowers, self, 1)

    def __pow__(self, exponent: Any) -> Operand:
        """Entry by entry, of absolute values."""
        if self.sort == MATRIX:
            return self._as_map() ** exponent
        if self.term.op is selections.EntryPowers:
            product = wrapped(self.term.exponent) * as_scalar(exponent)
            return build(selections.EntryPowers, Operand(self.term.v), product)
        if not (as_scalar(exponent).is_even and as_scalar(exponent).is_positive):
            raise StatementError(f"a power of a vector takes absolute entries: write abs({self})**{exponent}")
        return build(selections.EntryPowers, self, exponent)

    def __pos__(self) -> Operand:
        return self

    def __neg__(self) -> Any:
        return self * -1

    def __mul__(self, factor: Any) -> Any:
        if self.term.sort == MATRIX:
            return self._as_map() * factor
        if isinstance(factor, Operand) and factor.term.sort == self.term.sort == VECTOR:
            raise StatementError(
                f"cannot multiply the vectors {self} and {factor}: write inner(u, v) or entrywise(u, v)"
            )
        return build(core.Scaled, factor, self)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> Any:
        return self * (1 / as_scalar(divisor))

    def __getitem__(self, indices: Any) -> Any:
        """With zeros outside a set, or the entry at an index."""
        if self.sort == MATRIX:
            raise UnsupportedSpelling(f"the matrix {self} takes no index: {COLUMNS}")
        if not isinstance(indices, Operand | bool):
            raise UnsupportedSpelling(f"{self} takes an index or a set; {ENTRIES}")
        if isinstance(indices, Index):
            return build(vectors.Inner, build(vectors.UnitVector, indices), self)
        return build(core.Masked, self, indices)

    def __invert__(self) -> Operand:
        return Operand(self.term.S) if self.term.op is core.Complement else build(core.Complement, self)

    def _as_map(self) -> LinearMap:
        return LinearMap(lambda vector: build(core.Image, self, vector), shown=str(self))

    def __matmul__(self, other: Any) -> Any:
        if self.sort != VECTOR:
            return self._as_map() @ other
        if isinstance(other, LinearMap) and getattr(other._transposed, "sort", None) == VECTOR:
            raise UnsupportedSpelling(
                f"there is no outer product {self}{other}: apply it, as in inner(v, w) * u"
            )
        return self.T @ other

    @property
    def T(self) -> LinearMap:
        op = vectors.Inner if self.sort == VECTOR else core.Correlations
        shown = f"{self}ᵀ" if self.term.name else f"({self})ᵀ"
        return LinearMap(lambda vector: build(op, self, vector), self, shown)

    @property
    def length(self) -> Any:
        return wrapped(self.term.length)

    def objective(self, b: Operand) -> Any:
        """What an estimator minimises, at b."""
        if (problem := estimators.problem_of(self.term)) is None:
            raise StatementError(f"{self} is no estimator, so it has no objective")
        build(core.Sum, self, b)  # refuses all but a vector of the same length
        return evaluated(problem.at(problem.objective, to_term(b)))

    def sums(self) -> Operand:
        """The sum of a matrix's rows."""
        return self.T @ build(vectors.Ones, self.term.n)

    @property
    def centred(self) -> Operand:
        """Each entry of a random matrix minus its mean."""
        return build(random_matrices.Centred, self)

    @property
    def weights(self) -> Operand:
        """The odds of a random matrix's outcomes, for a witness."""
        return Operand((self.term.Z if self.term.op is random_matrices.Centred else self.term).weights)

    @property
    def values(self) -> Operand:
        """The outcomes of a random matrix, for a witness."""
        return Operand(self.weights.term.values)

    @property
    def envelope(self) -> Operand:
        """The fixed matrix of the largest absolute value that each centred entry takes."""
        return build(random_matrices.Envelope, f"env({self.term.name})", self.weights)

    @property
    def deviation(self) -> Operand:
        """The fixed matrix of the entries' standard deviations."""
        return build(random_matrices.Deviation, f"sd({self.term.name})", self.weights)

    def __call__(self, at: Any) -> Any:
        """A margin's value."""
        if self.sort in CALLED:
            raise UnsupportedSpelling(f"the {self.sort} {self} is no function: {CALLED[self.sort]}")
        if self.term.op is margins.PowerMargin:
            return wrapped(self.term.c) * as_scalar(at) ** wrapped(self.term.q)
        return build(margins.MarginValue, self, at)

    def conjugate(self, at: Any) -> Any:
        """The value of a margin's convex conjugate."""
        return build(margins.Conjugate, self, at)


class Index(Operand):
    """One index j, so that v[j] is a number. Elsewhere it is the set that holds j alone."""

    _diff_wrt = True  # so that Sum(..., j) gets as far as the refusal

    def __float__(self) -> NoReturn:
        raise NotForSympy(f"the index {self} is no number: it lies in S if j <= S, and {SUMS}")
