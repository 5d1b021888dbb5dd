"""Slides, Satz 3.1 and Bemerkung 3.2: the oracle properties of the adaptive lasso.

These are limits, so they are tested along growing n. Σ stays fixed, and λ is a power of n.
"""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Limit, Probability, Step, inner, norm0, norm_inf
from l1proofs.derivations._linear import m

a, gamma, r, t = sp.symbols("a gamma r t", positive=True)
z = sp.Symbol("z", real=True)
v = m.vector("v")[m.S0]
lam = m.n**-a
full_rank = m.least_eigenvalue() > 0
least_squares = m.least_squares("b_hat")
HALF = sp.S.Half


def limit_chance(event):
    return Limit(Probability(event), m.n)


def oracle_properties(fit):
    """The support is found, and each linear form of the error on it has its normal limit."""
    selects = sp.Eq(norm0(fit[m.S0]), m.s0) & sp.Eq(norm0(fit[~m.S0]), 0)
    normal = m.sigma * sp.sqrt(inner(v, m.gram_solve(v, m.S0))) * m.standard_normal("Z")
    return sp.And(
        sp.Eq(limit_chance(selects), 1),
        sp.Eq(limit_chance(sp.sqrt(m.n) * inner(v, fit - m.beta0) <= z), Probability(normal <= z)),
    )


Claim(
    "slides.3.1",
    oracle_properties(m.adaptive_lasso("beta_adap", lam, least_squares, gamma)),
    given=[full_rank, a > HALF, a < (gamma + 1) / 2],
    using=[],
    expect="tested",
    title="The adaptive lasso selects consistently and is asymptotically normal",
    source="Slides, Satz 3.1",
    note="Tested along growing n, with λ = n^(−a) and least squares as the first estimate. The hypotheses say"
    " that √n·λ → 0 and n^((γ+1)/2)·λ → ∞. The printed rates are those for n·λ: they belong to an objective"
    " without the factor 1/n. See slides.3.1-printed-rates.",
)
Claim(
    "slides.3.1-printed-rates",
    sp.Eq(limit_chance(sp.Eq(norm0(m.adaptive_lasso("beta_adap", m.n ** (HALF / 2), least_squares)), 0)), 1),
    given=[full_rank],
    using=[],
    expect="tested",
    title="At the printed rates, the adaptive lasso may select nothing",
    source="Slides, Satz 3.1",
    note="Tested along growing n. γ = 1 and λ = n^(1/4) meet both printed rates. This contradicts Satz 3.1 as"
    " printed, but no finite instance can refute a limit. slides.3.1 has the rates for this objective.",
)

# Ridge with this penalty has an error of order n^(−r).
slow_start = m.ridge("b_ridge", m.n ** (1 - r))
Claim(
    "slides.3.2",
    oracle_properties(m.adaptive_lasso("beta_adap", lam, slow_start, gamma)),
    given=[full_rank, r <= HALF, a > HALF, a < r * gamma + HALF],
    using=[],
    expect="tested",
    title="A first estimate that converges more slowly will do",
    source="Slides, Bemerkung 3.2 (1)",
    note="Tested along growing n, with λ = n^(−a) and a ridge estimate of rate aₙ = n^r. The hypotheses say"
    " that √n·λ → 0 and aₙ^γ·√n·λ → ∞. As in Satz 3.1, the printed rates are those for n·λ.",
)
Step(
    "slides.3.2-weights",
    sp.Eq(limit_chance(norm_inf(least_squares - m.beta0) <= t), 1),
    given=[full_rank],
    using=[],
    expect="tested",
    title="The first estimate converges, and the weights with it",
    source="Slides, Bemerkung 3.2 (2)",
    note="Tested along growing n. So each weight tends in probability to 1/|β⁰_j|^γ on S₀, and to ∞"
    " elsewhere. The text has the selected set, which changes with n, for S₀.",
)

if __name__ == "__main__":
    lp.display()
