"""Count the statements that are decided with no hints: no `using` and no witness.

    python benchmarks/unaided.py [SET]... [--only PATTERN] [--proofs]

A set is a file of benchmarks/textbook, such as `kept-aside`, or `catalogue`: each claim that the catalogue proves,
with its `using` removed. A verdict against a statement's label fails the run.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path

import l1proofs as lp
from l1proofs.audit import loading
from l1proofs.audit.examine import PROOF_SECONDS
from l1proofs.audit.parallel import collect_garbage_rarely
from l1proofs.prover.proofs import find_proof

SETS = (
    "development",
    "kept-aside",
    "later",
    "second-round",
    "third-round",
    "fourth-round",
    "fifth-round",
    "catalogue",
)


def statements(name: str) -> list[lp.Claim]:
    if name == "catalogue":
        return [claim for claim in loading.catalogue() if claim.expect == "proved" and not claim.is_step]
    return loading.load(Path(__file__).parent / "textbook" / f"{name.replace('-', '_')}.py")


def verdict(claim: lp.Claim, only_proof: bool) -> str:
    """A proof counts only if it has a certificate that assumes nothing."""
    if not only_proof:
        return claim.check().label
    theorem = find_proof(claim.judgement, None, seconds=PROOF_SECONDS).theorem
    return "proved" if theorem and not theorem.assumptions else "no proof"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", default=SETS, help=" or ".join(SETS))
    parser.add_argument("--only", default="*", help="a pattern of ids")
    parser.add_argument("--proofs", action="store_true", help="only search for proofs of the true statements")
    options = parser.parse_args()
    if unknown := set(options.sets) - set(SETS):
        parser.error(f"there is no set named {unknown.pop()}")
    collect_garbage_rarely()  # as the command line does
    is_wrong = False
    for name in options.sets:
        only_proof = options.proofs or name == "catalogue"
        stated, decided, slowest = Counter(), Counter(), Counter()
        for claim in statements(name):
            if not fnmatch(claim.id, options.only) or (only_proof and claim.expect != "proved"):
                continue
            start = time.process_time()
            found = verdict(claim, only_proof)
            seconds, is_decided = time.process_time() - start, found == claim.expect
            stated[claim.expect] += 1
            decided[claim.expect] += is_decided
            slowest[is_decided] = max(slowest[is_decided], seconds)
            is_wrong |= found in ("proved", "refuted") and not is_decided
            print(f"{' ' if is_decided else '!'} {claim.id:50} {found:12} {seconds:5.1f} s", flush=True)
        counts = ", ".join(f"{decided[label]} of {count} {label}" for label, count in stated.items())
        print(f"{name}: {counts}; slowest decided {slowest[True]:.1f} s, undecided {slowest[False]:.1f} s")
    return int(is_wrong)


if __name__ == "__main__":
    sys.exit(main())
