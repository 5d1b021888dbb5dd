"""`l1proofs show`."""

from pathlib import Path

from l1proofs.commands.options import FILE, NO_CACHE, SEED, TRIALS, Argument, file_path, flag, uses_cache

ARGUMENTS = (
    Argument("id", "A claim or a step, such as thesis.2.26.", metavar="ID"),
    FILE,
    TRIALS,
    SEED,
    NO_CACHE,
    flag("--latex", "Print a LaTeX document instead."),
    Argument(
        "--certificate",
        "Also write the proof or the counterexample to this file.",
        metavar="FILE",
        type=file_path,
    ),
)


def run(
    id: str,
    file: Path | None,
    trials: int | None,
    seed: int,
    no_cache: bool,
    latex: bool,
    certificate: Path | None,
) -> None:
    """Check one claim, and print its theorem, source, proof, axioms and counterexample."""
    from l1proofs.audit import loading
    from l1proofs.audit.cache import Cache
    from l1proofs.audit.run import check
    from l1proofs.report.files import write_atomically
    from l1proofs.report.terminal import print_claim

    if certificate and loading.is_file(str(certificate)):
        raise ValueError(f"--certificate would overwrite {certificate}: give it a name such as proof.json")
    claim, claims = loading.one_claim(id, file, "show")
    (result,) = check(
        [claim],
        trials=trials,
        seed=seed,
        jobs=1,
        neighbours=claims,
        cache=Cache() if uses_cache(no_cache) else None,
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
