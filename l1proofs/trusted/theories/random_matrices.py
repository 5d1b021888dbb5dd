"""Random matrices: the values of p functions at n random variables, as in moment inequalities."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.axioms import Axiom, Form
from l1proofs.trusted.terms.term import SOURCE, Eq, Operator, Term
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories.chance import Noise, Statistic
from l1proofs.trusted.theories.matrices import ColumnNorms, RowMaxima
from l1proofs.trusted.theories.scalars import Named
from l1proofs.trusted.theories.variables import X, f, g, n
from l1proofs.trusted.theories.vectors import Entrywise, NamedVector, Norm2, NormInf, Ones

ROWS = {
    "independent": "finitely many outcomes, whose rows are independent",
    "dependent": "finitely many outcomes, whose rows may depend on each other",
    # A family of laws, of which an instance picks a finite one.
    "any-law": "independent rows, of any laws with a mean",
}


def has_independent_rows(weights: Term) -> bool:
    return weights.rows.value != "dependent"


def _are_matrices(leaf: Term, matrices: Any, value: Any) -> bool:
    return (
        not value.has_shape(matrices, ())
        and len(matrices) > 0
        and all(value.fits(leaf, each) for each in matrices)
    )


def _are_odds(leaf: Term, odds: Any, value: Any) -> bool:
    count, is_table = len(value(leaf.values)), has_independent_rows(leaf)
    if not value.has_shape(odds, (count, value.whole(leaf.n)) if is_table else (count,)):
        return False
    return all(value.sign(x) > 0 for row in (odds if is_table else [odds]) for x in row)


def row_chances(weights: Term, value: Any) -> list[list[Any]]:
    """For each row, the chances that it is that of each of the k matrices."""
    odds = value(weights)
    rows = zip(*odds, strict=True) if has_independent_rows(weights) else [odds] * value.whole(weights.n)
    return [[x / total for x in row] for row in rows for total in [value.add(row)]]


def _is_outcome(Z: Term, entries: Any, value: Any) -> bool:
    if not value.fits(Z, entries):
        return False

    def has_row(matrix: Any, i: int) -> bool:
        return not any(value.sign(value.add([x, -y])) for x, y in zip(matrix[i], entries[i], strict=True))

    matrices, rows = value(Z.weights.values), range(len(entries))
    if has_independent_rows(Z.weights):
        return all(any(has_row(matrix, i) for matrix in matrices) for i in rows)
    return any(all(has_row(matrix, i) for i in rows) for matrix in matrices)


def _outcome(Z: Term, data: Any, value: Any) -> Any:
    """Its entries, or the position of one of the law's matrices, which stays right when those are rounded."""
    entries, matrices = value.array(data), value(Z.weights.values)
    if not value.has_shape(entries, ()):
        return entries
    position, denominator = value.ratio(entries)
    if denominator != 1 or position not in range(len(matrices)):
        raise StatementError("{} must be a matrix, or the position of one in {}", Z, Z.weights.values)
    return matrices[position]


def _of_each_entry(weights: Term, value: Any, summary: Callable[[Any, Any], Any]) -> list[list[Any]]:
    """A matrix, from the k values of each entry and their chances."""
    rows = zip(zip(*value(weights.values), strict=True), row_chances(weights, value), strict=True)
    return [[summary(entry, chances) for entry in zip(*row, strict=True)] for row, chances in rows]


def _mean(entry: Any, chances: Any, value: Any) -> Any:
    return value.add([x * chance for x, chance in zip(entry, chances, strict=True)])


def means(weights: Term, value: Any) -> list[list[Any]]:
    return _of_each_entry(weights, value, lambda entry, chances: _mean(entry, chances, value))


def _centred(term: Term, value: Any) -> Any:
    rows = zip(value(term.Z), means(term.Z.weights, value), strict=True)
    return [[value.add([x, -mean]) for x, mean in zip(*pair, strict=True)] for pair in rows]


def _distances(entry: Any, chances: Any, value: Any) -> list[Any]:
    mean = _mean(entry, chances, value)
    return [value.magnitude(value.add([x, -mean])) for x in entry]


def _envelope(term: Term, value: Any) -> Any:
    return _of_each_entry(term.weights, value, lambda xs, ps: value.maximum(_distances(xs, ps, value)))


def _deviation(term: Term, value: Any) -> Any:
    def deviation(entry: Any, chances: Any) -> Any:
        return value.sqrt(_mean([d * d for d in _distances(entry, chances, value)], chances, value))

    return _of_each_entry(term.weights, value, deviation)


