import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from l1proofs.solvers.lasso.duality import certify
from l1proofs.solvers.lasso.fit import lasso, lasso_path
from l1proofs.solvers.lasso.problem import Problem

LOSSES = {
    "squared": lambda y, fitted: (y - fitted) ** 2,
    "logistic": lambda y, fitted: np.logaddexp(0, -y * fitted),
    "hinge": lambda y, fitted: np.maximum(0, 1 - y * fitted),
}
each_loss = pytest.mark.parametrize("loss", LOSSES)
seeds = st.integers(0, 2**32 - 1)


def data(loss, n, p, rng):
    X = rng.normal(size=(n, p))
    y = 2 * X[:, 0] + rng.normal(size=n)
    return X, y if loss == "squared" else np.sign(y)


def objective(loss, X, y, lam, coef, penalty_weights, sample_weight=None):
    penalty = lam * penalty_weights[coef != 0] @ np.abs(coef[coef != 0])
    return np.average(LOSSES[loss](y, X @ coef), weights=sample_weight) + penalty


@each_loss
@given(seed=seeds, n=st.integers(1, 30), p=st.integers(1, 45), weighted=st.booleans(), rows=st.booleans())
def test_agrees_with_cvxpy_within_the_gaps(loss, seed, n, p, weighted, rows):
    rng = np.random.default_rng(seed)
    X, y = data(loss, n, p, rng)
    X[:, -1] = X[:, 0]
    lam = 10 ** rng.uniform(-3, -0.5)
    penalty_weights = (
        rng.choice([0, 0.5, 1, 3, np.inf], p, p=[0.05, 0.3, 0.3, 0.2, 0.15]) if weighted else np.ones(p)
    )
    sample_weight = np.r_[1, rng.integers(0, 5, n - 1)] if rows else None
    fast, reference = (
        lasso(X, y, lam, loss, penalty_weights, sample_weight, method=method) for method in ("fast", "cvxpy")
    )
    at_zero = objective(loss, X, y, lam, np.zeros(p), penalty_weights, sample_weight)
    assert fast.converged and 0 <= fast.gap <= 1e-8 * at_zero
    for fit, other in ((fast, reference), (reference, fast)):
        value = objective(loss, X, y, lam, fit.coef, penalty_weights, sample_weight)
        assert fit.objective == pytest.approx(value, abs=1e-11 * at_zero)
        assert fit.objective - fit.gap <= other.objective + 1e-11 * at_zero
    assert fast.objective == pytest.approx(reference.objective, abs=1e-6 * at_zero)


@each_loss
@given(seed=seeds, lam=st.sampled_from([0, 1e-12, 1e-3, 0.1]), error=st.sampled_from([1e-4, 1e-2, 1.0]))
def test_the_gap_of_wrong_coefficients_covers_their_excess(loss, seed, lam, error):
    rng = np.random.default_rng(seed)
    X, y = data(loss, 25, 4, rng)
    weights = rng.choice([0.0, 1.0, 1.0], 4)
    best = lasso(X, y, lam, loss, weights, tol=1e-11)
    problem = Problem(X, y[None], loss, weights, None, tol=0.0)
    multipliers = rng.uniform(-0.2, 1.2, 25) if loss == "hinge" else None
    value, gap, _ = certify(problem, y, lam, best.coef + error * rng.normal(size=4), multipliers)
    assert gap >= value - best.objective - 1e-12


@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_the_gap_of_an_early_stop_covers_its_excess(loss):
    X, y = data(loss, 40, 200, np.random.default_rng(0))
    best = lasso(X, y, 0.02, loss, tol=1e-12)
    early = [lasso(X, y, 0.02, loss, tol=tol) for tol in (0.9, 0.5, 0.1, 0.01)]
    assert early[0].objective > best.objective + 1e-3
    assert all(fit.gap >= fit.objective - best.objective - 1e-14 for fit in early)


@each_loss
def test_sample_weights_count_rows(loss):
    rng = np.random.default_rng(1)
    X, y = data(loss, 15, 5, rng)
    counts = rng.integers(0, 4, 15)
    weighted = lasso(X, y, 0.05, loss, sample_weight=counts, tol=1e-12)
    repeated = lasso(np.repeat(X, counts, axis=0), np.repeat(y, counts), 0.05, loss, tol=1e-12)
    assert weighted.objective == pytest.approx(repeated.objective, rel=1e-10)
    assert weighted.objective != pytest.approx(lasso(X, y, 0.05, loss).objective, rel=1e-3)


@each_loss
def test_free_and_fixed_coefficients(loss):
    X, y = data(loss, 40, 3, np.random.default_rng(2))
    fit = lasso(X, y, 100, loss, penalty_weights=[0, 1, np.inf])
    assert fit.converged and fit.coef[0] > 0.5 and not fit.coef[1:].any()
    assert lasso(X, y, 0, loss, penalty_weights=[np.inf, 1, 1]).coef[0] == 0
    nothing = lasso(X, y, 0.1, loss, penalty_weights=[np.inf] * 3)
    assert nothing.converged and not nothing.coef.any()
    assert nothing.objective == pytest.approx(LOSSES[loss](y, 0).mean())


