"""Convex losses row by row: each row's risk, the logistic one's formula, and what concludes a margin condition."""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import product
from typing import Any

from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.limits import spend
from l1proofs.trusted.terms.axioms import Axiom, Form, any_scalar, any_text, any_vector
from l1proofs.trusted.terms.term import And, Eq, Exp, Implies, Log, Operator, Term
from l1proofs.trusted.theories import convex
from l1proofs.trusted.theories.convex import ExcessRisk, MarginHolds, MeanNorm, Reach
from l1proofs.trusted.theories.margins import MARGINS, margin_at
from l1proofs.trusted.theories.variables import X, f, n, p, v
from l1proofs.trusted.theories.vectors import Coordinate, Entrywise, Inner, Norm1, NormInf, UnitVector

MAX_SIGN_SUMS = 256


def _row_risks(term: Term, value: Any) -> list[Any]:
    rows = value(term.sample)
    pairs = zip(rows.chances, value(term.f), strict=True)
    return [rows.L * (q * rows.loss_at(z) + (1 - q) * rows.loss_at(-z)) for q, z in pairs]


def _signed_columns(term: Term, value: Any) -> Any:
    """The signs of a row's observations matter only through the number that are 1."""
    rows = value(term.sample)
    counts = [value.ratio(count)[0] for count in rows.counts]
    if math.prod(count + 1 for count in counts) > MAX_SIGN_SUMS:
        raise Undecided("the signs have too many outcomes to list")
    addends, total = [], sum(counts)
    for ones in product(*(range(count + 1) for count in counts)):
        spend(len(counts) * len(rows.X[0]))
        chance = Fraction(math.prod(map(math.comb, counts, ones)), 2**total)
        means = value.array([Fraction(2 * k - count, total) for k, count in zip(ones, counts, strict=True)])
        addends.append(value.array(chance) * rows.largest_on_column(means, rows.X))
    return value.add(addends)


_OF = "{sample:unless (X, ell, w, π⁺)}"
RowRisks = Operator(
    "RowRisks",
    "sample: Sample n p, f: vector n -> vector n",
    text="ρ" + _OF + "({f})",
    tex=r"\rho" + _OF + r"\left({f}\right)",
    meaning="ρ" + _OF + "(f) lists each row's expected loss at the predictions f",
    value=_row_risks,
)
SignedColumns = Operator(
    "SignedColumns",
    "sample: Sample -> scalar",
    text="ℛ" + _OF + "({sample.X})",
    tex=r"\mathcal{{R}}" + _OF + r"\left({sample.X}\right)",
    meaning="{self} is the expected largest absolute mean of a column over the observations, each of which is"
    " multiplied by an independent fair sign",
    value=_signed_columns,
)
Breach = Operator(
    "Breach",
    "margin: MarginHolds -> vector margin.best.sample.p",
    text="b∗({margin})",
    tex=r"b^*\left({margin}\right)",
    meaning="{self} is a point of the ball at which the margin condition fails, or else its centre",
)
"""Proofs use it. It has no value on an instance."""

_w, _pi, _C = convex.RowCounts(any_text("w"), n), convex.LabelLaw(any_text("pi"), n), any_scalar("C")
_sample = convex.Sample(X, convex.Loss(any_text("ell"), _C), _w, _pi)
_best, _count = convex.BayesRule(any_text("f^0"), _sample), convex.Observations(any_text("N"), _w)
_centre, _radius, _row = any_vector("beta", p), any_scalar("M"), UnitVector(Coordinate(any_text("i"), n))
_own, _reach = RowRisks(_sample, f), Reach(_best, _centre, _radius)


def _at(vector: Term) -> Term:
    return Inner(_row, vector)


def _breach(G: Term) -> Form:
    margin = MarginHolds(_best, G, _centre, _radius)
    b = Breach(margin)
    holds = margin_at(G, MeanNorm(_w, X @ b - _best)) <= ExcessRisk(_sample, X @ b)
    return Form([b], And(Norm1(b - _centre) <= _radius, Implies(holds, margin > 0)))


_least = convex.LeastChance(_pi)

OPERATORS = (RowRisks, SignedColumns, Breach)
AXIOMS = (
    Axiom(
        "row_means",
        "The excess risk and the mean square are means over the observations",
        Form(
            [_count, _best, f],
            And(
                Eq(_count * ExcessRisk(_sample, f), Inner(_w, _own - RowRisks(_sample, _best))),
                Eq(_count * MeanNorm(_w, f - _best) ** 2, Inner(_w, Entrywise(f - _best, f - _best))),
            ),
        ),
    ),
    Axiom(
        "row_model",
        "Each row is observed, and the Bayes rule has its least risk",
        Form([_row, _best, f], And(_at(_w) >= 1, _at(RowRisks(_sample, _best)) <= _at(_own))),
    ),
    Axiom(
        "logistic_risk",
        "A row's expected logistic loss",
        Form(
            [_at(_own)],
            Implies(
                convex.LossIs(_sample, "logistic") > 0,
                And(
                    Eq(_at(_own), _C * (Log(1 + Exp(_at(f))) - _at(_pi) * _at(f))),
                    _least <= _at(_pi),
                    _least <= 1 - _at(_pi),
                ),
            ),
        ),
    ),
    Axiom(
        "reach",
        "The reach bounds the distance from the Bayes rule on its ball",
        Form([_reach, v], Implies(Norm1(v - _centre) <= _radius, NormInf(X @ v - _best) <= _reach)),
    ),
    Axiom("margin_breach", "A margin condition that fails, fails at a point", *map(_breach, MARGINS)),
)
