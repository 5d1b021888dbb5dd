"""Hastie, Tibshirani and Wainwright (2015), Theorems 11.1 and 11.2.

The objective is ‖y − Xβ‖²/(2n) + λ‖β‖₁. The bounds hold for every noise vector and any column norms.
"""

from typing import Any

import sympy as sp

import l1proofs as lp
from l1proofs import LinearModel, Step, fact, inner, norm1, norm2, norm_inf
from l1proofs.derivations.literature._shared import RESTATED, Claim, wrong_twin

SOURCE = "Hastie, Tibshirani and Wainwright (2015), Statistical Learning with Sparsity, Theorem"

m = LinearModel(loss_scale=sp.Rational(1, 2), columns="free")
gamma, radius = sp.symbols("gamma R_1", positive=True)
k, error = m.s0, m.beta_hat - m.beta0
kappa = m.restricted_eigenvalue(m.S0, 3, denominator="full")
prediction = norm2(m.X @ error) ** 2 / m.n
on_support, off_support = norm1(error[m.S0]), norm1(error[~m.S0])
noise_level = norm_inf(m.X.T @ m.eps) / m.n

dominates, curved = m.lam >= 2 * noise_level, gamma <= kappa**2
in_ball = norm1(m.beta0) <= radius

# A solution b of the constrained lasso, whose radius is ‖β⁰‖₁, has all three of these properties.
b = m.vector("b")
feasible = norm1(b) <= norm1(m.beta0)
fits_as_well = norm2(m.y - m.X @ b) ** 2 <= norm2(m.eps) ** 2
stationary = inner(m.y - m.X @ b, m.X @ (m.beta0 - b)) <= 0


def constrained_bound(C: Any) -> Any:
    return norm2(b - m.beta0) <= C / gamma * sp.sqrt(k) * noise_level


def l2_bound(C: Any) -> Any:
    return norm2(error) <= C / gamma * sp.sqrt(k) * m.lam


def slow_bound(C: Any) -> Any:
    return prediction <= C * radius * m.lam


def fast_bound(C: Any) -> Any:
    return prediction <= C / gamma * k * m.lam**2


v = m.vector("v")
restricted = Step(
    "literature.htw-restricted",
    (gamma * norm2(v) ** 2 <= norm2(m.X @ v) ** 2 / m.n) & (norm1(v[m.S0]) <= sp.sqrt(k) * norm2(v)),
    given=[curved, norm1(v[~m.S0]) <= 3 * norm1(v[m.S0])],
    using=["restricted_eigenvalue", "norm_comparison"],
    title="The restricted eigenvalue in the cone",
)
cone = Step(
    "literature.htw-cone",
    2 * prediction + m.lam * off_support <= 3 * m.lam * on_support,
    given=[dominates],
    using=["first_order", "holder", "triangle"],
    title="The error lies in a cone",
)

l2_sharp = Claim(
    "literature.htw-11.1b-sharp",
    l2_bound(sp.Rational(3, 2)),
    given=[dominates, curved],
    using=[cone, restricted.at({v: error})],
    title="ℓ2 bound, with the best constant",
    note="By the first-order condition, 3/2 replaces 3.",
)
slow_sharp = Claim(
    "literature.htw-11.2a-sharp",
    slow_bound(sp.Rational(3, 2)),
    given=[dominates, in_ball],
    using=["first_order", "holder", "triangle"],
    title="Slow rate, with the best constant",
    note="By the first-order condition, 3/2 replaces 12.",
)
fast_sharp = Claim(
    "literature.htw-11.2b-sharp",
    fast_bound(sp.Rational(9, 4)),
    given=[dominates, curved],
    using=[cone, restricted.at({v: error})],
    title="Fast rate, with the best constant",
    note="By the first-order condition, 9/4 replaces 144.",
)
about_b = [restricted.at({v: b - m.beta0}), fact("holder", m.X.T @ m.eps, b - m.beta0), "triangle"]
constrained_sharp = Claim(
    "literature.htw-11.1a-sharp",
    constrained_bound(2),
    given=[feasible, stationary, curved],
    using=about_b,
    title="ℓ2 bound for the constrained lasso, with the best constant",
    note="A solution cannot lower its loss by moving towards β⁰. With that, 2 replaces 4.",
)

constrained_l2 = Claim(
    "literature.htw-11.1a",
    constrained_bound(4),
    given=[feasible, fits_as_well, curved],
    using=about_b,
    title="ℓ2 bound for the constrained lasso",
    source=f"{SOURCE} 11.1(a)",
    note=f"{RESTATED} It is shown for every b in the ball that fits as well as β⁰, as a solution does.",
)
Claim(
    "literature.htw-11.1b",
    l2_bound(3),
    given=[dominates, curved],
    using=[l2_sharp],
    title="ℓ2 bound under a restricted eigenvalue",
    source=f"{SOURCE} 11.1(b)",
    note=RESTATED,
)
Claim(
    "literature.htw-11.2a",
    slow_bound(12),
    given=[dominates, in_ball],
    using=[slow_sharp],
    title="Slow rate",
    source=f"{SOURCE} 11.2(a)",
    note=RESTATED,
)
Claim(
    "literature.htw-11.2b",
    fast_bound(144),
    given=[dominates, curved],
    using=[fast_sharp],
    title="Fast rate",
    source=f"{SOURCE} 11.2(b)",
    note=RESTATED,
)

wrong_twin(
    "literature.htw-11.1a-twin",
    constrained_bound(4),
    [fits_as_well, curved],
    of=constrained_l2,
    mistake="the constraint is dropped",
)
wrong_twin(
    "literature.htw-11.1b-twin",
    l2_bound(sp.Rational(3, 4)),
    [dominates, curved],
    of=l2_sharp,
    mistake="it keeps the constant that belongs to the loss ‖y − Xβ‖²/n",
)
wrong_twin(
    "literature.htw-11.2a-twin",
    slow_bound(12),
    [in_ball],
    of=slow_sharp,
    mistake="λ need not dominate the noise",
)
wrong_twin(
    "literature.htw-11.2b-twin",
    fast_bound(144),
    [dominates, gamma <= m.largest_eigenvalue()],
    of=fast_sharp,
    mistake="the largest eigenvalue stands in for the restricted one",
)

if __name__ == "__main__":
    lp.display()
