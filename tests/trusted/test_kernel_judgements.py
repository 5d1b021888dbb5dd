"""Judgements, citations, the table of atoms, decoding and the matching of axioms."""

import json
import pickle
from fractions import Fraction

import pytest
from handwritten import (
    EVIDENT,
    S,
    X,
    Z,
    c,
    clash,
    complaint,
    d,
    delta,
    eps,
    j,
    k,
    n,
    p,
    proof,
    record,
    sign,
    t,
    u,
    v,
    verified,
    w,
    x,
    y,
)

from l1proofs.trusted import certificates
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.kernel.encoding import Decoder, Encoder
from l1proofs.trusted.kernel.judgements import Judgement, specialised
from l1proofs.trusted.kernel.theorems import Theorem
from l1proofs.trusted.terms.axioms import DEFINED, Axiom, Form, any_scalar, any_vector, fixed, where_defined
from l1proofs.trusted.terms.symbols import symbol
from l1proofs.trusted.terms.term import (
    FALSE,
    HALF,
    ONE,
    TRUE,
    ZERO,
    Add,
    And,
    Bound,
    Eq,
    Exp,
    Implies,
    Log,
    Max,
    Ne,
    Not,
    Or,
    literal,
    sqrt,
)
from l1proofs.trusted.terms.traversal import averages, closed_parts, find, flattened, leaves, substitute, walk
from l1proofs.trusted.theories.chance import Converges, Expectation, Integrable, Limit, Noise, Probability
from l1proofs.trusted.theories.lasso import LassoSolution
from l1proofs.trusted.theories.margins import Conjugate, MarginSymbol, PowerMargin
from l1proofs.trusted.theories.matrices import Design, TwoLevelDesign
from l1proofs.trusted.theories.norms import AnyNorm, GroupNorm
from l1proofs.trusted.theories.random_matrices import Centred, LawValues, LawWeights, RandomMatrix, ScaledRows
from l1proofs.trusted.theories.scalars import MeanPoint, Named
from l1proofs.trusted.theories.sparsity import Support
from l1proofs.trusted.theories.table import AXIOMS
from l1proofs.trusted.theories.vectors import Inner, Norm1, Norm2, NormInf, Ones, Size, UnitVector

TWO = literal(2)
G, bounded, normalised = MarginSymbol("G"), Design("B", n, p, "bounded"), Design("N", n, p, "normalised")
POSITIVE = clash("a > 0", "-1 a >= 0")


def assumed(goal, given=(), name="faith", **more):
    return record(goal, given, assumed=name, **more)


def citing(goal, refutation, atoms, replacements, given=()):
    return record(goal, given, proof(refutation, atoms, cites=[(0, replacements)]), lemmas=[0])


# Judgements


@pytest.mark.parametrize(
    "term", [x / x, 0 * Log(x), sqrt(x), x**t, Named("r", x**-1), Norm1(u / x)], ids=repr
)
def test_a_goal_and_its_hypotheses_must_be_shown_defined(term):
    assert complaint(record(Eq(term, term), [], proof()))
    assert complaint(record(TRUE, [Or(TRUE, Not(Eq(term, term)))], proof()))
    assert complaint(record(TRUE, [Eq(x, x)], proof())) is None


def test_a_hypothesis_that_is_never_defined_is_refused():
    assert complaint(record(TRUE, [Log(0) > 0], proof()))


def test_an_undefined_hypothesis_is_not_a_false_one():
    assert complaint(record(FALSE, [ZERO > 0], proof())) is None
    assert complaint(record(FALSE, [Log(0) > Log(0)], proof()))


@pytest.mark.parametrize(
    "parts",
    [(x,), (TRUE, (x,)), (TRUE, (TRUE, x)), (TRUE, (), TRUE), (TRUE, (TRUE,), u), (TRUE, (), Z)],
    ids=repr,
)
def test_a_judgement_has_statements_and_a_fixed_probability(parts):
    with pytest.raises(StatementError):
        Judgement(*parts)


