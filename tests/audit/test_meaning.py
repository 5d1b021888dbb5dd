"""Each rule of what a claim means, with an attempt to get round it."""

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Probability, fact, norm1, norm2, norm_inf
from l1proofs.audit import examine
from l1proofs.falsify.search.witness import recheck
from l1proofs.language.translation import to_term
from l1proofs.trusted.printing.sentences import meanings

m = lp.LinearModel()
error = m.beta_hat - m.beta0
prediction = norm2(m.X @ error) ** 2 / m.n
cone = norm1(error[~m.S0]) <= 3 * norm1(error[m.S0])
on_event = [m.lam >= 2 * m.lam0, m.noise_event]
x, y, z = sp.symbols("x y z", real=True)
Z = m.standard_normal("Z")


def check(*arguments, **options):
    return Claim("claim", *arguments, **{"effort": 0.05} | options).check(trials=40)


@pytest.mark.parametrize(
    "statement", [m.n >= 1, m.p >= 1, m.delta < 1, m.s0 <= m.p, sp.Gt(m.lam0, 0, evaluate=False)]
)
def test_the_models_assumptions_are_facts(statement):
    assert check(statement).label == "proved"


@pytest.mark.parametrize("statement", [m.n >= 2, m.p >= 2, m.s0 >= 1, m.phi > 0, m.delta < 0.9, m.n >= m.p])
def test_and_nothing_more_is(statement):
    assert check(statement, using=[]).verdict == "refuted"


def test_phi_is_one_for_the_empty_support():
    assert check(sp.Eq(m.phi, 1), given=[sp.Eq(m.s0, 0)]).verdict == "proved"


def test_a_claim_is_about_every_solution():
    data = {m.X: [[1, 1], [-1, -1]], m.beta0: [2, 0], m.eps: [0, 0], m.lam: 1}
    judgement = Claim("first", sp.Eq(norm1(m.beta_hat[~m.S0]), 0)).judgement
    assert recheck(judgement, data | {m.beta_hat: [sp.Rational(1, 2), 1]})
    assert not recheck(judgement, data | {m.beta_hat: [sp.Rational(3, 2), 0]})


def test_results_print_the_models_assumptions():
    lines = "\n".join(meanings(*map(to_term, (prediction, m.lam0, m.phi))))
    for words in (
        "positive integer",
        "0 < δ < 1",
        "λ > 0",
        "any minimiser",
        "Gaussian",
        "√n",
        "1 if S₀ is empty",
    ):
        assert words in lines


def test_a_probability_is_not_conditional():
    # Given the rare hypothesis the statement always fails, but the two together are rare.
    rare = Claim("rare", m.noise_event, probability=1 - m.delta)
    result = check(m.noise_event, given=[~m.noise_event], probability=1 - m.delta, using=[rare])
    assert result.verdict == "proved"


def test_a_likely_event_is_no_pointwise_hypothesis():
    likely = Claim("likely", m.noise_event, probability=1 - m.delta)
    result = check(cone, given=[m.lam >= 2 * m.lam0], using=[likely, "minimality", "holder", "triangle"])
    assert result.verdict == "refuted" and not result.error


def test_chances_add_up():
    t = sp.Symbol("t", positive=True)
    tail = sp.exp(-(t**2) / 2)
    first, second = (
        Claim(name, m.standard_normal(name) <= t, probability=1 - tail, assumed=True, effort=0)
        for name in "UV"
    )
    both = sp.And(first.statement, second.statement)
    assert check(both, probability=1 - 2 * tail, using=[first, second]).verdict == "proved"
    assert check(both, probability=1 - tail, using=[first, second]).verdict != "proved"


def test_a_probability_axiom_refuses_a_random_parameter():
    result = check(Probability(Z > m.lam) <= 0, using=[])
    assert result.verdict != "proved"
    with pytest.raises(lp.StatementError, match="random"):
        check(Probability(Z > m.lam) <= 1, using=[fact("markov", Z, m.lam, 1)])


