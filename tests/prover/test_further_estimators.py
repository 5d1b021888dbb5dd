"""Estimators that are not in the catalogue: what the search proves of them unaided, beside false twins."""

import numpy as np
import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import Claim, equal, inner, nonnegative, norm1, norm2, norm_inf

m = lp.LinearModel()
k, t = sp.Symbol("k", integer=True, positive=True), sp.Symbol("t", positive=True)
u, z, j, D, ones = m.vector("u"), m.vector("z", k), m.index("j"), m.matrix("D", k), m.ones()
R, noise, lam = m.any_norm("R"), m.X.T @ m.eps / m.n, m.lam


def loss(b):
    return norm2(m.y - m.X @ b) ** 2 / m.n


def error(b):
    return norm2(m.X @ (b - m.beta0)) ** 2 / m.n


def on_simplex(b):
    return [nonnegative(b), sp.Eq(inner(ones, b), 1)]


generalised = m.minimiser("b", lambda b: loss(b) + lam * norm1(D @ b))
aggregate = m.minimiser("b", loss, on_simplex)
positive = m.minimiser("b", lambda b: loss(b) + lam * norm1(b), nonnegative)
proximal = m.minimiser("b", lambda b: norm2(b - u) ** 2 / 2 + lam * R(b))
adaptive = m.minimiser("b", lambda b: loss(b) + lam * norm1(lp.entrywise(abs(u) ** -1, b)))
pull = 2 * inner(m.column(j), m.y - m.X @ positive) / m.n

CASES = {
    "generalised lasso": (
        [lam >= 2 * norm_inf(z)],
        sp.Implies(equal(noise, D.T @ z), error(generalised) <= 2 * lam * norm1(D @ m.beta0)),
        error(generalised) <= 2 * lam * norm1(D @ m.beta0),
    ),
    "simplex": (
        on_simplex(m.beta0),
        error(aggregate) <= 2 * norm_inf(noise),
        error(aggregate) <= norm_inf(noise),
    ),
    "one-sided optimality": ([], pull <= lam, -pull <= lam),
    "proximal map": ([], R.dual(u - proximal) <= lam, 2 * R.dual(u - proximal) <= lam),
    "infinite weight": ([sp.Eq(u[j], 0)], sp.Eq(adaptive[j], 0), equal(adaptive, 0 * u)),
    "hard threshold": ([], abs(u[~m.above(u, t)][j]) <= t, abs(u[m.above(u, t)][j]) <= t),
    "sum of entries": ([], inner(ones, u) <= norm1(u), inner(ones, u) >= 0),
    "norms of ones": ([], sp.Eq(norm1(ones) * norm_inf(ones), m.p), norm1(ones) <= 5),
    "absolute entries": ([], nonnegative(abs(u) + ones), nonnegative(u + ones)),
}


@pytest.mark.parametrize("name", CASES)
def test_a_statement_is_proved_and_its_twin_refuted(name):
    given, true, false = CASES[name]
    assert Claim(name, true, given=given).check(trials=3).certified
    assert Claim(name, false, given=given, using=[]).check(trials=30).verdict == "refuted"


def test_the_fused_lasso_is_fitted_with_a_matrix_of_differences():
    data = {m.X: 2 * np.eye(4), m.y: [0, 0.1, 4, 4.1], lam: 0.5, D: np.diff(np.eye(4), axis=0)}
    assert lp.fit(generalised, data).coef == pytest.approx([0.15, 0.15, 1.9, 1.9])
