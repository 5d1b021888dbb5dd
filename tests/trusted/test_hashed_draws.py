"""The draws that decide a probability: their laws, what their stream depends on, and Clopper–Pearson."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from flint import ctx, fmpq
from scipy import special, stats

from l1proofs.trusted.errors import StatementError, Undecided
from l1proofs.trusted.exact.clopper_pearson import clopper_pearson, is_too_frequent
from l1proofs.trusted.exact.numbers import rational_ends
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.limits import PastLimit, metered
from l1proofs.trusted.recheck.draws import PRECISION, HashedDraws, binomial, uniforms
from l1proofs.trusted.recheck.exact import ExactInstance
from l1proofs.trusted.recheck.frequency import too_frequent
from l1proofs.trusted.recheck.refutations import check_record, fails, refute
from l1proofs.trusted.terms.symbols import length_symbol, symbol
from l1proofs.trusted.terms.term import ONE, Abs, Eq, Ne, literal, sqrt
from l1proofs.trusted.theories.chance import Expectation, Noise, Probability, StandardNormal, Statistic
from l1proofs.trusted.theories.laws import MEMBERS, member
from l1proofs.trusted.theories.random_matrices import LawValues, LawWeights, RandomMatrix
from l1proofs.trusted.theories.vectors import Norm1, Norm2

n, p, c, Z = length_symbol("n"), length_symbol("p"), symbol("c"), StandardNormal("Z")
HALF = literal(Fraction(1, 2))


def drawn(leaf, data, count):
    draws = HashedDraws([leaf], [leaf], count, ExactInstance(data))
    return np.array([draws.outcome(index, rounded=True)[leaf] for index in range(count)], dtype=float)


@pytest.mark.parametrize(
    "name, law",
    [
        ("gaussian", stats.norm(scale=2)),
        ("uniform", stats.uniform(-(12**0.5), 48**0.5)),
        ("heavy-tailed", stats.t(3, scale=2 / 3**0.5)),
    ],
)
def test_continuous_entries_follow_their_law_independently(name, law):
    entries = drawn(Noise("e", n, 2, name), {n: 2}, 5000)
    assert stats.kstest(entries.ravel(), law.cdf).pvalue > 1e-3
    assert stats.spearmanr(*entries.T).pvalue > 1e-3 and stats.spearmanr(*abs(entries.T)).pvalue > 1e-3


def test_finite_entries_follow_their_law():
    entries = drawn(Noise("e", n, 3, "skewed"), {n: 2}, 3000)
    assert set(entries.ravel()) == {9, -1}
    assert stats.binomtest(int((entries == 9).sum()), entries.size, 0.1).pvalue > 1e-3


@pytest.mark.parametrize(
    "rows, odds, chances",
    [
        ("independent", [[1, 2], [3, 1]], {(1, 2): 2 / 12, (1, 4): 1 / 12, (3, 2): 6 / 12, (3, 4): 3 / 12}),
        ("dependent", [1, 4], {(1, 2): 1 / 5, (3, 4): 4 / 5}),
    ],
)
def test_random_matrices_follow_their_law(rows, odds, chances):
    weights = LawWeights("M.weights", values := LawValues("M.values", n, p), rows)
    data = {n: 2, p: 1, values: [[[1], [2]], [[3], [4]]], weights: odds}
    seen = Counter(map(tuple, drawn(RandomMatrix("M", weights), data, 2000)[:, :, 0]))
    assert stats.chisquare([seen[key] for key in chances], [2000 * x for x in chances.values()]).pvalue > 1e-3


@pytest.mark.parametrize(
    "count, chance",
    [(1, fmpq(1, 2)), (5, fmpq(9, 10)), (40, fmpq(1, 3)), (2**53, fmpq(1, 2**52)), (2**53, fmpq(1, 3))],
)
def test_labels_are_binomial(count, chance):
    with ctx.workprec(PRECISION):
        draw, u = binomial(count, chance), uniforms(b"test")
        hits = np.array([draw(u) for _ in range(3000)])
    mean = count * float(chance)
    if mean > 1e6:
        assert stats.kstest((hits - mean) / (mean * (1 - float(chance))) ** 0.5, "norm").pvalue > 1e-3
    else:
        law = stats.poisson(mean) if count > 1e6 else stats.binom(count, float(chance))
        spread = law.cdf(hits - 1) + np.random.default_rng(0).random(len(hits)) * law.pmf(hits)
        assert stats.kstest(spread, "uniform").pvalue > 1e-3


def test_the_rounded_draw_is_next_to_its_box():
    draws = HashedDraws([Z], [Z], 20, ExactInstance({}))
    for index in range(20):
        for end in rational_ends(draws.outcome(index)[Z]):
            assert abs(end - draws.outcome(index, rounded=True)[Z]) < fmpq(1, 10**30)


def first_draw(data, seed=0, draws=10, goal=c >= Z):
    seen = []
    too_frequent(Judgement(goal, (), HALF), ExactInstance(data, seed), draws, fails, seen.append)
    return seen[0]


def test_the_stream_depends_on_the_instance_and_on_nothing_else():
    usual = first_draw({c: 2})
    assert usual == first_draw({c: Fraction(4, 2), n: 7}, seed=5) == first_draw({c: sqrt(literal(4))})
    assert first_draw({c: sqrt(literal(8))}) == first_draw({c: 2 * sqrt(literal(2))})
    others = [first_draw({c: 2}, draws=11), first_draw({c: 2}, goal=c > Z)]
    for number in (literal(2), sqrt(literal(2))):  # far digits could otherwise hold the draws themselves
        others += [first_draw({c: number + Fraction(k, 2**2000)}) for k in (1, 2)]
    assert len({outcome[Z] for outcome in [usual, *others]}) == 7


def test_a_statistic_cannot_be_fitted_to_the_draws():
    T = Statistic("T")
    assert first_draw({T: Z**2 + 1}, goal=T >= Z) != first_draw({T: Z**2 + 2}, goal=T >= Z)
    with pytest.raises(StatementError, match="that the statement lacks"):
        first_draw({T: Z**2 + c, c: 1}, goal=T >= Z)


def test_consecutive_seeds_reach_every_member():
    noise, members = Noise("e", n, 1, "centred"), MEMBERS["centred"]
    picked = [member(noise, ExactInstance({n: 3}, seed)) for seed in range(70)]
    assert all({law for law, _ in picked[start : start + 7]} == set(members) for start in range(0, 70, 7))
    assert {x for _, deviations in picked for x in deviations} == {fmpq(k, 4) for k in (1, 2, 3, 4)}


def test_a_false_probability_is_refuted_and_a_true_one_is_not():
    claim = Judgement(c >= Z, (), literal(Fraction(84, 100)))
    found = refute(claim, {c: 0}, draws=200)
    assert check_record(found.document()["counterexample"]).frequency == found.frequency
    assert refute(claim, {c: 1}, draws=200) is None


def test_a_draw_is_no_rational_number():
    point = first_draw({c: 0})[Z]
    box = HashedDraws(Judgement(c >= Z, (), HALF).terms, [Z], 10, ExactInstance({c: 0})).outcome(0)[Z]
    value = ExactInstance({Z: box, c: point})
    assert value.holds(Ne(Z, c)) and value.holds(Eq(sqrt(Z**2), Abs(Z)))
    with pytest.raises(Undecided):
        value.ratio(box)
    assert refute(Judgement(Eq(sqrt(Z**2), Abs(Z)), (), ONE), {}, draws=20) is None


def test_too_much_work_is_refused():
    with pytest.raises(PastLimit, match="number of draws"):
        first_draw({c: 0}, draws=10**12)
    with metered(10_000), pytest.raises(PastLimit, match="work"):
        first_draw({c: 0}, draws=10**6)
    noise = Noise("e", n, 1, "gaussian")
    for average in (Expectation(Norm2(noise) ** 2), Probability(Norm1(noise) > 1)):
        with metered(50_000), pytest.raises(PastLimit, match="work"):
            ExactInstance({n: 2000})(average)


@pytest.mark.parametrize("level", [Fraction(1, 10**3), Fraction(1, 10**12)])
@pytest.mark.parametrize("hits, count", [(0, 10), (7, 7), (30, 200), (499, 500), (16_000, 32_000)])
def test_clopper_pearson_is_just_outside_that_of_scipy(hits, count, level):
    low, high = map(float, clopper_pearson(hits, hits, count, level))
    below = special.betaincinv(hits, count - hits + 1, float(level)) if hits else 0
    above = 1 - special.betaincinv(count - hits, hits + 1, float(level)) if hits < count else 1
    assert -1e-12 <= below - low < 1e-6 and -1e-12 <= high - above < 1e-6


def test_clopper_pearson_takes_each_end_from_its_own_count():
    low, high = map(float, clopper_pearson(30, 32, 200, Fraction(1, 10**6)))
    assert [stats.binom.sf(29, 200, low), stats.binom.cdf(32, 200, high)] == pytest.approx(
        [1e-6] * 2, rel=1e-3
    )


@pytest.mark.parametrize("count, chance", [(40, fmpq(1, 2)), (300, fmpq(1, 20)), (50, fmpq(1, 10**12))])
def test_the_frequency_test_has_its_level(count, chance):
    for hits in range(count + 1):
        is_rare = stats.binom.sf(hits - 1, count, float(chance)) < 1e-9
        assert is_too_frequent(hits, count, chance, Fraction(1, 10**9)) == is_rare
