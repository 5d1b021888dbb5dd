"""Where a vector is largest. With it, what holds of every entry or column holds of the ℓ∞ norm."""

from __future__ import annotations

from typing import Any

from l1proofs.trusted.terms.axioms import Axiom, Form
from l1proofs.trusted.terms.term import And, Eq, Operator, Term
from l1proofs.trusted.theories.matrices import ColumnNorms, bounded, normalised
from l1proofs.trusted.theories.variables import X, n, v
from l1proofs.trusted.theories.vectors import NORMS, Inner, Norm2, NormInf, unit


def _peak(term: Term, value: Any) -> Any:
    entries, best = list(value(term.v)), 0
    for j, entry in enumerate(entries):
        if j and value.sign(value.add([value.magnitude(entry), -value.magnitude(entries[best])])) > 0:
            best = j
    sign = value.sign(entries[best]) or 1
    return value.array([sign * (j == best) for j in range(len(entries))])


Peak = Operator(
    "Peak",
    "v: vector n -> vector n",
    text="peak({v})",
    tex=r"\operatorname{{peak}}\left({v}\right)",
    meaning="{self} is the unit vector at the first entry of {v} of the largest size, negated if that entry is"
    " negative",
    value=_peak,
)

_e = Peak(v)

OPERATORS = (Peak,)
AXIOMS = (
    Axiom(
        "peak",
        "Some entry attains the ℓ∞ norm",
        Form([_e], And(Eq(Inner(_e, v), NormInf(v)), *(Eq(norm(_e), 1) for norm in NORMS))),
    ),
    Axiom(
        "peak_column",
        "The model's assumption on the columns, at a peak",
        Form([X, _e], Eq(Norm2(X @ _e) ** 2, n), [normalised]),
        Form([X, _e], Norm2(X @ _e) ** 2 <= n, [bounded]),
    ),
    Axiom(
        "longest_column",
        "No column is longer than the longest",
        *(Form([X, e], Norm2(X @ e) <= NormInf(ColumnNorms(X))) for e in (unit, _e)),
    ),
)
