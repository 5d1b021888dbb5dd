"""`l1proofs check`."""

import sys
from pathlib import Path

from l1proofs.commands.options import (
    AS_JSON,
    JOBS,
    NO_CACHE,
    SCHEDULER,
    SEED,
    TRIALS,
    Argument,
    file_path,
    flag,
    uses_cache,
)

ARGUMENTS = (
    Argument(
        "targets", "Default: the whole catalogue.", metavar="ID-PATTERN | FILE.py", nargs="*", default=[]
    ),
    TRIALS,
    SEED,
    NO_CACHE,
    JOBS,
    SCHEDULER,
    AS_JSON,
    Argument("--html", "Also write a report to this file.", metavar="FILE", type=file_path),
    flag("--require-proof", "Also fail on what is neither certified nor refuted."),
)


def run(
    targets: list[str],
    trials: int | None,
    seed: int,
    no_cache: bool,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    html: Path | None,
    require_proof: bool,
) -> int:
    """Prove, test and attack claims. Exits with 1 unless each comes out as expected."""
    from l1proofs.audit import loading
    from l1proofs.audit.cache import Cache
    from l1proofs.audit.run import check
    from l1proofs.report.files import write_atomically
    from l1proofs.report.json_results import results_as_json
    from l1proofs.report.terminal import print_table, rows_and_steps

    if html and not html.parent.is_dir():
        raise ValueError(f"cannot write {html}: there is no folder {html.parent}")
    if html and loading.is_file(str(html)):
        raise ValueError(
            f"--html would overwrite {html}: give it the name of the report, such as report.html"
        )
    results = check(
        loading.select(targets),
        trials=trials,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        cache=Cache() if uses_cache(no_cache) else None,
    )
    rows, steps = rows_and_steps(results)
    if as_json:
        print(results_as_json(rows, steps, trials, seed))
    else:
        print_table(rows, explain=any(map(loading.is_file, targets)))
    for result in rows:
        if result.error:
            print(f"INTERNAL ERROR in {result.id}: {result.error}", file=sys.stderr)
    if html:
        from l1proofs.report.html import full_report

        write_atomically(html, full_report(rows, steps, trials=trials, seed=seed, jobs=jobs))
    unproved = [result for result in (*rows, *steps) if require_proof and result.is_unproved]
    for result in unproved:
        print(f"--require-proof: {result.id} is only {result.label}", file=sys.stderr)
    return 0 if all(result.as_expected for result in rows) and not unproved else 1