def test_what_a_judgement_asks_for_and_what_it_gives():
    chance, failure = Judgement(Z <= t, (t > 0, Z > 0), 1 - delta), And(Z > 0, Not(Z <= t))
    allowance = 1 - chance.probability
    assert chance.terms == (Z <= t, t > 0, Z > 0, 1 - delta)
    assert chance.as_fact() is Implies(t > 0, Probability(failure) <= allowance)
    spent = Add(0, Probability(Z > 1), Probability(Z > 2))
    assert chance.on_events([Z > 1, Z > 2]) == (
        Judgement(Z <= t, (t > 0, Z > 0, Not(Z > 1), Not(Z > 2))),
        Judgement(And(allowance >= 0, Implies(t > 0, spent <= allowance))),
    )
    pointwise = Judgement(x > 0, (x > 1, y > 1))
    assert pointwise.as_fact() is Implies(And(x > 1, y > 1), x > 0)
    with pytest.raises(StatementError, match="pointwise"):
        pointwise.on_events([])


def outside_a_tail(probability, events, budget):
    proofs = proof(clash("-1 a >= 0", "a > 0"), [Z]), proof(budget, [Probability(Z > 0)])
    return record(Z <= 0, [], *proofs, probability=literal(probability), events=events)


def test_a_probability_needs_the_goal_outside_the_events_and_their_budget():
    at_most_one = clash("-1 a + 1 >= 0", "a + -1 > 0")
    right = outside_a_tail(0, [Z > 0], at_most_one)
    assert verified(right).axioms == ("probability_monotone",)
    assert complaint(outside_a_tail(1, [Z > 0], at_most_one))
    assert complaint(outside_a_tail(1, [], EVIDENT))
    assert "number of proofs" in complaint(right | {"probability": "1", "proofs": right["proofs"][:1]})
    assert complaint(right | {"probability": None, "proofs": right["proofs"][:1]})


def test_a_probability_above_one_is_refused_even_under_false_hypotheses():
    def vacuous(probability, *events):
        return record(FALSE, [FALSE], proof(), proof(), probability=probability, events=events)

    assert verified(vacuous(ONE)).axioms == ("probability_monotone",)
    assert verified(vacuous(ONE, Z > 0, Z > 1)).axioms == ("probability_monotone", "probability_union")
    assert complaint(vacuous(TWO))


def test_a_record_needs_its_proof():
    assert "number of proofs" in complaint(record(FALSE))


def test_only_the_kernel_makes_a_theorem():
    with pytest.raises(TypeError, match="only the kernel"):
        Theorem(Judgement(FALSE), (), (), "", (), object())


def test_two_symbols_of_one_name_are_refused():
    other = record(x <= y, [], assumed="faith")
    assert complaint(other) is None
    assert complaint(other | {"goal": ["<=", ["symbol", "x"], ["real", "x", {"positive": True}]]})


# Citations


def test_a_theorem_lists_all_that_it_rests_on():
    law = Eq(Exp(x + y), Exp(x) * Exp(y))
    first = record(TRUE, [], proof(axioms=[("exp_sum", x, y)]))
    theorem = verified(
        first, assumed(law), assumed(FALSE, name="unused"), record(TRUE, [], proof(), lemmas=[1, 0, 0])
    )
    assert (theorem.axioms, theorem.assumptions) == (("exp_sum",), ("faith",))
    document = json.loads(json.dumps(theorem.document()))
    assert [each["lemmas"] for each in document["theorems"]] == [[], [], [0, 1, 1]]
    again = certificates.verify(document)
    assert (again.judgement, again.axioms, again.assumptions) == (theorem.judgement, ("exp_sum",), ("faith",))


@pytest.mark.parametrize("lemmas, cited", [([1], 0), ([-1], 0), ([0], 1), ([0], -1), ([], 0)])
def test_only_an_earlier_lemma_that_is_listed_can_be_cited(lemmas, cited):
    assert complaint(assumed(FALSE), record(FALSE, [], proof(cites=[(0, {})]), lemmas=[0])) is None
    forged = record(FALSE, [], proof(cites=[(cited, {})]), lemmas=lemmas)
    assert "a lemma is cited" in complaint(assumed(FALSE), forged)


def test_a_citation_keeps_its_hypotheses_and_the_range_of_its_symbols():
    lemma = record(c > 0, [], proof(POSITIVE, [c]))
    assert complaint(lemma, citing(FALSE, EVIDENT, [], {c: -ONE}))
    assert complaint(lemma, citing(FALSE, EVIDENT, [], {c: ZERO}))
    assert complaint(assumed(x > 0), citing(y > 0, POSITIVE, [y], {x: y})) is None
    assert complaint(assumed(x > 0, [x > 1]), citing(x > 0, POSITIVE, [x], {}))


