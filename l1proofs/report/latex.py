"""One result as a LaTeX document that pdflatex compiles with the AMS packages alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any

from l1proofs.audit.results import Result
from l1proofs.language.tex_prose import ascii_only, plain, prose
from l1proofs.report import reading
from l1proofs.report.formulas import as_latex, as_text
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.printing.sentences import chance_of_failure, meanings
from l1proofs.trusted.recheck.listing import Shown, assignments
from l1proofs.trusted.terms.traversal import walk

WIDEST_MATRIX, TALLEST_MATRIX = 64, 30
"""In characters and in rows. A larger matrix would run off the page, so its rows are listed."""
PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=25mm]{geometry}
\usepackage{amsmath,amssymb,amsthm}
\theoremstyle{definition}
\newtheorem*{theorem}{Theorem}
\newtheorem*{claim}{Claim}
\newtheorem{lemma}{Lemma}
\newtheorem{assumption}[lemma]{Assumption}
% A display that breaks over lines when it is too long.
\newenvironment{formula}{\begin{center}\setlength{\lineskip}{6pt}$\displaystyle}{$\end{center}}
\setlength{\emergencystretch}{4em}
"""


def result_as_latex(result: Result) -> str:
    return "\n".join([PREAMBLE, r"\begin{document}", *_body(result), "", r"\end{document}"])


def _body(result: Result) -> Iterator[str]:
    claim, steps = result.claim, reading.proof_chain(result)
    yield rf"\section*{{{prose(claim.title) or plain(result.id)}}}"
    yield rf"\noindent Verdict of l1proofs on {plain(result.id)}: \textbf{{{plain(result.label)}}}."
    yield prose(reading.verdict_meaning(result))
    yield from _paragraph("Attention", map(prose, reading.alerts(result)))
    yield from _paragraph("Source", [prose(claim.source)])
    yield from _paragraph("Cited from", [prose(claim.cited)])
    model = _meanings(result)
    yield from _paragraph("Model", ["Throughout:", *_items(_defined(result, model))] if model else [])
    for step in steps:
        yield from _stated(step, "lemma" if step.certificate else "assumption", model)
        yield from _proof(step, steps)
    yield from _stated(
        result, "theorem" if result.verdict == "proved" and result.certified else "claim", model
    )
    yield from _proof(result, steps)
    yield from _evidence(result)


def _math(term: Any) -> str:
    return ascii_only(as_latex(term))


def _display(term: Any, punctuation: str = "") -> str:
    return f"\\begin{{formula}}\n  {_math(term)}{punctuation}\n\\end{{formula}}"


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def _paragraph(heading: str, lines: Iterable[str]) -> list[str]:
    body = list(filter(None, lines))
    return ["", rf"\paragraph{{{heading}.}}", *body] if body else []


def _items(lines: Iterable[str], kind: str = "itemize") -> list[str]:
    items = [rf"\item {line}" for line in lines]
    return [rf"\begin{{{kind}}}\setlength{{\itemsep}}{{0pt}}", *items, rf"\end{{{kind}}}"] if items else []


def _meanings(result: Result) -> list[str]:
    return meanings(*result.claim.judgement.terms) if result.claim.judgement else []


def _defined(result: Result, lines: Sequence[str]) -> list[str]:
    """Lines of the model, in which each term of the claim looks as it does in the theorem."""
    terms = walk(*result.claim.judgement.terms) if result.claim.judgement else []
    formulas = {as_text(term): _math(term) for term in terms}
    return [prose(line, formulas) for line in lines]


def _stated(result: Result, environment: str, known: Sequence[str]) -> Iterator[str]:
    """`known` are the lines of the model, which need not be repeated."""
    judgement = result.claim.judgement
    yield f"\n\\begin{{{environment}}}[{{{plain(result.id)}, {plain(result.label)}}}]"
    if own := [line for line in _meanings(result) if line not in known]:
        yield f"Here {'; '.join(_defined(result, own))}."
    yield from _judgement(judgement) if judgement else [prose(result.claim.words)]
    yield rf"\end{{{environment}}}"


def _judgement(judgement: Judgement) -> Iterator[str]:
    given = [f"${_math(hypothesis)}$" for hypothesis in judgement.given]
    opening = f"If {_listed(given)}, then" if given else "We have"
    if judgement.probability is not None:
        opening += f", with probability at least ${_math(judgement.probability)}$,"
    yield opening
    yield _display(judgement.goal, ".")


def _proof(result: Result, steps: Sequence[Result]) -> Iterator[str]:
    numbers = {s.id: f"{'Lemma' if s.certificate else 'Assumption'}~{n}" for n, s in enumerate(steps, 1)}
    if result.proof:
        yield r"\begin{proof}\leavevmode"
        yield result.proof.latex(lambda id: numbers.get(id, plain(id)))
        yield r"\end{proof}"


def _values(values: Mapping[Any, Any]) -> list[str]:
    return _items(f"${_math(term)} = {_math(value)}$" for term, value in values.items())


def _printed_proof(result: Result) -> Iterator[str]:
    for step in result.printed_steps:
        remarks = "; ".join(filter(None, (reading.STEP_OUTCOMES[step.follows], step.note, step.reason)))
        lines = [
            rf"\emph{{{prose(step.label)}}}.",
            *_judgement(step.judgement),
            f"This step: {prose(remarks)}.",
        ]
        yield "\n".join(lines + _values(step.values))


def _assignment(name: str, shown: Shown) -> str:
    if isinstance(shown, str):
        return prose(f"{name} = {shown}")
    width = sum(max(map(len, column)) + 2 for column in zip(*shown, strict=True))
    if width > WIDEST_MATRIX or len(shown) > TALLEST_MATRIX:
        rows = _items((prose(f"({', '.join(row)})") for row in shown), "enumerate")
        return "\n".join([f"{prose(name)} has the rows", *rows])
    body = r" \\ ".join(" & ".join(rf"\mbox{{{prose(cell)}}}" for cell in row) for row in shown)
    return rf"{prose(name)} $= \left(\begin{{array}}{{{'r' * len(shown[0])}}} {body} \end{{array}}\right)$"


def _evidence(result: Result) -> Iterator[str]:
    claim = result.claim
    if claim.judgement and (probability := claim.judgement.probability) is not None:
        meaning = "For every value of the fixed symbols, the probability that the hypotheses hold and the"
        yield from _paragraph(
            "Meaning", [meaning, f"statement fails is at most ${_math(chance_of_failure(probability))}$."]
        )
    yield from _paragraph("Note", [prose(claim.note)])
    if result.counterexample:
        found = result.counterexample.refutation
        lines = _items([*starmap(_assignment, assignments(found.data)), *map(prose, found.remarks())])
        yield from _paragraph("Counterexample", ["It fails on this instance:", r"\begin{flushleft}", *lines])
        yield r"\end{flushleft}"
    yield from _paragraph("Repair", [f"See {plain(claim.repair)}."] if claim.repair else [])
    if result.certificate:
        yield from _paragraph("Axioms", [plain(", ".join(result.axioms) or "None") + "."])
    elif result.reason:
        yield from _paragraph("Why there is no proof", [prose(result.reason) + "."])
    if result.printed_steps:
        heading = f"Printed proof: {result.printed_proof or 'undecided'}"
        yield from _paragraph(heading, ["Its steps are:", *_items(_printed_proof(result), "enumerate")])
    yield from _paragraph("Trials", [prose(reading.trials_sentence(result))])
