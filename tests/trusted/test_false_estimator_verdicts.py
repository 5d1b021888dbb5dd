"""Claims and certificates about declared estimators that would get a false verdict, or none in good time."""

from functools import reduce

import pytest

import l1proofs as lp
from l1proofs import norm1, norm_inf
from l1proofs.language.translation import to_term
from l1proofs.trusted.exact import matrices, programs
from l1proofs.trusted.limits import PastLimit, metered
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
