"""Certificates and claims that once passed for proofs of something false."""

import pytest
import sympy as sp
from handwritten import S, X, Z, clash, complaint, proof, record, verified

import l1proofs as lp
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.printing.sentences import meanings, theorem_sections
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.axioms import DEFINED
from l1proofs.trusted.terms.symbols import symbol
from l1proofs.trusted.terms.term import HALF, Eq, Exp, Log, Not
from l1proofs.trusted.theories.chance import Integrable, Probability
from l1proofs.trusted.theories.design import Compatibility, Extremal
from l1proofs.trusted.theories.margins import MarginSymbol, MarginValue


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