LawValues = Operator("LawValues", "name: text, n: length, p: length -> outcomes n p", admits=_are_matrices)
"""On an instance, the k matrices whose rows a random matrix can take."""
LawWeights = Operator(
    "LawWeights",
    "name: text, values: LawValues n p, rows: independent|dependent|any-law -> odds n p",
    admits=_are_odds,
)
"""On an instance, the odds of the k matrices: k numbers, or k rows of n if each row chooses by itself."""


def _of_law(tag: str, spelling: str, meaning: Any, **more: Any) -> Operator:
    """Only the names Z, env(Z) and sd(Z) show that these share a law, so no others are allowed."""

    def check(term: Term) -> None:
        stem, weights = str(term.weights.name).removesuffix(".weights"), term.weights
        names = (spelling.format(stem), f"{stem}.weights", f"{stem}.values")
        if (term.name, weights.name, weights.values.name) != names:
            raise StatementError("{} is not named after its law, {} on {}", term, weights, weights.values)

    signature = "name: text, weights: LawWeights n p -> matrix n p"
    return Operator(tag, signature, meaning=meaning, check=check, **more)


def _meaning(Z: Term, show: Callable[[Term], str]) -> str:
    shape = f"{show(Z.n)} rows, {show(Z.p)} columns"
    return f"{show(Z)} is any random matrix with {shape} and {ROWS[Z.weights.rows.value]}"


RandomMatrix = _of_law("RandomMatrix", "{}", _meaning, chance=SOURCE, admits=_is_outcome, read=_outcome)
Centred = Operator(
    "Centred",
    "Z: RandomMatrix n p -> matrix n p",
    text="({Z} - E{Z})",
    tex=r"\left({Z} - \mathbb{{E}}{Z}\right)",
    meaning="E{Z} is the matrix of the entries' means",
    value=_centred,
)
_EACH_ENTRY = "{self} holds, for each entry of a random {self.n} by {self.p} matrix, "
Envelope = _of_law(
    "Envelope", "env({})", _EACH_ENTRY + "the least bound on its distance from its mean", value=_envelope
)
Deviation = _of_law("Deviation", "sd({})", _EACH_ENTRY + "its standard deviation", value=_deviation)
ScaledRows = Operator(
    "ScaledRows",
    "f: vector n, X: matrix n p -> matrix n p",
    text="(diag({f}){X})",
    tex=r"\left(\operatorname{{diag}}\left({f}\right) {X}\right)",
    value=lambda term, value: [
        [x * y for y in row] for x, row in zip(value(term.f), value(term.X), strict=True)
    ],
)


def _is_chosen(term: Term) -> bool:
    """Whether it may follow any noise, as a statistic may, or the choice among a problem's solutions."""
    is_named = term.name is not None and term.op not in (Named, NamedVector)
    return term.op is Statistic or (is_named and term.is_random and term.op.chance != SOURCE)


def may_stand_for(term: Term, Z: Term, others: list[Term]) -> bool:
    """Whether a term is a centred matrix of those that Z ranges over, and independent of some other terms.

    Those may not speak of Z's law, as its envelope does, nor be free to follow the noise.
    """
    if not (Z.op is RandomMatrix and Z.weights.rows.value == "any-law" and term.op is ScaledRows):
        return False
    parts = [part for part in walk(*others) if part is not Z]
    is_apart = not any(part is term.f or Z.weights in part.args or _is_chosen(part) for part in parts)
    return is_apart and term.shape == Z.shape and term.f.op is Noise and not term.X.is_random


_scaled, _longest, _largest = ScaledRows(f, X), NormInf(ColumnNorms(X)), NormInf(RowMaxima(X))

OPERATORS = (LawValues, LawWeights, RandomMatrix, Centred, Envelope, Deviation, ScaledRows)
AXIOMS = (
    Axiom(
        "scaled_rows",
        "The definition of diag(f)X",
        Form([_scaled.T @ Ones(n)], Eq(NormInf(_scaled.T @ Ones(n)), NormInf(X.T @ f))),
        Form([_scaled.T @ g], Eq(NormInf(_scaled.T @ g), NormInf(X.T @ Entrywise(g, f)))),
    ),
    Axiom(
        "column_bounds",
        "The Cauchy–Schwarz inequality for each column, and a column's norm by the largest entry",
        Form([X.T @ f], NormInf(X.T @ f) <= _longest * Norm2(f)),
        Form([ColumnNorms(_scaled)], NormInf(ColumnNorms(_scaled)) <= _largest * Norm2(f)),
        Form([ColumnNorms(X)], _longest**2 <= n * _largest**2),
    ),
)
