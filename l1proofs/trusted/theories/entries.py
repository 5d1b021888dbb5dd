"""Single entries of vectors, and sums over them: what applies an inequality between numbers to each entry."""

from __future__ import annotations

from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.axioms import Axiom, Form, any_text
from l1proofs.trusted.terms.term import Abs, Add, And, Eq, Implies, Mul, Ne, Pow, Sign, Term, literal
from l1proofs.trusted.terms.traversal import flattened, walk
from l1proofs.trusted.theories.selections import EntryPowers
from l1proofs.trusted.theories.sparsity import Signs, SmallestEntry, Support
from l1proofs.trusted.theories.variables import S, a, p, u, v
from l1proofs.trusted.theories.vectors import Entrywise, Inner, Norm1, Norm2, NormInf, Ones, UnitVector, unit


def sum_over(j: Term, term: Term) -> Term:
    """The sum of a number over all values of an index, if it is made of v[j], |v[j]|, v[j]² and u[j]·v[j]."""

    def vector(entry: Term) -> Term:
        if entry.op is not Inner or entry.u is not UnitVector(j) or j in walk(entry.v):
            raise StatementError("{} cannot be summed over {}", term, j)
        return entry.v

    if j not in walk(term):
        return j.length * term
    if term.op is Add:
        return Add(*(sum_over(j, addend) for addend in term.args))
    if term.op is Mul:
        factors = flattened(Mul, term)
        first, *others = (factor for factor in factors if j in walk(factor))
        total = Inner(vector(first), vector(Mul(*others) if others[1:] else others[0])) if others else None
        return Mul(*(factor for factor in factors if j not in walk(factor)), total or sum_over(j, first))
    if term.op is Pow and term.exponent is literal(2):
        return Norm2(vector(term.base)) ** 2
    return Norm1(vector(term.x)) if term.op is Abs else Inner(Ones(j.length), vector(term))


def _at(vector: Term) -> Term:
    return Inner(unit, vector)


_inside, _power, _support = _at(Ones(p)[S]), _at(EntryPowers(v, a)), Support(any_text("V"), v)

OPERATORS = ()
AXIOMS = (
    Axiom(
        "entry",
        "The definitions of the vectors that are made entry by entry",
        Form([_at(Ones(p))], Eq(_at(Ones(p)), 1)),
        Form([_at(Entrywise(u, v))], Eq(_at(Entrywise(u, v)), _at(u) * _at(v))),
        Form([_at(Signs(v))], Eq(_at(Signs(v)), Sign(_at(v)))),
        Form(
            [_power],
            And(Implies(Eq(_at(v), 0), Eq(_power, 0)), Implies(Ne(_at(v), 0), Eq(_power, Abs(_at(v)) ** a))),
        ),
        Form(
            [_at(v[S])],
            And(
                Implies(Ne(_inside, 0), And(Eq(_inside, 1), Eq(_at(v[S]), _at(v)))),
                Implies(Eq(_inside, 0), Eq(_at(v[S]), 0)),
            ),
        ),
    ),
    Axiom(
        "entry_range",
        "No entry exceeds the largest, and none but 0 is below the smallest",
        Form(
            [_at(v)], And(Abs(_at(v)) <= NormInf(v), Implies(Ne(_at(v), 0), SmallestEntry(v) <= Abs(_at(v))))
        ),
    ),
    Axiom(
        "entry_of_support",
        "An index is in the support just if its entry is not 0",
        Form([unit, _support], Eq(_at(Ones(p)[_support]), Abs(Sign(_at(v))))),
    ),
)
