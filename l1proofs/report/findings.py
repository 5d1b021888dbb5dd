"""The page of findings, as Markdown, from the JSON of a run.

l1proofs check --json > results.json
python -m l1proofs.report.findings results.json
"""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from l1proofs.report.files import write_atomically
from l1proofs.report.json_results import FORMAT, VERSION
from l1proofs.report.reading import TIGHTNESS, figures, is_erratum, is_twin
from l1proofs.report.sources import ABOUT_SOURCES, sources_of
from l1proofs.report.text_tables import escaped

Row = Mapping[str, Any]
TWINS = "deliberate mistakes that were refuted"
LONGEST_INSTANCE = 300
"""In characters. A longer counterexample is left to `l1proofs show`."""


def findings_as_markdown(run: Any) -> str:
    if not isinstance(run, dict) or (run.get("format"), run.get("version")) != (FORMAT, VERSION):
        raise ValueError(f"this is not the output of `l1proofs check --json` (version {VERSION})")
    try:
        return "\n\n".join(filter(None, _blocks(run))) + "\n"
    except KeyError as error:
        raise ValueError(f"the results have no field {error}") from None


def _blocks(run: Row) -> Iterator[str]:
    rows = run["claims"]
    by_id = {row["id"]: row for row in (*run["steps"], *rows)}
    counts = Counter(
        TWINS if is_twin(row["id"], row["label"]) else row["label"] for row in rows
    ).most_common()
    errata = [row for row in rows if is_erratum(row["id"], row["label"])]
    gaps = [row for row in rows if row["gap"]]
    surprises = ", ".join(escaped(row["id"]) for row in rows if not row["as_expected"])

    yield "# Findings"
    yield (
        f"{len(rows)} claims: {', '.join(f'{count} {escaped(label)}' for label, count in counts)}."
        f" Printed proofs with a gap: {len(gaps)}." + (f" Not as expected: {surprises}." if surprises else "")
    )
    yield (
        f"This page is generated from a run with seed {run['seed']}."
        " `l1proofs show ID` prints a claim's model, proof and counterexample. To regenerate it:"
    )
    yield "```\nl1proofs check --json > results.json\npython -m l1proofs.report.findings results.json\n```"
    if sources := sources_of(by_id):
        yield "\n".join(
            f"- The ids `{s.prefix}*` refer to {s.author}, *{s.title}* ({s.published})." for s in sources
        )
        yield ABOUT_SOURCES
    if errata:
        yield "## Errata"
        yield "Each of these statements fails on an instance that was rechecked in exact or interval arithmetic."
    for row in errata:
        yield from _entry(row)
        yield "\n".join(_erratum(row, by_id))
    if gaps:
        yield "## Gaps in printed proofs"
        yield "A step does not follow from what it cites. That says nothing against the statement itself."
    for row in gaps:
        yield from _entry(row)
        yield "\n".join(_gap(row))
    yield "## All claims"
    yield f"Trials count only if the hypotheses held. {TIGHTNESS}"
    yield "\n".join(_table(rows))


def _stated(row: Row) -> str:
    given = f"If {', '.join(row['given'])}: " if row["given"] else ""
    chance = f", with probability at least {row['probability']}" if row["probability"] else ""
    return escaped(given + row["statement"] + chance)


def _entry(row: Row) -> Iterator[str]:
    yield f"### {escaped(row['id'])}"
    yield " ".join(escaped(text.rstrip(".") + ".") for text in (row["title"], row["source"]) if text)
    yield f"> {_stated(row)}"
    yield escaped(row["note"])


def _nested(data: Any) -> str:
    if isinstance(data, list) and data and all(isinstance(row, list) for row in data):
        return f"[{'; '.join(', '.join(map(_nested, row)) for row in data)}]"
    return f"({', '.join(map(_nested, data))})" if isinstance(data, list) else str(data)


def _erratum(row: Row, by_id: Mapping[str, Row]) -> Iterator[str]:
    found = row["counterexample"]
    shown = found.get("shown", found["values"].items())  # earlier results have only the values
    instance = ", ".join(f"{name} = {_nested(data)}" for name, data in shown)
    is_short = 0 < len(instance) <= LONGEST_INSTANCE
    line = f"- Counterexample: {escaped(instance) if is_short else 'see `l1proofs show`'}."
    if found["left"]:
        line += f" The left side is {found['left']} and the right side is {found['right']}."
    if frequency := found["frequency"]:
        line += f" At least {frequency['failures']} of {frequency['draws']} fresh draws fail,"
        line += f" where a share of {float(frequency['allowed']):.4g} is allowed."
    yield line
    if repair := by_id.get(row["repair"]):
        yield f"- Repair: {escaped(repair['id'])}, {escaped(repair['label'])}. {_stated(repair)}"
    elif row["repair"]:
        yield f"- Repair: {escaped(row['repair'])}, not checked in this run."


def _gap(row: Row) -> Iterator[str]:
    gap = row["gap"]
    values = ", ".join(f"{term} = {value}" for term, value in gap["values"].items())
    yield f"- The statement is {escaped(row['label'])}."
    yield f"- The gap is at “{escaped(gap['step'])}”: {escaped(': '.join(filter(None, (gap['reason'], values))))}."


def _table(rows: list[Row]) -> Iterator[str]:
    yield "| id | verdict | printed proof | trials | tightness | source |"
    yield "|---|---|---|--:|--:|---|"
    for row in rows:
        cells = (
            row["id"],
            row["label"],
            row["printed_proof"] or "",
            str(row["trials"]),
            figures(row["tightness"]),
            row["source"],
        )
        yield f"| {' | '.join(map(escaped, cells))} |"


def main(results: Path, output: Path) -> None:
    """Write the page of findings."""
    try:
        write_atomically(output, findings_as_markdown(json.loads(results.read_bytes())))
    except (OSError, ValueError) as error:
        print(f"error: cannot make {output} from {results}: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    parser = ArgumentParser(description=main.__doc__)
    parser.add_argument("results", type=Path, help="The output of `l1proofs check --json`.")
    parser.add_argument("--output", type=Path, default=Path("docs/findings.md"), help="The page to write.")
    main(**vars(parser.parse_args()))
