"""Draws in chunks. Each chunk's size and seed follow from the study alone, never from who runs it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from l1proofs.audit.parallel import run_jobs
from l1proofs.solvers.threads import serial_blas

MAX_DRAWS = 1_000_000
CHUNK_DRAWS = 250
CHUNK_ENTRIES = 1_000_000  # in any one array of noise or coefficients

Statistics = dict[Any, np.ndarray]
"""Each array has one row per draw."""


class Cell(NamedTuple):
    """One setting of a study. `draw(rng, count)` simulates it, in vectors of at most `length` entries."""

    draw: Callable[[np.random.Generator, int], Statistics]
    length: int


class Mean(NamedTuple):
    value: Any
    standard_error: Any


class _Moments(NamedTuple):
    size: int
    mean: np.ndarray
    squares: np.ndarray  # about the mean

    def merged(self, other: "_Moments") -> "_Moments":
        size, shift = self.size + other.size, other.mean - self.mean
        squares = self.squares + other.squares + shift**2 * (self.size * other.size / size)
        return _Moments(size, self.mean + shift * (other.size / size), squares)


@dataclass(frozen=True)
class MonteCarlo:
    draws: int
    seed: int = 0
    jobs: int | None = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.draws, Integral) or not 2 <= self.draws <= MAX_DRAWS:
            raise ValueError(f"draws must be an integer from 2 to {MAX_DRAWS:,}, not {self.draws!r}")
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise ValueError(f"seed must be an integer >= 0, not {self.seed!r}")

    def samples(self, cells: Sequence[Cell], description: str) -> list[Statistics]:
        """Every draw's statistics, for each cell."""
        return [
            {key: np.concatenate([chunk[key] for chunk in chunks]) for key in chunks[0]}
            for chunks in self._run(_draw_chunk, cells, description)
        ]

    def means(self, cells: Sequence[Cell], description: str) -> list[dict[Any, Mean]]:
        """The mean of each statistic, for each cell. Only a summary of each chunk is kept."""
        return [
            {key: _mean([chunk[key] for chunk in chunks]) for key in chunks[0]}
            for chunks in self._run(_summarise_chunk, cells, description)
        ]

    def map(self, function: Callable, items: Sequence, description: str) -> list:
        task = partial(_on_one_thread, function)
        return run_jobs(task, items, jobs=self.jobs, scheduler=self.scheduler, description=description)

    def _run(self, task: Callable, cells: Sequence[Cell], description: str) -> list[list]:
        chunks = []
        for index, cell in enumerate(cells):
            size = max(1, min(CHUNK_DRAWS, CHUNK_ENTRIES // cell.length))
            for start in range(0, self.draws, size):
                chunks.append(_Chunk(cell, self.seed, (index, start), min(size, self.draws - start)))
        by_cell: list[list] = [[] for _ in cells]
        for chunk, result in zip(chunks, self.map(task, chunks, description), strict=True):
            by_cell[chunk.key[0]].append(result)
        return by_cell


@dataclass(frozen=True)
class _Chunk:
    cell: Cell
    seed: int
    key: tuple[int, int]
    size: int


def _on_one_thread(function: Callable, item: Any) -> Any:
    with serial_blas():  # the number of threads would change the order of sums
        return function(item)


def _draw_chunk(chunk: _Chunk) -> Statistics:
    rng = np.random.default_rng(np.random.SeedSequence(chunk.seed, spawn_key=chunk.key))
    return chunk.cell.draw(rng, chunk.size)


def _summarise_chunk(chunk: _Chunk) -> dict[Any, _Moments]:
    return {
        key: _Moments(len(values), values.mean(axis=0), len(values) * values.var(axis=0))
        for key, values in _draw_chunk(chunk).items()
    }


def _mean(parts: list[_Moments]) -> Mean:
    total = reduce(_Moments.merged, parts)
    return Mean(total.mean.tolist(), np.sqrt(total.squares / (total.size * (total.size - 1))).tolist())


def mean_of(values: np.ndarray) -> Mean:
    return Mean(float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values)))


def upper_quantile(values: np.ndarray, delta: float) -> Mean | None:
    """The order statistic that a fresh draw exceeds with probability at most delta; None if too few draws.

    Its standard error is the slope of the sorted values times the binomial deviation of its rank.
    """
    ordered, count = np.sort(values), len(values)
    rank = count - math.floor((count + 1) * delta)
    if rank >= count:
        return None
    deviation = math.sqrt(count * delta * (1 - delta))
    reach = math.ceil(2 * deviation)
    low, high = max(rank - reach, 0), min(rank + reach, count - 1)
    return Mean(float(ordered[rank]), float(ordered[high] - ordered[low]) / (high - low) * deviation)
