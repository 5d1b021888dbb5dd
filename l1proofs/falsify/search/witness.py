"""Rechecking a recorded witness: what it leaves out is filled in, and the recheck decides."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp

from l1proofs.falsify.draw.draw import InstanceMaker
from l1proofs.falsify.draw.table import RULES
from l1proofs.falsify.evaluate.proposals import exact_instance
from l1proofs.falsify.search.found import Counterexample, confirmed
from l1proofs.falsify.search.frequencies import frequent_violation, too_frequent
from l1proofs.falsify.search.rationals import Data, candidates, is_suspect
from l1proofs.language.operands import worded
from l1proofs.language.translation import Wrapper, to_term
from l1proofs.trusted.errors import StatementError, Undecided
from l1proofs.trusted.kernel.encoding import RATIONAL
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.recheck.outcomes import has_law
from l1proofs.trusted.terms.signatures import MATRIX, SCALAR, VECTOR
from l1proofs.trusted.terms.term import Eq, Number, Sum, Term
from l1proofs.trusted.terms.traversal import leaves
from l1proofs.trusted.theories.vectors import NamedVector

FILLINGS = 200
EXACT_CHECKS = 12
PILOT_DRAWS = 4096


def _exact(data: Any, is_ragged: bool = False) -> Any:
    if isinstance(data, np.ndarray | np.generic):
        data = data.tolist()
    if isinstance(data, list | tuple):
        entries = [_exact(entry, is_ragged) for entry in data]
        if not is_ragged and len({len(entry) if isinstance(entry, list) else None for entry in entries}) > 1:
            raise StatementError("the rows of a witness's array must have one length: {}", repr(data))
        return entries
    if isinstance(data, str):
        return Fraction(data) if RATIONAL.fullmatch(data) else data
    if isinstance(data, float | sp.Expr | Term):
        term = to_term(data)
        return term.value if term.op is Number else term
    return data


def _lengths(term: Term, data: Any) -> Data:
    if rule := RULES.measures.get(term.op):
        return rule(term, data)
    return dict(zip(term.shape, np.shape(data), strict=False)) if term.sort in (VECTOR, MATRIX) else {}


def _noise_from_response(response: Term, data: Data, seed: int) -> Data:
    """For y = mean + noise. The mean's vectors are 0 unless the witness has them."""
    mean, noise = response.body.args
    whole = exact_instance(data, seed).whole
    zeros = {v: [0] * whole(v.length) for v in leaves(mean) if v not in data and v.sort == VECTOR}
    value = exact_instance(zeros | data, seed)
    if np.shape(data[response]) != (len(value(mean)),):
        raise StatementError("the witness's {} must have {} entries", response, len(value(mean)))
    return zeros | {noise: [y - x for y, x in zip(value.array(data[response]), value(mean), strict=True)]}


def _prepared(judgement: Judgement, values: Mapping[Any, Any], seed: int) -> tuple[Data, list[Term]]:
    """The witness as data, and as equations for the scalars in it that are not leaves."""
    for key in values:
        if not isinstance(key, Term | Wrapper | sp.Expr):
            raise StatementError("a witness's keys must be terms, such as m.X, not {}", repr(key))
    data = {to_term(key): _exact(entry, to_term(key).sort == "norm") for key, entry in values.items()}
    for term, entry in list(data.items()):
        data = _lengths(term, entry) | data
    for term in list(data):
        if term.op is NamedVector and term.body.op is Sum and term.body.v.is_leaf:
            data = _noise_from_response(term, data, seed) | data
    own = set(leaves(*judgement.terms))
    computed = [term for term in data if term.sort == SCALAR and not term.is_leaf]
    equations = [Eq(term, data.pop(term)) for term in computed if own.issuperset(leaves(term))]
    if judgement.probability is not None:  # the noise is drawn, so neither it nor a solution can be supplied
        data = {term: entry for term, entry in data.items() if term.is_leaf and not has_law(term)}
    return data, equations


def recheck(
    judgement: Judgement, values: Mapping[Any, Any], seed: int = 0, draws: int | None = None
) -> Counterexample | None:
    """The counterexample that `values` give, with simple values for any leaves that they omit, or None.

    Under a probability, `draws` fixes the number of fresh draws, which a pilot run chooses otherwise.
    """
    try:
        return _completed(judgement, *_prepared(judgement, values, seed), seed, draws)
    except ArithmeticError:
        return None
    except StatementError as error:
        raise type(error)(worded(error)) from None


def _completed(
    judgement: Judgement, data: Data, equations: list[Term], seed: int, draws: int | None
) -> Counterexample | None:
    maker = InstanceMaker(replace(judgement, given=(*judgement.given, *equations)), RULES, data)
    is_complete = all(leaf in data or leaf in maker.chance for leaf in maker.leaves)
    if is_complete and judgement.probability is None:
        return confirmed(judgement, data, seed)
    if is_complete and draws:
        return too_frequent(judgement, data, seed, draws)
    checks = 0
    for attempt in range(FILLINGS):
        try:
            draw = maker.draw(seed + attempt if attempt else None)
        except ArithmeticError:
            continue
        draw.judgement = judgement
        if judgement.probability is not None:
            draw.value.seed = seed
            checks += EXACT_CHECKS if is_complete else 1
            if found := frequent_violation(draw, PILOT_DRAWS, hint=PILOT_DRAWS // 4 if is_complete else 0):
                return found
        elif not attempt or is_suspect(judgement.goal, draw.value):
            checks += 1
            for filled in candidates(draw, (0.35, 0.02, 1e-5, 1e-10)):
                with suppress(Undecided):
                    if found := confirmed(judgement, filled, draw.value.seed):
                        return found
        if checks >= EXACT_CHECKS:
            break
    return None
