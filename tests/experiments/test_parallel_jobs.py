import os
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import pytest

import l1proofs as lp
from l1proofs.audit import parallel
from l1proofs.audit.parallel import run_jobs
from l1proofs.studies.run import simulate


def results(**where):
    X = np.random.default_rng(0).normal(size=(30, 6))
    return (
        simulate("selection", draws=5, seed=3, **where).to_dict(),
        lp.bounds(X, support=[0, 1], sigma=1, draws=600, **where).to_dict(),
    )


def test_one_job_stays_in_this_process_and_is_silent(capsys):
    assert run_jobs(lambda item: (item, os.getpid()), range(3), jobs=1) == [
        (i, os.getpid()) for i in range(3)
    ]
    assert capsys.readouterr() == ("", "")


def test_progress_goes_to_a_terminal_on_standard_error(capsys, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    run_jobs(abs, range(3), jobs=1, description="[counting]")
    out, err = capsys.readouterr()
    assert out == "" and "[counting]" in err


def test_workers_give_the_results_of_one_core():
    assert os.getpid() not in run_jobs(lambda _: os.getpid(), range(4), jobs=2)
    assert results(jobs=2) == results(jobs=1)


def test_a_cluster_gives_the_results_of_one_core():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        address = cluster.scheduler_address
        assert os.getpid() not in run_jobs(lambda _: os.getpid(), range(2), jobs=1, scheduler=address)
        assert results(scheduler=address) == results(jobs=1)


def test_an_unreachable_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(OSError, match=f"cannot reach a Dask scheduler at {address}"):
            run_jobs(abs, [1], jobs=1, scheduler=address)
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(ValueError, match=r"l1proofs\[dask\]"):
            run_jobs(abs, [1], jobs=1, scheduler=address)


@pytest.mark.parametrize("jobs", [0, -1, 1.5])
def test_bad_jobs(jobs):
    with pytest.raises(ValueError, match="jobs"):
        run_jobs(abs, [1], jobs=jobs)


SLEEPERS = """
import os, signal, sys, time
from l1proofs.audit.parallel import run_jobs

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"

def sleep(item):
    open(str(os.getpid()), "w").close()
    time.sleep(300)

try:
    run_jobs(sleep, range(8), jobs=2)
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_ctrl_c_is_quiet_and_leaves_no_worker(tmp_path):
    command = [sys.executable, "-c", SLEEPERS]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True) as process:
        deadline = time.monotonic() + 120
        while len(os.listdir(tmp_path)) < 2 and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        _, errors = process.communicate(timeout=120)
    assert (process.returncode, errors, len(os.listdir(tmp_path))) == (130, b"", 2)
    for worker in os.listdir(tmp_path):
        with pytest.raises(ProcessLookupError):
            os.kill(int(worker), 0)
