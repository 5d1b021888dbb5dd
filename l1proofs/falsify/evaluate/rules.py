"""The operators that floats compute in a way of their own: faster than the exact rule, or by a solver."""

from l1proofs.trusted.terms.instance import Rule
from l1proofs.trusted.terms.term import Operator

RULES: dict[Operator, Rule] = {}
