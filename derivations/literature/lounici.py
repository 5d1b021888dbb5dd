"""Lounici (2008): the sup-norm bound under coherence.

The objective, the choice of λ and the noise event are those of Bickel, Ritov and Tsybakov.
"""

from typing import Any

import sympy as sp

import l1proofs as lp
from l1proofs import Step, fact, norm1, norm_inf, signs, smallest_entry
from l1proofs.derivations.literature._shared import RESTATED, Claim, wrong_twin
from l1proofs.derivations.literature.bickel_ritov_tsybakov import (
    cone,
    confidence,
    correlations,
    error,
    m,
    noise_event,
    quiet,
    r,
    s,
    tuned,
)

alpha, c0 = sp.Symbol("alpha", positive=True), sp.Integer(3)
mu = m.coherence()
incoherent = [m.s0 <= s, alpha > 1, mu <= 1 / (alpha * (1 + 2 * c0) * s)]
drift = m.X.T @ (m.X @ error) / m.n
three_halves = sp.Rational(3, 2)


def sup_bound(C: Any) -> Any:
    return norm_inf(error) <= C * r


nearly_diagonal = Step(
    "literature.lounici-diagonal",
    norm_inf(error) <= three_halves * r + mu * norm1(error),
    given=[quiet],
    using=[
        fact("optimality", m.S_hat),
        fact("triangle", norm_inf(m.X.T @ m.eps / m.n), norm_inf(-correlations)),
        fact("triangle", norm_inf(drift), norm_inf(error - drift)),
        fact("coherence", mu, error, m.S0),
    ],
    title="The largest error, by the coherence",
)
sharp = Claim(
    "literature.lounici-sharp",
    sup_bound(three_halves * (1 + 4 / (7 * alpha - 4))),
    given=[quiet, *incoherent],
    using=[nearly_diagonal, cone, fact("norm_comparison", error, m.S0), fact("split", error, m.S0)],
    title="Sup-norm bound, with a smaller constant",
    note="In the cone, ‖β̂ − β⁰‖₁ is at most 4s times the sup-norm. The constant is the best that these steps"
    " give, and stays finite as α falls to 1.",
)
Claim(
    "literature.lounici",
    sup_bound(three_halves * (1 + (1 + c0) ** 2 / ((1 + 2 * c0) * (alpha - 1)))),
    given=[*tuned, *incoherent],
    probability=confidence,
    using=[sharp, noise_event],
    title="Sup-norm bound under coherence",
    source="Lounici (2008), Theorem 1",
    note=RESTATED,
)
Claim(
    "literature.lounici-signs",
    sp.Eq(norm1((signs(m.beta_hat) - signs(m.beta0))[m.S0]), 0),
    given=[quiet, *incoherent, smallest_entry(m.beta0) > sharp.statement.rhs],
    using=[sharp, "sign_change"],
    title="Large coefficients keep their signs",
    note="A consequence of the sup-norm bound.",
)
wrong_twin(
    "literature.lounici-twin",
    sup_bound(three_halves),
    [quiet, *incoherent],
    of=sharp,
    mistake="it keeps the constant of an orthogonal design",
)

if __name__ == "__main__":
    lp.display()
