from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from l1proofs.solvers.design.arguments import Interval
from l1proofs.solvers.design.constants import coherence, extreme_eigenvalues, irrepresentable

exactly = np.vectorize(Fraction, otypes=[object])
# Σ = (I + 11ᵀ)/5.
EQUAL = np.vstack([np.eye(4, dtype=int), np.ones((1, 4), dtype=int)]).tolist()


def point(*ratio):
    return Interval(Fraction(*ratio), Fraction(*ratio))


def assert_near(interval, value):
    assert [interval.lower, interval.upper] == pytest.approx([value, value], rel=1e-8, abs=1e-10)


def test_known_values():
    assert extreme_eigenvalues(EQUAL) == (point(1, 5), point(1))
    assert extreme_eigenvalues(EQUAL, [3, 1]) == (point(1, 5), point(3, 5))
    assert extreme_eigenvalues([[1, 2, 2]]) == (point(0), point(9))
    assert coherence(EQUAL) == point(1, 5)
    assert coherence([[3], [4]]) == coherence(np.ones((2, 1))) == point(0)
    assert irrepresentable(EQUAL, [0, 1]) == point(2, 3)
    assert irrepresentable(EQUAL, [0, 1], [1, -1]) == point(0)
    assert irrepresentable(EQUAL, range(4)) == irrepresentable(np.eye(4), range(4)) == point(0)


def test_irrational_eigenvalues_are_enclosed():
    least, largest = extreme_eigenvalues([[1, 1], [0, 1]])  # (3 ∓ √5)/4
    assert (3 - 4 * least.upper) ** 2 < 5 < (3 - 4 * least.lower) ** 2
    assert (4 * largest.lower - 3) ** 2 < 5 < (4 * largest.upper - 3) ** 2
    assert_near(least, (3 - 5**0.5) / 4)


def test_integer_arrays_give_neighbouring_floats():
    result = coherence(np.array(EQUAL))
    assert result.lower < Fraction(1, 5) < result.upper == np.nextafter(result.lower, 1)


@pytest.mark.parametrize(("n", "p"), [(9, 5), (4, 7), (60, 300)])
def test_agrees_with_numpy(n, p):
    X, S = np.random.default_rng(0).normal(size=(n, p)), [3, 0, 2]
    gram = X.T @ X / n
    for support, block in ((None, gram), (S, gram[np.ix_(S, S)])):
        least, largest = extreme_eigenvalues(X, support)
        assert_near(least, np.linalg.eigvalsh(block)[0])
        assert_near(largest, np.linalg.eigvalsh(block)[-1])
    assert_near(coherence(X), abs(gram - np.diag(np.diag(gram))).max())
    rows = np.delete(gram[:, S], S, axis=0) @ np.linalg.inv(gram[np.ix_(S, S)])
    values = {signs: abs(rows @ signs).max() for signs in product((1, -1), repeat=3)}
    for signs, value in values.items():
        assert_near(irrepresentable(X, S, signs), value)
    assert_near(irrepresentable(X, S), max(values.values()))


def test_floats_enclose_the_exact_values_of_collinear_designs():
    rng = np.random.default_rng(1)
    for _ in range(150):
        n, p = rng.integers(3, 12), rng.integers(3, 8)
        X = rng.normal(size=(n, 1)) + 10 ** rng.uniform(-10, 1) * rng.normal(size=(n, p))
        X *= rng.choice([1e-150, 1e-6, 1, 1e90])
        floating, exact = (
            [*extreme_eigenvalues(Z), coherence(Z), irrepresentable(Z, [0, 2]), irrepresentable(Z, [1], [-1])]
            for Z in (X, exactly(X))
        )
        for outer, inner in zip(floating, exact, strict=True):
            assert outer.lower <= inner.lower <= inner.upper <= outer.upper < np.inf


@pytest.mark.parametrize(
    "X", [[[1, 2, 0], [2, 4, 1]], np.array([[0.1, 0.2, 0], [0.3, 0.6, 1]]), np.zeros((2, 3)), [[1, 2, 3]]]
)
def test_singular_support(X):
    with pytest.raises(ValueError, match="singular"):
        irrepresentable(X, [0, 1])


@pytest.mark.parametrize("signs", [[1], [1, 2], 1, [[1], [1]], "+-"])
def test_bad_signs(signs):
    with pytest.raises(ValueError, match="signs must hold"):
        irrepresentable(EQUAL, [0, 1], signs)


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(ValueError, match="too large"):
        coherence(np.ones((1, 20_001)))
    with pytest.raises(ValueError, match="too large"):
        extreme_eigenvalues(np.eye(2001))
