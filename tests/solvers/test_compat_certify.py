"""The certifying part must hold for any proposal, good or bad."""

from fractions import Fraction

import numpy as np
import pytest

from l1proofs.solvers.design.arguments import fraction, rational, rational_matrix
from l1proofs.solvers.design.certify import lower_bounds, upper_bound
from l1proofs.solvers.design.rational import exact_image
from l1proofs.trusted.exact.cones import compatibility_ratio


def test_float_bounds_are_on_the_safe_side_where_plain_floats_are_not():
    rng, plain_too_high, plain_too_low = np.random.default_rng(0), 0, 0
    for _ in range(200):
        # Both sums cancel to about 1e-7 of their terms.
        u, shared = np.linalg.qr(rng.normal(size=(12, 2)))[0].T.copy()
        columns = np.array([shared + 1e-7 * u, shared + 1e-8 * u])
        exact_columns, beta = rational_matrix(columns), np.array([1.3, -1.3])

        direction = rational_matrix(u[:, None])
        inside, outside = (exact_columns * direction).entries()
        exact = fraction((inside - 3 * abs(outside)) ** 2 / (12 * (direction.transpose() * direction)[0, 0]))
        assert exact * (1 - 1e-5) < lower_bounds(columns, 3.0, np.ones((1, 1)), u[None])[0] <= exact
        plain_too_high += (columns[0] @ u - 3 * abs(columns[1] @ u)) ** 2 / (12 * u @ u) > exact

        vector = [rational(b) for b in beta]
        exact = fraction(compatibility_ratio(vector, exact_image(exact_columns, vector), 1, rational(3)))
        assert exact <= upper_bound(columns, 1, 3.0, beta) < exact * (1 + 1e-5)
        plain_too_low += ((beta @ columns) ** 2).mean() / 1.3**2 < exact
    assert min(plain_too_high, plain_too_low) > 50


@pytest.mark.parametrize("entry", [0, -1, np.nan, np.inf, 1e200, 1e-200])
def test_a_useless_direction_certifies_nothing(entry):
    assert lower_bounds(np.ones((1, 2)), 3.0, np.ones((1, 1)), np.full((1, 2), float(entry)))[0] < 1e-100


@pytest.mark.parametrize("beta", [[1, 3.0000001], [0, 0], [np.nan, 0], [1, np.nan], [np.inf, 1]])
def test_a_vector_outside_the_cone_is_no_witness(beta):
    assert upper_bound(np.eye(2), 1, 3.0, np.array(beta, dtype=float)) == np.inf


def test_the_cone_is_checked_beyond_rounding():
    assert Fraction(3 * 0.1) > 3 * Fraction(0.1)
    assert upper_bound(np.eye(2), 1, 3.0, np.array([0.1, 3 * 0.1])) == np.inf
    vector = [rational(0.1), rational(3 * 0.1)]
    with pytest.raises(ValueError, match="outside the cone"):
        compatibility_ratio(vector, vector, 1, rational(3))
