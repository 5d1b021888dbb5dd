"""Plots of the studies, and of a design's bounds. Error bars reach two standard errors to each side."""

import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.figure import Figure

from l1proofs.data.monte_carlo import Mean
from l1proofs.report.files import write_atomically
from l1proofs.report.study_text import METHOD_NAMES, rate_name
from l1proofs.studies.study import Study

if TYPE_CHECKING:
    from l1proofs.data.bounds import DesignBounds

# Told apart under colour blindness too (Okabe and Ito).
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00")
MARKERS = "osD^v"


def save(figure: Figure, path: Path) -> None:
    image = io.BytesIO()
    figure.savefig(image, format=path.suffix[1:].lower(), dpi=130)
    write_atomically(path, image.getvalue())


def study_figure(study: Study) -> Figure:
    draw = {
        "selection": _selection,
        "normality": _normality,
        "rates": _rates,
        "coverage": _coverage,
        "signs": _signs,
    }
    return draw[study.study](study)


def bounds_figure(result: "DesignBounds") -> Figure:
    figure, panels = _panels(
        2, "Simulated errors and their bounds" + (" (plug-in)" if result.plug_in else "")
    )
    labels = {"prediction": r"$\|X(\hat\beta-\beta^0)\|_2^2/n$", "l1": r"$\|\hat\beta-\beta^0\|_1$"}
    for axes, (error, label) in zip(panels, labels.items(), strict=True):
        values = np.sort(result.errors[error])
        shares = np.arange(1, len(values) + 1) / len(values)
        axes.step(values, shares, where="post", color="black", label="simulated")
        compared = [(name, row) for name, row in result.bounds.items() if row.error == error]
        for colour, (name, row) in zip(COLOURS, compared, strict=False):
            for version, bound, style in (("printed", row.printed, ":"), ("sharp", row.sharp, "--")):
                if math.isfinite(bound.value):
                    axes.axvline(bound.value, color=colour, linestyle=style, label=f"{name}, {version}")
        axes.set(
            xlabel=label, ylabel="share of draws at or below", xscale="log" if values[0] > 0 else "linear"
        )
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=3, frameon=False, fontsize="small")
    return figure


def _panels(count: int, title: str, height: float = 4.2, **sharing: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(2.6 + 3.2 * count, height), layout="constrained")
    figure.suptitle(title)
    panels = figure.subplots(1, count, squeeze=False, **sharing)[0]
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _series(
    axes: Any, x: Sequence[float], means: Sequence[Mean], index: int, label: str, **style: Any
) -> None:
    values, errors = np.array(means).T
    axes.errorbar(
        x, values, 2 * errors, color=COLOURS[index], marker=MARKERS[index], ms=4, label=label, **style
    )


def _legend_below(figure: Figure, axes: Any, columns: int) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns, frameon=False)


def _selection(study: Study) -> Figure:
    figure, [axes] = _panels(1, "Does the path contain the true support?")
    places = range(len(study.rows))
    for index, (method, label) in enumerate(METHOD_NAMES.items()):
        _series(axes, places, [row[method] for row in study.rows], index, label)
    axes.set_xticks(places, [f"n = {row['n']}, σ = {row['sigma']}" for row in study.rows])
    axes.set(ylabel="share of draws", ylim=(0, 1.03))
    axes.legend(loc="lower right", frameon=False)
    return figure


def _signs(study: Study) -> Figure:
    figure, [axes] = _panels(1, "Does the adaptive lasso find the true signs?")
    sizes = [row["n"] for row in study.rows]
    _series(axes, sizes, [row["found"] for row in study.rows], 0, "observed")
    axes.plot(sizes, [row["bound"] for row in study.rows], color="black", marker="o", label="proved")
    axes.set(xscale="log", xlabel="n", ylabel="probability", ylim=(-0.03, 1.03))
    axes.legend(loc="lower right", frameon=False)
    return figure


