"""Slides, Lemma 2.1 to Korollar 2.7: the oracle properties of the lasso."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, PrintedStep, Step, fact, norm1, norm2
from l1proofs.derivations._linear import error, m, noise_level, off_support, on_event, on_support, prediction
from l1proofs.derivations.thesis.appendix_chernoff import t
from l1proofs.derivations.thesis.section_2_1_consistency import any_level, basic, dual_norm

residual, noise = m.y - m.X @ m.beta_hat, m.y - m.X @ m.beta0
both_losses = (norm2(residual) ** 2 + norm2(noise) ** 2) / m.n
minimal = PrintedStep(
    "minimality", m.beta_hat.objective(m.beta_hat) <= m.beta_hat.objective(m.beta0), using=["minimality"]
)
added = PrintedStep(
    "adding the loss of β⁰",
    both_losses + m.lam * norm1(m.beta_hat) <= 2 * norm2(noise) ** 2 / m.n + m.lam * norm1(m.beta0),
    using=[minimal],
)
merged = PrintedStep(
    "merging the two norms",
    both_losses >= norm2(residual + noise) ** 2 / m.n,
    using=["triangle"],
    note="the triangle inequality does not hold for squared norms",
)
interpolates = PrintedStep("y = Xβ̂", sp.Eq(norm2(residual), 0), using=["minimality"])

Claim(
    "slides.2.1",
    basic.statement,
    using=["minimality"],
    expect="proved",
    printed_proof=[minimal, added, merged, interpolates],
    expect_printed="gap",
    title="Basic inequality",
    source="Slides, Lemma 2.1",
    note="The printed proof takes ‖u‖² + ‖v‖² ≥ ‖u + v‖² and y = Xβ̂. Expanding the square needs neither.",
)

level = sp.sqrt(t**2 + 2 * sp.log(m.p))
confidence = 1 - 2 * sp.exp(-(t**2) / 2)
noise_event = Claim(
    "slides.2.2",
    noise_level <= 2 * m.sigma * level / sp.sqrt(m.n),
    probability=confidence,
    using=[any_level.at({t: level})],
    expect="proved",
    title="The noise event",
    source="Slides, Lemma 2.2",
)

# The slides leave λ₀ free, so the next steps assume only that λ is twice the noise level.
dominates = m.lam >= 2 * noise_level
compatible = m.phi > 0
slow_rate = Step(
    "slides.2.3-event",
    2 * prediction <= 3 * m.lam * norm1(m.beta0),
    given=[dominates],
    using=[dual_norm, "triangle"],
    title="Slow rate when λ dominates the noise",
    source="Slides, Korollar 2.3",
)

sigma_hat = m.statistic("sigma_hat")
estimated = [sp.Eq(m.lam, 4 * sigma_hat * level / sp.sqrt(m.n)), sigma_hat > m.sigma]
plug_in = sp.Eq(sigma_hat, norm2(m.y) / sp.sqrt(m.n))
Claim(
    "slides.2.3",
    slow_rate.statement,
    given=estimated,
    probability=confidence,
    using=[slow_rate, noise_event],
    expect="proved",
    title="Consistency",
    source="Slides, Korollar 2.3",
    note="σ̂ is any estimate. With σ̂ > σ among the hypotheses, the bound fails with probability at most"
    " 2exp(−t²/2) + Pr(σ̂ ≤ σ). The text has λ₀ for λ.",
)
Step(
    "slides.2.3-plug-in",
    slow_rate.statement,
    given=[plug_in, *estimated],
    probability=confidence,
    using=[slow_rate, noise_event],
    title="Slow rate with the plug-in σ̂",
    source="Slides, after Korollar 2.3",
    note="With the estimate that the slides suggest. The text has σ̂ = yᵀy/n, where σ̂² is meant.",
)

cone_inequality = Step(
    "slides.2.4-event",
    2 * prediction + m.lam * off_support <= 3 * m.lam * on_support,
    given=[dominates],
    using=[dual_norm, "triangle"],
    title="The cone when λ dominates the noise",
    source="Slides, Lemma 2.4",
)
Claim(
    "slides.2.4",
    cone_inequality.statement,
    given=on_event,
    using=[cone_inequality],
    expect="proved",
    title="The error lies in a cone",
    source="Slides, Lemma 2.4",
)

b = m.vector("beta")
Step(
    "slides.2.5",
    norm1(b[m.S0]) ** 2 <= norm2(m.X @ b) ** 2 / m.n * m.s0 / m.phi**2,
    given=[compatible, norm1(b[~m.S0]) <= 3 * norm1(b[m.S0])],
    using=[fact("compatibility", m.phi.body, b)],
    title="The compatibility condition",
    source="Slides, Definition 2.5",
    note="This number is a definition. φ is the largest constant that meets it.",
)
combined = Step(
    "slides.2.6-event",
    prediction + m.lam * norm1(error) <= 4 * m.lam**2 * m.s0 / m.phi**2,
    given=[dominates, compatible],
    using=[cone_inequality, "compatibility"],
    title="The oracle inequality when λ dominates the noise",
    source="Slides, Satz 2.6",
)
oracle = Claim(
    "slides.2.6",
    combined.statement,
    given=[*on_event, compatible],
    using=[combined],
    expect="proved",
    title="Oracle inequality",
    source="Slides, Satz 2.6",
    note="φ is the constant of Definition 2.5.",
)
Claim(
    "slides.2.7",
    combined.statement,
    given=[*estimated, compatible],
    probability=confidence,
    using=[combined, noise_event],
    expect="proved",
    title="The oracle inequality with an estimated σ",
    source="Slides, Korollar 2.7",
    note="As in slides.2.3, σ̂ is any estimate and σ̂ > σ is a hypothesis.",
)
Step(
    "slides.2.7-plug-in",
    combined.statement,
    given=[plug_in, *estimated, compatible],
    probability=confidence,
    using=[combined, noise_event],
    title="The oracle inequality with the plug-in σ̂",
    source="Slides, Korollar 2.7, with σ̂² = yᵀy/n",
)

if __name__ == "__main__":
    lp.display()
