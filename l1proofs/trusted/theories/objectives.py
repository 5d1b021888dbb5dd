"""Which minimisation problems are accepted, and the plain structure that they are read into.

An objective is a sum of norms and squared 2-norms of affine maps, each times a coefficient ≥ 0. A constraint
is linear, or bounds such a sum. Such a problem is convex. It attains its minimum if it is feasible: the affine
maps take the linear constraints' polyhedron to a closed set, on which the sums bound all that they depend on.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.limits import spend
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.term import ONE, TRUE, ZERO, Add, And, Eq, Ge, Le, Mul, Pow, Sum, Term, literal
from l1proofs.trusted.terms.traversal import flattened, substitute
from l1proofs.trusted.theories.norms import ALL_NORMS
from l1proofs.trusted.theories.selections import Projected
from l1proofs.trusted.theories.vectors import NORMS, Entrywise, Inner, MinimumEntry, Norm2, Ones

LINEAR_IN = {
    core.Scaled: ("v",),
    core.Image: ("v",),
    core.Correlations: ("v",),
    core.Masked: ("v",),
    Projected: ("y",),
    Entrywise: ("u", "v"),
    Inner: ("u", "v"),
}
"""For each operator, the parts in each of which it is linear while the others are held. None has a domain."""
_SUMS = "a sum of norms and squared 2-norms of affine maps, each times a coefficient ≥ 0"


class Summand(NamedTuple):
    """coefficient·norm, or coefficient·norm² for a 2-norm. `norm.v` is affine in the variable."""

    coefficient: Term
    norm: Term
    is_squared: bool


class NormBound(NamedTuple):
    """The constraint that the summands add up to at most the limit, which is free of the variable."""

    summands: tuple[Summand, ...]
    limit: Term


class LinearConstraint(NamedTuple):
    """The constraint that an affine scalar, or each entry of an affine vector, is = 0, or else ≥ 0."""

    affine: Term
    is_equality: bool


class Minimisation(NamedTuple):
    """`objective` and `feasible` are as written. The objective is its summands plus a constant."""

    variable: Term
    objective: Term
    feasible: Term
    summands: tuple[Summand, ...]
    constraints: tuple[NormBound | LinearConstraint, ...]

    def at(self, term: Term, point: Term) -> Term:
        """No name holds the variable and each binder is named, so nothing is missed or captured."""
        return substitute(term, {self.variable: point})

    @property
    def all_summands(self) -> list[Summand]:
        bounds = (each for each in self.constraints if isinstance(each, NormBound))
        return [*self.summands, *(summand for bound in bounds for summand in bound.summands)]

    def change(self, affine: Term, step: Term) -> Term:
        """By how much an affine vector moves when the variable moves by a step."""
        return self.at(_linear_part(affine), step)


def read_problem(variable: Term, objective: Term, feasible: Term = TRUE) -> Minimisation:
    """Raises StatementError, with the term and the rule, unless the problem is accepted."""
    spend(sum(part.size * (1 + part.depth / 20) for part in (objective, feasible)) / 2)  # read as trees
    pieces = [(factor, part) for factor, part in _pieces(objective, ONE) if part.is_open]
    summands = tuple(_summand(*piece, variable, f"an objective must be {_SUMS}") for piece in pieces)
    relations = [relation for relation in flattened(And, feasible) if relation is not TRUE]
    constraints = tuple(_constraint(relation, variable) for relation in relations)
    return Minimisation(variable, objective, feasible, summands, constraints)


def _pieces(term: Term, factor: Term) -> Iterator[tuple[Term, Term]]:
    """factor·term as a sum of products, each of a coefficient that is free of the variable and a part."""
    varying = [part for part in term.args if part.is_open]
    if term.op is Add and varying:
        for part in term.args:
            yield from _pieces(part, factor)
    elif term.op is Mul and len(varying) == 1:
        yield from _pieces(varying[0], _product(factor, *(part for part in term.args if not part.is_open)))
    else:
        yield factor, term


def _product(*factors: Term) -> Term:
    parts = [part for factor in factors for part in flattened(Mul, factor)]
    number = ONE
    for part in (part for part in parts if part.op is core.Number):
        number = literal(number.value * part.value)
    parts = [number] * (number is not ONE) + [part for part in parts if part.op is not core.Number]
    return Mul(*parts) if len(parts) > 1 else (*parts, ONE)[0]


def _summand(coefficient: Term, part: Term, variable: Term, rule: str) -> Summand:
    norm, is_squared = part, False
    if part.op is Pow and part.base.op is Norm2 and part.exponent is literal(2):
        norm, is_squared = part.base, True
    elif part.op is Inner and part.u is part.v:
        norm, is_squared = Norm2(part.v), True
    if norm.op not in ALL_NORMS or any(other.is_open for other in norm.args[:-1]):
        raise StatementError(f"{{}} is not accepted: {rule}", part)
    _require_affine(norm.v, variable)
    return Summand(coefficient, norm, is_squared)


def _require_affine(term: Term, variable: Term) -> None:
    if term is variable or not term.is_open:
        return
    if term.op is core.Bound:
        raise StatementError(
            "{} is not accepted: it is the variable of another estimator than {}", term, variable
        )
    varying = [part for part in term.args if part.is_open]
    linear = [getattr(term, part) for part in LINEAR_IN.get(term.op, ())]
    if not (term.op is Sum or (len(varying) == 1 and varying[0] in linear)):
        raise StatementError("{} is not accepted: it must be affine in {}", term, variable)
    for part in varying:
        _require_affine(part, variable)


def _linear_part(affine: Term) -> Term:
    if affine.op is core.Bound:
        return affine
    if affine.op is Sum and not (affine.u.is_open and affine.v.is_open):
        return _linear_part(affine.u if affine.u.is_open else affine.v)
    return affine.op(*(_linear_part(part) if part.is_open else part for part in affine.args))


def _constraint(relation: Term, variable: Term) -> NormBound | LinearConstraint:
    if relation.op not in (Le, Ge, Eq):
        raise StatementError(
            "{} is not accepted: a constraint must be one relation with ≤, ≥ or =, or else the minimum may not"
            " be attained",
            relation,
        )
    if not relation.is_open:
        raise StatementError("{} is not accepted: a constraint must involve {}", relation, variable)
    low, high = relation.args[::-1] if relation.op is Ge else relation.args
    if relation.op is Eq and ZERO in (low, high) and (norm := high if low is ZERO else low).op in NORMS:
        _require_affine(norm.v, variable)
        return LinearConstraint(norm.v, is_equality=True)
    if relation.op is not Eq and high.op is MinimumEntry and not low.is_open:
        _require_affine(high.v, variable)
        return LinearConstraint(high.v if low is ZERO else high.v - low * Ones(high.v.n), is_equality=False)
    pieces = [*_pieces(low, ONE), *_pieces(high, -ONE)]
    varying = [(factor, part) for factor, part in pieces if part.is_open]
    if all(part.op is Inner and part.u is not part.v for _, part in varying):
        for _, part in varying:
            _require_affine(part, variable)
        return LinearConstraint(high - low, is_equality=relation.op is Eq)
    if relation.op is Eq:
        raise StatementError(
            "{} is not accepted: an equality must be linear, or else it is not convex", relation
        )
    rule = (
        f"a constraint must be linear, or else bound {_SUMS}, from above and by a term free of the variable"
    )
    limit = Add(ZERO, *(_product(-ONE, factor, part) for factor, part in pieces if not part.is_open))
    return NormBound(tuple(_summand(*piece, variable, rule) for piece in varying), limit)
