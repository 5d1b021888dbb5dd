"""A row that is only tested means something only if a wrong version of it fails the same test."""

import pytest
import sympy as sp
from sympy import Rational

import l1proofs as lp
from l1proofs import Claim, Expectation, Probability, norm1, norm2, norm_inf
from l1proofs.derivations._convex import m as convex
from l1proofs.derivations._linear import m
from l1proofs.derivations.slides import section_2_sigma as sigma_hat
from l1proofs.derivations.slides import section_3_adaptive as adaptive
from l1proofs.derivations.thesis import appendix_moments as appendix
from l1proofs.derivations.thesis import definitions as definitions
from l1proofs.derivations.thesis import section_1_1_least_squares as ols
from l1proofs.derivations.thesis import section_1_2_constrained as constrained
from l1proofs.derivations.thesis import section_1_descent as descent
from l1proofs.derivations.thesis import section_4_1_concentration as bousquet
from l1proofs.language.translation import to_term
from l1proofs.trusted.terms.traversal import averages, leaves

ROWS = {claim.id: claim for claim in lp.catalogue()}
HALF = sp.S.Half


def scaled(id, factor):
    """The larger side, or an equation's right side, times a factor. One version for each conjunct."""
    for part in sp.And.make_args(ROWS[id].statement):
        if convex.loss.term in leaves(to_term(part)):
            continue  # test_wrong_convex_versions.py has it
        premise, part = part.args if isinstance(part, sp.Implies) else (True, part)
        wrong = sp.Eq(part.lhs, factor * part.rhs) if part.is_Equality else part.lts <= factor * part.gts
        yield id, sp.Implies(premise, wrong), None


def stated(id, statement):
    return id, statement, None


def assuming(id, *given):
    return id, None, given


REFUTED = [
    *scaled("thesis.mallows", Rational(101, 100)),
    assuming("thesis.true-support-is-best-fixed", *ols.both_independent, 2 * ols.bias**2 >= m.sigma**2),
    stated("thesis.constrained-form", constrained.is_best_in_its_ball(constrained.m.beta_hat, norm2)),
    stated("thesis.constrained-form", constrained.is_best_in_its_ball(constrained.ridge, norm1)),
    *scaled("thesis.2.3", Rational(101, 100)),
    *scaled("thesis.2.13", HALF),
    *scaled("thesis.2.14", Rational(1, 3)),
    assuming("thesis.2.14", m.sigma <= 1),
    *scaled("thesis.2.14-tail", Rational(1, 6)),
    *scaled("thesis.thm-2.2.1", Rational(1, 4)),
    stated("thesis.oracle-ols", ROWS["thesis.oracle-ols"].statement.subs(m.s0, m.p)),
    stated(
        "thesis.thm-4.1.2",
        Probability(Expectation(bousquet.Z) + bousquet.t * bousquet.K / 3 <= bousquet.Z)
        <= sp.exp(-m.n * bousquet.t),
    ),
    *scaled("thesis.A.2", 2**-appendix.q),
    *scaled("thesis.A.3", Rational(2, 5)),
    *scaled("thesis.A.4", HALF),
    stated(
        "thesis.1.4",
        definitions.loss(definitions.ridge) / m.n + definitions.penalty * norm2(definitions.ridge) ** 2
        <= definitions.loss(definitions.b) / m.n + definitions.penalty * norm2(definitions.b) ** 2,
    ),
    *scaled("thesis.2.12", Rational(9, 10)),
    *scaled("slides.sigma-hat-mean", Rational(101, 100)),
]

# Limits, and means that are only estimated, have no exact value. They can lose "tested", but no more.
DOUBTED = [
    *scaled("thesis.ols", Rational(11, 10)),
    *scaled("thesis.ols-chi-squared", Rational(11, 10)),
    stated("thesis.ols-chi-squared", sp.Eq(Expectation(sp.exp(-ols.chi_squared / m.p)), sp.exp(-1))),
    stated("thesis.oracle-ols", ROWS["thesis.oracle-ols"].statement.subs(m.sigma**2, m.sigma)),
    assuming("slides.sigma-hat-fixed", m.n * sigma_hat.snr**4 >= 2),
    stated(
        "thesis.coordinate-descent",
        ROWS["thesis.coordinate-descent"].statement.subs(
            descent.solution.objective(descent.solution),
            descent.solution.objective(m.lasso("other", 2 * descent.lam, descent.y)),
        ),
    ),
    *scaled("slides.2.8", 2),
    *scaled("slides.2.8", Rational(9, 10)),
    *scaled("slides.3.1", Rational(19, 20)),
    assuming("slides.3.1", adaptive.full_rank, adaptive.a >= HALF, adaptive.a < (adaptive.gamma + 1) / 2),
    assuming("slides.3.1", adaptive.full_rank, adaptive.a > HALF, adaptive.a <= (adaptive.gamma + 1) / 2),
    *scaled("slides.3.1-printed-rates", 0),
    assuming(
        "slides.3.2",
        adaptive.full_rank,
        adaptive.r <= HALF,
        adaptive.a > HALF,
        adaptive.a < (adaptive.gamma + 1) / 2,
    ),
    stated(
        "slides.3.2-weights",
        sp.Eq(
            adaptive.limit_chance(sp.sqrt(m.n) * norm_inf(adaptive.least_squares - m.beta0) <= adaptive.t), 1
        ),
    ),
]


def wrong_version(id, statement, given):
    row = ROWS[id]
    statement, given = (
        row.statement if statement is None else statement,
        row.given if given is None else given,
    )
    return Claim(id, statement, given, [], row.probability, effort=row.effort, trials=row.trials).check()


@pytest.mark.parametrize("id, statement, given", REFUTED, ids=[case[0] for case in REFUTED])
def test_a_wrong_version_is_refuted(id, statement, given):
    assert wrong_version(id, statement, given).verdict == "refuted"


@pytest.mark.parametrize("id, statement, given", DOUBTED, ids=[case[0] for case in DOUBTED])
def test_a_wrong_version_is_not_tested(id, statement, given):
    result = wrong_version(id, statement, given)
    assert result.verdict == "refuted" or (result.verdict == "unknown" and "seem to break" in result.reason)


def test_no_tested_row_about_an_average_is_left_out():
    believed = [row for row in ROWS.values() if row.judgement and (row.expect == "tested" or row.cited)]
    averaged = {
        row.id for row in believed if row.id.startswith(("thesis", "slides")) and averages(row.judgement.goal)
    }
    assert averaged <= {case[0] for case in REFUTED + DOUBTED}
