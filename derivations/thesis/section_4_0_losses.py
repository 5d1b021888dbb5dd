"""Thesis, opening of chapter 4: the hinge and logistic losses, and the logistic Bayes rule.

z and w are margins: a prediction times its label.
"""

from sympy import And, Eq, Implies, Max, Rational, exp, log, symbols

import l1proofs as lp
from l1proofs import Claim, Step, fact

z, w, a = symbols("z w a", real=True)
pi = lp.LinearModel().level("pi_x")


def hinge(margin):
    return Max(0, 1 - margin)


def logistic(margin):
    return log(1 + exp(-margin))


def exp_log(margin):
    return fact("exp_log", 1 + exp(-margin))


def jensen(a, odds):
    """Why log(1 + exp(a)) lies above its tangent at log(odds): two tangents of exp, averaged."""
    step, rise = a - log(odds), log(1 + exp(a)) - log(1 + odds)
    return [
        *(fact("exp_log", argument) for argument in (odds, 1 + odds, 1 + exp(a))),
        fact("exp_sum", step, log(odds)),
        fact("exp_sum", rise, log(1 + odds)),
        fact("exp_tangent", step, rise),
        fact("exp_tangent", 0, rise),
    ]


logistic_bounds = Step(
    "thesis.surrogates.logistic-bound",
    And(logistic(z) >= 0, Implies(z <= 0, logistic(z) >= log(2))),
    using=[
        exp_log(z),
        fact("exp_log", 2),
        fact("exp_tangent", -z, 0),
        fact("exp_tangent", 0, logistic(z)),
        fact("exp_tangent", log(2), logistic(z)),
    ],
    expect="proved",
    title="The logistic loss is not negative, and at least log 2 on an error",
)
logistic_slope = Step(
    "thesis.surrogates.logistic-slope",
    logistic(z) - logistic(w) <= abs(w - z),
    using=[
        exp_log(z),
        exp_log(w),
        fact("exp_sum", abs(w - z), logistic(w)),
        fact("exp_sum", abs(w - z), -w),
        fact("exp_tangent", abs(w - z), 0),
        fact("exp_tangent", abs(w - z) - w, -z),
        fact("exp_tangent", logistic(z), logistic(w) + abs(w - z)),
    ],
    expect="proved",
    title="The logistic loss has slope at most 1",
)
Claim(
    "thesis.surrogates",
    And(
        hinge(z) >= 0,
        logistic(z) / log(2) >= 0,
        Implies(z <= 0, And(hinge(z) >= 1, logistic(z) / log(2) >= 1)),
        abs(hinge(z) - hinge(w)) <= abs(z - w),
        abs(logistic(z) - logistic(w)) / log(2) <= abs(z - w) / log(2),
    ),
    using=[logistic_bounds, logistic_slope, logistic_slope.at({z: w, w: z})],
    expect="proved",
    title="The hinge and base-2 logistic losses bound the 0–1 loss, and are Lipschitz with 1 and 1/log 2",
    source="Thesis, opening of chapter 4, and before Corollary 4.2.3",
    note="The derivative printed before Corollary 4.2.3 is that for the label 1, and lacks its minus sign.",
)
Claim(
    "thesis.hinge-is-tighter",
    hinge(z) <= logistic(z) / log(2),
    using=[],
    expect="refuted",
    witness={z: -1},
    repair="thesis.hinge-is-tighter-fixed",
    title="The hinge loss is a tighter bound than the base-2 logistic loss",
    source="Thesis, after Figure 4.1",
    note="The two cross at margin 0. The hinge loss is the tighter one where the prediction is right.",
)
Claim(
    "thesis.hinge-is-tighter-fixed",
    hinge(z) <= logistic(z) / log(2),
    given=[z >= 0],
    using=[
        logistic_bounds,
        *jensen(-z, 1),
        fact("exp_tangent", 0, log(2)),
    ],
    expect="proved",
    title="The hinge loss is the tighter bound where the prediction is right",
    source="Thesis, after Figure 4.1, repaired",
)
Claim(
    "thesis.logistic-labels",
    Eq(-a + log(1 + exp(a)), logistic(a)),
    using=[
        exp_log(a),
        exp_log(-a),
        fact("exp_sum", a, -a),
        fact("exp_sum", a, logistic(a)),
        fact("exp_tangent", a + logistic(a), logistic(-a)),
        fact("exp_tangent", logistic(-a), a + logistic(a)),
    ],
    expect="proved",
    title="The logistic loss is the same for labels 0 and 1 as for labels ±1",
    source="Thesis, opening of chapter 4",
    note="This is the label 1; for the other, the two formulas coincide. The text takes the first in natural"
    " logs and the second in base 2, so its two losses differ by the factor log 2.",
)


def conditional_risk(prediction):
    return -pi * prediction + log(1 + exp(prediction))


Step(
    "thesis.4.2",
    Eq(pi * (-a + log(1 + exp(a))) + (1 - pi) * log(1 + exp(a)), conditional_risk(a)),
    using=[],
    expect="proved",
    title="The logistic risk at a point where the label is 1 with chance π",
    source="Thesis, (4.1) and (4.2)",
    note="The factor 1/n on both sides is left out.",
)
odds = pi / (1 - pi)
Claim(
    "thesis.logistic-bayes",
    conditional_risk(odds) <= conditional_risk(a),
    using=[],
    expect="refuted",
    witness={pi: Rational(1, 2), a: 0},
    repair="thesis.logistic-bayes-fixed",
    title="The logistic risk (4.2) is least at π/(1 − π)",
    source="Thesis, after (4.2), and again after Definition 4.2.1",
    note="The logarithm is missing.",
)
best = log(odds)
Claim(
    "thesis.logistic-bayes-fixed",
    conditional_risk(best) <= conditional_risk(a),
    using=jensen(a, odds),
    expect="proved",
    title="The logistic risk (4.2) is least at log(π/(1 − π))",
    source="Thesis, after (4.2), repaired",
)

if __name__ == "__main__":
    lp.display()
