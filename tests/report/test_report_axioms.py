from pathlib import Path

import pytest

from l1proofs.report.axioms import END, START, axioms_as_markdown, main, with_axioms
from l1proofs.trusted.theories.table import AXIOMS


def test_the_manual_has_the_current_table():
    page = (Path(__file__).parents[2] / "docs" / "trust.md").read_text("utf-8")
    assert page == with_axioms(page), "run: python -m l1proofs.report.axioms docs/trust.md"


def test_each_form_has_a_row_with_its_side_conditions():
    rows = [line for line in axioms_as_markdown().splitlines() if line.startswith(("| `", "|  |"))]
    assert len(rows) == sum(len(axiom.forms) for axiom in AXIOMS.values())
    assert {row.replace(r"\|", "").count("|") for row in rows} == {6}
    (markov,) = (row for row in rows if "`markov`" in row)
    assert "Pr(Y > t)" in markov and "t is fixed" in markov


def test_only_the_table_is_rewritten_and_a_page_without_markers_is_left_alone(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"before\n{START}\nstale\n{END}\nafter\n")
    main(page)
    assert page.read_text("utf-8") == f"before\n{START}\n\n{axioms_as_markdown()}\n\n{END}\nafter\n"
    page.write_text(f"{END} {START}")
    with pytest.raises(SystemExit):
        main(page)
    assert page.read_text() == f"{END} {START}"
