import math
import random
import re
from fractions import Fraction

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs.language.translation import to_term
from l1proofs.trusted.printing.distinct import require_distinct_printing
from l1proofs.trusted.printing.terms import as_latex, as_text
from l1proofs.trusted.terms.symbols import symbol
from l1proofs.trusted.terms.term import TRUE, Add, And, Exp, Implies, Log, Mul, Number, Pow, Whole, literal

m = lp.LinearModel()
error = m.beta_hat - m.beta0
a, b = sp.symbols("a b", real=True)
t = sp.Symbol("t", positive=True)
x, y, z = symbol("x"), symbol("y"), symbol("z", "positive")
log = sp.log(2 * m.p / m.delta)


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (m.lam * lp.norm1(error) + lp.norm2(m.X @ error) ** 2 / m.n, "‖X(β̂ - β⁰)‖₂²/n + λ‖β̂ - β⁰‖₁"),
        (96 * m.sigma**2 * log * m.s0 / (m.n * m.phi**2), "96σ²s₀·log(2p/δ)/(nφ²)"),
        (m.lam0.body, "2σ√(2·log(2p/δ)/n)"),
        (1 - 2 * sp.exp(-(t**2) / 2), "1 - 2·exp(-t²/2)"),
        (sp.sqrt(a) * sp.sqrt(b), "√a·√b"),
        ((m.X.T @ m.eps)[m.S0], "(Xᵀε)[S₀]"),
        (m.X @ error[m.S0], "X(β̂ - β⁰)[S₀]"),
        (m.X.T @ (m.X @ error) / m.n, "XᵀX(β̂ - β⁰)/n"),
        (m.beta0 - (error - m.beta0), "β⁰ - (β̂ - β⁰ - β⁰)"),
        (sp.Mul(a, 1 / a, evaluate=False), "a/a"),
        (sp.Symbol("a+b") * t, "“a+b”·t"),
        (sp.Symbol("ab") - a * b, "ab - a·b"),
        (sp.Symbol("x^2") ** 3, "“x^2”³"),
        (sp.Symbol("x^0") ** 3, "(x⁰)³"),
        (1 * x * (1 * y), "x·y"),
        (Add(0, x - (-y)), "x + y"),
        (x - (y - 1), "x - (y - 1)"),
        (1 / x**2, "1/x²"),
        (x**0, "(x)⁰"),
        (x ** Mul(1, 2), "exp(2·log(x))"),
        (Implies(TRUE, And(TRUE, x > 0)), "x > 0"),
        (sp.Implies(sp.Or(a > 0, b > 0), sp.Implies(a > 1, b > 1)), "(a > 0 or b > 0) ⟹ (a > 1 ⟹ b > 1)"),
    ],
)
def test_text_reads_as_on_paper(term, text):
    assert as_text(to_term(term)) == text


def test_latex_keeps_a_root_together_and_beside_the_fraction():
    bound = 8 * m.sigma * sp.sqrt(2 * log / m.n) * m.s0 / m.phi**2
    assert as_latex(to_term(bound)) == r"\frac{8 \sigma s_{0}}{\phi^{2}} \sqrt{\frac{2 \log(2 p/\delta)}{n}}"


class Reader:
    """Reads printed arithmetic by the usual rules, into a number. Undefined terms raise."""

    def __init__(self, shown, values):
        shown = re.sub(
            "[⁰¹²³⁴-⁹]+",
            lambda r: f"^{int(r[0].translate(str.maketrans('⁰¹²³⁴⁵⁶⁷⁸⁹', '0123456789')))} ",
            shown,
        )
        shown = re.sub(r"\\(left|right|,)", " ", shown).replace(r"\cdot", "·").replace(r"\sqrt", "√")
        self.tokens = [*re.findall(r"frac|log|exp|\d+|[^\s\\]", shown), "end"]
        self.values = values

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens[0] in wanted else None

    def sum(self):
        total = -self.product() if self.take("-") else self.product()
        while sign := self.take("+", "-"):
            total += self.product() * (1 if sign == "+" else -1)
        return total

    def product(self):
        total = self.power()
        while self.tokens[0] not in ("+", "-", ")", "}", "end"):
            if self.take("/"):
                total /= self.power()
                assert self.tokens[0] in ("+", "-", ")", "}", "end"), "a/bc can be read in two ways"
            else:
                self.take("·")
                total *= self.power()
        return total

    def power(self):
        base = self.atom()
        return math.pow(base, self.atom()) if self.take("^") else base

    def atom(self):
        token = self.tokens.pop(0)
        if token in "({":
            inside = self.sum()
            assert self.take(")", "}")
            return inside
        if token == "frac":
            return self.atom() / self.atom()
        if function := {"√": math.sqrt, "log": math.log, "exp": math.exp}.get(token):
            return function(self.atom())
        return int(token) if token.isdecimal() else self.values[token]


def evaluate(term, values):
    if term.op is Number or term.name:
        return values[term.name] if term.name else float(term.value)
    parts = [evaluate(argument, values) for argument in term.args]
    if term.op is Pow and term.exponent.op is not Number:
        return math.exp(parts[1] * math.log(parts[0]))
    rules = {Add: lambda *each: sum(each), Mul: lambda *each: math.prod(each), Pow: math.pow}
    return (rules | {Log: math.log, Exp: math.exp, Whole: float})[term.op](*parts)


def numbers(*written):
    return [literal(Fraction(number)) for number in written]


def random_term(rng, depth):
    if not depth or rng.random() < 0.15:
        return rng.choice([x, y, z, x, y, z, *numbers("1", "2", "3", "-1", "-2", "1/2", "-3/4")])
    op = rng.choice([Add, Mul, Mul, Pow, Pow, Pow, rng.choice([Log, Exp, Whole])])
    parts = [random_term(rng, depth - 1) for _ in range(rng.choice([1, 2, 2, 3]) if op in (Add, Mul) else 1)]
    if op is Pow:
        rational = numbers("0", "1", "2", "-1", "-2", "3/2", *["1/2", "-1/2"] * 3)
        parts.append(rng.choice([-z, x + 1, Mul(1, 2), Add(1, 1), *rational]))
    return op(*parts)


def outcome(compute, *arguments):
    try:
        return compute(*arguments)
    except (ValueError, ArithmeticError):
        return None


@pytest.mark.parametrize("show", [as_text, as_latex])
def test_what_is_printed_has_the_same_value_and_is_defined_in_the_same_places(show):
    rng = random.Random(0)
    defined = 0
    for _ in range(2000):
        term = random_term(rng, 3)
        values = {"x": rng.uniform(-1, 2), "y": rng.uniform(-1, 2), "z": rng.uniform(0.2, 2)}
        expected, read = outcome(evaluate, term, values), outcome(Reader(show(term), values).sum)
        assert read == (expected if expected is None else pytest.approx(expected)), (
            term,
            show(term),
        )
        defined += expected is not None
    assert 800 < defined < 1900


@pytest.mark.parametrize("show", [as_text, as_latex])
def test_terms_that_print_alike_have_the_same_value_and_domain_and_may_share_a_statement(show):
    rng = random.Random(1)
    points = [{name: rng.uniform(-1.5 * (name != "z"), 2) for name in "xyz"} for _ in range(12)]
    first, pairs = {}, 0
    for _ in range(4000):
        term = random_term(rng, 2)
        if (other := first.setdefault(show(term), term)) is not term:
            pairs += 1
            values = [[outcome(evaluate, each, point) for point in points] for each in (term, other)]
            assert values[0] == pytest.approx(values[1]), (term, other)
            require_distinct_printing(term, other)
    assert pairs > 500
