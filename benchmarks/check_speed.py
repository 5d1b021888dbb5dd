"""How much faster `l1proofs check` is than release c260a5a, in one run.

    git worktree add ../release c260a5a
    python -m venv ../release/.venv && ../release/.venv/bin/pip install -e ../release
    python benchmarks/check_speed.py ../release

Times are CPU seconds of the whole command, with one job. Exits 1 if a ratio misses its target.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

PINNED = Path(__file__).parents[1] / "tests" / "stored" / "verdicts-c260a5a.json"
TARGETS = {
    "first run": 3,
    "one claim edited": 2.5,
    "both claims edited": 2.5,
    "catalogue, no cache": 2,
    "catalogue, unchanged": 8,
}
EDITS = 6
TWO_CLAIMS = """
from sympy import Rational
from l1proofs import Claim, LinearModel, norm2

m = LinearModel()
prediction, unit = norm2(m.X @ (m.beta_hat - m.beta0)) ** 2 / m.n, m.lam**2 * m.s0 / m.phi**2
given = [m.lam >= 2 * m.lam0, m.phi > 0]
Claim("oracle", prediction <= {} * unit, given, probability=1 - m.delta)
Claim("too-good", prediction <= Rational(1, {}) * unit, [*given, m.noise_event], expect="refuted")
"""


class Installation:
    """A Python with l1proofs, and a folder for all that it caches."""

    def __init__(self, python: Path | str, folder: Path) -> None:
        self.python, self.folder = python, folder
        folder.mkdir()
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "L1PROOFS"))}
        caches = {
            name: str(folder / name) for name in ("PYTHONPYCACHEPREFIX", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME")
        }
        self.environment = inherited | caches | {"OMP_NUM_THREADS": "1"}

    def run(self, *arguments: str, **environment: str) -> tuple[float, bytes]:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(
            [self.python, *arguments],
            cwd=self.folder,
            env=self.environment | environment,
            capture_output=True,
        )
        if done.returncode:
            sys.exit(f"{self.python} exited with {done.returncode}\n{done.stderr.decode()}")
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, done.stdout

    def check(self, *targets: str) -> tuple[float, int]:
        """The time, and the trials of the claims that are not refuted, as a refutation ends them."""
        seconds, out = self.run("-m", "l1proofs", "check", *targets, "--json", "--jobs", "1")
        entries = json.loads(out)["claims"] + json.loads(out)["steps"]
        return seconds, sum({e["id"]: e["trials"] for e in entries if e["verdict"] != "refuted"}.values())

    def two_claims(self, true: int, false: int, **environment: str) -> float:
        (self.folder / "mine.py").write_text(TWO_CLAIMS.format(true, false))
        return self.run("-m", "l1proofs", "check", "mine.py", **environment)[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("release", type=Path, help="a checkout of c260a5a, installed in its .venv")
    parser.add_argument("--quick", action="store_true", help="leave out the catalogue")
    options = parser.parse_args()
    python = options.release.absolute() / ".venv" / "bin" / "python"
    if not python.exists():
        parser.error(f"there is no {python}")
    ratios = {}

    def report(name: str, before: float, after: float) -> None:
        ratios[name] = before / after
        print(
            f"{name:22}{before:7.2f} s{after:7.2f} s{before / after:6.2f}x  (target {TARGETS[name]})",
            flush=True,
        )

    with tempfile.TemporaryDirectory() as folder:
        both = old, new = (
            Installation(python, Path(folder, "old")),
            Installation(sys.executable, Path(folder, "new")),
        )
        for each in both:  # writes the bytecode, as pip does, and compiles the solvers for the later runs
            each.two_claims(20, 20)
        report(
            "first run",
            *(each.two_claims(3, 10, NUMBA_CACHE_DIR=str(each.folder / "empty")) for each in both),
        )
        in_turn = [(3 + (edit + 1) // 2, 10 + edit // 2) for edit in range(1, EDITS + 1)]
        # Both claims change each time, so the cache is of no help.
        together = [(3 + EDITS + edit, 10 + EDITS + edit) for edit in range(EDITS)]
        for name, edits in (("one claim edited", in_turn), ("both claims edited", together)):
            times = [[each.two_claims(*edit) for each in both] for edit in edits]
            report(name, *map(mean, zip(*times, strict=True)))
        if not options.quick:
            pinned = json.loads(PINNED.read_bytes())
            ids = [entry["id"] for entry in pinned["claims"] + pinned["steps"]]
            for each in both:  # compiles the solvers that these claims need
                each.check(*ids, "--seed", "1", "--trials", "10")
            # The second starts with no entry for the catalogue, and pays for writing them.
            (before, old_trials), (after, new_trials) = old.check(*ids), new.check(*ids)
            report("catalogue, no cache", before, after)
            report("catalogue, unchanged", before, new.check(*ids)[0])
            print(f"trials: {old_trials} and {new_trials}")
    return int(any(ratio < TARGETS[name] for name, ratio in ratios.items()))


if __name__ == "__main__":
    sys.exit(main())
