"""Thesis, chapter 5: PAC learning, and a regression problem that cannot be learnt in that sense."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Step, fact

BOOK = "Shalev-Shwartz and Ben-David (2014), {}, as the thesis cites it"

Claim(
    "thesis.thm-5.0.1",
    "For a class of binary rules under the 0–1 loss, three things are equivalent: empirical risk minimisation"
    " learns it in the PAC sense, some algorithm does, and its VC dimension is finite.",
    cited=BOOK.format("Theorem 6.7"),
    title="The fundamental theorem of statistical learning",
    source="Thesis, Theorem 5.0.1, with Definition 5.0.1 and (5.1)",
)
Claim(
    "thesis.thm-5.0.2",
    "If some rule of the class makes no errors and its VC dimension d is finite, the sample complexity lies"
    " between C₁·(d + log(1/δ))/ε and C₂·(d·log(1/ε) + log(1/δ))/ε, for two absolute constants.",
    cited=BOOK.format("Theorem 6.8"),
    title="The sample complexity of PAC learning, in the realisable case",
    source="Thesis, Theorem 5.0.2",
    note="The text omits that some rule makes no errors. Definition 5.0.1 allows any distribution, and then"
    " the sample complexity is of order (d + log(1/δ))/ε².",
)

# D₁ always gives the point (μ, −1). D₂ gives (1, 0) instead with probability μ.
m = sp.Symbol("m", positive=True, integer=True)
mu = sp.Symbol("mu", positive=True)
slope = sp.Symbol("b", real=True)
first_risk = (slope * mu + 1) ** 2
second_risk = (1 - mu) * first_risk + mu * slope**2

# The least risk is 0 under D₁, and at most that of the slope 0 under D₂. So both bound the excess from below.
target = sp.Rational(1, 100)
one_is_large = (first_risk > target) | (second_risk - second_risk.subs(slope, 0) > target)
no_good_slope = Step(
    "thesis.ex-5.0.1-excess",
    one_is_large,
    given=[mu <= sp.Rational(1, 100)],
    using=[],
    expect="proved",
    title="No slope is good for both distributions",
    source="Thesis, Example 5.0.1",
)
logarithm = sp.log(sp.Rational(100, 99))
Claim(
    "thesis.ex-5.0.1",
    ((1 - mu) ** m >= sp.Rational(99, 100)) & one_is_large,
    given=[sp.Eq(mu, logarithm / (2 * m))],
    using=[
        no_good_slope,
        fact("exp_log", sp.Rational(100, 99)),
        fact("exp_log", 1 - mu),
        fact("exp_tangent", logarithm, 0),
        fact("exp_tangent", 0, sp.log(1 - mu)),
        fact("exp_tangent", m * sp.log(1 - mu), 0),
    ],
    expect="proved",
    title="Linear regression with the squared loss is not PAC learnable",
    source="Thesis, Example 5.0.1",
    note="So D₁ and D₂ give the same sample with probability at least 0.99, and the slope b chosen for it has"
    " an excess risk above 1/100 under one of them. This holds for every m ≥ 1. The text has z₂ for z₁ as"
    " the point that fills the sample, δ for ε as the target, and = for ≥ in the risk under D₁.",
)

if __name__ == "__main__":
    lp.display()
