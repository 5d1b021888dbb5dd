"""The solvers that trials use agree with the compiled ones, and a kernel with itself when interpreted."""

import numpy as np
import pytest

import l1proofs as lp
from l1proofs.solvers.compiled import interpreted_if_small
from l1proofs.solvers.small import small_compatibility, small_lasso


def design(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(1, 20), rng.integers(1, 9)
    X = rng.normal(size=(n, p))
    if seed % 4 == 0 and n >= p:
        X = np.linalg.qr(X)[0]
    X = X * rng.uniform(0.3, 3, p) * 10.0 ** rng.integers(-3, 4)
    if seed % 5 == 0:
        X[:, -1] = -X[:, 0]
    return rng, X


@pytest.mark.parametrize("seed", range(40))
def test_lasso(seed):
    rng, X = design(seed)
    y = rng.normal(size=len(X))
    t = np.abs(y @ X).max() * rng.uniform(0.01, 1.1)
    fit, b = lp.lasso(X, y, 2 * t / len(X), tol=1e-12), small_lasso(X, y, t)
    assert ((y - X @ b) @ (y - X @ b) + 2 * t * np.abs(b).sum()) / len(X) == pytest.approx(fit.objective)
    with interpreted_if_small(X.size):
        assert lp.lasso(X, y, 2 * t / len(X), tol=1e-12).objective == pytest.approx(fit.objective)


@pytest.mark.parametrize("seed", range(40))
def test_compatibility(seed):
    rng, X = design(seed)
    support = tuple(rng.permutation(X.shape[1])[: rng.integers(X.shape[1]) + 1].tolist())
    L = rng.choice([0, 0.5, 3])
    true = pytest.approx(lp.compatibility(X, support, L).upper, rel=1e-5, abs=1e-11 * (X * X).mean())
    assert small_compatibility(X, support, L) == (true, true)
    with interpreted_if_small(X.size):
        assert (
            lp.compatibility(X, support[:2], L).upper >= small_compatibility(X, support[:2], L)[0] * 0.99999
        )
