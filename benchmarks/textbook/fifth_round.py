"""Whole theorems and their wrong variants, written once the search decided most of fourth_round.py."""

from notation import (
    S0,
    S,
    T,
    X,
    a,
    b,
    beta0,
    c,
    delta,
    double,
    error,
    false,
    fit,
    gamma,
    half,
    hat,
    k,
    lam,
    n,
    noise,
    p,
    plain,
    prediction,
    r,
    residual,
    s0,
    sigma,
    t,
    true,
    tuned,
    u,
    unit,
    v,
    wrong,
    y,
)
from sympy import And, Eq, Rational, exp, log, sqrt

from l1proofs import equal, inner, norm0, norm1, norm2, norm_inf, signs, size, smallest_entry

full, kappa = unit.restricted_eigenvalue(S0, 3, "full"), double.restricted_eigenvalue(S0, 3)
level = sigma * sqrt(2 * log(2 * p / delta) / n)


def miss(vector):
    return norm2(wrong.X @ vector - wrong.f) ** 2 / n


# Rates with a probability
true(
    "squared-l2-rate",
    norm2(error(unit)) ** 2 <= 72 * sigma**2 * s0 * log(2 * p / delta) / (n * gamma**2),
    [Eq(lam, 2 * level), full**2 >= gamma],
    probability=1 - delta,
)
true(
    "rate-with-exponent",
    norm2(error(unit)) <= 6 * sigma * sqrt(c * s0 * log(p) / n) / full**2,
    [c > 2, p >= 2, Eq(lam, 2 * sigma * sqrt(c * log(p) / n)), full > 0],
    probability=1 - 2 * exp(-(c - 2) * log(p) / 2),
)
true(
    "three-rates",
    And(
        prediction(double) <= 16 * lam**2 * s0 / kappa**2,
        norm1(error(double)) <= 16 * lam * s0 / kappa**2,
        norm2(error(double)[S0]) <= 4 * lam * sqrt(s0) / kappa**2,
    ),
    [lam >= 2 * level, kappa > 0],
    probability=1 - delta,
)
true(
    "sparsity-with-chance",
    norm0(double.beta_hat) <= 64 * double.largest_eigenvalue() * s0 / kappa**2,
    [Eq(lam, 2 * level), kappa > 0],
    probability=1 - delta,
)
true(
    "screening-with-chance",
    S0 <= unit.S_hat,
    [lam >= 2 * level, full > 0, smallest_entry(beta0) > 3 * sqrt(s0) * lam / full**2],
    probability=1 - delta,
)
true(
    "sup-norm-with-chance",
    norm_inf(error(unit)) <= 6 * level,
    [Eq(lam, 2 * level), s0 * unit.coherence() <= Rational(1, 8)],
    probability=1 - delta,
)
true(
    "consistency-with-chance",
    prediction(plain) <= 6 * level * norm1(beta0),
    [Eq(lam, 4 * level)],
    probability=1 - delta,
)
false(
    "fast-rate-without-log",
    prediction(unit) <= sigma**2 * s0 / (n * full**2),
    [Eq(lam, 2 * level), full > 0],
    probability=1 - delta,
)

# Oracle inequalities
cone = wrong.compatibility(wrong.S, 3)
true(
    "oracle-with-leading-constant",
    miss(wrong.beta_hat) <= (1 + t) * miss(wrong.beta) + 9 * lam**2 * wrong.s / cone**2,
    [lam >= 2 * noise(wrong), cone > 0],
)
true(
    "oracle-with-l1-error",
    miss(wrong.beta_hat) + lam * norm1((wrong.beta_hat - wrong.beta)[~wrong.S]) / 2
    <= 2 * miss(wrong.beta) + 9 * lam**2 * wrong.s / wrong.compatibility(wrong.S, 6) ** 2,
    [lam >= 2 * noise(wrong), wrong.compatibility(wrong.S, 6) > 0],
)
true(
    "oracle-for-any-set",
    prediction(half) <= 9 * lam**2 * size(S) / half.compatibility(S, 3) ** 2 + 4 * lam * norm1(beta0[~S]),
    [*tuned, half.compatibility(S, 3) > 0],
)
true(
    "l1-ball-l2-rate",
    norm2(error(half)) ** 2 <= 3 * lam * t / gamma,
    [*tuned, norm1(beta0) <= t, half.least_eigenvalue() >= gamma],
)
true(
    "full-rank-l2-rate",
    norm2(error(half)) <= 3 * lam * sqrt(s0) / (2 * half.least_eigenvalue()),
    [*tuned, half.least_eigenvalue() > 0],
)
true(
    "noiseless-lasso",
    norm1(error(half)) <= 2 * lam * s0 / half.compatibility(S0, 1) ** 2,
    [Eq(norm2(half.eps), 0), half.compatibility(S0, 1) > 0],
)
true(
    "lasso-and-dantzig-predict-alike",
    prediction(half) <= fit(half, v - beta0) + 4 * lam * norm1(hat - v),
    [*tuned],
)
true(
    "residual-variance",
    norm2(residual(half)) ** 2 / n <= norm2(half.eps) ** 2 / n + 2 * lam * norm1(error(half)),
)
false(
    "oracle-without-approximation",
    miss(wrong.beta_hat) <= 9 * lam**2 * wrong.s / cone**2,
    [lam >= 2 * noise(wrong), cone > 0],
)
false(
    "l2-rate-by-compatibility",
    norm2(error(unit)) <= lam * sqrt(s0) / unit.phi**2,
    [lam >= 2 * noise(unit), unit.phi > 0],
)

# Recovery and selection
pursuit = half.minimiser("pursuit", norm1, subject_to=lambda v: [equal(X @ v, X @ beta0)])
true("null-space-property", equal(pursuit, beta0), [half.restricted_eigenvalue(S0, 1) > 0])
true(
    "recovery-by-incoherence",
    equal(v, beta0),
    [equal(unit.X @ v, unit.X @ beta0), norm1(v) <= norm1(beta0), s0 * unit.coherence() < Rational(1, 3)],
)
true(
    "sparsest-is-unique",
    equal(u, v),
    [equal(unit.X @ u, unit.X @ v), norm0(u) <= k, norm0(v) <= k, 2 * k * unit.coherence() < 1],
)
true(
    "dual-certificate",
    Eq(norm1(v[~S0]), 0),
    [
        equal(X @ v, X @ beta0),
        norm1(v) <= norm1(beta0),
        equal((X.T @ r)[S0], signs(beta0)),
        norm_inf((X.T @ r)[~S0]) < 1,
    ],
)
true(
    "strict-dual-feasibility",
    Eq(norm1(half.lasso("again", lam)[T]), 0),
    [norm_inf((X.T @ residual(half))[T]) < n * lam],
)
true(
    "gap-safe-radius",
    norm2(r - residual(half)) ** 2 / (2 * n) <= hat.objective(v) - inner(r, y) / n + norm2(r) ** 2 / (2 * n),
    [norm_inf(X.T @ r) <= n * lam],
)
true("false-positives-by-l2", size(half.above(hat, t) - S0) <= norm2(error(half)) ** 2 / t**2)
false("recovery-by-block-rank", equal(pursuit, beta0), [half.least_eigenvalue(S0) > 0])
false(
    "support-grows-along-path",
    half.subset("A", support_of=half.lasso("second", b))
    <= half.subset("B", support_of=half.lasso("first", a)),
    [a < b],
)
false("at-most-twice-the-support", norm0(unit.beta_hat) <= 2 * s0, [lam >= 2 * noise(unit), unit.phi > 0])
