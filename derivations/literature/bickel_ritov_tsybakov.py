"""Bickel, Ritov and Tsybakov (2009), Theorem 7.2.

The objective is ‖y − Xβ‖²/n + 2r‖β‖₁. Their r prints as λ, and their M as p.
"""

from typing import Any

import sympy as sp

import l1proofs as lp
from l1proofs import LinearModel, Step, fact, inner, norm0, norm1, norm2, norm_inf, signs
from l1proofs.derivations.literature._shared import SECOND_HAND, Claim, wrong_twin

m = LinearModel(penalty_scale=2)
A = sp.Symbol("A", positive=True)
s = sp.Symbol("s", positive=True, integer=True)
r, error = m.lam, m.beta_hat - m.beta0
kappa, largest = m.uniform_restricted_eigenvalue(s, 3), m.largest_eigenvalue()
prediction = norm2(m.X @ error) ** 2 / m.n
on_support, off_support = norm1(error[m.S0]), norm1(error[~m.S0])
rate = m.sigma * sp.sqrt(sp.log(m.p) / m.n)

tuned = [sp.Gt(A, 2 * sp.sqrt(2)), m.p >= 2, sp.Eq(r, A * rate)]
confidence = 1 - m.p ** (1 - A**2 / 8)
quiet = norm_inf(m.X.T @ m.eps) / m.n <= r / 2
sparse = [m.s0 <= s, kappa > 0]


def l1_bound(C: Any) -> Any:
    return norm1(error) <= C * r * s / kappa**2


def prediction_bound(C: Any) -> Any:
    return prediction <= C * r**2 * s / kappa**2


def support_bound(C: Any) -> Any:
    return norm0(m.beta_hat) <= C * largest * s / kappa**2


noise_event = Step(
    "literature.brt-event",
    quiet,
    given=tuned,
    probability=confidence,
    using=["union_bound", "gaussian_shift", "gaussian_mirror"],
    title="The noise event is likely",
    note="This level needs the Gaussian tail without its factor 2.",
)
cone = Step(
    "literature.brt-cone",
    2 * prediction + r * off_support <= 3 * r * on_support,
    given=[quiet],
    using=["first_order", "holder", "triangle"],
    title="The error lies in a cone",
)

tau, correlations = signs(m.beta_hat), m.X.T @ (m.y - m.X @ m.beta_hat) / m.n
aligned = Step(
    "literature.brt-aligned",
    sp.Eq(inner(correlations, tau), r * norm0(m.beta_hat)),
    using=[
        fact("optimality", m.S_hat),
        fact("support", m.S_hat),
        fact("sign_vector", m.beta_hat),
        fact("cauchy_schwarz", correlations[m.S_hat] - r * tau, tau),
        fact("holder", correlations, tau[~m.S_hat]),
    ],
    title="Each selected column has correlation λ with the residual",
    note="Each selected column has correlation ±λ with the residual.",
)
selected = Step(
    "literature.brt-selected",
    r**2 * norm0(m.beta_hat) <= 4 * largest * prediction,
    given=[quiet],
    using=[
        aligned,
        fact("sign_vector", m.beta_hat),
        fact("holder", m.X.T @ m.eps, tau),
        fact("cauchy_schwarz", m.X @ error, m.X @ tau),
        fact("eigenvalue", largest, tau),
    ],
    title="The number of selected columns, by the prediction error",
    note="The noise explains at most half of that correlation, so the error explains the rest.",
)

sharp = Claim(
    "literature.brt-sharp",
    l1_bound(2) & prediction_bound(sp.Rational(9, 4)) & support_bound(9),
    given=[quiet, *sparse],
    using=[
        cone,
        selected,
        "uniform_eigenvalue",
        "restricted_eigenvalue",
        fact("norm_comparison", error, m.S0),
    ],
    title="The three bounds on the noise event, with smaller constants",
    note="By the first-order condition, 2, 9/4 and 9 replace 16, 16 and 64. The first two cannot be lowered."
    " The third is the best that these steps give; no instance is known to attain it.",
)
Claim(
    "literature.brt",
    (norm1(error) <= 16 * A / kappa**2 * s * rate)
    & (norm2(m.X @ error) ** 2 <= 16 * A**2 / kappa**2 * m.sigma**2 * s * sp.log(m.p))
    & support_bound(64),
    given=[*tuned, *sparse],
    probability=confidence,
    using=[sharp, noise_event],
    title="ℓ1 error, prediction error and support size under a restricted eigenvalue",
    source="Bickel, Ritov and Tsybakov (2009), Theorem 7.2, (7.7) to (7.9)",
    note=SECOND_HAND,
)

wrong_twin(
    "literature.brt-l1-twin",
    l1_bound(1),
    [quiet, *sparse],
    of=sharp,
    mistake="the factor 2 of the penalty is lost",
)
wrong_twin(
    "literature.brt-prediction-twin",
    prediction_bound(sp.Rational(9, 16)),
    [quiet, *sparse],
    of=sharp,
    mistake="it keeps the constant that belongs to the penalty λ‖β‖₁",
)
wrong_twin(
    "literature.brt-support-twin",
    norm0(m.beta_hat) <= s,
    [quiet, *sparse],
    of=sharp,
    mistake="the factor in front of s is lost",
)

if __name__ == "__main__":
    lp.display()
