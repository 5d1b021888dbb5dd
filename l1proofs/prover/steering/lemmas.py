"""A fixed list of general lemmas. Each is proved from the axioms alone, when a proof first needs it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from l1proofs.prover.facts.optimality import Balance, defining
from l1proofs.prover.facts.sources import AxiomUse, Lemma, support_of
from l1proofs.prover.obligations import theorem_by
from l1proofs.prover.records import lifted
from l1proofs.trusted.kernel.judgements import Judgement, specialised
from l1proofs.trusted.terms.symbols import symbol
from l1proofs.trusted.terms.term import Abs, And, Eq, Exp, Log, Term
from l1proofs.trusted.terms.traversal import find, substitute
from l1proofs.trusted.theories import design
from l1proofs.trusted.theories.design import Coherence, Extremal, gram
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
    SetSymbol,
    Size,
    UnitVector,
    VectorSymbol,
)

a, b = symbol("any a", "positive"), symbol("any b", "positive")
c, d, L = symbol("any c", "real"), symbol("any d", "real"), symbol("any L", "nonnegative")


@dataclass(frozen=True, eq=False)
class General:
    """A lemma at some terms. It stands in the pool as a statement, and has no theorem yet."""

    name: str
    judgement: Judgement
    facts: tuple[AxiomUse, ...]
    replacements: Mapping[Term, Term] = field(default_factory=dict)
    by_entries: Judgement | None = None
    """If the facts show it only at one index: that judgement, whose sum is the lemma."""

    def statement(self) -> Term:
        return specialised(self.judgement.as_fact(), self.replacements)

    def conclusion(self) -> Term:
        return substitute(self.judgement.goal, self.replacements)

    def instances(self) -> list[AxiomUse]:
        """The facts of its proof, at the terms."""
        supports = find(Support, *(argument for fact in self.facts for argument in fact.arguments))
        at = {**self.replacements, **{S: support_of(substitute(S.v, self.replacements)) for S in supports}}
        return [AxiomUse(f.name, tuple(substitute(a, at) for a in f.arguments)) for f in self.facts]

    def proved(self) -> Lemma | None:
        theorem = theorem_by(self.by_entries or self.judgement, self.facts)
        if theorem and self.by_entries:
            theorem = lifted(theorem, *find(Coordinate, self.by_entries.goal))
        return Lemma(self.name, theorem, self.replacements) if theorem else None


def use(name: str, *arguments: Term) -> AxiomUse:
    return AxiomUse(name, arguments)


def _lemma(
    name: str, goal: Term, facts: Sequence[AxiomUse], at: Mapping[Term, Term], given: Sequence[Term] = ()
) -> General:
    return General(name, Judgement(goal, tuple(given)), tuple(facts), at)


def _summed(name: str, goal: Term, facts: tuple[AxiomUse, ...], at: Mapping[Term, Term]) -> General:
    one = Judgement(goal)
    return General(name, one.summed(*find(Coordinate, goal)), facts, at, one)


def _unit(like: Term) -> Term:
    return UnitVector(Coordinate("any j", like.length))


def _vector(like: Term, name: str = "v") -> Term:
    return VectorSymbol(f"any {name} of length {like.length.name}", like.length)


def _set(like: Term) -> Term:
    return SetSymbol(f"any S of length {like.length.name}", like.length)


def log_of_product(first: Term, second: Term) -> General:
    whole, parts = Log(a * b), Log(a) + Log(b)
    facts = [use("exp_log", x) for x in (a, b, a * b)]
    facts += [
        use("exp_sum", Log(a), Log(b)),
        use("exp_tangent", whole, parts),
        use("exp_tangent", parts, whole),
    ]
    return _lemma("log of a product", Eq(whole, parts), facts, {a: first, b: second})


def log_below_tangent(point: Term, touching: Term) -> General:
    facts = [use("exp_log", a), use("exp_log", b), use("exp_tangent", Log(a), Log(b))]
    return _lemma("log is concave", b * (Log(a) - Log(b)) <= a - b, facts, {a: point, b: touching})


def log_of_exp(exponent: Term) -> General:
    back = Log(Exp(c))
    facts = [use("exp_log", Exp(c)), use("exp_tangent", back, c), use("exp_tangent", c, back)]
    return _lemma("log undoes exp", Eq(back, c), facts, {c: exponent})


def count_of_combination(x: Term, first: Term, y: Term, second: Term) -> General:
    u, v = _vector(first, "u"), _vector(second)
    U, V, both = support_of(u), support_of(v), c * u + d * v
    facts = [use("support", U), use("support", V), use("count", both, U)]
    facts += [use("count", d * v, U), use("count", d * v, V), use("count", d * v, ~V)]
    goal = NonZeroCount(both) <= NonZeroCount(u) + NonZeroCount(v)
    return _lemma("counts are subadditive", goal, facts, {c: x, u: first, d: y, v: second})


def sparse_norms(vector: Term) -> General:
    v = _vector(vector)
    V, count = support_of(v), NonZeroCount(v)
    goal = And(Norm1(v) ** 2 <= count * Norm2(v) ** 2, Norm2(v) ** 2 <= count * NormInf(v) ** 2)
    return _lemma(
        "norms of a sparse vector", goal, [use("support", V), use("norm_comparison", v, V)], {v: vector}
    )


def part_by_whole(vector: Term, indices: Term) -> General:
    v, S = _vector(vector), _set(indices)
    goal = And(Norm2(v[S]) <= Norm2(v), Norm1(v[S]) ** 2 <= Size(S) * Norm2(v) ** 2)
    facts = [use("norm_comparison", v, S), use("norm_comparison", v, ~S)]
    return _lemma("Cauchy–Schwarz on a set", goal, facts, {v: vector, S: indices})


def smallest_entries(support: Term, indices: Term) -> Iterator[General]:
    """|v|ₘᵢₙ·#(S ∩ support) ≤ ‖v[S]‖₁, and the same in squares."""
    v, S, e = support.v, _set(indices), _unit(indices)
    ones, entry = Ones(v.length), Inner(e, v[S])
    facts = (use("entry", entry), use("entry_range", Inner(e, v)), use("entry_of_support", e, support))
    is_counted = Inner(e, ones[support]) * Inner(e, ones[S])
    for goal in (SmallestEntry(v) * is_counted <= Abs(entry), SmallestEntry(v) ** 2 * is_counted <= entry**2):
        yield _summed("no entry is below the smallest", goal, facts, {S: indices})


