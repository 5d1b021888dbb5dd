"""Estimators other than the lasso, each declared by its objective."""
