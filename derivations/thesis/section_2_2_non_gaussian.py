"""Thesis, section 2.2: independent centred errors of any laws. Columns are not normalised."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Expectation, LinearModel, entrywise, moment, norm_inf, random_matrix

m = LinearModel(columns="free", noise="centred")
r = m.noise("r", "rademacher")
largest = norm_inf(m.X.T @ m.eps)

Claim(
    "thesis.2.13",
    Expectation(largest) <= 2 * Expectation(norm_inf(m.X.T @ entrywise(r, m.eps))),
    using=[],
    expect="tested",
    title="Symmetrisation of the noise's largest correlation",
    source="Thesis, (2.13)",
    note="r holds the fair signs of (2.12). This is a case of thesis.A.2.",
)

bounded = [m.sigma <= 1, norm_inf(m.row_maxima()) <= 1]
Claim(
    "thesis.2.14",
    Expectation(largest) <= sp.sqrt(8 * m.n * sp.log(2 * m.p)),
    given=bounded,
    using=[],
    expect="tested",
    title="The mean of the noise's largest correlation",
    source="Thesis, (2.14)",
)
Claim(
    "thesis.2.14-tail",
    2 * largest / m.n <= 4 * sp.sqrt(2 * sp.log(2 * m.p) / (m.delta * m.n)),
    given=bounded,
    probability=1 - m.delta,
    using=[],
    expect="tested",
    effort=0.1,
    title="The noise event without Gaussian errors",
    source="Thesis, the display after Theorem 2.2.1",
    note="Markov's inequality gives it from the second moment that Theorem 2.2.1 bounds.",
)

# Z[i, j] is γ_j(Z_i), and q is the text's m.
q = sp.Symbol("q", positive=True)
Z, dependent = random_matrix("Z", m.n, m.p), random_matrix("Z", m.n, m.p, rows="dependent")
orders = [q > 1, m.p > sp.exp(q - 1)]
factor = (8 * sp.log(2 * m.p)) ** (q / 2)


def deviation(Z):
    return moment(norm_inf(Z.centred.sums()), q)


def nemirovski(Z):
    return deviation(Z) <= factor * moment(m.largest_column_norm(Z), q)


Claim(
    "thesis.thm-2.2.1",
    nemirovski(Z),
    given=orders,
    cited="Bühlmann and van de Geer (2011), Lemma 14.24, as the thesis cites it",
    title="Nemirovski's moment inequality",
    source="Thesis, Theorem 2.2.1",
    note="Z[i, j] is γ_j(Z_i), and q is the text's m. The Z_i must be independent, which the text omits,"
    " and the power m/2 on the right belongs inside the expectation.",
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

if __name__ == "__main__":
    lp.display()
