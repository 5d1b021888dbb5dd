"""Exports every proved claim of the catalogue, and compiles each with Rocq. See docs/rocq.md.

python benchmarks/rocq.py [ID ...]
"""

import json
import resource
import statistics
import sys
import tempfile
from pathlib import Path

from l1proofs.audit import loading, run
from l1proofs.export.compiling import NotAccepted, compile_file
from l1proofs.export.development import OWN_FILES, development, library, theorem_of, write_development

RELEASED = Path(__file__).parents[1] / "tests" / "stored" / "verdicts-c260a5a.json"


def seconds_to_compile(folder: Path, names: list[str]) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    for name in names:
        compile_file(folder, name)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main(folder: Path) -> int:
    claims = [c for c in loading.select(sys.argv[1:]) if c.expect in (None, "proved") and not c.is_step]
    results = [result for result in run.check(claims, trials=0, jobs=1) if result.verdict == "proved"]
    write_development(library(), folder)
    print(f"the library: {seconds_to_compile(folder, list(library())):.1f} CPU s", flush=True)
    times, rejected = {}, 0
    for result in results:
        try:
            sources = development(theorem_of(result), result.id)
            for name in OWN_FILES:
                (folder / name).write_text(sources[name], encoding="utf-8")
            times[result.id] = seconds_to_compile(folder, list(OWN_FILES))
            print(f"{result.id}: {times[result.id]:.1f} CPU s", flush=True)
        except ValueError as error:
            print(error, flush=True)
        except NotAccepted as error:
            rejected += 1
            print(f"{result.id}: {error}", flush=True)
    print(f"{len(times)} of {len(results)} proved claims compile, and Rocq rejects {rejected}")
    released = {
        each["id"] for each in json.loads(RELEASED.read_bytes())["claims"] if each["label"] == "proved"
    }
    print(f"{len(released & set(times))} are among the {len(released)} that release c260a5a proves")
    if times:
        print(f"median {statistics.median(times.values()):.1f} CPU s, longest {max(times.values()):.1f}")
    return int(rejected > 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
