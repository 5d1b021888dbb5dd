import math

import numpy as np
import pytest
import sympy as sp

import l1proofs as lp

m = lp.LinearModel()
v, u, X, S, j = m.beta_hat, m.beta0, m.X, m.S0, m.index("j")
REFUSED = {
    "m.index(": [lambda: v[0], lambda: v[1:], lambda: v[[0, 1]], lambda: m.compatibility([0, 1])],
    "abs(v)": [lambda: sp.Abs(v), lambda: sp.sqrt(v), lambda: np.abs(v), lambda: u / v, lambda: 1 / v],
    "norm2(v)": [lambda: sum(v), lambda: max(v), lambda: np.linalg.norm(v), lambda: math.sqrt(v)],
    "equal(u, v)": [lambda: sp.Eq(u, v), lambda: lp.Claim("same", u == v)],
    "nonnegative(v - u)": [lambda: u <= v, lambda: u < v, lambda: v >= 0],
    "v[j] + c": [lambda: v + 1, lambda: 1 - v, lambda: v - m.lam, lambda: m.lam + v],
    "m.column(j)": [lambda: X[S], lambda: X[:, j]],
    "m.coherence()": [lambda: lp.norm_inf(X.T @ X / m.n), lambda: lp.norm2(X), lambda: (X.T @ X) ** -1],
    "size(S)": [lambda: len(S), lambda: sp.sqrt(S), lambda: lp.norm1(S)],
    "j <= S": [lambda: j in S],
    "norm0(v)": [lambda: lp.size(v)],
    "norm1(abs(v)**q)": [lambda: sp.Sum(abs(v[j]), (j, 1, m.p)), lambda: sp.Sum(v[j], j)],
    "norm1(v[S])": [lambda: lp.norm1(v)[0], lambda: lp.norm1(v)[S], lambda: lp.norm1(v)(S)],
    "write v[j]": [lambda: v(0), lambda: v(S)],
    "X @ v": [lambda: X(v), lambda: X**-1, lambda: m.column(0)],
    "m.above(v, t)": [lambda: v[abs(v) > m.lam], lambda: v[v != 0], lambda: lp.size(v != 0)],
    "**": [lambda: lp.norm2(v) ^ 2, lambda: v ^ 2],
    "from sympy": [lambda: math.log(m.p), lambda: np.sqrt(m.n)],
    "Eq(": [lambda: lp.equal(v[j], 0), lambda: lp.equal(v, 0)],
    "outer product": [lambda: v @ v.T],
}


@pytest.mark.parametrize("supported", REFUSED)
def test_a_refusal_shows_the_supported_spelling(supported):
    for spelling in REFUSED[supported]:
        with pytest.raises(lp.StatementError) as refusal:
            spelling()
        assert supported in str(refusal.value) and " object at " not in str(refusal.value)


def test_products_are_typed_as_on_paper():
    assert u @ v == u.T @ v == lp.inner(u, v)
    assert u.T @ X.T @ X @ v / m.n == lp.inner(u, X.T @ (X @ v)) / m.n
    assert np.int64(2) * v == 2 * v


def test_a_vector_can_still_be_compared_with_a_number_as_a_key():
    assert m.lam != v and v not in [m.lam, 2 * m.lam] and m.lam != j


def test_a_number_that_refuses_an_index_is_still_no_sequence():
    assert np.array([m.n, m.p]).shape == (2,) and sp.flatten([m.n, [m.p]]) == [m.n, m.p]
