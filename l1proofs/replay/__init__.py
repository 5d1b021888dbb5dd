"""The names that the scripts printed by `l1proofs show` import, so that saved ones outlive any refactoring.

Those here are for scripts of version 1, which state a claim in sympy. Terms go by their tags in certificates.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from l1proofs.falsify.search import witness
from l1proofs.falsify.search.found import Counterexample
from l1proofs.language.operands import build
from l1proofs.language.typed import Typed
from l1proofs.language.typed import typed as Judgement  # noqa: N812
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories import chance
from l1proofs.trusted.theories.table import OPERATORS

__all__ = ["Judgement", "recheck"]

FAMILIES = ("centred", "subgaussian")
SEEDS = 112


def recheck(
    claim: Typed, values: Mapping[Any, Any], seed: int = 0, draws: int | None = None
) -> Counterexample | None:
    """Version 1 took a family's member and the draws from other hashes, so it may take several tries."""
    has_family = any(chance.law_of(eps) in FAMILIES for eps in find(chance.Noise, *claim.judgement.terms))
    # With no count, a pilot run in floats passes quickly over the members that are of no use.
    counts = [*([None] if has_family or not draws else []), *([draws, 4 * draws] if draws else [])]
    for count, offset in product(counts, range(SEEDS if has_family else 1)):
        if found := witness.recheck(claim.judgement, values, seed + offset, count):
            return replace(found, lengths=claim.lengths)
    return None


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in OPERATORS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return partial(build, OPERATORS[name])