def test_a_cited_probability_does_not_give_its_event():
    assert complaint(assumed(Z > 0), citing(Z > 0, POSITIVE, [Z], {})) is None
    assert complaint(assumed(Z > 0, probability=HALF), citing(Z > 0, POSITIVE, [Z], {}))


def test_a_literal_put_for_an_exponent_does_not_widen_an_event():
    """Z**t needs Z > 0, so the lemma is true. Z**2 > 0 has probability 1."""
    lemma, refutation = assumed(Probability(Z**t > 0) <= HALF), clash("-1 a + 1/2 >= 0", "a + -1/2 > 0")
    for power, is_right in ((Exp(2 * Log(Z)), True), (Z**2, False)):
        chance = Probability(power > 0)
        assert (complaint(lemma, citing(chance <= HALF, refutation, [chance], {t: TWO})) is None) == is_right


def test_an_undefined_term_put_into_an_average_gives_nothing():
    def forged(term):
        integrable = Integrable(Z * term)
        return citing(integrable > 0, POSITIVE, [integrable], {x: term})

    assert complaint(assumed(Integrable(Z * x) > 0), forged(Log(2))) is None
    assert complaint(assumed(Integrable(Z * x) > 0), forged(Log(0)))


def test_an_undefined_design_put_into_an_axiom_gives_nothing():
    def by_axiom(across):
        design = TwoLevelDesign("D", n, S, 0, across)
        integrable = Integrable(Exp(t * NormInf(design.T @ eps)))
        return record(
            integrable > 0, [], proof(POSITIVE, [integrable], [("subgaussian_maximum", design, eps, t)])
        )

    assert complaint(by_axiom(Log(1))) is None
    assert complaint(by_axiom(Log(0)))


@pytest.mark.parametrize(
    "old, new, premise",
    [
        (x, Z, TRUE),
        (c, y, y > 0),
        (d, y, y >= 0),
        (symbol("a", "negative"), y, y < 0),
        (symbol("a", "not positive"), y, y <= 0),
        (symbol("a", "nonzero"), y, Ne(y, 0)),
        (symbol("a", "zero"), y, Eq(y, 0)),
        (u, X.T @ eps, TRUE),
        (S, ~j, TRUE),
        (G, PowerMargin(y, 2), TRUE),
        (AnyNorm("R", p), GroupNorm("Q", p), TRUE),
        (X, bounded, TRUE),
        (bounded, Design("C", n, p, "bounded"), TRUE),
        (bounded, normalised, TRUE),
    ],
    ids=repr,
)
def test_a_replacement_comes_with_its_premise(old, new, premise):
    defined = DEFINED[old.sort]
    assert specialised(Not(defined(old)), {old: new}) is Implies(
        defined(new), Implies(premise, Not(defined(new)))
    )


@pytest.mark.parametrize(
    "old, new",
    [
        (k, HALF),
        (n, p),
        (symbol("a", "not integer"), ONE),
        (delta, TWO),
        (Z, x),
        (Exp(x), y),
        (ONE, TWO),
        (x, u),
        (u, x),
        (u, w),
        (u, S),
        (j, S),
        (eps, w),
        (UnitVector(j), u),
        (Support("V", v), S),
        (bounded, X),
        (normalised, bounded),
        (X, Design("Y", p, n, "free")),
        (PowerMargin(1, 2), G),
        (TwoLevelDesign("D", n, S, 0, 0), normalised),
    ],
    ids=repr,
)
def test_only_a_symbol_is_replaced_and_only_within_its_range(old, new):
    with pytest.raises(StatementError, match="cannot be put"):
        specialised(TRUE, {old: new})


@pytest.mark.parametrize(
    "statement, old, new, reason",
    [
        (Named("r", x + 1) > x, x, y, "definition of another"),
        (Named("r", Named("q", x)) > x, x, y, "definition of another"),
        (Size(Support("V", v)) <= Norm1(v), v, u, "definition of another"),
        (Probability(Z > x) <= 1, x, Z, "fixed"),
        (Expectation(Z * x) <= y, y, Z, "fixed"),
        (Limit(x / n, n) <= 0, x, n, "varies"),
        (Converges(x, n) > 0, x, Named("r", n + 1), "varies"),
    ],
    ids=repr,
)
def test_a_replacement_that_would_change_a_meaning_is_refused(statement, old, new, reason):
    with pytest.raises(StatementError, match=reason):
        specialised(statement, {old: new})


