"""A script rebuilds exactly the terms that it was printed from."""

import random
from fractions import Fraction

import l1proofs as lp
from l1proofs.falsify.search.script import NAMES, script
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.symbols import symbol

x, q = symbol("x", "real"), symbol("q", "positive")
NUMBERS = [core.literal(number) for number in (-1, 2, -3, Fraction(1, 2), Fraction(-2, 3))]


def rebuilt(judgement):
    names = {}
    exec(script(judgement, {}, 0, None).partition("\nvalues = ")[0], names)
    return names["claim"]


def any_scalar(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice([x, q, core.PI, core.E, *NUMBERS])
    op, count = rng.choice(
        [(core.Add, 2), (core.Add, 3), (core.Mul, 2), (core.Mul, 2), (core.Pow, 2), (core.Abs, 1)]
    )
    return op(*(any_scalar(rng, depth - 1) for _ in range(count)))


def test_generated_scalars_come_back_unchanged():
    rng = random.Random(0)
    for _ in range(300):
        relation = rng.choice(list(core.ACCEPTED_SIGNS))(any_scalar(rng, 4), any_scalar(rng, 2))
        judgement = Judgement(relation, (core.TRUE,), any_scalar(rng, 1))
        assert rebuilt(judgement) == judgement


def test_the_catalogue_comes_back_unchanged():
    for claim in lp.catalogue():
        assert claim.judgement is None or rebuilt(claim.judgement) == claim.judgement


def test_a_name_cannot_become_code():
    for name in ("x\nraise SystemExit", "print", "Add", "1", "if", "a'\\"):
        judgement = Judgement(symbol(name, "real") + x <= 0)
        assert rebuilt(judgement) == judgement


def test_no_two_operators_share_a_name():
    assert len(set(NAMES.values())) == len(NAMES) and all(name.isidentifier() for name in NAMES.values())
