"""Each form of each axiom, evaluated exactly at generated compound arguments, beside a wrong twin."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import islice

import pytest
from generated_terms import Trees
from handwritten import X, Z, c, j, n, p, u, v, w, x, y

from l1proofs.falsify.evaluate.proposals import exact_instance
from l1proofs.trusted.errors import StatementError, Undecided, Undefined
from l1proofs.trusted.terms.term import (
    NONNEGATIVE,
    ONE,
    POSITIVE,
    ZERO,
    Abs,
    And,
    Eq,
    Implies,
    Le,
    Lt,
    Min,
    Operator,
    literal,
)
from l1proofs.trusted.terms.traversal import substitute, walk
from l1proofs.trusted.theories import convex, design, lasso, means, norm_cones, norms, row_risks, selections
from l1proofs.trusted.theories.chance import Expectation, Integrable, Limit, Noise, Probability, Statistic
from l1proofs.trusted.theories.margins import Conjugate, MarginSymbol, MarginValue, Maximiser, PowerMargin
from l1proofs.trusted.theories.matrices import ColumnNorms, Contracts, Design
from l1proofs.trusted.theories.peaks import Peak
from l1proofs.trusted.theories.random_matrices import ScaledRows
from l1proofs.trusted.theories.scalars import AbsolutePower, Level
from l1proofs.trusted.theories.sparsity import NonZeroCount, Signs, SmallestEntry, Support
from l1proofs.trusted.theories.table import AXIOMS, OPERATORS, THEORIES
from l1proofs.trusted.theories.vectors import (
    NORMS,
    Coordinate,
    Entrywise,
    Inner,
    MinimumEntry,
    NamedVector,
    Norm1,
    Norm2,
    NormInf,
    Ones,
    Size,
    UnitVector,
)

WITNESSED = {"margin_breach", "attained", "dual_attained", "mean_value"}
"""These say that something exists, so test_axioms_witnessed.py has to find it."""
ABOUT_MEANS = {axiom.name for axiom in means.AXIOMS}
"""These are tried in test_means_hold.py."""
WANTED, ATTEMPTS = 12, 300
COSTLY = {
    "union_bound": 2,
    "oracle_minimality": 4,
    "risk_minimality": 6,
    "process_supremum": 6,
    "margin_condition": 6,
    "uniform_eigenvalue": 5,
}
"""Each conclusion must hold on so many instances."""
LOOSE = {"union_bound": 3, "margin_condition": 10}
"""These are seldom nearly equalities, so their twins are wrong by a factor."""

normalised, bounded, G = Design("N", n, p, "normalised"), Design("B", n, p, "bounded"), MarginSymbol("G")
gaussian, coins, any_law = (Noise(law, n, c, law) for law in ("gaussian", "rademacher", "subgaussian"))
counts, chances, loss = convex.RowCounts("r", n), convex.LabelLaw("pi", n), convex.Loss("ell", c)
sample, unit, statistic = convex.Sample(X, loss, counts, chances), UnitVector(j), Statistic("s")
labels, best = convex.Labels("labels", sample), convex.BayesRule("best", sample)
any_norm, grouped = norms.AnyNorm("R", p), norms.GroupNorm("H", p)
row = UnitVector(Coordinate("i", n))
UNIT_COLUMNS = {
    2: [(1, 1), (1, -1), (Fraction(7, 5), Fraction(1, 5))],
    3: [(1, 1, 1), (1, -1, 1), (Fraction(5, 3), Fraction(1, 3), Fraction(-1, 3))],
}


class Arguments(Trees):
    def number(self):
        return self.scalar(self.pick((1, 1, 2)))

    def small(self):
        """Far out in a tail, two probabilities could not be told apart."""
        return Min(Abs(self.number()), 2) * self.pick((1, 1, Fraction(1, 2), -1))

    def rational(self):
        """For the parts that the solvers need to be rational. Few of these are negative or undefined."""
        return self.pick(
            (
                Abs(x) + c,
                Min(1, 2 / (n * p)),
                c * p / n,
                Size(self.subset(0)),
                x**2,
                1 / (y + 2),
                NormInf(u) + 1,
            )
        )

    def coefficients(self):
        return self.vector(p, self.pick((1, 1, 2)))

    def predictions(self):
        return self.vector(n, self.pick((1, 2)))

    def plain(self, length=p):
        pick = self.pick
        first, second = (u, v[self.subset(0)]) if length is p else (w, X @ u[self.subset(0)])
        return first * pick((ONE, self.rational())) + second * pick((x, Min(y, 1)))

    def in_cone(self, inside):
        vector = self.coefficients()
        return vector[inside] + vector[~inside] * self.pick((0, 1, Min(1, 1 / (n * p))))

    def on_cone(self, op, owner=X):
        inside = self.subset()
        return [op(owner, inside, self.rational()), self.in_cone(inside)]

    def support(self):
        return Support(self.name(), self.coefficients())

    def fit(self):
        return lasso.LassoSolution(
            "fit", X, self.plain(n), self.rational() / 4, self.pick((1, self.rational()))
        )

    def norm(self):
        return self.pick((any_norm, any_norm, grouped, norms.WeightedNorm(u), norms.SortedNorm(v)))

    def measured(self, norm=None, op=norms.NormOf):
        return op(norm or self.norm(), self.coefficients())

    def on_norm_cone(self, op):
        owner, *rest = self.on_cone(design.Compatibility)[0].args
        return [op(owner, self.norm(), *rest), self.in_cone(rest[0])]

    def near(self, centre):
        return centre + self.plain() * self.pick((0, Fraction(1, 20), Fraction(1, 4)))

    def margin(self, is_power):
        return PowerMargin(self.rational() / 20, self.pick((2, 3, Fraction(3, 2)))) if is_power else G

    def on_ball(self, op, *parts):
        centre = self.plain() / 4
        return [op(*parts, centre, self.rational()), self.near(centre)]

    def instance(self):
        rows, columns = self.pick((2, 3)), self.pick((1, 2, 2, 3, 3))
        data, pick = self.data(rows, columns), self.pick
        chosen = [
            [sign * entry for entry in pick(UNIT_COLUMNS[rows])]
            for sign in self.rng.choices((1, -1), k=columns)
        ]
        shrink = pick((1, Fraction(4, 5)))
        data[normalised] = [list(row) for row in zip(*chosen, strict=True)]
        data[bounded] = [[entry * shrink for entry in row] for row in data[normalised]]
        data[counts], data[loss] = self.rng.choices((1, 2, 5), k=rows), pick(("logistic", "hinge"))
        data[chances] = self.rng.choices((Fraction(1, 4), Fraction(1, 2), Fraction(2, 3)), k=rows)
        data[row.j] = [sum(data[counts]) % rows]
        data[labels] = [self.rng.randint(0, count) for count in data[counts]]
        data |= {
            G: (pick((1, Fraction(1, 50))), pick((Fraction(2), Fraction(3)))),
            Z: pick((-1, 2)),
            statistic: 1,
        }
        cut = pick(range(columns))
        data[grouped] = [group for group in ([*range(cut)], [*range(cut, columns)]) if group]
        data[any_norm] = [[pick((1, 3)), pick((1, 2, "inf")), group] for group in data[grouped]]
        data |= {noise: [data[c]] * rows for noise in (gaussian, coins, any_law)}
        return exact_instance(data, self.rng.randrange(100))


def two_vectors(g):
    return [g.coefficients(), g.coefficients()]


def vector_and_set(g):
    return [g.coefficients(), g.subset()]


def moved(g):
    support = g.support()
    return [support.v + g.coefficients() / g.pick((1, 10)), support]


def against_a_feasible_vector(g):
    inside = g.support()
    fit = NamedVector("fit", design.gram_solve(X, inside, X.T @ g.plain(n) / n))
    return [fit, g.near(fit)[inside]]


def tail(g):
    return [
        g.pick((Z * g.small() + g.small(), Inner(g.plain(n), coins) / 4, Abs(Inner(w, coins)) / 4)),
        g.small(),
        g.small(),
    ]


FORMS = {
    "congruence": [
        lambda g: [Norm1(u * (a := g.rational()) + g.coefficients()) + 1, a, g.pick((Abs(-a), Min(a, 2)))],
        lambda g: [Expectation(Abs(Inner(w, coins) + (a := g.rational()))), a, g.pick((Abs(-a), Min(a, 2)))],
    ],
    "absolute_power": [lambda g: [AbsolutePower(g.number(), g.pick((1, 2, Fraction(3, 2))))]],
    "exp_sum": [lambda g: [g.number(), g.number()]],
    "exp_log": [lambda g: [g.number()]],
    "exp_tangent": [lambda g: [g.number(), g.number()]],
    "exp_taylor": [lambda g: [g.number(), literal(g.pick((1, 3, 7)))]],
    "triangle": [lambda g, norm=norm: list(map(norm, two_vectors(g))) for norm in NORMS],
    "split": [vector_and_set],
    "holder": [two_vectors],
    "cauchy_schwarz": [two_vectors],
    "norm_comparison": [vector_and_set],
    "full_norm_comparison": [lambda g: [g.coefficients()]],
    "minimum_entry": [lambda g: [MinimumEntry(g.coefficients()), g.number(), g.subset()]],
    "entrywise_order": [
        lambda g: [MinimumEntry(g.coefficients()), unit],
        lambda g: [MinimumEntry(g.coefficients()), g.plain()],
    ],
    "negative_part": [lambda g: [MinimumEntry(g.coefficients())]],
    "unit_norm": [lambda g: [unit]],
    "sign_vector": [lambda g: [g.coefficients()]],
    "support": [lambda g: [g.support()]],
    "count": [vector_and_set],
    "least_entry": [vector_and_set],
    "sign_change": [moved],
    "size": [lambda g: [g.pick(selections.COMBINED)(g.subset(), g.subset())]],
    "one_entry": [lambda g: [g.coefficients(), unit]],
    "threshold": [
        lambda g: [selections.Above(g.coefficients(), g.pick((g.number(), ONE * 9 / 10))), g.subset()],
        lambda g: [g.support(), g.subset()],
    ],
    "projection": [lambda g: [selections.Projected(X, g.subset(), g.predictions()), g.coefficients()]],
    "entry_powers": [lambda g: [selections.EntryPowers(g.plain(), g.pick((x, -ONE, ONE / 2))), y]],
    "column_norm": [lambda g: [normalised, unit], lambda g: [bounded, unit]],
    "peak": [lambda g: [Peak(g.coefficients())]],
    "peak_column": [lambda g, of=of: [of, Peak(g.coefficients())] for of in (normalised, bounded)],
    "longest_column": [lambda g: [X, unit], lambda g: [X, Peak(g.coefficients())]],
    "compatibility": [lambda g: g.on_cone(design.Compatibility)],
    "restricted_eigenvalue": [lambda g, op=op: g.on_cone(op) for op in design.RESTRICTED],
    "uniform_eigenvalue": [
        lambda g, op=op: [op(X, g.rational(), g.rational()), g.subset()] for op in design.ON_ONE_SET
    ],
    "eigenvalue": [
        lambda g, op=op: [op(X, g.subset()) if "Block" in op.tag else op(X), g.coefficients()]
        for op in design.EIGENVALUES
    ],
    "coherence": [lambda g, of=of: [design.Coherence(of), *vector_and_set(g)] for of in (normalised, X)],
    "irrepresentable": [lambda g: [design.Irrepresentable(X, g.subset()), g.coefficients()]],
    "gram_equations": [lambda g: [design.GramSolution(X, g.subset(), g.coefficients())]],
    "norm_triangle": [
        lambda g, op=op: [g.measured(R := g.norm(), op), g.measured(R, op)] for op in norms.GENERAL_NORMS
    ],
    "definite": [lambda g: [g.measured()]],
    "dual_pairing": [lambda g: [g.measured(op=norms.DualNormOf), g.coefficients()]],
    "decomposition": [lambda g: [g.measured(), g.subset()]],
    "subspace_constant": [lambda g: [norms.SubspaceConstant(g.norm(), g.subset()), g.coefficients()]],
    "groups": [lambda g: [grouped, g.subset()]],
    "cover": [lambda g: [norms.Cover(grouped, g.subset()), g.coefficients()]],
    "group_comparison": [lambda g, op=op: [g.measured(grouped, op)] for op in norms.GENERAL_NORMS],
    "weights": [lambda g: [g.measured(norms.WeightedNorm(g.coefficients())), g.subset()]],
    "weighted_sum": [two_vectors],
    "rearrangement": [lambda g: [g.measured(norms.SortedNorm(g.plain())), *vector_and_set(g)]],
    "norm_cone": [
        *(lambda g, op=op: g.on_norm_cone(op) for op in norm_cones.OPERATORS[:3]),
        lambda g: [norm_cones.EigenvalueWithin(X, g.norm(), g.rational()), g.coefficients()],
    ],
    "minimality": [
        lambda g: [fit := g.fit(), g.pick((g.near(fit), g.coefficients()))],
        against_a_feasible_vector,
    ],
    "growth": [against_a_feasible_vector],
    "first_order": [lambda g: [fit := g.fit(), g.pick((g.near(fit), g.coefficients()))]],
    "optimality": [lambda g: [Support("active", g.fit())]],
    "oracle_minimality": [
        lambda g: [
            Support("own", oracle := lasso.Oracle("oracle", X, g.plain(n), g.rational() / 4)),
            Support("other", g.pick((g.plain(), oracle * Fraction(9, 10)))),
        ]
    ],
    "markov": [tail],
    "gaussian_integral": [lambda g: [Z, g.small(), g.small()]],
    "gaussian_mirror": [lambda g: [Z, g.small()]],
    "gaussian_shift": [lambda g: [Z, g.small(), g.small()]],
    "union_bound": [lambda g: [g.pick((normalised, bounded)), gaussian, Z, Min(Abs(g.number()) + 1, 2) / 4]],
    "subgaussian": [lambda g: [g.pick((gaussian, coins, any_law)), g.predictions() / 4]],
    "subgaussian_maximum": [lambda g: [g.pick((normalised, bounded)), coins, g.small()]],
    "supremum": [
        lambda g, is_power=is_power: [Conjugate(g.margin(is_power), g.number()), g.number()]
        for is_power in (True, False)
    ],
    "risk_minimality": [
        lambda g: [fit := convex.PenalisedMinimiser("fit", labels, g.rational() / 8), g.near(fit)]
    ],
    "loss_convexity": [lambda g: [labels, g.predictions(), g.predictions(), g.small()]],
    "risk_definitions": [lambda g: [labels, g.predictions(), g.predictions()]],
    "bayes_rule": [lambda g: [best]],
    "process_supremum": [lambda g: g.on_ball(convex.ProcessSupremum, labels)],
    "margin_condition": [
        lambda g, is_power=is_power: g.on_ball(convex.MarginHolds, best, g.margin(is_power))
        for is_power in (True, False)
    ],
    "entry": [
        lambda g: [Inner(unit, Ones(p))],
        lambda g: [Inner(unit, Entrywise(*two_vectors(g)))],
        lambda g: [Inner(unit, Signs(g.coefficients()))],
        lambda g: [Inner(unit, selections.EntryPowers(g.plain(), g.pick((x, -ONE, ONE / 2))))],
        lambda g: [Inner(unit, g.coefficients()[g.subset()])],
    ],
    "entry_range": [lambda g: [Inner(unit, g.coefficients())]],
    "entry_of_support": [lambda g: [unit, g.support()]],
    "scaled_rows": [
        lambda g: [ScaledRows(g.plain(n), X).T @ Ones(n)],
        lambda g: [ScaledRows(g.plain(n), X).T @ g.plain(n)],
    ],
    "column_bounds": [
        lambda g: [X.T @ g.predictions()],
        lambda g: [ColumnNorms(ScaledRows(g.plain(n), X))],
        lambda g: [ColumnNorms(g.pick((X, normalised)))],
    ],
    "row_means": [lambda g: [convex.Observations("N", counts), best, g.plain(n)]],
    "observations": [lambda g: [convex.Observations("N", counts)]],
    "row_model": [lambda g: [row, best, g.pick((g.plain(n), best + w / 8))]],
    "logistic_risk": [lambda g: [Inner(row, row_risks.RowRisks(sample, g.plain(n)))]],
    "reach": [lambda g: g.on_ball(convex.Reach, best)],
    "mean_triangle": [lambda g: [counts, g.predictions(), g.predictions()]],
    "mean_compatibility": [lambda g: g.on_cone(convex.MeanCompatibility, sample)],
}
"""For each form of each axiom, how to draw its arguments."""
EVERY_FORM = [(name, index) for name, draws in FORMS.items() for index in range(len(draws))]


def conclusions(statement, premises=()):
    """Each relation that the statement asserts, with the premises under which it does."""
    if statement.op is Implies:
        return conclusions(statement.conclusion, (*premises, statement.premise))
    if statement.op is And:
        return [each for part in statement.args for each in conclusions(part, premises)]
    return [(premises, statement)]


def twin(name, relation):
    """The relation, made wrong by a margin that a loose axiom or a trivial instance would not show."""
    low, high = relation.args if relation.op in (Le, Lt, Eq) else reversed(relation.args)
    if name in LOOSE:
        return LOOSE[name] * low <= high
    if relation.op is Eq:
        return Eq(low, high + Fraction(1, 10))
    return high > 2 if low is ZERO else low + (Abs(low) + Abs(high)) / 4 <= high


def truth(relation, value):
    """An equation between irrational numbers counts if the enclosure of its error is tiny."""
    with suppress(Undecided):
        return value.holds(relation)
    return value.holds(Abs(relation.lhs - relation.rhs) < Fraction(1, 10**6)) or value.holds(relation)


def with_closed_forms(statement, value):
    """Two averages that the recheck could only sample, written as equal ones that it computes."""
    replacements = {}
    for term in walk(statement):
        if term.op is Probability and term.event.lhs is Abs(Z):  # two events, disjoint under the premise
            replacements[term] = Probability(Z > term.event.rhs) + Probability(-Z > term.event.rhs)
        if term.op in (Integrable, Expectation) and Z**2 in walk(
            term
        ):  # a quadratic is a line if three points are on one
            below, centre, above = (substitute(term.x.x, {Z: literal(point)}) for point in (-1, 0, 1))
            assert truth(Eq(below + above, 2 * centre), value)
            replacements[term.x.x] = centre + (above - centre) * Z
    return substitute(statement, replacements)


def trials(name, index):
    """For each instance: the position, relation and truth value of each conclusion whose premises held."""
    for seed in range(ATTEMPTS):
        arguments = Arguments(f"{name} {index} {seed}")
        value, drawn = arguments.instance(), FORMS[name][index](arguments)
        for position, (premises, relation) in enumerate(conclusions(AXIOMS[name].instance(drawn))):
            with suppress(Undefined, Undecided):
                if all(map(value.holds, premises)):
                    relation = with_closed_forms(relation, value)
                    yield position, relation, truth(relation, value), value


def test_every_form_of_every_axiom_is_tried():
    assert set(FORMS) | WITNESSED | ABOUT_MEANS == set(AXIOMS)
    for name, draws in FORMS.items():
        assert len(draws) == len(AXIOMS[name].forms)
        for draw, form in zip(draws, AXIOMS[name].forms, strict=True):
            arguments, alone = draw(Arguments(0)), type(AXIOMS[name])(name, "", form)
            assert alone.statement(arguments) is AXIOMS[name].statement(arguments)


@pytest.mark.parametrize("name, index", EVERY_FORM)
def test_a_form_holds_and_its_wrong_twin_is_caught(name, index):
    parts = range(len(conclusions(AXIOMS[name].statement(FORMS[name][index](Arguments(0))))))
    held, caught, wanted = Counter(), set(), COSTLY.get(name, WANTED)
    for position, relation, is_true, value in trials(name, index):
        assert is_true, (relation, value.data)
        held[position] += 1
        with suppress(Undecided):
            caught |= set() if value.holds(twin(name, relation)) else {position}
        if len(caught) == len(parts) and all(held[part] >= wanted for part in parts):
            return
    pytest.fail(f"the conclusions held {held} times, and the twins of {caught} were caught")


@pytest.mark.parametrize(
    "name, arguments, complaint",
    [
        ("congruence", (Probability(Z > statistic), statistic, x), "random"),
        ("congruence", (Probability(Z > x), x, statistic), "random"),
        ("congruence", (Probability(Z**2 > 0), literal(2), x), "literal"),
        ("congruence", (Limit(x / n, n), x, n), "no limit"),
        ("markov", (Z, Z, x), "random"),
        ("markov", (Z, x, statistic), "random"),
        ("gaussian_integral", (Z, Z, x), "random"),
        ("gaussian_integral", (Z, x, statistic), "random"),
        ("union_bound", (normalised, gaussian, Z, statistic), "random"),
        ("gaussian_mirror", (Z, Norm1(gaussian)), "random"),
        ("gaussian_shift", (Z, Z, x), "random"),
        ("gaussian_shift", (Z, x, statistic), "random"),
        ("subgaussian", (gaussian, w + gaussian), "random"),
        ("subgaussian_maximum", (normalised, gaussian, statistic), "random"),
        ("union_bound", (X, gaussian, Z, x), "norm at most"),
        ("union_bound", (normalised, coins, Z, x), "Gaussian"),
        *(
            ("subgaussian", (Noise("e", n, c, law), w), "sub-Gaussian")
            for law in ("skewed", "centred", "heavy-tailed")
        ),
        ("subgaussian_maximum", (normalised, Noise("e", n, c, "skewed"), x), "sub-Gaussian"),
        ("subgaussian_maximum", (X, gaussian, x), "norm at most"),
        ("column_norm", (X, unit), "norm at most"),
        ("peak_column", (X, Peak(u)), "norm at most"),
        ("peak_column", (normalised, u), "takes"),
        ("triangle", (Norm1(u), Norm2(v)), "takes"),
        *(("exp_taylor", (x, order), "odd number") for order in (literal(2), -ONE, literal(101), ONE / 2, y)),
        ("optimality", (Support("V", v),), "takes"),
        ("oracle_minimality", (Support("V", v), Support("V", v)), "takes"),
        ("minimality", (u, v), "is an estimator"),
        ("holder", (u, w), "length"),
    ],
    ids=str,
)
def test_an_axiom_refuses_terms_of_which_it_is_false(name, arguments, complaint):
    with pytest.raises(StatementError, match=complaint):
        AXIOMS[name].instance(arguments)


SIGNED = {
    **{op: lambda g: [g.coefficients()] for op in (*NORMS, NonZeroCount, SmallestEntry)},
    **{op: lambda g: [X, g.subset(), g.rational()] for op in (design.Compatibility, *design.RESTRICTED)},
    **{op: lambda g: [X, g.rational(), g.rational()] for op in design.ON_ONE_SET},
    **{op: lambda g: [X] for op in (design.LeastEigenvalue, design.LargestEigenvalue, design.Coherence)},
    **{
        op: lambda g: [X, g.subset()]
        for op in (design.LeastBlockEigenvalue, design.LargestBlockEigenvalue, design.Irrepresentable)
    },
    **{
        op: lambda g: [g.margin(g.pick((True, False))), g.number()]
        for op in (MarginValue, Conjugate, Maximiser)
    },
    **{op: lambda g: [sample, g.predictions()] for op in (convex.Risk, convex.ExcessRisk)},
    **{op: lambda g: [g.norm(), g.coefficients()] for op in norms.GENERAL_NORMS},
    **{op: lambda g: [g.norm(), g.subset()] for op in (norms.Decomposes, norms.SubspaceConstant)},
    **{op: lambda g: [X, g.norm(), g.subset(), g.rational()] for op in norm_cones.OPERATORS[:3]},
    norm_cones.EigenvalueWithin: lambda g: [X, g.norm(), g.rational()],
    norms.GroupCount: lambda g: [grouped, g.subset()],
    norms.LeadingPart: lambda g: [norms.SortedNorm(u), g.subset(), g.coefficients()],
    Size: lambda g: [g.subset()],
    AbsolutePower: lambda g: [g.number(), g.number()],
    Level: lambda g: ["delta"],
    Statistic: lambda g: ["s"],
    Contracts: lambda g: [X, normalised, g.number()],
    Probability: lambda g: [Inner(g.predictions(), coins) > g.number()],
    Integrable: lambda g: [Inner(g.predictions(), coins) ** -1],
    lasso.FewestNonZeros: lambda g: [g.fit()],
    convex.Observations: lambda g: ["N", counts],
    convex.LossIs: lambda g: [sample, "hinge"],
    convex.LeastChance: lambda g: [chances],
    convex.MeanNorm: lambda g: [counts, g.predictions()],
    convex.EmpiricalRisk: lambda g: [labels, g.predictions()],
    convex.ColumnScale: lambda g: ["K", sample],
    convex.MeanCompatibility: lambda g: [sample, g.subset(), g.rational()],
    convex.ProcessSupremum: lambda g: [labels, g.plain(), g.rational()],
    convex.MarginHolds: lambda g: [best, G, g.plain(), g.rational()],
    convex.Reach: lambda g: [best, g.plain(), g.rational()],
    row_risks.SignedSupremum: lambda g: [sample, g.plain(), g.rational()],
}
INDICATORS = {"Converges", "OnPath"}
"""These are 0 or 1 by definition, and have no exact value."""


def test_every_declared_sign_is_tried():
    declared = {tag for tag, op in OPERATORS.items() if op.sign != "real" or op.is_whole}
    assert declared == {op.tag for op in SIGNED} | INDICATORS


@pytest.mark.parametrize("op", SIGNED, ids=str)
def test_a_value_has_its_declared_sign_and_is_whole_if_declared_so(op):
    def values():
        for seed in range(ATTEMPTS):
            arguments = Arguments(f"{op} {seed}")
            value = arguments.instance()
            with suppress(Undefined, Undecided):
                yield value, value(op(*SIGNED[op](arguments)))

    found = list(islice(values(), WANTED))
    assert len(found) == WANTED
    for value, number in found:
        assert value.possible_signs(number) & {POSITIVE: {1}, NONNEGATIVE: {0, 1}}[op.sign]
        assert not op.is_whole or value.ratio(number)[1] == 1


def test_every_operator_of_a_theory_is_in_the_table_under_its_own_tag():
    found = [each for theory in THEORIES for each in vars(theory).values() if isinstance(each, Operator)]
    assert {op.tag for op in found if not op.is_variable and OPERATORS.get(op.tag) is not op} <= {
        "number",
        "text",
    }
