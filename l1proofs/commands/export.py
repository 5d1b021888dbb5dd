"""`l1proofs export`."""

import sys
from pathlib import Path

from l1proofs.commands.options import FILE, Argument, flag, folder_path

ARGUMENTS = (
    Argument("id", "A proved claim, such as thesis.2.26.", metavar="ID"),
    FILE,
    Argument("--rocq", "Write the development here.", metavar="FOLDER", type=folder_path, required=True),
    flag("--check", "Also compile it, which needs coqc.", dest="compiles"),
)


def run(id: str, file: Path | None, rocq: Path, compiles: bool) -> int:
    """Write a claim and its proof for Rocq (Coq) to check. Exits with 1 if Rocq rejects them."""
    from l1proofs.audit import loading
    from l1proofs.audit.cache import Cache
    from l1proofs.audit.run import check
    from l1proofs.export.compiling import NotAccepted, compile_development
    from l1proofs.export.development import development, theorem_of, write_development
    from l1proofs.report.files import write_atomically

    claim, neighbours = loading.one_claim(id, file, "export")
    (result,) = check([claim], trials=0, jobs=1, neighbours=neighbours, cache=Cache())
    write_development(development(theorem_of(result), result.id), rocq, write_atomically)
    print(
        f"{result.id}: the theorem is in {rocq / 'Main.v'}, in the words of {rocq / 'Definitions.v'}",
        flush=True,
    )
    if compiles:
        try:
            print(f"Rocq accepts it. {compile_development(rocq).strip()}")
        except NotAccepted as error:
            print(str(error), file=sys.stderr)
            return 1
    return 0
