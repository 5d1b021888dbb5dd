"""Thesis, section 1.2: how many variables the lasso selects, and which."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Step, fact, norm0, norm1, norm_inf
from l1proofs.derivations._linear import error, m, tuned
from l1proofs.derivations.thesis.section_2_1_consistency import noise_event
from l1proofs.derivations.thesis.section_2_3_sparsity import compatible, l1_error, l1_oracle

Claim(
    "thesis.at-most-n",
    norm0(m.beta_hat) <= m.n,
    using=[],
    expect="refuted",
    witness={
        m.X: [[1, 1, 1], [-1, -1, -1]],
        m.beta0: [2, 0, 0],
        m.eps: [0, 0],
        m.lam: 1,
        m.beta_hat: [sp.S.Half] * 3,
    },
    repair="thesis.at-most-n-fixed",
    title="At most n non-zero coefficients",
    source="Thesis, section 1.2",
    note="Equal columns may share a coefficient. The bound holds for some solution, and so for a unique one.",
)
Claim(
    "thesis.at-most-n-fixed",
    m.fewest_nonzeros() <= m.n,
    given=[m.p > m.n],
    using=[],
    expect="tested",
    effort=0.05,
    title="Some solution has at most n non-zero coefficients",
    source="Thesis, section 1.2",
    note="For p ≤ n there is nothing to show.",
)

largest_missed = norm_inf(m.beta0[~m.S_hat])
missed_is_error = Step(
    "thesis.screening-missed",
    largest_missed <= norm1(error),
    using=[fact("norm_comparison", error, ~m.S_hat), fact("split", error, m.S_hat)],
    title="A missed coefficient is at most the ℓ1 error",
    note="A coefficient that the lasso sets to zero is an entry of the error.",
)
a = sp.Symbol("a", positive=True)
Claim(
    "thesis.screening",
    largest_missed < a,
    given=[tuned, compatible, a > l1_oracle.statement.rhs],
    probability=1 - m.delta,
    using=[missed_is_error, l1_error, noise_event],
    expect="proved",
    title="Screening: every coefficient of size at least a is selected",
    source="Thesis, section 1.2, after Bühlmann and van de Geer",
    note="The text states the limit as n grows, and leaves the conditions to its reference. This is the form"
    " for each n. For fixed a > 0 and δ, its last hypothesis comes to hold if σ·s₀·√(log(2p)/n)/φ² → 0.",
)

if __name__ == "__main__":
    lp.display()
