"""The oracle of the misspecified model, against a search over supports in numpy."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import l1proofs as lp
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.evaluate.proposals import exact_instance
from l1proofs.language.translation import to_term

m = lp.MisspecifiedModel()


def best_fit(X, f, lam):
    fits = [((f**2).mean(), np.zeros(3))]
    for S in (list(S) for size in (1, 2, 3) for S in combinations(range(3), size)):
        if (phi2 := lp.compatibility(X, S).lower) > 1e-9:
            b = np.zeros(3)
            b[S] = np.linalg.lstsq(X[:, S], f, rcond=None)[0]
            fits.append((((X @ b - f) ** 2).mean() + 4 * lam**2 * len(S) / phi2, b))
    return min(fits, key=lambda fit: fit[0])[1]


def test_the_oracle_trades_fit_for_sparsity():
    X = np.array([[1.0, 1, 1], [1, -1, 1], [1, 1, -1], [-1, 1, 1], [1, 1, 1]])
    f, sizes = np.array([7.0, 3, 6, -2, 8]), []
    for lam in (1 / 16, 1 / 2, 1, 4):
        values = {
            m.n: 5,
            m.p: 3,
            m.X: X.astype(int).tolist(),
            m.f: f.astype(int).tolist(),
            m.lam: Fraction(lam),
        }
        data, expected = {to_term(leaf): entries for leaf, entries in values.items()}, best_fit(X, f, lam)
        for instance in (FloatInstance, exact_instance):
            assert list(map(float, instance(data)(to_term(m.oracle)))) == pytest.approx(expected)
        sizes.append(np.count_nonzero(expected))
    assert sizes == [3, 2, 1, 0]
