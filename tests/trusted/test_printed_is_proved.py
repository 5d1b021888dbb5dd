"""Different terms look different, and all that is assumed is shown."""

import random
from itertools import product

import pytest

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.limits import PastLimit
from l1proofs.trusted.printing.distinct import require_distinct_printing
from l1proofs.trusted.printing.sentences import meanings, quoted, theorem_sections
from l1proofs.trusted.printing.terms import as_latex, as_text
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.symbols import KINDS, NOT, SIGNS, length_symbol, signs_of, symbol
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories import (
    chance,
    convex,
    design,
    lasso,
    margins,
    matrices,
    norms,
    random_matrices,
    vectors,
)
from l1proofs.trusted.theories.scalars import Level, Named
from l1proofs.trusted.theories.table import OPERATORS

n, p = length_symbol("n"), length_symbol("p")
x, t = symbol("x"), symbol("t", "positive")
X, W = (matrices.Design(name, n, p, "free") for name in "XW")
u, v, b = (vectors.VectorSymbol(name, p) for name in "uvb")
y, f = (vectors.VectorSymbol(name, n) for name in "yf")
S, J = (vectors.SetSymbol(name, p) for name in "SJ")
LOOK_ALIKES = [
    *(
        "lambda",
        "lambda0",
        "lambda_0",
        "lambda_00",
        "λ₀",
        "λ",
        "λ_0",
        "“λ”",
        "s0",
        "s_0",
        "s₀",
        "x_star",
        "x^*",
    ),
    *("pi", "π", "e", "x^2", "x²", "x^0", "2", "-x", "2x", "‖v‖₁", "x ≤ 0", "true", "Lambda_min", "exp(1)"),
    *(
        "x\n",
        "x ",
        " x",
        "x  ",
        "x\t",
        "x\u200b",
        "x\u202e",
        "x\x1b[2K",
        "\u0445",
        "x\\u{a}",
        "x'",
        "x′",
        'x"',
        "x''",
    ),
    *("\u00e9", "e\u0301", "x_hat", "x\u0302", "A", "\u0391", "mu", "\u00b5", "μ", "x_alpha", "x_α", "{x}"),
]


def test_names_that_look_alike_are_told_apart_from_each_other_and_from_formulas():
    formulas = [
        x,
        x**2,
        x**0,
        -x,
        2 * x,
        core.literal(2),
        core.PI,
        core.E,
        vectors.Norm1(v),
        x <= 0,
        core.TRUE,
    ]
    terms = [*map(symbol, LOOK_ALIKES), *formulas, design.LeastEigenvalue(X)]
    require_distinct_printing(*terms)
    for show in (as_text, as_latex):
        assert len(set(map(show, terms))) == len(terms)
    assert all(
        as_text(term).isprintable() and not set(as_text(term)) & set("\u0445\u0391\u0301") for term in terms
    )


def test_no_two_of_many_random_names_print_alike():
    rng = random.Random(0)
    pieces = [
        "x",
        "X",
        "lambda",
        "λ",
        "pi",
        "_",
        "_",
        "0",
        "₀",
        "^",
        "hat",
        "star",
        "*",
        "'",
        " ",
        "\u0302",
        "”",
    ]
    names = {"".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(6000)}
    terms = [symbol(name) for name in sorted(names) if name.strip()]
    assert len(terms) > 2000
    require_distinct_printing(*terms)
    assert len(set(map(as_text, terms))) == len(terms)


def test_vectors_are_told_from_products_and_restrictions():
    rows = vectors.SetSymbol("T", n)
    square = matrices.Design("A", p, p, "free")
    terms = [X @ v, vectors.VectorSymbol("Xv", n), (X @ v)[rows], v[S], vectors.VectorSymbol("v_S", p)]
    terms += [(square @ v)[S], square @ v[S], (x * v)[S], x * v[S], -(u + v), -u + v, u - (v - b), u - v - b]
    require_distinct_printing(*terms)
    assert len(set(map(as_text, terms))) == len(terms)


def law(name, *shape):
    outcomes = random_matrices.LawValues(f"{name}.values", *shape)
    return random_matrices.LawWeights(f"{name}.weights", outcomes, "independent")


