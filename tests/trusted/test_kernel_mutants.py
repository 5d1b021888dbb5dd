"""A seeded sample of benchmarks/kernel_mutants.py, with the weakenings that it names."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark forks, and limits the memory of each copy")
def test_a_sample_of_mutants_is_killed_or_accounted_for():
    script = Path(__file__).parents[2] / "benchmarks" / "kernel_mutants.py"
    run = subprocess.run([sys.executable, script, "--sample", "60"], capture_output=True, text=True)
    assert run.returncode == 0 and "65 mutants" in run.stdout, run.stdout + run.stderr
