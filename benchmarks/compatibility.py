"""Times the design constants on one thread, without compilation.

    python benchmarks/compatibility.py [peer] [large] [tiny] [structured] [restricted]

With no argument it runs every section.
"""

import sys
import time
import tracemalloc
from fractions import Fraction

import numpy as np
from threadpoolctl import threadpool_limits

from l1proofs.solvers.design.compatibility import compatibility
from l1proofs.solvers.design.reference import reference_compatibility
from l1proofs.solvers.design.restricted import restricted_eigenvalue, uniform_restricted_eigenvalue


def autoregressive(n, p, rho, seed=0):
    """Normalised columns, with correlation rho between neighbours."""
    X = np.random.default_rng(seed).normal(size=(n, p))
    for j in range(1, p):
        X[:, j] = rho * X[:, j - 1] + np.sqrt(1 - rho**2) * X[:, j]
    return X / np.sqrt((X**2).mean(axis=0))


def supports(p, s):
    return {"first": list(range(s)), "random": np.random.default_rng(1).permutation(p)[:s].tolist()}


def timed(repeats, function, *arguments, **keywords):
    """The result, and the least time in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function(*arguments, **keywords)
        times.append(time.perf_counter() - start)
    return result, min(times)


def width(result):
    return float((result.upper - result.lower) / result.upper)


def assert_closed(result):
    assert result.lower > 0, "with a constant of 0 the work is trivial"
    assert width(result) <= 1e-6


def report_against_peers(label, X, S, repeats):
    result, seconds = timed(20, compatibility, X, S)
    assert_closed(result)
    print(f"{label}: phi^2 {result.upper:.6g}, width {width(result):.0e}, {seconds * 1e3:.3f} ms")
    osqp = {"solver": "OSQP", "eps_abs": 1e-7, "eps_rel": 1e-7, "max_iter": 10**6}
    for name, options in (("Clarabel", {}), ("OSQP", osqp)):
        value, peer_seconds = timed(repeats, reference_compatibility, X, S, **options)
        error = abs(value / result.upper - 1)
        assert error < 1e-5
        print(f"  cvxpy, {name}: {peer_seconds:.3f} s, error {error:.0e}, ratio {peer_seconds / seconds:.0f}")


def peer():
    X = autoregressive(150, 200, 0.3)
    for name, S in supports(200, 8).items():
        report_against_peers(f"n 150, p 200, s 8, {name} columns", X, S, 1)
    report_against_peers("n 16, p 10, s 5", autoregressive(16, 10, 0.3), range(5), 3)


def large():
    for n, p, s in ((350, 500, 14), (450, 500, 18), (500, 5000, 5)):
        X = autoregressive(n, p, 0.3)
        for name, S in supports(p, s).items():
            result, seconds = timed(2, compatibility, X, S)
            assert_closed(result)
            print(f"n {n}, p {p}, s {s}, {name} columns: phi^2 {result.upper:.6g}, {seconds:.2f} s")
    tracemalloc.start()
    compatibility(X, S)
    print(f"  peak memory {tracemalloc.get_traced_memory()[1] / X.nbytes:.1f} times that of X")
    tracemalloc.stop()
    for n, p in ((450, 500), (1000, 200)):
        result, seconds = timed(1, compatibility, autoregressive(n, p, 0.3), range(40), time_limit=2)
        print(f"n {n}, p {p}, s 40, limit 2 s: [{result.lower:.4g}, {result.upper:.4g}], {seconds:.2f} s")


def tiny():
    for n, p, s, rho in ((8, 4, 2, 0.3), (16, 10, 5, 0.3), (16, 10, 5, 0.9999), (6, 10, 5, 0.3)):
        runs = [timed(3, compatibility, autoregressive(n, p, rho, seed), range(s)) for seed in range(500)]
        assert all(result.upper <= 1e-12 or width(result) <= 1e-6 for result, _ in runs)
        median, slow = np.percentile([seconds * 1e6 for _, seconds in runs], [50, 99])
        print(f"n {n}, p {p}, s {s}, rho {rho}: median {median:.0f} us, 99th percentile {slow:.0f} us")
    X = [[Fraction(value) for value in row] for row in autoregressive(16, 10, 0.3)]
    result, seconds = timed(5, compatibility, X, range(5))
    assert result.lower == result.upper > 0
    print(f"n 16, p 10, s 5, Fractions: {seconds * 1e3:.1f} ms")


def structured():
    rng = np.random.default_rng(0)
    orthogonal = 8 * np.linalg.qr(rng.normal(size=(64, 32)))[0]
    blocks = np.kron(np.eye(8), np.ones((4, 4))) * rng.normal(size=(32, 32)) + 2 * np.eye(32)
    pairs = np.kron(np.eye(16), [[1, 0.9999], [0, np.sqrt(1 - 0.9999**2)]])
    for name, X in (
        ("orthogonal", orthogonal),
        ("pairs at 0.9999", orthogonal @ pairs),
        ("random blocks of 4", orthogonal @ blocks),
        ("integer pairs, exact", np.kron(np.eye(16, dtype=int), [[5, 3], [0, 4]]).tolist()),
    ):
        result, seconds = timed(3, compatibility, X, range(0, 32, 2))
        assert_closed(result)
        print(f"p 32, s 16, {name}: {seconds * 1e3:.1f} ms")


def restricted():
    # At L = 1 the cone seldom holds the least eigenvector, which would end the search at once.
    designs = [autoregressive(8, 6, 0.6, seed) for seed in range(40)]
    for function, argument in ((restricted_eigenvalue, [0, 2, 4]), (uniform_restricted_eigenvalue, 2)):
        for denominator in ("support", "full"):
            times, ratios = [], []
            for X in designs:
                tight, tight_seconds = timed(1, function, X, argument, 1, denominator)
                fast, fast_seconds = timed(3, function, X, argument, 1, denominator, fast=True)
                assert_closed(tight)
                times.append((tight_seconds * 1e3, fast_seconds * 1e3))
                ratios.append((fast.lower / tight.upper, fast.upper / tight.upper))
            (tight_ms, fast_ms), (low, high) = np.mean(times, axis=0), np.transpose(ratios)
            print(
                f"{function.__name__}, {denominator}, n 8, p 6: mean {tight_ms:.1f} ms, fast {fast_ms:.2f} ms"
                f" with ends from {low.min():.2f} to {high.max():.2f} times the value"
            )
    result, seconds = timed(1, restricted_eigenvalue, autoregressive(9, 10, 0.3), [0, 1, 2], 0.5)
    assert_closed(result)
    print(f"restricted_eigenvalue, support, n 9, p 10: {seconds:.1f} s")


def main(names):
    sections = {section.__name__: section for section in (peer, large, tiny, structured, restricted)}
    if not set(names) <= set(sections):
        sys.exit(__doc__)
    with threadpool_limits(1):
        compatibility(autoregressive(40, 30, 0.3), range(11))
        restricted_eigenvalue(autoregressive(5, 6, 0.3), [0], 0.5)
        for name in names or sections:
            print(f"# {name}")
            sections[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