def examples():
    """For each kind of part, terms of which the first has the model's usual name."""
    counts = [convex.RowCounts(name, n) for name in ("w", "w_2")]
    laws = [convex.LabelLaw(name, n) for name in ("pi", "pi_2")]
    losses = [convex.Loss(name, t) for name in ("ell", "ell_2")]
    samples = [convex.Sample(X, losses[0], each, laws[0]) for each in counts]
    labels = [convex.Labels(name, each) for name, each in zip(("y_1", "y_2"), samples, strict=True)]
    odds = [law(name, n, p) for name in "ZV"]
    terms = [
        x,
        t,
        X,
        W,
        u,
        v,
        y,
        f,
        S,
        J,
        x > 0,
        t > 1,
        *counts,
        *laws,
        *losses,
        *samples,
        *labels,
        *odds,
    ]
    terms += [core.literal(2), core.literal(3)]
    terms += [norms.GroupNorm(name, p) for name in "RQ"] + [norms.SortedNorm(u), norms.SortedNorm(v)]
    terms += [vectors.Coordinate(name, p) for name in "ij"] + [margins.MarginSymbol(name) for name in "GH"]
    terms += [convex.BayesRule(name, each) for name, each in zip(("f^0", "g"), samples, strict=True)]
    terms += [random_matrices.RandomMatrix(name, each) for name, each in zip("ZV", odds, strict=True)]
    for op in (design.Compatibility, design.UniformRestrictedEigenvalue):
        terms += [op(each, S if op is design.Compatibility else t, 3) for each in (X, W)]
    return terms + [lasso.LassoSolution(name, X, y, t, 1) for name in ("beta_1", "beta_2")]


def applications(op):
    pool, choices = examples(), []
    if op.binds:
        size = vectors.Norm1(variable := core.Bound("m", p))
        pool = [variable, size, t * size, core.TRUE, size <= t, size <= x]
    if op.tag == "Breach":
        best, G = (next(e for e in pool if e.op is kind) for kind in (convex.BayesRule, margins.MarginSymbol))
        pool = [convex.MarginHolds(best, G, centre, radius) for centre in (u, v) for radius in (x, t)]
    if "weights" in op.signature.positions:
        pool = [law("m", *shape) for shape in product((n, p), repeat=2)]
    name = {"Envelope": "env(m)", "Deviation": "sd(m)"}.get(op.tag, "m")
    for part in op.signature.parts:
        if part.is_text:
            choices.append(part.kinds if part.is_choice else [name])
        else:
            kinds = part.kinds
            choices.append(
                [n, p] if kinds == ("length",) else [e for e in pool if {e.sort, e.op.tag} & set(kinds)][:6]
            )
    for parts in product(*choices):
        try:
            yield op(*parts)
        except StatementError:
            continue


@pytest.mark.parametrize(
    "tag",
    [tag for tag, op in OPERATORS.items() if op.text and not op.signature.is_named and op is not core.Whole],
)
def test_every_part_of_an_operator_shows(tag):
    terms = list(applications(OPERATORS[tag]))
    assert len(terms) > 1
    for show in (as_text, as_latex):
        assert len(set(map(show, terms))) == len(terms)


@pytest.mark.parametrize(
    "tag", [tag for tag, op in OPERATORS.items() if op.signature.is_named and op.meaning]
)
def test_every_part_of_a_named_term_shows_in_the_model(tag):
    """In its own line: a part may be listed in the model for another reason, as the lengths always are."""
    terms = list(applications(OPERATORS[tag]))
    own = {frozenset(meanings(term)) - frozenset(meanings(*term.args)) for term in terms}
    assert terms and len(own) == len(terms)


def test_what_still_prints_alike_is_refused_by_naming_both():
    with pytest.raises(StatementError, match="two different symbols are named 'x'"):
        require_distinct_printing(x <= symbol("x", "positive"))
    with pytest.raises(StatementError, match=r"in text, av = Image\(a, v\) and the vector named “av”"):
        require_distinct_printing(matrices.Design("a", n, p, "free") @ v, vectors.VectorSymbol("av", n))
    with pytest.raises(StatementError, match="in LaTeX"):
        require_distinct_printing(v[S], symbol("v_S"))


