"""The post-lasso: least squares on the columns that the lasso selects."""

import l1proofs as lp
from l1proofs import Step, equal, fact, norm2
from l1proofs.derivations.estimators._shared import (
    N,
    X,
    lam,
    lasso,
    loss,
    m,
    n,
    prediction_error,
    s,
    theorem,
    twin,
)

b = lasso("b_hat")
selected = m.subset("S_hat", support_of=b)
refit = m.minimiser("b_tilde", loss, subject_to=lambda b: [equal(b[selected], b)])
projected = m.projection(selected) @ m.eps
variance = norm2(projected) ** 2 / n

oracle = Step(
    "estimators.post-lasso-oracle",
    prediction_error(b) <= 9 * lam**2 * s / (16 * m.phi**2),
    [lam >= 4 * N, m.phi > 0],
    title="The prediction error of the lasso that selects",
)
supported = Step(
    "estimators.post-lasso-support",
    equal(refit[selected], refit),
    using=[fact("minimality", refit, b)],
    title="The refit is zero outside the selected set",
)
pythagoras = Step(
    "estimators.post-lasso-pythagoras",
    prediction_error(refit) <= prediction_error(b) + variance,
    using=[
        supported,
        "growth",
        fact("projection", projected, refit - b),
        fact("holder", X.T @ (m.eps - projected), refit[~selected]),
        fact("full_norm_comparison", X @ (refit - b) - projected),
        "projection",
    ],
    title="Refitting adds at most the projected noise",
)
bound = theorem(
    "post-lasso",
    prediction_error(refit) <= 9 * lam**2 * s / (16 * m.phi**2) + variance,
    [lam >= 4 * N, m.phi > 0],
    using=[oracle, pythagoras],
    title="Prediction error of the post-lasso",
    source="After Belloni and Chernozhukov (2013)",
)
twin(bound, "the bias of the selection is ignored", prediction_error(refit) <= variance)

if __name__ == "__main__":
    lp.display()
