"""Each rule for floats agrees with the exact rule, and on many outcomes with itself on one."""

from fractions import Fraction

import numpy as np
import pytest

from l1proofs.falsify.evaluate import design as design_rules
from l1proofs.falsify.evaluate import estimators, linear
from l1proofs.falsify.evaluate import lasso as lasso_rules
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.evaluate.intervals import Enclosure, ends
from l1proofs.falsify.evaluate.proposals import exact_instance
from l1proofs.falsify.evaluate.rules import RULES
from l1proofs.trusted.errors import Inadmissible, Undefined
from l1proofs.trusted.exact.numbers import rational_ends
from l1proofs.trusted.terms.symbols import length_symbol, symbol
from l1proofs.trusted.terms.term import sqrt
from l1proofs.trusted.theories import design, lasso, matrices, selections, sparsity, vectors

n, p, lam = length_symbol("n"), length_symbol("p"), symbol("lambda", "positive")
X, S, j = matrices.Design("X", n, p, "free"), vectors.SetSymbol("S", p), vectors.Coordinate("j", p)
y, v = vectors.VectorSymbol("y", n), vectors.VectorSymbol("v", p)
u, fit = X.T @ y, lasso.LassoSolution("beta_hat", X, y, lam, Fraction(1, 2))
OF_RESPONSE = [
    *(u, u + v, vectors.Norm1(y) * v, X @ u, u[S], vectors.Entrywise(u, v), vectors.Inner(u, v)),
    *(op(u) for op in (*vectors.NORMS, sparsity.NonZeroCount, sparsity.Signs, sparsity.SmallestEntry)),
    *(sparsity.Support("T", y), ~sparsity.Support("T", y), vectors.Size(sparsity.Support("T", y))),
    *(design.GramSolution(X, S, u), lasso.Ridge("ridge", X, y, lam), fit),
    *(op(S, sparsity.Support("T", u)) for op in selections.COMBINED),
    *(selections.Above(u, Fraction(5, 2)), selections.EntryPowers(u, -2)),
]
OF_DESIGN = [
    vectors.Ones(p),
    *(vectors.UnitVector(j), matrices.ColumnNorms(X), matrices.RowMaxima(X), sparsity.SmallestEntry(0 * v)),
    *(op(X, S, L) for op in (design.Compatibility, *design.RESTRICTED) for L in (3, sqrt(2))),
    *(op(X, size, 1) for op in design.ON_ONE_SET for size in (0, Fraction(5, 2))),
    *(op(X) for op in (design.LeastEigenvalue, design.LargestEigenvalue, design.Coherence)),
    *(
        op(X, S)
        for op in (design.LeastBlockEigenvalue, design.LargestBlockEigenvalue, design.Irrepresentable)
    ),
    *(lasso.FewestNonZeros(fit), lasso.Oracle("oracle", X, y, lam / 9), selections.ShortestFit(X, S, y)),
]
ONLY_IN_FLOATS = [lasso.AdaptiveLasso("adaptive", X, y, lam, u, 1), lasso.OnPath(X, y, S)]
DESCENT = lasso.CoordinateDescent("descent", X, y, 2 * lam, v, 2000)


def instance(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(-3, 4, (5, 3))
    if seed % 3 == 2:
        rows[:, 2] = -rows[:, 0]
    data = {
        n: 5,
        p: 3,
        X: rows.tolist(),
        lam: Fraction(1, 3),
        j: [seed % 3],
        S: [[0, 1], [], [1], [0, 1, 2]][seed % 4],
    }
    return data | {y: rng.integers(-4, 5, 5).tolist(), v: rng.integers(-2, 3, 3).tolist()}


def test_every_rule_is_tried():
    tried = {term.op for term in (*OF_RESPONSE, *OF_DESIGN, *ONLY_IN_FLOATS, DESCENT)}
    assert tried >= {*linear.RULES, *design_rules.RULES, *lasso_rules.RULES, *estimators.RULES}


@pytest.mark.parametrize("term", OF_RESPONSE + OF_DESIGN, ids=str)
def test_floats_agree_with_exact_values(term):
    compared = 0
    for seed in range(8):
        floats, exact = FloatInstance(instance(seed), seed), exact_instance(instance(seed), seed)
        try:
            wanted = exact(term)
        except Undefined:
            with pytest.raises(Undefined):
                floats(term)
            continue
        compared += 1
        for rough, true in zip(np.ravel(floats(term)), np.ravel(np.array(wanted, object)), strict=True):
            (low, high), (least, most) = ends(rough), map(float, rational_ends(true))
            assert low - 1e-6 <= least <= most <= min(high, least) + 1e-4, seed
            assert high == low or high - low <= 0.3 * high
    assert compared >= 5


@pytest.mark.parametrize("term", OF_RESPONSE + ONLY_IN_FLOATS, ids=str)
def test_many_outcomes_agree_with_one(term):
    responses, value = (
        np.random.default_rng(0).integers(-4, 5, (12, 5)).astype(float),
        FloatInstance(instance(0)),
    )
    expected = [value.changed({y: response})(term) for response in responses]
    value.known[y] = responses
    assert RULES[term.op](term, value) == pytest.approx(np.array(expected), abs=1e-6)


def test_the_other_estimators_can_be_the_lasso():
    value = FloatInstance(instance(0))
    assert value(DESCENT) == pytest.approx(value(fit))
    assert value(lasso.AdaptiveLasso("adaptive", X, y, 2 * lam, vectors.Ones(p), 1)) == pytest.approx(
        value(fit)
    )
    assert value(lasso.OnPath(X, y, sparsity.Support("T", fit))) == 1


def test_the_sparsest_solution_uses_one_of_two_copies():
    data = {n: 2, p: 2, X: [[1, -1], [1, -1]], y: [3, 3], lam: 1, fit: [1, -1]}
    assert FloatInstance(data)(lasso.FewestNonZeros(fit)) == 1
    assert exact_instance(data)(lasso.FewestNonZeros(fit)) == 1


def test_a_vector_may_hold_intervals():
    value = FloatInstance({p: 2, v: [3, -4]})
    value.known[lam] = Enclosure(1.0, 2.0)
    assert ends(value(vectors.Norm2(lam * v + v))) == pytest.approx((10, 15))


@pytest.mark.parametrize("make", [FloatInstance, exact_instance])
@pytest.mark.parametrize(
    "matrix, good, bad",
    [
        (matrices.Design("X", n, p, "normalised"), [[1, 1], [1, -1]], [[1, 1], [1, 0]]),
        (matrices.Design("X", n, p, "bounded"), [[1, 1], [1, 0]], [[1, 1], [1, 2]]),
        (X, [[1, 1], [1, 2]], [[1, 1]]),
        (matrices.TwoLevelDesign("X", n, S, 0, 1), [[1, 1], [1, -1]], [[1, 1], [1, 1]]),
    ],
)
def test_a_design_must_have_its_columns(make, matrix, good, bad):
    make({n: 2, p: 2, S: [0, 1], matrix: good})(matrix)
    with pytest.raises(Inadmissible):
        make({n: 2, p: 2, S: [0, 1], matrix: bad})(matrix)
