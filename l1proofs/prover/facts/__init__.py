"""Which instances of the axioms a search tries."""
