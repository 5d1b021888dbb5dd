import json
from functools import cache

import numpy as np
import pytest
from scipy import stats

from l1proofs.data import monte_carlo
from l1proofs.data.monte_carlo import Cell, MonteCarlo, upper_quantile
from l1proofs.report.experiment_plots import study_figure
from l1proofs.report.study_text import study_as_text
from l1proofs.studies import correlated_design, coverage, rates
from l1proofs.studies.run import STUDIES, simulate

DRAWS = {"selection": 100, "normality": 100, "rates": 30, "coverage": 500, "signs": 100}


@cache
def study(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rates, "SWEEPS", {"n": (200, 1600), "p": (25, 400), "s": (1, 4)})
        return simulate(name, draws=DRAWS[name])


def near(mean, expected):
    return abs(mean.value - expected) <= 4 * mean.standard_error + 1e-9


def test_only_the_adaptive_lasso_comes_to_select_the_truth():
    rows = study("selection").rows
    assert all(near(row["lasso"], 0.5) for row in rows)
    assert near(rows[0]["gamma_1"], 0.7) and near(rows[1]["gamma_1"], 0.92)
    assert rows[2]["gamma_1"].value > 0.97


def test_four_rows_have_the_law_of_n():
    rng, n = np.random.default_rng(0), 7
    short = [correlated_design.draw_sample(rng, n, 9) for _ in range(1500)]
    designs = rng.multivariate_normal(np.zeros(4), correlated_design.COVARIANCE, size=(1500, n))
    full = [(X, X @ correlated_design.BETA + 9 * rng.normal(size=n)) for X in designs]
    ours, theirs = (
        np.array(
            [[*(X.T @ np.c_[X, y]).ravel() / len(X), np.linalg.det(X.T @ X / len(X))] for X, y in samples]
        )
        for samples in (short, full)
    )
    assert stats.ks_2samp(ours, theirs).pvalue.min() > 1e-4


def test_only_the_rescaled_rate_gives_the_limit_law():
    last = {row["rate"]: row for row in study("normality").rows}
    rescaled = last["rescaled"]
    assert rescaled["true_support"].value > 0.97 and rescaled["in_ellipsoid"].value > 0.87
    assert near(rescaled["z"], 0) and near(rescaled["z_squared"], 1)
    assert last["printed"]["empty_support"].value == 1


def test_the_lasso_lies_between_least_squares_and_its_bounds():
    for row in study("rates").rows:
        total = row["least_squares"].value * row["n"] * DRAWS["rates"]
        assert 1e-3 < stats.chi2.cdf(total, row["s"] * DRAWS["rates"]) < 1 - 1e-3
        assert row["least_squares"].value < row["lasso"].value < min(row["slow_sharp"], row["oracle_sharp"])


def test_coverage_matches_exact_probabilities():
    rows = study("coverage").rows
    assert all(row["gaussian"].value >= 0.95 for row in rows)
    [event] = [row for row in rows if (row["design"], row["event"]) == ("concentrated", "noise event")]
    assert near(event["skewed"], 0.99**coverage.P)  # it fails when both rows of a column draw a 3


def test_the_signs_are_found_at_least_as_often_as_is_proved():
    rows = study("signs").rows
    assert rows[0]["bound"] == 0 and rows[0]["found"].value < 1 and rows[-1]["bound"] > 0.99
    assert all(row["found"].value >= row["bound"] - 0.01 for row in rows)


@pytest.mark.parametrize("name", STUDIES)
def test_every_study_prints_stores_and_plots(name):
    result = study(name)
    assert study_as_text(result).count("±") > len(result.rows)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["version"] == 1
    assert all(axes.has_data() for axes in study_figure(result).axes)


def test_chunks_are_bounded_and_independent_and_their_summaries_merge():
    counts = []

    def draw(rng, count):
        counts.append(count)
        return {"x": 1e6 + rng.normal(size=count)}

    cells, simulation = [Cell(draw, monte_carlo.CHUNK_ENTRIES // 7)] * 2, MonteCarlo(draws=30)
    samples, means = simulation.samples(cells, ""), simulation.means(cells, "")
    assert max(counts) == 7 and len({*samples[0]["x"], *samples[1]["x"]}) == 60
    assert means[1]["x"] == pytest.approx((samples[1]["x"].mean(), stats.sem(samples[1]["x"])), rel=1e-9)
    assert MonteCarlo(draws=30, seed=1).means(cells, "") != means


def test_the_quantile_keeps_its_level_and_knows_its_error():
    assert upper_quantile(np.arange(18.0), 0.05) is None
    assert upper_quantile(np.arange(19.0), 0.05).value == 18
    values, errors = np.array(
        [upper_quantile(x, 0.05) for x in np.random.default_rng(0).random((400, 999))]
    ).T
    assert values.mean() == pytest.approx(0.95, abs=0.001)
    assert errors.mean() == pytest.approx(values.std(), rel=0.15)
