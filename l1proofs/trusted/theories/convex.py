"""Convex losses: the sample, its risks, the ℓ1-penalised minimiser, and what ranges over an ℓ1 ball.

Row i of the design stands for w_i observations, so a huge n needs only a few rows. With every w_i = 1 this is
an ordinary fixed design.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.axioms import Axiom, Form, any_scalar, any_text, any_vector
from l1proofs.trusted.terms.term import NONNEGATIVE, POSITIVE, SOURCE, And, Eq, Implies, Operator, Term, sqrt
from l1proofs.trusted.terms.traversal import require_fixed
from l1proofs.trusted.theories.design import in_cone
from l1proofs.trusted.theories.margins import MARGINS, margin_at
from l1proofs.trusted.theories.matrices import FREE, columns_of
from l1proofs.trusted.theories.variables import L, S, X, beta_hat, f, g, lam, n, p, t, v
from l1proofs.trusted.theories.vectors import Norm1, Size, has_its_shape

LOSS_FORMULAS = {"logistic": "log(1 + exp(−y·z))", "hinge": "max(0, 1 − y·z)"}

Loss = Operator(
    "Loss",
    "name: text, L: scalar -> loss",
    meaning="{self}(z, y) ≥ 0 is any loss that is convex and {L:operand}-Lipschitz in z",
    check=lambda loss: require_fixed("a Lipschitz constant", loss.L),
    domain=lambda loss: [loss.L > 0],
    admits=has_its_shape,
)
RowCounts = Operator(
    "RowCounts",
    "name: text, n: length -> vector n",
    meaning="{self} holds any positive whole numbers: how often each row of the design is observed",
    admits=has_its_shape,
)
LabelLaw = Operator(
    "LabelLaw",
    "name: text, n: length -> vector n",
    meaning="each row's labels have any law whose risk has a minimiser; {self} is their chance of 1",
    admits=has_its_shape,
)


def _require_plain_design(sample: Term) -> None:
    require_fixed("a design", sample.X)
    if columns_of(sample.X) != FREE:
        raise StatementError("{} needs free columns", sample.X)


Sample = Operator(
    "Sample",
    "X: matrix n p, loss: Loss, counts: RowCounts n, law: LabelLaw n -> sample n p",
    text="({X}, {loss}, {counts}, {law})",
    tex=r"\left({X}, {loss}, {counts}, {law}\right)",
    check=_require_plain_design,
)
"""All that is fixed before the labels are drawn."""
Labels = Operator(
    "Labels",
    "name: text, sample: Sample n p -> labels n p",
    meaning="{self} holds independent labels, one for each observation",
    chance=SOURCE,
    admits=has_its_shape,
)
"""On an instance, how many of each row's labels are 1. The others are −1."""
Observations = Operator(
    "Observations",
    "name: text, counts: RowCounts -> scalar",
    meaning="{self} is the number of observations, the sum of {counts}",
    sign=POSITIVE,
    is_whole=True,
)


def _loss_is(term: Term, show: Callable[[Term], str]) -> str:
    loss, formula = term.sample.loss, LOSS_FORMULAS[term.loss.value]
    return f"{show(term)} is 1 if the labels are ±1 and {show(loss)}(z, y) = {show(loss.L)}·{formula}, else 0"


LossIs = Operator(
    "LossIs",
    "sample: Sample, loss: logistic|hinge -> scalar",
    text="[the loss is {loss}]",
    tex=r"\left[\text{{the loss is {loss}}}\right]",
    meaning=_loss_is,
    sign=NONNEGATIVE,
)
LeastChance = Operator(
    "LeastChance",
    "law: LabelLaw -> scalar",
    text="min({law}, 1 − {law})",
    tex=r"\min_i \min\left({law}_i, 1 - {law}_i\right)",
    meaning="{self} is the least over all rows",
    sign=NONNEGATIVE,
)
BayesRule = Operator(
    "BayesRule",
    "name: text, sample: Sample n p -> vector n",
    meaning="{self} is any vector of predictions, one for each row, of least risk",
)
MeanNorm = Operator(
    "MeanNorm",
    "counts: RowCounts n, f: vector n -> scalar",
    text="‖{f}‖ₙ",
    tex=r"\left\|{f}\right\|_n",
    meaning="‖f‖ₙ² is the mean of f² over the observations",
    sign=NONNEGATIVE,
)


