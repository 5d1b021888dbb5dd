import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.linalg import hadamard

import l1proofs as lp
from l1proofs.data import bounds as module
from l1proofs.data.guarantees import lasso_errors
from l1proofs.report.bounds_text import bounds_as_text
from l1proofs.solvers.design.arguments import WitnessedInterval

ORTHOGONAL = hadamard(16)[:, 1:9]


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 4)) * [1, 10, 100, 1] + 5, columns=list("abcd"))
    frame["d"] += frame.a
    return frame.assign(y=3 * frame.a - 0.4 * frame.b + 7 + rng.normal(size=200))


def test_orthogonal_design_has_closed_forms():
    result = lp.bounds(ORTHOGONAL * np.arange(1, 9) + 3, support=[1, 4], sigma=2, delta=0.1, draws=5000)
    assert (result.n, result.p, result.support, result.plug_in) == (16, 8, ["x1", "x4"], False)
    assert result.lam0 == pytest.approx(4 * math.sqrt(2 * math.log(160) / 16))
    assert result.phi2 == pytest.approx((1, 1)) and result.irrepresentable.upper < 1e-9
    assert result.scales == pytest.approx(np.arange(1, 9))
    quantile, error = result.lam0_simulated
    assert abs(quantile - stats.norm.ppf((1 + 0.9 ** (1 / 8)) / 2)) < 4 * error < 0.1
    assert all(row.quantile.value < row.sharp.value < row.printed.value for row in result.bounds.values())


def test_the_rotated_simulation_has_the_law_of_the_plain_one(frame):
    result = lp.bounds(frame, "y", support=["a", "b"], sigma=3)
    X = (frame[result.columns].to_numpy() - result.centres) / result.scales
    noise = 3 * np.random.default_rng(1).normal(size=(200, 2000))
    for name, values in lasso_errors(X, np.array([*result.coef, 0, 0]), noise, result.lam).items():
        assert name == "gap" or stats.ks_2samp(values, result.errors[name]).pvalue > 0.001


def test_plug_in_recovers_the_truth_and_says_what_it_is(frame):
    result = lp.bounds(frame, "y", draws=50)
    assert result.support == ["a", "b"] and result.sigma == pytest.approx(1, abs=0.15)
    assert result.coef / result.scales[:2] == pytest.approx([3, -0.4], rel=0.1)
    assert "plug-in" in bounds_as_text(result) and "normalised" in bounds_as_text(result)
    assert "plug-in" not in bounds_as_text(lp.bounds(frame, "y", support="a", sigma=1, draws=50))


def test_plug_in_with_more_columns_than_rows():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 300))
    result = lp.bounds(X, X[:, [3, 7]] @ [4, -4] + 2 * rng.normal(size=100), draws=20)
    assert result.support == ["x3", "x7"] and result.sigma == pytest.approx(2, rel=0.2)


def test_arrays_frames_and_files_agree(frame, tmp_path):
    frame.to_csv(tmp_path / "data.csv", sep=";", decimal=",")
    expected = lp.bounds(frame, "y", draws=50)
    for arguments in [
        (tmp_path / "data.csv", "y"),
        (frame.to_numpy(), 4),
        (frame.drop(columns="y").convert_dtypes(), frame.y),
        (frame.to_numpy()[:, :4].tolist(), frame.y.tolist()),
    ]:
        assert lp.bounds(*arguments, draws=50).bounds == expected.bounds


def test_alpha_gives_the_same_fit_in_scikit_learn(frame):
    linear_model = pytest.importorskip("sklearn.linear_model")
    result = lp.bounds(frame, "y", draws=2)
    X = (frame[result.columns].to_numpy() - result.centres) / result.scales
    theirs = linear_model.Lasso(alpha=result.sklearn_alpha, tol=1e-12).fit(X, frame.y).coef_
    assert theirs.any() and lp.lasso(X, frame.y, result.lam, tol=1e-14).coef == pytest.approx(
        theirs, abs=1e-5
    )


def test_bounds_divide_by_the_lower_end(monkeypatch):
    monkeypatch.setattr(module, "compatibility", lambda *_, **__: WitnessedInterval(0.25, 1.0, np.ones(8)))
    result = lp.bounds(ORTHOGONAL, support=[0], sigma=1, draws=2)
    assert result.bounds["l1"].sharp.value == pytest.approx(result.lam / 0.25)
    assert "did not close" in result.notes[0]


