"""Proofs that terms equal their normal forms, and that statements give their formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from l1proofs.export.atoms import LINEAR_MAPS, NORMS, OF_A_POLYNOMIAL, AtomTable
from l1proofs.export.refutations import RELATIONS, chained, fraction, listed, whole
from l1proofs.export.spelling import AVERAGES, OPAQUE, held, not_in_library, view
from l1proofs.export.statements import sign_condition
from l1proofs.prover.records import as_term
from l1proofs.trusted.errors import Unsupported
from l1proofs.trusted.normal_form.formula import FALSE, Formula, Literal, Some, compare
from l1proofs.trusted.normal_form.linear_form import LinearForm
from l1proofs.trusted.normal_form.polynomial import Atom, Poly
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.signatures import SCALAR, VECTOR
from l1proofs.trusted.terms.symbols import Symbol, kinds_of, signs_of
from l1proofs.trusted.terms.term import POSITIVE, REAL, Term
from l1proofs.trusted.terms.traversal import find
from l1proofs.trusted.theories.chance import Probability
from l1proofs.trusted.theories.scalars import Level, Named
from l1proofs.trusted.theories.selections import Above, Difference, Intersection, Union
from l1proofs.trusted.theories.vectors import Coordinate, NamedVector, Norm2, Size

ARITHMETIC = {"+": "val_add", "-": "val_sub", "*": "val_mul", "opposite": "val_neg"}
CONNECTIVES = ("and", "or", "not", "implies", "true", "false")
COMPARISONS = {"<=": "le", "<": "lt", ">=": "ge", ">": "gt", "=": "eq", "!=": "ne"}
SPECIAL_VALUES = {
    ("sqrt", 0): "0 0 sqrt_0",
    ("sqrt", 1): "1 1 sqrt_1",
    ("exp", 1): "0 1 exp_0",
    ("ln", 0): "1 0 ln_1",
}
"""By function and value."""
MASKS: dict[core.Operator, Callable[..., Term]] = {
    core.Complement: lambda v, S: v - v[S],
    Intersection: lambda v, S, T: v[S][T],
    Union: lambda v, S, T: v[S] + (v - v[S])[T],
    Difference: lambda v, S, T: v[S] - v[S][T],
}
"""As the normal form writes the mask of a set that is made of others."""
GUARDED = "G_guarded"
"""The signs, and that the divisors of the present relation are not zero."""


class Reading:
    def __init__(self, table: AtomTable, same_average: Callable[[Term, Term], str]) -> None:
        self.table, self.context, self.spell, self.normal = table, table.context, table.spell, table.normal
        self._same_average = same_average
        self._divisors: set[Atom] = set()
        self._proofs: dict[Term, str] = {}

    def statement(self, statement: Term) -> str:
        head, parts = view(statement)
        if head in CONNECTIVES:
            return f"({' '.join([f'reads_{head}', *map(self.statement, parts)])})"
        if head not in COMPARISONS:
            raise not_in_library(statement)
        for each in find(Above, statement):
            if self.spell(each) != self.spell(first := self.table.normaliser.opaque[self.normal(each)]):
                raise Unsupported("the proof takes {} for {}, which Rocq cannot yet follow", each, first)
        conditions = self._conditions(self.table.normaliser.conditions(statement))
        proof = f"(reads_{COMPARISONS[head]} {self.value(parts[0])} {self.value(parts[1])})"
        return (
            f"(reads_guarded G {listed(conditions)} yes (fun {GUARDED} => {proof}))" if conditions else proof
        )

    def _conditions(self, conditions: Iterable[Formula]) -> list[str]:
        self._divisors, written = set(), []
        for condition in conditions:
            if isinstance(condition, Literal):
                written.append(f"Compares {RELATIONS[condition.relation]} {self.table.poly(condition.poly)}")
            elif condition == FALSE:
                written.append("Compares Above P0")
            else:
                assert isinstance(condition, Some) and isinstance(condition.parts[0], Literal)
                (atom,) = condition.parts[0].poly.atoms
                self._divisors.add(atom)
                self.table.define(atom)
                written.append(f"Divisor {atom}")
        return written

    def _nonzero(self, atoms: Iterable[Atom]) -> str:
        doubtful = {atom for atom in atoms if self.table.atoms.signs[atom] != POSITIVE}
        for atom in doubtful - self._divisors:
            term = as_term(Poly.atom(atom), self.table.normaliser)
            raise Unsupported("the Rocq library cannot yet divide by {} inside a Gaussian tail", term)
        return GUARDED if doubtful else "G"

    def _own_value(self, poly: Poly) -> str:
        return f"(val_eval {self._nonzero(poly.denominators)} {self.table.poly(poly)} yes)"

    def _own_vector(self, form: LinearForm) -> str:
        signs = self._nonzero(atom for poly in form.terms.values() for atom in poly.denominators)
        return f"(lval_eval word {signs} {self.table.form(form)} yes)"

    def value(self, term: Term) -> str:
        """A proof of `val` for a number, and of `lval` for a vector."""
        if term not in self._proofs:
            head, parts = view(term)
            while term.op in (core.Add, core.Mul) and len(term.args) == 1:
                term = term.args[0]
            proof = f"({self._vector(term) if term.sort == VECTOR else self._scalar(term, head, parts)})"
            if GUARDED in proof or head in (*ARITHMETIC, "/", "^", "number"):
                return proof
            normal = self.normal(term)
            is_vector = term.sort == VECTOR
            checked = (
                f"lval_is {self.table.form(normal)}" if is_vector else f"val_is {self.table.poly(normal)}"
            )
            self._proofs[term] = self.table.lemma(f"pose proof ({checked} {proof} yes) as ?.")
        return self._proofs[term]

    def _scalar(self, term: Term, head: str, parts: Sequence[Term]) -> str:
        if head == "number":
            return f"val_whole env {whole(term.value.numerator)}"
        if head in ARITHMETIC:
            return " ".join([ARITHMETIC[head], *map(self.value, parts)])
        if head in ("/", "inverse"):
            rule, signs = "val_div" if head == "/" else "val_inv", self._nonzero(self.normal(parts[-1]).atoms)
            return " ".join([rule, signs, *map(self.value, parts), "yes"])
        if head == "^":
            return f"val_pow {parts[1]} {self.value(parts[0])}"
        if head == "real power":
            return self.value(core.Exp(held(term.exponent) * core.Log(term.base)))
        if head == "abs":
            return self._absolute(self.normal(term.x), self.value(term.x))
        if head in ("max", "min"):
            return self._extreme(term)
        if head == "Inner":
            return self._inner(
                self.normal(term.u), self.normal(term.v), self.value(term.u), self.value(term.v), term.u
            )
        if term.op in NORMS:
            return self._norm(term)
        if term.op is Size and term.S.op is Coordinate:
            return f"val_as (val_whole env 1) (size_coordinate {self.context.assumption(term.S)})"
        if term.op is Size and term.S.op is core.Complement:
            return f"val_as {self.value(term.S.length - Size(term.S.S))} (size_complement {self.spell(term.S.S)})"
        if head in ("whole", "sqrt", "exp", "log", "sign") or term.op is Named:
            return self._function(term, head, parts[-1])
        atom = self.normal(term).as_atom
        if atom is None:
            raise not_in_library(term)
        return f"val_atom env {atom} {self._is_atom(term, atom)}"

    def _function(self, term: Term, head: str, inside: Term) -> str:
        result, poly, proof = self.normal(term), self.normal(inside), self.value(inside)
        function = "ln" if head == "log" else head
        if (function, result.value) in SPECIAL_VALUES:
            return f"val_special {function} {SPECIAL_VALUES[function, result.value]} {proof} yes"
        if head in ("whole", "Named") and result == poly:
            return proof
        (atom,) = result.atoms
        equation = self.table.define(atom)
        if head in ("whole", "Named"):
            return self._multiple(
                "val_multiple", atom, poly.scaled(1 / result.leading), result.leading, proof
            )
        return f"val_function env {function} {atom} {self.table.poly(poly)} {equation} {proof} yes"

    def _multiple(self, rule: str, atom: Atom, unit: Poly, factor: Fraction, proof: str) -> str:
        defined = f"{self.table.define(atom)} (proj1 {self._own_value(unit)})"
        return f"{rule} env {atom} {self.table.poly(unit)} (Qmake {fraction(factor)}) {defined} {proof} yes"

    def _absolute(self, poly: Poly, proof: str) -> str:
        for rule, candidate in (("abs_kept", poly), ("abs_flipped", -poly)):
            if self.table.atoms.sign(candidate) != REAL:
                return f"{rule} G {proof} yes"
        (atom,) = self.table.atoms.absolute(poly).atoms
        return self._multiple("val_abs", atom, poly.scaled(1 / poly.leading), poly.leading, proof)

    def _extreme(self, term: Term) -> str:
        (atom,) = self.normal(term).atoms
        _, *polys = self.table.atoms.definitions[atom]
        sign, function = ("", "Rmax") if term.op is core.Max else ("- ", "Rmin")
        signed = [-self.normal(part) if sign else self.normal(part) for part in term.args]
        xs, rs = [f"s{k}" for k in range(len(signed))], [f"r{k}" for k in range(len(polys))]
        premises = "".join(
            f"{sign}{x} = r{polys.index(poly)} -> " for x, poly in zip(xs, signed, strict=True)
        )
        goal = f"{sign}{chained((f'{function} {x}' for x in xs[:-1]), xs[-1])} = greatest r0 {listed(rs[1:])}"
        lemma = self.table.lemma(
            f"assert (? : forall {' '.join(xs + rs)} : R, {premises}{goal}) by extremes."
        )
        proofs = (f"(val_neg {self.value(part)})" if sign else self.value(part) for part in term.args)
        equal = (
            f"(val_eq {self.table.poly(p)} {proof} yes)" for p, proof in zip(signed, proofs, strict=True)
        )
        applied = " ".join([lemma, *"_" * len(xs + rs), *equal])
        proof = f"val_atom env {atom} (eq_trans ({applied}) (eq_sym {self.table.define(atom)}))"
        return f"val_of_opposite ({proof})" if sign else proof

    def _inner(self, u: LinearForm, v: LinearForm, u_proof: str, v_proof: str, of_its_length: Term) -> str:
        table = self.table
        rows = [[table.inner_atom(first, second) for second in table.words(v)] for first in table.words(u)]
        atoms = listed(listed(atom for atom, _ in row) for row in rows)
        reasons = chained((f"conj {chained((f'conj {why}' for _, why in row), 'I')}" for row in rows), "I")
        length = self.context.name(of_its_length.length)
        forms = f"{table.form(u)} {table.form(v)} {atoms}%Z"
        return f"val_inner {length} {forms} {self._as(u, u_proof)} {self._as(v, v_proof)} {reasons}"

    def _as(self, form: LinearForm, proof: str) -> str:
        return f"(lval_is {self.table.form(form)} {proof} yes)"

    def _norm(self, term: Term) -> str:
        name, length, form = NORMS[term.op], self.context.name(term.v.length), self.normal(term.v)
        scales = f"(@{name}_scaled {length} : homogeneous (@{name} {length}))"
        if not form.terms:
            return f"val_no_norm {scales} {self.value(term.v)} yes"
        factor, unit = form.factored()
        atom, own = self.table.atoms.number((term.op, unit)), self._own_value(factor)
        definition = f"{atom} {self.table.form(unit)} {self.table.define(atom)} {self._own_vector(unit)}"
        return (
            f"val_norm {scales} {definition} {self.value(term.v)} {own} ({self._absolute(factor, own)}) yes"
        )

    def _is_atom(self, term: Term, atom: Atom) -> str:
        """Why a term that the normal form does not look into equals its atom."""
        (head, parts), defined = view(term), f"(eq_sym {self.table.define(atom)})"
        first = self.table.normaliser.opaque[atom]
        if view(first)[0] != head:
            raise not_in_library(term)
        if term.op in AVERAGES and self.spell(term) != self.spell(first) and head not in OPAQUE:
            return f"(eq_trans {self._same_average(term, first)} {defined})"
        varying = {k: part for k, part in enumerate(parts) if part.sort in (SCALAR, VECTOR)}
        if head not in OPAQUE or not varying:
            return defined
        variables = " ".join(
            f"(s{k} : {self.spell.type(part).replace('nat', 'R')})" for k, part in varying.items()
        )
        body = " ".join(f"s{k}" if k in varying else self.spell(part) for k, part in enumerate(parts))
        equal = " ".join(
            f"(lval_eq {self.table.form(self.normal(part))} {self.value(part)} yes)"
            if part.sort == VECTOR
            else f"(val_eq {self.table.poly(self.normal(part))} {self.value(part)} yes)"
            for part in varying.values()
        )
        rule = "f_equal" if len(varying) == 1 else f"f_equal{len(varying)}"
        return f"(eq_trans ({rule} (fun {variables} => {OPAQUE[head]} {body}) {equal}) {defined})"

    def _vector(self, term: Term) -> str:
        op, table, length = term.op, self.table, self.context.name(term.length)
        if op is NamedVector:
            return self.value(term.body)
        if op in (core.Sum, core.Scaled):
            return " ".join(
                ["lval_plus" if op is core.Sum else "lval_scaled", length, *map(self.value, term.args)]
            )
        if op is core.Masked and term.S.op in MASKS:
            v, sets = term.v, term.S.args
            reason = " ".join([f"on_{term.S.op.tag.lower()}", *map(self.spell, (v, *sets))])
            return f"lval_as {self.value(MASKS[term.S.op](v, *sets))} ({reason})"
        if op not in core.LINEAR:
            self.spell(term)
            (word,) = self.normal(term).terms
            return f"lval_word env word {table.word(word)} {self._is_atom(term, word.base)}"
        form, by = self.normal(term.v), term.S if op is core.Masked else term.X
        linear, action, words = (
            f"({LINEAR_MAPS[op]}_linear {self.spell(by)})",
            table.action(term),
            table.words(form),
        )
        results = listed(table.word(word.then(action)) for word in words)
        reasons = chained((f"conj {table.acted_on(word, action)}" for word in words), "I")
        return f"lval_linear {linear} {table.form(form)} {results}%Z {self._as(form, self.value(term.v))} {reasons}"

    def atom_facts(self, atom: Atom) -> str:
        """A proof of all that the normal form knows of an atom."""
        table = self.table
        (op, *parts), equation = table.atoms.definitions[atom], table.define(atom)
        found = table.polynomial_of(atom)
        polys = (
            [found[1]]
            if found
            else parts
            if op is core.Max
            else parts[0].terms.values()
            if op is Norm2
            else []
        )
        divisors = sorted(
            {a for poly in polys for a in poly.denominators if table.atoms.signs[a] != POSITIVE}
        )
        conditions = self._conditions(compare(Poly.atom(a), "!=") for a in divisors)
        facts = []
        if found and found[0] not in (core.Exp, core.Log):
            function = OF_A_POLYNOMIAL[found[0]][0]
            rule = {"": "equation_ok", "sqrt": "root_fact", "Rabs": "abs_fact", "sign": "sign_fact"}[function]
            facts = [f"({rule} {atom} {self._own_value(found[1])} {equation})"]
        elif op is core.Max:
            first, *others = map(table.poly, parts)
            facts = [f"(max_fact {self._nonzero(divisors)} {atom} {first} {listed(others)} yes {equation})"]
        elif op is Norm2:
            unit, own = parts[0], self._own_vector(parts[0])
            square = self._inner(unit, unit, own, own, as_term(unit, table.normaliser))
            facts = [f"(square_fact {atom} ({square}) {equation} (inner_nonnegative _))"]
        elif not found and atom in table.normaliser.opaque:
            facts = self._range(table.normaliser.opaque[atom], atom)
        if conditions:
            facts = [f"(guard G {listed(conditions)} yes (fun {GUARDED} => {fact}))" for fact in facts]
        return chained((f"also {fact}" for fact in (f"(range_fact G {atom})", *facts)), "nothing")

    def _range(self, term: Term, atom: Atom) -> list[str]:
        head, equation, assumed = view(term)[0], self.table.define(atom), self.context.assumption
        stated: list[tuple[Term, str]] = []
        is_whole = ""
        if core.is_length(term):
            is_whole = f"length_whole {self.context.name(term)}"
        elif term.op is Symbol:
            stated = [(relation, assumed(term)) for relation in sign_condition(term, term)]
            if kinds_of(term) and signs_of(term) == {-1, 1}:
                raise Unsupported("what is assumed of {} is not yet in the Rocq library", term)
            is_whole = assumed(term, len(stated)) if kinds_of(term) else ""
        elif term.op is Level:
            stated = [(term < 1, f"(proj2 {assumed(term)})")]
        elif term.op is Probability:
            rule = "normal_tail_at_most" if head in OPAQUE else "Pr_at_most"
            stated = [(term <= 1, f"({rule} _)")]
        elif term.op.is_whole:
            is_whole = " ".join([f"{OPAQUE[head]}_whole", *self.table.arguments(term, self.table.evaluated)])
            stated = (
                [(term <= term.S.length, f"(size_at_most {self.spell(term.S)})")] if term.op is Size else []
            )
        facts = [f"(stated {self.statement(statement)} {proof})" for statement, proof in stated]
        return facts + [f"(integer_fact {atom} {equation} ({is_whole}))"] * bool(is_whole)