def _of_predictions(tag: str, source: str, text: str, tex: str, meaning: str, **more: Any) -> Operator:
    return Operator(
        tag,
        f"{source} n, f: vector n -> scalar",
        text=text + "({f})",
        tex=tex + r"\left({f}\right)",
        meaning=f"{text}(f) is {meaning}",
        **{"sign": NONNEGATIVE} | more,
    )


_MEAN_LOSS = "mean loss of the predictions f"
Risk = _of_predictions("Risk", "sample: Sample", "R", "R", f"the risk: the expected {_MEAN_LOSS}")
ExcessRisk = _of_predictions(
    "ExcessRisk",
    "sample: Sample",
    "ℰ",
    r"\mathcal{{E}}",
    f"the excess risk: the expected {_MEAN_LOSS}, less its least value",
)
EmpiricalRisk = _of_predictions(
    "EmpiricalRisk", "labels: Labels", "Rₙ", "R_n", f"the {_MEAN_LOSS} over the observations"
)
EmpiricalProcess = _of_predictions(
    "EmpiricalProcess", "labels: Labels", "vₙ", "v_n", f"the {_MEAN_LOSS}, less its expectation", sign="real"
)
RISKS = (Risk, ExcessRisk, EmpiricalRisk, EmpiricalProcess)
ColumnScale = Operator(
    "ColumnScale",
    "name: text, sample: Sample -> scalar",
    meaning="{self} is the largest ‖·‖ₙ, or root mean square, of a column of {sample.X}",
    sign=NONNEGATIVE,
)
MeanCompatibility = Operator(
    "MeanCompatibility",
    "sample: Sample n p, S: set p, L: scalar -> scalar",
    text="φₙ({S}, {L})",
    tex=r"\phi_n\left({S}, {L}\right)",
    meaning="{self}² is the least #{S}·‖{sample.X}v‖ₙ²/‖v[{S}]‖₁² over ‖v[{S}ᶜ]‖₁ ≤ {L:operand}·‖v[{S}]‖₁, and 1"
    " if {S} is empty",
    sign=NONNEGATIVE,
    domain=lambda term: [term.L >= 0],
)
PenalisedMinimiser = Operator(
    "PenalisedMinimiser",
    "name: text, labels: Labels n p, lam: scalar -> vector p",
    meaning="{self} is any minimiser over b of {lam:operand}·‖b‖₁ plus the mean loss of the predictions"
    " {labels.sample.X}b",
    domain=lambda term: [term.lam > 0],
)
"""One exists, as the loss is not negative."""


def sample_of(ball: Term) -> Term:
    return ball.args[0].sample


def _require_coefficients(ball: Term) -> None:
    if ball.centre.length is not sample_of(ball).p:
        raise StatementError("{} must have one entry for each column of {}", ball.centre, sample_of(ball).X)


def _over_ball(tag: str, parts: str, **more: Any) -> Operator:
    return Operator(
        tag,
        parts + ", centre: vector, radius: scalar -> scalar",
        sign=NONNEGATIVE,
        check=_require_coefficients,
        domain=lambda term: [term.radius >= 0],
        **more,
    )


ProcessSupremum = _over_ball(
    "ProcessSupremum",
    "labels: Labels",
    text="Z({centre}, {radius})",
    tex=r"Z_{{{radius}}}\left({centre}\right)",
    meaning="Z(c, r) is the supremum of |vₙ({labels.sample.X}b) − vₙ({labels.sample.X}c)| over ‖b − c‖₁ ≤ r,"
    " where vₙ is the mean loss less its expectation",
)
MarginHolds = _over_ball(
    "MarginHolds",
    "best: BayesRule, G: margin",
    text="[margin {G} within {radius} of {centre}]",
    tex=r"\left[\text{{margin }} {G} \text{{ within }} {radius} \text{{ of }} {centre}\right]",
    meaning="[margin g within r of c] is 1 if ℰ({best.sample.X}b) ≥ g(‖{best.sample.X}b − {best}‖ₙ) for all"
    " ‖b − c‖₁ ≤ r, else 0; ‖·‖ₙ is the root mean square over the observations",
)
Reach = _over_ball(
    "Reach",
    "best: BayesRule",
    text="reach({centre}, {radius})",
    tex=r"\operatorname{{reach}}\left({centre}, {radius}\right)",
    meaning="reach(c, r) is the largest ‖{best.sample.X}b − {best}‖∞ over ‖b − c‖₁ ≤ r",
)
OVER_BALLS = (ProcessSupremum, MarginHolds, Reach)

