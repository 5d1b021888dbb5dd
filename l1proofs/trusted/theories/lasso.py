"""The lasso, the oracle of the misspecified model, and the estimators that the lasso is compared with.

The lasso, ridge and the adaptive lasso are short for the problems that `estimators.py` gives them. They keep
their own tags, domains and printed lines, which stored certificates hold.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import Any

from l1proofs.trusted.errors import Undecided
from l1proofs.trusted.printing.names import unused_name
from l1proofs.trusted.terms.axioms import Axiom, Form, any_text
from l1proofs.trusted.terms.term import NONNEGATIVE, And, Eq, Implies, Operator, Term
from l1proofs.trusted.theories.design import Compatibility, LeastBlockEigenvalue, LeastEigenvalue, gram_solve
from l1proofs.trusted.theories.sparsity import Signs, Support
from l1proofs.trusted.theories.variables import X, beta_hat, c, f, lam, n, v, y
from l1proofs.trusted.theories.vectors import Inner, Norm1, Norm2, NormInf, SetSymbol, Size, VectorSymbol

MAX_ORACLE_COLUMNS = 5
_FIT = "name: text, X: matrix n p, y: vector n, lam: scalar"
_LOSS = "‖{y} - {X}{_b}‖₂²"


def objective(solution: Term, at: Term) -> Term:
    return solution.scale * Norm2(solution.y - solution.X @ at) ** 2 / solution.X.n + solution.lam * Norm1(at)


def pull(solution: Term) -> Term:
    """Minus the gradient of the loss at a lasso solution."""
    return 2 * solution.scale / solution.X.n * (solution.X.T @ (solution.y - solution.X @ solution))


def _lasso_meaning(solution: Term, show: Callable[[Term], str]) -> str:
    b = VectorSymbol(unused_name("b", solution, *solution.args, solution.X.n), solution.length)
    return f"{show(solution)} is any minimiser over {show(b)} of {show(objective(solution, b))}"


def _fewest_non_zeros(count: Term, value: Any) -> Any:
    fit = count.solution
    t = value(fit.lam) * value(fit.X.n) / (2 * value(fit.scale))
    return value.designs.fewest_non_zeros(value(fit.X), value(fit.y), t, value(fit))


def minimiser(estimator: Term, value: Any) -> Any:
    return value.minimiser(estimator)


LassoSolution = Operator(
    "LassoSolution",
    _FIT + ", scale: scalar -> vector p",
    meaning=_lasso_meaning,
    domain=lambda term: [term.lam > 0, term.scale > 0],
    value=minimiser,
)
FewestNonZeros = Operator(
    "FewestNonZeros",
    "solution: LassoSolution -> scalar",
    text="min ‖{solution}‖₀",
    tex=r"\min \left\|{solution}\right\|_0",
    meaning="{self} is the least number of non-zero entries among all the minimisers {solution}",
    sign=NONNEGATIVE,
    is_whole=True,
    domain=lambda k: k.solution.domain,
    value=_fewest_non_zeros,
)
OnPath = Operator(
    "OnPath",
    "X: matrix n p, y: vector n, S: set p -> scalar",
    text="[{S} is on the path{X: of unless X}{y: for unless y}]",
    tex=r"\left[{S} \text{{ is on the path}}{X: of unless X}{y: for unless y}\right]",
    meaning="{self} means that for some {_lambda} > 0 a lasso solution for {X} and {y} has the support {S}",
    sign=NONNEGATIVE,
    domain=lambda term: [LeastBlockEigenvalue(term.X, term.S) > 0],
)
Ridge = Operator(
    "Ridge",
    _FIT + " -> vector p",
    meaning="{self} is the minimiser over {_b} of " + _LOSS + " + ({lam})·‖{_b}‖₂²",
    domain=lambda term: [term.lam > 0],
    value=minimiser,
)
AdaptiveLasso = Operator(
    "AdaptiveLasso",
    _FIT + ", initial: vector p, gamma: scalar -> vector p",
    meaning="{self} is the minimiser over {_b} of " + _LOSS + "/{X.n} + ({lam})·Σⱼ|{_b}ⱼ|/|{_u}ⱼ|"
    "^({gamma}), where {_u} = {initial}, and {_b}ⱼ = 0 if {_u}ⱼ = 0",
    domain=lambda term: [term.lam > 0, term.gamma > 0, LeastEigenvalue(term.X) > 0],
    value=minimiser,
)
CoordinateDescent = Operator(
    "CoordinateDescent",
    _FIT + ", start: vector p, sweeps: scalar -> vector p",
    meaning="{self} is {start} after {sweeps} sweeps, each of which minimises " + _LOSS + "/{X.n} +"
    " ({lam})·‖{_b}‖₁ over one coordinate after another",
    domain=lambda term: [term.lam > 0],
)


def oracle_phi(oracle: Term, S: Term) -> Term:
    return Compatibility(oracle.X, S, 3)


def criterion(oracle: Term, at: Term, S: Term) -> Term:
    misfit = Norm2(oracle.X @ at - oracle.f) ** 2 / oracle.X.n
    return misfit + 4 * oracle.lam**2 * Size(S) / oracle_phi(oracle, S) ** 2


def _oracle_meaning(oracle: Term, show: Callable[[Term], str]) -> str:
    b = VectorSymbol(unused_name("b", oracle, *oracle.args, oracle.X.n), oracle.length)
    B = Support(unused_name("B", oracle, *oracle.args, oracle.X.n), b)
    shown = show(criterion(oracle, b, B))
    return f"{show(oracle)} is any minimiser of {shown} over the {show(b)} whose support {show(B)} has φ > 0"


def _best_support(oracle: Term, value: Any) -> Any:
    """Smaller sets come first and win ties, so the fit that wins has no zero on its set."""
    if (p := value.whole(oracle.length)) > MAX_ORACLE_COLUMNS:
        raise Undecided(f"the oracle is computed for at most {MAX_ORACLE_COLUMNS} columns")
    S = SetSymbol(oracle.key, oracle.length)  # no part of the oracle can have this name
    fit = gram_solve(oracle.X, S, oracle.X.T @ oracle.f / oracle.X.n)
    is_compatible, cost, best = oracle_phi(oracle, S) > 0, criterion(oracle, fit, S), None
    held = {part: value(part) for part in (*oracle.args[1:], *oracle.X.shape)}
    for mask in sorted(product([False, True], repeat=p), key=sum):
        candidate = value.changed({S: list(mask)})
        candidate.known |= held
        if best is None or (
            candidate.holds(is_compatible) and value.sign(value.add([candidate(cost), -best(cost)])) < 0
        ):
            best = candidate
    return best and best(fit)


Oracle = Operator(
    "Oracle",
    "name: text, X: matrix n p, f: vector n, lam: scalar -> vector p",
    meaning=_oracle_meaning,
    value=_best_support,
)
"""One exists: there are finitely many supports, and #S/φ(S)² only falls when S shrinks."""

