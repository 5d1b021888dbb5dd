"""Random instances of the convex-loss model.

The hypotheses of its theorems link the sample size, the penalty, the comparison vector and the margin, so
these are drawn together. Under a margin condition, a few rows are observed 10**10 times or more in all.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np

from l1proofs.falsify.draw.draw import Draw, DrawRules, Family
from l1proofs.language.statements import ordered
from l1proofs.trusted.exact.losses import Ball
from l1proofs.trusted.terms.symbols import Symbol
from l1proofs.trusted.terms.term import Ge, Le, Term
from l1proofs.trusted.theories import convex
from l1proofs.trusted.theories.chance import Expectation, Probability
from l1proofs.trusted.theories.convex import MarginHolds, Reach
from l1proofs.trusted.theories.margins import PowerMargin
from l1proofs.trusted.theories.row_risks import SignedColumns, SignedSupremum
from l1proofs.trusted.theories.scalars import Level
from l1proofs.trusted.theories.sparsity import Support
from l1proofs.trusted.theories.vectors import VectorSymbol

EXPONENTS = {
    "logistic": [Fraction(2), Fraction(2), Fraction(3)],
    "hinge": [Fraction(2), Fraction(3, 2), Fraction(3), Fraction(5, 4)],
}
OVER_BALLS = (*convex.OVER_BALLS, SignedSupremum)
LISTED = (Expectation, Probability, SignedColumns, SignedSupremum)
"""Terms that are sums over all outcomes, which must therefore be few."""
MAX_CONDITION = 3
CHANCES = (1 / 2, 1 / 4, 3 / 4, 1 / 10, 9 / 10)


def _logistic(z: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-z))


def _loss(leaf: Term, draw: Draw) -> str:
    stated = [term.loss.value for term in draw.find(convex.LossIs) if (term > 0) in draw.judgement.given]
    margins = [condition.G for condition in draw.find(MarginHolds)]
    if not stated and any(G.op is PowerMargin and G.q.value < 2 for G in margins):
        return "hinge"  # a smooth risk is too flat at its minimum
    return draw.choice((leaf, "name"), stated or list(convex.LOSS_FORMULAS))


def _few_counts(leaf: Term, draw: Draw) -> Any:
    most = draw.choice((leaf, "most"), (1, 2) if draw.find(LISTED) else (1, 2, 4, 30))
    return draw.rng((leaf, "counts")).integers(1, most + 1, draw.value.whole(leaf.length)).astype(float)


def _any_chances(leaf: Term, draw: Draw) -> Any:
    rows, rng = draw.value.whole(leaf.length), draw.rng((leaf, "chances"))
    kind = draw.choice((leaf, "kind"), ("equal", "any", "extreme"), (3, 5, 1))
    if kind == "equal":
        return np.full(rows, draw.choice((leaf, "equal"), CHANCES))
    return _logistic(rng.standard_normal(rows) * (1 if kind == "any" else 4))


def _any_labels(leaf: Term, draw: Draw) -> Any:
    """Drawn from their law, pushed to about the edge of the event Z_M <= lambda_0 * M, or far outside it."""
    rows, rng = draw.value(leaf.sample), draw.rng((leaf, "ones"))
    kind = draw.choice((leaf, "kind"), ("drawn", "pushed", "far"), (5, 5, 1))
    if kind == "far":
        return np.round(rows.counts * np.clip(rng.uniform(-0.5, 1.5, len(rows.counts)), 0, 1))
    if kind == "pushed":
        direction = np.sign(rows.X[:, draw.choice((leaf, "column"), range(rows.X.shape[1]))])
        push = _relative_level(leaf.sample, draw) * draw.uniform((leaf, "push"), -1, 1)
        push /= 2 if rows.loss == "hinge" else 1  # its process is up to twice as steep
        return np.round(rows.counts * np.clip(rows.chances + push * direction, 0, 1))
    return rng.binomial(rows.counts.astype(np.int64), rows.chances).astype(float)


def _relative_level(sample: Term, draw: Draw) -> float:
    """λ₀/(L·K)."""
    return _level_at_one(sample, draw) / math.sqrt(draw.value(sample.counts).sum())


def _level_at_one(sample: Term, draw: Draw) -> float:
    delta = min(map(draw.value, draw.find(Level)), default=1.0)
    return 4 * math.sqrt(2 * math.log(2 * draw.value(sample.X.p))) / delta


def _is_free(symbol: Term, draw: Draw) -> bool:
    return symbol.op is Symbol and symbol not in draw.plan.definitions and symbol not in draw.value.data


def _sample(draw: Draw) -> None:
    sample = draw.find(convex.Sample)[0]
    needs_margin = bool(draw.find((MarginHolds, Reach)))
    is_listed = bool(draw.find(LISTED))
    if sample.loss.L in draw.plan.definitions:
        draw[sample.loss.L] = draw.plan.definitions[sample.loss.L][0]
    elif _is_free(sample.loss.L, draw):
        draw[sample.loss.L] = draw.choice("L", (1.0, 1 / math.log(2), 4.0, 0.5), (5, 2, 1, 1))
    for level in draw.find(Level):
        draw[level] = draw.choice((level, "simple"), (1 / 2, 9 / 10, 1 / 4, 1 / 10), (4, 3, 2, 1))
    if not needs_margin and draw.choice("one observation", (False, True), (7, 1)):
        _one_fair_label(sample, draw)
        return
    p = draw.choice("columns", (1, 2, 3, 4), (4, 4, 2, 0 if needs_margin else 1))
    k = draw.choice("rows", range(p, p + 3) if needs_margin else range(1, 4 if is_listed else 6))
    draw[sample.X.p], draw[sample.X.n] = float(p), float(k)

    if needs_margin or (not is_listed and draw.choice("is large", (False, True), (1, 2))):
        noise = draw.log_uniform("level", *((1e-6, 2e-5) if needs_margin else (1e-4, 0.3)))
        shares = 1 + draw.choice("uneven", (0, 3)) * draw.rng("shares").random(k)
        draw[sample.counts] = np.ceil(shares / shares.sum() * (_level_at_one(sample, draw) / noise) ** 2)
    beta = _truth(sample, k, p, needs_margin, draw)
    _penalties(sample, draw)
    _neighbourhood(sample, beta, needs_margin, draw)


def _one_fair_label(sample: Term, draw: Draw) -> None:
    """Nothing averages out, so the process is as large as it can be, at every outcome."""
    draw[sample.X.p] = draw[sample.X.n] = 1.0
    draw[sample.X], draw[sample.counts], draw[sample.law] = np.ones((1, 1)), np.ones(1), np.full(1, 1 / 2)
    for level in draw.find(Level):
        draw[level] = 9 / 10  # a bound with the factor 1/δ is least near 1
    _penalties(sample, draw)
    _neighbourhood(sample, np.zeros(1), False, draw)


def _truth(sample: Term, k: int, p: int, needs_margin: bool, draw: Draw) -> Any:
    """Sets the design and the law of the labels, and returns coefficients that are best or nearly so."""
    rng = draw.rng("design")
    X = (
        rng.choice((-1.0, 1.0), (k, p))
        if draw.choice("signs", (True, False))
        else rng.standard_normal((k, p))
    )
    if needs_margin and np.linalg.cond(X) > MAX_CONDITION:  # a tiny φ would ask for a larger sample still
        X[:p] = np.eye(p) + 0.2 * rng.standard_normal((p, p))
    beta = np.zeros(p)
    size = draw.choice("support", range(1, p + 1), [1 / s**2 for s in range(1, p + 1)])
    beta[rng.permutation(p)[:size]] = rng.choice((-1, 1), size) * rng.uniform(0.3, 1.2, size)
    fits = needs_margin or draw.choice("fits", (True, False), (2, 1))
    # The excess risk of beta should be of the order of the other terms of the bounds: about lambda_0.
    misfit = (
        draw.choice("is off", (0, 1)) * _relative_level(sample, draw) * draw.log_uniform("misfit", 1e-5, 0.1)
    )
    if fits and draw.value(sample.loss) == "logistic":
        draw[sample.law] = _logistic(X @ beta + math.sqrt(misfit) * rng.standard_normal(k))
    elif fits:
        beta /= np.abs(beta).max()
        best = np.where(X @ beta < 0, -1, 1)  # the hinge loss is least at predictions of ±1
        X += np.outer(best - X @ beta, beta) / (beta @ beta)
        draw[sample.law] = (1 + best * rng.uniform(0.2, 0.8, k)) / 2
        beta *= 1 + misfit * rng.standard_normal(p)
    elif draw.choice("is zero", (False, True), (3, 1)):
        beta *= 0
    scale = draw.choice("scale", (1.0, 1 / 4, 4.0, 1 / 100), (5, 2, 1, 1))
    draw[sample.X] = X * scale
    return beta / scale


def _penalties(sample: Term, draw: Draw) -> None:
    """Near a lower bound that a hypothesis states, or else near the level of the noise."""
    rows = draw.value(sample)
    for lam in dict.fromkeys(solution.lam for solution in draw.find(convex.PenalisedMinimiser)):
        if not _is_free(lam, draw):
            continue
        floors = [ordered(h)[0] for h in draw.judgement.given if h.op in (Ge, Le) and ordered(h)[1] is lam]
        if floors:
            times = draw.choice((lam, "times"), (1, Fraction(3, 2), 4), (6, 2, 1))
            draw[lam] = floors[0] if times == 1 else times * floors[0]
        else:
            noise = rows.L * np.abs(rows.X).max() * min(_relative_level(sample, draw), 0.1)
            draw[lam] = float(noise * draw.log_uniform((lam, "size"), 0.03, 10))


def _neighbourhood(sample: Term, beta: Any, needs_margin: bool, draw: Draw) -> None:
    """The centre, other vectors near it, and a margin that holds out to some distance from it."""
    rows = draw.value(sample)
    radius = draw.log_uniform("radius", *((0.5, 2) if needs_margin else (0.03, 10))) / np.abs(rows.X).max()
    vectors = [vector for vector in draw.find(VectorSymbol) if vector.length is sample.X.p]
    centres = [
        *(ball.centre for ball in draw.find(OVER_BALLS)),
        *(S.args[1] for S in draw.find(Support)),
        *vectors,
    ]
    centre = next((vector for vector in centres if vector in vectors), None)
    for vector in vectors:
        step = draw.rng((vector, "step")).standard_normal(len(beta)) * np.where(beta, 1, 0.5)
        share = 0 if vector is centre else draw.uniform((vector, "distance"))
        draw[vector] = beta + step * (share * radius / np.abs(step).sum())
    for ball in draw.find(OVER_BALLS):
        if _is_free(ball.radius, draw):
            draw[ball.radius] = float(radius)
    for vector in draw.find(VectorSymbol):
        if vector.length is sample.length:
            step = draw.rng((vector, "step")).standard_normal(len(rows.X))
            draw[vector] = rows.best + step * draw.log_uniform((vector, "distance"), 0.01, 10)
    for G in dict.fromkeys(condition.G for condition in draw.find(MarginHolds)):
        is_power = G.op is PowerMargin
        q = G.q.value if is_power else draw.choice((G, "exponent"), EXPONENTS[rows.loss])
        safe = Ball(rows, beta, radius, draw.value).safe_margin_constant(q)
        c = float(safe) * draw.uniform((G, "share"), 0.99, 0.7)
        if not is_power:
            draw[G] = c, q
        elif _is_free(G.c, draw):
            draw[G.c] = c


_COUNTED = (convex.RowCounts, convex.Labels)
RULES = DrawRules(
    draws={
        convex.Loss: _loss,
        convex.RowCounts: _few_counts,
        convex.LabelLaw: _any_chances,
        convex.Labels: _any_labels,
    },
    rounds=dict.fromkeys(_COUNTED, lambda leaf, counts, tolerance: [int(count) for count in counts]),
    measures={convex.Labels: lambda leaf, ones: {leaf.length: len(ones)}},
    families=[Family(_sample, convex.Sample, weight=1e9)],
)
