"""`l1proofs verify`."""

from pathlib import Path
from typing import Annotated

import typer


def verify(
    certificate: Annotated[Path, typer.Argument(metavar="CERTIFICATE.json", dir_okay=False)],
    allow_assumptions: Annotated[
        bool, typer.Option("--allow-assumptions", help="Accept a proof that takes named statements on trust.")
    ] = False,
) -> None:
    """Recheck a proof or a counterexample, and print its statement. Exits with 1 if it is invalid."""
    from l1proofs.audit.verification import described, verify
    from l1proofs.trusted.errors import InvalidCertificate
    from l1proofs.trusted.limits import MAX_BYTES

    with certificate.open("rb") as file:
        text = file.read(MAX_BYTES + 1)
    try:
        checked = verify(text, allow_assumptions)
    except InvalidCertificate as error:
        typer.echo(f"{certificate}: invalid: {error}", err=True)
        raise typer.Exit(1) from None
    print(f"{certificate}:", "\n".join(described(checked)))