@pytest.mark.parametrize("old, new", [(x, p), (y, n)], ids=repr)
def test_a_replacement_that_leaves_a_limit_alone_is_allowed(old, new):
    statement = Limit(x / n, n) <= y
    assert substitute(statement, {old: new}) in walk(specialised(statement, {old: new}))
    assert specialised(statement, {}) is statement


def test_substitution_is_simultaneous_and_stops_at_names():
    named = Named("r", x)
    assert substitute(Add(x, y, named, 1), {x: y, y: x}) is Add(y, x, named, 1)
    assert substitute(x**t + x**2 + x * t, {t: TWO, x: y}) is Exp(2 * Log(y)) + y**2 + y * 2
    assert substitute(x**t, {t: y}) is x**y


def test_looking_into_a_term():
    named, mean = Named("r", x + 1), Expectation(Z)
    term = Add(named + y, mean, y)
    assert walk(term, y) == [x, ONE, x + 1, named, y, named + y, Z, mean, term]
    assert walk(named + y, into_names=False) == [named, y, named + y]
    assert (leaves(term), averages(term), find(Named, term)) == ([x, y, Z], [mean], [named])
    assert flattened(Add, term) == [named, y, mean, y]


# The table of atoms


def test_the_table_fixes_the_order_of_the_atoms():
    goal, given = x < y, [2 * x < 2 * y]
    assert complaint(record(goal, given, proof(clash("-1 a + b > 0", "a + -1 b >= 0"), [x, y]))) is None
    assert complaint(record(goal, given, proof(clash("a + -1 b > 0", "-1 a + b >= 0"), [y, x]))) is None


@pytest.mark.parametrize("entry", [2 * x, x + 1, x * y, x**2, ONE, u, x > 0], ids=repr)
def test_an_entry_of_the_table_that_is_no_atom_cannot_be_used(entry):
    assert "atom" in complaint(record(x > 0, [x > 0], proof(POSITIVE, [entry])))


def test_the_table_cannot_pass_one_symbol_off_as_another():
    forged = record(x > 0, [], proof(POSITIVE, [x]))
    forged["proofs"][0]["atoms"] = [["real", "x", {"positive": True}]]
    assert complaint(forged)


def test_an_undefined_entry_of_the_table_brings_no_false_fact():
    entries = [sqrt(-ONE), Log(0), ZERO**-1, Max(ZERO**-1, 1), Norm2(Noise("e", n, -ONE, "gaussian"))]
    assert complaint(record(FALSE, [], proof(EVIDENT, entries)))


def test_the_cases_of_an_atom_are_known():
    size = Size(S)
    cases = [
        [sign("a + -1 >= 0"), clash("a + -1 >= 0", "-1 a + 1 > 0")],
        [
            sign("a = 0"),
            {
                "steps": [
                    ["known", sign("a = 0")],
                    ["multiple", [["-1", []]], 0],
                    ["known", sign("a > 0")],
                    ["sum", [["1", 1], ["1", 2]]],
                ]
            },
        ],
    ]
    written = json.dumps(cases).replace("[[0, 1]]", "[[1, 1]]")  # the length p is numbered first
    assert complaint(record(size >= 1, [size > 0], proof({"cases": json.loads(written)}, [p, size]))) is None


# Decoding

TERMS = [
    literal(Fraction(-3, 7)),
    symbol("a", "integer", "not zero"),
    Probability(Norm1(LassoSolution("b", X, X @ u + eps, c, 1)[~S]) > Max(x, x + 1, x + 1)),
]


@pytest.mark.parametrize("term", TERMS, ids=repr)
def test_a_term_survives_writing_and_pickling(term):
    encode = Encoder()
    tree, position = encode.tree(term), encode.shared(term)
    symbols, terms, tree, position = json.loads(json.dumps([encode.symbols, encode.terms, tree, position]))
    assert Decoder(symbols)(tree) is term and Decoder(symbols, terms)(position) is term
    assert pickle.loads(pickle.dumps(term)) is term


