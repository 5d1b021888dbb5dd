"""How the constants of a design compare. Each inequality is derived from the constants' definitions.

Relations of this kind are known: van de Geer and Bühlmann (2009) survey them.
"""

from typing import Any

import sympy as sp

import l1proofs as lp
from l1proofs import LinearModel, Step, fact, inner, norm1, norm2, norm_inf, signs, size
from l1proofs.derivations.literature._shared import Claim

m, normalised = LinearModel(columns="free"), LinearModel()
S, v, tau = m.subset("S"), m.vector("v"), m.vector("tau")
L, wider = sp.symbols("L L_2", nonnegative=True)
s = sp.Symbol("s", positive=True, integer=True)
phi, kappa = m.compatibility(S, L), m.restricted_eigenvalue(S, L)
kappa_full = m.restricted_eigenvalue(S, L, denominator="full")
least, theta = m.least_eigenvalue(S), m.irrepresentable(S)
not_empty, invertible = size(S) >= 1, least > 0


def gram(X: Any, vector: Any) -> Any:
    return X.T @ X @ vector / m.n


def compare(name: str, title: str, statement: Any, given: Any = (), using: Any = None) -> lp.Claim:
    return Claim(f"literature.design-{name}", statement, given, using, title=title)


compare(
    "interlacing",
    "A block's eigenvalues lie between the extreme ones",
    (m.least_eigenvalue() <= least)
    & (least <= m.largest_eigenvalue(S))
    & (m.largest_eigenvalue(S) <= m.largest_eigenvalue()),
    [not_empty],
)
compare(
    "chain",
    "From full rank, through the restricted eigenvalues and compatibility, to an invertible block",
    sp.And(
        m.least_eigenvalue() <= kappa_full**2,
        kappa_full <= kappa,
        kappa <= phi,
        phi**2 <= size(S) * least,
    ),
    [not_empty],
)
compare(
    "restricted",
    "What bounds a restricted eigenvalue from above",
    (kappa**2 <= least) & (kappa**2 <= (1 + L**2 * size(S)) * kappa_full**2),
)
compare("cone", "A wider cone lowers compatibility", m.compatibility(S, wider) <= phi, [wider >= L])
uniform = m.uniform_restricted_eigenvalue(s, L)
compare("uniform", "All small sets ask more than one", uniform <= kappa, [not_empty, size(S) <= s])

mu, unit_kappa = normalised.coherence(), normalised.restricted_eigenvalue(S, L)
compare(
    "coherence-block",
    "Low coherence gives an invertible block",
    1 - size(S) * mu <= normalised.least_eigenvalue(S),
)
worst, X = normalised.extremal(unit_kappa), normalised.X
compare(
    "coherence-restricted",
    "Low coherence gives a restricted eigenvalue",
    1 - (1 + 2 * L) * size(S) * mu <= unit_kappa**2,
    using=[
        fact("attained", unit_kappa),
        fact("coherence", mu, worst[S], S),
        fact("holder", gram(X, worst[S]) - worst[S], worst[S]),
        fact("holder", gram(X, worst[S])[~S], worst[~S]),
        fact("full_norm_comparison", X @ worst[~S]),
        fact("norm_comparison", worst, S),
    ],
)

bounded = [invertible, norm_inf(tau[S]) <= 1]
z = m.gram_solve(tau, S)
compare("signs", "The irrepresentable value covers all signs", m.irrepresentable(S, tau) <= theta, bounded)
solution = Step(
    "literature.design-solution",
    (norm2(m.X @ z) ** 2 / m.n <= norm1(z)) & (least * norm1(z) <= size(S)),
    given=bounded,
    using=[
        "gram_equations",
        "holder",
        "eigenvalue",
        fact("holder", tau[S], z),
        fact("norm_comparison", z, S),
    ],
    title="Bounds on the solution of the normal equations on S",
)
compare(
    "coherence-irrepresentable",
    "Low coherence gives the irrepresentable condition",
    theta <= size(S) * m.coherence() / least,
    [invertible],
    using=[
        fact("attained", theta),
        solution.at({tau: m.extremal(theta)}),
        fact("coherence", m.coherence(), m.gram_solve(m.extremal(theta), S), S),
    ],
)

sign = signs(v[S])
dual = m.gram_solve(sign, S)
alignment = inner(m.X @ dual, m.X @ v) / m.n
unit_signs = Step(
    "literature.design-unit-signs",
    norm_inf(sign[S]) <= 1,
    using=[fact("sign_vector", v[S]), fact("split", sign, S)],
    title="Signs are at most 1 in size",
)
aligned = Step(
    "literature.design-aligned",
    norm1(v[S]) - theta * norm1(v[~S]) <= alignment,
    given=[invertible],
    using=[
        unit_signs,
        "gram_equations",
        "holder",
        fact("sign_vector", v[S]),
        fact("irrepresentable", theta, sign),
        fact("holder", gram(m.X, dual)[~S], v[~S]),
    ],
    title="The dual vector is aligned with Xv",
)
short = Step(
    "literature.design-short",
    least * alignment**2 <= size(S) * norm2(m.X @ v) ** 2 / m.n,
    given=[invertible],
    using=[unit_signs, solution.at({tau: sign}), fact("cauchy_schwarz", m.X @ dual, m.X @ v)],
    title="The dual vector is short",
)
compare(
    "irrepresentable-compatibility",
    "The irrepresentable condition gives compatibility",
    (1 - L * theta) ** 2 * least <= phi**2,
    [not_empty, invertible, L * theta <= 1],
    using=[fact("attained", phi), *(step.at({v: m.extremal(phi)}) for step in (aligned, short))],
)

if __name__ == "__main__":
    lp.display()
