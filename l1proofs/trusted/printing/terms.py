"""Terms and statements as Unicode text and as LaTeX, in the order that a statistician writes them.

Sums and products are flattened and ordered, addends of 0 and factors of 1 are left out, and roots are
grouped. None of this changes a value or a domain, and nothing cancels.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, reduce
from hashlib import sha256
from string import Formatter
from typing import NamedTuple

from l1proofs.trusted.limits import spend
from l1proofs.trusted.printing.names import unused_name
from l1proofs.trusted.printing.notation import TEX, TEXT, Level, Piece, Style
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.signatures import SCALAR
from l1proofs.trusted.terms.symbols import Symbol, signs_of
from l1proofs.trusted.terms.term import TRUE, ZERO, Add, Mul, Number, Pow, Term, is_length, literal
from l1proofs.trusted.terms.traversal import flattened, walk

MATRIX_PRODUCTS = (core.Image, core.Correlations)
LEADING_NAMES = ("C", "c", "n")
"""As in Cλ²s and nφ²."""
_HALF = Fraction(1, 2)


def as_text(term: Term) -> str:
    return Printer().show(term)


def as_latex(term: Term) -> str:
    return Printer().show(term, TEX)


def stated_condition(term: Term) -> Term | None:
    """The [P] of "[P] > 0", which prints as P. An operator in square brackets is 1 if P holds, else 0."""
    return term.lhs if term.op is core.Gt and term.rhs is ZERO and is_condition(term.lhs) else None


def is_condition(term: Term) -> bool:
    return term.op.text.startswith("[")


class _Factor(NamedTuple):
    base: Term
    exponent: Fraction = Fraction(1)
    is_below: bool = False


class Printer:
    """Remembers what it has printed, and charges for each use by its length."""

    def __init__(self) -> None:
        self._pieces: dict[tuple[Term, Style], Piece] = {}

    def show(self, term: Term, style: Style = TEXT) -> str:
        if (term, style) not in self._pieces:
            for part in walk(term, into_names=False) if term.depth > 20 else ():  # to spare the stack
                for each in (TEXT, style.inline, style):
                    self._piece(part, each)
        return self._piece(term, style).shown

    def filled(self, template: str, term: Term, style: Style = TEXT) -> str:
        """{X.n} is a part, {self} the term, and {_v} a bound letter, primed if a part has that name.

        The format `operand` brackets a part that would bind too loosely. The format `unless X` leaves out
        the usual part, which prints as X. It puts another in square brackets, or after any words before it.
        """
        fields = _fields(template)
        paths = [path for _, path, _ in fields if path and path[0] != "_"]
        parts = {path: reduce(getattr, path.split(".")[path.startswith("self") :], term) for path in paths}
        shown = []
        for words, path, spec in fields:
            shown.append(words)
            if path in parts:
                shown.append(self._part(parts[path], term, spec, style))
            elif path:
                shown.append(style.name(unused_name(path[1:], *parts.values())))
        return "".join(shown)

    def _part(self, part: Term, whole: Term, spec: str, style: Style) -> str:
        piece = self._piece(part, style)
        lead, is_optional, usual = spec.partition("unless ")
        if is_optional:
            return (
                ""
                if self.show(part) == usual
                else style.words(lead) + piece.shown
                if lead
                else f"[{piece.shown}]"
            )
        is_chain = part.op in MATRIX_PRODUCTS and whole.op in MATRIX_PRODUCTS
        shown = style.within(piece, Level.ATOM) if spec == "operand" and not is_chain else piece.shown
        # The template may add a script of its own.
        return f"{{{shown}}}" if style is not TEXT and part.name and re.search("[_^]", shown) else shown

    def _piece(self, term: Term, style: Style) -> Piece:
        if (piece := self._pieces.get((term, style))) is None:
            spend(5)
            piece = self._pieces[term, style] = self._composed(term, style)
        spend(0.5 + len(piece.shown) / 20)
        return piece

    def _composed(self, term: Term, style: Style) -> Piece:
        op = term.op
        if op is core.Text or (op is Number and term.value >= 0 and term.value.denominator == 1):
            return Piece(str(term.value))
        if op is Add:
            addends = [addend for addend in flattened(Add, term) if addend is not ZERO] or [ZERO]
            return self._sum(sorted(addends, key=self._place_in_sum), style)
        if op is core.Sum:
            return self._sum(term.args, style)
        if op is Pow and term.exponent.op is not Number:
            return self._real_power(term, style)
        if op in (Mul, Pow, Number):
            return self._product(flattened(Mul, term), style)
        if op is core.Scaled:
            return self._product([*flattened(Mul, term.factor), term.v], style)
        if op in core.ARITHMETIC:
            return self._function(term, style)
        if op in core.LOGIC:
            return self._statement(term, style)
        if not style.template:
            parts = [self.show(part, style) for part in term.args] if term.name is None else term.key
            return Piece("#" + sha256(f"{op.tag} {parts}".encode()).hexdigest())
        if op is core.Bound:
            return Piece(style.name(term.owner.value, term.sort))
        if op.signature.is_named:
            return Piece(
                style.name(term.name or str(term.args[0].name), term.sort) + getattr(op, style.template)
            )
        shown = self.filled(getattr(op, style.template), term, style)
        return Piece(style.fitted(shown), _template_level(op.text))

    def _function(self, term: Term, style: Style) -> Piece:
        if term.op is core.Whole:
            return self._piece(term.x, style)
        if term.op is core.Abs:
            return Piece(style.absolute(self.show(term.x, style)))
        if not term.args:
            return Piece(style.name("pi") if term is core.PI else style.call("exp", "1"))
        inner = style.inline if term.op in (core.Log, core.Exp) else style
        arguments = sorted(term.args, key=lambda argument: (argument.op is Number, self.show(argument)))
        return Piece(style.call(term.op.tag, ", ".join(self.show(each, inner) for each in arguments)))

    def _real_power(self, term: Term, style: Style) -> Piece:
        """It needs a base > 0, so it must not pass for a power with a rational exponent."""
        if re.fullmatch(r"[-+0-9/·() ]+", self.show(term.exponent)):
            return self._piece(core.Exp(term.exponent * core.Log(term.base)), style)
        return style.power(self._piece(term.base, style), self._piece(term.exponent, style.inline))

    def _statement(self, term: Term, style: Style) -> Piece:
        op = term.op
        if not term.args:
            return Piece(style.words(op.tag))
        if style.template and (condition := stated_condition(term)):
            return Piece(
                re.sub(r"^(\\left)?\[|(\\right)?\]$", "", self.show(condition, style)), Level.RELATION
            )
        if op is core.Not:
            return Piece(style.words("not ") + style.bracket(self.show(term.args[0], style)), Level.RELATION)
        parts = flattened(op, term) if op in (core.And, core.Or) else list(term.args)
        if op is core.And or (op is core.Implies and self.show(term.premise) == "true"):
            parts = [part for part in parts if self.show(part) != "true"] or [TRUE]
        if len(parts) == 1:
            return self._piece(parts[0], style)
        level = Level.RELATION if op in core.ACCEPTED_SIGNS else Level.CLAUSE
        joint = f" {style.signs[op.tag]} " if op.tag in style.signs else style.words(f" {op.tag} ")
        return Piece(joint.join(style.within(self._piece(p, style), Level(level + 1)) for p in parts), level)

    def _sum(self, addends: Sequence[Term], style: Style) -> Piece:
        if len(addends) == 1:
            return self._piece(addends[0], style)
        first, *rest = (self.show(addend, style) for addend in addends)
        return Piece(first + "".join(f" - {s[1:]}" if s[0] == "-" else f" + {s}" for s in rest), Level.SUM)

    def _place_in_sum(self, term: Term) -> tuple[bool, int, int, str, str]:
        """What is added before what is subtracted, and a bare term before one with a factor: P + λ‖β‖₁."""
        spend(term.size / 4)
        factors = flattened(Mul, term)
        kind = 2 if _has_logarithm(term) else 1 if term.op is Number else 0
        bases = [f.base for f in _factors(factors) if not f.is_below and f.base.op is not Number]
        return (
            _is_negated(factors),
            kind,
            len(bases),
            " ".join(sorted(map(self.show, bases), reverse=True)),
            self.show(term),
        )

    def _place(self, factor: _Factor) -> tuple[int, str]:
        """Numbers, parameters, counts, roots, logarithms, brackets, norms, and last a vector."""
        base, shown = factor.base, self.show(factor.base)
        if base.sort != SCALAR:
            return 9, shown
        if factor.exponent == _HALF:
            return 5, shown
        if not base.args:
            return 0, shown
        if base.name:
            return 1 if base.name in LEADING_NAMES else 3 if shown[0].isascii() else 2, shown
        if base.op is Pow and base.exponent.op is not Number:
            return self._place(_Factor(base.base))
        if base.op not in core.ARITHMETIC:
            # The dual norm goes first, as in Hölder's inequality.
            return (8, " " * shown.endswith("∞") + shown) if shown[0] in "‖⟨" else (4, shown)
        return 7 if base.op is Add else 6, shown

    def _product(self, terms: Sequence[Term], style: Style) -> Piece:
        spend(sum(term.size for term in terms) / 4)
        factors = list(_factors(terms))
        roots = [factor for factor in factors if factor.exponent == _HALF]
        if _can_share_a_root(roots):
            shared = style.root(self._quotient([f for root in roots for f in _under_root(root)], style))
            piece = self._quotient([factor for factor in factors if factor.exponent != _HALF], style, shared)
        else:
            piece = self._quotient(factors, style)
        return Piece("-" + style.within(piece, Level.QUOTIENT), Level.SUM) if _is_negated(terms) else piece

    def _quotient(self, factors: Sequence[_Factor], style: Style, root: Piece | None = None) -> Piece:
        factors = sorted(factors, key=self._place)
        above = [self._power(factor, style) for factor in factors if not factor.is_below]
        below = [self._power(factor, style) for factor in factors if factor.is_below]
        if root and below and r"\frac" in root.shown:
            return style.product([style.fraction(style.product(above), style.product(below)), root])
        if root:
            above.insert(sum(not f.is_below and self._place(f)[0] < 5 for f in factors), root)
        return style.fraction(style.product(above), style.product(below)) if below else style.product(above)

    def _power(self, factor: _Factor, style: Style) -> Piece:
        base = self._piece(factor.base, style)
        if factor.exponent in (1, _HALF):
            return base if factor.exponent == 1 else style.root(base)
        return style.power(base, self._piece(literal(factor.exponent), style.inline))


def _factors(terms: Sequence[Term]) -> Iterator[_Factor]:
    """Without the signs of the numbers."""
    for term in terms:
        if term.op is Number:
            top, bottom = abs(term.value.numerator), term.value.denominator
            yield from [_Factor(literal(top))] * (top != 1)
            yield from [_Factor(literal(bottom), is_below=True)] * (bottom != 1)
        elif term.op is Pow and term.exponent.op is Number:
            yield _Factor(term.base, abs(term.exponent.value), term.exponent.value < 0)
        else:
            yield _Factor(term)


def _is_negated(factors: Sequence[Term]) -> bool:
    return sum(factor.op is Number and factor.value < 0 for factor in factors) % 2 == 1


def _has_logarithm(term: Term) -> bool:
    return term.op in (core.Log, core.Exp) or (
        term.op in core.ARITHMETIC and any(map(_has_logarithm, term.args))
    )


def least_sign(term: Term) -> int:
    """1 if it is plainly positive wherever it is defined, 0 if plainly not negative, and otherwise -1."""
    if term.op is Number:
        return (term.value > 0) - (term.value < 0)
    if term.op is Symbol:
        return min(signs_of(term))
    if term.op in (Add, Mul, Pow):
        signs = [least_sign(part) for part in (term.args[:1] if term.op is Pow else term.args)]
        return max(signs) if term.op is Add and min(signs) >= 0 else min(signs)
    if term.op is core.Log:  # of a positive integer, as in log(2p)
        return (
            0
            if all(is_length(f) or (f.op is Number and f.value >= 1) for f in flattened(Mul, term.x))
            else -1
        )
    sign = (term.body if term.op.tag == "Named" else term).op.sign
    return 1 if term is core.PI else {core.POSITIVE: 1, core.NONNEGATIVE: 0}.get(sign, -1)


def _can_share_a_root(roots: Sequence[_Factor]) -> bool:
    """sympy splits √(2·log(p)/n) in three. One root must be defined just where the three are."""
    if len(roots) < 2 or all(root.is_below for root in roots):
        return False
    signs = [least_sign(root.base) for root in roots]
    return sum(sign < 1 for sign in signs) <= 1 or min(signs) >= 0


def _under_root(root: _Factor) -> list[_Factor]:
    terms = flattened(Mul, root.base)
    if root.is_below or any(term.op is Number and term.value < 0 for term in terms):
        return [_Factor(root.base, is_below=root.is_below)]
    return list(_factors(terms))


@cache
def _fields(template: str) -> list[tuple[str, str, str]]:
    return [(words, path or "", spec or "") for words, path, spec, _ in Formatter().parse(template)]


@cache
def _template_level(template: str) -> Level:
    outside = re.sub(r"\{[^{}]*\}", "•", re.sub(r"\{[^{}]*:[^{}]*unless [^{}]*\}", "", template))
    outside = re.sub(r"[(\[⟨][^()\[\]⟨⟩]*[)\]⟩]|‖[^‖]*‖", "", outside)
    if " " in outside:
        return Level.SUM
    return Level.PRODUCT if outside.count("•") > 1 else Level.ATOM
