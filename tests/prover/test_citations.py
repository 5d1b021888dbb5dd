"""A true claim, cited with terms put for its symbols, must not turn into a false one."""

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Limit, Probability, StatementError, norm2
from l1proofs.language.operands import Operand
from l1proofs.language.translation import to_term
from l1proofs.prover.facts.sources import Lemma
from l1proofs.prover.proofs import assume, find_proof
from l1proofs.trusted.kernel.judgements import specialised
from l1proofs.trusted.terms.term import ONE, Le
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories.matrices import Design

m = lp.LinearModel()
x, y = sp.symbols("x y", real=True)
a, t = sp.symbols("a t", positive=True)
Z = m.standard_normal("Z")


def follows(goal, lemma, replacements, given=()):
    theorem = assume(lemma.judgement, "lemma") if lemma.cited else find_proof(lemma.judgement, None).theorem
    cited = Lemma("lemma", theorem, lemma.at(replacements).replacements)
    return find_proof(Claim("goal", goal, given).judgement, [cited], use_z3=False).theorem is not None


def test_a_symbols_sign_must_be_shown_of_its_replacement():
    c = sp.Symbol("c", positive=True)
    lemma = Claim("lemma", c + 1 / c >= 2)
    assert follows(x + 1 / x >= 2, lemma, {c: x}, given=[x > 0])
    assert not follows(x + 1 / x >= 2, lemma, {c: x}, given=[sp.Ne(x, 0)])


def test_an_integer_cannot_be_replaced():
    with pytest.raises(StatementError, match="cannot be put"):
        Claim("lemma", m.n**2 >= m.n).at({m.n: x})


def test_a_symbol_inside_a_name_cannot_be_replaced():
    with pytest.raises(StatementError, match="part of the definition"):
        Claim("lemma", sp.Eq(m.define("w", x + 1), x + 1)).at({x: y})
    with pytest.raises(StatementError, match="must not be empty"):
        m.define("", x + 1)


def test_a_root_does_not_cancel_inside_a_probability():
    # Both events need Z ≥ 0. With x for y, sympy would drop that need from the first alone.
    first, second = sp.sqrt(x * Z), sp.sqrt(y * Z)
    plain, padded = first * second > -100, first * (second + 1) - first > -100
    lemma = Claim("lemma", sp.Eq(Probability(plain), Probability(padded)))
    assert follows(lemma.statement, lemma, {})
    assert not follows(sp.Eq(Probability(x * Z > -100), Probability(padded.subs(y, x))), lemma, {y: x})


def test_a_limit_does_not_capture_its_index():
    lemma = Claim("lemma", sp.Eq(Limit(x / m.n, m.n), 0), cited="calculus")
    lemma.at({x: 2 * y})
    with pytest.raises(StatementError, match="holds x fixed"):
        lemma.at({x: m.n})


def test_a_general_design_cannot_stand_for_a_special_one():
    orthogonal, v = m.with_correlations(0, 0).X, m.vector("v")
    lemma = Claim("lemma", sp.Eq(norm2(orthogonal @ v) ** 2, m.n * norm2(v) ** 2), cited="Pythagoras")
    with pytest.raises(StatementError, match="cannot be put"):
        lemma.at({orthogonal: Operand(Design("D", to_term(m.n), to_term(m.p), "normalised"))})


def test_sympy_decides_no_relation_for_the_kernel():
    assert Le(1, 2) in walk(specialised(to_term(x <= 2), {to_term(x): ONE}))


def test_a_logarithm_whose_sign_sympy_mistakes_proves_nothing_false():
    tiny = sp.Rational(1, 10**30)
    positive = sp.log(1 + tiny) - tiny / 10  # sympy 1.14 takes it for negative
    product = Claim("lemma", x * y <= 0, [x <= 0, y >= 0])
    assert not follows(sp.Le(positive * y, 0, evaluate=False), product, {x: positive}, [y >= 0])
    size = Claim("lemma", sp.Abs(sp.log(1 + x) - x / 10) >= y, [y <= 0, x > 0])
    assert not follows(sp.Ge(-positive, y, evaluate=False), size, {x: tiny}, [y <= 0])
    taylor = lp.fact("exp_taylor", sp.Pow(positive**2, sp.S.Half, evaluate=False), 3)
    assert find_proof(Claim("goal", y <= 0).judgement, [taylor]).theorem is None


@pytest.mark.parametrize(
    "side, replacement",
    [
        (sp.sqrt(x), t**2),
        (sp.exp(x**2), sp.sqrt(2)),
        (sp.exp(x), sp.log(t)),
        (sp.exp(x), 1 - sp.log(t)),
        (sp.exp(-(x**2) / 2), sp.sqrt(2 * sp.log(2 * m.p / m.delta))),
        (sp.exp(m.n * x**2), t / sp.sqrt(m.n)),
        (a**x, 2),
        (a**x, 25),
        (a**x, sp.Rational(-3, 2)),
        (x**a, sp.E),
        (sp.log(x), sp.exp(t)),
        (sp.log(x), sp.Rational(1, 2)),
        (sp.log(1 + x**2), sp.sqrt(t)),
        (Probability(Z > x**2), sp.sqrt(t)),
        (Probability(Z > sp.exp(x)), sp.log(t)),
    ],
    ids=str,
)
def test_a_citation_meets_the_goal_as_sympy_writes_it(side, replacement):
    lemma, typed = Claim("lemma", side <= y, cited="a test"), side.subs(x, replacement)
    assert follows(typed <= y, lemma, {x: replacement})
    assert not follows(typed < y, lemma, {x: replacement})


def test_a_lemma_about_another_symbol_of_the_same_name_is_refused():
    other = sp.Symbol("x", positive=True)
    with pytest.raises(StatementError, match="two different symbols are named 'x'"):
        follows(x + 1 / x >= 2, Claim("lemma", other + 1 / other >= 2), {})


def test_a_float_that_underflows_is_not_zero():
    with pytest.raises(StatementError, match="out of the range"):
        lp.prove(x + sp.exp(-1000.0) <= y, [x <= y])


@pytest.mark.parametrize("norm", [lp.norm1, lp.norm_inf])
def test_a_citation_meets_the_goal_inside_a_norm(norm):
    u, v = m.vector("u"), m.vector("v")
    lemma = Claim("lemma", norm(sp.sqrt(a) * u + v / sp.sqrt(4 * a + 5 * a**2)) <= y, cited="a test")
    assert follows(norm(2 * u + v / sp.sqrt(96)) <= y, lemma, {a: 4})
    assert not follows(norm(3 * u + v / sp.sqrt(96)) <= y, lemma, {a: 4})


@pytest.mark.parametrize(
    "of", [lambda root: lp.Expectation(sp.exp(root * Z)), lambda root: lp.ConvexLossModel().G.conjugate(root)]
)
def test_a_citation_meets_the_goal_inside_any_term(of):
    t = sp.Symbol("t", positive=True)
    lemma = Claim("lemma", sp.Or(of(sp.sqrt(a)) <= y, y < 0), cited="a test")
    given = [y >= 0, lp.integrable(sp.exp(t * Z))]
    assert follows(of(t) <= y, lemma, {a: t**2}, given)
    assert not follows(of(2 * t) <= y, lemma, {a: t**2}, given)
