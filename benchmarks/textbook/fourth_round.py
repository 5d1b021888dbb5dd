"""Statements that were written once the search decided most of third_round.py."""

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
    j,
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
    summed,
    t,
    true,
    tuned,
    u,
    unit,
    v,
    w,
    wrong,
    x,
    y,
    z,
)
from sympy import Abs, Eq, Max, Min, exp, log, sqrt

from l1proofs import (
    Expectation,
    equal,
    inner,
    norm0,
    norm1,
    norm2,
    norm_inf,
    signs,
    size,
    smallest_entry,
)

largest = norm_inf(X.T @ y) / n

# Scalars
true("decoupling", 2 * x * z - z**2 <= (1 + t) * x**2 - t * z**2 / (1 + t))
true("root-of-quadratic", a**2 <= b**2 + 2 * c, [a**2 <= a * b + c])
true("log-of-ratio-of-sizes", log(p / k) <= log(p), [k <= p])
true("exp-of-level", Eq(2 * p * exp(-n * t**2 / 2), delta), [Eq(t, sqrt(2 * log(2 * p / delta) / n))])
true("best-chernoff-slope", log(p) / a + a * sigma**2 / 2 >= sigma * sqrt(2 * log(p)))
true("larger-of-two-rates", Max(sqrt(a), a) <= sqrt(a) + a)
false("log-below-linear-half", log(1 + a) <= a - a**2 / 2)
false("root-of-logs-additive", sqrt(log(p)) + sqrt(log(k)) <= sqrt(log(p * k)))

# Norms and counting
true("l2-split-by-maximum", norm2(v) <= sqrt(size(S)) * norm_inf(v) + norm1(v[~S]))
true("holder-on-both-parts", inner(u, v) <= norm2(u[S]) * norm2(v[S]) + norm_inf(u[~S]) * norm1(v[~S]))
true("l1-of-sparse-by-maximum", norm1(u - v) <= 2 * k * norm_inf(u - v), [norm0(u) <= k, norm0(v) <= k])
true("penalty-difference", norm1(u) - norm1(v) <= norm1((v - u)[S]) - norm1((v - u)[~S]) + 2 * norm1(u[~S]))
true("midpoint-is-shorter", norm2((u + v) / 2) ** 2 <= (norm2(u) ** 2 + norm2(v) ** 2) / 2)
true("three-addends", norm_inf(u + v + w) <= norm_inf(u) + norm2(v) + norm1(w))
true("subgradient-is-monotone", inner(signs(u) - signs(v), u - v) >= 0)
true("support-of-a-sum", norm0(u + v) <= size(S | T), [Eq(norm1(u[~S]), 0), Eq(norm1(v[~T]), 0)])
true("smallest-by-l2", smallest_entry(beta0) * sqrt(s0) <= norm2(beta0))
false("maximum-of-parts-adds", Eq(norm_inf(v), norm_inf(v[S]) + norm_inf(v[~S])))
false("sparse-l1-by-l2", norm1(u - v) <= sqrt(k) * norm2(u - v), [norm0(u) <= k, norm0(v) <= k])

# Designs
true("image-of-sparse", fit(double, v) <= k * norm2(v) ** 2, [norm0(v) <= k])
true("cross-term-by-eigenvalue", inner(X @ u, X @ v) / n <= half.largest_eigenvalue() * norm2(u) * norm2(v))
true("upper-isometry", fit(unit, v[S]) <= (1 + size(S) * unit.coherence()) * norm2(v[S]) ** 2)
true("least-block-by-coherence", unit.least_eigenvalue(S) >= 1 - size(S) * unit.coherence(), [size(S) >= 1])
true(
    "l1-by-compatibility",
    half.compatibility(S, 3) * norm1(v) <= 4 * sqrt(size(S)) * norm2(X @ v) / sqrt(n),
    [norm1(v[~S]) <= 3 * norm1(v[S])],
)
true("least-below-largest", half.least_eigenvalue() <= half.largest_eigenvalue())
true("injective-design", equal(u, v), [equal(X @ u, X @ v), half.least_eigenvalue() > 0])
false(
    "block-bounds-restricted",
    half.restricted_eigenvalue(S, 1) ** 2 >= half.least_eigenvalue(S) / 2,
    [size(S) >= 1],
)
true("compatibility-at-most-one", unit.compatibility(S, 1) <= 1)

# Optimality conditions
true("unique-at-full-rank", equal(hat, half.lasso("again", lam)), [half.least_eigenvalue() > 0])
true("residual-below-response", norm2(residual(plain)) <= norm2(plain.y))
true("fit-correlates-with-response", inner(y, X @ hat) >= n * lam * norm1(hat))
true("active-correlations", Eq(norm1((X.T @ residual(half))[half.S_hat]), n * lam * norm0(hat)))
true("nonzero-below-largest", norm0(hat) >= 1, [lam < largest])
true(
    "least-squares-is-close",
    norm2(X @ (hat - v)) ** 2 / n <= lam * (norm1(v) - norm1(hat)),
    [Eq(norm_inf(X.T @ (y - X @ v)), 0)],
)
true(
    "stable-in-the-response",
    half.least_eigenvalue() * n * norm2(hat - half.lasso("other", lam, y=r)) ** 2 <= norm2(y - r) ** 2,
)
true(
    "orthogonal-design-selects",
    Eq(unit.beta_hat[j], 0),
    [Eq(unit.coherence(), 0), Abs(inner(unit.column(j), unit.y)) <= n * lam],
)
false("l1-nonexpansive", norm1(hat - half.lasso("other", lam, y=r)) <= norm1(y - r))
false(
    "largest-correlation-is-active",
    Abs(unit.beta_hat[j]) > 0,
    [
        Eq(Abs(inner(unit.column(j), unit.y)), norm_inf(unit.X.T @ unit.y)),
        n * lam < norm_inf(unit.X.T @ unit.y),
    ],
)

