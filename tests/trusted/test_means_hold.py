"""Each form of each axiom about means, with its means summed exactly over all outcomes, beside a wrong twin."""

import math
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from handwritten import S, X, Z, c, j, n, p, u, w, x
from test_axioms_hold import (
    Arguments,
    bounded,
    chances,
    coins,
    conclusions,
    counts,
    gaussian,
    normalised,
    sample,
    statistic,
    truth,
    twin,
)

from l1proofs.trusted.errors import StatementError, Undecided, Undefined
from l1proofs.trusted.terms.term import ONE, ZERO, Abs, Exp, Max, Min, Mul
from l1proofs.trusted.terms.traversal import find, substitute
from l1proofs.trusted.theories import means
from l1proofs.trusted.theories.chance import Expectation, Integrable, Noise, Probability
from l1proofs.trusted.theories.design import gram_solve
from l1proofs.trusted.theories.lasso import LassoSolution
from l1proofs.trusted.theories.matrices import ColumnNorms
from l1proofs.trusted.theories.row_risks import SignedColumns, SignedSupremum
from l1proofs.trusted.theories.selections import Projected
from l1proofs.trusted.theories.sparsity import Support
from l1proofs.trusted.theories.table import AXIOMS
from l1proofs.trusted.theories.vectors import Inner, Norm1

WANTED, ATTEMPTS = 4, 200
skewed, family = Noise("skewed", n, c, "skewed"), Noise("subgaussian", n, c, "subgaussian")
LIKE_A_GAUSSIAN = {0: Fraction(1, 2)} | {s * k: Fraction(1, 6 * k) for s in (1, -1) for k in (1, 2)}
"""A law whose first five moments are the standard normal's."""


def number(g, noise=None):
    linear = Inner(g.plain(n), noise or g.pick((coins, skewed))) + g.pick((0, 1, -1))
    return g.pick((linear, Abs(linear), linear**2, Max(linear, 0), 1 / (linear + Fraction(1, 7))))


def squeezed(g):
    middle = number(g)
    return [g.pick((middle, Min(middle, 0))), middle, g.pick((middle, Abs(middle), middle**2))]


def markov(g, is_strict):
    size, level = Abs(number(g)) if g.pick((0, 1)) else c + 0 * number(g), c * g.pick((ONE * 9 / 10, 1, 0))
    exceeds = size > level if is_strict else size >= level
    return [Probability(g.pick((exceeds, size > 2 * level))), exceeds]


def along(g, noise, count):
    return [Inner(g.plain(n), noise) for _ in range(count)]


def quadratic(shape, g, noise):
    scores, inside, rows = X.T @ noise, g.subset(0), Support("rows", g.plain(n))
    if shape == 6:
        return [Inner(Projected(X, inside, noise), noise)]
    left = [noise, noise[rows], scores, scores[inside], gram_solve(X, None, scores)]
    return [Inner([*left, gram_solve(X, inside, scores[inside])][shape], noise if shape < 2 else scores)]


square = Inner(gaussian, gaussian)
FORMS = {
    "mean_constant": [lambda g: [g.number()]],
    "mean_linear": [lambda g: [number(g, coins), g.rational(), number(g, coins)]],
    "mean_monotone": [squeezed],
    "mean_independent": [lambda g: [number(g, coins) * number(g, skewed)]],
    "jensen": [lambda g: [number(g) ** 2], lambda g: [Abs(number(g))], lambda g: [Exp(Min(number(g), 1))]],
    "markov_mean": [lambda g: markov(g, False), lambda g: markov(g, True)],
    "complement": [lambda g: [Probability(g.pick((number(g), 1 / Max(number(g), 0))) > 1)]],
    "union_of_entries": [lambda g: [means.Likeliest(X.T @ skewed + g.plain(), g.subset(0), g.rational())]],
    "noise_mean": [lambda g: along(g, skewed, 1), lambda g: [Inner(w * number(g, coins) + coins, skewed)]],
    "noise_covariance": [lambda g, e=e: [Mul(*along(g, e, 2))] for e in (skewed, family)],
    "noise_trace": [lambda g, k=k, e=e: quadratic(k, g, e) for k in range(7) for e in (skewed, family)],
    "gaussian_moment": [
        lambda g: [Mul(*along(g, gaussian, 3))],
        lambda g: [Mul(*along(g, gaussian, 1), square)],
        lambda g: [Mul(*along(g, gaussian, 4))],
        lambda g: [Mul(*along(g, gaussian, 2), square)],
        lambda g: [square * square],
        *(lambda g, power=power: [power] for power in (Z, Z**2, Z**3, Z**4)),
    ],
    "column_lengths": [
        *(lambda g, of=of: [ColumnNorms(of)] for of in (normalised, bounded)),
        *(lambda g, of=of: [ColumnNorms(of)[g.subset(0)]] for of in (normalised, bounded)),
    ],
    "column_mixture": [lambda g: [g.pick((normalised, bounded)) @ g.coefficients()]],
    "gram_identity": [
        lambda g: [gram_solve(X, None, g.plain()), g.plain()],
        lambda g: [gram_solve(X, g.subset(), g.plain()), g.plain()],
    ],
}


