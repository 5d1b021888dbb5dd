"""The command line's memory of what it found: one JSON file for each job.

Proofs and counterexamples are rechecked when they are read. Trials cannot be, short of running them again, so each
entry is also signed with a secret that is kept outside the folder. Whatever goes wrong counts as a miss.
"""

from __future__ import annotations

import hashlib
import hmac
import json
import os
import secrets
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from importlib.util import find_spec
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np
import sympy as sp

from l1proofs.audit.jobs import Job
from l1proofs.audit.results import Findings
from l1proofs.audit.stored_findings import as_data, from_data
from l1proofs.language.translation import to_term
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.limits import MAX_BYTES
from l1proofs.trusted.terms.term import Term

FOLDER = Path(".l1proofs_cache")
MAX_ENTRIES = 3000
LIBRARIES = ("clarabel", "flint", "numba", "numpy", "scipy", "sympy", "z3")
SECRET_BYTES = 32


class Cache:
    def __init__(self, folder: Path = FOLDER) -> None:
        self.folder, self._code, self._secret = folder, _code(), _secret()

    def get(self, job: Job) -> Findings | None:
        with suppress(Exception):
            key = self._key(job)
            with (self.folder / f"{key}.json").open("rb") as file:
                text = file.read(MAX_BYTES)
            data = text[len(self._opening(key, b"")) : -1]
            if hmac.compare_digest(text, self._opening(key, data) + data + b"}"):
                return from_data(json.loads(data), job)
        return None

    def put(self, job: Job, found: Findings) -> None:
        if found.error:
            return
        with suppress(Exception):
            key, data = self._key(job), json.dumps(as_data(found, job)).encode()
            if not self.folder.is_dir():
                self.folder.mkdir(exist_ok=True)
                (self.folder / ".gitignore").write_text("*\n")
            _replace(self.folder / f"{key}.json", self._opening(key, data) + data + b"}")

    def prune(self) -> None:
        """Each edit leaves an entry behind, so the oldest go."""
        with suppress(OSError):
            entries = list(self.folder.glob(f"{'[0-9a-f]' * 64}.json*"))
            for path in sorted(entries, key=os.path.getmtime)[:-MAX_ENTRIES]:
                path.unlink()

    def _key(self, job: Job) -> str:
        return hashlib.sha256(json.dumps([self._code, _described(job)]).encode()).hexdigest()

    def _opening(self, key: str, data: bytes) -> bytes:
        signature = hmac.digest(self._secret, key.encode() + data, "sha256").hex()
        return f'{{"signature": "{signature}", "data": '.encode()


def _described(value: Any) -> Any:
    """All of a job that can bear on its findings. It walks the fields, so that a new one cannot be forgotten."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Term):
        return {"term": value.key}
    if isinstance(value, Theorem):
        return {"theorem": [_described(value.judgement), value.assumptions]}
    if isinstance(value, Mapping):
        return {"mapping": _described(list(value.items()))}
    if isinstance(value, np.ndarray | sp.MatrixBase):
        return _described(value.tolist())
    if isinstance(value, list | tuple | set | frozenset | range):
        return [_described(part) for part in value]
    if isinstance(value, Number):
        return {type(value).__name__: str(value)}
    if is_dataclass(value):
        return {field.name: _described(getattr(value, field.name)) for field in fields(value)}
    return _described(to_term(value))


def _code() -> str:
    """A digest of this package's source, and of which installation of each library it runs on."""
    digest = hashlib.sha256(sys.version.encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        with suppress(OSError):  # such as an editor's lock, which links to nothing
            digest.update(path.read_bytes())
    for spec in map(find_spec, LIBRARIES):
        digest.update(str(spec and spec.origin and os.path.getmtime(spec.origin)).encode())
    return digest.hexdigest()


def _secret() -> bytes:
    """If none can be kept, each run has its own, and so finds nothing."""
    secret = secrets.token_bytes(SECRET_BYTES)
    with suppress(OSError, RuntimeError):
        path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "l1proofs", "secret")
        with suppress(FileNotFoundError):
            if len(kept := path.read_bytes()) == SECRET_BYTES:
                return kept
        path.parent.mkdir(parents=True, exist_ok=True)
        _replace(path, secret)
    return secret


def _replace(path: Path, content: bytes) -> None:
    """Another run sees the old file or the new one, and never a part. Only its owner can read it."""
    draft = path.with_name(f"{path.name}.{secrets.token_hex(8)}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
