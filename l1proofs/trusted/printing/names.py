"""How names are spelt. Each pretty form belongs to one name, and any other is shown as typed, or quoted."""

from __future__ import annotations

import re

from l1proofs.trusted.terms.signatures import SCALAR, VECTOR
from l1proofs.trusted.terms.term import Term
from l1proofs.trusted.terms.traversal import walk

GREEK = dict(
    zip(
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon"  # noqa: SIM905
        " phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(),
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        strict=True,
    )
)
MATHEMATICAL_NAME = re.compile(
    r"(?P<stem>[A-Za-z]+)(?:_(?P<accent>hat|tilde|bar))?(?:(?P<star>_star)|\^(?P<above>0))?"
    r"(?:_(?P<index>[0-9]+)|_(?P<word>[A-Za-z]+))?(?P<primes>'*)"
)
"""The only superscript is 0, as in β⁰: a symbol named x^2 must not pass for a square."""
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]*'*|(env|sd)\([A-Za-z][A-Za-z0-9_]*\)")
# The notation has its own use for these spellings, as for π, Λₘᵢₙ and Xv.
_WORDS, _CONSTANTS = ("true", "false", "not", "and", "or"), ("pi", "Lambda_min", "Lambda_max")
_FUNCTIONS = ("exp", "log", "max", "min", "sign", "Pr", "colnorms", "rowmax", "reach", "cover")
_LIKE_A_PRODUCT = re.compile(rf"(?!({'|'.join(GREEK)})(?![A-Za-z]))[A-Z][A-Za-z].*")
# No control, combining or invisible character, no letter that looks like another, and no closing quote.
_UNCLEAR = re.compile(rf'[^ -~À-ÖØ-öø-ÿ{"".join(GREEK.values())}₀-₉⁰¹²³⁴-⁹‖≤≥√∞′]|["\\]|(?<= ) ')


def quoted(text: str) -> str:
    """Any text on one line, in quotes that it cannot close. Different texts look different."""
    return "“" + _UNCLEAR.sub(lambda match: f"\\u{{{ord(match[0]):x}}}", text) + "”"


def parsed(name: str, sort: str) -> tuple[str, ...] | str:
    """The groups of a mathematical name, or else the text to show for it."""
    if name in _WORDS or (sort == VECTOR and _LIKE_A_PRODUCT.fullmatch(name)):
        return quoted(name)
    if sort in ("margin", "norm") and name in _FUNCTIONS:
        return quoted(name)
    if sort == "norm" and "_star" in name:  # R∗ is the dual of R
        return quoted(name)
    if sort == SCALAR and name in _CONSTANTS:
        return name
    if match := MATHEMATICAL_NAME.fullmatch(name):
        return match.groups("")
    return name if _IDENTIFIER.fullmatch(name) else quoted(name)


def unused_name(name: str, *terms: Term) -> str:
    """A name for a bound variable that captures nothing in the terms."""
    taken = {term.name for term in walk(*terms, into_names=False)}
    while name in taken:
        name += "'"
    return name
