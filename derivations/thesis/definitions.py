"""The thesis's numbered definitions, each with the property that it gives, so that all can be looked up."""

import sympy as sp

import l1proofs as lp
from l1proofs import Probability, Step, fact, norm1, norm2, norm_inf, size
from l1proofs.derivations import _convex as convex
from l1proofs.derivations import _misspecified as misspecified
from l1proofs.derivations._linear import m
from l1proofs.derivations.thesis.section_2_3_definitions import printed_phi


def definition(label, title, statement, given=(), using=(), note="", expect="proved", cited=""):
    kind, _, number = label.rpartition("-")
    source = f"Thesis, Definition {number}" if kind else f"Thesis, ({number})"
    note = f"This number is a definition. {note}".strip()
    details = {"title": title, "source": source, "note": note, "cited": cited, "effort": 0.05}
    return Step(f"thesis.{label}", statement, given, using, expect="cited" if cited else expect, **details)


def loss(coefficients):
    return norm2(m.X @ coefficients - m.y) ** 2


b, S = m.vector("b"), m.subset("S")
penalty = sp.Symbol("lambda", positive=True)

# The three ℓ0 problems come down to least squares on each set of columns.
refit, independent = m.least_squares("b_S", S), [m.least_eigenvalue(S) > 0]
subsets = definition(
    "1.6",
    "With at most k columns: on each set, least squares is best",
    sp.Eq(loss(b[S]), loss(refit) + norm2(m.X @ (b[S] - refit)) ** 2),
    independent,
    ["gram_equations", "holder"],
)
for label, title, price in (("1.2", "Mallows's criterion", 2 * m.sigma**2), ("1.3", "Best subset", penalty)):
    definition(
        label,
        f"{title}: on each set, least squares is best",
        loss(refit) + price * size(S) <= loss(b[S]) + price * size(S),
        independent,
        [subsets],
    )

ridge = m.ridge("beta_ridge", penalty)
definition(
    "1.4",
    "Ridge regression",
    loss(ridge) + penalty * norm2(ridge) ** 2 <= loss(b) + penalty * norm2(b) ** 2,
    note="Unlike (1.5), it does not divide the loss by n.",
    expect="tested",
)
for label, other in (("1.5", b), ("2.2", m.beta0)):
    definition(
        label,
        "The lasso",
        m.beta_hat.objective(m.beta_hat) <= m.beta_hat.objective(other),
        using=[fact("minimality", m.beta_hat, other)],
    )
definition("2.1", "The linear model", sp.Eq(loss(m.beta0), norm2(m.eps) ** 2))
unit = m.unit(m.index("j"))
definition(
    "2.4",
    "Normalised columns",
    sp.Eq(norm2(m.X @ unit) ** 2, m.n),
    using=[fact("column_norm", m.X, unit)],
    note="The text also centres the columns. No result needs that, so no claim assumes it.",
)
sign = m.noise("r", "rademacher")[m.index("i", m.n)]
definition(
    "2.12",
    "Rademacher signs",
    sp.Eq(Probability(sp.Eq(sign, 1)), sp.S.Half) & sp.Eq(Probability(sp.Eq(sign, -1)), sp.S.Half),
    expect="tested",
)
definition(
    "def-2.3.1",
    "Compatibility as printed: the largest constant is √s₀ times the restricted eigenvalue",
    sp.Eq(printed_phi**2, m.s0 * m.restricted_eigenvalue(m.S0) ** 2),
    note="See thesis.2.24 for the condition, and thesis.2.26-l2-definition for why it must have an ℓ1 norm.",
)
definition(
    "3.1",
    "The misspecified model",
    sp.Eq(norm2(misspecified.m.y - misspecified.m.f), norm2(misspecified.m.eps)),
    note="The text calls the errors standard normal, and then uses any σ.",
)

c = convex.m
near = c.vector("b")
inside = norm1(near - c.beta) <= c.M
definition("4.1", "The chance of the label 1", norm_inf(c.pi) <= 1 - c.least_chance, expect="tested")
definition(
    "4.3",
    "The supremum of the empirical process",
    sp.Abs(c.process(c.X @ near) - c.process(c.X @ c.beta)) <= c.Z,
    [inside],
    [fact("process_supremum", c.Z, near)],
)
definition(
    "4.4",
    "The penalised oracle has at most the penalised excess risk of 0, which bounds its norm",
    c.lam * norm1(c.beta) <= convex.excess(0 * c.beta),
    [convex.penalised(c.beta) <= convex.penalised(0 * c.beta)],
    note="The results of section 4.1 are checked for every β, and so for this one.",
)
for label, title, G in (
    ("4.8", "The margin condition", c.G),
    ("def-4.2.1", "A quadratic margin", c.power_margin(sp.Symbol("c", positive=True), 2)),
):
    definition(
        label,
        title,
        convex.excess(near) >= G(c.norm(c.X @ near - c.f0)),
        [c.margin(G, c.M), inside],
        [fact("margin_condition", c.margin(G, c.M).lhs, near)],
        note="The proofs need it only on the ball of radius M about β, where the claims here assume it.",
    )
definition(
    "def-4.2.2",
    "Compatibility for a convex loss",
    norm1(near[c.S]) ** 2 <= c.norm(c.X @ near) ** 2 * c.s / c.phi**2,
    [c.phi > 0, norm1(near[~c.S]) <= 3 * norm1(near[c.S])],
    [fact("mean_compatibility", c.phi.body, near)],
    note="The text chooses φ after the vector. One φ must serve the whole cone.",
)

PAC = "Valiant (1984), as the thesis states it"
definition(
    "def-5.0.1",
    "PAC learning",
    "A class is PAC learnable if one algorithm meets (5.1) with probability at least 1 − δ under every"
    " distribution, once the sample has a size that depends on ε and δ alone.",
    cited=PAC,
)
definition(
    "5.1",
    "Approximately correct",
    "The 0–1 risk of the chosen rule exceeds the least risk in the class by at most ε.",
    cited=PAC,
)

if __name__ == "__main__":
    lp.display()
