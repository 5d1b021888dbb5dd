"""Thesis, section 1.2: the penalised and the constrained form of the lasso and of ridge regression."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, LinearModel, Step, fact, norm1, norm2

m = LinearModel(columns="free")
b = m.vector("b")
ridge = m.ridge("beta_ridge", m.lam)


def loss(coefficients):
    return norm2(m.X @ coefficients - m.y) ** 2 / m.n


def is_best_in_its_ball(solution, norm):
    return sp.Implies(norm(b) <= norm(solution), loss(solution) <= loss(b))


Step(
    "thesis.constrained-form-lasso",
    is_best_in_its_ball(m.beta_hat, norm1),
    using=[fact("minimality", m.beta_hat, b)],
    expect="proved",
    title="The lasso solves the constrained problem at its own radius",
    source="Thesis, section 1.2",
)
Claim(
    "thesis.constrained-form",
    is_best_in_its_ball(m.beta_hat, norm1) & is_best_in_its_ball(ridge, norm2),
    using=[fact("minimality", m.beta_hat, b), fact("minimality", ridge, b)],
    expect="proved",
    title="A lasso or ridge solution has the least loss within its own norm",
    source="Thesis, section 1.2",
    note="For the text's bijection between λ and the radius, see thesis.constrained-form-bijection.",
)

larger = sp.Symbol("lambda_2", positive=True)
other = m.lasso("beta_2", larger)
Claim(
    "thesis.constrained-form-bijection",
    sp.Ne(norm1(other), norm1(m.beta_hat)),
    given=[larger > m.lam],
    using=[],
    expect="refuted",
    witness={m.X: [[1], [-1]], m.beta0: [1], m.eps: [0, 0], m.lam: 2, larger: 3},
    repair="thesis.constrained-form-monotone",
    trials=10,
    title="Different penalties give different radii",
    source="Thesis, section 1.2",
    note="All large λ give the radius 0.",
)
Claim(
    "thesis.constrained-form-monotone",
    norm1(other) <= norm1(m.beta_hat),
    given=[larger > m.lam],
    using=[fact("minimality", m.beta_hat, other), fact("minimality", other, m.beta_hat)],
    expect="proved",
    title="The radius does not grow with the penalty",
    source="Thesis, section 1.2, repaired",
)

if __name__ == "__main__":
    lp.display()
