"""Looking into terms, and putting terms for their parts."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.limits import spend
from l1proofs.trusted.terms.term import AVERAGE, Exp, Log, Number, Operator, Pow, Term, Text


def walk(*roots: Term, into_names: bool = True, with_open: bool = False) -> list[Term]:
    """Every distinct subterm that is no text, parts before wholes, in a fixed order.

    Those that hold a bound variable are passed through, and are listed only on request.
    """
    seen: dict[Term, None] = {}
    for root in roots:
        if root not in seen:
            _visit(root, seen, into_names)
    return [term for term in seen if with_open or not term.is_open]


def _visit(term: Term, seen: dict[Term, None], into_names: bool) -> None:
    if into_names or term.name is None:
        spend(len(term.args) / 8)
        for arg in term.args:
            if arg not in seen and arg.op is not Text:
                _visit(arg, seen, into_names)
    seen[term] = None


def closed_parts(term: Term) -> list[Term]:
    """The parts, with each one that holds a bound variable replaced by its own such parts."""
    spend(len(term.args) / 8)
    return [part for arg in term.args for part in (closed_parts(arg) if arg.is_open else [arg])]


def require_closed(term: Term) -> None:
    if term.is_open:
        variable = next(part for part in walk(term, into_names=False, with_open=True) if part.is_open)
        raise StatementError(
            "{} holds the variable of the estimator {}, which has a meaning only in its own objective and"
            " constraints",
            term,
            variable,
        )


def find(ops: Operator | Collection[Operator], *roots: Term) -> list[Term]:
    wanted = (ops,) if isinstance(ops, Operator) else ops
    return [term for term in walk(*roots) if term.op in wanted]


def leaves(*roots: Term) -> list[Term]:
    """The terms whose values make up an instance."""
    return [term for term in walk(*roots) if term.is_leaf]


def averages(*roots: Term) -> list[Term]:
    """The expectations, probabilities and limits."""
    return [term for term in walk(*roots) if term.op.chance == AVERAGE]


def flattened(op: Operator, term: Term) -> list[Term]:
    """The addends of a sum, say, or else the term alone."""
    return [part for arg in term.args for part in flattened(op, arg)] if term.op is op else [term]


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace subterms all at once. The insides of named terms stay as they are."""
    done = dict(replacements)

    def visit(old: Term) -> Term:
        if old not in done:
            spend(1 + len(old.args) / 8)
            done[old] = old if old.name or not old.args else _rebuilt(old, [visit(a) for a in old.args])
        return done[old]

    return visit(term)


def _rebuilt(old: Term, args: list[Term]) -> Term:
    # x^t needs x > 0, and x² does not. Inside a probability the difference would change the event.
    if old.op is Pow and args[1].op is Number and not (old.exponent.op is Number or old.is_pattern):
        return Exp(args[1] * Log(args[0]))
    return old.op(*args)


def require_fixed(role: str, *terms: Term) -> None:
    for term in terms:
        if term.is_random:
            raise StatementError(f"{role} must be fixed, but {{}} is random", term)
