"""SLOPE, which gives the largest coefficients the largest penalties."""

import sympy as sp

import l1proofs as lp
from l1proofs import norm2, smallest_entry
from l1proofs.derivations.estimators._shared import (
    beta0,
    g,
    loss,
    m,
    prediction_error,
    s,
    theorem,
    twin,
)

w = m.vector("w")
J = m.sorted_norm(w)
b = m.minimiser("b_hat", lambda b: loss(b) / 2 + J(b))
Lambda = m.define("Lambda", J.subspace_constant(m.S0))
theta = m.eigenvalue_within(J, 4 * Lambda)

bounds = theorem(
    "slope",
    sp.And(
        prediction_error(b) <= 9 * Lambda**2 / (4 * theta**2), norm2(b - beta0) <= 3 * Lambda / (2 * theta**2)
    ),
    [J.is_definite, 2 * J.dual(g) <= 1, theta > 0],
    title="Error bounds for SLOPE",
    source="After Bellec, Lecué and Tsybakov (2018), with a cruder condition on the noise",
    note="The weights are the absolute entries of w, and Λ² is the sum of the s₀ largest of their squares.",
)
twin(
    bounds,
    "the least weight stands for the largest ones",
    prediction_error(b) <= 9 * s * smallest_entry(w) ** 2 / (4 * theta**2),
    [*bounds.given, lp.norm0(w) >= m.p],
)

if __name__ == "__main__":
    lp.display()
