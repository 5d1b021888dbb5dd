"""The files of an export."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from pathlib import Path

from l1proofs.audit.results import BY_Z3, Result
from l1proofs.export.laws import LAWS
from l1proofs.export.proofs import Lemmas
from l1proofs.export.statements import LIBRARY, Context
from l1proofs.trusted.errors import Unsupported
from l1proofs.trusted.kernel.theorems import PROBABILITY_RULES, Theorem
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.term import Term

MODULES = (
    *("Definitions", "Polynomials", "Refutations", "Scalars", "Vectors", "LinearForms"),
    *("Sparsity", "Design", "Lasso", "Estimators", "Chance"),
)
"""The library, each file after those that it needs."""
EXAMPLE = "FairSigns"
"""No proof needs it: it shows that the hypotheses about chance can be met."""
OWN_FILES = ("Proofs.v", "Main.v")
FLAGS = ("-Q", ".", "L1")
MARK = "(* Written by l1proofs. *)"


def _comment(text: str) -> str:
    """Users' text can neither end the comment nor open a string in it."""
    return f"(* {re.sub(r'[^A-Za-z0-9 .,:_-]', '?', text)} *)"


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
        lacking = [name for name in theorem.axioms if name not in (*LAWS, *PROBABILITY_RULES)]
        axioms = f". Its proof uses these axioms that the library lacks: {', '.join(lacking)}" * bool(lacking)
        raise Unsupported(f"{title} cannot be exported: {reason}{axioms}") from None


def development(theorem: Theorem, title: str) -> dict[str, str]:
    """The text of each file. Raises Unsupported, with the axiom or the term that the library lacks."""
    lemmas = _lemmas(theorem, title)
    proofs = [
        f"{MARK}\n(* The certificate's steps. Rocq checks them, so a reader need not. *)\n"
        "From Coq Require Import Reals QArith Qreals Lra List Classical.\n"
        f"From L1 Require Import {' '.join(MODULES)}.\nImport ListNotations.\nOpen Scope R_scope.",
        *lemmas.texts,
    ]
    assumed = "".join(
        f"  {_comment('Assumed without proof: ' + str(json.loads(each.record)['assumed']))}\n"
        f"  ({Context(each.judgement, is_readable=True).proposition()}) ->\n\n"
        for each in lemmas.assumed
    )
    main = [
        f"{MARK}\nFrom Coq Require Import Reals.\nFrom L1 Require Import Definitions.\n"
        "From L1 Require Proofs.\nOpen Scope R_scope.",
        f"{_comment(title)}\nTheorem main :\n{assumed}  {Context(theorem.judgement, is_readable=True).proposition()}.\n"
        f"Proof. exact Proofs.{lemmas.last}. Qed.",
        "Print Assumptions main.",
    ]
    sources = library() | {
        name: "\n\n".join(parts) + "\n" for name, parts in zip(OWN_FILES, (proofs, main), strict=True)
    }
    return sources | {"_CoqProject": "\n".join([" ".join(FLAGS), *sources, ""])}


def write_development(
    sources: dict[str, str], folder: Path, write: Callable[[Path, bytes], object] = Path.write_bytes
) -> None:
    """Into a new folder, or over an earlier export."""
    main = folder / "Main.v"
    is_export = main.is_file() and main.read_bytes().startswith(MARK.encode())
    for name in sources:
        if (folder / name).exists() and not is_export:
            raise ValueError(f"{folder / name} would be overwritten, and {folder} is no earlier export")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in sources.items():
        write(folder / name, text.encode())