_w = RowCounts(any_text("w"), n)
_sample = Sample(X, Loss(any_text("ell"), any_scalar("C")), _w, LabelLaw(any_text("pi"), n))
_y, _best = Labels(any_text("y"), _sample), BayesRule(any_text("f^0"), _sample)
_fit, _phi = PenalisedMinimiser(beta_hat, _y, lam), MeanCompatibility(_sample, S, L)
_centre, _radius = any_vector("beta", p), any_scalar("M")
_inside, _Z = Norm1(v - _centre) <= _radius, ProcessSupremum(_y, _centre, _radius)
_increment = EmpiricalProcess(_y, X @ v) - EmpiricalProcess(_y, X @ _centre)


def _penalised(at: Term) -> Term:
    return EmpiricalRisk(_y, X @ at) + lam * Norm1(at)


def _margin_condition(G: Term) -> Form:
    margin = MarginHolds(_best, G, _centre, _radius)
    bound = margin_at(G, MeanNorm(_w, X @ v - _best)) <= ExcessRisk(_sample, X @ v)
    return Form([margin, v], Implies(And(margin > 0, _inside), bound))


OPERATORS = (
    Loss,
    RowCounts,
    LabelLaw,
    Sample,
    Labels,
    Observations,
    LossIs,
    LeastChance,
    BayesRule,
    MeanNorm,
)
OPERATORS += (*RISKS, ColumnScale, MeanCompatibility, PenalisedMinimiser, *OVER_BALLS)
AXIOMS = (
    Axiom(
        "risk_minimality",
        "No vector has a smaller penalised empirical risk than the estimator",
        Form([_fit, v], _penalised(_fit) <= _penalised(v)),
    ),
    Axiom(
        "loss_convexity",
        "The empirical risk is convex",
        Form(
            [_y, f, g, t],
            Implies(
                And(t >= 0, t <= 1),
                EmpiricalRisk(_y, f * t + g * (1 - t))
                <= t * EmpiricalRisk(_y, f) + (1 - t) * EmpiricalRisk(_y, g),
            ),
        ),
    ),
    Axiom(
        "risk_definitions",
        "The definitions of the empirical process and the excess risk",
        Form(
            [_y, f, g],
            And(
                *(Eq(EmpiricalProcess(_y, h), EmpiricalRisk(_y, h) - Risk(_sample, h)) for h in (f, g)),
                Eq(ExcessRisk(_sample, f) - ExcessRisk(_sample, g), Risk(_sample, f) - Risk(_sample, g)),
            ),
        ),
    ),
    Axiom(
        "bayes_rule", "The Bayes rule has no excess risk", Form([_best], Eq(ExcessRisk(_sample, _best), 0))
    ),
    Axiom(
        "process_supremum",
        "The supremum bounds the increments of the process on its ball",
        Form([_Z, v], Implies(_inside, And(_increment <= _Z, -_increment <= _Z))),
    ),
    Axiom("margin_condition", "The definition of the margin condition", *map(_margin_condition, MARGINS)),
    Axiom(
        "mean_triangle",
        "The triangle inequality for the root mean square",
        Form([_w, f, g], MeanNorm(_w, f - g) <= MeanNorm(_w, f) + MeanNorm(_w, g)),
    ),
    Axiom(
        "mean_compatibility",
        "The compatibility constant for the root mean square bounds its ratio in the cone",
        Form(
            [_phi, v],
            And(
                Implies(in_cone(v), _phi * Norm1(v[S]) <= sqrt(Size(S)) * MeanNorm(_w, X @ v)),
                Implies(Eq(Size(S), 0), Eq(_phi, 1)),
            ),
        ),
    ),
)
