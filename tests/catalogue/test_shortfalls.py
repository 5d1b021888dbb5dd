"""The script with which CI notices a warning, or a claim that was not really tested."""

import runpy
from pathlib import Path

import pytest
import sympy as sp

import l1proofs as lp

shortfalls = runpy.run_path(str(Path(__file__).with_name("shortfalls.py")))["shortfalls"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"trials": 99}, ["c: 99 of 100 trials"]),
        ({"trials": 2, "verdict": "refuted"}, ["c: no repair that holds"]),
        ({"certified": False}, ["c: not certified"]),
        ({"certified": False, "assumptions": ["c"]}, ["c: not certified"]),
        ({"warnings": ["look"]}, ["c: look"]),
        ({"id": "other"}, ["c: missing"]),
    ],
)
def test_shortfalls(change, expected):
    entry = {"id": "c", "verdict": "proved", "trials": 100, "warnings": []}
    entry |= {"certified": True, "assumptions": []} | change
    claim = lp.Claim("c", sp.Symbol("x") ** 2 > -1)
    assert list(shortfalls({"claims": [], "steps": [entry]}, [claim])) == expected
