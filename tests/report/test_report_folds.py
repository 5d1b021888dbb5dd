import json

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs.report.findings import findings_as_markdown
from l1proofs.report.formulas import as_latex, as_text
from l1proofs.report.html import results_as_html
from l1proofs.report.json_results import results_as_json
from l1proofs.report.latex import result_as_latex
from l1proofs.report.terminal import print_table


@pytest.fixture(scope="module")
def folded():
    t = sp.Symbol("t", positive=True)
    return lp.check([lp.Claim("yes", t > 0), lp.Claim("no", t < 0, expect="refuted")], trials=5, jobs=1)


def test_a_folded_verdict_is_counted_and_explained_as_uncertified(folded, capsys):
    print_table(folded, explain=False)
    shown = capsys.readouterr().out
    assert "1 proved (uncertified" in shown and "1 refuted (uncertified" in shown
    page = results_as_html(folded, [], trials=5, seed=0)
    assert page.count('<article class="card uncertified"') == 2
    document = result_as_latex(folded[0])
    assert r"\begin{theorem}" not in document
    for text in (shown, page, document):
        assert "sympy folded the statement to true, and nothing has checked that" in text


def test_the_json_lists_folds_and_a_folded_refutation_is_no_erratum(folded):
    run = json.loads(results_as_json(folded, [], 5, 0))
    assert [row["folds"] for row in run["claims"]] == [["the statement to true"], ["the statement to false"]]
    assert not any(row["certified"] for row in run["claims"])
    assert "## Errata" not in findings_as_markdown(run)


def test_numbers_outside_the_claim_language_print_as_in_sympy():
    x = sp.Symbol("x")
    root = sp.CRootOf(x**5 - x - 1, 0)
    assert (as_text(root), as_latex(root)) == (str(root), sp.latex(root))
    assert (as_text(sp.sqrt(2) / 2), as_text(0.25), as_text(sp.oo)) == ("√2/2", "0.25", "oo")
