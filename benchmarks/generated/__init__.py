"""Random claims for soundness.py, and the means to judge their verdicts without l1proofs."""
