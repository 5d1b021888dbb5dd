"""`l1proofs simulate`."""

import json
import sys
from pathlib import Path

from l1proofs.commands.options import AS_JSON, JOBS, NO_PLOT, SCHEDULER, SEED, Argument, check_plot_path

ARGUMENTS = (
    Argument("study", "selection, normality, rates, coverage or signs.", metavar="STUDY"),
    Argument("--draws", "For each setting. Default: the study's own.", type=int),
    SEED,
    JOBS,
    SCHEDULER,
    Argument(
        "--plot", "PNG, SVG or PDF. Default: STUDY.png, and none with --json.", metavar="FILE", type=Path
    ),
    NO_PLOT,
    AS_JSON,
)


def run(
    study: str,
    draws: int | None,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
    plot: Path | None,
    no_plot: bool,
    as_json: bool,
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
        print(f"Saved {plot}", file=sys.stderr)