def test_a_cited_tail_bound_refuses_a_random_level():
    t = sp.Symbol("t", positive=True)
    tail = Claim("tail", Z <= t, probability=1 - sp.exp(-(t**2) / 2))
    with pytest.raises(lp.StatementError, match="random"):
        tail.at({t: m.lam})
    with pytest.raises(lp.StatementError, match="random"):
        Claim("claim", cone, probability=1 - sp.exp(-m.lam))


def test_an_empty_using_means_no_facts():
    assert check(cone, given=on_event).verdict == "proved"
    assert check(cone, given=on_event, using=[]).verdict == "tested"


@pytest.mark.parametrize("missing", ["minimality", "holder", "triangle", "compatibility"])
def test_removing_a_needed_fact_loses_the_proof(missing):
    facts = ["minimality", "holder", "triangle", "compatibility"]
    statement, given = prediction <= 3 * m.lam**2 * m.s0 / m.phi**2, [*on_event, m.phi > 0]
    assert check(statement, given, using=facts).verdict == "proved"
    result = check(statement, given, using=[name for name in facts if name != missing])
    assert result.verdict == "tested" and result.not_excluded and missing not in result.tried


def test_a_cited_claim_brings_its_hypotheses():
    lemma = Claim("cone", cone, given=on_event)
    assert check(cone, given=[m.noise_event], using=[lemma]).verdict == "refuted"


def test_an_unproved_claim_contributes_nothing():
    lemma = Claim("cone", cone, given=on_event, using=[], effort=0)
    result = check(cone, given=on_event, using=[lemma])
    assert result.verdict == "tested" and "cone, which is tested" in result.warnings[0]


def test_an_assumption_marks_all_that_rests_on_it():
    assumed = Claim("cone", cone, given=on_event, assumed=True, effort=0)
    direct = Claim(
        "direct", norm1(error) <= 4 * norm1(error[m.S0]), given=on_event, using=[assumed], effort=0
    )
    result = check(norm1(error) <= 5 * norm1(error[m.S0]), given=on_event, using=[direct])
    assert (result.verdict, result.certified, result.label) == ("proved", False, "proved (assuming cone)")
    assert [r.label for r in result.chain()][0] == "tested (assumed)"


@pytest.mark.parametrize("trust", [{"assumed": True}, {"cited": "A. Author, 2000"}])
def test_a_false_assumption_is_refuted_and_unusable(trust):
    false = Claim("false", x >= 1, **trust)
    result = check(x >= 0, using=[false])
    assert [r.verdict for r in result.chain()] == ["refuted", "refuted"]


def test_compatibility_applies_only_inside_its_cone():
    v = m.vector("v")
    bound = m.phi**2 * norm1(v[m.S0]) ** 2 <= m.s0 * norm2(m.X @ v) ** 2 / m.n
    assert check(bound, given=[norm1(v[~m.S0]) <= 3 * norm1(v[m.S0])]).verdict == "proved"
    assert check(bound, effort=1).verdict == "refuted"


def test_a_cycle_is_an_error():
    claims = [Claim("a", x >= 1, using=["b"]), Claim("b", x >= 1, using=["a"])]
    with pytest.raises(ValueError, match="cycle: . → . → ."):
        lp.check(claims)


@pytest.mark.parametrize(
    "statement, term",
    [(x**2 / y**2 + 1 > z - z**2, "y"), (sp.sqrt(x) + 1 > z - z**2, "x"), (sp.log(x) <= x, "log(x)")],
)
def test_an_undefined_point_is_neither_proof_nor_counterexample(statement, term):
    result = check(statement)
    assert result.verdict == "unknown" and term in result.reason


def test_dividing_by_phi_needs_its_hypothesis():
    result = check(prediction <= 3 * m.lam**2 * m.s0 / m.phi**2, given=on_event)
    assert result.verdict == "unknown" and "φ" in result.reason


def test_contradictory_hypotheses_are_vacuous():
    assert check(cone, given=[m.lam >= 2 * m.lam0, m.lam < m.lam0]).verdict == "vacuous"
    assert check(x >= 1, given=[x**2 < y, y < 0]).verdict == "vacuous"


