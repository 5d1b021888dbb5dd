"""The catalogue's scripts and certificates. `shortfalls.py` holds CI's full check to the rest of the standard."""

import subprocess
import sys
from pathlib import Path

import pytest

import l1proofs as lp
from l1proofs.audit.loading import bundled_near, select
from l1proofs.report.reading import is_erratum

DERIVATIONS = Path(__file__).parents[2] / "derivations"
SAMPLE = ["thesis.2.26", "thesis.2.13", "thesis.mallows", "thesis.thm-4.1.3", "estimators.group"]


@pytest.mark.parametrize("id", SAMPLE)
def test_a_proof_has_a_certificate_that_stands_alone(id):
    (result,) = lp.check(select([id]), trials=3, jobs=1)
    theorem = lp.verify(result.certificate.to_json(), allow_assumptions=not result.certified)
    assert (theorem.goal, theorem.given) == (result.claim.statement, result.claim.given)


def test_whatever_is_not_refuted_asks_for_100_trials():
    believed = [claim for claim in lp.catalogue() if claim.judgement and claim.expect != "refuted"]
    assert [claim.id for claim in believed if claim.trials < 100] == []


def test_only_the_thesis_and_the_slides_have_errata():
    errata = [claim.id for claim in lp.catalogue() if is_erratum(claim.id, claim.expect)]
    assert {id.partition(".")[0] for id in errata} == {"thesis", "slides"}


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
