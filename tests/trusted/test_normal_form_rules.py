"""What the normal form identifies, what it keeps apart, and the exact facts and conditions that it yields."""

from fractions import Fraction

import pytest
from handwritten import S, T, X, Z, c, d, delta, eps, j, k, n, p, t, u, v, w, x, y

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.normal_form import formula
from l1proofs.trusted.normal_form.formula import All, Literal, Some, compare, conjuncts, every, literals, some
from l1proofs.trusted.normal_form.linear_form import LinearForm, Word
from l1proofs.trusted.normal_form.normaliser import PI_BOUNDS, Normaliser, evident_sign
from l1proofs.trusted.normal_form.polynomial import Poly
from l1proofs.trusted.terms.axioms import DEFINED
from l1proofs.trusted.terms.symbols import symbol
from l1proofs.trusted.terms.term import (
    FALSE,
    HALF,
    ONE,
    PI,
    TRUE,
    ZERO,
    Abs,
    Add,
    And,
    Bound,
    E,
    Eq,
    Exp,
    Implies,
    Log,
    Max,
    Min,
    Mul,
    Ne,
    Not,
    Or,
    Sign,
    Whole,
    sqrt,
)
from l1proofs.trusted.theories.chance import Expectation, Integrable, Noise, Probability, Statistic
from l1proofs.trusted.theories.convex import Observations, RowCounts
from l1proofs.trusted.theories.design import Compatibility
from l1proofs.trusted.theories.scalars import Named
from l1proofs.trusted.theories.selections import Difference, Intersection, Projected, ShortestFit, Union
from l1proofs.trusted.theories.sparsity import NonZeroCount, Signs, Support
from l1proofs.trusted.theories.vectors import Inner, NamedVector, Norm1, Norm2, NormInf, Size, UnitVector

