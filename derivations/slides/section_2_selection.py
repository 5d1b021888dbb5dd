"""Slides, Satz 2.8: on its design, no choice of λ selects the true support consistently."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Limit, LinearModel, Probability
from l1proofs.derivations.slides.section_2_irrepresentable import conditions, rho1, rho2, s

m = LinearModel().with_correlations(rho1, rho2)
k = sp.Symbol("k", positive=True, integer=True)

Claim(
    "slides.2.8",
    sp.Eq(Limit(Probability(m.on_path(m.S0)), m.n), sp.S.Half),
    given=[sp.Eq(s, 2 * k + 1), *conditions, sp.Eq(m.p, s + 1), sp.Eq(m.s0, s)],
    using=[],
    expect="tested",
    title="The lasso's selection is not consistent",
    source="Slides, Satz 2.8",
    note="Even the best λ for each sample finds the true support in only half of the samples, in the limit."
    " This is tested along growing n. The text writes the identity I for the column of ones in Σ₁₂.",
)

if __name__ == "__main__":
    lp.display()
