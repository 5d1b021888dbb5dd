"""`prove` and `conjugate`, as a user calls them."""

import pytest
import sympy as sp
from sympy import Abs, Eq, Max, Min, Ne, Rational, exp, log, sqrt

import l1proofs as lp

x, y, z = sp.symbols("x y z", real=True)
a, b, u, v = sp.symbols("a b u v", positive=True)
k = sp.Symbol("k", integer=True)


@pytest.mark.parametrize(
    "goal, given",
    [
        (x * y + y * z + z * x <= x**2 + y**2 + z**2, []),
        (x * y <= Rational(9, 4), [x + y <= 3, x >= 0, y >= 0]),
        (a / b + b / a >= 2, []),
        (1 / x <= 1 / y, [x >= y, y > 0]),
        ((x + 1) / ((x + 1) ** 2 + 1) <= 0.5, []),
        (2 * sqrt(x * y) <= x + y, [x >= 0, y >= 0]),
        (sqrt(a + b) <= sqrt(a) + sqrt(b), []),
        (3 * sp.cbrt(a) <= a + 2, []),
        (sp.Le(sqrt(2) + sqrt(3), sqrt(5 + 2 * sqrt(6)), evaluate=False), []),
        (Abs(x + y) <= Abs(x) + Abs(y), []),
        (Eq(Max(x, y) + Min(x, y), x + y), []),
        (Abs(Max(x, z) - Max(y, z)) <= Abs(x - y), []),
        (Eq(x, y), [Eq(x**2 + y**2, 2 * x * y)]),
        (Ne(x, y), [x * z > y * z]),
        ((x >= 1) | (y >= 1), [x + y >= 2]),
        (k**2 >= k, []),
        (log(a) <= a - 1, []),
    ],
    ids=str,
)
def test_a_true_goal_gets_a_certificate_of_that_goal(goal, given):
    verdict = lp.prove(goal, given, use_z3=False)
    assert verdict.status == "proved" and verdict.certified
    theorem = lp.verify(verdict.certificate.to_json())
    assert theorem.given == given and str(theorem.goal) == str(goal).replace("0.5", "1/2")


@pytest.mark.parametrize(
    "goal, given",
    [
        (x**2 + y**2 > 2 * x * y, []),
        (x * y <= Rational(9, 4) - Rational(1, 10**12), [x + y <= 3, x >= 0, y >= 0]),
        (y >= z, [x * y >= x * z]),
        (1 / x <= 1 / y, [x >= y]),
        (sqrt(a) + sqrt(b) <= sqrt(a + b), []),
        (Eq(Abs(x + y), Abs(x) + Abs(y)), []),
        (Min(x, y) >= (x + y) / 2, []),
        (Ne(x**2, 2), []),
        (k**2 >= 3 * k, [k > 1]),
        (exp(x) >= 1 + x + x**2 / 2, []),
    ],
    ids=str,
)
def test_a_counterexample_holds_on_substitution(goal, given):
    verdict = lp.prove(goal, given)
    assert verdict.status == "refuted" and verdict.certificate is None
    assert lp.verify(verdict.counterexample_certificate.to_json()).refuted_goal == goal
    point = verdict.counterexample
    assert all(hypothesis.subs(point) is sp.true for hypothesis in given) and goal.subs(point) is sp.false
    assert all(value.is_integer for symbol, value in point.items() if symbol.is_integer)


def test_a_symbols_assumptions_are_hypotheses():
    assert lp.prove(a + 1 / a >= 2).status == "proved"
    assert lp.prove(x + 1 / x >= 2).status == "refuted"


@pytest.mark.parametrize("given", [[x > 1, x**2 < 1], [a + b < x, x < 0], [0 < k, k < 1]], ids=str)
def test_contradictory_hypotheses_are_vacuous(given):
    verdict = lp.prove(y >= 0, given)
    assert verdict.status == "vacuous" and lp.verify(verdict.certificate.to_json()).goal is sp.false


@pytest.mark.parametrize(
    "goal, given, words",
    [
        (x**2 / (x**2 + y**2) <= 1, [], "1/(x² + y²) is defined"),
        (sp.Ge(sp.Mul(x, 1 / x, evaluate=False), 1, evaluate=False), [], "1/x is defined"),
        (x > 0, [sqrt(x) > 1], "√x is defined"),
        (sp.sin(x) <= 2, [], "has no sin"),
        (Eq(x > 0, y > 0), [], "compares statements"),
        (k >= 3, [k > 2], "does not follow"),
        (Ne(sp.Symbol("q", rational=True) ** 2, 2, evaluate=False), [], "does not follow"),
    ],
    ids=str,
)
def test_unknown_says_why(goal, given, words):
    verdict = lp.prove(goal, given)
    assert verdict.status == "unknown" and words in verdict.reason


