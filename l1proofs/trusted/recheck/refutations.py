"""Refutations, and the records that hold them. Only `check_record` makes a `Refutation`.

A record has a statement, the values of its leaves, a seed, and the proposals that the recheck uses. Under a
probability it has no outcome, but a number of draws, and the positions of those that are worth checking.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import Context
from dataclasses import InitVar, dataclass, field
from functools import lru_cache, partial
from itertools import count
from typing import Any

from l1proofs.trusted.errors import (
    InvalidCertificate,
    StatementError,
    Undecided,
    Undefined,
    refusing,
    require,
)
from l1proofs.trusted.exact.numbers import rounded
from l1proofs.trusted.kernel.encoding import Decoder, Encoder
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import FORMAT, VERSION, read_statement, write_statement
from l1proofs.trusted.limits import MAX_BYTES, PastLimit, metered, spend
from l1proofs.trusted.printing.distinct import require_distinct_printing
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.recheck.averages import SIMULATION
from l1proofs.trusted.recheck.exact import ExactInstance, Proposer, Rejected, mapped
from l1proofs.trusted.recheck.frequency import Frequency, too_frequent
from l1proofs.trusted.recheck.laws import describe
from l1proofs.trusted.recheck.listing import as_lines, assignments
from l1proofs.trusted.recheck.outcomes import has_law, outcome_can_occur, tied_statistic
from l1proofs.trusted.recheck.values import plain, read, write
from l1proofs.trusted.terms.signatures import SET
from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, And, Implies, Term
from l1proofs.trusted.terms.traversal import averages, find, leaves, walk
from l1proofs.trusted.theories.chance import Statistic
from l1proofs.trusted.theories.estimators import ESTIMATORS
from l1proofs.trusted.theories.scalars import Named

MAX_WORK = 2_000_000
Data = Mapping[Term, Any]
_RECHECK = object()


@dataclass(frozen=True, eq=False)
class Refutation:
    judgement: Judgement
    data: dict[Term, Any]
    """The leaves and the estimators. A statistic or an enclosure may be a formula in other leaves."""
    seed: int
    frequency: Frequency | None
    sides: tuple[float, float] | None
    """The left and right side of the relation that fails, rounded."""
    derived: tuple[tuple[Term, float], ...]
    """The named scalars, such as φ, rounded."""
    laws: tuple[str, ...]
    """Where the model allows a family of laws, the member that the seed picked."""
    record: str = field(repr=False)
    maker: InitVar[object]

    def __post_init__(self, maker: object) -> None:
        if maker is not _RECHECK:
            raise TypeError("only the recheck makes refutations")

    def document(self) -> dict[str, Any]:
        return {"format": FORMAT, "version": VERSION, "counterexample": json.loads(self.record)}

    def lines(self) -> list[str]:
        return [line for each in assignments(self.data) for line in as_lines(*each)] + self.remarks()

    def remarks(self) -> list[str]:
        """All that is said after the values."""
        lines = list(self.laws)
        if self.derived:
            lines.append("so " + ", ".join(f"{as_text(name)} ≈ {x:.6g}" for name, x in self.derived))
        if self.sides:
            left, right = self.sides
            digits = next((d for d in (6, 10, 15) if f"{left:.{d}g}" != f"{right:.{d}g}"), 6)
            lines.append(f"the left side is {left:.{digits}g} and the right side is {right:.{digits}g}")
        if found := self.frequency:
            lines.append(
                f"at least {found.failures} of {found.draws} fresh draws fail, where a share of"
                f" {float(found.allowed):.4g} is allowed (Clopper–Pearson, level 1e-9)"
            )
        return lines


def fails(judgement: Judgement, value: ExactInstance) -> bool:
    """Whether the model's assumptions and the hypotheses hold, and the goal is false. May raise Undecided."""
    try:
        for leaf in _leaves(judgement):
            spend(0.1)
            value(leaf)
        if not outcome_can_occur(judgement, value):
            return False
        return all(map(value.holds, judgement.given)) and not value.holds(judgement.goal)
    except Undefined:
        return False


@lru_cache(maxsize=256)
def _leaves(judgement: Judgement) -> list[Term]:
    return leaves(*judgement.terms)