def test_how_terms_are_written():
    encode = Encoder()
    assert encode.tree(Named("r", x) <= HALF) == ["<=", ["symbol", "r"], "1/2"]
    assert encode.symbols == {"x": ["real", "x", {"real": True}], "r": ["Named", "r", ["symbol", "x"]]}
    assert encode.shared((x + 1) * (x + 1)) == 1
    assert encode.terms == [["add", ["symbol", "x"], "1"], ["mul", 0, 0]]
    with pytest.raises(StatementError, match="two different symbols"):
        encode.tree(symbol("x", "positive"))


@pytest.mark.parametrize(
    "tree, reason",
    [
        ("1/0", "not a rational"),
        ("0.5", "not a rational"),
        ("1\n", "not a rational"),
        ("١", "not a rational"),
        (0, "a term is cited"),
        (-1, "a term is cited"),
        (0.5, "a term is cited"),
        (None, "a term is cited"),
        (["eval", "1"], "no operator"),
        (["any scalar", "a"], "no operator"),
        (["text", "a"], "no operator"),
        (["add"], "wrong number"),
        (["exp", "1", "2"], "wrong number"),
        (["exp", ["true"]], "needs a scalar"),
        (["real", "a", {"positive": 1}], "true or false"),
        (["real", "a", {"real": True, "zero": 0}], "true or false"),
        (["real", "a", {"large": True}], "not known"),
        (["real", "a", {"real": False}], "no real number"),
        (["real", " ", {}], "empty"),
        (["Level", 5], "needs a text"),
        (["symbol", "nowhere"], "malformed"),
        (["symbol", "alias"], "defined as another"),
        (["symbol", "number"], "defined as another"),
        (["Norm1", ["VectorSymbol", "u", "3"]], "a length is"),
    ],
    ids=repr,
)
def test_a_bad_tree_is_refused_with_its_reason(tree, reason):
    symbols = {"alias": ["real", "other", {}], "number": "-1"}
    assert reason in complaint(assumed(TRUE) | {"goal": ["<=", tree, "0"], "symbols": symbols})


# Axioms


def test_an_axiom_gives_its_instance_and_no_other():
    def by_axiom(*axioms):
        return record(
            Norm1(UnitVector(j)) > 0,
            [],
            proof(clash("a + -1 = 0", "-1 a >= 0"), [Norm1(UnitVector(j))], axioms),
        )

    assert verified(by_axiom(("unit_norm", UnitVector(j)))).axioms == ("unit_norm",)
    assert complaint(by_axiom())
    assert "no axiom named" in complaint(by_axiom(("faith",)))
    assert "unit_norm takes (UnitVector)" in complaint(by_axiom(("unit_norm", u)))


def test_an_instance_is_guarded_by_each_argument():
    statement = AXIOMS["split"].statement([u, S])
    assert AXIOMS["split"].instance([u, S]) is Implies(
        DEFINED["set"](S), Implies(DEFINED["vector"](u), statement)
    )


def test_matching_binds_each_variable_once_and_keeps_sorts_and_constants():
    a, length = any_scalar("a"), any_scalar("n")
    axiom = Axiom(
        "test", "", Form([a + a, a * 2], a > 0), Form([any_vector("f", length)], length > 0), Form([a], a < 0)
    )
    assert axiom.statement([x + x, x * 2]) is (x > 0)
    assert axiom.statement([w]) is (n > 0)
    assert axiom.statement([y]) is (y < 0)
    for arguments in (
        [x + y, x * 2],
        [x + x, y * 2],
        [x + x, x * 3],
        [x * x, x * 2],
        [Add(x, x, x), x * 2],
        [S],
        [TRUE],
        [],
    ):
        with pytest.raises(StatementError, match=r"test takes \(add, mul\) or \(vector\) or \(scalar\)"):
            axiom.statement(arguments)


def test_the_first_form_whose_conditions_hold_is_used():
    unit = UnitVector(j)
    assert AXIOMS["column_norm"].statement([normalised, unit]) is Eq(Norm2(normalised @ unit) ** 2, n)
    assert AXIOMS["column_norm"].statement([bounded, unit]) is (Norm2(bounded @ unit) ** 2 <= n)
    with pytest.raises(StatementError, match="needs that the columns of X have norm at most"):
        AXIOMS["column_norm"].statement([X, unit])


