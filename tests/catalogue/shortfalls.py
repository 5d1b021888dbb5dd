"""Holds a full check of the catalogue to its trials, its certificates, its repairs, and to having no warning.

l1proofs check --no-cache --json > RESULTS.json
python tests/catalogue/shortfalls.py RESULTS.json
"""

import json
import sys
from pathlib import Path

import l1proofs as lp
from l1proofs.trusted.terms.traversal import leaves

ON_CITED_THEOREMS = {"thesis.2.13", "thesis.2.14", "thesis.2.14-tail"}
ON_CITED_THEOREMS |= {"thesis.lem-4.1.1-fixed", "thesis.thm-4.2.1-probability"}


def shortfalls(results, claims):
    entries = {entry["id"]: entry for entry in (*results["claims"], *results["steps"])}
    verdicts = {id: entry["verdict"] for id, entry in entries.items()}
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
        if entry["verdict"] == "proved" and not entry["certified"]:
            on_literature = {verdicts.get(id) for id in entry["assumptions"]} == {"cited"}
            if not (on_literature and (claim.is_step or claim.id in ON_CITED_THEOREMS)):
                yield f"{claim.id}: not certified"
        if entry["verdict"] == "refuted" and verdicts.get(claim.repair) not in ("proved", "cited", "tested"):
            yield f"{claim.id}: no repair that holds"


if __name__ == "__main__":
    found = list(shortfalls(json.loads(Path(sys.argv[1]).read_bytes()), lp.catalogue()))
    print("\n".join(found) or "each claim had its trials, its certificate or repair, and no warning")
    sys.exit(bool(found))
