"""Sharper constants than the sources print, from the lasso's first-order condition.

Arguments of this kind are known: see Koltchinskii, Lounici and Tsybakov (2011), and van de Geer (2016).
"""

from dataclasses import replace

from sympy import Rational

import l1proofs as lp
from l1proofs import Claim, Step, norm1
from l1proofs.derivations import _misspecified as wrong
from l1proofs.derivations._bounds import Bound, PrintedConstant
from l1proofs.derivations._linear import error, m, off_support, on_support, prediction
from l1proofs.derivations.slides import section_2_oracle as slides
from l1proofs.derivations.thesis import section_2_1_consistency as consistency
from l1proofs.derivations.thesis import section_2_3_sparsity as sparsity
from l1proofs.derivations.thesis import section_3_misspecified as chapter_3

first_order = Step(
    "sharp.first-order",
    2 * prediction <= (m.lam + m.lam0) * on_support - (m.lam - m.lam0) * off_support,
    given=[m.noise_event],
    using=["first_order", "holder", "triangle"],
    title="The first-order condition on the noise event",
    note="Minimality alone gives half of the left side.",
)


def sharp(id: str, constant: Rational, bound: Bound, using: list, title: str, note: str) -> Bound:
    """The constant is `bound.best()`. It is written out, as that search would cost each run seconds."""
    statement = bound.statement(constant)
    Claim(id, statement, bound.given(), using, expect="proved", title=title, note=note)
    return replace(bound, proof=id)


estimation = m.lam**2 * m.s0 / m.phi**2
by_error = sharp(
    "sharp.slow-rate",
    Rational(3, 4),
    Bound(m, prediction, m.lam * norm1(error)),
    [first_order],
    "Slow rate, by the error",
    "It sharpens thesis.2.11.",
)
by_truth = sharp(
    "sharp.slow-rate-truth",
    Rational(3, 4),
    Bound(m, prediction, m.lam * norm1(m.beta0)),
    ["first_order", "holder", "triangle"],
    "Slow rate, by the true coefficients",
    "It sharpens thesis.2.10.",
)
of_prediction = sharp(
    "sharp.prediction",
    Rational(9, 16),
    Bound(m, prediction, estimation),
    [first_order, "compatibility"],
    "Prediction error",
    "It sharpens thesis.2.26.",
)
of_l1_error = sharp(
    "sharp.l1",
    Rational(1),
    Bound(m, norm1(error), m.lam * m.s0 / m.phi**2),
    [first_order, "compatibility"],
    "ℓ1 error",
    "It sharpens thesis.2.25.",
)
combined = sharp(
    "sharp.combined",
    Rational(4, 3),
    Bound(m, prediction + m.lam * norm1(error), estimation),
    [first_order, "compatibility"],
    "Both errors at once",
    "It sharpens slides.2.6.",
)

misspecified_unit = wrong.m.lam**2 * wrong.m.s / wrong.m.phi**2
misspecified = sharp(
    "sharp.misspecified",
    Rational(25, 64),
    Bound(wrong.m, wrong.prediction, misspecified_unit, least_ratio=4, offset=wrong.approximation),
    [chapter_3.sharp_inequality, "compatibility"],
    "Oracle inequality with leading constant 1",
    "It sharpens thesis.3.10, which has 3 times the approximation error.",
)
as_printed = Bound(
    wrong.m, wrong.prediction, misspecified_unit, least_ratio=4, offset=3 * wrong.approximation
)

CONSTANTS = [
    PrintedConstant(consistency.slow_rate_truth, consistency.truth_unit, by_truth, by_truth),
    PrintedConstant(consistency.slow_rate_error, consistency.error_unit, by_error, by_error),
    PrintedConstant(sparsity.l1_oracle, sparsity.l1_unit, of_l1_error, of_l1_error),
    PrintedConstant(sparsity.prediction_oracle, sparsity.prediction_unit, of_prediction, of_prediction),
    PrintedConstant(slides.oracle, estimation, combined, combined),
    PrintedConstant(chapter_3.prediction_oracle, chapter_3.oracle_unit, as_printed, misspecified),
]

if __name__ == "__main__":
    lp.display()