V, e, third = Support("V", v), UnitVector(j), Fraction(1, 3)
SAME = [
    ((x + y) ** 2, Add(x * x, Mul(2, x, y), y * y)),
    (x * y / x, y), (x - x, ZERO), (x**0, ONE), ((2 * x) ** -2, Fraction(1, 4) / (x * x)),
    (E, Exp(1)), (Exp(0), ONE), (Log(1), ZERO), (sqrt(ZERO), ZERO), (sqrt(ONE), ONE),
    (x**t, Exp(t * Log(x))), (x ** Fraction(3, 2), sqrt(x) ** 3),
    (Abs(-2 * x), 2 * Abs(x)), (Abs(-c), c), (Abs(d), d), (Abs(x - y), Abs(y - x)),
    (Min(x, y), -Max(-y, -x)), (Max(x, y, x), Max(y, x)),
    (1 / (2 * x + 2), HALF / Whole(x + 1)), (Whole(2 * x), 2 * x),
    (Named("r", 2 * x), 2 * x), (Named("r", ONE), ONE),
    (Size(j), ONE), (Size(~S), p - Size(S)),
    (Norm1(u - u), ZERO), (Norm1(-2 * u), 2 * Norm1(u)), (NormInf(x * u - 2 * x * v), Abs(x) * NormInf(2 * v - u)),
    (Norm1(2 * x * u + 2 * y * v), 2 * Norm1(x * u + y * v)), (Norm1((x + 1) * u), Abs(x + 1) * Norm1(u)),
    (Inner(X @ u, w), Inner(X.T @ w, u)), (Inner(u[S], v), Inner(v[S], u[S])),
    (Inner(x * u, y * v), x * y * Inner(v, u)),
    (Inner(X @ u[S], X @ v), Inner(u, (X.T @ (X @ v))[S])), (Inner(v, u[V]), Inner(v, u)),
    (Inner(u[V], v), Inner(v, u)),
    (Inner(v[V][S], v), Inner(v[S], v)), (Inner(e, u[j]), Inner(e, u)),
    (u[S][T], u[T][S][T]), (u[S] + u[~S], u), (v[V], v), (v[S][V], v[S]), (e[j], e), (NamedVector("b", u + v), v + u),
    ((X.T @ w)[S][T][S], (X.T @ w)[T][S]), (Signs(u + v), Signs(v + u)),
    (u[Intersection(S, T)], u[S][T]), (u[Difference(S, T)], u[S][~T]), (u[Union(S, T)], u[S] + u[T] - u[S][T]),
    (Projected(X, S, w), X @ ShortestFit(X, S, w)[S]),
    (Probability(Z > x), Probability(Not(2 * Z <= 2 * x))), (Expectation(Z + Z), Expectation(2 * Z)),
]  # fmt: skip
DIFFERENT = [
    (x, symbol("x", "positive")), (sqrt(x), x**third), (Sign(x), Sign(-x)), (Max(x, y), Min(x, y)),
    (Named("r", x + 1), x + 1), (Named("r", x * y), x * y), (Named("r", x + 1), Named("r", x + 2)),
    (Norm1(u), Norm2(u)), (Norm1(x * u + y * v), Abs(x) * Norm1(u + v)), (Inner(u[S], v), Inner(u, v)),
    (u[V], u), (u[j], u), (e[S], e), (v[S], v), (v[Support("W", v[S])], v), (v[Support("W", v + u)], v),
    (u[Support("W", v + u)], u), (v[Support("W", x * v)], v), ((X.T @ (X @ v))[V], X.T @ (X @ v)),
    ((X.T @ (X @ u[S]))[S], X.T @ (X @ u[S])), ((X.T @ (X @ u[S]))[S], (X.T @ (X @ u))[S]),
    (X.T @ (X @ (X.T @ w)), X.T @ w), (Noise("e", n, 1, "gaussian"), Noise("e", n, ONE + 0, "gaussian")),
    (Compatibility(X, S, 1), Compatibility(X, S, 2)), (Expectation(Z), Integrable(Z)),
    (Expectation(0 * Log(Z) + 0 * Log(c * Z) + 0 * Log(x)), Expectation(0 * Log(Z))),
    (Integrable(0 * Log(Z)), Integrable(Add(0 * Log(Z), 0 * Log(0)))), (Integrable(ZERO), Integrable(0 * Log(0))),
    (Expectation(Z + 0 * Log(Z)), Expectation(Z)), (Probability(Z > 0), Probability(Z >= 0)),
    (Probability(0 * Log(Z) >= 0), Probability(TRUE)), (Probability(0 * Log(Z) > 0), Probability(Z <= 0)),
]  # fmt: skip


def normal_forms(*terms):
    normaliser = Normaliser()
    return [normaliser.normal(term, {}) for term in terms]


@pytest.mark.parametrize("first, second", SAME, ids=repr)
def test_terms_with_one_normal_form(first, second):
    for pair in (normal_forms(first, second), normal_forms(second, first)):
        assert pair[0] == pair[1] and hash(pair[0]) == hash(pair[1])


@pytest.mark.parametrize("first, second", DIFFERENT, ids=repr)
def test_terms_that_stay_apart(first, second):
    for pair in (normal_forms(first, second), normal_forms(second, first)):
        assert pair[0] != pair[1]


SIGNS = {
    "positive": [
        c, c + d, d + c, x**2 + 1, 1 / c, n, delta, PI, Exp(x), sqrt(c), Max(x, c), Max(d, c), Named("r", c + d),
        Log(2), Log(2 * n), Log(1 / delta), Log(n / delta), Log(n + 2), Log(1 + 2 * n), Log(d + 2), Log(Fraction(3, 2)),
    ],
    "nonnegative": [
        ZERO, d, c * d, x**2, d**3, Abs(x), sqrt(d), Max(x, d), Norm1(u), Size(S), NonZeroCount(u),
        Probability(Z > 0), Log(n), Log(n * p), Log(1 + d), symbol("a", "zero"),
    ],
    "real": [
        x, x**3, x * c, c - d, -c / 2, k, Sign(c), Max(x, y), Min(c, d), Inner(u, v), symbol("a", "nonzero"),
        Log(c), Log(HALF), Log(n / 2), Log(1 / n), Log(delta), Log(2 * n * c), Log(1 / c), Log(2 + x), Log(n * delta),
        Log(2 * NonZeroCount(u) + HALF), Log(2 * k**2 + HALF), sqrt(x), 1 / d,
    ],
}  # fmt: skip