def gaussian_mean(number, value):
    leaf, count = (Z, 1) if Z in find(Z.op, number) else (gaussian, value.whole(n))
    total = 0
    for entries in product(LIKE_A_GAUSSIAN, repeat=count):
        outcome = entries[0] if leaf is Z else [value.data[c] * entry for entry in entries]
        at = Fraction(*value.ratio(value.changed({leaf: outcome})(number)))
        total += math.prod(LIKE_A_GAUSSIAN[entry] for entry in entries) * at
    return ZERO + total


def with_values(statement, value):
    """The terms that the recheck cannot compute, found by listing."""
    for likeliest in find(means.Likeliest, statement):
        chances = {}
        for index in (index for index, inside in enumerate(value(likeliest.S)) if inside):
            unit = [int(other == index) for other in range(value.whole(p))]
            chance = Probability(Abs(Inner(direction, likeliest.v)) > likeliest.t)
            chances[tuple(unit)] = value.changed({direction: unit})(chance)
        value = value.changed({direction: list(max(chances, key=chances.get, default=[0] * value.whole(p)))})
        statement = substitute(statement, {likeliest: direction})
    for mean in find(Expectation, statement):
        if {gaussian, Z} & set(find((Noise, Z.op), mean)):
            statement = substitute(statement, {mean: gaussian_mean(mean.x, value), Integrable(mean.x): ONE})
    return statement, value


direction = u.op("direction", p)


def trials(name, index):
    for seed in range(ATTEMPTS):
        arguments = Arguments(f"{name} {index} {seed}")
        value, drawn = arguments.instance(), FORMS[name][index](arguments)
        value = value.changed({skewed: [3 * value.data[c]] * value.whole(n)})
        with suppress(Undefined, Undecided):
            statement, value = with_values(AXIOMS[name].instance(drawn), value)
            for position, (premises, relation) in enumerate(conclusions(statement)):
                if all(map(value.holds, premises)):
                    yield position, relation, value


def test_every_form_is_tried():
    assert list(FORMS) == [axiom.name for axiom in means.AXIOMS]
    for name, draws in FORMS.items():
        for draw, form in zip(draws, AXIOMS[name].forms, strict=True):
            arguments, alone = draw(Arguments(0)), type(AXIOMS[name])(name, "", form)
            assert alone.statement(arguments) is AXIOMS[name].statement(arguments)


@pytest.mark.parametrize("name, index", [(name, k) for name in FORMS for k in range(len(FORMS[name]))])
def test_a_form_holds_and_its_wrong_twin_is_caught(name, index):
    parts = range(len(conclusions(AXIOMS[name].statement(FORMS[name][index](Arguments(0))))))
    held, caught = Counter(), set()
    for position, relation, value in trials(name, index):
        with suppress(Undecided):
            assert truth(relation, value), (relation, value.data)
            held[position] += 1
            caught |= set() if value.holds(twin(name, relation)) else {position}
        if len(caught) == len(parts) and all(held[part] >= WANTED for part in parts):
            return
    pytest.fail(f"the conclusions held {held} times, and the twins of {caught} were caught")


