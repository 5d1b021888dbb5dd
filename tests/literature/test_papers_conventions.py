"""Statements typed as a paper prints them, with no `using`."""

import numpy as np
import pytest
import sympy as sp
from sympy import Eq, Rational, exp, log, sqrt

import l1proofs as lp
from l1proofs import LinearModel, inner, norm0, norm1, norm2, norm_inf, signs, size, smallest_entry
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.evaluate.intervals import ends
from l1proofs.language.translation import to_term

m = LinearModel()
unnormalised = LinearModel(loss_scale=m.n / 2, columns="bounded")
subgaussian = LinearModel(columns="bounded", noise="subgaussian")
t, c = sp.symbols("t c", positive=True)
S, v, error = m.subset("S"), m.vector("v"), m.beta_hat - m.beta0
level = 2 * norm_inf(m.X.T @ m.eps) / m.n
gradient = 2 * m.X.T @ (m.y - m.X @ m.beta_hat) / m.n


def fit(model):
    return norm2(model.X @ (model.beta_hat - model.beta0)) ** 2


def fast_rate(constant, u=unnormalised):
    bound = constant * u.lam**2 * u.s0 / (u.n * u.phi**2)
    return fit(u) <= bound, [u.lam >= 2 * norm_inf(u.X.T @ u.eps), u.phi > 0]


def slow_rate(g=subgaussian):
    tuned = g.lam >= 2 * g.sigma * sqrt(2 * (t + log(g.p)) / g.n)
    return fit(g) / g.n <= 2 * g.lam * norm1(g.beta0), [tuned], None, 1 - 2 * exp(-t)


def noise_event(model):
    return (
        norm_inf(model.X.T @ model.eps) <= model.sigma * t * sqrt(m.n),
        [],
        None,
        1 - m.p * exp(-(t**2) / 2),
    )


cone_phi, set_phi = m.compatibility(m.S0, (c + 1) / (c - 1)), m.compatibility(S)
TRUE = {
    "no 1/n in the loss": fast_rate(Rational(9, 4)),
    "sub-Gaussian noise at any level": slow_rate(),
    "no factor 2 for Gaussian noise": noise_event(m),
    "no factor 2 for one normal": (abs(m.standard_normal("Z")) <= t, [], None, 1 - exp(-(t**2) / 2)),
    "a symbolic cone": (
        fit(m) / m.n <= (1 + 1 / c) ** 2 * m.lam**2 * m.s0 / cone_phi**2,
        [c > 1, m.lam >= c * level, cone_phi > 0],
    ),
    "any set": (
        fit(m) / m.n <= 3 * m.lam**2 * size(S) / set_phi**2,
        [Eq(norm1(m.beta0[~S]), 0), m.lam >= 2 * level, set_phi > 0],
    ),
    "the gradient's bound": (norm_inf(gradient) <= m.lam,),
    "the gradient's signs": (Eq(norm1((gradient - m.lam * signs(m.beta_hat))[m.S_hat]), 0),),
    "the gradient's edge": (Eq(norm_inf(gradient), m.lam), [norm0(m.beta_hat) >= 1]),
    "a large penalty": (Eq(norm0(m.beta_hat), 0), [m.lam > 2 * norm_inf(m.X.T @ m.y) / m.n]),
    "no missed coefficient": (Eq(norm0(m.beta0[~m.S_hat]), 0), [norm_inf(error) < smallest_entry(m.beta0)]),
    "few entries": (norm1(v) ** 2 <= norm0(v) * norm2(v) ** 2,),
    "coherence with no set": (norm_inf(v) <= norm_inf(m.X.T @ m.X @ v) / m.n + m.coherence() * norm1(v),),
    "a product of matrices": (Eq(inner(v, -m.X.T @ m.X / m.n @ v), -(norm2(m.X @ v) ** 2) / m.n),),
}
FALSE = {
    "no 1/n in the loss": fast_rate(2),
    "half the gradient's bound": (norm_inf(gradient) <= m.lam / 2,),
    "compatibility below a restricted eigenvalue": (set_phi <= m.restricted_eigenvalue(S),),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_statement_is_proved(name):
    result = lp.Claim(name, *TRUE[name]).check(trials=5)
    assert result.verdict == "proved" and result.certified and result.trials


@pytest.mark.parametrize("name", FALSE)
def test_a_false_statement_is_refuted(name):
    assert lp.Claim(name, *FALSE[name]).check(trials=20).verdict == "refuted"


def test_a_matrix_times_a_vector_suggests_the_right_operator():
    with pytest.raises(lp.StatementError, match="with @"):
        m.X.T * m.eps


@pytest.mark.parametrize("p", [3, 16])
def test_the_constants_of_an_equicorrelated_design(p):
    """Sixteen columns have too many subsets for a trial to search."""
    X = np.linalg.cholesky(p * (0.9 * np.eye(p) + 0.1)).T
    data = {m.n: p, m.p: p, m.X: X, S: np.arange(p) < 2}
    instance = FloatInstance({to_term(leaf): entries for leaf, entries in data.items()})

    def value(term):
        return instance(to_term(term))

    assert value(m.coherence()) == pytest.approx(0.1)
    assert value(m.largest_eigenvalue(S)) == pytest.approx(1.1)
    assert value(m.irrepresentable(S)) == pytest.approx(0.2 / 1.1)
    low, high = ends(value(m.uniform_restricted_eigenvalue(3, denominator="full") ** 2))
    assert low == pytest.approx(0.9) and 0.9 - 1e-9 <= high <= 1 + 1e-9
