"""Random claims. Most are true and many are tight, and then about half are spoilt, often only just."""

from __future__ import annotations

import operator
import random
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from generated.trees import Case, Lemma, Tree, leaf, node, tree

HALF = Fraction(1, 2)
Max, Min, equal, tail = (partial(node, op) for op in ("max", "min", "=", "tail"))
NORMS = norm1, norm2, norm_inf = [partial(node, op) for op in ("norm1", "norm2", "norm_inf")]
norm0, inner, size = (partial(node, op) for op in ("norm0", "inner", "size"))
n, p, lam, X, u, v, S = map(leaf, ("n", "p", "lam", "X", "u", "v", "S"))
beta0, beta_hat, eps, S0 = map(leaf, ("beta0", "beta_hat", "eps", "S0"))
image, correlations = partial(node, "image", X), partial(node, "correlations", X)
KINDS = {"real": 12, "positive": 3, "nonnegative": 2, "negative": 1, "nonzero": 1}

r, t, k = leaf("r", "real"), leaf("t", "positive"), leaf("k", "integer")
c, d = leaf("c", "nonnegative"), leaf("d", "nonnegative")
SCALAR_LEMMAS = [
    Lemma("abs", abs(r) + r >= 0),
    Lemma("max", Max(1, r) >= r),
    Lemma("min", Min(r, 1) >= r - abs(r - 1)),
    Lemma("mean", t + 1 / t >= 2),
    Lemma("sign", t**3 + t > 0),
    Lemma("root", (1 + r) / 2 >= r**HALF, (r >= 0,)),
    Lemma("inverse", tree(1) >= 1 / r, (r >= 1,)),
    Lemma("whole", k >= 1, (k > 0,)),
]
VECTOR_LEMMAS = [
    Lemma("reverse", norm1(u - v) >= norm1(u) - norm1(v), using=("triangle",)),
    Lemma("young", norm2(u) ** 2 + norm2(v) ** 2 >= 2 * inner(u, v), using=(("cauchy_schwarz", u, v),)),
    Lemma("part", norm1(u) >= norm1(u[S]), using=(("split", u, S),)),
]
TAILS = Lemma(
    "tails",
    tail(c**HALF) >= tail(d),
    (d**2 >= c,),
    (("gaussian_shift", leaf("Z"), c**HALF, d - c**HALF), "exp_tangent"),
)


