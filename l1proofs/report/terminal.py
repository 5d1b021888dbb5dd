"""Results as text: the table of a run, and the page of one claim."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from l1proofs.audit.declarations import VERDICTS
from l1proofs.audit.results import Result
from l1proofs.report.formulas import as_text
from l1proofs.report.reading import figures, is_uncertified, trials_sentence, verdict_meaning
from l1proofs.trusted.printing.sentences import meanings, one_line, theorem_sections

COLOURS = dict(zip(VERDICTS, ("red", "magenta", "green", "blue", "cyan", "yellow"), strict=True))
STEP_OUTCOMES = {True: "follows", False: "DOES NOT FOLLOW", None: "undecided"}


def console() -> Console:
    """Ids and notes are users' text, so nothing in them is markup."""
    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def _colour(result: Result) -> str:
    return "yellow" if is_uncertified(result) else COLOURS[result.verdict]


def rows_and_steps(results: Sequence[Result]) -> tuple[list[Result], list[Result]]:
    """A step, or a claim that was only cited, gets a row when it did not come out as expected."""
    everything = list(dict.fromkeys([*results, *(cited for result in results for cited in result.chain())]))
    asked = [result for result in results if not result.is_step] or results
    rows = [result for result in everything if result in asked or not result.as_expected]
    return rows, [result for result in everything if result not in rows]


def print_table(rows: Sequence[Result], explain: bool) -> None:
    """`explain` adds, for each claim that has no proof, what the search was missing."""
    out = console()
    cells = [("id", "verdict", "printed proof", "trials", "tightness")]
    cells += [(r.id, r.label, r.printed_proof or "", str(r.trials), figures(r.tightness)) for r in rows]
    widths = [max(len(row[column]) for row in cells) for column in range(5)]
    for result, row in zip([None, *rows], cells, strict=True):
        line = Text(style="" if result else "bold")
        for column, (cell, width) in enumerate(zip(row, widths, strict=True)):
            colour = _colour(result) if result and column == 1 else ""
            line.append((cell.ljust(width) if column < 3 else cell.rjust(width)) + "  ", colour)
        if result and not result.as_expected:
            line.append(f"← expected {_expectation(result)}", "bold red")
        line.rstrip()
        out.print(line)
    for result in rows:
        remarks = list(_alerts(result))
        if explain or not result.as_expected:
            remarks += _diagnosis(result)
            remarks += result.counterexample.lines() if result.counterexample else []
        if remarks:
            out.print(f"\n{result.id}: {result.label}", style="bold")
            out.print("\n".join(f"  {remark}" for remark in remarks))
    counts = Counter(result.label if is_uncertified(result) else result.verdict for result in rows)
    surprises = sum(not result.as_expected for result in rows)
    summary = ", ".join(f"{count} {label}" for label, count in counts.most_common())
    unproved = sum(result.is_unproved for result in rows)
    outcome = f"{surprises} not as expected" if surprises else "All as expected"
    out.print(
        f"\n{summary}. {outcome}"
        + f", {'and' if surprises else 'but'} {unproved} unproved" * bool(unproved)
        + "."
    )


def _expectation(result: Result) -> str:
    printed = result.claim.expect_printed
    return (result.claim.expect or "proved, cited or tested") + (
        f", printed proof {printed}" if printed else ""
    )


def _alerts(result: Result) -> Iterator[str]:
    if result.error:
        yield f"INTERNAL ERROR, please report it: {result.error}"
    if result.folds:
        yield verdict_meaning(result)
    yield from (f"warning: {warning}" for warning in result.warnings)


def _assignments(values: Mapping[Any, Any]) -> list[str]:
    return [f"  {as_text(term)} = {as_text(value)}" for term, value in values.items()]


def _diagnosis(result: Result) -> Iterator[str]:
    if result.verdict not in ("tested", "unknown", "cited"):
        return
    if result.reason:
        yield f"no proof: {result.reason}"
    if result.verdict != "cited" and not result.claim.assumed:
        yield f"facts tried: {', '.join(result.tried) or 'none'}"
    if result.not_excluded:
        yield "these facts allow the following values, which break the statement (no instance need have them):"
        yield from _assignments(result.not_excluded)


def _sections(result: Result) -> Iterator[tuple[str, list[str]]]:
    claim = result.claim
    yield "Source", [text for text in (claim.source, claim.cited and f"cited from {claim.cited}") if text]
    yield from theorem_sections(claim.judgement) if claim.judgement else [("Statement", [claim.words])]
    yield "Note", claim.note.splitlines()
    yield "Repair", [claim.repair] if claim.repair else []
    yield "Steps", [f"{cited.id} ({cited.label}): {_stated(cited)}" for cited in result.chain()[:-1]]
    yield "Proof", _proof(result)
    yield "Axioms", [", ".join(result.axioms) or "none"] if result.certificate else []
    yield "Search", list(_diagnosis(result))
    yield f"Printed proof: {result.printed_proof or 'undecided'}", list(_printed_steps(result))
    yield "Trials", trials_sentence(result).splitlines()
    if result.counterexample:
        yield "Counterexample", result.counterexample.lines()
        yield "To reproduce it", result.counterexample.python().splitlines()
    yield "Attention", list(_alerts(result))


def _stated(result: Result) -> str:
    return one_line(result.claim.judgement) if result.claim.judgement else result.claim.words


def _proof(result: Result) -> list[str]:
    return result.proof.lines() if result.proof else []


def _printed_steps(result: Result) -> Iterator[str]:
    for step in result.printed_steps:
        yield f"{step.label}: {one_line(step.judgement)}"
        yield "  " + "; ".join(filter(None, (STEP_OUTCOMES[step.follows], step.note, step.reason)))
        yield from ("  " + line for line in _assignments(step.values))


def print_sections(sections: Iterator[tuple[str, list[str]]]) -> None:
    out = console()
    for heading, lines in sections:
        if lines:
            out.print(heading, style="bold")
            out.print("\n".join(f"  {line}" for line in lines))


def print_heading(result: Result) -> None:
    title = f"  {result.claim.title}" if result.claim.title else ""
    console().print(Text.assemble((f"{result.id}: ", "bold"), (result.label, _colour(result)), title))


def print_claim(result: Result) -> None:
    print_heading(result)
    print_sections(_sections(result))


def print_derivation(results: Sequence[Result]) -> None:
    """The model once, then each step as a line of mathematics with its proof."""
    judgements = [result.claim.judgement for result in results if result.claim.judgement]
    print_sections(iter([("Throughout", meanings(*(term for j in judgements for term in j.terms)))]))
    out = console()
    for result in results:
        out.print()
        print_heading(result)
        lines = [_stated(result), *(f"  {line}" for line in _proof(result))]
        lines += result.claim.note.splitlines()
        lines += result.counterexample.lines() if result.counterexample else []
        lines += [f"gap in the printed proof, at {result.gap.label}"] if result.gap else []
        out.print("\n".join(f"  {line}" for line in (*lines, *_alerts(result))))
