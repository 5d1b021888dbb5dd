"""Unicode prose as LaTeX that pdflatex reads with its basic fonts. None of the text becomes a command."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence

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
SET_NAME = "[A-ZŜ][₀-₉]*ᶜ?"
STOPS = ".,;:"
INFIX = set("=≤≥≠<>+-−≈∈⊂⊆→↦⟹×·")
OPERAND = re.compile(rf"([^A-Za-z]|{'|'.join(FUNCTIONS)}|_[A-Za-z]++|[A-Za-z]{{1,2}}(?![A-Za-z]))++")
MAX_FORMULA_WORDS = 30
MATH_TOKEN = re.compile(
    rf"(?<=[a-zα-ω)\u0302⁰])\[(?P<set>{SET_NAME})\]|(?P<below>[{LOWERED}]+|(?<=‖)∞|(?<=ℓ)[012∞])|(?P<above>[{RAISED}]+)|_(?P<index>[A-Za-z0-9]+|[α-ω])"
    r"|(?P<word>[A-Za-z]{3,}(?![\u0302-\u0305])|Pr)|(?P<letter>.)(?P<accent>[\u0302-\u0305]?)"
)
SIGNS_OF_MATH = re.compile(rf"[{''.join(SYMBOLS).replace('…', '')}{LOWERED}{RAISED}\u0302-\u0305]")


def prose(text: str, formulas: Mapping[str, str] | None = None) -> str:
    """Each run of mathematical words is set as one formula. `formulas` gives the LaTeX of any known text."""
    words = _with_formulas(unicodedata.normalize("NFC", text).split(), formulas or {})
    shown = []
    while words:
        count = _formula_length(words, formulas or {})
        run, words = words[: count or 1], words[count or 1 :]
        shown.append(_formula(run, formulas or {}) if count else "".join(map(_character, run[0])))
    return " ".join(shown)


def plain(text: str) -> str:
    """Without guessing at mathematics, for ids and names."""
    return "".join(map(_character, unicodedata.normalize("NFC", text))).replace("--", "-{}-")


def ascii_only(formula: str) -> str:
    """A printed formula has other characters only in the names that it sets as text."""
    return re.sub(r"[^\x00-\x7f]", lambda match: _character(match[0]), formula)


def _with_formulas(words: list[str], formulas: Mapping[str, str]) -> list[str]:
    """A known formula counts as one word."""
    joined = []
    while words:
        ends = range(min(len(words), MAX_FORMULA_WORDS), 1, -1) if formulas else ()
        end = next((end for end in ends if " ".join(words[:end]).rstrip(STOPS) in formulas), 1)
        joined.append(" ".join(words[:end]))
        words = words[end:]
    return joined


def _formula_length(words: Sequence[str], formulas: Mapping[str, str]) -> int:
    """How many of the first words make up a formula. A number, say, does so only beside a sign."""
    depth = 0
    for count, word in enumerate(words):
        core = word.rstrip(STOPS)
        beside = [*words[max(count - 1, 0) : count], *(words[count + 1 : count + 2] if word == core else ())]
        is_known = core in formulas and not (core.isalpha() and core.isascii()) and not core.isdecimal()
        is_call = core.startswith(tuple(f"{name}(" for name in FUNCTIONS))
        is_plain = is_known or is_call or re.fullmatch("[B-HJ-Zb-z=+<>-]", core) or SIGNS_OF_MATH.search(core)
        is_operand = depth > 0 or any(neighbour in INFIX for neighbour in beside)
        is_joined = not count or is_operand or word in INFIX
        if not (is_joined and (is_plain or (is_operand and OPERAND.fullmatch(core)))):
            return count
        depth += sum(map(core.count, "([⟨")) - sum(map(core.count, ")]⟩"))
        if word != core and not (depth > 0 and word == core + ","):
            return count + 1
    return len(words)


def _formula(words: Sequence[str], formulas: Mapping[str, str]) -> str:
    last = words[-1].rstrip(STOPS)
    parts = [formulas.get(word) or _spelt(word) for word in (*words[:-1], last)]
    return f"${_with_roots(' '.join(parts))}${words[-1][len(last) :]}"


def _spelt(word: str) -> str:
    """As terms are printed in LaTeX: v[S] is v with the index S, and #S is |S|."""
    shown, scripts = "", set[str]()
    for token in MATH_TOKEN.finditer(re.sub(rf"#({SET_NAME})", r"|\1|", word)):
        part = _math_token(token)
        kind = part[2] if part.startswith(("{}^", "{}_")) else ""
        is_attached = (
            kind and shown and kind not in scripts
        )  # otherwise the empty group rules out a double script
        scripts = {*scripts, kind} if is_attached else {kind}
        shown = shown.rstrip() + part[2:] if is_attached else shown + part
    return shown.strip()


def _with_roots(latex: str) -> str:
    latex = re.sub(r"\\surd ([A-Za-z]|[0-9]+)(?![_^A-Za-z(])", r"\\sqrt{\1}", latex)
    while (start := latex.rfind(r"\surd (")) >= 0:
        inside = latex[start + 7 :]
        ends = (
            i for i, c in enumerate(inside) if c == ")" and inside[:i].count("(") == inside[:i].count(")")
        )
        end = next(ends, None)
        if end is None or inside[:end].count("{") != inside[:end].count("}"):
            break
        latex = rf"{latex[:start]}\sqrt{{{inside[:end]}}}{inside[end + 1 :]}"
    return latex


def _math_token(token: re.Match[str]) -> str:
    if token["set"]:
        return f"{{}}_{{{_spelt(token['set'])}}}"
    if token["below"] or token["above"] or token["index"]:
        letters = unicodedata.normalize("NFKC", token[0].lstrip("_"))
        script = r"\top" if token[0] == "ᵀ" else "".join(map(_math_character, letters))
        script = rf"\mathrm{{{letters}}}" if re.fullmatch("[A-Za-z]{2,}", letters) else script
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
