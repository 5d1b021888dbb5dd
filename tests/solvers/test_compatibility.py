import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy

from l1proofs.solvers.design import patterns
from l1proofs.solvers.design.compatibility import compatibility
from l1proofs.solvers.design.reference import reference_compatibility

exactly = np.vectorize(Fraction, otypes=[object])


def assert_witnessed(result, X, S, L=3):
    """In exact arithmetic, the witness is in the cone and its ratio is between the ends."""
    X, beta = exactly(np.array(X, dtype=object)), exactly(result.witness)
    inside = abs(beta[list(S)]).sum()
    assert abs(beta).sum() - inside <= Fraction(L) * inside
    ratio = len(S) * ((X @ beta) ** 2).sum() / (len(X) * inside**2)
    assert result.lower <= ratio <= result.upper
    assert result.upper <= ratio * (1 + 1e-6) + 1e-12


def assert_closed(result):
    assert result.upper - result.lower <= 1e-6 * result.upper or result.upper <= 1e-12


def equal_correlation(p):
    """Integers with Σ proportional to unit variances and correlation 1/2, and that factor."""
    return np.vstack([np.eye(p, dtype=int), np.ones((1, p), dtype=int)]), Fraction(2, p + 1)


def correlated(rng, n, p, rho):
    return np.sqrt(1 - rho) * rng.normal(size=(n, p)) + np.sqrt(rho) * rng.normal(size=(n, 1))


def awkward_problem(rng):
    n, p = rng.integers(1, 17), rng.integers(1, 11)
    X = correlated(rng, n, p, rng.choice([0, 0, 0.9999, 1 - 1e-9]))
    j, k = rng.integers(p, size=2)
    X = [X, np.sign(X), X * (np.arange(p) != j), X * 10 ** rng.uniform(-3, 3, p)][rng.integers(4)]
    if rng.random() < 0.4:
        X[:, j] = -X[:, k] + rng.choice([0, 1e-2, 1e-7]) * rng.normal(size=n)
    S = rng.permutation(p)[: rng.integers(1, 6)].tolist()
    return X * rng.choice([1, 1e-6, 1e6]), S, rng.choice([0, 0.3, 1, 3, 3, 1000])


def test_awkward_floats_close_around_the_exact_value():
    rng, positive = np.random.default_rng(0), 0
    for _ in range(400):
        X, S, L = awkward_problem(rng)
        result, exact = compatibility(X, S, L), compatibility(exactly(X), S, L)
        assert result.lower <= exact.lower == exact.upper <= result.upper
        assert_closed(result)
        assert_witnessed(result, X, S, L)
        assert_witnessed(exact, X, S, L)
        positive += result.lower > 0
    assert 150 < positive < 350


@pytest.mark.parametrize(
    ("n", "p", "s", "rho", "L"),
    [(12, 8, 3, 0, 3), (8, 10, 2, 0.3, 0.5), (9, 4, 4, 0.9, 3), (7, 5, 3, 0, 0), (60, 70, 5, 0.3, 2)],
)
def test_agrees_with_cvxpy(n, p, s, rho, L):
    rng = np.random.default_rng(1)
    X, S = correlated(rng, n, p, rho), rng.permutation(p)[:s].tolist()
    result = compatibility(X, S, L)
    assert result.lower > 1e-3
    assert [result.lower, result.upper] == pytest.approx([reference_compatibility(X, S, L)] * 2, rel=1e-5)


def test_screening_agrees_with_solving_every_pattern(monkeypatch):
    rng = np.random.default_rng(2)
    problems = [awkward_problem(rng) for _ in range(150)]
    for n, p, L in ((40, 30, 3), (30, 40, 1), (25, 80, 0.5), (200, 12, 3), (30, 10, 3), (30, 20, 0)):
        problems.append((correlated(rng, n, p, 0.5), list(range(10)), L))
    for X, S, L in problems:
        results = []
        for work in (0, np.inf):
            monkeypatch.setattr(patterns, "_DIRECT_WORK", work)
            results.append(compatibility(X, S, L))
            assert_closed(results[-1])
        assert max(result.lower for result in results) <= min(result.upper for result in results)
        assert_witnessed(results[0], X, S, L)


@pytest.mark.parametrize(
    ("p", "s", "value"), [(8, 3, Fraction(27, 52)), (8, 4, Fraction(1, 2)), (20, 16, Fraction(1, 2))]
)
def test_equal_correlation(p, s, value):
    X, variance = equal_correlation(p)
    value *= variance
    exact, integer, floating = (compatibility(form, range(s)) for form in (X.tolist(), X, X.astype(float)))
    assert exact.lower == exact.upper == value
    assert type(exact.lower) is type(exact.upper) is type(exact.witness[0]) is Fraction
    assert type(integer.lower) is type(integer.upper) is float
    assert integer.lower <= value <= integer.upper <= np.nextafter(integer.lower, 1)
    assert floating.lower < value < floating.upper
    assert_closed(floating)
    assert_witnessed(integer, X, range(s))


