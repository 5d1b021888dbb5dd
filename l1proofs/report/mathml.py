"""Statements as MathML, which browsers typeset without a script."""

from __future__ import annotations

import html
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from l1proofs.report.formulas import as_latex, as_text

BREAKS_BEFORE = set("≤≥<>=≠⇒+−")
WORDS = {"log", "exp"}
DEPTH = {"(": 1, "[": 1, "⟨": 1, ")": -1, "]": -1, "⟩": -1}
TIGHT = {"stretchy": "false", "lspace": "0", "rspace": "0"}


def as_mathml(term: Any) -> Markup:
    """Several `math` elements, as browsers break no line inside one, and text for when one is far too wide."""
    pieces = _from_latex(as_latex(term))
    return Markup('<span class="formula" data-plain="{}">{}</span>').format(as_text(term), pieces)


@lru_cache(maxsize=4096)
def _from_latex(latex: str) -> Markup:
    (row,) = convert_to_element(latex)
    for element in row.iter():
        _polish(element)
    return Markup("<wbr>".join(tostring(line, encoding="unicode", method="html") for line in _lines(row)))


def _polish(element: Element) -> None:
    """latex2mathml leaves entities in the text, and spaces some signs as if they were operators."""
    text = element.text = html.unescape(element.text or "")
    if element.tag == "mo" and text in ("‖", "|", "/", "⊤", "*", "∗") and "fence" not in element.attrib:
        element.attrib.update(TIGHT)
    elif element.tag == "mo" and text.isalpha():
        element.attrib.update(lspace="0.1em", rspace="0.05em")
    elif element.tag == "mi" and text in WORDS:
        element.tag = "mo"
        element.attrib.update(lspace="0.17em", rspace="0")
    elif element.tag == "mi" and len(text) == 1 and "Α" <= text <= "Ω":
        element.set("mathvariant", "normal")
    elif element.tag == "mover":
        accent = element[1]
        # Spacing accents, because browsers draw the combining ones to the left of their base.
        accent.text = {"^": "\u02c6", "~": "\u02dc"}.get(html.unescape(accent.text or ""), accent.text)
        accent.set("stretchy", "false")


def _sign(element: Element) -> str:
    base = element[0] if element.tag in ("msub", "msup", "msubsup") else element
    return base.text or ""


def _lines(row: Element) -> list[Element]:
    lines = [Element("math", displaystyle="true")]
    depth, open_bars, previous = 0, set[str](), "="
    for element in row:
        sign = _sign(element)
        is_joint = element.tag == "mtext" and sign.strip() in ("and", "or")
        is_infix = element.tag == "mo" and sign in BREAKS_BEFORE and previous not in BREAKS_BEFORE
        if not depth and not open_bars and (is_joint or is_infix):
            lines.append(Element("math", displaystyle="true"))
            element.attrib.update({"form": "infix"} if is_infix else {})
        lines[-1].append(element)
        open_bars ^= {sign} & {"‖", "|"}
        depth, previous = depth + DEPTH.get(sign, 0), sign
    return lines
