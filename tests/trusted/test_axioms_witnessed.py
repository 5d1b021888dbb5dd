"""The axioms which say that something exists. Each test finds that thing, and checks the axiom at it."""

import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import sympy as sp
from handwritten import S, X, c, n, p, t, v, x, y
from scipy.optimize import brentq

import l1proofs as lp
from l1proofs.falsify.evaluate.proposals import exact_instance
from l1proofs.language.translation import to_sympy
from l1proofs.solvers.design.restricted import restricted_eigenvalue
from l1proofs.trusted.errors import StatementError, Undefined
from l1proofs.trusted.terms.term import Abs, And, Eq, Exp, Implies, Le, Log, Min, Or, literal, sqrt
from l1proofs.trusted.terms.traversal import substitute
from l1proofs.trusted.theories import convex, design, norms, row_risks
from l1proofs.trusted.theories.design import Extremal, ExtremalSet
from l1proofs.trusted.theories.margins import PowerMargin
from l1proofs.trusted.theories.scalars import MeanPoint, Named
from l1proofs.trusted.theories.sparsity import Signs, Support
from l1proofs.trusted.theories.table import AXIOMS
from l1proofs.trusted.theories.vectors import SetSymbol

TOLERANCE = Fraction(1, 10**4)
J, L, s = ~Support("V", v[S]), Min(3, 2 * p / n) ** 2, Abs(p / n - 3)
"""On the instances below, L = 36/25 and s = 12/5."""
CONE = 36 / 25


def holds(statement, value):
    """A rounded witness meets an equation or a weak inequality only nearly."""
    if statement.op in (And, Or):
        return (all if statement.op is And else any)(holds(part, value) for part in statement.args)
    if statement.op is Implies:
        return not value.holds(statement.premise) or holds(statement.conclusion, value)
    if statement.op in (Eq, Le):
        excess = statement.lhs - statement.rhs
        return value.holds((Abs(excess) if statement.op is Eq else excess) < TOLERANCE)
    return value.holds(statement)


def eigenvector(position, on_block):
    def find(A, inside):
        columns = inside if on_block else list(range(A.shape[1]))
        vector = np.zeros(A.shape[1])
        vector[columns] = np.linalg.eigh(A[:, columns].T @ A[:, columns])[1][:, position]
        return vector

    return find


def worst_signs(A, inside):
    rows = np.delete(np.linalg.lstsq(A[:, inside], A, rcond=None)[0].T, inside, axis=0)
    vector = np.zeros(A.shape[1])
    vector[inside] = np.sign(rows[np.abs(rows).sum(axis=1).argmax()])
    return vector


def softest_for_phi(A, inside):
    vector = lp.compatibility(A, inside, CONE).witness
    return vector / np.abs(vector[inside]).sum()


def softest_for_kappa(denominator):
    def find(A, inside):
        vector = restricted_eigenvalue(A, inside, CONE, denominator).witness
        return vector / np.linalg.norm(vector if denominator == "full" else vector[inside])

    return find


def softest_set(denominator):
    def find(A, _):
        def fit(pair):
            return np.linalg.norm(A @ softest_for_kappa(denominator)(A, list(pair)))

        return np.isin(range(3), min(combinations(range(3), 2), key=fit))

    return find


WITNESSES = {
    design.Compatibility(X, J, L): softest_for_phi,
    design.RestrictedEigenvalue(X, J, L): softest_for_kappa("support"),
    design.FullRestrictedEigenvalue(X, J, L): softest_for_kappa("full"),
    design.UniformRestrictedEigenvalue(X, s, L): softest_set("support"),
    design.UniformFullRestrictedEigenvalue(X, s, L): softest_set("full"),
    design.LeastEigenvalue(X): eigenvector(0, on_block=False),
    design.LargestEigenvalue(X): eigenvector(-1, on_block=False),
    design.LeastBlockEigenvalue(X, J): eigenvector(0, on_block=True),
    design.LargestBlockEigenvalue(X, J): eigenvector(-1, on_block=True),
    design.Irrepresentable(X, J): worst_signs,
}


def tag(constant):
    return constant.op.tag


def with_design(seed, inside):
    A = np.random.default_rng(seed).integers(-9, 10, (5, 3))
    entries = [int(index not in inside) for index in range(3)]
    return A.astype(float), exact_instance({X: A.tolist(), n: 5, p: 3, S: [0, 1, 2], v: entries})


def test_every_form_has_a_witness():
    assert [form.parameters[0].op for form in AXIOMS["attained"].forms] == [each.op for each in WITNESSES]
    assert len(AXIOMS["mean_value"].forms) == 1


@pytest.mark.parametrize("constant", WITNESSES, ids=tag)
@pytest.mark.parametrize("seed, inside", [(0, [0]), (1, [0, 1]), (2, [1, 2])])
def test_a_design_constant_is_attained(constant, seed, inside):
    A, value = with_design(seed, inside)
    witness = WITNESSES[constant](A, inside)
    if witness.dtype == bool:
        value.known[ExtremalSet(constant)] = witness.tolist()
    else:
        value.known[Extremal(constant)] = value.array(list(map(Fraction, witness)))
    statement = AXIOMS["attained"].instance([constant])
    assert holds(statement, value)
    value.known = {
        term: known for term, known in value.known.items() if term.op in (Extremal, ExtremalSet)
    } | {constant: value(constant * Fraction(9, 10))}
    assert not holds(statement, value)


