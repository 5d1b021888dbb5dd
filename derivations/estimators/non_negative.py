"""Non-negative least squares, whose constraint can take the place of a penalty."""

import sympy as sp

import l1proofs as lp
from l1proofs import nonnegative, norm1, norm2
from l1proofs.derivations.estimators._shared import (
    N,
    X,
    beta0,
    loss,
    m,
    n,
    prediction_error,
    theorem,
    twin,
)

b = m.minimiser("b_hat", loss, subject_to=lambda b: [nonnegative(b)])
tau = sp.Symbol("tau", positive=True)


def slow_rate(margin: sp.Expr) -> sp.Basic:
    return prediction_error(b) <= N**2 / margin**2 + 2 * (1 + 1 / margin) * N * norm1(beta0)


bound = theorem(
    "non-negative",
    slow_rate(tau),
    [nonnegative(beta0), sp.Implies(nonnegative(b), tau**2 * norm1(b) ** 2 <= norm2(X @ b) ** 2 / n)],
    title="Slow rate of non-negative least squares",
    source="After Slawski and Hein (2013)",
    note="τ² is at most the least vᵀΣv on the simplex. That is assumed only in the estimator's direction.",
)
twin(bound, "1 stands for τ", slow_rate(sp.Integer(1)), [nonnegative(beta0)])

if __name__ == "__main__":
    lp.display()
