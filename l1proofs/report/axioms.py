"""The table of axioms, as Markdown, from the axioms themselves.

python -m l1proofs.report.axioms docs/trust.md
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

from l1proofs.report.files import write_atomically
from l1proofs.report.text_tables import escaped
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.axioms import Form
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories.table import THEORIES

START, END = "<!-- axioms -->", "<!-- /axioms -->"


def axioms_as_markdown() -> str:
    return "\n".join(_lines()).strip()


def _lines() -> Iterator[str]:
    for theory in (theory for theory in THEORIES if theory.AXIOMS):
        yield f"\n### {theory.__name__.rpartition('.')[2].replace('_', ' ').capitalize()}\n"
        yield "| axiom | in words | of | statement | where |\n|---|---|---|---|---|"
        for axiom in theory.AXIOMS:
            for form in axiom.forms:
                name, words = (f"`{axiom.name}`", axiom.words) if form is axiom.forms[0] else ("", "")
                parameters = ", ".join(map(as_text, form.parameters))
                cells = map(
                    escaped, (words, parameters, as_text(form.statement), "; ".join(conditions(form)))
                )
                yield f"| {name} | {' | '.join(cells)} |"


def conditions(form: Form) -> Iterator[str]:
    """A named term that is no variable, such as β̂, stands only for terms of its kind."""
    for term in walk(*form.parameters, form.statement):
        if term.op.signature.is_named and not term.op.is_variable:
            yield f"{as_text(term)} = {term.op.tag}({', '.join(map(as_text, term.args[1:]))})"
    yield from (condition.words.format(as_text(condition.pattern)) for condition in form.conditions)
    yield from (f"{as_text(each.variable)} is {each.words}" for each in form.derived)


def with_axioms(page: str) -> str:
    before, _, rest = page.partition(START)
    _, end, after = rest.partition(END)
    if not end:
        raise ValueError(f"it must hold {START} and then {END}")
    return f"{before}{START}\n\n{axioms_as_markdown()}\n\n{END}{after}"


def main(page: Path) -> None:
    """Rewrite the table of axioms between its two markers."""
    try:
        write_atomically(page, with_axioms(page.read_text("utf-8")))
    except (OSError, ValueError) as error:
        print(f"error: cannot put the axioms in {page}: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    parser = ArgumentParser(description=main.__doc__)
    parser.add_argument("page", type=Path, help="The page whose table to rewrite.")
    main(parser.parse_args().page)
