"""How Unicode text and LaTeX spell names, brackets, fractions, powers and roots."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from l1proofs.trusted.printing.names import GREEK, parsed
from l1proofs.trusted.terms.signatures import VECTOR

GREEK_COMMANDS = {letter: "\\" + name for name, letter in GREEK.items()} | {"ε": r"\varepsilon"}
ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304"}
RAISED = str.maketrans("0123456789*", "⁰¹²³⁴⁵⁶⁷⁸⁹∗")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Outside \text, these mean the same to pdflatex, MathJax and KaTeX.
SPECIAL_CHARACTERS = {c: "\\" + c for c in "#$%&_{}"} | {c: c for c in "<>|"}
SPECIAL_CHARACTERS |= {"\\": r"\backslash", "^": r"\wedge", "~": r"\sim", '"': "''"}
ONE_LETTER = re.compile(rf"[A-Za-z{''.join(GREEK_COMMANDS)}][\u0302-\u0304⁰¹²³⁴-⁹₀-₉]*")


class Level(IntEnum):
    """How tightly a piece of notation holds together."""

    CLAUSE = 0
    RELATION = 1
    SUM = 2
    QUOTIENT = 3
    PRODUCT = 4
    POWER = 5
    ATOM = 6


class Piece(NamedTuple):
    shown: str
    level: Level = Level.ATOM


def literal(words: str) -> str:
    """Any text, for LaTeX's math mode. None of it is read as a command."""
    runs = re.findall(r'[^#$%&_{}<>|\\^~"]+|.', re.sub(r"[\s\x00-\x1f\x7f]+", " ", words))
    return "".join(
        f"{{{SPECIAL_CHARACTERS[run]}}}" if run in SPECIAL_CHARACTERS else rf"\text{{{run}}}" for run in runs
    )


