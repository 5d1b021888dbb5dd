"""Thesis, section 1.1: the law of least squares, and Mallows's criterion. Columns are not normalised."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Expectation, LinearModel, Step, inner, norm2, size

m = LinearModel(columns="free")
u, v = m.vector("u"), m.vector("v")
t = sp.Symbol("t", positive=True)
full_rank = m.least_eigenvalue() > 0
estimate = m.least_squares("b_hat")
error = estimate - m.beta0


def covariance(u, v):
    """σ²·uᵀ(XᵀX)⁻¹v."""
    return m.sigma**2 * inner(u, m.gram_solve(v)) / m.n


chi_squared = norm2(m.X @ error) ** 2 / m.sigma**2
Claim(
    "thesis.ols",
    sp.And(
        sp.Eq(Expectation(inner(v, estimate)), inner(v, m.beta0)),
        sp.Eq(Expectation(inner(u, error) * inner(v, error)), covariance(u, v)),
        sp.Eq(Expectation(chi_squared), m.p),
    ),
    given=[full_rank],
    expect="proved",
    title="Least squares is unbiased with covariance σ²(XᵀX)⁻¹, and its prediction error has the mean pσ²",
    source="Thesis, section 1.1.1; slides, introduction",
    note="The law of the prediction error is in thesis.ols-chi-squared, which is only tested."
    " In the sum of the variances, the text has σ for σ².",
)
Claim(
    "thesis.ols-chi-squared",
    sp.Eq(Expectation(sp.exp(-t * chi_squared / m.p)), (1 + 2 * t / m.p) ** (-m.p / 2)),
    given=[full_rank, t <= 2],
    using=[],
    expect="tested",
    title="The prediction error of least squares, over σ², is χ² with p degrees of freedom",
    source="Thesis, section 1.1.1; slides, introduction",
    note="This is the Laplace transform of that law, which fixes it. A proof would need the Gaussian's"
    " invariance under rotations.",
)

Step(
    "thesis.1.1",
    sp.Eq(norm2(m.y - m.X @ m.beta0[m.S0] - m.eps), 0),
    using=[],
    expect="proved",
    title="Only the active columns enter the model",
    source="Thesis, (1.1)",
)

S = m.subset("S")
independent = m.least_eigenvalue(S) > 0
mean = m.X @ m.beta0
fresh_response = m.define("y_star", mean + m.noise("epsilon_star", scale=m.sigma))
fit = m.X @ m.least_squares("b_S", S)
bias = m.define("bias", norm2(m.X @ m.least_squares("a_S", S, y=mean) - mean))
training_error = norm2(fit - m.y) ** 2


def risk(predictions):
    return Expectation(norm2(predictions - fresh_response) ** 2)


Claim(
    "thesis.mallows",
    sp.And(
        sp.Eq(risk(fit), bias**2 + m.sigma**2 * (m.n + size(S))),
        sp.Eq(Expectation(training_error), bias**2 + m.sigma**2 * (m.n - size(S))),
        sp.Eq(Expectation(training_error + 2 * m.sigma**2 * size(S)), risk(fit)),
    ),
    given=[independent],
    expect="proved",
    title="With σ known, Mallows's Cp is unbiased for the prediction risk",
    source="Thesis, section 1.1.2",
    note="The text writes y∗ = β⁰X + ε∗ for Xβ⁰ + ε∗.",
)

true_fit = m.X @ m.least_squares("b_0", m.S0)
both_independent = [independent, m.least_eigenvalue(m.S0) > 0]
Claim(
    "thesis.true-support-is-best",
    risk(true_fit) <= risk(fit),
    given=both_independent,
    using=[],
    expect="refuted",
    witness={m.X: [[1], [-1]], m.beta0: [sp.S.Half], m.sigma: 1, S: []},
    repair="thesis.true-support-is-best-fixed",
    title="The true support has the least prediction risk",
    source="Thesis, section 1.1.2",
    note="Dropping a small coefficient saves more variance than it adds bias.",
)
Claim(
    "thesis.true-support-is-best-fixed",
    risk(true_fit) <= risk(fit),
    given=[*both_independent, bias**2 >= m.sigma**2 * (m.s0 - size(S))],
    expect="proved",
    title="The true support beats each set whose bias outweighs the variance that it saves",
    source="Thesis, section 1.1.2, repaired",
    note="This covers every set with at least s₀ columns.",
)

if __name__ == "__main__":
    lp.display()
