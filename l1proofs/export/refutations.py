"""Polynomials, formulas and refutations, as the data that library/Refutations.v checks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import Any

from l1proofs.trusted.kernel.refutation import Reader, weighted_sum
from l1proofs.trusted.normal_form.formula import TRUE, All, Formula, Literal, Some, compare, conjuncts
from l1proofs.trusted.normal_form.polynomial import Poly

RELATIONS = {">": "Above", ">=": "AtLeast", "=": "Equal"}
Known = dict[Formula, tuple[int, Formula]]
"""Each formula's place on the checker's stack, and the order that its parts have there."""


def whole(number: int) -> str:
    return str(number) if number >= 0 else f"({number})"


def fraction(number: Fraction) -> str:
    return f"{whole(number.numerator)} {number.denominator}"


def listed(items: Iterable[Any]) -> str:
    return f"[{'; '.join(map(str, items))}]"


def chained(links: Iterable[str], end: str) -> str:
    """(a (b end)), for the links a and b."""
    opened = [f"({link} " for link in links]
    return "".join(opened) + end + ")" * len(opened)


def poly_data(poly: Poly) -> str:
    def powers(monomial: Any) -> str:
        return chained((f"Mx {atom} {whole(exponent)}" for atom, exponent in monomial), "M0")

    return chained((f"Px {fraction(c)} {powers(monomial)}" for monomial, c in poly.terms.items()), "P0")


def formula_data(formula: Formula) -> str:
    if isinstance(formula, Literal):
        return f"(Lit {RELATIONS[formula.relation]} {poly_data(formula.poly)})"
    return f"({'All' if isinstance(formula, All) else 'Any'} {listed(map(formula_data, formula.parts))})"


class Transcript:
    """A refutation, and the formulas that it starts from, which lie below place 0 of the stack."""

    def __init__(self, tree: Any, read: Reader) -> None:
        self._read = read
        self._start: Known = {}
        self.data = self._tree(tree, {}, 0)
        self.premises = list(self._start)

    def _find(self, formula: Formula, known: Known) -> tuple[int, Formula]:
        return known.get(formula) or self._start.setdefault(formula, (-1 - len(self._start), formula))

    def _branch(self, formula: Formula, tree: Any, known: Known, height: int) -> str:
        parts = conjuncts(formula)[::-1]
        return self._tree(
            tree, known | {f: (height + k, f) for k, f in enumerate(parts)}, height + len(parts)
        )

    def _tree(self, tree: Any, known: Known, height: int) -> str:
        if "cases" in tree:
            branches = {self._read.formula(formula): branch for formula, branch in tree["cases"]}
            place, disjunction = self._find(Some(branches), known)
            assert isinstance(disjunction, Some)
            links = [
                f"Cases {0 if k else height - 1 - place} {self._branch(part, branches[part], known, height + k)}"
                for k, part in enumerate(disjunction.parts)
            ]
            return chained(links, f"(Absurd {0 if links else height - 1 - place})")
        if "split" in tree:
            poly = self._read.poly(tree["split"])
            above, below = compare(poly, ">="), compare(-poly, ">")
            if not isinstance(above, Literal):
                return self._tree(tree["then" if above == TRUE else "else"], known, height)
            sides = (
                self._branch(f, tree[key], known, height) for f, key in ((above, "then"), (below, "else"))
            )
            return f"(Split {poly_data(above.poly)} {' '.join(sides)})"
        return self._steps(tree["steps"], known, height)

    def _steps(self, steps: Sequence[Any], known: Known, height: int) -> str:
        links: list[str] = []
        done: dict[tuple[Any, ...], int] = {}
        places: list[int] = []

        def derive(rule: str, *used: int) -> int:
            if (rule, used) not in done:
                top = done[rule, used] = height + len(links)
                links.append(f"Step ({' '.join([rule, *(str(top - 1 - place) for place in used)])})")
            return done[rule, used]

        def scaled(weight: Fraction, place: int) -> int:
            return place if weight == 1 else derive(f"Scale {fraction(weight)}", place)

        for kind, *parts in steps:
            if kind == "known":
                places.append(self._find(self._read.formula(parts[0]), known)[0])
            elif kind == "sum":
                addends = [scaled(Fraction(weight), places[index]) for weight, index in parts[0]]
                places.append(reduce(lambda a, b: derive("Plus", a, b), addends or [derive("Square P0")]))
            else:
                polys = [poly_data(self._read.poly(part)) for part in parts if isinstance(part, list)]
                used = (places[part] for part in parts if isinstance(part, int))
                places.append(derive(" ".join([kind.capitalize(), *polys]), *used))
        return chained(links, f"(Absurd {height + len(links) - 1 - places[-1]})")


class Unread(Reader):
    """For a tree that holds formulas, and not their JSON."""

    def formula(self, tree: Any) -> Formula:
        return tree


def clash(formulas: Sequence[Formula]) -> Any:
    """A tree that refutes a formula together with its own negation. None if they are not such a pair."""
    known = list(dict.fromkeys(part for formula in formulas for part in conjuncts(formula)))
    literals = [formula for formula in known if isinstance(formula, Literal)]
    for first, second in product(literals, repeat=2):
        if weighted_sum([(Fraction(1), first), (Fraction(1), second)]).is_false:
            return {"steps": [["known", first], ["known", second], ["sum", [[1, 0], [1, 1]]]]}
        if (first.relation, second.relation, first.poly) == ("=", ">", second.poly):
            opposite = ["multiple", [["-1", []]], 0]
            return {"steps": [["known", first], ["known", second], opposite, ["sum", [[1, 1], [1, 2]]]]}
    choice = min((f for f in known if isinstance(f, Some)), key=lambda f: f.size, default=None)
    if choice is None:
        return None
    cases = []
    for part in choice.parts:
        if (branch := clash([part, *(formula for formula in known if formula != choice)])) is None:
            return None
        cases.append([part, branch])
    return {"cases": cases}
