"""A proof as users hold it: numbered statements with their reasons, as text and as LaTeX."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from l1proofs.language.tex_prose import ascii_only, plain, prose
from l1proofs.language.translation import MODEL_LENGTHS, to_sympy
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.printing.notation import literal
from l1proofs.trusted.printing.terms import as_latex, as_text
from l1proofs.trusted.terms.term import FALSE, Term

WIDTH, SHORT = 110, 75
CONTRADICTION = "a contradiction"


@dataclass(frozen=True)
class ProofStep:
    number: int
    term: Term = field(repr=False)
    facts: tuple[str, ...] = ()
    """The words of each axiom that it applies."""
    claims: tuple[str, ...] = ()
    """The ids of the claims that it cites."""
    premises: tuple[int, ...] = ()
    hypotheses: tuple[Term, ...] = field(default=(), repr=False)
    remark: str = ""
    chance: Term | None = field(default=None, repr=False)
    theorem: Theorem | None = field(default=None, repr=False, compare=False)
    """The kernel's check. None for a hypothesis, and for a fact that the kernel itself wrote out."""
    lengths: tuple[str, ...] = field(default=MODEL_LENGTHS, repr=False)

    @property
    def statement(self) -> Any:
        return to_sympy(self.term, self.lengths)

    @property
    def probability(self) -> Any:
        return None if self.chance is None else to_sympy(self.chance, self.lengths)

    @property
    def is_contradiction(self) -> bool:
        return self.term is FALSE

    @property
    def reason(self) -> str:
        return self.worded(str, str, as_text)

    def worded(
        self, words: Callable[[str], str], claim: Callable[[str], str], formula: Callable[[Term], str]
    ) -> str:
        """The reason, given how to set prose, the id of a claim and a hypothesis."""
        used = [*map(claim, self.claims), *(f"({n})" for n in self.premises), *map(formula, self.hypotheses)]
        listed = " and ".join(filter(None, (", ".join(used[:-1]), *used[-1:])))
        before, slot, _ = self.remark.partition("{}")
        if slot:
            parts = [f"{words(before.strip())} {listed or 'the definitions'}"]
        else:
            parts = [listed and f"From {listed}", words(self.remark)]
        return ". ".join(filter(None, [*map(words, self.facts), *parts])) or "Algebra"

    def wrapped_reason(self, width: int) -> list[str]:
        """No hypothesis is broken over two lines."""
        reason = self.worded(str, str, lambda term: as_text(term).replace(" ", "\xa0"))
        parts = textwrap.wrap(reason, width, break_long_words=False, break_on_hyphens=False)
        return [part.replace("\xa0", " ") for part in parts]

    def text(self) -> str:
        chance = "" if self.chance is None else f", with probability ≥ {as_text(self.chance)}"
        return (CONTRADICTION if self.is_contradiction else as_text(self.term)) + chance

    def formula(self) -> str:
        shown = literal(CONTRADICTION) if self.is_contradiction else as_latex(self.term)
        return shown + (
            "" if self.chance is None else rf"\quad\text{{with probability}} \geq {as_latex(self.chance)}"
        )


@dataclass(frozen=True, repr=False)
class ProofChain:
    steps: Sequence[ProofStep]

    def lines(self) -> list[str]:
        """A reason stands beside its statement if both fit, and otherwise below it."""
        indent = len(str(len(self.steps))) + 4
        stated = [f"({step.number})".ljust(indent) + step.text() for step in self.steps]
        column = max((len(text) for text in stated if len(text) <= SHORT - 9), default=indent) + 3
        lines = []
        for text, step in zip(stated, self.steps, strict=True):
            marks = sum("\u0300" <= character <= "\u036f" for character in text)  # a hat takes no room
            reason = step.wrapped_reason(WIDTH - column)
            lines.append(
                text.ljust(column + marks) + reason.pop(0) if len(text) - marks < column - 1 else text
            )
            lines += [" " * column + part for part in reason]
        return lines

    def __str__(self) -> str:
        return "\n".join(self.lines())

    __repr__ = __str__

    def latex(self, claim: Callable[[str], str] = plain) -> str:
        """A list that needs amsmath and amssymb alone. `claim` sets the id of a cited claim."""
        items = []
        for step in self.steps:
            reason = step.worded(prose, claim, lambda term: f"${ascii_only(as_latex(term))}$")
            # A long formula needs the whole width, so its reason goes below.
            width, joint = (0.62, r"\hfill") if len(step.text()) <= SHORT else (1, r"\\*\hspace*{\fill}")
            formula = rf"\raggedright\lineskip=4pt $\displaystyle {ascii_only(step.formula())}$"
            items += [
                rf"\item[({step.number})] \parbox[t]{{{width}\linewidth}}{{{formula}}}{joint}",
                rf"  \parbox[t]{{0.36\linewidth}}{{\raggedright\footnotesize {reason}}}",
            ]
        opening = r"\begin{list}{}{\leftmargin=2.5em \labelwidth=2em}"
        return "\n".join([opening, *items, r"\end{list}"])

    def rows(self) -> list[str]:
        """For one display in a notebook, which has math mode alone."""
        rows = []
        for step in self.steps:
            rows.append(rf"({step.number})\quad \displaystyle {step.formula()}")
            rows += [rf"\qquad \scriptstyle {literal(part)}" for part in step.wrapped_reason(WIDTH)]
        return rows

    def _repr_latex_(self) -> str:
        return r"$$\begin{array}{l}" + r" \\ ".join(self.rows()) + r"\end{array}$$"
