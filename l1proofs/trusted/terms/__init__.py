"""The one term type, its built-in operators, and what axioms are made of."""
