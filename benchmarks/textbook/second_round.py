"""Statements that were written once the search decided those of later.py."""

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
from sympy import Abs, Eq, Max, Rational, exp, log, sqrt

from l1proofs import inner, norm0, norm1, norm2, norm_inf, size, smallest_entry

largest = norm_inf(X.T @ y) / n
kappa, kappa_full = half.restricted_eigenvalue(S0, 3), half.restricted_eigenvalue(S0, 3, "full")

# Scalars
true("log-of-e-p-over-s", log(exp(1) * p / k) >= 1, [k <= p])
true("root-of-log-two-p", sqrt(log(2 * p)) <= sqrt(2 * log(p)), [p >= 2])
true("bernstein-inversion", t**2 / (2 * (a + b * t)) >= c, [t >= sqrt(2 * a * c) + 2 * b * c])
true("log-of-one-plus", log(1 + a) >= 2 * a / (2 + a))
true("softplus-above-maximum", log(exp(x) + exp(z)) <= Max(x, z) + log(2))
true("roots-are-holder", Abs(sqrt(a) - sqrt(b)) <= sqrt(Abs(a - b)))
false("log-subadditive", log(a + b) <= log(a) + log(b), [a >= 1, b >= 1])

# Norms
true(
    "stechkin-step",
    norm2(v[~S]) ** 2 <= norm1(v) ** 2 / size(S),
    [size(S) * norm_inf(v[~S]) <= norm1(v[S]), size(S) >= 1],
)
true("nested-sets", norm1(v[S]) <= norm1(v[T]), [S <= T])
true("l2-of-two-sets", norm2(v[S | T]) <= norm2(v[S]) + norm2(v[T]))
true("young-for-vectors", norm2(u + v) ** 2 <= (1 + t) * norm2(u) ** 2 + (1 + 1 / t) * norm2(v) ** 2)
true("sparse-product", Abs(inner(u, v)) <= sqrt(norm0(v)) * norm_inf(u) * norm2(v))
true("quadratic-form-lipschitz", Abs(fit(unit, u) - fit(unit, v)) <= norm1(u - v) * norm1(u + v))
true("null-space-cone", norm1(v) <= 2 * norm1(v[S]) + 2 * norm1(w[~S]), [norm1(w + v) <= norm1(w)])
false("l2-by-l1-on-a-set", norm2(v) <= norm1(v) / sqrt(size(S)), [size(S) >= 1, norm1(v[~S]) <= norm1(v[S])])
false("cone-keeps-l2", norm2(v) <= 5 * norm2(v[S]), [norm1(v[~S]) <= 3 * norm1(v[S])])

# Optimality conditions and screening
dual = (summed.y - summed.X @ summed.beta_hat) / lam
true(
    "no-duality-gap",
    Eq(
        norm2(residual(summed)) ** 2 / 2 + lam * norm1(summed.beta_hat),
        norm2(summed.y) ** 2 / 2 - norm2(summed.y - lam * dual) ** 2 / 2,
    ),
)
true(
    "weak-duality",
    inner(r, y) / n - norm2(r) ** 2 / (2 * n) <= norm2(y - X @ v) ** 2 / (2 * n) + lam * norm1(v),
    [norm_inf(X.T @ r) <= n * lam],
)
true(
    "residual-is-a-projection",
    inner(y - residual(half), r - residual(half)) <= 0,
    [norm_inf(X.T @ r) <= n * lam],
)
true(
    "sphere-test",
    Eq(hat[j], 0),
    [norm2(residual(half) - r) <= t, Abs(inner(half.column(j), r)) + t * norm2(half.column(j)) < n * lam],
)
true("fit-and-residual", norm2(X @ hat) ** 2 + norm2(residual(half)) ** 2 <= norm2(y) ** 2)
true("support-by-eigenvalue", norm0(hat) * lam**2 <= half.largest_eigenvalue() * norm2(y) ** 2 / n)
true("same-l1-norm", Eq(norm1(hat), norm1(half.lasso("again", lam))))
true(
    "kkt-is-sufficient",
    norm2(X @ (v - hat)) <= 0,
    [norm_inf(X.T @ (y - X @ v)) <= n * lam, Eq(inner(v, X.T @ (y - X @ v)), n * lam * norm1(v))],
)
false(
    "equicorrelated-is-active",
    Abs(hat[j]) > 0,
    [Eq(Abs(inner(half.column(j), residual(half))), n * lam), lam < largest],
)
false("shrinks-towards-truth", norm1(hat) <= norm1(beta0), tuned)

