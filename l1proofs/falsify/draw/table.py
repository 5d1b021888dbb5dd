"""All the rules by which leaves are drawn."""

from l1proofs.falsify.draw import convex, designs, rounding, scalars, vectors

RULES = scalars.RULES | designs.RULES | vectors.RULES | rounding.RULES | convex.RULES
