"""`l1proofs export`."""

from pathlib import Path
from typing import Annotated

import typer


def export(
    id: Annotated[str, typer.Argument(help="A proved claim, such as thesis.2.26.")],
    rocq: Annotated[
        Path, typer.Option(metavar="FOLDER", file_okay=False, help="Write the development here.")
    ],
    file: Annotated[
        Path | None, typer.Argument(help="Look in this derivation file, not the catalogue.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Also compile it, which needs coqc.")] = False,
) -> None:
    """Write a claim and its proof for Rocq (Coq) to check. Exits with 1 if Rocq rejects them."""
    from l1proofs.audit import loading, run
    from l1proofs.audit.cache import Cache
    from l1proofs.export.compiling import NotAccepted, compile_development
    from l1proofs.export.development import development, theorem_of, write_development
    from l1proofs.report.files import write_atomically

    claim, neighbours = loading.one_claim(id, file, "export")
    (result,) = run.check([claim], trials=0, jobs=1, neighbours=neighbours, cache=Cache())
    write_development(development(theorem_of(result), result.id), rocq, write_atomically)
    print(
        f"{result.id}: the theorem is in {rocq / 'Main.v'}, in the words of {rocq / 'Definitions.v'}",
        flush=True,
    )
    if check:
        try:
            print(f"Rocq accepts it. {compile_development(rocq).strip()}")
        except NotAccepted as error:
            typer.echo(str(error), err=True)
            raise typer.Exit(1) from None
