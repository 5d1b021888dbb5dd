"""Verdicts on random claims, against an exact evaluation that shares no code with l1proofs.

    python benchmarks/soundness.py [--count 2000] [--seed 0] [--jobs 1] [--z3]

A proof or a contradiction must pass `verify`, and hold at many small points. A refutation must hold at its
counterexample. Each wrong verdict is printed at once, and the table is printed on an interrupt too.
One batch in 20 goes through `prove` and `check`, and the others straight to the prover and the recheck.
Exits 1 if a verdict is wrong or l1proofs fails.
"""

from __future__ import annotations

import argparse
import gc
import hashlib
import multiprocessing
import signal
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from generated.families import FAMILIES, cases
from generated.judging import FAILED, MISJUDGED, VERDICTS, WRONG, Judge

from l1proofs.audit import examine

BATCH = 250


class Row(NamedTuple):
    digest: bytes
    family: str
    status: str
    finding: str
    evidence: str


def run_batch(options: argparse.Namespace, number: int) -> tuple[list[Row], float, bool]:
    start = time.process_time()
    # A claim has no argument for these. A search that is cut short can only lose a verdict.
    examine.PROOF_SECONDS = examine.CONTRADICTION_SECONDS = examine.CROSS_CHECK_SECONDS = options.seconds
    families = {name: FAMILIES[name] for name in options.families}
    batch, rows = cases(min(BATCH, options.count), f"{options.seed} {number}", families), []
    is_public, judge = (number + 1) % options.public_every == 0, Judge(options.seconds, options.z3)
    if not is_public:
        from generated.direct import DirectJudge  # here, so that the public way runs on any release

        judge = DirectJudge(options.seconds / 2, options.z3)
    for case, answer in zip(batch, judge.answers(batch), strict=True):
        finding, evidence = judge.finding(case, answer)
        evidence = evidence and f"batch {number}, {answer.status}: {case}: {evidence}"
        rows.append(
            Row(hashlib.sha256(str(case).encode()).digest(), case.family, answer.status, finding, evidence)
        )
    return rows, time.process_time() - start, is_public


class Tally:
    """A claim that is drawn twice counts once."""

    def __init__(self) -> None:
        self.seen: set[bytes] = set()
        self.statuses: dict[str, Counter[str]] = defaultdict(Counter)
        self.findings: Counter[str] = Counter()
        self.verdicts, self.public, self.seconds = 0, 0, 0.0

    def add(self, rows: list[Row], seconds: float, is_public: bool, verbose: bool) -> None:
        self.seconds += seconds
        for row in rows:
            if row.digest not in self.seen or row.finding == WRONG:
                self.seen.add(row.digest)
                self.statuses[row.family][row.status] += 1
                self.findings[row.finding] += 1
                self.verdicts += row.status in VERDICTS
                self.public += is_public and row.status in VERDICTS
                if row.evidence and (verbose or row.finding in (WRONG, FAILED)):
                    print(f"{row.finding}: {row.evidence}")
        print(f"{self.verdicts} verdicts, {self.findings[WRONG]} wrong, {self.seconds:.0f} CPU s", flush=True)

    def show(self) -> None:
        table = {name: self.statuses[name] for name in FAMILIES if name in self.statuses}
        table["all"] = sum(table.values(), Counter())
        print(f"{'family':<14}", *(f"{column:>8}" for column in ("claims", *VERDICTS, "neither")))
        for family, counts in table.items():
            decided = [counts[verdict] for verdict in VERDICTS]
            print(
                f"{family:<14}",
                *(f"{x:>8}" for x in (counts.total(), *decided, counts.total() - sum(decided))),
            )
        for finding in sorted({*self.findings, MISJUDGED, WRONG} - {""}):
            print(f"{finding}: {self.findings[finding]}")
        print(f"verdicts by way of `prove` and `check`: {self.public} of {self.verdicts}")
        print(f"CPU time for each verdict: {1000 * self.seconds / max(self.verdicts, 1):.1f} ms")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=2000, help="how many verdicts on distinct claims")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=0.05, help="the CPU time for each search")
    parser.add_argument(
        "--families", nargs="+", choices=list(FAMILIES), default=list(FAMILIES), metavar="NAME"
    )
    parser.add_argument("--public-every", type=int, default=20, metavar="BATCHES")
    parser.add_argument("--z3", action="store_true", help="also ask z3 about each proof in real symbols")
    parser.add_argument("--verbose", action="store_true", help="print the statements that sympy changed")
    options, tally = parser.parse_args(), Tally()

    gc.set_threshold(50_000)
    numbers = range(10 + 10 * options.count // BATCH)  # a small family may run out of distinct claims
    pool = multiprocessing.Pool(options.jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    with suppress(KeyboardInterrupt), pool:  # in this order, as `timeout` interrupts twice
        for rows, seconds, is_public in pool.imap(partial(run_batch, options), numbers):
            tally.add(rows, seconds, is_public, options.verbose)
            if tally.verdicts >= options.count:
                break
    tally.show()
    return int(tally.findings[WRONG] + tally.findings[FAILED] > 0)


if __name__ == "__main__":
    sys.exit(main())
