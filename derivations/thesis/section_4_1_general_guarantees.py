"""Thesis, section 4.1: the lasso with any convex Lipschitz loss is consistent.

The text compares with one vector β*, that of (4.4). Here β is any vector, which covers β* and every minimum
over β. Z(β, M) is the supremum Z_M of (4.3).
"""

from sympy import Eq, Rational, log, sqrt

import l1proofs as lp
from l1proofs import Claim, Expectation, Probability, Step, fact, norm1
from l1proofs.derivations._convex import M, X, beta, beta_hat, beta_tilde, excess, lam, lam0, m, penalised
from l1proofs.derivations.thesis.appendix_moments import ball_contraction, ball_symmetrisation, rows_hoeffding


def increment(b):
    return m.process(X @ b) - m.process(X @ beta)


Claim(
    "thesis.process-is-additive",
    Eq(m.process(m.f) - m.process(X @ beta), m.process(m.f - X @ beta)),
    using=[],
    expect="refuted",
    repair="thesis.4.6",
    title="The empirical process is additive",
    source="Thesis, the display before (4.3)",
    note="It is for the logistic loss, but not for the hinge loss. Nothing that follows relies on it.",
)

# Lemma 4.1.1. The squared norm of the longest column is n·K².
rate = sqrt(2 * log(2 * m.p) / m.n)
printed_lam0 = 4 * m.L / m.delta * rate * m.n * m.K**2
one_small_row = {
    X: [[Rational(1, 100)]],
    m.w: [1],
    m.pi: [Rational(1, 2)],
    m.loss: "hinge",
    m.L: 1,
    m.delta: Rational(1, 2),
    beta: [0],
}
printed_lemma = Claim(
    "thesis.lem-4.1.1",
    printed_lam0 * M >= m.Z,
    probability=1 - m.delta,
    using=[],
    expect="refuted",
    witness=one_small_row | {M: 1},
    repair="thesis.lem-4.1.1-fixed",
    trials=10,
    title="The supremum of the empirical process, with the squared norm of the longest column",
    source="Thesis, Lemma 4.1.1, (4.5)",
    note="The last factor, max ‖X_j‖² = n·K², should be K. Z_M scales with X, and the printed bound with X².",
)
Step(
    "thesis.4.5",
    Probability(printed_lemma.statement) >= 1 - m.delta,
    using=[],
    expect="refuted",
    witness=printed_lemma.witness,
    repair="thesis.lem-4.1.1-fixed",
    trials=10,
    title="The display of Lemma 4.1.1, with its probability summed exactly",
    source="Thesis, (4.5)",
    note="See thesis.lem-4.1.1.",
)
mean = Step(
    "thesis.lem-4.1.1.mean",
    Expectation(m.Z) <= 4 * M * m.L * m.K * rate,
    using=[ball_symmetrisation, ball_contraction, rows_hoeffding, fact("observations", m.n)],
    expect="proved",
    effort=0.05,
    title="The mean of the supremum",
    source="Thesis, the display before Lemma 4.1.1, repaired",
    note="Symmetrisation, contraction and Hoeffding's moment inequality give it. On the way, the text's"
    " bound M·max_j X_ij needs an absolute value.",
)
lemma = Claim(
    "thesis.lem-4.1.1-fixed",
    m.noise_event,
    probability=1 - m.delta,
    using=[ball_symmetrisation, mean, "markov_mean"],
    expect="proved",
    effort=0.1,
    title="The supremum of the empirical process is at most λ₀·M",
    source="Thesis, Lemma 4.1.1, repaired",
    note="Markov's inequality gives it from thesis.lem-4.1.1.mean. The theorems that follow are proved on"
    " this event, so they hold with this probability. Its constant 4 is at most 4.71 times too large: one"
    " observation with a fair label and the hinge loss has Z = L·K·M at every outcome, which needs"
    " δ/√(2·log 2), and that tends to 0.849.",
)

basic = Claim(
    "thesis.4.6",
    penalised(beta_hat) <= penalised(beta) - increment(beta_hat),
    using=[fact("risk_minimality", beta_hat, beta), fact("risk_definitions", m.y, X @ beta_hat, X @ beta)],
    expect="proved",
    title="The basic inequality for a convex loss",
    source="Thesis, (4.6)",
    note="The difference vₙ(β̂) − vₙ(β) is not vₙ(β̂ − β), as an earlier display has it.",
)