def signs_on_the_support(support: Term, vector: Term) -> General:
    tau, v = Signs(support.v), _vector(vector)
    facts = [use("support", support), use("sign_vector", support.v), use("split", tau, support)]
    facts += [use("holder", tau[support], v[support]), use("holder", v, tau[~support])]
    return _lemma("signs vanish off the support", Inner(tau, v) <= Norm1(v[support]), facts, {v: vector})


def entrywise_holder(first: Term, second: Term) -> Iterator[General]:
    """‖u∘v‖ ≤ ‖u‖∞·‖v‖ in ℓ1 and ℓ2, either way round."""
    u, v, e = _vector(first, "u"), _vector(second), _unit(first)
    entry = Inner(e, Entrywise(u, v))
    for large, other in ((u, v), (v, u)):
        facts = (use("entry", entry), use("entry_range", Inner(e, large)))
        bound, own = NormInf(large), Inner(e, other)
        for goal in (Abs(entry) <= bound * Abs(own), entry**2 <= bound**2 * own**2):
            yield _summed("Hölder's inequality, entry by entry", goal, facts, {u: first, v: second})


def one_column(constant: Term) -> General:
    """κ² ≤ 1 and φ² ≤ #S, for columns of norm at most √n. The unit vector of an index in S shows it."""
    S = _set(constant.S)
    general, ones = constant.op(constant.X, S, L), Ones(S.length)
    e, is_phi = Peak(ones[S]), constant.op is design.Compatibility
    facts = [use("size", S), use("norm_comparison", ones, S), use("peak", e), use("holder", ones[S], e[S])]
    facts += [use("split", e, S), use("norm_comparison", e, ~S), use("peak_column", constant.X, e)]
    facts.append(use("compatibility" if is_phi else "restricted_eigenvalue", general, e))
    goal, at = general**2 <= (Size(S) if is_phi else 1), {S: constant.S, L: constant.L}
    return _lemma("one column bounds a design constant", goal, facts, at, [Size(S) >= 1])


