from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from scipy.linalg import eigvals, null_space

from l1proofs.solvers.design.compatibility import compatibility
from l1proofs.solvers.design.restricted import restricted_eigenvalue, uniform_restricted_eigenvalue

exactly = np.vectorize(Fraction, otypes=[object])
both_denominators = pytest.mark.parametrize("denominator", ["support", "full"])


def assert_witnessed(result, X, S, L, denominator):
    X, beta = exactly(np.array(X, dtype=object)), exactly(result.witness)
    inside = beta[list(S)]
    assert abs(beta).sum() <= (1 + Fraction(L)) * abs(inside).sum()
    ratio = ((X @ beta) ** 2).sum() / len(X) / ((beta if denominator == "full" else inside) ** 2).sum()
    assert result.lower <= ratio <= result.upper <= ratio * (1 + 1e-6) + 1e-12


def least_stationary_value(X, S, L, denominator):
    """Another method: the minimum is an eigenvalue of Σ on some subspace, with its vector in the cone."""
    n, p = X.shape
    inside = np.isin(np.arange(p), S)
    gram, weights = X.T @ X / n, np.diag(np.ones(p) if denominator == "full" else inside * 1.0)
    subspaces, values = [np.eye(p)], []
    for signs in map(np.array, product((0, 1, -1), repeat=p)):
        if signs[inside].any():
            subspaces.append(null_space(np.vstack([np.eye(p)[signs == 0], signs * np.where(inside, L, -1)])))
    for basis in (basis for basis in subspaces if basis.size):
        A, B = basis.T @ gram @ basis, basis.T @ weights @ basis
        for value in (value.real for value in eigvals(A, B) if abs(value) < 1e6):
            beta = abs(basis @ np.linalg.svd(A - value * B)[2][-1])
            if beta[~inside].sum() <= L * beta[inside].sum() + 1e-9:
                values.append(value)
    return min(values)


@both_denominators
@pytest.mark.parametrize(
    ("n", "p", "S", "L"), [(4, 5, [3, 1], 0.3), (8, 5, [2], 1), (7, 6, [0, 4, 5], 0.2), (6, 4, [1, 2], 3)]
)
def test_agrees_with_another_method(n, p, S, L, denominator):
    X = np.random.default_rng(n).normal(size=(n, p))
    value, result = least_stationary_value(X, S, L, denominator), restricted_eigenvalue(X, S, L, denominator)
    assert value > 1e-4
    assert [result.lower, result.upper] == pytest.approx([value, value], rel=1e-6)


@both_denominators
def test_every_mode_encloses_the_same_value(denominator):
    rng, wide = np.random.default_rng(0), 0
    for _ in range(80):
        n, p = rng.integers(2, 9), rng.integers(1, 7)
        X = rng.normal(size=(n, p)) + rng.choice([0, 1, 100]) * rng.normal(size=(n, 1))
        X[:, -1] = [X[:, -1], X[:, -1], X[:, 0], 0 * X[:, 0]][rng.integers(4)]
        S, L = rng.permutation(p)[: rng.integers(1, 4)].tolist(), rng.choice([0, 0.3, 0.9, 3])
        tight, exact, fast, late = results = [
            restricted_eigenvalue(X, S, L, denominator),
            restricted_eigenvalue(exactly(X), S, L, denominator),
            restricted_eigenvalue(X, S, L, denominator, fast=True),
            restricted_eigenvalue(X, S, L, denominator, time_limit=0),
        ]
        assert max(result.lower for result in results) <= min(result.upper for result in results)
        for result in results:
            assert_witnessed(result, X, S, L, denominator)
        for result in (tight, exact):
            assert result.lower >= result.upper * (1 - 1e-6) or result.upper <= 1e-12
        assert (fast.lower > 0) == (tight.lower > 0)
        wide += fast.lower < 0.99 * tight.lower
    assert wide > 3


@both_denominators
@pytest.mark.parametrize("size", [2, 7])
def test_orthonormal_designs_give_exactly_one(size, denominator):
    X = size * np.eye(size**2, dtype=int)
    for form in (X.tolist(), X):
        for result in (
            restricted_eigenvalue(form, [1, 2], denominator=denominator),
            uniform_restricted_eigenvalue(form, 3, denominator=denominator),
        ):
            assert result.lower == result.upper == 1
    fast = restricted_eigenvalue(X * 1.0, [1, 2], denominator=denominator, fast=True)
    assert [fast.lower, fast.upper] == pytest.approx([1, 1], rel=1e-9)


def test_orthogonal_columns_of_unequal_length():
    X = np.diag([1, 2, 3, 4]).tolist()
    support, full = (restricted_eigenvalue(X, [1], 3, denominator) for denominator in ("support", "full"))
    assert support.lower == support.upper == 1
    assert full.lower == full.upper == Fraction(4 + 9, 4 * (1 + 9))


def test_one_active_column_is_the_compatibility_constant():
    X = np.random.default_rng(0).integers(-3, 4, size=(5, 6)).tolist()
    result = restricted_eigenvalue(X, [2], Fraction(1, 2))
    assert result.lower == result.upper == compatibility(X, [2], Fraction(1, 2)).lower > 0


@both_denominators
def test_uniform_is_the_least_over_supports(denominator):
    X = np.random.default_rng(3).normal(size=(4, 5))
    supports = [S for size in (1, 2) for S in combinations(range(5), size)]
    least = min(restricted_eigenvalue(X, S, 0.2, denominator).upper for S in supports)
    tight, fast = (uniform_restricted_eigenvalue(X, 2, 0.2, denominator, fast=fast) for fast in (False, True))
    assert [tight.lower, tight.upper] == pytest.approx([least, least], rel=1e-6)
    assert 0 < fast.lower <= tight.upper and tight.lower <= fast.upper
    for result in (tight, fast):
        assert_witnessed(result, X, result.support, 0.2, denominator)
    assert uniform_restricted_eigenvalue(X, 2, 0.2, denominator, time_limit=0).lower == 0
    assert uniform_restricted_eigenvalue(X, 9, 0.2, denominator).upper < 1e-12


@both_denominators
def test_past_the_limits_the_interval_is_wide_but_true(denominator):
    X = np.random.default_rng(0).normal(size=(40, 50))
    result = restricted_eigenvalue(X, [0, 1, 2], 1, denominator)
    assert 0 < result.lower < result.upper < compatibility(X, [0, 1, 2], 1).lower
    assert_witnessed(result, X, [0, 1, 2], 1, denominator)
    uniform = uniform_restricted_eigenvalue(X, 3, 1, denominator)
    assert uniform.lower == 0 < uniform.upper


def test_bad_input():
    with pytest.raises(ValueError, match="denominator"):
        restricted_eigenvalue(np.eye(2), [0], denominator="all")
    with pytest.raises(ValueError, match="S must not be empty"):
        restricted_eigenvalue(np.eye(2), [])
    for s in (0, 1.5, True, [0]):
        with pytest.raises(ValueError, match="s must be a positive integer"):
            uniform_restricted_eigenvalue(np.eye(2), s)
