"""Trees as a user would type them, with sympy and the public names of l1proofs."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy as sp

import l1proofs as lp
from generated.evaluation import Between, Point
from generated.trees import Case, Lemma, Tree, node, tree

m = lp.LinearModel(columns="free")
MODEL = {name: getattr(m, name) for name in ("n", "p", "lam", "X", "beta0", "beta_hat", "eps", "S0")}
MODEL |= {"u": m.vector("u"), "v": m.vector("v"), "S": m.subset("S"), "Z": m.standard_normal("Z")}
RELATIONS = {">=": sp.Ge, ">": sp.Gt, "<=": sp.Le, "<": sp.Lt, "=": sp.Eq}
SCALAR: dict[str, Any] = {"+": sp.Add, "*": sp.Mul, "abs": sp.Abs, "max": sp.Max, "min": sp.Min}
RULES: dict[str, Callable[..., Any]] = SCALAR | {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": lambda base, exponent: base ** sp.Rational(exponent),
    "number": sp.Rational,
    "float": float,
    "leaf": lambda name, kind: (
        MODEL[name] if kind == "model" else sp.Symbol(name, **dict.fromkeys(kind.split(), True))
    ),
    "expand": sp.expand,
    "mask": operator.getitem,
    "complement": operator.invert,
    "image": operator.matmul,
    "correlations": lambda X, v: X.T @ v,
    "least": lambda v: lp.nonnegative(v).lhs,
    "tail": lambda x: lp.Probability(MODEL["Z"] > x),
}
RULES |= {name: getattr(lp, name) for name in ("norm0", "norm1", "norm2", "norm_inf", "inner", "size")}
FOLDED = ("lengths", "integers")
"""In these families sympy may decide a relation, as it does for users. Elsewhere that only costs time."""


class Speller:
    def __init__(self) -> None:
        self.spelt: dict[Tree, Any] = {}
        self.lemmas: dict[Lemma, Any] = {}

    def __call__(self, term: Any, folds: bool = False) -> Any:
        if not isinstance(term, Tree):
            return term
        if term.op in RELATIONS:
            return RELATIONS[term.op](*map(self, term.args), evaluate=folds)
        if term.op == "minimiser" and term not in self.spelt:
            self.spelt[term] = _declared(*term.args)
        if term not in self.spelt:
            self.spelt[term] = RULES[term.op](*map(self, term.args))
        return self.spelt[term]

    def statements(self, case: Case) -> tuple[Any, list[Any]]:
        goal, *given = (self(each, case.family in FOLDED) for each in (case.goal, *case.given))
        return goal, given

    def source(self, entry: Any) -> Any:
        if isinstance(entry, str):
            return entry
        if isinstance(entry[0], str):
            return lp.fact(*map(self, entry))
        lemma, replacements = entry
        if lemma not in self.lemmas:
            given, using = list(map(self, lemma.given)), list(map(self.source, lemma.using))
            self.lemmas[lemma] = lp.Claim(lemma.name, self(lemma.goal), given, using, trials=0)
        return self.lemmas[lemma].at({self(old): self(new) for old, new in replacements})

    def as_built(self, case: Case) -> Case:
        """The claim that sympy made of what was typed."""
        goal, given = self.statements(case)
        parts = [part for each in (case.goal, *case.given) for part in each.walk() if part in self.spelt]
        atoms = {
            self.spelt[part]: part
            for part in parts
            if part.op.startswith(("leaf", "norm", "inner", "size", "tail"))
        }

        def with_built_scalars(part: Tree) -> Tree:
            if part.op == "leaf":
                return part
            inside = [
                read(self(a)) if isinstance(self(a), sp.Expr) else with_built_scalars(a) for a in part.args
            ]
            return node(part.op, *inside)

        def read(built: Any) -> Tree:
            if built in atoms:
                return with_built_scalars(atoms[built])
            if built in (sp.true, sp.false):
                return tree(int(bool(built))) > 0
            if built.is_Number:
                return tree(Fraction(str(built)))
            if built.is_Pow:
                return read(built.base) ** Fraction(str(built.exp))
            op = {kind: op for op, kind in (SCALAR | RELATIONS).items()}[type(built)]
            first, *rest = map(read, built.args)
            return reduce(lambda a, b: node(op, a, b), rest, first) if rest else node(op, first)

        return Case(case.family, read(goal), tuple(map(read, given)), case.using)

    def point(self, case: Case, values: dict[Any, Any]) -> Point:
        """A counterexample's values, by the names of the trees' leaves."""
        named = MODEL | {each.args[0]: self(each) for each in case.leaves}
        named |= {"fit": self(case.estimator)} if case.estimator else {}
        return {name: _plain(values[term]) for name, term in named.items() if term in values}


def _declared(objective: Tree, *constraints: Tree) -> Any:
    def at(b: Any) -> Speller:
        spell = Speller()
        spell.spelt[node("variable")] = b
        return spell

    return m.minimiser("fit", lambda b: at(b)(objective), lambda b: list(map(at(b), constraints)))


def _plain(data: Any) -> Any:
    if isinstance(data, list | tuple):
        return list(map(_plain, data))
    if isinstance(data, int) or data.is_Rational:
        return Fraction(str(data))
    middle = Fraction(str(data.evalf(60)))
    return Between(middle - abs(middle) / 10**45, middle + abs(middle) / 10**45)
