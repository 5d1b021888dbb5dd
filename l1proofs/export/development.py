"""The files of an export."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from l1proofs.audit.results import BY_Z3, Result
from l1proofs.export.laws import FOR_STAND_INS, LAWS
from l1proofs.export.proofs import Lemmas
from l1proofs.export.statements import LIBRARY, Context, comment
from l1proofs.trusted.errors import Unsupported
from l1proofs.trusted.kernel.theorems import PROBABILITY_RULES, Theorem
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories.chance import Expectation, StandardNormal

MODULES = (
    *("Definitions", "Polynomials", "Refutations", "Scalars", "Vectors", "LinearForms"),
    *("Sparsity", "Entries", "Design", "Extremes", "Lasso", "Estimators", "Chance"),
)
"""The library, each file after those that it needs."""
EXAMPLE = "FairSigns"
"""No proof needs it: it shows that the hypotheses about chance can be met."""
OWN_FILES = ("Proofs.v", "Main.v")
FLAGS = ("-Q", ".", "L1")


def library() -> dict[str, str]:
    return {f"{name}.v": (LIBRARY / f"{name}.v").read_text(encoding="utf-8") for name in (*MODULES, EXAMPLE)}


def theorem_of(result: Result) -> Theorem:
    if result.verdict != "proved" or not result.theorem or result.folds or BY_Z3 in result.assumptions:
        raise ValueError(f"{result.id} is {result.label}, so it has no proof to export")
    return result.theorem


def _lemmas(theorem: Theorem, title: str) -> Lemmas:
    try:
        return Lemmas(theorem)
    except Unsupported as error:
        reason = error.worded(lambda part: as_text(part) if isinstance(part, Term) else str(part))
        known = {*LAWS, *PROBABILITY_RULES, "probability_sure", *re.findall(r"the axiom (\w+)", reason)}
        if find((Expectation, StandardNormal), *theorem.judgement.terms):
            known -= set(FOR_STAND_INS)
        lacking = [name for name in theorem.axioms if name not in known]
        axioms = f". Its proof uses these axioms that the library lacks: {', '.join(lacking)}" * bool(lacking)
        raise Unsupported(f"{title} cannot be exported: {reason}{axioms}") from None


def development(theorem: Theorem, title: str) -> dict[str, str]:
    """The text of each file. Raises Unsupported, with the axiom or the term that the library lacks."""
    lemmas = _lemmas(theorem, title)
    proofs = [
        "(* The certificate's steps. Rocq checks them, so a reader need not. *)\n"
        "From Coq Require Import Reals QArith Qreals Lra List Classical.\n"
        f"From L1 Require Import {' '.join(MODULES)}.\nImport ListNotations.\nOpen Scope R_scope.",
        *lemmas.texts,
    ]
    statement = Context(theorem, is_readable=True).proposition()
    main = [
        "From Coq Require Import Reals.\nFrom L1 Require Import Definitions.\n"
        "From L1 Require Proofs.\nOpen Scope R_scope.",
        f"{comment(title)}\nTheorem main :\n  {statement}.\nProof. exact Proofs.{lemmas.last}. Qed.",
        "Print Assumptions main.",
    ]
    sources = library() | {
        name: "\n\n".join(parts) + "\n" for name, parts in zip(OWN_FILES, (proofs, main), strict=True)
    }
    return sources | {"_CoqProject": "\n".join([" ".join(FLAGS), *sources, ""])}


def _stamp(name: str, body: bytes) -> bytes:
    """A last line, which shows that nobody has edited the file."""
    words = f"Written by l1proofs: {hashlib.sha256(body).hexdigest()[:16]}"
    return f"{comment(words) if name.endswith('.v') else '# ' + words}\n".encode()


def _is_as_exported(path: Path) -> bool:
    content, size = path.read_bytes() if path.is_file() else b"", len(_stamp(path.name, b""))
    return content[-size:] == _stamp(path.name, content[:-size])


def write_development(
    sources: dict[str, str], folder: Path, write: Callable[[Path, bytes], object] = Path.write_bytes
) -> None:
    """It replaces only files that are as an export left them."""
    for path in (folder / name for name in sources):
        if path.exists() and not _is_as_exported(path):
            raise ValueError(
                f"{path} would be overwritten, and is not as an export left it: move it, or name another folder"
            )
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in sources.items():
        write(folder / name, text.encode() + _stamp(name, text.encode()))
