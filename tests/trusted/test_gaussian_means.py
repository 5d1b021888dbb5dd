"""An enclosure of a Gaussian mean holds the true mean, and what cannot be bounded stays undecided."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import quad
from scipy.stats import norm

import l1proofs as lp
from l1proofs import Claim, Expectation, inner, norm0, norm1, norm2
from l1proofs.falsify.search.counterexamples import find_counterexample
from l1proofs.language.translation import to_term
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.exact.numbers import rational_ends
from l1proofs.trusted.recheck import quadrature
from l1proofs.trusted.recheck.exact import ExactInstance

m = lp.LinearModel(columns="free")
Z, W, fit = m.standard_normal("Z"), m.standard_normal("W"), m.lasso("b", 1)


def enclosure(term, X=((1,),), beta=(1,), sigma=1):
    data = {m.X: X, m.beta0: beta, m.sigma: sigma, m.n: len(X), m.p: len(beta)}
    value = ExactInstance({to_term(key): entry for key, entry in data.items()})
    return tuple(map(float, rational_ends(value(to_term(Expectation(term))))))


@pytest.mark.parametrize(
    "term",
    [
        abs(Z),
        Z**3 + Z**4,
        sp.sign(Z - sp.Rational(1, 3)),
        sp.Max(Z, Z**2 - 1, -sp.Rational(1, 2)),
        1 / (1 + Z**2),
        sp.log(2 + abs(Z - 1)),
        sp.exp(-(Z**2)) * (Z - 1) ** 3,
        sp.sqrt(abs(Z + 2)),
    ],
    ids=str,
)
def test_a_function_of_one_normal(term):
    z = sp.Symbol("z", real=True)
    function = sp.lambdify(z, term.subs(Z, z), "math")
    truth = quad(lambda x: function(x) * norm.pdf(x), -12, 12, points=[-2, 0, 1 / 3, 1], limit=200)[0]
    low, high = enclosure(term)
    assert low <= truth <= high < low + 0.1 * max(1, abs(truth))


def test_the_tail_counts():
    """Nearly all of these means lies beyond the boxes."""
    low, high = enclosure(Z**150)
    assert low <= math.prod(range(1, 150, 2)) <= high
    low, high = enclosure(-sp.Max(Z - 9, 0))
    assert low <= 9 * norm.sf(9) - norm.pdf(9) < 0 <= high


def test_two_normals(monkeypatch):
    monkeypatch.setitem(quadrature.BOXES, 2, 500)
    low, high = enclosure(norm2(m.eps), X=[[1], [1]], sigma=3)
    assert low <= 3 * math.sqrt(math.pi / 2) <= high < 1.4 * low
    low, high = enclosure(sp.Max(Z, W))
    assert 0.3 < low <= 1 / math.sqrt(math.pi) <= high


def test_a_lasso_on_all_outcomes():
    """At n = p = 1 it is the soft threshold at 1/2, and by Stein's lemma both means are Pr(b ≠ 0)."""
    truth = norm.sf(-1 / 2) + norm.cdf(-3 / 2)
    for term in (inner(m.eps, m.X @ fit), norm0(fit)):
        low, high = enclosure(term)
        assert low <= truth <= high < low + 0.1


@pytest.mark.parametrize("X", [[[1, Fraction(1, 2)]], [[1, -1]], [[0, 2]]], ids=str)
def test_a_lasso_on_dependent_columns(X, monkeypatch):
    """With one row, only the longest column is needed."""
    monkeypatch.setitem(quadrature.BOXES, 1, 40)
    y, longest = np.linspace(-9, 9, 20001), float(max(map(abs, X[0])))
    sizes = np.maximum(longest * np.abs(y) - 1 / 2, 0) / longest**2
    low, high = enclosure(norm1(fit), X, (0, 0))
    assert low <= (sizes * norm.pdf(y)).sum() * (y[1] - y[0]) <= high


@pytest.mark.parametrize(
    "term",
    [1 / Z, 1 / (Z - 20) ** 2, sp.exp(Z**2), sp.sqrt(Z + 20), sp.log(abs(Z)), sp.exp(Z**2 - 10**6) * Z],
    ids=str,
)
def test_no_enclosure_where_the_mean_may_not_exist(term):
    with pytest.raises(Undecided):
        enclosure(term)


def test_another_law_is_not_taken_for_gaussian():
    with pytest.raises(Undecided):
        enclosure(norm2(m.noise("e", "heavy-tailed")))


@pytest.mark.parametrize(
    "statement",
    [Expectation(norm2(m.eps)) >= m.sigma * sp.sqrt(m.n), sp.Eq(Expectation(inner(m.eps, m.X @ fit)), 0)],
    ids=["length", "lasso"],
)
def test_the_search_refutes_a_false_mean(statement):
    found = find_counterexample(Claim("false", statement).judgement)
    assert found.values[m.n] == 1 and lp.verify(found.certificate.to_json()).verdict == "refuted"
