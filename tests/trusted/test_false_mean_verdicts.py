"""Citations at diag(ε)X that would turn a true claim about a random matrix into a false one."""

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Expectation, Limit, inner, norm1, norm_inf

m = lp.LinearModel()
W, u = lp.random_matrix("W", m.n, m.p, "any-law"), m.vector("u")
rows, k = m.scaled_rows(m.eps), sp.Symbol("k", integer=True, positive=True)
total = inner(u, W.centred.sums())


def test_a_matrix_inside_a_name_is_not_replaced():
    """The name would keep the old matrix, and so equate a function of it with one of the noise."""
    T = m.define("T", norm_inf(W.sums()))
    definition = Claim("definition", sp.Eq(T, norm_inf(W.sums())))
    with pytest.raises(lp.StatementError, match="part of the definition"):
        false = Claim("false", sp.Eq(T, norm_inf(rows.sums())), using=[definition.at({W: rows})])
        assert false.check(trials=0).verdict != "proved"


@pytest.mark.parametrize("factor", [m.lam, norm1(m.lasso("b", 1, y=m.noise("fresh")))])
def test_the_matrix_is_independent_of_what_may_follow_the_noise(factor):
    lemma = Claim("lemma", sp.Eq(Expectation(total / (1 + factor)), 0))
    with pytest.raises(lp.StatementError, match="cannot be put"):
        lemma.at({W: rows})


def test_a_limit_holds_the_law_of_the_matrix_fixed():
    lemma = Claim("lemma", sp.Eq(Limit(Expectation(abs(total)) / k, k), 0))
    assert lemma.at({W: rows})
    with pytest.raises(lp.StatementError, match="varies with"):
        lemma.at({W: m.scaled_rows(m.noise("growing", scale=k))})
