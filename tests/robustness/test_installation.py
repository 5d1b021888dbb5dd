"""What an installed copy meets: folders that cannot be written, and type checkers."""

import ast
import runpy
from pathlib import Path

import numba
import pytest

import l1proofs as lp

PACKAGE = Path(lp.__file__).parent
KERNELS = """
from l1proofs.solvers.compiled import kernel, subroutine
@subroutine
def twice(x): return 2 * x
@kernel
def run(x): return twice(x) + 1
"""


def test_kernels_run_with_no_writable_cache_folder(tmp_path, monkeypatch):
    for blocked in ("__pycache__", "home"):  # a plain file blocks even root
        (tmp_path / blocked).touch()
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    (tmp_path / "kernels.py").write_text(KERNELS)
    run = runpy.run_path(str(tmp_path / "kernels.py"))["run"]
    with pytest.raises(RuntimeError, match="cannot cache"):
        numba.njit(cache=True)(run.__wrapped__)
    assert run(2.0) == 5.0


def test_the_stub_exports_each_public_name_and_is_shipped():
    imports = ast.parse((PACKAGE / "__init__.pyi").read_bytes()).body[1:]
    # A type checker takes a name for public only if it is written `name as name`.
    assert sorted(str(alias.asname) for node in imports for alias in node.names) == lp.__all__
    assert (PACKAGE / "py.typed").exists()
    assert '["py.typed", "__init__.pyi"]' in (PACKAGE.parent / "pyproject.toml").read_text(encoding="utf-8")
