"""`l1proofs check`."""

from pathlib import Path
from typing import Annotated

import typer

from l1proofs.commands.options import AsJson, Jobs, NoCache, Scheduler, Seed, Trials


def check(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID-PATTERN | FILE.py]...", help="Default: the whole catalogue."),
    ] = None,
    trials: Trials = None,
    seed: Seed = 0,
    no_cache: NoCache = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: AsJson = False,
    html: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also write a report to this file.")
    ] = None,
    require_proof: Annotated[
        bool, typer.Option("--require-proof", help="Also fail on what is neither certified nor refuted.")
    ] = False,
) -> None:
    """Prove, test and attack claims. Exits with 1 unless each comes out as expected."""
    from l1proofs.audit import loading, run
    from l1proofs.audit.cache import Cache
    from l1proofs.report.files import write_atomically
    from l1proofs.report.json_results import results_as_json
    from l1proofs.report.terminal import print_table, rows_and_steps

    if html and not html.parent.is_dir():
        raise ValueError(f"cannot write {html}: there is no folder {html.parent}")
    if html and loading.is_file(str(html)):
        raise ValueError(
            f"--html would overwrite {html}: give it the name of the report, such as report.html"
        )
    results = run.check(
        loading.select(targets or []),
        trials=trials,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        cache=None if no_cache else Cache(),
    )
    rows, steps = rows_and_steps(results)
    if json:
        print(results_as_json(rows, steps, trials, seed))
    else:
        print_table(rows, explain=any(map(loading.is_file, targets or [])))
    for result in rows:
        if result.error:
            typer.echo(f"INTERNAL ERROR in {result.id}: {result.error}", err=True)
    if html:
        from l1proofs.report.html import full_report

        write_atomically(html, full_report(rows, steps, trials=trials, seed=seed, jobs=jobs))
    unproved = [result for result in (*rows, *steps) if require_proof and result.is_unproved]
    for result in unproved:
        typer.echo(f"--require-proof: {result.id} is only {result.label}", err=True)
    raise typer.Exit(0 if all(result.as_expected for result in rows) and not unproved else 1)
