"""Holds a full check of the catalogue to its trials, and to having no warning.

l1proofs check --no-cache --json > RESULTS.json
python tests/catalogue/shortfalls.py RESULTS.json
"""

import json
import sys
from pathlib import Path

import l1proofs as lp
from l1proofs.trusted.terms.traversal import leaves


def shortfalls(results, claims):
    entries = {entry["id"]: entry for entry in (*results["claims"], *results["steps"])}
    for claim in claims:
        if (entry := entries.get(claim.id)) is None:
            yield f"{claim.id}: missing"
            continue
        yield from (f"{claim.id}: {warning}" for warning in entry["warnings"])
        # A counterexample ends the trials, and words or a contradiction allow none.
        if claim.judgement and entry["verdict"] not in ("refuted", "vacuous"):
            wanted = claim.trials if leaves(*claim.judgement.terms) else 1
            if entry["trials"] < wanted:
                yield f"{claim.id}: {entry['trials']} of {wanted} trials"


if __name__ == "__main__":
    found = list(shortfalls(json.loads(Path(sys.argv[1]).read_bytes()), lp.catalogue()))
    print("\n".join(found) or "each claim had its trials, and none has a warning")
    sys.exit(bool(found))
