"""Thesis, section 2.1: the basic inequality, the noise event, and the slow rate."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Step, fact, norm1, norm_inf
from l1proofs.derivations._linear import (
    error,
    m,
    noise_level,
    noise_term,
    on_event,
    prediction,
    rate,
    substituted_constant,
    tuned,
)
from l1proofs.derivations.thesis.appendix_chernoff import Z, chernoff, t, tail_bound

penalised = prediction + m.lam * norm1(m.beta_hat)

basic = Claim(
    "thesis.2.5",
    penalised <= noise_term + m.lam * norm1(m.beta0),
    using=["minimality"],
    expect="proved",
    title="Basic inequality",
    source="Thesis, (2.5)",
)
dual_norm = Claim(
    "thesis.2.6",
    penalised <= noise_level * norm1(error) + m.lam * norm1(m.beta0),
    using=[basic, "holder"],
    expect="proved",
    title="The basic inequality, after Hölder",
    source="Thesis, (2.6)",
    note="In this step the slides have β̂ + β⁰ where β̂ − β⁰ is meant.",
)

union_chance = 2 * m.p * tail_bound
any_level = Step(
    "thesis.2.7-union",
    norm_inf(m.X.T @ m.eps) <= m.sigma * sp.sqrt(m.n) * t,
    probability=1 - union_chance,
    using=[fact("union_bound", m.X, m.eps, Z, t), chernoff],
    title="The union bound over the columns",
    source="Thesis, before (2.7)",
)

# The level t at which the union bound spends exactly δ.
half_square = sp.Symbol("u", real=True)
(exponent,) = sp.solve(sp.Eq(union_chance.subs(t**2, 2 * half_square), m.delta), half_square)
level = sp.sqrt(2 * exponent)
threshold = Step(
    "thesis.2.7",
    sp.Eq(m.lam0, 2 * m.sigma * level / sp.sqrt(m.n)),
    using=[],
    title="The noise level λ₀",
    source="Thesis, (2.7)",
    note="The printed λ₀ is what solving the union bound for δ gives.",
)
noise_event = Claim(
    "thesis.2.8",
    m.noise_event,
    probability=1 - m.delta,
    using=[any_level.at({t: level}), threshold],
    expect="proved",
    title="The noise event",
    source="Thesis, (2.8)",
)

event_inequality = Claim(
    "thesis.2.9",
    penalised <= m.lam0 * norm1(error) + m.lam * norm1(m.beta0),
    given=[m.noise_event],
    using=[dual_norm],
    expect="proved",
    title="The basic inequality on the noise event",
    source="Thesis, (2.9)",
)

truth_bound = sp.Rational(3, 2) * m.lam * norm1(m.beta0)
by_truth = Step(
    "thesis.2.10-lambda",
    prediction <= truth_bound,
    given=on_event,
    using=[event_inequality, "triangle"],
    title="Slow rate in λ, by the true coefficients",
    source="Thesis, before Theorem 2.1.1",
)
truth_unit = m.sigma * rate * norm1(m.beta0)
slow_rate_truth = Claim(
    "thesis.2.10",
    prediction <= substituted_constant(truth_bound, 2, truth_unit, printed=6) * truth_unit,
    given=[tuned],
    probability=1 - m.delta,
    using=[by_truth, noise_event],
    expect="proved",
    title="Slow rate",
    source="Thesis, Theorem 2.1.1, (2.10)",
    note="The theorem needs λ = 2λ₀, which it does not state. Substitution gives the printed 6.",
)

error_bound = sp.Rational(3, 2) * m.lam * norm1(error)
by_error = Step(
    "thesis.2.11-lambda",
    prediction <= error_bound,
    given=on_event,
    using=[event_inequality, "triangle"],
    title="Slow rate in λ, by the error",
    source="Thesis, before Theorem 2.1.1",
)
error_unit = m.sigma * rate * norm1(error)
slow_rate_error = Claim(
    "thesis.2.11",
    prediction <= substituted_constant(error_bound, 2, error_unit, printed=6) * error_unit,
    given=[tuned],
    probability=1 - m.delta,
    using=[by_error, noise_event],
    expect="proved",
    title="Slow rate, by the error of the coefficients",
    source="Thesis, Theorem 2.1.1, (2.11)",
    note="Substitution gives the printed 6.",
)
Step(
    "thesis.thm-2.1.1",
    slow_rate_truth.statement & slow_rate_error.statement,
    given=[tuned],
    probability=1 - m.delta,
    using=[by_truth, by_error, noise_event],
    title="Both slow rates at once",
    source="Thesis, Theorem 2.1.1",
    note="The theorem needs λ = 2λ₀: see thesis.2.10-any-lambda.",
)

Claim(
    "thesis.2.10-any-lambda",
    slow_rate_truth.statement,
    given=[m.lam >= 2 * m.lam0],
    probability=1 - m.delta,
    using=[],
    expect="refuted",
    repair=slow_rate_truth.id,
    title="Slow rate, read as holding for every λ ≥ 2λ₀",
    source="Thesis, Theorem 2.1.1, with the λ of its derivation",
    note="The derivation allows any λ ≥ 2λ₀, but a large λ shrinks β̂ to 0."
    " This theorem, and the later ones with λ substituted, need equality.",
)

mean_size = norm1(m.beta0) / m.s0
Step(
    "thesis.2.16",
    prediction <= slow_rate_truth.statement.rhs / norm1(m.beta0) * sp.Mul(m.s0, mean_size, evaluate=False),
    given=[tuned, m.s0 > 0],
    probability=1 - m.delta,
    using=[by_truth, noise_event],
    title="Slow rate for a sparse truth",
    source="Thesis, (2.16)",
    note="This is (2.10), with ‖β⁰‖₁ written as s₀ times the mean non-zero size. The text has σ̂ for σ.",
)

if __name__ == "__main__":
    lp.display()
