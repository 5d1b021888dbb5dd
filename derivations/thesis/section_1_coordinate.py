"""Thesis, section 1.2.1: the update of coordinate descent."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Step, fact, inner
from l1proofs.derivations._linear import m

j = m.index("j")
unit = m.unit(j)
beta = m.vector("beta")
others = beta[~j]
t = sp.Symbol("t", real=True)

Z = m.define("Z", inner(m.column(j), m.X @ others - m.y) / m.n)
shrunk = sp.Max(sp.Abs(Z) - m.lam / 2, 0)
printed_update, update = sp.sign(Z) * shrunk, -sp.sign(Z) * shrunk


def objective(coordinate: sp.Expr) -> sp.Expr:
    return m.beta_hat.objective(others + coordinate * unit)


along_coordinate = Step(
    "thesis.1.7-parabola",
    sp.Eq(objective(t), m.beta_hat.objective(others) + t**2 + 2 * t * Z + m.lam * sp.Abs(t)),
    using=[fact("column_norm", m.X, unit), fact("unit_norm", unit), fact("split", others + t * unit, j)],
    title="The objective along one coordinate",
    source="Thesis, before (1.7)",
    note="The objective as a function of the j-th coefficient t.",
)

Claim(
    "thesis.1.7",
    objective(printed_update) <= objective(t),
    using=[],
    expect="refuted",
    witness={m.X: [[1], [-1]], m.beta0: [2], m.eps: [0, 0], m.lam: 1, beta: [0], t: sp.Rational(3, 2)},
    repair="thesis.1.7-fixed",
    title="Coordinate update",
    source="Thesis, (1.7)",
    note="The sign is reversed. The three-case formula above it is right.",
)
fixed = Claim(
    "thesis.1.7-fixed",
    objective(update) <= objective(t),
    using=[along_coordinate, along_coordinate.at({t: update})],
    expect="proved",
    title="Coordinate update, repaired",
    source="Thesis, the display before (1.7)",
)

if __name__ == "__main__":
    lp.display()
