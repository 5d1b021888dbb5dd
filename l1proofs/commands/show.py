"""`l1proofs show`."""

from pathlib import Path
from typing import Annotated

import typer

from l1proofs.commands.options import NoCache, Seed, Trials


def show(
    id: Annotated[str, typer.Argument(help="A claim or a step, such as thesis.2.26.")],
    file: Annotated[
        Path | None, typer.Argument(help="Look in this derivation file, not the catalogue.")
    ] = None,
    trials: Trials = None,
    seed: Seed = 0,
    no_cache: NoCache = False,
    latex: Annotated[bool, typer.Option("--latex", help="Print a LaTeX document instead.")] = False,
    certificate: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Also write the proof or the counterexample to this file."),
    ] = None,
) -> None:
    """Check one claim, and print its theorem, source, proof, axioms and counterexample."""
    from l1proofs.audit import loading, run
    from l1proofs.audit.cache import Cache
    from l1proofs.report.files import write_atomically
    from l1proofs.report.terminal import print_claim

    if certificate and loading.is_file(str(certificate)):
        raise ValueError(f"--certificate would overwrite {certificate}: give it a name such as proof.json")
    claim, claims = loading.one_claim(id, file, "show")
    (result,) = run.check(
        [claim], trials=trials, seed=seed, jobs=1, neighbours=claims, cache=None if no_cache else Cache()
    )
    if latex:
        from l1proofs.report.latex import result_as_latex

        print(result_as_latex(result))
    else:
        print_claim(result)
    if certificate:
        checked = result.counterexample.certificate if result.counterexample else result.certificate
        if checked is None:
            raise ValueError(f"{result.id} is {result.label}, so it has no certificate")
        write_atomically(certificate, checked.to_json())
