"""Thesis, Theorem 4.1.2: Bousquet's inequality, for a finite class. W[i, j] is γ_j(Z_i), before centring."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Expectation, Probability, norm2, norm_inf, random_matrix
from l1proofs.derivations._linear import m

W = random_matrix("W", m.n, m.p)
t, K = sp.symbols("t K", positive=True)
Z = m.define("Z", norm_inf(W.centred.sums()) / m.n)
threshold = Expectation(Z) + t * K / 3 + sp.sqrt(2 * t) * sp.sqrt(1 + 2 * K * Expectation(Z))

Claim(
    "thesis.thm-4.1.2",
    Probability(threshold <= Z) <= sp.exp(-m.n * t),
    given=[norm2(m.row_maxima(W.deviation)) ** 2 / m.n <= 1, norm_inf(m.row_maxima(W.envelope)) <= K],
    cited="Bousquet, as the thesis states it",
    title="Bousquet's inequality",
    source="Thesis, Theorem 4.1.2",
    note="The Z_i must be independent, which the text omits. It also leaves Z undefined: Z is the supremum"
    " over γ of |Σγ(Z_i)|/n.",
)

if __name__ == "__main__":
    lp.display()
