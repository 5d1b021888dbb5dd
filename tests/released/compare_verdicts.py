"""Holds the catalogue's verdicts against those of release c260a5a.

    l1proofs check --json > RESULTS.json
    python tests/released/compare_verdicts.py RESULTS.json

Exits 1 if a pinned claim or step is missing, has another label, or has another finding on its printed proof.
New claims are fine, and so is a proof of one that was tested or cited. That of a tested one may assume
cited claims.
"""

import argparse
import json
import sys
from pathlib import Path

PINNED = Path(__file__).parents[1] / "stored" / "verdicts-c260a5a.json"


def by_id(results):
    return {entry["id"]: entry for entry in (*results["claims"], *results["steps"])}


def rests_on_cited_claims(entry, today):
    assumed = entry.get("assumptions", [])
    is_assuming = entry["label"] == f"proved (assuming {', '.join(assumed)})"
    return is_assuming and all(today.get(id, {}).get("verdict") == "cited" for id in assumed)


def differences(pinned, results):
    today = by_id(results)
    for id, old in by_id(pinned).items():
        if id not in today:
            yield f"{id}: missing"
            continue
        new = today[id]
        is_now_proved = old["verdict"] in ("tested", "cited") and new["label"] == "proved"
        is_now_proved |= old["verdict"] == "tested" and rests_on_cited_claims(new, today)
        if new["label"] != old["label"] and not is_now_proved:
            yield f"{id}: was {old['label']}, is {new['label']}"
        if old["printed_proof"] not in (None, new["printed_proof"]):
            yield f"{id}: its printed proof was {old['printed_proof']}, is {new['printed_proof'] or 'undecided'}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("results", type=Path, metavar="RESULTS.json")
    pinned = json.loads(PINNED.read_bytes())
    found = list(differences(pinned, json.loads(parser.parse_args().results.read_bytes())))
    print("\n".join(found) or f"all {len(by_id(pinned))} pinned verdicts hold")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
