"""What a derivation script does when it is run alone."""

from __future__ import annotations

import inspect

from l1proofs.audit.declarations import CONSTRUCTED
from l1proofs.audit.run import check
from l1proofs.report.terminal import print_derivation


def display() -> None:
    """Check the claims that the calling file has made, and print them step by step.

    Exits with status 1 if one of them does not come out as expected.
    """
    results = check(inspect.stack(0)[1].frame.f_globals.get(CONSTRUCTED, []), jobs=1)
    print_derivation(results)
    if not all(result.as_expected for result in results):
        raise SystemExit(1)
