"""Wainwright (2009): no false positives under the irrepresentable condition.

The objective is ‖y − Xβ‖²/(2n) + λ‖β‖₁, with sub-Gaussian noise and columns of norm at most √n.
"""

from typing import Any

import sympy as sp

import l1proofs as lp
from l1proofs import LinearModel, Probability, Step, fact, inner, norm0, norm1, norm2, norm_inf
from l1proofs.derivations.literature._shared import RESTATED, Claim, wrong_twin

m = LinearModel(loss_scale=sp.Rational(1, 2), columns="bounded", noise="subgaussian")
gamma, level = sp.symbols("gamma lambda_n", positive=True)
S, theta = m.S0, m.irrepresentable(m.S0)
invertible, incoherent = m.least_eigenvalue(S) > 0, theta <= 1 - gamma
outside = m.beta_hat[~S]
no_false_positives = sp.Eq(norm0(outside), 0)


def gram(vector: Any) -> Any:
    return m.X.T @ (m.X @ vector) / m.n


noise, correlations = m.X.T @ m.eps / m.n, m.X.T @ (m.y - m.X @ m.beta_hat) / m.n
# The coefficients with which the true columns best fit the false positives, the residual and the noise.
z, w, u = (m.gram_solve(target, S) for target in (gram(outside), correlations, noise))
unexplained = (noise - gram(u))[~S]


def dominates(C: Any) -> Any:
    return gamma * m.lam > C * norm_inf(unexplained)


identity = Step(
    "literature.wainwright-identity",
    sp.Eq(
        inner(correlations - gram(w), outside) + norm2(m.X @ (outside - z)) ** 2 / m.n,
        inner(unexplained, outside),
    ),
    given=[invertible],
    using=["gram_equations", "holder"],
    title="An identity for the coefficients off the support",
    note="The residual's correlation with the false positives, once the true columns are projected out.",
)
sharp = Claim(
    "literature.wainwright-sharp",
    no_false_positives,
    given=[invertible, incoherent, dominates(1)],
    using=[
        identity,
        fact("optimality", m.S_hat),
        fact("first_order", m.beta_hat, m.beta_hat[S]),
        fact("split", m.beta_hat, S),
        fact("split", correlations, S),
        fact("irrepresentable", theta, correlations),
        fact("holder", gram(w)[~S], outside),
        fact("holder", unexplained, outside),
        fact("count", m.beta_hat, ~S),
    ],
    title="No false positives for a given noise, with the best constant",
    note="γλ need only exceed the largest correlation of another column with the noise that the true columns"
    " leave. The factor 2 in the theorem's λ asks for twice that.",
)

# Each entry of the unexplained noise is sub-Gaussian, as projecting a column only shortens it.
t, e, v = sp.Symbol("t", positive=True), m.vector("e"), m.vector("v", m.n)
tail, slope = sp.exp(-m.n * t**2 / (2 * m.sigma**2)), m.n * t / m.sigma**2
one_sided = Step(
    "literature.wainwright-tail",
    Probability(inner(v, m.eps) > t) <= tail,
    given=[m.n * norm2(v) ** 2 <= 1],
    using=[
        fact("subgaussian", m.eps, slope * v),
        fact("markov", inner(v, m.eps), t, slope),
        fact("exp_tangent", slope * t / 2, m.sigma**2 * norm2(slope * v) ** 2 / 2),
        fact("exp_sum", -slope * t / 2, slope * t),
    ],
    title="The Gaussian tail of a short vector",
    note="Chernoff's bound in a direction of length at most 1/√n.",
)
explained = m.gram_solve(gram(e[~S]), S)
weights = m.X @ (e[~S] - explained) / m.n
as_one_sum = Step(
    "literature.wainwright-weights",
    sp.Eq(inner(e, unexplained), inner(weights, m.eps)),
    given=[invertible],
    using=["gram_equations", "holder"],
    title="The projected noise as an inner product",
    note="The projection is symmetric.",
)
short = Step(
    "literature.wainwright-short",
    m.n * norm2(weights) ** 2 <= 1,
    given=[invertible, norm1(e) <= 1],
    using=[
        fact("gram_identity", explained, explained),
        fact("column_mixture", m.X @ e[~S]),
        fact("cauchy_schwarz", m.X @ explained, m.X @ explained),
        fact("split", e, S),
    ],
    title="The projected columns are short",
    note="A projected column is no longer than the column.",
)
one_entry = Step(
    "literature.wainwright-entry",
    abs(inner(e, unexplained)) <= t,
    given=[invertible, norm1(e) <= 1],
    probability=1 - 2 * tail,
    using=[as_one_sum, short, one_sided.at({v: weights}), one_sided.at({v: -weights})],
    title="The tail of one entry",
)
worst = m.likeliest(unexplained, ~S, t)
all_entries = Step(
    "literature.wainwright-union",
    Probability(norm_inf(unexplained) > t) <= 2 * (m.p - m.s0) * tail,
    given=[invertible],
    using=[fact("union_of_entries", worst), one_entry.at({e: worst})],
    title="The union bound off the support",
    note="The union bound over the p − s₀ other columns.",
)

tuned = [
    m.s0 < m.p,
    sp.Eq(m.lam, level),
    level > 2 / gamma * sp.sqrt(2 * m.sigma**2 * sp.log(m.p) / m.n),
]
theorem = Claim(
    "literature.wainwright",
    no_false_positives,
    given=[invertible, incoherent, *tuned],
    probability=1 - 2 * (m.p - m.s0) * sp.exp(-m.n * level**2 * gamma**2 / (8 * m.sigma**2)),
    using=[sharp, all_entries.at({t: gamma * level / 2})],
    title="No false positives under the irrepresentable condition",
    source="Wainwright (2009), Theorem 1(a)",
    note=f"{RESTATED} The theorem's probability has an unnamed constant; this one is what a union bound"
    " gives.",
)
wrong_twin(
    "literature.wainwright-twin",
    no_false_positives,
    [invertible, gamma <= 1, *tuned],
    of=theorem,
    mistake="the irrepresentable condition is dropped",
)

if __name__ == "__main__":
    lp.display()
