"""How a command declares its arguments, and those that several commands share."""

import os
from argparse import ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any

PLOT_FORMATS = (".png", ".svg", ".pdf")


class Argument:
    """The settings are those of argparse's `add_argument`."""

    def __init__(self, name: str, help: str, **settings: Any) -> None:
        self.name, self.settings = name, settings | {"help": help}


def flag(name: str, help: str, **settings: Any) -> Argument:
    return Argument(name, help, action="store_true", **settings)


def at_least(least: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if int(text) < least:
            raise ArgumentTypeError(f"it must be at least {least}, not {text}")
        return int(text)

    return integer


def file_path(text: str) -> Path:
    if os.path.isdir(text or "."):
        raise ArgumentTypeError(f"{text!r} is a directory, not a file")
    return Path(text)


def folder_path(text: str) -> Path:
    if os.path.isfile(text):
        raise ArgumentTypeError(f"{text!r} is a file, not a directory")
    return Path(text)


SEED = Argument("--seed", "The same seed gives the same results. Default: 0.", type=at_least(0), default=0)
JOBS = Argument("--jobs", "Processes. Default: one for each core.", type=at_least(1))
TRIALS = Argument("--trials", "For each claim. Default: its own, usually 100.", type=at_least(0))
SCHEDULER = Argument("--scheduler", "Run on this Dask cluster.", metavar="ADDRESS")
NO_CACHE = flag("--no-cache", "Neither read nor write .l1proofs_cache.")
AS_JSON = flag("--json", "Print one JSON object instead of the table.", dest="as_json")
NO_PLOT = flag("--no-plot", "Save no plot.")
FILE = Argument(
    "file", "Look in this derivation file, not the catalogue.", metavar="FILE.py", nargs="?", type=Path
)


def uses_cache(no_cache: bool) -> bool:
    word = os.environ.get("L1PROOFS_NO_CACHE", "").strip().lower()
    return not no_cache and word in ("", "0", "false", "f", "no", "n", "off")


def check_plot_path(path: Path | None) -> None:
    """Before the run, so that a slip does not cost its results."""
    if path is None:
        return
    if path.suffix.lower() not in PLOT_FORMATS:
        raise ValueError(f"the plot's name must end in one of {', '.join(PLOT_FORMATS)}, unlike {path}")
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise ValueError(f"cannot write {path}: --plot needs a file in a writable folder that exists")
