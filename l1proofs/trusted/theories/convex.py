"""Convex losses: the sample, its risks, the ℓ1-penalised minimiser, and what ranges over an ℓ1 ball.

Row i of the design stands for w_i observations, so a huge n needs only a few rows. With every w_i = 1 this is
an ordinary fixed design.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from l1proofs.trusted.errors import StatementError, Undecided
from l1proofs.trusted.exact import cones, matrices
from l1proofs.trusted.exact.loss_fits import checked_fit
from l1proofs.trusted.exact.losses import Ball, Rows, root_mean_square
from l1proofs.trusted.terms.axioms import Axiom, Form, any_scalar, any_text, any_vector
from l1proofs.trusted.terms.term import NONNEGATIVE, POSITIVE, SOURCE, And, Eq, Implies, Operator, Term, sqrt
from l1proofs.trusted.terms.traversal import require_fixed
from l1proofs.trusted.theories.design import in_cone
from l1proofs.trusted.theories.margins import MARGINS, margin_at
from l1proofs.trusted.theories.matrices import FREE, columns_of
from l1proofs.trusted.theories.variables import L, S, X, beta_hat, f, g, lam, n, p, t, v
from l1proofs.trusted.theories.vectors import Norm1, Size

LOSS_FORMULAS = {"logistic": "log(1 + exp(−y·z))", "hinge": "max(0, 1 − y·z)"}


def _read_loss(loss: Term, name: Any, value: Any) -> str:
    if not isinstance(name, str) or name not in LOSS_FORMULAS:
        raise StatementError(f"{{}} must be one of {list(LOSS_FORMULAS)}, not '{{}}'", loss, name)
    return name


def _are_counts(leaf: Term, counts: Any, value: Any, least: int = 1) -> bool:
    if not value.has_shape(counts, (value.whole(leaf.length),)):
        return False
    return all(bottom == 1 and top >= least for top, bottom in map(value.ratio, counts))


def _are_chances(law: Term, chances: Any, value: Any) -> bool:
    return value.fits(law, chances) and all(value.sign(chance * (1 - chance)) > 0 for chance in chances)


def _are_labels(labels: Term, ones: Any, value: Any) -> bool:
    counts = value(labels.sample.counts)
    return _are_counts(labels, ones, value, 0) and all(a <= b for a, b in zip(ones, counts, strict=True))


def label_law(labels: Term, value: Any) -> tuple[list[int], list[Any]]:
    """Each row has a binomial number of ones: its trials, and their chance."""
    return [value.ratio(count)[0] for count in value(labels.sample.counts)], list(value(labels.sample.law))


# Any sample, labels, counts or Bayes rule but the model's own are shown where they are used.
_USUAL = {"sample": "(X, ell, w, π⁺)", "labels": "y", "counts": "w", "best": "f⁰"}
_OF = {part: f"{{{part}:unless {usual}}}" for part, usual in _USUAL.items()}
_FOR = {part: f"{{{part}:, for unless {usual}}}" for part, usual in _USUAL.items()}

Loss = Operator(
    "Loss",
    "name: text, L: scalar -> loss",
    meaning="{self}({_z}, {_y}) ≥ 0 is any loss that is convex and {L:operand}-Lipschitz in {_z}",
    check=lambda loss: require_fixed("a Lipschitz constant", loss.L),
    domain=lambda loss: [loss.L > 0],
    read=_read_loss,
    admits=lambda loss, name, value: True,  # both are convex and 1-Lipschitz, and `Rows` scales them by L
)
RowCounts = Operator(
    "RowCounts",
    "name: text, n: length -> vector n",
    meaning="{self} holds any {n} positive whole numbers: how often each row of the design is observed",
    admits=_are_counts,
)
LabelLaw = Operator(
    "LabelLaw",
    "name: text, n: length -> vector n",
    text="⁺",  # so that a law named pi does not pass for the constant
    tex="^{+}",
    meaning="the labels of each of {n} rows have any law whose risk has a minimiser; {self} is their chance of 1",
    admits=_are_chances,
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
    value=Rows,
)
"""All that is fixed before the labels are drawn."""
Labels = Operator(
    "Labels",
    "name: text, sample: Sample n p -> labels n p",
    meaning="{self} holds independent labels, one for each observation" + _FOR["sample"],
    chance=SOURCE,
    admits=_are_labels,
)
"""On an instance, how many of each row's labels are 1. The others are −1."""
Observations = Operator(
    "Observations",
    "name: text, counts: RowCounts -> scalar",
    meaning="{self} is the number of observations, the sum of {counts}",
    sign=POSITIVE,
    is_whole=True,
    value=lambda term, value: sum(value(term.counts)),
)


