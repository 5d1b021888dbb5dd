"""Where the axioms about single entries apply, and the sums of what is cited about one entry."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations, product

from l1proofs.prover.facts.scope import Arguments, Rule, Scope
from l1proofs.prover.facts.sources import Lemma, Prover, Source, uses
from l1proofs.prover.records import lifted
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.terms.symbols import symbol
from l1proofs.trusted.terms.term import Abs, And, Complement, Eq, Implies, Masked, Ne, Scaled, Sum, Term
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories.objectives import LinearConstraint
from l1proofs.trusted.theories.selections import Above, EntryPowers, Intersection
from l1proofs.trusted.theories.sparsity import Signs, SmallestEntry, Support
from l1proofs.trusted.theories.vectors import (
    Coordinate,
    Entrywise,
    Inner,
    MinimumEntry,
    NamedVector,
    Norm2,
    NormInf,
    Ones,
    UnitVector,
    VectorSymbol,
)

BY_ENTRIES = (Ones, Entrywise, Signs, EntryPowers, Masked)
MAX_WEIGHTED = 6


def with_sums(judgement: Judgement, cited: Sequence[Source]) -> list[Source]:
    """A lemma about an index that the statement does not mention is of use as its sum over that index."""
    own, sources = find(Coordinate, *judgement.terms), []
    for source in cited:
        for index in find(Coordinate, source.theorem.judgement.goal) if isinstance(source, Lemma) else ():
            with suppress(StatementError):
                if index not in own and isinstance(source, Lemma):
                    source = Lemma(source.name, lifted(source.theorem, index), source.replacements)
        sources.append(source)
    return sources


def _parts(vector: Term) -> Iterator[Term]:
    """The vectors whose entries at an index decide this one's."""
    yield vector
    if vector.op in (*BY_ENTRIES, Sum, Scaled, NamedVector):
        for part in vector.args:
            yield from _parts(part) if part.sort == vector.sort else ()


def _constrained(scope: Scope) -> Iterator[tuple[Term, Term]]:
    """Each stated index, with each vector that an estimator's constraints hold at zero."""
    for (estimator, problem), unit in product(scope.estimators().items(), scope.stated(UnitVector)):
        for each in problem.constraints:
            if isinstance(each, LinearConstraint) and each.is_equality and each.affine.shape == unit.shape:
                yield unit, problem.at(each.affine, estimator)


def constrained_entries(scope: Scope) -> Arguments:
    yield from ((Inner(unit, vector),) for unit, vector in _constrained(scope))


def constrained_vectors(scope: Scope) -> Arguments:
    yield from ((vector,) for _, vector in _constrained(scope))


def _entries(scope: Scope) -> list[tuple[Term, Term]]:
    stated = [entry.args for entry in scope.stated(Inner) if entry.u.op is UnitVector]
    bounded = [(unit, norm.v) for unit, _ in stated for norm in scope.stated(NormInf) if norm.v.n is unit.n]
    wholes = [*stated, *bounded, *_constrained(scope)]
    return list(dict.fromkeys((unit, part) for unit, whole in wholes for part in _parts(whole)))


def _plain(S: Term) -> Term:
    return S.S if S.op is Complement else S


def definitions(scope: Scope) -> Arguments:
    for unit, vector in _entries(scope):
        if vector.op in BY_ENTRIES:
            yield (Inner(unit, vector.v[_plain(vector.S)] if vector.op is Masked else vector),)


def of_stated_extremes(scope: Scope) -> Arguments:
    for unit in dict.fromkeys(unit for unit, _ in _entries(scope)):
        extremes = scope.stated(NormInf, SmallestEntry)
        yield from ((Inner(unit, each.v),) for each in extremes if each.v.length is unit.length)


def of_masking_supports(scope: Scope) -> Arguments:
    for unit, vector in _entries(scope):
        if vector.op is Masked and _plain(vector.S).op is Support:
            yield unit, _plain(vector.S)


def of_masking_thresholds(scope: Scope) -> Arguments:
    for unit in dict.fromkeys(unit for unit, _ in _entries(scope)):
        yield from ((unit, above) for above in scope.stated(Above) if above.length is unit.length)


def _beyond_the_threshold(e: Term, above: Term, prove: Prover) -> list[Source]:
    """An index is in the set just if its entry exceeds the threshold."""
    v, t = VectorSymbol(f"any v of length {e.length.name}", e.length), symbol("any level", "nonnegative")
    S, ones = Above(v, t), Ones(e.length)
    inside, size = Inner(e, ones[S]), Abs(Inner(e, v))
    facts = uses(
        ("threshold", S, e.j),
        ("norm_comparison", ones, Intersection(e.j, S)),
        *(("one_entry", part, e) for part in (ones[S], v[S], v[~S])),
        ("entry", Inner(e, v[S])),
    )
    theorem = prove(
        Judgement(And(Implies(Ne(inside, 0), size > t), Implies(Eq(inside, 0), size <= t))), facts
    )
    return [Lemma("threshold", theorem, {v: above.v, t: above.t})] if theorem else []


