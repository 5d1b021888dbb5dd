"""Reading a user's table from a text file. Whatever is skipped or inferred goes into the notes."""

import csv
import io
import math
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from l1proofs.data.numerals import MISSING, decimal_mark, is_grouped, is_number, read_cell

MAX_BYTES = 100_000_000
# Commas and spaces also occur inside numbers, so they are tried last.
SEPARATORS = "\t;|, "
SAMPLED_ROWS = 50
# What stands for a number in a row of data, and so names no column: Inf, <0.01, 1.5mg, #DIV/0!
_MEASUREMENT = re.compile(r"(?i)[-+−]?inf(inity)?$|[<>#]|[-+−]?\d*[.,]\d")


class TableLine(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    """Cells are floats, NaN where missing, or text. The frame's index holds the file's line numbers."""

    frame: pd.DataFrame
    notes: list[str]


def read_table(
    path: str | os.PathLike[str],
    *,
    decimal: str | None = None,
    header: bool | None = None,
    skip_lines: int = 0,
    encoding: str = "utf-8",
) -> Table:
    """Read delimited text. `decimal` and `header` are inferred when they are None."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"the decimal mark must be '.' or ',', not {decimal!r}")
    text = _text(Path(path), encoding)
    separator = _separator(text, skip_lines)
    rows = list(_rows(text, separator, skip_lines))
    if not rows:
        raise ValueError(f"{path} is empty")
    notes: list[str] = []
    width = Counter(len(row.cells) for row in rows[1:] or rows).most_common(1)[0][0]
    names, rows = _split_header(rows, width, separator, header, notes)
    if not rows:
        raise ValueError(f"{path} has a header but no data")
    for line, cells in rows:
        if len(cells) < len(names) or any(cells[len(names) :]):
            raise ValueError(f"line {line} has {len(cells)} cells, but the table has {len(names)} columns")

    mark = decimal or decimal_mark(rows, separator)
    if mark == ",":
        notes.append("Commas in numbers are read as decimal marks.")
    grouped = next(((line, cell) for line, cells in rows for cell in cells if is_grouped(cell, mark)), None)
    if grouped:
        notes.append(f"Line {grouped[0]}: {grouped[1]} is read as {read_cell(grouped[1], mark):.15g}.")
    columns = {}
    for position, name in enumerate(names):
        values = [read_cell(row.cells[position], mark) for row in rows]
        if name and not re.fullmatch(r"Unnamed: \d+", name):
            columns[position] = values
        else:
            notes.append(_explain_unnamed(position, values, rows))
    frame = pd.DataFrame(columns, index=pd.Index([row.line for row in rows], name="line"))
    return Table(frame.set_axis([names[position] for position in columns], axis=1), notes)


def _text(path: Path, encoding: str) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path} is over {MAX_BYTES // 10**6} MB: pass an array to l1proofs.bounds instead")
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"there is no encoding called {encoding!r}") from None
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise ValueError(f"{path} is not {encoding} text: save it as CSV in UTF-8, or give --encoding")
    return text


def _rows(text: str, separator: str, skip_lines: int, strict: bool = True) -> Iterator[TableLine]:
    """The rows that are not blank."""
    lines = islice(io.StringIO(text, newline=None), skip_lines, None)
    padding = "\n" if separator == "\t" else None
    reader = csv.reader(
        (line.strip(padding) + "\n" for line in lines),
        delimiter=separator,
        skipinitialspace=True,
        strict=strict,
    )
    start = skip_lines + 1
    try:
        for cells in reader:
            cells = [" ".join(cell.split()) for cell in cells]
            if any(cells):
                yield TableLine(start, cells)
            start = skip_lines + reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ValueError(f"line {start} is not valid CSV; check its quotes ({error})") from None


def _separator(text: str, skip_lines: int) -> str:
    """The first that cuts most rows into several cells, of which one is a number; failing that, any cells."""
    fallback = None
    for separator in (separator for separator in SEPARATORS if separator in text):
        sample = [row.cells for row in islice(_rows(text, separator, skip_lines, False), SAMPLED_ROWS)]
        cut = [cells for cells in sample if len(cells) > 1]
        if 2 * len(cut) > len(sample):
            if any(is_number(cell) for cells in cut for cell in cells):
                return separator
            fallback = fallback or separator
    return fallback or ","


def _split_header(
    rows: list[TableLine], width: int, separator: str, header: bool | None, notes: list[str]
) -> tuple[list[str], list[TableLine]]:
    start = next((i for i, row in enumerate(rows) if not _is_title(row.cells, width)), 0)
    below = rows[start + 1].cells if start + 1 < len(rows) else []
    words = _count_words(below)
    is_better_header = words >= width - 1 and not any(map(is_number, below))
    if is_better_header and (len(rows[start].cells) != width or _count_words(rows[start].cells) < words):
        start, below = start + 1, []  # a title with separators in it
    line, names = rows[start]
    if header is None:
        header = _is_header(names, below)
        if not header and _may_number_the_columns(names, rows[start + 1 : start + SAMPLED_ROWS]):
            raise ValueError(
                f"line {line} holds whole numbers above decimals, so it may name the columns: "
                "say which with --header or --no-header"
            )
        if not header and start:
            raise ValueError(
                f"line {rows[start - 1].line} does not name all {width} columns of line {line}: "
                f"mend it, or give --no-header if it is a title"
            )
        if not header:
            notes.append(f"Line {line} is read as data, so the columns are x0, x1, … (else give --header).")
        elif any(map(is_number, names)):
            notes.append(f"Line {line} is read as the columns' names (else give --no-header).")
    if start:
        title = separator.join(filter(None, rows[0].cells))[:60]
        notes.append(f"Skipped what stands above line {line} as a title: {title!r}.")
    if not header:
        return [f"x{j}" for j in range(width)], rows[start:]
    data = rows[start + 1 :]
    names = [names[0].removeprefix("# "), *names[1:]]  # numpy.savetxt marks its header as a comment
    if names[0] == "#" and len(names) == width + 1:
        names = names[1:]
    if len(names) == width - 1:
        # R leaves the column of row names out of the header.
        return [*names, ""] if not any(row.cells[-1] for row in data) else ["", *names], data
    while len(names) > width and not names[-1]:
        names = names[:-1]
    return names, data


def _is_title(cells: list[str], width: int) -> bool:
    filled = [cell for cell in cells if cell]
    if all(map(is_number, filled)):
        return False
    if len(filled) == 1 and cells[0] and width > 1:
        return True
    return len(cells) < width - 1 or len(filled) <= (width - 1) // 2


def _is_header(cells: list[str], below: list[str]) -> bool:
    numbers = [cell for cell in cells if is_number(cell)]
    # pandas names columns 0, 1, 2 by default, but among whole numbers that could be data.
    if len(numbers) > 1 and numbers == [str(j) for j in range(len(numbers))] and "." in "".join(below):
        return True
    if len(cells) == len(below) and not cells[0] and _count_words(below[:1]):
        return True  # the empty corner above the rows' labels
    # One name above a number is enough, as in a table of numbered probes with a named response.
    above_numbers = [cell for cell, under in zip(cells[::-1], below[::-1], strict=False) if is_number(under)]
    if _count_words([cell for cell in above_numbers if not _MEASUREMENT.match(cell)]):
        return True
    return _count_words(cells) >= len(numbers)


def _may_number_the_columns(cells: list[str], rows: list[TableLine]) -> bool:
    """Whether all its numbers are whole and distinct, in columns that otherwise hold mostly decimals."""
    numbers = [cell for cell in cells if is_number(cell)]
    if len(numbers) < 2 or len(set(numbers)) < len(numbers) or not all(map(str.isdigit, numbers)):
        return False
    under = [cell for row in rows for cell in row.cells if is_number(cell)]
    return 2 * sum(cell.lstrip("-+−").isdigit() for cell in under) < len(under)


def _count_words(cells: list[str]) -> int:
    return sum(cell.lower() not in MISSING and not is_number(cell) for cell in cells)


def _explain_unnamed(position: int, values: list[float | str], rows: list[TableLine]) -> str:
    """Only an empty column, or a first one that labels the rows, may go without a name."""
    if all(isinstance(value, float) and math.isnan(value) for value in values):
        return f"Left out column {position + 1} of the file, which is empty and has no name."
    words = [row for row, value in zip(rows, values, strict=True) if isinstance(value, str)]
    whole = all(isinstance(value, str) or value.is_integer() for value in values)
    if position > 0 or not whole or (not words and len(set(values)) < len(values)):
        raise ValueError(f"column {position + 1} of the file has no name: name it or delete it")
    if 0 < 2 * len(words) < len(values):
        raise ValueError(
            f"line {words[0].line} is labelled {words[0].cells[0]!r} among numbered rows: "
            "delete it if it is a total, or else give it a number"
        )
    return "Left out the unnamed first column, as it labels the rows."
