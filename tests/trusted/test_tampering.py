"""An altered certificate is rejected, or proves only what is true."""

import copy
import json
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs.falsify.search.trials import run_trials
from l1proofs.trusted.kernel.encoding import RATIONAL

x, y, z = sp.symbols("x y z", real=True)


@pytest.fixture(scope="module")
def scalar():
    proof = lp.prove(x * y <= sp.Rational(9, 4), given=[x + y <= 3, x >= 0, y >= 0])
    return json.loads(proof.certificate.to_json())


@pytest.fixture(scope="module")
def cone():
    m = lp.LinearModel()
    error = m.beta_hat - m.beta0
    statement = lp.norm1(error[~m.S0]) <= 3 * lp.norm1(error[m.S0])
    result = lp.Claim("cone", statement, given=[m.lam >= 2 * m.lam0], probability=1 - m.delta).check(trials=5)
    return json.loads(result.certificate.to_json())


def paths_to_numbers(tree, path=()):
    if isinstance(tree, str) and RATIONAL.fullmatch(tree):
        yield path
    elif isinstance(tree, list | dict):
        for key in tree if isinstance(tree, dict) else range(len(tree)):
            yield from paths_to_numbers(tree[key], (*path, key))


def altered(document, path, change):
    document = copy.deepcopy(document)
    holder = document
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = change(holder[path[-1]])
    return json.dumps(document)


def accepted(text):
    try:
        return lp.verify(text)
    except lp.InvalidCertificate:
        return None


def test_a_certificate_returns_its_statement(scalar, cone):
    theorem = lp.verify(json.dumps(scalar))
    assert theorem.goal == (x * y <= sp.Rational(9, 4))
    assert theorem.given == [x + y <= 3, x >= 0, y >= 0]
    assert theorem.probability is None and not theorem.axioms
    theorem = lp.verify(json.dumps(cone))
    assert theorem.probability == 1 - lp.LinearModel().delta
    assert {"holder", "union_bound", "markov", "gaussian_integral"} <= set(theorem.axioms)


@pytest.mark.parametrize("change", [lambda q: q / 2, lambda q: -q - 1, lambda q: q + Fraction(1, 10**30)])
def test_any_altered_number_is_rejected_or_leaves_a_true_statement(scalar, change):
    paths = list(paths_to_numbers(scalar))
    survivors = [accepted(altered(scalar, path, lambda q: str(change(Fraction(q))))) for path in paths]
    assert survivors.count(None) > len(paths) / 2
    for theorem in filter(None, survivors):
        assert lp.prove(theorem.goal, given=theorem.given).status in ("proved", "vacuous")


def test_altering_the_statement_of_a_lasso_theorem(cone):
    last = len(cone["theorems"]) - 1
    paths = [
        path
        for part in ("goal", "given", "probability")
        for path in paths_to_numbers(cone["theorems"][last][part], ("theorems", last, part))
    ]
    survivors = [accepted(altered(cone, path, lambda q: str(Fraction(q) / 4))) for path in paths]
    assert None in survivors
    for theorem in filter(None, survivors):
        assert run_trials(theorem.judgement, trials=100, seed=0).counterexample is None


@pytest.mark.parametrize(
    "part, change",
    [
        ("given", lambda given: []),
        ("probability", lambda q: None),
        ("probability", lambda q: "1"),
        ("goal", lambda goal: ["not", goal]),
        ("events", lambda events: []),
        ("proofs", lambda proofs: proofs[:1]),
        ("proofs", lambda proofs: [{**proof, "axioms": [], "cites": []} for proof in proofs]),
        ("proofs", lambda proofs: [{**proof, "refutation": {"steps": []}} for proof in proofs]),
        ("proofs", lambda proofs: [{**proof, "refutation": {"cases": []}} for proof in proofs]),
        ("lemmas", lambda lemmas: [-1]),
    ],
)
def test_altering_the_structure(cone, part, change):
    assert accepted(altered(cone, ("theorems", -1, part), change)) is None


@pytest.mark.parametrize(
    "old, new", [("normalised", "free"), ("gaussian", "centred"), ("Level", "Statistic")]
)
def test_weakening_the_model(cone, old, new):
    text = json.dumps(cone)
    assert f'"{old}"' in text
    assert accepted(text.replace(f'"{old}"', f'"{new}"')) is None


def test_dropping_a_symbols_assumption():
    a = sp.Symbol("a", positive=True)
    text = lp.prove(a * x >= a * y, given=[x >= y]).certificate.to_json()
    assert accepted(text) and accepted(text.replace('"positive"', '"real"')) is None


@pytest.mark.parametrize(
    "steps",
    [
        [["known", [">", [["-1", []]]]]],
        [["one"], ["sum", [["-1", 0]]]],
        [["one"], ["multiple", [["-1", []]], 0]],
        [["square", []], ["reciprocal", 0]],
        [["one"], ["squeeze", 0, 0]],
        [["sum", [["1", 0]]]],
        [["one"]],
    ],
)
def test_steps_cannot_conjure_a_contradiction(scalar, steps):
    assert (
        accepted(altered(scalar, ("theorems", 0, "proofs", 0, "refutation"), lambda _: {"steps": steps}))
        is None
    )


def test_an_assumed_statement_does_not_pass_for_a_proof(scalar):
    text = altered(scalar, ("theorems", 0), lambda record: {**record, "assumed": "faith", "proofs": []})
    with pytest.raises(lp.InvalidCertificate, match="faith"):
        lp.verify(text)
    assert lp.verify(text, allow_assumptions=True).assumptions == ("faith",)


@pytest.mark.parametrize("text", ["", "{", "[]", "null", '{"format": "l1proofs-certificate"}', "[" * 10**5])
def test_malformed_text(text):
    assert accepted(text) is None


def test_text_is_never_evaluated(scalar, tmp_path):
    marker = tmp_path / "made"
    assert (
        accepted(altered(scalar, ("theorems", 0, "goal", 2), lambda _: f"open({str(marker)!r}, 'w')")) is None
    )
    assert not marker.exists()


def test_a_later_version_is_refused_by_name(scalar):
    with pytest.raises(lp.InvalidCertificate, match="version 3"):
        lp.verify(json.dumps({**scalar, "version": 3}))


def test_verifying_imports_no_solver(cone):
    script = (
        "import sys, l1proofs as lp; lp.verify(sys.stdin.read());"
        "print([m for m in ('z3', 'cvxpy', 'clarabel', 'numba', 'scipy', 'l1proofs.prover') if m in sys.modules])"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], input=json.dumps(cone), capture_output=True, text=True
    )
    assert run.stdout.strip() == "[]", run.stderr
