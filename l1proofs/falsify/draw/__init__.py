"""Random instances, in floats, that meet a claim's hypotheses."""
