"""The tables that `l1proofs simulate` prints."""

from fractions import Fraction
from itertools import groupby

from l1proofs.report.text_tables import estimate, number, paragraph, share, table
from l1proofs.studies.study import Study

METHOD_NAMES = {
    "lasso": "lasso",
    "gamma_0.5": "adaptive, γ = ½",
    "gamma_1": "adaptive, γ = 1",
    "gamma_2": "adaptive, γ = 2",
}


def study_as_text(study: Study) -> str:
    write = {
        "selection": _selection,
        "normality": _normality,
        "rates": _rates,
        "coverage": _coverage,
        "signs": _signs,
    }
    introduction, body = write[study.study](study)
    footer = f"{study.draws} draws for each setting, seed {study.seed}. ± is a Monte Carlo standard error."
    return "\n\n".join([paragraph(introduction), body, footer])


def rate_name(study: Study, rate: str) -> str:
    return f"{rate}, λ = n^({Fraction(study.settings['exponents'][rate])})"


def _correlated_design(study: Study) -> str:
    settings = study.settings
    return (
        f"Satz 2.8's design, with Gaussian rows, β⁰ = ({', '.join(map(number, settings['beta0']))}), "
        f"ρ₁ = {settings['rho1']} and ρ₂ = {settings['rho2']}"
    )


def _selection(study: Study) -> tuple[str, str]:
    rows = [[row["n"], row["sigma"], *(share(row[method]) for method in METHOD_NAMES)] for row in study.rows]
    return (
        f"The share of draws whose exact path contains the true support. {_correlated_design(study)}. "
        f"Its irrepresentable value is {number(study.settings['irrepresentable'])}.",
        table([["n", "σ", *METHOD_NAMES.values()], *rows], labels=0),
    )


def _signs(study: Study) -> tuple[str, str]:
    rows = [
        [row["n"], number(row["lambda"]), number(row["bound"]), share(row["found"])] for row in study.rows
    ]
    return (
        "The share of draws in which the adaptive lasso with γ = 1 finds the true signs, beside the largest 1 − δ "
        "that slides.3.1-finite allows. The design is fixed, with the Σ and β⁰ of Satz 2.8; "
        f"σ = {study.settings['sigma']} and λ = {study.settings['factor']}·n^(−3/4).",
        table([["n", "λ", "proved", "observed"], *rows], labels=0),
    )


def _normality(study: Study) -> tuple[str, str]:
    settings = study.settings
    level = settings["level"]
    rows: list[list] = [
        ["rate", "n", "true support", "empty support", "mean of z", "mean of z²", "in ellipsoid"]
    ]
    for row in study.rows:
        supports = share(row["true_support"]), share(row["empty_support"])
        moments = estimate(row["z"]), estimate(row["z_squared"])
        rows.append([row["rate"], row["n"], *supports, *moments, share(row["in_ellipsoid"])])
    rows.append(["Satz 3.1", "∞", 1, 0, 0, 1, level])
    return (
        f"The adaptive lasso with γ = {settings['gamma']:g} and σ = {settings['sigma']:g} on "
        f"{_correlated_design(study)}. z is √n(β̂₁ − β⁰₁) over its limiting standard deviation, and the "
        f"ellipsoid holds {level:.0%} of the limit law on the support. "
        f"Rates: {'; '.join(rate_name(study, rate) for rate in settings['exponents'])}.",
        table(rows),
    )


def _rates(study: Study) -> tuple[str, str]:
    limits = ("slow_printed", "slow_sharp", "oracle_printed", "oracle_sharp")
    rows: list[list] = [
        ["", "", "", "", "least squares", "", "slow", "slow", "oracle", "oracle"],
        ["n", "p", "s", "lasso", "on the support", "φ²", "printed", "sharp", "printed", "sharp"],
    ]
    for _, sweep in groupby(study.rows, lambda row: row["varying"]):
        rows.append([""] * len(rows[0]))
        for row in sweep:
            errors = estimate(row["lasso"]), estimate(row["least_squares"])
            theory = map(number, (row["phi2"]["lower"], *(row[limit] for limit in limits)))
            rows.append([row["n"], row["p"], row["s"], *errors, *theory])
    settings = study.settings
    return (
        f"The mean prediction error ‖X(β̂ − β⁰)‖²/n and its bounds, at λ = 2λ₀, δ = {settings['delta']} and "
        f"σ = {settings['sigma']:g}. Each row has one normalised Gaussian design, and s coefficients of "
        f"{settings['signal']:g}. φ² is the lower end of its interval.",
        table(rows, labels=0),
    )


def _coverage(study: Study) -> tuple[str, str]:
    settings = study.settings
    promised, noises = 1 - settings["delta"], settings["noises"]
    rows = []
    for design, events in groupby(study.rows, lambda row: row["design"]):
        rows += [[""] * (len(noises) + 1), [design, *(f"{noise} " for noise in noises)]]
        for row in events:
            marked = (
                share(row[noise], 4) + ("*" if row[noise].value < promised else " ") for noise in noises
            )
            rows.append([row["event"], *marked])
    return (
        f"The share of draws in which each event or bound holds, with a * below 1 − δ = {promised:g}. "
        f"n = {settings['n']}, p = {settings['p']}, s = {settings['s']}, λ = 2λ₀, and all noise has standard "
        f"deviation {settings['sigma']:g}. The spread design has random signs; each column of the "
        "concentrated one sees two rows. The sources promise the moment event for all of these noises, "
        "and the rest for Gaussian noise.",
        table(rows[1:]),
    )