def _normality(study: Study) -> Figure:
    figure, (selected, covered, law) = _panels(3, "The adaptive lasso and the limit law of Satz 3.1")
    edges, level = np.asarray(study.settings["bin_edges"]), study.settings["level"]
    for index, rate in enumerate(study.settings["exponents"]):
        rows = [row for row in study.rows if row["rate"] == rate]
        for axes, name in ((selected, "true_support"), (covered, "in_ellipsoid")):
            _series(
                axes, [row["n"] for row in rows], [row[name] for row in rows], index, rate_name(study, rate)
            )
        shares = np.array(rows[-1]["histogram"].value)
        if shares.any():
            law.stairs(shares / np.diff(edges), edges, color=COLOURS[index], fill=True, alpha=0.6)
        else:
            remark = f"{rate}: off the scale, with mean {rows[-1]['z'].value:.0f}"
            law.text(0.02, 0.95, remark, color=COLOURS[index], transform=law.transAxes)
    for axes, limit, title in (
        (selected, 1, "selects the true support"),
        (covered, level, f"lies in the {level:.0%} ellipsoid"),
    ):
        axes.axhline(limit, color="black", linestyle="--", linewidth=1, label="limit")
        axes.set(title=title, xlabel="n", ylabel="share of draws", xscale="log", ylim=(-0.03, 1.03))
    z = np.linspace(edges[0], edges[-1], 200)
    law.plot(z, np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi), color="black", linestyle="--", linewidth=1)
    law.set(title=f"first coefficient, n = {study.rows[-1]['n']:,}", xlabel="z", ylabel="density")
    law.set_ylim(0, 1.2 * law.get_ylim()[1])
    _legend_below(figure, selected, 3)
    return figure


def _rates(study: Study) -> Figure:
    figure, panels = _panels(3, "Prediction error and its bounds", height=4.8, sharey=True)
    base = study.settings["base"]
    for axes, name in zip(panels, base, strict=True):
        rows = [row for row in study.rows if row["varying"] == name]
        x = [row[name] for row in rows]
        _series(axes, x, [row["lasso"] for row in rows], 0, "lasso")
        _series(axes, x, [row["least_squares"] for row in rows], 2, "least squares on the support")
        for bound, colour in (("slow", COLOURS[3]), ("oracle", COLOURS[1])):
            for version, style in (("printed", ":"), ("sharp", "--")):
                limits = [row[f"{bound}_{version}"] for row in rows]
                axes.plot(x, limits, style, color=colour, label=f"{bound} bound, {version}")
        fixed = ", ".join(f"{other} = {value}" for other, value in base.items() if other != name)
        axes.set(xscale="log", yscale="log", xlabel=name, title=fixed)
        axes.set_xticks(x, [str(value) for value in x])
        axes.set_xticks([], minor=True)
    panels[0].set_ylabel(r"$\|X(\hat\beta-\beta^0)\|_2^2/n$")
    _legend_below(figure, panels[0], 3)
    return figure


def _coverage(study: Study) -> Figure:
    figure, panels = _panels(2, "How often each event or bound holds", height=5.4, sharex=True, sharey=True)
    noises = study.settings["noises"]
    for axes, design in zip(panels, study.settings["phi2_lower"], strict=True):
        rows = [row for row in study.rows if row["design"] == design]
        for index, noise in enumerate(noises):
            values, errors = np.array([row[noise] for row in rows]).T
            places = np.arange(len(rows)) + 0.15 * (index - len(noises) // 2)
            axes.errorbar(
                values, places, xerr=2 * errors, fmt=MARKERS[index], ms=4, color=COLOURS[index], label=noise
            )
        for band in range(0, len(rows), 2):
            axes.axhspan(band - 0.5, band + 0.5, color="0.95", zorder=0)
        axes.axvline(1 - study.settings["delta"], color="black", linestyle="--", linewidth=1, label="1 − δ")
        axes.set_yticks(range(len(rows)), [row["event"] for row in rows])
        axes.set(title=f"{design} design", xlabel="share of draws", ylim=(len(rows) - 0.5, -0.5))
    _legend_below(figure, panels[0], 6)
    return figure
