"""`lp.fit` against cvxpy and scikit-learn, and what it says of bad data."""

import numpy as np
import pytest
import sympy as sp
from declared import PROBLEMS, G, by_cvxpy, declared, drawn, lam, m, mu, w
from sklearn.linear_model import ElasticNet

import l1proofs as lp
from l1proofs.solvers.conic import solve


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_fit_is_as_good_as_cvxpys_by_cvxpys_own_measure(name):
    b = declared(name)
    for data in map(drawn, (2, 3)):
        found, (problem, variable) = lp.fit(b, data), by_cvxpy(name, data)
        least, variable.value = problem.value, found.coef
        assert found.objective == pytest.approx(problem.objective.value) == pytest.approx(least, abs=1e-6)
        assert all(np.max(constraint.violation()) < 1e-9 for constraint in problem.constraints)
        assert found.is_polished and max(abs(found.gap), found.primal_residual, found.dual_residual) < 1e-9


@pytest.mark.parametrize("seed", range(8))
def test_the_elastic_net_is_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    X, (alpha, ratio) = rng.standard_normal((30, rng.integers(5, 60))), rng.uniform(0.1, 0.9, 2)
    y = X[:, :3] @ [3, -2, 1] + rng.standard_normal(30)
    theirs = ElasticNet(alpha, l1_ratio=ratio, fit_intercept=False, tol=1e-13, max_iter=10**5).fit(X, y).coef_
    data = {m.X: X, m.y: y, lam: 2 * alpha * ratio, mu: alpha * (1 - ratio)}
    # A constraint that does not bind sends the same problem to Clarabel.
    bounded = m.minimiser("c", declared("elastic net").objective, lambda b: lp.norm_inf(b) <= 100)
    for b in (declared("elastic net"), bounded):
        ours = lp.fit(b, data).coef
        assert ours == pytest.approx(theirs, abs=1e-8) and ((ours == 0) == (theirs == 0)).all()


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_the_units_of_the_response_do_not_matter(scale):
    b, data = declared("group dantzig"), drawn(1)
    scaled = data | {m.y: np.array(data[m.y]) * scale, lam: float(data[lam]) * scale}
    assert lp.fit(b, scaled).coef / scale == pytest.approx(lp.fit(b, data).coef)


def test_a_rough_fit_says_so(monkeypatch):
    monkeypatch.setattr(solve, "MAX_POLISHED", 0)
    monkeypatch.setattr("l1proofs.solvers.conic.cones.MAX_ITERATIONS", 2)
    found = lp.fit(declared("dantzig"), drawn(1))
    assert not found.is_polished and max(abs(found.gap), found.primal_residual, found.dual_residual) > 1e-4


@pytest.mark.parametrize(
    "penalty", [lambda u, b: lp.norm1(lp.entrywise(u, b)), lambda u, b: m.weighted_norm(u)(b)]
)
def test_an_infinite_weight_fixes_a_coefficient_at_zero(penalty):
    b = m.minimiser("b", lambda b: lp.norm2(m.y - m.X @ b) ** 2 + penalty(abs(w) ** -1, b))
    assert lp.fit(b, {m.X: np.eye(2), m.y: [3, 3], w: [-0.5, 0]}).coef.tolist() == [2, 0]
    with pytest.raises(lp.StatementError, match="exponent"):
        m.minimiser("b", lambda b: penalty(abs(w) ** sp.Symbol("g", real=True), b))


def test_the_models_own_lasso_and_an_estimator_built_on_it_can_be_fitted():
    refit = m.minimiser("r", lambda b: lp.norm2(m.y - m.X @ b), lambda b: lp.equal(b[m.S_hat], b))
    data = {m.X: np.eye(2), m.y: [3, 0.1], m.lam: 1}
    assert lp.fit(m.beta_hat, data).coef == pytest.approx([2, 0])
    assert lp.fit(refit, data).coef == pytest.approx([3, 0])


GOOD = {m.X: np.eye(2), m.y: [1, 2], lam: 0.1, mu: 0.1, G: [[0], [1]]}


@pytest.mark.parametrize(
    "data, complaint",
    [
        (GOOD | {m.y: [1, 2, 3]}, "y needs n = 3"),
        (GOOD | {m.y: [1, np.nan]}, "y must be finite"),
        (GOOD | {m.X: [1, 2]}, "X must be a matrix"),
        (GOOD | {m.X: [[1, 2], [3]]}, "X must be a matrix"),
        (GOOD | {lam: "0.1"}, "l must be a number"),
        (GOOD | {lam: -1}, "l does not meet"),
        (GOOD | {G: [[0]]}, "G does not meet"),
        (GOOD | {m.n: 5}, "does not fit"),
        ({key: GOOD[key] for key in GOOD if key != m.y}, "no value for y"),
        ({key: GOOD[key] for key in GOOD if key != lam}, "no value for l"),
        ({"X": np.eye(2)}, "must map terms"),
    ],
)
def test_bad_data_are_named(data, complaint):
    with pytest.raises(lp.StatementError, match=complaint):
        lp.fit(declared("sparse group"), data)


def test_a_problem_with_no_minimiser_is_refused():
    data = {m.X: [[1], [1]], m.y: [1, 2], mu: 2}
    with pytest.raises(lp.StatementError, match="no vector meets"):
        lp.fit(m.minimiser("b", lp.norm1, lambda b: lp.equal(m.X @ b, m.y)), data)
    with pytest.raises(lp.StatementError, match="do not meet"):
        lp.fit(m.minimiser("b", lambda b: (1 - mu) * lp.norm1(m.y - m.X @ b)), data)
    with pytest.raises(lp.StatementError, match="no estimator"):
        lp.fit(w, data)


@pytest.mark.parametrize("p", [9, 16, 21])
def test_slope_with_many_distinct_weights_is_cvxpys(p):
    rng = np.random.default_rng(p)
    X = rng.standard_normal((15, p))
    data = drawn(0) | {m.X: X, m.y: X @ rng.integers(-2, 3, p), w: rng.uniform(0.1, 1, p)}
    found = lp.fit(declared("slope"), data)
    assert found.is_polished and found.objective == pytest.approx(by_cvxpy("slope", data)[0].value)
