"""The `l1proofs` command."""

import io
import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any

from l1proofs.audit.parallel import WorkerDied, collect_garbage_rarely
from l1proofs.commands import bounds, check, constants, export, show, simulate, verify

FAILED, BAD_INPUT, WORKER_DIED, INTERRUPTED = 1, 2, 3, 130
COMMANDS: dict[str, Any] = {
    module.__name__.rpartition(".")[2]: module
    for module in (check, show, constants, verify, export, bounds, simulate)
}


def _command(words: Sequence[str]) -> str:
    summaries = [
        f"  {name:11}{each.run.__doc__.partition('. ')[0].rstrip('.')}" for name, each in COMMANDS.items()
    ]
    parser = ArgumentParser(
        "l1proofs",
        usage="l1proofs COMMAND [ARGUMENTS]",
        description="\n".join(
            ["Prove, test and refute theorems about the lasso.", "", "commands:", *summaries]
        ),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", metavar="COMMAND", choices=COMMANDS, help="Each has its own --help.")
    if not words:
        parser.exit(BAD_INPUT, parser.format_help())
    return parser.parse_args(words[:1]).command


def run(words: Sequence[str]) -> int:
    """The exit status of a command line."""
    name = _command(words)
    command = COMMANDS[name]
    parser = ArgumentParser(f"l1proofs {name}", description=command.run.__doc__, allow_abbrev=False)
    actions = [parser.add_argument(argument.name, **argument.settings) for argument in command.ARGUMENTS]
    valued = {option for action in actions if action.nargs != 0 for option in action.option_strings}
    return command.run(**vars(parser.parse_args(_options_first(words[1:], valued)))) or 0


def _options_first(words: Sequence[str], valued: Collection[str]) -> list[str]:
    """So that argparse takes options between the other arguments, and values such as the column `-log10p`."""
    options, others, rest = list[str](), list[str](), iter(words)
    for word in rest:
        if word == "--":
            others += rest
        elif word == "-" or not word.startswith("-"):
            others.append(word)
        else:
            option = "=".join([word, *islice(rest, word in valued)])
            name, _, value = option.partition("=")
            options += [name, "--"] if value == "--" else [option]  # argparse refuses only the first form
    return [*options, "--", *others] if others else options


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # statements are printed as mathematics
    collect_garbage_rarely()
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # a reader such as `head` has had enough, and Python would flush again as it ends
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = FAILED
    except (ValueError, OSError, WorkerDied) as error:
        print(f"error: {error}", file=sys.stderr)
        status = WORKER_DIED if isinstance(error, WorkerDied) else BAD_INPUT
    except KeyboardInterrupt:
        status = INTERRUPTED
    sys.exit(status)
