"""All the rules by which leaves are drawn."""

from l1proofs.falsify.draw import convex, designs, limits, norms, random_matrices, rounding, scalars, vectors

RULES = scalars.RULES | designs.RULES | vectors.RULES | rounding.RULES | convex.RULES
RULES |= limits.RULES | random_matrices.RULES | norms.RULES
