"""What the derivations about declared estimators share: the model, its notation, and two kinds of claim."""

from typing import Any

import sympy as sp

import l1proofs as lp
from l1proofs import norm1, norm2, norm_inf

FROM_MEMORY = (
    "Model-made and restated from memory: no publication was opened, so check the source before you quote it."
    " A source marked “after” has other constants."
)

m = lp.LinearModel()
X, y, n, lam, beta0, s = m.X, m.y, m.n, m.lam, m.beta0, m.s0
g = X.T @ m.eps / n
N = norm_inf(g)
mu, eta, R = sp.symbols("mu eta R", positive=True)


def loss(b: Any, model: Any = m) -> Any:
    return norm2(model.y - model.X @ b) ** 2 / n


def prediction_error(b: Any) -> Any:
    return norm2(X @ (b - beta0)) ** 2 / n


def lasso(name: str, penalty: Any = lam) -> Any:
    return m.minimiser(name, lambda b: loss(b) + penalty * norm1(b))


def theorem(name: str, statement: Any, given: Any = (), note: str = "", **details: Any) -> lp.Claim:
    details.setdefault("expect", "proved")
    return lp.Claim(f"estimators.{name}", statement, given, note=f"{note} {FROM_MEMORY}".strip(), **details)


def twin(of: lp.Claim, mistake: str, statement: Any = None, given: Any = None, **details: Any) -> lp.Claim:
    """A theorem with its statement or its hypotheses made wrong on purpose."""
    return lp.Claim(
        details.pop("id", f"{of.id}-twin"),
        of.statement if statement is None else statement,
        of.given if given is None else given,
        using=[],
        expect="refuted",
        repair=of.id,
        title="A wrong twin",
        note=f"A deliberate mistake of ours, not the authors': {mistake}.",
        **details,
    )
