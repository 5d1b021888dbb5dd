"""The exact values of the convex-loss model, against formulas written out one observation at a time."""

from fractions import Fraction
from itertools import product

import cvxpy as cp
import numpy as np
import pytest
import sympy as sp
from sympy import Rational

import l1proofs as lp
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.evaluate.intervals import ends
from l1proofs.falsify.evaluate.proposals import exact_instance
from l1proofs.language.translation import to_term
from l1proofs.trusted.errors import Inadmissible, Undecided
from l1proofs.trusted.exact.numbers import rational_ends
from l1proofs.trusted.recheck.exact import ExactInstance

m = lp.ConvexLossModel()
LOSSES = {"hinge": lambda z: np.maximum(0, 1 - z), "logistic": lambda z: np.log1p(np.exp(-z))}


def plain(data):
    def exact(entry):
        if isinstance(entry, np.ndarray):
            return list(map(exact, entry))
        return entry if isinstance(entry, str | list) else Fraction(float(entry))

    return {to_term(leaf): exact(entry) for leaf, entry in data.items()}


class Case:
    """Three rows and two columns, with each row written out as often as it is observed."""

    def __init__(self, loss, seed):
        rng = np.random.default_rng(seed)
        X, counts = rng.integers(-6, 7, (3, 2)) / 4, rng.integers(1, 4, 3)
        chances, ones = rng.integers(1, 8, 3) / 8, rng.integers(0, counts + 1)
        self.beta, self.M, self.L = rng.integers(-4, 5, 2) / 4, rng.integers(1, 7) / 4, 2
        self.X, self.chances = X.repeat(counts, axis=0), chances.repeat(counts)
        self.labels = np.concatenate(
            [np.where(np.arange(w) < k, 1, -1) for w, k in zip(counts, ones, strict=True)]
        )
        self.name, self.loss = loss, lambda z: self.L * LOSSES[loss](z)
        self.data = {m.k: 3, m.p: 2, m.X: X, m.w: counts, m.pi: chances, m.y: ones, m.loss: loss}
        self.data |= {m.L: self.L, m.beta: self.beta, m.M: self.M, m.lam: 1 / 16}
        self.data = plain(self.data)

    def encloses(self, term, expected, tolerance=1e-12):
        low, high = self.ends(term)
        in_floats = ends(FloatInstance(self.data)(to_term(term)))
        assert in_floats[0] - 1e-7 - tolerance <= expected <= in_floats[1] + 1e-7 + tolerance
        return low - tolerance <= expected <= high + tolerance

    def ends(self, term):
        return tuple(map(float, rational_ends(exact_instance(self.data)(to_term(term)))))

    def risk(self, f):
        return (self.chances * self.loss(f) + (1 - self.chances) * self.loss(-f)).mean(axis=-1)

    def process(self, f, labels=None):
        return self.loss(f * (self.labels if labels is None else labels)).mean(axis=-1) - self.risk(f)

    def least_risk(self):
        grid = np.linspace(-3, 3, 6001)[:, None]
        return (self.chances * self.loss(grid) + (1 - self.chances) * self.loss(-grid)).min(axis=0).mean()

    def ball(self):
        """The predictions on a grid of the ℓ1 ball that has its corners."""
        u, v = np.meshgrid(*[np.linspace(-1, 1, 41)] * 2)
        return (self.beta + self.M / 2 * np.column_stack([(u + v).ravel(), (u - v).ravel()])) @ self.X.T

    def supremum(self, labels=None):
        return np.abs(self.process(self.ball(), labels) - self.process(self.X @ self.beta, labels)).max()


@pytest.fixture(params=list(product(LOSSES, range(8))), ids=str)
def case(request):
    return Case(*request.param)


def test_risks(case):
    f, predictions = case.X @ case.beta, m.X @ m.beta
    assert case.encloses(m.risk(predictions), case.risk(f))
    assert case.encloses(m.empirical_risk(predictions), case.loss(f * case.labels).mean())
    assert case.encloses(m.process(predictions), case.process(f))
    assert case.encloses(m.excess(predictions), case.risk(f) - case.least_risk(), tolerance=1e-6)
    assert case.encloses(m.K, np.sqrt((case.X**2).mean(axis=0).max()))


def test_the_supremum_lies_in_its_enclosure(case):
    # The grid may miss an inner peak of the hinge process, but the lower end comes from the corners.
    assert case.encloses(m.Z, case.supremum())
    low, high = case.ends(m.Z)
    assert case.name == "hinge" or high - low < 1e-12


def test_the_estimator_attains_the_least_objective(case):
    b = cp.Variable(2)
    margins = cp.multiply(case.labels, case.X @ b)
    losses = cp.pos(1 - margins) if case.name == "hinge" else cp.logistic(-margins)
    least = cp.Problem(cp.Minimize(case.L * cp.mean(losses) + cp.norm1(b) / 16)).solve(cp.CLARABEL)
    objective = m.empirical_risk(m.X @ m.beta_hat) + m.lam * lp.norm1(m.beta_hat)
    assert case.encloses(objective, least, tolerance=1e-6)


def test_compatibility_counts_each_row_as_often_as_it_is_observed(case):
    expected = lp.compatibility(case.X, np.flatnonzero(case.beta).tolist())
    assert case.encloses(m.phi**2, float(expected.upper), tolerance=1e-7)


