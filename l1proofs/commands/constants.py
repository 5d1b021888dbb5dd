"""`l1proofs constants`."""

import sys
from pathlib import Path

from l1proofs.commands.options import AS_JSON, JOBS, NO_PLOT, SEED, Argument, check_plot_path

ARGUMENTS = (
    SEED,
    JOBS,
    Argument(
        "--plot", "PNG, SVG or PDF. Default: constants.png, and none with --json.", metavar="FILE", type=Path
    ),
    NO_PLOT,
    AS_JSON,
)


def run(seed: int, jobs: int | None, plot: Path | None, no_plot: bool, as_json: bool) -> None:
    """Compare the printed constants with the best that can be proved or attained."""
    from l1proofs.audit.constants import constant_rows
    from l1proofs.report import constants as report

    if plot and no_plot:
        raise ValueError("give either --plot or --no-plot")
    if plot is None and not (no_plot or as_json):
        plot = Path("constants.png")
    check_plot_path(plot)
    rows = constant_rows(ratios=report.PLOTTED_RATIOS if plot else (), seed=seed, jobs=jobs)
    print(report.constants_as_json(rows, seed) if as_json else report.constants_as_text(rows))
    if plot:
        from l1proofs.report.experiment_plots import save

        save(report.constants_figure(rows), plot)
        print(f"Saved {plot}", file=sys.stderr)
