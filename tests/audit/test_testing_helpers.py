import numpy as np
import pytest
import sympy as sp
from hypothesis import find, given, settings
from hypothesis.errors import Unsatisfiable

import l1proofs as lp
from l1proofs.testing import claim_tests, instances, lasso_problems

m = lp.LinearModel()
error = m.beta_hat - m.beta0
on, off = lp.norm1(error[m.S0]), lp.norm1(error[~m.S0])
cone = lp.Claim("cone", off <= 3 * on, given=[m.lam >= 2 * m.lam0, m.noise_event])
x = sp.Symbol("x", real=True)


@given(instances(cone))
def test_instances_meet_the_hypotheses_by_an_independent_computation(value):
    X, eps, lam = value(m.X), value(m.eps), value(m.lam)
    assert np.allclose((X**2).mean(axis=0), 1)
    assert 4 * np.abs(X.T @ eps).max() / len(X) <= lam * (1 + 1e-9)
    assert value.holds(cone.statement) and "X=array" in repr(value)


def test_instances_break_a_wrong_statement():
    seeded = settings(max_examples=300, phases=["generate"])
    value = find(instances(cone), lambda value: not value.holds(off <= on / 2), settings=seeded)
    assert value(off) > value(on) / 2


@given(instances(lp.Claim("tiny", x > 0, given=[x > 0, x < sp.Rational(1, 10**9)])))
def test_cancellation_in_floats_is_no_failure(value):
    assert value.holds((sp.exp(x) - 1 - x) / x**2 >= sp.Rational(1, 2))
    assert not value.holds(sp.log(1 + x) >= 2 * x)


def test_impossible_hypotheses_do_not_pass_in_silence():
    @settings(suppress_health_check=["filter_too_much", "too_slow"], max_examples=1, phases=["generate"])
    @given(instances(lp.Claim("none", x >= 0, given=[sp.false])))
    def test(value):
        raise AssertionError("no instance exists")

    with pytest.raises(Unsatisfiable):
        test()


@given(lasso_problems())
def test_lasso_problems_are_solvable(problem):
    assert lp.lasso(*problem).converged


def test_each_claim_of_a_file_is_a_case(tmp_path, capsys):
    path = tmp_path / "mine.py"
    path.write_text(
        "from sympy.abc import x\nfrom l1proofs import Claim\n"
        "Claim('true', x**2 + 1 >= 2*x)\nClaim('false', x**2 >= x)\nClaim('known', x >= 0, expect='refuted')\n"
    )
    test = claim_tests(path, trials=20)
    (cases,) = test.pytestmark
    assert cases.kwargs["ids"] == ["true", "false", "known"]
    true, false, known = cases.args[1]
    test(true)
    test(known)
    with pytest.raises(pytest.fail.Exception, match="false is refuted"):
        test(false)
    assert "Counterexample" in capsys.readouterr().out
