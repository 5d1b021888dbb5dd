"""Certificates and claims that once passed for proofs of something false."""

import pytest
import sympy as sp
from handwritten import S, T, X, Z, clash, complaint, n, proof, record, u, v, verified, x

import l1proofs as lp
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.printing.sentences import meanings, theorem_sections
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.axioms import DEFINED
from l1proofs.trusted.terms.symbols import symbol
from l1proofs.trusted.terms.term import HALF, Eq, Exp, Log, Not
from l1proofs.trusted.theories import convex
from l1proofs.trusted.theories.chance import Integrable, Probability
from l1proofs.trusted.theories.design import Compatibility, Extremal, ExtremalSet, UniformRestrictedEigenvalue
from l1proofs.trusted.theories.margins import MarginSymbol, MarginValue
from l1proofs.trusted.theories.row_risks import Breach
from l1proofs.trusted.theories.table import AXIOMS
from l1proofs.trusted.theories.vectors import Norm1, Size


def model_lines(goal):
    """Of a goal whose sides have one normal form."""
    return dict(theorem_sections(verified(record(goal, [], proof(atoms=[]))).judgement))["Model"]


def test_a_symbol_cannot_be_an_integer_to_the_kernel_and_no_integer_to_sympy():
    q = symbol("q", "integer", "positive")
    written = record(q >= 1, [], proof(clash("a + -1 >= 0", "-1 a + 1 > 0"), atoms=[q]))
    assert complaint(written) is None
    written["symbols"]["q"][2]["not integer"] = True
    assert "no real number meets" in complaint(written)


def test_a_probability_does_not_silently_lose_the_negative_bases_of_an_even_power():
    z, k = lp.LinearModel().standard_normal("Z"), sp.Symbol("k", positive=True, even=True)
    for power in (z**k, abs(z) ** k):  # sympy drops this Abs
        with pytest.raises(StatementError, match="leave out the outcomes with Z < 0"):
            lp.Probability(power > 1)
    for event in (sp.Pow(abs(z), k, evaluate=False) > 1, z**2 > 1, 2**z > 1):
        lp.Probability(event)


@pytest.mark.parametrize("average", [lambda number: Probability(number > 1), Integrable])
def test_a_theorem_states_the_domain_of_a_power_inside_an_average(average):
    k = symbol("k", "even", "integer", "positive")
    assert "Z^k is defined only where Z > 0" in model_lines(Eq(average(Z**k), average(Exp(k * Log(Z)))))


def test_a_theorem_states_that_being_defined_is_never_false():
    goal = Eq(Probability(Not(DEFINED["scalar"](Log(Z)))), Probability(Log(Z) < Log(Z)))
    assert any("is never false" in line for line in model_lines(goal))


def test_an_extremal_vector_is_said_to_be_scaled_as_the_axiom_scales_it():
    """The whole denominator of φ's ratio has a factor n too."""
    assert "the norm in its ratio's denominator is 1" in meanings(Extremal(Compatibility(X, S, 3)))[-1]


def test_a_margin_cannot_pass_for_the_logarithm():
    assert as_text(MarginValue(MarginSymbol("log"), HALF) >= 0) == "“log”(1/2) ≥ 0"


def margin_about(centre):
    sample = convex.Sample(X, convex.Loss("ell", 1), convex.RowCounts("w", n), convex.LabelLaw("pi", n))
    return convex.MarginHolds(convex.BayesRule("f^0", sample), MarginSymbol("G"), centre, 0)


@pytest.mark.parametrize(
    "measure, a, b",
    [
        (lambda a: Norm1(Extremal(a)), Compatibility(X, S, 0), Compatibility(X, T, 0)),
        (lambda a: Size(ExtremalSet(a)), *(UniformRestrictedEigenvalue(X, s, 0) for s in (1, 2))),
        (lambda a: Norm1(Breach(a)), margin_about(u), margin_about(v)),
    ],
)
def test_two_numbers_that_are_equal_need_not_have_one_witness(measure, a, b):
    assert AXIOMS["congruence"].statement([a + measure(a), a, b]).conclusion.rhs is b + measure(a)


def test_a_witness_does_follow_the_values_of_its_constant_s_parts():
    before, after = (Norm1(Extremal(Compatibility(X, S, width))) for width in (x, HALF))
    assert AXIOMS["congruence"].statement([before, x, HALF]).conclusion.rhs is after


def test_two_sets_may_have_one_compatibility_constant():
    """As all do in an orthogonal design."""
    m = lp.LinearModel()
    a, b = m.compatibility(m.S0, 0), m.compatibility(~m.S0, 0)
    shared = lp.fact("congruence", lp.norm1(m.extremal(a)[m.S0]), a, b)
    using, given = [lp.fact("attained", a), lp.fact("attained", b), shared], [m.s0 >= 1, m.s0 <= m.p - 1]
    assert lp.Claim("apart", sp.Ne(a, b), given=given, using=using).check(trials=0).verdict != "proved"
