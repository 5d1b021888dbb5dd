"""Thesis, opening of chapter 2: the risk of a fixed vector."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Expectation, norm2
from l1proofs.derivations._linear import m

beta = m.vector("beta")

Claim(
    "thesis.2.3",
    sp.Eq(
        Expectation(norm2(m.y - m.X @ beta) ** 2 / m.n), norm2(m.X @ (beta - m.beta0)) ** 2 / m.n + m.sigma**2
    ),
    expect="proved",
    title="The risk is the prediction error plus σ²",
    source="Thesis, (2.3)",
    note="The definition of the loss, two displays earlier, lacks its square.",
)

if __name__ == "__main__":
    lp.display()
