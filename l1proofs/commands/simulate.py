"""`l1proofs simulate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from l1proofs.commands.options import AsJson, Jobs, Scheduler, Seed, check_plot_path


def simulate(
    study: Annotated[
        str, typer.Argument(metavar="STUDY", help="selection, normality, rates, coverage or signs.")
    ],
    draws: Annotated[int | None, typer.Option(help="For each setting. Default: the study's own.")] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    plot: Annotated[
        Path | None, typer.Option(help="PNG, SVG or PDF. Default: STUDY.png, and none with --json.")
    ] = None,
    no_plot: Annotated[bool, typer.Option("--no-plot", help="Save no plot.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run a Monte Carlo study: print its table and save its plot."""
    from l1proofs.report.study_text import study_as_text
    from l1proofs.studies import run as studies

    if plot and no_plot:
        raise ValueError("give either --plot or --no-plot")
    if plot is None and not (no_plot or as_json) and study in studies.STUDIES:
        plot = Path(f"{study}.png")
    check_plot_path(plot)
    result = studies.simulate(study, draws=draws, seed=seed, jobs=jobs, scheduler=scheduler)
    print(json.dumps(result.to_dict(), indent=2) if as_json else study_as_text(result))
    if plot:
        from l1proofs.report.experiment_plots import save, study_figure

        save(study_figure(result), plot)
        typer.echo(f"Saved {plot}", err=True)
