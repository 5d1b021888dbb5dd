"""Writing a proof down as a record, for the kernel to check."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

from l1proofs.prover.facts.sources import AxiomUse, Source
from l1proofs.trusted.kernel.encoding import Encoder
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import Theorem, check, write_statement
from l1proofs.trusted.normal_form.formula import Junction, Literal
from l1proofs.trusted.normal_form.linear_form import ADJOINT, MAP, MASK, NOTHING, LinearForm, Word
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.normal_form.polynomial import Atom, Poly
from l1proofs.trusted.terms.term import ZERO, Add, Correlations, Image, Masked, Mul, Pow, Sum, Term


@dataclass(frozen=True)
class Solution:
    sources: Sequence[Source]
    tree: Any
    """A refutation as the kernel reads it, but with each polynomial a `Poly` in the normaliser's atoms."""
    normaliser: Normaliser


def theorem_from(
    judgement: Judgement,
    events: Sequence[Term],
    solutions: Sequence[Solution],
    assumed: str | None = None,
    resting_on: Sequence[Theorem] = (),
) -> Theorem:
    """Write the record, and have the kernel check it."""
    encode, lemmas = Encoder(), list(resting_on)
    record = write_statement(judgement, encode) | {
        "events": [encode.tree(event) for event in events],
        "proofs": [_written(solution, lemmas, encode) for solution in solutions],
        "terms": encode.terms,
    }
    return check(record | ({} if assumed is None else {"assumed": assumed}), lemmas)


def lifted(theorem: Theorem, index: Term | None = None) -> Theorem:
    """That a pointwise theorem holds with probability 1, or else its sum over an index."""
    encode, judgement = Encoder(), theorem.judgement
    record = write_statement(judgement.summed(index) if index else judgement.lifted(), encode)
    over = encode.tree(index) if index else True
    return check(record | {"lifted": over, "events": [], "proofs": [], "terms": []}, [theorem])


def _written(solution: Solution, lemmas: list[Theorem], encode: Encoder) -> dict[str, Any]:
    """Adds what it cites to `lemmas`."""
    axioms, cites = [], []
    for source in solution.sources:
        if isinstance(source, AxiomUse):
            axioms.append([source.name, [encode.shared(argument) for argument in source.arguments]])
            continue
        if source.theorem not in lemmas:
            lemmas.append(source.theorem)
        pairs = [[encode.shared(symbol), encode.shared(term)] for symbol, term in source.replacements.items()]
        cites.append([lemmas.index(source.theorem), pairs])
    powers: list[list[int]] = []
    tree = _as_json(solution.tree, powers)
    table = atom_table((atom for atom, _ in powers), solution.normaliser)
    positions = {atom: position for position, atom in enumerate(table)}
    for power in powers:
        power[0] = positions[power[0]]
    atoms = [encode.shared(atom_term(atom, solution.normaliser)) for atom in table]
    return {"atoms": atoms, "axioms": axioms, "cites": cites, "refutation": tree}


def _as_json(tree: Any, powers: list[list[int]]) -> Any:
    """Adds each [atom, exponent] of the result to `powers`, to be renumbered."""
    if isinstance(tree, Poly):
        terms: list[Any] = [[str(c), list(map(list, monomial))] for monomial, c in tree.terms.items()]
        powers += [power for _, monomial in terms for power in monomial]
        return terms
    if isinstance(tree, dict):
        return {key: _as_json(part, powers) for key, part in tree.items()}
    return [_as_json(part, powers) for part in tree] if isinstance(tree, list) else tree


def atom_table(used: Iterable[Atom], normaliser: Normaliser) -> list[Atom]:
    """Some atoms and all that they are defined by, in the order that gives the kernel the same normal form."""
    found, waiting = set[Atom](), list(used)
    while waiting:
        if (atom := waiting.pop()) not in found:
            found.add(atom)
            op, *parts = normaliser.atoms.definitions[atom]
            waiting += _atoms_in(parts[:1] if op is Pow else parts)
    return sorted(found)


def _atoms_in(parts: Iterable[Any]) -> Iterator[Atom]:
    for part in parts:
        if isinstance(part, int):
            yield part
        elif isinstance(part, Poly | Literal):
            yield from (part if isinstance(part, Poly) else part.poly).atoms
        elif isinstance(part, Word):
            yield from (
                part.base,
                *(a for act in part.actions for a in (act.atom, act.fixes) if a != NOTHING),
            )
        elif isinstance(part, LinearForm):
            yield from _atoms_in([*part.terms, *part.terms.values()])
        elif isinstance(part, Junction):
            yield from _atoms_in(part.parts)


def atom_term(atom: Atom, normaliser: Normaliser) -> Term:
    """A term whose normal form is the atom."""
    if atom in normaliser.opaque:
        return normaliser.opaque[atom]
    op, *parts = normaliser.atoms.definitions[atom]
    if op is Pow:
        return as_term(parts[0], normaliser) ** Fraction(1, parts[1])
    return op(*(as_term(part, normaliser) for part in parts))


def as_term(normal: Poly | LinearForm | Word | Atom, normaliser: Normaliser) -> Term:
    """A term with this normal form."""
    if isinstance(normal, int):
        return normaliser.opaque[normal]
    if isinstance(normal, Poly):
        products = [
            Mul(coefficient, *(atom_term(atom, normaliser) ** exponent for atom, exponent in monomial))
            for monomial, coefficient in normal.terms.items()
        ]
        return Add(*products) if products else ZERO
    if isinstance(normal, LinearForm):
        return reduce(Sum, (as_term(c, normaliser) * as_term(w, normaliser) for w, c in normal.terms.items()))
    vector = normaliser.opaque[normal.base]
    for action in normal.actions:
        by = normaliser.opaque[action.atom]
        vector = (
            Masked(vector, by)
            if action.kind == MASK
            else {MAP: Image, ADJOINT: Correlations}[action.kind](by, vector)
        )
    return vector
