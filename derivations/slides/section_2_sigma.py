"""Slides, after Korollar 2.3: how σ̂² = yᵀy/n compares with σ²."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Expectation, Probability, Step, norm2
from l1proofs.derivations._linear import m

variance = norm2(m.y) ** 2 / m.n
snr = m.define("SNR", norm2(m.X @ m.beta0) / (sp.sqrt(m.n) * m.sigma))

Claim(
    "slides.sigma-hat",
    m.sigma**2 <= variance,
    probability=sp.S.Half,
    using=[],
    expect="refuted",
    witness={m.X: [[1]], m.beta0: [0], m.sigma: 1},
    repair="slides.sigma-hat-fixed",
    trials=1,
    title="σ ≤ σ̂, even in half of the samples",
    source="Slides, after Korollar 2.3",
    note="The text states σ ≤ σ̂ ≤ cσ with no probability, and has σ̂ for σ̂². Both bounds can hold only with"
    " some probability, and the first needs a signal.",
)
Step(
    "slides.sigma-hat-mean",
    sp.Eq(Expectation(variance), m.sigma**2 * (1 + snr**2)),
    expect="proved",
    title="The mean of σ̂²",
    source="Slides, after Korollar 2.3",
)
Claim(
    "slides.sigma-hat-fixed",
    Probability((m.sigma**2 <= variance) & (variance <= m.sigma**2 * (1 + 2 * snr**2))) >= 1 - m.delta,
    given=[m.n * m.delta * snr**4 >= 2 + 4 * snr**2],
    expect="proved",
    title="With enough signal, σ ≤ σ̂ ≤ cσ with high probability, where c² = 1 + 2·SNR²",
    source="Slides, after Korollar 2.3, repaired",
    note="Chebyshev's inequality gives it, as σ̂² has the variance σ⁴·(2 + 4·SNR²)/n.",
)

if __name__ == "__main__":
    lp.display()
