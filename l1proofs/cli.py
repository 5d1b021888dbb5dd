"""The `l1proofs` command."""

import io
import sys

import typer

from l1proofs.audit.parallel import WorkerDied, collect_garbage_rarely
from l1proofs.commands.bounds import bounds
from l1proofs.commands.check import check
from l1proofs.commands.constants import constants
from l1proofs.commands.export import export
from l1proofs.commands.show import show
from l1proofs.commands.simulate import simulate
from l1proofs.commands.verify import verify

BAD_INPUT, WORKER_DIED, INTERRUPTED = 2, 3, 130

app = typer.Typer(
    help="Prove, test and refute theorems about the lasso.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (check, show, constants, verify, export, bounds, simulate):
    app.command()(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # statements are printed as mathematics
    collect_garbage_rarely()
    try:
        app(prog_name="l1proofs")
    except (ValueError, OSError, WorkerDied) as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(WORKER_DIED if isinstance(error, WorkerDied) else BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
