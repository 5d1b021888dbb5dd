"""The lasso, and the estimators that it is compared with."""
