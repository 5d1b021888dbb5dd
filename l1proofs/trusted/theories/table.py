"""The theories. A certificate can name only the operators and axioms that are listed here."""

import copyreg

from l1proofs.trusted.terms.axioms import DEFINED, Axiom
from l1proofs.trusted.terms.symbols import Symbol
from l1proofs.trusted.terms.term import ARITHMETIC, LINEAR, LOGIC, Bound, Operator
from l1proofs.trusted.theories import (
    chance,
    convex,
    design,
    entries,
    estimators,
    lasso,
    margins,
    matrices,
    means,
    norm_cones,
    norms,
    peaks,
    random_matrices,
    row_risks,
    scalars,
    selections,
    sparsity,
    vectors,
)

THEORIES = (
    scalars,
    vectors,
    sparsity,
    selections,
    entries,
    matrices,
    peaks,
    design,
    norms,
    norm_cones,
    lasso,
    estimators,
    chance,
    means,
    random_matrices,
    margins,
    convex,
    row_risks,
)

_BUILT_IN = (Symbol, Bound, *ARITHMETIC, *LOGIC, *LINEAR, *DEFINED.values())
OPERATORS: dict[str, Operator] = {op.tag: op for op in _BUILT_IN}
OPERATORS |= {op.tag: op for theory in THEORIES for op in theory.OPERATORS}
AXIOMS: dict[str, Axiom] = {axiom.name: axiom for theory in THEORIES for axiom in theory.AXIOMS}


def _tagged(tag: str) -> Operator:
    return OPERATORS[tag]


copyreg.pickle(Operator, lambda op: (_tagged, (op.tag,)))
