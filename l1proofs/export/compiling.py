"""Having Rocq check an export. Nothing else needs Rocq."""

import os
import shutil
import subprocess
from pathlib import Path

from l1proofs.export.development import FLAGS, OWN_FILES, library

MAX_SECONDS = 1800
HOW_TO_INSTALL = (
    "coqc is not on the PATH. Install it with `apt-get install coq`, `brew install coq` or `opam install coq`"
)


class NotAccepted(Exception):
    """Rocq did not accept a file."""


def _abridged(error: str) -> str:
    """The place comes first and the reason last, with every hypothesis in between."""
    return error if len(error) <= 2000 else f"{error[:200]}\n…\n{error[-1800:]}"


def compile_file(folder: Path, name: str, *flags: str) -> str:
    """What Rocq prints."""
    if not shutil.which("coqc"):
        raise ValueError(HOW_TO_INSTALL)
    # Setting up the default heap takes most of a second, and collecting it often a quarter of the rest.
    heap = {"OCAMLRUNPARAM": "s=2M,o=600"}
    try:
        command = ["coqc", "-q", *FLAGS, *flags, name]
        done = subprocess.run(
            command,
            cwd=folder,
            env=heap | dict(os.environ),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise NotAccepted(f"Rocq did not finish {name} in {MAX_SECONDS} s") from None
    if done.returncode:
        raise NotAccepted(f"Rocq rejected {name}:\n{_abridged(done.stderr.strip())}")
    return done.stdout


def compile_development(folder: Path) -> str:
    """Compile every file afresh, and return the assumptions that Rocq prints for the theorem."""
    return [compile_file(folder, name) for name in (*library(), *OWN_FILES)][-1]
