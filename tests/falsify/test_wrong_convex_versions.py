"""Each row of chapter 4 that is only tested, made wrong, and then refuted with no witness."""

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import Claim, norm1, norm_inf
from l1proofs.derivations._convex import beta, beta_hat, excess, m, penalised
from l1proofs.derivations.thesis import section_4_2_rates as rates
from l1proofs.trusted.terms.traversal import leaves

ROWS = {claim.id: claim for claim in lp.catalogue()}


def shrunk(id, divisor):
    return id, ROWS[id].statement.lts <= ROWS[id].statement.gts / divisor


WRONG = [
    ("thesis.4.1", norm_inf(m.pi) <= m.least_chance),
    ("thesis.A.2.ball", lp.Expectation(m.Z) <= m.signed_supremum(m.M) * 9 / 10),
    shrunk("thesis.A.3.ball", 3),
    shrunk("thesis.A.4.rows", sp.Rational(3, 2)),
    shrunk("thesis.lem-4.1.1.mean", 5),
    shrunk("thesis.lem-4.1.1-fixed", 6),
    ("thesis.4.7", penalised(beta_hat) <= 2 * excess(beta) + m.lam * norm1(beta) / 2),
    shrunk("thesis.logistic-margin-fixed", sp.Rational(11, 10)),
    ("thesis.cor-4.2.3", rates.fast_rate(60 * rates.repaired_constant)),
]


@pytest.mark.parametrize("id, statement", WRONG, ids=[id for id, _ in WRONG])
def test_a_wrong_version_is_refuted(id, statement):
    row = ROWS[id]
    result = Claim(
        id, statement, row.given, [], row.probability, effort=row.effort, trials=row.trials
    ).check()
    assert result.verdict == "refuted"


def test_no_tested_row_of_the_chapter_is_left_out():
    tested = {
        id
        for id, row in ROWS.items()
        if row.expect == "tested" and m.loss.term in leaves(*row.judgement.terms)
    }
    assert tested <= {id for id, _ in WRONG}
