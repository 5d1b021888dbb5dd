"""Which problems are accepted, what their variable may not do, and that no trap proves a false claim."""

import json

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import Claim, StatementError, equal, fact, inner, nonnegative, norm0, norm1, norm2, norm_inf
from l1proofs.language.typed import folds, typed
from l1proofs.prover.proofs import find_proof
from l1proofs.trusted.kernel.judgements import specialised
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.printing.sentences import meanings
from l1proofs.trusted.terms.term import TRUE, Bound
from l1proofs.trusted.theories.estimators import Minimiser, problem_of
from l1proofs.trusted.theories.objectives import LinearConstraint, NormBound
from l1proofs.trusted.theories.vectors import Norm1

m = lp.LinearModel()
u, w = m.vector("u"), m.vector("w")
r, alpha, t = sp.Symbol("r", real=True), sp.Symbol("alpha", real=True), sp.Symbol("t", positive=True)


def loss(b):
    return norm2(m.y - m.X @ b) ** 2 / m.n


def is_proved(goal, given=(), using=None):
    return find_proof(typed(goal, given).judgement, using, seconds=1, use_z3=False).theorem is not None


@pytest.mark.parametrize(
    "objective, constraints, term, rule",
    [
        (lambda b: inner(u, b), None, "⟨u, b⟩", "sum of norms"),
        (lambda b: loss(b) - inner(u, b), None, "⟨u, b⟩", "sum of norms"),
        (lambda b: loss(b) + norm0(b), None, "‖b‖₀", "sum of norms"),
        (lambda b: norm1(b) ** 2, None, "‖b‖₁²", "squared 2-norms"),
        (lambda b: sp.sqrt(norm1(b)), None, "√(‖b‖₁)", "sum of norms"),
        (lambda b: norm1(b) * norm2(b), None, "‖b‖₁", "sum of norms"),
        (lambda b: loss(b) - t * norm1(b), None, "‖b‖₁", "negative coefficient -t"),
        (lambda b: norm1(lp.entrywise(b, b)), None, "b∘b", "affine"),
        (lambda b: norm1(norm1(b) * b), None, "‖b‖₁", "affine"),
        (lambda b: norm1(lp.signs(b)), None, "sign(b)", "affine"),
        (lambda b: norm1(u[m.above(b, 1)]), None, "|b| > 1", "affine"),
        (lambda b: m.weighted_norm(b)(u), None, "ℓ₁[b](u)", "sum of norms"),
        (loss, lambda b: [norm1(b) >= t], "‖b‖₁", "not convex"),
        (loss, lambda b: [sp.Eq(norm1(b), t)], "‖b‖₁ = t", "must be linear"),
        (loss, lambda b: [norm1(b) < t], "‖b‖₁ < t", "not be attained"),
        (loss, lambda b: [sp.Or(norm1(b) <= 1, norm2(b - u) <= 1)], " or ", "one relation"),
        (loss, lambda b: [norm2(b) <= inner(u, b)], "⟨u, b⟩", "free of the variable"),
        (loss, lambda b: [nonnegative(b).lhs <= 1], "min", "must be linear"),
        (loss, lambda b: [norm1(u) <= t], "‖u‖₁ ≤ t", "must involve b"),
        (loss, lambda b: [norm1(b) <= -1], "false", "as it was typed"),
        (lambda b: m.define("size", norm1(b)), None, "‖b‖₁", "would hide"),
        (lambda b: norm2(m.define("e", m.y - m.X @ b)), None, "y - Xb", "would hide"),
        (lambda b: norm1(b[m.subset("B", support_of=b)]), None, "B", "would hide"),
        (lambda b: norm1(m.lasso("c", t, y=m.X @ b)), None, "Xb", "would hide"),
        (lambda b: norm1(m.minimiser("c", lambda c: norm2(c - b))), None, "b", "another estimator"),
    ],
)
def test_a_refusal_names_the_term_and_the_rule(objective, constraints, term, rule):
    with pytest.raises(StatementError) as refusal:
        m.minimiser("b", objective, constraints)
    assert term in str(refusal.value) and rule in str(refusal.value)


def test_an_infeasible_problem_promises_nothing():
    b = m.minimiser("b", loss, lambda b: [norm1(b) <= r])
    assert is_proved(norm1(b) <= r, [r >= 0])
    for using in (None, [fact("minimality", b, b), fact("growth", b, 0 * b)]):
        assert not is_proved(r >= 0, [norm1(b) >= t], using)
    assert "any vector if no" in meanings(b.term)[-1]


def test_a_coefficient_that_may_be_negative_leaves_the_estimator_undefined():
    b = m.minimiser("b", lambda b: loss(b) + (1 - alpha) * norm1(b))
    for using in (None, [fact("minimality", b, u)]):
        assert is_proved(b.objective(b) <= b.objective(u), [alpha <= 1], using)
        assert not is_proved(b.objective(b) <= b.objective(u), [], using)


