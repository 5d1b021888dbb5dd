"""Terms, and the operators that every theory may use.

A term is an operator applied to terms. Building one checks sorts and shapes, and evaluates nothing. Equal
terms are one object. A term describes itself in full (a lasso solution holds its design, response and
penalty), so an axiom is true of any well-formed arguments and needs no model.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from l1proofs.trusted import limits
from l1proofs.trusted.errors import StatementError
from l1proofs.trusted.terms.signatures import LENGTH, SCALAR, STATEMENT, TEXT, VECTOR, Part, Signature

POSITIVE, NONNEGATIVE, REAL = "positive", "nonnegative", "real"
SOURCE, AVERAGE = "source", "average"


@dataclass(frozen=True, eq=False, repr=False)
class Operator:
    tag: str
    """Its name in certificates, which never changes."""
    written: str
    """Its signature."""
    _: KW_ONLY
    text: str = ""
    tex: str = ""
    """Templates over the names of its parts. A named term prints as its name, with these after it."""
    meaning: str | Callable[[Term, Callable[[Term], str]], str] = ""
    """The line that defines it in a printed theorem: a template, where {self} is the term, or a function."""
    sign: str = REAL
    is_whole: bool = False
    """The kernel takes the sign, and that the value is an integer, as facts."""
    chance: str = ""
    """SOURCE if it is random by itself, AVERAGE if it is fixed whatever its parts are."""
    check: Callable[[Term], None] | None = None
    """Raises StatementError if the parts do not fit together, beyond what the signature says."""
    domain: Callable[[Term], Sequence[Term]] | None = None
    """The relations under which it exists. Every proof that mentions it must show them."""
    value: Callable[[Term, Any], Any] | None = None
    """Its value on an `Instance`."""
    admits: Callable[[Term, Any, Any], bool] | None = None
    """Only for a leaf, whose value an instance chooses: whether a value meets the leaf's assumptions."""
    read: Callable[[Term, Any, Any], Any] | None = None
    """A leaf's value from its data, where that is not a number or nested lists of numbers."""
    is_variable: bool = False
    binds: bool = False
    """Whether its parts may hold a `Bound` variable of its own. Its `check` must refuse any other."""

    @cached_property
    def signature(self) -> Signature:
        signature = Signature(self.written)
        for part in signature.positions:  # a `__getattr__` would slow down every other attribute of a term
            if not hasattr(Term, part):
                setattr(Term, part, _part_named(part))
        return signature

    def __call__(self, *args: Any) -> Term:
        return _built(self, tuple([arg if type(arg) is Term else literal(arg) for arg in args]))

    def __repr__(self) -> str:
        return self.tag


def _part_named(part: str) -> property:
    def get(term: Term) -> Term:
        if (position := term.op.signature.positions.get(part)) is None:
            raise AttributeError(f"{term.op.tag} has no part {part!r}")
        return term.args[position]

    return property(get)


class Term:
    """Each part is also an attribute, under the name that the signature gives it."""

    __slots__ = ("op", "args", "value", "sort", "shape", "name", "is_random", "is_pattern", "depth", "size")
    __slots__ += ("is_open", "key", "_domain", "__weakref__")  # type: ignore[assignment]
    op: Operator
    args: tuple[Term, ...]
    value: Any
    """The Fraction of a number, the string of a text, and otherwise None."""
    sort: str
    shape: tuple[Term, ...]
    name: str | None
    is_random: bool
    is_pattern: bool
    """Whether it holds a variable of an axiom."""
    is_open: bool
    """Whether it holds a `Bound` variable outside its binder. It then has no value and no normal form."""
    depth: int
    size: int
    key: str
    """A digest that is the same in every run, for seeds and for ordering."""
    _domain: tuple[Term, ...] | None

    if TYPE_CHECKING:

        def __getattr__(self, part: str) -> Term: ...

    @property
    def domain(self) -> tuple[Term, ...]:
        if (domain := self._domain) is None:  # on first use, as a domain may mention the term
            domain = tuple(self.op.domain(self)) if self.op.domain else ()
            object.__setattr__(self, "_domain", domain)
        return domain

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a term cannot be changed")

    @property
    def n(self) -> Term:
        return self.shape[0]

    length = n

    @property
    def p(self) -> Term:
        return self.shape[1]

    @property
    def T(self) -> _Transposed:
        return _Transposed(self)

    @property
    def is_leaf(self) -> bool:
        return self.op.admits is not None

    def __add__(self, other: Any) -> Term:
        return (Sum if self.sort == VECTOR else Add)(self, other)

    def __radd__(self, other: Any) -> Term:
        return Add(other, self)

    def __neg__(self) -> Term:
        return literal(-self.value) if self.op is Number else -1 * self

    def __sub__(self, other: Any) -> Term:
        return self + -other

    def __rsub__(self, other: Any) -> Term:
        return Add(other, -self)

    def __mul__(self, other: Any) -> Term:
        if self.sort == VECTOR:
            return Scaled(other, self)
        return (Scaled if type(other) is Term and other.sort == VECTOR else Mul)(self, other)

    def __rmul__(self, other: Any) -> Term:
        return literal(other) * self

    def __truediv__(self, other: Any) -> Term:
        return self * (other**-1 if type(other) is Term else 1 / Fraction(other))

    def __rtruediv__(self, other: Any) -> Term:
        return Mul(other, self**-1)

    def __pow__(self, exponent: Any) -> Term:
        return Pow(self, exponent)

    def __matmul__(self, vector: Term) -> Term:
        return Image(self, vector)

    def __getitem__(self, indices: Term) -> Term:
        return Masked(self, indices)

    def __invert__(self) -> Term:
        return self.args[0] if self.op is Complement else Complement(self)

    def __le__(self, other: Any) -> Term:
        return Le(self, other)

    def __lt__(self, other: Any) -> Term:
        return Lt(self, other)

    def __ge__(self, other: Any) -> Term:
        return Ge(self, other)

    def __gt__(self, other: Any) -> Term:
        return Gt(self, other)

    __iter__ = None

    def __bool__(self) -> bool:
        if self.sort == STATEMENT:
            raise TypeError("a statement has no truth value of its own")
        return True

    def __reduce__(self) -> Any:
        return (self.op, self.args) if self.value is None else (literal, (self.value,))

    def __repr__(self) -> str:
        if self.value is not None:
            return str(self.value)
        return self.name or f"{self.op.tag}({', '.join(map(repr, self.args))})"


