"""The half of the statements that the search was developed on."""

from notation import (
    HALF,
    S0,
    S,
    T,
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
    j,
    k,
    lam,
    n,
    noise,
    p,
    plain,
    prediction,
    residual,
    s0,
    sigma,
    summed,
    t,
    true,
    u,
    unit,
    v,
    w,
    wrong,
    x,
    z,
)
from sympy import Abs, Eq, Max, Rational, exp, log, sqrt

from l1proofs import inner, norm0, norm1, norm2, norm_inf, size, smallest_entry

# Scalars
true("young", x * z <= t * x**2 / 2 + z**2 / (2 * t))
true("root-subadditive", sqrt(a + b) <= sqrt(a) + sqrt(b))
true("log-quotient", Eq(log(a / b), log(a) - log(b)))
true("log-lower", log(1 + a) >= a / (1 + a))
true("log-concave", log(a) + log(b) <= 2 * log((a + b) / 2))
true("quadratic-root", a <= b + sqrt(c), [a**2 <= b * a + c])
true("log-two-p", log(2 * p) <= 2 * log(p), [p >= 2])
false("root-superadditive", sqrt(a) + sqrt(b) <= sqrt(a + b))
false("log-of-sum", log(a + b) <= log(a) + log(b))

# Norms
true("l2-by-l1", norm2(v) <= norm1(v))
true("interpolation", norm2(v) ** 2 <= norm1(v) * norm_inf(v))
true("reverse-triangle", Abs(norm2(u) - norm2(v)) <= norm2(u - v))
true("three-points", norm1(u - w) <= norm1(u - v) + norm1(v - w))
true("restriction-shrinks", norm2(v[S]) <= norm2(v))
true("cone-l1-l2", norm1(v) <= 4 * sqrt(size(S)) * norm2(v), [norm1(v[~S]) <= 3 * norm1(v[S])])
true("product-by-l2-l1", inner(u, v) <= norm2(u) * norm1(v))
true("entry-by-maximum", Abs(v[j]) <= norm_inf(v))
true("l1-convex", norm1(t * u + (1 - t) * v) <= t * norm1(u) + (1 - t) * norm1(v), [t <= 1])
true("image-by-l1", norm2(unit.X @ v) <= sqrt(n) * norm1(v))
false("l1-by-l2", norm1(v) <= 2 * norm2(v))
false("holder-two-maxima", inner(u, v) <= norm_inf(u) * norm2(v))

# Counting
true("sparse-l1-l2", norm1(v) <= sqrt(k) * norm2(v), [norm0(v) <= k])
true("count-subadditive", norm0(u + v) <= norm0(u) + norm0(v))
true("count-by-smallest", smallest_entry(v) * norm0(v) <= norm1(v))
false("count-of-difference", norm0(u - v) <= Max(norm0(u), norm0(v)))

# The lasso
true("cone", norm1(error(half)[~S0]) <= 3 * norm1(error(half)[S0]), [lam >= 2 * noise(half)])
true("l1-of-solution", norm1(half.beta_hat) <= 3 * norm1(beta0), [lam >= 2 * noise(half)])
full = half.restricted_eigenvalue(S0, 3, "full")
true("l2-rate", norm2(error(half)) <= 3 * sqrt(s0) * lam / full**2, [lam >= 2 * noise(half), full > 0])
true(
    "l2-rate-by-curvature",
    norm2(error(summed)) <= 3 * sqrt(s0) * lam / (n * gamma),
    [lam >= 2 * n * noise(summed), prediction(summed) >= gamma * norm2(error(summed)) ** 2],
)
true(
    "constrained-slow-rate",
    fit(half, v - beta0) <= 4 * noise(half) * norm1(beta0),
    [norm1(v) <= norm1(beta0), norm2(half.y - half.X @ v) <= norm2(half.eps)],
)
true(
    "sharp-slow-oracle",
    norm2(wrong.X @ wrong.beta_hat - wrong.f) ** 2 / n
    <= norm2(wrong.X @ wrong.beta - wrong.f) ** 2 / n + 4 * lam * norm1(wrong.beta),
    [lam >= noise(wrong)],
)
true("fit-shrinks", norm2(plain.X @ plain.beta_hat) <= norm2(plain.y))
true("l1-falls-along-path", norm1(half.lasso("second", b)) <= norm1(half.lasso("first", a)), [a < b])
false("cone-too-narrow", norm1(error(half)[~S0]) <= 2 * norm1(error(half)[S0]), [lam >= 2 * noise(half)])
false("slow-rate-without-tuning", prediction(plain) <= 4 * lam * norm1(beta0))

# Optimality conditions
true("dual-feasible", norm_inf(summed.X.T @ residual(summed)) <= lam)
true("gram-error", norm_inf(half.X.T @ half.X @ error(half)) / n <= 3 * lam / 2, [lam >= 2 * noise(half)])
true("active-constraint", Eq(norm_inf(half.X.T @ residual(half)) / n, lam), [norm1(half.beta_hat) > 0])
true("inactive-coordinate", Eq(unit.beta_hat[j], 0), [Abs(inner(unit.column(j), residual(unit))) / n < lam])
true(
    "support-by-prediction",
    norm0(half.beta_hat) <= 4 * half.largest_eigenvalue() * prediction(half) / lam**2,
    [lam >= 2 * noise(half)],
)
false("marginal-screening", Eq(norm1(unit.beta_hat[T]), 0), [norm_inf((unit.X.T @ unit.y)[T]) / n < lam])
false("no-false-positives", Eq(norm0(unit.beta_hat[~S0]), 0), [lam >= 2 * noise(unit)])

# Design constants
true(
    "compatibility-by-coherence",
    unit.compatibility(S) ** 2 >= HALF,
    [size(S) * unit.coherence() <= Rational(1, 14)],
)
true(
    "rate-by-least-eigenvalue",
    prediction(half) <= 9 * lam**2 * s0 / gamma,
    [lam >= 2 * noise(half), half.least_eigenvalue() >= gamma],
)
true("largest-eigenvalue-at-least-one", unit.largest_eigenvalue() >= 1)
true("near-isometry", fit(unit, v) >= (1 - k * unit.coherence()) * norm2(v) ** 2, [norm0(v) <= k])
false("compatibility-below-restricted", half.compatibility(S) <= half.restricted_eigenvalue(S))

# Tails
true("tail-generous-level", noise(unit) <= 2 * sigma * sqrt(log(2 * p / delta) / n), probability=1 - delta)
true(
    "tail-shifted-level",
    noise(double) <= sigma * (sqrt(2 * log(p) / n) + t),
    probability=1 - 2 * exp(-n * t**2 / 2),
)
true("tail-polynomial", noise(unit) <= 2 * sigma * sqrt(log(p) / n), [p >= 2], probability=1 - 2 / p)
true(
    "slow-rate-with-chance",
    prediction(double) <= 4 * lam * norm1(beta0),
    [lam >= 3 * sigma * sqrt(log(2 * p / delta) / n)],
    probability=1 - delta,
)
false("tail-without-union", noise(unit) <= sigma * sqrt(2 * log(1 / delta) / n), probability=1 - delta)
