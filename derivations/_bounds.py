"""Bounds with an open constant, and how a printed constant is read in their units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

import l1proofs as lp

C = sp.Symbol("C", positive=True)
MINIMALITY = ("minimality", "holder", "triangle", "compatibility")
FIRST_ORDER = ("first_order", "holder", "triangle", "compatibility")


@dataclass(frozen=True)
class Bound:
    """`error` ≤ `offset` + C·`unit` on the noise event, for λ at least `least_ratio`·λ₀."""

    model: Any
    error: sp.Expr
    unit: sp.Expr
    least_ratio: int = 2
    offset: sp.Expr = sp.S.Zero
    proof: str = ""
    """The id of the claim that has its best constant."""

    def statement(self, constant: sp.Expr) -> Any:
        return self.error <= self.offset + constant * self.unit

    def given(self, ratio: sp.Expr | None = None) -> list[Any]:
        m = self.model
        tuning = m.lam >= self.least_ratio * m.lam0 if ratio is None else sp.Eq(m.lam, ratio * m.lam0)
        return [tuning, m.noise_event, *([m.phi > 0] if self.unit.has(m.phi) else [])]

    def best(self, facts: Sequence[str] = FIRST_ORDER, ratio: sp.Expr | None = None) -> sp.Expr:
        found = lp.best_constant(self.statement(C), C, given=self.given(ratio), using=list(facts))
        if found.value is None or found.certificate is None:
            raise ValueError(f"no constant was certified for {self.statement(C)}: {found.reason}")
        return found.value


@dataclass(frozen=True)
class PrintedConstant:
    """`bound` has the printed shape, and `sharp` the shape that the first-order condition allows."""

    claim: Any
    unit: sp.Expr
    bound: Bound
    sharp: Bound

    def in_printed_units(self, multiple: sp.Expr) -> sp.Expr:
        m = self.bound.model
        return sp.cancel((multiple / self.unit).subs(m.lam, self.bound.least_ratio * m.lam0.doit()))

    @property
    def printed(self) -> sp.Expr:
        return self.in_printed_units(self.claim.statement.gts - self.bound.offset)

    @property
    def scale(self) -> sp.Expr:
        return self.in_printed_units(self.bound.unit)

    @property
    def basic(self) -> sp.Expr:
        return self.scale * self.bound.best(MINIMALITY)
