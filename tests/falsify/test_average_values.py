"""The exact means and probabilities that refutations rest on, against independent computations."""

from fractions import Fraction
from itertools import product
from math import prod

import numpy as np
import pytest
import sympy as sp
from scipy import stats

import l1proofs as lp
from l1proofs import Claim, Expectation, Limit, Probability, entrywise, inner, moment, norm2, norm_inf
from l1proofs.falsify.evaluate.instance import FloatInstance
from l1proofs.falsify.evaluate.intervals import ends
from l1proofs.falsify.evaluate.laws import standard_draws
from l1proofs.falsify.evaluate.proposals import exact_instance
from l1proofs.language.translation import to_term
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.exact.numbers import rational_ends
from l1proofs.trusted.theories import laws

X = np.array([[1, 2], [-1, 1], [3, 0]])
BETA, SIGMA = np.array([1, -2]), 2
FINITE_LAWS = {
    "rademacher": {1: Fraction(1, 2), -1: Fraction(1, 2)},
    "skewed": {3: Fraction(1, 10), Fraction(-1, 3): Fraction(9, 10)},
}


def setting(noise="gaussian"):
    m = lp.LinearModel(columns="free", noise=noise)
    return m, {m.n: 3, m.p: 2, m.X: X, m.beta0: BETA, m.sigma: SIGMA}


def on(instance, data, term):
    value = instance({to_term(leaf): np.array(entries).tolist() for leaf, entries in data.items()})
    return value.holds(to_term(term)) if to_term(term).sort == "statement" else value(to_term(term))


def exact_ends(term, data):
    return tuple(Fraction(int(end.p), int(end.q)) for end in rational_ends(on(exact_instance, data, term)))


def exact(term, data):
    low, high = exact_ends(term, data)
    assert low == high and on(FloatInstance, data, term) == pytest.approx(float(low))
    return low


def outcomes(law, length=3):
    for chosen in product(FINITE_LAWS[law].items(), repeat=length):
        yield np.array([value for value, _ in chosen], dtype=object), prod(chance for _, chance in chosen)


@pytest.mark.parametrize("law", FINITE_LAWS)
def test_finite_noise_is_summed_over_all_outcomes(law):
    m, data = setting(law)
    r = m.noise("r", "rademacher")
    largest = [(max(abs(X.T @ (SIGMA * e))), chance) for e, chance in outcomes(law)]
    signed = sum(
        max(abs(X.T @ (SIGMA * e * s))) * a * b for e, a in outcomes(law) for s, b in outcomes("rademacher")
    )
    assert exact(Expectation(norm_inf(m.X.T @ m.eps)), data) == sum(x * chance for x, chance in largest)
    assert exact(Expectation(norm_inf(m.X.T @ entrywise(r, m.eps))), data) == signed
    for level in (2, 6, 10):
        assert exact(Probability(norm_inf(m.X.T @ m.eps) > level), data) == sum(
            c for x, c in largest if x > level
        )
        assert exact(Probability(norm_inf(m.X.T @ m.eps) >= level), data) == sum(
            c for x, c in largest if x >= level
        )


@pytest.mark.parametrize("law", ["gaussian", "uniform", "skewed", "heavy-tailed"])
def test_the_closed_form_of_a_quadratic(law):
    m, data = setting(law)
    design = sp.Matrix(X)
    smoother = design * (design.T * design + 3 * sp.eye(2)).inv() * design.T
    bias = (smoother - sp.eye(3)) * design * sp.Matrix(BETA)
    expected = bias.dot(bias) + SIGMA**2 * (smoother.T * smoother).trace()
    assert exact(Expectation(norm2(m.X @ (m.ridge("b", 3) - m.beta0)) ** 2), data) == expected


def test_a_cubic_is_not_taken_for_a_quadratic():
    m, data = setting("skewed")
    cube = inner(m.X @ m.beta0, m.eps) ** 3
    assert exact(Expectation(cube), data) == sum(
        (X @ BETA @ e * SIGMA) ** 3 * c for e, c in outcomes("skewed")
    )


def test_gaussian_tails_and_exponential_moments():
    m, data = setting()
    form, deviation = inner(m.X @ m.beta0, m.eps), SIGMA * np.linalg.norm(X @ BETA)
    for term, expected in [
        (Probability(form + 1 > 5), stats.norm.sf(4 / deviation)),
        (Probability(form <= -40), stats.norm.cdf(-40 / deviation)),
        (Expectation(sp.exp(form / 10 + 1)), np.exp(1 + deviation**2 / 200)),
    ]:
        assert list(map(float, exact_ends(term, data))) == pytest.approx([expected] * 2, rel=1e-12)


def test_a_sampled_probability_is_enclosed():
    m, data = setting()
    chance, expected = Probability(norm2(m.eps) ** 2 > 10), stats.chi2.sf(10 / SIGMA**2, 3)
    for low, high in (exact_ends(chance, data), ends(on(FloatInstance, data, chance))):
        assert low < expected < high < low + 0.35


