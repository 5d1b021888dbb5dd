"""One spelling for each quantity of a proof, the user's where there is one. Sympy's algebra here only proposes."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import sympy as sp

from l1proofs.language.statements import conjuncts, is_inequality, is_relation, opposite, ordered
from l1proofs.language.translation import in_order
from l1proofs.prover.arithmetic.algebra import echelon
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.normal_form.polynomial import Poly
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.signatures import MATRIX, SCALAR, VECTOR
from l1proofs.trusted.terms.term import ONE, ZERO, Add, Mul, Number, Pow, Term, literal
from l1proofs.trusted.terms.traversal import flattened, walk
from l1proofs.trusted.theories.scalars import Named
from l1proofs.trusted.theories.vectors import NORMS, Inner, NamedVector, Norm2

POLYNOMIAL = (Number, Add, Mul, Pow, core.Whole)


class Spelling:
    def __init__(self, stated: Sequence[Term], given: Sequence[Term], others: Sequence[Term]) -> None:
        """`stated` is what the user wrote, of which `given` are the hypotheses."""
        self.normaliser = Normaliser()
        self._own = set(walk(*stated, into_names=False))
        self._weight = cache(self._weigh)
        self._best: dict[Any, Term] = {}
        self._symbols: dict[Term, sp.Symbol] = {}
        self.terms: dict[sp.Symbol, Term] = {}
        terms = [t for t in walk(*stated, *others) if t.sort in (SCALAR, VECTOR) and t.op not in POLYNOMIAL]
        terms += [_unscaled(term)[1] for term in terms if term.op in (*NORMS, Inner)]
        vectors = [t for t in walk(*stated, *others, into_names=False) if t.op in (core.Sum, NamedVector)]
        matrices = [t for t in walk(*stated) if t.sort == MATRIX]
        terms += [Norm2(X @ v) for X in matrices for v in vectors if X.p is v.length]
        rests = [term.v[~term.S] for term in terms if term.op is core.Masked]
        terms += [*rests, *map(Norm2, rests)]
        for term in sorted(terms, key=self._weight):
            self._best.setdefault(self._key(term)[0], term)
            if term.op is Norm2:
                self._best.setdefault(self._key(Inner(term.v, term.v))[0], term**2)
        # With its parts respelt, a vector may be shorter than the one that was chosen for it.
        for term in [term for term in terms if term.op is core.Masked]:
            shorter = self.respelt(term.v)[term.S]
            self._best[self._normal(term)] = min(self._best[self._normal(term)], shorter, key=self._weight)
        self._signs: dict[Any, str] = {}
        for relation in (part for each in given for part in conjuncts(each) if is_inequality(part)):
            low, high = ordered(relation)
            if low.op is Number and low.value >= 0:
                is_positive = low.value > 0 or relation.op in (core.Lt, core.Gt)
                self._signs[self._normal(high)] = core.POSITIVE if is_positive else core.NONNEGATIVE
        self._names = [t for t in walk(*stated) if t.op is Named and self._normal(t) != self._normal(t.body)]
        self._quantities: dict[Term, sp.Expr] = {}
        """Names such as P for ‖XΔ‖²/n. Sums see through them, and lines show them."""
        for name in self._names:
            body = self.expression(name.body)
            if not body.has(sp.Add) and not all(map(self.is_parameter, body.free_symbols)):
                self._quantities[name] = body

    def _weigh(self, term: Term) -> float:
        """What the user has written reads as one word."""
        if term.name or not term.args:
            return 0.5 if term.op in (Named, NamedVector) else 1
        return 0.9 + term.size / 1000 if term in self._own else 1 + sum(map(self._weight, term.args))

    def _normal(self, term: Term) -> Any:
        return self.normaliser.normal(term, {})

    def _key(self, term: Term) -> tuple[Any, Fraction]:
        normal = self._normal(term)
        if term.sort == VECTOR or not normal:
            return normal, Fraction(1)
        return normal.scaled(1 / normal.leading), normal.leading

    def respelt(self, term: Term, is_inside: bool = False) -> Term:
        """Inside an average or a function, the kernel does not see that ⟨v, v⟩ is ‖v‖²."""
        if term in self._own or term.name or not term.args:
            return term
        if term.sort in (SCALAR, VECTOR) and term.op not in POLYNOMIAL:
            key, scale = self._key(term)
            if term.sort == SCALAR and key.value is not None:
                return literal(key.value * scale)
            best = self._best.get(key, term)
            if term.sort == VECTOR and self._weight(best) > self._weight(term):
                best = term  # a longer spelling may hold this very term
            if best is not term and not (is_inside and best.op is Pow):
                ratio = scale / self._key(Inner(best.base.v, best.base.v) if best.op is Pow else best)[1]
                return self.respelt(best) if ratio == 1 else Mul(ratio, self.respelt(best))
        if term.op is core.Not and is_relation(term.args[0]):
            return self.respelt(opposite(term.args[0]), is_inside)
        if term.op is core.Scaled and (factor := self._normal(term.factor).value) is not None:
            return self.respelt(term.v) if factor == 1 else factor * self.respelt(term.v)
        is_root = term.op is Pow and not (term.exponent.op is Number and term.exponent.value in range(1, 9))
        is_inside = is_inside or is_root or term.op not in (*POLYNOMIAL, *core.LOGIC)
        return term.op(*(self.respelt(part, is_inside) for part in term.args))

    def tidied(self, statement: Term) -> Term:
        """Respelt, and with a side such as 1 − (1 − δ) worked out."""
        if statement in self._own or not statement.args:
            return statement
        if not is_relation(statement):
            is_logic = statement.op in core.LOGIC
            return statement.op(*map(self.tidied, statement.args)) if is_logic else statement
        sides = [self.respelt(side) for side in statement.args]
        sides = [min(side, self.term(self.expression(side)), key=self._length) for side in sides]
        if statement.op in (core.Ge, core.Gt) and sides[1].op is not Number:
            return (core.Le if statement.op is core.Ge else core.Lt)(*reversed(sides))
        return statement.op(*sides)

    def _length(self, term: Term) -> float:
        if term.op not in POLYNOMIAL or not term.args:
            return 1 if term.op in POLYNOMIAL else self._weight(term)
        return sum(map(self._length, term.args)) + (term.op is Add)

    def expression(self, term: Term) -> sp.Expr:
        """With a symbol for each quantity that is no polynomial."""
        if term.op is Number:
            return sp.Rational(term.value)
        if term.op is core.Whole:
            return self.expression(term.x)
        if term in self._quantities:
            return self._quantities[term]
        if term.op in (Add, Mul):
            parts = [self.expression(part) for part in term.args]
            return sp.Add(*parts) if term.op is Add else self._folded(sp.Mul(*parts))
        if term.op is Pow and term.exponent.op is Number:
            base, exponent = self.expression(term.base), sp.Rational(term.exponent.value)
            is_kept_whole = base.has(sp.Add) and not (exponent.is_Integer and exponent > 0)
            return (self._symbol(self.term(base)) if is_kept_whole else base) ** exponent
        factor, term = _unscaled(term)
        scale = self.expression(factor)
        return (sp.Abs(scale) if term.op in NORMS else scale) * self._as_spelt(self.respelt(term))

    def _as_spelt(self, term: Term) -> sp.Expr:
        """It takes no factor out of a norm, as the user may have written ‖2v‖."""
        if term.op is Mul:
            return sp.Mul(*map(self._as_spelt, term.args))
        if term.op is Pow and term.exponent.op is Number:
            return self._as_spelt(term.base) ** sp.Rational(term.exponent.value)
        return sp.Rational(term.value) if term.op is Number else self._symbol(term)

    def _folded(self, product: sp.Expr) -> sp.Expr:
        """σ√(2n·log(2p/δ)) is nλ₀/2."""
        names, self._names = self._names, []
        for name in names:
            body = self.expression(name.body)
            if body.is_positive and body.is_Mul and sp.count_ops(product / body) + 3 < sp.count_ops(product):
                product = product / body * self._symbol(name)
        self._names = names
        return product

    def _symbol(self, term: Term) -> sp.Symbol:
        if term not in self._symbols:
            normal = self._normal(term)
            sign = self.normaliser.atoms.sign(normal)
            sign = sign if sign == core.POSITIVE else self._signs.get(normal, sign)
            self._symbols[term] = symbol = sp.Symbol(f"x{len(self.terms):03}", **{sign: True})
            self.terms[symbol] = term
        return self._symbols[term]

    def term(self, expression: sp.Expr) -> Term:
        if expression.is_Rational:
            return literal(Fraction(int(expression.p), int(expression.q)))
        if expression.is_Symbol:
            return self.terms[expression]
        for name, body in self._quantities.items() if expression.is_Mul or expression.is_Pow else ():
            for power in (1, 2):
                rest = expression / body**power
                if all(map(self.is_parameter, rest.free_symbols & body.free_symbols)):
                    return Mul(self.term(rest), name**power if power > 1 else name)
        operators = {sp.Add: Add, sp.Mul: Mul, sp.Pow: Pow, sp.Abs: core.Abs}
        if type(expression) not in operators:
            raise ArithmeticError(f"{expression} is no real number")
        return in_order(operators[type(expression)], *map(self.term, expression.args))

    def square(self, root: sp.Expr) -> Term:
        """That a square is not negative, without any factor that its terms share."""
        sums = [factor for factor in sp.Mul.make_args(sp.factor_terms(root)) if factor.is_Add]
        return ZERO <= self.term(sp.Mul(*sums) if sums else root) ** 2

    def is_parameter(self, symbol: sp.Symbol) -> bool:
        """A number such as λ or log(p), as opposed to a norm or a chance."""
        term = self.terms[symbol]
        if term.op is Named:
            return not any(part.op in (*NORMS, Inner) for part in walk(term.body, into_names=False))
        parts = walk(term, into_names=False)
        return not any(t.op.chance == core.AVERAGE or (t.sort == VECTOR and t is not term) for t in parts)

    def inside(self, symbol: sp.Symbol) -> set[sp.Symbol]:
        """The quantities that one such as exp(a) or a name is a function of."""
        term = self.terms[symbol]
        parts = term.args if term.op in core.ARITHMETIC or term.op is Named else ()
        parts = tuple(factor for part in parts for factor in flattened(Mul, part))  # or the name would fold
        direct = {s for part in parts if part.sort == SCALAR for s in self.expression(part).free_symbols}
        return direct.union(*map(self.inside, direct - {symbol}))

    def relation(self, difference: sp.Expr, op: core.Operator) -> Term:
        """`0 op difference`, with each term on the side where it is added."""
        groups: dict[Any, sp.Expr] = {}
        for addend in sp.Add.make_args(difference):
            quantities = [s for s in addend.free_symbols if not self.is_parameter(s)]
            factor, rest = addend.as_independent(*quantities, as_Add=False) if quantities else (1, addend)
            groups[rest] = groups.get(rest, sp.S.Zero) + factor
        sides: tuple[list[Term], list[Term]] = [], []
        for rest, factor in groups.items():
            addends = [a.could_extract_minus_sign() for a in sp.Add.make_args(sp.expand(factor * rest))]
            is_left = all(addends)
            product = sp.factor_terms(-factor if is_left else factor) if factor.is_Add else None
            whole = sp.Mul(product, rest) if product is not None else (-1 if is_left else 1) * factor * rest
            sides[not is_left].append(self.term(whole))
        return op(*(Add(*side) if len(side) > 1 else (*side, ZERO)[0] for side in sides))

    def expanded_squares(self, difference: sp.Expr, familiar: set[sp.Symbol]) -> sp.Expr | None:
        """‖y − Xβ̂‖² − ‖y − Xβ⁰‖² in the squares and inner products that the rest of the proof speaks of."""
        known = {q: form for symbol in sorted(familiar, key=str) for q, form in self._quadratic(symbol)}
        groups: dict[sp.Expr, Poly] = {}
        rest = sp.S.Zero
        for addend in sp.Add.make_args(difference):
            foreign = [pair for s in addend.free_symbols - familiar for pair in self._quadratic(s)]
            if len(foreign) != 1 or (addend / foreign[0][0]).has(*foreign[0][0].free_symbols):
                rest += addend
                continue
            number, factor = (addend / foreign[0][0]).as_coeff_Mul()
            groups[factor] = groups.get(factor, Poly()) + foreign[0][1].scaled(Fraction(number.p, number.q))
        for factor, form in groups.items():
            columns = [*known.values(), form]
            monomials = sorted({monomial for column in columns for monomial in column.terms})
            pivots = echelon([[column.terms.get(m, 0) for column in columns] for m in monomials])
            if len(known) in pivots:
                return None
            rest += sum(factor * sp.Rational(row[-1]) * list(known)[at] for at, row in pivots.items())
        return sp.expand(rest) if groups else None

    def _quadratic(self, symbol: sp.Symbol) -> list[tuple[sp.Expr, Poly]]:
        term = self.terms[symbol]
        if term.op is Norm2:
            return [(symbol**2, self._normal(Inner(term.v, term.v)))]
        return [(symbol, self._normal(term))] if term.op is Inner else []


def _unscaled(term: Term) -> tuple[Term, Term]:
    """A norm or an inner product, without the factors of its vectors."""
    if term.op is core.Scaled:
        factor, vector = _unscaled(term.v)
        return term.factor * factor, vector
    if term.op not in (*NORMS, Inner, core.Masked, core.Image, core.Correlations):
        return ONE, term
    factors, parts = zip(*map(_unscaled, term.args), strict=True)
    factors = tuple(factor for factor in factors if factor is not ONE)
    return Mul(*factors) if factors else ONE, term.op(*parts)
