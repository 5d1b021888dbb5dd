"""The recheck accepts a counterexample, and rejects each instance or certificate that is wrong in one respect."""

import copy
import json
import pickle
import subprocess
import sys
from fractions import Fraction

import pytest

from l1proofs.falsify.evaluate.proposals import confirm, exact_instance, propose
from l1proofs.trusted.certificates import verify
from l1proofs.trusted.errors import InvalidCertificate, StatementError, Undecided
from l1proofs.trusted.kernel.encoding import Encoder
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import write_statement
from l1proofs.trusted.recheck.averages import DRAWS
from l1proofs.trusted.recheck.exact import ExactInstance
from l1proofs.trusted.recheck.refutations import Refutation, check_record, refute
from l1proofs.trusted.terms.symbols import length_symbol, symbol
from l1proofs.trusted.terms.term import Abs, Add, Eq, Exp, Log, Mul, Ne, Not, Or, literal, sqrt
from l1proofs.trusted.theories.chance import (
    Expectation,
    Integrable,
    Noise,
    Probability,
    StandardNormal,
    Statistic,
)
from l1proofs.trusted.theories.design import Compatibility, Extremal, LeastEigenvalue
from l1proofs.trusted.theories.lasso import LassoSolution
from l1proofs.trusted.theories.matrices import Design
from l1proofs.trusted.theories.scalars import Level, Named
from l1proofs.trusted.theories.sparsity import NonZeroCount, Support
from l1proofs.trusted.theories.vectors import (
    Inner,
    Norm1,
    Norm2,
    NormInf,
    Ones,
    SetSymbol,
    Size,
    VectorSymbol,
)

n, p, x, k = length_symbol("n"), length_symbol("p"), symbol("x", "real"), symbol("k", "integer")
sigma, delta, lam, Z = symbol("sigma", "positive"), Level("delta"), Statistic("lambda"), StandardNormal("Z")
X, beta0, eps = (
    Design("X", n, p, "normalised"),
    VectorSymbol("beta^0", p),
    Noise("epsilon", n, sigma, "gaussian"),
)
coins = Noise("epsilon", n, sigma, "rademacher")
beta_hat, S0 = LassoSolution("beta_hat", X, X @ beta0 + eps, lam, 1), Support("S_0", beta0)
phi, lam0 = Named("phi", Compatibility(X, S0, 3)), 2 * sigma * sqrt(2 * Log(2 * p / delta) / n)
TINY, HALF, TENTH = Fraction(1, 10**40), Fraction(1, 2), Fraction(1, 10)
# One column and no noise: the lasso is beta0 - lam/2, so the prediction error is exactly lam²/4.
INSTANCE = {n: 2, p: 1, X: [[1], [-1]], beta0: [3], eps: [0, 0], lam: 2, sigma: TENTH, delta: HALF}
COPIES = INSTANCE | {p: 2, X: [[1, 1], [-1, -1]], beta0: [3, 0]}


def bound(constant):
    prediction = Norm2(X @ (beta_hat - beta0)) ** 2 / n
    given = lam >= 2 * lam0, 2 * NormInf(X.T @ eps) / n <= lam0
    return Judgement(prediction <= constant * lam**2 * Size(S0) / phi**2, given)


def often(goal):
    return Judgement(goal, (), literal(HALF))


def test_the_recheck_has_no_tolerance():
    assert confirm(bound(Fraction(1, 4) - TINY), INSTANCE).data[beta_hat] == [2]
    assert confirm(bound(Fraction(1, 4)), INSTANCE) is None


@pytest.mark.parametrize(
    "change",
    [
        {X: [[1], [-1 - TINY]]},
        {X: [[1, 1], [1, -1]]},
        {eps: [0, 0, 0]},
        {eps: [-1, 1]},
        {sigma: 1},
        {sigma: -TENTH},
        {delta: 1},
        {lam: 0},
        {beta_hat: [2 - TINY]},
        {beta_hat: [0]},
        {beta_hat: [-1]},
        {beta_hat: [2, 0]},
    ],
    ids=str,
)
def test_a_wrong_instance_is_rejected(change):
    assert confirm(bound(TENTH), INSTANCE)
    assert confirm(bound(TENTH), INSTANCE | change) is None


