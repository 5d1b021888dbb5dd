"""The checkers of design constants are as tight as the solvers, and right whatever the witness."""

import random
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from scipy.linalg import hadamard

import l1proofs as lp
from l1proofs.solvers.design.arguments import rational
from l1proofs.solvers.design.witnesses import compatibility_witness, restricted_witness
from l1proofs.trusted.exact import matrices
from l1proofs.trusted.exact.cones import compatibility_squared, restricted_squared
from l1proofs.trusted.limits import PastLimit, metered

KINDS = ("compatibility", "support", "full")
SHAPES = ("random", "singular", "duplicate", "orthogonal")
SECONDS = 60


def rows(X):
    return [[fmpq(int(entry)) for entry in row] for row in X]


def problem(shape, seed):
    rng = np.random.default_rng(seed)
    p = int(rng.integers(2, 6))
    X = rng.integers(-4, 5, (p - 1 if shape == "singular" else p + 2, p))
    if shape == "duplicate":
        X[:, 0] = X[:, -1]
    if shape == "orthogonal":
        X = hadamard(8)[:, :p] * rng.integers(1, 4, p)
    support = rng.permutation(p)[: rng.integers(1, p + 1)].tolist()
    return rows(X), support, fmpq(int(rng.choice([0, 1, 2, 4, 12])), 4)


def propose(kind, X, support, L, counts=None):
    if kind == "compatibility":
        return compatibility_witness(X, support, L, SECONDS, counts)
    return restricted_witness(X, support, L, kind == "full", SECONDS, counts)


def check(kind, gram, support, L, witness):
    if kind == "compatibility":
        return compatibility_squared(gram, support, L, witness)
    return restricted_squared(gram, support, L, kind == "full", witness)


def solved(kind, X, support, L):
    if kind == "compatibility":
        found = lp.compatibility(X, support, L)
    else:
        found = lp.restricted_eigenvalue(X, support, L, kind)
    return rational(found.lower), rational(found.upper)


def assert_as_tight(ends, expected):
    (low, high), (lower, upper) = ends, expected
    assert lower * (1 if lower == upper else 1 - fmpq(1, 10**8)) <= low <= high <= upper


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", KINDS)
def test_as_tight_as_the_solvers(kind, shape):
    for seed in range(12):
        X, support, L = problem(shape, seed)
        ends = check(kind, matrices.gram(X), support, L, propose(kind, X, support, L))
        assert_as_tight(ends, solved(kind, X, support, L))


@pytest.mark.parametrize("kind", KINDS)
def test_counts_stand_for_repeated_rows(kind):
    for seed in range(6):
        X, support, L = problem("random", seed)
        counts = [7, 0, 1, 23, 2, 4, 3][: len(X)]
        repeated = [row for row, count in zip(X, counts, strict=True) for _ in range(count)]
        assert matrices.gram(X, counts) == matrices.gram(repeated)
        low, high = check(kind, matrices.gram(X, counts), support, L, propose(kind, X, support, L, counts))
        lower, upper = solved(kind, repeated, support, L)
        assert upper * (1 - fmpq(1, 10**6)) <= low <= upper and lower <= high <= lower * (1 + fmpq(1, 10**6))


@pytest.mark.parametrize("kind", KINDS)
def test_a_large_orthogonal_support_is_exact(kind):
    X, support, L = rows(hadamard(64)[:, :48]), list(range(36)), fmpq(3)
    assert check(kind, matrices.gram(X), support, L, propose(kind, X, support, L)) == (1, 1)


@pytest.mark.parametrize("L", [fmpq(3), fmpq(1, 4)])
def test_orthogonal_blocks_are_exact(L):
    X, support = rows(np.kron(np.diag(np.arange(10, 26)), [[5, 3], [0, 4]])), list(range(0, 32, 2))
    low, high = compatibility_squared(matrices.gram(X), support, L, propose("compatibility", X, support, L))
    assert 0 < low == high


