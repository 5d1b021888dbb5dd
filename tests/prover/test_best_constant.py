"""A best constant has two halves: a certificate at the value, and a counter-model just below it."""

import pytest
import sympy as sp
from sympy import Rational, sqrt

import l1proofs as lp

x, y, C = sp.symbols("x y C", real=True)
a, b, c, d, e = sp.symbols("a b c d e", positive=True)
m = lp.LinearModel()
prediction = lp.norm2(m.X @ (m.beta_hat - m.beta0)) ** 2 / m.n
oracle_bound = prediction <= C * m.lam**2 * m.s0 / m.phi**2
on_event = [m.noise_event, m.phi > 0]
BASIC = ["minimality", "holder", "triangle", "compatibility"]


def assert_both_halves(best, goal, given):
    theorem = lp.verify(best.certificate.to_json())
    assert best.attained and theorem.given == given
    assert sp.expand((theorem.goal.rhs - goal.rhs.subs(C, best.value)).doit()) == 0
    point = best.counter_model
    assert 0 < (best.value - best.below).subs(point) < abs(best.value.subs(point)) / 10**5
    assert goal.subs(C, best.below).xreplace(point) is sp.false
    assert all(hypothesis.xreplace(point) is sp.true for hypothesis in given)


@pytest.mark.parametrize(
    "goal, given, value",
    [
        (x * y <= C * (x**2 + y**2), [], Rational(1, 2)),
        (x + y <= C, [x**2 + y**2 <= 1], sqrt(2)),
        (x**2 + x * y <= C * (x**2 + y**2), [], (1 + sqrt(2)) / 2),
        (sqrt(a) + sqrt(b) <= C * sqrt(a + b), [], sqrt(2)),
        (sp.Abs(x) + sp.Abs(y) <= C * sp.Max(sp.Abs(x), sp.Abs(y)), [], 2),
        (sp.Le(x, C), [x**2 + 4 * x + 3 <= 0], -1),
    ],
    ids=str,
)
def test_a_scalar_constant_is_exact(goal, given, value):
    best = lp.best_constant(goal, C, given)
    assert sp.expand(best.value - value) == 0
    assert_both_halves(best, goal, given)


def test_a_constant_without_radicals_is_pinned_down_by_its_polynomial():
    best = lp.best_constant(x <= C, C, [x**5 + x <= 3])
    assert sp.minimal_polynomial(best.value, x) == x**5 + x - 3
    assert sp.Eq(C**5 + C - 3, 0) in lp.verify(best.certificate.to_json()).given


def test_an_infimum_need_not_work():
    best = lp.best_constant(x < C, C, [x**2 <= 4])
    assert (best.value, best.attained) == (2, False) and sp.Gt(C, 2) in best.certificate.given


def test_a_constant_in_named_parameters():
    assert lp.best_constant(a * x - b * x**2 <= C, C, parameters=[a, b]).value == a**2 / (4 * b)


def test_the_ends_of_the_range():
    assert lp.best_constant(x**2 <= C * x, C, [x > 0]).value is sp.oo
    assert lp.best_constant(a + b + c + d + e <= C * a, C).value is sp.oo
    assert lp.best_constant(x <= C, C, [x > 1, x < 0]).reason == "the hypotheses contradict each other"


def test_a_constant_is_best_for_its_facts_and_says_so():
    given = [m.lam >= 2 * m.lam0, *on_event]
    basic, best = (lp.best_constant(oracle_bound, C, given, using) for using in (BASIC, None))
    assert (basic.value, best.value) == (Rational(9, 4), Rational(9, 16))
    assert "first_order" in best.facts and "first_order" not in basic.facts
    assert "best for the facts" in str(basic) and "minimality" in str(basic)
    assert_both_halves(best, oracle_bound, given)


def test_a_free_ratio_gives_a_formula():
    goal, given = prediction <= C * m.s0 / m.phi**2, [m.lam >= 2 * m.lam0, *on_event]
    best = lp.best_constant(goal, C, given)
    assert sp.expand(best.value - (m.lam + m.lam0) ** 2 / 4) == 0
    assert_both_halves(best, goal, given)


def test_the_constant_at_a_given_ratio():
    assert lp.best_constant(oracle_bound, C, [sp.Eq(m.lam, 3 * m.lam0), *on_event]).value == Rational(4, 9)


def test_no_constant_works_where_the_error_can_leave_the_cone():
    best = lp.best_constant(oracle_bound, C, [m.lam > m.lam0, m.lam < 2 * m.lam0, *on_event])
    assert best.value is sp.oo and best.certificate is None
    assert best.reason == "no constant works with these facts" and "compatibility" in best.facts


def test_an_undefined_term_is_named():
    best = lp.best_constant(oracle_bound, C, [m.lam >= 2 * m.lam0, m.noise_event], BASIC)
    assert best.value is None and best.reason == "could not show that 1/φ² is defined"
    assert "√x is defined" in lp.best_constant(sqrt(x) <= C, C, [x <= 1]).reason


@pytest.mark.parametrize(
    "goal, given, words",
    [
        (x <= C, [x <= sp.exp(100)], "exp(100)"),
        (a <= C, [sp.log(a) <= 1000], "cannot tell"),
        (x <= C, [x <= a**3, a <= b**3 + e, b <= c**3, c <= d**3, d <= 9, e**2 <= d], "cannot tell"),
        (lp.norm1(m.beta0) ** 40 <= C, [lp.norm1(m.beta0) <= 9], "cannot tell"),
        (lp.norm1(m.beta0) <= C, [lp.norm1(m.beta0) <= sp.E], "algebraic"),
        (m.s0 <= C, [2 * m.s0 <= 5], "whole numbers"),
    ],
    ids=["exp", "log", "nested powers", "high power", "e", "whole"],
)
def test_a_huge_or_inexact_constant_is_unknown_and_not_wrong(goal, given, words):
    best = lp.best_constant(goal, C, given)
    assert best.value is None and words in best.reason


def test_bad_input():
    with pytest.raises(ValueError, match="C must be a symbol that occurs"):
        lp.best_constant(x <= y, C)
    with pytest.raises(ValueError, match="a parameter must be"):
        lp.best_constant(x <= C, C, parameters=[y])
    with pytest.raises(ValueError, match="did you mean one of holder"):
        lp.best_constant(oracle_bound, C, on_event, ["hoelder"])
    assert "has no sin" in lp.best_constant(sp.sin(x) <= C, C).reason
