"""Searches stop when they should, and only then. No test here measures a time."""

import os
import signal
import subprocess
import sys
import threading
import time

import pytest
import sympy as sp
import z3

import l1proofs as lp
from l1proofs import cli
from l1proofs.audit.parallel import WorkerDied, run_jobs
from l1proofs.prover.arithmetic.z3_adviser import Z3Adviser
from l1proofs.prover.budget import Budget, OutOfTime

x, y = sp.symbols("x y", real=True)


def endless(adviser):
    """Pigeons in one hole too few, which z3 would take hours over."""
    solver = adviser.solver("smt", 0)
    sits = [[z3.Bool(f"s{i}_{j}", adviser.context) for j in range(15)] for i in range(16)]
    solver.add([z3.Or(row) for row in sits])
    solver.add([~a | ~b for hole in zip(*sits, strict=True) for i, a in enumerate(hole) for b in hole[:i]])
    return solver


def test_ctrl_c_ends_a_call_of_z3():
    adviser = Z3Adviser(Budget(60))
    solver, main = endless(adviser), threading.get_ident()

    def press():
        while not sys._current_frames()[main].f_code.co_name.startswith("Z3_solver_check"):
            time.sleep(0.01)
        time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Thread(target=press, daemon=True).start()
            adviser.run(solver)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert adviser.budget.remaining() > 0 and signal.set_wakeup_fd(-1) == -1


def test_z3_stops_with_the_budget():
    adviser = Z3Adviser(Budget(60))
    solver, adviser.budget = endless(adviser), Budget(0.05)
    with pytest.raises(OutOfTime):
        adviser.run(solver)


def test_another_thread_cannot_spend_a_budget():
    budget = Budget(0.1)

    def spend():
        own = Budget(0.15)
        with pytest.raises(OutOfTime):
            while own.remaining():
                pass

    other = threading.Thread(target=spend)
    other.start()
    other.join()
    assert budget.remaining() > 0


def test_a_large_power_stops_with_the_budget_and_a_larger_one_names_its_limit():
    assert "ran out" in lp.prove((x + y + 1) ** 200 >= x, seconds=0.1).reason
    assert "limit of 200" in lp.prove((x + y + 1) ** 100_000 >= x).reason


def test_a_worker_that_dies_gives_a_message_and_its_own_status(monkeypatch, capsys):
    monkeypatch.setattr(cli, "run", lambda words: run_jobs(os._exit, [9, 9], jobs=2))
    with pytest.raises(SystemExit) as stop:
        cli.main()
    assert stop.value.code == 3 and capsys.readouterr().err.endswith(f"error: {WorkerDied()}\n")


def test_a_small_file_is_checked_without_the_compiler():
    code = "import sys, l1proofs as lp; print(lp.check(lp.load(sys.argv[1])), 'numba' in sys.modules)"
    example = os.path.join(os.path.dirname(__file__), "..", "..", "examples", "my_bound.py")
    out = subprocess.run([sys.executable, "-c", code, example], capture_output=True, text=True).stdout
    assert "<too-good: refuted>" in out and out.endswith(" False\n")
