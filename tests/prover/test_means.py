"""Claims about means are proved with no hints, and false ones never are."""

import json

import pytest
import sympy as sp
from sympy import Eq

import l1proofs as lp
from l1proofs import Expectation as E
from l1proofs import Probability, inner, integrable, norm1, norm2, norm_inf, size
from l1proofs.prover.proofs import find_proof
from l1proofs.prover.records import lifted
from l1proofs.trusted.certificates import verify
from l1proofs.trusted.kernel.encoding import Encoder
from l1proofs.trusted.kernel.theorems import write_statement

m, centred, heavy = (lp.LinearModel(noise=law) for law in ("gaussian", "centred", "heavy-tailed"))
eps, sigma, n, X = m.eps, m.sigma, m.n, m.X
v, u, S, t = m.vector("v", n), m.vector("u"), m.subset("S"), sp.Symbol("t", positive=True)
fresh, Z, fit = m.noise("fresh", scale=sigma), m.standard_normal("Z"), m.lasso("b", t)
selected = m.least_squares("a", m.subset("A", support_of=fit))
MATRICES = {"W": "any-law", "V": "any-law", "F": "independent"}

TRUE = {
    "square": (Eq(E(norm2(eps) ** 2), n * sigma**2),),
    "family": (E(norm2(centred.eps) ** 2) <= n * sigma**2,),
    "Frobenius": (Eq(E(norm2((X.T @ eps)[S]) ** 2), n * size(S) * sigma**2),),
    "projection": (E(norm2(m.projection(S) @ centred.eps) ** 2) <= size(S) * sigma**2,),
    "residuals": (
        Eq(E(norm2(m.y - m.projection(m.S0) @ m.y) ** 2), (n - m.s0) * sigma**2),
        [m.least_eigenvalue(m.S0) > 0],
    ),
    "Jensen": (E(norm2(eps)) <= sigma * sp.sqrt(n),),
    "domination": (E(norm_inf(X.T @ eps)) <= sigma * sp.sqrt(n * m.p),),
    "variance": (Eq(E((norm2(eps) ** 2 - E(norm2(eps) ** 2)) ** 2), 2 * n * sigma**4),),
    "standard normal": (Eq(E((Z + 1) ** 4), 10),),
    "moment": (Eq(lp.moment(inner(v, eps), 2), sigma**2 * norm2(v) ** 2),),
    "independence": (Eq(E(norm2(eps) ** 2 * norm2(fresh) ** 2), n**2 * sigma**4),),
    "conditioning": (Eq(E(inner(fresh, X @ fit)), 0), [integrable(norm2(X @ fit) ** 2)]),
    "monotone": (E(inner(v, eps) + norm2(eps)) <= E((norm2(v) + 1) * norm2(eps)),),
    "exp": (E(sp.exp(t * inner(v, eps))) >= 1,),
    "Chebyshev": (Probability(abs(inner(v, heavy.eps)) > t) <= sigma**2 * norm2(v) ** 2 / t**2,),
    "Markov at a mean that may be 0": (
        inner(v, eps) ** 2 <= (sigma * norm2(v)) ** 2 / m.delta,
        [],
        1 - m.delta,
    ),
    "complement": (Eq(Probability(Z > t) + Probability(Z <= t), 1),),
}
FALSE = {
    "a fit follows its noise": (Eq(E(inner(eps, X @ fit)), 0),),
    "even if it is integrable": (Eq(E(inner(eps, X @ fit)), 0), [integrable(norm2(X @ fit) ** 2)]),
    "so may lam": (Eq(E(m.lam * inner(v, eps)), 0), [integrable(m.lam**2)]),
    "lam is not its mean": (Eq(E(m.lam), m.lam), [integrable(m.lam)]),
    "a selected set": (integrable(inner(u, selected)),),
    "dependent columns": (Eq(E(norm2(m.projection(S) @ eps) ** 2), size(S) * sigma**2),),
    "no fourth moment": (integrable(norm2(heavy.eps) ** 4),),
    "no mean, no sign": (E(1 / Z**2) >= 0,),
    "a family's variance": (Eq(E(norm2(centred.eps) ** 2), n * sigma**2),),
    "a random hypothesis": (E(norm2(eps) ** 2) <= t**2, [norm2(eps) <= t]),
    "Jensen reversed": (E(norm2(eps)) >= sigma * sp.sqrt(n),),
    "an undefined event": (Eq(Probability(sp.log(Z) > 0) + Probability(sp.log(Z) <= 0), 1),),
    "Markov with a sign": (Probability(Z + 1 > t) <= 1 / t,),
}


def theorem(goal, given=(), probability=None, using=None):
    judgement = lp.Claim("claim", goal, given, probability=probability).judgement
    return find_proof(judgement, using, use_z3=False).theorem


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_gets_a_certificate(name):
    found = theorem(*TRUE[name])
    assert verify(json.loads(json.dumps(found.document()))).judgement == found.judgement


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_never_proved(name):
    assert theorem(*FALSE[name], using=["mean_linear"]) is None


def test_using_switches_the_theory_on_or_off():
    assert theorem(*TRUE["square"], using=["mean_linear"]) and not theorem(*TRUE["square"], using=[])


def test_a_cited_pointwise_bound_lifts():
    bound = lp.Claim("bound", t * norm1(fit) <= norm2(m.y) ** 2 / n)
    goal = t * E(norm1(fit)) <= norm2(X @ m.beta0) ** 2 / n + sigma**2
    assert lp.Claim("mean", goal, using=[bound, "mean_monotone"]).check(trials=0).certified


def test_the_kernel_lifts_only_what_its_lemma_says():
    pointwise = theorem(Z**2 <= t**2, [abs(Z) <= t, t <= 2])
    document = lifted(pointwise).document()
    assert lp.verify(json.dumps(document)).given == [t <= 2]
    for goal, given in [
        (Probability(Z**2 <= t**2) >= 1, [abs(Z) <= t, t <= 2]),
        (Probability(Z > 0) >= 1, []),
    ]:
        document["theorems"][-1] |= write_statement(lp.Claim("forged", goal, given).judgement, Encoder())
        with pytest.raises(lp.InvalidCertificate, match="does not lift"):
            lp.verify(json.dumps(document))


def test_a_tested_claim_warns_of_a_statistic_inside_an_average():
    result = lp.Claim(
        "lam", Eq(E(m.lam * inner(v, eps)), 0), given=[integrable(m.lam * inner(v, eps))]
    ).check(5)
    assert result.verdict == "tested" and "tried only constants" in result.warnings[0]


def test_only_an_independent_scaled_noise_stands_for_a_matrix_of_any_law():
    W, V, finite = (lp.random_matrix(name, n, m.p, rows) for name, rows in MATRICES.items())
    rows = m.scaled_rows(eps)

    def cited(number, replacements):
        return lp.Claim("lemma", E(number) <= 1).at(replacements)

    assert cited(norm1(W.centred.T @ fresh), {W: rows})
    for number, replacements in [
        (norm1(W.T @ eps), {W: rows}),
        (norm1(W.sums() - V.sums()), {W: rows, V: rows}),
        (norm1(W.sums() - W.envelope.sums()), {W: rows}),
        (norm1(finite.sums()), {finite: rows}),
        (norm1(W.sums()), {W: m.scaled_rows(m.y)}),
        (norm1(W.sums()), {W: m.scaled_rows(eps, rows)}),
    ]:
        with pytest.raises(lp.StatementError, match="cannot be put"):
            cited(number, replacements)
