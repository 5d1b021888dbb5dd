"""Lemmas about means and chances: linearity, the moments of the noise, and inequalities that lift."""
