"""Estimators of many shapes, each written once for the toolkit and once for cvxpy."""

from types import SimpleNamespace

import cvxpy as cp
import numpy as np
import sympy as sp

import l1proofs as lp

m = lp.LinearModel(columns="free")
lam, mu = sp.symbols("l mu", positive=True)
w, G, R = m.vector("w"), m.group_norm("G"), m.any_norm("R")

PROBLEMS = {
    "elastic net": lambda t, b: (t.loss(b) + t.lam * t.l1(b) + t.mu * t.l2(b) ** 2, []),
    "lasso": lambda t, b: (t.loss(b) + t.lam * t.l1(b), []),
    "square root": lambda t, b: (t.l2(t.y - t.X @ b) / t.root_n + t.lam * t.l1(b), []),
    "dantzig": lambda t, b: (t.l1(b), [t.linf(t.X.T @ (t.y - t.X @ b)) / t.n <= t.lam]),
    "constrained": lambda t, b: (t.loss(b), [t.l1(b) <= t.mu]),
    "pursuit": lambda t, b: (t.l1(b), [t.equal(t.X @ b, t.X @ t.w)]),
    "denoising": lambda t, b: (t.l1(b), [t.l2(t.X @ t.w - t.X @ b) <= t.lam]),
    "squared budget": lambda t, b: (t.linf(b), [t.l2(t.X @ (t.w - b)) ** 2 <= t.mu]),
    "mixed budget": lambda t, b: (t.loss(b), [t.l1(b) + t.l2(b) ** 2 <= t.mu]),
    "non-negative": lambda t, b: (t.loss(b), [t.nonnegative(b)]),
    "simplex": lambda t, b: (t.loss(b), [t.nonnegative(b), t.is_one(t.inner(t.w, b))]),
    "median": lambda t, b: (t.l1(t.y - t.X @ b) / t.n + t.lam * t.weighted(b), []),
    "sparse group": lambda t, b: (t.loss(b) + t.lam * t.group(b) + t.mu * t.l1(b) / 4, []),
    "blocks": lambda t, b: (t.loss(b) + t.lam * t.blocks(b), []),
    "slope": lambda t, b: (t.loss(b) + t.lam * t.sorted(b), []),
    "group dantzig": lambda t, b: (t.group(b), [t.group_dual(t.X.T @ (t.y - t.X @ b)) <= t.lam]),
    "dual penalty": lambda t, b: (t.loss(b) + t.lam * t.group_dual(b), []),
}


def declared(name):
    words = SimpleNamespace(X=m.X, y=m.y, n=m.n, root_n=sp.sqrt(m.n), lam=lam, mu=mu, w=w, inner=lp.inner)
    words.l1, words.l2, words.linf, words.equal = lp.norm1, lp.norm2, lp.norm_inf, lp.equal
    words.nonnegative, words.is_one = lp.nonnegative, lambda x: sp.Eq(x, 1)
    words.loss = lambda b: lp.norm2(m.y - m.X @ b) ** 2 / m.n
    words.group, words.group_dual, words.blocks = G, G.dual, R
    words.weighted, words.sorted = m.weighted_norm(w), m.sorted_norm(w)
    return m.minimiser("b", lambda b: PROBLEMS[name](words, b)[0], lambda b: PROBLEMS[name](words, b)[1])


def drawn(seed):
    """Small whole numbers, so that ties, equal columns and flat directions are common."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(2, 7), rng.integers(2, 6)
    X, labels = rng.integers(-2, 3, (n, p)), rng.integers(0, 3, p)
    X[:, -1] = X[:, 0] if seed % 4 == 3 else X[:, -1]
    groups = [np.flatnonzero(labels == k).tolist() for k in np.unique(labels)]
    data = {m.X: X.tolist(), m.y: rng.integers(-5, 6, n).tolist(), w: rng.integers(1, 4, p).tolist()}
    data |= {lam: sp.Rational(int(rng.integers(1, 9)), 10), mu: sp.Rational(int(rng.integers(1, 9)), 4)}
    return data | {G: groups, R: [[k + 1, ("inf", 2, 1)[k], group] for k, group in enumerate(groups)]}


def by_cvxpy(name, data):
    """The problem, solved, and its variable."""
    X, y, weights = (np.array(data[key], float) for key in (m.X, m.y, w))
    t = SimpleNamespace(X=X, y=y, w=weights, n=len(y), root_n=len(y) ** 0.5, inner=lambda u, v: u @ v)
    t.lam, t.mu, t.l1, t.l2, t.linf = float(data[lam]), float(data[mu]), cp.norm1, cp.norm2, cp.norm_inf
    t.equal, t.nonnegative, t.is_one = lambda u, v: u == v, lambda v: v >= 0, lambda x: x == 1
    t.loss = lambda b: cp.sum_squares(y - X @ b) / len(y)
    t.group = lambda b: sum(cp.norm2(b[group]) for group in data[G])
    t.group_dual = lambda b: cp.max(cp.hstack([cp.norm2(b[group]) for group in data[G]]))
    t.blocks = lambda b: sum(weight * cp.norm(b[group], q) for weight, q, group in data[R])
    t.weighted, t.sorted = lambda b: weights @ cp.abs(b), lambda b: cp.dotsort(cp.abs(b), weights)
    b = cp.Variable(X.shape[1])
    objective, constraints = PROBLEMS[name](t, b)
    problem = cp.Problem(cp.Minimize(objective), constraints)
    problem.solve(solver="CLARABEL")
    return problem, b
