"""For each form of an axiom, the lemma of the library that proves it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from string import Formatter
from typing import NamedTuple

from l1proofs.export.convexity import growth
from l1proofs.export.spelling import held
from l1proofs.export.statements import BY_THEIR_PROBLEM, Context, implication
from l1proofs.trusted.errors import Unsupported
from l1proofs.trusted.terms.axioms import Axiom, Bindings, Form
from l1proofs.trusted.terms.signatures import TEXT
from l1proofs.trusted.terms.term import Exp, Term
from l1proofs.trusted.terms.traversal import substitute
from l1proofs.trusted.theories.chance import Integrable, StandardNormal
from l1proofs.trusted.theories.lasso import LassoSolution
from l1proofs.trusted.theories.matrices import BOUNDED
from l1proofs.trusted.theories.table import AXIOMS


class LibraryLemma(NamedTuple):
    proof: str
    """Over the axiom's variables. {x:assumed} is what is assumed of x, and {X:bounded} bounds its columns."""
    positive: str = ""
    nonnegative: str = ""
    """Variables whose sign the lemma takes as a premise. The kernel has it from the domain of a term."""


def _each(*proofs: str) -> tuple[LibraryLemma, ...]:
    return tuple(map(LibraryLemma, proofs))


def _on_a_cone(name: str) -> LibraryLemma:
    return LibraryLemma(f"law_attained_{name} {{X}} {{S}} {{L}}", nonnegative="L")


_MISSING = LibraryLemma("")
_NOISE = "{epsilon:assumed} {p:assumed} {X:bounded}"
FOR_STAND_INS = {
    "markov": _each("law_markov {Y:variable} {t} {s}"),
    "gaussian_integral": _each("law_gaussian_integral {a} {c}"),
    "union_bound": (LibraryLemma(f"law_union_bound {_NOISE} {{t}} {{n:assumed}}", "sigma"),),
    "subgaussian": _each("law_subgaussian {epsilon:assumed} {f}"),
    "subgaussian_maximum": _each(f"law_subgaussian_maximum {_NOISE} {{s}}"),
}
"""Not proved of true expectations, nor of a true normal variable: see library/Chance.v."""
LAWS: dict[str, tuple[LibraryLemma, ...]] = {
    "exp_sum": _each("law_exp_sum {a} {b}"),
    "exp_log": (LibraryLemma("law_exp_log {a}", "a"),),
    "exp_tangent": _each("law_exp_tangent {a} {b}"),
    "triangle": _each(*(f"law_triangle_{norm} {{u}} {{v}}" for norm in (1, 2, "inf"))),
    "split": _each("law_split {v} {S}"),
    "holder": _each("law_holder {u} {v}"),
    "cauchy_schwarz": _each("law_cauchy_schwarz {u} {v}"),
    "norm_comparison": _each("law_norm_comparison {v} {S}"),
    "full_norm_comparison": _each("law_full_norm_comparison {v}"),
    "unit_norm": _each("law_unit_norm {j:assumed}"),
    "minimum_entry": _each("law_minimum_entry {p:assumed} {v} {c} {S}"),
    "entrywise_order": _each(
        "law_entrywise_order_index {v} {j:assumed}", "law_entrywise_order {p:assumed} {v} {u}"
    ),
    "negative_part": _each("law_negative_part {p:assumed} {v}"),
    "size": _each("law_size {S}"),
    "one_entry": _each("law_one_entry {v} {j:assumed}"),
    "threshold": _each("law_threshold {v} {t} {S}", "law_threshold_support {v} {S}"),
    "entry": (
        *_each(*(f"law_entry_{form} {{j:assumed}}" for form in ("ones", "product {u} {v}", "sign {v}"))),
        _MISSING,
        LibraryLemma("law_entry_masked {v} {S} {j:assumed}"),
    ),
    "entry_range": _each("law_entry_range {v} {j:assumed}"),
    "entry_of_support": _each("law_entry_of_support {v} {j:assumed}"),
    "peak": _each("law_peak {p:assumed} {v}"),
    "peak_column": _each(
        "law_peak_column_normalised {X} {p:assumed} {v} {X:assumed}",
        "law_peak_column_bounded {X} {p:assumed} {v} {X:bounded}",
    ),
    "longest_column": _each(
        "law_longest_column {X} {j:assumed}", "law_longest_column_peak {X} {p:assumed} {v}"
    ),
    "sign_vector": _each("law_sign_vector {v}"),
    "support": _each("law_support {v}"),
    "count": _each("law_count {v} {S}"),
    "least_entry": _each("law_least_entry {v} {S}"),
    "sign_change": _each("law_sign_change {u} {v}"),
    "column_norm": _each(
        "law_column_norm_normalised {X} {X:assumed} {j:assumed}",
        "law_column_norm_bounded {X} {X:bounded} {j:assumed}",
    ),
    "compatibility": _each("law_compatibility {X} {S} {L} {v}"),
    "restricted_eigenvalue": _each(
        *(f"law_restricted_eigenvalue{end} {{X}} {{S}} {{L}} {{v}}" for end in ("", "_full"))
    ),
    "uniform_eigenvalue": _each(
        *(f"law_uniform_eigenvalue{end} {{X}} {{s}} {{L}} {{S}}" for end in ("", "_full"))
    ),
    "eigenvalue": _each(
        "law_eigenvalue_least {X} {v}",
        "law_eigenvalue_largest {X} {v}",
        "law_eigenvalue_least_block {X} {S} {v}",
        "law_eigenvalue_largest_block {X} {S} {v}",
    ),
    "coherence": _each(
        "law_coherence_normalised {X} {v} {S} {n:assumed} {X:assumed}", "law_coherence {X} {v} {S}"
    ),
    "attained": (
        *map(_on_a_cone, ("compatibility", "restricted_eigenvalue", "full_restricted_eigenvalue")),
        *[_MISSING] * 2,
        *_each(*(f"whole_attained {{X}} {end}_is_extreme {{p:assumed}}" for end in ("inf", "sup"))),
        *_each(*(f"block_attained {{X}} {end}_is_extreme {{S}}" for end in ("inf", "sup"))),
    ),
    "minimality": _each("law_minimality {beta_hat:assumed} {v}", "{beta_hat:assumed} {v}"),
    "growth": _each("see convexity.py"),
    "first_order": (LibraryLemma("law_first_order {beta_hat:assumed} {v}", "lambda"),),
    "optimality": (LibraryLemma("law_optimality {beta_hat:assumed}", "lambda"),),
    "oracle_minimality": _each("law_oracle_minimality {beta_star:assumed} {v}"),
    **FOR_STAND_INS,
}


