"""Random terms, and the averages that turn them into fixed numbers.

Monotonicity of probability and the union of finitely many events are rules of the kernel.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.printing.names import unused_name
from l1proofs.trusted.terms.axioms import Axiom, Condition, Form, any_scalar, any_text, fixed
from l1proofs.trusted.terms.term import (
    AVERAGE,
    NONNEGATIVE,
    POSITIVE,
    SOURCE,
    Abs,
    And,
    Eq,
    Exp,
    Implies,
    Operator,
    Term,
    sqrt,
)
from l1proofs.trusted.terms.traversal import require_fixed, walk
from l1proofs.trusted.theories.laws import is_outcome
from l1proofs.trusted.theories.matrices import bounded
from l1proofs.trusted.theories.variables import X, a, c, f, n, p, s, t
from l1proofs.trusted.theories.vectors import Inner, Norm2, NormInf, has_its_shape

NOISE_LAWS = {
    "gaussian": "independent Gaussian entries of mean 0 and standard deviation {}",
    "rademacher": "independent entries, each a fair sign times {}",
    "uniform": "independent uniform entries of mean 0 and standard deviation {}",
    "skewed": "independent entries, each {} times 3 with probability 1/10, else times -1/3",
    "heavy-tailed": "independent Student entries of 3 degrees of freedom, scaled to standard deviation {}",
    # These two are families: a claim holds for every member, and the entries' laws may differ.
    "centred": "independent entries of any laws with mean 0 and standard deviation at most {}",
    "subgaussian": "independent entries of any laws with E[exp({t}·entry)] ≤ exp(({t}·{})²/2) for all {t}",
}
SUBGAUSSIAN_LAWS = ("gaussian", "rademacher", "uniform", "subgaussian")


def _noise_meaning(eps: Term, show: Callable[[Term], str]) -> str:
    scale, t = show(eps.scale), show(any_scalar(unused_name("t", eps, eps.scale)))
    entries = NOISE_LAWS[law_of(eps)].format(f"({scale})" if " " in scale else scale, t=t)
    return f"{show(eps)} has {show(eps.n)} {entries}"


Noise = Operator(
    "Noise",
    f"name: text, n: length, scale: scalar, noise: {'|'.join(NOISE_LAWS)} -> vector n",
    meaning=_noise_meaning,
    chance=SOURCE,
    check=lambda eps: require_fixed("the scale of the noise", eps.scale),
    domain=lambda eps: [eps.scale > 0],
    admits=is_outcome,
)
"""Independent of every other source of chance."""


def law_of(noise: Term) -> str:
    return noise.noise.value


def _average(term: Term, value: Any) -> Any:
    return value.average(term)


StandardNormal = Operator(
    "StandardNormal",
    "name: text -> scalar",
    meaning="{self} is standard normal",
    chance=SOURCE,
    admits=has_its_shape,
)
Statistic = Operator(
    "Statistic",
    "name: text -> scalar",
    meaning="{self} > 0, and may depend on the noise",
    sign=POSITIVE,
    chance=SOURCE,
    admits=lambda leaf, x, value: value.has_shape(x, ()) and value.sign(x) > 0,
)
Probability = Operator(
    "Probability",
    "event: statement -> scalar",
    text="Pr({event})",
    tex=r"\Pr\left({event}\right)",
    meaning="Pr counts the outcomes at which its event is defined and true",
    sign=NONNEGATIVE,
    chance=AVERAGE,
    value=_average,
)
Integrable = Operator(
    "Integrable",
    "x: scalar -> scalar",
    text="[{x} is integrable]",
    tex=r"\left[{x} \in L^1\right]",
    meaning="[· is integrable] means that it is almost surely defined and has a finite mean",
    sign=NONNEGATIVE,
    chance=AVERAGE,
    value=_average,
)
Expectation = Operator(
    "Expectation",
    "x: scalar -> scalar",
    text="E[{x}]",
    tex=r"\mathbb{{E}}\left[{x}\right]",
    chance=AVERAGE,
    value=_average,
    domain=lambda term: [Integrable(term.x) > 0],
)


def _require_fixed_body(limit: Term) -> None:
    if limit.body.is_random:
        raise StatementError("{} is random: take the limit of a Probability or an Expectation", limit.body)


def _limit_meaning(limit: Term, show: Callable[[Term], str]) -> str:
    if any(term.sort == X.sort and term.n is limit.index for term in walk(limit.body)):
        return f"as {show(limit.index)} → ∞, the design's rows are repeated, so that its Gram matrix stays as it is"
    return ""


def _converges_meaning(term: Term, show: Callable[[Term], str]) -> str:
    line = f"{show(term)} means that there is a finite limit as {show(term.index)} → ∞"
    return "; ".join(filter(None, (line, _limit_meaning(term, show))))


Converges = Operator(
    "Converges",
    "body: scalar, index: length -> scalar",
    text="[{body} converges{index: in unless n}]",
    tex=r"\left[{body} \text{{ converges}}{index: in unless n}\right]",
    meaning=_converges_meaning,
    sign=NONNEGATIVE,
    chance=AVERAGE,
    value=_average,
    check=_require_fixed_body,
)
Limit = Operator(
    "Limit",
    "body: scalar, index: length -> scalar",
    text="lim[{index} → ∞] {body:operand}",
    tex=r"\lim_{{{index} \to \infty}} {body:operand}",
    meaning=_limit_meaning,
    chance=AVERAGE,
    value=_average,
    check=_require_fixed_body,
    domain=lambda term: [Converges(*term.args) > 0],
)
"""The limit of a fixed number as an integer symbol grows, with every other symbol held."""

_Y, _Z, _sigma = any_scalar("Y"), StandardNormal(any_text("Z")), any_scalar("sigma")
_eps = Noise(any_text("epsilon"), n, _sigma, any_text("law"))
_gaussian = Condition(_eps, "{} is Gaussian", lambda eps: law_of(eps) == "gaussian")
_subgaussian = Condition(_eps, "{} is sub-Gaussian", lambda eps: law_of(eps) in SUBGAUSSIAN_LAWS)
_shifted = Exp(c + _Z**2 / 2 - (_Z - a) ** 2 / 2)


def _moment_bound(exponent: Term, bound: Term) -> Term:
    return And(Integrable(Exp(exponent)) > 0, Expectation(Exp(exponent)) <= bound)


OPERATORS = (Noise, StandardNormal, Statistic, Probability, Integrable, Expectation, Converges, Limit)
AXIOMS = (
    Axiom(
        "markov",
        "Markov's inequality, for exp(sY)",
        Form(
            [_Y, t, s],
            Implies(s >= 0, Probability(_Y > t) * Exp(s * t) <= Expectation(Exp(s * _Y))),
            fixed(t, s),
        ),
    ),
    Axiom(
        "gaussian_integral",
        "A shifted Gaussian density has mass 1",
        Form([_Z, a, c], And(Integrable(_shifted) > 0, Eq(Expectation(_shifted), Exp(c))), fixed(a, c)),
    ),
    Axiom(
        "gaussian_mirror",
        "The Gaussian density is even",
        Form([_Z, t], Implies(t >= 0, Eq(Probability(Abs(_Z) > t), 2 * Probability(_Z > t))), fixed(t)),
    ),
    Axiom(
        "gaussian_shift",
        "Beyond a, a step of t to the right multiplies the Gaussian density by at most exp(−at − t²/2)",
        Form(
            [_Z, a, t],
            Implies(t >= 0, Probability(a + t < _Z) <= Exp(-a * t - t**2 / 2) * Probability(a < _Z)),
            fixed(a, t),
        ),
    ),
    Axiom(
        "union_bound",
        "The union bound over the ±Xⱼᵀε/(σ√n), each normal with a variance of at most 1",
        Form(
            [X, _eps, _Z, t],
            Implies(
                t >= 0, Probability(NormInf(X.T @ _eps) > _sigma * sqrt(n) * t) <= 2 * p * Probability(_Z > t)
            ),
            [*fixed(X, t), bounded, _gaussian],
        ),
    ),
    Axiom(
        "subgaussian",
        "The definition of sub-Gaussian noise",
        Form(
            [_eps, f],
            _moment_bound(Inner(f, _eps), Exp(_sigma**2 * Norm2(f) ** 2 / 2)),
            [*fixed(f), _subgaussian],
        ),
    ),
    Axiom(
        "subgaussian_maximum",
        "The largest of the 2p terms exp(±s·Xⱼᵀε) is at most their sum",
        Form(
            [X, _eps, s],
            _moment_bound(s * NormInf(X.T @ _eps), 2 * p * Exp(n * _sigma**2 * s**2 / 2)),
            [*fixed(X, s), bounded, _subgaussian],
        ),
    ),
)
