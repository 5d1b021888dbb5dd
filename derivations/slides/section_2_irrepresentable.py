"""Slides, Satz 2.8: its design exists, and breaks the irrepresentable condition.

Σ has 1 on its diagonal, ρ₁ between any two of the s relevant columns, and ρ₂ between each and the last.
"""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Step

s = sp.Symbol("s", positive=True, integer=True)
rho1, rho2 = sp.symbols("rho_1 rho_2", real=True)
row_sum = 1 + (s - 1) * rho1
conditions = [
    s >= 3,
    -1 / (s - 1) < rho1,
    rho1 < -1 / s,
    row_sum < sp.Abs(rho2),
    sp.Abs(rho2) < sp.sqrt(row_sum / s),
]

Claim(
    "slides.2.8-irrepresentable",
    (s * rho2**2 < row_sum) & (sp.Abs(rho2) / row_sum > 1),
    given=conditions,
    using=[],
    expect="proved",
    title="The design of Satz 2.8 is not irrepresentable",
    source="Slides, Satz 2.8",
    note="The first inequality makes Σ positive definite. The irrepresentable value is the second's left side"
    " times the absolute sum of the signs, which is at least 1 as s is odd.",
)

# A vector enters the quadratic form by the mean and the variance of its s relevant entries, and its last.
mean, last = sp.symbols("mu z", real=True)
variance = sp.Symbol("v", nonnegative=True)
squares, total = s * (variance + mean**2), s * mean
Step(
    "slides.2.8-definite",
    (1 - rho1) * squares + rho1 * total**2 + 2 * rho2 * total * last + last**2 > 0,
    given=[rho1 < 1, s * rho2**2 < row_sum, (variance > 0) | sp.Ne(mean, 0) | sp.Ne(last, 0)],
    using=[],
    title="The Gram matrix is positive definite",
    source="Slides, Satz 2.8",
    note="βᵀΣβ > 0 for a non-zero β whose relevant entries have mean μ and variance v, and whose last is z.",
)

if __name__ == "__main__":
    lp.display()
