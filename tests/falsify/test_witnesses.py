"""A recorded witness is read as users write it, filled in, and never believed."""

import numpy as np
import pytest
import sympy as sp
from sympy import Rational

import l1proofs as lp
from l1proofs import Claim, Expectation, norm2, replay
from l1proofs.falsify.search.witness import recheck

m = lp.LinearModel()
x, Z, HALF = sp.Symbol("x", real=True), m.standard_normal("Z"), sp.S.Half
prediction = norm2(m.X @ (m.beta_hat - m.beta0)) ** 2 / m.n
# One column and no noise: the lasso is beta0 - lam/2, so the prediction error is exactly lam²/4.
INSTANCE = {m.X: [[1], [-1]], m.beta0: [3], m.eps: [0, 0], m.lam: 2, m.sigma: Rational(1, 10), m.delta: HALF}


def judgement(*arguments, **options):
    return Claim("claim", *arguments, **options).judgement


def bound(constant):
    return judgement(
        prediction <= constant * m.lam**2 * m.s0 / m.phi**2, [m.lam >= 2 * m.lam0, m.noise_event]
    )


def test_lengths_are_measured_and_numbers_may_take_any_form():
    written = INSTANCE | {m.X: np.array([[1.0], [-1.0]]), m.sigma: 0.1, m.delta: "1/2"}
    found = recheck(bound(Rational(1, 10)), written)
    assert found.values == INSTANCE | {m.n: 2, m.p: 1, m.beta_hat: [2]}


def test_what_is_left_out_is_filled_in():
    found = recheck(bound(Rational(1, 10)), {m.X: [[1], [-1]], m.lam: 7})
    assert found.values[m.lam] == 7 and found.sides[0] > found.sides[1]


def test_a_response_gives_the_noise():
    found = recheck(judgement(prediction <= 0), {m.X: [[1], [1]], m.y: [3, 5], m.lam: 2})
    assert found.values[m.eps] == [3, 5] and found.values[m.beta0] == [0]


@pytest.mark.parametrize(
    "values, complaint",
    [
        ({"X": [[1]]}, "keys must be terms"),
        ({m.X: [[1], [1, 1]]}, "one length"),
        ({m.X: [[1], [1]], m.y: [1, 2, 3]}, "must have 2 entries"),
    ],
)
def test_a_malformed_witness_is_named(values, complaint):
    with pytest.raises(lp.StatementError, match=complaint):
        recheck(bound(1), values)


def test_phi_cannot_be_supplied_in_a_witness():
    assert recheck(bound(1), INSTANCE | {m.phi: 100}) is None


def test_a_witness_refutes_a_probability_by_fresh_draws_only():
    assert float(recheck(judgement(Z <= x, probability=0.9), {x: 0}).frequency.allowed) == pytest.approx(0.1)
    assert recheck(judgement(Z <= x, probability=HALF), {x: 0, Z: 1}) is None


def test_only_a_statistic_may_follow_the_noise():
    assert recheck(judgement(sp.Ne(m.lam, abs(Z)), probability=HALF), {m.lam: abs(Z)}, draws=50)
    with pytest.raises(lp.StatementError, match="no value for Z"):
        recheck(judgement(sp.Ne(x, abs(Z)), probability=HALF), {x: abs(Z)}, draws=50)


def test_a_statistic_that_is_averaged_may_not():
    # If λ has no variance, it is almost surely not |Z|.
    true = sp.Ne(m.lam, abs(Z)) | (Expectation(m.lam**2) > Expectation(m.lam) ** 2)
    with pytest.raises(lp.StatementError, match="no value for Z"):
        recheck(judgement(true, probability=HALF), {m.lam: abs(Z)}, draws=50)


def test_the_tries_of_an_old_script_do_not_refute_a_true_claim():
    eps = m.noise("epsilon", "centred")
    assert replay.recheck(replay.Judgement(Expectation(norm2(eps) ** 2) <= m.n), {eps: [1]}) is None
