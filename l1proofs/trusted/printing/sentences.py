"""A whole judgement as people read it: what its terms mean, its hypotheses, and its statement."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

import sympy as sp

from l1proofs.terms.nodes import Node, is_plain_symbol, walk
from l1proofs.terms.notation import literal
from l1proofs.terms.printing import as_latex, as_text

if TYPE_CHECKING:
    from l1proofs.kernel.judgements import Judgement

SIGNS = ("positive", "negative", "nonnegative", "nonpositive", "nonzero")
KINDS = {"prime": "prime", "even": "even integer", "odd": "odd integer", "integer": "integer"}
NOTEBOOK_WIDTH = 100


def meanings(*terms: sp.Basic) -> list[str]:
    """All that is assumed of the symbols in some terms, and the definition of each named one."""
    groups: dict[str, list[str]] = {}
    lines = []
    for term in walk(*terms):
        if is_plain_symbol(term):
            sign = next((word for word in SIGNS if getattr(term, f"is_{word}")), "")
            kind = next((words for key, words in KINDS.items() if getattr(term, f"is_{key}")), "real number")
            groups.setdefault(f"{sign} {kind}".strip(), []).append(as_text(term))
        elif isinstance(term, Node) and (line := term.meaning()):
            lines.append(line)
    symbols = [f"{', '.join(names)}: any {words}" for words, names in groups.items()]
    return list(dict.fromkeys(symbols + lines))


def one_line(judgement: Judgement) -> str:
    given = f"if {', '.join(map(as_text, judgement.given))}: " if judgement.given else ""
    chance = "" if judgement.probability is None else f", with probability ≥ {as_text(judgement.probability)}"
    return given + as_text(judgement.goal) + chance


def claim_as_latex(heading: str, judgement: Judgement | None, words: str) -> str:
    """One display, for notebooks: the heading, the theorem, and in small type what its symbols mean."""
    rows = [literal(heading).replace(r"\text{", r"\textbf{")]
    if judgement is None:
        rows += map(literal, textwrap.wrap(words, NOTEBOOK_WIDTH))
    else:
        for position, hypothesis in enumerate(judgement.given):
            rows.append(rf"\displaystyle {literal('and ' if position else 'If ')} {as_latex(hypothesis)}")
        lead = "then " if judgement.given else ""
        if judgement.probability is not None:
            chance = literal(f"{lead}with probability at least ")
            rows.append(rf"\displaystyle {chance} {as_latex(judgement.probability)}")
            lead = ""
        rows.append(rf"\displaystyle {literal(lead)} {as_latex(judgement.goal)}")
        lines = [part for line in meanings(*judgement.terms) for part in textwrap.wrap(line, NOTEBOOK_WIDTH)]
        rows += [rf"\scriptstyle {literal(line)}" for line in lines]
    return r"$$\begin{array}{l}" + r" \\ ".join(rows) + r"\end{array}$$"
