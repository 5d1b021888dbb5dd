"""What an author calls a fact. The words of an axiom say all that it covers, and a line uses only a part."""

from __future__ import annotations

from collections.abc import Sequence

from l1proofs.language.statements import conjuncts
from l1proofs.prover.facts.sources import AxiomUse
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.theories.estimators import problem_of
from l1proofs.trusted.theories.table import AXIOMS

EXPONENTIALS = "exp_"
BRIEFLY = {
    "attained": "The infimum or supremum is attained",
    "coherence": "The definition of the coherence",
    "complement": "The chance of the opposite event",
    "compatibility": "The compatibility condition",
    "decomposition": "Decomposability",
    "dual_pairing": "The definition of the dual norm",
    "full_norm_comparison": "A comparison of norms",
    "gaussian_integral": "The Gaussian integral",
    "gaussian_shift": "Shifting the Gaussian density",
    "gram_identity": "The normal equations",
    "gram_equations": "The normal equations",
    "groups": "The definition of the group norm",
    "group_comparison": "A comparison of norms",
    "markov": "Markov's inequality",
    "markov_mean": "Markov's inequality",
    "mean_compatibility": "The compatibility condition",
    "mean_monotone": "The mean is monotone",
    "norm_comparison": "A comparison of norms",
    "norm_cone": "The definition of the design constant",
    "norm_triangle": "The triangle inequality",
    "peak_column": "The assumption on the columns",
    "column_norm": "The assumption on the columns",
    "restricted_eigenvalue": "The restricted eigenvalue condition",
    "split": "Splitting the norm",
    "subspace_constant": "The definition of the subspace constant",
    "union_bound": "The union bound",
    "weights": "The definition of the weighted norm",
}
COMPARISONS = {
    "minimality": "Minimality of {}, against {}",
    "risk_minimality": "Minimality of {}, against {}",
    "first_order": "First-order optimality of {}, against {}",
    "growth": "First-order optimality of {}, against {}",
}
MAX_POINT = 16
"""In characters. A longer point of comparison is not written out."""


def named(axioms: Sequence[str]) -> list[str]:
    is_routine = len({name for name in axioms if name.startswith(EXPONENTIALS)}) > 1
    return [
        "Rules of exp and log"
        if is_routine and name.startswith(EXPONENTIALS)
        else BRIEFLY.get(name, AXIOMS[name].words)
        for name in axioms
    ]


def applied(uses: Sequence[AxiomUse], statement: Term) -> list[str]:
    """The words for each use in a line with this statement."""
    plain = named([use.name for use in uses])
    return [
        _comparison(use, statement) if use.name in COMPARISONS else words
        for use, words in zip(uses, plain, strict=True)
    ]


def _comparison(use: AxiomUse, statement: Term) -> str:
    (estimator, other), normaliser = use.arguments, Normaliser()
    if problem := problem_of(estimator):
        constraints = conjuncts(problem.at(problem.feasible, estimator))
        if normaliser.not_false(statement) in map(normaliser.not_false, constraints):
            return f"Feasibility of {as_text(estimator)}"
    point = as_text(other) if normaliser.normal(other, {}).terms else "0"
    return COMPARISONS[use.name].format(
        as_text(estimator), point if len(point) <= MAX_POINT else "a nearby point"
    )
