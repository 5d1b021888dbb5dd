"""Checks a proposed minimiser of the mean hinge or logistic loss plus lam·‖b‖₁."""

from __future__ import annotations

from typing import Any

from flint import arb, arb_mat, ctx

from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.exact import numbers
from l1proofs.trusted.exact.losses import Numbers, Rows
from l1proofs.trusted.exact.matrices import pay
from l1proofs.trusted.terms.term import Term

PRECISION, NEWTON_STEPS, BOX_BITS = 256, 8, 100


def checked_fit(fit: Term, value: Any) -> Numbers:
    rows = value(fit.labels.sample)
    positive, lam, p = rows.observed(value(fit.labels)), value(fit.lam) / rows.L, len(rows.X[0])
    at_zero = [share * (2 * q - 1) for share, q in zip(rows.shares, positive, strict=True)]
    if _at_most(rows.largest_on_column(at_zero, rows.X) / (1 if rows.loss == "hinge" else 2), lam):
        return value.array([0] * p)
    proposal = value.array(value.proposal(fit))
    if rows.loss == "hinge":
        shapes = [(p,), (2 * len(rows.X), 2)]
        is_shaped = isinstance(proposal, list) and len(proposal) == 2
        if is_shaped and all(map(value.has_shape, proposal, shapes)):
            point, multipliers = proposal
            if _closes_gap(rows, positive, lam, point, [a + b * lam for a, b in multipliers]):
                return point
    elif value.has_shape(proposal, (p,)):
        with ctx.workprec(PRECISION):
            if box := _LogisticFace(rows, positive, lam, proposal).enclose():
                ends = {j: (entry.lower().fmpq(), entry.upper().fmpq()) for j, entry in box.items()}
                return [value.enclosure(*ends.get(j, (0, 0))) for j in range(p)]
    raise Undecided("the proposed fit is not shown to be a minimiser")


def _at_most(small: Any, large: Any) -> bool:
    return 1 not in numbers.possible_signs(small - large)


def hinge_weights(rows: Rows, positive: Numbers) -> Numbers:
    """Each row stands twice, first with the label 1 and then with −1, weighted by how often it has that label."""
    ones = [share * q for share, q in zip(rows.shares, positive, strict=True)]
    return ones + [share - one for share, one in zip(rows.shares, ones, strict=True)]


def _closes_gap(rows: Rows, positive: Numbers, lam: Any, point: Numbers, multipliers: Numbers) -> bool:
    """For 0 ≤ u ≤ weights with ‖Σ uᵢ·labelᵢ·xᵢ‖∞ ≤ lam, the objective is nowhere below Σ uᵢ."""
    value, k = rows.value, len(rows.X)
    pulls = [up - down for up, down in zip(multipliers[:k], multipliers[k:], strict=True)]
    loss = rows.mean_loss([value.dot(row, point) for row in rows.X], positive) / rows.L
    return (
        all(_at_most(0, u) for u in multipliers)
        and all(map(_at_most, multipliers, hinge_weights(rows, positive)))
        and _at_most(rows.largest_on_column(pulls, rows.X), lam)
        and _at_most(loss + lam * numbers.total(map(value.magnitude, point)), numbers.total(multipliers))
    )


def _column(entries: Numbers) -> arb_mat:
    return arb_mat([[entry] for entry in entries])


class _LogisticFace:
    """The optimality conditions in ball arithmetic, for the coefficients that a guess has non-zero."""

    def __init__(self, rows: Rows, positive: Numbers, lam: Any, guess: Numbers) -> None:
        self.signs = {j: sign for j, entry in enumerate(guess) if (sign := numbers.sign(entry))}
        pay(NEWTON_STEPS * (len(rows.X) + len(guess)) * len(guess) ** 2, PRECISION // 64)
        self.X = [list(map(numbers.ball, row)) for row in rows.X]
        self.active = [[row[j] for j in self.signs] for row in self.X]
        self.shares, self.positive = (list(map(numbers.ball, each)) for each in (rows.shares, positive))
        self.lam, self.start = numbers.ball(lam), [numbers.ball(guess[j]) for j in self.signs]

    def chances(self, at: arb_mat) -> list[arb]:
        return [1 / (1 + (-z).exp()) for z in (arb_mat(self.active) * at).entries()]

    def gradient(self, at: arb_mat) -> list[arb]:
        rows = zip(self.shares, self.chances(at), self.positive, strict=True)
        return (arb_mat([[share * (chance - q) for share, chance, q in rows]]) * arb_mat(self.X)).entries()

    def residual(self, at: arb_mat) -> arb_mat:
        slopes = self.gradient(at)
        return _column([slopes[j] + sign * self.lam for j, sign in self.signs.items()])

    def hessian(self, at: arb_mat) -> arb_mat:
        rows = zip(self.shares, self.chances(at), self.active, strict=True)
        weighted = [[share * chance * (1 - chance) * x for x in row] for share, chance, row in rows]
        return arb_mat(self.active).transpose() * arb_mat(weighted)

    def enclose(self) -> dict[int, arb] | None:
        """Newton's method centres a box, and Krawczyk's test shows that the residual vanishes in it."""
        if not self.signs:
            return None
        centre = _column(self.start)
        for _ in range(NEWTON_STEPS):
            inverse = self.hessian(centre).inv(nonstop=True).mid()
            centre = (centre - inverse * self.residual(centre)).mid()
        box = centre + _column([arb(0, arb(2) ** -BOX_BITS)] * len(self.signs))
        identity = arb_mat([[int(i == j) for j in self.signs] for i in self.signs])
        image = (
            centre
            - inverse * self.residual(centre)
            + (identity - inverse * self.hessian(box)) * (box - centre)
        )
        is_stationary = all(
            entry.is_finite() and inner.is_finite() and entry.contains_interior(inner) and sign * entry > 0
            for entry, inner, sign in zip(box.entries(), image.entries(), self.signs.values(), strict=True)
        )
        rest_stay_zero = all(j in self.signs or abs(s) < self.lam for j, s in enumerate(self.gradient(box)))
        return dict(zip(self.signs, box.entries(), strict=True)) if is_stationary and rest_stay_zero else None
