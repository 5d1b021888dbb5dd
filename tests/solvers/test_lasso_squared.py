import subprocess
import sys

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from l1proofs.solvers.lasso.coordinate import coordinate_update
from l1proofs.solvers.lasso.fit import lasso, lasso_path
from l1proofs.solvers.lasso.greedy import guess_greedily


def regression(n, p, draws=None, seed=0, s=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    X[:, 1:] += 0.5 * X[:, :-1]
    signal = X[:, :s] @ rng.uniform(1, 3, min(s, p))
    return X, signal + rng.normal(size=n) if draws is None else signal[:, None] + rng.normal(size=(n, draws))


def lam_max(X, y):
    return 2 * np.abs(np.asarray(X, float).T @ y).max() / len(X)


def assert_optimal(X, y, lam, fit, tol=1e-8):
    """Recompute the objective and the gap from the coefficients alone."""
    residual = y - X @ fit.coef
    objective = np.mean(residual**2, axis=0) + lam * np.abs(fit.coef).sum(axis=0)
    theta = residual / np.maximum(1, 2 * np.abs(X.T @ residual).max(axis=0) / (len(X) * lam))
    gap = objective - np.mean(theta * (2 * y - theta), axis=0)
    assert np.all(fit.converged)
    assert np.all(gap <= 1.01 * tol * np.mean(y**2, axis=0))
    np.testing.assert_allclose(fit.objective, objective, rtol=1e-10)


def awkward_inputs():
    X, y = regression(12, 6)
    yield "p > n", *regression(8, 40)
    yield "duplicate columns", np.column_stack([X, X[:, 0], -X[:, 1]]), y
    yield "zero column", np.column_stack([np.zeros(12), X]), y
    yield "one row", X[:1], y[:1]
    yield "one column", X[:, :1], y
    yield "integers", np.round(3 * X).astype(int), np.round(y).astype(int)
    yield "float32", X.astype(np.float32), y.astype(np.float32)
    yield "strided", np.asfortranarray(X)[::2, ::-1], y[::2]
    yield "mixed units", X * [1e3, 1, 1e-3, 1, 1e2, 1], y
    for scale in (1e-6, 1e6):
        yield f"X times {scale}", X * scale, y
        yield f"y times {scale}", X, y * scale


@pytest.mark.parametrize(("X", "y"), [pytest.param(X, y, id=name) for name, X, y in awkward_inputs()])
def test_agrees_with_cvxpy(X, y):
    lam = lam_max(X, y) / 20
    fast, reference = lasso(X, y, lam, tol=1e-12), lasso(X, y, lam, method="cvxpy")
    assert fast.converged and reference.converged and fast.coef.any()
    assert fast.objective == pytest.approx(reference.objective, rel=1e-8)
    np.testing.assert_allclose(X @ fast.coef, X @ reference.coef, atol=1e-5 * np.abs(y).max())


@pytest.mark.parametrize("method", ["fast", "cvxpy"])
def test_zero_solutions(method):
    X, y = regression(12, 6)
    for design, response, lam in [
        (X, 0 * y, 1),
        (X, 0 * y, 0),
        (0 * X, y, 1),
        (0 * X, y, 0),
        (X, y, lam_max(X, y)),
        (X, y, 2 * lam_max(X, y)),
        (X, y, 1e300),
    ]:
        fit = lasso(design, response, lam, method=method)
        assert fit.converged
        assert fit.objective == pytest.approx(np.mean(response**2))
        np.testing.assert_allclose(fit.coef, 0, atol=1e-5 if method == "cvxpy" else 0)
    assert lasso(X, y, 0.99 * lam_max(X, y)).coef.any()


@pytest.mark.parametrize("shape", [(20, 5), (5, 20), (300, 200)])
@pytest.mark.parametrize("lam", [0, 1e-30, 1e-13])
def test_vanishing_lambda_gives_least_squares(shape, lam):
    X, y = regression(*shape)
    X[:, -1] = X[:, 0]
    fit = lasso(X, y, lam, tol=1e-12 if lam == 0 else 1e-10)
    assert fit.converged
    np.testing.assert_allclose(X @ fit.coef, X @ np.linalg.lstsq(X, y, rcond=None)[0], atol=1e-4)


def test_nearly_collinear_columns_converge_to_a_tight_tolerance():
    rng = np.random.default_rng(1)
    for _ in range(500):
        X = rng.normal(size=(rng.integers(1, 17), rng.integers(2, 11)))
        for target, source in rng.integers(X.shape[1], size=(3, 2)):
            X[:, target] = X[:, source] + rng.choice([0, 0.014]) * rng.normal(size=len(X))
        y = X[:, 0] + rng.normal(size=len(X))
        lam = lam_max(X, y) * 10 ** rng.uniform(-4, 0)
        assert_optimal(X, y, lam, lasso(X, y, lam, tol=1e-12), tol=1e-10)


def test_the_greedy_guess_solves_sparse_problems():
    X, Y = regression(200, 12, draws=50)
    guesses = np.zeros((50, 12))
    guess_greedily(X.T @ X / 200, np.full(12, 0.1), Y.T @ X / 200, guesses)
    assert np.count_nonzero(guesses) > 150
    np.testing.assert_allclose(guesses, [lasso(X, y, 0.2, tol=1e-13).coef for y in Y.T], atol=1e-9)


def test_narrow_batches_recover_from_wrong_guesses():
    rng = np.random.default_rng(2)
    for distance in [0, 1e-9, 1e-3, 1e-2, 0.3] * 20:
        X = rng.normal(size=(12, 8)) * 10 ** rng.uniform(-1, 1, 8)
        X[:, 5:] = np.column_stack([0 * X[:, 0], X[:, 0], X[:, 1] + X[:, 2]])
        X[:, 6:] += distance * rng.normal(size=(12, 2))
        Y = rng.normal(size=(12, 30))
        lam = lam_max(X, Y) * 10 ** rng.uniform(-4, 0)
        assert_optimal(X, Y, lam, lasso(X, Y, lam))


def test_a_fit_that_did_not_converge_says_so():
    X, y = regression(30, 10, draws=5)
    fit = lasso(X, y, 0.1, tol=1e-40)
    assert not fit.converged.all()
    assert np.array_equal(fit.converged, fit.gap <= 1e-40 * np.mean(y**2, axis=0))
    assert fit.gap.max() < 1e-12


@pytest.mark.parametrize(
    ("n", "p", "draws", "share"),
    [
        pytest.param(30, 10, 1500, 0.05, id="whole design"),
        pytest.param(40, 150, 400, 0.03, id="complete Gram"),
        pytest.param(40, 900, 300, 0.05, id="some Gram rows"),
        pytest.param(40, 900, 5, 0.001, id="no Gram rows"),
        pytest.param(60, 1000, 2, 1e-5, id="in place"),
        pytest.param(5000, 12, 1, 0.01, id="tall"),
    ],
)
def test_every_column_of_a_batch_is_optimal(n, p, draws, share):
    X, Y = regression(n, p, draws)
    lam = share * lam_max(X, Y)
    if draws > 2:
        Y[:, 1] = 0
        Y[:, 2] *= -1e-3
    fit = lasso(X, Y, lam)
    assert fit.coef.shape == (p, draws) and fit.gap.shape == (draws,)
    assert_optimal(X, Y, lam, fit)


@pytest.mark.parametrize(
    ("loss", "p", "draws"), [("squared", 300, 900), ("squared", 1500, 500), ("logistic", 300, 70)]
)
def test_results_do_not_depend_on_threads(loss, p, draws):
    X, Y = regression(60, p, draws)
    Y = np.sign(Y) if loss == "logistic" else Y
    fits = []
    for threads in (1, 2, 3):
        with threadpool_limits(threads):
            limits = threadpool_info()
            fits.append(lasso(X, Y, 0.4 if loss == "squared" else 0.1, loss=loss))
            assert all(library in threadpool_info() for library in limits)
    assert fits[0].coef.any()
    assert all(
        np.array_equal(fit.coef, fits[0].coef) and np.array_equal(fit.gap, fits[0].gap) for fit in fits
    )


@pytest.mark.parametrize("shape", [(30, 8), (50, 1500)])
def test_path_is_optimal_in_the_order_given(shape):
    X, y = regression(*shape)
    lams = np.random.default_rng(0).permutation(np.geomspace(1.1, 1e-3, 40)) * lam_max(X, y)
    fit = lasso_path(X, y, lams)
    assert fit.coef.shape == (shape[1], 40)
    assert_optimal(X, y[:, None], lams, fit)


def test_inputs_are_left_alone_and_may_be_read_only():
    X, Y = regression(80, 700, 20)
    weights = np.r_[0.0, np.inf, np.ones(698)]
    X = np.asfortranarray(X)
    for array in (X, Y, weights):
        array.setflags(write=False)
    assert lasso(X, Y, 1.0).converged.all()
    assert lasso(X, Y, 1.0, penalty_weights=weights).converged.all()
    assert lasso(X, Y[:, 0], 1.0).converged


@pytest.mark.parametrize(("z", "expected"), [(3.0, 1.0), (-3.0, -1.0), (1.0, 0.0), (-0.5, 0.0)])
def test_coordinate_update_solves_the_lasso_of_one_column(z, expected):
    assert coordinate_update(z, 1.0, 2.0) == expected
    assert lasso([[2.0], [0.0]], [z, 5.0], lam=2.0).coef[0] == pytest.approx(expected)


def test_cvxpy_is_not_imported_by_a_fit_and_does_not_take_its_threads():
    script = """
import sys, threadpoolctl, l1proofs
from l1proofs.solvers.threads import serial_blas
l1proofs.lasso([[1]], [1], 1)
assert "numba" in sys.modules and "cvxpy" not in sys.modules and "sympy" not in sys.modules
import scs  # the part of cvxpy that loads a BLAS without threads
with threadpoolctl.threadpool_limits(2), serial_blas():
    assert serial_blas.allowed == 2
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
