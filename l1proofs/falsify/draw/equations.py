"""Meeting equalities by substitution: each is solved for one scalar leaf, which it then defines."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from contextlib import suppress

import sympy as sp

from l1proofs.falsify.draw.tightening import is_integer
from l1proofs.language.translation import evaluated, to_term
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.recheck.outcomes import has_law
from l1proofs.trusted.terms.instance import inputs
from l1proofs.trusted.terms.signatures import SCALAR
from l1proofs.trusted.terms.term import ARITHMETIC, Term
from l1proofs.trusted.terms.traversal import leaves
from l1proofs.trusted.theories.chance import Statistic
from l1proofs.trusted.theories.scalars import Level, Named

Definitions = dict[Term, list[Term]]
"""Each defined leaf with its solutions."""


def reach(used: Iterable[Term], definitions: Definitions) -> set[Term]:
    """Some leaves, and those that define them."""
    found, waiting = set(), list(used)
    while waiting:
        if (leaf := waiting.pop()) not in found:
            found.add(leaf)
            waiting.extend(inner for solution in definitions.get(leaf, ()) for inner in inputs(solution))
    return found


def _opened(term: Term, leaf: Term, definitions: Definitions) -> Term:
    """The term with every name written out that hides the leaf."""
    if term is leaf or leaf not in reach(inputs(term), definitions):
        return term
    if term.op is Named or term in definitions:
        return _opened(term.body if term.op is Named else definitions[term][0], leaf, definitions)
    return term.op(*(_opened(arg, leaf, definitions) for arg in term.args)) if term.op in ARITHMETIC else term


def _isolated(side: sp.Expr, other: sp.Expr, leaf: sp.Expr) -> list[sp.Expr]:
    """Candidates for the leaf in side = other. A false one only costs a rejected instance."""
    if side == leaf:
        return [other]
    inner = [part for part in side.args if part.has(leaf)]
    if len(inner) != 1:
        polynomial = sp.numer(sp.together(side - other)).as_poly(leaf)
        if polynomial is None or polynomial.degree() not in (1, 2):
            return []
        *a, b, c = polynomial.all_coeffs()
        return [(sign * sp.sqrt(b**2 - 4 * a[0] * c) - b) / (2 * a[0]) for sign in (1, -1)] if a else [-c / b]
    (part,) = inner
    if side.is_Add or side.is_Mul:
        rest = side.func(*(argument for argument in side.args if argument is not part))
        targets = [other - rest if side.is_Add else other / rest]
    elif side.is_Pow and part is side.base:
        targets = [other ** (1 / side.exp)]
        if side.exp.is_integer and not part.is_nonnegative:
            targets.append(-(sp.Abs(other) ** (1 / side.exp)))
    elif side.is_Pow:
        targets = [sp.log(other) / sp.log(side.base)]
    else:
        targets = {sp.exp: [sp.log(other)], sp.log: [sp.exp(other)], sp.Abs: [other, -other]}.get(
            side.func, []
        )
    return [solution for target in targets for solution in _isolated(part, target, leaf)]


def _solutions(equation: Term, leaf: Term, definitions: Definitions) -> list[Term]:
    """Sympy only proposes them: each instance is checked against the equation."""
    left, right = (evaluated(_opened(side, leaf, definitions)) for side in equation.args)
    unknown, solutions = evaluated(leaf), []
    if left.has(unknown) == right.has(unknown):
        left, right = left - right, sp.S.Zero
    for found in _isolated(left, right, unknown) if left.has(unknown) else _isolated(right, left, unknown):
        with suppress(StatementError):  # it is infinite, or not real
            solution = to_term(found)
            # A vector cannot be drawn before its length, nor noise before its scale.
            if leaf not in reach(leaves(*reach(inputs(solution), definitions)), definitions):
                solutions.append(solution)
    return solutions


def define(
    equations: Iterable[Term],
    taken: Collection[Term],
    preferred: Collection[Term],
    has_probability: bool,
    earlier: Definitions,
) -> Definitions:
    """Solve each equation that allows it for a leaf that is not `taken`.

    Under a probability only a statistic may be defined by the noise.
    """
    definitions = dict(earlier)
    for equation in equations:
        used = reach(inputs(equation), definitions)
        is_noisy = has_probability and any(map(has_law, used))
        candidates = [
            leaf
            for leaf in leaves(equation, *(solution for found in definitions.values() for solution in found))
            if leaf in used and leaf.sort == SCALAR and leaf not in taken and leaf not in definitions
            if leaf.op is Statistic or not is_noisy
        ]
        candidates.sort(
            key=lambda leaf: (
                leaf not in preferred,
                leaf not in equation.args,  # noqa: B023
                is_integer(leaf),
                leaf.op is Level,
                leaf.op is not Statistic,
            )
        )
        for leaf in candidates:
            if found := _solutions(equation, leaf, definitions):
                definitions[leaf] = found
                break
    return definitions