@dataclass(frozen=True)
class _Transposed:
    matrix: Term

    def __matmul__(self, vector: Term) -> Term:
        return Correlations(self.matrix, vector)


_TERMS: WeakValueDictionary[Any, Term] = WeakValueDictionary()


def literal(value: Any) -> Term:
    """A rational number or a text, as a term."""
    if type(value) not in (int, Fraction, str):
        raise StatementError(f"expected a term, a rational number or a text, not {value!r}")
    if type(value) is str:
        return _built(Text, (), value)
    if max(abs(value.numerator), value.denominator) >= _TOO_LARGE:
        raise limits.PastLimit("the number of digits of a number", limits.MAX_DIGITS)
    return _built(Number, (), Fraction(value))


def _built(op: Operator, args: tuple[Term, ...], value: Any = None) -> Term:
    written = str(value)  # numbers can be chosen so that all their hashes collide, and strings cannot
    limits.spend(7 + len(args) + len(written) / 100)
    if (term := _TERMS.get((op, args, written))) is not None:
        return term
    name = args[0].value if op.signature.is_named and args else None
    shape, size = _shape(op, args), 1 + sum(arg.size for arg in args)
    fields = {
        "op": op,
        "args": args,
        "value": value,
        "sort": op.signature.sort,
        "shape": shape,
        "name": name,
        "is_random": op.chance == SOURCE or (op.chance != AVERAGE and any(a.is_random for a in args)),
        "is_pattern": op.is_variable or any(arg.is_pattern for arg in args),
        "is_open": op.tag == "Bound" or (not op.binds and any(arg.is_open for arg in args)),
        "depth": 1 + max((arg.depth for arg in args), default=0),
        "size": (size + len(written) // 8) if name is None else args[0].size,
        "key": hashlib.sha256(f"{op.tag} {[arg.key for arg in args]} {written}".encode()).hexdigest(),
        "_domain": None,
    }
    term = object.__new__(Term)
    for field, content in fields.items():
        object.__setattr__(term, field, content)
    if term.depth > limits.MAX_DEPTH:
        raise limits.PastLimit("the depth of a term", limits.MAX_DEPTH)
    if size > limits.MAX_SIZE:
        raise limits.PastLimit("the size of a term", limits.MAX_SIZE)
    if name is not None and not name.strip():
        raise StatementError(f"a term's name must not be empty, but that of a {op.tag} is")
    if name is not None and term.is_open:  # substitution stops at a name
        raise StatementError(
            "the name {} would hide an estimator's variable in {}: write the term out, without a name",
            term,
            next(arg for arg in args if arg.is_open),
        )
    if op.check and not term.is_pattern:
        op.check(term)
    return _TERMS.setdefault((op, args, written), term)


def _shape(op: Operator, args: tuple[Term, ...]) -> tuple[Term, ...]:
    """The shape of the result, if the arguments fit the signature."""
    parts = op.signature.spread(len(args))
    if parts is None:
        raise StatementError(f"{op.tag} takes ({op.written.partition(' ->')[0]}), not {len(args)} arguments")
    lengths: dict[str, tuple[Term, Term]] = {}
    for part, arg in zip(parts, args, strict=True):
        _require_kind(op, part, arg)
        found = [(part.name, arg)] if part.kinds == (LENGTH,) else zip(part.lengths, arg.shape, strict=False)
        for letter, length in found:
            first, owner = lengths.setdefault(letter, (length, arg))
            if first is not length:
                raise StatementError("{} has length {}, but {} needs length {}", arg, length, owner, first)
    paths = (letter.split(".") for letter in op.signature.shape)
    return tuple(reduce(getattr, path, args[0]) if path else lengths[letter][0] for letter, *path in paths)


def _require_kind(op: Operator, part: Part, arg: Term) -> None:
    if part.kinds == (LENGTH,):
        if not (is_length(arg) or (arg.op.is_variable and arg.sort == SCALAR)):
            raise StatementError("a length is a positive integer symbol, such as m.n or m.p, not {}", arg)
    elif part.is_choice:
        if not (arg.sort == TEXT and (arg.is_pattern or arg.value in part.kinds)):
            raise StatementError(f"{part.name} must be one of {list(part.kinds)}, not '{{}}'", arg)
    elif (arg.sort if part.kinds[0].islower() else arg.op.tag) not in part.kinds:
        wanted = " or ".join(part.kinds)
        raise StatementError(f"{op.tag} needs a {wanted} as its {part.name}, not the {arg.sort} {{}}", arg)


def is_length(term: Term) -> bool:
    return term.op.tag == "real" and {"integer", "positive"} <= {word.value for word in term.args[1:]}


_TOO_LARGE = 10**limits.MAX_DIGITS

# The normal form and the evaluator give these their meaning. A root needs a base ≥ 0, a negative exponent
# a base ≠ 0, and an exponent that is not a rational literal a base > 0.
Number = Operator("number", "-> scalar")
Text = Operator("text", "-> text")
Add = Operator("add", "*addends: scalar -> scalar")
Mul = Operator("mul", "*factors: scalar -> scalar")
Pow = Operator("pow", "base: scalar, exponent: scalar -> scalar")
Abs, Sign, Exp, Log = (Operator(tag, "x: scalar -> scalar") for tag in ("abs", "sign", "exp", "log"))
Max, Min = (Operator(tag, "*numbers: scalar -> scalar") for tag in ("max", "min"))
Whole = Operator("whole", "x: scalar -> scalar", text="({x})", tex=r"\left({x}\right)")
"""Its argument. The normal form makes one atom of it, as it does of a sum that is divided by."""
PI, E = Operator("pi", "-> scalar")(), Operator("e", "-> scalar")()

_RELATION = "lhs: scalar, rhs: scalar -> statement"
Le, Lt, Ge, Gt, Eq, Ne = (Operator(tag, _RELATION) for tag in ("<=", "<", ">=", ">", "=", "!="))
ACCEPTED_SIGNS = {Ge: {0, 1}, Gt: {1}, Le: {-1, 0}, Lt: {-1}, Eq: {0}, Ne: {-1, 1}}
"""For each relation, the signs of lhs − rhs that make it true."""
And, Or = (Operator(tag, "*parts: statement -> statement") for tag in ("and", "or"))
Not = Operator("not", "statement: statement -> statement")
Implies = Operator("implies", "premise: statement, conclusion: statement -> statement")
TRUE, FALSE = Operator("true", "-> statement")(), Operator("false", "-> statement")()

Sum = Operator("Sum", "u: vector n, v: vector n -> vector n")
Scaled = Operator("Scaled", "factor: scalar, v: vector n -> vector n")
Image = Operator(
    "Image", "X: matrix n p, v: vector p -> vector n", text="{X}{v:operand}", tex="{X} {v:operand}"
)
Correlations = Operator(
    "Correlations",
    "X: matrix n p, v: vector n -> vector p",
    text="{X}ᵀ{v:operand}",
    tex=r"{X}^\top {v:operand}",
)
Masked = Operator(
    "Masked", "v: vector n, S: set n -> vector n", text="{v:operand}[{S}]", tex="{{{v:operand}}}_{{{S}}}"
)
"""The vector with zeros outside the set."""
Complement = Operator("Complement", "S: set n -> set n", text="{S}ᶜ", tex="{{{S}}}^c")
Bound = Operator("Bound", "owner: text, n: length -> vector n")
"""The variable that the estimator of that name minimises over."""

ZERO, ONE, HALF = literal(0), literal(1), literal(Fraction(1, 2))
ARITHMETIC = (Add, Mul, Pow, Abs, Sign, Exp, Log, Max, Min, Whole, PI.op, E.op)
LOGIC = (*ACCEPTED_SIGNS, And, Or, Not, Implies, TRUE.op, FALSE.op)
LINEAR = (Sum, Scaled, Image, Correlations, Masked, Complement)


def sqrt(number: Any) -> Term:
    return Pow(number, HALF)


def both(*statements: Term) -> Term:
    return And(*statements) if len(statements) > 1 else (*statements, TRUE)[0]
