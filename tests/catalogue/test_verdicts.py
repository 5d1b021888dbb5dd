"""One run of the whole catalogue, held to the standard that the README promises."""

import subprocess
import sys
from pathlib import Path

import pytest

import l1proofs as lp
from l1proofs.audit.loading import bundled_near
from l1proofs.trusted.terms.traversal import leaves

DERIVATIONS = Path(__file__).parents[2] / "derivations"
TRIALS = 3  # CI runs the full number, in `l1proofs check`
ON_CITED_THEOREMS = {"thesis.2.13", "thesis.2.14", "thesis.2.14-tail"}
ON_CITED_THEOREMS |= {"thesis.lem-4.1.1-fixed", "thesis.thm-4.2.1-probability"}


@pytest.fixture(scope="module")
def results():
    return lp.check(lp.catalogue(), trials=TRIALS, jobs=1)


def test_all_come_out_as_expected_with_no_warning(results):
    assert [(r.id, r.label, r.reason, r.warnings) for r in results if not r.as_expected or r.warnings] == []


def test_every_proof_has_a_certificate_that_stands_alone(results):
    proved = [result for result in results if result.verdict == "proved"]
    literature = {result.id for result in results if result.verdict == "cited"}
    assert [r.id for r in proved if not r.certified and not literature >= set(r.assumptions) != set()] == []
    assert {r.id for r in proved if not r.certified and not r.claim.is_step} == ON_CITED_THEOREMS
    cited = {lemma for result in proved for lemma in result.cites}
    for result in set(proved) - cited:  # the others are inside these
        theorem = lp.verify(result.certificate.to_json(), allow_assumptions=not result.certified)
        assert (theorem.goal, theorem.given) == (result.claim.statement, result.claim.given), result.id


def test_whatever_is_not_refuted_had_all_its_trials(results):
    def has_symbols(result):
        return bool(leaves(*result.claim.judgement.terms))

    stated = [r for r in results if r.claim.judgement and r.verdict != "refuted" and has_symbols(r)]
    assert [(result.id, result.trials) for result in stated if result.trials < TRIALS] == []
    assert [result.id for result in stated if result.claim.trials < 100] == []


def test_each_refuted_claim_names_a_repair_that_holds(results):
    standing = {result.id for result in results if result.verdict in ("proved", "cited", "tested")}
    assert [r.id for r in results if r.verdict == "refuted" and r.claim.repair not in standing] == []


def test_a_derivation_runs_alone(tmp_path):
    command = [sys.executable, DERIVATIONS / "thesis" / "appendix_chernoff.py"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert run.returncode == 0 and "thesis.A.1: proved" in run.stdout and "exp(-t²/2)" in run.stdout


def test_each_script_is_in_the_section_of_its_ids():
    scripts = {path for path in DERIVATIONS.rglob("*.py") if not path.name.startswith("_")}
    assert {Path(claim.location.rpartition(":")[0]).name for claim in lp.catalogue()} == {
        s.name for s in scripts
    }
    assert [claim.id for claim in lp.catalogue() if claim not in bundled_near(claim.id)] == []
