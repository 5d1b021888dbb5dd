"""Random compound terms, which are often undefined, and small exact instances for them."""

import random
from fractions import Fraction

from handwritten import S, X, c, d, delta, j, k, n, p, u, v, w, x, y

from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.term import (
    Abs,
    Add,
    And,
    Exp,
    Implies,
    Log,
    Max,
    Min,
    Mul,
    Not,
    Or,
    Pow,
    Sign,
    Whole,
)
from l1proofs.trusted.theories.scalars import Named
from l1proofs.trusted.theories.sparsity import NonZeroCount, Signs, Support
from l1proofs.trusted.theories.vectors import NORMS, AllIndices, Inner, NamedVector, Ones, Size, UnitVector

NUMBERS = [core.literal(Fraction(text)) for text in ("0", "1", "-1", "2", "-1/2")]
SCALARS = [x, y, x, y, c, d, k, delta, n, p, 2 / (n * p), p / n - 1, Size(S), *NUMBERS]
EXPONENTS = [Fraction(sixths, 6) for sixths in (12, 18, -6, -6, -12, 3, 3, -3, 2, 9, 0)]


class Trees:
    def __init__(self, seed):
        self.rng, self.names = random.Random(seed), 0
        self.pick = self.rng.choice

    def name(self):
        self.names += 1
        return f"name{self.names}"

    def scalar(self, depth=2):
        if not depth or self.rng.random() < 0.1:
            return self.pick(SCALARS)
        pick, length = self.pick, self.pick((n, p, p))

        def built(op, count):
            return op(*(self.scalar(depth - 1) for _ in range(count)))

        return pick([
            lambda: built(pick((Add, Mul)), pick((2, 2, 3))),
            lambda: built(pick((Add, Mul, Max, Min, Min, Pow)), 2),
            lambda: self.scalar(depth - 1) ** pick(EXPONENTS),
            lambda: built(pick((Abs, Abs, Sign, Exp, Log, Whole)), 1),
            lambda: pick((*NORMS, *NORMS, NonZeroCount))(self.vector(length, depth)),
            lambda: pick([
                lambda: Named(self.name(), self.scalar(depth - 1)),
                lambda: Inner(self.vector(length, depth), self.vector(length, depth)),
                lambda: Size(self.subset(depth - 1)),
            ])(),
        ])()  # fmt: skip

    def vector(self, length=p, depth=2):
        if not depth:
            return w if length is n else self.pick((u, u, v, v, UnitVector(j), Ones(p)))
        part = self.vector(length, depth - 1)
        return self.pick([
            lambda: part + self.vector(length, depth - 1),
            lambda: part - self.vector(length, depth - 1),
            lambda: part * self.scalar(self.pick((0, 1))),
            lambda: X @ self.vector(p, depth - 1) if length is n else X.T @ self.vector(n, depth - 1),
            lambda: self.pick((Signs(part), NamedVector(self.name(), part), part)),
            *[lambda: part[self.subset(depth - 1)]] * (2 if length is p else 0),
        ])()  # fmt: skip

    def subset(self, depth=1):
        chosen = self.pick((S, S, j, Support("V", v), Support("V", v), AllIndices(p), None, None))
        chosen = chosen or Support(self.name(), self.vector(p, depth))
        return self.pick((chosen, chosen, ~chosen))

    def statement(self, depth=2):
        if not depth or self.rng.random() < 0.5:
            return self.pick(list(core.ACCEPTED_SIGNS))(self.scalar(3), self.scalar(1))
        op = self.pick((And, Or, Implies, Not))
        return op(*(self.statement(depth - 1) for _ in range(1 if op is Not else 2)))

    def entries(self, count):
        return self.rng.choices((-2, -1, 0, 0, 1, 3), k=count)

    def data(self, rows=2, columns=3):
        pick = self.pick
        data = {n: rows, p: columns, X: [self.entries(columns) for _ in range(rows)], delta: Fraction(1, 2)}
        data |= {u: self.entries(columns), v: self.entries(columns), w: self.entries(rows)}
        data |= {S: self.rng.sample(range(columns), pick(range(columns + 1))), j: [pick(range(columns))]}
        data |= {symbol: pick((-2, -1, 0, 0, 1, 4)) for symbol in (x, y, k)}
        return data | {c: pick((1, 4, Fraction(1, 4))), d: pick((0, 1, 9))}