def test_a_proof_on_z3s_word_is_marked(monkeypatch):
    monkeypatch.setattr("l1proofs.prover.arithmetic.refuter.Refuter._moves", lambda *_: [])
    goal = x**2 + y**2 + z**2 >= x * y + y * z + z * x
    verdict = lp.prove(goal)
    assert (str(verdict), verdict.certified) == ("proved (by z3)", False)
    assert lp.prove(goal, use_z3=False).status == "unknown"


def test_a_counterexample_is_simple():
    assert lp.prove(x**2 >= x, given=[x > 0]).counterexample == {x: Rational(1, 2)}


@pytest.mark.parametrize(
    "goal, given, status", [(a > 0, [], "proved"), (x > 0, [a < 0], "vacuous"), (x > 0, [a > 0], "refuted")]
)
def test_a_verdict_that_sympy_could_have_changed_says_so(goal, given, status):
    verdict = lp.prove(goal, given)
    assert verdict.status == status and not verdict.certified and "sympy folded" in str(verdict)
    assert verdict.certificate or verdict.counterexample_certificate


def test_a_hypothesis_folded_to_true_leaves_a_proof_certified():
    assert lp.prove(x * y <= x**2 + y**2, [a > 0]).certified


def test_a_huge_power_is_unknown():
    m = lp.LinearModel()
    assert lp.prove((x + y + z + a + m.lam) ** 150 >= x, seconds=0.2).status == "unknown"


def test_a_search_stops_at_its_budget():
    assert "ran out" in lp.prove(x * y <= x**2 + y**2, seconds=1e-9).reason


@pytest.mark.parametrize(
    "call, complaint",
    [
        (lambda: lp.prove("x >= 0"), "must be a sympy relation"),
        (lambda: lp.prove(x + y), "must be a sympy relation"),
        (lambda: lp.prove(x == y), "Eq"),
        (lambda: lp.prove(x >= 0, given="x >= 1"), "a hypothesis must be"),
        (lambda: lp.prove(x <= 1 / 3), "Rational"),
        (lambda: lp.prove(x >= sp.Symbol("x", positive=True)), "two different symbols"),
        (lambda: lp.prove(Eq(sp.Symbol("i", imaginary=True) * x, y)), "symbols are real"),
        (lambda: lp.prove(x >= 0, seconds=0), "seconds"),
    ],
)
def test_bad_input(call, complaint):
    with pytest.raises(ValueError, match=complaint):
        call()


def test_a_verdict_is_not_a_bool():
    with pytest.raises(TypeError, match="status"):
        bool(lp.prove(x >= 0))


@pytest.mark.parametrize(
    "G, given, expected",
    [
        (a * u**2, [], v**2 / (4 * a)),
        (x * u**2, [x > 0], v**2 / (4 * x)),
        (u**3 / 3, [], 2 * v ** Rational(3, 2) / 3),
        (u ** Rational(3, 2), [], 4 * v**3 / 27),
        (u**2 + u, [], Max(v - 1, 0) ** 2 / 4),
    ],
    ids=str,
)
def test_conjugate(G, given, expected):
    found = lp.conjugate(G, u, v, given)
    for slope in (Rational(1, 4), 4):
        assert (found.expr - expected).subs({v: slope, a: 3, x: 3}) == 0
    assert sp.Le(u * v - G, found.expr, evaluate=False) in lp.verify(found.certificate.to_json()).goal.args


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        ((sqrt(u), u, v), "no certified formula"),
        ((u, u, v), "no certified formula"),
        ((x * u**2, u, v), "no certified formula"),
        ((u**2, u, u), "two different symbols"),
        ((v * u**2, u, v), "must not depend"),
        ((k**2, k, v), "non-negative reals"),
        # Each of these once gave a formula, with a certificate that said nothing.
        ((u**2, u, sp.Symbol("w", negative=True)), "non-negative reals"),
        ((x * u**2, u, v, [x > 0, x < 0]), "contradict"),
        ((u**2 * lp.LinearModel().define("w", u + 1), u, v), "inside w"),
    ],
    ids=str,
)
def test_conjugate_refuses(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        lp.conjugate(*arguments)