# Oracle inequalities
true("l1-by-restricted", norm1(error(half)) <= 12 * lam * s0 / kappa**2, [*tuned, kappa > 0])
true(
    "brt-sparsity",
    norm0(hat) <= 36 * half.largest_eigenvalue() * s0 / kappa**2,
    [*tuned, kappa > 0],
)
true(
    "buhlmann-geer",
    prediction(plain) + lam * norm1(error(plain)) <= 4 * lam**2 * s0 / plain.phi**2,
    [lam >= 4 * noise(plain), plain.phi > 0],
)
true(
    "screening-by-l1",
    S0 <= half.S_hat,
    [*tuned, half.phi > 0, smallest_entry(beta0) > 12 * lam * s0 / half.phi**2],
)
true(
    "thresholding-false-positives",
    size(half.above(hat, t) - S0) <= 12 * lam * s0 / (t * half.phi**2),
    [*tuned, half.phi > 0],
)
true("holder-and-cone", prediction(half) <= 6 * lam * sqrt(s0) * norm2(error(half)), tuned)
true(
    "misspecified-weak-oracle",
    norm2(wrong.X @ wrong.beta_hat - wrong.f) ** 2 / n + lam * norm1(wrong.beta_hat)
    <= norm2(wrong.X @ wrong.beta - wrong.f) ** 2 / n + 3 * lam * norm1(wrong.beta),
    [lam >= 2 * noise(wrong)],
)
true(
    "sup-norm-by-curvature",
    norm_inf(error(half)) <= 3 * lam / gamma,
    [
        *tuned,
        norm_inf(X.T @ (X @ error(half))) / n >= gamma * norm_inf(error(half)) - t * norm1(error(half)),
        32 * t * s0 <= gamma,
    ],
)
false("l2-rate-without-root", norm2(error(half)) <= 6 * lam / kappa_full**2, [*tuned, kappa_full > 0])
false("cone-at-the-noise-level", norm1(error(half)[~S0]) <= 10 * norm1(error(half)[S0]), [lam > noise(half)])

# Tails
true(
    "tail-of-largest-entry",
    norm_inf(double.eps) <= sigma * sqrt(2 * log(2 * n / delta)),
    probability=1 - delta,
)
true("tail-at-a-number", noise(double) <= t, probability=1 - 2 * p * exp(-n * t**2 / (2 * sigma**2)))
true(
    "l2-rate-with-chance",
    norm2(error(unit)) <= 3 * sqrt(s0) * lam / unit.restricted_eigenvalue(S0, 3, "full") ** 2,
    [Eq(lam, 2 * sigma * (sqrt(2 * log(p) / n) + t)), unit.restricted_eigenvalue(S0, 3, "full") > 0],
    probability=1 - 2 * exp(-n * t**2 / 2),
)
true(
    "tail-of-one-column",
    Abs(inner(unit.column(j), unit.eps)) / n <= 2 * sigma / sqrt(n),
    probability=Rational(7, 10),
)
true(
    "null-model-is-empty",
    Eq(norm1(unit.beta_hat), 0),
    [Eq(norm1(beta0), 0), lam >= 2 * sigma * sqrt(log(2 * p) / n)],
    probability=1 - 1 / (2 * p),
)
false("tail-of-entries-without-union", norm_inf(unit.eps) <= 3 * sigma, probability=Rational(9, 10))
