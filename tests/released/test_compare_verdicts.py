"""The script with which CI holds the catalogue to its released verdicts."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def results():
    return json.loads((HERE.parent / "stored" / "verdicts-c260a5a.json").read_bytes())


@pytest.fixture
def compare(tmp_path):
    def run(results):
        (tmp_path / "results.json").write_text(json.dumps(results))
        command = [sys.executable, HERE / "compare_verdicts.py", tmp_path / "results.json"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert not done.stderr
        return done.returncode, done.stdout.strip()

    return run


def first(results, field, value):
    return next(claim for claim in results["claims"] if claim[field] == value)


def test_the_same_verdicts_and_a_new_claim_pass(results, compare):
    results["claims"].append({"id": "new", "verdict": "refuted", "label": "refuted", "printed_proof": None})
    assert compare(results)[0] == 0


@pytest.mark.parametrize("kind", ["claims", "steps"])
def test_a_missing_one_fails(results, compare, kind):
    lost = results[kind].pop()
    assert compare(results) == (1, f"{lost['id']}: missing")


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("tested", "proved", 0),
        ("cited", "proved", 0),
        ("refuted", "proved", 1),
        ("proved", "tested", 1),
        ("proved", "proved (by z3)", 1),
        ("tested", "proved (assuming lemma)", 1),
        ("tested", "unknown", 1),
    ],
)
def test_a_label_may_change_only_to_a_full_proof(results, compare, old, new, status):
    first(results, "label", old).update(verdict=new.split()[0], label=new)
    assert compare(results)[0] == status


@pytest.mark.parametrize(("verdict", "status"), [("cited", 0), ("tested", 1)])
def test_a_tested_claim_may_come_to_rest_on_a_cited_one_only(results, compare, verdict, status):
    claim = first(results, "label", "tested")
    claim["label"] = claim["verdict"] = "proved"
    lemma = first(results, "label", verdict)["id"]
    claim.update(label=f"proved (assuming {lemma})", assumptions=[lemma])
    assert compare(results)[0] == status


def test_a_lost_gap_fails(results, compare):
    claim = first(results, "printed_proof", "gap")
    claim["printed_proof"] = None
    assert compare(results) == (1, f"{claim['id']}: its printed proof was gap, is undecided")
