"""Slides, Satz 3.1 in finite samples: with γ = 1, the adaptive lasso finds the true signs.

It is proved for any first estimate within r of β⁰, and least squares is one.
"""

import sympy as sp

import l1proofs as lp
from l1proofs import Claim, Step, entrywise, fact, inner, norm1, norm2, norm_inf, signs, smallest_entry
from l1proofs.derivations._linear import m

lam, r, nu = sp.symbols("lambda_n r nu", positive=True)
first, b, j, S = m.vector("u"), m.vector("b"), m.index("j"), m.S0
least, eigenvalue = smallest_entry(m.beta0), m.least_eigenvalue()
close = [norm_inf(first - m.beta0) <= r, 2 * r <= least]


def weighted(v, first=first):
    return entrywise(abs(first) ** -1, v)


def forbidden(v, first=first):
    """The entries of v at which the weight is infinite."""
    return v - entrywise(signs(first), entrywise(signs(first), v))


def at_each_entry(name, statement, given, title):
    facts = ["entry", "entry_range", "entry_of_support"]
    return Step(f"slides.3.1-finite.{name}", statement, given, facts, title=title)


truth_competes = at_each_entry(
    "truth", abs(forbidden(m.beta0)[j]) <= 0, close, "The true coefficients have finite weights"
)
part_competes = at_each_entry(
    "part",
    abs(forbidden(b[S])[j]) <= abs(forbidden(b)[j]),
    [],
    "A fit's part on the true support has finite weights",
)
light = at_each_entry(
    "light",
    least * (abs(weighted(m.beta0)[j]) - abs(weighted(b)[j])) <= 2 * abs((b - m.beta0)[j]),
    close,
    "On the support, the weights are at most 2/βₘᵢₙ",
)
heavy = at_each_entry(
    "heavy",
    abs(b[~S][j]) <= r * (abs(weighted(b)[j]) - abs(weighted(b[S])[j])),
    [close[0], norm_inf(forbidden(b)) <= 0],
    "Off the support, the weights are at least 1/r",
)

start = m.least_squares("b_hat")
fit = m.adaptive_lasso("beta_adap", lam, start)
error, outside, scores = fit - m.beta0, fit[~S], m.X.T @ m.eps
prediction = norm2(m.X @ error) ** 2 / m.n
quiet = [eigenvalue > 0, norm_inf(scores) / m.n <= nu]
near = [*quiet, norm_inf(start - m.beta0) <= r, 2 * r <= least]
here = {first: start, b: fit}


def pull(nu):
    return nu + lam / least


start_is_close = Step(
    "slides.3.1-finite.start",
    eigenvalue * norm_inf(start - m.beta0) <= sp.sqrt(m.p) * nu,
    given=quiet,
    using=[
        fact("gram_identity", m.gram_solve(m.X.T @ m.y / m.n), start - m.beta0),
        fact("eigenvalue", eigenvalue, start - m.beta0),
        fact("holder", scores, start - m.beta0),
        fact("full_norm_comparison", start - m.beta0),
    ],
    title="The error of least squares",
    note="Least squares is close to β⁰.",
)
basic = Step(
    "slides.3.1-finite.basic",
    (prediction <= pull(nu) * norm1(error)) & sp.Eq(norm1(forbidden(fit, start)), 0),
    given=near,
    using=[
        fact("growth", fit, m.beta0),
        truth_competes.at({first: start}),
        light.at(here),
        fact("holder", scores, error),
    ],
    title="The basic inequality of the adaptive lasso",
    note="The basic inequality.",
)
errors = Step(
    "slides.3.1-finite.errors",
    (eigenvalue * norm_inf(error) <= sp.sqrt(m.p) * pull(nu))
    & (eigenvalue * prediction <= m.p * pull(nu) ** 2),
    given=near,
    using=[basic, fact("eigenvalue", eigenvalue, error), fact("full_norm_comparison", error)],
    title="The errors of the adaptive lasso",
    note="The errors of estimation and prediction.",
)
dropping = Step(
    "slides.3.1-finite.dropping",
    lam * norm1(outside) <= 2 * r * inner(m.y - m.X @ fit, m.X @ outside) / m.n,
    given=near,
    using=[
        basic,
        fact("growth", fit, fit[S]),
        part_competes.at(here),
        heavy.at(here),
        fact("full_norm_comparison", forbidden(fit, start)),
    ],
    title="Dropping the coefficients off the support",
    note="The fit is no worse than itself without its false positives.",
)
leak = Step(
    "slides.3.1-finite.leak",
    -inner(m.X @ error, m.X @ outside) / m.n
    <= pull(nu) * sp.sqrt(m.p) / sp.sqrt(eigenvalue) * norm1(outside),
    given=near,
    using=[errors, fact("cauchy_schwarz", m.X @ error, m.X @ outside), fact("column_mixture", m.X @ outside)],
    title="The correlation of the error with those coefficients",
    note="The error's correlation with the false positives.",
)


same_signs = Step(
    "slides.3.1-finite.signs",
    abs((signs(b) - signs(m.beta0))[j]) <= 0,
    [norm_inf(b - m.beta0) < least, norm_inf(b[~S]) <= 0],
    ["entry", "entry_range", "entry_of_support"],
    title="A small error gives the true signs",
    note="A vector that is close to β⁰, and zero off its support, has its signs.",
)

level = m.define("nu_0", m.sigma * sp.sqrt(2 * sp.log(2 * m.p / m.delta) / m.n))
radius = m.define("r_0", sp.sqrt(m.p) * level / eigenvalue)
Claim(
    "slides.3.1-finite",
    sp.Eq(norm1(signs(fit) - signs(m.beta0)), 0),
    given=[
        eigenvalue > 0,
        least > 0,
        2 * radius <= least,
        sp.sqrt(m.p) * pull(level) < eigenvalue * least,
        lam > 2 * radius * (level + pull(level) * sp.sqrt(m.p) / sp.sqrt(eigenvalue)),
    ],
    probability=1 - m.delta,
    using=[
        "thesis.2.8",
        start_is_close.at({nu: level}),
        *(step.at({nu: level, r: radius}) for step in (errors, dropping, leak)),
        fact("holder", scores, outside),
        fact("full_norm_comparison", outside),
        same_signs.at({b: fit}),
    ],
    expect="proved",
    title="The adaptive lasso finds the true signs, in finite samples",
    source="Slides, Satz 3.1, for γ = 1 and least-squares weights; the conditions are derived here",
    note="βₘᵢₙ > 0 says that s₀ ≥ 1. With p, Λₘᵢₙ, βₘᵢₙ and δ fixed, ν₀ and r₀ are of order 1/√n. So the"
    " conditions hold for large n if √n·λ → 0 and n·λ → ∞, which are the rates of slides.3.1 for"
    " γ = 1: the two on βₘᵢₙ bound terms that tend to 0,"
    " and the right side of the last is of order 1/n. `l1proofs simulate signs` compares the bound with"
    " the observed frequency.",
)

if __name__ == "__main__":
    lp.display()
