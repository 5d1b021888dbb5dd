"""Basis pursuit: the least ℓ1 norm among the vectors that fit the data exactly, or to within η."""

from typing import Any

import sympy as sp

import l1proofs as lp
from l1proofs import equal, norm1, norm2, size
from l1proofs.derivations.estimators._shared import (
    X,
    beta0,
    eta,
    m,
    n,
    s,
    theorem,
    twin,
)

exact = m.minimiser("b_hat", norm1, subject_to=lambda b: [equal(X @ b, X @ beta0)])
phi = m.compatibility(m.S0, 1)
recovery = theorem(
    "basis-pursuit",
    equal(exact, beta0),
    [phi > 0],
    title="Exact recovery under the null space property",
    source="Wainwright (2019), Theorem 7.8",
    note="For a support that is not empty, φ(S₀, 1) > 0 is the null space property.",
)
twin(recovery, "the cone is half as wide", given=[m.compatibility(m.S0, sp.Rational(1, 2)) > 0])


def denoiser(model: lp.LinearModel) -> Any:
    return model.minimiser("b_hat", norm1, subject_to=lambda b: [norm2(model.y - model.X @ b) <= eta])


error, unit = denoiser(m) - beta0, eta * sp.sqrt(s) / (sp.sqrt(n) * phi)
denoising = theorem(
    "denoising", norm1(error) <= 4 * unit, [norm2(m.eps) <= eta, phi > 0], title="Basis pursuit denoising"
)
twin(denoising, "1 stands for 4", norm1(error) <= unit)

free = lp.LinearModel(columns="free")
error, T, rho, tau = denoiser(free) - beta0, m.subset("T"), m.level("rho"), sp.Symbol("tau", positive=True)
robust = theorem(
    "robust-null-space",
    norm1(error) <= (2 * (1 + rho) * norm1(beta0[~T]) + 4 * tau * eta) / (1 - rho),
    [norm2(m.eps) <= eta, norm1(error[T]) <= rho * norm1(error[~T]) + tau * norm2(free.X @ error)],
    title="Stable recovery under the robust null space property",
    source="Foucart and Rauhut (2013), Theorem 4.19",
    note="The property, which holds for all vectors, is assumed only at the error.",
)
twin(
    robust,
    "the truth's entries outside T are ignored. Its hypothesis on φ gives the property for all vectors",
    norm1(error) <= 4 * tau * eta / (1 - rho),
    [norm2(m.eps) <= eta, size(T) <= n * tau**2 * free.compatibility(T, 1 / rho) ** 2],
)

if __name__ == "__main__":
    lp.display()
