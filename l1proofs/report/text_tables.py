"""Numbers, tables and paragraphs as plain text, which reads the same in a terminal and in a file."""

import math
import re
import textwrap
from collections.abc import Sequence

from rich.cells import cell_len

from l1proofs.data.monte_carlo import Mean

WIDTH = 100


def number(value: float) -> str:
    """Four significant digits, and a dash for a bound that says nothing."""
    if not math.isfinite(value):
        return "—"
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e7 else f"{value:.4g}"


def estimate(mean: Mean | None) -> str:
    """A value ± its standard error, both cut at the error's second digit."""
    if mean is None:
        return "—"
    value, error = mean
    if error <= 1e-9 * abs(value):
        return f"{number(value)} ± 0"
    places = 1 - math.floor(math.log10(error))
    if not -5 <= places <= 7:
        return f"{value:.3e} ± {error:.1e}"
    return f"{value:.{max(places, 0)}f} ± {error:.{max(places, 0)}f}"


def share(mean: Mean, places: int = 3) -> str:
    return f"{mean.value:.{places}f} ± {mean.standard_error:.{places}f}"


def table(rows: Sequence[Sequence[object]], labels: int = 1) -> str:
    """The first `labels` columns are flush left, and the rest flush right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            (str.ljust if column < labels else str.rjust)(cell, width + len(cell) - cell_len(cell))
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    )


def paragraph(text: str, indent: str = "") -> str:
    return textwrap.fill(text, WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def escaped(text: str) -> str:
    """For Markdown. An underscore inside a word, and a bracket with no address after it, are already text."""
    marks = r"[\\`*|~$&]|<(?=\S)|^[#>+-]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(:]"
    return re.sub(marks, lambda mark: "\\" + mark[0], " ".join(text.split()))
