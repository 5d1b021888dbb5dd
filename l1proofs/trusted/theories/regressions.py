"""The estimators that are penalised least squares, however they were spelt. They have faster rules."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from l1proofs.trusted.terms.symbols import Symbol, signs_of
from l1proofs.trusted.terms.term import (
    ONE,
    POSITIVE,
    ZERO,
    Add,
    Bound,
    Image,
    Masked,
    Mul,
    Number,
    Pow,
    Scaled,
    Sum,
    Term,
)
from l1proofs.trusted.terms.traversal import flattened
from l1proofs.trusted.theories.estimators import ESTIMATORS, Minimiser, problem_of
from l1proofs.trusted.theories.objectives import LinearConstraint, Minimisation
from l1proofs.trusted.theories.scalars import Named
from l1proofs.trusted.theories.vectors import Entrywise, Norm1, Ones


class Regression(NamedTuple):
    """Minimise scale·‖y − Xb‖₂²/n + l1·‖weights∘b‖₁ + l2·‖b‖₂² over the b with zeros∘b = 0.

    A penalty that is left out has the coefficient ZERO. One is there, and those that are, and the scale, are
    positive wherever the estimator is defined.
    """

    X: Term
    y: Term
    scale: Term
    l1: Term
    l2: Term
    weights: Term | None
    zeros: Term | None

    @property
    def is_plain(self) -> bool:
        return self.weights is None and self.zeros is None

    @property
    def is_lasso(self) -> bool:
        return self.is_plain and self.l2 is ZERO

    @property
    def is_ridge(self) -> bool:
        return self.is_plain and self.l1 is ZERO

    def arrays(self, value: Any) -> tuple[Any, Any, Any]:
        """X, y and the t for which a lasso minimises ‖y − Xb‖₂² + 2t‖b‖₁."""
        return value(self.X), value(self.y), value(self.l1) * value(self.X.n) / (2 * value(self.scale))


def _is_positive(number: Term) -> bool:
    """Plainly so, wherever it is defined."""
    if number.op in (Add, Mul):
        return bool(number.args) and all(map(_is_positive, number.args))
    if number.op in (Pow, Named):
        return _is_positive(number.base if number.op is Pow else number.args[1])
    if number.op in (Number, Symbol):
        return bool(number.value > 0) if number.op is Number else signs_of(number) == {1}
    return number.op.sign == POSITIVE


def _design_and_response(residual: Term, b: Term) -> tuple[Term, Term] | None:
    """Of y − Xb, or of Xb − y."""
    for y, fit in (residual.args, residual.args[::-1]) if residual.op is Sum else ():
        if fit.op is Scaled and fit.factor is -ONE:
            fit = fit.v
        else:
            y = y.v if y.op is Scaled and y.factor is -ONE else -y
        if fit.op is Image and fit.v is b and not (y.is_open or fit.X.is_open):
            return fit.X, y
    return None


def _times(coefficient: Term, n: Term) -> Term:
    """With 1/n cancelled, so that floats do not round it."""
    factors = flattened(Mul, coefficient)
    if n**-1 not in factors:
        return coefficient * n
    factors.remove(n**-1)
    return Mul(*factors) if factors[1:] else (*factors, ONE)[0]


def _is_diagonal(affine: Term) -> bool:
    """Whether it multiplies the variable by a vector, entry by entry: by its own value at 𝟏."""
    if affine.op is Sum:
        return all(map(_is_diagonal, affine.args))
    if affine.op in (Scaled, Masked, Entrywise):
        return any(part.is_open and _is_diagonal(part) for part in affine.args)
    return affine.op is Bound


def _read(problem: Minimisation) -> Regression | None:
    b, losses, l1, l2, weights, zeros = problem.variable, [], ZERO, ZERO, None, None
    for coefficient, norm, is_squared in problem.summands:
        if is_squared and (data := _design_and_response(norm.v, b)):
            losses.append((*data, _times(coefficient, data[0].n)))
        elif is_squared and norm.v is b and l2 is ZERO:
            l2 = coefficient
        elif norm.op is Norm1 and _is_diagonal(norm.v) and l1 is ZERO:
            l1, weights = coefficient, None if norm.v is b else problem.at(norm.v, Ones(b.n))
        else:
            return None
    for each in problem.constraints:
        if zeros or not (
            isinstance(each, LinearConstraint) and each.is_equality and _is_diagonal(each.affine)
        ):
            return None
        zeros = problem.at(each.affine, Ones(b.n))
    if len(losses) != 1 or (l1 is ZERO and l2 is ZERO):
        return None
    return Regression(*losses[0], l1, l2, weights, zeros)


@lru_cache(maxsize=4096)
def _regression(estimator: Term) -> Regression | None:
    problem = problem_of(estimator)
    assert problem is not None
    # The domain of a declared estimator admits a coefficient of 0, and those of the built-in ones do not.
    if estimator.op is Minimiser and not all(_is_positive(each.coefficient) for each in problem.summands):
        return None
    return _read(problem)


def regression_of(term: Term) -> Regression | None:
    return _regression(term) if term.op in ESTIMATORS else None


def lasso_of(term: Term) -> Regression | None:
    return found if (found := regression_of(term)) and found.is_lasso else None
