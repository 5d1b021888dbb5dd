"""Files that a release wrote must open in every later one. Never regenerate those in this folder."""

import json
import lzma
import re
from pathlib import Path

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs.report.findings import findings_as_markdown
from l1proofs.report.json_results import results_as_json

HERE = Path(__file__).parent
CERTIFICATES = json.loads(lzma.decompress((HERE / "certificates-v1.json.xz").read_bytes()))
STATEMENTS = json.loads(lzma.decompress((HERE / "statements-v1.json.xz").read_bytes()))
MORE_CERTIFICATES = json.loads(lzma.decompress((HERE / "certificates-v1-more.json.xz").read_bytes()))
RESULTS = json.loads((HERE / "results-v1.json").read_bytes())
OUTPUTS = json.loads((HERE / "scripts-v1" / "outputs.json").read_bytes())

# Sympy applied these laws unseen when it built a fact, as in exp(−log x) = 1/x. Now a proof must cite them.
ONCE_UNSEEN = {"thesis.2.26": ["exp_log", "exp_tangent"], "literature.tail-maximum": ["exp_tangent"]}

COMMUTATIVE = ("add", "mul", "max", "min", "and", "or")
SIDES = re.compile(r"the left side is (\S+) and the right side is (\S+)")


def canonical(tree, symbols):
    """The tree with each symbol's definition in its place, and commutative arguments in order."""
    if not isinstance(tree, list):
        return tree
    tag, *parts = tree
    if tag == "symbol":
        return canonical(symbols[parts[0]], symbols)
    if tag == "real":  # an even number may or may not be called an integer too
        return [tag, parts[0], sp.Symbol("x", **parts[1]).assumptions0]
    parts = [canonical(part, symbols) for part in parts]
    if tag in COMMUTATIVE:
        parts.sort(key=lambda part: json.dumps(part, sort_keys=True))
    return [tag, *parts]


def statement_of(record):
    return {
        "goal": canonical(record["goal"], record["symbols"]),
        "given": [canonical(hypothesis, record["symbols"]) for hypothesis in record["given"]],
        "probability": canonical(record["probability"], record["symbols"]),
    }


def proved_by(theorem):
    return statement_of(json.loads(theorem.to_json())["theorems"][-1])


def output_of(script, capsys):
    exec((HERE / "scripts-v1" / f"{script}.txt").read_text(encoding="utf-8"), {})
    return capsys.readouterr().out


@pytest.mark.parametrize("id", CERTIFICATES)
def test_a_version_1_certificate_verifies(id):
    stored = CERTIFICATES[id]
    theorem = lp.verify(json.dumps(stored["certificate"]))
    assert list(theorem.axioms) == sorted(stored["axioms"] + ONCE_UNSEEN.get(id, []))
    assert not theorem.assumptions
    assert proved_by(theorem) == statement_of(STATEMENTS[id]["trees"])


@pytest.mark.parametrize("id", MORE_CERTIFICATES)
def test_a_version_1_certificate_proves_what_it_did(id):
    stored = MORE_CERTIFICATES[id]
    theorem = lp.verify(json.dumps(stored["certificate"]), allow_assumptions=stored["allow_assumptions"])
    assert list(theorem.assumptions) == stored["assumptions"]
    assert proved_by(theorem) == statement_of(stored["statement"]["trees"])


@pytest.mark.parametrize("id", [id for id, stored in MORE_CERTIFICATES.items() if stored["assumptions"]])
def test_version_1_assumptions_must_be_allowed(id):
    stored = MORE_CERTIFICATES[id]
    with pytest.raises(lp.InvalidCertificate, match=re.escape(stored["assumptions"][0])):
        lp.verify(json.dumps(stored["certificate"]))


def test_version_1_results_open():
    assert "slides.2.1" in findings_as_markdown(RESULTS)


def test_results_keep_the_fields_of_version_1():
    result = lp.Claim("one", lp.LinearModel().delta < 0.5).check()
    today = json.loads(results_as_json([result], [], None, 0))
    stored = next(claim for claim in RESULTS["claims"] if claim["counterexample"])
    assert RESULTS.keys() <= today.keys() and stored.keys() <= today["claims"][0].keys()
    assert stored["counterexample"].keys() <= today["claims"][0]["counterexample"].keys()


def test_a_saved_counterexample_script_runs(capsys):
    exec((HERE / "counterexample-v1.txt").read_text(encoding="utf-8"), {})
    assert "the left side is 12.25 and the right side is 2.5" in capsys.readouterr().out


@pytest.mark.parametrize("script", [name for name in OUTPUTS if name != "chance-sampled"])
def test_a_version_1_script_refutes_its_claim(script, capsys):
    output = output_of(script, capsys)
    if script == "expectation-subgaussian":  # its seed may now pick another member of the family
        ((left, right),) = SIDES.findall(output)
        assert float(left) < float(right) == 2
    elif sides := SIDES.fullmatch(OUTPUTS[script][-1]):
        assert SIDES.findall(output) == [sides.groups()]
    else:  # a frequency, whose count depends on how a release draws the noise
        assert "fresh draws fail" in output


def test_a_version_1_script_with_a_sampled_probability_refutes_its_claim(capsys):
    """The left side is an estimate of Pr(|Z| > 1), so it too depends on the draws."""
    ((left, right),) = SIDES.findall(output_of("chance-sampled", capsys))
    assert right == "0.1" and 0.1 < float(left) < 0.6
