"""A time limit buys the same search on the first run as on later ones."""

from types import SimpleNamespace

from l1proofs.solvers import compiled


def test_the_clock_stands_still_while_a_kernel_compiles(monkeypatch):
    successor = compiled.compiled(cache=False)(lambda x: x + 1)
    slow_compiler = SimpleNamespace(monotonic=lambda: 1000.0 * len(successor._compiled.signatures))
    monkeypatch.setattr(compiled, "time", slow_compiler)
    monkeypatch.setattr(compiled, "_MODE", compiled._Mode())
    assert successor(1) == 2
    assert slow_compiler.monotonic() == 1000 and compiled.clock() == 0
