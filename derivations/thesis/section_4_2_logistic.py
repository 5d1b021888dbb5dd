"""Thesis, after Definition 4.2.1: the quadratic margin of the logistic loss, from one row's risk.

q is a row's chance of the label 1, and x the distance of a prediction from the log-odds.
"""

from sympy import Eq, exp, log, symbols

import l1proofs as lp
from l1proofs import Step, entrywise, fact, norm_inf
from l1proofs.derivations._convex import m

x, a, z = symbols("x a z", real=True)
q, t, mu, d = symbols("q t mu d", positive=True)


def bend(x):
    return exp(-x) + x - 1


def gain(q, x):
    """The excess risk of a row."""
    return log(1 - q + q * exp(x)) - q * x


def risk(q, z):
    return log(1 + exp(z, evaluate=False)) - q * z


def same_exponentials(a, b):
    """Why a = b if their exponentials agree."""
    return [fact("exp_tangent", a, b), fact("exp_tangent", b, a)]


def by_slope(name, low, high, variable, start, given, facts, title, note):
    """low ≤ high from `start` on, by the mean value theorem. `facts` takes the point in between."""
    point = lp.mean_point("xi", high - low, variable, start)
    using = [fact("mean_value", point), *facts(point)]
    given = [variable >= start, *given]
    return Step(f"thesis.logistic-margin.{name}", low <= high, given, using, title=title, note=note)


constant = t * (1 - t) * bend(mu) / mu**2
one_side = by_slope(
    "one-side",
    q * (1 - q) * bend(x),
    gain(q, x),
    x,
    0,
    [q < 1],
    lambda point: [fact("exp_sum", point, -point), fact("exp_tangent", point, 0)],
    "A row's excess risk, right of the log-odds",
    "The curvature falls at most exponentially.",
)
pade = Step(
    "thesis.logistic-margin.slope",
    2 - d <= (2 + d) * exp(-d),
    title="The sign of a slope",
    note="The sign of the next slope.",
)
flattens = by_slope(
    "flattens",
    bend(mu) / mu**2,
    bend(d) / d**2,
    mu,
    d,
    [],
    lambda point: [pade.at({d: point})],
    "The quadratic constant falls with the distance",
    "bend(x)/x² falls.",
)
mirror = Step(
    "thesis.logistic-margin.mirror",
    Eq(gain(q, x), gain(1 - q, -x)),
    given=[q < 1],
    using=[
        fact("exp_log", 1 - q + q * exp(x)),
        fact("exp_log", q + (1 - q) * exp(-x)),
        fact("exp_sum", x, -x),
        fact("exp_sum", x, log(q + (1 - q) * exp(-x))),
        *same_exponentials(x + log(q + (1 - q) * exp(-x)), log(1 - q + q * exp(x))),
    ],
    title="The excess loss under a change of sign",
    note="Swapping the labels mirrors the risk.",
)
balanced = [t <= q, t <= 1 - q]
right = Step(
    "thesis.logistic-margin.right",
    constant * d**2 <= gain(q, d),
    given=[*balanced, d <= mu],
    using=[one_side.at({x: d}), flattens, fact("exp_tangent", -mu, 0)],
    title="A quadratic bound on one side",
    note="The margin to the right of the log-odds.",
)
both_sides = Step(
    "thesis.logistic-margin.both-sides",
    constant * x**2 <= gain(q, x),
    given=[*balanced, abs(x) <= mu],
    using=[
        right.at({d: x}),
        right.at({d: -x, q: 1 - q}),
        mirror,
        fact("exp_tangent", x, 0),
        fact("exp_log", 1 - q + q * exp(x)),
        *same_exponentials(log(1 - q + q * exp(x)), 0),
    ],
    title="A quadratic bound on both sides",
    note="The margin on either side.",
)

