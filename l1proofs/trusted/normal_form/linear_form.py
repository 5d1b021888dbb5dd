"""Vectors in normal form: polynomial combinations of words such as mask(S) Xt X beta."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from l1proofs.trusted.limits import spend
from l1proofs.trusted.normal_form.polynomial import Atom, Poly

MASK, MAP, ADJOINT = "mask", "map", "adjoint"
NOTHING = -1


class Action(NamedTuple):
    """A set's MASK, which puts zeros outside it, or a matrix as a MAP, or its ADJOINT."""

    kind: str
    atom: Atom
    fixes: Atom = NOTHING
    """For the mask of a support or of one index: the vector that it leaves as it is."""

    @property
    def transposed(self) -> Action:
        return self._replace(kind={MAP: ADJOINT, ADJOINT: MAP, MASK: MASK}[self.kind])


class Word(NamedTuple):
    """Actions on a base vector, the innermost first."""

    base: Atom
    actions: tuple[Action, ...] = ()

    def then(self, action: Action) -> Word:
        spend(0.5 + len(self.actions) / 20)
        if action.kind != MASK:
            return Word(self.base, (*self.actions, action))
        # Adjacent masks commute and are idempotent.
        start = len(self.actions)
        while start and self.actions[start - 1].kind == MASK:
            start -= 1
        masks = {*self.actions[start:], action}
        if start == 0:
            masks = {mask for mask in masks if mask.fixes != self.base}
        return Word(self.base, (*self.actions[:start], *sorted(masks)))

    def moved_onto(self, other: Word) -> Word:
        """The word w with <self, other> = <self.base, w>."""
        for action in reversed(self.actions):
            other = other.then(action.transposed)
        return other


def inner_key(first: Word, second: Word) -> tuple[Word, Word]:
    """One pair for all the ways of writing an inner product with adjoints."""
    forward = first.moved_onto(second)
    backward = forward.moved_onto(Word(first.base))
    forward = backward.moved_onto(Word(second.base))  # now reduced at both ends
    return min((Word(first.base), forward), (Word(second.base), backward))


class LinearForm:
    def __init__(self, terms: Iterable[tuple[Word, Poly]] = ()) -> None:
        total: dict[Word, Poly] = {}
        for word, coefficient in terms:
            spend(0.5 + len(word.actions) / 8)
            total[word] = total[word] + coefficient if word in total else coefficient
        self.terms = {word: total[word] for word in sorted(total) if total[word]}

    def __add__(self, other: LinearForm) -> LinearForm:
        return LinearForm([*self.terms.items(), *other.terms.items()])

    def times(self, factor: Poly) -> LinearForm:
        return LinearForm((word, coefficient * factor) for word, coefficient in self.terms.items())

    def then(self, action: Action) -> LinearForm:
        return LinearForm((word.then(action), coefficient) for word, coefficient in self.terms.items())

    def factored(self) -> tuple[Poly, LinearForm]:
        """(c, v) with self = c * v, and v the same for all multiples that differ by a common factor."""
        first = next(iter(self.terms.values()))
        ratios = {word: c.leading / first.leading for word, c in self.terms.items()}
        if all(self.terms[word] == first.scaled(ratio) for word, ratio in ratios.items()):
            return first, LinearForm((word, Poly.constant(ratio)) for word, ratio in ratios.items())
        return Poly.constant(first.leading), self.times(Poly.constant(1 / first.leading))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LinearForm) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(tuple(self.terms.items()))
