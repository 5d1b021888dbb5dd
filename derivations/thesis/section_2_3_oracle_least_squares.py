"""Thesis, end of section 2.3: least squares on the true support, which the lasso is compared with."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Expectation, Probability, norm2
from l1proofs.derivations._linear import m

prediction = norm2(m.X @ (m.least_squares("b_0", m.S0) - m.beta0)) ** 2 / m.n
mean = m.s0 * m.sigma**2 / m.n

Claim(
    "thesis.oracle-ols",
    sp.Eq(Expectation(prediction), mean) & (Probability(prediction > mean / m.delta) <= m.delta),
    given=[m.least_eigenvalue(m.S0) > 0],
    expect="proved",
    title="The prediction error of least squares on the true support",
    source="Thesis, after Theorem 2.3.2; slides, introduction",
    note="In the probability bound the text has σ for σ², and its projection H lacks a transpose.",
)

if __name__ == "__main__":
    lp.display()
