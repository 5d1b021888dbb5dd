"""A whole judgement as people read it: what its terms mean, its hypotheses, and its statement."""

from __future__ import annotations

from typing import Protocol

from l1proofs.trusted.limits import metered
from l1proofs.trusted.printing.names import quoted as quoted
from l1proofs.trusted.printing.terms import Printer, as_text, is_condition, least_sign, stated_condition
from l1proofs.trusted.terms.symbols import NOT, SIGNS, Symbol, kinds_of, signs_of
from l1proofs.trusted.terms.term import SOURCE, ZERO, Add, Gt, Number, Pow, Term, both
from l1proofs.trusted.terms.traversal import averages, flattened, walk

INTEGERS = {"integer", "even", "odd", "prime", "composite"}
PROBABILITY_MEANING = (
    "Pr(the hypotheses hold and the statement fails) ≤ {}, for every value of the fixed symbols"
)


class Stated(Protocol):
    """The fields of the kernel's judgements."""

    @property
    def goal(self) -> Term: ...
    @property
    def given(self) -> tuple[Term, ...]: ...
    @property
    def probability(self) -> Term | None: ...
    @property
    def terms(self) -> tuple[Term, ...]: ...


def meanings(*terms: Term) -> list[str]:
    """All that is assumed of the symbols in some terms, and the definition of each other operator."""
    printer = Printer()
    groups: dict[str, list[str]] = {}
    lines, parts = [], walk(*terms, with_open=True)
    for term in parts:
        meaning = term.op.meaning
        if term.op is Symbol:
            groups.setdefault(_range(term), []).append(printer.show(term))
        else:
            lines.append(
                printer.filled(meaning, term) if isinstance(meaning, str) else meaning(term, printer.show)
            )
    # Elsewhere a proof shows that each term is defined. In an average, this decides which outcomes count.
    for term in walk(*averages(*terms)):
        if needs := _unspoken_domain(term):
            lines.append(f"{printer.show(term)} is defined only where {printer.show(both(*needs))}")
    if any(is_condition(part) and not stated_condition(term) for term in parts for part in term.args) or any(
        map(is_condition, terms)
    ):
        lines.append("as a number, a condition in square brackets is 1 if it holds, and otherwise 0")
    sources = [
        printer.show(term) for term in parts if term.op.chance == SOURCE and term.op.tag != "Statistic"
    ]
    lines += [f"{', '.join(sources)} are independent of each other"] * (len(sources) > 1)
    symbols = [f"{', '.join(names)}: any {words}" for words, names in groups.items()]
    return list(dict.fromkeys(symbols + list(filter(None, lines))))


def _unspoken_domain(term: Term) -> list[Term]:
    """What a term needs that a reader might not ask of it, as that an estimator has no negative coefficient."""
    if term.op is Pow and term.exponent.op is not Number:
        return [term.base > 0]
    needs = () if term.op.chance else dict.fromkeys(term.domain)
    return [need for need in needs if not (need.rhs is ZERO and least_sign(need.lhs) >= (need.op is Gt))]


def _range(symbol: Term) -> str:
    sign = next(word for word, signs in SIGNS.items() if signs == signs_of(symbol))
    kinds = kinds_of(symbol)
    adjectives = [word for word in (sign, *kinds) if word not in ("real", "zero", "integer")]
    noun = "integer" if INTEGERS.intersection(kinds) else "real number"
    clauses = ["0"] * (sign == "zero") + [word for word in kinds if word.startswith(NOT)]
    described = " ".join([*(word for word in adjectives if word not in clauses), noun])
    return described + (
        " that is " + " and ".join(clauses).replace("integer", "an integer") if clauses else ""
    )


def one_line(judgement: Stated) -> str:
    given = f"if {', '.join(map(as_text, judgement.given))}: " if judgement.given else ""
    chance = "" if judgement.probability is None else f", with probability ≥ {as_text(judgement.probability)}"
    return given + as_text(judgement.goal) + chance


def theorem_sections(judgement: Stated) -> list[tuple[str, list[str]]]:
    """Headings, each with its lines, of which there may be none. No name can break a line."""
    show = Printer().show
    with metered():
        statement = [show(judgement.goal)]
        if judgement.probability is not None:
            statement.append(f"with probability at least {show(judgement.probability)}, that is:")
            statement.append(PROBABILITY_MEANING.format(show(chance_of_failure(judgement.probability))))
        given = [show(hypothesis) for hypothesis in judgement.given]
        return [("Model", meanings(*judgement.terms)), ("Hypotheses", given), ("Statement", statement)]


def chance_of_failure(probability: Term) -> Term:
    """1 − probability, with δ for 1 − (1 − δ)."""
    addends = flattened(Add, probability)
    constant = 1 - sum(addend.value for addend in addends if addend.op is Number)
    return Add(constant, *(-addend for addend in addends if addend.op is not Number))
