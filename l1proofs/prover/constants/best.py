"""`best_constant`: the least constant for which a statement follows from its hypotheses and the facts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Any

import sympy as sp

from l1proofs.language.certificates import ProofCertificate
from l1proofs.language.translation import to_sympy, to_term
from l1proofs.language.typed import Typed, folds, typed
from l1proofs.prover.arithmetic.refuter import Refuter
from l1proofs.prover.arithmetic.z3_adviser import Z3Adviser
from l1proofs.prover.arithmetic.z3_models import generic_values
from l1proofs.prover.budget import Budget, OutOfTime
from l1proofs.prover.constants.projection import Root
from l1proofs.prover.constants.thresholds import GAP, Threshold, Thresholds, Undetermined, just_below
from l1proofs.prover.counter_models import counter_model, expression, undefined_term
from l1proofs.prover.facts.sources import in_users_notation
from l1proofs.prover.obligations import Obligation
from l1proofs.prover.points import point_of, sampled_point, solved_point
from l1proofs.prover.proofs import (
    Using,
    find_contradiction,
    find_proof,
    names_and_sources,
    require_distinct_names,
)
from l1proofs.prover.scalars import (
    has_only_symbols,
    is_algebraic,
    is_plain_symbol,
    is_transcendental,
    is_whole,
    unknowns,
)
from l1proofs.prover.steering.search import Steering
from l1proofs.trusted.errors import Unsupported
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.normal_form.polynomial import Atom
from l1proofs.trusted.printing.terms import as_text
from l1proofs.trusted.terms.term import ACCEPTED_SIGNS, Eq, Gt, Le, Lt, Operator, Term
from l1proofs.trusted.terms.traversal import find, leaves, substitute, walk
from l1proofs.trusted.theories.chance import Statistic
from l1proofs.trusted.theories.scalars import Named

SHOWN_GAP = Fraction(1, 10**6)
SAMPLES = 3
RULES_SECONDS, FINDING_SECONDS, LOWERING_SECONDS = 3.0, 2.5, 1.0
STEERED_GAP, LARGE = Fraction(1, 100), 4096
GROWING, GROWTH_SECONDS = (10**2, 10**4), 10.0
"""Instances must break each of these constants before none is said to work over a model."""


@dataclass(frozen=True)
class BestConstant:
    value: sp.Expr | None
    """The infimum; `sympy.oo` if no constant works, and None if the search cannot tell."""
    certificate: ProofCertificate | None = None
    """Of the goal at the value; if that is not `attained`, of the goal for the constants just above it."""
    reason: str = ""
    facts: tuple[str, ...] = ()
    """The facts that the value is best for. Only an instance shows that it is best for the lasso."""
    attained: bool = False
    below: sp.Expr | None = None
    """A smaller constant, at which `counter_model` breaks the goal."""
    find_counter_model: Callable[[], Any] = field(default=lambda: None, repr=False, compare=False)

    @cached_property
    def counter_model(self) -> dict[sp.Expr, sp.Expr] | None:
        return self.find_counter_model()

    def __str__(self) -> str:
        parts = ["unknown" if self.value is None else str(self.value), self.reason]
        if self.facts and self.value is not None:
            parts.append(f"best for the facts {', '.join(self.facts)}, which an instance may not attain")
        return "; ".join(filter(None, parts))


def best_constant(
    goal: Any,
    C: sp.Symbol,
    given: Any = (),
    using: Using = None,
    *,
    parameters: Any = None,
    seconds: float = 30.0,
) -> BestConstant:
    """The least C, exactly. `using` names the facts that may be used; by default, all the standard ones.

    C may depend on the symbols in `parameters`. These default to λ and λ₀ for a statement about the lasso
    that has no numerical constant and mentions neither.

    >>> x, y, C = sp.symbols("x y C")
    >>> best_constant(x + y <= C, C, given=[x**2 + y**2 <= 1]).value
    sqrt(2)
    """
    budget, listed = Budget(seconds), list(parameters or ())
    try:
        statement = typed(goal, given, role="the goal")
        _check_symbols(statement, C, listed)
        with in_users_notation():
            search = _ConstantSearch(statement, C, using, budget)
            result = search.run(listed, _tuning(statement.judgement) if parameters is None else [])
    except OutOfTime:
        return BestConstant(None, reason=f"the search ran out of its {seconds:g} s")
    except (Undetermined, Unsupported) as error:
        return BestConstant(None, reason=str(error))
    # A best constant is both proved and, just below, refuted.
    folded = dict.fromkeys(
        fold for half in ("proved", "refuted") for fold in folds(statement.judgement, half)
    )
    warnings = [f"uncertified, as sympy folded {fold}" for fold in folded]
    return replace(result, reason="; ".join(filter(None, [result.reason, *warnings])))


def _check_symbols(statement: Typed, C: sp.Symbol, parameters: Sequence[sp.Symbol]) -> None:
    terms = statement.judgement.terms
    if not is_plain_symbol(C) or to_term(C) not in walk(*terms, into_names=False):
        goal = statement.sympy(terms[0])
        raise ValueError(f"C must be a symbol that occurs in {goal} or its hypotheses, and {C} is not")
    if is_whole(to_term(C)) or C.is_nonpositive:
        raise ValueError(f"{C} must be a real, non-negative or positive symbol")
    for parameter in parameters:
        if not isinstance(parameter, sp.Symbol) or parameter == C or to_term(parameter) not in walk(*terms):
            raise ValueError(f"a parameter must be another symbol of the statement, and {parameter} is not")


def _tuning(judgement: Judgement) -> list[sp.Symbol]:
    shown = [
        term for term in find((Statistic, Named), *judgement.given) if term in unknowns(*judgement.given)
    ]
    levels = [term for term in shown if to_sympy(term).is_positive]
    return [] if set(unknowns(judgement.goal)) & set(levels) else list(map(to_sympy, levels))


class _ConstantSearch:
    def __init__(self, statement: Typed, C: sp.Symbol, using: Using, budget: Budget) -> None:
        self.statement, self.judgement, self.C = statement, statement.judgement, C
        self.using, self.budget, self.adviser = using, budget, Z3Adviser(budget)
        self.obligation = self._obligation(self.judgement)
        require_distinct_names(self.judgement, self.obligation.cited)
        self.is_scalar = has_only_symbols(*self.judgement.terms)
        self.is_open = using is None and not self.is_scalar
        """Whether any fact about the model may be used."""
        self.symbols = {self._atom(C): C}
        self.last: Thresholds
        """Those of the largest set of facts that was decided."""

    def run(self, parameters: list[sp.Symbol], tuning: list[sp.Symbol]) -> BestConstant:
        """`tuning` are the parameters to fall back on if no number works."""
        for term in walk(*self.judgement.terms):
            if is_transcendental(term) and not unknowns(term):
                raise Undetermined(
                    "the constant is found as an algebraic number, so it cannot depend on"
                    f" {self.statement.sympy(term)}: put a symbol in its place, and list that in `parameters`"
                )
        try:
            if parameters:
                result = self.symbolic(parameters)
            elif (least := self._least({})) != inf:
                result = self.numeric(least)
            else:
                result = self.symbolic(tuning) if tuning else self._none_works()
        except Undetermined:
            self._require_defined()
            raise
        if result.value is not None and result.value.is_finite is not False:
            self._require_sharp(result)
        return result

    def _require_defined(self) -> None:
        obligation = self._obligation(self.judgement)
        *_, obligation.tried = obligation.tiers()
        if (term := undefined_term(obligation, Refuter(self.budget), free_of=to_term(self.C))) is not None:
            raise Undetermined(f"could not show that {as_text(term)} is defined")

    def _require_sharp(self, result: BestConstant) -> None:
        """The facts only approximate exp, and know of a whole number only that it is 0 or at least 1."""
        if result.certificate and "exp_taylor" in result.certificate.axioms:
            raise Undetermined(f"{result.value} works, but it comes from a Taylor polynomial of exp")
        relations = find(ACCEPTED_SIGNS, *self.judgement.terms)
        if not self.is_scalar and any(map(self._compares_whole_numbers, relations)):
            values = (result.counter_model or {}).items()
            if any(is_whole(to_term(term)) and not value.is_integer for term, value in values):
                raise Undetermined(f"{result.value} works, but a smaller constant may for whole numbers")

    def _compares_whole_numbers(self, relation: Term) -> bool:
        symbols = set(unknowns(relation)) - {to_term(self.C)}
        return bool(symbols) and all(map(is_whole, symbols))

    def _atom(self, symbol: sp.Symbol) -> Atom:
        if (atom := self.obligation.normaliser.normal(to_term(symbol), {}).as_atom) is None:
            raise ValueError(f"{symbol} stands for an expression, so it cannot be a parameter")
        return atom

    def _obligation(self, judgement: Judgement) -> Obligation:
        return Obligation(judgement, *names_and_sources(self.using), self.budget)

    def _least(self, values: dict[Atom, Fraction]) -> Threshold:
        """More facts can only lower the constant, so each tier starts from the last one's."""
        best: Threshold = inf
        decided, adviser = False, self.adviser
        if self.is_open:
            adviser = Z3Adviser(Budget(min(RULES_SECONDS, self.budget.remaining())))
        for sources, formulas in self.obligation.tries():
            thresholds = Thresholds(formulas, self._atom(self.C), values, adviser)
            try:
                best = thresholds.least(self._lowest, best)
            except (Undetermined, OutOfTime) as error:
                is_final = isinstance(error, OutOfTime) or self.is_scalar or not decided or best == inf
                if is_final and not self.is_open:
                    raise
                decided = decided and best != inf
                break
            thresholds.adviser = self.adviser
            self.obligation.tried, self.last, decided = sources, thresholds, True
        if self.is_open and (not values or best == inf):
            best = self._steered(values, best)
        if best == inf and not decided:
            raise Undetermined("found no constant, and z3 could not decide whether the facts give one")
        return best

    @property
    def _lowest(self) -> float:
        return 0 if self.C.is_nonnegative else -inf

    def _steered(self, values: dict[Atom, Fraction], best: Threshold) -> Threshold:
        """Facts from the pool that prove a constant just below the best so far have a lower threshold."""
        seconds = FINDING_SECONDS if best == inf else LOWERING_SECONDS
        constant, budget = self._atom(self.C), Budget(min(seconds, self.budget.remaining()))
        with suppress(OutOfTime, Undetermined):
            # The statement's atoms are met first, so they have the same numbers there.
            steering = Steering(Obligation(self.judgement, None, [], budget), Refuter(budget))
            while best == inf or (isinstance(best, Root) and best.near > self._lowest):
                trial = just_below(best, STEERED_GAP) if isinstance(best, Root) else Fraction(LARGE)
                if steering.select({**values, constant: trial}) != "unsat":
                    break
                thresholds = Thresholds(steering.with_signs(steering.chosen), constant, values, self.adviser)
                lower = thresholds.least(self._lowest, best)
                if (lower.near if isinstance(lower, Root) else lower) > trial:
                    break
                self.obligation.tried = steering.sources(steering.chosen)
                best, self.last = lower, thresholds
        return best

    @property
    def _facts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(source.name for source in self.obligation.tried))

    def _at(self, value: sp.Expr) -> Judgement:
        goal, *given = (substitute(term, {to_term(self.C): to_term(value)}) for term in self.judgement.terms)
        return Judgement(goal, tuple(given))

    def _within(self, *conditions: Term) -> Judgement:
        return Judgement(self.judgement.goal, (*self.judgement.given, *conditions))

    def _proof(self, judgement: Judgement) -> ProofCertificate | None:
        theorem = find_proof(judgement, self.using, seconds=self.budget.remaining(), use_z3=False).theorem
        return ProofCertificate(theorem, self.statement.lengths) if theorem else None

    def _counter_model(self, value: sp.Expr, *where: Term) -> Callable[[], Any]:
        """For a scalar goal it is found and rechecked at once: the normal form knows little of exp."""
        judgement = self._at(value)
        judgement = replace(judgement, given=(*judgement.given, *where))
        if self.is_scalar:
            found = solved_point(judgement, self.budget) or sampled_point(judgement, self.budget)
            if found is None:
                raise Undetermined(f"no counterexample confirms that {self.C} = {value.evalf(6)} fails")
            return lambda: point_of(found, self.statement)
        obligation = self._obligation(judgement)
        obligation.tried = self.obligation.tried
        return lambda: self.statement.values(counter_model(obligation) or {}) or None

    def _none_works(self) -> BestConstant:
        self._require_defined()
        below = sp.Rational(self.last.huge)
        if (self.is_scalar and not self._is_polynomial()) or not self.last.always_fails():
            raise Undetermined(f"found no constant up to {float(below):.0e}, and cannot tell beyond that")
        reason = "no constant works" + ("" if self.is_scalar else " with these facts")
        if self.is_open:
            self._require_growth()
        return BestConstant(sp.oo, None, reason, self._facts, False, below, self._counter_model(below))

    def _require_growth(self) -> None:
        """That the facts give no constant may be their fault."""
        from l1proofs.falsify.search.counterexamples import find_counterexample  # it loads the solvers

        for constant in GROWING:
            seconds = min(GROWTH_SECONDS, self.budget.remaining())
            if find_counterexample(self._at(sp.Integer(constant)), seconds=seconds) is None:
                raise Undetermined(
                    f"the facts tried give no constant, but no instance was found that needs one above {constant}"
                )

    def numeric(self, least: Threshold) -> BestConstant:
        if not isinstance(least, Root) or (least.near == 0 and self.C.is_nonnegative):
            absurd = find_contradiction(self.judgement, self.using, seconds=self.budget.remaining())
            reason = "the hypotheses contradict each other" if absurd else "every constant works"
            theorem = self._proof(self.judgement)
            if not isinstance(least, Root) and theorem is None:
                theorem, reason = (
                    self._proof(self._within(_relation(Le, self.C, -sp.Rational(self.last.huge)))),
                    "any low constant works",
                )
            if theorem is not None:
                return BestConstant(
                    sp.S.Zero if self.C.is_nonnegative else -sp.oo, theorem, reason, self._facts
                )
            if not isinstance(least, Root):
                raise Undetermined("very low constants seem to work, but no certificate was found")
        value, exactly = self._exact(least)
        below = (
            None if least.near == 0 and self.C.is_nonnegative else sp.Rational(just_below(least, SHOWN_GAP))
        )
        if self.is_scalar and below is not None and not self._is_polynomial():
            self._counter_model(sp.Rational(just_below(least)))
        find_model = (lambda: None) if below is None else self._counter_model(below)
        if theorem := self._proof(exactly):
            return BestConstant(value, theorem, "", self._facts, True, below, find_model)
        above = _relation(Le, self.C, sp.Rational(2 * least.near - just_below(least, SHOWN_GAP)))
        theorem = (
            None if value.has(sp.CRootOf) else self._proof(self._within(_relation(Gt, self.C, value), above))
        )
        reason = (
            "only the constants above it were proved"
            if theorem
            else "z3 finds it, but there is no certificate"
        )
        return BestConstant(value, theorem, reason, self._facts, False, below, find_model)

    def _is_polynomial(self) -> bool:
        return is_algebraic(*self.judgement.terms) and not any(map(is_whole, leaves(*self.judgement.terms)))

    def _exact(self, root: Root) -> tuple[sp.Expr, Judgement]:
        """The root, and the statement at it. One that has no radicals is pinned down by hypotheses."""
        minimal, near = expression(root.minimal, self.symbols), sp.Rational(root.near)
        value = min(sp.Poly(minimal, self.C).real_roots(), key=lambda r: abs(sp.N(r, 40) - near))
        if not value.has(sp.CRootOf):
            return value, self._at(value)
        low = sp.Rational(just_below(root, SHOWN_GAP))
        return value, self._within(
            _relation(Eq, minimal, 0),
            _relation(Gt, self.C, low),
            _relation(Lt, self.C, (2 * near - low).limit_denominator(10**8)),
        )

    def symbolic(self, parameters: Sequence[sp.Symbol]) -> BestConstant:
        """Formulas are read off where they are least, at a few values of the parameters; then proved."""
        atoms = {self._atom(parameter): parameter for parameter in parameters}
        self.symbols |= atoms
        admissible = [*self.obligation.counter_case[:-1], *self.obligation.normaliser.atoms.facts]
        formulas: list[sp.Expr] = []
        for index in range(SAMPLES):
            values = generic_values(admissible, list(atoms), index, self.adviser)
            if values is None:
                raise Undetermined("found no rational values of the parameters that meet the hypotheses")
            least = self._least(values)
            if least == inf:
                return self._none_works()
            if not isinstance(least, Root):
                raise Undetermined("there is no least constant at some values of the parameters")
            point = {atoms[atom]: sp.Rational(value) for atom, value in values.items()}
            unknown = sp.Dummy()
            solutions = sp.roots(
                expression(least.origin, self.symbols).subs(self.C, unknown),
                unknown,
                cubics=False,
                quartics=False,
            )
            fitting = [
                f for f in [*formulas, *solutions] if abs(sp.N(f.xreplace(point) - least.near, 40)) < GAP
            ]
            if not fitting:
                raise Undetermined("the least constant has no formula in the parameters")
            formulas.append(sp.factor(fitting[0]))
        value = sp.Max(*formulas)
        theorem = self._proof(self._at(value))
        if theorem is None:
            raise Undetermined(
                f"{value} is least at some values of the parameters, but was not proved for all"
            )
        reason = f"proved for all {', '.join(map(str, parameters))}, and least at {SAMPLES} generic values"
        below = value - sp.Abs(value) * sp.Rational(SHOWN_GAP) if value else None
        last_sample = [_relation(Eq, parameter, number) for parameter, number in point.items()]
        find_model = (lambda: None) if below is None else self._counter_model(below, *last_sample)
        return BestConstant(value, theorem, reason, self._facts, True, below, find_model)


def _relation(op: Operator, left: Any, right: Any) -> Term:
    return op(to_term(left), to_term(right))
