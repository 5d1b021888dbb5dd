"""A goal about which entries are selected follows from a bound on a norm, whose proof need not know the sets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from l1proofs.language.statements import is_inequality, is_strict, ordered
from l1proofs.prover.facts.sources import AxiomUse, Lemma, Source, support_of
from l1proofs.prover.obligations import theorem_by
from l1proofs.prover.steering.lemmas import use
from l1proofs.prover.steering.stages import Prover
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.terms.term import ZERO, Abs, Eq, Lt, Or, Term
from l1proofs.trusted.terms.traversal import find, substitute, walk
from l1proofs.trusted.theories.estimators import ESTIMATORS
from l1proofs.trusted.theories.selections import Above, Difference, Intersection
from l1proofs.trusted.theories.sparsity import Signs, SmallestEntry, Support
from l1proofs.trusted.theories.vectors import Inner, Norm1, Norm2, NormInf, Size, UnitVector

Reductions = Iterator[tuple[Term, list[AxiomUse] | None]]
"""Each bound that should give the goal, with the facts that show this, if they are known."""


def by_a_norm(judgement: Judgement, cited: Sequence[Source], prove: Prover) -> list[Source] | None:
    goal, fixed = judgement.goal, tuple(h for h in judgement.given if not h.is_random)
    for bound, facts in (*_inclusion(goal), *_count(goal), *_one_entry(judgement), *_beta_min(judgement)):
        if facts is None:
            last = prove(Judgement(goal, (bound,)), [])
        else:
            last = theorem_by(Judgement(goal, (*fixed, bound)), tuple(facts))
        if last:
            plain = [source for source in cited if not find(Above, source.statement())]
            first = prove(_without_the_signal(bound, judgement.given), plain)
            return [Lemma("the error is small", first), Lemma("entry by entry", last)] if first else None
    return None


def _without_the_signal(bound: Term, given: tuple[Term, ...]) -> Judgement:
    """If the signal is assumed to exceed a rate, the error is to be shown below that rate."""
    for relation, hypothesis in product(find(Lt, bound), filter(is_inequality, given)):
        rate, signal = ordered(hypothesis)
        others = tuple(h for h in given if h is not hypothesis)
        if relation.rhs is signal and signal not in walk(*others):
            below = relation.lhs <= rate if is_strict(hypothesis) else relation.lhs < rate
            return Judgement(substitute(bound, {relation: below}), others)
    return Judgement(bound, given)


def _one_entry(judgement: Judgement) -> Reductions:
    """An entry that is larger than the error keeps its sign."""
    estimated = [each.args for each in find(Inner, judgement.goal) if each.v.op in ESTIMATORS]
    signals = [ordered(hypothesis)[1] for hypothesis in judgement.given if is_inequality(hypothesis)]
    for (e, b), signal in product(estimated, signals):
        entry = signal.x if signal.op is Abs else signal
        if e.op is UnitVector and entry.op is Inner and entry.u is e and not entry.is_random:
            yield NormInf(b - entry.v) < signal, [use("entry_range", Inner(e, b - entry.v))]


def _inclusion(goal: Term) -> Reductions:
    """At an index of the first set alone, the two vectors differ by the gap between the thresholds."""
    if (
        goal.op is not Eq
        or goal.rhs is not ZERO
        or goal.lhs.op is not Size
        or goal.lhs.S.op is not Difference
    ):
        return
    lost, (A, B) = goal.lhs.S, goal.lhs.S.args
    if not {A.op, B.op} <= {Above, Support}:
        return
    error, cut = B.v - A.v, B.t if B.op is Above else ZERO
    facts = [use("threshold", A, lost), use("size", lost), use("size", Intersection(lost, A))]
    facts += [use("triangle", NormInf(B.v[lost]), NormInf(-error[lost])), use("split", error[A], B)]
    if B.op is Above:
        facts.append(use("threshold", B, lost))
    else:
        facts += [use("support", B), use("split", B.v[~B], A), use("full_norm_comparison", B.v[lost])]
    if A.op is Above:
        yield NormInf(error) + cut <= A.t, [*facts, use("split", error, A)]
    else:
        is_close = NormInf(error[A]) + cut < SmallestEntry(A.v)
        yield Or(is_close, Eq(Size(A), 0)), [*facts, use("least_entry", A.v, lost)]


def _count(goal: Term) -> Reductions:
    """Each entry above a threshold adds that much to a norm."""
    count, most = ordered(goal) if is_inequality(goal) and not is_strict(goal) else (ZERO, ZERO)
    if count.op is Size and count.S.op is Difference and count.S.S.op is Above and not find(Above, most):
        A, B = count.S.args
        rest = A.v[~B]
        facts = [use("threshold", A, ~B), use("size", count.S), use("size", Intersection(~B, A))]
        facts += [use("split", rest, A), use("full_norm_comparison", rest[~A])]
        yield Or(Norm1(rest) <= A.t * most, Norm2(rest) ** 2 <= A.t**2 * most), facts


def _beta_min(judgement: Judgement) -> Reductions:
    """An error below the smallest coefficient changes no sign on the support."""
    goal = judgement.goal
    if judgement.given[1:] and find((Support, Signs), goal) and not find(SmallestEntry, goal):
        for least, b in product(find(SmallestEntry, *judgement.given), find(ESTIMATORS, goal)):
            if least.v.length is b.length and least.v is not b:
                named = (S for S in find(Support, *judgement.terms) if S.v is least.v)
                yield NormInf((b - least.v)[next(named, support_of(least.v))]) < least, None