def _loss_is(term: Term, show: Callable[[Term], str]) -> str:
    loss, formula = term.sample.loss, LOSS_FORMULAS[term.loss.value]
    L = show(loss.L) if loss.L.name not in (None, "y", "z") else f"the Lipschitz constant of {show(loss)}"
    return f"{show(term)} means that the labels are ±1 and {show(loss)}(z, y) = {L}·{formula}"


LossIs = Operator(
    "LossIs",
    "sample: Sample, loss: logistic|hinge -> scalar",
    text="[the loss is {loss}" + _FOR["sample"] + "]",
    tex=r"\left[\text{{the loss is {loss}}}" + _FOR["sample"] + r"\right]",
    meaning=_loss_is,
    sign=NONNEGATIVE,
    value=lambda term, value: value.array(int(value(term.sample.loss) == term.loss.value)),
)
LeastChance = Operator(
    "LeastChance",
    "law: LabelLaw -> scalar",
    text="min({law}, 1 − {law})",
    tex=r"\min_i \min\left({law}_i, 1 - {law}_i\right)",
    meaning="{self} is the least over all rows",
    sign=NONNEGATIVE,
    value=lambda term, value: value.minimum([x for q in value(term.law) for x in (q, 1 - q)]),
)
BayesRule = Operator(
    "BayesRule",
    "name: text, sample: Sample n p -> vector n",
    meaning="{self} is any vector of predictions, one for each row, of least risk" + _FOR["sample"],
    value=lambda term, value: value(term.sample).best,
)
MeanNorm = Operator(
    "MeanNorm",
    "counts: RowCounts n, f: vector n -> scalar",
    text="‖{f}‖ₙ" + _OF["counts"],
    tex=r"\left\|{f}\right\|_n" + _OF["counts"],
    meaning="‖f‖ₙ" + _OF["counts"] + "² is the mean of f² over the observations",
    sign=NONNEGATIVE,
    value=lambda term, value: root_mean_square(value(term.counts), value(term.f), value),
)


def _of_predictions(tag: str, source: str, text: str, tex: str, meaning: str, **more: Any) -> Operator:
    of = _OF[source.partition(":")[0]]
    more.setdefault("sign", NONNEGATIVE)
    return Operator(
        tag,
        f"{source} n, f: vector n -> scalar",
        text=text + of + "({f})",
        tex=tex + of + r"\left({f}\right)",
        meaning=f"{text}{of}(f) is {meaning}",
        **more,
    )


def _empirical_risk(term: Term, value: Any) -> Any:
    rows = value(term.labels.sample)
    return rows.mean_loss(value(term.f), rows.observed(value(term.labels)))


def _column_scale(term: Term, value: Any) -> Any:
    rows = value(term.sample)
    return value.sqrt(rows.largest_on_column(rows.shares, [[x * x for x in row] for row in rows.X]))


def _compatibility(phi: Term, value: Any) -> Any:
    rows, support = value(phi.sample), [j for j, inside in enumerate(value(phi.S)) if inside]
    if not support:
        return value.array(1)
    for number in (value(phi.L), *(x for row in rows.X for x in row)):
        value.ratio(number)  # Undecided unless it is rational
    try:
        gram = matrices.gram(rows.X, rows.counts)
        ends = cones.compatibility_squared(gram, support, value(phi.L), value.proposal(phi))
    except ValueError as error:
        raise Undecided(phi) from error
    return value.enclosure(*map(value.sqrt, ends))


