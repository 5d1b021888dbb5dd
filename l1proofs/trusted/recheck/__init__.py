"""The checker of counterexamples."""