def test_an_undefined_point_is_rejected():
    assert confirm(Judgement(phi > 0), COPIES)
    assert confirm(bound(TENTH), COPIES) is None
    assert confirm(Judgement(x >= 0, (sqrt(x) >= x,)), {x: -1}) is None


def test_an_enclosure_cannot_be_supplied():
    assert confirm(bound(1), INSTANCE | {phi: 100, phi.body: 100}) is None
    assert confirm(Judgement(LeastEigenvalue(X) <= 1), INSTANCE | {LeastEigenvalue(X): 100}) is None


def test_a_term_with_no_value_settles_nothing():
    with pytest.raises(Undecided):
        confirm(Judgement(Norm1(Extremal(phi.body)) < 0), INSTANCE)


def test_a_symbols_assumptions_are_checked():
    assert confirm(Judgement(k**2 >= 2 * k), {k: 1})
    assert confirm(Judgement(k**2 >= 2 * k), {k: HALF}) is None
    assert confirm(Judgement(Norm1(Ones(n)) > x), {n: x, x: 3}).data == {n: 3, x: 3}
    assert confirm(Judgement(Norm1(Ones(n)) > 9 + x), {n: x / 2, x: 3}) is None


def test_noise_must_be_a_value_of_its_law():
    assert confirm(Judgement(Norm1(coins) < sigma), {n: 1, sigma: 2, coins: [-2]})
    assert confirm(Judgement(Norm1(coins) < sigma), {n: 1, sigma: 2, coins: [3]}) is None


def test_an_outcome_must_fit_the_law_that_an_average_uses():
    any_law = Noise("epsilon", n, sigma, "subgaussian")
    is_large, data = NormInf(any_law) > sigma, {n: 1, sigma: 1, any_law: [5]}
    true = Judgement(Not(is_large), (Eq(Probability(is_large), 0),))
    seeds = [seed for seed in range(8) if ExactInstance(data, seed)(Probability(is_large)) == 0]
    assert seeds and not any(confirm(true, data, seed) for seed in seeds)
    assert confirm(Judgement(Not(is_large)), data, seeds[0])


@pytest.mark.parametrize(
    "number, sign",
    [
        (Log(1 + TINY) - TINY / 10, 1),
        (Exp(TINY) - 1 - TINY, 1),
        (sqrt(2 - TINY) - sqrt(2), -1),
        ((1 + sqrt(2)) ** 2 - 3 - 2 * sqrt(2), 0),
        (1 / (1 + sqrt(2)) + 1 - sqrt(2), 0),
    ],
)
def test_signs_are_exact(number, sign):
    value = ExactInstance({})
    assert value.sign(value(number)) == sign


def test_a_zero_that_does_not_cancel_stays_open():
    with pytest.raises(Undecided):
        confirm(Judgement(Log(3 * x) > Log(3) + Log(x)), {x: 2})


def test_a_probability_is_refuted_by_fresh_draws_only():
    assert confirm(Judgement(Z <= x, (), literal(9 * TENTH)), {x: 0}, draws=200).frequency.allowed == TENTH
    assert confirm(often(Z <= x), {x: 0, Z: 1}, draws=200) is None
    with pytest.raises(ValueError, match="one outcome"):
        confirm(often(Z <= x), {x: 0, Z: 1})


def test_only_a_statistic_that_is_not_averaged_may_follow_the_noise():
    assert confirm(often(Ne(lam, Abs(Z))), {lam: Abs(Z)}, draws=50)
    with pytest.raises(StatementError, match="no value for Z"):
        confirm(often(Ne(x, Abs(Z))), {x: Abs(Z)}, draws=50)
    # If λ has no variance, it is almost surely not |Z|.
    true = Or(Ne(lam, Abs(Z)), Expectation(lam**2) > Expectation(lam) ** 2)
    with pytest.raises(StatementError, match="no value for Z"):
        confirm(often(true), {lam: Abs(Z)}, draws=50)


def test_a_wrong_proposal_does_not_make_a_term_undefined():
    fit = LassoSolution("beta_hat", X, X @ beta0 + coins, lam, 1)
    true = Judgement(Integrable(Norm1(fit)) > 0)
    data = INSTANCE | {coins: [TENTH, TENTH]}
    assert confirm(true, data) is None
    assert refute(true, data, proposer=lambda term, value: [99]) is None


