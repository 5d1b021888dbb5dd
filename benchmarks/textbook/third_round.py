"""Statements that were written once the search decided those of second_round.py."""

from notation import (
    S0,
    S,
    T,
    X,
    a,
    b,
    beta0,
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
    t,
    true,
    tuned,
    u,
    unit,
    v,
    w,
    x,
    y,
    z,
)
from sympy import Abs, Eq, Max, Min, Rational, exp, log, sqrt

from l1proofs import (
    Expectation,
    Probability,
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

first, second = half.lasso("first", a), half.lasso("second", b)

# Scalars
true("cosh-below-gaussian", (exp(x) + exp(-x)) / 2 <= exp(x**2 / 2))
true("exp-below-quadratic-near-zero", exp(x) <= 1 + x + x**2, [Abs(x) <= 1])
true("chi-square-exponent", -a - log(1 - 2 * a) / 2 <= a**2 / (1 - 2 * a), [a < Rational(1, 2)])
true("log-of-root", Eq(log(sqrt(a / b)), (log(a) - log(b)) / 2))
true("sparse-entropy-monotone", a * log(exp(1) * p / a) <= b * log(exp(1) * p / b), [a <= b, b <= p])
true("split-level", sqrt(2 * log(2 * p / delta)) <= sqrt(2 * log(2 * p)) + sqrt(2 * log(1 / delta)))
true("one-minus-power", (1 - delta) ** k <= exp(-k * delta))
true(
    "soft-threshold-error",
    Abs(Max(x + z - t, 0) + Min(x + z + t, 0) - x) <= 2 * Min(Abs(x), t),
    [Abs(z) <= t],
)
false("bennett-too-strong", (1 + a) * log(1 + a) - a >= a**2 / 2)

# Norms and counting
true("l1-l2-gap", norm2(v[~S]) ** 2 <= t * norm1(v), [norm_inf(v[~S]) <= t])
true("hard-threshold-tail", norm2(v[~half.above(v, t)]) ** 2 <= t * norm1(v))
true("disjoint-sizes", size(S | T) + size(S & T) <= size(S) + size(T))
true("sparse-error-l1", norm1(v - beta0) <= sqrt(norm0(v) + s0) * norm2(v - beta0))
true("four-points", Abs(norm1(u - v) - norm1(w - beta0)) <= norm1(u - w) + norm1(v - beta0))
true("product-difference", Abs(inner(u, u) - inner(v, v)) <= norm_inf(u - v) * (norm1(u) + norm1(v)))
true("two-entries", Abs(u[j] - v[j]) <= norm2(u - w) + norm_inf(w - v))
true("equal-signs", Eq(inner(signs(u), v), norm1(v)), [equal(signs(u), signs(v))])
true(
    "approximate-cone-l2",
    norm1(v) ** 2 <= 32 * size(S) * norm2(v) ** 2 + 32 * norm1(w[~S]) ** 2,
    [norm1(v[~S]) <= 3 * norm1(v[S]) + 4 * norm1(w[~S])],
)
true("count-on-a-set", norm0(v[S]) <= Min(norm0(v), size(S)))
false("sup-norm-by-l2-in-cone", norm_inf(v) <= 2 * norm_inf(v[S]), [norm1(v[~S]) <= norm1(v[S])])
false("l2-by-maximum", norm2(v) <= 9 * norm_inf(v))

# Designs
true(
    "orthogonal-sparse-vectors",
    Abs(inner(unit.X @ u[S], unit.X @ v[~S])) / n <= unit.coherence() * norm1(u) * norm1(v),
)
true(
    "gram-perturbation",
    fit(half, v) >= norm2(v) ** 2 - t * norm1(v) ** 2,
    [norm_inf(X.T @ (X @ v) / n - v) <= t * norm1(v)],
)
true("spark-by-coherence", 1 <= norm0(v) * unit.coherence(), [Eq(norm2(unit.X @ v), 0), norm1(v) > 0])
true("wider-cone", half.compatibility(S, 3) <= half.compatibility(S, 1))
true("block-inside-whole", half.largest_eigenvalue(S) <= half.largest_eigenvalue(), [size(S) >= 1])
true(
    "null-space-by-restricted",
    Eq(norm1(v), 0),
    [Eq(norm2(X @ v), 0), norm1(v[~S]) <= norm1(v[S]), half.restricted_eigenvalue(S, 1) > 0],
)
true("trace-bounds-eigenvalue", unit.largest_eigenvalue(S) <= size(S), [size(S) >= 1])
false("compatibility-below-block", half.compatibility(S) ** 2 <= half.least_eigenvalue(S))

# Optimality conditions
true(
    "fit-lipschitz-in-penalty",
    norm2(X @ (first - second)) ** 2 / n <= (b - a) * (norm1(first) - norm1(second)),
)
true("residual-nonexpansive", norm2(residual(half) - (r - X @ half.lasso("other", lam, y=r))) <= norm2(y - r))
true("lasso-solves-constrained", norm2(residual(half)) <= norm2(y - X @ v), [norm1(v) <= norm1(hat)])
true("smaller-than-any-fit", norm1(hat) <= norm1(v), [Eq(norm_inf(X.T @ (y - X @ v)), 0)])
true("active-sign", Eq(inner(half.column(j), residual(half)), n * lam), [hat[j] > 0])
true("gap-bounds-fit", norm2(X @ (v - hat)) ** 2 / (2 * n) <= hat.objective(v) - hat.objective(hat))
true("orthogonal-design-error", norm_inf(error(unit)) <= lam + noise(unit), [Eq(unit.coherence(), 0)])
false("fit-shrinks-entrywise", norm_inf(X @ hat) <= norm_inf(y))
false("first-in-stays", Abs(first[j]) > 0, [a < b, Abs(second[j]) > 0])

# Oracle inequalities
kappa = half.restricted_eigenvalue(S0, 3)
true("on-support-l2", norm2(error(half)[S0]) <= 3 * lam * sqrt(s0) / (2 * kappa**2), [*tuned, kappa > 0])
true(
    "three-times-noise",
    prediction(half) <= 16 * lam**2 * s0 / (9 * half.compatibility(S0, 2) ** 2),
    [lam >= 3 * noise(half), half.compatibility(S0, 2) > 0],
)
true("l1-ball-rate", prediction(half) <= 12 * t * lam, [*tuned, norm1(beta0) <= t])
true(
    "sparsity-at-most-k",
    norm1(error(double)) <= 24 * k * lam / gamma,
    [lam >= 2 * noise(double), s0 <= k, double.restricted_eigenvalue(S0, 3, "full") ** 2 >= gamma],
)
true(
    "noise-level-estimate",
    Abs(norm2(residual(half)) - norm2(half.eps)) <= sqrt(3 * n * lam * norm1(beta0)),
    tuned,
)
true(
    "subset-selection",
    norm2(X @ (v - beta0)) ** 2 <= 2 * sqrt(2 * k) * norm_inf(X.T @ half.eps) * norm2(v - beta0),
    [norm0(v) <= k, s0 <= k, norm2(y - X @ v) <= norm2(half.eps)],
)
true("thresholding-recovers", half.above(v, t) <= S0, [norm_inf(v - beta0) <= t])
true("thresholding-keeps", S0 <= half.above(v, t), [norm_inf(v - beta0) <= t, smallest_entry(beta0) > 2 * t])
false(
    "prediction-by-noise-alone",
    prediction(half) <= 9 * noise(half) ** 2 * s0 / half.phi**2,
    [*tuned, half.phi > 0],
)
false("l1-rate-too-fast", norm1(error(half)) <= 12 * lam * sqrt(s0) / kappa**2, [*tuned, kappa > 0])

# Other estimators
ball = half.minimiser("ball", lambda v: norm2(y - X @ v) ** 2, subject_to=lambda v: [norm1(v) <= t])
denoised = half.minimiser("denoised", norm1, subject_to=lambda v: [norm2(y - X @ v) ** 2 <= n * t**2])
net = half.minimiser(
    "net", lambda v: norm2(y - X @ v) ** 2 / (2 * n) + lam * norm1(v) + t * norm2(v) ** 2 / 2
)
narrow = half.restricted_eigenvalue(S0, 1, "full")
true(
    "constrained-l2-rate",
    norm2(ball - beta0) <= 4 * sqrt(s0) * noise(half) / narrow**2,
    [Eq(norm1(beta0), t), narrow > 0],
)
true(
    "denoising-l2-rate",
    norm2(denoised - beta0) <= 2 * t / narrow,
    [norm2(half.eps) ** 2 <= n * t**2, narrow > 0],
)
true("net-is-bounded", t * norm2(net) ** 2 <= norm2(y) ** 2 / (4 * n))
true(
    "ridge-bias",
    norm2(X @ (half.ridge("ridge", t) - beta0)) ** 2 <= norm2(half.eps) ** 2 + t * norm2(beta0) ** 2 / 2,
)

# Tails
true(
    "one-sided-form",
    Probability(inner(r, double.eps) > t) <= exp(-(t**2) / (2 * sigma**2 * norm2(r) ** 2)),
    [norm2(r) > 0],
)
true(
    "tail-on-the-support",
    norm_inf((unit.X.T @ unit.eps)[S]) / n <= sigma * sqrt(2 * log(2 * k / delta) / n),
    [size(S) <= k],
    probability=1 - delta,
)
true("tail-ninety-five", noise(unit) <= sigma * sqrt(2 * log(40 * p) / n), probability=Rational(95, 100))
true(
    "cone-with-chance",
    norm1(error(double)[~S0]) <= 3 * norm1(error(double)[S0]),
    [lam >= 4 * sigma * sqrt(log(2 * p / delta) / n)],
    probability=1 - delta,
)
true(
    "rate-in-log-p",
    prediction(plain) <= 288 * sigma**2 * s0 * log(p) / (n * plain.phi**2),
    [p >= 2, Eq(lam, 8 * sigma * sqrt(log(p) / n)), plain.phi > 0],
    probability=1 - 2 / p,
)
true("markov-for-noise", norm2(unit.eps) ** 2 <= n * sigma**2 / delta, probability=1 - delta)
true("mean-of-maximum", Expectation(noise(double)) <= sigma * sqrt(2 * log(2 * p) / n))
true(
    "mean-slow-rate",
    Expectation(
        fit(
            unit,
            unit.minimiser(
                "ball", lambda v: norm2(unit.y - unit.X @ v) ** 2, subject_to=lambda v: [norm1(v) <= t]
            )
            - beta0,
        )
    )
    <= 4 * t * sigma * sqrt(2 * log(2 * p) / n),
    [norm1(beta0) <= t],
)
false("tail-level-without-p", noise(unit) <= 2 * sigma / sqrt(n), probability=Rational(3, 4))
