"""The lasso in its constrained form: least squares on an ℓ1 ball."""

import sympy as sp

import l1proofs as lp
from l1proofs import norm1, norm2
from l1proofs.derivations.estimators._shared import (
    N,
    R,
    beta0,
    loss,
    m,
    prediction_error,
    s,
    theorem,
    twin,
)

b = m.minimiser("b_hat", loss, subject_to=lambda b: [norm1(b) <= R])
kappa = m.restricted_eigenvalue(m.S0, 1, "full")

slow = theorem(
    "constrained-slow",
    prediction_error(b) <= 2 * R * N,
    [norm1(beta0) <= R],
    title="Slow rate of the constrained lasso",
    note="The textbook bound has 4 for 2.",
)
twin(slow, "1 stands for 2", prediction_error(b) <= R * N)

fast = theorem(
    "constrained-fast",
    norm2(b - beta0) <= 2 * sp.sqrt(s) * N / kappa**2,
    [sp.Eq(norm1(beta0), R), kappa > 0],
    title="Fast rate of the constrained lasso",
    source="After Wainwright (2019), Theorem 7.13(b)",
)
twin(fast, "the truth may lie inside the ball", given=[norm1(beta0) <= R, kappa > 0])

if __name__ == "__main__":
    lp.display()
