"""Each claim of the catalogue, as a hypothesis test over the instances that `l1proofs check` draws."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import l1proofs as lp
from l1proofs.derivations.thesis import section_1_coordinate as coordinate
from l1proofs.falsify.search.trials import run_trials
from l1proofs.solvers.lasso.coordinate import coordinate_update
from l1proofs.testing import instances
from l1proofs.trusted.terms.traversal import averages

BELIEVED = [claim for claim in lp.catalogue() if claim.judgement and claim.expect != "refuted"]


@pytest.mark.parametrize("claim", BELIEVED, ids=lambda claim: claim.id)
def test_claim_holds(claim):
    if claim.probability is None and not averages(*claim.judgement.terms):

        @settings(max_examples=10)
        @given(instances(claim))
        def test(value):
            assert value.holds(claim.statement)

        test()
        return

    counts = []

    # One outcome cannot break a statement about chances, so these go through the trials' own rules.
    @settings(max_examples=3)
    @given(st.integers(0, 2**31))
    def test_by_trials(seed):
        trials = run_trials(claim.judgement, trials=4, seed=seed)
        counts.append(trials.count)
        assert trials.counterexample is None and not trials.unresolved

    test_by_trials()
    assert sum(counts) > 0


@given(instances(coordinate.fixed))
def test_the_solvers_update_is_the_repaired_formula(value):
    update = coordinate_update(-value(coordinate.Z), value(coordinate.m.lam) / 2, 1.0)
    assert update == pytest.approx(value(coordinate.update), abs=1e-12 * value(coordinate.m.lam))
    assert update == 0 or update != pytest.approx(value(coordinate.printed_update), abs=0)
