"""The symbols that the statements are written in."""

from functools import partial

from sympy import Rational, symbols

from l1proofs import Claim, LinearModel, MisspecifiedModel, norm2, norm_inf

true, false = partial(Claim, expect="proved"), partial(Claim, expect="refuted")
HALF = Rational(1, 2)
a, b, c, t, gamma = symbols("a b c t gamma", positive=True)
x, z = symbols("x z", real=True)
k = symbols("k", positive=True, integer=True)

half = LinearModel(loss_scale=HALF, columns="free")  # ‖y − Xb‖²/(2n) + λ‖b‖₁
unit = LinearModel(loss_scale=HALF)  # the same, with columns of norm √n
plain = LinearModel()  # ‖y − Xb‖²/n + λ‖b‖₁
double = LinearModel(penalty_scale=2, columns="bounded", noise="subgaussian")  # ‖y − Xb‖²/n + 2λ‖b‖₁
summed = LinearModel(loss_scale=LinearModel.n / 2, columns="free")  # ‖y − Xb‖²/2 + λ‖b‖₁
wrong = MisspecifiedModel(loss_scale=HALF)

n, p, lam, sigma, delta = half.n, half.p, half.lam, half.sigma, half.delta
u, v, w, r = half.vector("u"), half.vector("v"), half.vector("w"), half.vector("r", n)
S, T, j = half.subset("S"), half.subset("T"), half.index("j")
S0, s0, beta0 = half.S0, half.s0, half.beta0
X, y, hat = half.X, half.y, half.beta_hat


def error(m):
    return m.beta_hat - m.beta0


def fit(m, vector):
    return norm2(m.X @ vector) ** 2 / n


def prediction(m):
    return fit(m, error(m))


def noise(m):
    return norm_inf(m.X.T @ m.eps) / n


def residual(m):
    return m.y - m.X @ m.beta_hat


tuned = [lam >= 2 * noise(half)]
