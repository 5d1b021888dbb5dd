"""The half of the statements that was written with the other, and not run until the search was finished."""

from notation import (
    S0,
    S,
    a,
    b,
    beta0,
    c,
    delta,
    double,
    error,
    false,
    fit,
    half,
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
    u,
    unit,
    v,
    x,
    z,
)
from sympy import Abs, Eq, Min, Rational, exp, log, sqrt

from l1proofs import Probability, inner, norm0, norm1, norm2, norm_inf, signs, size, smallest_entry

# Scalars
true("square-of-sum", (x + z) ** 2 <= (1 + t) * x**2 + (1 + 1 / t) * z**2)
true("roots-concave", sqrt(a) + sqrt(b) <= sqrt(2 * (a + b)))
true("log-of-three", Eq(log(2 * p / delta), log(2) + log(p) - log(delta)))
true("log-below-root", log(a) <= 2 * (sqrt(a) - 1))
true("exp-midpoint", exp((x + z) / 2) <= (exp(x) + exp(z)) / 2)
true("harmonic-mean", 2 * a * b / (a + b) >= Min(a, b))
true("log-of-power", Eq(log(a**3 * b), 3 * log(a) + log(b)))
false("exp-below-quadratic", exp(x) <= 1 + x + x**2)
false("square-of-sum-too-small", (x + z) ** 2 <= Rational(3, 2) * (x**2 + z**2))

# Norms
true("l1-by-maximum", norm1(v[S]) <= size(S) * norm_inf(v))
true("l1-by-dimension", norm1(u - v) <= sqrt(p) * (norm2(u) + norm2(v)))
true("pythagoras", Eq(norm2(v) ** 2, norm2(v[S]) ** 2 + norm2(v[~S]) ** 2))
true("decomposable", norm1(beta0 + v) >= norm1(beta0) - norm1(v[S0]) + norm1(v[~S0]))
true("maximum-reverse-triangle", norm_inf(u) - norm_inf(v) <= norm2(u - v))
true("product-on-a-set", inner(u[S], v) <= sqrt(size(S)) * norm_inf(u) * norm2(v))
true("adjoint-holder", Abs(inner(r, half.X @ (u - v))) <= norm_inf(half.X.T @ r) * (norm1(u) + norm1(v)))
true("cone-l2-by-maximum", norm2(v) ** 2 <= 4 * size(S) * norm_inf(v) ** 2, [norm1(v[~S]) <= 3 * norm1(v[S])])
true("one-column", inner(double.column(j), r) ** 2 <= n * norm2(r) ** 2)
true("gram-by-l1", norm_inf(unit.X.T @ unit.X @ v) / n <= norm1(v))
false("l2-additive", norm2(v[S]) + norm2(v[~S]) <= norm2(v))
false("free-columns", norm_inf(half.X.T @ r) <= sqrt(n) * norm2(r))

# Counting
true("sparse-l2-maximum", norm2(v) ** 2 <= norm0(v) * norm_inf(v) ** 2)
true("sparse-difference", norm1(u - v) ** 2 <= 2 * k * norm2(u - v) ** 2, [norm0(u) <= k, norm0(v) <= k])
true("count-outside", norm0(v) <= size(S), [Eq(norm1(v[~S]), 0)])
false("count-by-l1", norm0(v) <= norm1(v))