@pytest.mark.parametrize("q", [Rational(3, 2), Rational(2), Rational(3)], ids=str)
def test_a_settled_margin_condition_agrees_with_the_grid(case, q):
    best = (
        np.sign(2 * case.chances - 1) if case.name == "hinge" else np.log(case.chances / (1 - case.chances))
    )
    excess = case.risk(case.ball()) - case.risk(best)
    required = ((case.ball() - best) ** 2).mean(axis=1) ** (float(q) / 2)
    settled = 0
    for c in (Rational(1, 1000), Rational(1, 100), Rational(1, 10), Rational(1, 2), 20):
        low, high = case.ends(m.margin(m.power_margin(c, q), m.M).lhs)
        if low == high:
            settled += 1
            assert (excess >= float(c) * required - 1e-12).all() == bool(low)
    assert settled


@pytest.mark.parametrize("seed", range(3))
def test_a_mean_over_labels_sums_every_labelling(seed):
    case = Case("logistic", seed)
    mean = sum(
        np.where(np.array(labels) > 0, case.chances, 1 - case.chances).prod()
        * case.supremum(np.array(labels))
        for labels in product([1, -1], repeat=len(case.X))
    )
    assert case.encloses(lp.Expectation(m.Z), mean)


@pytest.mark.parametrize(
    "q", [Rational(5, 4), Rational(3, 2), Rational(2), Rational(7, 3), Rational(4)], ids=str
)
def test_the_conjugate_of_a_power_margin(q):
    u, v, c = sp.symbols("u v c", positive=True)
    found = lp.conjugate(c * u**q, u, v)
    grid = np.linspace(0, 3, 300_001)
    expected = (2 * grid - 1.5 * grid ** float(q)).max()
    assert float(found.expr.subs({v: 2, c: Rational(3, 2)})) == pytest.approx(expected, abs=1e-8)
    assert lp.verify(found.certificate.to_json()).goal == found.certificate.goal


FIT = to_term(m.beta_hat)
# The hinge objective is (3·max(0, 1 − b) + max(0, 1 + b))/4 + |b|/4, which is least at b = 1.
ONE_ROW = plain(
    {m.k: 1, m.p: 1, m.X: [[1]], m.w: [4], m.pi: [Fraction(1, 2)], m.y: [3], m.L: 1, m.lam: 1 / 4}
)


def fitted(loss, proposal, changes=None):
    return ExactInstance(ONE_ROW | plain({m.loss: loss} | (changes or {})) | {FIT: proposal})(FIT)


def multipliers(up, down):
    return [[Fraction(up), 0], [Fraction(down), 0]]


def test_a_hinge_fit_is_checked_with_no_solver():
    assert fitted("hinge", [[1], multipliers(1 / 2, 1 / 4)]) == [1]


@pytest.mark.parametrize(
    "proposal",
    [
        [[Fraction(1, 2)], multipliers(1 / 2, 1 / 4)],  # a gap remains
        [[0], multipliers(3 / 4, 1 / 4)],  # the pull exceeds the penalty
        [[0], multipliers(1 / 2, 1 / 2)],  # a multiplier exceeds its weight
        [[1, 0], multipliers(1 / 2, 1 / 4)],
        [1],
        1,
    ],
    ids=str,
)
def test_a_wrong_hinge_fit_is_refused(proposal):
    with pytest.raises(Undecided):
        fitted("hinge", proposal)


def test_a_negative_multiplier_is_refused():
    """These multipliers pass every other check at b = 2/5, which b = 1/2 beats."""
    rows = {m.k: 2, m.X: [[2], [10]], m.w: [1, 1], m.pi: [Fraction(1, 2)] * 2, m.y: [1, 1]}
    with pytest.raises(Undecided):
        fitted("hinge", [[Fraction(2, 5)], [[Fraction(x), 0] for x in (1 / 2, -3 / 32, 0, 0)]], rows)


def test_a_hinge_fit_allows_an_irrational_penalty():
    data = ONE_ROW | plain({m.loss: "hinge"}) | {to_term(m.lam): to_term(sp.sqrt(2) / 5)}
    assert exact_instance(data)(FIT) == [1]


def test_a_logistic_guess_is_only_a_start():
    low, high = rational_ends(fitted("logistic", [1], {m.lam: 1 / 8})[0])
    assert float(low) == float(high) == pytest.approx(np.log(5 / 3), abs=1e-15)


@pytest.mark.parametrize("guess", [[-1, 0], [0, 0], [1, 0], [1, 1], [1]], ids=str)
def test_a_logistic_guess_on_the_wrong_face_is_refused(guess):
    columns = {m.p: 2, m.X: [[1, 2]], m.lam: 1 / 8}
    assert fitted("logistic", [0, Fraction(1, 2)], columns)[0] == 0
    with pytest.raises(Undecided):
        fitted("logistic", guess, columns)


@pytest.mark.parametrize(
    "leaf, data",
    [
        (m.w, [0]),
        (m.w, [Fraction(9, 2)]),
        (m.w, [4, 4]),
        (m.pi, [0]),
        (m.pi, [1]),
        (m.y, [5]),
        (m.y, [-1]),
        (m.y, [Fraction(1, 2)]),
        (m.y, [1, 1]),
    ],
    ids=str,
)
def test_data_outside_the_model_are_refused(leaf, data):
    with pytest.raises(Inadmissible):
        ExactInstance(ONE_ROW | {to_term(leaf): data})(to_term(leaf))


@pytest.mark.parametrize("change", [{m.L: 3}, {m.w: [5]}, {m.X: [[2]]}], ids=str)
def test_a_change_to_the_sample_reaches_what_the_labels_give(change):
    data = ONE_ROW | plain({m.loss: "hinge", m.beta: [Fraction(1, 4)], m.M: 1 / 8})
    terms, value = [to_term(m.Z), to_term(m.risk(m.X @ m.beta))], ExactInstance(data)
    before = list(map(value, terms))
    after = list(map(value.changed(plain(change)), terms))
    assert before != after == list(map(ExactInstance(data | plain(change)), terms))
