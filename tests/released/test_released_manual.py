"""The programs in the manual of release c260a5a still run. Never regenerate the file that holds them."""

import json
import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
RELEASED = json.loads((HERE / "manual-c260a5a.json").read_bytes())
# The one promise that a later release does not keep: it may write certificates of a newer version.
VERSION_IS_1 = 'assert json.loads(text)["version"] == 1\n'
VERSION_IS_ANY = 'assert json.loads(text)["version"] >= 1\n'


def code_today(page):
    text = (ROOT / page).read_text(encoding="utf-8") if (ROOT / page).exists() else ""
    return re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", RELEASED)
def test_the_released_code_runs(page, tmp_path, monkeypatch):
    if code_today(page) == RELEASED[page]:
        pytest.skip("the page's code is unchanged, so tests/test_docs.py runs it")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": Path(page).stem}
    for number, block in enumerate(RELEASED[page], 1):
        code = block.replace(VERSION_IS_1, VERSION_IS_ANY)
        exec(compile(code, f"released {page}, block {number}", "exec"), namespace)


def test_only_one_line_is_changed():
    assert sum(block.count(VERSION_IS_1) for blocks in RELEASED.values() for block in blocks) == 1