@pytest.mark.parametrize("sign, term", [(sign, term) for sign in SIGNS for term in SIGNS[sign]], ids=repr)
def test_the_sign_that_is_evident(sign, term):
    assert evident_sign(term) == sign


def test_a_logarithm_has_no_sign_unless_its_argument_has():
    normaliser = Normaliser()
    assert normaliser.atoms.sign(normaliser.normal(Log(2 + x), {})) == "real"


def ranging(*words):
    return symbol("a", *words)


def pieces(term, *cases):
    return Or(*(And(when, Eq(term, piece)) for when, piece in cases))


ROOT, NAME, count = sqrt(x), Named("r", x + 1 / c), NonZeroCount(u)
FACTS = [
    (x, lambda a: TRUE),
    (c, lambda a: a > 0),
    (d, lambda a: a >= 0),
    (ranging("negative"), lambda a: a < 0),
    (ranging("nonpositive"), lambda a: a <= 0),
    (ranging("nonzero"), lambda a: Ne(a, 0)),
    (ranging("zero"), lambda a: And(a >= 0, a <= 0)),
    (ranging("not integer"), lambda a: TRUE),
    (k, lambda a: Or(a >= 1, Eq(a, 0), a <= -1)),
    (ranging("integer", "negative"), lambda a: a <= -1),
    (n, lambda a: And(a > 0, a >= 1)),
    (delta, lambda a: And(a > 0, a < 1)),
    (PI, lambda a: And(a > 0, a > Fraction("3.141592653"), a < Fraction("3.141592654"))),
    (Probability(Z > 0), lambda a: And(a >= 0, a <= 1)),
    (Integrable(Z), lambda a: a >= 0),
    (Z, lambda a: TRUE),
    (Statistic("s"), lambda a: a > 0),
    (Observations("N", RowCounts("r", n)), lambda a: And(a > 0, a >= 1)),
    (Whole(2 * x + 2) / 2, lambda a: Eq(a, x + 1)),
    (count, lambda a: And(a >= 0, Or(a >= 1, Eq(a, 0)))),
    (Size(S), lambda a: And(a >= 0, a <= p, Or(a >= 1, Eq(a, 0)))),
    (Exp(x), lambda a: a > 0),
    (Log(x), lambda a: TRUE),
    (Abs(x), lambda a: And(a >= 0, pieces(a, (x >= 0, x), (x < 0, -x)))),
    (Sign(x), lambda a: pieces(a, (x > 0, 1), (Eq(x, 0), 0), (x < 0, -1))),
    (Max(x, y), lambda a: pieces(a, (x >= y, x), (y >= x, y))),
    (Whole(x + 1), lambda a: Eq(a, x + 1)),
    (Whole(-x - 1), lambda a: Eq(a, -x - 1)),
    (Whole(ZERO), lambda a: And(a >= 0, Eq(a, 0))),
    (NAME, lambda a: Eq(a, x + 1 / c)),
    (Norm1(u), lambda a: a >= 0),
    (Norm2(u + v), lambda a: And(a >= 0, Eq(a**2, Inner(u + v, u + v)))),
    (sqrt(c), lambda a: And(a > 0, Eq(a**2, c))),
    (d**third, lambda a: And(a >= 0, Eq(a**3, d))),
]


