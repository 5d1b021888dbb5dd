"""Thesis, section 2.3.1: the definitions of compatibility, and Lemma 2.3.1."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Step, fact, inner, norm1, norm2, size
from l1proofs.derivations._linear import error, m, on_event, on_support, prediction, tuned
from l1proofs.derivations.thesis.section_2_3_sparsity import cone, prediction_oracle

beta, S = m.vector("beta"), m.subset("S")
phi0 = sp.Symbol("phi_0", positive=True)
quadratic_form = inner(error, m.X.T @ (m.X @ error) / m.n)
on_support_l2 = norm2(error[m.S0])

Step(
    "thesis.2.15",
    sp.Eq(norm1(beta), norm1(beta[S]) + norm1(beta[~S])) & sp.Eq(norm1(m.beta0), norm1(m.beta0[m.S0])),
    using=["split"],
    title="The ℓ1 norm splits over a set",
    source="Thesis, (2.15) and the start of section 2.3.1",
)
cauchy_schwarz = Step(
    "thesis.2.18",
    on_support <= sp.sqrt(m.s0) * on_support_l2,
    using=[fact("norm_comparison", error, m.S0)],
    title="Cauchy–Schwarz on the support",
    source="Thesis, (2.18)",
)
gram_form = Step(
    "thesis.2.19",
    sp.Eq(prediction, quadratic_form),
    using=[],
    title="The prediction error as a quadratic form",
    source="Thesis, (2.19)",
)

compatible_error = on_support_l2**2 <= quadratic_form / phi0**2
Step(
    "thesis.2.20",
    (quadratic_form > 0) | sp.Eq(norm1(error), 0),
    given=[compatible_error],
    using=["minimality", "triangle", cauchy_schwarz, gram_form, fact("cauchy_schwarz", m.eps, m.X @ error)],
    title="The eigenvalue bound makes the form positive at the error",
    source="Thesis, (2.20)",
    note="The text calls (2.20) equivalent to (2.21). This direction needs β̂ to be a minimiser.",
)
Claim(
    "thesis.lem-2.3.1",
    on_support <= sp.sqrt(m.s0) * norm2(m.X @ error) / (phi0 * sp.sqrt(m.n)),
    given=[compatible_error],
    using=[cauchy_schwarz, gram_form],
    expect="proved",
    title="From an eigenvalue bound to the ℓ1 error on the support",
    source="Thesis, Lemma 2.3.1",
    note="φ₀ is any constant that meets (2.21). The middle line of the display has lost a factor (β̂ − β⁰)ᵀ.",
)

kappa = m.restricted_eigenvalue(m.S0)
Step(
    "thesis.2.21",
    compatible_error,
    given=[*on_event, phi0 <= kappa],
    using=[cone, fact("restricted_eigenvalue", kappa, error)],
    title="The restricted eigenvalue applies to the error",
    source="Thesis, (2.21)",
    note="This is a condition. It holds on the noise event for every φ₀ up to the restricted eigenvalue.",
)
Step(
    "thesis.2.22",
    norm2(beta[S]) ** 2 <= norm2(m.X @ beta) ** 2 / m.n * size(S) / phi0**2,
    given=[phi0**2 <= size(S) * m.least_eigenvalue()],
    using=[fact("eigenvalue", m.least_eigenvalue(), beta), fact("norm_comparison", beta, ~S)],
    title="Compatibility from the least eigenvalue",
    source="Thesis, (2.22)",
    note="This is a condition, and full rank implies it. The minimum displayed after it lacks the factor 1/n.",
)

hadamard = [[(-1) ** (i & j).bit_count() for j in range(16)] for i in range(16)]
printed_phi = m.define("phi_2", sp.sqrt(m.s0) * kappa)
Step(
    "thesis.2.24",
    norm2((beta - m.beta0)[m.S0]) ** 2 <= norm2(m.X @ (beta - m.beta0)) ** 2 / m.n * m.s0 / printed_phi**2,
    given=[norm1(beta[~m.S0]) <= 3 * norm1((beta - m.beta0)[m.S0]), printed_phi > 0],
    using=[fact("restricted_eigenvalue", kappa, beta - m.beta0)],
    title="Compatibility as it is printed, with the ℓ2 norm",
    source="Thesis, Definition 2.3.1, (2.24)",
    note="With both an ℓ2 norm and the factor #S, the definition admits √s₀ times the restricted eigenvalue.",
)
Claim(
    "thesis.2.26-l2-definition",
    prediction_oracle.statement.subs(m.phi, printed_phi),
    given=[tuned, printed_phi > 0],
    probability=1 - m.delta,
    using=[],
    expect="refuted",
    witness={m.X: hadamard, m.beta0: [100] * 16, m.sigma: 1, m.delta: sp.Rational(1, 1000)},
    repair=prediction_oracle.id,
    trials=1,
    title="The oracle inequality, with compatibility as it is printed",
    source="Thesis, (2.26) with Definition 2.3.1",
    note="Definition 2.3.1 has an ℓ2 norm where the factor #S calls for ℓ1. On an orthogonal design its φ² is"
    " s₀, which cancels s₀ from the bound, while the error is about s₀λ²/4.",
)

if __name__ == "__main__":
    lp.display()