def tampered(part, rng):
    if isinstance(part, dict):
        return {key: tampered(value, rng) if rng.random() < 0.5 else value for key, value in part.items()}
    if not isinstance(part, list):
        return rng.choice([part, part, -part, 0, part * fmpq(101, 100), part + fmpq(rng.randint(-4, 4), 4)])
    if isinstance(part[0], list) and rng.random() < 0.5:
        return rng.choices(part, k=len(part))
    return [tampered(entry, rng) for entry in part]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_tampered_witness_never_excludes_the_truth(shape):
    rng, accepted = random.Random(0), 0
    for seed in range(8):
        X, support, L = problem(shape, seed)
        gram = matrices.gram(X)
        witnesses = [propose(kind, X, support, L) for kind in KINDS]
        witnesses += [{"level": gram[0][0]}, {"diagonal": [gram[j][j] / 2 for j in range(len(gram))]}]
        for kind in KINDS:
            lower, upper = solved(kind, X, support, L)
            for witness in witnesses * 4:
                try:
                    low, high = check(kind, gram, support, L, tampered(witness, rng))
                except ValueError:
                    continue
                accepted += 1
                assert low <= upper and lower <= high
    assert accepted > 100


def test_duals_must_cover_every_sign_pattern():
    gram, duals = rows([[2, 1], [1, 2]]), [[1, 1], [1, -1]]
    assert compatibility_squared(gram, [0, 1], fmpq(3), {"duals": duals})[0] == 1
    assert compatibility_squared(gram, [0, 1], fmpq(3), {"duals": [[1, 1], [-1, -1]]})[0] == 0


@pytest.mark.parametrize(
    "witness",
    [
        None,
        {"vector": [0, 0]},
        {"vector": [1, 4]},
        {"vector": [1]},
        {"vector": [1.0, 0]},
        {"diagonal": [2, 0]},
        {"diagonal": [1, -9]},
        {"duals": 1},
        {"duals": [1, 1]},
        {"level": "1"},
    ],
)
def test_a_bad_witness_is_refused(witness):
    with pytest.raises(ValueError):
        restricted_squared(rows([[2, 1], [1, 2]]), [0], fmpq(3), False, witness)


@pytest.mark.parametrize(("support", "L"), [([], 1), ([0, 0], 1), ([2], 1), ([-1], 1), ([0], -1)])
def test_a_bad_cone_is_refused(support, L):
    with pytest.raises(ValueError, match="cone"):
        compatibility_squared(rows([[2, 1], [1, 2]]), support, fmpq(L), {})


@pytest.mark.parametrize(
    ("p", "witness"),
    [
        (14, {"level": 1}),
        (700, {"level": 1}),
        (6, {"level": fmpq(3**8000, 7**4000)}),
        (30, {"diagonal": [fmpq(10**3000, 10**3000 + j) for j in range(30)]}),
        (30, {"duals": [[fmpq(1, 10**3000 + j) for j in range(30)]] * 100}),
    ],
)
def test_a_costly_witness_is_refused(p, witness):
    with metered(), pytest.raises(PastLimit):
        restricted_squared((1 + np.eye(p, dtype=int)).tolist(), [0], fmpq(1), True, witness)


def test_proposing_spends_none_of_the_allowed_work():
    with metered(1):
        assert all(propose(kind, *problem("random", 0)) for kind in KINDS)


def test_semidefiniteness_is_exact():
    assert matrices.is_semidefinite(rows([[1, 2], [2, 4]]))
    assert not matrices.is_semidefinite(matrices.minus_diagonal(rows([[1, 2], [2, 4]]), [fmpq(1, 10**30)]))
    assert not matrices.is_semidefinite(rows(-np.eye(2)))


@pytest.mark.parametrize("shape", SHAPES)
def test_extreme_eigenvalues(shape):
    for seed in range(10):
        gram = matrices.gram(problem(shape, seed)[0])
        spectrum = np.linalg.eigvalsh(np.array(gram, dtype=float))
        least, largest = matrices.least_eigenvalue(gram), matrices.largest_eigenvalue(gram)
        for (low, high), value in ((least, spectrum[0]), (largest, spectrum[-1])):
            assert low <= high <= low * (1 + fmpq(1, 2**53)) and float(low) == pytest.approx(value)
            assert shape != "orthogonal" or low == high
        assert shape not in ("singular", "duplicate") or least == (0, 0)


def test_solve_and_inverse():
    matrix = rows([[2, 1], [1, 1]])
    assert matrices.inverse(matrix) == [[1, -1], [-1, 2]]
    assert matrices.solve(matrix, [fmpq(3), fmpq(2)]) == [1, 1]
    with pytest.raises(ZeroDivisionError):
        matrices.inverse(rows([[1, 2], [2, 4]]))


def test_fractions_are_taken_too():
    X = [[Fraction(1, 2), 1], [1, -1]]
    assert compatibility_witness(X, [0], Fraction(1, 3), SECONDS)["vector"][0] != 0
