"""The sorts and shapes that an operator takes and gives, written as in "X: matrix n p, v: vector p -> vector n".

A part's kind is a sort, `length`, some words to choose from (`free|bounded`), or the tags that it may have
(`Support`). A letter after it is a length, and the same wherever it stands; the result's may also be a path
from the first part. A part called `name` makes the term a named one, and a part with a star may be repeated.
"""

from __future__ import annotations

from typing import NamedTuple

SCALAR, STATEMENT, VECTOR, SET, MATRIX, TEXT = "scalar", "statement", "vector", "set", "matrix", "text"
LENGTH = "length"


class Part(NamedTuple):
    name: str
    kinds: tuple[str, ...]
    lengths: tuple[str, ...]

    @property
    def is_choice(self) -> bool:
        return len(self.kinds) > 1 and self.kinds[0].islower()

    @property
    def is_text(self) -> bool:
        return self.is_choice or self.kinds == (TEXT,)


class Signature:
    def __init__(self, written: str) -> None:
        before, _, after = written.partition("->")
        self.sort, *self.shape = after.split()
        self.parts: list[Part] = []
        for part in filter(str.strip, before.split(",")):
            name, kinds, *lengths = part.replace(":", " ").split()
            self.parts.append(Part(name, tuple(kinds.split("|")), tuple(lengths)))
        self.positions = {part.name: position for position, part in enumerate(self.parts)}
        self.is_named = self.positions.get("name") == 0

    def spread(self, count: int) -> list[Part] | None:
        """The part that each of so many arguments is, or None if that is not their number."""
        if self.parts and self.parts[-1].name.startswith("*") and count:
            return (self.parts + self.parts[-1:] * count)[:count]
        return self.parts if count == len(self.parts) else None