# β̃ = t·β̂ + (1 − t)·β lies in the ball whatever β̂ is, and inherits the basic inequality.
t = m.shrinkage
shrunk_basic = Step(
    "thesis.4.6.shrunk",
    penalised(beta_tilde) <= penalised(beta) - increment(beta_tilde),
    using=[
        fact("risk_minimality", beta_hat, beta),
        fact("loss_convexity", m.y, X @ beta_hat, X @ beta, t),
        fact("triangle", norm1(beta_hat * t), norm1(beta * (1 - t))),
        fact("risk_definitions", m.y, X @ beta_tilde, X @ beta),
    ],
    expect="proved",
    title="By convexity, β̃ obeys the basic inequality too",
    source="Thesis, after (4.6)",
)
shrunk_inside = Step(
    "thesis.4.6.inside",
    norm1(beta_tilde - beta) < M,
    using=[],
    expect="proved",
    title="β̃ lies in the ball",
    source="Thesis, after (4.6)",
)
shrunk_on_event = Step(
    "thesis.4.6.on-event",
    penalised(beta_tilde) <= penalised(beta) + lam0 * M,
    given=[m.noise_event],
    using=[shrunk_basic, shrunk_inside, fact("process_supremum", m.Z, beta_tilde)],
    expect="proved",
    title="On the event, the process costs β̃ at most λ₀·M",
    source="Thesis, after (4.6)",
)
unshrunk = Step(
    "thesis.4.6.unshrunk",
    norm1(beta_hat - beta) <= M,
    given=[norm1(beta_tilde - beta) <= M / 2],
    using=[],
    expect="proved",
    title="If β̃ is within M/2 of β, then β̂ is within M",
    source="Thesis, before Theorem 4.1.3, and in the proof of Theorem 4.2.1",
    note="Both displays have β̃ for β̂ in the numerator M + ‖β̂ − β‖₁.",
)

hat_on_event = Step(
    "thesis.4.6.hat-on-event",
    penalised(beta_hat) <= penalised(beta) + lam0 * M,
    given=[m.noise_event, norm1(beta_hat - beta) <= M],
    using=[basic, fact("process_supremum", m.Z, beta_hat)],
    expect="proved",
    title="Once β̂ is in the ball, the process costs it at most λ₀·M too",
    source="Thesis, after (4.6)",
)

radius = [m.K > 0, Eq(M, (excess(beta) + 2 * lam * norm1(beta)) / lam0)]
near = Step(
    "thesis.thm-4.1.3.near",
    norm1(beta_tilde - beta) <= M / 2,
    given=[lam >= 4 * lam0, *radius, m.noise_event],
    using=[shrunk_on_event, fact("triangle", norm1(beta_tilde), norm1(-beta))],
    expect="proved",
    title="β̃ is within M/2 of β",
    source="Thesis, before Theorem 4.1.3",
)
consistent = penalised(beta_hat) <= 2 * (excess(beta) + 2 * lam * norm1(beta))
theorem = Claim(
    "thesis.thm-4.1.3",
    consistent,
    given=[lam >= 4 * lam0, *radius, m.noise_event],
    using=[near, unshrunk, hat_on_event],
    expect="proved",
    title="The slow rate for a convex loss",
    source="Thesis, Theorem 4.1.3",
    note="The text leaves M undefined, and its argmin is a min. λ₀ is that of the repaired Lemma 4.1.1.",
)
Step(
    "thesis.4.7",
    consistent,
    given=[lam >= 4 * lam0],
    probability=1 - m.delta,
    using=[],
    expect="tested",
    effort=0.05,
    title="The slow rate, with its probability",
    source="Thesis, (4.7)",
    note="It is thesis.thm-4.1.3 with thesis.lem-4.1.1-fixed, and is only tested because their radius M may be 0 here.",
)
Claim(
    "thesis.thm-4.1.3-squared-norm",
    consistent,
    given=[lam >= 4 * printed_lam0],
    probability=1 - m.delta,
    using=[],
    expect="refuted",
    witness=one_small_row | {lam: Rational(1, 200)},
    repair="thesis.thm-4.1.3",
    trials=10,
    title="The slow rate with λ₀ as printed",
    source="Thesis, Theorem 4.1.3",
    note="The misprint of Lemma 4.1.1 carries over: with short columns, the printed λ₀ is too small.",
)
Claim(
    "thesis.4.7-unit-columns",
    penalised(beta_hat) <= 2 * (excess(beta) + 32 * m.L / m.delta * rate * norm1(beta)),
    given=[m.K <= 1, Eq(lam, 16 * m.L / m.delta * rate), *radius, m.noise_event],
    using=[theorem],
    expect="proved",
    title="The slow rate for columns of root mean square at most 1",
    source="Thesis, the display after Theorem 4.1.3",
    note="λ must equal its lower bound here, since it is substituted on the right.",
)

if __name__ == "__main__":
    lp.display()
