"""The constants of a design, with Σ = XᵀX/n. An extremum has two halves: it bounds, and it is attained.

Like φ, the restricted eigenvalues κ are roots: it is their squares that are least ratios. A minimum over
nothing, as for an empty set, is 1.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from l1proofs.trusted.terms.axioms import Axiom, Form
from l1proofs.trusted.terms.term import NONNEGATIVE, And, Eq, Implies, Operator, Or, Term
from l1proofs.trusted.theories.matrices import normalised
from l1proofs.trusted.theories.variables import L, S, X, s, u, v
from l1proofs.trusted.theories.vectors import AllIndices, Norm1, Norm2, NormInf, Size

_GRAM, _OF_X = "{X}ᵀ{X}/{X.n}", "{X:unless X}"


def _indices(term: Term, value: Any) -> list[int]:
    """Of the term's set, or of all columns if it has none."""
    S = term.S if len(term.args) > 1 else AllIndices(term.X.p)
    return [j for j, is_inside in enumerate(value(S)) if is_inside]


def support_size(uniform: Term, value: Any) -> int:
    """A larger set can only lower κ, so the least is on a set of the largest size that is allowed."""
    return sum(value.sign(value(uniform.s) - size) >= 0 for size in range(1, value.whole(uniform.X.p) + 1))


def supports(term: Term, value: Any) -> Sequence[Sequence[int]]:
    if term.op not in ON_ONE_SET:
        return [_indices(term, value)]
    return value.designs.subsets(range(value.whole(term.X.p)), support_size(term, value))


def _least_on_cones(term: Term, value: Any) -> Any:
    sets, is_full = supports(term, value), None if term.op is Compatibility else term.op in FULL
    if not sets[0]:
        return value.array(1)
    return value.designs.least_on_cones(value(term.X), sets, value(term.L), is_full, value.proposal(term))


def _eigenvalue(term: Term, value: Any) -> Any:
    return value.designs.eigenvalue(value(term.X), _indices(term, value), term.op in LEAST)


def _coherence(term: Term, value: Any) -> Any:
    pairs = combinations(zip(*value(term.X), strict=True), 2)
    sizes = [value.magnitude(value.dot(*pair)) for pair in pairs]
    return value.maximum([value.array(0), *sizes]) / value(term.X.n)


def _on_one_cone(tag: str, text: str, tex: str, ratio: str) -> Operator:
    return Operator(
        tag,
        "X: matrix n p, S: set p, L: scalar -> scalar",
        text=text + _OF_X + "({S}, {L})",
        tex=tex + _OF_X + r"\left({S}, {L}\right)",
        meaning=f"{{self}}² is the least {ratio}"
        " over ‖{_v}[{S}ᶜ]‖₁ ≤ {L:operand}·‖{_v}[{S}]‖₁, and 1 if {S} is empty",
        sign=NONNEGATIVE,
        domain=lambda term: [term.L >= 0],
        value=_least_on_cones,
    )


def _on_all_cones(tag: str, text: str, tex: str, below: str) -> Operator:
    return Operator(
        tag,
        "X: matrix n p, s: scalar, L: scalar -> scalar",
        text=text + _OF_X + "(≤{s}, {L})",
        tex=tex + _OF_X + r"\left({{\le}}{s}, {L}\right)",
        meaning="{self}² is the least ‖{X}{_v}‖₂²/({X.n}·‖"
        + below
        + "‖₂²) over ‖{_v}[{_J}ᶜ]‖₁ ≤ {L:operand}·‖{_v}[{_J}]‖₁ and"
        " all sets {_J} with 1 ≤ #{_J} ≤ {s}, and 1 if {s} < 1",
        sign=NONNEGATIVE,
        domain=lambda term: [term.L >= 0],
        value=_least_on_cones,
    )


_FULL = "κ_full", r"\kappa_{{\mathrm{{full}}}}"
Compatibility = _on_one_cone("Compatibility", "φ", r"\phi", "#{S}·‖{X}{_v}‖₂²/({X.n}·‖{_v}[{S}]‖₁²)")
RestrictedEigenvalue = _on_one_cone(
    "RestrictedEigenvalue", "κ", r"\kappa", "‖{X}{_v}‖₂²/({X.n}·‖{_v}[{S}]‖₂²)"
)
FullRestrictedEigenvalue = _on_one_cone("FullRestrictedEigenvalue", *_FULL, "‖{X}{_v}‖₂²/({X.n}·‖{_v}‖₂²)")
UniformRestrictedEigenvalue = _on_all_cones("UniformRestrictedEigenvalue", "κ", r"\kappa", "{_v}[{_J}]")
UniformFullRestrictedEigenvalue = _on_all_cones("UniformFullRestrictedEigenvalue", *_FULL, "{_v}")
ON_ONE_SET = {
    UniformRestrictedEigenvalue: RestrictedEigenvalue,
    UniformFullRestrictedEigenvalue: FullRestrictedEigenvalue,
}
FULL = (FullRestrictedEigenvalue, UniformFullRestrictedEigenvalue)


