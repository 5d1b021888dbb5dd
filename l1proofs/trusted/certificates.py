"""Reading a certificate, of a proof or of a counterexample."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from l1proofs.trusted.errors import refusing, require
from l1proofs.trusted.kernel.theorems import FORMAT, VERSION, Theorem, check_records
from l1proofs.trusted.limits import MAX_BYTES, metered

if TYPE_CHECKING:
    from l1proofs.trusted.recheck.refutations import Refutation


def parse(text: str | bytes) -> dict[str, Any]:
    with refusing():
        require(len(text) <= MAX_BYTES, f"the certificate is past the limit of {MAX_BYTES:,} bytes")
        document = json.loads(text)
        require(isinstance(document, dict) and document.get("format") == FORMAT, "this is not a certificate")
        return document


def verify(document: dict[str, Any]) -> Theorem | Refutation:
    """Check a certificate, with no search. A theorem lists any assumptions that it rests on."""
    with refusing():
        version = document["version"]
        require(version == VERSION, f"version {version!r:.20} is not one that this release reads")
        require(
            ("theorems" in document) != ("counterexample" in document),
            "it must prove or refute, and not both",
        )
        if "counterexample" in document:
            from l1proofs.trusted.recheck.refutations import check_record  # a proof needs no flint

            return check_record(document["counterexample"])
        with metered():
            return check_records(document["theorems"])
