"""The square-root lasso, whose penalty needs no noise level, and the scaled lasso's estimate of that level."""

import sympy as sp

import l1proofs as lp
from l1proofs import Step, norm1, norm2
from l1proofs.derivations.estimators._shared import (
    N,
    X,
    beta0,
    lam,
    m,
    n,
    prediction_error,
    s,
    theorem,
    twin,
    y,
)

b = m.minimiser("b_hat", lambda b: norm2(y - X @ b) / sp.sqrt(n) + lam * norm1(b))
c, L = sp.symbols("c L", positive=True)
noise_level, fit = norm2(m.eps) / sp.sqrt(n), norm2(X @ (b - beta0)) / sp.sqrt(n)

phi = m.compatibility(m.S0, L)
rho = lam * sp.sqrt(s) / phi
constants = [c >= 2, L * (c - 1) >= c + 1]
tuned = [norm2(m.eps) > 0, lam * noise_level >= c * N, phi > 0, rho < 1]
on_support = lam * norm1((b - beta0)[m.S0])
cone = Step(
    "estimators.square-root-cone",
    norm1((b - beta0)[~m.S0]) <= L * norm1((b - beta0)[m.S0]),
    [*constants, *tuned[:2]],
    title="The error of the square-root lasso lies in a cone",
)
compatible = Step(
    "estimators.square-root-compatible",
    on_support <= rho * fit,
    [*constants, *tuned[:3]],
    [cone, "compatibility"],
    title="Compatibility bounds the error on the support",
)
quadratic = Step(
    "estimators.square-root-quadratic",
    fit**2 <= 2 * (1 + 1 / c) * noise_level * on_support + on_support**2,
    [c >= 2, tuned[1]],
    title="A quadratic inequality for the prediction error",
)
# h stands for r², as sympy rewrites the square of ρ.
x, q, k, r, h = sp.symbols("x q k r h", nonnegative=True)
solved = Step(
    "estimators.square-root-solved",
    sp.And(h < 1, x <= k * r / (1 - h)),
    [x**2 <= k * q + q**2, q <= r * x, r < 1, sp.Eq(h, r**2)],
    title="Solving the quadratic inequality",
)
bound = theorem(
    "square-root",
    fit <= 2 * (1 + 1 / c) * rho * noise_level / (1 - rho**2),
    [*constants, *tuned],
    using=[
        compatible,
        quadratic,
        solved.at({x: fit, q: on_support, k: 2 * (1 + 1 / c) * noise_level, r: rho, h: rho**2}),
    ],
    title="Prediction error of the square-root lasso",
    source="Belloni, Chernozhukov and Wang (2011), the deterministic step of Theorem 1",
    note="This step alone needs c ≥ 2. The published theorem is probabilistic, and has further conditions.",
)
twin(bound, "the factor in front is dropped", fit <= rho * noise_level)
# The fit interpolates y, with β̂ = (−25/3, 3/8, …, 3/8).
first_column = [sp.Rational(-3, 4)] * 32 + [3, 3, 0, 0]
twin(
    bound,
    "c > 1 stands for c ≥ 2, which fails only on large instances",
    given=[c > 1, constants[1], *tuned],
    id="estimators.square-root-large-twin",
    effort=0,
    witness={
        X: [[x, *(6 * (i == j) for j in range(32))] for i, x in enumerate(first_column)],
        beta0: [-10] + [0] * 32,
        m.eps: [1] * 32 + [5, 5, 0, 0],
        lam: sp.Rational(7, 50),
        c: sp.Rational(5, 4),
        L: 9,
    },
)

# Minimising L(b)/(2τ) + τ/2 + λ‖b‖₁ over τ > 0 leaves the square-root lasso, with this τ.
estimate, rho = norm2(y - X @ b) / sp.sqrt(n), lam * sp.sqrt(s) / m.phi
moved = Step(
    "estimators.scaled-moved",
    abs(estimate - noise_level) <= 2 * on_support,
    [norm2(m.eps) > 0, lam * noise_level >= 2 * N],
    title="How far the estimate of the noise level moves",
)
e = sp.Symbol("tau", nonnegative=True)
combined = Step(
    "estimators.scaled-combined",
    sp.And(abs(e / k - 1) <= 8 * h, x**2 <= 16 * h * k**2),
    [sp.Eq(h, r**2), k > 0, 2 * r <= 1, x <= 3 * r * k / (1 - h), q <= r * x, abs(e - k) <= 2 * q],
    title="Combining the bounds on the fit and the noise level",
)
scaled = theorem(
    "scaled",
    sp.And(
        abs(estimate / noise_level - 1) <= 8 * rho**2, prediction_error(b) <= 16 * rho**2 * noise_level**2
    ),
    [norm2(m.eps) > 0, lam * noise_level >= 2 * N, m.phi > 0, 2 * rho <= 1],
    using=[
        moved,
        bound.at({c: 2, L: 3}),
        compatible.at({c: 2, L: 3}),
        combined.at({x: fit, q: on_support, k: noise_level, r: rho, h: rho**2, e: estimate}),
    ],
    title="The scaled lasso estimates the noise level",
    source="After Sun and Zhang (2012)",
)
twin(scaled, "1/2 stands for 8", abs(estimate / noise_level - 1) <= rho**2 / 2)

if __name__ == "__main__":
    lp.display()