def test_each_name_has_its_own_solution():
    other = LassoSolution("other", *beta_hat.args[1:])
    same = Judgement(Eq(Norm1(beta_hat - other), 0))
    found = confirm(same, COPIES | {beta_hat: [2, 0], other: [0, 2]})
    assert (found.data[beta_hat], found.data[other]) == ([2, 0], [0, 2])


def test_one_name_has_one_solution_however_the_outcome_is_written():
    fit = LassoSolution("beta_hat", X, X @ beta0 + coins, lam, 1)
    one = 1 / (1 + sqrt(2)) + 2 - sqrt(2)
    value = exact_instance(COPIES | {sigma: 1, coins: [one, 1], fit: [2, 0]})
    assert value(NonZeroCount(fit)) == 1
    assert value.changed({coins: [1, 1]})(NonZeroCount(fit)) == 1
    assert value.changed({coins: [1, -1]})(Norm1(fit)) == 3


def test_solutions_cannot_be_picked_to_suit_the_draws():
    length = symbol("length", "integer", "positive")
    one, v = Ones(length), VectorSymbol("v", p)
    row = Design("X", length, p, "normalised")
    fit = LassoSolution("beta_hat", row, 9 * one + Z * one, 2, 1)
    first = Inner(fit, v) > 0
    true = Judgement(Probability(first) + Probability(Not(first)) <= 1)
    seen = []

    def biased(term, value):
        seen.append(term)
        return {"start": [0, 0], "signs": [1, 0] if len(seen) <= DRAWS else [0, 1]}

    with pytest.raises(Undecided, match="may not be unique"):
        refute(true, {Z: 0, length: 1, p: 2, row: [[1, 1]], v: [1, 0]}, proposer=biased)
    assert confirm(Judgement(Probability(first) <= HALF), {Z: 0, length: 1, p: 1, row: [[1]], v: [1]})


def test_a_change_reaches_the_leaves_that_formulas_define():
    value = ExactInstance({x: 1, k: 2 * x, n: 1, beta0: [k], p: n})
    assert value(Norm1(beta0)) == 2
    assert value.changed({x: 2})(Norm1(beta0)) == 4
    assert value(Norm1(beta0)) == 2


def test_lines_and_data():
    S = SetSymbol("S", p)
    found = confirm(Judgement(Named("c", x + Size(S)) <= 1), {x: sqrt(k), k: 6, p: 3, S: [False, True, True]})
    assert found.data == {x: sqrt(6), p: 3, S: [1, 2]}
    assert found.lines()[0].endswith("≈ 2.44949")
    assert found.lines()[1:] == [
        "p = 3",
        "S = {2, 3}",
        "so c ≈ 4.44949",
        "the left side is 4.44949 and the right side is 1",
    ]
    assert pickle.loads(pickle.dumps(found)).document() == found.document()
    with pytest.raises(TypeError, match="only the recheck"):
        Refutation(found.judgement, {}, 0, None, None, (), (), "", object())


@pytest.fixture(scope="module")
def documents():
    fit = LassoSolution("beta_hat", X, X @ beta0 + coins, lam, 1)
    found = {
        "point": confirm(bound(TENTH), INSTANCE | {lam: 2 * lam0}),
        "mean": confirm(Judgement(Expectation(Norm1(fit)) < 2), INSTANCE | {coins: [TENTH, TENTH]}),
        "draws": confirm(often(Norm1(beta_hat) < 1), INSTANCE, draws=60),
    }
    return {name: refutation.document() for name, refutation in found.items()}


def test_a_certificate_needs_no_solver(documents):
    script = """
import json, sys
sys.modules.update(dict.fromkeys(["numpy", "sympy", "scipy", "l1proofs.solvers", "l1proofs.falsify"]))
from l1proofs.trusted.certificates import verify
print(json.dumps([verify(document).document() for document in json.load(sys.stdin)]))
"""
    given = list(documents.values())
    run = subprocess.run(
        [sys.executable, "-c", script], input=json.dumps(given), capture_output=True, text=True
    )
    assert json.loads(run.stdout or "null") == given, run.stderr


