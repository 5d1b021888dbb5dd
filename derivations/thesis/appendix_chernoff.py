"""Thesis, appendix A.1: the Chernoff bound for a standard normal variable."""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Expectation, Probability, Step, fact, integrable

Z = lp.LinearModel().standard_normal("Z")
s, t = sp.symbols("s t", positive=True)

# Completing the square: s·z − z²/2 = height − (z − centre)²/2.
z = sp.Symbol("z", real=True)
exponent = s * z - z**2 / 2
(centre,) = sp.solve(exponent.diff(z), z)
height = exponent.subs(z, centre)

moment = Step(
    "thesis.A.1-moment",
    sp.And(integrable(sp.exp(s * Z)), sp.Eq(Expectation(sp.exp(s * Z)), sp.exp(height))),
    using=[fact("gaussian_integral", Z, centre, height)],
    title="The Gaussian moment generating function",
    source="Thesis, proof of A.1",
    note="The moment generating function, by completing the square.",
)

log_bound = height - s * t
any_slope = Step(
    "thesis.A.1-markov",
    Probability(Z > t) <= sp.exp(log_bound),
    using=[moment, fact("markov", Z, t, s), fact("exp_sum", log_bound, s * t)],
    title="Markov's inequality for the exponential",
    source="Thesis, proof of A.1",
    note="Markov's inequality for exp(sZ).",
)

(best_s,) = sp.solve(log_bound.diff(s), s)
tail_bound = sp.exp(log_bound.subs(s, best_s))
chernoff = Claim(
    "thesis.A.1",
    Probability(Z > t) <= tail_bound,
    using=[any_slope.at({s: best_s})],
    expect="proved",
    title="Chernoff bound",
    source="Thesis, A.1",
    note=f"The exponent is least at s = {best_s}.",
)

if __name__ == "__main__":
    lp.display()