def test_a_copied_column_leaves_only_the_slow_bound(frame):
    result = lp.bounds(frame.assign(e=frame.a), "y", support=["a", "e"], draws=50)
    stored = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert stored["phi2"]["lower"] == 0 and stored["irrepresentable"] is None
    assert [name for name, row in stored["bounds"].items() if row["sharp"]["value"]] == ["slow"]
    assert "Only the slow bound" in " ".join(bounds_as_text(result).split())


def test_pure_noise_has_an_empty_support():
    rng = np.random.default_rng(0)
    result = lp.bounds(rng.normal(size=(50, 5)), rng.normal(size=50), draws=5)
    assert result.support == [] and result.lam0_simulated is None
    assert "support is empty" in bounds_as_text(result) and "No quantile" in bounds_as_text(result)


def test_what_is_left_out_or_suspicious_is_said(frame):
    frame = frame.assign(id=range(200), name="x", one=1.0)
    frame.loc[3, "b"] = np.nan
    frame = frame.assign(id=frame.b.notna().cumsum())
    result = lp.bounds(frame, "y", drop="name", drop_incomplete=True, intercept=False, draws=20)
    assert (result.n, result.p) == (199, 6) and not result.centres.any()
    for phrase in ("as asked: name", "row 3", "counts the rows: id", "constant: one"):
        assert phrase in " ".join(result.notes)


@pytest.mark.parametrize(
    "change, options, message",
    [
        ({"town": "Soria"}, {}, "text.*'town'.*'Soria' in row 0"),
        ({"day": pd.Timestamp(2020, 1, 1)}, {}, "text.*'day'"),
        ({"kind": pd.Categorical([1, 2] * 100)}, {}, "'kind' .categories"),
        ({"e": [1.0] * 199 + [None]}, {}, "missing.*'e' .row 199"),
        ({"e": pd.array([1] * 199 + [None])}, {}, "missing.*'e' .row 199"),
        ({"e": np.nan}, {"drop_incomplete": True}, "0 complete"),
        ({"e": np.inf}, {}, "'e' has inf in row 0"),
        ({"e": 0.1}, {}, "constant column 'e'"),
        ({"e": 0}, {"intercept": False}, "constant column 'e'"),
        ({"y": 2}, {}, "target 'y' is constant"),
        ({"y": lambda frame: frame.a}, {}, "exactly, so give --sigma"),
        ({}, {"target": "yy"}, "did you mean 'y'"),
        ({}, {"target": [1, 2]}, "200 numbers"),
        ({}, {"target": pd.Series(range(200), index=range(1, 201))}, "index differs"),
        ({}, {"target": None, "sigma": 1}, "give --support, or a --target"),
        ({}, {"support": ["y"]}, "is the target"),
        ({}, {"support": ["a", 0]}, "'a' is given twice"),
        ({}, {"support": [9]}, "no column"),
        ({}, {"support": [True, False]}, "no column"),
        ({}, {"drop": list("abcd")}, "no column is left"),
        ({}, {"sigma": 0}, "sigma"),
        ({}, {"sigma": math.nan}, "sigma"),
        ({}, {"delta": 1}, "delta"),
        ({}, {"draws": 10**9}, "draws"),
        ({}, {"seed": -1}, "seed"),
        ({}, {"time_limit": 0}, "time limit"),
    ],
)
def test_refusals_name_the_cause(frame, change, options, message):
    with pytest.raises(ValueError, match=message):
        lp.bounds(frame.assign(**change), **{"target": "y"} | options)


def test_refuses_repeated_names_and_flat_arrays(frame):
    with pytest.raises(ValueError, match="several columns are called 'a'"):
        lp.bounds(frame.rename(columns={"b": "a"}), "y")
    with pytest.raises(ValueError, match="shape"):
        lp.bounds([1, 2, 3], support=[0], sigma=1)


def test_column_names_match_in_any_letter_case_unless_that_is_ambiguous(frame):
    result = lp.bounds(frame.rename(columns=str.upper), "y", support=["a"], draws=20)
    assert (result.target, result.support) == ("Y", ["A"])
    with pytest.raises(ValueError, match="no column is called 'AB'"):
        lp.bounds(frame.rename(columns={"a": "ab", "b": "Ab"}), "y", support=["AB"], draws=20)
