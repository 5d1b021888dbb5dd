"""Thesis, section 2.2: independent centred errors of any laws. Columns are not normalised."""

import sympy as sp

import l1proofs as lp
from l1proofs import (
    Claim,
    Expectation,
    LinearModel,
    Step,
    entrywise,
    fact,
    moment,
    norm2,
    norm_inf,
    random_matrix,
)
from l1proofs.derivations.thesis.appendix_moments import W, has_moment, matrix_symmetrisation

m = LinearModel(columns="free", noise="centred")
r = m.noise("r", "rademacher")
largest = norm_inf(m.X.T @ m.eps)

# Z[i, j] is γ_j(Z_i), and q is the text's m.
q = sp.Symbol("q", positive=True)
Z, dependent = random_matrix("Z", m.n, m.p), random_matrix("Z", m.n, m.p, rows="dependent")
orders = [q > 1, m.p > sp.exp(q - 1)]
factor = (8 * sp.log(2 * m.p)) ** (q / 2)


def deviation(Z):
    return moment(norm_inf(Z.centred.sums()), q)


def nemirovski(Z):
    return deviation(Z) <= factor * moment(m.largest_column_norm(Z), q)


cited_nemirovski = Claim(
    "thesis.thm-2.2.1",
    nemirovski(Z) & sp.Implies(has_moment(m.largest_column_norm(W), q), nemirovski(W)),
    given=orders,
    cited="Bühlmann and van de Geer (2011), Lemma 14.24, as the thesis cites it",
    title="Nemirovski's moment inequality",
    source="Thesis, Theorem 2.2.1",
    note="Z[i, j] is γ_j(Z_i), and q is the text's m. The Z_i must be independent, which the text omits,"
    " and the power m/2 on the right belongs inside the expectation. W is the same with rows of any laws.",
)
Claim(
    "thesis.thm-2.2.1-dependent",
    nemirovski(dependent),
    given=orders,
    using=[],
    expect="refuted",
    witness={dependent.values: [[[1] * 3] * 16, [[-1] * 3] * 16], dependent.weights: [1, 1], q: 2},
    repair="thesis.thm-2.2.1",
    trials=10,
    title="Nemirovski's inequality without independence",
    source="Thesis, Theorem 2.2.1",
    note="For n copies of one fair sign, the left side grows like n² and the right like n.",
)
Claim(
    "thesis.thm-2.2.1-outer-power",
    deviation(Z) <= factor * moment(m.largest_column_norm(Z), 2) ** (q / 2),
    given=orders,
    using=[],
    expect="refuted",
    witness={Z.values: [[[1] * 8], [[0] * 8]], Z.weights: [[1], [99_999]], q: 3},
    repair="thesis.thm-2.2.1",
    trials=10,
    title="Nemirovski's inequality with the power outside the expectation",
    source="Thesis, Theorem 2.2.1",
    note="The printed brackets allow this reading. A rare large value breaks it for m > 2.",
)

# Both cited theorems are applied to the matrix of the summands ε_i·X_ij.
summands, largest_entry = m.scaled_rows(m.eps), norm_inf(m.row_maxima())
short_columns = fact("column_bounds", m.column_norms(summands))
signed = Step(
    "thesis.2.13.integrable",
    norm_inf(summands.T @ r) <= largest_entry * (norm2(m.eps) ** 2 + norm2(r) ** 2) / 2,
    using=[fact("column_bounds", summands.T @ r), short_columns],
    title="A bound that makes the maximum integrable",
    note="So the symmetrised sum has a mean.",
)
Claim(
    "thesis.2.13",
    Expectation(largest) <= 2 * Expectation(norm_inf(m.X.T @ entrywise(r, m.eps))),
    using=[
        matrix_symmetrisation.at({W: summands, q: 1}),
        fact("exp_log", 2),
        fact("scaled_rows", summands.sums()),
        fact("scaled_rows", summands.T @ r),
        signed,
        "mean_monotone",
    ],
    expect="proved",
    effort=0.1,
    title="Symmetrisation of the noise's largest correlation",
    source="Thesis, (2.13)",
    note="r holds the fair signs of (2.12). This is a case of thesis.A.2.",
)

bounded = [m.sigma <= 1, largest_entry <= 1]
has_small_variance = Expectation(largest**2) <= 8 * m.n * sp.log(2 * m.p)
squares = Step(
    "thesis.2.14.columns",
    m.largest_column_norm(summands) ** 2 <= norm2(m.eps) ** 2,
    given=bounded[1:],
    using=[short_columns],
    title="The columns of the scaled design",
    note="The right side of Nemirovski's inequality, at each outcome.",
)
sums = Step(
    "thesis.2.14.sums",
    sp.Eq(norm_inf(summands.sums()) ** 2, largest**2),
    using=[fact("scaled_rows", summands.sums())],
    title="The column sums of the scaled design",
    note="Its left side.",
)
many = Step(
    "thesis.2.14.many-columns",
    has_small_variance,
    given=[*bounded, m.p > sp.E],
    using=[
        cited_nemirovski.at({W: summands, q: 2}),
        fact("exp_log", 8 * sp.log(2 * m.p)),
        squares,
        sums,
        "mean_monotone",
    ],
    effort=0.05,
    title="The second moment, for many columns",
    note="Nemirovski's inequality with m = 2, which needs p ≥ 3.",
)
x = sp.Symbol("x", positive=True)
logarithm = Step(
    "thesis.2.14.logarithm",
    x <= 8 * sp.log(2 * x),
    [x >= 1, x <= sp.E],
    title="A bound by the logarithm",
    note="For p ≤ 2.",
)
few = Step(
    "thesis.2.14.few-columns",
    has_small_variance,
    given=[*bounded, m.p <= sp.E],
    using=[
        logarithm.at({x: m.p}),
        fact("column_bounds", m.column_norms()),
        fact("full_norm_comparison", m.column_norms()),
        "mean_monotone",
    ],
    title="The second moment, for few columns",
    note="For fewer columns, the sum of their variances will do.",
)
second_moment = Step(
    "thesis.2.14.second-moment",
    has_small_variance,
    bounded,
    [many, few, "mean_monotone"],
    effort=0.05,
    title="The second moment of the largest correlation",
    note="Both cases.",
)
Claim(
    "thesis.2.14",
    Expectation(largest) <= sp.sqrt(8 * m.n * sp.log(2 * m.p)),
    given=bounded,
    using=[second_moment, "jensen"],
    expect="proved",
    effort=0.1,
    title="The mean of the noise's largest correlation",
    source="Thesis, (2.14)",
)
Claim(
    "thesis.2.14-tail",
    2 * largest / m.n <= 4 * sp.sqrt(2 * sp.log(2 * m.p) / (m.delta * m.n)),
    given=bounded,
    probability=1 - m.delta,
    using=[second_moment, "markov_mean"],
    expect="proved",
    effort=0.1,
    title="The noise event without Gaussian errors",
    source="Thesis, the display after Theorem 2.2.1",
    note="Markov's inequality gives it from the second moment that Theorem 2.2.1 bounds.",
)

if __name__ == "__main__":
    lp.display()
