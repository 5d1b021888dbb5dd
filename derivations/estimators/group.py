"""The group lasso, which selects whole groups of columns."""

import sympy as sp

import l1proofs as lp
from l1proofs.derivations.estimators._shared import (
    N,
    beta0,
    g,
    lam,
    loss,
    m,
    prediction_error,
    theorem,
    twin,
)

G = m.group_norm("G")
b = m.minimiser("b_hat", lambda b: loss(b) / 2 + lam * G(b))
k, kappa = G.groups(m.S0), m.restricted_eigenvalue(G.cover(m.S0), 3, norm=G)

bounds = theorem(
    "group",
    sp.And(prediction_error(b) <= 9 * lam**2 * k / (4 * kappa**2), G(b - beta0) <= 2 * lam * k / kappa**2),
    [lam >= 2 * G.dual(g), kappa > 0],
    title="Error bounds for the group lasso",
    source="After Lounici, Pontil, van de Geer and Tsybakov (2011), Theorem 3.1",
)
twin(bounds, "λ has the lasso's level", given=[lam >= 2 * N, kappa > 0])

if __name__ == "__main__":
    lp.display()
