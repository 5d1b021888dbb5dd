"""The options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

PLOT_FORMATS = (".png", ".svg", ".pdf")

Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same results.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Processes. Default: one for each core.")]
Trials = Annotated[int | None, typer.Option(min=0, help="For each claim. Default: its own, usually 100.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
NoCache = Annotated[
    bool,
    typer.Option("--no-cache", envvar="L1PROOFS_NO_CACHE", help="Neither read nor write .l1proofs_cache."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of the table.")]


def check_plot_path(path: Path | None) -> None:
    """Before the run, so that a slip does not cost its results."""
    if path is None:
        return
    if path.suffix.lower() not in PLOT_FORMATS:
        raise ValueError(f"the plot's name must end in one of {', '.join(PLOT_FORMATS)}, unlike {path}")
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise ValueError(f"cannot write {path}: --plot needs a file in a writable folder that exists")
