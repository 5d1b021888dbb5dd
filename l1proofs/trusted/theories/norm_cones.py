"""The constants of a design on the cones of a general norm. As in `design`, their squares are least ratios.

Their values are enclosures, from the ℓ1 cones on either side and from single columns. These are tight for
orthogonal designs, and for two columns.
"""

from __future__ import annotations

from typing import Any

from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.terms.axioms import Axiom, Form, any_norm
from l1proofs.trusted.terms.symbols import symbol
from l1proofs.trusted.terms.term import NONNEGATIVE, Implies, Operator, Term
from l1proofs.trusted.theories.design import RESTRICTED, LeastEigenvalue
from l1proofs.trusted.theories.norms import NormOf, SubspaceConstant, dual_measure, is_definite, measure
from l1proofs.trusted.theories.variables import L, S, X, n, p, v
from l1proofs.trusted.theories.vectors import Norm2


def _columns(term: Term, value: Any) -> list[tuple[Any, Any]]:
    """For each unit vector e: R(e), and ‖Xe‖₂²/n."""
    columns, blocks = list(zip(*value(term.X), strict=True)), value(term.R)
    units = (value.array([int(i == j) for i in range(len(columns))]) for j in range(len(columns)))
    squares = (value.add([x * x for x in column]) / value(term.X.n) for column in columns)
    return [(measure(blocks, unit, value), square) for unit, square in zip(units, squares, strict=True)]


def _on_l1_cones(term: Term, value: Any, is_wide: bool) -> Any:
    """On a set T, R ≤ max R(eⱼ)·‖·‖₁ and ‖·‖₁ ≤ R∗(1[T])·R, as no instance's norm depends on signs."""
    inside = list(map(bool, value(term.S)))
    first = [flag == is_wide for flag in inside]
    ratio = value.array(1)
    if not all(inside):
        sizes = [size for (size, _), flag in zip(_columns(term, value), first, strict=True) if flag]
        others = value.array([int(not flag) for flag in first])
        ratio = value.maximum(sizes) * dual_measure(value(term.R), others, value)
    width = symbol(term.key)  # no part of the term can have this name
    on_cone = value.changed({width: value(term.L) * ratio if is_wide else value(term.L) / ratio})
    on_cone.known |= {part: value(part) for part in (term.X, term.S)}
    return on_cone(RESTRICTED[term.op is NormFullEigenvalue](term.X, term.S, width))


def _on_a_set(term: Term, value: Any) -> Any:
    if not any(value(term.S)):
        return value.array(1)
    if term.op is not NormCompatibility:
        return value.enclosure(_on_l1_cones(term, value, True), _on_l1_cones(term, value, False))
    columns = (column for column, flag in zip(_columns(term, value), value(term.S), strict=True) if flag)
    least = value.sqrt(value.minimum([square / (size * size) for size, square in columns]))
    return value.enclosure(_on_l1_cones(term, value, True), least * value(SubspaceConstant(term.R, term.S)))


def _within(term: Term, value: Any) -> Any:
    if not value.sign(value(term.L)):
        return value.array(1)
    rooms = [(value.add([value(term.L), -size]), square) for size, square in _columns(term, value)]
    if not (squares := [square for room, square in rooms if -1 not in value.possible_signs(room)]):
        raise Undecided(term)
    return value.sqrt(value.enclosure(value(LeastEigenvalue(term.X)), value.minimum(squares)))


def _on_its_cone(tag: str, text: str, tex: str, ratio: str) -> Operator:
    return Operator(
        tag,
        "X: matrix n p, R: norm p, S: set p, L: scalar -> scalar",
        text=text + "{X:unless X}({S}, {L}; {R})",
        tex=tex + r"{X:unless X}\left({S}, {L}; {R}\right)",
        meaning=f"{{self}}² is the least {ratio}"
        " over {R}({_v}[{S}ᶜ]) ≤ {L:operand}·{R}({_v}[{S}]), and 1 if {S} is empty",
        sign=NONNEGATIVE,
        domain=lambda term: [term.L >= 0, *is_definite(term.R)],
        value=_on_a_set,
    )


_FIT = "‖{X}{_v}‖₂²/({X.n}·"
NormEigenvalue = _on_its_cone("NormEigenvalue", "κ", r"\kappa", _FIT + "‖{_v}[{S}]‖₂²)")
NormFullEigenvalue = _on_its_cone(
    "NormFullEigenvalue", "κ_full", r"\kappa_{{\mathrm{{full}}}}", _FIT + "‖{_v}‖₂²)"
)
NormCompatibility = _on_its_cone(
    "NormCompatibility",
    "φ",
    r"\phi",
    "{_Psi}²·" + _FIT + "{R}({_v}[{S}])²), where {_Psi} is the largest {R}({_u}[{S}]) over ‖{_u}‖₂ ≤ 1,",
)
EigenvalueWithin = Operator(
    "EigenvalueWithin",
    "X: matrix n p, R: norm p, L: scalar -> scalar",
    text="κ{X:unless X}({R} ≤ {L})",
    tex=r"\kappa{X:unless X}\left({R} \le {L}\right)",
    meaning="{self}² is the least " + _FIT + "‖{_v}‖₂²) over {R}({_v}) ≤ {L:operand}·‖{_v}‖₂, and 1 if only 0"
    " meets that",
    sign=NONNEGATIVE,
    domain=lambda term: [term.L >= 0, *is_definite(term.R)],
    value=_within,
)
NORM_RESTRICTED = (NormEigenvalue, NormFullEigenvalue)

_R = any_norm("R", p)
_fit, _in_cone = Norm2(X @ v) ** 2 / n, NormOf(_R, v[~S]) <= L * NormOf(_R, v[S])
_kappa, _full, _phi = (op(X, _R, S, L) for op in (*NORM_RESTRICTED, NormCompatibility))
_theta = EigenvalueWithin(X, _R, L)

OPERATORS = (*NORM_RESTRICTED, NormCompatibility, EigenvalueWithin)
AXIOMS = (
    Axiom(
        "norm_cone",
        "A design constant bounds its ratio in its norm's cone",
        Form([_kappa, v], Implies(_in_cone, _kappa**2 * Norm2(v[S]) ** 2 <= _fit)),
        Form([_full, v], Implies(_in_cone, _full**2 * Norm2(v) ** 2 <= _fit)),
        Form(
            [_phi, v],
            Implies(_in_cone, _phi**2 * NormOf(_R, v[S]) ** 2 <= SubspaceConstant(_R, S) ** 2 * _fit),
        ),
        Form([_theta, v], Implies(NormOf(_R, v) <= L * Norm2(v), _theta**2 * Norm2(v) ** 2 <= _fit)),
    ),
)
