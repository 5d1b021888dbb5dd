"""`l1proofs bounds`."""

import json
import sys
from argparse import BooleanOptionalAction
from pathlib import Path

from l1proofs.commands.options import AS_JSON, SCHEDULER, SEED, Argument, at_least, check_plot_path, flag

ARGUMENTS = (
    Argument("data", "One row for each observation.", metavar="DATA.csv", type=Path),
    Argument("--target", "The response.", metavar="COLUMN"),
    Argument(
        "--support",
        "The columns that matter. Default: estimated from the target.",
        metavar="A,B",
        action="append",
    ),
    Argument("--sigma", "The noise's standard deviation. Default: estimated from the target.", type=float),
    Argument("--delta", "The probability that the bounds may fail. Default: 0.05.", type=float, default=0.05),
    Argument(
        "--intercept",
        "Centre the columns and the target. Default: yes.",
        action=BooleanOptionalAction,
        default=True,
    ),
    Argument("--drop", "Columns to leave out.", metavar="A,B", action="append"),
    flag("--drop-incomplete", "Leave out the rows that miss a value."),
    Argument("--decimal", "Default: inferred.", metavar=".|,"),
    Argument("--header", "Whether a row names the columns. Default: inferred.", action=BooleanOptionalAction),
    Argument(
        "--skip-lines",
        "Lines to ignore at the top of the file.",
        metavar="LINES",
        type=at_least(0),
        default=0,
    ),
    Argument("--encoding", "Such as cp1252 or utf-16. Default: utf-8.", default="utf-8"),
    Argument(
        "--time-limit",
        "For the compatibility constant. Default: 30.",
        metavar="SECONDS",
        type=float,
        default=30.0,
    ),
    Argument("--draws", "Draws of the noise. Default: 2000.", type=int, default=2000),
    SEED,
    Argument("--jobs", "Processes. Default: 1.", type=at_least(1), default=1),
    SCHEDULER,
    Argument("--plot", "Also save a plot: PNG, SVG or PDF.", metavar="FILE", type=Path),
    AS_JSON,
)


def run(
    data: Path,
    target: str | None,
    support: list[str] | None,
    sigma: float | None,
    delta: float,
    intercept: bool,
    drop: list[str] | None,
    drop_incomplete: bool,
    decimal: str | None,
    header: bool | None,
    skip_lines: int,
    encoding: str,
    time_limit: float,
    draws: int,
    seed: int,
    jobs: int,
    scheduler: str | None,
    plot: Path | None,
    as_json: bool,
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
        print(f"Saved {plot}", file=sys.stderr)


def _names(lists: list[str], columns: list[str], option: str) -> list[str]:
    """Split at commas, unless the whole is a column's name."""
    names = []
    for text in lists:
        parts = [text] if text in columns else [part.strip() for part in text.split(",") if part.strip()]
        if not parts:
            raise ValueError(f"{option} names no column")
        names += parts
    return names
