"""Thesis, chapter 3: the lasso when the mean f is not linear. β is any vector to compare with."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, PrintedStep, Step, fact, inner, norm1, norm2
from l1proofs.derivations._linear import rate, substituted_constant
from l1proofs.derivations._misspecified import (
    approximation,
    compatible,
    error,
    m,
    off_support,
    on_event,
    on_support,
    prediction,
)
from l1proofs.derivations.thesis import section_2_1_consistency as linear

tuned = sp.Eq(m.lam, 4 * m.lam0)

basic = Claim(
    "thesis.3.2",
    prediction + m.lam * norm1(m.beta_hat)
    <= 2 * inner(m.eps, m.X @ error) / m.n + m.lam * norm1(m.beta) + approximation,
    using=[fact("minimality", m.beta_hat, m.beta)],
    expect="proved",
    title="Basic inequality, misspecified",
    source="Thesis, (3.2)",
)
noise_event = Step(
    "thesis.3.3",
    m.noise_event,
    probability=1 - m.delta,
    using=[linear.noise_event],
    title="The noise event is likely",
    source="Thesis, (3.3)",
    note="The same event as (2.8).",
)
cone_inequality = Claim(
    "thesis.3.4",
    4 * prediction + 3 * m.lam * off_support <= 5 * m.lam * on_support + 4 * approximation,
    given=on_event,
    using=[basic, "holder", "triangle"],
    expect="proved",
    title="The cone inequality, misspecified",
    source="Thesis, (3.4)",
)

slow_unit = m.sigma * rate * on_support
Claim(
    "thesis.thm-3.1.1",
    prediction
    <= approximation + substituted_constant(5 * m.lam * on_support / 4, 4, slow_unit, printed=10) * slow_unit,
    given=[tuned],
    probability=1 - m.delta,
    using=[cone_inequality, noise_event],
    expect="proved",
    title="Slow rate, misspecified",
    source="Thesis, Theorem 3.1.1",
    note="The event does not depend on β, so the bound holds for all β at once, as the printed minimum has it.",
)

first_case, second_case = m.lam * on_support <= approximation, approximation <= m.lam * on_support
small_error = Step(
    "thesis.3.5",
    4 * prediction + 3 * m.lam * off_support <= 9 * approximation,
    given=[*on_event, first_case],
    using=[cone_inequality],
    title="Where the approximation error dominates, off the support",
    source="Thesis, (3.5)",
)
first_bound = Claim(
    "thesis.3.6",
    4 * prediction + 3 * m.lam * norm1(error) <= 9 * approximation + 3 * m.lam * on_support,
    given=[*on_event, first_case],
    using=[small_error],
    expect="proved",
    title="The case where the approximation error dominates",
    source="Thesis, (3.6)",
)
in_cone = Step(
    "thesis.3.7",
    4 * prediction + 3 * m.lam * off_support <= 9 * m.lam * on_support,
    given=[*on_event, second_case],
    using=[cone_inequality],
    title="Where the estimation error dominates, the error lies in a cone",
    source="Thesis, (3.7)",
    note="So the error lies in the cone. The display that draws this conclusion has S for Sᶜ on its left.",
)
whole_error = Step(
    "thesis.3.8",
    4 * prediction + 3 * m.lam * norm1(error) <= 12 * m.lam * on_support,
    given=[*on_event, second_case],
    using=[in_cone],
    title="Where the estimation error dominates, the whole ℓ1 error",
    source="Thesis, (3.8)",
)
parallelogram = Step(
    "thesis.3.9-distance",
    norm2(m.X @ error) / sp.sqrt(m.n) <= sp.sqrt(prediction) + sp.sqrt(approximation),
    using=[fact("triangle", norm2(m.X @ m.beta_hat - m.f), norm2(m.f - m.X @ m.beta))],
    title="The triangle inequality for predictions",
    source="Thesis, before (3.9)",
)
second_bound = Claim(
    "thesis.3.9",
    2 * prediction + 3 * m.lam * norm1(error) <= 6 * approximation + 24 * m.lam**2 * m.s / m.phi**2,
    given=[*on_event, second_case, compatible],
    using=[in_cone, whole_error, parallelogram, "compatibility"],
    expect="proved",
    title="The case where the estimation error dominates",
    source="Thesis, (3.9)",
)

estimation = 12 * m.lam**2 * m.s / m.phi**2
both_cases = Step(
    "thesis.3.10-lambda",
    prediction <= 3 * approximation + estimation,
    given=[*on_event, compatible],
    using=[first_bound, second_bound],
    title="The misspecified oracle inequality in λ",
    source="Thesis, before Theorem 3.2.1",
)
oracle_unit = m.sigma**2 * sp.log(2 * m.p / m.delta) * m.s / (m.n * m.phi**2)
prediction_oracle = Claim(
    "thesis.3.10",
    prediction
    <= 3 * approximation + substituted_constant(estimation, 4, oracle_unit, printed=2**9 * 3) * oracle_unit,
    given=[tuned, compatible],
    probability=1 - m.delta,
    using=[both_cases, noise_event],
    expect="proved",
    title="Oracle inequality, misspecified",
    source="Thesis, Theorem 3.2.1, (3.10)",
    note="It needs λ = 4λ₀, where the theorem has ≥. The display after it, for a correct linear model,"
    " must drop its minimum: it holds at β = β⁰.",
)

sharp_inequality = Step(
    "thesis.thm-3.2.1-first-order",
    prediction + norm2(m.X @ error) ** 2 / m.n
    <= approximation + m.lam * (5 * on_support - 3 * off_support) / 4,
    given=on_event,
    using=[fact("first_order", m.beta_hat, m.beta), "holder", "triangle"],
    title="The first-order condition on the noise event",
    note="The first-order condition keeps a term that minimality alone loses.",
)
l1_bound = norm1(error) <= 2 * approximation / m.lam + 8 * m.lam * m.s / m.phi**2
outside_cone = Step(
    "thesis.thm-3.2.1-outside",
    norm1(error) <= 2 * approximation / m.lam,
    given=[*on_event, off_support >= 3 * on_support],
    using=[sharp_inequality, fact("triangle", norm2(m.X @ m.beta_hat - m.f), norm2(-(m.X @ error)))],
    title="The ℓ1 error outside the cone",
)
inside_cone = Step(
    "thesis.thm-3.2.1-inside",
    l1_bound,
    given=[*on_event, compatible, off_support <= 3 * on_support],
    using=[sharp_inequality, "compatibility"],
    title="The ℓ1 error inside the cone",
)
l1_oracle = Claim(
    "thesis.thm-3.2.1-l1",
    l1_bound,
    given=[*on_event, compatible],
    using=[outside_cone, inside_cone],
    expect="proved",
    printed_proof=[
        PrintedStep("second case", l1_bound, given=[second_case], using=[second_bound]),
        PrintedStep(
            "first case", l1_bound, given=[first_case], using=[first_bound], note="(3.6) gives only 4A/λ"
        ),
    ],
    expect_printed="gap",
    title="Oracle inequality for the ℓ1 error, misspecified",
    source="Thesis, Theorem 3.2.1, first bound",
    note="The bound holds, but its first case needs another argument: the first-order condition, and a split on"
    " the cone. The display before the theorem has δ for λ in its first term, and its second is garbled.",
)
Step(
    "thesis.thm-3.2.1",
    l1_bound & prediction_oracle.statement,
    given=[tuned, compatible],
    probability=1 - m.delta,
    using=[l1_oracle, both_cases, noise_event],
    title="Both oracle inequalities at once, misspecified",
    source="Thesis, Theorem 3.2.1",
    note="It needs λ = 4λ₀. See thesis.thm-3.2.1-l1 for a gap in its proof, and thesis.def-3.2.1 for β∗.",
)

if __name__ == "__main__":
    lp.display()
