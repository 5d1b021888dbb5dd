import numpy as np
import pytest

from l1proofs.solvers.lasso.fit import lasso
from l1proofs.solvers.lasso.homotopy import exact_path


def instance(kind, rng):
    n, p = rng.integers(1, 12, size=2)
    X, y, weights = rng.normal(size=(n, p)), rng.normal(size=n), np.ones(p)
    if kind == "ties":
        X, y = rng.integers(-1, 2, size=(n, p)).astype(float), rng.integers(-2, 3, size=n).astype(float)
    if kind == "copies":
        X = X[:, rng.integers(p, size=p + 3)] * rng.choice([-1, 1], size=p + 3)
        weights = np.ones(p + 3)
    if kind == "weights":
        weights = rng.choice([0, 0.01, 0.5, 1, 300, np.inf], size=p)
    if kind == "collinear":
        X = X[:, :1] + 1e-2 * X
    return X, y, weights


@pytest.mark.parametrize("kind", ["plain", "ties", "copies", "weights", "collinear"])
def test_optimality_conditions_hold_at_and_between_knots(kind):
    rng = np.random.default_rng(0)
    knots = 0
    for _ in range(60):
        X, y, weights = instance(kind, rng)
        path = exact_path(X, y, weights)
        knots += len(path.lams)
        assert path.lams[-1] == 0 and (np.diff(path.lams) < 0).all()
        allowed = np.isfinite(weights)
        assert not path.coef[~allowed].any()
        for lam in [2 * path.lams[0], *path.lams, *(path.lams[1:] + path.lams[:-1]) / 2]:
            coef = path.at(lam)
            slope, limit = (2 * X.T @ (y - X @ coef) / len(y))[allowed], lam * weights[allowed]
            signs = np.sign(coef[allowed])
            assert (np.abs(slope) <= limit + 1e-7).all()
            assert slope * np.abs(signs) == pytest.approx(limit * signs, abs=1e-7)
    assert knots > 200


def test_agrees_with_coordinate_descent():
    rng = np.random.default_rng(1)
    X, y, weights = rng.normal(size=(30, 50)), rng.normal(size=30), rng.uniform(0.5, 2, 50)
    expected = lasso(X, y, 0.05, penalty_weights=weights, tol=1e-13).coef
    assert 10 < np.count_nonzero(expected) < 30
    assert exact_path(X, y, weights).at(0.05) == pytest.approx(expected, abs=1e-5)


def test_finds_a_stretch_that_any_grid_would_miss():
    path = exact_path(np.eye(3), [3, 1 + 1e-7, 1])
    assert all(path.contains(support) for support in ([], [0], [0, 1], [0, 1, 2]))
    assert not path.contains([0, 2])
    assert not exact_path(np.eye(3), [3, 1, 1]).contains([0, 1])


def test_weights_of_very_different_sizes():
    path = exact_path(np.eye(2), [1, 1], [1, 1e15])
    assert path.lams == pytest.approx([1, 1e-15, 0], rel=1e-12, abs=0)


@pytest.mark.parametrize("y, weights", [([[1], [2]], None), ([1, np.nan], None), ([1, 2], [1, -1])])
def test_bad_input(y, weights):
    with pytest.raises(ValueError, match="y |penalty_weights"):
        exact_path(np.eye(2), y, weights)
