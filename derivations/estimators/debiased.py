"""The debiased lasso: one correction step makes the error of ⟨e, b̂⟩ nearly linear in the noise."""

import l1proofs as lp
from l1proofs import inner, norm_inf
from l1proofs.derivations.estimators._shared import N, X, beta0, g, lam, lasso, m, n, s, theorem, twin, y

b, e, u = lasso("b_hat"), m.vector("e"), m.vector("u")
estimate = inner(e, b) + inner(X @ u, y - X @ b) / n
remainder = abs(estimate - inner(e, beta0) - inner(u, g))
unit = norm_inf(X.T @ X @ u / n - e) * lam * s / m.phi**2

bound = theorem(
    "debiased",
    remainder <= unit,
    [lam >= 4 * N, m.phi > 0],
    title="The remainder of the debiased lasso",
    source="After van de Geer, Bühlmann, Ritov and Dezeure (2014), and Javanmard and Montanari (2014)",
    note="For one coefficient, e is its unit vector and u a row of an approximate inverse of Σ.",
)
twin(bound, "the bound is halved", remainder <= unit / 2)

if __name__ == "__main__":
    lp.display()
