"""The linear and the misspecified model: the symbols that statements about the lasso are written in."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any

import sympy as sp

from l1proofs.language.estimators import declared
from l1proofs.language.functions import norm_inf, size
from l1proofs.language.norms import Norm
from l1proofs.language.operands import Index, LinearMap, Operand, build
from l1proofs.language.translation import Scalar, as_scalar, to_sympy, to_term
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.symbols import length_symbol
from l1proofs.trusted.theories import (
    chance,
    design,
    lasso,
    matrices,
    means,
    norm_cones,
    norms,
    random_matrices,
    scalars,
    selections,
    sparsity,
    vectors,
)

CONE = 3


def _exact(value: Any) -> sp.Expr:
    """With any float as its shortest decimal, before sympy computes with it."""
    scalar = as_scalar(value)
    return to_sympy(to_term(scalar)) if scalar.has(sp.Float) else scalar


def _scale(value: Any, name: str) -> sp.Expr:
    scale = _exact(value)
    if not scale.is_positive or to_term(scale).is_random:
        raise StatementError(f"{name} must be fixed and positive, such as Rational(1, 2), not {value}")
    return scale


def _is_full(denominator: str) -> bool:
    if denominator not in ("support", "full"):
        raise StatementError(f"denominator must be 'support' or 'full', not {denominator!r}")
    return denominator == "full"


class _Regression:
    """A fixed design, additive noise, and any lasso solution.

    An estimator is fitted to the model's response, unless `y` gives another.
    """

    n = Scalar(length_symbol("n"))
    p = Scalar(length_symbol("p"))

    def __init__(
        self,
        loss_scale: Any = 1,
        columns: str = "normalised",
        noise: str = "gaussian",
        penalty_scale: Any = 1,
    ) -> None:
        self.loss_scale = _scale(loss_scale, "loss_scale")
        self.penalty_scale = _scale(penalty_scale, "penalty_scale")
        self.sigma = sp.Symbol("sigma", positive=True)
        self.delta = self.level("delta")
        self.lam = self.statistic("lambda")
        self.eps = self.noise("epsilon", noise, self.sigma)
        self._observe(build(matrices.Design, "X", self.n, self.p, columns))

    def _observe(self, X: Operand) -> None:
        self.X = X
        self.y = self.define("y", self._mean() + self.eps)
        self.beta_hat = self.lasso("beta_hat", self.lam)
        self.S_hat = self.subset("S_hat", support_of=self.beta_hat)
        units = 2 * self.loss_scale / self.penalty_scale
        rate = sp.sqrt(2 * sp.log(2 * self.p / self.delta) / self.n)
        self.lam0 = self.define("lambda_0", units * self.sigma * rate)
        self.noise_event = units * norm_inf(self.X.T @ self.eps) / self.n <= self.lam0

    def _mean(self) -> Operand:
        raise NotImplementedError

    def vector(self, name: str, length: sp.Symbol = p) -> Operand:
        """Any fixed vector. A length is the model's n or p, or another positive integer symbol."""
        return build(vectors.VectorSymbol, name, length)

    def ones(self, length: sp.Symbol = p) -> Operand:
        """The vector whose entries are all 1."""
        return build(vectors.Ones, length)

    def subset(self, name: str, support_of: Operand | None = None) -> Operand:
        """Any fixed set of columns, or else the set on which a vector is non-zero."""
        if support_of is None:
            return build(vectors.SetSymbol, name, self.p)
        return build(sparsity.Support, name, support_of)

    def index(self, name: str, length: sp.Symbol = p) -> Index:
        """Any one column, or any one row if `length` is the model's n."""
        return Index(build(vectors.Coordinate, name, length).term)

    def unit(self, j: Index) -> Operand:
        """The vector with 1 at an index, and 0 elsewhere."""
        return build(vectors.UnitVector, j)

    def column(self, j: Index) -> Operand:
        """A column of X."""
        return self.X @ self.unit(j)

    def above(self, vector: Operand, threshold: Any) -> Operand:
        """The set of the indices at which a vector exceeds a threshold in absolute value."""
        return build(selections.Above, vector, threshold)

    def projection(self, S: Operand) -> LinearMap:
        """The orthogonal projection on the span of the columns in S, which need not be independent."""
        return LinearMap(lambda vector: build(selections.Projected, self.X, S, vector), shown=f"P[{S}]")

    def matrix(self, name: str, rows: sp.Symbol = n) -> Operand:
        """Any fixed matrix with p columns."""
        return build(matrices.Design, name, rows, self.p, matrices.FREE)

    def any_norm(self, name: str) -> Norm:
        """Any fixed norm on vectors of length p."""
        return Norm.of(norms.AnyNorm, name, self.p)

    def group_norm(self, name: str) -> Norm:
        """The sum of the 2-norms on the groups of any fixed partition of the columns."""
        return Norm.of(norms.GroupNorm, name, self.p)

    def weighted_norm(self, weights: Operand) -> Norm:
        """Σ|weights_j|·|v_j|."""
        return Norm.of(norms.WeightedNorm, weights)

    def sorted_norm(self, weights: Operand) -> Norm:
        """Σ|weights_j|·|v_j|, with the entries of both in order of falling size."""
        return Norm.of(norms.SortedNorm, weights)

    def level(self, name: str) -> sp.Expr:
        """Any fixed number strictly between 0 and 1."""
        return build(scalars.Level, name)

    def define(self, name: str, term: Any) -> Any:
        """A name for a scalar or a vector. Results print the name, and its definition once."""
        return build(vectors.NamedVector if isinstance(term, Operand) else scalars.Named, name, term)

    def noise(self, name: str, law: str = "gaussian", scale: Any = 1) -> Operand:
        """A further random vector of length n, independent of all others."""
        return build(chance.Noise, name, self.n, scale, law)

    def standard_normal(self, name: str) -> sp.Expr:
        """A standard normal number, independent of all other random terms."""
        return build(chance.StandardNormal, name)

    def statistic(self, name: str) -> sp.Expr:
        """Any positive number that may depend on the noise, as lam may."""
        return build(chance.Statistic, name)

    def lasso(self, name: str, lam: Any, y: Operand | None = None) -> Operand:
        """Any solution for another penalty, such as a formula in n."""
        penalty = self.penalty_scale * _exact(lam)
        return build(lasso.LassoSolution, name, self.X, y or self.y, penalty, self.loss_scale)

    def minimiser(
        self,
        name: str,
        objective: Callable[[Operand], Any],
        subject_to: Callable[[Operand], Any] | None = None,
    ) -> Operand:
        """Any minimiser over b of `objective(b)`, among the b that meet the statements `subject_to(b)`."""
        return declared(name, self.p, objective, subject_to)

    def least_squares(self, name: str, S: Operand | None = None, y: Operand | None = None) -> Operand:
        """On the columns in S, or on all. It is defined where those columns are independent."""
        return self.define(name, self.gram_solve(self.X.T @ (y or self.y) / self.n, S))

    def ridge(self, name: str, lam: Any, y: Operand | None = None) -> Operand:
        """The minimiser of ‖y − Xb‖₂² + lam·‖b‖₂²."""
        return build(lasso.Ridge, name, self.X, y or self.y, lam)

    def adaptive_lasso(
        self, name: str, lam: Any, initial: Operand, gamma: Any = 1, y: Operand | None = None
    ) -> Operand:
        """The minimiser of ‖y − Xb‖₂²/n + lam·Σ|b_j|/|initial_j|^gamma, for independent columns."""
        return build(lasso.AdaptiveLasso, name, self.X, y or self.y, lam, initial, gamma)

    def coordinate_descent(
        self, name: str, lam: Any, start: Operand, sweeps: Any, y: Operand | None = None
    ) -> Operand:
        """`start` after so many cyclic sweeps on ‖y − Xb‖₂²/n + lam·‖b‖₁."""
        count = to_sympy(to_term(sweeps), lengths=())
        if not (count.is_integer and count.is_nonnegative):
            raise StatementError(f"the number of sweeps must be a whole number, not {sweeps}")
        return build(lasso.CoordinateDescent, name, self.X, y or self.y, lam, start, sweeps)

    def on_path(self, S: Operand) -> sp.Basic:
        """The event that for some penalty a lasso solution has the support S."""
        return build(lasso.OnPath, self.X, self.y, S) > 0

    def fewest_nonzeros(self) -> sp.Expr:
        """The least number of non-zero entries among all the solutions that beta_hat may be."""
        return build(lasso.FewestNonZeros, self.beta_hat)

    def compatibility(self, S: Operand, L: Any = CONE, norm: Norm | None = None) -> sp.Expr:
        """φ(S, L): the root of the least #S·vᵀΣv/‖v[S]‖₁² in the cone ‖v[~S]‖₁ ≤ L·‖v[S]‖₁.

        Another norm takes the place of ℓ1, and the square of its subspace constant that of #S.
        """
        if norm is not None:
            return build(norm_cones.NormCompatibility, self.X, norm, S, L)
        return build(design.Compatibility, self.X, S, L)

    def eigenvalue_within(self, norm: Norm, L: Any) -> sp.Expr:
        """The root of the least vᵀΣv/‖v‖₂² in the cone norm(v) ≤ L·‖v‖₂."""
        return build(norm_cones.EigenvalueWithin, self.X, norm, L)

    def restricted_eigenvalue(
        self, S: Operand, L: Any = CONE, denominator: str = "support", norm: Norm | None = None
    ) -> sp.Expr:
        """κ(S, L): the root of the least vᵀΣv/‖v[S]‖₂² in the cone, or of vᵀΣv/‖v‖₂² with "full"."""
        if norm is not None:
            return build(norm_cones.NORM_RESTRICTED[_is_full(denominator)], self.X, norm, S, L)
        return build(design.RESTRICTED[_is_full(denominator)], self.X, S, L)

    def uniform_restricted_eigenvalue(self, s: Any, L: Any = CONE, denominator: str = "support") -> sp.Expr:
        """κ(≤s, L): the least restricted eigenvalue over all sets of at most s columns."""
        return build(list(design.ON_ONE_SET)[_is_full(denominator)], self.X, s, L)

    def least_eigenvalue(self, S: Operand | None = None) -> sp.Expr:
        """Of Σ = XᵀX/n, or of its block on S."""
        return build(design.LeastBlockEigenvalue, self.X, S) if S else build(design.LeastEigenvalue, self.X)

    def largest_eigenvalue(self, S: Operand | None = None) -> sp.Expr:
        """Of Σ = XᵀX/n, or of its block on S."""
        return (
            build(design.LargestBlockEigenvalue, self.X, S) if S else build(design.LargestEigenvalue, self.X)
        )

    def coherence(self) -> sp.Expr:
        """The largest absolute entry of Σ off its diagonal."""
        return build(design.Coherence, self.X)

    def irrepresentable(self, S: Operand, signs: Operand | None = None) -> sp.Expr:
        """‖Σ[~S, S]·Σ[S, S]⁻¹·signs[S]‖∞, or its largest value over all signs. Σ[S, S] must be invertible."""
        if signs is None:
            return build(design.Irrepresentable, self.X, S)
        return norm_inf((self.X.T @ (self.X @ self.gram_solve(signs, S)) / self.n)[~S])

    def gram_solve(self, vector: Operand, S: Operand | None = None) -> Operand:
        """Σ⁻¹·vector, or Σ[S, S]⁻¹·vector[S] with zeros outside S. That matrix must be invertible."""
        return Operand(design.gram_solve(self.X.term, None if S is None else to_term(S), to_term(vector)))

    def extremal(self, constant: sp.Expr) -> Operand:
        """A vector that attains a design constant, for use with the fact `attained`."""
        return build(design.Extremal, constant.doit())

    def likeliest(self, vector: Operand, S: Operand, level: Any) -> Operand:
        """The unit vector of the entry in S that is likeliest to exceed a level, for `union_of_entries`."""
        return build(means.Likeliest, vector, S, level)

    def largest_column_norm(self, matrix: Operand | None = None) -> sp.Expr:
        """The largest Euclidean norm of a column of X, or of another matrix."""
        return norm_inf(self.column_norms(matrix))

    def scaled_rows(self, factors: Operand, matrix: Operand | None = None) -> Operand:
        """X, or another matrix, with each row multiplied by an entry of a vector."""
        return build(random_matrices.ScaledRows, factors, matrix or self.X)

    def column_norms(self, matrix: Operand | None = None) -> Operand:
        """The Euclidean norms of the columns of X, or of another matrix."""
        return build(matrices.ColumnNorms, matrix or self.X)

    def row_maxima(self, matrix: Operand | None = None) -> Operand:
        """The largest absolute entry in each row of X, or of another matrix."""
        return build(matrices.RowMaxima, matrix or self.X)

    def contracts(self, after: Operand, before: Operand, L: Any) -> sp.Basic:
        """That after[i, j] = g_i(before[i, j]) for some L-Lipschitz functions with g_i(0) = 0."""
        return build(matrices.Contracts, before, after, L) > 0


