"""True statements that were once refuted, and counterexample certificates that once stalled `verify`."""

import time
from contextlib import suppress
from fractions import Fraction

import pytest

from l1proofs.trusted.errors import InvalidCertificate, Undecided
from l1proofs.trusted.kernel.encoding import Encoder
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import write_statement
from l1proofs.trusted.recheck.exact import ExactInstance
from l1proofs.trusted.recheck.refutations import check_record, refute
from l1proofs.trusted.recheck.values import write
from l1proofs.trusted.terms.symbols import length_symbol, symbol
from l1proofs.trusted.terms.term import ONE, PI, ZERO, Add, Log, Mul, literal
from l1proofs.trusted.theories.chance import Integrable, Noise
from l1proofs.trusted.theories.convex import MeanNorm, RowCounts
from l1proofs.trusted.theories.lasso import LassoSolution
from l1proofs.trusted.theories.matrices import Design, RowMaxima, TwoLevelDesign
from l1proofs.trusted.theories.random_matrices import Envelope, LawValues, LawWeights
from l1proofs.trusted.theories.vectors import AllIndices, Inner, Norm1, Ones, VectorSymbol

n, p, k = map(length_symbol, "npk")
signs = Noise("eps", n, 1, "rademacher")
SAME_HASH = 2**61 - 1


def record(goal, data, **fields):
    encode = Encoder()
    values = {leaf.name: write(entry, encode) for leaf, entry in data.items()}
    usual = {"values": values, "seed": 0, "draws": None, "suspects": [], "proposals": {}}
    return write_statement(Judgement(goal, ()), encode) | usual | fields


def test_an_undefined_proposal_does_not_make_its_term_undefined():
    X = Design("X", n, p, "free")
    fit, data = LassoSolution("b", X, signs, 1, 1), {n: 1, p: 1, X: [[1]], signs: [1]}
    digests = [ExactInstance(data | {signs: [side]}).digest(fit) for side in (1, -1)]
    proposals = dict.fromkeys(digests, write([ZERO**-1], Encoder()))
    with pytest.raises(InvalidCertificate):
        check_record(record(Integrable(Norm1(fit)) > 0, data, proposals=proposals))


def test_a_whole_power_of_a_sign_is_not_refuted_to_be_integrable():
    with pytest.raises(Undecided):
        refute(Judgement(Integrable(Inner(signs, Ones(n)) ** k) > 0, ()), {n: 1, k: 2, signs: [1]})


@pytest.mark.parametrize("scale", [0, -1])
def test_draws_need_a_positive_scale(scale):
    sigma = symbol("sigma", "real")
    goal = sigma * Norm1(Noise("eps", n, sigma, "gaussian")) > 0
    assert refute(Judgement(goal, (), literal(Fraction(1, 2))), {n: 1, sigma: scale}, draws=100) is None


def colliding_suspects():
    return record(ONE > 0, {}, suspects=[i * SAME_HASH for i in range(40_000)])


def colliding_atoms():
    return record(Add(*(Log(2 + i * SAME_HASH) for i in range(500))) > 0, {})


def colliding_factors():
    return record(Mul(*(Log(2 + i * SAME_HASH) for i in range(400))) > 0, {})


def colliding_exponents():
    return record(Add(*(PI ** Fraction(1, 2 + i * SAME_HASH) for i in range(500))) > 0, {})


def wide_gram():
    X = TwoLevelDesign("X", n, AllIndices(p), 0, 0)
    return record(Norm1(RowMaxima(X)) >= 0, {n: 1, p: 6000, X: [[1] * 6000]})


def many_odds():
    values = LawValues("Z.values", n, p)
    odds = LawWeights("Z.weights", values, "dependent")
    data = {n: 1, p: 1, values: [[[0]]] * 10_000, odds: [1] * 10_000}
    return record(Norm1(RowMaxima(Envelope("env(Z)", odds))) >= 0, data)


def growing_denominators():
    w, f = RowCounts("w", n), VectorSymbol("f", n)
    data = {n: 1200, w: [1] * 1200, f: [literal(1000 + i) ** -1500 for i in range(1200)]}
    return record(MeanNorm(w, f) >= 0, data)


@pytest.mark.parametrize(
    "hostile",
    [
        colliding_suspects,
        colliding_atoms,
        colliding_factors,
        colliding_exponents,
        wide_gram,
        many_odds,
        growing_denominators,
    ],
)
def test_a_hostile_record_does_not_stall_the_recheck(hostile):
    written, start = hostile(), time.process_time()
    with suppress(InvalidCertificate):
        check_record(written, work=1_000_000)
    assert time.process_time() - start < 5
