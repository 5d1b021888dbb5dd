"""Estimators that are declared by their objective, and one view of these and of the built-in ones."""

from __future__ import annotations

from collections.abc import Callable

from l1proofs.trusted.printing.names import unused_name
from l1proofs.trusted.terms.axioms import (
    Axiom,
    Condition,
    Derived,
    Form,
    any_scalar,
    any_statement,
    any_vector,
)
from l1proofs.trusted.terms.term import (
    TRUE,
    ZERO,
    Add,
    And,
    Bound,
    Correlations,
    Eq,
    Implies,
    Masked,
    Operator,
    Scaled,
    Term,
)
from l1proofs.trusted.theories import lasso
from l1proofs.trusted.theories.design import GramSolution
from l1proofs.trusted.theories.objectives import Minimisation, read_problem
from l1proofs.trusted.theories.selections import EntryPowers
from l1proofs.trusted.theories.sparsity import Signs
from l1proofs.trusted.theories.variables import p, v
from l1proofs.trusted.theories.vectors import (
    AllIndices,
    Entrywise,
    NamedVector,
    Norm1,
    Norm2,
    VectorSymbol,
)


def _declared(estimator: Term) -> Minimisation:
    return read_problem(*estimator.args[1:])


def _check(estimator: Term) -> None:
    _declared(estimator)


def _domain(estimator: Term) -> list[Term]:
    summands = _declared(estimator).all_summands
    return [condition for each in summands for condition in (each.coefficient >= 0, *each.norm.domain)]


def _meaning(estimator: Term, show: Callable[[Term], str]) -> str:
    problem = _declared(estimator)
    b = VectorSymbol(
        unused_name("v" if estimator.name == "b" else "b", estimator, *estimator.args), estimator.n
    )
    line = f"{show(estimator)} is any minimiser over {show(b)} of {show(problem.at(problem.objective, b))}"
    if not problem.constraints:
        return line
    return f"{line} subject to {show(problem.at(problem.feasible, b))}, and any vector if no {show(b)} meets that"


Minimiser = Operator(
    "Minimiser",
    "name: text, variable: Bound p, objective: scalar, feasible: statement -> vector p",
    meaning=_meaning,
    binds=True,
    check=_check,
    domain=_domain,
    value=lasso.minimiser,
)
"""It is defined where `closed_parts` of it are, and no coefficient is negative, be it feasible or not."""


def _lasso(fit: Term, b: Term) -> Minimisation:
    return read_problem(b, lasso.objective(fit, b))


def _ridge(fit: Term, b: Term) -> Minimisation:
    return read_problem(b, Norm2(fit.y - fit.X @ b) ** 2 + fit.lam * Norm2(b) ** 2)


def _adaptive_lasso(fit: Term, b: Term) -> Minimisation:
    penalty = Norm1(Entrywise(EntryPowers(fit.initial, -fit.gamma), b))
    kept = Entrywise(Signs(fit.initial), Entrywise(Signs(fit.initial), b))
    return read_problem(
        b, Norm2(fit.y - fit.X @ b) ** 2 / fit.X.n + fit.lam * penalty, Eq(Norm1(b - kept), 0)
    )


def _least_squares(fit: Term, b: Term) -> Minimisation | None:
    """A name for Σ[S, S]⁻¹Xᵀy/n."""
    solution = fit.body.v if fit.body.op is Masked else fit.body
    if solution.op is not GramSolution or (fit.body.op is Masked and fit.body.S is not solution.S):
        return None
    X, S, target = solution.args
    if not (
        target.op is Scaled and target.factor is X.n**-1 and target.v.op is Correlations and target.v.X is X
    ):
        return None
    feasible = TRUE if S.op is AllIndices else Eq(Norm1(b[~S]), 0)
    return read_problem(b, Norm2(target.v.v - X @ b) ** 2 / X.n, feasible)


_PROBLEMS: dict[Operator, Callable[[Term, Term], Minimisation | None]] = {
    Minimiser: lambda fit, _: _declared(fit),
    lasso.LassoSolution: _lasso,
    lasso.Ridge: _ridge,
    lasso.AdaptiveLasso: _adaptive_lasso,
}
ESTIMATORS = tuple(_PROBLEMS)
"""All that is done with one of these goes by its problem."""


def problem_of(term: Term) -> Minimisation | None:
    """What an estimator minimises, wherever it is defined. None for a term that is no estimator."""
    read = _least_squares if term.op is NamedVector else _PROBLEMS.get(term.op)
    return read(term, Bound(term.name, term.n)) if read else None


def _growth(problem: Minimisation, step: Term) -> Term:
    squares = (each for each in problem.summands if each.is_squared)
    return Add(ZERO, *(each.coefficient * Norm2(problem.change(each.norm.v, step)) ** 2 for each in squares))


_fit = any_vector("beta_hat", p)
_own, _other, _gain = map(any_scalar, ("F(β̂)", "F(v)", "Q"))
_is_feasible, _competes = any_statement("C(β̂)"), any_statement("C(v)")


def _against_a_feasible_vector(conclusion: Term, *more: Derived) -> Form:
    """Where nothing is feasible the estimator is any vector, so not even its feasibility is unconditional."""

    def part(variable: Term, words: str, name: str, point: Term) -> Derived:
        return Derived(
            variable, words, lambda fit, at: _read(fit).at(getattr(_read(fit), name), at), (_fit, point)
        )

    derived = [
        part(_own, "its objective at β̂", "objective", _fit),
        part(_other, "that at v", "objective", v),
        part(_is_feasible, "its constraints at β̂", "feasible", _fit),
        part(_competes, "those at v", "feasible", v),
    ]
    is_estimator = Condition(_fit, "{} is an estimator", lambda fit: problem_of(fit) is not None)
    return Form(
        [_fit, v], Implies(_competes, And(_is_feasible, conclusion)), [is_estimator], [*derived, *more]
    )


def _read(fit: Term) -> Minimisation:
    problem = problem_of(fit)
    assert problem is not None
    return problem


OPERATORS = (Minimiser,)
AXIOMS = (
    Axiom(
        "minimality",
        "An estimator is feasible, and minimises its objective",
        lasso.MINIMALITY,
        _against_a_feasible_vector(_own <= _other),
    ),
    Axiom(
        "growth",
        "Away from a minimiser, a convex objective grows at least as its squares do",
        _against_a_feasible_vector(
            _own + _gain <= _other,
            Derived(
                _gain,
                "the sum of c·‖A(β̂ − v)‖₂² over the objective's summands c·‖Ab + a‖₂²",
                lambda fit, at: _growth(_read(fit), fit - at),
                (_fit, v),
            ),
        ),
    ),
)
