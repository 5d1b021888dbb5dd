"""The atoms and words of one proof: their values in Rocq, their signs, and the equations between words."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from l1proofs.export.refutations import chained, fraction, listed, poly_data, whole
from l1proofs.export.spelling import AVERAGES, FUNCTIONS, OPAQUE, view
from l1proofs.export.statements import Context
from l1proofs.prover.records import as_term
from l1proofs.trusted.normal_form.atoms import Atoms, Definition
from l1proofs.trusted.normal_form.formula import Formula, conjuncts
from l1proofs.trusted.normal_form.linear_form import MAP, MASK, NOTHING, Action, LinearForm, Word, inner_key
from l1proofs.trusted.normal_form.normaliser import Normaliser
from l1proofs.trusted.normal_form.polynomial import Atom, Poly
from l1proofs.trusted.terms import term as core
from l1proofs.trusted.terms.signatures import SCALAR, VECTOR
from l1proofs.trusted.terms.symbols import Symbol
from l1proofs.trusted.terms.term import NONNEGATIVE, POSITIVE, REAL, Term
from l1proofs.trusted.theories.scalars import Level, Named
from l1proofs.trusted.theories.sparsity import Support
from l1proofs.trusted.theories.vectors import Inner, Norm1, Norm2, NormInf, VectorSymbol

NORMS = {Norm1: "norm1", Norm2: "norm2", NormInf: "norm_inf"}
LINEAR_MAPS = {core.Masked: "masked", core.Image: "image", core.Correlations: "adjoint"}
OF_A_POLYNOMIAL = {
    core.Whole: ("", "positive_ok {G} {p} yes", "nonnegative_ok {G} {p} yes"),
    core.Pow: ("sqrt", "sqrt_lt_R0 _ (positive_ok {G} {p} yes)", "sqrt_pos {x}"),
    core.Exp: ("exp", "exp_pos {x}", ""),
    core.Log: ("ln", "log_positive {G} {p} yes", "log_nonnegative {G} {p} yes"),
    core.Abs: ("Rabs", "", "Rabs_pos {x}"),
    core.Sign: ("sign", "", ""),
}
"""The function, and why it is positive or non-negative when the normal form says so."""


class OwnedFacts(Atoms):
    """It notes which atom each fact is about."""

    def __init__(self) -> None:
        super().__init__()
        self.owners: dict[Formula, Atom] = {}

    def declare(self, definition: Definition, *args: Any, **options: Any) -> Poly:
        before, atom = len(self.facts), super().declare(definition, *args, **options)
        for fact in self.facts[before:]:
            self.owners |= dict.fromkeys(conjuncts(fact), self.number(definition))
        return atom


class AtomTable:
    """In the script, atom k is `env k`, equation `Ek` defines it, and `G` holds all the signs."""

    def __init__(self, context: Context, normaliser: Normaliser) -> None:
        self.context, self.spell, self.normaliser = context, context.spell, normaliser
        self.atoms = normaliser.atoms = OwnedFacts()
        self._values: dict[Atom, str] = {}
        self._equations: list[str] = []
        self._ranges: list[str] = []
        self._words: dict[Word, tuple[int, str]] = {}
        self._lemmas: dict[str, str] = {}

    def normal(self, term: Term) -> Any:
        return self.normaliser.normal(term, {})

    def script(self) -> list[str]:
        def table(rows: Iterable[tuple[int, str]], otherwise: str) -> str:
            return f"fun k : Z => match k with {''.join(f'{k}%Z => {x} | ' for k, x in rows)}_ => {otherwise} end"

        scalars = ((atom, f"a{atom}") for atom in self._values if atom in self.atoms.signs)
        return [
            *(f"pose (a{atom} := {value})." for atom, value in self._values.items()),
            f"pose (env := {table(scalars, '0')}).",
            f"pose (word := ({table(self._words.values(), 'fun _ => 0')}) : Z -> nat -> R).",
            *self._equations,
            "pose proof (I : ranged env R_0) as G0.",
            *(f"pose proof ({proof}) as G{k + 1}; clear G{k}." for k, proof in enumerate(self._ranges)),
            f"rename G{len(self._ranges)} into G.",
            *(tactic.replace("?", name, 1) for tactic, name in self._lemmas.items()),
        ]

    def lemma(self, tactic: str) -> str:
        """The name of what a tactic proves. The tactic has ? in place of it."""
        return self._lemmas.setdefault(tactic, f"V{len(self._lemmas)}")

    def poly(self, poly: Poly) -> str:
        for atom in poly.atoms:
            self.define(atom)
        return poly_data(poly)

    def word(self, word: Word) -> int:
        text = self.word_text(word)
        return self._words.setdefault(word, (len(self._words), text))[0]

    def words(self, form: LinearForm) -> list[Word]:
        return sorted(form.terms, key=self.word)

    def form(self, form: LinearForm) -> str:
        return chained((f"Lx {self.word(w)} {self.poly(form.terms[w])}" for w in self.words(form)), "L0")

    def word_text(self, word: Word) -> str:
        if word.actions:
            return self._acted(word.actions[-1], self.word_text(Word(word.base, word.actions[:-1])))
        self.define(word.base)
        return f"a{word.base}"

    def _acted(self, action: Action, vector: str) -> str:
        by = self.spell(self.normaliser.opaque[action.atom])
        if action.kind == MASK:
            return f"(masked {vector} {by})"
        return f"({'image' if action.kind == MAP else 'adjoint'} {by} {vector})"

    def evaluated(self, normal: Any, vector_type: str = "") -> str:
        if isinstance(normal, Poly):
            return f"(eval env {self.poly(normal)})"
        return f"(leval env word {self.form(normal)} : {vector_type})"

    def _written_out(self, normal: Any, vector_type: str = "") -> str:
        """What `evaluated` computes to. `env` cannot be mentioned in the values that it lists."""
        if isinstance(normal, LinearForm):
            links = (
                f"{self._written_out(normal.terms[w])} * {self.word_text(w)} i +" for w in self.words(normal)
            )
            return f"((fun i : nat => {chained(links, '0')}) : {vector_type})"
        self.poly(normal)
        products = (
            f"Q2R (Qmake {fraction(c)}) * {chained((f'powerRZ a{a} {whole(e)} *' for a, e in monomial), '1')} +"
            for monomial, c in normal.terms.items()
        )
        return chained(products, "0")

    def polynomial_of(self, atom: Atom) -> tuple[core.Operator, Poly] | None:
        op, *parts = self.atoms.definitions[atom]
        if op is Named:
            return core.Whole, self.normal(self.normaliser.opaque[atom].body)
        return (op, parts[0]) if op in OF_A_POLYNOMIAL else None

    def arguments(self, term: Term, write: Callable[[Any, str], str]) -> list[str]:
        """The parts of an opaque function, with each number and vector in normal form."""
        parts = view(term)[1]
        return [
            write(self.normal(part), self.spell.type(part))
            if part.sort in (SCALAR, VECTOR)
            else self.spell(part)
            for part in parts
        ]

    def _value(self, atom: Atom, write: Callable[..., str]) -> str:
        op, *parts = self.atoms.definitions[atom]
        if found := self.polynomial_of(atom):
            return f"{OF_A_POLYNOMIAL[found[0]][0]} {write(found[1])}"
        if op is core.Max:
            return f"greatest {write(parts[0])} {listed(map(write, parts[1:]))}"
        if op is Inner:
            return f"inner {self.word_text(parts[0])} {self.word_text(parts[1])}"
        if op in NORMS:
            return f"{NORMS[op]} {write(parts[0], self.spell.type(as_term(parts[0], self.normaliser)))}"
        term = self.normaliser.opaque.get(atom) or op(*(as_term(part, self.normaliser) for part in parts))
        head = view(term)[0]
        return " ".join([OPAQUE[head], *self.arguments(term, write)]) if head in OPAQUE else self.spell(term)

    def define(self, atom: Atom) -> str:
        if atom not in self._values:
            self._values[atom] = self._value(atom, self._written_out)
            own = f"env {atom}%Z" if atom in self.atoms.signs else f"a{atom}"
            self._equations.append(
                f"pose proof (eq_refl : {own} = {self._value(atom, self.evaluated)}) as E{atom}."
            )
            if (sign := self.atoms.signs.get(atom, REAL)) != REAL:
                self._within(atom, sign.capitalize(), self._sign(atom, sign))
            if atom in self.atoms.below_one:
                self._within(atom, "BelowOne", self.context.assumption(self.normaliser.opaque[atom]))
            if atom in self.atoms.at_least_one:
                length = self.context.assumption(self.normaliser.opaque[atom])
                self._within(atom, "AtLeastOne", f"length_at_least_one {length}")
        return f"E{atom}"

    def _within(self, atom: Atom, kind: str, proof: str) -> None:
        self._ranges.append(f"ranged_also G{len(self._ranges)} {atom} {kind} E{atom} ({proof})")

    def _sign(self, atom: Atom, sign: str) -> str:
        (op, *parts), so_far = self.atoms.definitions[atom], f"G{len(self._ranges)}"
        if op is core.Max:
            k = [self.atoms.sign(part) for part in parts].index(sign)
            first, *others = map(self.evaluated, parts)
            reason = f"({sign}_ok {so_far} {self.poly(parts[k])} yes)"
            return f"greatest_within {sign.capitalize()} {k} {first} {listed(others)} yes {reason}"
        if found := self.polynomial_of(atom):
            reason = OF_A_POLYNOMIAL[found[0]][1 if sign == POSITIVE else 2]
            return reason.format(G=so_far, p=self.poly(found[1]), x=self.evaluated(found[1]))
        if op in NORMS:
            return self._value(atom, self.evaluated).replace(" ", "_nonnegative ", 1)
        term = self.normaliser.opaque[atom]
        head = view(term)[0]
        if head in OPAQUE:
            return " ".join([f"{FUNCTIONS[head]}_nonnegative", *self.arguments(term, self.evaluated)])
        if op in AVERAGES:
            is_one = head == "normal_integrable"
            return "Rle_0_1" if is_one else f"{AVERAGES[op]}_nonnegative {self.spell.variable(term.args[0])}"
        assumed = self.context.assumption(term)
        if core.is_length(term):
            return f"length_positive {assumed}"
        if op is Symbol and sign == NONNEGATIVE:
            return f"ltac:(generalize {assumed}; clear; change (within Nonnegative ?x) with (0 <= x); lra)"
        return f"proj1 {assumed}" if op is Level else assumed

    def action(self, term: Term) -> Action:
        """What a mask or a matrix does to its vector, as the normal form shows on a vector of no other use."""
        probe = VectorSymbol(term.key, term.v.length)
        (word,) = self.normal(term.op(*(probe if part is term.v else part for part in term.args))).terms
        return word.actions[0]

    def acted_on(self, word: Word, action: Action) -> str:
        """Why an action takes a word to its normal form."""
        result = word.then(action)
        if result.actions == (*word.actions, action):
            return "eq_refl"
        masks = {each for each in (*word.actions, action) if each.kind == MASK}
        sets = [self.spell(self.normaliser.opaque[mask.atom]) for mask in sorted(masks)]
        tactics = ["by_entries i"]
        if action.fixes == word.base != NOTHING:
            own = self.normaliser.opaque[action.atom]
            lemma = (
                f"outside_support {self.spell(own.v)}"
                if own.op is Support
                else f"outside_coordinate {self.spell(own)}"
            )
            tactics.append(f"generalize ({lemma} i : {self.spell(own)} i = false -> a{word.base} i = 0)")
        tactics += [f"destruct {', '.join(f'({each} i)' for each in sets)}", "clear", "auto using eq_sym"]
        equation = f"{self._acted(action, self.word_text(word))} = {self.word_text(result)}"
        return self.lemma(f"assert (? : {equation}) by ({'; '.join(tactics)}).")

    def inner_atom(self, first: Word, second: Word) -> tuple[Atom, str]:
        """The atom of an inner product, and why: the moves of `inner_key`, up to where they reach it."""
        key, text, links = inner_key(first, second), self.word_text, []
        atom, start = self.atoms.number((Inner, *key)), f"inner {text(first)} {text(second)}"
        while (first, second) != key:
            if not first.actions:
                links.append(f"eq_trans (inner_symmetric {text(first)} {text(second)})")
                first, second = second, first
                continue
            action, first = first.actions[-1], Word(first.base, first.actions[:-1])
            lemma = {MASK: "inner_masked", MAP: "inner_image"}.get(action.kind, "inner_adjoint")
            by = self.spell(self.normaliser.opaque[action.atom])
            links.append(f"eq_trans ({lemma} {by} {text(first)} {text(second)})")
            if (reason := self.acted_on(second, action.transposed)) != "eq_refl":
                links.append(f"eq_trans (f_equal (inner {text(first)}) {reason})")
            second = second.then(action.transposed)
        proof = chained(links, f"(eq_sym {self.define(atom)})")
        return atom, self.lemma(f"pose proof ({proof} : {start} = env {atom}%Z) as ?.")
