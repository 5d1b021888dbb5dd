"""Statements that were written after the search, without a look at what it could do."""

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
    half,
    j,
    k,
    lam,
    n,
    noise,
    p,
    prediction,
    r,
    residual,
    s0,
    sigma,
    t,
    true,
    u,
    unit,
    v,
    wrong,
    x,
)
from sympy import Abs, Eq, Rational, exp, log, sqrt

from l1proofs import inner, norm0, norm1, norm2, norm_inf, signs, size, smallest_entry

largest = norm_inf(unit.X.T @ unit.y) / n
first, second = unit.lasso("first", a), unit.lasso("second", b)

# Scalars
true("fenchel-young-entropy", x * a <= exp(x) + a * log(a) - a)
true("log-sum-inequality", (a + b) * log((a + b) / (c + t)) <= a * log(a / c) + b * log(b / t))
true("power-below-exp", (1 + a / k) ** k <= exp(a))
false("log-above-quadratic", log(1 + x) >= x - x**2 / 2, [x > -1])
false("root-lipschitz", Abs(sqrt(a) - sqrt(b)) <= Abs(a - b))
false("entropy-monotone", a * log(p / a) <= b * log(p / b), [a <= b, b <= p])

# Norms
true("signs-are-subgradients", norm1(u) >= norm1(v) + inner(signs(v), u - v))
true(
    "normalising-is-lipschitz",
    norm2(u / norm2(u) - v / norm2(v)) <= 2 * norm2(u - v) / norm2(u),
    [norm2(u) > 0, norm2(v) > 0],
)
false("l1-parallelogram", norm1(u + v) ** 2 + norm1(u - v) ** 2 <= 2 * norm1(u) ** 2 + 2 * norm1(v) ** 2)
false(
    "cone-is-convex",
    norm1((u + v)[~S]) <= 3 * norm1((u + v)[S]),
    [norm1(u[~S]) <= 3 * norm1(u[S]), norm1(v[~S]) <= 3 * norm1(v[S])],
)

# Counting
true("large-entries-are-few", size(half.above(v, t)) <= norm2(v) ** 2 / t**2)
true("missed-variables", size(S0 - half.S_hat) * smallest_entry(beta0) <= norm1(error(half)))
false("effective-sparsity", norm0(v) * norm2(v) ** 2 <= 10 * norm1(v) ** 2)
false("support-at-most-rows", norm0(unit.beta_hat) <= n)

# Optimality conditions and screening
true(
    "safe-rule",
    Eq(unit.beta_hat[j], 0),
    [
        lam <= largest,
        Abs(inner(unit.column(j), unit.y)) / n < lam - norm2(unit.y) / sqrt(n) * (largest - lam) / largest,
    ],
)
true(
    "dual-path-lipschitz",
    norm2((unit.y - unit.X @ first) / a - (unit.y - unit.X @ second) / b)
    <= Abs(1 / a - 1 / b) * norm2(unit.y),
)
true("sign-of-correlation", unit.beta_hat[j] * inner(unit.column(j), residual(unit)) >= 0)
false(
    "sequential-strong-rule",
    Eq(first[j], 0),
    [a < b, Abs(inner(unit.column(j), unit.y - unit.X @ second)) / n < 2 * a - b],
)
false("coefficients-shrink", Abs(second[j]) <= Abs(first[j]), [a < b])
false("sign-of-marginal", unit.beta_hat[j] * inner(unit.column(j), unit.y) >= 0)

# Oracle inequalities
cone = wrong.compatibility(wrong.S, 3)
approximation = norm2(wrong.X @ wrong.beta - wrong.f) ** 2 / n
true(
    "sharp-fast-oracle",
    norm2(wrong.X @ wrong.beta_hat - wrong.f) ** 2 / n
    <= approximation + 9 * lam**2 * wrong.s / (4 * cone**2),
    [lam >= 2 * noise(wrong), cone > 0],
)
true(
    "sup-norm-by-coherence",
    norm_inf(error(unit)) <= 3 * lam,
    [lam >= 2 * noise(unit), s0 * unit.coherence() <= Rational(1, 8)],
)
ridge = half.ridge("ridge", t)
true("ridge-shrinks", norm2(ridge) <= norm2(half.y) / (2 * sqrt(t)))
false("fast-rate-without-design", prediction(unit) <= 9 * lam**2 * s0, [lam >= 2 * noise(unit)])
false(
    "sup-norm-by-compatibility",
    norm_inf(error(unit)) <= lam / unit.phi**2,
    [lam >= 2 * noise(unit), unit.phi > 0],
)
false("lasso-shrinks-l2", norm2(half.lasso("second", b)) <= norm2(half.lasso("first", a)), [a < b])

# Tails
true(
    "tail-of-one-form",
    Abs(inner(r, double.eps)) <= sigma * norm2(r) * sqrt(2 * log(2 / delta)),
    probability=1 - delta,
)
true(
    "bickel-level",
    noise(unit) <= c * sigma * sqrt(log(p) / n),
    [c > sqrt(2), p >= 2],
    probability=1 - 2 * p ** (1 - c**2 / 2),
)
false("noise-norm-below-mean", norm2(unit.eps) ** 2 <= n * sigma**2, probability=Rational(9, 10))
false("tail-for-free-columns", noise(half) <= sigma * sqrt(2 * log(2 * p / delta) / n), probability=1 - delta)
