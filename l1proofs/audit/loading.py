"""Finding claims: in users' files, in the bundled catalogue, and by id."""

from __future__ import annotations

import difflib
import pkgutil
import runpy
import sys
import traceback
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from pathlib import Path

from l1proofs.audit.declarations import CONSTRUCTED, Declaration

CATALOGUE = "l1proofs.derivations"
SECTIONS = ("thesis", "slides", "sharp", "literature", "estimators")
"""Each begins the name of its folder or script, and the ids of their claims."""


class DerivationError(ValueError):
    """A derivation file, or a choice of claims, that cannot be checked."""


def load(path: str | Path) -> list[Declaration]:
    """Run a derivation file, and return every claim that it constructs."""
    path = Path(path)
    if not path.is_file():
        raise DerivationError(f"{path}: there is no such file")
    search_path = sys.path[:]
    sys.path.insert(0, str(path.resolve().parent))  # as for `python FILE`
    try:
        with redirect_stdout(sys.stderr):
            claims = runpy.run_path(str(path), run_name="l1proofs_derivation").get(CONSTRUCTED, [])
    except (Exception, SystemExit) as error:
        raise DerivationError(_located(error, path)) from error
    finally:
        sys.path[:] = search_path
    if not claims:
        raise DerivationError(f"{path}: it constructs no Claim when it is imported")
    require_distinct_ids(claims)
    return claims


def _located(error: BaseException, path: Path) -> str:
    if isinstance(error, SyntaxError):
        return f"{error.filename or path}:{error.lineno or 1}: syntax error: {error.msg}"
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    message = f"{path}:{lines[-1] if lines else 1}: {type(error).__name__}: {error}"
    if "truth value of Relational" in message:
        message += " (write a <= b <= c as two relations, and use And, Or, Max and Min from sympy)"
    return message


def require_distinct_ids(claims: Iterable[Declaration]) -> None:
    seen: dict[str, Declaration] = {}
    for claim in claims:
        first = seen.setdefault(claim.id, claim)
        if first is not claim:
            raise DerivationError(
                f"{claim.location}: duplicate id {claim.id!r}, first used at {first.location}"
            )


def catalogue() -> tuple[Declaration, ...]:
    """The bundled claims, in the order of their sources."""
    return tuple(claim for section in SECTIONS for claim in _section(section))


def bundled_near(pattern: str) -> tuple[Declaration, ...]:
    """The part of the catalogue that can match an id pattern. Loading the rest would cost seconds."""
    section = pattern.casefold().partition(".")[0]
    return _section(section) if section in SECTIONS else catalogue()


@cache
def _section(section: str) -> tuple[Declaration, ...]:
    modules = pkgutil.walk_packages(import_module(CATALOGUE).__path__, f"{CATALOGUE}.")
    names = sorted(module.name for module in modules if module.name.startswith(f"{CATALOGUE}.{section}"))
    scripts = [import_module(name) for name in names if not name.rpartition(".")[2].startswith("_")]
    claims = tuple(claim for script in scripts for claim in getattr(script, CONSTRUCTED, []))
    require_distinct_ids(claims)
    return claims


def nearest(word: str, candidates: Iterable[str]) -> str:
    names = list(candidates)
    close = [name for name in names if word.casefold() in name.casefold()]
    close += difflib.get_close_matches(word, names, n=3, cutoff=0)
    return ", ".join(list(dict.fromkeys(close))[:4])


def matching(pattern: str, claims: Sequence[Declaration]) -> list[Declaration]:
    found = [claim for claim in claims if claim.id == pattern]
    found = found or [claim for claim in claims if fnmatchcase(claim.id.casefold(), pattern.casefold())]
    if not found:
        raise DerivationError(
            f"no claim has the id {pattern!r}; nearest: {nearest(pattern, (c.id for c in claims))}"
        )
    return found


def is_file(target: str) -> bool:
    return target.casefold().endswith(".py")


def one_claim(id: str, file: Path | None, command: str) -> tuple[Declaration, Sequence[Declaration]]:
    """The claim that a command names, and its neighbours."""
    if is_file(id):
        raise ValueError(f"name the claim first, as in: l1proofs {command} ID {id}")
    claims = load(file) if file else bundled_near(id)
    found = matching(id, claims)
    if len(found) > 1:
        raise ValueError(f"{id!r} matches several claims: {', '.join(claim.id for claim in found)}")
    return found[0], claims


def select(targets: Sequence[str]) -> list[Declaration]:
    """The claims of each file, and those of the catalogue that match each id pattern."""
    if not targets:
        return list(catalogue())
    files = {Path(target).resolve(): target for target in targets if is_file(target)}
    claims = [claim for target in files.values() for claim in load(target)]
    for pattern in targets:
        if not is_file(pattern):
            claims += matching(pattern, [*claims, *bundled_near(pattern)])
    claims = list(dict.fromkeys(claims))
    require_distinct_ids(claims)
    return claims
