"""`l1proofs bounds`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from l1proofs.commands.options import AsJson, Scheduler, Seed, check_plot_path


def bounds(
    data: Annotated[Path, typer.Argument(metavar="DATA.csv", help="One row for each observation.")],
    target: Annotated[str | None, typer.Option(metavar="COLUMN", help="The response.")] = None,
    support: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="The columns that matter. Default: estimated from the target."),
    ] = None,
    sigma: Annotated[
        float | None, typer.Option(help="The noise's standard deviation. Default: estimated from the target.")
    ] = None,
    delta: Annotated[float, typer.Option(help="The probability that the bounds may fail.")] = 0.05,
    intercept: Annotated[bool, typer.Option(help="Centre the columns and the target.")] = True,
    drop: Annotated[list[str] | None, typer.Option(metavar="A,B", help="Columns to leave out.")] = None,
    drop_incomplete: Annotated[
        bool, typer.Option("--drop-incomplete", help="Leave out the rows that miss a value.")
    ] = False,
    decimal: Annotated[str | None, typer.Option(metavar=".|,", help="Default: inferred.")] = None,
    header: Annotated[
        bool | None,
        typer.Option(help="Whether a row names the columns. Default: inferred.", show_default=False),
    ] = None,
    skip_lines: Annotated[int, typer.Option(min=0, help="Lines to ignore at the top of the file.")] = 0,
    encoding: Annotated[str, typer.Option(help="Such as cp1252 or utf-16.")] = "utf-8",
    time_limit: Annotated[float, typer.Option(help="Seconds for the compatibility constant.")] = 30.0,
    draws: Annotated[int, typer.Option(help="Draws of the noise.")] = 2000,
    seed: Seed = 0,
    jobs: Annotated[int, typer.Option(min=1, help="Processes.")] = 1,
    scheduler: Scheduler = None,
    plot: Annotated[Path | None, typer.Option(help="Also save a plot: PNG, SVG or PDF.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say what the theory promises for your own design."""
    from l1proofs.data.bounds import bounds as compute_bounds
    from l1proofs.data.tables import read_table
    from l1proofs.report.bounds_text import bounds_as_text

    check_plot_path(plot)
    table = read_table(data, decimal=decimal, header=header, skip_lines=skip_lines, encoding=encoding)
    columns = list(table.frame.columns)
    result = compute_bounds(
        table,
        target,
        support=None if support is None else _names(support, columns, "--support"),
        sigma=sigma,
        delta=delta,
        intercept=intercept,
        drop=_names(drop or [], columns, "--drop"),
        drop_incomplete=drop_incomplete,
        draws=draws,
        seed=seed,
        time_limit=time_limit,
        jobs=jobs,
        scheduler=scheduler,
    )
    print(json.dumps(result.to_dict(), indent=2) if as_json else bounds_as_text(result))
    if plot:
        from l1proofs.report.experiment_plots import bounds_figure, save

        save(bounds_figure(result), plot)
        typer.echo(f"Saved {plot}", err=True)


def _names(lists: list[str], columns: list[str], option: str) -> list[str]:
    """Split at commas, unless the whole is a column's name."""
    names = []
    for text in lists:
        parts = [text] if text in columns else [part.strip() for part in text.split(",") if part.strip()]
        if not parts:
            raise ValueError(f"{option} names no column")
        names += parts
    return names
