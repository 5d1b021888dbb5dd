"""Wrong versions of true results are refuted, with no witness, and sharp ones are not."""

import json

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import Claim, norm1
from l1proofs.audit.constants import constant_rows
from l1proofs.derivations._linear import m, noise_term, off_support, on_event, on_support, prediction, tuned
from l1proofs.derivations.sharp import CONSTANTS
from l1proofs.falsify.search.counterexamples import find_counterexample
from l1proofs.report.constants import constants_as_json

SHARP = [c for c in lp.catalogue() if c.id.startswith("sharp.") and not isinstance(c, lp.Step)]
OVER_LINEAR_MODEL = [claim for claim in SHARP if claim.id != "sharp.misspecified"]


def test_the_basic_inequality_with_the_noise_flipped():
    flipped = prediction + m.lam * norm1(m.beta_hat) <= -noise_term + m.lam * norm1(m.beta0)
    assert Claim("flipped", flipped).check().verdict == "refuted"


def test_a_narrower_cone():
    assert Claim("narrow", off_support <= on_support / 2, given=on_event).check().verdict == "refuted"


def test_the_oracle_inequality_with_2_for_96():
    bound = 2 * m.sigma**2 * sp.log(2 * m.p / m.delta) * m.s0 / (m.n * m.phi**2)
    result = Claim("two", prediction <= bound, given=[tuned, m.phi > 0], probability=1 - m.delta).check()
    assert result.verdict == "refuted" and result.counterexample.frequency


@pytest.mark.parametrize("claim", OVER_LINEAR_MODEL, ids=lambda claim: claim.id)
def test_a_sharp_constant_lowered_by_a_tenth(claim):
    lowered = claim.statement.lts <= sp.Rational(9, 10) * claim.statement.gts
    assert Claim("lowered", lowered, claim.given).check().verdict == "refuted"


@pytest.mark.parametrize("seed, claim", list(enumerate(SHARP)), ids=[claim.id for claim in SHARP])
def test_rounding_does_not_refute_a_sharp_constant(seed, claim):
    assert find_counterexample(claim.judgement, seed=seed, effort=0.25) is None


def test_the_table_of_constants():
    found = constant_rows(jobs=1)
    scales = {constant.claim.id: constant.scale for constant in CONSTANTS}
    stated = {row.sharp.statement(row.best / scales[row.id]) for row in found}
    assert stated == {claim.statement for claim in SHARP}
    rows = json.loads(constants_as_json(found, 0))["constants"]
    assert {row["id"]: (row["printed"], row["basic"], row["best"]) for row in rows} == {
        "thesis.2.10": ("6", "6", "3"),
        "thesis.2.11": ("6", "6", "3"),
        "thesis.2.25": ("8", "8", "4"),
        "thesis.2.26": ("96", "72", "18"),
        "slides.2.6": ("4", "15/4", "4/3"),
        "thesis.3.10": ("1536", "300", "50"),
    }
    for row in rows:
        assert 0.99 <= row["attained"] / sp.Rational(row["best"]) <= 1
