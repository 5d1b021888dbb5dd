"""Thesis, end of section 1.2.1: coordinate descent converges."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Limit
from l1proofs.derivations._linear import m

y, start = m.vector("y", m.n), m.vector("b")
lam = sp.Symbol("lambda", positive=True)
sweeps = sp.Symbol("k", positive=True, integer=True)
solution = m.lasso("beta_hat", lam, y)
iterate = m.coordinate_descent("b_k", lam, start, sweeps, y)

Claim(
    "thesis.coordinate-descent",
    sp.Eq(Limit(solution.objective(iterate), sweeps), solution.objective(solution)),
    using=[],
    expect="tested",
    title="From any start, coordinate descent reaches the least objective",
    source="Thesis, end of section 1.2.1",
    note="Tested along a growing number of sweeps, with the update of thesis.1.7-fixed. The text speaks of"
    " the minimiser, but there may be several, so this is about the objective. It states no rate.",
)

if __name__ == "__main__":
    lp.display()