fit, heavy = LassoSolution("fit", X, w + gaussian, c, 1), Noise("heavy", n, c, "heavy-tailed")
one, other = Inner(w, gaussian), Inner(w, coins)


@pytest.mark.parametrize(
    "name, arguments",
    [
        ("mean_constant", [statistic]),
        ("mean_linear", [one, statistic, one]),
        ("mean_linear", [one, other, one]),
        ("mean_independent", [one * one]),
        ("mean_independent", [one * statistic]),
        ("mean_independent", [Norm1(fit) * other]),  # the choice among solutions may follow any noise
        ("markov_mean", [Probability(one > x), Abs(one) > statistic]),
        ("noise_mean", [Inner(X @ fit, gaussian)]),
        ("noise_mean", [Inner(w * statistic, gaussian)]),
        ("noise_mean", [square]),
        ("noise_covariance", [Inner(coins, gaussian) * one]),
        ("noise_trace", [Inner(gaussian[Support("rows", gaussian)], gaussian)]),
        ("noise_trace", [Inner((X.T @ gaussian)[Support("active", fit)], X.T @ gaussian)]),
        ("noise_trace", [Inner(gaussian, coins)]),
        ("gaussian_moment", [Inner(heavy, heavy) * Inner(heavy, heavy)]),
        ("gaussian_moment", [Mul(*[Inner(w, skewed)] * 3)]),
        ("gaussian_moment", [Z**6]),
        ("column_lengths", [ColumnNorms(X)]),
        ("column_mixture", [X @ u]),
    ],
    ids=str,
)
def test_an_axiom_refuses_terms_of_which_it_is_false(name, arguments):
    with pytest.raises(StatementError, match=name):
        AXIOMS[name].instance(arguments)


@pytest.mark.parametrize("inside, level", [(Support("active", fit), c), (S, statistic), (j, one)])
def test_a_union_runs_over_a_fixed_set_at_a_fixed_level(inside, level):
    with pytest.raises(StatementError, match="random"):
        means.Likeliest(X.T @ gaussian, inside, level)


def test_the_signed_columns_average_over_the_sign_of_each_observation():
    value = (
        Arguments(0)
        .instance()
        .changed({n: 2, p: 2, X: [[1, 0], [1, 2]], counts: [2, 1], chances: [ONE / 2] * 2})
    )
    largest = [max(abs(r + s + t), abs(2 * t)) for r, s, t in product((1, -1), repeat=3)]
    assert Fraction(*value.ratio(value(SignedColumns(sample)))) == Fraction(sum(largest), 8 * 3)


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
@pytest.mark.parametrize("radius", [Fraction(1, 16), Fraction(2)])
def test_the_signed_supremum_encloses_a_search_of_the_ball_at_each_outcome(loss, radius):
    rows, odds, centre = [[1, 0], [1, 0], [1, 2]], [0.25, 0.25, 0.5], np.array([0.5, -0.125])
    fixed = {n: 2, p: 2, X: rows[1:], counts: [2, 1], chances: [Fraction(1, 4), Fraction(1, 2)]}
    value = Arguments(0).instance().changed(fixed | {sample.loss: loss, u: list(map(Fraction, centre))})
    grid = np.array([step for step in product(range(-16, 17), repeat=2) if sum(map(abs, step)) <= 16]) / 16
    predictions = np.vstack([centre, centre + float(radius) * grid]) @ np.transpose(rows)
    mean = 0
    for labels, signs in product(product((1, -1), repeat=3), repeat=2):
        margins = predictions * labels
        losses = np.maximum(0, 1 - margins) if loss == "hinge" else np.logaddexp(0, -margins)
        chance = math.prod(q if y > 0 else 1 - q for q, y in zip(odds, labels, strict=True)) / 8
        mean += chance * np.abs((losses - losses[0]) @ signs).max() / 3
    term = SignedSupremum(sample, u, ONE * radius) / sample.loss.L
    assert value.holds(term <= Fraction(mean) * (3 if radius > 1 else Fraction(11, 10)))
    assert value.holds(term >= Fraction(mean) * Fraction(9, 10))
    for wrong in (term < Fraction(mean - 1e-9), term > Fraction(mean + 1e-9)):
        with suppress(Undecided):
            assert not value.holds(wrong)
