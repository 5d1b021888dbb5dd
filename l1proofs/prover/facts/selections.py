"""Where the axioms about combined sets, thresholds, single entries, projections and powers may help."""

from __future__ import annotations

from collections.abc import Iterator

from l1proofs.prover.facts.scope import Arguments, Rule, Scope
from l1proofs.trusted.terms.term import ONE, Image, Masked, Sum, Term
from l1proofs.trusted.theories.selections import (
    COMBINED,
    Above,
    Difference,
    EntryPowers,
    Intersection,
    Projected,
    ShortestFit,
)
from l1proofs.trusted.theories.sparsity import Support
from l1proofs.trusted.theories.vectors import (
    NORMS,
    AllIndices,
    Coordinate,
    Inner,
    Norm1,
    NormInf,
    Size,
    UnitVector,
)

MAX_CROSSED = 3
"""So many sets cut the indices into 8 cells."""


def _plain_sets(scope: Scope, length: Term) -> list[Term]:
    return [S for S in scope.sets(length, stated=True) if S.op not in (*COMBINED, AllIndices)]


def counted_sets_and_their_cells(scope: Scope) -> Arguments:
    """Each size is a sum of the sizes of cells, none of which is negative."""
    combined = scope.find(*COMBINED)
    if not combined or not scope.stated(Size):
        return
    yield from (size.args for size in scope.find(Size))
    for pair in combined:
        S, T = pair.args
        yield from ((each,) for each in (S, T, Intersection(S, T), Difference(S, T), Difference(T, S)))
    for length in dict.fromkeys(pair.length for pair in combined):
        if 2 <= len(sets := _plain_sets(scope, length)) <= MAX_CROSSED:
            cells = [sets[0], ~sets[0]]
            for S in sets[1:]:
                cells = [op(cell, S) for cell in cells for op in (Intersection, Difference)]
            yield from ((cell,) for cell in cells)


def _measured(scope: Scope, length: Term) -> list[Term]:
    """The whole vectors of which some norm, or some entry, is stated."""
    vectors = [norm.v for norm in scope.stated(*NORMS)] + [above.v for above in scope.stated(Above)]
    vectors += [entry.v for entry in scope.stated(Inner) if entry.u.op is UnitVector]
    wholes = (vector.v if vector.op is Masked else vector for vector in vectors)
    return scope.distinct(vector for vector in wholes if vector.length is length)


def over_both_sets(scope: Scope) -> Arguments:
    for pair in scope.stated(*COMBINED):
        for vector in _measured(scope, pair.length):
            for S, T in (pair.args, pair.args[::-1]):
                yield from ((vector[part], T) for part in (S, ~S, pair))
            yield vector, pair


def _counted(scope: Scope) -> Iterator[tuple[Term, Term]]:
    """Each combined set whose size is stated, with each measured vector."""
    for S in (size.S for size in scope.stated(Size) if size.S.op in COMBINED):
        yield from ((vector, S) for vector in _measured(scope, S.length))


def on_counted_sets(scope: Scope) -> Arguments:
    for vector, S in _counted(scope):
        yield from ((vector, S), (vector, Intersection(*S.args)))


def parts_of_counted_sets(scope: Scope) -> Arguments:
    yield from ((vector[S],) for vector, S in _counted(scope))
    yield from ((vector,) for vector, _ in _counted(scope))


def on_each_set(scope: Scope) -> Arguments:
    for above in scope.stated(Above):
        yield above, above
        yield above, ~above
        yield from ((above, S) for S in scope.sets(above.length, stated=True) if S is not above)
    for pair in scope.stated(*COMBINED):
        yield from ((part, pair) for part in pair.args if part.op is Support)


def between_thresholded_vectors(scope: Scope) -> Arguments:
    """On a set that is above one threshold and not another, two vectors differ by their distance."""
    for pair in scope.stated(Difference):
        first, second = pair.args
        if first.op is Above and second.op is Above:
            yield NormInf(second.v[pair]), NormInf((first.v - second.v)[pair])
    for above in scope.stated(Above):
        for error in (v for v in _measured(scope, above.length) if v.op is Sum and above.v in v.args):
            for pair in scope.stated(*COMBINED):
                if pair.length is above.length:
                    yield Norm1(error[pair]), Norm1((above.v - error)[pair])


def stated_entries(scope: Scope) -> Arguments:
    for j in scope.stated(Coordinate):
        yield from ((vector, UnitVector(j)) for vector in _measured(scope, j.length))


def against_its_columns(scope: Scope) -> Arguments:
    projections = scope.stated(Projected)
    vectors = [ShortestFit(*each.args) for each in projections] + [each.v for each in scope.stated(Image)]
    for projection in projections:
        yield projection, 0 * ShortestFit(*projection.args)
        yield from ((projection, v) for v in scope.distinct(vectors) if v.length is projection.X.p)


def stated_powers(scope: Scope) -> Arguments:
    """Other than those that only weigh a penalty."""
    measured = {part for term in scope.stated(*NORMS, Inner) for part in term.args}
    for power in scope.stated(EntryPowers):
        if power in scope.weights() and power not in measured:
            continue
        others = [other.exponent for other in scope.stated(EntryPowers) if other.v is power.v]
        yield from ((power, exponent) for exponent in dict.fromkeys([*others, ONE]))


RULES = (
    Rule("size", counted_sets_and_their_cells, tier=0, stage=4, free=True),
    Rule("split", over_both_sets, tier=1, stage=3, free=True),
    Rule("norm_comparison", on_counted_sets, tier=2, stage=2),
    Rule("full_norm_comparison", parts_of_counted_sets, tier=2, stage=2),
    Rule("threshold", on_each_set, tier=1),
    Rule("triangle", between_thresholded_vectors, tier=1),
    Rule("one_entry", stated_entries, tier=2),
    Rule("projection", against_its_columns, tier=0),
    Rule("entry_powers", stated_powers, tier=1),
)
