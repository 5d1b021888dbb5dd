"""Vectors, sets and norms in numpy. Entries run along the last axis, so a first axis may list outcomes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from l1proofs.falsify.evaluate.floats import ROUNDING, snapped
from l1proofs.falsify.evaluate.intervals import Enclosure
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.instance import BUILT_IN, Rule
from l1proofs.trusted.terms.term import Operator, Term
from l1proofs.trusted.theories import matrices, selections, sparsity, vectors

MAX_ONES = 20_000


def _times(matrix: np.ndarray, v: np.ndarray) -> np.ndarray:
    if matrix.ndim > 2:
        return np.einsum("...ij,...j->...i", matrix, v)
    return v @ matrix.T if v.ndim > 1 else snapped(matrix.dot(v), np.abs(matrix).dot(np.abs(v)))


def _inner(u: np.ndarray, v: np.ndarray) -> Any:
    if u.ndim > 1 or v.ndim > 1:
        return np.einsum("...i,...i->...", u, v)
    return u.dot(v) if u is v else snapped(u.dot(v), np.abs(u).dot(np.abs(v)))


def _count(v: np.ndarray) -> Any:
    return np.float64(np.count_nonzero(v)) if v.ndim == 1 else (v != 0).sum(axis=-1, dtype=float)


def _smallest_entry(v: np.ndarray) -> Any:
    sizes = np.abs(v)
    return np.where(v, sizes, sizes.max(axis=-1, keepdims=True)).min(axis=-1)


def _above(v: np.ndarray, threshold: Any) -> np.ndarray:
    if isinstance(threshold, Enclosure):
        sure, possible = _above(v, threshold.high), _above(v, threshold.low)
        if (sure != possible).any():
            raise Undecided("a threshold is only enclosed")
        return sure
    sizes, threshold = np.abs(v), np.asarray(threshold)[..., None]
    return snapped(sizes - threshold, sizes + np.abs(threshold)) > 0


def _entry_powers(v: np.ndarray, exponent: Any) -> np.ndarray:
    if isinstance(exponent, Enclosure):
        raise Undecided("an exponent is only enclosed")
    return np.where(v, np.abs(v), 1.0) ** np.asarray(exponent)[..., None] * (v != 0)


_OF_PARTS: dict[Operator, Callable[..., Any]] = {
    core.Sum: lambda u, v: snapped(u + v, np.abs(u) + np.abs(v)),
    core.Scaled: lambda c, v: c * v if isinstance(c, float) else np.asarray(c)[..., None] * v,
    core.Image: _times,
    core.Correlations: lambda X, v: _times(X.swapaxes(-1, -2), v),
    core.Masked: np.multiply,
    core.Complement: np.logical_not,
    vectors.Size: _count,
    vectors.UnitVector: lambda j: j.astype(float),
    vectors.Entrywise: np.multiply,
    vectors.Inner: _inner,
    vectors.Norm1: lambda v: np.abs(v).sum(axis=-1),
    vectors.Norm2: lambda v: _inner(v, v) ** 0.5,
    vectors.NormInf: lambda v: np.abs(v).max(axis=-1),
    sparsity.Support: lambda v: v != 0,
    sparsity.NonZeroCount: _count,
    sparsity.Signs: np.sign,
    sparsity.SmallestEntry: _smallest_entry,
    selections.Intersection: np.logical_and,
    selections.Union: np.logical_or,
    selections.Difference: np.greater,
    selections.Above: _above,
    selections.EntryPowers: _entry_powers,
    matrices.ColumnNorms: lambda X: np.sqrt((X * X).sum(axis=-2)),
    matrices.RowMaxima: lambda X: np.abs(X).max(axis=-1),
}


def _from_parts(term: Term, value: Any) -> Any:
    parts = value.all_of(term.args if term.name is None else term.args[1:])
    for part in parts:
        if type(part) is np.ndarray and part.dtype.hasobject:  # intervals, which go entry by entry
            return (term.op.value or BUILT_IN[term.op])(term, value)
    return _OF_PARTS[term.op](*parts)


def _ones(term: Term, value: Any) -> np.ndarray:
    """No drawn vector need share its length, so nothing else keeps that small."""
    if (length := value.whole(term.n)) > MAX_ONES:
        raise Undecided("a length is too large")
    return np.ones(length)


def _has_its_columns(X: Term, rows: Any, value: Any) -> bool:
    if not value.fits(X, rows):
        return False
    if (columns := matrices.columns_of(X)) == matrices.FREE:
        return True
    if X.op is matrices.TwoLevelDesign:
        wanted = value(X.n) * value.array(matrices.two_level_gram(X, value))
        return not snapped(rows.T @ rows - wanted, value(X.n) + np.abs(wanted)).any()
    squares, n = (rows * rows).sum(axis=0), value(X.n)
    excess = squares - n
    return bool(
        ((np.abs(excess) if columns == matrices.NORMALISED else excess) <= ROUNDING * (squares + n)).all()
    )


RULES: dict[Operator, Rule] = dict.fromkeys(_OF_PARTS, _from_parts) | {vectors.Ones: _ones}
ADMITS = dict.fromkeys((matrices.Design, matrices.TwoLevelDesign), _has_its_columns)
