"""A version 1 certificate is refused, and soon, if it is altered or past a limit."""

import copy
import json
import lzma
from pathlib import Path

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs.audit.version_1 import migration

STORED = json.loads(lzma.decompress((Path(__file__).parent / "certificates-v1-more.json.xz").read_bytes()))
X = ["symbol", "x"]


def stored(id):
    return copy.deepcopy(STORED[id]["certificate"])


def verify(document, **options):
    return lp.verify(json.dumps(document), **options)


def with_refutation(refutation, id="roots.means"):
    document = stored(id)
    document["theorems"][-1]["proofs"][0]["refutation"] = refutation
    return document


def about_x(goal, steps, axioms=()):
    proof = {"axioms": axioms, "cites": [], "refutation": {"steps": steps}}
    record = {"goal": goal, "given": [], "probability": None, "events": [], "proofs": [proof], "lemmas": []}
    record["symbols"] = {"x": ["real", "x", {"positive": True}]}
    return {"format": "l1proofs-certificate", "version": 1, "theorems": [record]}


def opposites(atom):
    """Steps that are right, if the atom is known to be both positive and not."""
    known = [["known", [">", [["1", {atom: 1}]]]], ["known", [">=", [["-1", {atom: 1}]]]]]
    return [*known, ["sum", [["1", 0], ["1", 1]]]]


def test_the_statement_is_the_one_that_is_typed_today():
    x = sp.Symbol("x", positive=True)
    goal = [">", ["add", ["exp", X], ["mul", X, "2"]], "1"]
    tangent = ["exp_tangent", [X, "0"]]
    theorem = verify(about_x(goal, opposites('"x"'), [tangent]))
    claim = lp.Claim("claim", 2 * x + sp.exp(x) > 1)
    assert theorem.goal == claim.statement and theorem.judgement == claim.judgement


@pytest.mark.parametrize("id", ["abs.triangle", "mean-value.log", "cite.vector-and-set", "term.converges"])
def test_a_refutation_is_replayed_without_a_search(id, monkeypatch):
    monkeypatch.setattr(migration, "_searched", None)
    theorem = verify(stored(id), allow_assumptions=True)
    assert list(theorem.axioms) == STORED[id]["axioms"]


@pytest.mark.parametrize("id", ["cite.probability-exp-at-log", "assumed.cited-probability"])
def test_a_migrated_certificate_is_one_of_version_2(id):
    theorem = verify(stored(id), allow_assumptions=True)
    again = lp.verify(theorem.to_json(), allow_assumptions=True)
    assert json.loads(theorem.to_json())["version"] == 2
    assert (again.judgement, again.assumptions) == (theorem.judgement, theorem.assumptions)


def test_a_false_statement_is_refused():
    with pytest.raises(lp.InvalidCertificate, match="not a hypothesis"):
        verify(about_x(["<=", X, "1"], opposites('"x"')))


@pytest.mark.parametrize(
    "refutation, cause",
    [
        (None, "malformed"),
        ({}, "malformed"),
        ({"cases": []}, "known disjunction"),
        ({"steps": []}, "contradiction"),
        ({"steps": [["one"]]}, "contradiction"),
        ({"steps": [["known", [">", [["-1", {}]]]]]}, "not a hypothesis"),
        ({"steps": [["one"], ["sum", [["-1", 0]]]]}, "weight"),
        ({"steps": [["sum", [["1", 0]]]]}, "come before"),
        ({"steps": opposites('"unknown"')[:2]}, "contradiction"),
        ({"steps": opposites("exp(")}, "malformed"),
        ({"steps": [["square", [["3", {}]]], *(["product", i, i] for i in range(40))]}, "digits .* limit"),
        ({"steps": [["square", [["1", {"pi": 10**9}]]]]}, "exponent is past the limit"),
        ({"steps": opposites("exp(" * 5000)}, "limit on depth"),
    ],
)
def test_a_true_statement_needs_a_refutation(refutation, cause):
    with pytest.raises(lp.InvalidCertificate, match=cause):
        verify(with_refutation(refutation))


@pytest.mark.parametrize(
    "change",
    [
        {"given": []},
        {"probability": None},
        {"probability": "1"},
        {"events": []},
        {"proofs": []},
        {"lemmas": [-1]},
        {"assumed": "faith"},
    ],
)
def test_an_altered_record_is_refused(change):
    document = stored("probability.gaussian")
    document["theorems"][-1] |= change
    with pytest.raises(lp.InvalidCertificate):
        verify(document, allow_assumptions=True)


def test_an_unknown_assumption_of_a_symbol_is_refused():
    document = about_x([">", X, "0"], opposites('"x"'))
    assert verify(document)
    document["theorems"][0]["symbols"]["x"][2]["large"] = True
    with pytest.raises(lp.InvalidCertificate, match="assumption that is not known"):
        verify(document)


def test_a_migration_that_does_not_end_is_refused(monkeypatch):
    monkeypatch.setattr(migration, "MAX_SECONDS", 1e-9)
    with pytest.raises(lp.InvalidCertificate, match="time to migrate .* past the limit"):
        verify(stored("probability.gaussian"))
