"""The wider search: textbook statements with no hints, beside wrong twins, and what it says when it fails."""

import time

import pytest
import sympy as sp
from sympy import Eq, Rational, log, sqrt

import l1proofs as lp
from l1proofs import norm0, norm1, norm2, norm_inf, size
from l1proofs.audit import examine
from l1proofs.language.translation import to_term
from l1proofs.prover.budget import Budget, interlude
from l1proofs.prover.facts.optimality import balance
from l1proofs.prover.proofs import find_proof
from l1proofs.prover.steering import lemmas
from l1proofs.prover.steering.selection import by_a_norm

m = lp.LinearModel(loss_scale=Rational(1, 2))
free = lp.LinearModel(loss_scale=Rational(1, 2), columns="free")
n, lam, error = m.n, m.lam, m.beta_hat - m.beta0
v, w, S = m.vector("v"), m.vector("w", n), m.subset("S")
a, b, C = sp.symbols("a b C", positive=True)
noise = norm_inf(m.X.T @ m.eps) / n
correlations = norm_inf((m.X.T @ (m.y - m.X @ m.beta_hat))[S]) / n


def attempt(statement, given=(), using=None, probability=None):
    return find_proof(
        lp.Claim("claim", statement, given, probability=probability).judgement, using, seconds=60
    )


@pytest.mark.parametrize(
    "true, twin",
    [
        ([norm1(v[S]) <= sqrt(size(S)) * norm2(v)], [norm1(v) <= sqrt(size(S)) * norm2(v)]),
        ([Eq(log(a / b), log(a) - log(b))], [Eq(log(a / b), log(b) - log(a))]),
        ([norm_inf(m.X.T @ w) <= sqrt(n) * norm2(w)], [norm_inf(free.X.T @ w) <= sqrt(n) * norm2(w)]),
        (
            [Eq(norm1(m.beta_hat[S]), 0), [correlations < lam]],
            [norm1(m.beta_hat[S]) > 0, [correlations < lam]],
        ),
        ([lp.smallest_entry(v) * norm0(v) <= norm1(v)], [lp.smallest_entry(v) * norm0(v) <= norm2(v)]),
        (
            [lp.inner(w, m.eps) <= m.sigma * norm2(w) * a, (), None, 1 - sp.exp(-(a**2) / 2)],
            [lp.inner(w, m.eps) <= m.sigma * norm2(w) * a, (), None, 1 - sp.exp(-(a**2))],
        ),
    ],
    ids=["a set", "logarithms", "columns", "screening", "the smallest entry", "a linear form"],
)
def test_a_statement_is_proved_unaided_and_its_twin_is_not(true, twin):
    assert attempt(*true).theorem.assumptions == ()
    assert attempt(*twin).theorem is None


u, j, smallest = m.vector("u"), m.index("j"), lp.smallest_entry(m.beta0)


@pytest.mark.parametrize(
    "goal, given, too_little",
    [
        (m.S0 <= m.above(v, a), [norm_inf(v - m.beta0) <= b, smallest > a + b], smallest >= a + b),
        (m.above(u, C) <= m.above(v, a), [norm_inf(u - v) <= b, a + b <= C], a <= C),
        (size(m.above(v, a) - S) <= b, [norm2(v[~S]) <= C, C**2 <= a**2 * b], a * b >= C**2),
        (abs(m.beta_hat[j]) > 0, [norm2(error) <= a, abs(m.beta0[j]) > a], abs(m.beta0[j]) >= a),
    ],
    ids=["a support", "two thresholds", "a count", "one entry"],
)
def test_a_goal_about_selection_is_reduced_to_a_norm(goal, given, too_little):
    def prove(judgement, cited):
        return find_proof(judgement, [*cited, "full_norm_comparison"], use_z3=False, steer=False).theorem

    assert by_a_norm(lp.Claim("claim", goal, given).judgement, [], prove)
    assert not by_a_norm(lp.Claim("twin", goal, [given[0], too_little]).judgement, [], prove)


@pytest.mark.parametrize(
    "statement",
    [
        [abs(norm1(u - v) - norm1(m.vector("z") - m.beta0)) <= norm1(u - m.vector("z")) + norm1(v - m.beta0)],
        [Eq(lp.inner(lp.signs(u), v), norm1(v)), [lp.equal(lp.signs(u), lp.signs(v))]],
        [m.largest_eigenvalue(S) <= size(S), [size(S) >= 1]],
        [Eq(b * sp.exp(-(a**2)), 1), [b >= 1, Eq(a, sqrt(log(b)))]],
        [Eq(m.beta_hat[j], 0), [Eq(m.coherence(), 0), abs(lp.inner(m.column(j), m.y)) <= n * lam]],
        [
            norm_inf((m.X.T @ m.eps)[S]) <= m.sigma * sqrt(2 * n * log(2 * a / m.delta)),
            [size(S) <= a, a >= 1],
            None,
            1 - m.delta,
        ],
    ],
    ids=["four points", "equal vectors", "a block", "a level", "orthogonal columns", "a bound on a size"],
)
def test_the_pool_reaches_what_the_statement_does_not_show(statement):
    assert attempt(*statement).theorem.assumptions == ()


