"""Printing what results hold beside plain terms: users' sympy expressions, and numbers such as roots of polynomials."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy as sp

from l1proofs.language.translation import to_term
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.printing import terms
from l1proofs.trusted.terms.term import Term


def _shown(value: Any, of_term: Callable[[Term], str], of_sympy: Callable[[Any], str]) -> str:
    try:
        return of_sympy(value) if isinstance(value, float | sp.Float) else of_term(to_term(value))
    except StatementError:
        return of_sympy(value)


def as_text(value: Any) -> str:
    return _shown(value, terms.as_text, sp.sstr)


def as_latex(value: Any) -> str:
    return _shown(value, terms.as_latex, sp.latex)