def facts_about(term, normaliser):
    atom = normaliser.normal(term, {}).as_atom
    facts = (part for fact in normaliser.atoms.facts for part in conjuncts(fact))
    return {fact for fact in facts if any(atom in each.poly.atoms for each in literals(fact))}


@pytest.mark.parametrize("term, expected", FACTS, ids=[repr(term) for term, _ in FACTS])
def test_the_facts_of_an_atom(term, expected):
    normaliser = Normaliser()
    assert facts_about(term, normaliser) == set(conjuncts(normaliser.not_false(expected(term))))
    declared = len(normaliser.atoms.facts)
    normaliser.normal(term.op(*term.args) + 0, {})
    assert len(normaliser.atoms.facts) == declared


def test_a_root_is_tied_to_its_base_only_where_that_is_not_negative():
    normaliser = Normaliser()
    root, base = normaliser.normal(ROOT, {}), normaliser.normal(x, {})
    tie = some([compare(-base, ">"), compare(root**2 - base, "=")])
    assert facts_about(ROOT, normaliser) == {compare(root, ">="), tie}


@pytest.mark.parametrize("by", [x, d], ids=repr)
@pytest.mark.parametrize(
    "build",
    [
        lambda q: Abs(q - 1),
        Sign,
        lambda q: Max(q, 1),
        lambda q: Max(q, q * q),
        lambda q: Whole(q + 1),
        sqrt,
        lambda q: Norm2(u + q * v),
    ],
)
def test_a_fact_is_guarded_by_its_denominators(build, by):
    normaliser = Normaliser()
    normaliser.normal(u, {})
    term, nonzero = build(1 / by), normaliser.not_false(Ne(by, 0))
    (guarded,) = (fact for fact in facts_about(term, normaliser) if not isinstance(fact, Literal))
    assert len(guarded.parts) == 2 and guarded.parts[0] == formula.negation(nonzero)
    assert nonzero in guarded.parts[1].parts


CONDITIONS = [
    (1 / x, [Ne(x, 0)]), (1 / d, [Ne(d, 0)]), (1 / (x * y * c), [Ne(x, 0), Ne(y, 0)]), (1 / c, []), (x**0, []),
    (1 / (x + 1), [Ne(Whole(x + 1), 0)]), (1 / (d + 1), []), (x**2, []), (ONE / 2, []),
    (sqrt(x), [x >= 0]), (sqrt(d), []), (sqrt(c), []), (sqrt(-ONE), [FALSE]), (Log(2), []),
    (Log(d), [d > 0]), (Log(c), []), (d**t, [d > 0]), (x ** Add(2), [x > 0]),
    (Compatibility(X, S, x), [x >= 0]), (Norm1(eps), []),
    (Size(Support("W", u / x)), [Ne(x, 0)]), (Size(~Support("W", u / x)), [Ne(x, 0)]),
    (Norm1(v[Support("W", u / x)]), [Ne(x, 0)]), (Named("r", 0 * Log(x)), [x > 0]),
    (Probability(Log(Z) > 0), []), (Integrable(Log(Z)), []), (Expectation(Log(Z)), [Integrable(Log(Z)) > 0]),
]  # fmt: skip


@pytest.mark.parametrize("term, expected", CONDITIONS, ids=[repr(term) for term, _ in CONDITIONS])
def test_what_a_term_needs_to_be_defined(term, expected):
    normaliser = Normaliser()
    for statement in (term > 0, DEFINED["scalar"](term), Not(And(TRUE, Or(FALSE, Implies(TRUE, term > 0))))):
        found = normaliser.conditions(statement)
        assert len(found) == len(expected) and set(map(normaliser.not_false, expected)) <= set(found)


def test_a_condition_names_the_term_that_needs_it():
    assert list(Normaliser().conditions(Log(x) + Exp(1 / y) > 0).values()) == [Log(x), y**-1]