@each_loss
@pytest.mark.parametrize("weights", [None, [0, 1, np.inf, 2, 1]])
def test_batches_and_paths_match_single_fits(loss, weights):
    rng = np.random.default_rng(3)
    X, y = data(loss, 40, 5, rng)
    Y = y[:, None] * rng.choice([1, 1, 1, -1], (40, 35))
    singles = [lasso(X, column, 0.05, loss, weights).objective for column in Y.T]
    np.testing.assert_allclose(lasso(X, Y, 0.05, loss, weights).objective, singles, rtol=1e-7)
    lams = [0.01, 0, 5, 0.1, 0.1, 0]
    path = lasso_path(X, y, lams, loss, weights)
    assert path.converged.all()
    for lam, coef, value in zip(lams, path.coef.T, path.objective, strict=True):
        assert value == pytest.approx(lasso(X, y, lam, loss, weights).objective, abs=1e-7)
        assert value == pytest.approx(objective(loss, X, y, lam, coef, np.array(weights or [1] * 5)))


@pytest.mark.parametrize("loss", ["logistic", "hinge"])
def test_wide_designs_agree_with_cvxpy(loss):
    X, y = data(loss, 30, 400, np.random.default_rng(4))
    fit = lasso(X, y, 0.02, loss)
    assert fit.converged and 3 < np.count_nonzero(fit.coef) <= 30
    assert fit.objective == pytest.approx(lasso(X, y, 0.02, loss, method="cvxpy").objective, abs=1e-8)
    assert np.array_equal(lasso(X, y > 0, 0.02, loss).coef, fit.coef)


@pytest.mark.parametrize("lam", [0, 1e-9, 1e-5])
def test_counts_of_ten_billion(lam):
    X, y = np.repeat(np.eye(2), 2, axis=0), np.array([1, -1, 1, -1])
    counts = np.array([1e10, 3e9, 1e6, 1.0])
    shares = counts / counts.sum()
    logistic = lasso(X, y, lam, "logistic", sample_weight=counts, tol=1e-14)
    assert logistic.converged
    np.testing.assert_allclose(logistic.coef, np.log((shares[::2] - lam) / (shares[1::2] + lam)), rtol=1e-4)
    hinge = lasso(X, y, lam, "hinge", sample_weight=counts, tol=1e-13)
    assert hinge.converged
    np.testing.assert_allclose(hinge.coef, 1)


def test_separable_labels_approach_the_infimum_without_a_penalty():
    fit = lasso([[1.0], [-2.0]], [1, -1], 0, "logistic")
    assert fit.converged and fit.objective <= 1e-8 and 10 < fit.coef[0] < np.inf


@each_loss
@given(seed=seeds, n=st.integers(1, 30), p=st.integers(1, 40), lam=st.sampled_from([0, 1e-8, 1e-4, 0.1]))
def test_sample_weights_from_one_to_ten_billion_agree_with_cvxpy(loss, seed, n, p, lam):
    rng = np.random.default_rng(seed)
    X, y = data(loss, n, p, rng)
    counts = np.r_[1e10, np.round(10 ** rng.uniform(0, 10, n - 1))]
    fast, reference = (lasso(X, y, lam, loss, None, counts, method=method) for method in ("fast", "cvxpy"))
    at_zero = objective(loss, X, y, lam, np.zeros(p), np.ones(p), counts)
    assert fast.converged
    assert fast.objective == pytest.approx(
        objective(loss, X, y, lam, fast.coef, np.ones(p), counts), abs=1e-11 * at_zero
    )
    assert fast.objective - fast.gap <= reference.objective + 1e-11 * at_zero
    assert reference.objective - reference.gap <= fast.objective + 1e-11 * at_zero


@each_loss
@settings(max_examples=8)
@given(seed=seeds, n=st.integers(2, 40), p=st.sampled_from([2, 7, 20, 45]))
def test_weighted_batches_and_paths_agree_with_cvxpy(loss, seed, n, p):
    rng = np.random.default_rng(seed)
    X, y = data(loss, n, p, rng)
    X[:, -1] = X[:, 0]
    Y = y[:, None] * rng.choice([1, 1, 1, -1], (n, 20))
    options = loss, rng.choice([0, 0.5, 1, 1, 1, 3, np.inf], p), rng.uniform(0.1, 2, n)
    batch, lams = lasso(X, Y, 0.03, *options), [0.3, 0.003, 0.03]
    path = lasso_path(X, y, lams, *options)
    assert batch.converged.all() and path.converged.all()
    for values, reference in (
        (batch.objective[-2:], lasso(X, Y[:, -2:], 0.03, *options, method="cvxpy")),
        (path.objective, lasso_path(X, y, lams, *options, method="cvxpy")),
    ):
        np.testing.assert_allclose(values, reference.objective, atol=1e-6 * LOSSES[loss](y, 0).max())
