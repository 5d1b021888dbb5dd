"""Showing that no constant works: a counter-model that stays one as it is scaled up with the constant."""

from __future__ import annotations

from itertools import product
from typing import Any

import z3

from l1proofs.prover.arithmetic.rows import Row
from l1proofs.prover.arithmetic.systems import Item, System
from l1proofs.prover.arithmetic.z3_adviser import SCHEDULE, Z3Adviser
from l1proofs.prover.arithmetic.z3_models import Z3Model
from l1proofs.trusted.normal_form.polynomial import Atom

ACCEPTED = {">": (1,), ">=": (0, 1), "=": (0,)}


def scales_up(system: System, constant: Atom, adviser: Z3Adviser) -> bool:
    """Whether some model gives others, for all large t, when each atom is multiplied by a power of t.

    The constant is multiplied by t itself, and the other atoms in `system.values` stay as they are.
    """
    model, context = Z3Model(adviser, system), adviser.context
    if not model.start():
        return False
    values = {atom: model.value(atom) for atom in model.variables}
    values |= {atom: z3.RealVal(str(value), context) for atom, value in system.values.items()}
    powers = {atom: z3.FreshReal(ctx=context) for atom in model.variables}
    powers |= {atom: z3.RealVal(int(atom == constant), context) for atom in system.values}
    zero, true = z3.RealVal(0, context), z3.BoolVal(True, context)

    def sign(number: Any) -> int:
        return z3.is_true(z3.simplify(number > 0)) - z3.is_true(z3.simplify(number < 0))

    def stays_true(item: Item) -> Any:
        if not isinstance(item, Row):
            return z3.Or([z3.And([true, *map(stays_true, branch)]) for branch in item.open.values()])
        if not all(sign(values[atom]) for atom in item.poly.denominators):
            return z3.Not(true)
        total = zero
        growths: dict[int, list[Any]] = {1: [], 0: [], -1: []}
        for monomial, coefficient in item.poly.terms.items():
            term, growth = z3.RealVal(str(coefficient), context), zero
            for atom, exponent in monomial:
                for _ in range(abs(exponent)):
                    term = term * values[atom] if exponent > 0 else term / values[atom]
                growth += exponent * powers[atom]
            total += term
            growths[sign(term)].append(growth)
        holds = z3.BoolVal(sign(total) in ACCEPTED[item.relation], context)
        pairs = list(product(growths[1], growths[-1]))
        if item.is_equation:
            return z3.And([holds, *(up == down for up, down in pairs)])
        # It holds now and no negative term outgrows a positive one, or one positive term outgrows them all.
        leads = (z3.And([true, *(up > down for down in growths[-1])]) for up in growths[1])
        return z3.Or([z3.And([holds, *(up >= down for up, down in pairs)]), *leads])

    solver = adviser.solver(*SCHEDULE[-1])
    adviser.add(solver, map(stays_true, system.items))
    return adviser.run(solver) == z3.sat
