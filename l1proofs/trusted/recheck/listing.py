"""The values of an instance as people read them. Indices count from 1 here, as in the model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from l1proofs.trusted.exact.numbers import rounded
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.recheck.exact import ExactInstance
from l1proofs.trusted.terms.signatures import SET
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import leaves
from l1proofs.trusted.theories.norms import AnyNorm, GroupNorm
from l1proofs.trusted.theories.random_matrices import RandomMatrix
from l1proofs.trusted.theories.vectors import Coordinate

Shown = str | list[list[str]]


def assignments(values: Mapping[Term, Any]) -> Iterator[tuple[str, Shown]]:
    """Each name, with its value in words or as the rows of a matrix."""
    for term, data in values.items():
        name = as_text(term)
        if term.sort == SET:
            yield name, str(data[0] + 1) if term.op is Coordinate else _set(data)
        elif term.op is GroupNorm:
            yield name, " + ".join(_block(1, 2, group) for group in data)
        elif term.op is AnyNorm:
            yield name, " + ".join(_block(*block) for block in data)
        elif term.op is RandomMatrix and (position := _entry(data)).isdecimal():
            yield name, f"{as_text(term.weights.values)}[{int(position) + 1}]"
        elif isinstance(data, list) and data and all(map(_is_matrix, data)):
            yield from ((f"{name}[{k}]", _rows(matrix)) for k, matrix in enumerate(data, 1))
        else:
            yield name, _rows(data) if _is_matrix(data) else _entry(data)


def as_lines(name: str, shown: Shown) -> list[str]:
    if isinstance(shown, str):
        return [f"{name} = {shown}"]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    first, *rest = (f"[{'  '.join(map(str.rjust, row, widths))}]" for row in shown)
    return [f"{name} = {first}", *(" " * len(f"{name} = ") + row for row in rest)]


def _set(indices: Any) -> str:
    return "{" + ", ".join(str(index + 1) for index in indices) + "}"


def _block(weight: Any, order: Any, indices: Any) -> str:
    norm = f"‖·[{_set(indices)}]‖" + {1: "₁", 2: "₂"}.get(order, "∞")
    return norm if weight == 1 else f"({_entry(weight)})·{norm}"


def _is_matrix(data: Any) -> bool:
    is_nested = isinstance(data, list) and all(isinstance(row, list) for row in data)
    return is_nested and len(set(map(len, data))) == 1


def _rows(matrix: list[list[Any]]) -> list[list[str]]:
    return [list(map(_entry, row)) for row in matrix]


def _entry(data: Any) -> str:
    if isinstance(data, list):
        return f"({', '.join(map(_entry, data))})"
    if not isinstance(data, Term):
        return str(data)
    return as_text(data) + ("" if leaves(data) else f" ≈ {rounded(ExactInstance({})(data)):.6g}")
