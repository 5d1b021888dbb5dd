"""Least squares with any decomposable norm as its penalty."""

import sympy as sp

import l1proofs as lp
from l1proofs import equal, norm2
from l1proofs.derivations.estimators._shared import (
    beta0,
    lam,
    loss,
    n,
    theorem,
    twin,
)

free = lp.LinearModel(columns="free")
Omega, M = free.any_norm("Omega"), free.subset("M")
b = free.minimiser("b_hat", lambda b: loss(b, free) / 2 + lam * Omega(b))
error, Psi = b - beta0, Omega.subspace_constant(M)
kappa = free.restricted_eigenvalue(M, 3, "full", norm=Omega)
tuned = [equal(beta0[M], beta0), lam >= 2 * Omega.dual(free.X.T @ free.eps / n), kappa > 0]

in_l2 = norm2(error) ** 2 <= 9 * lam**2 * Psi**2 / (4 * kappa**4)
bounds = theorem(
    "decomposable",
    sp.And(in_l2, Omega(error) <= 2 * lam * Psi**2 / kappa**2),
    [Omega.decomposes(M), *tuned],
    title="Error bounds for a decomposable norm",
    source="After Negahban, Ravikumar, Wainwright and Yu (2012), Corollary 1",
    note="The source's constants, 9 and 6, follow from these.",
)
twin(bounds, "the norm need not decompose", in_l2, tuned)

if __name__ == "__main__":
    lp.display()
