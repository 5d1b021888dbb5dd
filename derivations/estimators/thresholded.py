"""The thresholded lasso, which keeps only the large coefficients."""

import sympy as sp

import l1proofs as lp
from l1proofs import Step, fact, norm1, norm_inf, size
from l1proofs.derivations.estimators._shared import (
    N,
    beta0,
    lam,
    lasso,
    m,
    s,
    theorem,
    twin,
)

b, t, B = lasso("b_hat"), sp.Symbol("t", positive=True), lam * s / m.phi**2
kept = m.above(b, t)

error, large, tuned = b - beta0, m.above(beta0, t + B), [lam >= 4 * N, m.phi > 0]
false, missed = kept - m.S0, large - kept

close = Step(
    "estimators.thresholded-error", norm1(error) <= B, tuned, title="The ℓ1 error before thresholding"
)
selection = theorem(
    "thresholded",
    sp.And(size(false) <= B / t, large <= kept),
    tuned,
    using=[
        close,
        fact("threshold", kept, ~m.S0),
        fact("split", error, false),
        fact("threshold", large, ~kept),
        fact("threshold", kept, large),
        fact("triangle", norm_inf(b[missed]), norm_inf(-error[missed])),
        fact("norm_comparison", error, missed),
        fact("split", error, missed),
    ],
    title="Few false positives, and no large coefficient missed",
    source="After Zhou (2010), and Bühlmann and van de Geer (2011), Chapter 7",
)
twin(selection, "the lasso's own error is ignored", m.above(beta0, t) <= kept)

if __name__ == "__main__":
    lp.display()
