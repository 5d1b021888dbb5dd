"""Any estimator in floats, and the proposal that lets the recheck compute it exactly."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import fmpq

from l1proofs.falsify.evaluate.lasso import exact_solution, seed_of
from l1proofs.falsify.evaluate.regressions import fitted
from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.exact import designs, faces, matrices, programs
from l1proofs.trusted.exact.numbers import dot
from l1proofs.trusted.exact.programs import AT_LEAST, ConvexPiece, Program
from l1proofs.trusted.recheck.minimisers import evaluate_parts, exact_map, program_of
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.instance import Rule
from l1proofs.trusted.terms.term import Operator, Term
from l1proofs.trusted.theories.estimators import ESTIMATORS
from l1proofs.trusted.theories.regressions import lasso_of, regression_of
from l1proofs.trusted.theories.selections import Projected
from l1proofs.trusted.theories.vectors import Inner

if TYPE_CHECKING:
    from l1proofs.solvers.conic.solve import ConicSolution


def float_map(affine: Term, variable: Term, value: Any) -> tuple[Any, Any]:
    length, op = value.whole(variable.n), affine.op
    if affine is variable:
        return np.eye(length), np.zeros(length)
    if not affine.is_open:
        offset = np.atleast_1d(_plain(affine, value))
        return np.zeros((len(offset), length)), offset
    if op in (core.Sum, core.Add):
        rows, offsets = zip(*(float_map(part, variable, value) for part in affine.args), strict=True)
        return value.add(rows), value.add(offsets)
    (inner,), held = ([part for part in affine.args if part.is_open == flag] for flag in (True, False))
    (A, a), known = float_map(inner, variable, value), [_plain(part, value) for part in held]
    if op is Projected:
        columns = known[0] * known[1]
        acting = columns @ np.linalg.pinv(columns, 1e-12)
    elif op in (core.Image, core.Correlations, Inner):
        acting = known[0].T if op is core.Correlations else np.atleast_2d(known[0])
    else:
        factor = np.prod(known, axis=0)
        return A * factor[..., None], a * factor
    return acting if inner is variable else value.dot(acting, A), value.dot(acting, a)


def _plain(term: Term, value: Any) -> np.ndarray:
    entries = np.asarray(value(term))
    if entries.dtype.hasobject:
        raise Undecided(term)
    return entries.astype(float, copy=False)


def in_floats(program: Program) -> Program:
    pieces = [
        ConvexPiece(kind, np.array(A, float), np.array(a, float), float(c), np.array(weights, float), owner)
        for kind, A, a, c, weights, owner in program.pieces
    ]
    limits = list(map(float, program.limits))
    if not all(np.isfinite(part).all() for part in (limits, *(x for piece in pieces for x in piece[1:]))):
        raise Undecided("a problem is out of the range of floats")
    return Program(program.size, pieces, limits)


def _solved(program: Program, seed: int) -> ConicSolution:
    from l1proofs.solvers.conic.solve import solve

    solution = solve(in_floats(program), seed)
    if solution.is_feasible and solution.faces is None:
        raise Undecided("no minimiser was found to the last digit")
    return solution


def _any_vector(length: int, seed: int) -> list[int]:
    rng = np.random.default_rng(seed)
    return (rng.integers(-2, 3, length) * rng.choice([0, 1, 1000])).tolist()


def _minimiser(estimator: Term, value: Any) -> np.ndarray:
    if estimator in value.data:
        return value.array(value.data[estimator])
    if regression := regression_of(estimator):
        evaluate_parts(estimator, value)
        if (found := fitted(regression, value, seed_of(estimator, value))) is not None:
            return found
    program, length = program_of(estimator, value, float_map), value.whole(estimator.n)
    numbers = [*program.limits, *(x for piece in program.pieces for x in (piece.coefficient, *piece.weights))]
    if not all(isinstance(number, float | int) for number in numbers):
        raise Undecided("a problem's data are only enclosed")
    solution = _solved(program, seed := seed_of(estimator, value))
    return solution.point.x[:length] if solution.is_feasible else np.array(_any_vector(length, seed), float)


def _rational(entries: np.ndarray, is_short: bool = False) -> list[fmpq]:
    """Nearby, and with small denominators if it `is_short`."""
    unit = Fraction(10) ** int(np.log10(np.abs(entries).max(initial=0.0) or 1.0))
    found = [
        (Fraction(x) / unit).limit_denominator(100 if is_short else 10**8) * unit for x in entries.tolist()
    ]
    return [fmpq(*each.as_integer_ratio()) for each in found]


def _on_its_face(solution: ConicSolution, is_short: bool) -> dict[str, Any]:
    from l1proofs.solvers.conic.polish import gradient

    (x, prices, pulls), proposed = solution.point, []
    for piece, face, z in zip(solution.program.pieces, solution.faces or (), pulls, strict=True):
        multipliers = z - prices[piece.owner] * gradient(piece, face, piece.matrix @ x + piece.offset)
        proposed.append(
            {
                "ties": np.column_stack(face[:3]).tolist(),
                "multipliers": _rational(multipliers[face.first], is_short),
                "ranks": face.ranks.tolist(),
            }
        )
    own_prices = [_rational(price[None], is_short)[0] for price in prices[1:]]
    return {"start": _rational(x, is_short), "prices": own_prices, "faces": proposed}


def _infeasibility(program: Program, solution: ConicSolution) -> dict[str, Any]:
    """Rounded pulls, moved to balance exactly. The prices rise a little to leave room for that."""
    _, prices, rough = solution.point
    largest = max((np.abs(z).max() for z in rough), default=0.0)
    pulls = [
        _rational(
            z * (np.abs(z) > 1e-7 * largest) * bool(piece.owner or piece.kind in (programs.EQUAL, AT_LEAST))
        )
        for piece, z in zip(program.pieces, rough, strict=True)
    ]
    if places := [(k, j) for k, z in enumerate(pulls) for j, entry in enumerate(z) if entry != 0]:
        inverse = matrices.pseudo_inverse(designs.rational([program.pieces[k].matrix[j] for k, j in places]))
        left = programs.pulled(program, pulls)
        for (k, j), column in zip(places, zip(*inverse, strict=True), strict=True):
            pulls[k][j] -= dot(column, left)
    return {"prices": _rational(np.maximum(prices[1:], 0) * (1 + 1e-5)), "pulls": pulls}


def _choices(program: Program, solution: ConicSolution, point: list[Any] | None) -> Iterator[dict[str, Any]]:
    """Proposals for a problem that may have many minimisers. The start then shows, so simple ones come first."""
    from l1proofs.solvers.conic.polish import polished

    if point is not None:  # all minimisers share their prices and pulls
        start = solution.point._replace(x=np.append(np.array(point, float), solution.point.x[len(point) :]))
        if found := polished(solution.program, start):
            own = _on_its_face(replace(solution, point=found.point, faces=found.faces), is_short=False)
            yield own | {"start": point + own["start"][len(point) :]}
    yield from (_on_its_face(solution, is_short) for is_short in (True, False))
    central = _solved(program, 0)  # the edge of the set of minimisers may be too degenerate to enclose
    yield from (_on_its_face(central, is_short) for is_short in (True, False))


def proposal(estimator: Term, value: Any, point: list[Any] | None = None) -> dict[str, Any]:
    """It leads to the point, if one is given and is a minimiser."""
    if lasso_of(estimator):
        return exact_solution(estimator, value)
    program, seed = program_of(estimator, value, exact_map), seed_of(estimator, value)
    if point is not None and not value.fits(estimator, point := value.array(point)):
        raise Undecided(estimator)
    solution = _solved(program, seed)
    if not solution.is_feasible:
        return _infeasibility(program, solution) | {
            "start": point or _any_vector(value.whole(estimator.n), seed)
        }
    for choice in _choices(program, solution, point) if point or solution.has_flat_directions else ():
        with suppress(ValueError, ArithmeticError):
            faces.minimiser(program, choice, value)
            return choice
    return _on_its_face(solution, is_short=False)


PROPOSALS: dict[Operator, Rule] = dict.fromkeys(ESTIMATORS, proposal)
RULES: dict[Operator, Rule] = dict.fromkeys(ESTIMATORS, _minimiser)
