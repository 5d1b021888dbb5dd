"""The page that `l1proofs bounds` prints."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context

from l1proofs.data.bounds import DesignBounds, Range
from l1proofs.report.text_tables import estimate, number, paragraph, table

BOUND_NAMES = {
    "slow": "prediction, slow",
    "oracle": "prediction, oracle",
    "l1": "ℓ1 error",
    "combined": "prediction + λ·ℓ1",
}


def bounds_as_text(result: DesignBounds) -> str:
    sections = (_design, _assumptions, _penalties, _constants, _comparison, _notes)
    return "\n\n".join(filter(None, (section(result) for section in sections)))


def _design(result: DesignBounds) -> str:
    target = "" if result.target is None else f", target {result.target}"
    how = (
        "centred and scaled to mean square 1, as for a fit with an intercept"
        if result.intercept
        else "scaled to mean square 1, and not centred"
    )
    return f"n = {result.n} rows, p = {result.p} columns{target}.\nColumns are normalised: {how}."


def _assumptions(result: DesignBounds) -> str:
    def origin(name: str) -> str:
        return f"estimated by {result.estimated[name]}" if name in result.estimated else "given"

    lines = [
        f"σ = {number(result.sigma)} ({origin('sigma')})",
        paragraph(f"support = {', '.join(result.support) or 'empty'} ({origin('support')})", "  "),
    ]
    if result.plug_in:
        lines.append("The guarantee is a plug-in: it holds only as far as these estimates are the truth.")
    return "\n".join(lines)


def _penalties(result: DesignBounds) -> str:
    rows = [
        ["", "λ₀", "λ = 2λ₀", "scikit-learn alpha", "glmnet lambda"],
        [
            "union bound (recommended)",
            *map(number, (result.lam0, result.lam, result.sklearn_alpha, result.glmnet_lambda)),
        ],
    ]
    if result.lam0_simulated is not None:
        lam = 2 * result.lam0_simulated.value
        rows.append(
            ["simulated quantile", estimate(result.lam0_simulated), *map(number, (lam, lam / 2, lam / 2))]
        )
    lines = [
        f"Penalty for ‖y − Xβ‖²/n + λ‖β‖₁ on the normalised columns, at δ = {result.delta:g}:",
        table(rows),
    ]
    if not result.intercept:  # glmnet would divide each column by its centred standard deviation
        lines.append("Give glmnet the normalised columns, with intercept=FALSE and standardize=FALSE.")
    return "\n".join(lines)


def _interval(ends: Range) -> str:
    """Rounded outwards, so that the printed interval still holds the value."""
    lower = Context(prec=4, rounding=ROUND_FLOOR).create_decimal(ends.lower)
    upper = Context(prec=4, rounding=ROUND_CEILING).create_decimal(ends.upper)
    return f"[{lower:g}, {upper:g}]"


def _constants(result: DesignBounds) -> str:
    lines = [f"compatibility φ² in {_interval(result.phi2)}"]
    for ends, signs in (
        (result.irrepresentable, "worst signs"),
        (result.irrepresentable_at_signs, "fitted signs"),
    ):
        if ends is not None and result.support:
            verdict = "holds" if ends.upper < 1 else "fails" if ends.lower >= 1 else "is on the edge"
            lines.append(
                f"irrepresentable value, {signs}: {number(ends.upper)} (the condition < 1 {verdict})"
            )
    return "\n".join(lines)


def _comparison(result: DesignBounds) -> str:
    rows = [["", "printed", "sharp", "simulated mean", "simulated quantile", "sharp held"]]
    for name, row in result.bounds.items():
        held = f"{row.sharp.held.value:.4f}" if row.sharp.value < float("inf") else "—"
        limits = number(row.printed.value), number(row.sharp.value)
        rows.append([BOUND_NAMES[name], *limits, estimate(row.mean), estimate(row.quantile), held])
    truth = (
        "least squares on the support"
        if result.target is not None
        else "±σ on the support, for want of a target"
    )
    return "\n".join(
        [
            f"Bounds at the recommended λ, for Gaussian noise, with probability ≥ 1 − {result.delta:g}:",
            table(rows),
            paragraph(
                f"Prediction is ‖X(β̂ − β⁰)‖²/n. The slow bound and the {result.draws} draws take β⁰ to be "
                f"{truth}. Quantiles are at 1 − δ, and ± is a Monte Carlo standard error."
            ),
        ]
    )


def _notes(result: DesignBounds) -> str:
    return "\n".join(paragraph(f"Note: {note}", "  ") for note in result.notes)
