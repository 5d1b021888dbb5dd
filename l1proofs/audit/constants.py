"""A printed constant beside the best ones that can be proved, and the largest that an instance attains."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

import sympy as sp

from l1proofs.audit.loading import CATALOGUE
from l1proofs.audit.parallel import run_jobs
from l1proofs.falsify.search.counterexamples import largest_ratio
from l1proofs.language.translation import to_term

C = sp.Symbol("C", positive=True)
EFFORT, CLOSE_ENOUGH = 4.0, 0.999


@dataclass(frozen=True)
class ConstantRow:
    id: str
    unit: sp.Expr
    printed: sp.Expr
    basic: sp.Expr
    best: sp.Expr
    attained: float
    by_ratio: dict[sp.Rational, sp.Expr]
    """The best constant at some values of λ/λ₀, in units of `sharp.unit`."""
    sharp: Any
    """A `Bound` of the catalogue."""
    printed_offset: sp.Expr

    @property
    def tuning(self) -> Any:
        """A unit that has no λ in it was reached by choosing λ."""
        m, ratio = self.sharp.model, self.sharp.least_ratio
        return m.lam >= ratio * m.lam0 if self.unit.has(m.lam) else sp.Eq(m.lam, ratio * m.lam0)

    def statement(self, offset: sp.Expr) -> Any:
        return self.sharp.error <= offset + C * self.unit


def constant_rows(
    ids: Collection[str] | None = None,
    *,
    ratios: Sequence[sp.Rational] = (),
    seed: int = 0,
    jobs: int | None = None,
) -> list[ConstantRow]:
    """The rows of the catalogue's printed constants, or of those among `ids`."""
    wanted = [id for id in _printed_constants() if ids is None or id in ids]
    row = partial(_row, ratios=ratios, seed=seed)
    return run_jobs(row, wanted, jobs=jobs, description="Chasing constants")


def _printed_constants() -> dict[str, Any]:
    return {constant.claim.id: constant for constant in import_module(f"{CATALOGUE}.sharp").CONSTANTS}


def _row(id: str, ratios: Sequence[sp.Rational], seed: int) -> ConstantRow:
    constant = _printed_constants()[id]
    best = constant.sharp.best()
    return ConstantRow(
        id,
        constant.unit,
        constant.printed,
        basic=constant.basic,
        best=constant.scale * best,
        attained=float(constant.scale) * _attained(constant.sharp, CLOSE_ENOUGH * float(best), seed),
        by_ratio={ratio: constant.sharp.best(ratio=ratio) for ratio in ratios},
        sharp=constant.sharp,
        printed_offset=constant.bound.offset,
    )


def _attained(bound: Any, enough: float, seed: int) -> float:
    """The largest constant that an exactly rechecked instance needs. The search ends at `enough`."""
    excess, unit, *given = map(to_term, (bound.error - bound.offset, bound.unit, *bound.given()))
    return largest_ratio(excess, unit, given, seed=seed, effort=EFFORT, enough=enough)[0]
