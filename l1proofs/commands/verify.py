"""`l1proofs verify`."""

import sys
from pathlib import Path

from l1proofs.commands.options import Argument, file_path, flag

ARGUMENTS = (
    Argument(
        "certificate",
        "As `l1proofs show --certificate` writes it.",
        metavar="CERTIFICATE.json",
        type=file_path,
    ),
    flag("--allow-assumptions", "Accept a proof that takes named statements on trust."),
)


def run(certificate: Path, allow_assumptions: bool) -> int:
    """Recheck a proof or a counterexample, and print its statement. Exits with 1 if it is invalid."""
    from l1proofs.audit.verification import described, verify
    from l1proofs.trusted.errors import InvalidCertificate
    from l1proofs.trusted.limits import MAX_BYTES

    with certificate.open("rb") as file:
        text = file.read(MAX_BYTES + 1)
    try:
        checked = verify(text, allow_assumptions)
    except InvalidCertificate as error:
        print(f"{certificate}: invalid: {error}", file=sys.stderr)
        return 1
    print(f"{certificate}:", "\n".join(described(checked)))
    return 0
