"""The weighted lasso, in which each coefficient has a penalty of its own."""

import sympy as sp

import l1proofs as lp
from l1proofs import norm2, norm_inf, smallest_entry
from l1proofs.derivations.estimators._shared import (
    N,
    g,
    lam,
    loss,
    m,
    prediction_error,
    s,
    theorem,
    twin,
)

w, L, S = m.vector("w"), sp.Symbol("L", positive=True), m.S0
W = m.weighted_norm(w)
b = m.minimiser("b_hat", lambda b: loss(b) + lam * W(b))
kappa = m.restricted_eigenvalue(S, L)
design = [W.is_definite, s >= 1, s < m.p, L * smallest_entry(w[~S]) >= 3 * norm_inf(w[S]), kappa > 0]

bound = theorem(
    "weighted",
    prediction_error(b) <= 9 * lam**2 * norm2(w[S]) ** 2 / (16 * kappa**2),
    [*design, 4 * W.dual(g) <= lam],
    title="Prediction error of the weighted lasso",
    source="After van de Geer, Bühlmann and Zhou (2011)",
    note="The weights are the absolute entries of w.",
)
twin(bound, "the level of λ ignores the weights", given=[*design, 4 * N <= lam])

if __name__ == "__main__":
    lp.display()
