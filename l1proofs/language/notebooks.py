"""A claim as a notebook displays it."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.printing.notation import literal
from l1proofs.trusted.printing.sentences import meanings
from l1proofs.trusted.printing.terms import as_latex

NOTEBOOK_WIDTH = 100


def claim_as_latex(heading: str, judgement: Judgement | None, words: str, proof: Sequence[str] = ()) -> str:
    """One display, for notebooks: the heading, the theorem, in small type what its symbols mean, and any proof."""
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
    rows += [r"\textit{Proof.}", *proof] if proof else []
    return r"$$\begin{array}{l}" + r" \\ ".join(rows) + r"\end{array}$$"