def test_a_sampled_mean_has_no_exact_value():
    m, data = setting()
    mean = Expectation(norm2(m.eps))
    low, high = ends(on(FloatInstance, data, mean))
    assert low < SIGMA * stats.chi.mean(3) < high < 1.1 * low
    with pytest.raises(Undecided):
        on(exact_instance, data, mean)


@pytest.mark.parametrize("law", laws.MEMBERS["centred"], ids=lambda law: law.name)
def test_each_law_is_centred_with_variance_one(law):
    draws = standard_draws(law, np.random.default_rng(0), 200_000)
    assert abs(draws.mean()) < 0.01 and draws.var() == pytest.approx(1, abs=0.1)
    if law.values:
        assert [sum(c * v**k for v, c in zip(law.values, law.chances, strict=True)) for k in range(3)] == [
            1,
            0,
            1,
        ]


@pytest.mark.parametrize("rows", ["independent", "dependent"])
def test_random_matrices(rows):
    m, _ = setting()
    Z = lp.random_matrix("Z", m.n, m.p, rows)
    values = np.array([[[1, 2], [0, -1]], [[-3, 1], [2, 2]]], dtype=object)
    if rows == "independent":
        odds = [[1, 2], [3, 1]]
        first, second = [Fraction(1, 4), Fraction(3, 4)], [Fraction(2, 3), Fraction(1, 3)]
        law = [(np.array([values[i, 0], values[j, 1]]), first[i] * second[j]) for i in (0, 1) for j in (0, 1)]
    else:
        odds, law = [1, 4], [(values[0], Fraction(1, 5)), (values[1], Fraction(4, 5))]
    data = {m.n: 2, m.p: 2, Z.values: values, Z.weights: odds}
    mean = sum(matrix * chance for matrix, chance in law)
    third = sum(max(abs((matrix - mean).sum(axis=0))) ** 3 * chance for matrix, chance in law)
    variances = sum((matrix - mean) ** 2 * chance for matrix, chance in law)
    assert exact(moment(norm_inf(Z.centred.sums()), 3), data) == third
    assert exact(norm_inf(m.row_maxima(Z.envelope)), data) == max(
        abs(matrix - mean).max() for matrix, _ in law
    )
    assert exact(norm2(m.row_maxima(Z.deviation)) ** 2, data) == variances.max(axis=1).sum()


@pytest.mark.parametrize("after, contracts", [([[1, 2]], True), ([[1, -2]], False), ([[2, 2]], False)])
def test_a_contraction_keeps_zero_and_distances(after, contracts):
    m, _ = setting()
    F, G = m.matrix("F"), m.matrix("G")
    assert on(exact_instance, {m.n: 1, m.p: 2, F: [[1, 3]], G: after}, m.contracts(G, F, 1)) == contracts


def test_a_limit_is_the_law_with_many_rows():
    m, data = setting()
    v = m.vector("v")
    error = sp.sqrt(m.n) * inner(v, m.lasso("b", 1 / sp.sqrt(m.n)) - m.beta0)
    inverse = np.linalg.inv(X.T @ X / 3)
    # With no zero coefficient, the penalty shifts the normal limit by Σ⁻¹·sign(β⁰)/2.
    expected = stats.norm.cdf(0, -(inverse @ np.sign(BETA))[1] / 2, SIGMA * inverse[1, 1] ** 0.5)
    low, high = ends(on(FloatInstance, data | {v: [0, 1]}, Limit(Probability(error <= 0), m.n)))
    assert low < expected < high < 0.5


def test_the_path_event_agrees_with_the_solver():
    m, data = setting()
    S, rng, seen = m.subset("S"), np.random.default_rng(0), set()
    for _ in range(10):
        noise = 4 * rng.standard_normal(3)
        path = lp.lasso_path(X, X @ BETA + noise, np.geomspace(100, 1e-3, 400), tol=1e-13).coef
        for j in (0, 1):
            found = on(FloatInstance, data | {m.eps: noise, S: [j]}, m.on_path(S))
            assert found == ((path[j] != 0) & (path[1 - j] == 0)).any()
            seen.add(found)
    assert seen == {True, False}


def test_a_counterexample_names_the_law_that_it_took_from_a_family():
    m, _ = setting("centred")
    result = Claim("kurtosis", Expectation(norm_inf(m.eps) ** 4) <= 3 * m.n * m.sigma**4, using=[]).check()
    assert result.verdict == "refuted"
    assert any("with probability" in line or "skewed" in line for line in result.counterexample.lines())


def test_a_mean_that_is_undefined_on_some_instances_is_not_tested():
    m, _ = setting()
    statement = Expectation(norm2(m.X @ (m.least_squares("b") - m.beta0)) ** 2) <= m.p * m.sigma**2
    assert Claim("any rank", statement, using=[], trials=50).check().verdict == "unknown"
    assert (
        Claim("full rank", statement, [m.least_eigenvalue() > 0], [], trials=50).check().verdict == "tested"
    )


def test_a_limit_that_cannot_be_followed_says_why():
    m, _ = setting()
    result = Claim(
        "mean square", sp.Eq(Limit(Expectation(norm2(m.eps) ** 2 / m.n), m.n), m.sigma**2), using=[]
    ).check()
    assert result.verdict == "unknown" and "cannot be followed as n grows" in result.reason
