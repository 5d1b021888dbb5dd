"""Thesis, section 4.2: the rates that the oracle inequality gives for power margins and the logistic loss."""

from sympy import Eq, Rational, exp, log, symbols

import l1proofs as lp
from l1proofs import Claim, PrintedStep, Step, fact, norm1, norm_inf
from l1proofs.derivations._convex import (
    M,
    X,
    beta,
    beta_hat,
    excess,
    lam,
    lam0,
    m,
    on_event,
    slope,
    under_margin,
)
from l1proofs.derivations.thesis.section_4_2_logistic import margin_holds, quadratic_margin
from l1proofs.derivations.thesis.section_4_2_oracle import theorem

u, v = symbols("u v", nonnegative=True)
c, t, mu = symbols("c t mu", positive=True)


def closed_form(q):
    """The conjugate of c·u^q, computed, and the step that checks it."""
    G = m.power_margin(c, q)
    formula = lp.conjugate(G(u), u, v).expr
    return formula, Step(
        f"thesis.conjugate-power-{float(q):g}",
        G.conjugate(v) <= formula,
        using=[fact("supremum", G.conjugate(v), 0)],
        expect="proved",
        title=f"The conjugate of c·u^({q})",
        source="Thesis, section 4.2",
    )


for q in (Rational(3, 2), Rational(3)):
    G, (formula, conjugate) = m.power_margin(c, q), closed_form(q)
    Claim(
        f"thesis.thm-4.2.1-power-{float(q):g}",
        excess(beta_hat) + lam * norm1(beta_hat - beta) <= 6 * excess(beta) + 4 * formula.subs(v, slope),
        given=[lam >= 8 * lam0, *under_margin(G)],
        using=[theorem.at({m.G: G}), conjugate.at({v: slope})],
        expect="proved",
        title=f"The oracle inequality for the margin c·u^({q})",
        source="Thesis, Theorem 4.2.1",
        note=f"At λ = 8λ₀ its last term is of order (s·log(2p)/n)^({q / (2 * (q - 1))}).",
    )

tuned = Eq(lam, 8 * lam0)


def fast_rate(constant):
    variance = 2**15 * m.L**2 * m.K**2 * log(2 * m.p) * m.s / (constant * m.delta**2 * m.phi**2 * m.n)
    return excess(beta_hat) <= 6 * excess(beta) + variance


quadratic = m.power_margin(c, 2)
fast = Claim(
    "thesis.cor-4.2.2",
    fast_rate(c),
    given=[tuned, *under_margin(quadratic)],
    using=[theorem.at({m.G: quadratic}), closed_form(2)[1].at({v: slope})],
    expect="proved",
    title="The fast rate under a quadratic margin",
    source="Thesis, Corollary 4.2.2",
    note="The text has σ for δ, and K = 1.",
)

# The margin of the logistic loss. With L = 1 it is in natural logs, and with L = 1/log 2 in base 2.
balanced = [m.is_logistic, t <= m.least_chance]
close = [*balanced, Eq(m.L, 1), norm_inf(m.f - m.f0) <= mu]
printed_constant = t * (1 - t)
repaired_constant = printed_constant * (exp(-mu) + mu - 1) / mu**2
printed_margin = Claim(
    "thesis.logistic-margin",
    m.excess(m.f) >= printed_constant * m.norm(m.f - m.f0) ** 2,
    given=close,
    using=[],
    expect="refuted",
    witness={
        X: [[1]],
        m.w: [1],
        m.pi: [Rational(1, 2)],
        m.loss: "logistic",
        t: Rational(1, 2),
        m.f: [1],
        mu: 1,
    },
    repair="thesis.logistic-margin-fixed",
    title="If t ≤ π ≤ 1 − t, the logistic loss has a quadratic margin with c = t(1 − t)",
    source="Thesis, after Definition 4.2.1",
    note="t(1 − t) bounds the second derivative at the minimum only, and Taylor's factor ½ is missing. At"
    " π = ½ the excess risk is log cosh(u/2) ≤ u²/8, so neither a small μ nor base 2 saves it.",
)
Claim(
    "thesis.logistic-margin-fixed",
    m.excess(m.f) >= repaired_constant * m.norm(m.f - m.f0) ** 2,
    given=close,
    using=[quadratic_margin],
    expect="proved",
    title="Within μ of f⁰ at every point, the logistic loss has a quadratic margin",
    source="Thesis, after Definition 4.2.1, repaired",
    note="The constant tends to t(1 − t)/2 as μ → 0.",
)

repaired = m.power_margin(repaired_constant, 2)
Claim(
    "thesis.cor-4.2.3",
    fast_rate(repaired_constant),
    given=[*balanced, t < 1, m.L >= 1, tuned, *on_event(repaired.conjugate(slope)), m.reach(M) <= mu],
    using=[fast.at({c: repaired_constant}), margin_holds, fact("exp_tangent", -mu, 0)],
    expect="proved",
    printed_proof=[
        PrintedStep(
            "the logistic loss has a quadratic margin with c = t(1 − t)",
            m.margin(m.power_margin(printed_constant, 2), M),
            using=[printed_margin],
        ),
    ],
    expect_printed="gap",
    title="The fast rate for the logistic loss",
    source="Thesis, Corollary 4.2.3",
    note="The text has t(1 − t) for the margin constant, and l for L. This is Corollary 4.2.2 with the"
    " constant of thesis.logistic-margin-fixed. The bound is loose by its constant: the last term is"
    " 16λ²s/(c·φ²), while for one column and large n the excess risk is at most about (λ + λ₀)²/(4c·φ²), which is"
    " 51 times less. The trials come close to that.",
)

if __name__ == "__main__":
    lp.display()