@pytest.mark.parametrize(
    "constant", [substitute(each, {s: p / n}) for each in WITNESSES if len(each.args) > 1], ids=tag
)
def test_the_extremum_over_nothing_is_as_the_axiom_says(constant):
    def holds_with(error):
        _, value = with_design(0, [])
        if constant.op in design.ON_ONE_SET:
            value.known[ExtremalSet(constant)] = [False] * 3
        else:
            value.known[Extremal(constant)] = value.array([0] * 3)
        value.known[constant] = value(constant) + error
        return holds(AXIOMS["attained"].instance([constant]), value)

    assert holds_with(0) and not holds_with(1)


def mean_point(f, start, end):
    """By sympy's derivative, which the kernel does not use."""
    f, variable = to_sympy(f).doit(), to_sympy(x)
    chord = float((f.subs(variable, end) - f.subs(variable, start)) / (end - start))
    excess = sp.lambdify(variable, f.diff(variable) - chord)
    grid = np.linspace(float(start), float(end), 200)[1:-1]
    crossing = np.flatnonzero(np.diff(np.sign(excess(grid))))[0]
    return Fraction(brentq(excess, grid[crossing], grid[crossing + 1], xtol=1e-14))


def holds_at(point, xi, data):
    value = exact_instance(data)
    value.known[point] = value.array(xi)
    return holds(AXIOMS["mean_value"].instance([point]), value)


@pytest.mark.parametrize(
    "f",
    [x**3 - 2 * x, x * Exp(-x), Log(1 + x**2) / x, sqrt(1 + x) * Log(x), x**x, literal(2) ** x * x],
    ids=repr,
)
@pytest.mark.parametrize("seed", range(3))
def test_mean_value(f, seed):
    start, end = (Fraction(number, 10) for number in random.Random(f"{f} {seed}").sample(range(1, 41, 3), 2))
    point, data = MeanPoint("xi", f, x, Min(Abs(y), 5) * p / n), {y: -2 * start, n: 2, p: 1, x: end}
    if start > Fraction(5, 2):
        data |= {y: start / 2, n: 1, p: 2}
    assert holds_at(point, mean_point(f, start, end), data)
    assert not holds_at(point, 2 * end - start if end > start else 2 * start, data)
    assert not all(holds_at(point, start + Fraction(share, 100) * (end - start), data) for share in (1, 99))


def test_mean_value_at_equal_ends():
    assert holds_at(MeanPoint("xi", x**x, x, y), 2, {x: 2, y: 2})


@pytest.mark.parametrize("f", [1 / x, Log(x**2), sqrt(x**2), (x**2) ** t], ids=repr)
def test_mean_value_says_nothing_across_a_singularity(f):
    point, value = MeanPoint("xi", f, x, y), exact_instance({y: -1, x: 2, t: 1})
    value.known[point] = value.array(0)
    with pytest.raises(Undefined):
        value.holds(AXIOMS["mean_value"].instance([point]))


@pytest.mark.parametrize("f", [Abs(x), Min(x, 1), Named("r", x) * x], ids=repr)
def test_mean_value_refuses_a_kink_and_a_hidden_variable(f):
    with pytest.raises(StatementError, match="differentiated"):
        AXIOMS["mean_value"].instance([MeanPoint("xi", f, x, y)])


BLOCKS = norms.AnyNorm("R", p)


@pytest.mark.parametrize(
    "R, q", [(BLOCKS, 1), (BLOCKS, 2), (BLOCKS, "inf"), (norms.WeightedNorm(v), 1), (norms.SortedNorm(v), 1)]
)
@pytest.mark.parametrize("entries", [(3, -4, 1), (1, 1, -9)])
def test_a_dual_norm_is_attained_and_no_larger_number_is(R, entries, q):
    """An extreme point of each of these balls is a multiple of the vector, or of its signs, on some set."""
    g, T = v.op("g", p), SetSymbol("T", p)
    data = {p: 3, g: list(entries), v: [2, -1, 3], BLOCKS: [[2, q, [0, 1]], [3, 1, [2]]]}
    dual, found = norms.DualNormOf(R, g), norms.Aligned(R, g)
    statement = AXIOMS["dual_attained"].statement([dual])

    def is_witnessed(claim):
        return any(
            holds(
                substitute(claim, {found: z / norms.NormOf(R, z)}),
                exact_instance(data | {T: list(indices)}),
            )
            for size in (1, 2, 3)
            for indices in combinations(range(3), size)
            for z in (g[T], Signs(g)[T])
        )

    assert is_witnessed(statement)
    assert not is_witnessed(substitute(statement, {dual: dual * Fraction(11, 10)}))


@pytest.mark.parametrize("constant, fails", [(Fraction(1, 100), False), (Fraction(1, 9), True)])
def test_a_margin_condition_that_fails_has_a_breach(constant, fails):
    """At π = ½ the excess risk is log cosh(b/2): above b²/9 near 0, and below it at b = 3."""
    counts, law, loss = convex.RowCounts("w", n), convex.LabelLaw("pi", n), convex.Loss("ell", c)
    best = convex.BayesRule("best", convex.Sample(X, loss, counts, law))
    breach = row_risks.Breach(convex.MarginHolds(best, PowerMargin(literal(constant), 2), 0 * v, 3))
    statement = substitute(AXIOMS["margin_breach"].statement([breach]), {breach: v})
    data = {n: 1, p: 1, X: [[1]], counts: [2], law: [Fraction(1, 2)], loss: "logistic", c: 1}
    outcomes = [exact_instance(data | {v: [b]}, 0).holds(statement) for b in (3, 1, 4)]
    assert outcomes == [True, not fails, False]
