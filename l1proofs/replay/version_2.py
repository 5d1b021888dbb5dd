"""The names that scripts of version 2 import. They build plain terms, and sympy rewrites none of them."""

from fractions import Fraction

from l1proofs.falsify.search.script import NAMES
from l1proofs.falsify.search.witness import recheck
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.terms.term import literal, sqrt

__all__ = ["Fraction", "Judgement", "literal", "recheck", "sqrt"]

globals().update({name: op for op, name in NAMES.items()})
