"""Claims, as a derivation file states them."""

from __future__ import annotations

import inspect
import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import sympy as sp

from l1proofs.language.notebooks import claim_as_latex
from l1proofs.language.operands import worded
from l1proofs.language.translation import as_scalar, to_term
from l1proofs.language.typed import Typed, listed, typed
from l1proofs.trusted.errors import StatementError, Unsupported
from l1proofs.trusted.kernel.judgements import specialised
from l1proofs.trusted.terms.term import Term

VERDICTS = ("refuted", "vacuous", "proved", "cited", "tested", "unknown")
MAX_TRIALS = 1_000_000
CONSTRUCTED = "__l1proofs_claims__"
"""The global under which a module keeps the claims that running it made."""


def _typed(statement: Any, given: Any, probability: Any) -> Typed:
    chance = None if probability is None else as_scalar(probability)
    if chance is not None and chance.is_number and not (chance.is_real and 0 <= chance <= 1):
        raise StatementError(f"a probability lies between 0 and 1, and {chance} does not")
    return typed(statement, given, chance)


def _require_among(value: str | None, allowed: Sequence[str], name: str) -> None:
    if value is not None and value not in allowed:
        raise StatementError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")


def require_trials(trials: Any) -> None:
    if trials is not None and not (isinstance(trials, Integral) and 0 <= int(trials) <= MAX_TRIALS):
        raise StatementError(f"trials must be an integer from 0 to {MAX_TRIALS}, not {trials!r}")


class Declaration:
    """All that a claim says. docs/claims.md describes each argument."""

    is_step = False

    def __init__(
        self,
        id: str,
        statement: Any,
        given: Any = (),
        using: Any = None,
        probability: Any = None,
        expect: str | None = None,
        *,
        title: str = "",
        source: str = "",
        note: str = "",
        repair: str | None = None,
        witness: Mapping[Any, Any] | None = None,
        cited: str = "",
        assumed: bool = False,
        printed_proof: Sequence[PrintedStep] = (),
        expect_printed: str | None = None,
        effort: float = 1.0,
        trials: int = 100,
    ) -> None:
        if not isinstance(id, str) or not id.strip():
            raise StatementError(f"a claim's first argument is its id, a non-empty string, not {id!r}")
        _require_among(expect, VERDICTS, "expect")
        _require_among(expect_printed, ("valid", "gap"), "expect_printed")
        require_trials(trials)
        if not isinstance(effort, int | float) or not 0 <= effort < math.inf:
            raise StatementError(f"effort must be a number >= 0, not {effort!r}")
        if not all(isinstance(step, PrintedStep) for step in printed_proof):
            raise StatementError("printed_proof must be a list of PrintedStep")
        self.id, self.expect, self.expect_printed = id, expect, expect_printed
        self.using = None if using is None else listed(using)
        self.title, self.source, self.note, self.repair = title, source, note, repair
        self.witness, self.cited, self.assumed = witness, cited, assumed
        self.printed_proof, self.effort, self.trials = list(printed_proof), effort, trials
        self._admit(statement, listed(given), probability)
        self.location = _register(self)

    def _admit(self, statement: Any, given: list[Any], probability: Any) -> None:
        """A statement in words, or one outside the claim language, has no judgement."""
        self.statement, self.given, self.probability = statement, given, probability
        self.typed: Typed | None = None
        self.words = self.unsupported = ""
        try:
            if self.cited and isinstance(statement, str):
                self.words, self.given, self.probability = statement, [], None
            else:
                self.typed = _typed(statement, given, probability)
        except Unsupported as error:
            self.words, self.unsupported = textwrap.shorten(str(statement), 500), str(error)
        self.judgement = self.typed.judgement if self.typed else None
        if self.typed:
            typed_parts = [statement, *given, *([] if probability is None else [as_scalar(probability)])]
            exact = [
                self.typed.sympy(term) if part.has(sp.Float) else part
                for part, term in zip(typed_parts, self.typed.judgement.terms, strict=True)
            ]
            self.statement, self.given = exact[0], exact[1 : 1 + len(given)]
            self.probability = None if probability is None else exact[-1]

    def at(self, replacements: Mapping[Any, Any]) -> Citation:
        """This claim with terms put for some of its symbols, for use in `using`."""
        terms = {to_term(symbol): to_term(term) for symbol, term in replacements.items()}
        try:
            if self.judgement is not None:
                specialised(self.judgement.as_fact(), terms)
        except StatementError as error:
            raise StatementError(worded(error)) from None
        return Citation(self, terms)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.id!r})"

    def _repr_latex_(self) -> str:
        return claim_as_latex(self.id, self.judgement, self.words)


@dataclass(frozen=True)
class Citation:
    claim: Declaration
    replacements: Mapping[Term, Term]


class PrintedStep:
    """A step as the source prints it. It should follow from the claim's hypotheses and what it cites."""

    def __init__(
        self,
        label: str,
        statement: Any,
        given: Any = (),
        using: Any = (),
        probability: Any = None,
        note: str = "",
    ) -> None:
        self.label, self.using, self.note = label, listed(using), note
        self.judgement = _typed(statement, given, probability).judgement


def _register(claim: Declaration) -> str:
    """Hand the claim to the file that is being run, and return the line that made it."""
    frames = []
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals is not globals() and "__name__" in frame.f_globals:
            frames.append(frame)
    owner = next((frame for frame in frames if frame.f_code.co_name == "<module>"), frames[0])
    owner.f_globals.setdefault(CONSTRUCTED, []).append(claim)
    return f"{owner.f_code.co_filename}:{owner.f_lineno}"
