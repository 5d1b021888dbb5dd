"""The elastic net: an ℓ1 penalty and a ridge penalty together."""

import sympy as sp

import l1proofs as lp
from l1proofs import Step, fact, inner, norm1, norm2, norm_inf
from l1proofs.derivations.estimators._shared import (
    N,
    beta0,
    lam,
    loss,
    m,
    mu,
    n,
    prediction_error,
    s,
    theorem,
    twin,
    y,
)

b = m.minimiser("b_hat", lambda b: loss(b) + lam * norm1(b) + mu * norm2(b) ** 2)
error, P, rate = b - beta0, prediction_error(b), lam**2 * s / m.phi**2

oracle = P + lam * norm1(error) <= 4 * rate
bounds = theorem(
    "elastic-net",
    sp.And(
        oracle,
        P + mu * norm2(error) ** 2 <= 9 * rate / 16,
        norm2(error) <= 3 * lam * sp.sqrt(s) / (4 * mu),
    ),
    [lam >= 4 * N + 4 * mu * norm_inf(beta0), m.phi > 0],
    title="Oracle inequalities for the elastic net",
    source="After Bunea (2008), and Hebiri and van de Geer (2011)",
)
theorem(
    "elastic-net-sharp",
    P + lam * norm1(error) <= 4 * rate / 3,
    bounds.given,
    title="The elastic net's oracle inequality, with the least constant that the facts give",
)
twin(bounds, "λ does not cover the ridge penalty's bias", oracle, [lam >= 4 * N, m.phi > 0])

i, j = m.index("i"), m.index("j")
apart, residual = m.column(i) - m.column(j), y - m.X @ b
distance = norm2(y) * norm2(apart) / (n * mu)
monotone = Step(
    "estimators.elastic-net-monotone",
    n * mu * abs(b[i] - b[j]) <= abs(inner(apart, residual)),
    using=["optimality"],
    title="The optimality conditions at two entries",
)
shorter = Step(
    "estimators.elastic-net-residual", norm2(residual) <= norm2(y), title="The residual is no longer than y"
)
grouping = theorem(
    "elastic-net-grouping",
    abs(b[i] - b[j]) <= distance,
    using=[monotone, shorter, fact("cauchy_schwarz", apart, residual)],
    title="Similar columns get similar coefficients",
    source="Zou and Hastie (2005), Theorem 1, without its condition on the signs",
)
twin(grouping, "the bound is halved", abs(b[i] - b[j]) <= distance / 2)

if __name__ == "__main__":
    lp.display()
