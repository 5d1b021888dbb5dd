"""Convex losses row by row: each row's risk, the logistic one's formula, and what concludes a margin condition."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.exact.losses import Rows
from l1proofs.trusted.limits import spend
from l1proofs.trusted.terms.axioms import Axiom, Form, any_scalar, any_text, any_vector
from l1proofs.trusted.terms.term import And, Eq, Exp, Implies, Log, Operator, Term
from l1proofs.trusted.theories import convex
from l1proofs.trusted.theories.convex import ExcessRisk, MarginHolds, MeanNorm, Reach
from l1proofs.trusted.theories.margins import MARGINS, margin_at
from l1proofs.trusted.theories.variables import X, f, n, p, v
from l1proofs.trusted.theories.vectors import Coordinate, Entrywise, Inner, Norm1, NormInf, UnitVector

MAX_SIGN_SUMS = {1: 256, 2: 729}
"""Outcomes that are listed, with one sum of signs for each row, or one for each of its two labels."""


def _row_risks(term: Term, value: Any) -> list[Any]:
    rows = value(term.sample)
    pairs = zip(rows.chances, value(term.f), strict=True)
    return [rows.L * (q * rows.loss_at(z) + (1 - q) * rows.loss_at(-z)) for q, z in pairs]


def sign_sums(count: int) -> list[tuple[int, Fraction]]:
    """The law of a sum of independent fair signs."""
    return [(2 * ones - count, Fraction(math.comb(count, ones), 2**count)) for ones in range(count + 1)]


def few_counts(rows: Rows, power: int) -> list[int]:
    counts = [rows.value.ratio(count)[0] for count in rows.counts]
    if math.prod(count + 1 for count in counts) ** power > MAX_SIGN_SUMS[power]:
        raise Undecided("the signs have too many outcomes to list")
    return counts


def _signed_columns(term: Term, value: Any) -> Any:
    """The signs of a row's observations matter only through their sum."""
    rows, addends = value(term.sample), []
    counts = few_counts(rows, 1)
    for outcome in product(*map(sign_sums, counts)):
        spend(len(counts) * len(rows.X[0]))
        sums, chances = zip(*outcome, strict=True)
        means = value.array([Fraction(each, sum(counts)) for each in sums])
        addends.append(value.array(math.prod(chances)) * rows.largest_on_column(means, rows.X))
    return value.add(addends)


def sums_by_label(count: int, chance: Any, value: Any) -> list[tuple[int, int, Any]]:
    """The joint law of the sums of the signs over a row's labels 1 and over its labels −1."""
    law: dict[tuple[int, int], list[Any]] = {}
    for ones in range(count + 1):
        labels = math.prod([chance] * ones + [1 - chance] * (count - ones), start=math.comb(count, ones))
        for (up, first), (down, second) in product(sign_sums(ones), sign_sums(count - ones)):
            law.setdefault((up, down), []).append(labels * value.array(first * second))
    return [(*sums, value.add(chances)) for sums, chances in law.items()]


def signed_supremum(term: Term, value: Any) -> Any:
    rows = value(term.sample)
    counts, weightings, chances = few_counts(rows, 2), [], []
    for outcome in product(*map(partial(sums_by_label, value=value), counts, rows.chances)):
        spend(8 * len(counts) * len(rows.X[0]))
        ups, downs, factors = zip(*outcome, strict=True)
        weightings.append(value.array([Fraction(each, sum(counts)) for each in ups + downs]))
        chances.append(math.prod(factors))
    bounds = zip(*convex.ball_of(term, value).signed_suprema(weightings), strict=True)
    lower, upper = (value.dot(chances, ends) for ends in bounds)
    return value.enclosure(value.minimum([lower, upper]), upper)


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
SignedSupremum = convex.over_ball(
    "SignedSupremum",
    "sample: Sample",
    text="ℛ" + _OF + "({centre}, {radius})",
    tex=r"\mathcal{{R}}" + _OF + r"\left({centre}, {radius}\right)",
    meaning="ℛ"
    + _OF
    + "({_c}, {_r}) is the expected supremum over ‖{_b} − {_c}‖₁ ≤ {_r} of the absolute mean of"
    " the loss of {sample.X}{_b} less that of {sample.X}{_c}, with each observation multiplied by an independent"
    " fair sign",
    value=signed_supremum,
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

OPERATORS = (RowRisks, SignedColumns, SignedSupremum, Breach)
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
        "observations", "The definition of the number of observations", Form([_count], Eq(_count, Norm1(_w)))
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
