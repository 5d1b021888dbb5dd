import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest

from l1proofs.cli import COMMANDS, main

EXAMPLE = Path(__file__).parents[2] / "examples" / "my_bound.py"
HEADER = "from sympy import *\nfrom l1proofs import Claim, Step\nx, y = symbols('x y', real=True)\n"
TRUE = "Claim('square', x**2 + y**2 >= 2*x*y)\n"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["l1proofs", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def write(tmp_path):
    def write(body, name="mine.py"):
        (tmp_path / name).write_text(HEADER + body, encoding="utf-8")
        return tmp_path / name

    return write


def test_the_example_file(run):
    code, out, _ = run("check", EXAMPLE, "--json")
    claims = {claim["id"]: claim for claim in json.loads(out)["claims"]}
    assert code == 0
    assert [claim["verdict"] for claim in claims.values()] == ["proved", "proved", "proved", "refuted"]
    assert claims["basic"]["axioms"] == ["minimality"] or claims["basic"]["axioms"] == ["first_order"]
    assert claims["oracle"]["certified"] and claims["oracle"]["trials"] >= 100
    assert 0 < claims["cone"]["tightness"] <= 1 and claims["too-good"]["counterexample"]


def test_claims_made_in_loops_and_functions_count_and_prints_go_to_standard_error(run, write):
    body = "def make(k):\n    Claim(f'k{k}', x**2 + k >= 2*x)\nfor k in (1, 2, 0):\n    print('making'); make(k)\n"
    code, out, err = run("check", write(body), "--json")
    assert [claim["verdict"] for claim in json.loads(out)["claims"]] == ["proved", "proved", "refuted"]
    assert code == 1 and err.count("making") == 3


@pytest.mark.parametrize("expect, code", [("proved", 0), ("tested", 0), ("cited", 0), ("refuted", 1)])
def test_expect_is_only_compared(run, write, expect, code):
    outcome = run("check", write(TRUE.replace(")\n", f", expect='{expect}')\n")))
    assert outcome[0] == code and "square  proved" in outcome[1]


def test_require_proof_fails_on_what_is_merely_tested_even_in_a_step(run, write):
    tested = "('lower', exp(x) >= 1 + x, assumed=True, effort=0.05)\n"
    code, out, _ = run("check", write(TRUE + "Claim" + tested), "--trials", 5)
    assert code == 0 and "All as expected, but 1 unproved." in out
    code, _, err = run("check", write(TRUE + "Step" + tested, "step.py"), "--trials", 5, "--require-proof")
    assert code == 1 and "lower is only tested" in err
    settled = write(TRUE + "Claim('false', x > 0, expect='refuted')\n", "settled.py")
    code, out, _ = run("check", settled, "--trials", 5, "--require-proof")
    assert code == 0 and "All as expected." in out


def test_show_prints_the_proof(run, write):
    assert "0 ≤ (x - y)²" in run("show", "square", write(TRUE), "--trials", 5)[1]


def test_a_failing_step_gets_a_row(run, write):
    code, out, _ = run("check", write(TRUE + "Step('fine', x**2 >= 2*x - 1)\nStep('wrong', x >= 0)\n"))
    assert code == 1 and "wrong" in out and "fine" not in out


@pytest.mark.parametrize(
    "body, words",
    [
        ("Claim('a', x >=)\n", ["mine.py:4", "syntax"]),
        (TRUE + TRUE, ["mine.py:5", "duplicate id 'square'", "mine.py:4"]),
        ("", ["mine.py", "no Claim"]),
        ("\nClaim('a', x == y)\n", ["mine.py:5", "Eq"]),
        ("Claim('a', 0 <= x <= 1)\n", ["mine.py:4", "two relations"]),
        ("Claim('a', w >= 0)\n", ["mine.py:4", "'w'"]),
        ("Claim('a', x >= 0, using=['hoelder'])\n", ["mine.py:4", "nearest: holder"]),
        ("Claim('a', x >= 0, using=[x >= 1])\n", ["mine.py:4", "`given`"]),
        ("Claim('a', x >= 0, expect='true')\n", ["mine.py:4", "proved"]),
        ("Claim('a', x >= 0, probability=95)\n", ["mine.py:4", "between 0 and 1"]),
        ("Claim('a', 'x >= 0')\n", ["mine.py:4", "sympy relation"]),
        (TRUE + "raise SystemExit(0)\n", ["mine.py:5"]),
    ],
)
def test_a_bad_file(run, write, body, words):
    code, out, err = run("check", write(body))
    assert (code, out) == (2, "")
    assert all(word in err for word in words), err


@pytest.mark.parametrize(
    "arguments, word",
    [
        (["check", "thesis.2.62"], "thesis.2.6"),
        (["show", "2.26"], "thesis.2.26"),
        (["show", "thesis.2.*"], "several"),
        (["check", "missing.py"], "missing.py"),
        (["verify", "missing.json"], "missing.json"),
        (["check", "--trials", "-1"], "--trials"),
        (["check", "thesis.2.5", "--trials", "1000000000"], "trials"),
        (["check", "--html", "mine.py"], "overwrite"),
        (["check", "--html", "."], "directory"),
        (["check", "--jobs", "two"], "--jobs"),
        (["check", "--trial", "5"], "--trial"),
        (["check", "--", "-x.py"], "no such file"),
        (["check", "--seed=--"], "--seed"),
        (["check", "thesis.2.5", "--seed"], "--seed"),
        (["export", "thesis.2.5"], "--rocq"),
        (["chekc"], "check"),
        ([], "verify"),
    ],
)
def test_bad_usage(run, arguments, word):
    code, _, err = run(*arguments)
    assert code == 2 and word in err


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_and_takes_the_arguments_that_it_declares(run, command):
    code, out, _ = run(command, "--help")
    arguments = COMMANDS[command].ARGUMENTS
    assert code == 0 and all(each.name in out for each in arguments if each.name.startswith("--"))
    declared = [each.settings.get("dest") or each.name.lstrip("-").replace("-", "_") for each in arguments]
    assert declared == list(inspect.signature(COMMANDS[command].run).parameters)


def test_options_may_stand_between_the_other_arguments(run, write):
    assert run("show", "square", "--trials", 1, write(TRUE))[0] == 0
    other = write(TRUE.replace("square", "other"), "other.py")
    assert "2 proved" in run("check", write(TRUE), "--trials", 1, other)[1]


@pytest.mark.parametrize(
    "line, wanted",
    [
        ("check a --seed 1 -- -b --json", {"targets": ["a", "-b", "--json"], "seed": 1, "as_json": False}),
        ("show a --seed=2 -- b.py", {"id": "a", "file": Path("b.py"), "seed": 2}),
        ("constants --json --", {"as_json": True}),
        ("bounds --target -log10p d.csv --drop -a --drop=b", {"target": "-log10p", "drop": ["-a", "b"]}),
        ("bounds --no-header d.csv --no-intercept --intercept", {"header": False, "intercept": True}),
    ],
)
def test_released_spellings(run, monkeypatch, line, wanted):
    given, command = {}, COMMANDS[line.split()[0]]
    monkeypatch.setattr(command, "run", given.update)
    assert run(*line.split())[0] == 0 and wanted.items() <= given.items()


def test_a_reader_that_leaves_early_causes_no_complaint(write):
    command = [sys.executable, "-m", "l1proofs", "check", write(TRUE), "--json", "--trials", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b"" and process.wait() == 1


def test_an_id_is_not_markup(run, write):
    assert "[red]x[/nope]" in run("check", write(TRUE.replace("square", "[red]x[/nope]")))[1]


def test_show_and_verify(run, tmp_path):
    path = tmp_path / "proof.json"
    code, out, _ = run("show", "thesis.2.26", "--certificate", path, "--trials", 5)
    assert code == 0
    for words in ("Theorem 2.3.2", "any minimiser", "thesis.2.17 (proved)", "gaussian_integral", "96"):
        assert words in out
    code, out, _ = run("verify", path)
    assert code == 0 and "valid" in out and "96" in out
    path.write_text(path.read_text().replace('"96"', '"2"'))
    code, out, err = run("verify", path)
    assert (code, out) == (1, "") and "invalid" in err


def test_show_saves_a_counterexample_that_verify_rechecks(run, tmp_path):
    path = tmp_path / "counterexample.json"
    assert run("show", "thesis.1.7", "--certificate", path, "--trials", 5)[0] == 0
    code, out, _ = run("verify", path)
    assert code == 0 and "refuted" in out and "the left side is" in out
    path.write_text(path.read_text().replace('"<="', '">="'))
    assert run("verify", path)[0] == 1


def test_show_names_a_gap_and_a_counterexample(run):
    assert "DOES NOT FOLLOW" in run("show", "slides.2.1", "--trials", 5)[1]
    out = run("show", "thesis.1.7", "--trials", 5)[1]
    assert "Counterexample" in out and "thesis.1.7-fixed" in out


def test_the_results_do_not_depend_on_the_number_of_jobs(run):
    one, two = (
        run("check", EXAMPLE, "thesis.2.1[01]", "--json", "--trials", 30, "--jobs", j) for j in (1, 2)
    )
    assert one[:2] == two[:2] and one[0] == 0
    assert one[1] != run("check", EXAMPLE, "thesis.2.1[01]", "--json", "--trials", 30, "--seed", 1)[1]


def test_help_imports_nothing_heavy():
    script = "import sys, l1proofs.cli; print([m for m in ('sympy', 'numpy', 'pandas') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
