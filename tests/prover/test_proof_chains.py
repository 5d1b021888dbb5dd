import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import Claim, norm1, norm2
from l1proofs.language.statements import conjuncts
from l1proofs.prover.explain import combining
from l1proofs.prover.explain.explanation import explain
from l1proofs.prover.proofs import assume, find_contradiction, find_proof
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.terms.term import Le

m = lp.LinearModel()
error = m.beta_hat - m.beta0
prediction = norm2(m.X @ error) ** 2 / m.n
rate = m.lam**2 * m.s0 / m.phi**2
given = [m.lam >= 2 * m.lam0, m.phi > 0]
a, b = sp.symbols("a b", real=True)
CLAIMS = [
    Claim("oracle", prediction <= 3 * rate, given, probability=1 - m.delta),
    Claim("both", prediction + m.lam * norm1(error) <= 4 * rate, [*given, m.noise_event]),
    Claim("event", m.noise_event, probability=1 - m.delta),
    Claim("scaled", norm1(2 * m.beta_hat) <= 2 * norm1(-error) + 2 * norm1(m.beta0)),
    Claim("means", 2 * a * b <= a**2 + b**2),
    Claim("cases", sp.Implies(a <= 0, sp.exp(a) <= 1)),
]


@pytest.fixture(scope="module")
def theorems():
    return {claim.id: find_proof(claim.judgement, None).theorem for claim in CLAIMS}


@pytest.fixture(scope="module")
def proofs(theorems):
    return {id: explain(theorem) for id, theorem in theorems.items()}


def assert_checked(proof, judgement):
    """Each line's theorem is given only what the line names, and conditions under which terms exist."""
    hypotheses = {part for each in judgement.given for part in conjuncts(each)}
    normaliser = Normaliser()
    domain = {c for t in (*judgement.given, *(s.term for s in proof.steps)) for c in normaliser.conditions(t)}
    for step in proof.steps:
        assert set(step.hypotheses) <= hypotheses and all(n < step.number for n in step.premises)
        if step.theorem is None:
            assert step.term in hypotheses
            continue
        checked = step.theorem.judgement
        named = {*step.hypotheses, *(proof.steps[n - 1].term for n in step.premises)}
        assert (checked.goal, checked.probability, step.theorem.assumptions) == (step.term, step.chance, ())
        assert all(normaliser.not_false(each) in domain for each in set(checked.given) - named)
    assert proof.steps[-1].term is judgement.goal
    assert {n for step in proof.steps for n in step.premises} == set(range(1, len(proof.steps)))


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_each_line_is_checked_from_what_it_names_and_is_used(claim, proofs):
    assert_checked(proofs[claim.id], claim.judgement)


def test_the_readmes_bound_derives_the_cone_and_shows_the_square(proofs):
    steps = proofs["oracle"].steps
    cone = next(s for s in steps if s.statement == (norm1(error[~m.S0]) <= 3 * norm1(error[m.S0])))
    compatibility = next(s for s in steps if "compatibility" in s.reason)
    assert len(steps) <= 12 and cone.premises and compatibility.premises == (cone.number,)
    assert steps[0].probability.doit() == 1 - m.delta and any("Squaring" in s.reason for s in steps)
    assert "⟹" not in str(proofs["oracle"])


def test_a_completed_square_is_shown(proofs):
    for id in ("both", "means"):
        assert any(step.reason == "A square" for step in proofs[id].steps)


def test_a_wrong_line_is_never_printed(monkeypatch):
    c, d = sp.symbols("c d", real=True)
    claim = Claim("steps", a <= d + 1, [a <= b, b <= c, c <= d]).judgement
    theorem, added = find_proof(claim, []).theorem, combining._added
    assert "a ≤ d  " in str(explain(theorem))

    def too_strong(*arguments):
        difference, _, parents = added(*arguments)
        return difference - 1, Le, parents

    monkeypatch.setattr(combining, "_added", too_strong)
    proof = explain(theorem)
    assert len(proof.steps) == 1
    assert_checked(proof, claim)


def test_a_case_that_a_hypothesis_rules_out_is_not_shown():
    S = m.subset("S")
    claim = Claim("order", m.restricted_eigenvalue(S) <= m.compatibility(S), [lp.size(S) >= 1]).judgement
    proof = explain(find_proof(claim, None).theorem)
    assert_checked(proof, claim)
    assert "is attained" in str(proof) and "#S < 1" not in str(proof)


def test_with_no_time_the_facts_lead_to_one_last_step(theorems):
    *facts, last = explain(theorems["oracle"], seconds=1e-9).steps
    assert last.theorem is theorems["oracle"] and last.premises == tuple(step.number for step in facts)
    assert any("Hölder" in step.reason for step in facts)


def test_what_has_no_certificate_says_so():
    assert "no certificate" in str(explain(assume(CLAIMS[3].judgement, "z3")))


def test_contradictory_hypotheses_end_in_a_contradiction():
    absurd = find_contradiction(Claim("empty", a > 5, [a > b, b > 1, a < 0]).judgement, [])
    assert explain(absurd).steps[-1].is_contradiction


def test_a_result_names_the_claims_that_it_cites_and_only_a_proof_has_a_chain():
    lemma = Claim("lemma", sp.exp(a) >= 1 + a)
    result = Claim("user", sp.exp(a) + 1 > a, using=[lemma]).check(trials=2)
    assert "proof" not in vars(result) and "From lemma" in str(result.proof)
    assert "From lemma" in result._repr_latex_()
    assert Claim("false", a > 0).check(trials=2).proof is None