_MEAN_LOSS = "mean loss of the predictions f"
Risk = _of_predictions(
    "Risk",
    "sample: Sample",
    "R",
    "R",
    f"the risk: the expected {_MEAN_LOSS}",
    value=lambda term, value: value(term.sample).risk(value(term.f)),
)
ExcessRisk = _of_predictions(
    "ExcessRisk",
    "sample: Sample",
    "ℰ",
    r"\mathcal{{E}}",
    f"the excess risk: the expected {_MEAN_LOSS}, less its least value",
    value=lambda term, value: value(term.sample).excess(value(term.f)),
)
EmpiricalRisk = _of_predictions(
    "EmpiricalRisk",
    "labels: Labels",
    "Rₙ",
    "R_n",
    f"the {_MEAN_LOSS} over the observations",
    value=_empirical_risk,
)
EmpiricalProcess = _of_predictions(
    "EmpiricalProcess",
    "labels: Labels",
    "vₙ",
    "v_n",
    f"the {_MEAN_LOSS}, less its expectation",
    sign="real",
    value=lambda term, value: value(term.labels.sample).process(value(term.f), value(term.labels)),
)
RISKS = (Risk, ExcessRisk, EmpiricalRisk, EmpiricalProcess)
ColumnScale = Operator(
    "ColumnScale",
    "name: text, sample: Sample -> scalar",
    meaning="{self} is the largest ‖·‖ₙ, or root mean square, of a column of {sample.X}" + _FOR["sample"],
    sign=NONNEGATIVE,
    value=_column_scale,
)
MeanCompatibility = Operator(
    "MeanCompatibility",
    "sample: Sample n p, S: set p, L: scalar -> scalar",
    text="φₙ" + _OF["sample"] + "({S}, {L})",
    tex=r"\phi_n" + _OF["sample"] + r"\left({S}, {L}\right)",
    meaning="{self}² is the least #{S}·‖{sample.X}{_v}‖ₙ²/‖{_v}[{S}]‖₁² over"
    " ‖{_v}[{S}ᶜ]‖₁ ≤ {L:operand}·‖{_v}[{S}]‖₁, and 1 if {S} is empty",
    sign=NONNEGATIVE,
    domain=lambda term: [term.L >= 0],
    value=_compatibility,
)
PenalisedMinimiser = Operator(
    "PenalisedMinimiser",
    "name: text, labels: Labels n p, lam: scalar -> vector p",
    meaning="{self} is any minimiser over {_b} of {lam:operand}·‖{_b}‖₁ plus the mean loss of the predictions"
    " {labels.sample.X}{_b}" + _FOR["labels"],
    domain=lambda term: [term.lam > 0],
    value=checked_fit,
)
"""One exists, as the loss is not negative."""


def sample_of(ball: Term) -> Term:
    return ball.args[0] if ball.args[0].op is Sample else ball.args[0].sample


def ball_of(term: Term, value: Any) -> Ball:
    return Ball(value(sample_of(term)), value(term.centre), value(term.radius), value)


def _require_coefficients(ball: Term) -> None:
    if ball.centre.length is not sample_of(ball).p:
        raise StatementError("{} must have one entry for each column of {}", ball.centre, sample_of(ball).X)


def over_ball(tag: str, parts: str, **more: Any) -> Operator:
    return Operator(
        tag,
        parts + ", centre: vector, radius: scalar -> scalar",
        sign=NONNEGATIVE,
        check=_require_coefficients,
        domain=lambda term: [term.radius >= 0],
        **more,
    )


ProcessSupremum = over_ball(
    "ProcessSupremum",
    "labels: Labels",
    text="Z" + _OF["labels"] + "({centre}, {radius})",
    tex=r"Z_{{{radius}}}" + _OF["labels"] + r"\left({centre}\right)",
    meaning="Z" + _OF["labels"] + "({_c}, {_r}) is the supremum of |vₙ({labels.sample.X}{_b}) −"
    " vₙ({labels.sample.X}{_c})| over ‖{_b} − {_c}‖₁ ≤ {_r}, where vₙ is the mean loss less its expectation",
    value=lambda term, value: ball_of(term, value).supremum(value(term.labels)),
)
MarginHolds = over_ball(
    "MarginHolds",
    "best: BayesRule, G: margin",
    text="[margin {G} within {radius} of {centre}" + _FOR["best"] + "]",
    tex=r"\left[\text{{margin }} {G} \text{{ within }} {radius} \text{{ of }} {centre}"
    + _FOR["best"]
    + r"\right]",
    meaning="[margin {_g} within {_r} of {_c}" + _FOR["best"] + "] means that ℰ({best.sample.X}{_b}) ≥"
    " {_g}(‖{best.sample.X}{_b} − {best}‖ₙ) for all ‖{_b} − {_c}‖₁ ≤ {_r};"
    " ‖·‖ₙ is the root mean square over the observations",
    value=lambda term, value: ball_of(term, value).margin_holds(*value(term.G)),
)
Reach = over_ball(
    "Reach",
    "best: BayesRule",
    text="reach" + _OF["best"] + "({centre}, {radius})",
    tex=r"\operatorname{{reach}}" + _OF["best"] + r"\left({centre}, {radius}\right)",
    meaning="reach" + _OF["best"] + "({_c}, {_r}) is the largest ‖{best.sample.X}{_b} − {best}‖∞ over"
    " ‖{_b} − {_c}‖₁ ≤ {_r}",
    value=lambda term, value: value.maximum(ball_of(term, value).reaches()),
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


OPERATORS: tuple[Operator, ...] = (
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
