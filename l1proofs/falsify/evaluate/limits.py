"""Limits, read off two very large values of the index. They can test a claim, but never refute one.

Repeating a design's rows k times changes Xᵀε in law exactly as multiplying them by √k does, if the noise is
Gaussian. So n can be 10¹⁸ at the cost of a few rows, provided that the noise enters only through Xᵀε.
"""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

from l1proofs.falsify.evaluate.averages import SamplingInstance
from l1proofs.falsify.evaluate.intervals import ends
from l1proofs.falsify.evaluate.rules import RuledInstance
from l1proofs.trusted.errors import Undecided, Undefined, Unsupported
from l1proofs.trusted.terms.signatures import MATRIX, TEXT
from l1proofs.trusted.terms.term import Correlations, Image, Scaled, Sum, Term
from l1proofs.trusted.terms.traversal import leaves, walk
from l1proofs.trusted.theories import design
from l1proofs.trusted.theories.chance import Converges, Limit, Noise, Statistic, law_of
from l1proofs.trusted.theories.estimators import ESTIMATORS
from l1proofs.trusted.theories.lasso import CoordinateDescent, OnPath
from l1proofs.trusted.theories.regressions import regression_of
from l1proofs.trusted.theories.vectors import Inner, NamedVector, Norm2

SIZES = (1e14, 1e18)
SETTLED = 1e-3
ROUNDING = 1e-9
_READS_GRAM = {op for op in design.OPERATORS if "X" in op.signature.positions}
_READS_CORRELATIONS = {Correlations, CoordinateDescent, OnPath}
_LINEAR = (Sum, Scaled, NamedVector)


class LimitInstance(SamplingInstance):
    def average(self, term: Term) -> Any:
        if term.op is Limit:  # its domain has found it
            return self.known[term] if term in self.known else _limit(term, self)
        if term.op is not Converges:
            return super().average(term)
        try:
            self.known[Limit(*term.args)] = _limit(Limit(*term.args), self)
        except Undefined:
            return 0.0
        return 1.0


class _Repeated(LimitInstance):
    """The number of rows as a length is small, and as a number huge."""

    rows: dict[Term, int]

    def whole(self, term: Term) -> int:
        return self.rows.get(term) or super().whole(term)

    def compute(self, term: Term) -> Any:
        if term.op not in _READS_GRAM or term.X.n not in self.rows:
            return super().compute(term)
        X, rows, small = term.X, self.rows[term.X.n], RuledInstance({}, self.seed)
        small.known = {part: self(part) for part in (*term.args, X.p) if part.sort != TEXT}
        small.known |= {X: self(X) * math.sqrt(rows / self(X.n)), X.n: float(rows)}
        return small.compute(term)


def _has_bare_noise(vector: Term) -> bool:
    return vector.op is Noise or (vector.op in _LINEAR and any(map(_has_bare_noise, vector.args)))


def _survives_repetition(term: Term, n: Term) -> bool:
    if term.op in ESTIMATORS:  # another objective may see the noise in any way
        return regression_of(term) is not None
    if term.sort == MATRIX:
        return term.is_leaf and not term.is_random and term.p is not n
    if n in term.shape:
        return law_of(term) == "gaussian" if term.op is Noise else term.op in (Image, *_LINEAR)
    long = [part for part in term.args if n in part.shape]
    if term.op in (Norm2, Inner):
        return not any(map(_has_bare_noise, long))
    return not long or term.op in _READS_CORRELATIONS | _READS_GRAM


@lru_cache(maxsize=256)
def _repeats_rows(limit: Term) -> bool:
    """Whether the index is a length. Raises Unsupported unless the limit can be followed."""
    n, parts = limit.index, walk(limit.body)
    is_length = any(n in part.shape for part in parts)
    for part in parts:
        if part.op is Statistic:
            raise Unsupported("{} is not a sequence: inside a limit, write it as a formula in {}", part, n)
        if is_length and not _survives_repetition(part, n):
            raise Unsupported(
                "{} cannot be followed as {} grows: a limit needs a fixed Gram matrix,"
                " and Gaussian noise that enters only through its correlations with the columns",
                part,
                n,
            )
    return is_length


def _at_size(limit: Term, size: float, value: LimitInstance) -> Any:
    n, is_length = limit.index, _repeats_rows(limit)
    large = _Repeated({n: size}, value.seed)
    large.draws, large.level, large.methods = value.draws, value.level, value.methods
    large.rows = {n: value.whole(n)} if is_length else {}
    # Symbols keep their values, even those that the instance defines by a formula in the index.
    for leaf in leaves(limit.body):
        if leaf.sort == MATRIX and leaf.n is n:
            large.data[leaf] = value(leaf) * math.sqrt(size / value(n))
        elif leaf is not n and not (is_length and leaf.op is Noise):
            large.data[leaf] = value(leaf)
    return large(limit.body)


def _limit(limit: Term, value: LimitInstance) -> Any:
    # Both sizes use the same draws, so their difference is the drift alone.
    earlier, later = (_at_size(limit, size, value) for size in SIZES)
    value.methods.add(f"a limit, followed along growing {limit.index}")
    (low, high), drift = ends(later), abs(float(later) - float(earlier))
    if drift > max(SETTLED * max(1, abs(float(later))), (high - low) / 4):
        raise Undecided(f"{limit.body} has not settled by {limit.index} = {SIZES[-1]:g}")
    margin = drift + ROUNDING * max(1, abs(float(later)))
    return value.enclosure(low - margin, high + margin)