class Style:
    """Unicode text."""

    template = "text"
    signs = {"<=": "≤", ">=": "≥", "=": "=", "!=": "≠", "<": "<", ">": ">", "implies": "⟹"}

    @property
    def inline(self) -> Style:
        """For exponents and the arguments of log and exp, where a stacked fraction is too tall."""
        return INLINE_TEX if self is TEX else self

    def name(self, name: str, sort: str = "") -> str:
        if isinstance(groups := parsed(name, sort), str):
            return groups
        stem, accent, star, above, index, word, primes = groups
        scripts = ("*" if star else above).translate(RAISED) + index.translate(LOWERED)
        below = f"_{GREEK.get(word, word)}" if word else ""
        return GREEK.get(stem, stem) + ACCENTS.get(accent, "") + scripts + below + "′" * len(primes)

    def words(self, words: str) -> str:
        return words

    def fitted(self, shown: str) -> str:
        return shown

    def bracket(self, shown: str) -> str:
        return f"({shown})"

    def within(self, piece: Piece, level: Level) -> str:
        return piece.shown if piece.level >= level else self.bracket(piece.shown)

    def absolute(self, shown: str) -> str:
        return f"|{shown}|"

    def call(self, function: str, arguments: str) -> str:
        return function + self.bracket(arguments)

    def root(self, radicand: Piece) -> Piece:
        is_short = ONE_LETTER.fullmatch(radicand.shown) or radicand.shown.isdecimal()
        shown = radicand.shown if is_short and radicand.level == Level.ATOM else f"({radicand.shown})"
        return Piece(f"√{shown}", Level.POWER)

    def power(self, base: Piece, exponent: Piece) -> Piece:
        shown = self.within(base, Level.ATOM)
        if shown[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹" or exponent.shown == "0":
            shown = self.bracket(shown)
        if exponent.shown.isascii() and exponent.shown.isdecimal():
            return Piece(shown + exponent.shown.translate(RAISED), Level.POWER)
        return Piece(f"{shown}^{self.within(exponent, Level.ATOM)}", Level.POWER)

    def times(self, left: str, right: str) -> str:
        """What stands between two factors: nothing, where that cannot be misread."""
        if left.isdecimal():
            return "" if ONE_LETTER.fullmatch(right) or right[0] in "(‖⟨√|" else "·"
        if not ONE_LETTER.fullmatch(left):
            return "·"
        spells_a_word = left[0].isascii() and right[0].isascii()
        return "" if right[0] in "‖⟨√|" or (ONE_LETTER.fullmatch(right) and not spells_a_word) else "·"

    def product(self, pieces: Sequence[Piece]) -> Piece:
        if len(pieces) < 2:
            return pieces[0] if pieces else Piece("1")
        shown = [self.within(piece, Level.PRODUCT) for piece in pieces]
        joined = "".join(left + self.times(left, right) for left, right in pairwise(shown))
        return Piece(joined + shown[-1], Level.PRODUCT)

    def fraction(self, above: Piece, below: Piece) -> Piece:
        return Piece(f"{self.within(above, Level.PRODUCT)}/{self.within(below, Level.POWER)}", Level.QUOTIENT)


class Tex(Style):
    template = "tex"
    signs = Style.signs | {"<=": r"\leq", ">=": r"\geq", "!=": r"\neq", "implies": r"\Rightarrow"}
    PLAIN_BRACKETS = {r"\left\|": r"\lVert ", r"\right\|": r"\rVert ", r"\left|": r"\lvert "}
    PLAIN_BRACKETS |= {r"\right|": r"\rvert ", r"\left": "", r"\right": ""}

    def name(self, name: str, sort: str = "") -> str:
        if isinstance(groups := parsed(name, sort), str):
            return f"{{{literal(groups)}}}"
        stem, accent, star, above, index, word, primes = groups
        shown = rf"\{accent}{{{self._letters(stem)}}}" if accent else self._letters(stem)
        above = ("*" if star else above) + r"\prime" * len(primes)
        below = self._letters(word) if word else index
        if sort == VECTOR and len(word) == 1:  # a vector named v_S must not pass for v on the set S
            below = rf"\mathrm{{{word}}}"
        return shown + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")

    def _letters(self, word: str) -> str:
        return GREEK_COMMANDS.get(GREEK.get(word, word), word if len(word) == 1 else rf"\mathrm{{{word}}}")

    def words(self, words: str) -> str:
        return literal(words)

    def fitted(self, shown: str) -> str:
        """Brackets grow only around something tall: a hat or an index is no reason."""
        if re.search(r"\\frac|\\sqrt|\\middle|\\(left|right)\.", shown):
            return shown
        return re.sub(r"\\(left|right)(\\\||\||(?![a-z]))", lambda m: self.PLAIN_BRACKETS[m[0]], shown)

    def bracket(self, shown: str) -> str:
        return self.fitted(rf"\left({shown}\right)")

    def absolute(self, shown: str) -> str:
        return self.fitted(rf"\left|{shown}\right|")

    def call(self, function: str, arguments: str) -> str:
        command = "\\" + function if function != "sign" else r"\operatorname{sign}"
        return command + self.bracket(arguments)

    def root(self, radicand: Piece) -> Piece:
        return Piece(rf"\sqrt{{{radicand.shown}}}", Level.POWER)

    def power(self, base: Piece, exponent: Piece) -> Piece:
        shown = self.within(base, Level.ATOM)
        if re.search(r"\^\{[^{}]*\}$", shown) or exponent.shown == "0":
            shown = self.bracket(shown)
        return Piece(f"{shown}^{{{exponent.shown}}}", Level.POWER)

    def times(self, left: str, right: str) -> str:
        if right[0].isdecimal() or (left[-1].isdecimal() and right.startswith(r"\frac")):
            return r" \cdot "
        is_word = any(r"\mathrm" in side or r"\text" in side for side in (left, right))
        return r"\," if is_word or left.startswith(r"\sqrt") else " "

    def fraction(self, above: Piece, below: Piece) -> Piece:
        return Piece(rf"\frac{{{above.shown}}}{{{below.shown}}}", Level.PRODUCT)


class InlineTex(Tex):
    def fraction(self, above: Piece, below: Piece) -> Piece:
        return Style.fraction(self, above, below)


class Explicit(Style):
    """For comparing, not for reading: arithmetic as in text, on a digest of each other term's every part."""

    template = ""

    def times(self, left: str, right: str) -> str:
        return "·"


TEXT, TEX, INLINE_TEX, EXPLICIT = Style(), Tex(), InlineTex(), Explicit()
