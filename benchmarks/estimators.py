"""The theorems about declared estimators: verdicts, CPU times and best constants.

python benchmarks/estimators.py
"""

from __future__ import annotations

import statistics
import time
from collections.abc import Iterator
from typing import Any

import sympy as sp

import l1proofs as lp
from l1proofs import size
from l1proofs.derivations.estimators import (
    basis_pursuit,
    constrained,
    dantzig,
    debiased,
    decomposable,
    elastic_net,
    group,
    post_lasso,
    ridge,
    slope,
    square_root,
    thresholded,
    weighted,
)

C = sp.Symbol("C", positive=True)


def bounds() -> Iterator[tuple[str, Any, Any, Any]]:
    """A name, a bound, its hypotheses and its facts. A theorem with steps is taken at the step that fixes it."""
    for claim in (
        *(constrained.slow, constrained.fast, dantzig.bounds, dantzig.smaller, basis_pursuit.denoising),
        *(weighted.bound, group.bounds, decomposable.bounds, ridge.bound, debiased.bound, slope.bounds),
        *(elastic_net.bounds, square_root.combined, post_lasso.oracle),
    ):
        for part in sp.And.make_args(claim.statement):
            if isinstance(part, sp.LessThan | sp.GreaterThan):
                yield claim.id, part, claim.given, None
    steps = [elastic_net.monotone.statement, elastic_net.shorter.statement]
    yield elastic_net.grouping.id, elastic_net.grouping.statement, steps, elastic_net.grouping.using[2:]
    few = size(thresholded.false) <= thresholded.B / thresholded.t
    given = [*thresholded.tuned, thresholded.close.statement]
    yield thresholded.selection.id, few, given, thresholded.selection.using[1:3]


def main() -> None:
    seconds: dict[str, list[float]] = {}
    for claim in lp.catalogue():
        if claim.id.startswith("estimators.") and not claim.is_step:
            start, result = time.process_time(), claim.check()
            seconds.setdefault(result.label, []).append(took := time.process_time() - start)
            helped = "using" if claim.using else "witness" if claim.witness else ""
            print(f"{claim.id:<40} {result.label:<8} {result.trials:>3} trials {took:5.1f} s  {helped}")
    for label, times in seconds.items():
        print(f"{len(times)} {label}: median {statistics.median(times):.1f} s, at most {max(times):.1f} s")
    print("\nThe least factor on each bound, where 1 says that its constant is best for the facts:")
    for name, bound, given, facts in bounds():
        print(f"{name:<40} {lp.best_constant(bound.lts <= C * bound.gts, C, given, facts).value}  {bound}")


if __name__ == "__main__":
    main()
