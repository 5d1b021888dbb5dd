"""The search needs only the claim, shrinks what it finds, and prints a script that reproduces it."""

import subprocess
import sys
import textwrap

import numpy as np
import pytest
import sympy as sp
from sympy import Rational

import l1proofs as lp
from l1proofs import Claim, norm1, norm2
from l1proofs.cli import main
from l1proofs.falsify.draw.draw import InstanceMaker
from l1proofs.falsify.draw.table import RULES
from l1proofs.falsify.search.counterexamples import find_counterexample
from l1proofs.falsify.search.rationals import is_suspect
from l1proofs.falsify.search.shrinking import shrunk
from l1proofs.falsify.search.witness import recheck

m, convex = lp.LinearModel(), lp.ConvexLossModel()
error = m.beta_hat - m.beta0
on_event = [m.lam >= 2 * m.lam0, m.noise_event]
x, Z = sp.Symbol("x", positive=True), m.standard_normal("Z")
u, v = sp.symbols("u v", real=True)


def cone(constant):
    return Claim("cone", norm1(error[~m.S0]) <= constant * norm1(error[m.S0]), on_event)


def test_a_counterexample_is_small_and_simple():
    found = find_counterexample(cone(Rational(1, 2)).judgement)
    assert found.values[m.n] <= 4 and found.values[m.p] <= 4
    assert all(entry.is_Rational and entry.q <= 1000 for entry in np.ravel(found.values[m.X]))
    assert found.sides[0] > found.sides[1] and recheck(found.judgement, found.values, found.seed)


def test_shrinking_keeps_the_violation_and_lowers_the_size(monkeypatch):
    claim = Claim("norms", norm1(m.beta0) <= norm2(m.beta0))
    draws = (InstanceMaker(claim.judgement, RULES).draw(seed) for seed in range(100))
    large = next(
        draw for draw in draws if draw.value(m.p.term) > 4 and is_suspect(claim.judgement.goal, draw.value)
    )
    small = shrunk(large, lambda draw: is_suspect(claim.judgement.goal, draw.value))
    assert small.value(m.p.term) == 2 and is_suspect(claim.judgement.goal, small.value)
    monkeypatch.setattr("l1proofs.falsify.search.shrinking.SECONDS", -1)
    assert shrunk(large, lambda draw: True) is large


def test_a_tight_claim_has_no_counterexample():
    assert find_counterexample(cone(3).judgement, effort=0.1) is None


def test_two_solutions_of_one_problem_may_differ():
    found = find_counterexample(Claim("unique", sp.Eq(norm1(m.lasso("b", m.lam) - m.beta_hat), 0)).judgement)
    assert found.values[m.beta_hat] != found.values[m.lasso("b", m.lam)]


@pytest.mark.parametrize(
    "statement, given",
    [
        (sp.exp(u) >= 1 + u + u**2 / 2, []),
        (sp.log(x) <= 30, []),
        (sp.log(1 + x) >= x - x**2 / 3, []),
        (sp.exp(u + v) <= sp.exp(u) + sp.exp(v), [u >= 0, v >= 0]),
        (sp.sqrt(x) * sp.Max(v, abs(u)) <= sp.Min(x, u**2) + 1, [u + v >= 1]),
        (u * v <= Rational(6, 25), [sp.Eq(u + v, 1)]),
        (m.n * m.p <= 10**30, []),
    ],
    ids=str,
)
def test_scalars_are_refuted_in_simple_numbers(statement, given):
    found = find_counterexample(Claim("false", statement, given).judgement)
    assert all(number.q <= 10 for number in found.values.values())


def test_a_narrow_gap_between_scalars_is_found():
    dip = sp.exp(u) - 7 * u + Rational(6621, 1000) >= 0  # false only within 0.011 of log 7
    assert abs(find_counterexample(Claim("dip", dip).judgement).values[u] - sp.log(7)) < 0.011


def test_no_time_means_no_search():
    assert find_counterexample(cone(Rational(1, 2)).judgement, seconds=-1) is None


@pytest.mark.parametrize("effort", [-1, float("inf")])
def test_the_effort_must_be_finite(effort):
    with pytest.raises(ValueError, match="effort"):
        find_counterexample(cone(3).judgement, effort=effort)


@pytest.mark.parametrize(
    "statement, options",
    [
        (sp.log(x) <= sp.sqrt(x) / 2 - sp.Abs(x - 3) / 100, {}),
        (norm2(m.X @ error) ** 2 / m.n <= m.lam**2 * m.s0 / (10 * m.phi**2), {"given": on_event}),
        (Z <= m.lam / 2, {"given": [sp.Eq(m.lam, abs(Z))], "probability": 0.9}),
        (convex.excess(convex.X @ convex.beta_hat) <= convex.excess(convex.X @ convex.beta), {}),
        (lp.Expectation(norm2(m.eps) ** 2) <= m.sigma**2, {}),
    ],
    ids=["scalars", "lasso", "probability", "convex loss", "expectation"],
)
def test_the_script_reproduces_the_counterexample(statement, options, capsys):
    found = Claim("false", statement, using=[], **options).check().counterexample
    names = {}
    exec(found.python(), names)
    assert names["claim"] == found.judgement
    assert capsys.readouterr().out.splitlines() == found.lines()


def test_the_script_that_show_prints_runs(tmp_path, monkeypatch, capsys):
    claims = tmp_path / "claims.py"
    claims.write_text(
        "from l1proofs import *\nm = LinearModel()\nClaim('shrinks', norm1(m.beta_hat) <= norm1(m.beta0))\n"
    )
    monkeypatch.setattr(sys, "argv", ["l1proofs", "show", "shrinks", str(claims)])
    with pytest.raises(SystemExit):
        main()
    shown, script = capsys.readouterr().out.split("To reproduce it\n")
    script = textwrap.dedent(script.split("\nAttention")[0])
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "the left side is" in output and all(line in shown for line in output.splitlines())
