"""Input that once gave a wrong answer in silence."""

import numpy as np
import pytest

import l1proofs as lp
from l1proofs.data.tables import read_table
from l1proofs.report.bounds_text import _penalties

rng = np.random.default_rng(0)
X, Y = rng.normal(size=(12, 3)), rng.normal(size=12)
FITS = {
    "lasso": lambda X, y: lp.lasso(X, y, 0.1),
    "path": lambda X, y: lp.lasso_path(X, y, [0.1]),
    "least squares": lp.least_squares,
    "ridge": lambda X, y: lp.ridge(X, y, 1),
    "subset": lambda X, y: lp.best_subset(X, y, 1),
    "adaptive": lambda X, y: lp.adaptive_lasso(X, y, 0.1),
}


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
@pytest.mark.parametrize(
    "data", [(X, Y * 1e-200), (X * 1e-200, Y), (X * [1, 1e-170, 1], Y), (X, np.r_[0, Y[1:]] * 1e-160)]
)
def test_data_whose_squares_underflow_are_refused(fit, data):
    with pytest.raises(ValueError, match="too small"):
        fit(*data)


def test_small_data_above_the_limit_and_zeros_are_fitted():
    assert lp.lasso(X, Y * 1e-130, 1e-131).coef * 1e130 == pytest.approx(lp.lasso(X, Y, 0.1).coef)
    assert lp.lasso(X * [1, 0, 1], np.c_[Y, 0 * Y], 0.1).converged.all()
    assert lp.lasso(X, np.r_[1e-300, Y[1:]], 0.1).converged


@pytest.mark.parametrize(
    "call",
    [
        *(lambda masked, fit=fit: fit(masked, Y) for fit in FITS.values()),
        lambda masked: lp.lasso(X, masked[:, 0], 0.1),
        lambda masked: lp.lasso(list(masked), Y, 0.1),
        lambda masked: lp.lasso(X, Y, 0.1, sample_weight=abs(masked[:, 0])),
        lambda masked: lp.compatibility(masked, [0]),
        lambda masked: lp.restricted_eigenvalue(masked, [0]),
        lp.coherence,
        lambda masked: lp.bounds(masked, support=[0], sigma=1, draws=40, jobs=1),
        lambda masked: lp.bounds(list(masked), support=[0], sigma=1, draws=40, jobs=1),
        lambda masked: lp.bounds(X, masked[:, 0], draws=40, jobs=1),
    ],
)
def test_a_mask_is_never_ignored(call):
    with pytest.raises(ValueError, match="masked|missing"):
        call(np.ma.array(X, mask=np.eye(12, 3)))


def test_an_array_with_nothing_masked_is_fitted():
    assert (lp.lasso(np.ma.array(X), Y, 0.1).coef == lp.lasso(X, Y, 0.1).coef).all()


@pytest.fixture
def read(tmp_path):
    def read(names, label="", **options):
        rows = [label.format(i) + ",".join(f"{x:.4f}" for x in (*row, Y[i])) for i, row in enumerate(X)]
        (tmp_path / "probes.csv").write_text("\n".join([names, *rows]))
        return read_table(tmp_path / "probes.csv", **options).frame

    return read


@pytest.mark.parametrize(
    ("header", "label"),
    [
        ("11,22,33,y", ""),
        ("y,11,22,33", ""),
        ("1.5,2.5,3.5,y", ""),
        ("11,22,33,1007_at", ""),
        ('"","11","22","33","y"', '"V{}",'),
        ("11,22,33,y", "V{},"),
        (",11,22,33,44", "V{},"),
    ],
)
def test_a_header_of_numbers_is_no_row_of_data(read, header, label):
    assert read(header, label).shape == (12, 4)


@pytest.mark.parametrize("first", ["0,0,0,0", "1.5,2,3,4", "1.5,NA,3,4", "1.5,Inf,3,4", "1.5,<0.1,3,4"])
def test_a_first_row_of_data_is_kept(read, first):
    assert len(read(first)) == 13


def test_whole_numbers_above_decimals_need_a_word_from_the_user(read):
    with pytest.raises(ValueError, match="line 1 .* --header or --no-header"):
        read("11,22,33,44")
    assert [len(read("11,22,33,44", header=header)) for header in (True, False)] == [12, 13]


@pytest.mark.parametrize("intercept", [True, False])
def test_glmnet_is_told_not_to_standardise_without_an_intercept(intercept):
    result = lp.bounds(X, support=[0], sigma=1, draws=40, jobs=1, intercept=intercept)
    assert ("standardize=FALSE" in _penalties(result)) != intercept
