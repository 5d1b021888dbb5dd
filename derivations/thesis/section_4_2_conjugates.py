"""Thesis, section 4.2: the convex conjugate of a margin, and Fenchel's inequality."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Step, fact

u, v = sp.symbols("u v", nonnegative=True)
c = sp.Symbol("c", positive=True)

m = lp.ConvexLossModel()
G = m.G
fenchel = Claim(
    "thesis.fenchel",
    u * v <= G(u) + G.conjugate(v),
    using=[fact("supremum", G.conjugate(v), u)],
    expect="proved",
    title="Fenchel's inequality",
    source="Thesis, section 4.2",
    note="The text has = where ≤ is meant.",
)

quadratic = m.power_margin(c, 2)
(best_u,) = sp.solve((u * v - quadratic(u)).diff(u), u)
conjugate = lp.conjugate(quadratic(u), u, v).expr
once = Step(
    "thesis.conjugate-once",
    sp.Eq(quadratic.conjugate(v), conjugate),
    using=[fact("supremum", quadratic.conjugate(v), best_u)],
    title="The conjugate of a parabola",
    source="Thesis, section 4.2",
    note=f"No u gives more, and u = {best_u} attains it.",
)

# The conjugate is a quadratic margin again, so the same step gives its own conjugate.
dual = m.power_margin(conjugate / v**2, 2)
Claim(
    "thesis.conjugate",
    sp.And(once.statement, sp.Eq(dual.conjugate(u), quadratic(u))),
    using=[once, once.at({c: conjugate / v**2, v: u})],
    expect="proved",
    title="The conjugate of a quadratic margin, and G∗∗ = G",
    source="Thesis, section 4.2",
)

if __name__ == "__main__":
    lp.display()
