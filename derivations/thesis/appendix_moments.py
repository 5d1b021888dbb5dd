"""Thesis, appendices A.2 to A.4: symmetrisation, contraction and Hoeffding's moment inequality.

Each is stated for a finite class of functions, where Z[i, j] is γ_j(Z_i) and q is the text's m, and for the class to
which section 4.1 applies it.
"""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Expectation, Step, moment, norm1, norm_inf, random_matrix
from l1proofs.derivations._convex import m as convex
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
any_law = sp.Implies(has_moment(norm_inf(W.T @ r), q), symmetrisation(W))
signed = convex.signed_supremum(convex.M)
symmetrised_ball = lp.integrable(convex.Z) & (Expectation(convex.Z) <= 2 * signed)
cited_symmetrisation = Claim(
    "thesis.A.2",
    symmetrisation(Z) & any_law & symmetrised_ball,
    given=[q >= 1],
    cited="van der Vaart and Wellner (1996), as the thesis cites it",
    title="Symmetrisation",
    source="Thesis, A.2",
    note="Z[i, j] is γ_j(Z_i), and q is the text's m. The Z_i must be independent, which the text omits."
    " W is the same with rows of any laws. The rest is the theorem with m = 1 for the losses over an ℓ1 ball.",
)
matrix_symmetrisation = Step(
    "thesis.A.2.any-law",
    symmetrisation(W),
    given=[q >= 1, any_law.args[0], has_moment(norm_inf(W.centred.sums()), q)],
    using=[cited_symmetrisation],
    expect="proved",
    effort=0.05,
    title="Symmetrisation, for rows of any laws",
    source="Thesis, A.2, as used for (2.13)",
)
ball_symmetrisation = Step(
    "thesis.A.2.ball",
    symmetrised_ball,
    using=[cited_symmetrisation.at({q: 1})],
    expect="proved",
    effort=0.05,
    title="Symmetrisation, for the losses over an ℓ1 ball",
    source="Thesis, A.2, as used before Lemma 4.1.1",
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
contracted_columns = Expectation(norm_inf(G.T @ r)) <= 2 * L * Expectation(norm_inf(F.T @ r))
contracted_ball = signed <= 2 * L * convex.M * convex.rademacher
cited_contraction = Claim(
    "thesis.A.3",
    sp.Implies(m.contracts(G, F, L), contracted_columns) & contracted_ball,
    cited="Ledoux and Talagrand (1991), as the thesis cites it",
    title="Contraction",
    source="Thesis, A.3",
    note="F[i, j] is f_j(z_i) − f∗(z_i), and G[i, j] is γ_i(f_j(z_i)) − γ_i(f∗(z_i)). The other part is the"
    " theorem for the predictions of an ℓ1 ball, whose signed mean is largest at a corner.",
)
ball_contraction = Step(
    "thesis.A.3.ball",
    contracted_ball,
    using=[cited_contraction],
    expect="proved",
    effort=0.05,
    title="Contraction, for the losses over an ℓ1 ball",
    source="Thesis, A.3, as used before Lemma 4.1.1",
)


def hoeffding(Z):
    return deviation(Z) <= (2 * sp.log(2 * m.p)) ** (q / 2) * c**q


def is_bounded(Z):
    return [q >= 1, m.p >= sp.exp(q - 1), m.largest_column_norm(Z.envelope) <= c]


signed_columns = sp.sqrt(norm1(convex.w)) * convex.rademacher <= convex.K * sp.sqrt(2 * sp.log(2 * m.p))
cited_hoeffding = Claim(
    "thesis.A.4",
    hoeffding(Z) & signed_columns,
    given=is_bounded(Z),
    cited="the thesis, which states it without proof",
    title="Hoeffding's moment inequality",
    source="Thesis, A.4",
    note="The centred Z[i, j] is γ_j(Z_i), q is the text's m, and c² bounds each sum over i of c_ij²."
    " The Z_i must be independent, which the text omits. The other part is the theorem with m = 1 for the signed"
    " columns of a design whose row i is repeated w_i times.",
)
rows_hoeffding = Step(
    "thesis.A.4.rows",
    signed_columns,
    using=[cited_hoeffding.at({q: 1, c: m.largest_column_norm(Z.envelope) + 1})],
    expect="proved",
    effort=0.05,
    title="Hoeffding's moment inequality, for signed columns with repeated rows",
    source="Thesis, A.4 with m = 1, as used before Lemma 4.1.1",
)
Claim(
    "thesis.A.4-dependent",
    hoeffding(dependent),
    given=is_bounded(dependent),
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