def test_a_constraint_is_convex_only_where_its_coefficient_is_not_negative():
    b = m.minimiser("b", lambda b: norm2(b) ** 2, lambda b: [alpha * norm1(b) <= r])
    goal, using = norm2(b) ** 2 + norm2(b - u) ** 2 <= norm2(u) ** 2, [fact("growth", b, u)]
    assert is_proved(goal, [alpha * norm1(u) <= r, alpha >= 0], using)
    assert not is_proved(goal, [alpha * norm1(u) <= r], using)


def test_the_variable_cannot_leave_its_estimator():
    escaped = []
    b = m.minimiser("b", lambda b: escaped.append(b) or norm1(b))
    with pytest.raises(StatementError, match="only in its own objective"):
        Claim("escape", norm1(escaped[0]) <= t)
    with pytest.raises(StatementError, match="another estimator"):
        m.minimiser("c", lambda c: norm1(c - escaped[0]))
    for statement in (fact("minimality", b, escaped[0]).statement(), Norm1(escaped[0].term) >= 0):
        with pytest.raises(StatementError, match="only in its own objective"):
            Normaliser().not_false(statement)


def test_an_inner_estimator_keeps_its_own_variable():
    variable = Bound("b", m.p.term)
    first = Minimiser("first", variable, Norm1(variable - u.term), TRUE)
    second = problem_of(Minimiser("second", variable, Norm1(variable - first), TRUE))
    assert second.at(second.objective, w.term) is Norm1(w.term - first)


def test_the_printed_variable_is_no_symbol_of_the_problem():
    fit = m.minimiser("fit", lambda c: norm1(c - m.vector("b")))
    assert meanings(fit.term)[-1] == "fit is any minimiser over b′ of ‖b′ - b‖₁"


def test_a_citation_cannot_reach_into_an_estimator():
    b = m.minimiser("b", lambda b: norm2(b - u) + t * norm1(b))
    for symbol, term in ((u, w), (t, 2 * t)):
        with pytest.raises(StatementError, match="part of the definition"):
            Claim("lemma", norm1(b) * t <= norm2(u)).at({symbol: term})
    assert specialised(Norm1(b.term - w.term) >= 0, {w.term: u.term}) is not None


def test_an_estimator_is_random_if_any_part_of_its_problem_is():
    assert not m.minimiser("b", lambda b: norm2(b - u)).term.is_random
    assert m.minimiser("b", loss).term.is_random
    assert m.minimiser("b", norm1, lambda b: [norm2(b - u) <= m.lam]).term.is_random


def test_two_minimisers_of_one_problem_share_their_fit_but_need_not_be_equal():
    b, c = (m.minimiser(name, lambda b: loss(b) + t * norm1(b)) for name in "bc")
    assert is_proved(norm2(m.X @ (b - c)) <= 0, using=[fact("growth", b, c), fact("growth", c, b), "growth"])
    assert not is_proved(equal(b, c))


def test_a_certificate_with_a_problem_that_is_not_accepted_is_invalid():
    b = m.minimiser("b", norm1, lambda b: [norm2(b - u) <= t])
    theorem = find_proof(typed(norm1(b) <= norm1(u)).judgement, None).theorem
    text = json.dumps(theorem.document())
    assert lp.verify(text).goal == (norm1(b) <= norm1(u))
    document = json.loads(text)
    document["theorems"][-1]["symbols"]["b"][-1][0] = "<"
    with pytest.raises(lp.InvalidCertificate, match="not be attained"):
        lp.verify(json.dumps(document))


def test_constraints_are_read_as_linear_ones_and_bounds():
    constraints = lambda b: [nonnegative(b), equal(b[m.S0], u), inner(u, b) <= 1, norm1(b) + norm_inf(b) <= t]  # noqa: E731
    found = problem_of(m.minimiser("b", loss, constraints).term).constraints
    assert [type(each) for each in found] == [LinearConstraint] * 3 + [NormBound]
    assert [each.is_equality for each in found[:3]] == [False, True, False] and len(found[3].summands) == 2


@pytest.mark.parametrize(
    "fit", [m.beta_hat, m.ridge("r", t), m.least_squares("l"), m.adaptive_lasso("a", t, u)]
)
def test_the_built_in_estimators_are_minimisers_too(fit):
    given, zero = [m.least_eigenvalue() > 0], 0 * u
    if problem_of(fit.term).constraints:  # the adaptive lasso's cannot be read at 0 without a further fact
        given += [equal(zero, lp.entrywise(lp.signs(u), lp.entrywise(lp.signs(u), zero)))]
    using = [fact("minimality", fit, zero)]
    assert is_proved(fit.objective(fit) <= fit.objective(zero), given, using)
    assert not is_proved(fit.objective(fit) < fit.objective(zero), given, using)


def test_having_no_constraints_does_not_count_as_a_fold():
    goal = norm1(m.minimiser("b", loss)) <= t
    assert folds(typed(goal).judgement, "proved") == []
    assert folds(typed(sp.Or(goal, lp.Probability(sp.true) > t)).judgement, "proved")
