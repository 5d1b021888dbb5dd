"""A contradiction as a combination of products of rows and squares, proposed by an LP or an SDP."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, islice
from math import prod

from l1proofs.prover.arithmetic.algebra import coefficients, degree, factors, power, scalings, without
from l1proofs.prover.arithmetic.rows import UNIT, Row, multiple, product, square, total
from l1proofs.prover.arithmetic.systems import System
from l1proofs.prover.budget import Budget
from l1proofs.trusted.normal_form.polynomial import ONE, ZERO, Atom, Poly

MAX_COLUMNS = 1200
MAX_BASIS = 36
MAX_GRAM_ENTRIES = 1500


@dataclass(frozen=True)
class Product:
    """Rows to multiply, and their product once the scaled atoms are set to 1."""

    rows: tuple[Row, ...]
    poly: Poly

    @property
    def is_strict(self) -> bool:
        return all(row.is_strict for row in self.rows)


class ScaledSystem:
    """A system with some positive atoms set to 1. What is derived there lifts back, by homogeneity."""

    def __init__(self, system: System, preferred: Sequence[Atom]) -> None:
        self.signs = system.signs
        positive = [atom for atom in preferred or system.atoms if system.signs.is_positive(atom)]
        gradings = scalings((row.poly for row in system.rows), positive)
        self.weights = {t: w for t, w in gradings.items() if all(x.denominator == 1 for x in w.values())}
        self.atoms = [atom for atom in system.atoms if atom not in self.weights]
        rows = [*system.rows, *(system.signs.rows[a] for a in self.atoms if a in system.signs.rows)]
        singles = [Product((row,), without(row.poly, self.weights)) for row in rows]
        self.inequalities = [single for single in singles if not single.rows[0].is_equation]
        self.equations = [single for single in singles if single.rows[0].is_equation]
        self.degree = max((degree(single.poly) for single in singles), default=0)

    def monomials(self, limit: int) -> Iterator[Poly]:
        for size in range(limit + 1):
            for atoms in combinations_with_replacement(self.atoms, size):
                yield prod(map(Poly.atom, atoms), start=ONE)

    def _weight(self, poly: Poly, scaled: Atom) -> int:
        return int(sum(self.weights[scaled].get(atom, 0) * e for atom, e in next(iter(poly.terms), ())))

    def homogenised(self, poly: Poly) -> Poly:
        terms = [Poly([term]) for term in poly.terms.items()]
        for atom in self.weights:
            top = max(0, *(self._weight(term, atom) for term in terms))
            terms = [term * power(atom, top - self._weight(term, atom)) for term in terms]
        return sum(terms, ZERO)

    def lifted(self, row: Row) -> Row:
        """A homogeneous row, divided by the scaled atoms so that its weight is 0."""
        return row * product(self.signs.rows[atom] ** -self._weight(row.poly, atom) for atom in self.weights)

    def contradiction(self, addends: list[tuple[Fraction, Row]]) -> Row | None:
        result = total([(weight, self.lifted(row)) for weight, row in addends if weight])
        return result if result.literal.is_false else None


def combination(system: System, squares: bool, budget: Budget, preferred: Sequence[Atom] = ()) -> Row | None:
    """`preferred` are the atoms to set to 1, if scaling allows it."""
    if not system.rows or any(row.divides for row in system.rows):
        return None
    scaled = ScaledSystem(system, preferred)
    start = max(2, scaled.degree)
    for limit in range(start, start + (3 if squares else 2)):
        budget.remaining()
        false = _by_squares(scaled, limit) if squares else _by_products(scaled, limit)
        if false is not None:
            return false
    return None


def _products(generators: list[Product], limit: int, most: int) -> Iterator[Product]:
    """Products of at most `most` generators and of degree at most `limit`, the short ones first."""
    degrees = [max(1, degree(generator.poly)) for generator in generators]
    layer = [(Product((), ONE), 0, 0)]
    yield layer[0][0]
    for _ in range(most):
        previous, layer = layer, []
        for known, used, first in previous:
            for index in range(first, len(generators)):
                if used + degrees[index] <= limit:
                    extra = generators[index]
                    layer.append(
                        (
                            Product(known.rows + extra.rows, known.poly * extra.poly),
                            used + degrees[index],
                            index,
                        )
                    )
                    yield layer[-1][0]


def _likely_squares(scaled: ScaledSystem) -> list[Poly]:
    """Atoms of unknown sign, repeated factors, and what completes the square in a quadratic row."""
    found = [Poly.atom(atom) for atom in scaled.atoms if atom not in scaled.signs.rows]
    for single in scaled.inequalities:
        found += [factor for factor, count in factors(single.poly)[1] if count > 1]
        for atom in single.poly.atoms:
            parts = coefficients(single.poly, atom)
            if max(parts) == 2 and 1 in parts:
                found.append((parts[2] * Poly.atom(atom)).scaled(2) + parts[1])
    return list(dict.fromkeys(poly.scaled(1 / poly.leading) for poly in found))


def _multiples(scaled: ScaledSystem, limit: int) -> list[tuple[Poly, Product]]:
    return [(m, e) for e in scaled.equations for m in islice(scaled.monomials(limit - degree(e.poly)), 200)]


def _equation_rows(
    scaled: ScaledSystem, multiples: list[tuple[Poly, Product]], weights: list[Fraction]
) -> list[tuple[Fraction, Row]]:
    pairs = zip(weights, multiples, strict=True)
    return [(Fraction(1), multiple(scaled.homogenised(m).scaled(w), e.rows[0])) for w, (m, e) in pairs if w]


def _by_products(scaled: ScaledSystem, limit: int) -> Row | None:
    from l1proofs.prover.arithmetic.linear_programs import vanishing_combination

    squares = [Product((square(scaled.homogenised(p)),), p * p) for p in _likely_squares(scaled)]
    columns = list(islice(_products(scaled.inequalities + squares, limit, limit), MAX_COLUMNS))
    multiples = _multiples(scaled, limit)
    weights = vanishing_combination(
        [column.poly for column in columns],
        [column.is_strict for column in columns],
        [monomial * equation.poly for monomial, equation in multiples],
    )
    if weights is None:
        return None
    addends = [(w, product(column.rows)) for w, column in zip(weights, columns, strict=False) if w]
    return scaled.contradiction(addends + _equation_rows(scaled, multiples, weights[len(columns) :]))


def _by_squares(scaled: ScaledSystem, limit: int) -> Row | None:
    from l1proofs.prover.arithmetic.squares import Block, vanishing_squares

    products = list(islice(_products(scaled.inequalities, limit, 3), 120))
    owners, blocks = [], []
    for known in products:
        basis = list(islice(scaled.monomials((limit - degree(known.poly)) // 2), MAX_BASIS + 1))
        if known.is_strict or len(basis) == 1:
            owners.append((known, True))
            blocks.append(Block(known.poly, [ONE], known.is_strict))
        if len(basis) > 1 and len(set(known.rows)) == len(known.rows):
            owners.append((known, False))
            blocks.append(Block(known.poly, basis, False))
    sizes = [len(block.basis) for block in blocks]
    if not 1 < max(sizes) <= MAX_BASIS or sum(size * (size + 1) // 2 for size in sizes) > MAX_GRAM_ENTRIES:
        return None
    multiples = _multiples(scaled, limit)
    found = vanishing_squares(blocks, [monomial * equation.poly for monomial, equation in multiples])
    if found is None:
        return None
    addends = [
        (weight, product(known.rows) * (UNIT if is_plain else square(scaled.homogenised(poly))))
        for (known, is_plain), terms in zip(owners, found[0], strict=True)
        for weight, poly in terms
    ]
    return scaled.contradiction(addends + _equation_rows(scaled, multiples, found[1]))