def _eigenvalues(end: str, text: str, tex: str) -> tuple[Operator, Operator]:
    meaning = f"{{self}} is the {end.lower()} eigenvalue of {_GRAM}"
    whole = Operator(
        f"{end}Eigenvalue",
        "X: matrix n p -> scalar",
        text=text + _OF_X,
        tex=tex + _OF_X,
        meaning=meaning,
        sign=NONNEGATIVE,
        value=_eigenvalue,
    )
    return whole, Operator(
        f"{end}BlockEigenvalue",
        "X: matrix n p, S: set p -> scalar",
        text=text + _OF_X + "({S})",
        tex=tex + _OF_X + r"\left({S}\right)",
        meaning=meaning + " on the rows and columns in {S}, and 1 if {S} is empty",
        sign=NONNEGATIVE,
        value=_eigenvalue,
    )


LeastEigenvalue, LeastBlockEigenvalue = _eigenvalues("Least", "Λₘᵢₙ", r"\Lambda_{{\min}}")
LargestEigenvalue, LargestBlockEigenvalue = _eigenvalues("Largest", "Λₘₐₓ", r"\Lambda_{{\max}}")
RESTRICTED = (RestrictedEigenvalue, FullRestrictedEigenvalue)
ON_CONES = (Compatibility, *RESTRICTED, *ON_ONE_SET)
LEAST = (LeastEigenvalue, LeastBlockEigenvalue)
EIGENVALUES = (LeastEigenvalue, LargestEigenvalue, LeastBlockEigenvalue, LargestBlockEigenvalue)

Coherence = Operator(
    "Coherence",
    "X: matrix n p -> scalar",
    text="μ({X})",
    tex=r"\mu\left({X}\right)",
    meaning=f"{{self}} is the largest absolute entry of {_GRAM} off its diagonal, and 0 for one column",
    sign=NONNEGATIVE,
    value=_coherence,
)


def invertible(term: Term) -> list[Term]:
    return [
        (LeastEigenvalue(term.X) if term.S.op is AllIndices else LeastBlockEigenvalue(term.X, term.S)) > 0
    ]


Irrepresentable = Operator(
    "Irrepresentable",
    "X: matrix n p, S: set p -> scalar",
    text="θ{X:unless X}({S})",
    tex=r"\theta{X:unless X}\left({S}\right)",
    meaning="{self} is the largest ‖{_Sigma}[{S}ᶜ, {S}]·{_Sigma}[{S}, {S}]⁻¹·{_tau}‖∞ over ‖{_tau}‖∞ ≤ 1, with"
    " {_Sigma} = " + _GRAM,
    sign=NONNEGATIVE,
    domain=invertible,
    value=lambda term, value: value.designs.irrepresentable(value(term.X), _indices(term, value)),
)
GramSolution = Operator(
    "GramSolution",
    "X: matrix n p, S: set p, target: vector p -> vector p",
    text="Σ{X:unless X}[{S}, {S}]⁻¹({target})",
    tex=r"\Sigma_{{{S},{S}}}^{{-1}}{X:unless X}\left({target}\right)",
    meaning="Σ{X:unless X}[{S}, {S}]⁻¹({_v}) is the {_z} that is zero outside {S} and has"
    " {X}ᵀ{X}{_z}/{X.n} = {_v} on {S}",
    domain=invertible,
    value=lambda z, value: value.designs.gram_solution(value(z.X), _indices(z, value), value(z.target)),
)
CONSTANTS = (*ON_CONES, *EIGENVALUES, Coherence, Irrepresentable)

# Proofs use these two. They have no value on an instance.
_ATTAINED = "|".join(op.tag for op in (Compatibility, *RESTRICTED, *EIGENVALUES, Irrepresentable))
Extremal = Operator(
    "Extremal",
    f"constant: {_ATTAINED} -> vector constant.X.p",
    text="v∗({constant})",
    tex=r"v^*\left({constant}\right)",
    meaning="{self} is a vector that attains {constant}, scaled so that the norm in its ratio's denominator is 1",
)
ExtremalSet = Operator(
    "ExtremalSet",
    "constant: UniformRestrictedEigenvalue|UniformFullRestrictedEigenvalue -> set constant.X.p",
    text="J∗({constant})",
    tex=r"J^*\left({constant}\right)",
    meaning="{self} is a set that attains {constant}",
)


def gram(X: Term, vector: Term) -> Term:
    """Σ @ vector."""
    return X.T @ (X @ vector) / X.n


def gram_solve(X: Term, S: Term | None, target: Term) -> Term:
    if S is None:
        return GramSolution(X, AllIndices(X.p), target)
    # The mask changes no value. It tells the normal form that the entries outside S are zero.
    return GramSolution(X, S, target)[S]


