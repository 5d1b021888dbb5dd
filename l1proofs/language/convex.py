"""The convex-loss model: the symbols that statements about the lasso with a convex loss are written in."""

from __future__ import annotations

from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from l1proofs.language.functions import norm1, size
from l1proofs.language.linear import CONE
from l1proofs.language.operands import Index, Operand, build
from l1proofs.language.translation import Scalar
from l1proofs.trusted.terms.symbols import length_symbol
from l1proofs.trusted.theories import convex, margins, matrices, row_risks, scalars, sparsity, vectors


class ConvexLossModel:
    """Independent labels, any convex L-Lipschitz loss, and beta_hat a minimiser of mean loss + lam * ||b||_1.

    X has k rows and its columns are not normalised. Row i is observed w[i] times, and n is the sum of w.
    `beta` is any vector to compare with; `S`, `s` and `phi` refer to it, and it is the centre of every ball.
    Risks take predictions, as in `m.excess(m.X @ m.beta_hat)`.
    """

    def __init__(self) -> None:
        self.k, self.p = Scalar(length_symbol("k")), Scalar(length_symbol("p"))
        self.L, self.lam, self.M = sp.symbols("L lambda M", positive=True)
        self.delta = build(scalars.Level, "delta")
        self.X = build(matrices.Design, "X", self.k, self.p, "free")
        self.loss = build(convex.Loss, "ell", self.L)
        self.w = build(convex.RowCounts, "w", self.k)
        self.pi = build(convex.LabelLaw, "pi", self.k)
        self.sample = build(convex.Sample, self.X, self.loss, self.w, self.pi)
        self.y = build(convex.Labels, "y", self.sample)
        self.n = build(convex.Observations, "n", self.w)
        self.K = build(convex.ColumnScale, "K", self.sample)
        self.rademacher = build(row_risks.SignedColumns, self.sample)
        self.least_chance = build(convex.LeastChance, self.pi)
        self.is_logistic = build(convex.LossIs, self.sample, "logistic") > 0
        self.is_hinge = build(convex.LossIs, self.sample, "hinge") > 0

        self.f = build(vectors.VectorSymbol, "f", self.k)
        self.f0 = build(convex.BayesRule, "f^0", self.sample)
        self.beta = build(vectors.VectorSymbol, "beta", self.p)
        self.beta_hat = build(convex.PenalisedMinimiser, "beta_hat", self.y, self.lam)
        self.S = build(sparsity.Support, "S", self.beta)
        self.s = build(scalars.Named, "s", size(self.S))
        self.phi = build(scalars.Named, "phi", build(convex.MeanCompatibility, self.sample, self.S, CONE))
        self.G = build(margins.MarginSymbol, "G")

        rate = sp.sqrt(2 * sp.log(2 * self.p) / self.n)
        self.lam0 = build(scalars.Named, "lambda_0", 4 * self.L * self.K * rate / self.delta)
        self.Z = self.supremum(self.M)
        self.noise_event = self.lam0 * self.M >= self.Z
        error = self.beta_hat - self.beta
        self.shrinkage = self.M / (self.M + norm1(error))
        self.beta_tilde = build(vectors.NamedVector, "beta_tilde", self.beta + error * self.shrinkage)

    def vector(self, name: str) -> Operand:
        """Any fixed vector of coefficients."""
        return build(vectors.VectorSymbol, name, self.p)

    def risk(self, predictions: Operand) -> sp.Expr:
        """The expected mean loss."""
        return build(convex.Risk, self.sample, predictions)

    def row(self, name: str) -> Index:
        """Any one row of X."""
        return Index(build(vectors.Coordinate, name, self.k).term)

    def unit(self, row: Index) -> Operand:
        """The vector with 1 at a row, and 0 elsewhere."""
        return build(vectors.UnitVector, row)

    def row_risks(self, predictions: Operand) -> Operand:
        """Each row's expected loss."""
        return build(row_risks.RowRisks, self.sample, predictions)

    def excess(self, predictions: Operand) -> sp.Expr:
        """The risk, less that of f0."""
        return build(convex.ExcessRisk, self.sample, predictions)

    def empirical_risk(self, predictions: Operand) -> sp.Expr:
        """The mean loss over the observations."""
        return build(convex.EmpiricalRisk, self.y, predictions)

    def process(self, predictions: Operand) -> sp.Expr:
        """The empirical risk, less the risk."""
        return build(convex.EmpiricalProcess, self.y, predictions)

    def norm(self, predictions: Operand) -> sp.Expr:
        """The root mean square over the observations."""
        return build(convex.MeanNorm, self.w, predictions)

    def supremum(self, radius: Any) -> sp.Expr:
        """The most that the process moves within this l1 distance of beta."""
        return build(convex.ProcessSupremum, self.y, self.beta, radius)

    def signed_supremum(self, radius: Any) -> sp.Expr:
        """The expected most that the mean loss moves within that distance, with a fair sign on each observation."""
        return build(row_risks.SignedSupremum, self.sample, self.beta, radius)

    def reach(self, radius: Any) -> sp.Expr:
        """The furthest that a prediction gets from f0 within this l1 distance of beta."""
        return build(convex.Reach, self.f0, self.beta, radius)

    def margin(self, G: Operand, radius: Any) -> Boolean:
        """That excess(X @ b) >= G(norm(X @ b - f0)) for every b within this l1 distance of beta."""
        return build(convex.MarginHolds, self.f0, G, self.beta, radius) > 0

    def breach(self, G: Operand, radius: Any) -> Operand:
        """A point of that ball at which the margin condition fails, if any, for the fact `margin_breach`."""
        return build(row_risks.Breach, build(convex.MarginHolds, self.f0, G, self.beta, radius))

    @staticmethod
    def power_margin(c: Any, q: Any) -> Operand:
        """The function c * u**q, for c > 0 and a rational q > 1."""
        return build(margins.PowerMargin, c, q)
