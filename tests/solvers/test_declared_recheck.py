"""The exact value of a declared estimator: it is a minimiser whatever is proposed, or else there is none."""

import copy
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from declared import PROBLEMS, by_cvxpy, declared, drawn, lam, m, mu
from flint import fmpq

import l1proofs as lp
from l1proofs.falsify.evaluate.proposals import exact_instance
from l1proofs.language.translation import to_term
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.recheck.exact import ExactInstance


def exact(data):
    (n, p), own = np.shape(data[m.X]), {key: entry for key, entry in data.items() if key != m.y}
    own |= {m.n: n, m.p: p, m.beta0: [0] * p, m.eps: data[m.y], m.sigma: 1}
    return {to_term(key): Fraction(x.p, x.q) if isinstance(x, sp.Rational) else x for key, x in own.items()}


def spoilt(proposal, rng):
    wrong = copy.deepcopy(proposal)
    if "signs" in wrong:
        wrong["signs"][rng.randrange(len(wrong["signs"]))] = rng.choice([-1, 0, 1])
        return wrong
    face = rng.choice(wrong["faces"])
    j, kind = rng.randrange(len(face["ranks"])), rng.randrange(6)
    if kind == 0:
        face["ranks"][j] = -face["ranks"][j] or 1
    elif kind == 1:
        face["ties"], face["multipliers"] = [*face["ties"], [j, j, 0]], [*face["multipliers"], 0]
        face["ranks"][j] = 0
    elif kind == 2 and face["ties"]:
        face["ranks"][face["ties"].pop()[0]] = rng.choice((-1, 0, 1))
        face["multipliers"].pop()
    elif kind == 3:
        wrong["prices"] = [fmpq(int(price == 0)) for price in wrong["prices"]]
    elif kind == 4:
        face["ranks"].reverse()
    else:
        wrong["start"] = [x + rng.randint(-9, 9) for x in wrong["start"]]
    return wrong


@pytest.mark.parametrize("name", PROBLEMS)
def test_whatever_passes_the_check_is_a_minimiser(name):
    b, rng, rejected = declared(name).term, random.Random(name), 0
    for data in map(drawn, (0, 1, 7)):
        (problem, variable), value = by_cvxpy(name, data), exact_instance(exact(data))
        least, points = problem.value, [value(b)]
        for _ in range(6):
            try:
                points.append(ExactInstance(exact(data) | {b: spoilt(*value.proposals.values(), rng)})(b))
            except Undecided:
                rejected += 1
        for point in points:
            variable.value = np.array(point, float)
            assert problem.objective.value == pytest.approx(least, abs=1e-6)
            assert all(np.max(constraint.violation()) < 1e-9 for constraint in problem.constraints)
    assert rejected


@pytest.mark.parametrize("name", ["lasso", "square root", "dantzig", "constrained", "non-negative", "median"])
@pytest.mark.parametrize("seed", range(4))
def test_a_minimiser_counts_as_unique_only_if_it_is(name, seed):
    data = drawn(0) | {m.y: [4, 1, 2], lam: sp.Rational(1, 10), mu: 1, m.vector("w"): [1, 1]}
    for X, is_unique in (([[2, 0], [0, 1], [1, 3]], True), ([[2, 2], [0, 0], [1, 1]], False)):
        value = exact_instance(exact(data | {m.X: X}), seed)
        value(declared(name).term)
        assert (not value.choices) == is_unique


def test_an_irrational_minimiser_is_enclosed():
    """For X = (1, 1)ᵀ and y = (11, 9), the square-root lasso with λ = 1/2 is 10 − 1/√3."""
    value = exact_instance(exact({m.X: [[1], [1]], m.y: [11, 9], lam: sp.Rational(1, 2)}))
    error = to_term(lp.norm1(declared("square root")) - 10 + 1 / sp.sqrt(3))
    assert value.holds(error < Fraction(1, 10**25)) and value.holds(error > Fraction(-1, 10**25))
    with pytest.raises(Undecided):
        value.holds(error > 0)


@pytest.mark.parametrize("norm", [lp.norm1, lp.norm2, lp.norm_inf, lambda v: lp.norm2(v) ** 2])
def test_any_vector_will_do_only_where_nothing_is_feasible(norm):
    b = m.minimiser("b", lp.norm1, lambda b: [norm(m.y - m.X @ b) <= lam, lp.nonnegative(b)]).term
    tight, loose = (exact({m.X: [[1], [1]], m.y: [1, -3], lam: limit}) for limit in (1, 100))
    value = exact_instance(tight)
    value(b)
    (proposal,) = value.proposals.values()
    assert ExactInstance(tight | {b: proposal | {"start": [-7]}})(b) == [-7] and value.choices
    with pytest.raises(Undecided):
        ExactInstance(loose | {b: proposal})(b)


def test_a_false_claim_about_the_adaptive_lasso_is_refuted_with_a_certificate():
    initial = m.vector("u")
    b = m.adaptive_lasso("b", m.lam, initial, gamma=sp.Rational(1, 2))
    result = lp.Claim("false", lp.norm1(b) <= lp.norm1(initial), given=[m.least_eigenvalue() > 0]).check(
        trials=30
    )
    assert result.verdict == "refuted"
    lp.verify(result.counterexample.certificate.to_json())


@pytest.mark.parametrize("point", [[1, 0], [0, 1], ["1/3", "2/3"]])
def test_a_witness_may_pick_among_the_minimisers(point):
    b = declared("pursuit")
    data = exact({m.X: [[1, 1]], m.y: [0], m.vector("w"): [1, 0]}) | {b.term: list(map(Fraction, point))}
    assert list(map(str, exact_instance(data)(b.term))) == list(map(str, point))
    assert sum(exact_instance(data | {b.term: [5, 5]})(b.term)) == 1


@pytest.mark.parametrize("name", ["blocks", "group dantzig"])
def test_a_counterexample_with_a_norm_is_printed_saved_and_replayed(name):
    b = declared(name)
    result = lp.Claim("false", lp.norm0(b) <= 2, using=[]).check(trials=30)
    assert result.verdict == "refuted" and result.counterexample.to_json() and result.counterexample.lines()
    lp.verify(result.counterexample.certificate.to_json())
    exec(result.counterexample.python(), {})
    witness = result.counterexample.values
    assert not lp.Claim("false", lp.norm0(b) <= 2, using=[], witness=witness).check(trials=1).warnings
