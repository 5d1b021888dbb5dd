"""The constants that the derivations call best are what best_constant finds, and wrong ones are refuted."""

from functools import cache

import pytest
import sympy as sp
from sympy import Rational

import l1proofs as lp
from l1proofs.audit.declarations import CONSTRUCTED, Citation
from l1proofs.derivations.literature import bickel_ritov_tsybakov as brt
from l1proofs.derivations.literature import hastie_tibshirani_wainwright as htw
from l1proofs.derivations.literature import koltchinskii_lounici_tsybakov as klt
from l1proofs.derivations.literature import lounici, van_de_geer, wainwright
from l1proofs.prover.facts.sources import Lemma

C = sp.Symbol("C", positive=True)
ATTAINED = {
    "brt-l1": (brt.sharp, brt.l1_bound, 2),
    "brt-prediction": (brt.sharp, brt.prediction_bound, Rational(9, 4)),
    "htw-11.1b": (htw.l2_sharp, htw.l2_bound, Rational(3, 2)),
    "htw-11.2a": (htw.slow_sharp, htw.slow_bound, Rational(3, 2)),
    "htw-11.2b": (htw.fast_sharp, htw.fast_bound, Rational(9, 4)),
    "vdg": (van_de_geer.oracle, van_de_geer.oracle_bound, 1),
}
BEST = ATTAINED | {
    "htw-11.1a": (htw.constrained_sharp, htw.constrained_bound, 2),
    "brt-support": (brt.sharp, brt.support_bound, 9),
    "klt": (klt.slow_rate, klt.slow_bound, 2),
}
PAPERS = (brt, htw, klt, lounici, van_de_geer, wainwright)
TWINS = [claim for paper in PAPERS for claim in getattr(paper, CONSTRUCTED) if claim.expect == "refuted"]


@cache
def facts_of(claim):
    entries = [Citation(entry, {}) if isinstance(entry, lp.Claim) else entry for entry in claim.using]
    return [
        Lemma(e.claim.id, e.claim.check(trials=1).lemma, e.replacements) if isinstance(e, Citation) else e
        for e in entries
    ]


def verdict(statement, given, **options):
    return lp.Claim("lowered", statement, given, using=[], **options).check().verdict


@pytest.mark.parametrize("name", BEST)
def test_best_constant_finds_the_stated_one(name):
    claim, bound, stated = BEST[name]
    assert claim.statement.has(bound(stated))
    best = lp.best_constant(bound(C), C, claim.given, facts_of(claim))
    assert best.value == stated and best.certificate


@pytest.mark.parametrize("name", ATTAINED)
def test_a_tenth_less_is_refuted(name):
    claim, bound, stated = ATTAINED[name]
    assert verdict(bound(stated * Rational(9, 10)), claim.given) == "refuted"


def test_the_slow_rate_is_approached_by_a_short_vector():
    m, short = klt.m, Rational(1, 100)
    witness = {m.X: [[1]], m.beta0: [1], m.eps: [-Rational(1, 2)], m.lam: 1, klt.beta: [short]}
    assert verdict(klt.slow_bound(2 - 2 * short), [klt.dominates], witness=witness, trials=1) == "refuted"


@pytest.mark.parametrize("alpha", [Rational(11, 10), 2, 10])
def test_the_constant_under_coherence(alpha):
    claim = lounici.sharp
    given = [*claim.given, sp.Eq(lounici.alpha, alpha)]
    best = lp.best_constant(lounici.sup_bound(C), C, given, facts_of(claim))
    assert best.value * lounici.r == claim.statement.rhs.subs(lounici.alpha, alpha)


def test_the_constant_that_excludes_false_positives():
    claim, design = wainwright.sharp, [wainwright.invertible, wainwright.incoherent]
    assert claim.given == [*design, wainwright.dominates(1)]
    assert (
        lp.best_constant(claim.statement, C, [*design, wainwright.dominates(C)], facts_of(claim)).value == 1
    )
    assert verdict(claim.statement, [*design, wainwright.dominates(Rational(9, 10))]) == "refuted"


@pytest.mark.parametrize("twin", TWINS, ids=lambda twin: twin.id)
def test_a_twin_is_refuted_with_no_hint_on_another_seed(twin):
    assert twin.witness is None and twin.check(seed=1).verdict == "refuted"
