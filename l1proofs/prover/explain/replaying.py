"""A certificate's own refutation, used again where the lines say just what its facts did. That needs no search."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from l1proofs.trusted.errors import InvalidCertificate
from l1proofs.trusted.kernel.refutation import Reader, check_refutation
from l1proofs.trusted.normal_form.formula import Formula, Some, conjuncts
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.terms.signatures import SCALAR
from l1proofs.trusted.terms.term import Term


@dataclass(frozen=True)
class Recorded:
    goal: Term
    atoms: Sequence[Term]
    tree: Any

    def normaliser(self) -> tuple[Normaliser, Reader]:
        """With the atoms in the certificate's order, which fixes each normal form."""
        normaliser = Normaliser()
        normals = [(normaliser.normal(atom, {}), atom.sort) for atom in self.atoms]
        return normaliser, Reader([normal.as_atom if sort == SCALAR else None for normal, sort in normals])

    def refutes(self, formulas: Sequence[Formula], read: Reader) -> tuple[Any, frozenset[Formula]] | None:
        """The tree as the search would give it, and the formulas that it uses."""
        try:
            check_refutation(
                frozenset(part for each in formulas for part in conjuncts(each)), self.tree, read
            )
        except InvalidCertificate:
            return None
        uses: set[Formula] = set()
        return _decoded(self.tree, read, uses), frozenset(uses)


def _decoded(tree: Any, read: Reader, uses: set[Formula]) -> Any:
    def formula(written: Any) -> Any:
        kind, content = written
        return [kind, list(map(formula, content)) if kind in ("all", "some") else read.poly(content)]

    def step(rule: str, *parts: Any) -> Any:
        if rule == "known":
            uses.add(read.formula(parts[0]))
            return [rule, formula(parts[0])]
        return [rule, read.poly(parts[0]), *parts[1:]] if rule in ("square", "multiple") else [rule, *parts]

    if "cases" in tree:
        uses.add(Some(read.formula(case) for case, _ in tree["cases"]))
        return {"cases": [[formula(case), _decoded(branch, read, uses)] for case, branch in tree["cases"]]}
    if "split" in tree:
        return {"split": read.poly(tree["split"])} | {
            k: _decoded(tree[k], read, uses) for k in ("then", "else")
        }
    return {"steps": [step(*each) for each in tree["steps"]]}
