"""The numbers that `bounds` and the studies print are the two sides of the catalogue's statements."""

import numpy as np
import pytest
import sympy as sp

import l1proofs as lp
from l1proofs.data.guarantees import GUARANTEES, lasso_errors, noise_level, noise_statistic
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.language.translation import to_term

m = lp.LinearModel()
N, P, SIGMA, DELTA = 40, 5, 0.7, 0.03
BETA = np.array([3.0, 0, -2, 0, 0])
LAM = 2 * noise_level(N, P, SIGMA, DELTA)


@pytest.fixture(scope="module")
def claims():
    return {claim.id: claim.judgement for claim in lp.catalogue()}


@pytest.fixture(scope="module")
def value():
    rng = np.random.default_rng(0)
    X, noise = rng.choice([-1.0, 1.0], (N, P)), SIGMA * rng.normal(size=N)
    sizes = {m.n: N, m.p: P, m.sigma: SIGMA, m.delta: DELTA, m.lam: to_term(2 * m.lam0)}
    data = sizes | {m.X: X, m.eps: noise, m.beta0: BETA}
    return FloatInstance({to_term(leaf): entries for leaf, entries in data.items()})


def test_the_noise_event(claims, value):
    statistic = noise_statistic(value(m.X.term), value(m.eps.term))
    assert value.sides(claims["thesis.2.8"].goal) == pytest.approx((statistic, LAM / 2))


@pytest.mark.parametrize("version", ["printed", "sharp"])
@pytest.mark.parametrize("guarantee", GUARANTEES, ids=lambda guarantee: guarantee.name)
def test_each_bound(claims, value, guarantee, version):
    X, claim = value(m.X.term), claims[getattr(guarantee, version).claim]
    [error] = lasso_errors(X, BETA, value(m.eps.term)[:, None], LAM)[guarantee.error]
    limit = guarantee.limits(LAM, BETA, 2, lp.compatibility(X, [0, 2]).lower)[version]
    allowed = (m.noise_event, m.lam >= 2 * m.lam0, sp.Eq(m.lam, 2 * m.lam0), m.phi > 0)
    assert set(claim.given) <= set(map(to_term, allowed))
    assert value.sides(claim.goal) == pytest.approx((error, limit), rel=1e-5)