@pytest.mark.parametrize("s", [1, 5, 16, 30])
def test_identity_gives_one(s):
    X = 6 * np.eye(36, dtype=int)
    exact = compatibility(X.tolist(), range(s))
    assert exact.lower == exact.upper == 1
    rotated = compatibility(np.linalg.qr(np.random.default_rng(0).normal(size=(36, 36)))[0] @ X, range(s))
    assert [rotated.lower, rotated.upper] == pytest.approx([1, 1], rel=1e-6)


def test_orthogonal_blocks_close_exactly():
    X = np.kron(np.diag(np.arange(10, 26)), [[5, 3], [0, 4]])
    exact, floating = compatibility(X.tolist(), range(0, 32, 2)), compatibility(X * 1.0, range(0, 32, 2))
    value = 16 * Fraction(16, 32) / sum(Fraction(1, size**2) for size in range(10, 26))
    assert floating.lower <= exact.lower == value == exact.upper <= floating.upper
    assert_closed(floating)


def test_too_many_ties_keep_the_float_interval(monkeypatch):
    monkeypatch.setattr("l1proofs.solvers.design.exact.MAX_TIES", 2)
    X, variance = equal_correlation(8)
    result = compatibility(X.tolist(), range(3))
    assert result.lower < Fraction(27, 52) * variance == result.upper
    assert_closed(result)


@pytest.mark.parametrize("L", [1, 3])
def test_copy_of_an_active_column_gives_zero_and_the_witness_shows_it(L):
    X = np.random.default_rng(0).integers(-9, 10, size=(12, 6))
    X[:, 4] = X[:, 1]
    for form, most in ((X.tolist(), 0), (X, 0), (X * 1.0, 1e-20)):
        result = compatibility(form, [0, 1], L)
        assert 0 == result.lower <= result.upper <= most
        assert np.flatnonzero(abs(result.witness) > 1e-9).tolist() == [1, 4]


def test_rational_cone_is_not_rounded():
    X = sympy.Matrix([[sympy.Rational(1, 3), 1]])
    assert compatibility(X, [0], sympy.Rational(1, 3)).upper == 0
    assert compatibility(X, [0], 1 / 3).lower == (Fraction(1, 3) - Fraction(1 / 3)) ** 2 > 0


def test_entries_that_floats_cannot_hold():
    assert compatibility(np.array([[2**60 + 1, 2**60]]), [0], 1).lower == 1
    assert compatibility([[Fraction(1, 10**400)]], [0]).lower == Fraction(1, 10**800)


@pytest.mark.parametrize("scale", [1e-300, 1e-160, 1e-100, 1e99])
@pytest.mark.parametrize("L", [1e-320, 3, 1e30])
def test_extreme_scales_stay_valid(scale, L):
    X = scale * np.random.default_rng(0).normal(size=(6, 4))
    exact = compatibility(exactly(X), [0, 2], L)
    for time_limit in (0, None):
        result = compatibility(X, [0, 2], L, time_limit)
        assert result.lower <= exact.lower == exact.upper <= result.upper < np.inf


def test_float32_is_taken_as_it_is_and_input_is_untouched():
    X = np.random.default_rng(0).normal(size=(9, 5)).astype(np.float32)
    X.flags.writeable = False
    first, second = compatibility(X, {3, 1}), compatibility(X.tolist(), np.array([1, 3]))
    assert (first.lower, first.upper, *first.witness) == (second.lower, second.upper, *second.witness)


def test_out_of_time_gives_a_true_interval():
    X = np.random.default_rng(0).integers(-5, 6, size=(40, 30))
    closed = compatibility(X * 1.0, range(12))
    for form in (X * 1.0, X.tolist()):
        result = compatibility(form, range(12), time_limit=0)
        assert result.lower < closed.lower <= closed.upper < result.upper
        assert_witnessed(result, X, range(12))


def test_forty_active_columns():
    X = np.random.default_rng(0).normal(size=(200, 60))
    result = compatibility(X, range(40), time_limit=5)
    assert 0 < result.lower < result.upper < 2 * result.lower
    assert_witnessed(result, X, range(40))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"S": []}, "S must not be empty"),
        ({"S": [1, 1]}, "repeated index 1"),
        ({"S": [3]}, "S holds 3, out of range"),
        ({"S": [-1]}, "out of range"),
        ({"S": [0.0]}, "integer column indices"),
        ({"S": 1}, "collection"),
        ({"S": np.array([True, False])}, "Boolean mask"),
        ({"L": -1}, "L must lie"),
        ({"L": np.nan}, "L must be a finite"),
        ({"L": np.inf}, "L must be a finite"),
        ({"time_limit": -1}, "time_limit"),
        ({"X": np.full((2, 2), np.nan)}, "X must be finite"),
        ({"X": [[10**400]]}, "X must be finite"),
        ({"X": np.ones(3)}, "X must be a matrix"),
        ({"X": np.ones((0, 3))}, "X must be a matrix"),
        ({"X": [[1, 2], [3]]}, "X must be a matrix"),
        ({"X": np.eye(2) * 1j}, "real numbers"),
        ({"X": [[sympy.sqrt(2)]]}, "rational"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(ValueError, match=message):
        compatibility(**{"X": np.eye(3), "S": [0], **change})


def test_floats_need_no_heavy_library():
    script = (
        "import sys, numpy; from l1proofs.solvers.design.compatibility import compatibility;"
        "compatibility(numpy.eye(3), [0, 1]); sys.exit('cvxpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
