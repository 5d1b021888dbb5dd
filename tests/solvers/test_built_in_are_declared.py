"""A built-in estimator and the same problem written out are treated alike, by rules that read the problem."""

import numpy as np
import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import entrywise, norm1, norm2
from l1proofs.falsify.evaluate.batch import in_one_pass
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.evaluate.proposals import exact_instance
from l1proofs.language.translation import to_term
from l1proofs.trusted.errors import Undefined
from l1proofs.trusted.recheck.degrees import degree
from l1proofs.trusted.theories.means import determined_by
from l1proofs.trusted.theories.regressions import regression_of

m = lp.LinearModel(columns="free")
u, D = m.vector("u"), m.matrix("D")
t, r = sp.Symbol("t", positive=True), sp.Symbol("r", real=True)


def loss(b):
    return norm2(m.y - m.X @ b) ** 2 / m.n


def penalised(penalty, subject_to=None):
    return m.minimiser("b", lambda b: loss(b) + penalty(b), subject_to)


PAIRS = {
    "lasso": (m.lasso("c", t), penalised(lambda b: t * norm1(b))),
    "turned": (m.lasso("c", t), m.minimiser("b", lambda b: norm2(m.X @ b - m.y) ** 2 + m.n * t * norm1(b))),
    "ridge": (m.ridge("c", m.n * t), penalised(lambda b: t * norm2(b) ** 2)),
    "adaptive": (m.adaptive_lasso("c", t, u), penalised(lambda b: t * norm1(entrywise(abs(u) ** -1, b)))),
}


def data(seed=0):
    rng = np.random.default_rng(seed)
    values = {m.n: 5, m.p: 3, m.X: rng.integers(-3, 4, (5, 3)).tolist(), m.beta0: [3, 0, -1], u: [2, 0, -1]}
    values |= {m.eps: rng.integers(-2, 3, 5).tolist(), m.sigma: 1, t: 2, r: -1}
    return {to_term(leaf): entries for leaf, entries in values.items()}


@pytest.mark.parametrize("name", PAIRS)
def test_both_spellings_have_one_value(name):
    for seed in range(3):
        built_in, declared = (exact_instance(data(seed))(fit.term) for fit in PAIRS[name])
        assert built_in == declared
        for fit in PAIRS[name]:
            assert FloatInstance(data(seed))(fit.term) == pytest.approx(list(map(float, declared)))


@pytest.mark.parametrize(
    "fit",
    [
        penalised(lambda b: t * norm1(b) + norm2(b) ** 2),
        penalised(lambda b: t * norm1(entrywise(u, b)) + norm2(b) ** 2),
        penalised(lambda b: norm1(b[~m.S0]), lambda b: [lp.equal(b[m.above(m.X.T @ m.y, 9)], b)]),
        penalised(lambda b: t * norm1(entrywise(abs(m.X.T @ m.y) ** -2, b))),
    ],
)
def test_many_outcomes_are_fitted_at_once_as_the_recheck_would_one_by_one(fit):
    noises = np.random.default_rng(0).integers(-3, 4, (4, 5))
    fits = in_one_pass(fit.term, {m.eps.term: noises}, FloatInstance(data()))
    for noise, found in zip(noises.tolist(), fits, strict=True):
        wanted = exact_instance(data() | {m.eps.term: noise})(fit.term)
        assert found == pytest.approx(list(map(float, wanted)), abs=1e-6)


@pytest.mark.parametrize(
    "fit",
    [
        penalised(lambda b: r * norm1(b)),
        penalised(lambda b: r**2 * norm2(b) ** 2),
        penalised(lambda b: norm1(b - u)),
        penalised(lambda b: norm1(b) + norm2(m.y - D @ b) ** 2),
        penalised(norm1, lp.nonnegative),
        penalised(lambda b: 0),
        penalised(norm1, lambda b: [lp.equal(b[m.S0], u)]),
        m.minimiser("b", lambda b: r**2 * loss(b) + norm1(b)),
        m.minimiser("b", lambda b: norm2(m.y - m.X @ b) + norm1(b)),
        m.minimiser("b", lambda b: norm2(m.y - 2 * (m.X @ b)) ** 2 + norm1(b)),
    ],
)
def test_no_other_problem_passes_for_a_regression(fit):
    assert regression_of(fit.term) is None
    assert determined_by((m.X @ fit).term) is None and degree(fit.term) > 2


def test_only_the_fit_is_a_function_of_the_noise_and_only_ridge_is_linear_in_it():
    lasso, ridge = PAIRS["lasso"][1], PAIRS["ridge"][1]
    assert determined_by((m.X @ lasso).term) == {m.eps.term}
    assert determined_by(lasso.term) is None and determined_by((D @ lasso).term) is None
    assert degree(ridge.term) == 1 and degree(lasso.term) > 2
    assert degree(penalised(lambda b: (1 + m.lam) * sp.exp(m.standard_normal("Z")) * norm2(b) ** 2).term) > 2


@pytest.mark.parametrize("penalty", [norm1, lambda b: norm2(b) ** 2])
def test_a_faster_rule_still_needs_the_objectives_constant(penalty):
    fit = penalised(lambda b: penalty(b) + sp.log(r))
    for value in (exact_instance(data()), FloatInstance(data())):
        with pytest.raises(Undefined):
            value(fit.term)