def remainder(solution: Term) -> Term:
    """Σ times a GramSolution, minus its target, on its set."""
    return (gram(solution.X, solution[solution.S]) - solution.target)[solution.S]


def in_cone(v: Term) -> Term:
    return Norm1(v[~S]) <= L * Norm1(v[S])


def _fit(v: Term) -> Term:
    return Norm2(X @ v) ** 2 / X.n


def _leak(tau: Term) -> Term:
    return NormInf(gram(X, gram_solve(X, S, tau))[~S])


def _counted(constant: Term, v: Term) -> Term:
    """The part of v whose norm is below the line."""
    return v if constant.op in (FullRestrictedEigenvalue, LeastEigenvalue, LargestEigenvalue) else v[S]


_phi, _theta, _mu = Compatibility(X, S, L), Irrepresentable(X, S), Coherence(X)
_kappas = [op(X, S, L) for op in RESTRICTED]
_uniform = [op(X, s, L) for op in ON_ONE_SET]
_extremes = [
    LeastEigenvalue(X),
    LargestEigenvalue(X),
    LeastBlockEigenvalue(X, S),
    LargestBlockEigenvalue(X, S),
]
_across = NormInf(gram(X, v[S])[~S]) <= _mu * Norm1(v[S])


def _rayleigh(extreme: Term) -> Form:
    bound, fit = extreme * Norm2(_counted(extreme, v)) ** 2, _fit(_counted(extreme, v))
    return Form([extreme, v], bound <= fit if extreme.op in LEAST else fit <= bound)


def _attained() -> Iterator[Form]:
    def unless_empty(constant: Term, size: Term, *found: Term) -> Form:
        return Form([constant], Or(And(size < 1, Eq(constant, 1)), And(size >= 1, *found)))

    w = Extremal(_phi)
    yield unless_empty(_phi, Size(S), in_cone(w), Eq(Norm1(w[S]), 1), Eq(_phi**2, Size(S) * _fit(w)))
    for kappa in _kappas:
        w = Extremal(kappa)
        yield unless_empty(
            kappa, Size(S), in_cone(w), Eq(Norm2(_counted(kappa, w)), 1), Eq(kappa**2, _fit(w))
        )
    for kappa in _uniform:
        J = ExtremalSet(kappa)
        yield unless_empty(kappa, s, Size(J) >= 1, Size(J) <= s, Eq(kappa, ON_ONE_SET[kappa.op](X, J, L)))
    for extreme in _extremes:
        w = _counted(extreme, Extremal(extreme))
        found = Eq(Norm2(w), 1), Eq(extreme, _fit(w))
        yield unless_empty(extreme, Size(S), *found) if S in extreme.args else Form([extreme], And(*found))
    yield Form([_theta], And(NormInf(Extremal(_theta)[S]) <= 1, Eq(_theta, _leak(Extremal(_theta)))))


OPERATORS = (*CONSTANTS, GramSolution, Extremal, ExtremalSet)
AXIOMS = (
    Axiom(
        "compatibility",
        "The compatibility constant bounds its ratio in the cone",
        Form(
            [_phi, v],
            And(
                Implies(in_cone(v), _phi**2 * Norm1(v[S]) ** 2 <= Size(S) * _fit(v)),
                Implies(Eq(Size(S), 0), Eq(_phi, 1)),
            ),
        ),
    ),
    Axiom(
        "restricted_eigenvalue",
        "A restricted eigenvalue bounds its ratio in the cone",
        *(Form([k, v], Implies(in_cone(v), k**2 * Norm2(_counted(k, v)) ** 2 <= _fit(v))) for k in _kappas),
    ),
    Axiom(
        "uniform_eigenvalue",
        "A uniform restricted eigenvalue bounds that of each small set",
        *(
            Form([kappa, S], Implies(And(Size(S) >= 1, Size(S) <= s), kappa <= ON_ONE_SET[kappa.op](X, S, L)))
            for kappa in _uniform
        ),
    ),
    Axiom("eigenvalue", "The extreme eigenvalues bound Rayleigh's quotient", *map(_rayleigh, _extremes)),
    Axiom(
        "coherence",
        "No entry of Σ off its diagonal exceeds the coherence",
        Form([_mu, v, S], And(_across, NormInf(gram(X, v) - v) <= _mu * Norm1(v)), [normalised]),
        Form([_mu, v, S], _across),
    ),
    Axiom(
        "irrepresentable",
        "The irrepresentable value bounds its ratio",
        Form([_theta, u], _leak(u) <= _theta * NormInf(u[S])),
    ),
    Axiom(
        "gram_equations",
        "The definition of Σ[S, S]⁻¹",
        Form([GramSolution(X, S, u)], Eq(NormInf(remainder(GramSolution(X, S, u))), 0)),
    ),
    Axiom("attained", "Some vector, or some set, attains each design constant", *_attained()),
)
