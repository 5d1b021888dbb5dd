"""A quick part of benchmarks/soundness.py, and evidence that it can fail."""

import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
import sympy as sp

from l1proofs.trusted.terms.axioms import Form
from l1proofs.trusted.theories import table, variables
from l1proofs.trusted.theories.vectors import Inner, NormInf

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))

from generated import evaluation, judging
from generated.direct import DirectJudge
from generated.families import FAMILIES, Min, cases, inner, n, norm1, norm_inf, p, u, v
from generated.judging import AGREES, WRONG, Answer, Judge
from generated.trees import Case, leaf, node, tree

x = leaf("x", "real")


def findings(batch, judge=None):
    judge = judge or Judge(use_z3=True)
    answers = judge.answers(batch)
    return [(a.status, *judge.finding(case, a)) for case, a in zip(batch, answers, strict=True)]


@pytest.mark.parametrize("kind, seed", [(Judge, 1), (DirectJudge, 2)])
def test_no_verdict_is_wrong(kind, seed):
    batch = [
        case for family, weight in FAMILIES.items() for case in cases(1 + int(weight / 2), seed, {family: 1})
    ]
    agreed = Counter()
    for case, (status, finding, evidence) in zip(batch, findings(batch, kind(1.0, use_z3=True)), strict=True):
        assert finding not in (WRONG, judging.FAILED), f"{status}: {case}: {evidence}"
        agreed.update([status, case.family] * (finding == AGREES))
    assert agreed["proved"] >= 15 and agreed["refuted"] >= 8
    assert sum(agreed[family] > 0 for family in FAMILIES) >= 12


def test_wrong_answers_are_caught():
    judge, (true, false) = Judge(), (Case("", x**2 + c >= 2 * x) for c in (1, 0))
    proof, refutation = judge.answers([true, false])
    assert judge.finding(true, proof)[0] == judge.finding(false, refutation)[0] == AGREES
    assert judge.finding(false, proof) == (WRONG, "the certificate fails")
    for case, answer in [
        (false, Answer("proved")),
        (Case("", 1 / x**2 >= 0), Answer("proved")),
        (Case("", x >= 0, (x >= 1,)), Answer("vacuous")),
        (true, refutation),
        (false, replace(refutation, values={judge.spell(x): sp.Integer(2)})),
        (
            Case("", leaf("k", "integer") ** 2 >= leaf("k", "integer")),
            Answer("refuted", values={sp.Symbol("k", integer=True): sp.S.Half}),
        ),
    ]:
        assert judge.finding(case, answer)[0] == WRONG, case


@pytest.mark.parametrize("limit, factor, expected", [(1, 2, AGREES), (1, 1, WRONG), (-1, 1, AGREES)])
def test_a_refutation_is_held_to_the_estimators_own_problem(limit, factor, expected):
    """The nearest vector to u in a ball, which is empty if the limit is negative."""
    b, judge = node("variable"), Judge()
    fit = node("minimiser", norm1(b - u) * tree(1), x >= norm1(b))
    case = Case("estimators", x >= factor * norm1(fit))
    values = {n: 1, p: 1, u: [3], x: limit, fit: [2 - factor + limit]}
    answer = Answer("refuted", values={judge.spell(term): value for term, value in values.items()})
    assert judge.finding(case, answer)[0] == expected


def test_z3_sees_what_the_points_miss():
    case = Case("", (7 * x - 5) ** 2 > 0)
    assert Judge().finding(case, Answer("proved"))[0] == AGREES
    assert Judge(use_z3=True).finding(case, Answer("proved")) == (WRONG, "z3 disagrees")


def test_a_wrong_axiom_is_caught(monkeypatch):
    a, b = variables.u, variables.v
    monkeypatch.setattr(
        table.AXIOMS["holder"], "forms", [Form([a, b], Inner(a, b) <= NormInf(a) * NormInf(b))]
    )
    case = Case("facts", norm_inf(u) * norm_inf(v) >= inner(u, v), (), (("holder", u, v),))
    assert findings([case])[0][:2] == ("proved", WRONG)
    assert findings([case], DirectJudge())[0][1] == WRONG


def test_what_sympy_misjudges_is_excused_only_in_the_users_own_integers():
    i, j, judge = leaf("i", "positive integer"), leaf("j", "positive integer"), Judge()
    own, models = (Case("", 2 / (a * b) >= Min(1, 2 / (a * b))) for a, b in [(i, j), (n, p)])
    for case, expected in [(own, judging.MISJUDGED), (models, WRONG)]:
        judge.spell.statements(case)
        judge.spell.spelt[case.goal.args[1]] = sp.S.One  # as sympy 1.14 has it, for integers
        values = {judge.spell(each): sp.Integer(2) for each in case.leaves}
        assert judge.finding(case, Answer("refuted", values=values))[0] == expected


@pytest.mark.parametrize("degree", [2, 3])
def test_the_evaluators_roots_are_exact_or_enclosed(degree):
    assert evaluation.power(Fraction(2, 3) ** degree, Fraction(1, degree)) == Fraction(2, 3)
    root = evaluation.power(Fraction(2, 7), Fraction(1, degree))
    assert root.low**degree < Fraction(2, 7) < root.high**degree and root.high - root.low < 1e-39


def test_the_evaluators_lasso_thresholds_an_orthogonal_design():
    point = {"n": 2, "X": [[1, 1], [1, -1]], "beta0": [3, Fraction(1, 4)], "eps": [-1, -1], "lam": 1}
    assert list(evaluation.lasso_solutions(point)) == [[Fraction(3, 2), 0]]
