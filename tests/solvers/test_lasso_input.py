import numpy as np
import pytest

from l1proofs.solvers.lasso.fit import lasso, lasso_path

GOOD = {"X": [[1.0, 2.0], [3.0, 4.0], [0.0, 1.0]], "y": [1.0, -1.0, 1.0], "lam": 0.1}
BAD = {
    "X": [
        [[np.nan, 1]] * 3,
        [[np.inf, 1]] * 3,
        [[1e200, 1]] * 3,
        [[1j, 1]] * 3,
        [["1", "2"]] * 3,
        [[1, 2], [3], [4, 5]],
        [1, 2, 3],
        np.empty((3, 0)),
        np.full((3, 5000), np.nan),
        None,
    ],
    "y": [[1, np.nan, 1], [1, 2], np.ones((3, 1, 1)), np.empty((3, 0)), 1.0],
    "lam": [-1, np.nan, np.inf, None, "1", [1, 2], 1j],
    "loss": ["huber", None],
    "method": ["slow"],
    "tol": [-1, np.nan],
    "penalty_weights": [[1], [1, -1], [1, np.nan], 1.0],
    "sample_weight": [[1, 1], [1, 1, -1], [0, 0, 0], [1, 1, np.inf], [1, 1, np.nan]],
}


@pytest.mark.parametrize(("name", "value"), [(name, value) for name in BAD for value in BAD[name]])
def test_bad_input_names_the_argument(name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        lasso(**GOOD | {name: value})


@pytest.mark.parametrize("labels", [[1, 2, 1], [-1, 0, 1], [0.5, 1, 1]])
@pytest.mark.parametrize("loss", ["logistic", "hinge"])
def test_other_labels_are_refused(loss, labels):
    with pytest.raises(ValueError, match="^y must hold labels"):
        lasso(GOOD["X"], labels, 0.1, loss)


@pytest.mark.parametrize("lams", [[], [1, -1], [np.nan], 0.5, [[1.0]]])
def test_bad_lams(lams):
    with pytest.raises(ValueError, match="^lams "):
        lasso_path(GOOD["X"], GOOD["y"], lams)


def test_a_path_takes_one_response():
    with pytest.raises(ValueError, match="^y "):
        lasso_path(GOOD["X"], np.ones((3, 2)), [1.0])
