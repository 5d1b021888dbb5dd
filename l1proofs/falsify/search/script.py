"""Python source that rebuilds a claim and rechecks a counterexample. Users' names appear only quoted.

The source builds plain terms, which nothing rewrites, so it states exactly the claim that was refuted.
"""

from __future__ import annotations

import keyword
import re
from collections.abc import Mapping
from typing import Any

from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.printing.sentences import one_line
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.term import Operator, Term
from l1proofs.trusted.terms.traversal import walk
from l1proofs.trusted.theories.table import OPERATORS

_RENAMED = {"real": "Symbol", "<=": "Le", "<": "Lt", ">=": "Ge", ">": "Gt", "=": "Eq", "!=": "Ne"}
_RENAMED |= {"true": "Truth", "false": "Falsehood"}
NAMES = {op: _RENAMED.get(tag, tag[0].upper() + tag[1:].replace(" ", "_")) for tag, op in OPERATORS.items()}
"""Each operator's name in scripts. Like its tag, it never changes."""
RESERVED = {*NAMES.values(), "Fraction", "Judgement", "literal", "recheck", "sqrt"}
RESERVED |= {"claim", "values", "found", "print"}
INFIX: dict[Operator, str] = {
    core.Add: "{} + {}", core.Sum: "{} + {}", core.Mul: "{} * {}", core.Scaled: "{} * {}", core.Pow: "{}**{}",
    core.Image: "{} @ {}", core.Correlations: "{}.T @ {}", core.Masked: "{}[{}]",
    core.Le: "{} <= {}", core.Lt: "{} < {}", core.Ge: "{} >= {}", core.Gt: "{} > {}",
}  # fmt: skip
_MINUS_ONE = core.literal(-1)


class _Source:
    def __init__(self) -> None:
        self.variables: dict[Term, str] = {}
        self.imports = {"Judgement", "recheck"}

    def __call__(self, data: Any, is_operand: bool = False) -> str:
        if isinstance(data, list | tuple):
            return f"[{', '.join(map(self, data))}]"
        if isinstance(data, Term) and data.value is None:
            if data in self.variables:
                return self.variables[data]
            if infix := self._infix(data):
                return f"({infix})" if is_operand and data.op not in (core.Pow, core.Masked) else infix
            return self.call("sqrt", data.base) if _is_root(data) else self.constructor(data)
        data = data.value if isinstance(data, Term) else data
        if isinstance(data, str | bool):
            return repr(data)
        top, bottom = int(data.numerator), int(data.denominator)
        return str(top) if bottom == 1 else self.call("Fraction", top, bottom)

    def call(self, name: str, *arguments: Any) -> str:
        self.imports.add(name)
        return f"{name}({', '.join(map(self, arguments))})"

    def constructor(self, term: Term) -> str:
        return self.call(NAMES[term.op], *term.args)

    def _infix(self, term: Term) -> str | None:
        """Only where Python's operator builds this very term."""
        if term.op not in INFIX or len(term.args) != 2 or _is_root(term):
            return None
        (left, right), template = term.args, INFIX[term.op]
        if left.op is core.Number and (right.op is core.Number or template[3] not in "+*"):
            return None
        if term.op is core.Pow and left.op in (core.Pow, core.Number):
            return None
        if template[3] == "+" and right.op in (core.Mul, core.Scaled) and right.args[:-1] == (_MINUS_ONE,):
            if right.args[1].op is not core.Number:
                template, right = "{} - {}", right.args[1]
        elif term.op is core.Mul and right.op is core.Pow and right.exponent is _MINUS_ONE:  # noqa: SIM102
            if right.base.op is not core.Number:
                template, right = "{} / {}", right.base
        return template.format(self(left, is_operand=True), self(right, is_operand=True))


def _is_root(term: Term) -> bool:
    return term.op is core.Pow and term.exponent is core.HALF


def _variable(name: str, taken: set[str]) -> str:
    variable = re.sub(r"[^A-Za-z0-9_]", "", name.replace("lambda", "lam"))
    variable = variable if variable[:1].isalpha() else f"v{variable}"
    while variable in taken or keyword.iskeyword(variable):
        variable += "_"
    return variable


def script(judgement: Judgement, values: Mapping[Term, Any], seed: int, draws: int | None) -> str:
    source, body = _Source(), []
    for term in walk(*judgement.terms):
        if term.name is not None:
            variable = _variable(term.name, RESERVED | set(source.variables.values()))
            body.append(f"{variable} = {source.constructor(term)}")
            source.variables[term] = variable
    body += [
        "",
        f"# {repr(one_line(judgement))[1:-1]}",
        "claim = Judgement(",
        f"    {source(judgement.goal)},",
    ]
    if judgement.given:
        body += ["    given=(", *(f"        {source(each)}," for each in judgement.given), "    ),"]
    if (chance := judgement.probability) is not None:
        shown = source.call("literal", chance) if chance.op is core.Number else source(chance)
        body.append(f"    probability={shown},")
    body += [")", "values = {" + ", ".join(f"{source(k)}: {source(x)}" for k, x in values.items()) + "}"]
    options = (f", seed={seed}" if seed else "") + (f", draws={draws}" if draws else "")
    body += [f"found = recheck(claim, values{options})", 'print(*found.lines(), sep="\\n")', ""]
    return "\n".join(
        [f"from l1proofs.replay.version_2 import {', '.join(sorted(source.imports))}", "", *body]
    )
