"""Thesis, appendices A.2 to A.4: symmetrisation, contraction and Hoeffding's moment inequality.

The classes of functions are finite here. Z[i, j] is γ_j(Z_i), and q is the text's m.
"""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Expectation, moment, norm_inf, random_matrix
from l1proofs.derivations._linear import m

q, c, L = sp.symbols("q c L", positive=True)
r = m.noise("r", "rademacher")
Z, dependent = random_matrix("Z", m.n, m.p), random_matrix("Z", m.n, m.p, rows="dependent")


def copies_of_a_sign(count):
    return {dependent.values: [[[1]] * count, [[-1]] * count], dependent.weights: [1, 1], q: 1}


def deviation(Z):
    return moment(norm_inf(Z.centred.sums()), q)


def has_moment(number, order):
    return lp.integrable(lp.absolute_power(number, order))


def symmetrisation(Z):
    return deviation(Z) <= 2**q * moment(norm_inf(Z.T @ r), q)


W = random_matrix("W", m.n, m.p, rows="any-law")
cited_symmetrisation = Claim(
    "thesis.A.2",
    symmetrisation(Z) & sp.Implies(has_moment(norm_inf(W.T @ r), q), symmetrisation(W)),
    given=[q >= 1],
    cited="van der Vaart and Wellner (1996), as the thesis cites it",
    title="Symmetrisation",
    source="Thesis, A.2",
    note="Z[i, j] is γ_j(Z_i), and q is the text's m. The Z_i must be independent, which the text omits."
    " W is the same with rows of any laws.",
)
Claim(
    "thesis.A.2-dependent",
    symmetrisation(dependent),
    given=[q >= 1],
    using=[],
    expect="refuted",
    witness=copies_of_a_sign(4),
    repair="thesis.A.2",
    trials=10,
    title="Symmetrisation without independence",
    source="Thesis, A.2",
    note="Copies of one fair sign do not cancel, but with fresh signs they do.",
)

F, G = m.matrix("F"), m.matrix("G")
Claim(
    "thesis.A.3",
    Expectation(norm_inf(G.T @ r)) <= 2 * L * Expectation(norm_inf(F.T @ r)),
    given=[m.contracts(G, F, L)],
    cited="Ledoux and Talagrand (1991), as the thesis cites it",
    title="Contraction",
    source="Thesis, A.3",
    note="F[i, j] is f_j(z_i) − f∗(z_i), and G[i, j] is γ_i(f_j(z_i)) − γ_i(f∗(z_i)).",
)


def hoeffding(Z):
    bound = deviation(Z) <= (2 * sp.log(2 * m.p)) ** (q / 2) * c**q
    return bound, [q >= 1, m.p >= sp.exp(q - 1), m.largest_column_norm(Z.envelope) <= c]


Claim(
    "thesis.A.4",
    *hoeffding(Z),
    cited="the thesis, which states it without proof",
    title="Hoeffding's moment inequality",
    source="Thesis, A.4",
    note="The centred Z[i, j] is γ_j(Z_i), q is the text's m, and c² bounds each sum over i of c_ij²."
    " The Z_i must be independent, which the text omits.",
)
Claim(
    "thesis.A.4-dependent",
    *hoeffding(dependent),
    using=[],
    expect="refuted",
    witness=copies_of_a_sign(2) | {c: sp.sqrt(2)},
    repair="thesis.A.4",
    trials=10,
    title="Hoeffding's moment inequality without independence",
    source="Thesis, A.4",
    note="For n copies of one fair sign, the left side grows like n and the right like √n.",
)

if __name__ == "__main__":
    lp.display()