_fit = LassoSolution(beta_hat, X, y, lam, c)
_active = Support(any_text("S_hat"), _fit)
_oracle = Oracle(any_text("beta_star"), X, f, lam)
_own, _other = Support(any_text("S_star"), _oracle), Support(any_text("S"), v)
MINIMALITY = Form([_fit, v], objective(_fit, _fit) <= objective(_fit, v))

OPERATORS = (LassoSolution, FewestNonZeros, OnPath, Ridge, AdaptiveLasso, CoordinateDescent, Oracle)
AXIOMS = (
    Axiom(
        "first_order",
        "Minimality, with the loss replaced by its tangent at the solution",
        Form(
            [_fit, v], 2 * c * Inner(y - X @ _fit, X @ (v - _fit)) / n + lam * Norm1(_fit) <= lam * Norm1(v)
        ),
    ),
    Axiom(
        "optimality",
        "The lasso's optimality conditions",
        Form(
            [_active], And(NormInf(pull(_fit)) <= lam, Eq(Norm2(pull(_fit)[_active] - lam * Signs(_fit)), 0))
        ),
    ),
    Axiom(
        "oracle_minimality",
        "The oracle minimises its criterion",
        Form(
            [_own, _other],
            And(
                oracle_phi(_oracle, _own) > 0,
                Implies(
                    oracle_phi(_oracle, _other) > 0,
                    criterion(_oracle, _oracle, _own) <= criterion(_oracle, v, _other),
                ),
            ),
        ),
    ),
)