def _chosen(judgement: Judgement) -> list[Term]:
    """The leaves that have data. Under a probability, no outcome is ever taken from outside."""
    return [leaf for leaf in _leaves(judgement) if judgement.probability is None or not has_law(leaf)]


def _may_follow_the_noise(*terms: Term) -> set[Term]:
    """An average takes a statistic to be constant, so one that is averaged must be."""
    return set(find(Statistic, *terms)) - set(find(Statistic, *averages(*terms)))


def _evaluated(judgement: Judgement, value: ExactInstance) -> dict[Term, Any]:
    """The data of the leaves, with its value put for each formula that has a plain one."""

    def entry(data: Any, waits: bool) -> Any:
        if isinstance(data, str) or (waits and isinstance(data, Term) and data.is_random):
            return data
        try:
            return plain(value.array(data))
        except Undecided:
            return data

    waiting = set() if judgement.probability is None else _may_follow_the_noise(*judgement.terms)
    return {
        leaf: [j for j, is_inside in enumerate(value(leaf)) if is_inside]
        if leaf.sort == SET
        else mapped(partial(entry, waits=leaf in waiting), value.data_of(leaf))
        for leaf in _chosen(judgement)
    }


def _formulas(data: Any) -> list[Term]:
    found: list[Any] = []
    mapped(found.append, data)
    return [entry for entry in found if isinstance(entry, Term)]


def _require_closed(judgement: Judgement, data: Data) -> None:
    """The formulas may use the statement's leaves only, and chance only to define a statistic."""
    terms = (*judgement.terms, *_formulas(data))
    require_distinct_printing(*terms)
    known, following = set(_leaves(judgement)), _may_follow_the_noise(*terms)
    if strangers := [leaf for leaf in leaves(*terms) if leaf not in known]:
        raise StatementError("a value mentions {}, which is not in the statement", strangers[0])
    for leaf, entries in data.items():
        if leaf not in following and any(formula.is_random for formula in _formulas(entries)):
            raise StatementError("the value of {} may not depend on the noise", leaf)


def _refutes(
    judgement: Judgement, value: ExactInstance, draws: Any, is_failure: Any, is_suspect: Any
) -> Frequency | bool:
    if statistic := tied_statistic(judgement):
        raise Undecided(f"the law of {statistic} is not known")
    found: Frequency | bool
    if judgement.probability is None:
        found = fails(judgement, value)
    else:
        found = too_frequent(judgement, value, draws, is_failure, is_suspect) or False
    if found and (draws or SIMULATION in value.methods):
        # Solutions that are picked once the draws are known could tell of one law here and of another there.
        averaged = walk(*averages(*judgement.terms, *_formulas(value.data)))
        if not value.choices.isdisjoint(averaged):
            raise Undecided("an average with draws is over a solution that may not be unique")
    return found


def _failing_sides(statement: Term, value: ExactInstance) -> tuple[float, float] | None:
    if statement.op is Implies:
        return _failing_sides(statement.conclusion, value)
    for part in statement.args if statement.op is And else ():
        with suppress(ArithmeticError):
            if not value.holds(part):
                return _failing_sides(part, value)
    if statement.op not in ACCEPTED_SIGNS:
        return None
    return rounded(value(statement.lhs)), rounded(value(statement.rhs))


