"""The search for proofs and best constants. All here only proposes: the kernel decides."""
