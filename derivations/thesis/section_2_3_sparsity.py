"""Thesis, section 2.3: the cone, and the oracle inequalities under compatibility."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Step, norm1
from l1proofs.derivations._linear import (
    error,
    m,
    off_support,
    on_event,
    on_support,
    prediction,
    rate,
    substituted_constant,
    tuned,
)
from l1proofs.derivations.thesis.section_2_1_consistency import by_error, event_inequality, noise_event

compatible = m.phi > 0

cone_inequality = Claim(
    "thesis.2.17",
    2 * prediction + m.lam * off_support <= 3 * m.lam * on_support,
    given=on_event,
    using=[event_inequality, "triangle"],
    expect="proved",
    title="The error lies in a cone",
    source="Thesis, (2.17)",
)
cone = Step(
    "thesis.2.23",
    off_support <= 3 * on_support,
    given=on_event,
    using=[cone_inequality],
    title="The error lies in the cone",
    source="Thesis, (2.23)",
)

l1_bound = 2 * m.lam * m.s0 / m.phi**2
l1_error = Step(
    "thesis.2.25-lambda",
    norm1(error) <= l1_bound,
    given=[*on_event, compatible],
    using=[cone_inequality, cone, "compatibility"],
    title="The ℓ1 error in λ",
    source="Thesis, before Theorem 2.3.2",
)
l1_unit = m.sigma * rate * m.s0 / m.phi**2
l1_oracle = Claim(
    "thesis.2.25",
    norm1(error) <= substituted_constant(l1_bound, 2, l1_unit, printed=8) * l1_unit,
    given=[tuned, compatible],
    probability=1 - m.delta,
    using=[l1_error, noise_event],
    expect="proved",
    title="Oracle inequality for the ℓ1 error",
    source="Thesis, Theorem 2.3.2, (2.25)",
    note="φ is the ℓ1 constant of the slides' Definition 2.5, which the proof uses, and λ = 2λ₀."
    " Substitution gives the printed 8.",
)

prediction_bound = by_error.statement.rhs.subs(norm1(error), l1_bound)
prediction_error = Step(
    "thesis.2.26-lambda",
    prediction <= prediction_bound,
    given=[*on_event, compatible],
    using=[by_error, l1_error],
    title="The prediction error in λ",
    source="Thesis, before Theorem 2.3.2",
)
prediction_unit = m.sigma**2 * sp.log(2 * m.p / m.delta) * m.s0 / (m.n * m.phi**2)
prediction_oracle = Claim(
    "thesis.2.26",
    prediction <= substituted_constant(prediction_bound, 2, prediction_unit, printed=96) * prediction_unit,
    given=[tuned, compatible],
    probability=1 - m.delta,
    using=[prediction_error, noise_event],
    expect="proved",
    title="Oracle inequality for the prediction error",
    source="Thesis, Theorem 2.3.2, (2.26)",
    note="Substitution gives the printed 96. For φ as Definition 2.3.1 prints it, see thesis.2.26-l2-definition.",
)
Step(
    "thesis.thm-2.3.2",
    l1_oracle.statement & prediction_oracle.statement,
    given=[tuned, compatible],
    probability=1 - m.delta,
    using=[l1_error, prediction_error, noise_event],
    title="Both oracle inequalities at once",
    source="Thesis, Theorem 2.3.2",
    note="The theorem needs λ = 2λ₀, and an ℓ1 norm in the definition of φ: see thesis.2.26-l2-definition.",
)

if __name__ == "__main__":
    lp.display()
