"""The Dantzig selector: the least ℓ1 norm among the vectors whose residual is nearly uncorrelated."""

import sympy as sp

import l1proofs as lp
from l1proofs import norm1, norm_inf
from l1proofs.derivations.estimators._shared import (
    N,
    X,
    beta0,
    lam,
    m,
    n,
    prediction_error,
    s,
    theorem,
    twin,
    y,
)

d = m.minimiser("d_hat", norm1, subject_to=lambda b: [norm_inf(X.T @ (y - X @ b)) / n <= lam])
k = sp.Symbol("k", positive=True)
kappa, phi = m.uniform_restricted_eigenvalue(k, 1), m.compatibility(m.S0, 1)


def within(sparsity: sp.Expr) -> sp.Basic:
    return sp.And(norm1(d - beta0) <= 8 * lam * sparsity, prediction_error(d) <= 16 * lam**2 * sparsity)


bounds = theorem(
    "dantzig",
    sp.And(within(k / kappa**2), sp.Implies(phi > 0, within(s / phi**2))),
    [lam >= N, s <= k, kappa > 0],
    title="Error bounds for the Dantzig selector",
    source="Bickel, Ritov and Tsybakov (2009), Theorem 7.1",
)
twin(bounds, "1 stands for 8", norm1(d - beta0) <= lam * k / kappa**2)

smaller = theorem(
    "dantzig-lasso",
    norm1(d) <= norm1(m.lasso("l_hat", 2 * lam)),
    title="The lasso is feasible for the Dantzig selector",
    source="Bickel, Ritov and Tsybakov (2009), Section 2",
)
twin(smaller, "the lasso's penalty is doubled", norm1(d) <= norm1(m.lasso("l_hat", 4 * lam)))

if __name__ == "__main__":
    lp.display()
