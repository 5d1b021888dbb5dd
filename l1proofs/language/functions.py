"""The functions that statements are written with."""

from __future__ import annotations

from typing import Any

import sympy as sp

from l1proofs.language.operands import Operand, build
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.theories import chance, random_matrices, scalars, sparsity, vectors


def norm1(vector: Operand) -> sp.Expr:
    """The sum of the absolute entries."""
    return build(vectors.Norm1, vector)


def norm2(vector: Operand) -> sp.Expr:
    """The Euclidean norm."""
    return build(vectors.Norm2, vector)


def norm_inf(vector: Operand) -> sp.Expr:
    """The largest absolute entry."""
    return build(vectors.NormInf, vector)


def inner(first: Operand, second: Operand) -> sp.Expr:
    """The inner product of two vectors of one length."""
    return build(vectors.Inner, first, second)


def entrywise(first: Operand, second: Operand) -> Operand:
    """The entrywise product of two vectors of one length."""
    return build(vectors.Entrywise, first, second)


def equal(first: Operand, second: Operand) -> sp.Basic:
    """That two vectors are equal, which is stated as ‖first − second‖₁ = 0."""
    if not isinstance(first, Operand) and not isinstance(second, Operand):
        raise StatementError(f"equal compares two vectors: for numbers, write Eq({first}, {second})")
    return sp.Eq(norm1(first - second), 0, evaluate=False)


def nonnegative(vector: Operand) -> sp.Basic:
    """That no entry is negative."""
    return build(vectors.MinimumEntry, vector) >= 0


def norm0(vector: Operand) -> sp.Expr:
    """The number of non-zero entries."""
    return build(sparsity.NonZeroCount, vector)


def signs(vector: Operand) -> Operand:
    """The vector of signs: -1, 0 or 1 for each entry."""
    return build(sparsity.Signs, vector)


def smallest_entry(vector: Operand) -> sp.Expr:
    """The least absolute value among the non-zero entries, and 0 if there is none."""
    return build(sparsity.SmallestEntry, vector)


def size(indices: Operand) -> sp.Expr:
    """The number of indices in a set."""
    return build(vectors.Size, indices)


def Probability(event: Any) -> sp.Expr:
    """The probability that an event is defined and true."""
    for power in event.atoms(sp.Pow) if isinstance(event, sp.Basic) else ():
        if not (power.exp.is_Number or power.base.is_nonnegative):
            raise StatementError(
                f"the probability would leave out the outcomes with {power.base} < 0, as {power} has a symbolic"
                f" exponent: for an even one, write Pow(Abs({power.base}), {power.exp}, evaluate=False)"
            )
    return build(chance.Probability, sp.sympify(event) if isinstance(event, bool) else event)


def Expectation(number: Any) -> sp.Expr:
    """The mean of a random number. It is defined where the number is integrable."""
    return build(chance.Expectation, number)


def integrable(number: Any) -> sp.Basic:
    """That a random number is almost surely defined, and has a finite mean."""
    return build(chance.Integrable, number) > 0


def Limit(number: Any, index: sp.Symbol) -> sp.Expr:
    """The limit of a fixed number as a positive integer symbol grows, with every other symbol held."""
    return build(chance.Limit, number, index)


def absolute_power(number: Any, order: Any) -> sp.Expr:
    """|number|^order, for any order > 0. Unlike a power with a symbolic exponent, it is defined at 0."""
    return build(scalars.AbsolutePower, number, order)


def moment(number: Any, order: Any) -> sp.Expr:
    """E[|number|^order], for any order > 0."""
    return Expectation(absolute_power(number, order))


def mean_point(name: str, function: Any, variable: sp.Symbol, start: Any) -> sp.Expr:
    """The mean value theorem's point between `start` and the variable, for the fact `mean_value`."""
    return build(scalars.MeanPoint, name, function, variable, start)


def random_matrix(name: str, n: sp.Symbol, p: sp.Symbol, rows: str = "independent") -> Operand:
    """Any random n by p matrix with finitely many outcomes. `rows` is "independent" or "dependent".

    With "any-law", the rows are independent and may have any laws with a mean.

    A witness gives its law as `Z.values` and `Z.weights`.
    """
    values = build(random_matrices.LawValues, f"{name}.values", n, p)
    weights = build(random_matrices.LawWeights, f"{name}.weights", values, rows)
    return build(random_matrices.RandomMatrix, name, weights)
