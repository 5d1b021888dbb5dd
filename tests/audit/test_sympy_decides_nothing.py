"""Sympy rewrites what it builds, at times wrongly. None of that may become a certified verdict."""

import json
import subprocess
import sys

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Probability

m = lp.LinearModel()
x = sp.Symbol("x", real=True)
q = 2 / (m.n * m.p)
BLOCKED = ("sympy", "mpmath", "numpy", "scipy", "z3", "numba", "clarabel", "cvxpy")


def check(*arguments, **options):
    return Claim("claim", *arguments, **{"effort": 0.05} | options).check(trials=20)


@pytest.mark.parametrize(
    "statement, given, verdict",
    [
        (m.lam * sp.Min(1, q) <= m.lam * q, [], "proved"),
        (m.lam * sp.Max(1, q) + m.n <= m.lam * q + m.n**2, [], "refuted"),
        (q >= 1, [], "refuted"),
        (m.n <= 10, [q <= 1], "refuted"),
        (sp.Ge(sp.Abs(q - 0.5, evaluate=False), 0, evaluate=False), [], "proved"),
    ],
)
def test_quotients_of_the_models_integers(statement, given, verdict):
    assert check(statement, given, effort=0.5).label == verdict


@pytest.mark.parametrize("n, p", [(m.n, m.p), sp.symbols("j k", positive=True, integer=True)])
def test_a_citation_keeps_its_abs(n, p):
    lemma = Claim("abs", sp.Abs(x) + x >= 0)
    result = check(n * p <= 10**30, using=[lemma.at({x: 2 / (n * p) - 1})])
    assert result.verdict in ("tested", "refuted") and not result.error


def test_a_citation_does_not_split_a_root_inside_a_probability():
    Z = m.standard_normal("Z")
    a, c, d = sp.symbols("a c d", nonnegative=True)
    facts = [lp.fact("gaussian_shift", Z, sp.sqrt(c), d - sp.sqrt(c)), "exp_tangent"]
    lemma = Claim("monotone", Probability(Z > d) <= Probability(Z > sp.sqrt(c)), [d**2 >= c], facts, trials=3)
    goal = Probability(Z > d) <= Probability(Z > sp.sqrt(a) * sp.sqrt(x))
    result = check(goal, [sp.Eq(a, 0), x < 0], using=[lemma.at({c: a * x})])
    assert result.cites[0].verdict == "proved" and result.verdict != "proved"


@pytest.mark.parametrize(
    "statement, given, verdict, folded",
    [
        (m.sigma > 0, [], "proved", "the statement to true"),
        (m.sigma < 0, [], "refuted", "the statement to false"),
        (x >= 1, [m.sigma < 0], "vacuous", "a hypothesis to false"),
        (x >= 1, [m.sigma > 0], "refuted", "a hypothesis to true"),
        (sp.Or(x >= 1, m.sigma > 0, evaluate=False), [], "proved", "the statement to true"),
    ],
)
def test_a_verdict_that_a_fold_could_have_changed_says_so(statement, given, verdict, folded):
    result = check(statement, given)
    assert result.verdict == verdict and not result.certified
    assert result.label.startswith(f"{verdict} (uncertified: sympy folded") and folded in result.label


def test_a_hypothesis_folded_to_true_leaves_a_proof_certified():
    result = check(x**2 + 1 >= 2 * x, [m.sigma > 0])
    assert result.label == "proved" and result.certified


def test_prove_marks_a_fold_too():
    verdict = lp.prove(x**2 >= 0)
    assert verdict.status == "proved" and not verdict.certified and "sympy" in str(verdict)


def test_a_construct_outside_the_language_is_unknown():
    result = check(sp.erf(x) <= 1)
    assert result.verdict == "unknown" and "erf" in result.reason


def verified_alone(certificate, tmp_path):
    (path := tmp_path / "certificate.json").write_text(certificate.to_json())
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({BLOCKED})); from l1proofs.cli import main; main()"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, "verify", path], capture_output=True, encoding="utf-8"
    )
    assert run.returncode == 0, run.stderr
    return run.stdout


@pytest.mark.parametrize("constant, words", [(3, "union_bound"), (sp.Rational(1, 10), "refuted")])
def test_verify_runs_without_sympy_or_a_solver(constant, words, tmp_path):
    prediction = lp.norm2(m.X @ (m.beta_hat - m.beta0)) ** 2 / m.n
    bound = prediction <= constant * m.lam**2 * m.s0 / m.phi**2
    result = check(bound, [m.lam >= 2 * m.lam0, m.phi > 0], probability=1 - m.delta, effort=1)
    certificate = result.certificate or result.counterexample.certificate
    assert json.loads(certificate.to_json())["version"] == 2
    shown = verified_alone(certificate, tmp_path)
    assert words in shown and "any minimiser" in shown and "1 - δ" in shown


@pytest.mark.parametrize(
    "assumption, goal, shown",
    [({"positive": False}, lambda x: x <= 0, "positive"), ({"zero": False}, lambda x: x**2 > 0, "zero")],
)
def test_verify_prints_every_assumption(assumption, goal, shown, tmp_path):
    certificate = lp.prove(goal(sp.Symbol("x", **assumption))).certificate
    assert shown in verified_alone(certificate, tmp_path).partition("\n")[2]


def test_a_counterexample_cannot_pass_for_a_proof():
    checked = lp.verify(check(x >= 1).counterexample.certificate.to_json())
    assert (checked.verdict, checked.refuted_goal) == ("refuted", x >= 1) and not hasattr(checked, "goal")
