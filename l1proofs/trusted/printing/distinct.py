"""Within one statement, two terms print alike only if they have the same value and the same domain."""

from __future__ import annotations

import re
from functools import lru_cache

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.limits import metered
from l1proofs.trusted.printing.names import quoted
from l1proofs.trusted.printing.notation import EXPLICIT, TEX, TEXT
from l1proofs.trusted.printing.sentences import meanings
from l1proofs.trusted.printing.terms import Printer
from l1proofs.trusted.terms.signatures import VECTOR
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import walk

_TEX_TOKEN = re.compile(r"\\text\{[^{}]*\}|\\[A-Za-z]+|\\.|\S")
_TAKE_AN_ARGUMENT = {"_", "^", r"\frac", r"end \frac", r"\sqrt", r"\mathrm", r"\hat", r"\tilde", r"\bar"}


@lru_cache(maxsize=256)
def require_distinct_printing(*terms: Term) -> None:
    """Terms such as x·1 and x may print alike: they still do with all their names and parts spelt out."""
    printer = Printer()
    seen: dict[tuple[str, str], Term] = {}
    with metered():
        meanings(*terms)  # for its cost: a statement that is too large to print is refused here
        for term in walk(*terms):
            if term.name is not None and seen.setdefault(("name", term.name), term) is not term:
                raise StatementError(
                    "two different symbols are named '{}': use one symbol throughout, or rename the other",
                    quoted(term.name)[1:-1],
                )
            text = printer.show(term, TEXT)
            for look in (("text", text), ("LaTeX", _typeset(printer.show(term, TEX)))):
                other = seen.setdefault(look, term)
                if other is not term and printer.show(other, EXPLICIT) != printer.show(term, EXPLICIT):
                    raise StatementError(
                        "two different terms print alike in {}, {} and {}: rename a symbol in one of them",
                        look[0],
                        *(_described(each, printer) for each in (other, term)),
                    )
        _require_own_letters(walk(*terms), printer)


def _require_own_letters(parts: list[Term], printer: Printer) -> None:
    """A norm is applied as an operator is, so beside the risk R(f) a norm's R(g) would pass for a risk."""
    norms = {printer.show(part) for part in parts if part.sort == "norm" and part.name}
    for part in parts:
        is_of_a_vector = part.op.text[:1].isalpha() and part.args[-1].sort == VECTOR
        if is_of_a_vector and (letters := printer.show(part).partition("(")[0]) in norms:
            raise StatementError("{} would pass for a value of the norm {}: rename the norm", part, letters)


def _described(term: Term, printer: Printer) -> str:
    if term.name is not None:
        return f"the {term.sort} named {quoted(term.name)}"
    return f"{printer.show(term)} = {term.op.tag}({', '.join(map(printer.show, term.args))})"


def _typeset(latex: str) -> str:
    """Without the spaces and the braces that leave no mark on the page."""
    marks: list[str] = []
    openers = []
    for token in _TEX_TOKEN.findall(latex):
        if token == "{":
            openers.append(marks[-1] if marks and marks[-1] in _TAKE_AN_ARGUMENT else "")
            marks += ["{"] * bool(openers[-1])
        elif token == "}":
            marks += [f"end {opener}"] if (opener := openers.pop()) else []
        elif token != r"\,":
            marks.append(token)
    return " ".join(marks)
