"""Version 2 certificates must verify in every later release, with no sympy and no solver."""

import json
import lzma
import subprocess
import sys
from pathlib import Path

import pytest

STORED = {
    id: stored
    for name in ("certificates-v2.json.xz", "certificates-v2-more.json.xz")
    for id, stored in json.loads(lzma.decompress((Path(__file__).parent / name).read_bytes())).items()
}
SCRIPT = """
import json, sys
sys.modules.update(dict.fromkeys(["sympy", "numpy", "scipy", "z3", "numba", "clarabel", "cvxpy"]))
import l1proofs as lp

def outcome(document):
    try:
        checked = lp.verify(json.dumps(document), allow_assumptions=True)
    except lp.InvalidCertificate as error:
        return str(error)
    grounds = {part: getattr(checked, part, []) for part in ("axioms", "assumptions")}
    return {"verdict": checked.verdict, **grounds}

print(json.dumps({id: outcome(stored["certificate"]) for id, stored in json.load(sys.stdin).items()}))
"""


@pytest.fixture(scope="module")
def outcomes():
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT], input=json.dumps(STORED), capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


@pytest.mark.parametrize("id", STORED)
def test_a_version_2_certificate_verifies_without_sympy_or_a_solver(id, outcomes):
    assert outcomes[id] == STORED[id]["outcome"]
