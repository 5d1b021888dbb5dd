"""From statements to formulas over polynomials."""
