"""Mutate the proved claims of the catalogue, and count how many mutants the toolkit decides.

    python benchmarks/mutations.py [ID-PATTERN]... [--jobs J] [--seed K] [--sample CLAIMS]

Every mutant that is proved is also attacked by the counterexample search, and one that is both fails the run.
"""

from __future__ import annotations

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial

import sympy as sp

import l1proofs as lp
from l1proofs.audit import loading
from l1proofs.audit.parallel import run_jobs
from l1proofs.audit.results import Result
from l1proofs.falsify.search.counterexamples import find_counterexample
from l1proofs.prover.proofs import find_proof

KINDS = ("drop a hypothesis", "flip a sign", "lower a constant")
OUTCOMES = ("refuted", "proved", "undecided", "undefined", "BOTH")
LOWERED = sp.Rational(9, 10)
CROSS_CHECK_EFFORT = 0.5
C = sp.Symbol("C_least", positive=True)


def mutants(result: Result) -> Iterator[tuple[str, str, lp.Claim]]:
    claim = result.claim
    statement, given = claim.statement, claim.given
    mutant = partial(lp.Claim, "mutant", using=claim.using, probability=claim.probability)
    for hypothesis in given:
        rest = [other for other in given if other is not hypothesis]
        yield KINDS[0], str(hypothesis), mutant(statement, rest)
    for term, flipped in sign_flips(statement):
        yield KINDS[1], str(term), mutant(flipped, given)
    if is_inequality(statement) and (best := least_factor(result)):
        lowered = sp.Le(statement.lts, LOWERED * best * statement.gts, evaluate=False)
        yield KINDS[2], f"right side times {LOWERED * best}", mutant(lowered, given)


def is_inequality(statement: sp.Basic) -> bool:
    return isinstance(statement, sp.Le | sp.Lt | sp.Ge | sp.Gt)


def sign_flips(statement: sp.Basic) -> Iterator[tuple[sp.Expr, sp.Basic]]:
    """The statement with one addend of one side negated."""
    for position, part in enumerate(statement.args):
        if statement.is_Relational:
            addends = [addend for addend in sp.Add.make_args(part) if addend != 0]
            changes = [(a, sp.Add(-a, *(b for b in addends if b is not a))) for a in addends]
        else:
            changes = list(sign_flips(part)) if isinstance(statement, sp.And) else []
        for term, changed in changes:
            parts = [*statement.args[:position], changed, *statement.args[position + 1 :]]
            yield term, statement.func(*parts, evaluate=False)


def least_factor(result: Result) -> sp.Expr | None:
    """The least factor of the right side that the standard facts allow, or else the one that trials need."""
    claim = result.claim
    if claim.probability is None:
        scaled = claim.statement.lts <= C * claim.statement.gts
        best = lp.best_constant(scaled, C, claim.given, seconds=5).value if scaled.has(C) else None
        if best is not None and best.is_number and 0 < best <= 1:
            return best
    return sp.Rational(f"{min(result.tightness, 1):.3g}") if result.tightness else None


def outcome(claim: lp.Claim, seed: int) -> str:
    mutant, result = claim.judgement, claim.check(seed=seed)
    if result.error:
        print(result.error, file=sys.stderr)
        return "BOTH" if "proved and refuted" in result.error else "undecided"
    if result.verdict == "refuted":
        return "refuted"
    if result.certified or find_proof(mutant, None, use_z3=False).theorem:
        return "BOTH" if find_counterexample(mutant, seed=seed, effort=CROSS_CHECK_EFFORT) else "proved"
    return "undefined" if "is defined" in result.reason else "undecided"


def mutate(id: str, seed: int) -> list[tuple[str, str, str, str]]:
    (claim,) = loading.select([id])
    result = claim.check(seed=seed)
    if not result.certified:
        return []
    rows = []
    for kind, change, mutant in mutants(result):
        rows.append((id, kind, change, outcome(mutant, seed)))
        if rows[-1][-1] not in OUTCOMES[:2]:
            print(*rows[-1], sep=" | ", flush=True)
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("patterns", nargs="*", metavar="ID-PATTERN")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sample", type=int, help="mutate only so many claims, drawn with the seed")
    options = parser.parse_args()
    claims = [claim for claim in loading.select(options.patterns) if not isinstance(claim, lp.Step)]
    ids = [claim.id for claim in claims if claim.expect == "proved"]
    if options.sample is not None:
        ids = random.Random(options.seed).sample(ids, min(options.sample, len(ids)))
    batches = run_jobs(partial(mutate, seed=options.seed), ids, jobs=options.jobs, description="Mutating")
    rows = [row for batch in batches for row in batch]

    print(f"\n{len(rows)} mutants of {sum(map(bool, batches))} proved claims")
    print(" " * 18 + "".join(f"{name:>11}" for name in (*OUTCOMES, "decided")))
    for kind in (*KINDS, "all"):
        counts = Counter(row[3] for row in rows if kind in (row[1], "all"))
        decided = (counts["refuted"] + counts["proved"]) / max(counts.total(), 1)
        print(f"{kind:18}" + "".join(f"{counts[name]:11}" for name in OUTCOMES) + f"{decided:11.1%}")
    return int(any(row[3] == "BOTH" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
