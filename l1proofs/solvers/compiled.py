"""The compiler settings of the numba kernels, and the vector operations that they share.

numba's cache watches only a kernel's own file. After editing a subroutine, delete __pycache__ in this folder.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial, update_wrapper
from typing import Any

import numpy as np


class _Mode(threading.local):
    is_interpreted = False
    compiling_seconds = 0.0


_MODE = _Mode()
MAX_INTERPRETED = 400
"""Entries of a design. Python takes milliseconds over such a problem, and the compiler many seconds."""


def clock() -> float:
    """It stands still during a compilation, so that a first run gets the same answers as later ones."""
    return time.monotonic() - _MODE.compiling_seconds


class Kernel:
    """A function that numba compiles when it is first called. Until then numba is not even imported."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        self._function, self._options = function, options
        self._is_ready = False
        update_wrapper(self, function)

    @cached_property
    def _compiled(self) -> Any:
        import numba

        try:
            return numba.njit(**{"cache": True} | self._options)(self._function)
        except RuntimeError:  # no folder can be written, so each process compiles for itself
            return numba.njit(**self._options | {"cache": False})(self._function)

    @property
    def _numba_type_(self) -> Any:
        """This lets one kernel call another."""
        return self._compiled._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        if _MODE.is_interpreted:
            return self._function(*arguments)
        if not self._is_ready:
            start = time.monotonic()
            import numba

            if not numba.config.DISABLE_JIT:
                self._compiled.compile(tuple(map(numba.typeof, arguments)))
            _MODE.compiling_seconds += time.monotonic() - start
            self._is_ready = True
        return self._compiled(*arguments)


@contextmanager
def interpreted_if_small(entries: int) -> Iterator[None]:
    """The size alone decides, and never what is compiled already, as the two ways round differently."""
    before, _MODE.is_interpreted = _MODE.is_interpreted, entries <= MAX_INTERPRETED
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        _MODE.is_interpreted = before


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Kernel]:
    return partial(Kernel, **options)


# Sums may be reordered so that they vectorise; infinities and NaN keep their meaning.
_OPTIONS: Any = {"error_model": "numpy", "fastmath": {"reassoc", "contract"}, "no_cfunc_wrapper": True}
kernel = compiled(nogil=True, **_OPTIONS)
# A subroutine has no Python entry point, which saves compile time. Only kernels may call one.
subroutine = compiled(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)

EPSILON = float(np.finfo(np.float64).eps)


@subroutine
def dot(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for i in range(a.size):
        total += a[i] * b[i]
    return total


@subroutine
def subtract_rows(
    start: np.ndarray, matrix: np.ndarray, rows: np.ndarray, factors: np.ndarray, count: int, out: np.ndarray
) -> None:
    """Set out = start - sum of factors[i] * matrix[rows[i]] over i < count, four rows to a pass."""
    for j in range(out.size):
        out[j] = start[j]
    whole = count - count % 4
    for i in range(0, whole, 4):
        a, b, c, d = rows[i], rows[i + 1], rows[i + 2], rows[i + 3]
        fa, fb, fc, fd = factors[i], factors[i + 1], factors[i + 2], factors[i + 3]
        for j in range(out.size):
            out[j] -= fa * matrix[a, j] + fb * matrix[b, j] + fc * matrix[c, j] + fd * matrix[d, j]
    for i in range(whole, count):
        a, fa = rows[i], factors[i]
        for j in range(out.size):
            out[j] -= fa * matrix[a, j]
