"""What a proof may cite: instances of axioms, and theorems."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from l1proofs.language.operands import worded
from l1proofs.language.translation import to_term
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.kernel.judgements import Judgement, specialised
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.axioms import DEFINED
from l1proofs.trusted.terms.term import TRUE, Implies, Term
from l1proofs.trusted.theories.sparsity import Support
from l1proofs.trusted.theories.table import AXIOMS

_IN_A_NAME = str.maketrans(
    {"\u0302": "_hat", "\u0303": "_tilde", "\u0304": "_bar", "∗": "_star", "ᵀ": "'", "ᶜ": "^c", "·": "*"}
)
"""A name would show these characters as codes."""


@contextmanager
def in_users_notation() -> Iterator[None]:
    try:
        yield
    except StatementError as error:
        raise type(error)(worded(error)) from None


@dataclass(frozen=True)
class AxiomUse:
    name: str
    arguments: tuple[Term, ...]

    def statement(self) -> Term:
        return AXIOMS[self.name].instance(self.arguments)


@dataclass(frozen=True, eq=False)
class Lemma:
    name: str
    theorem: Theorem
    replacements: Mapping[Term, Term] = field(default_factory=dict)

    def statement(self) -> Term:
        return specialised(self.theorem.judgement.as_fact(), self.replacements)


Source = AxiomUse | Lemma
Prover = Callable[[Judgement, tuple[Source, ...]], Theorem | None]
"""Proves a lemma from just these facts."""


def uses(*facts: Sequence[Any]) -> tuple[Source, ...]:
    """Each is the name of an axiom, then its arguments."""
    return tuple(AxiomUse(name, tuple(arguments)) for name, *arguments in facts)


def fact(name: str, *arguments: Any) -> AxiomUse:
    """An axiom at the given terms, for `using=`: `fact("holder", u, v)`."""
    if name not in AXIOMS:
        raise StatementError(f"there is no axiom named {name!r}")
    with in_users_notation():
        use = AxiomUse(name, tuple(map(to_term, arguments)))
        use.statement()  # refuses unfit arguments at once
    return use


def support_of(vector: Term) -> Term:
    """For a vector whose support the statement does not name."""
    if vector.name and vector.name.isascii() and vector.name.isidentifier():
        return Support(f"supp_{vector.name}", vector)
    return Support(f"supp({as_text(vector).translate(_IN_A_NAME)})", vector)


def without_guards(statement: Term) -> Term:
    """A source's statement without the premises which say only that its arguments are defined."""
    while statement.op is Implies and (statement.premise is TRUE or statement.premise.op in DEFINED.values()):
        statement = statement.conclusion
    return statement
