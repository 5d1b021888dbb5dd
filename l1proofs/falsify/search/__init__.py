"""Trials, and the search for counterexamples."""
