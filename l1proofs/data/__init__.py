"""A user's table, and what the theory promises for it."""
