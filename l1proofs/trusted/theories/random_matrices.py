"""Random matrices: the values of p functions at n random variables, as in moment inequalities."""

from __future__ import annotations

from collections.abc import Callable

from l1proofs.trusted.terms.axioms import Axiom
from l1proofs.trusted.terms.term import SOURCE, Operator, Term
from l1proofs.trusted.theories.vectors import has_its_shape

ROWS = {"independent": "whose rows are independent", "dependent": "whose rows may depend on each other"}

LawValues = Operator("LawValues", "name: text, n: length, p: length -> outcomes n p", admits=has_its_shape)
"""On an instance, the k matrices whose rows a random matrix can take."""
LawWeights = Operator(
    "LawWeights",
    "name: text, values: LawValues n p, rows: independent|dependent -> odds n p",
    admits=has_its_shape,
)
"""On an instance, the odds of the k matrices: k numbers, or k rows of n if each row chooses by itself."""


def _meaning(Z: Term, show: Callable[[Term], str]) -> str:
    return (
        f"{show(Z)} is any random matrix with {show(Z.n)} rows, {show(Z.p)} columns and finitely many outcomes,"
        f" {ROWS[Z.weights.rows.value]}; it is independent of all other random terms"
    )


_OF_LAW = "name: text, weights: LawWeights n p -> matrix n p"
RandomMatrix = Operator("RandomMatrix", _OF_LAW, meaning=_meaning, chance=SOURCE, admits=has_its_shape)
Centred = Operator(
    "Centred",
    "Z: RandomMatrix n p -> matrix n p",
    text="({Z} - E{Z})",
    tex=r"\left({Z} - \mathbb{{E}}{Z}\right)",
    meaning="E{Z} is the matrix of the entries' means",
)
Envelope = Operator(
    "Envelope", _OF_LAW, meaning="{self} holds the least bound on each entry's distance from its mean"
)
Deviation = Operator("Deviation", _OF_LAW, meaning="{self} holds the standard deviation of each entry")

OPERATORS = (LawValues, LawWeights, RandomMatrix, Centred, Envelope, Deviation)
AXIOMS: tuple[Axiom, ...] = ()
