import itertools
import pickle

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs.language.translation import to_sympy, to_term
from l1proofs.trusted.errors import Inadmissible
from l1proofs.trusted.recheck.exact import ExactInstance

m = lp.LinearModel()
x, y = sp.symbols("x y", real=True)
error = m.beta_hat - m.beta0


@pytest.mark.parametrize(
    "statement",
    [
        lp.norm2(m.X @ error) ** 2 / m.n <= 3 * m.lam**2 * m.s0 / m.phi**2,
        sp.Implies(sp.And(x > 0, y <= 1), sp.Max(x, y, 2) + sp.Abs(x - y) >= sp.exp(x) ** y - sp.pi),
        sp.Ge(sp.Mul(x, 1 / x, evaluate=False), 1, evaluate=False),
        m.noise_event,
    ],
)
def test_a_statement_comes_back_as_it_was_typed(statement):
    term = to_term(statement)
    assert to_sympy(term) == statement
    assert pickle.loads(pickle.dumps(term)) is term


WORDS = ["positive", "negative", "nonnegative", "nonzero", "zero", "integer", "even", "odd", "prime"]
WORDS += ["composite", "rational", "noninteger"]
NUMBERS = [*map(sp.Integer, (-4, -3, 0, 1, 2, 3, 4, 9)), sp.Rational(1, 2), sp.Rational(-7, 3)]


def admitted(term, number):
    try:
        ExactInstance({term: to_term(number)})(term)
    except Inadmissible:
        return False
    return True


def test_a_symbol_ranges_over_just_the_numbers_that_meet_its_assumptions():
    stated = list(itertools.product(WORDS, (True, False)))
    compared = 0
    for assumptions in map(dict, itertools.combinations_with_replacement(stated, 2)):
        try:
            term = to_term(sp.Symbol("x", **assumptions))
        except ValueError:  # they contradict each other
            continue
        for number in NUMBERS:
            meets = all(getattr(number, f"is_{word}") is truth for word, truth in assumptions.items())
            assert admitted(term, number) == meets, (assumptions, number)
        compared += 1
    assert compared > 200


@pytest.mark.parametrize("assumptions", [{"real": False}, {"imaginary": True}, {"finite": False}])
def test_a_symbol_that_cannot_be_real_is_refused(assumptions):
    with pytest.raises(lp.StatementError, match="real"):
        to_term(sp.Symbol("x", **assumptions))


def test_sympy_does_not_know_the_models_integers():
    c = lp.ConvexLossModel()
    for first, second in [(m.n, m.p), (m.n, m.s0 + 1), (c.k, c.p), (c.n, c.p), (m.p, lp.norm0(error) + 1)]:
        quotient = 2 / (first * second)
        assert (quotient - 1).is_positive is None
        assert isinstance(sp.Min(1, quotient), sp.Min) and (quotient >= 1).is_Relational


def test_subs_reaches_into_a_term_but_not_into_a_name():
    v = m.vector("v")
    assert lp.norm1(x * v).subs(x, 2) == lp.norm1(2 * v)
    assert m.define("w", x + 1).subs(x, 2) == m.define("w", x + 1)


def test_the_constant_pi_can_stand_beside_the_law_of_the_labels():
    c = lp.ConvexLossModel()
    assert lp.Claim("pi", c.least_chance <= sp.pi).judgement


def test_an_entry_is_a_number():
    j, v = m.index("j"), m.vector("v")
    assert (
        lp.Claim("entry", v[j] <= lp.norm1(v), using=["unit_norm", lp.fact("holder", m.unit(j), v)])
        .check(5)
        .certified
    )


@pytest.mark.parametrize(
    "build, words",
    [
        (lambda: m.beta0 + m.eps, "ε has length n, but β⁰ needs length p"),
        (lambda: m.X @ m.eps, "length n"),
        (lambda: lp.norm1(m.S0), "vector"),
        (lambda: m.vector("v", 3), "positive integer symbol"),
        (lambda: lp.LinearModel(noise="cauchy"), "gaussian"),
        (lambda: lp.norm_inf(m.X.T @ m.X / m.n), "apply it to a vector"),
    ],
)
def test_an_ill_formed_term_names_its_fault(build, words):
    with pytest.raises(lp.StatementError, match=words):
        build()
