"""`verify`: rechecking a stored certificate. One of the current version needs no sympy and no solver."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from l1proofs.language.certificates import CounterexampleCertificate, ProofCertificate
from l1proofs.trusted import certificates
from l1proofs.trusted.errors import require
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.printing.sentences import quoted, theorem_sections
from l1proofs.trusted.terms.symbols import Symbol
from l1proofs.trusted.terms.term import is_length
from l1proofs.trusted.terms.traversal import leaves


def verify(text: str | bytes, allow_assumptions: bool = False) -> Any:
    """Recheck a certificate's JSON, and return what it proves, or else what it refutes.

    Raises InvalidCertificate if it does neither, or takes a statement on trust and that is not allowed.
    """
    document = certificates.parse(text)
    if document.get("version") == 1:
        from l1proofs.audit.version_1 import migrated

        theorem = migrated(document)
        found = leaves(*theorem.judgement.terms)
        is_about_a_model = any(leaf.op is not Symbol for leaf in found)
        shapes = {length.name for leaf in found for length in leaf.shape} | {"n", "p"}
        lengths = [
            str(leaf.name) for leaf in found if is_about_a_model and is_length(leaf) and leaf.name in shapes
        ]
        return _unless_assuming(ProofCertificate(theorem, lengths), allow_assumptions)
    checked, lengths = certificates.verify(document), document.get("lengths", [])
    require(isinstance(lengths, list), "`lengths` must be a list of names")
    if isinstance(checked, Theorem):
        return _unless_assuming(ProofCertificate(checked, lengths), allow_assumptions)
    return CounterexampleCertificate(checked, lengths)


def _unless_assuming(proof: ProofCertificate, allowed: bool) -> ProofCertificate:
    require(allowed or not proof.assumptions, f"it assumes, without proof: {_assumed(proof)}")
    return proof


def _assumed(proof: ProofCertificate) -> str:
    return ", ".join(map(quoted, proof.assumptions))


def described(certificate: Any) -> Iterator[str]:
    """The verdict, then the statement in full and what the verdict rests on."""
    if isinstance(certificate, ProofCertificate):
        yield "valid" + (f" (assuming {_assumed(certificate)})" if certificate.assumptions else "")
        grounds = "Axioms", [", ".join(certificate.axioms) or "none"]
    else:
        yield "valid counterexample: this statement is refuted"
        grounds = "Counterexample", certificate.checked.lines()
    for heading, lines in (*theorem_sections(certificate.judgement), grounds):
        yield from [heading, *(f"  {line}" for line in lines)] if lines else []