def check_record(record: dict[str, Any], work: int = MAX_WORK) -> Refutation:
    """Recheck a counterexample, with no search. Raises InvalidCertificate unless it refutes its statement."""
    with refusing(), metered(work):
        decode = Decoder(record["symbols"])
        judgement, seed, draws = read_statement(record, decode), record["seed"], record["draws"]
        require(type(seed) is int and abs(seed) < 2**256, "the seed must be a whole number below 2**256")
        is_counted = draws is None if judgement.probability is None else type(draws) is int and draws > 0
        require(is_counted, "there must be a number of draws exactly if there is a probability")
        chosen, values = _chosen(judgement), record["values"]
        require(set(values) == {leaf.name for leaf in chosen}, "the values are not those of the leaves")
        data = {leaf: read(values[leaf.name], decode) for leaf in chosen}
        _require_closed(judgement, data)

        def stored(term: Term, at: ExactInstance) -> Any:
            if (written := record["proposals"].get(at.digest(term))) is None:
                raise Undecided(f"there is no proposal for {term} at these values")
            require(not leaves(*_formulas(found := read(written, decode))), "a proposal must not hold a leaf")
            return mapped(lambda entry: closed(entry) if isinstance(entry, Term) else entry, found)

        def is_listed(outcome: Data) -> bool:
            spend(3)
            return str(next(positions)) in suspects

        value, closed = ExactInstance(data, seed, stored), ExactInstance({})
        positions, suspects = count(), set(map(str, record["suspects"]))  # numbers' hashes can all collide
        try:
            found = _refutes(judgement, value, draws, fails, is_listed)
        except Undecided as error:
            raise InvalidCertificate(f"the recheck cannot settle it ({error})"[:500]) from error
        require(found, "the values do not refute the statement")
        frequency = None if isinstance(found, bool) else found
        data = _evaluated(judgement, value)
        for solution in filter(value.known.__contains__, find(ESTIMATORS, *judgement.terms)):
            with suppress(Undecided):
                data[solution] = mapped(plain, value(solution))
        named = [name for name in find(Named, *judgement.terms) if name in value.known]
        used = {digest: record["proposals"][digest] for digest in value.proposals}
        return Refutation(
            judgement,
            data,
            seed,
            frequency,
            None if frequency else _failing_sides(judgement.goal, value),
            tuple((name, rounded(value(name))) for name in named),
            tuple(describe(judgement, value, frequency is not None)),
            json.dumps(record | {"proposals": used}),
            _RECHECK,
        )


def refute(
    judgement: Judgement,
    data: Data,
    seed: int = 0,
    proposer: Proposer | None = None,
    draws: int | None = None,
    is_suspect: Callable[[dict[Term, Any]], bool] | None = None,
) -> Refutation | None:
    """None if the data are no counterexample. Raises Undecided if that stays open, or is past the limits.

    `is_suspect` may skip draws, which is safe, as only those that fail exactly are counted.
    """
    if (draws is None) != (judgement.probability is None):
        raise ValueError("one outcome cannot refute a claim that has a probability, nor draws any other")
    try:  # in contexts of their own, so that no other meter counts
        record = Context().run(_recorded, judgement, data, int(seed), proposer, draws, is_suspect)
        if record is None:
            return None
        # The work depends a little on what is cached, so some is left to spare.
        found = Context().run(check_record, json.loads(json.dumps(record)), MAX_WORK * 9 // 10)
        require(found.judgement == judgement, "the statement was not recorded truly")
        require(len(found.record) <= MAX_BYTES // 4, "the certificate is too long")
    except (Undefined, Rejected):
        return None
    except (PastLimit, InvalidCertificate) as error:
        raise Undecided(str(error)) from error
    return found


def _recorded(
    judgement: Judgement, data: Data, seed: int, proposer: Proposer | None, draws: Any, is_suspect: Any
) -> dict[str, Any] | None:
    """A first pass, which collects what the recheck will need. It decides nothing."""
    looked_at: list[int] = []
    suspects: list[int] = []

    def is_next(outcome: dict[Term, Any]) -> bool:
        looked_at.append(len(looked_at))
        return is_suspect is None or Context().run(is_suspect, outcome)

    def is_failure(judgement: Judgement, at: ExactInstance) -> bool:
        if failed := fails(judgement, at):
            suspects.append(looked_at[-1])
        return failed

    with metered(5 * MAX_WORK):
        if draws is not None:
            data = {leaf: entry for leaf, entry in data.items() if leaf.is_leaf and not has_law(leaf)}
        given = ExactInstance(data, seed, proposer)
        values = _evaluated(judgement, given)
        _require_closed(judgement, values)
        supplied = {term: entry for term, entry in data.items() if not term.is_leaf}
        value = ExactInstance(supplied | values, seed, proposer)
        value.proposals = given.proposals
        if not _refutes(judgement, value, draws, is_failure, is_next):
            return None
        encode = Encoder()
        return write_statement(judgement, encode) | {
            "values": {leaf.name: write(entry, encode) for leaf, entry in values.items()},
            "seed": seed,
            "draws": draws,
            "suspects": suspects,
            "proposals": {digest: write(found, encode) for digest, found in value.proposals.items()},
        }