def _form(axiom: Axiom, arguments: Sequence[Term]) -> tuple[int, Form, Bindings]:
    return next(
        (axiom.forms.index(form), form, bindings)
        for form, bindings in axiom.matches(arguments)
        if all(each.test(substitute(each.pattern, bindings)) for each in form.conditions)
    )


def law(name: str, arguments: Sequence[Term], context: Context) -> tuple[Term, str]:
    """A statement that implies the axiom's instance, and its proof."""
    number, form, bindings = _form(AXIOMS[name], arguments)
    if LAWS.get(name, ())[number : number + 1] in ((), (_MISSING,)):
        which = f", for {', '.join(['{}'] * len(arguments))}," if name in LAWS else ""
        raise Unsupported(f"the axiom {name}{which} is not yet in the Rocq library", *arguments)
    # A named pattern has a variable for its name, and is known by that.
    named = {
        p.name or p.args[0].name: term
        for p, term in bindings.items()
        if p.op.signature.is_named and p.sort != TEXT
    }
    if form.derived and named["beta_hat"].op not in (LassoSolution, *BY_THEIR_PROBLEM):
        raise Unsupported(f"the axiom {name}, for {{}}, is not yet in the Rocq library", named["beta_hat"])
    if name == "growth":
        return growth(named["beta_hat"], named["v"], context)
    proof, positive, nonnegative = LAWS[name][number]
    premises = [named[positive] > 0] if positive else [named[nonnegative] >= 0] if nonnegative else []
    if name == "markov" and named["Y"].op is StandardNormal:
        proof = "law_markov_normal {t} {s}"
    elif name == "markov":
        premises = [Integrable(Exp(held(named["s"]) * held(named["Y"]))) > 0]
    ways: dict[str, Callable[[Term], str]] = {
        "": context.spell,
        "variable": context.spell.variable,
        "assumed": context.assumption,
        "bounded": lambda design: context.columns(design, BOUNDED),
    }
    filled = "".join(
        text + (ways[way or ""](named[key]) if key else "") for text, key, way, _ in Formatter().parse(proof)
    )
    if form.derived:
        return AXIOMS[name].statement(arguments), filled
    return implication(
        premises, substitute(form.statement, {p: held(t) for p, t in bindings.items()})
    ), filled
