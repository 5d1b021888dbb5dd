"""A convex loss is controlled only on a ball, so a proof first shows that the estimator lies in it."""

from __future__ import annotations

from collections.abc import Iterator

from l1proofs.prover.facts.sources import Lemma
from l1proofs.prover.steering.lemmas import use
from l1proofs.prover.steering.stages import Prover
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.printing.names import unused_name
from l1proofs.trusted.terms.term import Eq, Not, Term, both
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories.convex import ExcessRisk, PenalisedMinimiser, ProcessSupremum
from l1proofs.trusted.theories.vectors import Norm1, VectorSymbol


def inside_balls(judgement: Judgement, by_arithmetic: Prover, by_search: Prover) -> Iterator[Lemma]:
    """If the estimator were outside, its segment would cross the sphere at a point that obeys the basic inequality."""
    for Z in find(ProcessSupremum, *judgement.terms) if judgement.probability is None else ():
        for estimator in find(PenalisedMinimiser, *judgement.terms):
            if estimator.labels is Z.labels and (
                lemma := _inside(judgement, estimator, Z, by_arithmetic, by_search)
            ):
                yield lemma


def _inside(
    judgement: Judgement, estimator: Term, Z: Term, by_arithmetic: Prover, by_search: Prover
) -> Lemma | None:
    labels, centre, radius = Z.args
    X, distance = labels.sample.X, Norm1(estimator - centre)

    def penalised(b: Term) -> Term:
        return ExcessRisk(labels.sample, X @ b) + estimator.lam * Norm1(b)

    def is_crossing(b: Term) -> Term:
        return both(Eq(Norm1(b - centre), radius), penalised(b) <= penalised(centre) + Z)

    any_point = VectorSymbol(unused_name("b", *judgement.terms), centre.length)
    if not (none := by_search(Judgement(Not(is_crossing(any_point)), judgement.given), [])):
        return None
    share = radius / distance
    point = centre + share * (estimator - centre)
    facts = [
        use("risk_minimality", estimator, centre),
        use("loss_convexity", labels, X @ estimator, X @ centre, share),
        use("triangle", Norm1(share * estimator), Norm1((1 - share) * centre)),
        use("risk_definitions", labels, X @ point, X @ centre),
        use("process_supremum", Z, point),
    ]
    if not (crossing := by_arithmetic(Judgement(is_crossing(point), (radius > 0, distance > radius)), facts)):
        return None
    cited = [
        Lemma("convexity along the segment", crossing),
        Lemma("no such point on the sphere", none, {any_point: point}),
    ]
    theorem = by_arithmetic(Judgement(distance <= radius, judgement.given), cited)
    return Lemma("the estimator lies in the ball", theorem) if theorem else None
