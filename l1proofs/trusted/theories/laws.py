"""The laws of the noise.

A family of laws stands for each of its members, so an instance's seed picks one and keeps it over all draws.
"""

from __future__ import annotations

import hashlib
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from l1proofs.trusted.limits import spend
from l1proofs.trusted.terms.term import Term


class Law(NamedTuple):
    """A law of mean 0 and variance 1. A finite one lists its values and their chances."""

    name: str
    values: tuple[Fraction, ...] = ()
    chances: tuple[Fraction, ...] = ()


def _two_point(name: str, high: int) -> Law:
    return Law(
        name, (Fraction(high), Fraction(-1, high)), (Fraction(1, 1 + high**2), 1 - Fraction(1, 1 + high**2))
    )


GAUSSIAN, UNIFORM, HEAVY = Law("Gaussian"), Law("uniform"), Law("heavy-tailed")
RADEMACHER, SKEWED = _two_point("Rademacher", 1), _two_point("skewed", 3)
_LOPSIDED = (
    _two_point("-3 with probability 1/10, else 1/3", -3),
    _two_point("10 with probability 1/101, else -1/10", 10),
)
MEMBERS = {
    "gaussian": [GAUSSIAN],
    "rademacher": [RADEMACHER],
    "uniform": [UNIFORM],
    "skewed": [SKEWED],
    "heavy-tailed": [HEAVY],
    "subgaussian": [RADEMACHER, GAUSSIAN, UNIFORM],
    "centred": [RADEMACHER, SKEWED, *_LOPSIDED, GAUSSIAN, UNIFORM, HEAVY],
}


def is_family(noise: Term) -> bool:
    return len(MEMBERS[noise.noise.value]) > 1


@lru_cache(maxsize=1024)
def _member(noise: Term, length: int, seed: int) -> tuple[Law, tuple[int, ...]]:
    """Seeds come in rounds. Each round takes every member once, and one in four has unequal deviations."""
    members = MEMBERS[noise.noise.value]
    number, place = divmod(seed, len(members))
    digest = hashlib.sha256(f"{noise.key} {number}".encode()).digest()
    law = members[(digest[0] + place) % len(members)]
    if len(members) == 1 or digest[1 + place] % 4:
        return law, (4,) * length
    return law, tuple(1 + hashlib.sha256(digest + b"%d" % i).digest()[place] % 4 for i in range(length))


def member(noise: Term, value: Any) -> tuple[Law, list[Any]]:
    """The law of the standardised entries on an instance, and each entry's standard deviation."""
    spend(value.whole(noise.length))
    law, quarters = _member(noise, value.whole(noise.length), value.seed)
    quarter = value(noise.scale) / 4
    return law, [quarter * count for count in quarters]


def can_occur(noise: Term, entries: Any, value: Any) -> bool:
    """Whether the entries lie in the support of the instance's law."""
    law, deviations = member(noise, value)
    pairs, points = zip(entries, deviations, strict=True), [value.array(point) for point in law.values]
    if law is UNIFORM:
        return all(value.sign(value.add([x * x, -3 * d * d])) <= 0 for x, d in pairs)
    return not points or all(any(not value.sign(value.add([x, -d * v])) for v in points) for x, d in pairs)


def may_be_any_vector(noise: Term) -> bool:
    return GAUSSIAN in MEMBERS[noise.noise.value] or HEAVY in MEMBERS[noise.noise.value]


def is_outcome(noise: Term, entries: Any, value: Any) -> bool:
    return value.fits(noise, entries) and (may_be_any_vector(noise) or can_occur(noise, entries, value))
