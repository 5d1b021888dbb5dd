"""The cache gives what a fresh run gives, or nothing."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs.audit import cache as caching
from l1proofs.audit import examine, run
from l1proofs.audit.cache import Cache
from l1proofs.audit.results import Findings
from l1proofs.cli import main
from l1proofs.prover.proofs import assume
from l1proofs.report.json_results import results_as_json

x, y = sp.symbols("x y", real=True)


def claims(bound=2):
    square = lp.Claim("square", x**2 + y**2 >= bound * x * y)
    known = lp.Claim("known", sp.exp(x) >= 1 + x, cited="a textbook", effort=0)
    return [
        square,
        lp.Claim("user", x**2 + 1 >= 2 * x, using=[square.at({y: 1})]),
        known,
        lp.Claim("trusting", sp.exp(x) > x, using=[known], effort=0),
        lp.Claim("false", x**2 >= x, given=[x > 0], witness={x: sp.Rational(1, 3)}),
        lp.Claim("empty", x > 5, given=[x > 1, x < 0], trials=1),
        lp.Claim("tested", sp.exp(x) >= x, assumed=True, effort=0),
        lp.Claim("gap", x**2 >= 0, printed_proof=[lp.PrintedStep("one", x >= 0)]),
    ]


def report(results):
    return results_as_json(results, [], 5, 0), [r.certificate and r.certificate.to_json() for r in results]


@pytest.fixture(autouse=True)
def examined(tmp_path, monkeypatch):
    """The jobs that were not found in the cache, with their findings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("L1PROOFS_NO_CACHE", raising=False)
    seen, real = {}, examine.examine
    monkeypatch.setattr(examine, "examine", lambda job: seen.setdefault(job.id, (job, real(job)))[1])
    return seen


def checked(examined, some=None, **options):
    examined.clear()
    return run.check(some or claims(), **{"trials": 5, "jobs": 1, "cache": Cache()} | options)


def test_a_second_run_searches_for_nothing_and_reports_the_same(examined):
    first = checked(examined)
    assert {result.verdict for result in first} == {"proved", "cited", "refuted", "vacuous", "tested"}
    assert report(checked(examined)) == report(first) and not examined


def test_an_edit_is_checked_again_with_what_cites_it(examined):
    checked(examined)
    results = checked(examined, claims(bound=3))
    assert set(examined) == {"square", "user"} and results[0].verdict == "refuted" and results[1].warnings


def test_the_seed_the_trials_and_the_code_are_in_the_key(examined, monkeypatch):
    one = claims()[:1]
    for options in ({}, {"seed": 1}, {"trials": 6}):
        assert checked(examined, one, **options) and examined
    assert checked(examined, one) and not examined
    monkeypatch.setattr(caching, "__file__", __file__)
    assert checked(examined, one) and examined


@pytest.mark.parametrize(
    "damage",
    [
        lambda text, other: "",
        lambda text, other: text[: len(text) // 2],
        lambda text, other: "[" * 100_000,
        lambda text, other: other,
        lambda text, other: text.replace('"refuted"', '"tested"').replace('"tested"', '"cited"'),
    ],
)
def test_a_damaged_or_altered_entry_is_a_miss(examined, damage):
    some = [claims()[4], claims()[6]]
    first, paths = checked(examined, some), list(caching.FOLDER.glob("*.json"))
    texts = [path.read_text() for path in paths]
    assert len(paths) == 2 and all(map(json.loads, texts))
    for path, text, other in zip(paths, texts, texts[::-1], strict=True):
        path.write_text(damage(text, other))
    assert report(checked(examined, some)) == report(first) and len(examined) == 2


def test_even_a_signed_entry_needs_a_certificate_of_the_claims_own_statement(examined):
    checked(examined)
    (true, proof), (false, refutation) = examined["square"], examined["false"]
    assumed, by_z3 = assume(false.judgement, "trust me"), assume(false.judgement, "z3")
    forgeries = [
        (false, proof),
        (true, refutation),
        (false, Findings("proved")),
        (true, Findings("refuted")),
        (false, Findings("cited")),
        (true, examined["empty"][1]),
        (false, Findings("proved", assumed, assumed)),
        (false, Findings("proved", by_z3, by_z3)),
        (false, Findings("tested", lemma=assumed)),
        (true, replace(proof, lemma=examined["gap"][1].lemma)),
    ]
    for job, found in forgeries:
        Cache().put(job, found)
        assert Cache().get(job) is None
    Cache().put(true, proof)
    assert Cache().get(true).verdict == "proved"


def test_writers_at_once_never_show_a_reader_half_an_entry(examined):
    checked(examined, claims()[:1])
    cache, (job, found) = Cache(), examined["square"]
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: cache.put(job, found) or cache.get(job), range(40)))
    assert len(list(caching.FOLDER.iterdir())) == 2  # the entry and .gitignore


@pytest.mark.parametrize("blocked", [".l1proofs_cache", "home"])
def test_a_folder_that_cannot_be_written_costs_only_time(examined, tmp_path, blocked):
    (tmp_path / blocked).touch()
    for _ in range(2):
        assert checked(examined, claims()[:1])[0].verdict == "proved" and examined


def test_old_entries_are_dropped(examined, monkeypatch):
    monkeypatch.setattr(caching, "MAX_ENTRIES", 1)
    checked(examined, claims()[:2])
    assert len(list(caching.FOLDER.glob("*.json"))) == 1


@pytest.mark.parametrize("command", [["check"], ["show", "one"]])
def test_the_command_line_keeps_it_unless_told_not_to(examined, tmp_path, monkeypatch, command):
    (tmp_path / "one.py").write_text(
        "import sympy, l1proofs\nl1proofs.Claim('one', sympy.Symbol('x')**2 > -1)"
    )
    for flags, is_searched, is_kept in [
        (["--no-cache"], 1, 0),
        ([], 1, 1),
        ([], 0, 1),
        (["--no-cache"], 1, 1),
    ]:
        examined.clear()
        monkeypatch.setattr(sys, "argv", ["l1proofs", *command, "one.py", "--trials", "2", *flags])
        with pytest.raises(SystemExit, match="0"):
            main()
        assert (len(examined), caching.FOLDER.exists()) == (is_searched, is_kept)
