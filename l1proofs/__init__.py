"""Prove, test and refute theorems about the lasso."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that the command line and the solvers start without sympy.
_PUBLIC = {
    "audit.claims": "Claim PrintedStep Step",
    "audit.loading": "catalogue load",
    "audit.run": "check",
    "data.bounds": "bounds",
    "kernel.refutation": "InvalidCertificate",
    "kernel.theorems": "verify",
    "models.convex": "ConvexLossModel",
    "models.linear": "LinearModel MisspecifiedModel",
    "report.display": "display",
    "search.conjugates": "conjugate",
    "search.constants": "best_constant",
    "search.facts": "fact",
    "search.prove": "prove",
    "solvers.design.compatibility": "compatibility",
    "solvers.design.constants": "coherence extreme_eigenvalues irrepresentable",
    "solvers.design.restricted": "restricted_eigenvalue uniform_restricted_eigenvalue",
    "solvers.lasso.estimators": "adaptive_lasso best_subset least_squares mallows_cp ridge",
    "solvers.lasso.fit": "lasso lasso_path",
    "terms.chance": "Expectation Probability",
    "terms.entries": "entrywise",
    "terms.limits": "Limit",
    "terms.nodes": "StatementError",
    "terms.samples": "moment random_matrix",
    "terms.scalars": "inner norm1 norm2 norm_inf",
    "terms.sparsity": "norm0 signs size smallest_entry",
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
