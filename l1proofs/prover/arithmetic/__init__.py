"""Refuting formulas over polynomials."""