# Oracle inequalities
kappa, full = half.restricted_eigenvalue(S0, 3), half.restricted_eigenvalue(S0, 3, "full")
true(
    "basic-inequality",
    prediction(plain) + lam * norm1(plain.beta_hat)
    <= 2 * inner(plain.eps, plain.X @ error(plain)) / n + lam * norm1(beta0),
)
true("off-support-mass", norm1(hat[~S0]) <= 9 * lam * s0 / half.phi**2, [*tuned, half.phi > 0])
true(
    "both-rates",
    prediction(half) <= Min(3 * lam * norm1(beta0), 9 * lam**2 * s0 / kappa**2),
    [*tuned, kappa > 0],
)
true("sup-norm-by-l2-rate", norm_inf(error(half)) <= 3 * sqrt(s0) * lam / full**2, [*tuned, full > 0])
true(
    "unscaled-prediction",
    norm2(summed.X @ error(summed)) <= 3 * lam * sqrt(s0) / (sqrt(n) * summed.restricted_eigenvalue(S0, 3)),
    [lam >= 2 * n * noise(summed), summed.restricted_eigenvalue(S0, 3) > 0],
)
true(
    "large-coefficient-is-found",
    Abs(hat[j]) > 0,
    [*tuned, full > 0, Abs(beta0[j]) > 3 * sqrt(s0) * lam / full**2],
)
true(
    "restricted-strong-convexity",
    norm2(error(half)) <= 6 * lam * sqrt(s0) / gamma,
    [
        *tuned,
        prediction(half) >= gamma * norm2(error(half)) ** 2 - t * norm1(error(half)) ** 2,
        32 * t * s0 <= gamma,
    ],
)
true(
    "distance-to-any-target",
    norm2(wrong.X @ wrong.beta_hat - wrong.f)
    <= norm2(wrong.X @ wrong.beta - wrong.f) + 2 * sqrt(n * lam * norm1(wrong.beta)),
    [lam >= noise(wrong)],
)
false("fast-rate-constant-one", prediction(half) <= lam**2 * s0 / half.phi**2, [*tuned, half.phi > 0])
false("beta-min-at-lambda", S0 <= unit.S_hat, [lam >= 2 * noise(unit), smallest_entry(beta0) > 4 * lam])
false(
    "l2-rate-on-the-support-only",
    norm2(error(half)) <= 3 * sqrt(s0) * lam / half.least_eigenvalue(S0),
    [*tuned, half.least_eigenvalue(S0) > 0],
)

# Other estimators
dantzig = half.minimiser("dantzig", norm1, subject_to=lambda v: [norm_inf(X.T @ (y - X @ v)) / n <= lam])
root = half.minimiser("root", lambda v: norm2(y - X @ v) / sqrt(n) + lam * norm1(v))
true("dantzig-below-lasso", norm1(dantzig) <= norm1(hat))
true("dantzig-slow-rate", fit(half, dantzig - beta0) <= 4 * lam * norm1(beta0), [noise(half) <= lam])
true(
    "root-lasso-cone",
    norm1((root - beta0)[~S0]) <= 3 * norm1((root - beta0)[S0]),
    [norm2(half.eps) > 0, lam * norm2(half.eps) >= 2 * sqrt(n) * noise(half)],
)
false("dantzig-is-lasso", Eq(norm1(dantzig), norm1(hat)))

# Tails
true("tail-at-root-eight", noise(double) <= sigma * sqrt(8 * log(p) / n), [p >= 2], probability=1 - 2 / p**3)
true(
    "tail-with-t-squared",
    2 * noise(unit) <= 2 * sigma * sqrt((t**2 + 2 * log(p)) / n),
    probability=1 - 2 * exp(-(t**2) / 2),
)
true(
    "tail-with-a-larger-scale",
    noise(double) <= a * sqrt(2 * log(2 * p / delta) / n),
    [sigma <= a],
    probability=1 - delta,
)
true(
    "tail-of-unit-form",
    Abs(inner(r, unit.eps)) <= t,
    [norm2(r) <= 1],
    probability=1 - 2 * exp(-(t**2) / (2 * sigma**2)),
)
true(
    "l1-rate-with-chance",
    norm1(error(double)) <= 64 * sigma * s0 * sqrt(log(2 * p / delta) / n) / double.phi**2,
    [Eq(lam, 4 * sigma * sqrt(log(2 * p / delta) / n)), double.phi > 0],
    probability=1 - delta,
)
true(
    "uniform-over-the-ball",
    inner(unit.eps, unit.X @ error(unit)) / n
    <= sigma * sqrt(2 * log(2 * p / delta) / n) * norm1(error(unit)),
    probability=1 - delta,
)
true("mean-of-a-correlation", Eq(Expectation(inner(unit.column(j), unit.eps) ** 2), n * sigma**2))
false("tail-at-rate-n", noise(unit) <= 4 * sigma * log(2 * p / delta) / n, probability=1 - delta)