def plainly_nonnegative(scope: Scope) -> Arguments:
    if scope.find(MinimumEntry):
        yield from ((vector,) for vector in scope.stated(UnitVector, Ones, EntryPowers))


def _no_negative_entry(vector: Term, prove: Prover) -> list[Source]:
    """A vector has none if its entries add up to its ℓ1 norm."""
    if vector.op is UnitVector:
        facts = uses(("entry", Inner(vector, Ones(vector.length))), ("unit_norm", vector))
    else:
        entry = Inner(UnitVector(Coordinate("any entry", vector.length)), vector)
        each = prove(Judgement(Abs(entry) <= entry), uses(("entry", entry)))
        facts = (Lemma("entry", lifted(each, entry.u.j)),) if each else ()
    least = MinimumEntry(vector)
    theorem = prove(Judgement(least >= 0), (*facts, *uses(("negative_part", least))))
    return [Lemma("negative_part", theorem)] if theorem else []


def stated_least_entries(scope: Scope) -> Arguments:
    yield from ((least,) for least in scope.stated(MinimumEntry) if scope.stated(Ones))


def stated_ones(scope: Scope) -> Arguments:
    yield from ((ones,) for ones in scope.stated(Ones))


def _norms_of_ones(ones: Term, prove: Prover) -> list[Source]:
    """Two are sums over the entries. The largest entry is known from its being a vector of signs."""
    e, rest = UnitVector(Coordinate("any entry", ones.length)), ones - Signs(ones)
    one, facts = Inner(e, ones), uses(("entry", Inner(e, ones)), ("entry", Inner(e, Signs(ones))))
    each = (
        prove(Judgement(goal), facts) for goal in (Eq(Abs(one), 1), Eq(one**2, 1), Eq(Abs(Inner(e, rest)), 0))
    )
    sums: list[Source] = [Lemma("entry", lifted(theorem, e.j)) for theorem in each if theorem]
    bounds = uses(
        ("sign_vector", ones),
        ("triangle", NormInf(rest), NormInf(Signs(ones))),
        *(("full_norm_comparison", v) for v in (rest, ones)),
    )
    largest = prove(Judgement(Eq(NormInf(ones), 1)), (*sums, *bounds))
    return [*sums[:2], Lemma("entry", largest)] if largest else sums[:2]


def weighted_squares(scope: Scope) -> Arguments:
    """The normal form does not know that w∘v is linear in v. Its products are, once w is moved across."""
    squared = [norm.v for norm in scope.find(Norm2) if norm.v.op is Entrywise]
    for w in scope.weights():
        parts = {scope.form(v): v for each in squared for own, v in permutations(each.args) if own is w}
        yield from ((w, u, v) for u, v in product(parts.values(), repeat=2) if len(parts) <= MAX_WEIGHTED)


def _moved_across(weights: Term, first: Term, second: Term, prove: Prover) -> list[Source]:
    """⟨w∘u, w∘v⟩ = ⟨u, w∘(w∘v)⟩."""
    w, u, v = (VectorSymbol(f"any {name} of length {weights.length.name}", weights.length) for name in "wuv")
    e = UnitVector(Coordinate("any entry", w.length))
    wu, wv, wwv = (Inner(e, Entrywise(w, part)) for part in (u, v, Entrywise(w, v)))
    entry = prove(
        Judgement(Eq(wu * wv, Inner(e, u) * wwv)), uses(*(("entry", each) for each in (wu, wv, wwv)))
    )
    return (
        [Lemma("weights move across", lifted(entry, e.j), {w: weights, u: first, v: second})] if entry else []
    )


RULES = (
    Rule("entry", weighted_squares, tier=0, derive=_moved_across),
    Rule("entry", definitions, tier=0),
    Rule("entry_range", of_stated_extremes, tier=1),
    Rule("entry_range", constrained_entries, tier=0),
    Rule("full_norm_comparison", constrained_vectors, tier=0),
    Rule("threshold", of_masking_thresholds, tier=0, derive=_beyond_the_threshold),
    Rule("negative_part", plainly_nonnegative, tier=1, derive=_no_negative_entry),
    Rule("negative_part", stated_least_entries, tier=2),
    Rule("entry", stated_ones, tier=2, derive=_norms_of_ones),
    Rule("entry_of_support", of_masking_supports, tier=1),
)
