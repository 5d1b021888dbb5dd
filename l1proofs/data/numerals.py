"""Numbers as spreadsheets write them: with a decimal point or a decimal comma, and grouped thousands."""

import math
import re
from collections.abc import Iterable

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", ".", "?", "-"})
_OTHER = {".": ",", ",": "."}
_SPACERS = " '’\u00a0\u202f"


def _grammar(mark: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}([{_OTHER[mark]}{_SPACERS}])\d{{3}}(?:\1\d{{3}})*"
    return re.compile(rf"[-+−]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.ASCII)


_GRAMMARS = {mark: _grammar(mark) for mark in _OTHER}


def is_number(cell: str) -> bool:
    return any(grammar.fullmatch(cell) for grammar in _GRAMMARS.values())


def is_grouped(cell: str, mark: str) -> bool:
    """Whether the other mark separates this number's thousands."""
    return _OTHER[mark] in cell and _GRAMMARS[mark].fullmatch(cell) is not None


def read_cell(cell: str, mark: str) -> float | str:
    """A number, NaN for a missing value, or else the text."""
    match = _GRAMMARS[mark].fullmatch(cell)
    if match is None:
        return math.nan if cell.lower() in MISSING else cell
    return float((cell.replace(match[1], "") if match[1] else cell).replace(",", ".").replace("−", "-"))


def decimal_mark(rows: Iterable[tuple[int, list[str]]], separator: str) -> str:
    """The mark of the first number that has only one reading. One like 1,234 has two."""
    doubtful = None
    for line, cells in rows:
        for cell in cells:
            marks = [mark for mark, grammar in _GRAMMARS.items() if grammar.fullmatch(cell)]
            if len(marks) == 1:
                return marks[0]
            if marks and doubtful is None and ("," in cell or "." in cell and separator != ","):
                doubtful = f"line {line}: {cell} may be a decimal or a number of thousands"
    if doubtful:
        raise ValueError(f"{doubtful}; say which with --decimal . or --decimal ,")
    return "."