class LinearModel(_Regression):
    """y = X beta0 + eps, and beta_hat minimises loss_scale·‖y − Xb‖²/n + penalty_scale·lam·‖b‖₁."""

    def _mean(self) -> Operand:
        self.beta0 = self.vector("beta^0")
        self.S0 = self.subset("S_0", support_of=self.beta0)
        self.s0 = self.define("s_0", size(self.S0))
        self.phi = self.define("phi", self.compatibility(self.S0))
        return self.X @ self.beta0

    def with_correlations(self, inside: Any, across: Any) -> LinearModel:
        """The model in which two columns of S0 have the correlation `inside`, and any other two `across`."""
        model = copy.copy(self)
        model._observe(build(matrices.TwoLevelDesign, "X", self.n, self.S0, inside, across))
        return model


class MisspecifiedModel(_Regression):
    """y = f + eps for any vector f. `beta` is any vector to compare with; `S`, `s` and `phi` refer to it."""

    def _mean(self) -> Operand:
        self.f = self.vector("f", self.n)
        self.beta = self.vector("beta")
        self.S = self.subset("S", support_of=self.beta)
        self.s = self.define("s", size(self.S))
        self.phi = self.define("phi", self.compatibility(self.S))
        self.oracle = build(lasso.Oracle, "beta_star", self.X, self.f, self.lam)
        return self.f