def test_a_factor_of_unknown_sign_does_not_cancel():
    assert check(y >= z, given=[x * y >= x * z]).verdict == "refuted"


def test_a_folded_statement_says_so():
    assert "folded the statement to true" in check(m.sigma > 0).warnings[0]
    assert "folded the statement to false" in check(m.sigma < 0).warnings[0]


def test_a_float_is_its_shortest_decimal():
    assert check(x <= 0.3, given=[x <= sp.Rational(3, 10)]).verdict == "proved"
    with pytest.raises(lp.StatementError, match="Rational"):
        Claim("claim", x <= 1 / 3)
    with pytest.raises(lp.StatementError, match="Rational"):
        Claim("claim", norm_inf(error / 3.0) <= 1)


def test_a_python_bool_is_an_error():
    with pytest.raises(lp.StatementError, match="Eq"):
        Claim("claim", cone, given=[m.lam == 2 * m.lam0])


def test_two_symbols_of_one_name_are_an_error():
    with pytest.raises(lp.StatementError, match="two different symbols"):
        Claim("claim", sp.Symbol("sigma") >= 0, given=[m.noise_event])
    with pytest.raises(lp.StatementError, match="two different symbols"):
        Claim("claim", norm1(m.beta_hat) <= norm1(lp.LinearModel(loss_scale=2).beta_hat))


def test_a_lemma_about_another_symbol_of_the_same_name_proves_nothing():
    positive = sp.Symbol("x", positive=True)
    lemma = Claim("lemma", positive + 1 / positive >= 2)
    result = check(x + 1 / x >= 2, given=[sp.Ne(x, 0)], using=[lemma])
    assert result.verdict == "unknown" and "two different symbols" in result.reason


def test_a_statement_reaches_a_worker_as_it_was_typed():
    statement = sp.Ge(sp.Mul(x, 1 / x, evaluate=False), 1, evaluate=False)
    results = lp.check([Claim(id, statement, trials=5, effort=0) for id in "ab"], jobs=2)
    assert [result.verdict for result in results] == ["unknown", "unknown"]


def test_proved_and_refuted_at_once_is_an_internal_error(monkeypatch):
    false = Claim("false", x >= 1).judgement
    trials = examine.run_trials(false)
    monkeypatch.setattr(examine, "run_trials", lambda *_, **__: trials)
    result = check(x**2 + 1 >= 2 * x, expect="unknown")
    assert (
        result.verdict == "unknown" and "both proved and refuted" in result.error and not result.as_expected
    )


def test_a_witness_is_rechecked_and_not_believed():
    result = check(x**2 + 1 >= 2 * x, witness={x: 1}, expect="refuted")
    assert result.verdict == "proved" and "does not refute" in result.warnings[0] and not result.as_expected


def test_printed_proofs():
    def printed(*steps):
        return check(x + y >= 2, given=[x >= 1, y >= 1], printed_proof=steps)

    first = lp.PrintedStep("first", x + y >= 1 + y)
    assert printed(first).printed_proof == "valid"
    result = printed(first, lp.PrintedStep("second", x + y >= 3, using=[first]))
    assert (result.verdict, result.printed_proof, result.gap.label) == ("proved", "gap", "second")
    assert result.gap.values[x] + result.gap.values[y] < 3
    assert "refuted" in printed(lp.PrintedStep("only", x >= 0, using=[Claim("false", x >= 5)])).gap.reason


def test_printed_steps_must_reach_the_claim():
    result = check(cone, given=on_event, printed_proof=[lp.PrintedStep("aside", m.lam >= m.lam0)])
    assert (result.verdict, result.gap.label) == ("proved", "the conclusion")


def test_a_printed_step_is_no_lemma():
    step = lp.PrintedStep("wish", x >= 1)
    with pytest.raises(ValueError, match="only later printed steps"):
        check(x >= 1, using=[step], printed_proof=[step])