def _at_peak(X: Term, vector: Term) -> list[AxiomUse]:
    e = Peak(X.T @ vector)
    return [use("peak", e), use("peak_column", X, e), use("cauchy_schwarz", X @ e, vector)]


def image_by_l1(X: Term, vector: Term) -> General:
    """For columns of norm at most √n."""
    v = _vector(vector)
    facts = [*_at_peak(X, X @ v), use("holder", X.T @ (X @ v), v)]
    return _lemma("columns bound the image", Norm2(X @ v) ** 2 <= X.n * Norm1(v) ** 2, facts, {v: vector})


def adjoint_by_eigenvalue(X: Term, vector: Term, indices: Term | None) -> General:
    w = _vector(vector, "w")
    z, largest, at = X.T @ w, design.LargestEigenvalue(X), {w: vector}
    if indices is not None:
        S = _set(indices)
        z, largest, at = z[S], design.LargestBlockEigenvalue(X, S), at | {S: indices}
    facts = [use("eigenvalue", largest, z), use("cauchy_schwarz", w, X @ z)]
    return _lemma(
        "the largest eigenvalue bounds Xᵀ", Norm2(z) ** 2 <= X.n * largest * Norm2(w) ** 2, facts, at
    )


def active_columns(solution: Term, at: Balance, offset: Term) -> General:
    """On the support the correlations have size λ, so each differs from a small offset."""
    w, (g, level), tau, active = _vector(offset, "w"), at, Signs(solution), support_of(solution)
    facts = [use("optimality", active), use("support", active), use("sign_vector", solution)]
    facts += [use("cauchy_schwarz", tau, g[active] - level * tau), use("holder", g, tau[~active])]
    facts += [use("holder", w, tau), use("cauchy_schwarz", tau, g - w)]
    goal = NonZeroCount(solution) * (level - NormInf(w)) ** 2 <= Norm2(g - w) ** 2
    return _lemma(
        "active columns are correlated", goal, facts, {w: offset}, [*defining(solution), NormInf(w) <= level]
    )


def ordered_constants(X: Term, indices: Term, width: Term) -> list[General]:
    """Λₘᵢₙ ≤ κ_full² ≤ κ² ≤ φ², and κ² ≤ Λₘᵢₙ(S). The vector that attains the larger is tried in the smaller."""
    S = _set(indices)
    phi, kappa, full = (op(X, S, L) for op in (design.Compatibility, *design.RESTRICTED))
    least, block = design.LeastEigenvalue(X), design.LeastBlockEigenvalue(X, S)
    steps = [
        (least <= full**2, full, [use("eigenvalue", least, Extremal(full))]),
        (
            full <= kappa,
            kappa,
            [
                use("restricted_eigenvalue", full, Extremal(kappa)),
                use("full_norm_comparison", Extremal(kappa)[~S]),
            ],
        ),
        (
            kappa <= phi,
            phi,
            [use("restricted_eigenvalue", kappa, Extremal(phi)), use("norm_comparison", Extremal(phi), S)],
        ),
        (kappa**2 <= block, block, [use("restricted_eigenvalue", kappa, Extremal(block)[S])]),
    ]
    at = {S: indices, L: width}
    return [
        _lemma("design constants are ordered", goal, [use("attained", larger), *facts], at, [Size(S) >= 1])
        for goal, larger, facts in steps
    ]


def coherence_bounds_kappa(X: Term, indices: Term, width: Term) -> General:
    """For columns of norm √n."""
    S, mu = _set(indices), Coherence(X)
    kappa = design.RestrictedEigenvalue(X, S, L)
    v = Extremal(kappa)
    facts = [use("attained", kappa), use("coherence", mu, v[S], S), use("norm_comparison", v, S)]
    facts += [use("holder", gram(X, v[S]) - v[S], v[S]), use("holder", gram(X, v[S])[~S], v[~S])]
    facts.append(use("full_norm_comparison", X @ v[~S]))
    goal = 1 - (1 + 2 * L) * Size(S) * mu <= kappa**2
    return _lemma("coherence bounds the restricted eigenvalue", goal, facts, {S: indices, L: width})
