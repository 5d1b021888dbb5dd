"""Terms in Rocq's notation, in the words of library/Definitions.v."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from l1proofs.trusted.errors import Unsupported
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.term import AVERAGE, ONE, ZERO, Add, Mul, Number, Pow, Term, Whole, literal, sqrt
from l1proofs.trusted.terms.traversal import find, substitute
from l1proofs.trusted.theories.chance import Expectation, Integrable, Probability, StandardNormal
from l1proofs.trusted.theories.design import Extremal
from l1proofs.trusted.theories.vectors import AllIndices, Ones

OUTCOME, SPACE = "ω", "Ω"
CLOSED, APPLIED, LOOSEST = 0, 10, 200
SYNTAX: dict[str, tuple[str, int, tuple[int, ...]]] = {
    "+": ("{} + {}", 50, (50, 49)),
    "-": ("{} - {}", 50, (50, 49)),
    "*": ("{} * {}", 40, (40, 34)),
    "/": ("{} / {}", 40, (40, 34)),
    "opposite": ("- {}", 35, (34,)),
    "inverse": ("/ {}", 35, (34,)),
    **{
        tag: (f"{{}} {tag.replace('!=', '<>')} {{}}", 70, (69, 69))
        for tag in ("<=", "<", ">=", ">", "=", "!=")
    },
    "not": ("~ {}", 75, (CLOSED,)),
    "and": ("{} /\\ {}", 80, (79, 80)),
    "or": ("{} \\/ {}", 85, (79, 85)),
    "implies": ("{} -> {}", 99, (98, 99)),
    "true": ("True", CLOSED, ()),
    "false": ("False", CLOSED, ()),
    "Sum": ("{} ⊕ {}", 50, (50, 49)),
    "difference": ("{} ⊖ {}", 50, (50, 49)),
    "Scaled": ("{} · {}", 40, (APPLIED, 35)),
    "Image": ("{} @ {}", 35, (APPLIED, APPLIED)),
    "Correlations": ("{} ^T@ {}", 35, (APPLIED, APPLIED)),
    "Masked": ("{} ↾ {}", 32, (32, APPLIED)),
    "Intersection": ("{} ∩ {}", 40, (APPLIED, APPLIED)),
    "Union": ("{} ∪ {}", 50, (APPLIED, APPLIED)),
    "Difference": ("{} ∖ {}", 50, (APPLIED, APPLIED)),
    "Inner": ("⟨{}, {}⟩", CLOSED, (99, 99)),
    "Norm1": ("‖{}‖₁", CLOSED, (99,)),
    "Norm2": ("‖{}‖₂", CLOSED, (99,)),
    "NormInf": ("‖{}‖∞", CLOSED, (99,)),
}
"""For each head: its notation, how loosely that binds, and how loosely each part may."""
_ATTAINED = {
    "Compatibility": "compatibility",
    "RestrictedEigenvalue": "restricted_eigenvalue",
    "FullRestrictedEigenvalue": "full_restricted_eigenvalue",
    "LeastEigenvalue": "least_eigenvalue",
    "LargestEigenvalue": "largest_eigenvalue",
    "LeastBlockEigenvalue": "least_block_eigenvalue",
    "LargestBlockEigenvalue": "largest_block_eigenvalue",
}
OPAQUE = {
    **_ATTAINED,
    **{f"Extremal {tag}": f"extremal_{name}" for tag, name in _ATTAINED.items()},
    "Size": "size",
    "UnitVector": "unit_vector",
    "NonZeroCount": "count",
    "Signs": "signs",
    "SmallestEntry": "smallest_entry",
    "MinimumEntry": "minimum_entry",
    "Entrywise": "entrywise",
    "Peak": "peak",
    "ColumnNorms": "column_norms",
    "UniformRestrictedEigenvalue": "uniform_eigenvalue",
    "UniformFullRestrictedEigenvalue": "uniform_full_eigenvalue",
    "Coherence": "coherence",
    "normal_tail": "normal_tail",
    "normal_mean": "normal_mean",
}
"""The functions that the normal form does not look into."""
FUNCTIONS = OPAQUE | {
    "abs": "Rabs",
    "sign": "sign",
    "exp": "exp",
    "log": "ln",
    "sqrt": "sqrt",
    "max": "Rmax",
    "min": "Rmin",
    "real power": "Rpower",
    "Complement": "complement",
    "Above": "above",
}
AVERAGES = {Probability: "Pr", Expectation: "weak_mean", Integrable: "weakly_integrable"}
OF_A_LENGTH = {AllIndices: "all_indices", Ones: "ones"}


def not_in_library(term: Term) -> Unsupported:
    return Unsupported(f"the term {{}} ({term.op.tag}) is not yet in the Rocq library", term)


def held(term: Term) -> Term:
    """The same number, in a form that is not merged with a sum or a product that it is put into."""
    return Add(term) if term.op in (Number, Mul, Pow) else term


def _is_negative(term: Term) -> bool:
    first = term.args[0] if term.op is Mul else term
    return first.op is Number and first.value < 0


def _negated(term: Term) -> Term:
    if term.op is Number:
        return -term
    first, *rest = term.args
    return Mul(*rest) if rest and first.value == -1 else Mul(-first, *rest)


def remainder(probability: Term) -> Term:
    """1 − probability, as one would write it: δ for 1 − δ."""
    if probability.op is Number:
        return literal(1 - probability.value)
    others = [part for part in probability.args if part is not ONE]
    is_difference = probability.op is Add and len(others) == len(probability.args) - 1 > 0
    if is_difference and all(map(_is_negative, others)):
        return Add(*map(_negated, others))
    return 1 - probability


def _is_divisor(term: Term) -> bool:
    return term.op is Pow and term.exponent.op is Number and term.exponent.value < 0


def _root(power: Term) -> Term:
    if power.exponent.value.denominator > 2:
        raise Unsupported("the Rocq library has square roots only, and not yet {}", power)
    return power.base if power.exponent.value.denominator == 1 else sqrt(power.base)


def _divisor(power: Term) -> Term:
    whole, times = Whole(_root(power)), -power.exponent.value.numerator
    return whole if times == 1 else whole**times


def view(term: Term) -> tuple[str, Sequence[Term]]:
    """A head and parts, with differences and quotients written out. Text and proofs both follow this."""
    op, parts = term.op, term.args
    if op in (Add, Mul, core.And, core.Or) and len(parts) == 1:
        return view(parts[0])
    if _is_negative(term) and not (op is Number and term.value.denominator == 1):
        return "opposite", [_negated(term)]
    if op is Number and term.value.denominator != 1:
        return "/", [literal(term.value.numerator), literal(term.value.denominator)]
    if op is Add:
        *rest, last = sorted(parts, key=_is_negative)
        return ("-", [Add(*rest), _negated(last)]) if _is_negative(last) else ("+", [Add(*rest), last])
    if op is Mul:
        *rest, last = sorted(parts, key=_is_divisor)
        return ("/", [Mul(*rest), _divisor(last)]) if _is_divisor(last) else ("*", [Mul(*rest), last])
    if op is Pow:
        if term.exponent.op is not Number:
            return "real power", parts
        if _is_divisor(term):
            return "inverse", [_divisor(term)]
        if term.exponent is core.HALF:
            return "sqrt", [term.base]
        return "^", [_root(term), literal(term.exponent.value.numerator)]
    if op in (core.And, core.Or):
        return op.tag, [parts[0], op(*parts[1:])]
    if op is Extremal:
        return f"Extremal {term.constant.op.tag}", term.constant.args
    if op.chance == AVERAGE and find(StandardNormal, term):
        return _stand_in(term)
    return ("exp", [ONE]) if term is core.E else (op.tag, parts)


def _stand_in(average: Term) -> tuple[str, Sequence[Term]]:
    """See library/Chance.v."""
    inside, (Z, *_) = average.args[0], find(StandardNormal, average)
    if average.op is Probability:
        relation = inside.args[0] if inside.op is core.Not else inside
        below, above = (core.Ge, core.Le) if inside.op is core.Not else (core.Lt, core.Gt)
        if relation.op in (below, above):
            level, variable = relation.args if relation.op is below else relation.args[::-1]
            if variable is Z and not level.is_random:
                return "normal_tail", [level]
    elif average.op in AVERAGES and inside.op is core.Exp:
        ends = [substitute(inside.x, {Z: end}) for end in (ZERO, ONE)]
        if not ends[0].is_random:
            return ("normal_mean", ends) if average.op is Expectation else ("normal_integrable", [])
    raise not_in_library(average)


class Speller:
    """Where `over_outcomes` is set, a random name is a function of the outcome. Otherwise it is any value."""

    def __init__(self, name: Callable[[Term], str], over_outcomes: bool) -> None:
        self.name, self.over_outcomes = name, over_outcomes

    def __call__(self, term: Term, at_most: int = CLOSED) -> str:
        text, level = self._spelt(term)
        return text if level <= at_most else f"({text})"

    def _spelt(self, term: Term) -> tuple[str, int]:
        head, parts = view(term)
        while term.op in (Add, Mul, core.And, core.Or) and len(term.args) == 1:
            term = term.args[0]
        if head in ("whole", "max", "min") and len(parts) == 1:
            return self._spelt(parts[0])
        if head == Number.tag:
            return str(term.value), CLOSED if term.value >= 0 else 75
        if head == "normal_integrable":
            return "1", CLOSED
        if core.is_length(term):
            return f"INR {self.name(term)}", APPLIED
        if term.name is not None or term.op is core.Bound:
            is_function = self.over_outcomes and term.is_random
            return (f"{self.name(term)} {OUTCOME}", APPLIED) if is_function else (self.name(term), CLOSED)
        if head == "^":
            return f"{self(parts[0], APPLIED)} ^ {parts[1]}", 30
        if head == "Sum" and term.v.op is core.Scaled and term.v.factor is -ONE:
            head, parts = "difference", [term.u, term.v.v]
        if head in ("max", "min"):
            parts = [parts[0], term.op(*parts[1:])]
        if head in SYNTAX:
            notation, level, levels = SYNTAX[head]
            return notation.format(*map(self, parts, levels)), level
        if head in FUNCTIONS:
            return " ".join([FUNCTIONS[head], *map(self, parts)]), APPLIED
        if term.op in OF_A_LENGTH:
            return f"{OF_A_LENGTH[term.op]} {self.name(parts[0])}", APPLIED
        if term.op in AVERAGES and self.over_outcomes:
            return f"{AVERAGES[term.op]} {self.variable(parts[0])}", APPLIED
        raise not_in_library(term)

    def variable(self, term: Term) -> str:
        """An event or a number, as a function of the outcome."""
        return f"(fun {OUTCOME} : {SPACE} => {self(term, LOOSEST)})"

    def type(self, term: Term) -> str:
        kind = {"scalar": "nat" if core.is_length(term) else "R", "set": "indices"}.get(term.sort, term.sort)
        return " ".join([kind, *map(self.name, term.shape)])