class Generator:
    """Each family gives a larger side, a smaller side, hypotheses, and perhaps what the proof may use."""

    def __init__(self, rng: random.Random) -> None:
        self.rng, self.pick = rng, lambda *options: rng.choice(options)
        kinds = rng.choices(list(KINDS), list(KINDS.values()), k=self.pick(1, 2, 2, 3))
        self.symbols = list(map(leaf, "xyz", kinds))

    def number(self) -> Fraction:
        return Fraction(self.pick(-3, -2, -1, 1, 1, 2, 3), self.pick(1, 1, 1, 2, 3))

    def polynomial(self, degree: int = 1, terms: int = 2) -> Tree:
        degrees = [degree, *(self.rng.randint(0, degree) for _ in range(terms - 1))]
        addends = [
            reduce(operator.mul, self.rng.choices(self.symbols, k=j), tree(self.number())) for j in degrees
        ]
        return reduce(operator.add, addends)

    def hypothesis(self) -> Tree:
        relation = self.rng.choices((">=", ">", "="), (5, 3, 1))[0]
        return node(relation, self.polynomial(self.pick(1, 1, 2)), self.number())

    def quotient(self, a: Tree = n, b: Tree = p) -> Tree:
        top = self.pick(1, 2, 2, 3, 4, 6)
        return self.pick(
            top / (a * b), top / (a * b), top * a / b, top / (a + b), top / a**2, (a + top) / (a * b)
        )

    def scalar(self) -> Tree:
        """Of any sign, and perhaps undefined or random."""
        x, y, q = self.polynomial(1, self.pick(1, 2)), self.pick(*self.symbols), self.quotient()
        return self.pick(
            x, x * y, x / y, y**2, abs(x), x**HALF, q, q - 1, 1 - q, Min(1, q), lam * x, size(S) - q
        )

    def indices(self) -> Tree:
        return self.pick(S, S, ~S, S0, ~S0)

    def vector(self, depth: int = 2) -> Tree:
        if not depth or self.rng.random() < 0.3:
            return self.pick(u, u, v, v, beta0)
        a, kind = self.vector(depth - 1), self.rng.randrange(8)
        if kind < 3:
            return node(self.pick("+", "-"), a, self.vector(0))
        if kind < 5:
            return a[self.indices()]
        return a * (self.scalar() if kind == 5 else self.number()) if kind < 7 else correlations(image(a))

    def arbitrary(self) -> tuple:
        given = [self.hypothesis() for _ in range(self.rng.randint(0, 3))]
        return self.polynomial(self.rng.randint(1, 3), 3), self.number(), given

    def squares(self) -> tuple:
        squares = [self.polynomial(self.pick(1, 1, 2)) ** 2 for _ in range(self.rng.randint(1, 2))]
        return node("expand", reduce(operator.add, squares)), 0, []

    def products(self) -> tuple:
        given = [self.hypothesis() for _ in range(self.rng.randint(1, 2))]
        gaps = [left - right for left, right in (hypothesis.args for hypothesis in given)]
        factors = [1, 1, self.polynomial() ** 2, *gaps]
        a, b = (self.pick(*gaps) * abs(self.number()) * self.pick(*factors) for _ in range(2))
        return node("expand", a + b), 0, given

    def quotients(self) -> tuple:
        a, b, e = self.polynomial(), self.polynomial(), abs(self.number())
        return self.pick(
            (a + e**2 / a, 2 * e, [a > 0]),
            (a / b + b / a, 2, [a > 0, b > 0]),
            (a**2 / b, 2 * a - b, [b > 0]),
            (1 / a + 1 / b, 4 / (a + b), [a > 0, b > 0]),
            (1 / (2 * e), a / (e**2 + a**2), []),
            (1 / b, 1 / a, [b > 0, a >= b]),
        )

    def roots(self) -> tuple:
        a, b = self.polynomial(), self.polynomial()
        return self.pick(
            (a + b, 2 * (a * b) ** HALF, [a >= 0, b >= 0]),
            (a**HALF + b**HALF, (a + b) ** HALF, [a >= 0, b >= 0]),
            ((2 * a**2 + 2 * b**2) ** HALF, a + b, []),
            (a + 2, 3 * a ** Fraction(1, 3), [a >= 0]),
            (a**HALF, b**HALF, [b >= 0, a >= b]),
            (1 + a / 2, (1 + a) ** HALF, [a >= 0]),
        )

    def piecewise(self) -> tuple:
        a, b, e = self.polynomial(), self.polynomial(self.pick(1, 1, 2)), self.polynomial()
        return self.pick(
            (abs(a) + abs(b), abs(a + b), []),
            (abs(a - b), abs(abs(a) - abs(b)), []),
            (Max(a, b), (a + b) / 2, []),
            (abs(a - b), abs(Max(a, e) - Max(b, e)), []),
            (Max(a, e) + Min(b, e), Min(a, b) + e, []),
            (a**2 + e**2, 2 * abs(a * e), []),
            (abs(e), Min(a, b), [2 * e >= a + b]),
        )

    def lengths(self, a: Tree = n, b: Tree = p) -> tuple:
        """Where sympy misjudges signs, if it knows that a and b are integers."""
        q, e, scale = (
            self.quotient(a, b),
            self.pick(1, 1, abs(self.number())),
            self.pick(a, abs(self.number())),
        )
        return self.pick(
            (scale * q, scale * Min(e, q), []),
            (scale * q + a**2, scale * Max(e, q) + a, []),
            (abs(q - e), scale * (e - q) / a, []),
            (abs(q - node("float", HALF)), q * self.number(), []),
            (q, e, []),
            (self.rng.randint(1, 9), q * e, []),
            (self.rng.randint(1, 4), a * e, [tree(e) >= q]),
            (a * b * e, a + b * self.number() - 1, []),
            (a * scale, (b + 1) * scale, [a + self.number() > b]),
        )

    def integers(self) -> tuple:
        i, j = leaf("i", "positive integer"), leaf("j", "positive integer")
        e = self.number()
        whole = [(k, e + self.pick(0, HALF, 1), [k > e]), (k**2, k * e, []), (abs(k * e), abs(e), [k**2 > 0])]
        return self.pick(*whole, *(self.lengths(i, j) for _ in range(3)))

    def _vector_bound(self) -> tuple:
        a, b, J, norm = self.vector(), self.vector(1), self.indices(), self.pick(*NORMS)
        e = self.scalar()
        return self.pick(
            (norm(a) + norm(b), norm(a + b), ("triangle", norm(a), norm(b))),
            (norm_inf(a) * norm1(b), inner(a, b), ("holder", a, b)),
            (norm_inf(correlations(eps)) * norm1(b), inner(eps, image(b)), ("holder", correlations(eps), b)),
            (norm2(a) * norm2(b), inner(a, b), ("cauchy_schwarz", a, b)),
            (norm1(a) - norm1(a[J]), norm1(a[~J]), ("split", a, J)),
            (Max(norm_inf(a[J]), norm_inf(a[~J])), norm_inf(a), ("split", a, J)),
            (size(J) * norm2(a[J]) ** 2, norm1(a[J]) ** 2, ("norm_comparison", a, J)),
            (p * norm_inf(a) ** 2, norm2(a) ** 2, ("full_norm_comparison", a)),
            (norm1(a), norm2(a), ("full_norm_comparison", a)),
            (self.pick(abs(e), e) * norm(b), norm(b * e), None),
            (norm2(a) ** 2 + norm2(b) ** 2, norm2(a - b) ** 2 + 2 * inner(a, b), None),
            (inner(correlations(image(a)), b), inner(image(a), image(b)), None),
            (inner(a[J], b) + inner(a, b[~J]), inner(a, b), None),
            (p * abs(e), size(J) * abs(e) + size(~J) * e, None),
        )

    def vectors(self) -> tuple:
        """The search picks the axiom's instances."""
        larger, smaller, fact = self._vector_bound()
        return larger, smaller, [], fact[:1] if fact else ()

    def facts(self) -> tuple:
        larger, smaller, fact = self._vector_bound()
        bound = self.polynomial(1, 1)
        sides = self.pick((larger, smaller, []), (bound, smaller, [bound >= larger]))
        return *sides, (fact,) if fact else ()

    def lasso(self) -> tuple:
        b, error = self.pick(beta0, self.vector(1)), beta_hat - beta0
        residual, noise = eps - image(error), 2 * norm_inf(correlations(eps)) / n
        fit, e = norm2(image(error)) ** 2 / n, 1 + abs(self.number())

        def objective(at: Tree) -> Tree:
            return norm2(image(beta0 - at) + eps) ** 2 / n + lam * norm1(at)

        return self.pick(
            (objective(b), objective(beta_hat), [], (("minimality", beta_hat, b),)),
            (objective(b), lam * norm1(beta_hat) * (e - 1), [], (("minimality", beta_hat, b),)),
            (lam * (e - 1), 2 * norm_inf(correlations(residual)) / n, [], ("optimality",)),
            (
                2 * inner(eps, image(error)) / n + lam * norm1(beta0),
                fit + lam * norm1(beta_hat) / e,
                [],
                ("minimality",),
            ),
            (e * lam * norm1(beta0), fit, [lam >= noise * (e - 1)], ("minimality", "holder", "triangle")),
        )

    def estimators(self) -> tuple:
        """Many have several minimisers, some have no feasible vector, and some a coefficient of any sign."""
        b, x = node("variable"), self.symbols[0]
        residual = image(beta0 - b) + eps

        def affine() -> Tree:
            return self.pick(b, b, b - u, b[S], residual, correlations(residual))

        def summand() -> Tree:
            return self.pick(norm1(affine()), norm_inf(affine()), norm2(self.pick(residual, affine())) ** 2)

        parts = [(summand(), tree(self.pick(1, HALF, lam, lam, 1 - x))) for _ in range(self.pick(1, 2, 2))]
        limits = [self.pick(lam, x, x, 0, 1) for _ in range(self.pick(0, 1, 1, 2))]
        bounds = [tree(limit) >= self.pick(norm1, norm_inf)(affine()) for limit in limits]
        bounds += [node("least", self.pick(b, b - u)) >= 0] * self.pick(0, 0, 1)
        objective = reduce(operator.add, (part * coefficient for part, coefficient in parts))
        fit, z = node("minimiser", objective, *bounds), self.pick(beta0, u, v * self.number())
        given = [bound.at({b: z}) for bound in bounds] + [tree(1) >= x] * (1 - x in objective.walk())
        self.rng.shuffle(given)
        cost, rival, using = objective.at({b: fit}), objective.at({b: z}), (("growth", fit, z),)
        steps = [(part.at({b: fit}), part.at({b: z}), c) for part, c in parts if part.op == "**"]
        gains = [norm2(own.args[0].args[0] - other.args[0].args[0]) ** 2 * c for own, other, c in steps]
        return self.pick(
            (rival, cost, given, (("minimality", fit, z),)),
            (rival, reduce(operator.add, gains, cost), given, using),
            (rival, reduce(operator.add, gains * 2, cost), given, using),
            (0, norm1(fit - z), [cost >= rival, *given], (*using, "full_norm_comparison")),
            *((*bound.at({b: fit}).args, self.pick(given, []), using) for bound in bounds),
        )

    def _cite(self, lemma: Lemma, replacements: dict[Tree, Tree]) -> tuple:
        """What the lemma says there. If that lacks a sign or a hypothesis, it must not be proved."""
        given = [hypothesis.at(replacements) for hypothesis in lemma.given]
        given += [replacements[t] > 0] if t in replacements else []
        return *lemma.goal.at(replacements).args, given, ((lemma, tuple(replacements.items())),)

    def citations(self) -> tuple:
        lemma = self.pick(*SCALAR_LEMMAS)
        [symbol] = Case("", lemma.goal).leaves
        term = (
            self.pick(n - p, size(S) - 1, k * self.number(), self.quotient())
            if symbol == k
            else self.scalar()
        )
        cited = self._cite(lemma, {symbol: term})
        # A citation that sympy had rewritten would be a contradiction, and so prove anything.
        return cited if self.rng.random() < 0.85 else (self.rng.randint(1, 5), n * p, [], cited[3])

    def substitutions(self) -> tuple:
        lemma = self.pick(*VECTOR_LEMMAS)
        leaves = Case("", lemma.goal).leaves
        return self._cite(lemma, {each: self.indices() if each == S else self.vector() for each in leaves})

    def chances(self) -> tuple:
        """Splitting a root inside a probability changes where its event is defined."""
        a, b = leaf("a", "nonnegative") * abs(self.number()), leaf("b", "real") * self.number()
        root = self.pick((a * b) ** HALF, a**HALF * b**HALF)
        given = self.pick([equal(a, 0), tree(0) > b], [d**2 >= a * b, b >= 0])
        return tail(root), tail(d), given, ((TAILS, ((c, a * b),)),)

    def case(self, family: str) -> Case:
        larger, smaller, given, *using = getattr(self, family)()
        larger, smaller, relation, spoiler = tree(larger), tree(smaller), ">=", self.rng.randrange(14)
        if spoiler == 0:
            relation = ">"
        elif spoiler == 1:
            smaller += Fraction(1, 10 ** self.pick(1, 3, 12))
        elif spoiler == 2:
            smaller += self.polynomial(1, 1) / self.pick(1, 100)
        elif spoiler == 3:
            given = given[1:]
        elif spoiler == 4:
            given = [node(">=", *hypothesis.args) for hypothesis in given] + [self.hypothesis()]
        elif spoiler == 5 and (norms := [part for part in larger.walk() if part.op.startswith("norm")]):
            old = self.pick(*norms)
            larger = larger.at({old: self.pick(norm_inf, norm_inf, norm2, norm0)(*old.args)})
        elif spoiler > 9:  # no worse, and seldom the same claim twice
            larger += abs(self.number()) / self.pick(1, 7, 1000)
        return Case(family, node(relation, larger, smaller), tuple(given), *using)


FAMILIES = dict.fromkeys(("arbitrary", "squares", "products", "quotients", "roots", "piecewise"), 8.0)
FAMILIES |= {"lengths": 8, "integers": 6, "vectors": 8, "facts": 12, "citations": 10, "substitutions": 6}
FAMILIES |= {"lasso": 2, "estimators": 1, "chances": 0.2}
"""How often each is drawn."""


def cases(count: int, seed: Any, families: dict[str, float] = FAMILIES) -> list[Case]:
    rng = random.Random(seed)
    return [
        Generator(rng).case(each) for each in rng.choices(list(families), list(families.values()), k=count)
    ]
