"""The instances that a goal suggests. There may be hundreds, as only those that a counter-model breaks are used."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, combinations, combinations_with_replacement, permutations, product

import sympy as sp

from l1proofs.language.statements import factors
from l1proofs.prover.facts.exponentials import MAX_COMPARED, exponents
from l1proofs.prover.facts.optimality import balance, pulls
from l1proofs.prover.facts.scope import Scope
from l1proofs.prover.facts.sources import AxiomUse, support_of
from l1proofs.prover.steering import lemmas
from l1proofs.prover.steering.lemmas import General, use
from l1proofs.prover.steering.vectors import Vectors, combinations_among, whole
from l1proofs.trusted.terms.term import (
    ONE,
    Correlations,
    Exp,
    Log,
    Masked,
    Mul,
    Number,
    Pow,
    Term,
    literal,
)
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories import design
from l1proofs.trusted.theories.design import Coherence, gram
from l1proofs.trusted.theories.matrices import FREE, NORMALISED, ColumnNorms, columns_of
from l1proofs.trusted.theories.peaks import Peak
from l1proofs.trusted.theories.sparsity import NonZeroCount, Signs, SmallestEntry, Support
from l1proofs.trusted.theories.vectors import (
    Coordinate,
    Entrywise,
    Inner,
    Norm1,
    Norm2,
    NormInf,
    Ones,
    Size,
    UnitVector,
)

Candidate = AxiomUse | General
Candidates = Iterator[Candidate]
MAX_POWER, MAX_SUMMED = 16, 4


def optimality(vectors: Vectors) -> Candidates:
    """Each solution against each point, against their parts, and against its own multiples."""
    for b in vectors.solutions:
        others = [other for other in vectors.points() if other is not b and other.length is b.length]
        looked_at = {whole(v) for v in vectors.stated if v.op is Masked} | {
            v for pair in vectors.products for v in pair
        }
        parts = [part for point in (b, *others) if point in looked_at for part in vectors.parts(point)]
        yield from (use("growth", b, other) for other in (*others, 0 * b, 2 * b, *parts))
        if balance(b):
            yield use("optimality", support_of(b))


def products(vectors: Vectors) -> Candidates:
    for u, v in vectors.products:
        yield from (use("cauchy_schwarz", u, v), use("holder", u, v), use("holder", v, u))
    for u, v in product(vectors.maxima, vectors.measured):
        if u.length is v.length and (v in vectors.errors or whole(v).op is not Correlations):
            yield use("holder", u, v[u.S] if u.op is Masked else v)
    for u, v in product(dict.fromkeys(chain(*vectors.products, vectors.errors)), vectors.vanishing):
        if u.length is v.length:
            yield from (use("cauchy_schwarz", u, v), use("full_norm_comparison", v))
    for u, v in combinations(vectors.euclidean, 2):
        if u.length is v.length:
            yield use("cauchy_schwarz", u, v)


def _with_parts(vectors: Vectors, wholes: list[Term]) -> list[Term]:
    return vectors.scope.distinct([*wholes, *(part for v in wholes for part in vectors.parts(v))])


def _coefficients(vectors: Vectors) -> list[Term]:
    """The measured vectors, other than those that only a norm of their own is taken of."""
    in_l1 = {whole(norm.v) for norm in vectors.scope.stated(Norm1)}
    rows = {X.n for X in vectors.designs}
    return [v for v in vectors.measured if v in in_l1 or not (v.op is Correlations or v.length in rows)]


def comparisons(vectors: Vectors) -> Candidates:
    for v in vectors.scope.distinct([*_coefficients(vectors), *map(whole, vectors.stated)]):
        yield use("full_norm_comparison", v)
        for S in vectors.sets(v):
            yield from (use("split", v, S), lemmas.part_by_whole(v, S), lemmas.part_by_whole(v, ~S))
            yield from (use("norm_comparison", v, S), use("norm_comparison", v, ~S))
            if S.op is Coordinate:
                yield use("one_entry", v, UnitVector(S))
    for v in _coefficients(vectors):
        yield from (use("holder", part, part) for part in (v, *vectors.parts(v)))


def triangles(vectors: Vectors) -> Candidates:
    scope, coefficients = vectors.scope, _coefficients(vectors)
    inside = map(whole, vectors.stated)
    for norm, among in (
        (Norm1, _with_parts(vectors, coefficients)),
        (NormInf, _with_parts(vectors, [*vectors.maxima, *coefficients]) if scope.stated(NormInf) else []),
        (Norm2, scope.distinct([*vectors.euclidean, *coefficients, *inside]) if scope.stated(Norm2) else []),
    ):
        for x, u, y, v in combinations_among(scope, among):
            yield use("triangle", norm(x * u), norm(y * v))


def columns(vectors: Vectors) -> Candidates:
    """A largest correlation is that of some column."""
    has_longest = {norms.X for norms in vectors.scope.stated(ColumnNorms)}
    for X in vectors.designs:
        for u in vectors.maxima:
            if u.op is Correlations and u.X is X:
                e = Peak(u)
                yield from (use("peak", e), use("cauchy_schwarz", X @ e, u.v))
                if columns_of(X) != FREE:
                    yield use("peak_column", X, e)
                if X in has_longest:
                    yield use("longest_column", X, e)
        if X in has_longest:
            yield from (use("longest_column", X, e) for e in vectors.units if e.length is X.p)
        if columns_of(X) != FREE:
            yield from (lemmas.image_by_l1(X, v) for v in vectors.errors if v.length is X.p)


def constants(vectors: Vectors) -> Candidates:
    scope = vectors.scope
    stated = scope.stated(*design.CONSTANTS)
    for X in dict.fromkeys(constant.X for constant in stated):
        own = [constant for constant in stated if constant.X is X]
        directions = [
            v for v in scope.distinct([*vectors.errors, *_coefficients(vectors)]) if v.length is X.p
        ]
        sets = scope.sets(X.p, stated=True)
        cones = [(c.S, c.L) for c in own if c.op in (design.Compatibility, *design.RESTRICTED)]
        cones += [(S, c.L) for c in own if c.op in design.ON_ONE_SET for S in sets]
        is_coherent = Coherence(X) in own and columns_of(X) == NORMALISED
        if is_coherent and vectors.solutions and not cones:
            cones = [(S, literal(3)) for S in sets]
        for S, L in dict.fromkeys(cones):
            if len(own) > 1 or is_coherent:
                yield from lemmas.ordered_constants(X, S, L)
            if is_coherent:
                yield lemmas.coherence_bounds_kappa(X, S, L)
                own.append(design.RestrictedEigenvalue(X, S, L))
        own += [design.ON_ONE_SET[c.op](X, S, c.L) for c in own if c.op in design.ON_ONE_SET for S in sets]
        for constant in dict.fromkeys(own):
            yield from _bounds_of(constant, directions, vectors)


def _bounds_of(constant: Term, directions: list[Term], vectors: Vectors) -> Candidates:
    X, op = constant.X, constant.op
    if op is design.Compatibility or op in design.RESTRICTED:
        name = "compatibility" if op is design.Compatibility else "restricted_eigenvalue"
        yield from (use(name, constant, v) for v in directions)
        if columns_of(X) != FREE and constant in find(op, vectors.scope.roots[0]) and not vectors.solutions:
            yield lemmas.one_column(constant)
    elif op is Coherence and columns_of(X) == NORMALISED:
        for v in directions:
            off = gram(X, v) - v
            yield use("coherence", constant, v, support_of(v))
            yield from (use("holder", off, v), use("triangle", NormInf(gram(X, v)), NormInf(-off)))
            for S in vectors.sets(v) if not vectors.solutions else ():
                yield use("coherence", constant, v, S)
                yield from (use("holder", gram(X, v[S])[~S], other[~S]) for other in directions)
    elif op in design.EIGENVALUES:
        yield from (use("eigenvalue", constant, v) for v in directions)
        if op not in design.LEAST:
            block = constant.S if op is design.LargestBlockEigenvalue else None
            yield from (
                lemmas.adjoint_by_eigenvalue(X, w, block) for w in vectors.euclidean if w.length is X.n
            )
        if columns_of(X) != FREE and op in (design.LeastEigenvalue, design.LargestEigenvalue):
            e = Peak(Ones(X.p))
            yield from (use("eigenvalue", constant, e), use("peak", e), use("peak_column", X, e))


def counting(vectors: Vectors) -> Candidates:
    scope = vectors.scope
    stated = scope.distinct(count.v for count in scope.stated(NonZeroCount))
    supports = scope.stated(Support)
    if not stated:
        return
    counted = scope.distinct([*stated, *(S.v for S in supports), *_coefficients(vectors)])
    yield from (use("support", S) for S in supports)
    for v in counted:
        yield lemmas.sparse_norms(v)
        yield from (use("count", whole(v), side) for S in vectors.sets(v) for side in (S, ~S))
    for x, u, y, v in combinations_among(scope, counted):
        yield lemmas.count_of_combination(x, u, y, v)
    for b in vectors.solutions:
        if b in stated and (found := balance(b)):
            offsets = [pulls(b)[0][0] * u for u in vectors.maxima if u.length is b.length]
            yield from (lemmas.active_columns(b, found, w) for w in (0 * b, *offsets))


def entries(vectors: Vectors) -> Candidates:
    scope = vectors.scope
    for e in vectors.units:
        yield use("unit_norm", e)
        yield from (use("entry_range", Inner(e, v)) for v in vectors.maxima if v.length is e.length)
    for u, v in (each.args for each in scope.stated(Entrywise)):
        yield from lemmas.entrywise_holder(u, v)
    for tau in scope.stated(Signs):
        yield use("sign_vector", tau.v)
        for S in (S for S in scope.stated(Support) if S.v is tau.v):
            yield from (lemmas.signs_on_the_support(S, v) for v in scope.points() if v.length is S.length)
    for least in scope.stated(SmallestEntry):
        support = next((S for S in scope.stated(Support) if S.v is least.v), support_of(least.v))
        counted = [size.S for size in scope.stated(Size) if size.S.length is support.length]
        for S in dict.fromkeys([support, *counted]):
            yield from (use("support", support), use("size", S), use("least_entry", least.v, S))
            yield use("split", least.v, S)
            yield from lemmas.smallest_entries(support, S)


def logarithms(vectors: Vectors) -> Candidates:
    """Each logarithm is split into those of its factors, and compared with the others."""
    present = exponents(vectors.scope)
    stated = [exponent.x for exponent in present if exponent.op is Log]
    pieces = dict.fromkeys(stated)
    for x in stated:
        yield from _split_logarithm(x, pieces)
    compared = list(pieces if len(pieces) <= MAX_COMPARED else stated)
    for x, y in permutations([*compared, ONE], 2) if len(compared) <= MAX_COMPARED else ():
        yield lemmas.log_below_tangent(x, y)
    if 1 < len(present) <= MAX_SUMMED:
        powers = [exponent.x if exponent.op is Log else Exp(exponent) for exponent in present]
        yield from (lemmas.log_of_exp(exponent) for exponent in present if stated and exponent.op is not Log)
        for x, y in combinations_with_replacement(powers, 2) if stated else ():
            yield lemmas.log_of_product(x, y)
            for z in (*stated, ONE):
                yield from (lemmas.log_below_tangent(x * y, z), lemmas.log_below_tangent(z, x * y))


def _split_logarithm(x: Term, pieces: dict[Term, None]) -> Candidates:
    if x.op is Exp:
        yield lemmas.log_of_exp(x.x)
    elif (halves := _two_factors(x)) is None:
        pieces[x] = None
    else:
        yield lemmas.log_of_product(*halves)
        for half in dict.fromkeys(halves):
            yield from _split_logarithm(half, pieces)
    if x.op is Pow and x.exponent.op is Number and x.exponent.value < 0:
        yield lemmas.log_of_product(x, x.base**-x.exponent.value)
        yield from _split_logarithm(x.base**-x.exponent.value, pieces)
    elif x.op is Pow and x.exponent.op is Number and x.exponent.value.denominator in range(2, MAX_POWER):
        root = x.base ** Fraction(1, x.exponent.value.denominator)
        yield from (lemmas.log_of_product(root, root**k) for k in range(1, x.exponent.value.denominator))
        power = root**x.exponent.value.denominator
        yield from (lemmas.log_below_tangent(power, x.base), lemmas.log_below_tangent(x.base, power))
        yield from _split_logarithm(x.base, pieces)
    elif x.op is Pow and x.exponent.op is not Number:
        yield lemmas.log_of_exp(x.exponent * Log(x.base))
        yield from _split_logarithm(x.base, pieces)


def _two_factors(x: Term) -> tuple[Term, Term] | None:
    if x.op is Mul:
        first, *rest = factors(x)
        return (first, Mul(*rest) if len(rest) > 1 else rest[0]) if rest else None
    if x.op is Pow and x.exponent.op is Number and 1 < x.exponent.value.numerator <= MAX_POWER:
        step = Fraction(1, x.exponent.value.denominator)
        return x.base if step == 1 else x.base**step, x.base ** (x.exponent.value - step)
    if x.op is Pow and x.exponent is ONE:
        return x.base, ONE
    if x.op is Number and x.value.denominator > 1:
        return literal(x.value.numerator), literal(x.value.denominator) ** -1
    if x.op is Number and 3 < x.value < 10**6 and (prime := min(sp.primefactors(int(x.value)))) < x.value:
        return literal(int(prime)), literal(x.value / int(prime))
    return None


FAMILIES = (optimality, constants, counting, products, triangles, comparisons, columns, entries, logarithms)


def candidates(scope: Scope) -> Candidates:
    vectors = Vectors(scope)
    for family in FAMILIES:
        yield from family(vectors)
