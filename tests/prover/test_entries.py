"""A relation about one entry is summed over its index, and only if that is sound."""

import json
from fractions import Fraction

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs import entrywise, inner, norm1, norm2, norm_inf, signs
from l1proofs.falsify.evaluate.proposals import exact_instance
from l1proofs.language.translation import to_term
from l1proofs.prover.proofs import find_proof
from l1proofs.prover.records import lifted
from l1proofs.trusted.kernel.encoding import Encoder
from l1proofs.trusted.kernel.theorems import write_statement
from l1proofs.trusted.theories.entries import sum_over

m = lp.LinearModel()
u, v, j, t = m.vector("u"), m.vector("v"), m.index("j"), sp.Symbol("t", positive=True)


def test_a_sum_has_the_value_of_its_entries_added_up():
    term = to_term(t * u[j] * v[j] - 3 * abs((u - v)[j]) + u[j] ** 2 / t + v[j] + norm1(u) + t * (u[j] + 1))
    data = {to_term(k): x for k, x in {m.p: 3, u: [1, -2, 0], v: [4, 1, -3], t: Fraction(1, 2)}.items()}
    entries = [exact_instance(data | {j.term: [index]}, 0)(term) for index in range(3)]
    assert exact_instance(data, 0)(sum_over(j.term, term)) == sum(entries)


@pytest.mark.parametrize(
    "entry", [u[j] ** 3, sp.exp(u[j]), u[j] * v[j] * (u + v)[j], (u[j] * v)[j], norm1(u[~j])]
)
def test_what_has_no_formula_is_not_summed(entry):
    with pytest.raises(lp.StatementError, match="cannot be summed"):
        sum_over(j.term, to_term(entry))


def test_an_entrywise_bound_gives_one_on_norms():
    step = lp.Step("entry", abs(entrywise(u, v)[j]) <= norm_inf(u) * abs(v[j]))
    claim = lp.Claim("sum", norm1(entrywise(u, v)) <= norm_inf(u) * norm1(v), using=[step]).check(trials=0)
    assert claim.certified and "sum_of_entries" in claim.axioms


def test_a_hypothesis_about_the_index_stops_the_sum():
    judgement = lp.Claim("entry", sp.Eq(signs(u)[j] * u[j], u[j] ** 2), [sp.Eq(u[j], 1)]).judgement
    with pytest.raises(lp.StatementError, match="cannot be summed"):
        lifted(find_proof(judgement, None).theorem, j.term)


def test_the_kernel_accepts_only_the_lemmas_own_sum():
    theorem = find_proof(lp.Claim("entry", 2 * u[j] * v[j] <= u[j] ** 2 + v[j] ** 2).judgement, []).theorem
    document = lifted(theorem, j.term).document()
    assert lp.verify(json.dumps(document)).given == []
    encode = Encoder()
    encode.tree(j.term)
    document["theorems"][-1] |= write_statement(lp.Claim("x", inner(u, v) <= norm2(u) ** 2).judgement, encode)
    with pytest.raises(lp.InvalidCertificate, match="does not lift"):
        lp.verify(json.dumps(document))
