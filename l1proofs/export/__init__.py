"""Proofs as developments that Rocq checks by itself."""
