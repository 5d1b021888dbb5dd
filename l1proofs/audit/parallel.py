"""One function over many items: in this process, on several cores, or on a Dask cluster."""

import atexit
import gc
import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 5.0


class WorkerDied(RuntimeError):
    def __init__(self) -> None:
        super().__init__("a worker process died, perhaps for want of memory; try --jobs 1, which uses none")


def run_jobs(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int | None,
    scheduler: str | None = None,
    description: str = "",
) -> list[Result]:
    """Return `[function(item) for item in items]`.

    `jobs=1` stays in this process, and None is all cores. With a `scheduler` address, that Dask cluster does
    the work instead. An exception, Ctrl-C included, ends the local workers or cancels the cluster's tasks.
    """
    if jobs is not None and (not isinstance(jobs, Integral) or jobs < 1):
        raise ValueError(f"jobs must be an integer >= 1, not {jobs!r}")
    items = list(items)
    results = []
    with _outcomes(function, items, jobs, scheduler) as outcomes, _progress(description, len(items)) as tick:
        for outcome in outcomes:
            results.append(outcome)
            tick()
    return results


@contextmanager
def _outcomes(function: Callable, items: list, jobs: int | None, scheduler: str | None) -> Iterator[Iterable]:
    if scheduler is None and (jobs == 1 or len(items) < 2):
        yield map(function, items)
        return
    from joblib import Parallel, delayed

    with _backend(jobs, scheduler, len(items)):
        outcomes = Parallel(return_as="generator")(delayed(function)(item) for item in items)
        try:
            yield outcomes
        finally:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of the tasks that it cancels
                outcomes.close()


@contextmanager
def _backend(jobs: int | None, scheduler: str | None, count: int) -> Iterator[None]:
    from concurrent.futures import BrokenExecutor

    from joblib import cpu_count, parallel_config

    if scheduler is None:
        workers = min(jobs or cpu_count(), count)
        with parallel_config("loky", n_jobs=workers, initializer=_prepare_worker), warnings.catch_warnings():
            # loky replaces a worker that has grown, as one does when it compiles the solvers. No work is lost.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs")
            try:
                yield
            except BrokenExecutor as error:
                raise WorkerDied from error
    else:
        with _connect(scheduler) as client, parallel_config("dask", n_jobs=-1, client=client):
            from distributed import KilledWorker

            try:
                yield
            except KilledWorker as error:
                raise WorkerDied from error


def _prepare_worker() -> None:
    # A terminal sends Ctrl-C to the workers too, and each would print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_rarely()


def collect_garbage_rarely() -> None:
    """By default sympy's many small objects set off collections all the time. A short run needs none."""

    def after_the_first(phase: str, _: object) -> None:
        if phase == "stop":
            gc.callbacks.remove(after_the_first)
            gc.set_threshold(50_000)

    gc.set_threshold(1_000_000)
    gc.callbacks.append(after_the_first)
    atexit.register(gc.freeze)  # the last collection, as Python ends, takes a fifth of a short run


def _connect(scheduler: str) -> Any:
    if not scheduler.strip():
        raise ValueError("the scheduler's address is empty")
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("a scheduler needs Dask: pip install 'l1proofs[dask]'") from None
    try:
        return Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise ValueError(f"{scheduler!r} is not the address of a Dask scheduler: {error}") from None
    except OSError as error:
        raise ConnectionError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None


@contextmanager
def _progress(description: str, total: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(escape(description), total=total)
        yield lambda: progress.advance(task)