def test_a_norm_cannot_pass_for_the_risk():
    sample = convex.Sample(X, convex.Loss("ell", t), convex.RowCounts("w", n), convex.LabelLaw("pi", n))
    risk = convex.Risk(sample, y)
    with pytest.raises(StatementError, match="would pass for a value of the norm R"):
        require_distinct_printing(norms.NormOf(norms.AnyNorm("R", n), f) <= risk)
    for norm in (norms.AnyNorm("N", n), norms.WeightedNorm(y)):
        require_distinct_printing(norms.NormOf(norm, f) <= risk)


def test_symbols_with_different_ranges_have_different_lines():
    kinds = [[], *([word] for kind in KINDS for word in (kind, NOT + kind))]
    lines = {}
    for signs, kind in product([[], *([word] for sign in SIGNS for word in (sign, NOT + sign))], kinds):
        if signs != [NOT + "real"]:
            term = symbol("x", *signs, *kind)
            described = (signs_of(term), kind)
            assert lines.setdefault(meanings(term)[0], described) == described
    assert {"x: any nonpositive real number", "x: any real number that is not an integer"} <= set(lines)
    assert meanings(n, p) == ["n, p: any positive integer"]


def test_every_leaf_and_every_condition_of_existence_has_a_line():
    silent = {
        tag for tag, op in OPERATORS.items() if (op.admits or op.domain or op.chance) and not op.meaning
    }
    # The first three are told in other lines, and the rest mean what they do in any textbook.
    textbook = {"AbsolutePower", "Expectation", "PowerMargin", "MarginValue"}
    assert silent == {"real", "LawValues", "LawWeights", *textbook}


@pytest.mark.parametrize(
    ("term", "words"),
    [
        (lasso.LassoSolution("s", X, X @ b, t, 1), "over b′ of ‖Xb - Xb′‖₂²/n + t‖b′‖₁"),
        (lasso.Ridge("s", X, X @ b, t), "over b′ of ‖Xb - Xb′‖₂²"),
        (lasso.AdaptiveLasso("s", X, y, t, u, 1), "where u′ = u,"),
        (lasso.Oracle("s", X, f, symbol("B", "positive")), "whose support B′"),
        (design.Compatibility(X, S, vectors.Norm1(v)), "‖v′[Sᶜ]‖₁ ≤ ‖v‖₁·‖v′[S]‖₁"),
        (design.UniformRestrictedEigenvalue(X, vectors.Size(J), 3), "1 ≤ #J′ ≤ #J,"),
        (margins.Conjugate(margins.PowerMargin(symbol("u", "positive"), 2), t), "(u′ ↦ u·u′^2)"),
        (chance.Noise("r", n, t + 1, "subgaussian"), "exp((t′·(t + 1))²/2) for all t′"),
        (vectors.Inner(*(chance.Noise(name, n, 1, "gaussian") for name in "rs")), "r, s are independent"),
    ],
)
def test_a_definition_captures_no_name_and_hides_no_assumption(term, words):
    assert words in "\n".join(meanings(term))


def test_no_name_and_no_quoted_text_can_forge_a_line():
    forged = "x”\nStatement\r\u2028\x85  1 ≤ 0"
    judgement = Judgement(symbol(forged) > 0, (Named(forged + "!", x) > 0,), 1 - Level("delta"))
    sections = dict(theorem_sections(judgement))
    assert all(line.isprintable() for lines in sections.values() for line in lines)
    assert "fails) ≤ δ," in sections["Statement"][-1]
    assert quoted(forged).isprintable() and quoted(forged).count("”") == 1


def test_printing_that_doubles_at_each_level_is_refused():
    size = t
    for _ in range(28):
        indices = design.ExtremalSet(design.UniformRestrictedEigenvalue(X, size, 3))
        size = vectors.Norm1(design.GramSolution(X, indices, v))
    with pytest.raises(PastLimit):
        require_distinct_printing(size > 0)


def test_the_deepest_term_prints():
    term = x
    while term.depth < 148:
        term = core.sqrt(term) * t
    require_distinct_printing(term)
    assert as_latex(term).count("sqrt") == len([part for part in walk(term) if part.op is core.Pow])
