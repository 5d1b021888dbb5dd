"""Thesis, section 4.2: the oracle inequality under a margin condition.

β is any vector, which covers the text's β* and its minima over β. The margin condition (4.8) is assumed on
the ball of radius M about β, and φ is that of Definition 4.2.2. The text has K ≤ 1; here K is free.
"""

from sympy import And, Eq, Or, log, sqrt

import l1proofs as lp
from l1proofs import Claim, Step, fact, norm1
from l1proofs.derivations._convex import (
    M,
    X,
    beta,
    beta_hat,
    beta_tilde,
    excess,
    lam,
    lam0,
    m,
    on_event,
    oracle_error,
    slope,
    under_margin,
)
from l1proofs.derivations.thesis.section_4_1_general_guarantees import (
    hat_on_event,
    shrunk_inside,
    shrunk_on_event,
    unshrunk,
)

G, S, f0 = m.G, m.S, m.f0
conjugate = G.conjugate(slope)
err = oracle_error(conjugate)


def on_support(b):
    return norm1((b - beta)[S])


def off_support(b):
    return norm1((b - beta)[~S])


def distance(b):
    return m.norm(X @ b - f0)


def split_inequality(b):
    """The first inequality of (4.9)."""
    return excess(b) + lam * off_support(b) <= err + excess(beta) + lam * on_support(b)


def conclusion(b):
    return excess(b) + lam * norm1(b - beta) <= 4 * err


# The proof runs twice, for β̃ and then for β̂. These two steps serve both, as b is any vector.
b = m.vector("b")
penalty_split = Step(
    "thesis.4.9.penalty",
    norm1(beta) - norm1(b) <= on_support(b) - off_support(b),
    using=[fact("split", b, S), fact("triangle", norm1(b[S]), norm1((beta - b)[S]))],
    expect="proved",
    title="Moving from β to b saves penalty only on the support",
    source="Thesis, before (4.9)",
)
in_cone = Step(
    "thesis.4.11.cone",
    2 * lam * on_support(b) <= conjugate + excess(b) / 2 + excess(beta) / 2,
    given=[m.phi > 0, m.margin(G, M), norm1(b - beta) <= M, off_support(b) <= 3 * on_support(b)],
    using=[
        fact("mean_compatibility", m.phi.body, b - beta),
        fact("mean_triangle", m.w, X @ b - f0, X @ beta - f0),
        *(fact("supremum", conjugate, distance(point)) for point in (b, beta)),
        *(fact("margin_condition", m.margin(G, M).lhs, point) for point in (b, beta)),
    ],
    expect="proved",
    title="Compatibility, Fenchel's inequality and the margin, for a point of the ball in the cone",
    source="Thesis, before (4.11)",
    note="The text's Fenchel inequality has G and G∗ exchanged, and one display has S for Sᶜ on its left.",
)

start = Claim(
    "thesis.4.9",
    And(split_inequality(beta_tilde), err + excess(beta) <= 2 * err),
    given=on_event(conjugate),
    using=[shrunk_on_event, penalty_split.at({b: beta_tilde})],
    expect="proved",
    title="The basic inequality for β̃, split over the support",
    source="Thesis, (4.9)",
    note="The definition of err has δ for the excess risk.",
)
first_case = Step(
    "thesis.4.10",
    conclusion(beta_tilde),
    given=[*on_event(conjugate), lam * on_support(beta_tilde) <= err],
    using=[start, fact("split", beta_tilde - beta, S)],
    expect="proved",
    title="The first case",
    source="Thesis, (4.10)",
)
cone_facts = [start, shrunk_inside, in_cone.at({b: beta_tilde})]
second_case = Claim(
    "thesis.4.11",
    excess(beta_tilde) / 2 + lam * (on_support(beta_tilde) + off_support(beta_tilde)) <= 2 * err,
    given=[
        *under_margin(G),
        Or(lam * on_support(beta_tilde) >= err, off_support(beta_tilde) <= 3 * on_support(beta_tilde)),
    ],
    using=cone_facts,
    expect="proved",
    title="The second case",
    source="Thesis, (4.11)",
    note="The text assumes the first alternative, and uses it only to reach the second, the cone. Both are"
    " allowed here because no trial can meet the first: see thesis.4.10-always.",
)
Claim(
    "thesis.4.10-always",
    lam * on_support(beta_tilde) <= err,
    given=under_margin(G),
    using=cone_facts,
    expect="proved",
    title="The first case always applies",
    source="Thesis, proof of Theorem 4.2.1",
    note="So the second case of the proof can arise only as an equality, where the first covers it.",
)
near = Step(
    "thesis.thm-4.2.1.near",
    norm1(beta_tilde - beta) <= M / 2,
    given=[lam >= 8 * lam0, *under_margin(G)],
    using=[first_case, second_case, fact("split", beta_tilde - beta, S)],
    expect="proved",
    title="In both cases β̃ is within M/2 of β",
    source="Thesis, proof of Theorem 4.2.1",
)
theorem = Claim(
    "thesis.thm-4.2.1",
    conclusion(beta_hat),
    given=[lam >= 8 * lam0, *under_margin(G)],
    using=[
        near,
        unshrunk,
        hat_on_event,
        penalty_split.at({b: beta_hat}),
        in_cone.at({b: beta_hat}),
        fact("split", beta_hat - beta, S),
    ],
    expect="proved",
    title="The oracle inequality for a convex loss",
    source="Thesis, Theorem 4.2.1",
    note="The text substitutes λ = 8λ₀ and has σ for δ, s outside the root, and a garbled ℓ1 bound:"
    " thesis.thm-4.2.1-tuned has both bounds as they should read. The event has probability at least 1 − δ"
    " by thesis.lem-4.1.1-fixed.",
)
Claim(
    "thesis.thm-4.2.1-probability",
    conclusion(beta_hat),
    given=[hypothesis for hypothesis in theorem.given if hypothesis != m.noise_event],
    probability=1 - m.delta,
    using=[theorem, "thesis.lem-4.1.1-fixed"],
    expect="proved",
    effort=0,
    title="The oracle inequality for a convex loss, with its probability",
    source="Thesis, Theorem 4.2.1",
)

level = m.L * m.K * sqrt(2 * log(2 * m.p)) / (m.delta * sqrt(m.n))
Claim(
    "thesis.thm-4.2.1-tuned",
    And(
        Eq(slope, 2**7 * level * sqrt(m.s) / m.phi),
        excess(beta_hat) <= 6 * excess(beta) + 4 * conjugate,
        norm1(beta_hat - beta) <= (3 * excess(beta) / 16 + conjugate / 8) / level,
    ),
    given=[Eq(lam, 8 * lam0), *under_margin(G)],
    using=[theorem],
    expect="proved",
    title="The two bounds of the oracle inequality at λ = 8λ₀",
    source="Thesis, Theorem 4.2.1, repaired",
    note="In the printed ℓ1 bound, the term with G∗ is not divided by λ, and its argument has L for λ.",
)

if __name__ == "__main__":
    lp.display()
