"""Prove, test and refute theorems about the lasso."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that the command line and the solvers start without sympy.
_PUBLIC = {
    "audit.claims": "Claim Step",
    "audit.declarations": "PrintedStep",
    "audit.loading": "catalogue load",
    "audit.run": "check",
    "data.bounds": "bounds",
    "audit.verification": "verify",
    "language.convex": "ConvexLossModel",
    "language.functions": "Expectation Limit Probability entrywise equal inner integrable moment nonnegative"
    " norm0 norm1 norm2 norm_inf random_matrix signs size smallest_entry",
    "language.linear": "LinearModel MisspecifiedModel",
    "prover.constants.best": "best_constant",
    "prover.constants.conjugates": "conjugate",
    "prover.facts.sources": "fact",
    "prover.decide": "prove",
    "trusted.errors": "InvalidCertificate StatementError",
    "report.display": "display",
    "solvers.design.compatibility": "compatibility",
    "solvers.design.constants": "coherence extreme_eigenvalues irrepresentable",
    "solvers.design.restricted": "restricted_eigenvalue uniform_restricted_eigenvalue",
    "solvers.lasso.estimators": "adaptive_lasso best_subset least_squares mallows_cp ridge",
    "solvers.lasso.fit": "lasso lasso_path",
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'l1proofs' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"l1proofs.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
