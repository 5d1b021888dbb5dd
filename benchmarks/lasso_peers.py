"""Each solver as a function from a piece of work and its own tolerance to a (p, fits) array.

The peers are called through their leanest entry points, with all that draws can share computed once, and
each fit starts from the one before it where `warm` is set.
"""

from functools import partial
from importlib import import_module
from importlib.util import find_spec

import numpy as np
from lasso_cases import Work

from l1proofs.solvers.lasso.fit import lasso, lasso_path


def l1proofs(work: Work, tol: float) -> np.ndarray:
    if len(work.lams) > 1:
        return lasso_path(work.X, work.Y[:, 0], work.lams, tol=tol).coef
    return lasso(work.X, work.Y, work.lams[0], loss=work.loss, tol=tol).coef


def _each_draw(work: Work, fit, warm: bool) -> np.ndarray:
    coefs = []
    for y in np.ascontiguousarray(work.Y.T):
        coefs.append(fit(y, coefs[-1][:, -1].copy() if warm and coefs else None))
    return np.hstack(coefs)


def scikit_learn(work: Work, tol: float, gram: bool = False, warm: bool = False) -> np.ndarray:
    import sklearn
    from sklearn.linear_model import LogisticRegression
    from sklearn.linear_model import lasso_path as path

    X = np.asfortranarray(work.X)
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        if work.loss == "logistic":
            C = 1 / (len(X) * work.lams[0])
            model = LogisticRegression(
                C=C, l1_ratio=1, solver="liblinear", tol=tol, fit_intercept=False, random_state=0
            )
            return _each_draw(work, lambda y, _: model.fit(work.X, y).coef_.T, warm)
        options = {
            "alphas": work.lams / 2,
            "tol": tol,
            "max_iter": 100_000,
            "check_input": False,
            "copy_X": False,
        }
        options["precompute"] = X.T @ X if gram else False
        products = iter(work.Y.T @ X) if gram else None

        def fit(y, start):
            return path(X, y, Xy=next(products) if gram else None, coef_init=start, **options)[1]

        return _each_draw(work, fit, warm)


def celer(work: Work, tol: float, warm: bool = False) -> np.ndarray:
    from celer import celer_path

    X = np.asfortranarray(work.X)
    options = {"tol": tol, "max_iter": 100, "prune": 1}
    if work.loss == "logistic":
        options |= {"pb": "logreg", "alphas": work.lams * len(X), "use_PN": True}
    else:
        options |= {"pb": "lasso", "alphas": work.lams / 2}
    return _each_draw(work, lambda y, start: celer_path(X, y, coef_init=start, **options)[1], warm)


def skglm(work: Work, tol: float, warm: bool = False) -> np.ndarray:
    from skglm.datafits import Logistic, Quadratic
    from skglm.penalties import L1
    from skglm.solvers import AndersonCD, ProxNewton

    X = np.asfortranarray(work.X)
    logistic = work.loss == "logistic"
    solver = (ProxNewton if logistic else AndersonCD)(tol=tol, fit_intercept=False, max_iter=100)

    def fit(y, start):
        coefs = [np.zeros(X.shape[1]) if start is None else start]
        for alpha in work.lams if logistic else work.lams / 2:
            support = np.flatnonzero(coefs[-1])
            fitted = X[:, support] @ coefs[-1][support]
            datafit = Logistic() if logistic else Quadratic()
            coefs.append(
                solver.solve(X, y, datafit, L1(alpha), coefs[-1].copy(), fitted, run_checks=False)[0]
            )
        return np.column_stack(coefs[1:])

    return _each_draw(work, fit, warm)


def adelie(work: Work, tol: float) -> np.ndarray:
    from adelie import glm, grpnet, matrix

    X = matrix.dense(np.asfortranarray(work.X), method="naive")
    options = {"intercept": False, "early_exit": False, "progress_bar": False, "max_iters": 10**7}
    options |= {"tol": tol**2, "irls_tol": tol**2}  # its tolerances bound squared steps

    def fit(y, _):
        if work.loss == "logistic":
            return grpnet(X, glm.binomial((y + 1) / 2), lmda_path=work.lams, **options).betas.toarray().T
        return grpnet(X, glm.gaussian(y), lmda_path=work.lams / 2, **options).betas.toarray().T

    return _each_draw(work, fit, warm=False)


def peers(work: Work) -> dict:
    """The installed solvers that suit `work`, by name."""
    for package in filter(find_spec, ("sklearn", "celer", "skglm", "adelie")):
        import_module(package)  # a limit on threads reaches only the libraries that are loaded
    found = {}
    if find_spec("sklearn"):
        found["scikit-learn"] = scikit_learn
        if work.loss == "squared" and work.X.shape[1] <= 10_000:  # beyond that, the matrix takes gigabytes
            found["scikit-learn, Gram"] = partial(scikit_learn, gram=True)
    found |= {solver.__name__: solver for solver in (celer, skglm) if find_spec(solver.__name__)}
    if work.Y.shape[1] > 1:
        can_warm = [name for name in found if work.loss == "squared" or name == "skglm"]
        found |= {f"{name}, warm": partial(found[name], warm=True) for name in can_warm}
    if find_spec("adelie"):
        found["adelie"] = adelie
    return found