def test_a_condition_that_fails_is_named():
    assert AXIOMS["markov"].statement([Z, x, y]).premise is (y >= 0)
    with pytest.raises(StatementError, match="Z is fixed, not random"):
        AXIOMS["markov"].statement([x, y, Z])


def test_a_derived_variable_is_computed_and_a_literal_exponent_stays_one():
    point = MeanPoint("xi", x * x, x, y)
    assert Add(1 * point, point * 1) in walk(AXIOMS["mean_value"].statement([point]))
    assert y**2 in walk(AXIOMS["supremum"].statement([Conjugate(PowerMargin(c, 2), x), y]))


def test_an_axiom_with_an_unbound_variable_has_no_instance():
    with pytest.raises(AssertionError):
        Axiom("test", "", Form([], any_scalar("a") > 0)).statement([])


def test_a_fixed_parameter_refuses_a_random_term():
    a = any_scalar("a")
    axiom = Axiom("test", "", Form([a], a > 0, fixed(a)))
    assert axiom.statement([x]) is (x > 0)
    with pytest.raises(StatementError, match="random"):
        axiom.statement([Z])
    with pytest.raises(StatementError, match=r"not \(x, y\)"):
        axiom.statement([x, y])


def test_a_sort_with_no_guard_is_passed_over():
    assert where_defined([literal("text")], FALSE) is FALSE


def test_lifting_keeps_random_hypotheses_inside_the_event():
    lifted = Judgement(Z > t, (t > 0, Z > 1)).lifted()
    assert lifted == Judgement(Probability(Implies(Z > 1, Z > t)) >= 1, (t > 0,))
    assert Judgement(Z > t).lifted() == Judgement(Probability(Z > t) >= 1)
    with pytest.raises(StatementError):
        Judgement(Z > t, (), delta).lifted()


def test_only_a_pointwise_relation_is_summed_and_only_over_a_free_index():
    entry = Inner(UnitVector(j), u)
    assert Judgement(entry <= t, (t > 0,)).summed(j) == Judgement(Inner(Ones(p), u) <= p * t, (t > 0,))
    for judgement, index in [
        (Judgement(entry <= t, (), delta), j),
        (Judgement(Ne(entry, t)), j),
        (Judgement(entry <= t, (entry > 0,)), j),
        (Judgement(t <= literal(1)), S),
    ]:
        with pytest.raises(StatementError):
            judgement.summed(index)


def test_a_lifted_record_states_just_the_lift_of_its_lemma():
    lemma = record(Z > t, assumed="lemma") | {"proofs": []}

    def lift(goal):
        return record(goal, lemmas=[0], lifted=True) | {"proofs": []}

    assert "probability_sure" in verified(lemma, lift(Probability(Z > t) >= 1)).axioms
    assert "does not lift" in complaint(lemma, lift(Probability(Z > 0) >= 1))


def test_a_summed_record_states_just_the_sum_of_its_lemma():
    lemma = assumed(Inner(UnitVector(j), u) <= t)

    def summed(goal):
        return record(goal, lemmas=[0], lifted=["Coordinate", "j", ["symbol", "p"]])

    assert verified(lemma, summed(Inner(Ones(p), u) <= p * t)).axioms == ("sum_of_entries",)
    assert "does not lift" in complaint(lemma, summed(Inner(Ones(p), u) <= t))


def test_scaled_rows_replace_a_random_matrix_only_if_nothing_else_holds_their_noise():
    W = RandomMatrix("W", LawWeights("W.weights", LawValues("W.values", n, p), "any-law"))
    rows = ScaledRows(eps, X)

    def bound(matrix, vector):
        return Expectation(NormInf(matrix.T @ vector)) <= t

    found = specialised(bound(Centred(W), w), {W: rows})
    assert found is Implies(DEFINED["matrix"](rows), Implies(TRUE, bound(rows, w)))
    for statement, more in [(bound(W, eps), {}), (Norm1(W.T @ w) <= t, {w: eps})]:
        with pytest.raises(StatementError, match="cannot be put for W"):
            specialised(statement, {W: rows, **more})


def test_an_estimators_variable_is_no_part_of_a_statement():
    variable = Bound("b", p)
    size = x * Norm1(u + variable)
    assert (walk(size), closed_parts(size)) == ([x, p, u], [x, u, literal("b"), p])
    with pytest.raises(StatementError, match=r"variable of the estimator Bound\(b, p\), which"):
        Judgement(size >= 0)
