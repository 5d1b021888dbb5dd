"""Van de Geer's sharp oracle inequality. The objective is ‖y − Xβ‖²/n + 2λ‖β‖₁, and β and S are arbitrary."""

from typing import Any

import sympy as sp

import l1proofs as lp
from l1proofs import LinearModel, Step, fact, norm1, norm2, norm_inf, size
from l1proofs.derivations.literature._shared import RESTATED, Claim, wrong_twin

m = LinearModel(penalty_scale=2, columns="free")
beta, S = m.vector("beta"), m.subset("S")
noise_bound, share = sp.symbols("lambda_epsilon delta", nonnegative=True)
lower = m.define("lambda_lo", m.lam - noise_bound)
upper = m.define("lambda_hi", m.lam + noise_bound + share * lower)
L = m.define("L", upper / ((1 - share) * lower))
phi = m.compatibility(S, L)

error = m.beta_hat - beta
on_set, off_set, tail = norm1(error[S]), norm1(error[~S]), norm1(beta[~S])
risk, approximation = (norm2(m.X @ (b - m.beta0)) ** 2 / m.n for b in (m.beta_hat, beta))
distance = norm2(m.X @ error) ** 2 / m.n
penalised = 2 * share * lower * norm1(error) + risk
tuned = [norm_inf(m.X.T @ m.eps) / m.n <= noise_bound, m.lam > noise_bound, share < 1]


def oracle_bound(C: Any) -> Any:
    return penalised <= approximation + C * upper**2 * size(S) / phi**2 + 4 * m.lam * tail


two_point = Step(
    "literature.vdg-two-point",
    penalised + distance + 2 * (1 - share) * lower * off_set
    <= approximation + 2 * upper * on_set + 4 * m.lam * tail,
    given=tuned,
    using=[fact("first_order", m.beta_hat, beta), fact("holder", m.X.T @ m.eps, error), "triangle"],
    title="The two-point inequality on the noise event",
)
oracle = Claim(
    "literature.vdg-oracle",
    oracle_bound(1),
    given=[*tuned, phi > 0],
    using=[two_point, fact("compatibility", phi, error)],
    title="Sharp oracle inequality",
    source="Van de Geer (2016), Estimation and Testing Under Sparsity, Theorem 2.2",
    note=f"{RESTATED} Outside the cone of L the remainder is not needed. Its constant 1 cannot be lowered.",
)

wrong_twin(
    "literature.vdg-oracle-twin",
    oracle_bound(sp.Rational(1, 4)),
    [*tuned, phi > 0],
    of=oracle,
    mistake="it keeps the constant that belongs to the penalty λ‖β‖₁",
)

if __name__ == "__main__":
    lp.display()
