"""General norms as users write them."""

from __future__ import annotations

from typing import Any

import sympy as sp

from l1proofs.language.operands import Operand, build, wrapped
from l1proofs.trusted.terms.term import Operator, both
from l1proofs.trusted.theories import norms


class Norm(Operand):
    @classmethod
    def of(cls, op: Operator, *parts: Any) -> Norm:
        return cls(build(op, *parts).term)

    def __call__(self, at: Operand) -> sp.Expr:
        return build(norms.NormOf, self, at)

    def dual(self, vector: Operand) -> sp.Expr:
        """The largest ⟨vector, v⟩ over R(v) ≤ 1."""
        return build(norms.DualNormOf, self, vector)

    def decomposes(self, S: Operand) -> sp.Basic:
        """That R(v) = R(v[S]) + R(v[~S]) for all v."""
        return build(norms.Decomposes, self, S) > 0

    def subspace_constant(self, S: Operand) -> sp.Expr:
        """The largest R(v[S]) over ‖v‖₂ ≤ 1."""
        return build(norms.SubspaceConstant, self, S)

    @property
    def is_definite(self) -> sp.Basic:
        """That it vanishes only at zero, which weights of zero can prevent. The dual needs this."""
        return wrapped(both(*norms.is_definite(self.term)))

    def cover(self, S: Operand) -> Operand:
        """Of a group norm: the union of the groups that meet S."""
        return build(norms.Cover, self, S)

    def groups(self, S: Operand) -> sp.Expr:
        """Of a group norm: the number of groups that meet S."""
        return build(norms.GroupCount, self, S)