def with_value(name, written):
    return lambda record: record["values"].update({name: written})


def with_proposals(written):
    return lambda record: record.update(proposals=dict.fromkeys(record["proposals"], written))


STRANGER = {"formula": ["real", "stranger", {}]}
NOISY = {"formula": ["Norm1", ["symbol", "epsilon"]]}


@pytest.mark.parametrize(
    "name, tamper, complaint",
    [
        ("point", lambda record: record["goal"].__setitem__(0, ">="), "do not refute"),
        ("point", lambda record: record["given"].append(["false"]), "do not refute"),
        ("point", lambda record: record["values"].pop("sigma"), "not those of the leaves"),
        ("point", lambda record: record.update(seed=1.5), "seed"),
        ("point", lambda record: record.update(draws=5), "number of draws"),
        ("point", lambda record: record.update(proposals={}), "no proposal"),
        ("point", with_value("phi", "100"), "not those of the leaves"),
        ("point", with_value("X", [["2"], ["-1"]]), "do not refute"),
        ("point", with_value("n", "3"), "do not refute"),
        ("point", with_value("sigma", 0.1), "not a rational"),
        ("point", with_value("sigma", STRANGER), "not in the statement"),
        ("point", with_value("sigma", NOISY), "may not depend on the noise"),
        ("point", with_value("sigma", {"formula": ["symbol", "sigma"]}), "defined by itself"),
        ("point", with_proposals(["0"]), "cannot settle"),
        ("point", with_proposals([STRANGER]), "must not hold a leaf"),
        ("mean", lambda record: record["proposals"].popitem(), "no proposal"),
        ("mean", with_proposals(["0"]), "cannot settle"),
        ("mean", with_value("lambda", NOISY), "may not depend on the noise"),
        ("draws", with_value("epsilon", ["9", "9"]), "not those of the leaves"),
        ("draws", with_value("sigma", NOISY), "may not depend on the noise"),
        ("draws", with_proposals(["7"]), "do not refute"),
        ("draws", lambda record: record.update(suspects=[0] * 60), "do not refute"),
        ("draws", lambda record: record.update(probability="1/1000"), "do not refute"),
        ("draws", lambda record: record.update(draws=None), "number of draws"),
        ("draws", lambda record: record.update(draws=10**30), "limit"),
    ],
)
def test_a_tampered_certificate_is_refused(documents, name, tamper, complaint):
    document = copy.deepcopy(documents[name])
    assert verify(document).document() == document
    tamper(document["counterexample"])
    with pytest.raises(InvalidCertificate, match=complaint):
        verify(document)


def nested(step, depth):
    term = x
    for level in range(depth):
        term = Named(f"a{level}", step(term))
    return term


COSTLY = {
    "powers": (nested(lambda a: a**9999, 5), {}),
    "squares": (nested(lambda a: a * a, 45), {}),
    "a long product": (Mul(*[x**9999] * 10_000), {}),
    "a long sum": (Add(*((x + j) ** -2000 for j in range(3000))), {}),
    "a sum of roots": (Add(*(sqrt(x + j) for j in range(60))) ** 9999, {}),
    "nested roots": (nested(lambda a: sqrt(1 + a) + Log(2 + a), 25), {}),
    "long roots": (Add(*(sqrt(x**9999 + j) for j in range(3000))), {}),
    "a length": (Norm1(Ones(n)), {"n": str(10**12)}),
    "many long vectors": (Add(*(Norm1(j * Ones(n)) for j in range(1000))), {"n": str(10**6)}),
}


def costly_record(name):
    term, values = COSTLY[name]
    record = write_statement(Judgement(term < 0), Encoder())
    return record | {
        "values": values or {"x": "1001/7"},
        "seed": 0,
        "draws": None,
        "suspects": [],
        "proposals": {},
    }


@pytest.mark.parametrize("name", COSTLY)
def test_a_costly_certificate_is_refused(name):
    with pytest.raises(InvalidCertificate, match="limit|too many|too large"):
        check_record(costly_record(name), work=150_000)


def test_what_is_past_the_limits_is_undecided():
    with pytest.raises(Undecided):
        refute(Judgement(x < 0), {x: 10**5000}, proposer=propose)
