"""Claims and certificates about declared estimators that would get a false verdict, or none in good time."""

from functools import reduce

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import Claim, entrywise, norm1, norm2, norm_inf
from l1proofs.falsify.evaluate.proposals import exact_instance
from l1proofs.language.translation import to_term
from l1proofs.trusted.exact import matrices, programs
from l1proofs.trusted.limits import PastLimit, metered
from l1proofs.trusted.printing.sentences import meanings
from l1proofs.trusted.recheck.exact import ExactInstance
from l1proofs.trusted.recheck.minimisers import exact_map, program_of
from l1proofs.trusted.theories.table import AXIOMS

m = lp.LinearModel(columns="free")
u, w, f, S = m.vector("u"), m.vector("w"), m.vector("f", m.n), m.subset("S")


def instance(values):
    return ExactInstance({to_term(leaf): entries for leaf, entries in values.items()})


def is_refused(work, limit):
    with pytest.raises(PastLimit), metered(limit):
        work()
    return True


def model_lines(statement):
    return meanings(to_term(statement))


def test_an_average_says_where_its_estimator_is_defined():
    """For α > −1 there is a minimiser, so it is only the convention that makes the claim false."""
    alpha = sp.Symbol("alpha", real=True)
    b = m.minimiser("b", lambda b: norm2(b - u) ** 2 + alpha * norm2(b) ** 2)
    claim = Claim("integrable", lp.integrable(norm1(b)), [alpha > -1], witness={u: [1], alpha: -0.5})
    assert claim.check(trials=1).verdict == "refuted"
    assert "b is defined only where α ≥ 0" in model_lines(claim.statement)
    assert "r is defined only where α > 0" in model_lines(lp.Probability(norm1(m.ridge("r", alpha)) >= 1))
    assert "ℓ₁[w]∗(u) is defined only where ‖w‖₀ ≥ p" in model_lines(
        lp.integrable(m.weighted_norm(w).dual(u))
    )
    assert not any("only where" in line for line in model_lines(lp.Expectation(norm1(m.beta_hat))))


def test_no_norm_prints_as_the_dual_of_another():
    R, other = m.any_norm("R"), m.any_norm("R_star")
    assert (str(R.dual(u)), str(other(w))) == ("R∗(u)", "“R_star”(w)")


@pytest.mark.parametrize(
    ("R", "data", "shown"),
    [
        (m.group_norm("R"), [[0, 1], [2]], "‖·[{1, 2}]‖₂ + ‖·[{3}]‖₂"),
        (m.any_norm("R"), [[3, "inf", [0, 1]], [1, 1, [2]]], "(3)·‖·[{1, 2}]‖∞ + ‖·[{3}]‖₁"),
    ],
)
def test_a_counterexample_counts_groups_from_1_as_it_does_sets(R, data, shown):
    result = Claim("false", R.decomposes(S), witness={m.p: 3, R: data, S: [1]}).check(trials=0)
    assert {f"R = {shown}", "S = {2}"} <= set(result.counterexample.lines())


@pytest.mark.parametrize("weights", [(abs(u) ** -1)[S], 2 * m.define("z", abs(u) ** -1)[S]])
def test_an_infinite_weight_stays_infinite_under_a_mask(weights):
    b = m.minimiser("b", lambda b: norm2(b - w) ** 2 + norm1(entrywise(weights, b)))
    value = {m.p: 3, u: [0, 0, 1], w: [5, 5, 5], S: [0]}
    fit = exact_instance({to_term(leaf): entries for leaf, entries in value.items()})(b.term)
    assert fit == [0, 5, 5]


@pytest.mark.parametrize(
    "penalty",
    [
        lambda z, b: norm1(entrywise(abs(z), b)),
        lambda z, b: norm1(entrywise(entrywise(w, z), b)),
        lambda z, b: m.weighted_norm(z + abs(w))(b),
        lambda z, b: m.sorted_norm(z)(b),
    ],
)
def test_an_infinite_weight_never_passes_for_zero(penalty):
    with pytest.raises(lp.StatementError, match="infinite weights"):
        m.minimiser("b", lambda b: norm2(b - w) ** 2 + penalty(abs(u) ** -1, b))


def test_a_unique_solution_does_not_vouch_for_a_nearby_problem():
    """The two share a digest. Solutions picked to suit the draws could then refute Pr(A) + Pr(not A) ≥ 1."""
    weights = sp.Rational(1, 2**600) * (m.X.T @ m.eps)
    b = m.minimiser("b", lambda b: norm2(entrywise(weights, b)) ** 2).term
    proposal = {"start": [7], "prices": [], "faces": [{"ties": [], "multipliers": [], "ranks": [0]}]}
    flat = instance({m.n: 1, m.p: 1, m.X: [[1]], m.sigma: 1, m.eps: [0]})
    flat.proposer = lambda term, value: proposal
    curved = flat.changed({m.eps.term: [1]})
    assert flat.digest(b) == curved.digest(b)
    assert flat(b) == [7] and curved(b) == [0]
    assert curved.choices == {b}


def test_an_objective_is_paid_for_as_a_tree_each_time_it_is_read():
    b = m.minimiser("b", lambda b: norm1(reduce(lambda v, _: v + v, range(9), b)))
    assert is_refused(lambda: AXIOMS["minimality"].instance([b.term, u.term]), 5000)


def test_the_directions_of_an_empty_problem_are_paid_for():
    assert is_refused(lambda: matrices.null_space([], 200), 10_000)


def test_the_order_of_a_long_sorted_piece_is_paid_for():
    piece = programs.ConvexPiece(programs.SORTED, [], [], weights=[1] + [0] * 1999)
    entries = instance({}).array([0] * 2000)
    assert is_refused(lambda: programs.cost(piece, entries), 50_000)


def test_the_many_pieces_of_a_dual_norm_are_paid_for():
    b = m.minimiser("b", norm_inf, lambda b: [m.weighted_norm(f).dual(m.X @ b) <= 1])
    value = instance({m.n: 2000, m.p: 1, m.X: [[0]] * 2000, f: [1] * 2000})
    assert is_refused(lambda: program_of(b.term, value, exact_map), 100_000)


def test_each_look_at_the_groups_is_paid_for():
    G = m.group_norm("G")
    value = instance({m.p: 2000, G: [list(range(2000))], S: []})
    assert value(to_term(G.groups(S))) == 0
    assert is_refused(lambda: value(to_term(G.subspace_constant(S))), 100)
