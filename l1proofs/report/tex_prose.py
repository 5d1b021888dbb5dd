"""Unicode prose as LaTeX that pdflatex reads with its basic fonts. None of the text becomes a command."""

from __future__ import annotations

import re
import unicodedata

from l1proofs.trusted.printing.notation import GREEK_COMMANDS, SPECIAL_CHARACTERS


def _table(characters: str, commands: str) -> dict[str, str]:
    return {character: "\\" + name for character, name in zip(characters, commands.split(), strict=True)}


SYMBOLS = (
    GREEK_COMMANDS
    | _table("≤≥≠≈≡∝∼≪≫≲∈⊂⊆", "leq geq neq approx equiv propto sim ll gg lesssim in subset subseteq")
    | _table(
        "∉→←↦⇒⟹⇔↑↓", "notin to leftarrow mapsto Rightarrow Longrightarrow Leftrightarrow uparrow downarrow"
    )
    | _table("·⋅×±∓∘⊙∪∩∖∧∨¬", "cdot cdot times pm mp circ odot cup cap setminus wedge vee neg")
    | _table(
        "‖⟨⟩√∞∅∑∏∫∂∇∀∃", "Vert langle rangle surd infty emptyset sum prod int partial nabla forall exists"
    )
    | _table("ℓϵϕϑµ⌊⌋⌈⌉⊤⊥…", "ell epsilon phi vartheta mu lfloor rfloor lceil rceil top perp ldots")
    | _table("ℰℝℕℤℙ𝔼", "mathcal{E} mathbb{R} mathbb{N} mathbb{Z} mathbb{P} mathbb{E}")
    | _table("½⅓⅔¼¾", "tfrac12 tfrac13 tfrac23 tfrac14 tfrac34")
    | {"𝟏": r"\mathbf{1}", "−": "-", "∗": "{}^{*}", "′": r"{}^{\prime}"}
)
MATH_ACCENTS = _table("\u0302\u0303\u0304\u0305", "hat tilde bar bar")
TEXT_ACCENTS = _table(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "` ' ^ ~ = u . \" r H v c"
)
IN_TEXT = (
    {c: "\\" + c for c in "#%&_"}
    | {c: rf"\ensuremath{{{SPECIAL_CHARACTERS[c]}}}" for c in "${}<>|\\"}
    | _table("ßøØłŁæÆœŒ", "ss{} o{} O{} l{} L{} ae{} AE{} oe{} OE{}")
    | {"^": r"\^{}", "~": r"\~{}", '"': "''", "[": "{[}", "]": "{]}", "`": "{`}", "§": r"\ensuremath{\S}"}
    | {"–": "--", "—": "---", "‘": "{`}", "’": "'", "“": "``", "”": "''", "„": ",,", "…": r"\dots{}"}
)
FUNCTIONS = ("log", "exp", "max", "min", "sup", "inf", "Pr")
LOWERED, RAISED = "₀-₎ₐ-ₜᵢ-ᵥⱼ", "⁰¹²³⁴-ⁿᵀᶜᵐᵏᵖʲ"
MATH_TOKEN = re.compile(
    rf"(?P<below>[{LOWERED}]+|(?<=‖)∞)|(?P<above>[{RAISED}]+)|_(?P<index>[A-Za-z0-9]+|[α-ω])"
    r"|(?P<word>[A-Za-z]{3,}(?![\u0302-\u0305])|Pr)|(?P<letter>.)(?P<accent>[\u0302-\u0305]?)"
)
SIGNS_OF_MATH = re.compile(rf"[{''.join(SYMBOLS).replace('…', '')}{LOWERED}{RAISED}\u0302-\u0305]")


def prose(text: str) -> str:
    """Each word that holds a mathematical character is set as mathematics."""
    return " ".join(map(_word, unicodedata.normalize("NFC", text).split()))


def plain(text: str) -> str:
    """Without guessing at mathematics, for ids and names."""
    return "".join(map(_character, unicodedata.normalize("NFC", text))).replace("--", "-{}-")


def ascii_only(formula: str) -> str:
    """A printed formula has other characters only in the names that it sets as text."""
    return re.sub(r"[^\x00-\x7f]", lambda match: _character(match[0]), formula)


def _word(word: str) -> str:
    core = word.rstrip(".,;:")
    is_variable = re.fullmatch("[B-HJ-Zb-z=+<>-]", core)
    if not (is_variable or SIGNS_OF_MATH.search(core)):
        return "".join(map(_character, word))
    shown = "".join(map(_math_token, MATH_TOKEN.finditer(core))).strip()
    # An empty group before each script rules out a double one. A first script needs none.
    shown = re.sub(r"(?<=[A-Za-z0-9)\]]) ?\{\}(?=[_^])", "", shown)
    return f"${shown}${word[len(core) :]}"


def _math_token(token: re.Match[str]) -> str:
    if token["below"] or token["above"] or token["index"]:
        letters = unicodedata.normalize("NFKC", token[0].lstrip("_"))
        script = r"\top" if token[0] == "ᵀ" else " ".join(map(_math_character, letters))
        return f"{{}}{'^' if token['above'] else '_'}{{{script}}}"
    if token["word"]:
        return f"\\{token[0]} " if token[0] in FUNCTIONS else rf"\mathrm{{{token[0]}}}"
    letter = _math_character(token["letter"])
    return f"{MATH_ACCENTS[token['accent']]}{{{letter.strip()}}}" if token["accent"] else letter


def _math_character(character: str) -> str:
    if character in SYMBOLS:
        return SYMBOLS[character] + " " * SYMBOLS[character][-1].isalpha()
    if re.fullmatch(r"[A-Za-z0-9()\[\]+\-*/=<>|.,;:!?]", character):
        return character
    return rf"\text{{{_character(character)}}}"


def _character(character: str) -> str:
    if character in IN_TEXT:
        return IN_TEXT[character]
    if " " <= character <= "~":
        return character
    if character.isspace():
        return " "
    if character in SYMBOLS or re.fullmatch(f"[{LOWERED}{RAISED}]", character):
        (token,) = MATH_TOKEN.finditer(character)
        return rf"\ensuremath{{{_math_token(token)}}}"
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter in TEXT_ACCENTS:
        return TEXT_ACCENTS[letter] + "{}"
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in TEXT_ACCENTS:
        return f"{TEXT_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[U+{ord(character):04X}]}}"
