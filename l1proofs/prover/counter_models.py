"""Why a proof fails: values of the atoms that the facts allow, or a term that may be undefined."""

from __future__ import annotations

from collections.abc import Mapping

import sympy as sp

from l1proofs.prover.arithmetic.refuter import Refuter
from l1proofs.prover.arithmetic.z3_models import simple_model
from l1proofs.prover.budget import Budget, OutOfTime
from l1proofs.prover.facts.sources import without_guards
from l1proofs.prover.obligations import Obligation
from l1proofs.prover.scalars import ELEMENTARY, is_whole, visible
from l1proofs.trusted.normal_form.formula import Formula, negation
from l1proofs.trusted.normal_form.polynomial import Atom, Poly
from l1proofs.trusted.terms.signatures import SCALAR
from l1proofs.trusted.terms.term import AVERAGE, Exp, Log, Term
from l1proofs.trusted.terms.traversal import walk

SECONDS = 5.0


def expression(poly: Poly, values: Mapping[Atom, sp.Expr]) -> sp.Expr:
    return sp.Add(*(sp.Rational(c) * sp.Mul(*(values[a] ** e for a, e in m)) for m, c in poly.terms.items()))


def _conditions(obligation: Obligation) -> dict[Formula, Term]:
    conditions: dict[Formula, Term] = {}
    for statement in (*obligation.judgement.given, obligation.judgement.goal):
        conditions |= obligation.normaliser.conditions(statement)
    return conditions


def _averages_exist(obligation: Obligation) -> list[Formula]:
    """No fact shows that a mean or a limit exists. Their trials check that instead."""
    return [condition for condition, term in _conditions(obligation).items() if term.op.chance == AVERAGE]


def counter_model(obligation: Obligation) -> dict[Term, sp.Expr] | None:
    """Only the terms that the statement and what it cites show. exp and log are unknown functions here."""
    formulas = [*obligation.formulas([*obligation.cited, *obligation.tried]), *_averages_exist(obligation)]
    shown = [term for term in visible(*map(without_guards, obligation.shown)) if term.sort == SCALAR]
    terms = [term for term in shown if term.op in (Exp, Log) or term.op not in ELEMENTARY]
    polys = {term: obligation.normaliser.normal(term, {}) for term in terms}
    atoms: dict[Atom, Term] = {}
    for term, poly in polys.items():
        for atom in poly.atoms:
            atoms.setdefault(atom, term)
    whole = {atom for atom, term in atoms.items() if is_whole(term)}
    try:
        values = simple_model(formulas, list(atoms), whole, Budget(SECONDS))
    except OutOfTime:
        return None
    if values is None:
        return None
    return {
        term: expression(poly, values) for term, poly in polys.items() if values.keys() >= set(poly.atoms)
    }


def undefined_term(obligation: Obligation, refuter: Refuter, free_of: Term | None = None) -> Term | None:
    """The first term of the statement that the hypotheses and facts do not show to be defined."""
    conditions = {c: term for c, term in _conditions(obligation).items() if free_of not in walk(term)}
    known = [f for f in obligation.formulas(obligation.tried) if f is not obligation.counter_case[-1]]
    known += _averages_exist(obligation)
    try:
        return next((t for c, t in conditions.items() if refuter.refute([*known, negation(c)]) is None), None)
    except OutOfTime:
        return None
