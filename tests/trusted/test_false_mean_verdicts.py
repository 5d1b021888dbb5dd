"""Citations and edited certificates that would pass a false claim about a mean off as a true one."""

import json

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Expectation, Limit, inner, norm1, norm2, norm_inf
from l1proofs.trusted import certificates
from l1proofs.trusted.printing.sentences import meanings, theorem_sections
from l1proofs.trusted.theories.random_matrices import Envelope, LawWeights, RandomMatrix

m = lp.LinearModel()
W, u = lp.random_matrix("W", m.n, m.p, "any-law"), m.vector("u")
rows, k = m.scaled_rows(m.eps), sp.Symbol("k", integer=True, positive=True)
total = inner(u, W.centred.sums())


def test_a_matrix_inside_a_name_is_not_replaced():
    """The name would keep the old matrix, and so equate a function of it with one of the noise."""
    T = m.define("T", norm_inf(W.sums()))
    definition = Claim("definition", sp.Eq(T, norm_inf(W.sums())))
    with pytest.raises(lp.StatementError, match="part of the definition"):
        false = Claim("false", sp.Eq(T, norm_inf(rows.sums())), using=[definition.at({W: rows})])
        assert false.check(trials=0).verdict != "proved"


@pytest.mark.parametrize("factor", [m.lam, norm1(m.lasso("b", 1, y=m.noise("fresh")))])
def test_the_matrix_is_independent_of_what_may_follow_the_noise(factor):
    lemma = Claim("lemma", sp.Eq(Expectation(total / (1 + factor)), 0))
    with pytest.raises(lp.StatementError, match="cannot be put"):
        lemma.at({W: rows})


def test_a_limit_holds_the_law_of_the_matrix_fixed():
    lemma = Claim("lemma", sp.Eq(Limit(Expectation(abs(total)) / k, k), 0))
    assert lemma.at({W: rows})
    with pytest.raises(lp.StatementError, match="varies with"):
        lemma.at({W: m.scaled_rows(m.noise("growing", scale=k))})


def test_noise_of_another_length_does_not_pass_for_the_models():
    """Beside an n by p design, E‖ε‖₂² = pσ² reads as false unless the length of ε is printed."""
    claim = Claim("n", sp.Eq(Expectation(norm2(m.eps) ** 2), m.n * m.sigma**2), given=[m.coherence() < 1])
    text = json.dumps(json.loads(claim.check(trials=0).certificate.to_json()))
    document = json.loads(text.replace('["symbol", "n"]', '["symbol", "p"]'))
    for symbols in (record["symbols"] for record in document["theorems"]):
        symbols["p"] = ["real", "p", {"integer": True, "positive": True}]
        if "X" in symbols:
            symbols["X"][2] = ["symbol", "n"]
    shown = str(theorem_sections(certificates.verify(document).judgement))
    assert "E[‖ε‖₂²] = σ²p" in shown and "n rows" in shown and "ε has p independent" in shown


def test_a_matrix_and_its_envelope_cannot_have_different_laws():
    """A true bound on W by env(W) could then be refuted."""
    own, other = W.term.weights, lp.random_matrix("V", m.n, m.p, "any-law").term.weights
    borrowing = LawWeights("V.weights", own.values, "any-law")
    for op, name, law in [
        (RandomMatrix, "W", other),
        (Envelope, "env(W)", other),
        (RandomMatrix, "V", borrowing),
    ]:
        with pytest.raises(lp.StatementError, match="not named after its law"):
            op(name, law)


def test_a_random_matrix_is_said_to_be_independent_of_the_noise_but_not_of_a_statistic():
    def about_independence(*operands):
        lines = meanings(W.term, *(operand.term for operand in operands))
        return [line for line in lines if "independent of" in line]

    assert about_independence(m.lam) == []
    assert about_independence(m.lam, m.eps) == ["W, ε are independent of each other"]
