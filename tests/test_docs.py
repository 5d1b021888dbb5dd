"""The Python in the README and the manual runs, and their links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def code_of(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if code_of(page)], ids=lambda page: page.name)
def test_the_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": page.stem}
    for number, block in enumerate(code_of(page), 1):
        exec(compile(block, f"{page.name}, block {number}", "exec"), namespace)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]*)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_shows_the_verdicts_that_its_claims_get(tmp_path):
    def verdicts(output):
        return re.findall(r"^(\S+) +(proved|refuted|tested|unknown) +(\d+) ", output, re.MULTILINE)

    (tmp_path / "mine.py").write_text(code_of(PAGES[0])[0], encoding="utf-8")
    shown = re.search(r"^```text\n(.*?)^```", PAGES[0].read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)[
        1
    ]
    command = [sys.executable, "-m", "l1proofs", "check", "mine.py", "--jobs", "1"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True).stdout
    assert len(verdicts(shown)) == 3 and verdicts(printed) == verdicts(shown)
    assert printed.splitlines()[-1] == shown.splitlines()[-1]
