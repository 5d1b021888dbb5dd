"""Counterexamples that need a special instance or a large one, and failures that are only ties in floats."""

import numpy as np
import pytest
import sympy as sp
from sympy import Eq, Rational

import l1proofs as lp
from l1proofs import Claim, inner, norm0, norm1, norm2, norm_inf
from l1proofs.falsify.evaluate import design
from l1proofs.falsify.search import counterexamples
from l1proofs.falsify.search.counterexamples import find_counterexample
from l1proofs.falsify.search.trials import run_trials
from l1proofs.falsify.search.witness import recheck

m = lp.LinearModel(loss_scale=Rational(1, 2))
T, v, w, t = m.subset("T"), m.vector("v"), m.vector("w", m.n), sp.Symbol("t", positive=True)
error, noise, largest = m.beta_hat - m.beta0, norm_inf(m.X.T @ m.eps) / m.n, norm_inf(m.X.T @ m.y) / m.n
dropped, narrow = Eq(norm1(m.beta_hat[T]), 0), m.compatibility(m.S0, 2)
other = m.lasso("other", t)
family = lp.LinearModel(noise="subgaussian")


def search(claim, effort):
    return find_counterexample(claim.judgement, effort=effort, seconds=600)


@pytest.mark.parametrize(
    "claim",
    [
        Claim(
            "strong-rule", dropped, [m.lam <= largest, norm_inf((m.X.T @ m.y)[T]) / m.n < 2 * m.lam - largest]
        ),
        Claim(
            "nothing-leaves",
            Eq(norm0(m.beta_hat[~m.subset("later", support_of=other)]), 0),
            [t <= m.lam, m.least_eigenvalue() > 0],
        ),
        Claim("narrow-cone", norm1(error) <= 20 * m.lam * m.s0 / narrow**2, [m.lam >= 2 * noise, narrow > 0]),
        Claim(
            "halved-tail",
            inner(w, family.eps) <= family.sigma * norm2(w) * t,
            probability=1 - sp.exp(-(t**2) / 2) / 2,
        ),
    ],
    ids=lambda claim: claim.id,
)
def test_a_special_instance_is_found(claim, monkeypatch):
    """The general climb, which would come first, is left little to do."""
    focuses = [(ops, rules, 0.45) for ops, rules, _ in counterexamples.FOCUSES]
    monkeypatch.setattr(counterexamples, "FOCUSES", focuses)
    monkeypatch.setattr(counterexamples, "AVERAGE_SHARE", 0.5)
    assert search(claim, effort=0.125)


@pytest.mark.parametrize(
    ("claim", "least"),
    [
        (Claim("norms", norm1(v) <= 30 * norm2(v)), 900),
        (Claim("equal-columns", norm0(m.beta_hat) <= 64 * m.s0, [m.lam >= 2 * noise]), 64),
        (
            Claim(
                "blocks",
                norm2(m.X @ error) ** 2 / m.n <= 150 * m.lam**2,
                [m.lam >= 2 * noise, m.coherence() <= 0],
            ),
            64,
        ),
    ],
    ids=["norms", "equal-columns", "blocks"],
)
def test_a_small_instance_is_grown(claim, least):
    found = search(claim, effort=0.1)
    assert least < found.values[m.p] <= 2 * least


def test_a_tie_in_floats_is_no_failure():
    pulls = m.X.T @ (m.y - m.X @ m.beta_hat) / m.n
    trials = run_trials(Claim("screening", dropped, [norm_inf(pulls[T]) < m.lam]).judgement, trials=100)
    assert (trials.count, trials.unresolved, trials.counterexample) == (100, 0, None)


def test_supports_for_which_no_time_is_left_still_bound_the_uniform_constant(monkeypatch):
    monkeypatch.setattr(design, "SECONDS_FOR_SUPPORTS", -1)
    free = lp.LinearModel(columns="free")
    X = (4 * np.eye(12, dtype=int) + np.random.default_rng(0).integers(0, 2, (12, 12))).tolist()
    kappa, least = (
        free.uniform_restricted_eigenvalue(6),
        np.linalg.eigvalsh(np.dot(np.transpose(X), X) / 12)[0],
    )
    bounded = Claim(
        "between", sp.Or(kappa**2 <= round(0.99 * float(least), 4), kappa**2 >= round(2 * float(least), 4))
    )
    assert recheck(bounded.judgement, {free.X: X})
