"""All that a verdict rests on. It imports the standard library and flint, and nothing else."""