rise = log(1 - q + q * exp(z - a))
excess = Step(
    "thesis.logistic-margin.excess",
    Eq(risk(q, z) - risk(q, a), gain(q, z - a)),
    given=[q < 1, Eq((1 - q) * exp(a), q)],
    using=[
        *(fact("exp_log", y) for y in (1 + exp(z), 1 + exp(a), 1 - q + q * exp(z - a))),
        fact("exp_sum", z - a, a),
        fact("exp_sum", rise, log(1 + exp(a))),
        *same_exponentials(rise + log(1 + exp(a)), log(1 + exp(z))),
    ],
    title="The excess loss in closed form",
    note="A row's excess risk depends only on the distance from the log-odds.",
)
best = log(q / (1 - q))
around_the_best = Step(
    "thesis.logistic-margin.one-row",
    constant * (z - a) ** 2 <= risk(q, z) - risk(q, a),
    given=[*balanced, Eq(a, best), abs(z - a) <= mu],
    using=[excess, fact("exp_log", q / (1 - q)), fact("exp_tangent", a, best), both_sides.at({x: z - a})],
    title="The margin for one probability",
    note="The margin around the log-odds.",
)
only_the_best = Step(
    "thesis.logistic-margin.strict",
    risk(q, z) > risk(q, best),
    given=[*balanced, abs(z - best) > 0],
    using=[around_the_best.at({a: best, mu: abs(z - best)}), fact("exp_tangent", -abs(z - best), 0)],
    title="The log-odds is the only minimiser",
    note="Only the log-odds have the least risk.",
)

i, error = m.row("i"), m.f - m.f0
odds = m.pi[i] / (1 - m.pi[i])
at_odds = log(odds) * m.unit(i)
logistic = [m.is_logistic, t <= m.least_chance, norm_inf(error) <= mu]
bayes = Step(
    "thesis.logistic-margin.bayes",
    Eq(m.f0[i], log(odds)),
    given=logistic[:2],
    using=[
        only_the_best.at({q: m.pi[i], z: m.f0[i]}),
        *(fact("logistic_risk", m.row_risks(f)[i]) for f in (m.f0, at_odds)),
        fact("row_model", m.unit(i), m.f0, at_odds),
        fact("unit_norm", m.unit(i)),
        fact("congruence", log(1 + exp(at_odds[i])), at_odds[i], log(odds)),
    ],
    title="The Bayes rule is the log-odds",
    note="The Bayes rule minimises each row's risk, so it is the log-odds.",
)
row_excess = (m.row_risks(m.f) - m.row_risks(m.f0))[i]
any_row = Step(
    "thesis.logistic-margin.any-row",
    m.L * constant * error[i] ** 2 <= row_excess,
    given=logistic,
    using=[
        bayes,
        around_the_best.at({q: m.pi[i], z: m.f[i], a: m.f0[i]}),
        *(fact("logistic_risk", m.row_risks(f)[i]) for f in (m.f, m.f0)),
        fact("entry_range", error[i]),
    ],
    title="The margin in each row",
    note="The margin of one row of the model.",
)
each_row = Step(
    "thesis.logistic-margin.weighted-row",
    m.L * constant * m.w[i] * entrywise(error, error)[i] <= m.w[i] * row_excess,
    given=logistic,
    using=[any_row, fact("row_model", m.unit(i), m.f0, m.f), fact("entry", entrywise(error, error)[i])],
    title="The margin in each row, with its count",
    note="The same, as often as the row is observed.",
)
quadratic_margin = Step(
    "thesis.logistic-margin.mean",
    m.excess(m.f) >= m.L * constant * m.norm(error) ** 2,
    given=logistic,
    using=[each_row, fact("row_means", m.n, m.f0, m.f)],
    title="The margin of the mean loss",
    note="The mean over the observations.",
)
margin = m.power_margin(constant, 2)
breach = m.breach(margin, m.M)
margin_holds = Step(
    "thesis.logistic-margin.ball",
    m.margin(margin, m.M),
    given=[m.is_logistic, t <= m.least_chance, t < 1, m.L >= 1, m.reach(m.M) <= mu],
    using=[
        quadratic_margin.at({m.f: m.X @ breach}),
        fact("margin_breach", breach),
        fact("reach", m.reach(m.M), breach),
        fact("exp_tangent", -mu, 0),
    ],
    title="The margin on an ℓ1 ball",
    note="So the margin condition holds on a ball whose predictions stay within μ of f⁰.",
)

if __name__ == "__main__":
    lp.display()