def test_an_equation_in_a_domain_is_never_evident():
    normaliser, conditions = Normaliser(), {}
    for condition in (Eq(c, 0), And(c > 0, x > 0), Or(c > 0, x > 0), Or(And(x > 0, y > 0), x < 0)):
        normaliser._require(normaliser.not_false(condition), condition, conditions)
    assert [condition.op for condition in conditions.values()] == [Eq, And, Or]


TRUTH = {True: ONE > 0, False: ONE < 0, None: Log(0) > 0}
ORDER = [False, None, True]


@pytest.mark.parametrize("first", ORDER)
@pytest.mark.parametrize("second", ORDER)
def test_the_connectives_have_three_values(first, second):
    a, b = ORDER.index(first), ORDER.index(second)
    left, right = TRUTH[first], TRUTH[second]
    tables = {
        And(left, right): min(a, b),
        Or(left, right): max(a, b),
        Implies(left, right): max(2 - a, b),
        Not(left): 2 - a,
    }
    for statement, rank in tables.items():
        assert Normaliser().not_false(statement) == (formula.TRUE if rank > 0 else formula.FALSE)
        assert Normaliser().not_false(statement, True) == (formula.TRUE if rank < 2 else formula.FALSE)


@pytest.mark.parametrize(
    "number", [Fraction(-1), Fraction(-1, 2), Fraction(0), Fraction(1, 2), Fraction(1)], ids=str
)
def test_relations_between_numbers(number):
    term = ZERO + number
    table = {term > 0: number > 0, term >= 0: number >= 0, term < 0: number < 0, term <= 0: number <= 0}
    for statement, truth in (table | {Eq(term, 0): number == 0, Ne(term, 0): number != 0}).items():
        assert Normaliser().not_false(statement) == (formula.TRUE if truth else formula.FALSE)
        assert Normaliser().not_false(statement, True) == (formula.FALSE if truth else formula.TRUE)


def test_formulas_are_flat_and_scaled_and_their_order_does_not_count():
    a, b = Poly.atom(0), Poly.atom(1)
    first, second, last = compare(a, ">"), compare(b, ">="), compare(a - b, "=")
    assert (compare(a.scaled(-2), ">"), last) == (Literal(-a, ">"), Literal(b - a, "="))
    assert every([first, every([second, last]), first]).parts == (first, second, last)
    assert every([first, second]) == All([second, first]) != Some([second, first])
    assert All([first, second]) != All([first, last]) and first != second and a != 0
    assert list(literals(some([first, every([second, last])]))) == [first, second, last]
    assert (every([first, formula.FALSE]), some([first, formula.TRUE])) == (formula.FALSE, formula.TRUE)
    assert not first.is_false and LinearForm([(Word(0), a)]) != 0


def test_the_parts_of_a_polynomial():
    a, b = Poly.atom(0), Poly.atom(1)
    quotient = a * b**-1 - Poly.constant(2)
    assert (quotient.atoms, quotient.denominators, quotient.value, quotient.as_atom) == (
        [0, 1],
        [1],
        None,
        None,
    )
    assert (b.as_atom, Poly().value, Poly().as_atom, bool(Poly())) == (1, 0, None, False)
    assert [b.scaled(factor) for factor in (0, 1, 2)] == [Poly(), b, b + b]


def test_the_bounds_on_pi():
    from flint import arb, fmpq

    low, high = (arb(fmpq(*bound.as_integer_ratio())) for bound in PI_BOUNDS)
    assert low < arb.pi() < high


def test_terms_that_share_an_atom_state_its_facts_once():
    normaliser = Normaliser()
    normaliser.normal(Exp(x + y) + Exp(y + x), {})
    assert sum(isinstance(fact, Literal) for fact in normaliser.atoms.facts) == 1


def test_a_term_with_an_estimators_variable_has_no_normal_form():
    with pytest.raises(StatementError, match="variable of the estimator"):
        Normaliser().normal(Norm1(Bound("b", p)), {})
