import json

import pytest
from markdown_it import MarkdownIt
from markupsafe import Markup

from l1proofs.report.findings import findings_as_markdown, main
from l1proofs.report.json_results import results_as_json


@pytest.fixture(scope="module")
def page(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("findings")
    (folder / "results.json").write_text(results_as_json(*run, 30, 0))
    main(folder / "results.json", folder / "findings.md")
    return (folder / "findings.md").read_text("utf-8")


def test_it_has_errata_with_repairs_gaps_and_a_row_for_each_claim(page, run):
    errata, gaps, table = page.split("\n## ")[1:]
    assert "### wrong" in errata and "- Repair: mean, proved. 2a·b ≤ a² + b²" in errata
    assert "### hasty" in gaps and "(7)" in gaps
    assert table.count("\n| ") == 1 + len(run[0])
    assert "| leaning | proved (assuming doubled) |" in table


def test_users_text_stays_text(page, awkward):
    rendered = MarkdownIt().enable("table").render(page)
    assert "<img" not in rendered
    assert Markup(rendered.split("<table>")[1]).striptags().count(awkward.strip()) == 3


@pytest.mark.parametrize("content", ["", "[]", '{"format": "l1proofs-results", "version": 1}'])
def test_bad_input_is_refused_and_leaves_the_old_page(content, tmp_path, capsys):
    (tmp_path / "results.json").write_text(content)
    (tmp_path / "findings.md").write_text("old")
    with pytest.raises(SystemExit) as stopped:
        main(tmp_path / "results.json", tmp_path / "findings.md")
    assert stopped.value.code == 2 and "results.json" in capsys.readouterr().err
    assert (tmp_path / "findings.md").read_text() == "old"


def test_a_later_format_is_refused(run):
    with pytest.raises(ValueError, match="version"):
        findings_as_markdown(json.loads(results_as_json(*run, 30, 0)) | {"version": 2})
