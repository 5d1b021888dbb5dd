"""The events that a proof of a probability statement may set aside, and the levels of their tail bounds."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, permutations, product

import sympy as sp

from l1proofs.language.statements import conjuncts, is_inequality, is_strict, ordered
from l1proofs.language.translation import evaluated, to_term
from l1proofs.prover.facts.sources import Lemma, Source, fact
from l1proofs.prover.scalars import rewritten, visible
from l1proofs.prover.tails import (
    LEVEL,
    NORMAL,
    Prover,
    Tail,
    of_correlations,
    of_stated_numbers,
    tail_theorem,
    with_equality,
)
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.terms.signatures import SCALAR
from l1proofs.trusted.terms.term import SOURCE, Log, Not, Term
from l1proofs.trusted.terms.traversal import find, substitute, walk
from l1proofs.trusted.theories.chance import Noise, Probability, StandardNormal, law_of
from l1proofs.trusted.theories.matrices import Design, TwoLevelDesign
from l1proofs.trusted.theories.vectors import Size

MAX_SUBSETS, MAX_LEVELS = 12, 3


def _levels(count: Term, allowance: sp.Expr) -> Iterator[Term]:
    """Ways to write the t at which the tail bound is the allowance, or one of its terms."""
    for share in (allowance, *sp.Add.make_args(allowance)):
        if share.is_positive is not False and not find(Probability, to_term(share)):
            whole = 2 * sp.log(evaluated(count) / share)
            whole = whole.replace(sp.log, lambda x: x.exp if isinstance(x, sp.exp) else sp.log(x))
            is_plain = whole.has(sp.log) or whole.is_nonnegative
            yield to_term(sp.sqrt(whole) if is_plain else sp.powdenest(sp.sqrt(whole), force=True))
            yield to_term(sp.sqrt(sp.expand(sp.expand_log(whole, force=True, factor=True))))


def _chances(*terms: Term) -> set[Term]:
    return {term for term in walk(*terms) if term.op.chance == SOURCE}


def event_choices(
    judgement: Judgement, names: Collection[str] | None, cited: Sequence[Source], prove: Prover
) -> Iterator[tuple[list[Term], list[Source]]]:
    """Sets of events, the likeliest to work first, each with further facts that bound their chances."""
    stated = [chance.event for chance in find(Probability, judgement.terms[-1])]
    relevant = _chances(judgement.goal, *judgement.given)
    bounded = [event for event in _cited_events(cited, stated) if _chances(event) & relevant]
    subsets = [c for size in range(len(bounded), 0, -1) for c in combinations(bounded[:6], size)]
    for subset in subsets[:MAX_SUBSETS]:
        yield [*stated, *subset], []
    for noise, source in noise_bounds(judgement, names, cited, prove):
        chance = next(c for c in find(Probability, source.statement()) if noise in _chances(c))
        yield [*stated, chance.event], [source]
    yield stated, []
    if cited or any(chance.op is StandardNormal for chance in relevant):
        yield [judgement.failure], []


def _cited_events(cited: Sequence[Source], stated: Sequence[Term]) -> list[Term]:
    """One of each normal form, other than those that are stated."""
    chances = list(map(Probability, stated))
    for source in cited:
        if isinstance(source, Lemma) and source.theorem.judgement.probability is not None:
            chances.append(substitute(Probability(source.theorem.judgement.failure), source.replacements))
        else:
            chances += find(Probability, source.statement())
    normaliser, events = Normaliser(), dict[object, Term]()
    for chance in chances:
        events.setdefault(normaliser.normal(chance, {}), chance.event)
    return [event for event in events.values() if event not in stated]


def noise_bounds(
    judgement: Judgement, names: Collection[str] | None, cited: Sequence[Source], prove: Prover
) -> Iterator[tuple[Term, Source]]:
    if names is not None and {"union_bound", "subgaussian_maximum"}.isdisjoint(names):
        return
    pairs = product(find((Design, TwoLevelDesign), *judgement.terms), find(Noise, *judgement.terms))
    stated = list(of_stated_numbers(*judgement.terms)) if names is None else []
    usual = [tail for X, noise in pairs if noise.length is X.n for tail in of_correlations(X, noise)]
    is_strict_goal = names is None and all(map(is_strict, conjuncts(judgement.goal)))
    groups = (with_equality([*stated, *usual]) if is_strict_goal else (), stated, usual)
    for tail, level in [pair for tails in groups for pair in _likeliest_levels(tails, judgement)]:
        if names is None or {source.name for source in tail.facts} <= {*names, "exp_sum"}:
            if theorem := tail_theorem(tail, prove):
                yield tail.noise, Lemma("noise tail", theorem, {LEVEL: level})
        elif law_of(tail.noise) == "gaussian" and "union_bound" in names:
            normal, *_ = *find(StandardNormal, *(source.statement() for source in cited)), NORMAL
            yield tail.noise, fact("union_bound", tail.number.v.X, tail.noise, normal, level)


def _likeliest_levels(tails: Iterable[Tail], judgement: Judgement) -> list[tuple[Tail, Term]]:
    """A level that brings in no new logarithm is the one that the statement's author had in mind."""
    allowance, present = evaluated(1 - judgement.terms[-1]), set(find(Log, *judgement.terms))
    limits = (ordered(h) for h in judgement.given if is_inequality(h) and not h.is_random)
    largest = {size: limit for size, limit in limits if size.op is Size}
    options = dict.fromkeys(
        (tail, level)
        for tail in tails
        for count in (tail.count, substitute(tail.count, largest))
        for level in _levels(count, allowance)
    )
    return sorted(options, key=lambda option: len(set(find(Log, option[1])) - present))[:MAX_LEVELS]


def equal_chances(judgement: Judgement, cited: Sequence[Source], prove: Prover) -> list[Lemma]:
    """Lemmas that link a cited Pr(Z > √(t²)), say, to Pr(Z > t), which is how sympy writes what users type."""
    given, normaliser, lemmas = tuple(h for h in judgement.given if not h.is_random), Normaliser(), []
    for chance in find(Probability, *(source.statement() for source in cited)):
        simple = substitute(chance, {t: rewritten(t) for t in visible(chance.event) if t.sort == SCALAR})
        if normaliser.normal(chance, {}) != normaliser.normal(simple, {}):
            for first, second in permutations([chance, simple]):
                if theorem := prove(Judgement(Not(first.event), given, 1 - second), []):
                    lemmas.append(Lemma("equal events", theorem))
    return lemmas
