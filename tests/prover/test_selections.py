"""Statements about combined sets, thresholds, projections and powers, each beside a false twin."""

import pytest
import sympy as sp

from l1proofs import Claim, LinearModel, StatementError, inner, norm0, norm1, norm2, norm_inf, size

m = LinearModel(columns="free")
S, T, U, j = m.subset("S"), m.subset("T"), m.subset("U"), m.index("j")
u, v, f = m.vector("u"), m.vector("v"), m.vector("f", m.n)
t, gap = sp.symbols("t g", positive=True)
P, V = m.projection(S), m.subset("V", support_of=v)

CASES = {
    "sizes": ([], sp.Eq(size(S | T) + size(S & T), size(S) + size(T)), sp.Eq(size(S | T), size(S) + size(T))),
    "transitive": ([S <= T, T <= U], S <= U, U <= S),
    "union": ([], norm1(v[S | T]) <= norm1(v[S]) + norm1(v[T]), norm1(v[S]) + norm1(v[T]) <= norm1(v[S | T])),
    "monotone": ([S <= T], norm1(v[S]) <= norm1(v[T]), norm1(v[T]) <= norm1(v[S])),
    "support": ([sp.Eq(norm1(v[~S]), 0)], V <= S, S <= V),
    "markov": ([], t * size(m.above(v, t)) <= norm1(v), 2 * t * size(m.above(v, t)) <= norm1(v)),
    "member": ([sp.Abs(v[j]) > t], j <= m.above(v, t), j <= m.above(v, 2 * t)),
    "screening": (
        [norm_inf(u - v) <= gap],
        m.above(v, t + gap) <= m.above(u, t),
        m.above(v, t) <= m.above(u, t),
    ),
    "shorter": ([], norm2(P @ f) <= norm2(f), norm2(f) <= norm2(P @ f)),
    "nearest": (
        [],
        norm2(f - P @ f) ** 2 <= norm2(f - m.X @ v[S]) ** 2,
        norm2(f - P @ f) ** 2 <= norm2(f - m.X @ v) ** 2,
    ),
    "powers": ([], sp.Eq(inner(abs(v) ** -1, abs(v)), norm0(v)), sp.Eq(inner(abs(v) ** -1, abs(v)), m.p)),
}


@pytest.mark.parametrize("name", CASES)
def test_a_statement_is_proved_and_its_twin_refuted(name):
    given, true, false = CASES[name]
    assert Claim(name, true, given=given).check(trials=5).verdict == "proved"
    assert Claim(name, false, given=given, using=[]).check(trials=30).verdict == "refuted"


@pytest.mark.parametrize(
    "write, complaint",
    [
        (lambda: u <= v, "nonnegative"),
        (lambda: v**3, "abs"),
        (lambda: S & v, "set"),
        (lambda: P @ v, "length"),
    ],
)
def test_a_misuse_is_named(write, complaint):
    with pytest.raises(StatementError, match=complaint):
        write()
