"""What an axiom is: statements over variables, with side conditions. An instance is a substitution.

An instance is never false, whatever the terms: where they are defined it is true or undefined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.signatures import MATRIX, SCALAR, SET, STATEMENT, TEXT, VECTOR
from l1proofs.trusted.terms.term import Implies, Operator, Term
from l1proofs.trusted.terms.traversal import substitute

Bindings = dict[Term, Term]


def _variables(sort: str, *letters: str) -> Operator:
    lengths = "".join(f", {letter}: length" for letter in letters)
    return Operator(f"any {sort}", f"name: text{lengths} -> {sort} {' '.join(letters)}", is_variable=True)


any_text, any_scalar, any_margin = _variables(TEXT), _variables(SCALAR), _variables("margin")
any_statement, any_norm = _variables(STATEMENT), _variables("norm", "n")
any_vector, any_set, any_matrix = _variables(VECTOR, "n"), _variables(SET, "n"), _variables(MATRIX, "n", "p")

DEFINED = {
    sort: Operator(
        f"defined {sort}",
        f"x: {sort} -> statement",
        text="{x} is defined",
        tex=r"{x} \text{{ is defined}}",
        meaning="“· is defined” is never false: where its term has no value, it and its negation are undefined",
    )
    for sort in (SCALAR, VECTOR, SET, MATRIX, "margin", "norm")
}
"""True where its argument has a value, and undefined elsewhere."""


def where_defined(terms: Sequence[Term], statement: Term) -> Term:
    """An average is defined even where its inside is not, so it would not pass that on."""
    for term in terms:
        statement = Implies(DEFINED[term.sort](term), statement) if term.sort in DEFINED else statement
    return statement


@dataclass(frozen=True)
class Condition:
    """A test of the term that is put for a pattern. `words` says it, with {} for the pattern."""

    pattern: Term
    words: str
    test: Callable[[Term], bool]


@dataclass(frozen=True)
class Derived:
    """A variable that stands for a function of other terms, such as a derivative."""

    variable: Term
    words: str
    function: Callable[..., Term]
    arguments: tuple[Term, ...]


def fixed(*patterns: Term) -> list[Condition]:
    return [Condition(each, "{} is fixed, not random", lambda term: not term.is_random) for each in patterns]


@dataclass(frozen=True)
class Form:
    parameters: Sequence[Term]
    """A pattern for each argument."""
    statement: Term
    conditions: Sequence[Condition] = ()
    derived: Sequence[Derived] = ()


class Axiom:
    """Certificates hold its name and arguments, so neither changes. The first form that fits is used."""

    def __init__(self, name: str, words: str, *forms: Form) -> None:
        self.name, self.words, self.forms = name, words, forms

    def instance(self, arguments: Sequence[Term]) -> Term:
        """The statement, at points where the arguments are defined."""
        return where_defined(arguments, self.statement(arguments))

    def statement(self, arguments: Sequence[Term]) -> Term:
        unmet: list[tuple[str, Term]] = []
        for form, bindings in self.matches(arguments):
            tests = [(each, _filled(each.pattern, bindings)) for each in form.conditions]
            unmet = [(each.words, term) for each, term in tests if not each.test(term)]
            if not unmet:
                for each in form.derived:
                    bindings[each.variable] = each.function(*(_filled(a, bindings) for a in each.arguments))
                return _filled(form.statement, bindings)
        if unmet:
            raise StatementError(f"{self.name} needs that {unmet[0][0]}", unmet[0][1])
        wanted = " or ".join(dict.fromkeys(_described(form.parameters) for form in self.forms))
        given = ", ".join(["{}"] * len(arguments))
        raise StatementError(f"{self.name} takes {wanted}, of fitting lengths, not ({given})", *arguments)

    def matches(self, arguments: Sequence[Term]) -> Iterator[tuple[Form, Bindings]]:
        for form in self.forms:
            bindings: Bindings = {}
            if _all_match(form.parameters, arguments, bindings):
                yield form, bindings


def _described(patterns: Sequence[Term]) -> str:
    return f"({', '.join(p.sort if p.op.is_variable else p.op.tag for p in patterns)})"


def _all_match(patterns: Sequence[Term], terms: Sequence[Term], bindings: Bindings) -> bool:
    return len(patterns) == len(terms) and all(map(_match, patterns, terms, [bindings] * len(terms)))


def _match(pattern: Term, term: Term, bindings: Bindings) -> bool:
    """Each part of the pattern is bound, and not only its variables, as substitution stops at a name."""
    if not pattern.is_pattern:
        return pattern is term
    if pattern.op.is_variable:
        fits = pattern.sort == term.sort and _all_match(pattern.shape, term.shape, bindings)
    else:
        fits = pattern.op is term.op and _all_match(pattern.args, term.args, bindings)
    return fits and bindings.setdefault(pattern, term) is term


def _filled(pattern: Term, bindings: Bindings) -> Term:
    term = substitute(pattern, bindings)
    assert not term.is_pattern, "an axiom has a variable that its parameters do not bind"
    return term