def test_a_mean_is_bounded_through_the_largest_correlation():
    ball = m.minimiser("ball", lambda v: norm2(m.y - m.X @ v) ** 2, subject_to=lambda v: [norm1(v) <= a])
    bound = lp.Expectation(norm2(m.X @ (ball - m.beta0)) ** 2) <= 4 * a * m.sigma * sqrt(2 * n * log(2 * m.p))
    assert attempt(bound, [norm1(m.beta0) <= a]).theorem.assumptions == ()


def test_a_search_pauses_once_for_an_interlude_whose_time_is_not_charged(monkeypatch):
    now, pauses = [0.0], []
    monkeypatch.setattr(time, "thread_time", lambda: now[0])

    def task():
        pauses.append(Budget(1).remaining())
        now[0] += 100

    with interlude(task, after=2):
        budget = Budget(5)
        now[0] = 3
        assert budget.remaining() == budget.remaining() == 2
    assert pauses == [1]


def test_a_counterexample_ends_a_slow_proof(monkeypatch):
    monkeypatch.setattr(examine, "GLANCE_AFTER", 0)
    monkeypatch.setattr(examine, "GLANCE_SECONDS", 60)
    result = lp.Claim("large", norm1(v) <= 10 * norm2(v)).check()
    assert result.verdict == "refuted" and not result.tried


def test_a_tail_bound_applies_at_a_larger_level():
    level = m.sigma * (sqrt(2 * log(2 * m.p) / n) + sqrt(2 * log(1 / m.delta) / n))
    found = attempt(norm1(m.beta_hat) <= 3 * norm1(m.beta0), [lam >= 2 * level], probability=1 - m.delta)
    assert found.theorem.assumptions == () and "noise level" in dict(found.used)


def test_a_general_lemma_is_named_but_never_cited_for_itself():
    name, kappa = "coherence bounds the restricted eigenvalue", m.restricted_eigenvalue(S)
    assert name in dict(attempt(kappa**2 >= Rational(1, 2), [14 * size(S) * m.coherence() <= 1]).used)
    itself = attempt(Eq(log(a * b), log(a) + log(b)))
    assert itself.theorem and "log of a product" not in dict(itself.used)


def test_every_general_lemma_has_a_proof():
    X, vector, rows, indices, x, fit = map(to_term, (m.X, v, w, S, a, m.beta_hat))
    every = [
        lemmas.log_of_product(x, x),
        lemmas.log_below_tangent(x, x),
        lemmas.log_of_exp(x),
        lemmas.count_of_combination(x, vector, x, fit),
        lemmas.sparse_norms(vector),
        lemmas.signs_on_the_support(to_term(m.S0), vector),
        lemmas.part_by_whole(vector, indices),
        lemmas.image_by_l1(X, vector),
        lemmas.adjoint_by_eigenvalue(X, rows, None),
        lemmas.adjoint_by_eigenvalue(X, rows, indices),
        lemmas.active_columns(fit, balance(fit), vector),
        *lemmas.ordered_constants(X, indices, x),
        lemmas.coherence_bounds_kappa(X, indices, x),
        *lemmas.smallest_entries(to_term(m.S0), indices),
        *lemmas.entrywise_holder(vector, fit),
        lemmas.one_column(to_term(m.compatibility(S))),
        lemmas.one_column(to_term(m.restricted_eigenvalue(S))),
    ]
    assert [lemma.name for lemma in every if lemma.proved() is None] == []


def test_a_failure_names_the_fact_that_using_leaves_out():
    failed = attempt(lp.inner(v, m.beta0) <= norm_inf(v) * norm1(m.beta0), using=["minimality"])
    assert failed.theorem is None and "minimality" not in failed.tried
    assert "no fact was tried" in failed.reason and "(holder)" in failed.missing


def test_a_failure_names_an_inequality_that_would_close_it():
    failed = attempt(m.fewest_nonzeros() <= a, [n <= a])
    assert failed.theorem is None and "≤ n" in failed.missing and "would follow from" in failed.missing


def test_a_best_constant_draws_on_the_pool():
    best = lp.best_constant(norm1(error) <= C * sqrt(m.s0) * norm2(error), C, [lam >= 2 * noise], seconds=90)
    assert best.value == 4 and best.certificate is not None


def test_facts_that_give_no_constant_do_not_show_that_there_is_none():
    goal = norm0(lp.entrywise(v, v)) <= C * norm0(v)
    assert lp.best_constant(goal, C, using=["triangle"]).value is sp.oo
    best = lp.best_constant(goal, C)
    assert best.value is None and "no instance" in best.reason