# The lasso
true(
    "cone-any-ratio",
    (c - 1) * norm1(error(plain)[~S0]) <= (c + 1) * norm1(error(plain)[S0]),
    [c > 1, lam >= 2 * c * noise(plain)],
)
true("l1-error-slow", norm1(error(double)) <= 4 * norm1(beta0), [lam >= 2 * noise(double)])
kappa = double.restricted_eigenvalue(S0)
true("l1-rate", norm1(error(double)) <= 16 * lam * s0 / kappa**2, [lam >= 2 * noise(double), kappa > 0])
true(
    "prediction-by-l2", prediction(half) <= 3 * lam * sqrt(s0) * norm2(error(half)), [lam >= 2 * noise(half)]
)
true(
    "approximate-cone",
    norm1(error(half)[~S]) <= 3 * norm1(error(half)[S]) + 4 * norm1(beta0[~S]),
    [lam >= 2 * noise(half)],
)
true(
    "basis-pursuit",
    Eq(norm1(v - beta0), 0),
    [Eq(norm2(half.X @ (v - beta0)), 0), norm1(v) <= norm1(beta0), half.compatibility(S0, 1) > 0],
)
true("same-fit", Eq(norm2(half.X @ (half.beta_hat - half.lasso("again", lam))), 0))
true(
    "residual-grows-along-path",
    norm2(half.y - half.X @ half.lasso("first", a)) <= norm2(half.y - half.X @ half.lasso("second", b)),
    [a < b],
)
true("l1-by-response", lam * norm1(summed.beta_hat) <= norm2(summed.y) ** 2 / 4)
false("same-solution", Eq(norm1(half.beta_hat - half.lasso("again", lam)), 0))
false("l2-without-design", norm2(error(unit)) <= 3 * sqrt(s0) * lam, [lam >= 2 * noise(unit)])

# Optimality conditions
true("complementary", Eq(inner(residual(summed), summed.X @ summed.beta_hat), lam * norm1(summed.beta_hat)))
true("zero-solution", Eq(norm0(plain.beta_hat), 0), [lam > 2 * norm_inf(plain.X.T @ plain.y) / n])
true("residual-not-small", norm2(residual(unit)) >= sqrt(n) * lam, [norm1(unit.beta_hat) > 0])
true(
    "lasso-is-dantzig-close",
    norm_inf(half.X.T @ half.X @ (half.beta_hat - v)) / n <= 2 * lam,
    [norm_inf(half.X.T @ (half.y - half.X @ v)) / n <= lam],
)
true(
    "beta-min",
    Eq(norm1((signs(half.beta_hat) - signs(beta0))[S0]), 0),
    [norm2(error(half)) < smallest_entry(beta0)],
)
false("count-falls-along-path", norm0(half.lasso("second", b)) <= norm0(half.lasso("first", a)), [a < b])
false("always-active", Eq(norm_inf(half.X.T @ residual(half)) / n, lam))

# Design constants
true("restricted-by-least", half.restricted_eigenvalue(S, 1) ** 2 >= half.least_eigenvalue(), [size(S) >= 1])
true(
    "rate-by-coherence",
    norm1(error(unit)) <= 24 * lam * s0,
    [lam >= 2 * noise(unit), s0 * unit.coherence() <= Rational(1, 32)],
)
true("block-above", fit(half, v[S]) <= half.largest_eigenvalue(S) * norm2(v) ** 2)
true("coherence-at-most-one", unit.coherence() <= 1)
true("gershgorin", unit.largest_eigenvalue(S) <= 1 + size(S) * unit.coherence())
false("least-eigenvalue-by-coherence", unit.least_eigenvalue() >= 1 - unit.coherence())

# Tails
true("tail-three-terms", noise(double) <= sigma * sqrt(2 * (log(2 * p) + t) / n), probability=1 - exp(-t))
true(
    "tail-sum-of-roots",
    noise(unit) <= sigma * (sqrt(2 * log(2 * p) / n) + sqrt(2 * log(1 / delta) / n)),
    probability=1 - delta,
)
true("tail-as-a-number", Probability(noise(unit) > t) <= 2 * p * exp(-n * t**2 / (2 * sigma**2)))
true(
    "fast-rate-with-chance",
    prediction(plain) <= 4 * lam**2 * s0 / plain.phi**2,
    [lam >= 8 * sigma * sqrt(log(2 * p / delta) / n), plain.phi > 0],
    probability=1 - delta,
)
false("tail-level-too-low", noise(unit) <= sigma * sqrt(log(2 * p / delta) / n) / 2, probability=1 - delta)
